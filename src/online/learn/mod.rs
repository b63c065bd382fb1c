//! Training, in two stages: `iterate` fits the networks, and `polish` then fits the leanings.

mod credit;
mod episode;
mod iterate;
mod lesson;
mod losses;
mod peril;
mod polish;
mod walk;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::model::Model;
use super::ranker::Ranker;
use super::streams::{Source, Stream};
use crate::nn::{LearnError, Learner, Weights};
use episode::Episode;
use iterate::Iteration;
use polish::Polisher;

/// Decisions played between two rounds of learning.
const DECISIONS: usize = 5_000;
/// The scorer's greatest learning rate, from random weights and from trained ones.
const RATES: [f32; 2] = [3e-3, 6e-4];

/// Improves a model on the streams of one source.
pub struct Trainer<'a> {
    model: Model,
    players: Players<'a>,
    rate: f32,
    /// The share of the effort after which polishing begins.
    turning: f64,
    iteration: Iteration,
    polisher: Polisher,
}

impl<'a> Trainer<'a> {
    /// Starts from `model`, or from nothing, and polishes for the last share `polish` of the effort.
    /// Work is shared over the current rayon pool.
    pub fn new(model: Option<Model>, source: &'a dyn Source, polish: f64, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let rankers = (0..rayon::current_num_threads()).map(|_| Ranker::default()).collect();
        Self {
            rate: RATES[usize::from(model.is_some())],
            model: model.unwrap_or_else(|| Model::untrained(&mut rng)),
            players: Players { source, rng, rankers },
            turning: 1.0 - polish,
            iteration: Iteration::default(),
            polisher: Polisher::default(),
        }
    }
}

impl Learner for Trainer<'_> {
    fn step(&mut self, progress: f64) -> Result<Option<f64>, LearnError> {
        let fills: Vec<f64> = if progress < self.turning {
            let episodes = self.players.play(
                |stream, ranker, rng| Episode::play(&self.model, stream, ranker, rng),
                |episode| episode.lessons.len(),
            );
            let (fills, done) =
                (episodes.iter().map(|episode| episode.fill).collect(), progress / self.turning);
            // A short warm-up, and then a steady fall to almost nothing.
            let rate = self.rate * (1.02 - done).min(0.1 + done * 50.0) as f32;
            self.iteration.learn(&mut self.model, episodes, rate, &mut self.players.rng);
            fills
        } else {
            let trials = self.players.play(
                |stream, ranker, rng| self.polisher.try_out(&self.model, stream, ranker, rng),
                |trial| trial.decisions,
            );
            let done = (progress - self.turning) / (1.0 - self.turning).max(f64::EPSILON);
            self.polisher.learn(&mut self.model, &trials, done as f32);
            trials.iter().filter_map(|trial| trial.fill).collect()
        };
        Ok((!fills.is_empty()).then(|| 100.0 * fills.iter().sum::<f64>() / fills.len() as f64))
    }

    fn weights(&self) -> Weights {
        self.model.weights()
    }
}

/// One ranker for each thread, and the streams for them.
struct Players<'a> {
    source: &'a dyn Source,
    rng: Xoshiro256PlusPlus,
    rankers: Vec<Ranker>,
}

impl Players<'_> {
    /// Plays streams until each thread has its share of the decisions.
    fn play<T: Send>(
        &mut self,
        play: impl Fn(&Stream, &mut Ranker, &mut Xoshiro256PlusPlus) -> T + Sync,
        decisions: impl Fn(&T) -> usize + Sync,
    ) -> Vec<T> {
        let seeds: Vec<u64> = self.rankers.iter().map(|_| self.rng.random()).collect();
        let (source, share) = (self.source, DECISIONS.div_ceil(seeds.len()));
        let work = self.rankers.par_iter_mut().zip(seeds);
        work.flat_map_iter(|(ranker, seed)| {
            let (mut rng, mut done, mut played) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0, Vec::new());
            while done < share {
                let one = play(&source.stream(&mut rng), ranker, &mut rng);
                done += decisions(&one).max(1);
                played.push(one);
            }
            played
        })
        .collect()
    }
}
