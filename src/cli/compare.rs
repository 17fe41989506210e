//! `kinrow compare`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;

use super::apart::keep_apart;
use super::args::{MemoryLimit, StrategyName, Threads, one_of};
use super::terminal::{Bar, note};
use super::{WrongCall, input, show};
use crate::units::{Bytes, Seconds, grouped};
use crate::{
    Comparison, ComparisonFiles, Error, Game, Limits, Measurement, Position, Protocol, Solver,
};

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(mut_arg("threads", |threads| {
    threads.default_value("1").help("Threads for `parallel` and `auto`, whose counts then vary from run to run")
}))]
pub(super) struct Args {
    /// The game, such as 3x3 or 4x4k4
    #[arg(value_parser = Game::named_or_read)]
    game: Game,
    /// The strategies, parted by commas [default: all, or with --program just auto]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = StrategyName)]
    strategies: Vec<String>,
    /// A solver of your own, which reads a position a line and prints its result; may be repeated
    #[arg(long, value_name = "[NAME=]COMMAND")]
    program: Vec<String>,
    /// How it is spoken to; `pons` is that of Pascal Pons's solver of Connect Four
    #[arg(long, value_name = "NAME", default_value = "lines", requires = "program")]
    #[arg(value_parser = one_of(Protocol::ALL, Protocol::name))]
    protocol: Protocol,
    /// Solve every reachable position instead of the start
    #[arg(long, group = "which")]
    all: bool,
    /// Solve a sample of the positions with this many stones
    #[arg(long, value_name = "N", group = "which")]
    ply: Option<usize>,
    /// Size of that sample
    #[arg(long, value_name = "N", default_value_t = 100, requires = "ply", value_parser = clap::value_parser!(u32).range(1..))]
    sample: u32,
    /// Seed of that sample
    #[arg(long, default_value_t = 0, requires = "ply")]
    seed: u64,
    /// Solve the positions in this file, one a line
    #[arg(long, value_name = "FILE", group = "which")]
    positions: Option<PathBuf>,
    /// Runs of each strategy; the one with the median time is reported
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Time limit of each run, such as 10, 0.5s or 2m [default: 10, or none with --position-timeout]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Seconds>,
    /// Time limit of each position; the run then goes on to the next
    #[arg(long, value_name = "SECONDS")]
    position_timeout: Option<Seconds>,
    /// Prove just the values
    #[arg(long)]
    value_only: bool,
    /// The CSV file; the chart gets the same name with .svg [default: results/compare-GAME.csv]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a CSV file with a row for each strategy and position
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    #[command(flatten)]
    memory: MemoryLimit,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<()> {
    args.threads.set_globally()?;
    let [timeout, position_timeout] =
        [args.timeout, args.position_timeout].map(|limit| limit.map(Duration::from));
    let limits = Limits::default()
        .value_only(args.value_only)
        .timeout(timeout.or(position_timeout.is_none().then_some(USUAL_TIMEOUT)))
        .threads(args.threads.count().unwrap_or(1));
    let comparison = args.of_chosen_positions()?.repeats(args.repeats.into());
    let comparison = comparison.limits(limits).position_timeout(position_timeout);
    let comparison = match &args.strategies[..] {
        [] if !args.program.is_empty() => comparison.built_in("auto"),
        [] => Solver::NAMES.iter().fold(comparison, |all, name| all.built_in(name)),
        names => names.iter().fold(comparison, |all, name| all.built_in(name)),
    };
    let comparison = args.program.iter().fold(comparison, |all, given| {
        let is_a_name = |(name, _): &(&str, &str)| {
            !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
        };
        let (name, command) = given.split_once('=').filter(is_a_name).unwrap_or((given, given));
        all.program(name, command, args.protocol)
    });
    let table =
        args.out.unwrap_or_else(|| format!("results/compare-{}.csv", args.game.file_name()).into());
    let files =
        args.rows.iter().try_fold(ComparisonFiles::at(&table)?, ComparisonFiles::with_rows)?;
    let outputs = [
        ("--out", Some(&*table)),
        ("--out", Some(files.chart())),
        ("--rows", args.rows.as_deref()),
    ];
    keep_apart(args.positions.as_deref(), outputs)?;
    let bar = Bar::catching_interrupts();
    let comparison = comparison.followed_by(&bar);
    let measurements = comparison.run()?;
    bar.clear();

    // The table is shown even if the files cannot be written, and they are written even if it cannot.
    let shown = write_table(&comparison, &measurements, out);
    files.write(&comparison, &measurements)?;
    shown?;
    let rows = args.rows.map(|rows| format!(", {}", rows.display())).unwrap_or_default();
    Ok(writeln!(out, "Wrote {}{rows} and {}", table.display(), files.chart().display())?)
}

impl Args {
    fn of_chosen_positions(&self) -> anyhow::Result<Comparison<'static>> {
        let comparison = Comparison::new(self.game).memory(self.memory.checked()?);
        if let Some(path) = &self.positions {
            Ok(comparison.positions(read_positions(self.game, path)?))
        } else if let Some(ply) = self.ply {
            comparison.sample(ply, self.sample as usize, self.seed).map_err(|error| match error {
                Error::TooLarge(_) => anyhow!("{error}; lower --sample"),
                Error::LacksMemory(_) => error.into(),
                _ => WrongCall(format!("{error}; lower --ply")).into(),
            })
        } else if self.all {
            comparison.all_positions().map_err(|error| match error {
                Error::TooLarge(_) => anyhow!("{error}; use --ply with --sample"),
                _ => error.into(),
            })
        } else {
            Ok(comparison)
        }
    }
}

fn read_positions(game: Game, path: &Path) -> anyhow::Result<Vec<Position>> {
    let file = File::open(path)
        .map_err(|cause| anyhow!("cannot read {}: {cause}; check the path", path.display()))?;
    let mut positions = Vec::new();
    input::read_positions(game, crate::Notation::default(), file, path, |position| {
        positions.push(position);
        Ok(())
    })?;
    anyhow::ensure!(!positions.is_empty(), "{} has no positions; write one a line", path.display());
    Ok(positions)
}

fn write_table(
    comparison: &Comparison,
    measurements: &[Measurement],
    out: &mut dyn Write,
) -> io::Result<()> {
    measurements
        .iter()
        .filter_map(|row| row.refusal.as_ref())
        .for_each(|why| note(format!("warning: {why}")));
    let fields = |row: &Measurement| {
        let [solved, nodes, probes, hits] =
            [row.solved as u64, row.nodes, row.probes, row.hits].map(grouped);
        let (memory, time) = (Bytes(row.memory as u64), Seconds(row.time.as_secs_f64()));
        [
            row.strategy.clone(),
            row.status().into(),
            solved,
            nodes,
            probes,
            hits,
            memory.to_string(),
            time.to_string(),
            row.proved().into(),
        ]
    };
    writeln!(out, "{comparison}\n")?;
    show::table(
        ["strategy", "status", "solved", "nodes", "probes", "hits", "memory", "time", "proved"],
        measurements.iter().map(fields),
        out,
    )?;
    writeln!(out, "\nThe strategies agree wherever they finished.")?;
    let values_only = measurements.iter().filter(|row| row.is_value_only()).count();
    if 0 < values_only && values_only < measurements.iter().filter(|row| row.solved > 0).count() {
        writeln!(
            out,
            "Those that proved only values had less to do; --value-only asks the same of all."
        )?;
    }
    Ok(())
}
