//! Where things are and how long it takes between them: a road graph, a table of legs between
//! sites, or straight lines.

mod graph;
mod hierarchy;
mod index;
mod point;
mod router;
mod search;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use graph::{Cost, Edge, Graph, TooLarge, Way};
use hierarchy::{Hierarchy, Spread};
pub use index::CellIndex;
pub use point::{Cell, Grid, Point};
pub use router::{Algorithm, Route, Router};

use super::Seconds;

/// A position, tied to the map where there is one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<u32>,
    pub point: Point,
}

/// The sums along a drive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Leg {
    pub seconds: u32,
    pub metres: u32,
    #[serde(default)]
    pub toll_cents: u32,
}

impl Leg {
    pub fn time(self) -> Seconds {
        self.seconds.into()
    }

    pub fn km(self) -> f64 {
        f64::from(self.metres) / 1000.0
    }

    pub fn toll(self) -> f64 {
        f64::from(self.toll_cents) / 100.0
    }

    /// The same road when real times are `pace` times the map's.
    pub fn at_pace(self, pace: f64) -> Self {
        Self { seconds: (f64::from(self.seconds) * pace + 0.5) as u32, ..self }
    }
}

impl std::ops::Add for Leg {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.saturating_add(other.seconds),
            metres: self.metres.saturating_add(other.metres),
            toll_cents: self.toll_cents.saturating_add(other.toll_cents),
        }
    }
}

impl std::iter::Sum for Leg {
    fn sum<I: Iterator<Item = Self>>(legs: I) -> Self {
        legs.fold(Self::default(), |sum, leg| sum + leg)
    }
}

#[derive(Debug)]
enum Kind {
    Graph {
        graph: Graph,
        fastest: OnceLock<Box<Hierarchy>>,
        shortest: OnceLock<Box<Hierarchy>>,
    },
    /// Each leg is driven as listed, never by way of a third site.
    Table(FxHashMap<(u32, u32), Leg>),
    Lines {
        metres_a_second: f64,
        winding: f64,
    },
}

#[derive(Debug)]
pub struct Roads {
    kind: Kind,
    points: Vec<Point>,
    index: OnceLock<(CellIndex, Vec<bool>)>,
}

impl Roads {
    /// `edges` join indices of `points`.
    pub fn network(points: Vec<Point>, edges: Vec<Edge>) -> Result<Self, TooLarge> {
        let graph = Graph::new(&points, edges)?;
        Ok(Self::new(Kind::Graph { graph, fastest: OnceLock::new(), shortest: OnceLock::new() }, points))
    }

    /// Direct legs between sites. A leg listed one way only serves both.
    pub fn table(points: Vec<Point>, edges: &[Edge]) -> Self {
        let back = edges.iter().map(|edge| ((edge.to, edge.from), edge.leg));
        let legs = back.chain(edges.iter().map(|edge| ((edge.from, edge.to), edge.leg))).collect();
        Self::new(Kind::Table(legs), points)
    }

    /// No map: each drive is `winding` times the straight line.
    pub fn lines(kmh: f64, winding: f64) -> Self {
        Self::new(Kind::Lines { metres_a_second: kmh / 3.6, winding }, Vec::new())
    }

    fn new(kind: Kind, points: Vec<Point>) -> Self {
        Self { kind, points, index: OnceLock::new() }
    }

    pub fn graph(&self) -> Option<&Graph> {
        if let Kind::Graph { graph, .. } = &self.kind { Some(graph) } else { None }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn place(&self, node: u32) -> Place {
        Place { node: Some(node), point: self.points[node as usize] }
    }

    /// The nearest node within `metres`. Islands of a graph are passed over, since a map cut from
    /// a larger one has many.
    pub fn locate(&self, point: Point, metres: f64) -> Option<Place> {
        if let Kind::Lines { .. } = self.kind {
            return Some(Place { node: None, point });
        }
        let (index, usable) = self.index.get_or_init(|| {
            let usable = self.graph().map_or_else(|| vec![true; self.points.len()], Graph::main_component);
            (CellIndex::new(self.points.iter().copied()), usable)
        });
        index.nearest(point, 1, metres, |node| usable[node]).first().map(|&(_, node)| self.place(node as u32))
    }

    /// Contracts a graph now, on two threads, and not at the first question.
    pub fn prepare(&self) {
        rayon::join(|| self.hierarchy(Cost::Time), || self.hierarchy(Cost::Distance));
    }

    /// The fastest way; `None` when no road leads there.
    pub fn leg(&self, from: Place, to: Place) -> Option<Leg> {
        match &self.kind {
            _ if from == to => Some(Leg::default()),
            Kind::Graph { .. } => self.hierarchy(Cost::Time)?.leg(from.node?, to.node?),
            Kind::Table(legs) => legs.get(&(from.node?, to.node?)).copied(),
            Kind::Lines { metres_a_second, winding } => {
                let metres = from.point.metres_to(to.point) * winding;
                Some(Leg {
                    seconds: (metres / metres_a_second).round() as u32,
                    metres: metres.round() as u32,
                    toll_cents: 0,
                })
            }
        }
    }

    /// [`Self::leg`] for about `count` drives that all lead out of `end`, or all into it.
    pub fn fan(&self, end: Place, way: Way, count: usize) -> impl Fn(Place) -> Option<Leg> {
        // Laying a label out costs about as much as a few queries do.
        let hierarchy = self.hierarchy(Cost::Time).filter(|_| count >= 4);
        let spread = hierarchy.zip(end.node).map(|(hierarchy, node)| Spread::new(hierarchy, node, way));
        move |other| match (&spread, way) {
            (Some(spread), _) => spread.leg(other.node?),
            (None, Way::Out) => self.leg(end, other),
            (None, Way::In) => self.leg(other, end),
        }
    }

    /// The shortest way, on which prices rest.
    pub fn shortest(&self, from: Place, to: Place) -> Option<Leg> {
        match self.hierarchy(Cost::Distance) {
            Some(hierarchy) => hierarchy.leg(from.node?, to.node?),
            None => self.leg(from, to),
        }
    }

    /// The edges of the fastest way; none without a graph.
    pub fn path(&self, from: Place, to: Place) -> Vec<Edge> {
        let found = || self.hierarchy(Cost::Time)?.path(self.graph()?, from.node?, to.node?);
        found().unwrap_or_default()
    }

    /// Where a truck is after `share` of the time from one place to another. A table of legs
    /// knows no places in between.
    pub fn part_way(&self, from: Place, to: Place, share: f64) -> Option<Place> {
        match self.kind {
            Kind::Lines { .. } => Some(Place { node: None, point: from.point.part_way(to.point, share) }),
            Kind::Table(_) => None,
            Kind::Graph { .. } => {
                let mut left = f64::from(self.leg(from, to)?.seconds) * share;
                let passed = self.path(from, to).into_iter().take_while(|edge| {
                    left -= f64::from(edge.leg.seconds);
                    left >= 0.0
                });
                Some(passed.last().map_or(from, |edge| self.place(edge.to)))
            }
        }
    }

    /// Tells one numbering of nodes from another, since journals store nodes by number. New times
    /// and tolls leave it alone.
    pub fn fingerprint(&self) -> String {
        /// FNV-1a, which unlike the standard hasher is the same in every release.
        struct Fnv(u64);
        impl Hasher for Fnv {
            fn write(&mut self, bytes: &[u8]) {
                self.0 = bytes
                    .iter()
                    .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
            }
            fn write_i32(&mut self, number: i32) {
                self.write(&number.to_le_bytes());
            }
            fn finish(&self) -> u64 {
                self.0
            }
        }
        let mut hasher = Fnv(0xcbf2_9ce4_8422_2325);
        self.points.iter().for_each(|point| point.hash(&mut hasher));
        format!("{:016x}", hasher.finish())
    }

    fn hierarchy(&self, cost: Cost) -> Option<&Hierarchy> {
        let Kind::Graph { graph, fastest, shortest } = &self.kind else { return None };
        let kept = if cost == Cost::Time { fastest } else { shortest };
        Some(
            kept.get_or_init(|| {
                Box::new(Hierarchy::new(graph, cost).expect("a graph's times and lengths fit"))
            }),
        )
    }
}
