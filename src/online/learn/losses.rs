//! The slope of each network's loss.

use super::credit::Estimate;
use super::lesson::Lesson;
use crate::nn::{Batch, LANES, Lanes, Mlp, Trace};
use crate::online::critic::worth;
use crate::online::features::FEATURES;

/// The pull of a choice's real outcome on its preference, for each cubic unit. The outcome is noisy,
/// but it corrects what the critic cannot see, such as an exact fit.
const OUTCOME_WEIGHT: f32 = 3.0;
/// The weight of the scorer's second output in its loss.
const PROMISE_WEIGHT: f32 = 0.3;
/// The pull of what became of one tile, against that of the whole board's outcome.
const LOCAL_WEIGHT: f32 = 10.0;
/// The scout learns softened preferences, since it must keep every fair spot on the shortlist.
const SOFTNESS: f32 = 2.0;

/// One thread's buffers.
#[derive(Default)]
pub struct Slopes {
    pub gradient: Vec<f32>,
    input: Batch,
    error: Batch,
    traces: [Trace; 2],
}

impl Slopes {
    pub fn clear(&mut self, net: &Mlp) {
        self.gradient.clear();
        self.gradient.resize(net.parameters().len(), 0.0);
    }

    fn load<'a>(&mut self, samples: impl Iterator<Item = &'a Vec<Lanes>>, outputs: usize) {
        self.input.reshape(0, FEATURES);
        samples.for_each(|features| self.input.extend_blocks(features));
        self.error.reset(self.input.rows(), outputs);
    }

    /// Cross-entropy against the wanted preferences, a policy gradient on the surprise, and the
    /// squared error of the promise.
    pub fn scorer(&mut self, net: &Mlp, lessons: &[&Lesson]) {
        self.load(lessons.iter().map(|lesson| &lesson.features), 2);
        let outputs = net.forward(&self.input, &mut self.traces[0]);
        for (block, lesson) in lessons.iter().enumerate() {
            let (output, error) = (outputs.block(block), self.error.block_mut(block));
            let outcome = lesson.chosen * (lesson.surprise.clamp(-2.0, 2.0) * OUTCOME_WEIGHT);
            error[0] = output[0].softmax(lesson.open)
                - (output[0] + lesson.change(output[0])).softmax(lesson.open)
                - outcome;
            error[1] = (output[1] - lesson.promise).clamp(-1.0, 1.0) * lesson.tried * PROMISE_WEIGHT;
        }
        net.backward(&self.input, &mut self.traces[0], &self.error, &mut self.gradient);
    }

    /// Cross-entropy against the teacher's preferences.
    pub fn scout(&mut self, net: &Mlp, teacher: &Mlp, lessons: &[&Lesson]) {
        self.load(lessons.iter().map(|lesson| &lesson.features), 1);
        let [own, taught] = &mut self.traces;
        let (outputs, wanted) = (net.forward(&self.input, own), teacher.forward(&self.input, taught));
        for (block, lesson) in lessons.iter().enumerate() {
            let chances = |outputs: &Batch| (outputs.block(block)[0] / SOFTNESS).softmax(lesson.open);
            self.error.block_mut(block)[0] = chances(outputs) - chances(wanted);
        }
        net.backward(&self.input, own, &self.error, &mut self.gradient);
    }

    /// Squared error, with a bound on each sample's pull.
    pub fn critic(&mut self, net: &Mlp, estimates: &[&Estimate]) {
        self.load(estimates.iter().map(|estimate| &estimate.features), 3);
        let outputs = net.forward(&self.input, &mut self.traces[0]);
        let mut first = 0;
        for estimate in estimates {
            let miss = ((worth(outputs, first, &estimate.stakes) - estimate.target) * estimate.weight)
                .clamp(-40.0, 40.0);
            for (row, stakes) in estimate.stakes.iter().enumerate() {
                let mut slopes = stakes.map(|stake| stake * miss * estimate.weight.powi(2));
                if let Some(wanted) = estimate.local.get(row) {
                    slopes[0] = LOCAL_WEIGHT * stakes[0] * (outputs.get(first + row, 0) - wanted);
                }
                self.error.set_row(first + row, slopes);
            }
            first += estimate.stakes.len().next_multiple_of(LANES);
        }
        net.backward(&self.input, &mut self.traces[0], &self.error, &mut self.gradient);
    }
}
