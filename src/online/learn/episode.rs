//! Packs one stream, and keeps what each decision saw.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::credit::{Estimate, Step, credit, credit_tiles};
use super::lesson::{Lesson, Turn};
use super::walk::{Moment, walk};
use crate::cargo::{X, Y, Z};
use crate::online::model::Model;
use crate::online::ranker::Ranker;
use crate::online::streams::Stream;

pub struct Episode {
    /// One for each box placed.
    pub lessons: Vec<Lesson>,
    pub estimates: Vec<Estimate>,
    /// The fill at the first refusal.
    pub fill: f64,
    pub is_finite: bool,
}

impl Episode {
    pub fn play(model: &Model, stream: &Stream, ranker: &mut Ranker, rng: &mut Xoshiro256PlusPlus) -> Self {
        let (mut steps, mut lessons) = (Vec::new(), Vec::new());
        let ending = walk(
            model,
            stream,
            ranker,
            rng,
            |Moment { outlook, ranker, board, hand, rng, peril, .. }| {
                let value = ranker.value(board, &outlook, &hand[..hand.len() - 1]);
                let (far, density, size) =
                    (ranker.appraisal.far, ranker.scene.density(board), ranker.scene.size);
                let (estimate, shafts) = (sample(ranker, rng), ranker.appraisal.shafts(board.free.size()[Z]));
                let turn = Turn { outlook, density, before: value + density * far };
                let (gain, lesson) = turn.take(ranker, board, hand, rng).unzip();
                let cube = outlook.mix.unit.powi(3);
                let layer = size[Y] * size[if board.free.by_door() { Z } else { X }] / outlook.mix.mean_box();
                let [value, far, gain] = [value, far, gain.unwrap_or(0.0)].map(|volume| volume * cube);
                steps.push(Step { value, far, density, gain, peril, cube, layer, estimate, shafts });
                lesson.map(|lesson| lessons.push(lesson)).is_some()
            },
        );
        // Among parcels, a choice is felt some fifty boxes later, so what came next is only noise.
        credit(&mut steps, if ending.of_parcels { &mut [] } else { &mut lessons }, ending.over);
        if ending.of_parcels {
            credit_tiles(&mut steps, ending.board.load.boxes(), ending.over);
        }
        let estimates = steps.into_iter().filter_map(|step| step.estimate).collect();
        Self { lessons, estimates, fill: ending.fill, is_finite: stream.is_finite }
    }
}

/// Sometimes keeps the board just appraised. Boards in a row are much alike, and the more so the
/// more tiles they have.
fn sample(ranker: &Ranker, rng: &mut Xoshiro256PlusPlus) -> Option<Estimate> {
    let (seen, size) = (&ranker.appraisal, ranker.scene.size);
    (!seen.stakes.is_empty() && rng.random_range(0..=seen.features.blocks()) <= 2).then(|| Estimate {
        features: seen.features.lanes().to_vec(),
        stakes: seen.stakes.clone(),
        local: Vec::new(),
        target: -seen.base,
        weight: 4.0 / (size[Y] * size[Z]).sqrt().max(2.0),
    })
}
