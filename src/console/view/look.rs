//! What the viewer has chosen to look at. Left alone, the view follows the box in hand.

use super::Subject;
use crate::cargo::{Cuboid, Length, X, Z};
use crate::shift::{BoxNo, Shift};

/// About the depth of a wall as loaders build it, and the step of a look into the load.
const WALL: i32 = Length::cm(50).0;
/// The boxes that tell where the wall in view starts.
const LATEST: usize = 12;
/// Only boxes this near the focus, along the length, give heights to step through.
const NEAR: i32 = Length::cm(120).0;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Look {
    /// The height of the main slice.
    pub height: Option<i32>,
    /// The load is seen as if it ended here.
    pub depth: Option<i32>,
    /// A box to show in place of the one in hand.
    pub found: Option<BoxNo>,
    /// Large text, for a screen far away.
    pub large: bool,
}

impl Look {
    pub fn follow(&mut self) {
        *self = Self { large: self.large, ..Self::default() };
    }

    /// To the next height at which a box starts.
    pub fn step_height(&mut self, shift: &Shift, up: bool) {
        let Some(subject) = self.subject(shift, None) else { return };
        let (heights, now) = (subject.heights(), self.height.unwrap_or(subject.focus.lo[Z]));
        let next = if up {
            heights.iter().find(|&&height| height > now)
        } else {
            heights.iter().rfind(|&&height| height < now)
        };
        self.height = Some(*next.unwrap_or(&now));
    }

    /// A wall further in, or one nearer the door. Past the face, the view is whole again.
    pub fn step_depth(&mut self, shift: &Shift, nearer_door: bool) {
        let face = shift.face().0;
        let depth = self.depth.unwrap_or(face) + if nearer_door { WALL } else { -WALL };
        self.depth = Some(depth.max(WALL)).filter(|&depth| depth < face);
    }

    pub(super) fn subject<'a>(&self, shift: &'a Shift, trial: Option<Cuboid>) -> Option<Subject<'a>> {
        let truck = shift.trucks().last()?;
        let marked = match self.found {
            Some(no) => shift.place_of(no).map(|at| (no, at)),
            None => shift.hand().and_then(|hand| Some((hand.no, trial.or(hand.spot())?))),
        };
        let last = truck.stowage.stowed.last().map(|stowed| stowed.at);
        let mut focus = marked.map(|(_, at)| at).or(last).unwrap_or_default();
        // Later boxes would hide one that is being looked for.
        let buried = marked.is_some() && self.found.is_some_and(|no| truck.numbers.last() != Some(&no));
        let cut = self.depth.or(buried.then_some(focus.hi[X])).unwrap_or(i32::MAX);
        if let Some(depth) = self.depth {
            (focus.lo[X], focus.hi[X]) = (depth - WALL, depth);
        }
        // The wall in view starts where the latest boxes do on average. If it went by the one box in
        // hand, much of the picture would change colour with every scan.
        let latest = truck.stowage.stowed.iter().rev().take(if cut == i32::MAX { LATEST } else { 0 });
        let starts: Vec<i32> = latest.map(|stowed| stowed.at.lo[X]).chain([focus.lo[X]]).collect();
        let mean = starts.iter().map(|start| start / starts.len() as i32).sum();
        let wall = if truck.stowage.setup.container.pallet { 0 } else { mean };
        Some(Subject { truck, stowage: &truck.stowage, marked, cut, wall, focus })
    }
}

impl Subject<'_> {
    /// The heights at which boxes near the focus start, from the floor up.
    pub(super) fn heights(&self) -> Vec<i32> {
        let near = self.stowage.stowed.iter().filter(|stowed| stowed.at.shared(&self.focus, X) > -NEAR);
        let mut heights: Vec<i32> = near.map(|stowed| stowed.at.lo[Z]).chain([0, self.focus.lo[Z]]).collect();
        heights.sort_unstable();
        heights.dedup();
        heights
    }
}
