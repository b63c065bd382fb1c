//! Looks past the scorer's first choice: by playing out sampled futures, or by a beam over the
//! boxes in sight. Both stop at any time with their best answer, and judge a line by the volume it
//! placed and the critic's value of where it ended.

mod beam;
mod playouts;

use std::cell::RefCell;

use super::board::Board;
use super::mix::Mix;
use super::ranker::{Choice, Outlook, Ranker};
use crate::load::Item;
pub use beam::beam;
pub use playouts::Race;

/// What a search is about.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub outlook: Outlook<'a>,
    pub board: &'a Board,
    pub hand: &'a [Item],
    pub coming: &'a [Item],
    /// Nothing arrives after `coming`.
    pub ending: bool,
    /// How densely the room beyond the critic's window will fill.
    pub density: f32,
    /// The cubic units charged each time that a box has to wait.
    pub waiting_cost: f32,
    pub seed: u64,
}

/// A board some way into the future.
#[derive(Clone)]
struct Line {
    board: Board,
    hand: Vec<Item>,
    /// The cubic units placed on the way, less the charges.
    gain: f32,
}

impl Line {
    fn start(problem: &Problem<'_>) -> Self {
        Self { board: problem.board.clone(), hand: problem.hand.to_vec(), gain: 0.0 }
    }

    /// This line with one more box placed, if the rules allow it.
    fn then(&self, problem: &Problem<'_>, choice: &Choice) -> Option<Self> {
        let mut next = self.clone();
        let item = next.hand.remove(choice.candidate.item);
        next.board.place(&item, choice.candidate.at, problem.outlook.mix.longest).ok()?;
        next.credit(problem, choice);
        Some(next)
    }

    /// Counts a box that has just left the hand.
    fn credit(&mut self, problem: &Problem<'_>, choice: &Choice) {
        let waited = choice.candidate.item < self.hand.len();
        self.gain += choice.gain(problem.outlook.mix) - if waited { problem.waiting_cost } else { 0.0 };
    }

    /// The gain so far and all that is still expected.
    fn worth(&self, problem: &Problem<'_>, ranker: &mut Ranker) -> f32 {
        self.gain + ranker.whole_value(&self.board, &problem.outlook, &self.hand, problem.density).max(0.0)
    }
}

/// The cubic units in which preferences are weighed against the critic. Among parcels its verdict
/// on one choice is far less sure than the scorer's, so only a plain loss may overrule that.
fn preference_scale(mix: &Mix) -> f32 {
    mix.mean_box() * if mix.of_parcels { 10.0 } else { 1.0 }
}

/// Runs `work` with this thread's buffers. It must not start parallel work itself.
fn with_ranker<T>(work: impl FnOnce(&mut Ranker) -> T) -> T {
    thread_local!(static RANKER: RefCell<Ranker> = RefCell::default());
    RANKER.with_borrow_mut(work)
}
