//! `dispatch live`: JSON lines in, JSON lines out, with every decision journalled before it is told.

mod desk;
mod lines;
mod replies;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::depot::DepotArgs;
use super::files::FleetArgs;
use super::host::HostArgs;
use super::log::{Entry, FORMAT, Rebuilt};
use super::replay::require_model;
use crate::cli::options::Misuse;
use crate::dispatch::fleet::Fleet;
use crate::dispatch::{Engine, Policy};
use crate::input::feed::{Feed, Message, Source, State};
use crate::journal::Writer;
use desk::{Clock, Desk};

/// How often the wall clock is looked at while no line comes.
const BEAT: Duration = Duration::from_millis(250);
/// The most lines that share one sync of the journal, and that wait unread.
const BATCH: usize = 4096;

#[derive(Debug, clap::Args)]
pub struct LiveArgs {
    /// The log of all events and decisions. If it exists, dispatch resumes from it
    #[arg(long, value_name = "FILE")]
    journal: PathBuf,
    /// How orders are matched
    #[arg(long, short, default_value = "direct")]
    policy: Policy,
    /// What moves time on
    #[arg(long, default_value = "wall")]
    clock: Clock,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    fleet: FleetArgs,
    #[command(flatten)]
    depot: DepotArgs,
    #[command(flatten)]
    host: HostArgs,
}

pub fn run(args: &LiveArgs) -> Result<()> {
    ensure!(
        args.fleet.count().is_none(),
        Misuse("live dispatch needs real trucks: give --trucks a file, or send truck lines".into())
    );
    let (depot, dock) = (args.depot.open()?, args.host.open()?);
    depot.map.note_if_bare();
    require_model(args.policy, &depot.models)?;
    let (mut journal, entries) = Writer::<Entry>::open(&args.journal, FORMAT)?;
    let (fleet, offset) = match Rebuilt::of(&args.journal, &entries)? {
        Some(rebuilt) => {
            rebuilt.check_map(&depot.map, &args.journal)?;
            ensure!(
                rebuilt.fleet.hours() == depot.settings.hours,
                "{} was kept under other hours of service; restore those settings, or start a new journal",
                args.journal.display()
            );
            (rebuilt.fleet, rebuilt.offset)
        }
        None => (Fleet::new(depot.settings.hours), None),
    };
    drop(entries);
    depot.map.roads.prepare();
    let engine = Engine::new(depot.world(&dock), args.policy, args.seed, fleet);
    let mut desk = Desk::new(engine, &depot, &dock, &args.fleet, args.clock, offset)?;

    let (sender, messages) = mpsc::sync_channel(BATCH);
    let _feed = Feed::start(&Source::Stdin, move |message| sender.send(message).is_ok())?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut ended = false;
    loop {
        let (entries, replies) = desk.take();
        if !entries.is_empty() {
            journal.append_all(&entries)?;
        }
        replies.iter().try_for_each(|reply| writeln!(out, "{reply}"))?;
        out.flush()?;
        if ended {
            return Ok(());
        }
        let first = messages.recv_timeout(BEAT);
        ended = first == Err(RecvTimeoutError::Disconnected);
        for message in first.into_iter().chain(messages.try_iter()).take(BATCH) {
            match message {
                Message::Line(line) => desk.hear(Ok(&line))?,
                Message::Fault(cause) => desk.hear(Err(cause))?,
                Message::State(state) => ended |= matches!(state, State::Ended | State::Down(_)),
            }
        }
        desk.beat(ended);
    }
}
