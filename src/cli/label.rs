//! `kinrow label`.

use std::path::PathBuf;

use super::apart::keep_apart;
use super::table::TableArgs;
use super::terminal::{Bar, note};
use super::watch::{OracleArgs, ValueOnly};
use super::writing::{self, ExtraColumns, FileFormat};
use crate::datasets::{Format, Hints, Labelled};
use crate::units::grouped;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A table of positions: text, CSV, ARFF, JSON, Parquet, xlsx, npy, npz, psq or SGF, or gzip; - is standard input
    file: PathBuf,
    #[command(flatten)]
    table: TableArgs,
    /// A .csv, .jsonl, .parquet or .npz file [default: CSV to standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format, where there is no extension to tell it
    #[arg(long)]
    format: Option<FileFormat>,
    #[command(flatten)]
    extras: ExtraColumns,
    #[command(flatten)]
    values: ValueOnly,
    #[command(flatten)]
    limits: OracleArgs,
}

pub(super) fn run(args: Args, command: &str) -> anyhow::Result<()> {
    let out = args.out.as_deref();
    let format = match (args.format, out) {
        (None, Some(path)) => Format::of_labels(path)?,
        (given, _) => writing::format_of(None, given)?,
    };
    keep_apart(args.table.book.as_deref().into_iter().chain([&*args.file]), [("--out", out)])?;
    let watch = args.limits.watch(Bar::for_work(out.is_some()))?.for_values(&args.values);
    args.limits.memory.checked()?;
    let (mut table, book) =
        args.table.open(&args.file, Hints::default().memory(args.limits.memory.bytes()), &watch)?;
    let oracle = watch.oracle(&book);
    let output = args.extras.output(out, format, book.game(), command)?;
    let labelled = table.label(&oracle, args.extras.chosen(), output)?;
    drop(oracle);
    drop(watch);
    let Labelled { rows, rejects, .. } = &labelled;
    note(format!("Labelled {} of {} rows.", grouped(rows - rejects.total()), grouped(*rows)));
    labelled.sentences().for_each(note);
    Ok(())
}
