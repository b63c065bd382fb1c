//! The ways of ranking spots, by name or from a trained file.

use std::sync::{Arc, OnceLock};

use super::board::Board;
use super::candidates::Candidate;
use super::heuristics::Heuristic;
use super::mix::Mix;
use super::model::Model;
#[cfg(feature = "learn")]
use super::pct::{self, Network, Pct};
use super::streams::Stream;
use crate::cargo::{Access, Rules};
use crate::load::Item;
use crate::nn::WeightsError;

/// Ranks candidates with no search.
pub trait Ordering: std::fmt::Debug + Send + Sync {
    /// Puts the best first.
    fn order(&self, board: &Board, hand: &[Item], candidates: &mut Vec<Candidate>);
}

/// The weights in the binary. Each is read when first used.
static EMBEDDED: [(&str, &[u8], OnceLock<Model>); 9] = [
    ("truck", include_bytes!("../../weights/truck.weights"), OnceLock::new()),
    ("parcels", include_bytes!("../../weights/parcels.weights"), OnceLock::new()),
    ("pallet", include_bytes!("../../weights/pallet.weights"), OnceLock::new()),
    ("pct1", include_bytes!("../../weights/pct1.weights"), OnceLock::new()),
    ("pct2", include_bytes!("../../weights/pct2.weights"), OnceLock::new()),
    ("pct2-continuous", include_bytes!("../../weights/pct2-continuous.weights"), OnceLock::new()),
    ("cut1", include_bytes!("../../weights/cut1.weights"), OnceLock::new()),
    ("cut2", include_bytes!("../../weights/cut2.weights"), OnceLock::new()),
    ("rs", include_bytes!("../../weights/rs.weights"), OnceLock::new()),
];
/// The first of them are the default's own, for cartons and for parcels by a door, and from above.
const GENERAL: usize = 3;

#[cfg(feature = "learn")]
static PCT: std::sync::LazyLock<Arc<Pct>> = std::sync::LazyLock::new(|| {
    let network = Network::from_bytes(include_bytes!("../../weights/pct.weights"));
    Arc::new(Pct::new(network.expect("a test reads every embedded model")))
});

const HEURISTICS: [(&str, Heuristic); 4] = [
    ("dbl", Heuristic::DeepestBottomLeft),
    ("onlinebph", Heuristic::OnlineBph),
    ("lsah", Heuristic::Lsah),
    ("heightmap", Heuristic::Heightmap),
];

/// A way of ranking spots. Cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct Policy(Kind);

#[derive(Debug, Clone, Default)]
enum Kind {
    #[default]
    General,
    /// The general networks, with the scout as the only scorer.
    Fast,
    Embedded(usize),
    Trained(Arc<Model>),
    Heuristic(Heuristic),
    #[cfg(feature = "learn")]
    Tree(Arc<Pct>),
}

/// How a policy ranks under one set of rules.
#[derive(Clone, Copy)]
pub enum Method<'a> {
    Networks { model: &'a Model, quick: bool },
    Plain(&'a dyn Ordering),
}

impl Policy {
    /// The names that [`Policy::named`] knows.
    pub fn names() -> Vec<&'static str> {
        let trained = EMBEDDED[GENERAL..].iter().map(|entry| entry.0);
        let plain =
            HEURISTICS.map(|entry| entry.0).into_iter().chain(cfg!(feature = "learn").then_some("pct"));
        ["default", "fast"].into_iter().chain(plain).chain(trained).collect()
    }

    /// The policy with one of [`Self::names`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let plain = || HEURISTICS.iter().find(|entry| entry.0 == name).map(|entry| Kind::Heuristic(entry.1));
        let kind = match name.as_str() {
            "default" => Kind::General,
            "fast" => Kind::Fast,
            #[cfg(feature = "learn")]
            "pct" => Kind::Tree(Arc::clone(&PCT)),
            _ => plain().or_else(|| {
                (GENERAL..EMBEDDED.len()).find(|&index| EMBEDDED[index].0 == name).map(Kind::Embedded)
            })?,
        };
        Some(Self(kind))
    }

    /// Reads a file that `train` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Ok(Self(match Model::from_bytes(bytes) {
            #[cfg(feature = "learn")]
            Err(WeightsError::Kind { found, .. }) if found == pct::KIND => {
                Kind::Tree(Arc::new(Pct::new(Network::from_bytes(bytes)?)))
            }
            model => Kind::Trained(Arc::new(model?)),
        }))
    }

    /// Its packing-configuration-tree network, to train on from.
    #[cfg(feature = "learn")]
    pub(crate) fn tree(&self) -> Option<Network> {
        if let Kind::Tree(pct) = &self.0 { Some(pct.network.clone()) } else { None }
    }

    /// The networks that this policy uses on this stream, to train on from.
    pub(crate) fn model(&self, stream: &Stream) -> Option<Model> {
        let mix = Mix::learn(&stream.setup, &stream.expected, stream.boxes.iter(), stream.boxes.len());
        match self.method(&stream.setup.rules, mix.is_some_and(|mix| mix.of_parcels)) {
            Method::Networks { model, .. } => Some(model.clone()),
            Method::Plain(_) => None,
        }
    }

    pub(super) fn method(&self, rules: &Rules, parcels: bool) -> Method<'_> {
        let embedded = |index: usize| {
            let (_, bytes, model) = &EMBEDDED[index];
            model.get_or_init(|| Model::from_bytes(bytes).expect("a test reads every embedded model"))
        };
        let general = if rules.access == Access::Door { usize::from(parcels) } else { 2 };
        match &self.0 {
            Kind::General => Method::Networks { model: embedded(general), quick: false },
            Kind::Fast => Method::Networks { model: embedded(general), quick: true },
            Kind::Embedded(index) => Method::Networks { model: embedded(*index), quick: false },
            Kind::Trained(model) => Method::Networks { model, quick: false },
            Kind::Heuristic(heuristic) => Method::Plain(heuristic),
            #[cfg(feature = "learn")]
            Kind::Tree(pct) => Method::Plain(pct.as_ref()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_a_method_and_every_embedded_model_reads() {
        for name in Policy::names() {
            let policy = Policy::named(&name.to_uppercase()).unwrap();
            let plain = name == "pct" || HEURISTICS.iter().any(|entry| entry.0 == name);
            for (rules, parcels) in [(Rules::DOCK, false), (Rules::DOCK, true), (Rules::PALLET, false)] {
                assert_eq!(matches!(policy.method(&rules, parcels), Method::Plain(_)), plain, "{name}");
            }
        }
    }
}
