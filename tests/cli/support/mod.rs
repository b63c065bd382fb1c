//! A scratch folder that stands in for the user's home, and the binary run inside it.

pub mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_stowline");

/// The full path of a file of the project, such as `samples/mixed.csv`.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub struct Site(tempfile::TempDir);

impl Site {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).unwrap()
    }

    /// The binary, with this folder as its home and working folder and no other environment.
    pub fn command(&self, args: &[&str]) -> Command {
        self.at_home(Command::new(BINARY), args)
    }

    fn at_home(&self, mut command: Command, args: &[&str]) -> Command {
        command.args(args).current_dir(self.folder()).env_clear().env("HOME", self.folder());
        command
    }

    pub fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        Self::finish(self.command(args), input)
    }

    /// As [`Self::run`], but the system ends it past 1 GB of memory or 60 s of processor time.
    pub fn capped(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"ulimit -d 1000000; ulimit -t 60; exec "$0" "$@""#, BINARY]);
        Self::finish(self.at_home(shell, args), input)
    }

    fn finish(mut command: Command, input: impl AsRef<[u8]>) -> Ran {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        // A command that fails early closes the pipe, which is no fault of the test.
        let writer = std::thread::spawn(move || drop(stdin.write_all(&input)));
        let output = child.wait_with_output().unwrap();
        writer.join().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args, "");
        assert_eq!(ran.code, Some(0), "{args:?}: {}", ran.err);
        ran.out
    }

    /// Standard error of a command that must fail without a panic.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        let ran = self.run(args, "");
        assert!(matches!(ran.code, Some(1 | 2)), "{args:?}: {ran:?}");
        ran.err
    }
}
