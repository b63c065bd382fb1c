//! One decision: the allowed choices, whether to wait, and the search among them.

use super::choices::{self, Judge, MOST_CHOICES};
use super::mirror::Mirror;
use super::ranker::{Choice, Outlook, Ranker};
use super::reserve;
use super::search::{Problem, Race, beam};
use super::situation::{Decision, Situation};
use super::uniform::{Pattern, alike};
use crate::cargo::{Cuboid, Stowed, X};
use crate::effort::Effort;
use crate::load::Item;

/// With this many boxes in sight, a beam over them beats sampled futures.
const BEAM_FROM: usize = 3;
/// How much better than usual, in cubic units, a spot must be for a box to pass a free floor spot.
const STRAIGHT_IN: f32 = 0.02;
/// How much better than usual a spot must be to call a box back while a floor spot is free.
const CALL_BACK: f32 = 0.2;
/// What a wait costs in the search at a handling of 1, in mean boxes.
const WAITING_COST: f32 = 0.4;

/// Everything that one decision works with.
pub struct Desk<'a> {
    pub situation: &'a Situation<'a>,
    pub judge: Judge<'a>,
    pub handling: f32,
    pub seed: u64,
    /// Whether the boxes that are expected, if any, are all of one size.
    pub expects_one_size: bool,
    pub mirror: &'a mut Mirror,
    pub ranker: &'a mut Ranker,
}

impl Desk<'_> {
    pub fn decide(&mut self, hand: &[Item], may_wait: bool, effort: &dyn Effort) -> Decision {
        let choices = self.choices(hand);
        if let Some(at) = self.pattern_slot(hand) {
            return place(hand.len() - 1, at, &choices);
        }
        let Some(&first) = choices.first() else {
            if may_wait {
                return Decision::Wait;
            }
            let index = if self.situation.arriving.is_some() { hand.len() - 1 } else { 0 };
            return Decision::Refuse {
                index,
                reason: choices::refusal(self.ranker, &mut self.mirror.board, &hand[index]),
            };
        };
        // A free floor spot is better used than kept, since it widens every later choice. So a box
        // goes straight in only if its spot is as good as usual, and comes back only for a better one.
        let arrives = self.situation.arriving.is_some();
        let direct = arrives && first.candidate.item + 1 == hand.len();
        let worthwhile = if arrives {
            direct && first.promise >= STRAIGHT_IN - self.handling
        } else {
            first.promise > CALL_BACK
        };
        let best = match self.judge {
            Judge::Networks(_) if may_wait && !worthwhile && !self.situation.stowage.stowed.is_empty() => {
                return Decision::Wait;
            }
            Judge::Networks(outlook) if choices.len() > 1 => self.search(outlook, hand, &choices, effort),
            Judge::Plain(_) if may_wait && !direct => return Decision::Wait,
            _ => first,
        };
        place(best.candidate.item, best.candidate.at, &choices)
    }

    /// The pattern's next place, while the load and all the boxes in sight are of one size.
    fn pattern_slot(&mut self, hand: &[Item]) -> Option<Cuboid> {
        let (Judge::Networks(outlook), Mirror { board, pattern, .. }) = (self.judge, &mut *self.mirror)
        else {
            return None;
        };
        let (item, placed) = (hand.last()?, board.load.boxes().len());
        let like = |stowed: &Stowed| alike(&board.load.item(&stowed.carton), item);
        if self.expects_one_size
            && (placed == 0 || pattern.is_none())
            && self.situation.stowage.stowed.iter().all(like)
        {
            *pattern = Pattern::new(board.load.setup(), *item);
        }
        let mut current = pattern.take()?;
        let coming = self.situation.items(self.situation.coming);
        let followed = placed == 0 || current.slot(placed - 1).as_ref() == board.load.boxes().last();
        if !followed || !hand.iter().chain(&coming).all(|other| alike(other, &current.item)) {
            return None;
        }
        current.challenge(board, &outlook, self.ranker);
        let allowed = |at: &Cuboid| {
            at.lo[X] >= self.situation.wall.0
                && board.load.stop_conflicts(item, *at).next().is_none()
                && board.load.check(item, *at).is_ok()
        };
        let at = current.slot(placed).filter(allowed)?;
        *pattern = Some(current);
        Some(at)
    }

    pub fn choices(&mut self, hand: &[Item]) -> Vec<Choice> {
        let board = &mut self.mirror.board;
        let mut choices = choices::allowed(self.ranker, self.judge, board, hand, MOST_CHOICES);
        if let Judge::Networks(outlook) = self.judge {
            reserve::weigh(&self.ranker.scene, &outlook, board, hand, &mut choices);
        }
        choices
    }

    fn search(
        &mut self,
        outlook: Outlook<'_>,
        hand: &[Item],
        choices: &[Choice],
        effort: &dyn Effort,
    ) -> Choice {
        if effort.is_spent() {
            choices[0]
        } else if self.situation.coming.len() >= BEAM_FROM {
            self.with_problem(outlook, hand, |problem| beam(problem, choices, effort))
        } else {
            self.race(outlook, hand, choices, effort).leader()
        }
    }

    pub fn race(
        &mut self,
        outlook: Outlook<'_>,
        hand: &[Item],
        choices: &[Choice],
        effort: &dyn Effort,
    ) -> Race {
        let begun = self
            .mirror
            .pondered
            .iter()
            .position(|(pondered, _)| pondered == hand)
            .filter(|_| self.situation.coming.is_empty());
        let mut race =
            begun.map_or_else(|| Race::new(choices), |index| self.mirror.pondered.swap_remove(index).1);
        // Before a load closes, a few sampled parcels seldom touch the spot in question.
        if !outlook.mix.of_parcels || self.ranker.scene.closing {
            self.with_problem(outlook, hand, |problem| race.run(problem, effort));
        }
        race
    }

    fn with_problem<T>(
        &self,
        outlook: Outlook<'_>,
        hand: &[Item],
        work: impl FnOnce(&Problem<'_>) -> T,
    ) -> T {
        let (board, situation, mix) = (&self.mirror.board, self.situation, outlook.mix);
        work(&Problem {
            outlook,
            board,
            hand,
            coming: &situation.items(situation.coming),
            ending: situation.ending,
            density: self.ranker.scene.density(board),
            waiting_cost: WAITING_COST * self.handling * mix.mean_box(),
            seed: self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)
                ^ (situation.stowage.stowed.len() as u64) << 32,
        })
    }
}

/// Puts the box with this index `at`, and offers its other choices after that.
fn place(index: usize, at: Cuboid, choices: &[Choice]) -> Decision {
    let others =
        choices.iter().map(|choice| choice.candidate).filter(|other| other.item == index && other.at != at);
    Decision::Place { index, spots: std::iter::once(at).chain(others.map(|other| other.at)).collect() }
}
