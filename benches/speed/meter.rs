//! Running the binary in a scratch folder, and reading its wall time and peak memory.
//!
//! The system tells a process only the peak of all its children together. So each run has a parent
//! of its own: this same program, started with [`METER`].

use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::support::Site;
use crate::support::terminal::Terminal;

const METER: &str = "--meter";
const READING: &str = "reading";
/// A short job is run again, at most so often, until it has taken this long in all.
const MOST_RUNS: usize = 21;
const ENOUGH: Duration = Duration::from_millis(400);
/// `max_rss` counts bytes on macOS, and kibibytes elsewhere.
const RSS_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub time: Duration,
    pub megabytes: Option<f64>,
    /// What else was measured, shown after the time.
    pub note: String,
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = self.megabytes.map(|megabytes| format!("{megabytes:.0} MB")).unwrap_or_default();
        write!(out, "{}{} | {memory}", shown(self.time), self.note)
    }
}

pub fn shown(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..0.01 => format!("{:.1} ms", 1e3 * seconds),
        seconds @ ..1.0 => format!("{:.0} ms", 1e3 * seconds),
        seconds => format!("{seconds:.1} s"),
    }
}

/// As the parent of one run: runs the rest of the command line, leaves a reading, and exits.
pub fn serve_if_asked() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let [_, flag, program, rest @ ..] = &args[..] else { return Ok(()) };
    if flag != METER {
        return Ok(());
    }
    let start = Instant::now();
    let status = Command::new(program).args(rest).status()?;
    let seconds = start.elapsed().as_secs_f64();
    let bytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * RSS_UNIT;
    std::fs::write(READING, serde_json::to_vec(&[seconds, bytes])?)?;
    std::process::exit(status.code().unwrap_or(-1))
}

/// The binary under test, and the folder that holds its inputs.
pub struct Bench {
    pub site: Site,
    binary: PathBuf,
    seed: u64,
}

impl Bench {
    pub fn new(binary: PathBuf, seed: u64) -> Self {
        Self { site: Site::new(), binary, seed }
    }

    /// The same numbers for every input, so that none depends on which cases are run.
    pub fn random(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.seed)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.site.folder().join(name)
    }

    /// The median run of a command line, which may end in `< FILE`. Files named `new.*` are removed
    /// before each run.
    pub fn time(&self, line: &str) -> Result<Reading> {
        self.time_exiting(0, line)
    }

    pub fn time_exiting(&self, code: i32, line: &str) -> Result<Reading> {
        let (start, mut readings) = (Instant::now(), Vec::new());
        while readings.len() < MOST_RUNS && start.elapsed() < ENOUGH {
            readings.push(self.run(code, line)?);
        }
        readings.sort_by_key(|reading| reading.time);
        Ok(readings.swap_remove(readings.len() / 2))
    }

    pub fn run(&self, code: i32, line: &str) -> Result<Reading> {
        self.forget_new()?;
        let (words, input) = match line.split_once(" < ") {
            Some((words, file)) => (words, File::open(self.path(file))?.into()),
            None => (line, Stdio::null()),
        };
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(METER).arg(&self.binary).args(words.split(' ')).stdin(input);
        let ran =
            command.current_dir(self.site.folder()).env_clear().env("HOME", self.site.folder()).output()?;
        ensure!(ran.status.code() == Some(code), "{line}: {}", String::from_utf8_lossy(&ran.stderr));
        self.reading()
    }

    /// The binary in a pseudo-terminal, in colour and UTF-8. Once it has ended, it has a reading.
    pub fn terminal(&self, words: &str, columns: u16, rows: u16) -> Result<Terminal> {
        let (meter, binary) = (std::env::current_exe()?, self.binary.display());
        let line = format!("LANG=C.UTF-8 exec '{}' {METER} '{binary}' {words}", meter.display());
        Ok(Terminal::shell(&self.site, &line, columns, rows))
    }

    pub fn reading(&self) -> Result<Reading> {
        let text = std::fs::read(self.path(READING)).context("the run left no reading")?;
        std::fs::remove_file(self.path(READING))?;
        let [seconds, bytes]: [f64; 2] = serde_json::from_slice(&text)?;
        Ok(Reading {
            time: Duration::from_secs_f64(seconds),
            megabytes: Some(bytes / 1e6),
            note: String::new(),
        })
    }

    pub fn forget_new(&self) -> Result<()> {
        for entry in std::fs::read_dir(self.site.folder())?.flatten() {
            if entry.file_name().to_string_lossy().starts_with("new.") {
                std::fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
