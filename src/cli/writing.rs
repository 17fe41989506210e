//! What `export` and `label` share: their extra columns, and where they write.

use std::ffi::OsString;
use std::path::Path;

use clap::ValueEnum;

use super::WrongCall;
use crate::Game;
use crate::datasets::{Extras, Format, Origin, Output, Split};

#[derive(clap::Args)]
pub(super) struct ExtraColumns {
    /// Add each cell's value and distance, for the player who takes it
    #[arg(long)]
    moves: bool,
    /// Add 1, 0 or -1 for each column under gravity, else for each cell: what that move is worth
    #[arg(long)]
    actions: bool,
    /// Add a number for each cell: 1 for X, -1 for O, 0 if it is empty
    #[arg(long)]
    cells: bool,
    /// Add the cells on which the mover wins at once, must block, or forks
    #[arg(long)]
    tags: bool,
    /// Add a legal order of the cells that leads to the position
    #[arg(long)]
    history: bool,
    /// Write lists of cells as real lists, in JSON Lines and Parquet
    #[arg(long)]
    lists: bool,
    /// Add a split by class into train, validation and test, such as 80,10,10
    #[arg(long, value_name = "SHARES")]
    split: Option<Split>,
    /// Seed of the sample and the split
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Seed of the split alone, so that different samples can share it
    #[arg(long, value_name = "SEED", requires = "split")]
    split_seed: Option<u64>,
}

impl ExtraColumns {
    pub fn chosen(&self) -> Extras {
        let extras = Extras::default().split(self.split()).history(self.history);
        extras.tags(self.tags).cells(self.cells).moves(self.moves).actions(self.actions)
    }

    pub fn split(&self) -> Option<Split> {
        self.split.map(|split| split.seed(self.split_seed.unwrap_or(self.seed)))
    }

    /// A file, or else standard output.
    pub fn output(
        &self,
        path: Option<&Path>,
        format: Format,
        game: Game,
        command: &str,
    ) -> crate::Result<Output<'static>> {
        let output =
            path.map_or(Ok(Output::standard(format)), |path| Output::file(path, format))?;
        Ok(output.lists(self.lists).origin(Origin {
            game,
            command: command.into(),
            seed: self.seed,
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum FileFormat {
    Csv,
    #[value(alias = "ndjson")]
    Jsonl,
    #[value(alias = "pq")]
    Parquet,
    Npz,
    /// Graphviz, for export --strategy
    #[value(alias = "gv")]
    Dot,
}

/// The format that `--format` names, or else the extension of `--out`.
pub(super) fn format_of(
    out: Option<&Path>,
    given: Option<FileFormat>,
) -> Result<Format, WrongCall> {
    match given {
        Some(FileFormat::Csv) => Ok(Format::Csv),
        Some(FileFormat::Jsonl) => Ok(Format::JsonLines),
        Some(FileFormat::Parquet) => Ok(Format::Parquet),
        Some(FileFormat::Npz) => Ok(Format::Npz),
        Some(FileFormat::Dot) => Ok(Format::Dot),
        None => Format::of_path(out.unwrap_or(Path::new(""))).ok_or_else(|| {
            WrongCall(
                "--out must end in .csv, .jsonl, .parquet, .npz or .dot, or give --format".into(),
            )
        }),
    }
}

/// The command that makes a file again, without the flags that change none of its bytes.
pub(super) fn command_of(args: &[OsString]) -> String {
    const NEEDLESS: [&str; 3] = ["--out", "--threads", "--memory"];
    let (mut given, mut words) =
        (args.iter().skip(1).map(|arg| arg.to_string_lossy()), vec!["kinrow".into()]);
    while let Some(word) = given.next() {
        match word.split_once('=').map_or((&*word, true), |(flag, _)| (flag, false)) {
            (flag, is_alone) if NEEDLESS.contains(&flag) => drop(is_alone.then(|| given.next())),
            _ => words.push(for_a_shell(&word)),
        }
    }
    words.join(" ")
}

pub(super) fn for_a_shell(word: &str) -> String {
    // The library would also quote a comma, which no shell minds.
    let is_plain = !word.is_empty()
        && word.chars().all(|it| it.is_ascii_alphanumeric() || ",._-".contains(it));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}
