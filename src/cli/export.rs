//! `kinrow export`.

use std::path::PathBuf;

use super::WrongCall;
use super::apart::keep_apart;
use super::args::{GameOrBook, one_of};
use super::filters::Filters;
use super::terminal::{Bar, note};
use super::watch::{OracleArgs, ValueOnly};
use super::writing::{self, ExtraColumns, FileFormat};
use crate::Player;
use crate::datasets::{Balance, Export, Format, Play, Prompt, Sample, Written};
use crate::units::{Whole, grouped};

const OF_POSITIONS: [&str; 16] = [
    "ply",
    "value",
    "distance",
    "best_moves",
    "zugzwangs",
    "status",
    "tactic",
    "balance",
    "tags",
    "history",
    "cells",
    "moves",
    "actions",
    "from_play",
    "prompts",
    "template",
];

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game such as 4x4k3, or a book
    #[arg(value_name = "GAME|BOOK", value_parser = GameOrBook::parse)]
    source: GameOrBook,
    /// A .csv, .jsonl, .parquet, .npz or .dot file [default: CSV to standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format, where there is no extension to tell it
    #[arg(long)]
    format: Option<FileFormat>,
    #[command(flatten)]
    filters: Filters,
    /// This many positions, drawn uniformly without repeats, or this many games
    #[arg(long, value_name = "N")]
    sample: Option<Whole>,
    /// Draw the sample from games between --x-plays and --o-plays, and not uniformly
    #[arg(long, requires = "sample", group = "played")]
    from_play: bool,
    /// Draw equally many of each ply, value or distance, as far as there are enough
    #[arg(long, requires = "sample", value_parser = one_of(Balance::ALL, Balance::name))]
    balance: Option<Balance>,
    #[command(flatten)]
    extras: ExtraColumns,
    /// Add a prompt for a language model, with the rules, the board and the form of the answer
    #[arg(long)]
    prompts: bool,
    /// Add a prompt made from this text, which has fields such as {board} and {to_move}
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Whole games instead of positions
    #[arg(long, group = "played", conflicts_with_all = OF_POSITIONS, conflicts_with_all = ["canonical", "edges", "strategy"])]
    games: bool,
    /// How X plays in --games or --from-play: random, perfect, fastest, depth:N or mistakes:P [default: random]
    #[arg(long, value_name = "PLAY", requires = "played")]
    x_plays: Option<Play>,
    /// How O plays [default: random]
    #[arg(long, value_name = "PLAY", requires = "played")]
    o_plays: Option<Play>,
    /// The game graph: a row for each move of each position
    #[arg(long, conflicts_with_all = ["split", "tags", "history", "cells", "moves", "actions", "prompts", "template", "strategy"])]
    edges: bool,
    /// A small strategy with which this side wins or draws
    #[arg(long, value_name = "SIDE", conflicts_with_all = OF_POSITIONS, conflicts_with_all = ["sample", "split"])]
    #[arg(value_parser = one_of(&Player::BOTH, Player::name))]
    strategy: Option<Player>,
    /// Search for a --strategy with few positions, which keeps the value but need not hurry
    #[arg(long, requires = "strategy")]
    smallest: bool,
    #[command(flatten)]
    values: ValueOnly,
    #[command(flatten)]
    limits: OracleArgs,
}

impl Args {
    fn format(&self) -> Result<Format, WrongCall> {
        match writing::format_of(self.out.as_deref(), self.format)? {
            Format::Dot if self.strategy.is_none() => {
                Err(WrongCall("only a strategy can be drawn; add --strategy x or o".into()))
            }
            format => Ok(format),
        }
    }

    fn export(&self) -> crate::Result<Export> {
        let [x, o] = [self.x_plays, self.o_plays].map(|play| play.unwrap_or(Play::RANDOM));
        let sample = |Whole(size)| Sample::new(size).seed(self.extras.seed).balance(self.balance);
        let sample =
            self.sample.map(sample).map(|it| if self.from_play { it.from_play(x, o) } else { it });
        let (selection, canonical) = (self.filters.selection(), self.filters.canonical);
        let prompt = self.template.as_ref().map(Prompt::read).transpose()?;
        Ok(match (self.strategy, prompt.or_else(|| self.prompts.then(Prompt::default))) {
            (Some(side), _) if self.smallest => Export::smallest_strategy(side, canonical),
            (Some(side), _) => Export::strategy(side, canonical),
            _ if self.games => match self.extras.split() {
                Some(split) => Export::split_games(x, o, sample, split),
                None => Export::games(x, o, sample),
            },
            _ if self.edges => Export::edges(selection, sample),
            (_, Some(prompt)) => Export::prompts(selection, sample, self.extras.chosen(), prompt),
            (_, None) => Export::positions(selection, sample, self.extras.chosen()),
        })
    }
}

pub(super) fn run(args: Args, command: &str) -> anyhow::Result<()> {
    let (format, out) = (args.format()?, args.out.as_deref());
    let watch = args.limits.watch(Bar::catching_interrupts())?.for_values(&args.values);
    if let GameOrBook::Book(path) = &args.source {
        keep_apart([&**path], [("--out", out)])?;
    }
    keep_apart(args.template.as_deref(), [("--out", out)])?;
    let book = args.source.open()?;
    let oracle = watch.oracle(&book);
    let Written { rows, unknown, .. } =
        args.export()?.write(&oracle, args.extras.output(out, format, book.game(), command)?)?;
    drop(oracle);
    drop(watch);
    match out {
        Some(_) if format == Format::Dot => {}
        Some(path) => note(format!("Wrote {} rows to {}.", grouped(rows), path.display())),
        None if rows == 0 && format != Format::Dot => note("No position matches."),
        None => {}
    }
    if unknown > 0 {
        let [unknown, rows] = [unknown, rows].map(grouped);
        note(format!(
            "{unknown} of {rows} rows are marked unknown; a longer --timeout may settle them."
        ));
    }
    Ok(())
}
