//! The rules of a load, as numbers that a site can change. `load` enforces them.

use serde::{Deserialize, Serialize};

use super::{Length, Weight};

/// The least width of the lane in which reach is measured: a loader's shoulders.
pub const LANE: Length = Length::cm(40);
/// How near a wall or a box must be to brace a slender box.
pub const BRACE_GAP: Length = Length::cm(2);
/// The share of a raised box's load that is spread evenly over the corners of its contacts. It
/// keeps the line of force away from the edge of the support.
pub const BALANCE_MARGIN: f64 = 0.1;
/// The names that [`Rules::named`] knows.
pub const RULE_NAMES: [&str; 7] = ["dock", "pallet", "full-support", "free", "pct1", "pct2", "bpp"];

/// The way by which a box reaches its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// The order of loading does not matter.
    Any,
    /// No earlier box lies over any part of the new one.
    Above,
    /// The same, and none lies between any part of it and the door.
    Door,
}

/// A box that weighs more than `over` has its base at most `height` up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lift {
    /// The most that a box may weigh and still go at any height.
    pub over: Weight,
    /// The highest base for a heavier one.
    pub height: Length,
}

/// What must hold for each box, beyond lying inside without overlap.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The way by which a box reaches its place.
    pub access: Access,
    /// In the new box's lane, no earlier box ends more than this much nearer the door.
    pub reach: Option<Length>,
    /// A raised box touches the top of another.
    pub rests: bool,
    /// Tops up to this much lower also count as contacts, since cartons flex.
    pub give: Length,
    /// The share of the base that contacts cover.
    pub contact: f64,
    /// The share of the base that the convex hull of the contacts covers.
    pub span: f64,
    /// Contact over 95%, or over 85% with three corners held, or over 60% with four
    /// (Zhao et al., AAAI 2021).
    pub corners: bool,
    /// Upward forces at the contacts can hold the whole stack still.
    pub balance: bool,
    /// The kilograms that a weighed box bears on each square centimetre of its top.
    pub crush: Option<f64>,
    /// How high a heavy box may be lifted.
    pub lift: Option<Lift>,
    /// A box that stands over this many times as high as its narrower side must be braced.
    pub slender: Option<f64>,
}

impl Rules {
    /// Inside and without overlap, and nothing more: a box may float.
    pub const FREE: Self = Self {
        access: Access::Any,
        reach: None,
        rests: false,
        give: Length(0),
        contact: 0.0,
        span: 0.0,
        corners: false,
        balance: false,
        crush: None,
        lift: None,
        slender: None,
    };
    /// What a person can build through a door, and what stays up.
    pub const DOCK: Self = Self {
        access: Access::Door,
        reach: Some(Length::cm(60)),
        rests: true,
        give: Length::cm(1),
        contact: 0.4,
        span: 0.6,
        corners: false,
        balance: true,
        crush: Some(0.1),
        // 23 kg is the NIOSH limit for an ideal lift.
        lift: Some(Lift { over: Weight::kg(23), height: Length::cm(100) }),
        slender: Some(4.0),
    };
    /// As [`Self::DOCK`], loaded from above with no limit on reach.
    pub const PALLET: Self = Self { access: Access::Above, reach: None, ..Self::DOCK };
    /// Every base is wholly supported, in any order of loading.
    pub const FULL_SUPPORT: Self = Self { rests: true, contact: 1.0, ..Self::FREE };
    /// Setting 2 of Zhao, Yu and Xu (ICLR 2022): each box comes from above and rests on something.
    pub const PCT2: Self = Self { access: Access::Above, rests: true, ..Self::FREE };
    /// Their setting 1: the stack must also balance.
    pub const PCT1: Self = Self { balance: true, ..Self::PCT2 };
    /// As [`Self::PCT2`], with the rule of [`corners`](Self::corners).
    pub const BPP: Self = Self { corners: true, ..Self::PCT2 };

    /// In the order of [`RULE_NAMES`].
    const ALL: [Self; 7] =
        [Self::DOCK, Self::PALLET, Self::FULL_SUPPORT, Self::FREE, Self::PCT1, Self::PCT2, Self::BPP];

    /// The rules that have one of [`RULE_NAMES`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        RULE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|index| Self::ALL[index])
    }

    /// The preset's name, unless a number was changed.
    pub fn name(&self) -> Option<&'static str> {
        Self::ALL.iter().position(|rules| rules == self).map(|index| RULE_NAMES[index])
    }

    /// Whether a box in this pose can stand with no brace.
    #[inline]
    pub fn is_stout(&self, [dx, dy, dz]: [i32; 3]) -> bool {
        self.slender.is_none_or(|ratio| f64::from(dz) <= ratio * f64::from(dx.min(dy)))
    }
}
