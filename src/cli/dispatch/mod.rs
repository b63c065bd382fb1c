//! `stowline dispatch`: the files, the clock and the screen around [`crate::dispatch`].

mod board;
mod depot;
mod files;
mod fleet;
mod fuel;
mod host;
mod learn;
mod live;
mod log;
mod output;
mod replay;
mod report;
mod route;
mod tour;
mod views;

#[derive(Debug, clap::Args)]
pub struct DispatchArgs {
    #[command(subcommand)]
    command: Box<Command>,
    /// Threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Dispatch a file of orders under one or more policies, and compare them
    Replay(replay::ReplayArgs),
    /// Dispatch as things happen: JSON lines in, JSON lines out
    Live(live::LiveArgs),
    /// Show a journal on a map: as it grows, or played back
    Board(board::BoardArgs),
    /// Verify a journal and print its figures
    Report(report::ReportArgs),
    /// Fit a model to history, and report its error on held-out days
    Learn(learn::LearnArgs),
    /// Time, distance, tolls and price between the two ends of each row
    Route(route::RouteArgs),
    /// The fewest trucks that cover a file of timed jobs
    Fleet(fleet::SmallestArgs),
    /// Put free stops in the order of a short round trip
    Tour(tour::TourArgs),
    /// Choose each run's fuel stops
    Fuel(fuel::FuelArgs),
    /// Print the settings, with their defaults, as a file for --config
    Config(depot::ConfigArgs),
}

pub fn run(args: DispatchArgs) -> anyhow::Result<()> {
    let search = super::options::SearchArgs { threads: args.threads, ..Default::default() };
    search.pool()?.install(|| match *args.command {
        Command::Replay(args) => replay::run(&args),
        Command::Live(args) => live::run(&args),
        Command::Board(args) => board::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Learn(args) => learn::run(&args),
        Command::Route(args) => route::run(&args),
        Command::Fleet(args) => fleet::run(&args),
        Command::Tour(args) => tour::run(&args),
        Command::Fuel(args) => fuel::run(&args),
        Command::Config(args) => args.print(),
    })
}
