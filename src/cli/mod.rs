//! The command line. It lives in the library so that other front ends can run it, and is not part
//! of the public API.

mod advice;
mod analyze;
mod apart;
mod args;
mod compare;
mod count;
mod explore;
mod export;
mod filters;
mod input;
mod judge;
mod label;
mod manual;
mod plan;
mod probe;
mod score;
mod show;
mod solve;
mod standings;
mod table;
mod terminal;
mod verify;
mod watch;
mod writing;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use clap::{Parser, Subcommand};

use crate::Error;

/// Solves every position of tic-tac-toe and its larger relatives: k in a row on any board
#[derive(Parser)]
#[command(name = "kinrow", bin_name = "kinrow", version, after_help = args::WORDS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve every position of a game; write statistics and an opening book
    #[command(alias = "analyse")]
    Analyze(analyze::Args),
    /// Say what `analyze` would take with the same flags, without solving
    Plan(plan::Args),
    /// Count the positions that pass some filters, by value, number of best moves and more
    Count(count::Args),
    /// Look up positions and all their moves in a book
    Probe(probe::Args),
    /// Check a proof's steps, or a book's checksums and entries
    Verify(verify::Args),
    /// Solve one position at a time by search, without a book; `analyze` solves a whole game
    Solve(solve::Args),
    /// Run several strategies on the same positions; write a table and a chart
    Compare(compare::Args),
    /// Answer an online judge's tic-tac-toe problem, or a .pg benchmark, from standard input
    Judge(judge::Args),
    /// Write positions, games, the game graph or a strategy as a data set
    Export(Box<export::Args>),
    /// Add values, distances and best moves to your own table of positions
    Label(label::Args),
    /// Measure an agent against perfect play, from its answers or by playing it
    Score(Box<score::Args>),
    /// Serve a page on which to play through a game, with every move judged
    Explore(explore::Args),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page
    Man,
}

impl Command {
    fn run(self, command: &str, out: &mut dyn Write) -> anyhow::Result<()> {
        apart::check_standard_output()?;
        match self {
            Self::Analyze(args) => analyze::run(args, out),
            Self::Plan(args) => plan::run(args, out),
            Self::Count(args) => count::run(args, out),
            Self::Probe(args) => probe::run(args, out),
            Self::Verify(args) => verify::run(args, out),
            Self::Solve(args) => solve::run(args, out),
            Self::Compare(args) => compare::run(args, out),
            Self::Judge(args) => judge::run(args, out),
            Self::Export(args) => export::run(*args, command),
            Self::Label(args) => label::run(args, command),
            Self::Score(args) => score::run(*args, out),
            Self::Explore(args) => explore::run(args, out),
            Self::Completions(args) => manual::completions(args, out),
            Self::Man => manual::page(out),
        }
    }
}

/// A mistake in the arguments that shows only after they are parsed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

impl From<Error> for WrongCall {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

/// Runs the command in `args`, whose first item is the program's name. Returns the exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    crate::datasets::hush_caught_panics();
    let args = args::shield_positions(args);
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(message) => {
            // Nothing is left to do if even this cannot be printed.
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = cli.command.run(&writing::command_of(&args), &mut out);
    let flushed = out.flush();
    result.and(flushed.map_err(Into::into)).map_or_else(report, |()| 0)
}

fn report(error: anyhow::Error) -> u8 {
    let ours = error.downcast_ref::<Error>();
    if matches!(ours, Some(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    // Other input and output errors are wrapped with the name of their file.
    match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return 0,
        Some(cause) => terminal::note(format!("error: cannot write to standard output: {cause}")),
        None => {
            let advice = match ours {
                Some(Error::LacksMemory(_)) => Some("raise --memory"),
                _ => ours.and_then(advice::on),
            };
            let advice = advice.map(|advice| format!("; {advice}"));
            terminal::note(format!("error: {error:#}{}", advice.unwrap_or_default()));
        }
    }
    let is_wrong_call = error.is::<WrongCall>()
        || matches!(ours, Some(Error::InvalidOptions(_) | Error::InvalidGame(_)));
    if is_wrong_call { 2 } else { 1 }
}
