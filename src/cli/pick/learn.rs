//! Training and marking the learned picker.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::layout::LayoutArgs;
use crate::cli::output::{Format, OutputArgs, check_target, note};
use crate::cli::{options, training};
use crate::clock::Deadline;
use crate::effort::{Effort, Steps};
use crate::nn::{Learner, Weights};
use crate::pick::Floor;
use crate::pick::learn::{Marks, Orders, Picker, Recipe, Trainer};
use crate::text::{Grid, Value};

/// `pick orders` holds its list in memory.
const MOST_LISTED: u128 = 1_000_000;

const SETTINGS: &str = "\
Settings for --set, with their values in the small and the published recipe:
  network           dense    conv      or table
  hidden            64       512       units in each hidden layer
  input             planes   grid      or wide-grid, coordinates
  frames            4        4         stacked frames, 1 to 4
  reward            shaped   shaped    or sparse, positive
  revisit-penalty   0        1
  upward-penalty    0        10        for moving up on the way home
  bump-penalty      10       10
  masks             all      exits     or none
  fatal             obstacle obstacle  what ends an episode: or bump, nothing
  move-cap          0        200       0 scales it with the floor
  replay            100000   100000    0 for no replay buffer
  batch             64       200
  warm-up           5000     50000     moves before learning starts
  moves-per-update  12       1
  target-refresh    2000     500       in moves; 0 for no target network
  double            on       on
  huber             on       on
  rate              0.001    0.00025
  rate-decay        on       off
  discount          0.9      0.99
  explore-share     0.4      0.4       share of the run over which exploration falls
  explore-floor     0.05     0.05";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Algorithm {
    /// Tabular Q-learning
    #[value(alias = "tabular")]
    Table,
    Dqn,
    #[value(alias = "ddqn")]
    DoubleDqn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Preset {
    /// A small dense network that learns in a minute
    Small,
    /// The published convolutional network and schedule, which need days
    Published,
}

#[derive(Debug, clap::Args)]
#[command(after_long_help = SETTINGS)]
pub struct TrainArgs {
    /// Where to save the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[arg(long, default_value = "double-dqn")]
    learner: Algorithm,
    /// The settings to start from
    #[arg(long, default_value = "small")]
    recipe: Preset,
    /// Change one setting, such as frames=1; may be repeated. --help lists them
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Go on from this model, with its settings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["learner", "recipe"])]
    resume: Option<PathBuf>,
    /// Seconds to train for. Ctrl-C stops sooner and keeps the model
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = options::seconds)]
    budget: Duration,
    /// Train for this many steps instead, which gives the same model each time
    #[arg(long, value_name = "N", conflicts_with = "budget")]
    steps: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw the learning curve
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Add a JSON line with this run's settings and marks to a file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// How to print the marks
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    layout: LayoutArgs,
}

#[derive(Debug, clap::Args)]
pub struct EvalArgs {
    /// A trained picker [default: the one for the reference grid]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    layout: LayoutArgs,
}

#[derive(Debug, clap::Args)]
pub struct OrdersArgs {
    /// Only the orders that training never sees
    #[arg(long)]
    held_out: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    layout: LayoutArgs,
}

fn floor_or_reference(layout: &LayoutArgs) -> Result<Floor> {
    Ok(layout.floor()?.unwrap_or_else(Floor::reference))
}

fn read_model(path: &Path) -> Result<Weights> {
    Weights::from_bytes(&training::read(path)?, Picker::KIND).with_context(|| path.display().to_string())
}

/// The picker in a file, or else the shipped one.
pub fn picker<'a>(floor: &'a Floor, model: Option<&Path>) -> Result<Picker<'a>> {
    match model {
        Some(path) => Picker::load(floor, &read_model(path)?).with_context(|| path.display().to_string()),
        None => Ok(Picker::load(floor, &Picker::shipped())?),
    }
}

impl TrainArgs {
    fn recipe(&self, floor: &Floor, start: Option<&Weights>) -> Result<Recipe> {
        let preset = if self.recipe == Preset::Small { Recipe::SMALL } else { Recipe::PUBLISHED };
        let recipe = match (start, self.learner) {
            (Some(weights), _) => Picker::recipe_of(floor, weights)?,
            (None, Algorithm::Table) => preset.tabular(),
            (None, Algorithm::Dqn) => Recipe { double: false, ..preset },
            (None, Algorithm::DoubleDqn) => preset,
        };
        self.set.iter().try_fold(recipe, |recipe, setting| {
            let (name, value) =
                setting.split_once('=').with_context(|| format!("--set {setting}: write NAME=VALUE"))?;
            Ok(recipe.with(name.trim(), value.trim())?)
        })
    }
}

/// A line of `--log`. It is written straight to text: a JSON value would widen 0.9 to 0.8999999761581421.
#[derive(serde::Serialize)]
struct Logged<'a> {
    recipe: &'a Recipe,
    seed: u64,
    seconds: f64,
    moves: usize,
    held_out: Marks,
}

/// A count of steps that Ctrl-C can cut short.
struct Allowance {
    steps: Option<Steps>,
    time: Deadline,
}

impl Effort for Allowance {
    fn spent(&self) -> f64 {
        self.steps
            .as_ref()
            .filter(|_| !self.time.is_cancelled())
            .map_or_else(|| self.time.spent(), Steps::spent)
    }
}

pub fn train(args: &TrainArgs) -> Result<()> {
    let written = [Some(&args.output), args.chart.as_ref(), args.log.as_ref()];
    for path in written.into_iter().flatten() {
        check_target(path, &args.layout.files())?;
        ensure!(
            !options::is_journal(path) || (*path == args.output && read_model(path).is_ok()),
            "{} holds a shift, a plan, a catalogue or another model; write to another file",
            path.display()
        );
    }
    let floor = floor_or_reference(&args.layout)?;
    let start = args.resume.as_deref().map(read_model).transpose()?;
    let recipe = args.recipe(&floor, start.as_ref())?;
    let mut trainer = Trainer::new(&floor, &recipe, start.as_ref(), args.seed)?;
    let open = |path: &PathBuf| {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .with_context(|| format!("cannot write {}", path.display()))
    };
    let log = args.log.as_ref().map(open).transpose()?;
    let effort = Allowance {
        steps: args.steps.map(Steps::new),
        time: Deadline::after(args.budget).cancel_on_interrupt()?,
    };
    let started = std::time::Instant::now();
    let run = training::Run {
        figure: "shortest walks, %",
        output: Some(&args.output),
        chart: args.chart.as_deref(),
    };
    run.train(&mut trainer, &effort)?;
    let seconds = started.elapsed().as_secs_f64();
    note(&format!(
        "Trained on {} moves in {seconds:.1} s; saved {}. On the held-out orders:",
        trainer.moves(),
        args.output.display()
    ));
    let marks = Picker::load(&floor, &trainer.weights())?.evaluate()?;
    if let Some(mut log) = log {
        let entry = Logged {
            recipe: &recipe,
            seed: args.seed,
            seconds: (seconds * 1e3).round() / 1e3,
            moves: trainer.moves(),
            held_out: marks,
        };
        log.write_all((serde_json::to_string(&entry)? + "\n").as_bytes()).context("cannot write the log")?;
    }
    OutputArgs::printed(args.format).grid(&sheet(marks))
}

pub fn evaluate(args: &EvalArgs) -> Result<()> {
    args.output.check(&args.layout.files())?;
    let floor = floor_or_reference(&args.layout)?;
    args.output.grid(&sheet(picker(&floor, args.model.as_deref())?.evaluate()?))
}

fn sheet(Marks { orders, finished, optimal, moves, shortest }: Marks) -> Grid {
    let percent = |part: f64, whole: f64| Value::Fixed(100.0 * part / whole, 2);
    let mut grid = Grid::new([
        "orders",
        "finished",
        "optimal",
        "optimal_percent",
        "moves",
        "shortest",
        "excess_percent",
    ]);
    grid.push([
        orders.into(),
        finished.into(),
        optimal.into(),
        percent(optimal as f64, orders as f64),
        moves.into(),
        shortest.into(),
        // A crash makes a walk short, so the excess means something only when all finish.
        if finished == orders { percent((moves - shortest) as f64, shortest as f64) } else { Value::Empty },
    ]);
    grid
}

pub fn orders(args: &OrdersArgs) -> Result<()> {
    args.output.check(&args.layout.files())?;
    let floor = floor_or_reference(&args.layout)?;
    let orders = Orders::new(&floor)?;
    let count = orders.count();
    ensure!(
        args.held_out || count <= MOST_LISTED,
        "this floor has {count} orders, over the limit of {MOST_LISTED}; use --held-out"
    );
    let ranks: Vec<u128> = if args.held_out { orders.held_out().collect() } else { (0..count).collect() };
    let mut grid = Grid::new(["order", "item"]);
    for rank in ranks {
        let names: Vec<String> = orders.ranked(rank).iter().map(|shelf| floor.name_of(shelf.at)).collect();
        let order = names.join("+");
        names.into_iter().for_each(|name| grid.push([order.as_str().into(), name.into()]));
    }
    args.output.grid_or(Format::Csv, &grid)
}
