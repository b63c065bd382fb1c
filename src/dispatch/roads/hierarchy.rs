//! Contraction hierarchies (Geisberger et al., 2008), queried through hub labels.
//!
//! `fast_paths` contracts the graph. A node's label is what its upward search would settle, less
//! the entries that are not shortest paths (Abraham et al., 2012). Labels are made when first
//! needed and kept, so that a query is one pass over two short sorted lists.

use std::sync::OnceLock;

use fast_paths::{FastGraph32, InputGraph, Params};

use super::Leg;
use super::graph::{Cost, Edge, Graph, Way};

/// Most of a label's hubs are among this many highest nodes.
const SUMMIT: usize = 1024;

#[derive(Debug, Clone, Copy)]
struct Hub {
    /// The hub's rank in the hierarchy.
    rank: u32,
    weight: u32,
}

#[derive(Debug)]
struct Label {
    hubs: Box<[Hub]>,
    /// Apart from the hubs, since a query reads only one of them.
    legs: Box<[Leg]>,
}

#[derive(Debug)]
pub struct Hierarchy {
    cost: Cost,
    ranks: Vec<u32>,
    /// By `Way`, then by rank: the edges that lead up.
    upward: [Vec<Vec<(Hub, Leg)>>; 2],
    labels: [Vec<OnceLock<Label>>; 2],
}

impl Hierarchy {
    /// `None` when the costs are too great for 32 bits, which time and distance never are.
    pub fn new(graph: &Graph, cost: Cost) -> Option<Self> {
        let (mut input, mut total) = (InputGraph::new(), 0_u64);
        for edge in graph.edges() {
            if let Some(weight) = cost.of(edge.leg) {
                input.add_edge(edge.from as usize, edge.to as usize, weight as usize);
                total = total.saturating_add(weight);
            }
        }
        if total >= 1 << 31 {
            return None;
        }
        input.freeze();
        // Short witness searches add a few needless shortcuts, which the labels prune anyway.
        let fast = FastGraph32::new(&fast_paths::prepare_with_params(&input, &Params::new(0.1, 30, 10, 100)));
        let mut upward = [vec![Vec::new(); graph.nodes()], vec![Vec::new(); graph.nodes()]];
        let mut legs =
            [vec![Leg::default(); fast.edges_fwd.len()], vec![Leg::default(); fast.edges_bwd.len()]];
        // A shortcut replaces two edges of a lower node, so their legs are known by then.
        for rank in 0..fast.ranks.len() {
            for (way, first, edges) in [
                (Way::Out, &fast.first_edge_ids_fwd, &fast.edges_fwd),
                (Way::In, &fast.first_edge_ids_bwd, &fast.edges_bwd),
            ] {
                for id in first[rank] as usize..first[rank + 1] as usize {
                    let edge = edges[id];
                    let leg = if edge.replaced_in_edge == u32::MAX {
                        let same = |road: &&Edge| {
                            road.to == edge.adj_node && cost.of(road.leg) == Some(edge.weight.into())
                        };
                        graph.at(edge.base_node, way).iter().find(same).expect("the edge came from here").leg
                    } else {
                        legs[1][edge.replaced_in_edge as usize] + legs[0][edge.replaced_out_edge as usize]
                    };
                    legs[way as usize][id] = leg;
                    let hub = Hub { rank: fast.ranks[edge.adj_node as usize], weight: edge.weight };
                    upward[way as usize][rank].push((hub, leg));
                }
            }
        }
        // The library does not count nodes past the last one that has an edge.
        let mut ranks = fast.ranks;
        ranks.extend(ranks.len() as u32..graph.nodes() as u32);
        let labels = [(); 2].map(|()| (0..graph.nodes()).map(|_| OnceLock::new()).collect());
        Some(Self { cost, ranks, upward, labels })
    }

    pub fn leg(&self, from: u32, to: u32) -> Option<Leg> {
        let (out, into) = (self.label_of(from, Way::Out), self.label_of(to, Way::In));
        meet(&out.hubs, &into.hubs).map(|(_, i, j)| out.legs[i] + into.legs[j])
    }

    /// The edges of the cheapest path: at each node, the first edge that loses nothing.
    pub fn path(&self, graph: &Graph, from: u32, to: u32) -> Option<Vec<Edge>> {
        let into = &self.label_of(to, Way::In).hubs;
        let rest =
            |node: u32| meet(&self.label_of(node, Way::Out).hubs, into).map(|found| u64::from(found.0));
        let (mut node, mut left, mut path) = (from, rest(from)?, Vec::new());
        while node != to {
            let (edge, after) = graph.at(node, Way::Out).iter().find_map(|edge| {
                let after = rest(edge.to)?;
                (self.cost.of(edge.leg)? + after == left).then_some((*edge, after))
            })?;
            path.push(edge);
            (node, left) = (edge.to, after);
        }
        Some(path)
    }

    fn label_of(&self, node: u32, way: Way) -> &Label {
        self.label(self.ranks[node as usize], way)
    }

    /// Needs only the labels of higher nodes, so threads that wait on each other cannot form a ring.
    fn label(&self, rank: u32, way: Way) -> &Label {
        self.labels[way as usize][rank as usize].get_or_init(|| {
            let mut found = vec![(Hub { rank, weight: 0 }, Leg::default())];
            for &(next, first) in &self.upward[way as usize][rank as usize] {
                let label = self.label(next.rank, way);
                let further = label.hubs.iter().zip(&label.legs);
                found.extend(
                    further
                        .map(|(hub, &leg)| (Hub { weight: hub.weight + next.weight, ..*hub }, first + leg)),
                );
            }
            found.sort_by_key(|(hub, _)| (hub.rank, hub.weight));
            found.dedup_by_key(|(hub, _)| hub.rank);
            let all: Vec<Hub> = found.iter().map(|&(hub, _)| hub).collect();
            let shortest = |&(place, (hub, _)): &(usize, (Hub, Leg))| {
                let other = || meet(&all[place..], &self.label(hub.rank, way.opposite()).hubs);
                hub.rank == rank || other().is_none_or(|(weight, ..)| weight >= hub.weight)
            };
            let (hubs, legs): (Vec<_>, Vec<_>) =
                found.into_iter().enumerate().filter(shortest).map(|kept| kept.1).unzip();
            Label { hubs: hubs.into(), legs: legs.into() }
        })
    }
}

/// One node's label with its highest hubs laid out by rank, for many queries that share that end.
/// Looking a hub up takes a fraction of the time that merging two lists does.
pub struct Spread<'a> {
    hierarchy: &'a Hierarchy,
    label: &'a Label,
    /// The way of the other ends' labels.
    other: Way,
    /// The lowest rank of the summit, and how many of the label's hubs lie below it.
    floor: u32,
    below: usize,
    summit: Vec<u32>,
}

impl<'a> Spread<'a> {
    /// For drives out of `node`, or into it.
    pub(super) fn new(hierarchy: &'a Hierarchy, node: u32, way: Way) -> Self {
        let (label, floor) =
            (hierarchy.label_of(node, way), hierarchy.ranks.len().saturating_sub(SUMMIT) as u32);
        let below = label.hubs.partition_point(|hub| hub.rank < floor);
        let mut summit = vec![u32::MAX; SUMMIT];
        label.hubs[below..].iter().for_each(|hub| summit[(hub.rank - floor) as usize] = hub.weight);
        Self { hierarchy, label, other: way.opposite(), floor, below, summit }
    }

    /// The same leg as [`Hierarchy::leg`] gives.
    pub fn leg(&self, node: u32) -> Option<Leg> {
        let other = self.hierarchy.label_of(node, self.other);
        let below = other.hubs.iter().take_while(|hub| hub.rank < self.floor).count();
        // The weight above the place, so that one minimum finds both and ties go to the lower hub.
        let key = |weight: u32, place: usize| u64::from(weight) << 32 | place as u64;
        let low = meet(&other.hubs[..below], &self.label.hubs[..self.below])
            .map(|(weight, place, _)| key(weight, place));
        let high = other.hubs.iter().enumerate().skip(below).map(|(place, hub)| {
            key(hub.weight.saturating_add(self.summit[(hub.rank - self.floor) as usize]), place)
        });
        let best = high.fold(low.unwrap_or(u64::MAX), u64::min);
        let place = (best < key(u32::MAX, 0)).then_some(best as u32 as usize)?;
        let own = self.label.hubs.partition_point(|hub| hub.rank < other.hubs[place].rank);
        Some(other.legs[place] + self.label.legs[own])
    }
}

/// The least weight through a hub of both labels, and that hub's place in each.
fn meet(a: &[Hub], b: &[Hub]) -> Option<(u32, usize, usize)> {
    let (mut i, mut j, mut best) = (0, 0, (u32::MAX, 0, 0));
    while i < a.len() && j < b.len() {
        let (x, y) = (a[i], b[j]);
        // Written without a branch on the ranks, which a processor could not predict.
        let weight = if x.rank == y.rank { x.weight.saturating_add(y.weight) } else { u32::MAX };
        if weight < best.0 {
            best = (weight, i, j);
        }
        i += usize::from(x.rank <= y.rank);
        j += usize::from(y.rank <= x.rank);
    }
    (best.0 < u32::MAX).then_some(best)
}
