//! `dispatch fleet`: the fewest trucks for a file of timed jobs, proved by a replay.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::depot::DepotArgs;
use super::files::{DayArgs, read_orders};
use super::output::{OutputArgs, clock, note, note_some};
use super::report::verify;
use crate::dispatch::fleet::{Reason, Status};
use crate::dispatch::planning::smallest_scenario;
use crate::dispatch::{Policy, Seconds, replay};
use crate::text::Grid;

#[derive(Debug, clap::Args)]
pub struct SmallestArgs {
    /// The jobs. Each is picked up at its ready time, or else when it is created
    orders: PathBuf,
    /// The longest that a truck waits or drives empty between two jobs [default: no limit]
    #[arg(long, value_name = "SECONDS")]
    longest_gap: Option<u32>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    days: DayArgs,
    #[command(flatten)]
    depot: DepotArgs,
}

pub fn run(args: &SmallestArgs) -> Result<()> {
    args.output.check(&[&args.orders])?;
    let mut depot = args.depot.open()?;
    depot.map.note_if_bare();
    // The count is of trucks on the map's times; drivers can be changed between jobs.
    (depot.settings.hours.everyone, depot.models) = (false, Default::default());
    depot.settings.services.clear();
    let (rows, timed) = read_orders(&args.orders, &depot.map, None)?;
    if !timed && rows.iter().all(|row| row.order.ready.is_none()) {
        note("The jobs have no ready or created times, so all start at midnight and each needs a truck.");
    }
    let orders = args.days.timed(args.days.choose(rows)?);
    let world = depot.world(&());
    let (scenario, cut_off) =
        smallest_scenario(world, orders, args.longest_gap.map_or(Seconds::MAX, Seconds::from))?;
    note_some(
        cut_off.iter().map(|order| format!("order {} is left out: {}", order.id, Reason::Unreachable)),
        "such orders",
    );
    let fleet = replay::run(world, &scenario, Policy::Batch, 0, &mut drop).fleet;
    verify(world, &fleet)?;
    ensure!(
        fleet.orders().all(|(_, state)| state.status == Status::Delivered),
        "a replay with that fleet did not serve every job"
    );
    note(format!(
        "Smallest fleet: {} for {} jobs. A replay with it served each on time.",
        scenario.trucks.len(),
        scenario.orders.len()
    ));
    let mut jobs: Vec<_> = fleet.orders().map(|(_, state)| state).collect();
    jobs.sort_by_key(|state| &state.trucks);
    let mut grid = Grid::new(["truck", "order", "from", "to", "ready", "delivered"]);
    for state in jobs {
        let names =
            [&fleet[state.trucks[0]].truck.id, &state.order.id, &state.order.from.name, &state.order.to.name];
        grid.push(
            names
                .map(|name| name.as_str().into())
                .into_iter()
                .chain([state.picked_up, state.delivered].map(|at| at.map(clock).into())),
        );
    }
    args.output.grid(&grid)
}
