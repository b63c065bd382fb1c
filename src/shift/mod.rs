//! A shift at one door: events in, state out. The console, `pack` and `replay` all run it.
//!
//! Every box that has arrived is in exactly one [`Whereabouts`]. The state holds no
//! [`crate::load::Load`], so applying an event costs the same however full the container is.

mod apply;
mod correct;
mod event;
mod follow;
mod question;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::cargo::{Carton, Cuboid, Length, Refusal, Stowage, Weight, X};
pub use apply::{ShiftError, check_setup};
pub use correct::{Side, beside, nudge, set_down};
pub use event::{Advice, Bookmark, BoxNo, Event, Terms, plan_events};
pub use follow::Guide;
pub use question::{Question, Subject};

/// Where a box is now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    Queued,
    InHand,
    /// On a numbered floor spot, from 1. The loader set a `held` box there.
    Floor {
        spot: usize,
        held: bool,
    },
    /// Entry `index` of load `load`, both from 0.
    Stowed {
        load: usize,
        index: usize,
    },
    Refused(Refusal),
    /// Undone or removed.
    Gone,
}

/// A box that has arrived.
#[derive(Debug, Clone, PartialEq)]
pub struct Parcel {
    pub carton: Carton,
    pub whereabouts: Whereabouts,
}

/// The box that the loader is dealing with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hand {
    pub no: BoxNo,
    /// `None` until the packer has answered.
    pub advice: Option<Advice>,
    /// Which of the advised spots is shown.
    pub choice: usize,
    /// The floor spot from which it was called.
    pub from_floor: Option<usize>,
    /// The arriving box, which must first be set down on a floor spot.
    pub swap: Option<BoxNo>,
}

impl Hand {
    /// The spot that is shown.
    pub fn spot(&self) -> Option<Cuboid> {
        match &self.advice {
            Some(Advice::Put(spots)) => spots.get(self.choice).copied(),
            _ => None,
        }
    }
}

/// One container of the shift.
#[derive(Debug, Clone, PartialEq)]
pub struct Truck {
    /// Shared with a search that is under way, and copied only if it changes meanwhile.
    pub stowage: Arc<Stowage>,
    /// The number of each stowed box.
    pub numbers: Vec<BoxNo>,
    /// The space nearer the nose than this is closed.
    pub wall: Length,
    /// The sum of the known weights.
    pub weight: Weight,
    /// The boxes that were placed in conflict with the order of stops.
    pub conflicts: BTreeSet<BoxNo>,
    /// Once closed, the boxes that were left out. One that only waited has no reason.
    pub closed: Option<Vec<(BoxNo, Option<Refusal>)>>,
    volume: u128,
}

impl Truck {
    pub fn fill(&self) -> f64 {
        self.volume as f64 / self.stowage.setup.container.size.volume() as f64
    }
}

/// What a line of the log says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Scanned,
    Placed,
    /// Placed safely, but not where advised.
    Moved,
    Overridden,
    Aside,
    Taken,
    Chose,
    Refused(Refusal),
    Removed,
    Edited,
    Wall(Length),
    Opened,
    Closed,
    TakenOver,
}

/// A line of the log. Undo adds a line and takes none away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Logged {
    pub no: Option<BoxNo>,
    pub deed: Deed,
    /// This line records that the deed was taken back.
    pub undone: bool,
}

/// The state of a shift.
#[derive(Debug, Clone, Default)]
pub struct Shift {
    terms: Terms,
    /// The last writer has not left.
    attended: bool,
    parcels: Vec<Parcel>,
    trucks: Vec<Truck>,
    queue: VecDeque<BoxNo>,
    hand: Option<Hand>,
    floor: BTreeSet<BoxNo>,
    refused: BTreeSet<BoxNo>,
    /// The boxes of the loads before the last.
    history: Arc<Vec<Carton>>,
    serials: FxHashMap<String, BoxNo>,
    fed: FxHashMap<String, Bookmark>,
    unknown: Vec<(String, BoxNo)>,
    manifest: Vec<(String, u32)>,
    log: Vec<Logged>,
    trail: apply::Trail,
    revision: u64,
}

impl Shift {
    /// The state after these events. An error counts them from 1.
    pub fn of<'a>(events: impl IntoIterator<Item = &'a Event>) -> Result<Self, (usize, ShiftError)> {
        let mut shift = Self::default();
        for (index, event) in events.into_iter().enumerate() {
            shift.apply(event).map_err(|error| (index + 1, error))?;
        }
        Ok(shift)
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Whether the last writer is still at work, or was cut off.
    pub fn is_attended(&self) -> bool {
        self.attended
    }

    /// Every container so far, the open one last.
    pub fn trucks(&self) -> &[Truck] {
        &self.trucks
    }

    /// The container that is being loaded.
    pub fn open_truck(&self) -> Option<&Truck> {
        self.trucks.last().filter(|truck| truck.closed.is_none())
    }

    /// Every container's contents, in order.
    pub fn stowages(&self) -> Vec<Stowage> {
        self.trucks.iter().map(|truck| Stowage::clone(&truck.stowage)).collect()
    }

    /// The boxes that are in no container, oldest first, with the reason if they were refused.
    pub fn leftovers(&self) -> Vec<(Carton, Option<Refusal>)> {
        self.unloaded().into_iter().map(|(no, reason)| (self.carton(no).clone(), reason)).collect()
    }

    /// As [`Self::leftovers`], by number.
    pub fn unloaded(&self) -> Vec<(BoxNo, Option<Refusal>)> {
        let in_hand = self.hand.iter().map(|hand| &hand.no);
        let all: BTreeSet<_> =
            self.refused.iter().chain(&self.floor).chain(&self.queue).chain(in_hand).collect();
        let reason =
            |no| match (self.whereabouts(no), self.hand.as_ref().and_then(|hand| hand.advice.as_ref())) {
                (Whereabouts::Refused(reason), _) | (Whereabouts::InHand, Some(&Advice::Refuse(reason))) => {
                    Some(reason)
                }
                _ => None,
            };
        all.into_iter().map(|&no| (no, reason(no))).collect()
    }

    /// Every box that has arrived, in order.
    pub fn parcels(&self) -> impl DoubleEndedIterator<Item = (BoxNo, &Parcel)> {
        self.parcels.iter().enumerate().map(|(index, parcel)| (BoxNo(index as u32 + 1), parcel))
    }

    pub fn parcel(&self, no: BoxNo) -> Option<&Parcel> {
        self.parcels.get((no.0 as usize).wrapping_sub(1))
    }

    /// Panics on a number that this shift did not give out.
    pub fn carton(&self, no: BoxNo) -> &Carton {
        &self.parcels[no.0 as usize - 1].carton
    }

    pub fn whereabouts(&self, no: BoxNo) -> Whereabouts {
        self.parcel(no).map_or(Whereabouts::Gone, |parcel| parcel.whereabouts)
    }

    /// The space that a stowed box takes.
    pub fn place_of(&self, no: BoxNo) -> Option<Cuboid> {
        match self.whereabouts(no) {
            Whereabouts::Stowed { load, index } => Some(self.trucks[load].stowage.stowed[index].at),
            _ => None,
        }
    }

    /// The number that the next box to arrive takes.
    pub fn next_no(&self) -> BoxNo {
        BoxNo(self.parcels.len() as u32 + 1)
    }

    pub fn hand(&self) -> Option<&Hand> {
        self.hand.as_ref()
    }

    pub fn queue(&self) -> &VecDeque<BoxNo> {
        &self.queue
    }

    /// The boxes on floor spots, oldest first, each with its spot and whether the loader holds it back.
    pub fn floor(&self) -> impl Iterator<Item = (BoxNo, usize, bool)> {
        self.floor.iter().filter_map(|&no| match self.whereabouts(no) {
            Whereabouts::Floor { spot, held } => Some((no, spot, held)),
            _ => None,
        })
    }

    /// The spot that the next box set aside takes.
    pub fn free_spot(&self) -> usize {
        let mut taken: Vec<usize> = self.floor().map(|(_, spot, _)| spot).collect();
        taken.sort_unstable();
        1 + taken.iter().zip(1..).take_while(|&(&spot, expected)| spot == expected).count()
    }

    pub fn refused(&self) -> &BTreeSet<BoxNo> {
        &self.refused
    }

    /// The box that this one-of-a-kind id names, unless it was undone or removed.
    pub fn serial(&self, id: &str) -> Option<BoxNo> {
        self.serials.get(id).copied().filter(|&no| self.whereabouts(no) != Whereabouts::Gone)
    }

    /// The newest box with this id; failing that, with this number, or an id that ends so.
    pub fn find(&self, text: &str) -> Option<BoxNo> {
        let newest = |matches: &dyn Fn(BoxNo, &str) -> bool| {
            let mut present = self.parcels().filter(|(_, parcel)| parcel.whereabouts != Whereabouts::Gone);
            present.rfind(|(no, parcel)| matches(*no, &parcel.carton.id)).map(|(no, _)| no)
        };
        let (number, end) = (text.trim_start_matches('#').parse().ok(), text.trim_start_matches('.'));
        newest(&|_, id| id.eq_ignore_ascii_case(text))
            .or_else(|| newest(&|no, _| Some(no.0) == number))
            .or_else(|| newest(&|_, id| !end.is_empty() && id.ends_with(end)))
    }

    /// How far the last load reaches towards the door, with its clearance: where a new wall starts.
    pub fn face(&self) -> Length {
        let Some(Truck { stowage, .. }) = self.trucks.last() else { return Length(0) };
        let container = &stowage.setup.container;
        let face = stowage.stowed.iter().map(|stowed| stowed.at.hi[X] + container.clearance.0).max();
        Length(face.unwrap_or(0)).min(container.size.length())
    }

    /// How far this file of scans has been read.
    pub fn fed(&self, feed: &str) -> Option<Bookmark> {
        self.fed.get(feed).copied()
    }

    /// The scans that lack sizes, each with the number of the box that came after it.
    pub fn unknown(&self) -> &[(String, BoxNo)] {
        &self.unknown
    }

    /// Each id on the manifest with its quantity; empty when there is none.
    pub fn manifest(&self) -> &[(String, u32)] {
        &self.manifest
    }

    pub fn log(&self) -> &[Logged] {
        &self.log
    }

    /// Grows with every event, except those that only lengthen the queue.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The event that says the loader did as advised.
    pub fn confirmation(&self) -> Option<Event> {
        let hand = self.hand.as_ref()?;
        let no = hand.no;
        Some(match hand.advice.as_ref()? {
            Advice::Put(_) => {
                let at = hand.spot()?;
                Event::Place { no, at, breach: None, conflict: self.conflicts_with_stops(no, at) }
            }
            Advice::Wait => Event::Aside { no, held: false },
            &Advice::Refuse(reason) => Event::Refuse { no, reason },
        })
    }

    /// Whether the box, put there, would block one for an earlier stop or be blocked by one for a later.
    pub fn conflicts_with_stops(&self, no: BoxNo, at: Cuboid) -> bool {
        let (Some(own), Some(truck)) = (self.carton(no).stop, self.open_truck()) else { return false };
        let by_door = !truck.stowage.setup.container.pallet;
        let blocks = |a: &Cuboid, b: &Cuboid| a.is_over(b) || (by_door && a.is_before(b));
        truck.stowage.stowed.iter().rev().any(|other| {
            (other.carton.stop).is_some_and(|stop| {
                (own > stop && blocks(&at, &other.at)) || (own < stop && blocks(&other.at, &at))
            })
        })
    }
}
