//! The `stowline` binary.

fn main() -> std::process::ExitCode {
    stowline::run_command_line()
}
