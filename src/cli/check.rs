//! `check`: a plan, a shift or a table of placements, against the plain twin of the rules.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::options::{LoadArgs, Site, is_journal, read_shift};
use super::output::{Format, OutputArgs, note};
use crate::cargo::{Setup, Stowage, Units};
use crate::check::{self, MAX_FAULTS};
use crate::input::boxlist;
use crate::report::words;
use crate::text::{self, Grid, Value};

#[derive(Debug, clap::Args)]
#[command(after_help = "A plan or a journal brings its own container and rules; a flag replaces them. \
                        The exit code is 1 if a rule is broken.")]
pub struct CheckArgs {
    /// A journal, a saved plan, or with --container any table with the columns x, y, z, dx, dy, dz
    file: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    load: LoadArgs,
}

/// A load, and what its journal already admits to.
struct Subject {
    stowage: Stowage,
    /// For each box, whether a conflict of stops was recorded as it went in.
    recorded: Vec<bool>,
    /// Axle limits hold only for a finished load.
    closed: bool,
}

/// A box's index, if the fault is one box's, and what is wrong.
type Finding = (Option<usize>, String);

pub fn run(args: CheckArgs) -> Result<()> {
    let site = args.load.site()?;
    args.output.check(&[&args.file])?;
    let (subjects, units) = read(&args, &site)?;
    let (findings, stopped): (Vec<Vec<Finding>>, Vec<bool>) =
        subjects.par_iter().map(|subject| judge(subject, units)).unzip();
    let mut grid = Grid::new(["load", "step", "id", "fault"]);
    for (load, (subject, findings)) in (1usize..).zip(subjects.iter().zip(&findings)) {
        for (index, fault) in findings {
            let id = index.map(|index| subject.stowage.stowed[index].carton.id.as_str());
            grid.push([
                load.into(),
                index.map(|index| index + 1).into(),
                id.into(),
                Value::from(fault.as_str()),
            ]);
        }
    }
    let count: usize = findings.iter().map(Vec::len).sum();
    let written = if args.output.format() == Format::Table {
        args.output.write(|out| {
            for (index, subject) in subjects.iter().enumerate() {
                writeln!(
                    out,
                    "Load {}: {}",
                    index + 1,
                    summary(subject, findings[index].len(), stopped[index], units)
                )?;
            }
            if count > 0 { grid.write_table(out) } else { Ok(()) }
        })
    } else {
        args.output.grid(&grid)
    };
    // The verdict stands even if nobody reads the list to its end.
    match count {
        0 => written,
        _ => bail!("{}: {}", args.file.display(), faults(count)),
    }
}

fn read(args: &CheckArgs, site: &Site) -> Result<(Vec<Subject>, Units)> {
    if !is_journal(&args.file) {
        let loads = boxlist::placements(&args.file, site.units)?;
        let setup =
            site.setup().with_context(|| format!("{} gives placements alone", args.file.display()))?;
        let subject = |stowed| Subject {
            stowage: Stowage { setup: setup.clone(), stowed },
            recorded: Vec::new(),
            closed: true,
        };
        return Ok((loads.into_iter().map(subject).collect(), site.units));
    }
    let shift = read_shift(&args.file)?;
    if shift.trucks().is_empty() {
        note("No container was opened.");
    }
    // Any container shows what the flags make of the rules, turn and payload.
    let flagged = site.setup_of(args.load.container.as_deref().unwrap_or("1x1x1"))?;
    let subjects = shift.trucks().iter().map(|truck| Subject {
        stowage: Stowage {
            setup: replaced(&truck.stowage.setup, &flagged, &args.load),
            stowed: truck.stowage.stowed.clone(),
        },
        recorded: truck.numbers.iter().map(|no| truck.conflicts.contains(no)).collect(),
        closed: truck.closed.is_some(),
    });
    Ok((subjects.collect(), args.load.units.unwrap_or(shift.terms().units)))
}

/// `own`, with the parts that flags name taken from `flagged`.
fn replaced(own: &Setup, flagged: &Setup, flags: &LoadArgs) -> Setup {
    let from = |given: bool| if given { flagged } else { own };
    let mut container = from(flags.container.is_some()).container.clone();
    container.payload = from(flags.container.is_some() || flags.payload.is_some()).container.payload;
    Setup { container, rules: from(flags.rules.is_some()).rules, turn: from(flags.turn.is_some()).turn }
}

/// The faults, and whether there may be more.
fn judge(subject: &Subject, units: Units) -> (Vec<Finding>, bool) {
    let verdict = check::stowage(&subject.stowage);
    let named = |other: usize| {
        format!(" (step {}, {})", other + 1, text::tail(&subject.stowage.stowed[other].carton.id, 24))
    };
    let broken = verdict.faults.iter().map(|fault| {
        (Some(fault.index), format!("{}{}", fault.rule, fault.other.map(named).unwrap_or_default()))
    });
    let unrecorded =
        verdict.stop_conflicts.iter().filter(|(index, _)| subject.recorded.get(*index) != Some(&true));
    let stops = unrecorded.map(|&(index, other)| {
        (Some(index), format!("a box for a later stop blocks one for an earlier stop{}", named(other)))
    });
    let mut findings: Vec<Finding> = broken.chain(stops).collect();
    findings.sort();
    let stopped = verdict.stopped || findings.len() > MAX_FAULTS;
    findings.truncate(MAX_FAULTS);
    if let Some((loads, true)) = words::axles(&subject.stowage, units).filter(|_| subject.closed) {
        findings.push((None, format!("an axle is over its limit: {loads}")));
    }
    (findings, stopped)
}

fn summary(subject: &Subject, count: usize, stopped: bool, units: Units) -> String {
    let Stowage { setup, stowed } = &subject.stowage;
    let mut text = format!(
        "{} in {}, {:.1}% full, under {} rules: {}",
        words::boxes(stowed.len()),
        words::container(&setup.container, units),
        100.0 * subject.stowage.fill(),
        setup.rules.name().unwrap_or("the site's"),
        if stopped { format!("stopped after {}", faults(count)) } else { faults(count) },
    );
    let admitted = [
        ("overridden", stowed.iter().filter(|stowed| stowed.overridden).count()),
        ("out of stop order", subject.recorded.iter().filter(|&&conflict| conflict).count()),
    ];
    for (what, count) in admitted.into_iter().filter(|admitted| admitted.1 > 0) {
        text += &format!("; {} recorded as {what}", words::boxes(count));
    }
    text
}

fn faults(count: usize) -> String {
    match count {
        0 => "no faults".into(),
        1 => "1 fault".into(),
        _ => format!("{count} faults"),
    }
}
