//! Ranks the candidates of one decision. It holds the buffers, so each thread keeps one.

use super::board::Board;
use super::candidates::{Breadth, Candidate, Candidates};
use super::critic::Appraisal;
use super::features::{FEATURES, HAZARD, UNBRACED, View, describe, teetering};
use super::mix::Mix;
use super::model::{Model, leaning};
use super::scene::Scene;
use crate::load::Item;
use crate::nn::{Batch, LANES, Trace};

/// What a hazard of 1 is charged, in mean boxes.
const CAUTION: f32 = 0.25;
/// The preference that a teetering parcel loses. Its stack pushes those before it off the open face.
const STEADINESS: f32 = 2.0;

/// What stays the same through a decision and all the futures tried for it.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub model: &'a Model,
    pub mix: &'a Mix,
    /// The number of floor spots.
    pub aside: usize,
    /// Rank with the scout alone.
    pub quick: bool,
    /// Added to the preference for the last box of the hand, which has not had to wait.
    pub haste: f32,
}

/// A candidate on the shortlist.
#[derive(Debug, Clone, Copy)]
pub struct Choice {
    pub candidate: Candidate,
    /// The logarithm of its odds.
    pub preference: f32,
    /// How much better than usual it turns out, in cubic units.
    pub promise: f32,
    /// The cubic units charged for the chance that it falls on the road.
    pub charge: f32,
    /// Its row in [`Ranker::shortlist`].
    pub row: usize,
}

impl Choice {
    /// The cubic units that it places, less its charge.
    pub fn gain(&self, mix: &Mix) -> f32 {
        self.candidate.at.extent().iter().map(|&side| side as f32 / mix.unit).product::<f32>() - self.charge
    }
}

#[derive(Debug, Default)]
pub struct Ranker {
    pub scene: Scene,
    pub appraisal: Appraisal,
    pub candidates: Candidates,
    /// The features of the current choices.
    pub shortlist: Batch,
    /// The current choices, best first.
    pub choices: Vec<Choice>,
    features: Batch,
    /// The scout's score and the index of each candidate that has not been shortlisted.
    rest: Vec<(f32, u32)>,
    traces: [Trace; 2],
    leans: Trace,
}

impl Ranker {
    /// Looks at a board. The other methods need this first.
    pub fn survey(&mut self, board: &Board, outlook: &Outlook<'_>, hand: &[Item]) {
        self.scene.survey(board, outlook.mix, hand, outlook.aside);
    }

    /// The cubic units that the surveyed board will still take, with `hand` waiting.
    pub fn value(&mut self, board: &Board, outlook: &Outlook<'_>, hand: &[Item]) -> f32 {
        self.appraisal
            .value(View { board, scene: &self.scene, mix: outlook.mix, hand }, &outlook.model.critic)
    }

    /// Surveys a board and gives its value, with the far room filled to `density`.
    pub fn whole_value(&mut self, board: &Board, outlook: &Outlook<'_>, hand: &[Item], density: f32) -> f32 {
        self.survey(board, outlook, hand);
        self.value(board, outlook, hand) + density * self.appraisal.far
    }

    /// Whether `item` may go anywhere on the surveyed board.
    pub fn has_spot(&mut self, board: &mut Board, item: &Item) -> bool {
        self.candidates.has_spot(board, &self.scene.shelves, item)
    }

    /// Finds the candidates on the surveyed board, and has the scout score them.
    pub fn scout(&mut self, board: &Board, outlook: &Outlook<'_>, hand: &[Item], breadth: Breadth) {
        self.candidates.find(board, &self.scene.shelves, hand, breadth);
        describe(
            View { board, scene: &self.scene, mix: outlook.mix, hand },
            &self.candidates.all,
            &mut self.features,
        );
        outlook.model.scout.forward(&self.features, &mut self.traces[0]);
        outlook.model.leanings.forward(&self.features, &mut self.leans);
        self.rest.clear();
        for (row, candidate) in self.candidates.all.iter().enumerate() {
            let haste = if candidate.item + 1 == hand.len() { outlook.haste } else { 0.0 };
            let score = self.lean(outlook, row) + self.traces[0].outputs().get(row, 0) + haste;
            self.rest.push((score - 1e3 * self.features.get(row, UNBRACED), row as u32));
        }
    }

    /// What is added to both networks' preference for the candidate of this row.
    #[inline]
    fn lean(&self, outlook: &Outlook<'_>, row: usize) -> f32 {
        let learned = self.leans.outputs().get(row, leaning(outlook.aside > 0, self.scene.closing));
        // With floor spots a load ends near the door, and leaves little open face to fall from.
        if outlook.mix.of_parcels && outlook.aside == 0 {
            learned - STEADINESS * teetering(&self.features, row)
        } else {
            learned
        }
    }

    /// Moves the next sixteen by the scout's score into `choices`. False when none is left.
    pub fn shortlist(&mut self, outlook: &Outlook<'_>, hand: usize) -> bool {
        let keep = self.rest.len().saturating_sub(LANES);
        if keep > 0 {
            self.rest.select_nth_unstable_by(keep, |a, b| a.0.total_cmp(&b.0));
        }
        self.choices.clear();
        let caution = CAUTION * outlook.mix.mean_box();
        self.shortlist.reshape(self.rest.len() - keep, FEATURES);
        for (row, &(preference, index)) in self.rest[keep..].iter().enumerate() {
            let charge = self.features.get(index as usize, HAZARD) * caution;
            // In the full ranking, the scorer's preference is added to the leaning.
            let lean = self.lean(outlook, index as usize);
            self.choices.push(Choice {
                candidate: self.candidates.all[index as usize],
                preference: if outlook.quick { preference } else { lean },
                promise: 0.0,
                charge,
                row,
            });
            if !outlook.quick {
                self.shortlist.set_row(row, self.features.row(index as usize));
            }
        }
        self.rest.truncate(keep);
        if !outlook.quick {
            let outputs = outlook.model.scorer.forward(&self.shortlist, &mut self.traces[1]);
            for choice in &mut self.choices {
                let haste = if choice.candidate.item + 1 == hand { outlook.haste } else { 0.0 };
                choice.preference += outputs.get(choice.row, 0) + haste;
                choice.promise = outputs.get(choice.row, 1);
            }
        }
        self.choices.sort_unstable_by(|a, b| b.preference.total_cmp(&a.preference));
        !self.choices.is_empty()
    }

    /// Places the best box of `hand` that the rules allow, takes it from the hand and tells which
    /// it was. The board need not have been surveyed.
    pub fn play(&mut self, board: &mut Board, outlook: &Outlook<'_>, hand: &mut Vec<Item>) -> Option<Choice> {
        self.survey(board, outlook, hand);
        self.play_surveyed(board, outlook, hand)
    }

    /// As [`Self::play`], on the surveyed board.
    pub fn play_surveyed(
        &mut self,
        board: &mut Board,
        outlook: &Outlook<'_>,
        hand: &mut Vec<Item>,
    ) -> Option<Choice> {
        for breadth in [Breadth::Usual, Breadth::Wide] {
            self.scout(board, outlook, hand, breadth);
            while self.shortlist(outlook, hand.len()) {
                let placed = |choice: &&Choice| {
                    board
                        .place(&hand[choice.candidate.item], choice.candidate.at, outlook.mix.longest)
                        .is_ok()
                };
                if let Some(&choice) = self.choices.iter().find(placed) {
                    hand.remove(choice.candidate.item);
                    return Some(choice);
                }
            }
        }
        None
    }
}
