//! `dispatch learn`: fit a model, measure it on held-out rows, and save it.
//!
//! Models that fit in seconds are fitted again on all rows before they are saved, so that the
//! newest days count too.

mod outcomes;
mod places;
mod trips;
mod values;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::depot::{Depot, DepotArgs, model_path};
use super::files::{DayArgs, FleetArgs, Listed, read_orders, time_flag};
use super::host::HostArgs;
use super::output::{OutputArgs, clock, note};
use crate::cli::options::Misuse;
use crate::cli::training;
use crate::clock::Deadline;
use crate::dispatch::learn::Stored;
use crate::dispatch::{Seconds, midnight_of};
use crate::effort::Steps;
use crate::nn::Learner;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Model {
    /// Arrival times, from trips with their real seconds
    Eta,
    /// A tariff for each service, from orders with their prices
    Price,
    /// Orders to expect in each cell and half hour
    Demand,
    /// Where each customer ships next
    Destinations,
    /// Who accepts an offer, from a table such as `--show offers` writes
    Acceptance,
    /// Which bookings end in a cancellation or a complaint, from `--show loads`
    Experience,
    /// The value of a free truck in each cell and time slot; also saves demand
    Values,
    /// The same as a network, which can start from another depot's; also saves demand
    Dqn,
}

#[derive(Debug, clap::Args)]
pub struct LearnArgs {
    model: Model,
    /// The past rows to learn from
    history: PathBuf,
    /// Measure on this file [default: the last quarter of the days; with one day, every fifth row]
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Measure on the rows from this day on
    #[arg(long, value_name = "DATE", conflicts_with = "test")]
    test_from: Option<String>,
    /// For eta: also train the wide-deep-recurrent network, and keep the better model
    #[arg(long)]
    network: bool,
    /// Batches to train a network on [default: 1500 for eta, 20000 for dqn]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Train a network for this long, in place of --steps; Ctrl-C ends it early and keeps it
    #[arg(long, value_name = "SECONDS", value_parser = crate::cli::options::seconds, conflicts_with = "steps")]
    train_for: Option<Duration>,
    /// For dqn: go on from this model, such as another depot's
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Draw a network's learning curve
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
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

/// Rows to learn from, and rows to measure on.
struct Split<T> {
    learn: Vec<T>,
    test: Vec<T>,
    /// The test rows come from another file, and are never learned from.
    apart: bool,
}

impl<T: Clone> Split<T> {
    fn all(&self) -> Vec<T> {
        self.learn.iter().chain(self.test.iter().filter(|_| !self.apart)).cloned().collect()
    }
}

pub fn run(args: &LearnArgs) -> Result<()> {
    args.output.check(&[&args.history])?;
    let folder = args
        .depot
        .models
        .as_deref()
        .context(Misuse("give --models the folder in which to keep the model".into()))?;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut depot = args.depot.open_without_models(&Default::default())?;
    if matches!(args.model, Model::Eta | Model::Price | Model::Values | Model::Dqn) {
        depot.map.note_if_bare();
        depot.map.roads.prepare();
    }
    let grid = match args.model {
        Model::Eta => trips::eta(args, &depot),
        Model::Price => trips::price(args, &depot),
        Model::Demand => places::demand(args, &depot),
        Model::Destinations => places::destinations(args, &depot),
        Model::Acceptance => outcomes::acceptance(args),
        Model::Experience => outcomes::experience(args),
        Model::Values | Model::Dqn => values::learn(args, &mut depot, folder),
    }?;
    args.output.grid(&grid)
}

impl LearnArgs {
    fn orders(&self, path: &Path, depot: &Depot) -> Result<Vec<Listed>> {
        self.days.choose(read_orders(path, &depot.map, None)?.0)
    }

    /// With `whole_days`, a history of one day has no test rows.
    fn split<T>(
        &self,
        whole_days: bool,
        read: impl Fn(&Path) -> Result<Vec<T>>,
        at: impl Fn(&T) -> Seconds,
    ) -> Result<Split<T>> {
        let rows = read(&self.history)?;
        if let Some(path) = &self.test {
            return Ok(Split { learn: rows, test: read(path)?, apart: true });
        }
        let days: BTreeSet<Seconds> = rows.iter().map(|row| midnight_of(at(row))).collect();
        // Rows with no dates may run past midnight, and are still one day's.
        let several =
            days.len() > 2 || (days.len() == 2 && days.iter().all(|&day| super::output::is_dated(day)));
        let first = match &self.test_from {
            Some(text) => {
                Some(time_flag(text, 0).map_err(anyhow::Error::msg).context(Misuse::of("--test-from"))?)
            }
            None => days.iter().nth_back((days.len() / 4).max(1) - 1).copied().filter(|_| several),
        };
        let (mut learn, mut test) = (Vec::new(), Vec::new());
        for (index, row) in rows.into_iter().enumerate() {
            let held = first.map_or(!whole_days && index % 5 == 4, |first| at(&row) >= first);
            if held { &mut test } else { &mut learn }.push(row);
        }
        ensure!(
            !learn.is_empty() && (!test.is_empty() || (whole_days && first.is_none())),
            "that leaves no rows to learn from, or none to test on"
        );
        note(match first {
            Some(first) => format!(
                "Learning from {} rows, and testing on the {} from {}.",
                learn.len(),
                test.len(),
                clock(first)
            ),
            None if whole_days => {
                "There is one day only, so nothing is held out; give --test another day to measure on."
                    .to_owned()
            }
            None => format!(
                "There is one day only. Learning from {} rows, and testing on every fifth: {}.",
                learn.len(),
                test.len()
            ),
        });
        Ok(Split { learn, test, apart: false })
    }

    fn path(&self, name: &str) -> PathBuf {
        model_path(self.depot.models.as_deref().unwrap_or(Path::new(".")), name)
    }

    fn save(&self, name: &str, model: &impl Stored) -> Result<()> {
        training::save(&self.path(name), &model.store())?;
        note(format!("Saved {}.", self.path(name).display()));
        Ok(())
    }

    /// Trains a network, keeping checkpoints at `output` if there is one.
    fn train<M: Stored>(
        &self,
        learner: &mut dyn Learner,
        figure: &str,
        steps: u64,
        output: Option<&Path>,
    ) -> Result<M> {
        let run = training::Run { figure, output, chart: self.chart.as_deref() };
        match self.train_for {
            Some(time) => run.train(learner, &Deadline::after(time).cancel_on_interrupt()?),
            None => run.train(learner, &Steps::new(self.steps.unwrap_or(steps))),
        }?;
        Ok(M::restore(&learner.weights())?)
    }
}
