//! The networks of a trained policy.
//!
//! The scout is small and scores every candidate. The scorer is larger and ranks the scout's best
//! sixteen. The leanings correct them both. The critic tells how much more a board will take.

use rand::Rng;

use super::features::FEATURES;
use crate::nn::{Mlp, Weights, WeightsError};

/// The kind of model, in its file.
pub const KIND: &str = "packer";

pub const LEANINGS: usize = 4;

/// A load leans one way with floor spots and another without, and differently as it closes.
pub fn leaning(waits: bool, closing: bool) -> usize {
    usize::from(waits) + 2 * usize::from(closing)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub scout: Mlp,
    /// Gives a preference, and how much better than usual this spot turns out, in cubic units.
    pub scorer: Mlp,
    /// One layer, added to both preferences. [`leaning`] tells which output applies.
    pub leanings: Mlp,
    /// Gives three terms of a tile's worth.
    pub critic: Mlp,
    /// Whether it learned on independent draws. The pieces of a cut bin are not: futures drawn from
    /// the mix would mislead there, so the search trusts the critic alone.
    pub samples_futures: bool,
}

impl Model {
    pub fn untrained(rng: &mut impl Rng) -> Self {
        Self {
            scout: Mlp::new(&[FEATURES, 32, 1], rng),
            scorer: Mlp::new(&[FEATURES, 96, 48, 2], rng),
            leanings: Mlp::zeros(&[FEATURES, LEANINGS]),
            critic: Mlp::new(&[FEATURES, 64, 24, 3], rng),
            samples_futures: true,
        }
    }

    pub fn weights(&self) -> Weights {
        let mut weights = Weights::new(KIND);
        weights.settings = serde_json::json!({ "samples_futures": self.samples_futures });
        self.scout.store("scout", &mut weights);
        self.scorer.store("scorer", &mut weights);
        self.leanings.store("leanings", &mut weights);
        self.critic.store("critic", &mut weights);
        weights
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let mut weights = Weights::from_bytes(bytes, KIND)?;
        // Version 1 had no leanings, and a critic of two terms.
        if !weights.tensors.contains_key("leanings.0") {
            Mlp::zeros(&[FEATURES, LEANINGS]).store("leanings", &mut weights);
            Mlp::add_outputs("critic", &mut weights, 3);
        }
        let net = |name, outputs| Mlp::restore(name, &weights, FEATURES, outputs);
        let samples_futures = weights.settings["samples_futures"].as_bool().unwrap_or(true);
        Ok(Self {
            samples_futures,
            scout: net("scout", 1)?,
            scorer: net("scorer", 2)?,
            leanings: net("leanings", LEANINGS)?,
            critic: net("critic", 3)?,
        })
    }
}
