//! `dispatch replay`: a file of orders under several policies, checked and compared.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;

use super::depot::{Depot, DepotArgs};
use super::files::{DayArgs, FleetArgs, read_orders};
use super::host::{Dock, HostArgs};
use super::log::{Entry, FORMAT};
use super::output::{Format, OutputArgs, note, note_some};
use super::report::verify;
use super::views::{self, Figure, Show};
use crate::cli::options::Misuse;
use crate::cli::progress::Progress;
use crate::cli::training;
use crate::dispatch::fleet::{Fleet, Status, Step};
use crate::dispatch::learn::score::mean;
use crate::dispatch::learn::{Demand, Models, origins};
use crate::dispatch::replay::{self, Scenario};
use crate::dispatch::settings::Settings;
use crate::dispatch::{DAY, HOUR, Policy, midnight_of};
use crate::journal;
use crate::report::chart::Chart;

#[derive(Debug, clap::Args)]
pub struct ReplayArgs {
    /// The orders: from and to, and any of created, due, pallets, needs, box_list and more
    orders: PathBuf,
    /// The policies to compare [default: shared when orders have pallets or box lists, otherwise
    /// nearest and batch]
    #[arg(long, short, value_delimiter = ',')]
    policy: Vec<Policy>,
    /// Earlier orders, from which demand and values are learned first
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give the mean of this many seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1000))]
    runs: u64,
    /// What to print; all but the summary are of a single run
    #[arg(long, default_value = "summary")]
    show: Show,
    /// Draw each policy's revenue through the day
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Save the run, for `board` and `report`
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Write each truck's box list here, in stop order, for `stowline plan`
    #[arg(long, value_name = "FOLDER")]
    loads: Option<PathBuf>,
    /// Add the time taken, the longest step and the pairs scored a second
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    fleet: FleetArgs,
    #[command(flatten)]
    days: DayArgs,
    #[command(flatten)]
    depot: DepotArgs,
    #[command(flatten)]
    host: HostArgs,
}

struct Run {
    figures: Vec<Figure>,
    /// Kept for the first seed only.
    fleet: Option<Fleet>,
    steps: Vec<Entry>,
}

pub fn policy_name(policy: Policy) -> String {
    policy.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// A policy with no model would quietly act as `batch`.
pub fn require_model(policy: Policy, models: &Models) -> Result<()> {
    ensure!(
        policy != Policy::Values || models.values.is_some(),
        "the values policy needs --models after `dispatch learn values`, or --history in a replay"
    );
    ensure!(
        policy != Policy::Dqn || models.dqn.is_some(),
        "the dqn policy needs --models after `dispatch learn dqn`"
    );
    Ok(())
}

pub fn run(args: &ReplayArgs) -> Result<()> {
    args.output.check(&[&args.orders])?;
    let (mut depot, dock) = (args.depot.open()?, args.host.open()?);
    depot.map.note_if_bare();
    let (rows, timed) = read_orders(&args.orders, &depot.map, Some(&dock))?;
    if !timed {
        // Orders known from the start are a day's work to plan, not calls that run out of patience.
        let mut patient = Settings::default();
        (patient.matching.patience, patient.matching.longest_pickup) = (7 * DAY, 7 * DAY);
        depot.settings = args.depot.config.over(&patient)?;
    }
    let scenario = args.fleet.scenario(args.days.timed(args.days.choose(rows)?), &depot.map, &dock)?;
    let part_loads = scenario.orders.iter().any(|(_, order)| order.space.0 > 0 || order.cargo.is_some());
    let single = args.show != Show::Summary || args.journal.is_some() || args.loads.is_some();
    let policies = match (args.policy.as_slice(), part_loads, single) {
        ([], true, _) => &[Policy::Shared][..],
        ([], false, true) => &[Policy::Batch],
        ([], false, false) => &[Policy::Nearest, Policy::Batch],
        (named, ..) => named,
    };
    ensure!(
        !single || (policies.len() == 1 && args.runs == 1),
        Misuse("--show, --journal and --loads are for one policy and one run".into())
    );
    ensure!(
        args.journal.as_deref().is_none_or(is_spare),
        "--journal would replace a file that is not a finished replay; name another"
    );
    depot.map.roads.prepare();
    args.learn(&mut depot, &dock, &scenario, policies)?;
    policies.iter().try_for_each(|&policy| require_model(policy, &depot.models))?;

    let jobs: Vec<(Policy, u64)> =
        policies.iter().flat_map(|&policy| (0..args.runs).map(move |run| (policy, run))).collect();
    let (progress, done) = (Progress::new("replaying"), AtomicUsize::new(0));
    let tell = || {
        let count = done.fetch_add(1, Ordering::Relaxed);
        if count.is_multiple_of(16) {
            progress.show(count as f64 / (jobs.len() * scenario.orders.len()) as f64, "");
        }
    };
    let runs = jobs
        .par_iter()
        .map(|&(policy, run)| args.replay(&depot, &dock, &scenario, policy, run, &tell))
        .collect::<Result<Vec<Run>>>()?;
    drop(progress);
    if policies.iter().any(|policy| policy.makes_offers())
        || depot.settings.simulation.cancellations
        || depot.settings.surge.cap > 1.0
    {
        note("Drivers' answers and customers' reactions are simulated.");
    }
    args.write(&depot, &dock, policies, &runs)
}

/// Whether a path is free, or holds only an earlier replay.
fn is_spare(path: &Path) -> bool {
    !path.exists()
        || journal::read::<Entry>(path, FORMAT)
            .is_ok_and(|entries| matches!(entries.last(), None | Some(Entry::End)))
}

impl ReplayArgs {
    fn learn(&self, depot: &mut Depot, dock: &Dock, scenario: &Scenario, policies: &[Policy]) -> Result<()> {
        let Some(path) = &self.history else { return Ok(()) };
        let orders = self.days.timed(self.days.choose(read_orders(path, &depot.map, None)?.0)?);
        depot.models.demand = Some(Demand::fit(&origins(&orders))?);
        if policies.contains(&Policy::Values) && depot.models.values.is_none() {
            let mut history = Scenario { orders, trucks: scenario.trucks.clone(), duty: Vec::new() };
            self.fleet.count().into_iter().for_each(|count| history.spread_trucks(count));
            depot.models.values = Some(
                replay::learn_values(depot.world(dock), &history, self.seed)
                    .with_context(|| path.display().to_string())?,
            );
        }
        Ok(())
    }

    fn replay(
        &self,
        depot: &Depot,
        dock: &Dock,
        scenario: &Scenario,
        policy: Policy,
        run: u64,
        tell: &dyn Fn(),
    ) -> Result<Run> {
        let (world, started) = (depot.world(dock), Instant::now());
        let (mut steps, mut last, mut longest) =
            (vec![Entry::start(&depot.map, &depot.settings)], started, Duration::ZERO);
        let outcome = replay::run(world, scenario, policy, self.seed.wrapping_add(run), &mut |step: Step| {
            longest = longest.max(std::mem::replace(&mut last, Instant::now()).elapsed());
            if matches!(step.event, Some(crate::dispatch::fleet::Event::Order(_))) {
                tell();
            }
            if self.journal.is_some() && !step.is_empty() {
                steps.push(Entry::Step(step));
            }
        });
        let seconds = started.elapsed().as_secs_f64();
        verify(world, &outcome.fleet).with_context(|| format!("under {}", policy_name(policy)))?;
        let mut figures = views::figures(&outcome.fleet, &depot.settings);
        if self.timing {
            figures.extend([
                ("run_seconds", seconds, 2),
                ("longest_step_seconds", longest.as_secs_f64(), 3),
                ("pairs_per_second", outcome.pairs_scored as f64 / seconds, 0),
            ]);
        }
        steps.push(Entry::End);
        Ok(Run { figures, fleet: (run == 0).then_some(outcome.fleet), steps })
    }

    fn write(&self, depot: &Depot, dock: &Dock, policies: &[Policy], runs: &[Run]) -> Result<()> {
        let fleets: Vec<&Fleet> = runs.iter().filter_map(|run| run.fleet.as_ref()).collect();
        note_some(views::refusals(fleets[0]), "refused orders; --show loads lists them all");
        if let Some(path) = &self.journal {
            journal::save(path, FORMAT, &runs[0].steps)?;
        }
        if let Some(folder) = &self.loads {
            note(format!(
                "Box lists written to {}: {}.",
                folder.display(),
                dock.write_loads(fleets[0], folder)?
            ));
        }
        if let Some(path) = &self.chart {
            training::replace(path, chart(policies, &fleets).svg().as_bytes())?;
        }
        let for_people = self.output.format() == Format::Table;
        if self.show != Show::Summary {
            return self.output.grid(&views::detail(self.show, fleets[0], &depot.settings, for_people));
        }
        let means = |runs: &[Run]| -> Vec<Figure> {
            let each = runs[0].figures.iter().enumerate();
            each.map(|(index, &(name, _, decimals))| {
                (name, mean(runs.iter().map(|run| run.figures[index].1)), decimals)
            })
            .collect()
        };
        let mut columns: Vec<_> = policies
            .iter()
            .map(|&policy| policy_name(policy))
            .zip(runs.chunks(self.runs as usize).map(means))
            .collect();
        if let Some(at) =
            columns[0].1.iter().position(|figure| figure.0 == "revenue").filter(|_| columns.len() > 1)
        {
            let first = columns[0].1[at].1;
            for (_, figures) in &mut columns {
                figures.insert(
                    at + 1,
                    (
                        "revenue_gain_percent",
                        if first > 0.0 { 100.0 * (figures[at].1 / first - 1.0) } else { 0.0 },
                        1,
                    ),
                );
            }
        }
        self.output.grid(&views::side_by_side(&columns, for_people))
    }
}

fn chart(policies: &[Policy], fleets: &[&Fleet]) -> Chart {
    const POINTS: usize = 200;
    let chart = Chart::lines("Revenue delivered", "hours from the first midnight", "revenue");
    policies.iter().zip(fleets).fold(chart, |chart, (&policy, fleet)| {
        let start = fleet.orders().next().map_or(0, |(_, state)| midnight_of(state.created));
        let served = fleet.orders().filter(|(_, state)| state.status == Status::Delivered);
        let mut sales: Vec<_> =
            served.filter_map(|(_, state)| Some((state.delivered?, state.terms.price))).collect();
        sales.sort_by_key(|sale| sale.0);
        let points = sales.chunks(sales.len().div_ceil(POINTS).max(1)).scan(0.0, |total, sales| {
            *total += sales.iter().map(|sale| sale.1).sum::<f64>();
            Some(((sales.last()?.0 - start) as f64 / HOUR as f64, *total))
        });
        chart.line(&policy_name(policy), points)
    })
}
