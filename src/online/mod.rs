//! The online packer: where the box in hand should go, with the future unknown.
//!
//! A decision runs through these parts in order: `mix` (what will arrive), `candidates` (spots),
//! `features` (numbers for each), `ranker` (the networks' order), `choices` (what the rules allow),
//! `reserve` (what keeps room for the worst boxes) and `search` (what turns out best). `learn` trains
//! the networks on `streams`.

mod awkward;
mod board;
mod candidates;
mod choices;
mod critic;
mod desk;
mod features;
mod heuristics;
pub(crate) mod learn;
mod mirror;
mod mix;
mod model;
mod packer;
#[cfg(feature = "learn")]
pub(crate) mod pct;
mod policy;
mod probes;
mod ranker;
mod reserve;
mod risk;
mod scene;
mod search;
mod situation;
pub(crate) mod streams;
#[cfg(test)]
mod tests;
mod trial;
mod uniform;
mod unseen;

pub use packer::Packer;
pub use policy::Policy;
pub use situation::{Decision, Options, Situation};
pub(crate) use trial::trial;
