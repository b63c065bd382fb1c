//! Which free trucks are worth timing for an order.
//!
//! An order that no truck can reach waits through many rounds, while the same trucks stand in the
//! same places. So each round remembers the trucks that were within reach, and the next one looks
//! only at those and at the trucks that have come free or moved since.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::pairs::Seat;
use crate::dispatch::roads::{CellIndex, Place, Point};
use crate::dispatch::{OrderId, TruckId};

/// What the round before found. It is only a cache, and may be forgotten at any time.
#[derive(Default)]
pub(super) struct Reach {
    /// By truck: where it was free.
    pub places: Vec<Option<Place>>,
    /// For each order that most of its nearest trucks were too far from, the others.
    pub within: FxHashMap<OrderId, Vec<TruckId>>,
}

/// The seats of one round, to be searched by place.
pub(super) struct Seats<'a> {
    all: &'a [Seat],
    /// By truck: its seat, if it is where it was in the round before.
    unmoved: Vec<Option<usize>>,
    moved: Vec<usize>,
    moved_index: OnceLock<CellIndex>,
    index: OnceLock<CellIndex>,
}

impl<'a> Seats<'a> {
    pub fn new(all: &'a [Seat], before: &Reach) -> Self {
        let (mut unmoved, mut moved) = (vec![None; before.places.len()], Vec::new());
        for (number, seat) in all.iter().enumerate() {
            if before.places.get(seat.truck.0) == Some(&Some(seat.place)) {
                unmoved[seat.truck.0] = Some(number);
            } else {
                moved.push(number);
            }
        }
        Self { all, unmoved, moved, moved_index: OnceLock::new(), index: OnceLock::new() }
    }

    /// The `count` nearest seats that are `wanted`. Given the trucks that were `within` reach, those
    /// stand for all that have not moved.
    pub fn near(
        &self,
        to: Point,
        count: usize,
        within: Option<&[TruckId]>,
        wanted: impl Fn(&Seat) -> bool,
    ) -> Vec<usize> {
        let wanted = |seat: usize| wanted(&self.all[seat]);
        let Some(within) = within else {
            let index =
                self.index.get_or_init(|| CellIndex::new(self.all.iter().map(|seat| seat.place.point)));
            return index
                .nearest(to, count, f64::INFINITY, wanted)
                .into_iter()
                .map(|found| found.1)
                .collect();
        };
        let points = self.moved.iter().map(|&seat| self.all[seat].place.point);
        let index = self.moved_index.get_or_init(|| CellIndex::new(points));
        let moved = index.nearest(to, count, f64::INFINITY, |number| wanted(self.moved[number]));
        let unmoved = within.iter().filter_map(|truck| self.unmoved[truck.0]).filter(|&seat| wanted(seat));
        moved.into_iter().map(|found| self.moved[found.1]).chain(unmoved).collect()
    }
}
