//! A loaded container as a plain value, and the reasons for which a box stays out.

use serde::{Deserialize, Serialize};

use super::{Carton, Container, Cuboid, Rules, Turn, Weight};

/// Everything that is fixed before the first box.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The space being loaded.
    pub container: Container,
    /// What must hold for each box.
    pub rules: Rules,
    /// How boxes may be turned.
    pub turn: Turn,
}

impl Setup {
    /// The usual rules for this container: `pallet` for a pallet, otherwise `dock`.
    pub fn new(container: Container) -> Self {
        let rules = if container.pallet { Rules::PALLET } else { Rules::DOCK };
        Self { container, rules, turn: Turn::Any }
    }
}

/// A box in its place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stowed {
    /// The box as it was described.
    pub carton: Carton,
    /// The space that it takes, which also gives its pose.
    pub at: Cuboid,
    /// The loader put it there against the rules. It counts as fixed: it needs no support, bears
    /// on nothing and carries nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
}

/// One container and its boxes, in loading order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stowage {
    /// The container and its rules.
    pub setup: Setup,
    /// The boxes, the first loaded first.
    pub stowed: Vec<Stowed>,
}

impl Stowage {
    /// With no box in it yet.
    pub fn empty(setup: Setup) -> Self {
        Self { setup, stowed: Vec::new() }
    }

    /// The boxes' volume over the container's.
    pub fn fill(&self) -> f64 {
        let volume: u128 = self.stowed.iter().map(|stowed| stowed.at.volume()).sum();
        volume as f64 / self.setup.container.size.volume() as f64
    }

    /// The sum of the known weights.
    pub fn weight(&self) -> Weight {
        self.stowed.iter().filter_map(|stowed| stowed.carton.weight).sum()
    }

    /// Kilograms with unknown weights guessed from the volume.
    pub fn kg(&self) -> f64 {
        self.stowed.iter().map(|stowed| stowed.carton.kg()).sum()
    }

    /// The centre of gravity in micrometres; `None` when empty.
    pub fn centre_of_gravity(&self) -> Option<[f64; 3]> {
        let kg = self.kg();
        let moment = |axis: usize| -> f64 {
            let arm = |at: &Cuboid| f64::from(at.lo[axis] + at.hi[axis]) / 2.0;
            self.stowed.iter().map(|stowed| stowed.carton.kg() * arm(&stowed.at)).sum()
        };
        (kg > 0.0).then(|| std::array::from_fn(|axis| moment(axis) / kg))
    }
}

/// Why a box has no place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each message says it")]
pub enum Refusal {
    #[error("too big for the container")]
    TooBig,
    #[error("too big for the door")]
    Door,
    #[error("over the payload")]
    Payload,
    #[error("no room")]
    NoRoom,
    #[error("no support")]
    NoSupport,
    #[error("out of reach")]
    OutOfReach,
}
