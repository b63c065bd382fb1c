//! A directed road graph, and the costs by which a route may be chosen.

use super::{Leg, Point};

/// One direction of a stretch of road.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub leg: Leg,
}

/// What a route should keep low.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cost {
    Time,
    Distance,
    /// Running costs, wages and tolls. `tolls: false` closes the toll roads.
    Money {
        per_km: f64,
        per_hour: f64,
        tolls: bool,
    },
    /// Time, with each second lost against free flow counted twice.
    Congestion,
}

/// The speed, in metres a second, below which a road counts as congested: 50 km/h.
const FREE_FLOW: f64 = 13.9;

impl Cost {
    /// Above zero, as contraction needs; `None` for a closed road.
    pub fn of(self, leg: Leg) -> Option<u64> {
        let (seconds, metres) = (f64::from(leg.seconds), f64::from(leg.metres));
        let weight = match self {
            Self::Time => seconds,
            Self::Distance => metres,
            Self::Money { tolls: false, .. } if leg.toll_cents > 0 => return None,
            // In tenths of a cent, so that a short street does not round to nothing.
            Self::Money { per_km, per_hour, .. } => {
                metres * per_km + seconds * per_hour / 3.6 + f64::from(leg.toll_cents) * 10.0
            }
            Self::Congestion => seconds + (seconds - metres / FREE_FLOW).max(0.0),
        };
        Some((weight.round() as u64).max(1))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the roads add up to over 2 million km, 68 years or 21 million in tolls; cut the map to the region served"
)]
pub struct TooLarge;

/// Which way a search follows the edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Out,
    In,
}

impl Way {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Out { Self::In } else { Self::Out }
    }
}

/// The edges of each node, side by side.
#[derive(Debug)]
struct Star {
    first: Vec<usize>,
    edges: Vec<Edge>,
}

impl Star {
    fn new(nodes: usize, mut edges: Vec<Edge>) -> Self {
        edges.sort_by_key(|edge| edge.from);
        let first =
            (0..=nodes).map(|node| edges.partition_point(|edge| (edge.from as usize) < node)).collect();
        Self { first, edges }
    }
}

#[derive(Debug)]
pub struct Graph {
    /// By `Way`. The inward star holds each edge turned round.
    stars: [Star; 2],
}

impl Graph {
    /// `edges` join indices of `points`. Loops are dropped, and no edge is shorter than a second
    /// or a metre.
    pub(super) fn new(points: &[Point], mut edges: Vec<Edge>) -> Result<Self, TooLarge> {
        edges.retain(|edge| edge.from != edge.to);
        for Edge { leg, .. } in &mut edges {
            (leg.seconds, leg.metres) = (leg.seconds.max(1), leg.metres.max(1));
        }
        // With these totals bounded, no sum of two paths overflows 32 bits.
        let fits =
            |part: fn(Leg) -> u32| edges.iter().map(|edge| u64::from(part(edge.leg))).sum::<u64>() < 1 << 31;
        if !(fits(|leg| leg.seconds) && fits(|leg| leg.metres) && fits(|leg| leg.toll_cents)) {
            return Err(TooLarge);
        }
        let turned = edges.iter().map(|edge| Edge { from: edge.to, to: edge.from, ..*edge }).collect();
        Ok(Self { stars: [Star::new(points.len(), edges), Star::new(points.len(), turned)] })
    }

    pub fn nodes(&self) -> usize {
        self.stars[0].first.len() - 1
    }

    pub fn edges(&self) -> &[Edge] {
        &self.stars[0].edges
    }

    pub(super) fn at(&self, node: u32, way: Way) -> &[Edge] {
        let star = &self.stars[way as usize];
        &star.edges[star.first[node as usize]..star.first[node as usize + 1]]
    }

    /// Marks the largest set of nodes that can all reach one another (Kosaraju's two passes).
    pub(super) fn main_component(&self) -> Vec<bool> {
        let (mut seen, mut finished) = (vec![false; self.nodes()], Vec::new());
        for root in 0..self.nodes() as u32 {
            self.visit(root, Way::Out, &mut seen, &mut finished);
        }
        seen.fill(false);
        let mut largest = Vec::new();
        for &root in finished.iter().rev() {
            let mut component = Vec::new();
            self.visit(root, Way::In, &mut seen, &mut component);
            if component.len() > largest.len() {
                largest = component;
            }
        }
        seen.fill(false);
        largest.into_iter().for_each(|node| seen[node as usize] = true);
        seen
    }

    /// Depth first from `root`, listing each node when all beyond it is done.
    fn visit(&self, root: u32, way: Way, seen: &mut [bool], finished: &mut Vec<u32>) {
        let mut stack = Vec::new();
        if !std::mem::replace(&mut seen[root as usize], true) {
            stack.push((root, self.at(root, way).iter()));
        }
        while let Some((node, edges)) = stack.last_mut() {
            if let Some(edge) = edges.find(|edge| !seen[edge.to as usize]) {
                seen[edge.to as usize] = true;
                stack.push((edge.to, self.at(edge.to, way).iter()));
            } else {
                finished.push(*node);
                stack.pop();
            }
        }
    }
}
