//! Fits the leanings by trial: each stream is packed twice, leaning a little one way and then the
//! other (an evolution strategy).
//!
//! The scorer inherits the critic's biases, such as too little regard for a flush side. Whole loads
//! have no bias, but they tell so little that only a few dozen weights can be fitted to them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::walk::{Moment, walk};
use crate::cargo::Access;
use crate::nn::{Batch, Lanes};
use crate::online::model::{LEANINGS, Model, leaning};
use crate::online::ranker::Ranker;
use crate::online::streams::Stream;

/// The features that have a leaning.
#[rustfmt::skip]
const COLUMNS: [usize; 36] = [
    1, 2, 3, 4, 6, 7, 8, // The box: slender, its sides, tall for each, bulky.
    13, 17, 18, // Contact, and overhang at the back and the front.
    21, 23, 25, 29, // High, on the floor, near the door, past its lane's front.
    33, 34, 36, 37, 39, // Room shut in, left open behind, and put out of reach.
    40, 41, 43, 44, 46, // Level tops, ledges, mounds, large boxes' room, waste above.
    51, 53, 64, 66, 73, 80, 82, // Touch and level tops on three sides, and waste in the wider gap.
    105, 134, 137, 138, 140, // What its top carries, the road, and the risk of a refusal.
];
type PerColumn = [f32; COLUMNS.len()];

/// A trial moves each leaning by this many points of preference over its usual range in a shortlist.
const NUDGE: f32 = 0.35;
/// The most that one trial moves the leanings, in nudges.
const FASTEST: f32 = 0.07;
/// The step is this over the root of the trials expected. Trials that are all luck then move a
/// leaning by less than a nudge in all, which costs little.
const WANDER: f32 = 1.1;

/// What was seen so far of each leaning.
#[derive(Default)]
pub struct Polisher([Record; LEANINGS]);

struct Record {
    /// The sum of each column's variance within a shortlist, and the shortlists in it.
    variances: PerColumn,
    shortlists: f32,
    /// The sum of the squared advantages, and the trials in it.
    squares: f32,
    trials: f32,
}

impl Default for Record {
    fn default() -> Self {
        Self { variances: [0.0; _], shortlists: 0.0, squares: 0.0, trials: 0.0 }
    }
}

/// One stream, packed both ways.
pub struct Trial {
    leaning: usize,
    nudges: PerColumn,
    /// How much more the nudged packing was worth than its opposite.
    advantage: f32,
    variances: PerColumn,
    pub decisions: usize,
    /// Its mean fill, if it was packed to the end.
    pub fill: Option<f64>,
}

impl Polisher {
    pub fn try_out(
        &self,
        model: &Model,
        stream: &Stream,
        ranker: &mut Ranker,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Trial {
        let by_door = stream.setup.rules.access == Access::Door;
        let closing = !by_door || rng.random();
        let leaning = leaning(stream.aside > 0, closing);
        let Record { variances, shortlists, .. } = self.0[leaning];
        // A feature that hardly varies in a shortlist must not get a wild weight.
        let size = |variance: f32| NUDGE * (shortlists / (variance + 0.003 * (shortlists + 100.0))).sqrt();
        let nudges = variances.map(|variance| if rng.random() { size(variance) } else { -size(variance) });
        let mut trial = Trial {
            leaning,
            nudges,
            advantage: 0.0,
            variances: [0.0; _],
            decisions: 0,
            fill: closing.then_some(0.0),
        };
        let seed = rng.random();
        for sign in [1.0, -1.0] {
            let (mut nudged, mut worth) = (model.clone(), 0.0);
            trial.lean(&mut nudged, sign);
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let ending = walk(
                &nudged,
                stream,
                ranker,
                &mut rng,
                |Moment { outlook, ranker, board, hand, survival, .. }| {
                    // The ending is mostly luck, which would drown a trial of what comes before it.
                    if !closing && ranker.scene.closing {
                        worth += survival
                            * ranker.whole_value(board, &outlook, &[], ranker.scene.density(board))
                            * outlook.mix.unit.powi(3);
                        return false;
                    }
                    let Some(choice) = ranker.play_surveyed(board, &outlook, hand) else { return false };
                    worth += survival * choice.gain(outlook.mix) * outlook.mix.unit.powi(3);
                    trial.observe(&ranker.shortlist);
                    true
                },
            );
            trial.advantage += sign * worth / stream.setup.container.size.volume() as f32;
            trial.fill = trial.fill.map(|fill| fill + ending.fill / 2.0);
        }
        trial
    }

    /// Leans towards the better packing of each trial, when this share of the polishing is done.
    pub fn learn(&mut self, model: &mut Model, trials: &[Trial], progress: f32) {
        for trial in trials {
            let record = &mut self.0[trial.leaning];
            record.variances.iter_mut().zip(trial.variances).for_each(|(sum, more)| *sum += more);
            record.shortlists += trial.decisions as f32;
            record.squares += trial.advantage.powi(2);
            record.trials += 1.0;
            let lead = (trial.advantage / (record.squares / record.trials + 1e-12).sqrt()).clamp(-2.0, 2.0);
            let rate = FASTEST.min(WANDER * (progress.max(0.01) / record.trials).sqrt());
            trial.lean(model, lead * rate * (1.0 - progress));
        }
    }
}

impl Trial {
    fn lean(&self, model: &mut Model, nudges: f32) {
        for (column, nudge) in COLUMNS.into_iter().zip(self.nudges) {
            model.leanings.parameters_mut()[LEANINGS * column + self.leaning] += nudges * nudge;
        }
    }

    fn observe(&mut self, shortlist: &Batch) {
        let rows = shortlist.rows() as f32;
        let shares = Lanes::from_fn(|lane| if lane < shortlist.rows() { 1.0 / rows } else { 0.0 });
        for (sum, column) in self.variances.iter_mut().zip(COLUMNS) {
            let values = shortlist.block(0)[column];
            let spread = values - (values * shares).sum();
            *sum += (spread * spread * shares).sum();
        }
        self.decisions += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::Policy;
    use crate::online::streams::{Freight, Source};

    #[test]
    fn a_leaning_towards_the_door_is_unlearned() {
        const NEAR_DOOR: usize = 25;
        let (mut rng, mut ranker) = (Xoshiro256PlusPlus::seed_from_u64(3), Ranker::default());
        let mut short = || loop {
            let stream = Stream { aside: 0, ..Freight::Cartons.stream(&mut rng) };
            if stream.boxes.len() < 70 {
                break stream;
            }
        };
        let streams: Vec<Stream> = (0..120).map(|_| short()).collect();
        let (mut model, mut polisher) = (Policy::default().model(&streams[0]).unwrap(), Polisher::default());
        let weights = [false, true].map(|closing| LEANINGS * NEAR_DOOR + leaning(false, closing));
        weights.iter().for_each(|&weight| model.leanings.parameters_mut()[weight] = 6.0);
        for stream in &streams {
            let trial = polisher.try_out(&model, stream, &mut ranker, &mut rng);
            polisher.learn(&mut model, &[trial], 0.3);
        }
        let left = weights.map(|weight| model.leanings.parameters()[weight]);
        assert!(left[0] + left[1] < 11.8, "{left:?}");
    }
}
