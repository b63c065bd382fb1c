//! Policy iteration: the critic is fitted to outcomes, the scorer to the critic's verdicts and to
//! outcomes, and the scout to the scorer.
//!
//! A decision costs far more to play than to learn from, so recent ones are drawn several times.

use std::collections::VecDeque;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::credit::Estimate;
use super::episode::Episode;
use super::lesson::Lesson;
use super::losses::Slopes;
use crate::nn::{LANES, Mlp, Soap};
use crate::online::model::Model;

/// Gradient steps in one round.
const STEPS: usize = 24;
/// The lessons in one step, and those that are kept.
const LESSONS: [usize; 2] = [512, 24_000];
/// The steps among which the kept estimates would go round once, and their blocks of tiles.
const ESTIMATES: [usize; 2] = [48, 40_000];
/// Samples whose gradient one thread sums at a time.
const SHARD: usize = 64;

#[derive(Default)]
pub struct Iteration {
    optimisers: [Soap; 3],
    slopes: Vec<Slopes>,
    lessons: VecDeque<Lesson>,
    estimates: VecDeque<Estimate>,
}

impl Iteration {
    /// `rate` is the scorer's.
    pub fn learn(
        &mut self,
        model: &mut Model,
        episodes: Vec<Episode>,
        rate: f32,
        rng: &mut Xoshiro256PlusPlus,
    ) {
        model.samples_futures = !episodes.iter().any(|episode| episode.is_finite);
        self.remember(episodes);
        self.slopes.resize_with(rayon::current_num_threads(), Slopes::default);
        let (Model { scout, scorer, critic, .. }, [for_scout, for_scorer, for_critic]) =
            (model, &mut self.optimisers);
        for _ in 0..STEPS {
            let batch = draw(&self.lessons, LESSONS[0], rng);
            descend(scorer, for_scorer, rate, &batch, &mut self.slopes, Slopes::scorer);
            let (half, teacher) = (&batch[..batch.len().div_ceil(2)], &*scorer);
            descend(scout, for_scout, 2.0 * rate, half, &mut self.slopes, |slopes, net, shard| {
                slopes.scout(net, teacher, shard)
            });
            let batch = draw(&self.estimates, self.estimates.len().div_ceil(ESTIMATES[0]), rng);
            descend(critic, for_critic, 0.5 * rate, &batch, &mut self.slopes, Slopes::critic);
        }
    }

    fn remember(&mut self, episodes: Vec<Episode>) {
        for episode in episodes {
            self.lessons.extend(episode.lessons);
            self.estimates.extend(episode.estimates);
        }
        self.lessons.drain(..self.lessons.len().saturating_sub(LESSONS[1]));
        let blocks = self.estimates.iter().rev().scan(0, |blocks, estimate| {
            *blocks += estimate.stakes.len().div_ceil(LANES);
            Some(*blocks)
        });
        let kept = blocks.take_while(|&blocks| blocks <= ESTIMATES[1]).count();
        self.estimates.drain(..self.estimates.len() - kept);
    }
}

fn draw<'a, T>(from: &'a VecDeque<T>, count: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<&'a T> {
    (0..count.min(from.len())).map(|_| &from[rng.random_range(0..from.len())]).collect()
}

/// One step down the gradient that `slope` sums on each thread.
fn descend<T: Sync>(
    net: &mut Mlp,
    optimiser: &mut Soap,
    rate: f32,
    batch: &[T],
    slopes: &mut [Slopes],
    slope: impl Fn(&mut Slopes, &Mlp, &[T]) + Sync,
) {
    let share = batch.len().div_ceil(slopes.len()).max(1);
    slopes.iter_mut().for_each(|own| own.clear(net));
    slopes.par_iter_mut().zip(batch.par_chunks(share)).for_each(|(own, part)| {
        part.chunks(SHARD).for_each(|shard| slope(own, net, shard));
    });
    if let [first, rest @ ..] = slopes {
        for own in rest {
            first.gradient.iter_mut().zip(&own.gradient).for_each(|(sum, slope)| *sum += slope);
        }
        optimiser.step(net, &first.gradient, rate);
    }
}
