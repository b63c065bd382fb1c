//! `dispatch route`: time, distance, tolls and price for each row of a file.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::depot::{Depot, DepotArgs};
use super::files::{Listed, read_orders};
use super::output::{OutputArgs, note, note_some};
use crate::dispatch::fleet::Fleet;
use crate::dispatch::roads::{Algorithm, Cost, Route, Router};
use crate::dispatch::{Engine, Order, Policy};
use crate::text::{Grid, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Prefer {
    /// The driver's time
    Time,
    Distance,
    /// Fuel, wear, wages and tolls together; the best toll-free route is shown beside it
    Money,
    /// As money, on no toll road
    TollFree,
    /// Time, with time lost in slow traffic counted twice
    Congestion,
}

#[derive(Debug, clap::Args)]
pub struct RouteArgs {
    /// Rows with from and to: nodes, sites, or longitudes and latitudes
    requests: PathBuf,
    /// [default: dijkstra for under 500 rows, otherwise ch]
    #[arg(long, short)]
    algorithm: Option<Algorithm>,
    /// Choose one route by this, and give its figures [default: seconds of the fastest route, and
    /// metres of the shortest]
    #[arg(long)]
    prefer: Option<Prefer>,
    /// Add the route's positions, as [longitude, latitude] pairs
    #[arg(long)]
    path: bool,
    /// Add the price and the expected seconds, from the models if there are any
    #[arg(long)]
    quote: bool,
    /// Report the time to prepare and the time for each query
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    depot: DepotArgs,
}

pub fn run(args: &RouteArgs) -> Result<()> {
    args.output.check(&[&args.requests])?;
    let depot = args.depot.open()?;
    depot.map.note_if_bare();
    let (rows, _) = read_orders(&args.requests, &depot.map, None)?;
    let costs = &depot.settings.costs;
    let (chosen, other) = match args.prefer {
        None => (Cost::Time, Some(Cost::Distance)),
        Some(Prefer::Time) => (Cost::Time, None),
        Some(Prefer::Distance) => (Cost::Distance, None),
        Some(Prefer::Money) => (costs.routing(true), Some(costs.routing(false))),
        Some(Prefer::TollFree) => (costs.routing(false), None),
        Some(Prefer::Congestion) => (Cost::Congestion, None),
    };
    let (routes, others) = rayon::join(
        || args.routes(&depot, &rows, chosen, args.path),
        || other.map_or_else(|| vec![None; rows.len()], |cost| args.routes(&depot, &rows, cost, false)),
    );
    let cut_off = rows.iter().zip(&routes).filter(|(_, route)| route.is_none());
    note_some(
        cut_off.map(|(Listed { row, order, .. }, _)| {
            format!(
                "{} row {row}: no road leads from {} to {}",
                args.requests.display(),
                order.from.name,
                order.to.name
            )
        }),
        "rows with no road",
    );

    let extras: [(bool, &[&str]); 4] = [
        (args.prefer.is_some(), &["toll", "cost"]),
        (args.prefer == Some(Prefer::Money), &["toll_free_seconds", "toll_free_metres", "toll_free_cost"]),
        (args.quote, &["expected_seconds", "price"]),
        (args.path, &["path"]),
    ];
    let mut grid = Grid::new(
        ["row", "from", "to", "seconds", "metres"]
            .iter()
            .chain(extras.iter().filter(|extra| extra.0).flat_map(|extra| extra.1))
            .copied(),
    );
    let engine = Engine::new(depot.world(&()), Policy::Batch, 0, Fleet::new(depot.settings.hours));
    for ((Listed { row, at, order, .. }, route), other) in rows.iter().zip(routes).zip(others) {
        let mut cells: Vec<Value> =
            vec![(*row).into(), order.from.name.as_str().into(), order.to.name.as_str().into()];
        if let Some(Route { leg, edges }) = route {
            let other = other.map(|route| route.leg);
            cells.extend([
                leg.seconds.into(),
                other.filter(|_| args.prefer.is_none()).unwrap_or(leg).metres.into(),
            ]);
            if args.prefer.is_some() {
                cells.extend([Value::Fixed(leg.toll(), 2), Value::Fixed(costs.of(leg), 2)]);
            }
            if args.prefer == Some(Prefer::Money) {
                cells.extend([
                    other.map(|leg| leg.seconds).into(),
                    other.map(|leg| leg.metres).into(),
                    other.map(|leg| Value::Fixed(costs.of(leg), 2)).into(),
                ]);
            }
            if args.quote {
                let terms =
                    engine.quote(&Order { ready: order.ready.or(Some(*at)), price: None, ..order.clone() });
                let terms =
                    terms.inspect_err(|reason| note(format!("row {row} has no quote: {reason}"))).ok();
                cells.extend([
                    terms.as_ref().map(|terms| terms.trip.seconds).into(),
                    terms.map(|terms| Value::Fixed(terms.price, 2)).into(),
                ]);
            }
            if args.path {
                let between = edges.iter().skip(1).map(|edge| depot.map.roads.place(edge.from));
                let points: Vec<_> = [order.from.place]
                    .into_iter()
                    .chain(between)
                    .chain([order.to.place])
                    .map(|place| place.point)
                    .collect();
                cells.push(serde_json::to_string(&points)?.into());
            }
        }
        grid.push(cells);
    }
    args.output.grid(&grid)
}

impl RouteArgs {
    fn routes(&self, depot: &Depot, rows: &[Listed], cost: Cost, with_edges: bool) -> Vec<Option<Route>> {
        let pairs: Vec<_> = rows.iter().map(|row| (row.order.from.place, row.order.to.place)).collect();
        let started = Instant::now();
        let router =
            Router::new(&depot.map.roads, cost, self.algorithm.unwrap_or(Algorithm::best_for(pairs.len())));
        let prepared = started.elapsed();
        let routes = router.routes(&pairs, with_edges);
        if self.timing {
            let each = (started.elapsed() - prepared).as_secs_f64() * 1e6 / pairs.len() as f64;
            note(format!(
                "{cost:?}: {:.3} s to prepare, {each:.1} microseconds a query",
                prepared.as_secs_f64()
            ));
        }
        routes
    }
}
