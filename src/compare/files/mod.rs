//! A comparison on disk: a table, a chart beside it, and perhaps a row for each position.
//!
//! The tables name a game as a file would, since a spreadsheet might run what a user has called it.

mod bars;
mod chart;
mod curves;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::chart::chart;
use super::{Comparison, Measurement};
use crate::strategies::{Known, Solution};
use crate::support::error::{Error, IoContext, Result};
use crate::support::setting::Setting;
use crate::support::svg;
use crate::support::text::is_formula;
use crate::support::whole_file::{WholeFile, folder_of};

const COLUMNS: [&str; 12] = [
    "game",
    "strategy",
    "status",
    "positions",
    "solved",
    "nodes",
    "probes",
    "hits",
    "memory_bytes",
    "seconds",
    "repeats",
    "proved",
];

const ROW_COLUMNS: [&str; 10] = [
    "game", "strategy", "position", "status", "value", "distance", "nodes", "probes", "hits",
    "seconds",
];

/// Where a [`Comparison`] is written. Make it before the run, to learn early if that is refused.
#[derive(Clone, Debug)]
pub struct ComparisonFiles {
    table: PathBuf,
    chart: PathBuf,
    rows: Option<PathBuf>,
}

impl ComparisonFiles {
    /// The CSV file `table`, and a chart of the same name with `.svg`.
    ///
    /// Fails if either would replace something other than an earlier comparison.
    pub fn at(table: impl Into<PathBuf>) -> Result<Self> {
        let table = table.into();
        let chart = table.with_extension("svg");
        if table == chart {
            return Err(Error::InvalidOptions(format!(
                "{} is to be the CSV file, and the chart goes beside it; end it in .csv",
                table.display()
            )));
        }
        check_replaceable(&table, |text| text.starts_with(&COLUMNS[..3].join(",")), Setting::Out)?;
        // Other charts of ours have the signature too, but no such table beside them.
        let is_chart = |text: &str| table.is_file() && text.contains(svg::SIGNATURE);
        check_replaceable(&chart, is_chart, Setting::Out)?;
        Ok(Self { table, chart, rows: None })
    }

    /// Also the CSV file `rows`, with a row for each strategy and position.
    ///
    /// Fails if it is one of the other two files, or would replace anything but earlier rows.
    pub fn with_rows(self, rows: impl Into<PathBuf>) -> Result<Self> {
        let rows = rows.into();
        if [&self.table, &self.chart].iter().any(|other| resolved(other) == resolved(&rows)) {
            return Err(Error::InvalidOptions(format!(
                "{} is to be the table or the chart; give the rows a file of their own",
                rows.display()
            )));
        }
        let has_heading = |text: &str| text.starts_with(&ROW_COLUMNS[..4].join(","));
        check_replaceable(&rows, has_heading, Setting::PositionRows)?;
        Ok(Self { rows: Some(rows), ..self })
    }

    /// The path of the chart.
    pub fn chart(&self) -> &Path {
        &self.chart
    }

    /// Writes what a run of `comparison` has measured. Each file is complete or absent.
    pub fn write(&self, comparison: &Comparison, measurements: &[Measurement]) -> Result<()> {
        let table = to_csv(comparison, measurements).cannot("write", &self.table)?;
        WholeFile::create(&self.table)?.fill(&table)?;
        WholeFile::create(&self.chart)?
            .fill(chart(&comparison.to_string(), measurements).as_bytes())?;
        let Some(path) = &self.rows else { return Ok(()) };
        let mut file = WholeFile::create(path)?;
        write_rows(comparison, measurements, &mut file).cannot("write", path)?;
        file.finish()
    }
}

fn to_csv(comparison: &Comparison, measurements: &[Measurement]) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    for row in measurements {
        table.serialize((
            comparison.game.file_name(),
            as_text(&row.strategy),
            row.status(),
            row.positions,
            row.solved,
            row.nodes,
            row.probes,
            row.hits,
            row.memory,
            row.time.as_secs_f64(),
            row.repeats,
            row.proved(),
        ))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn write_rows(
    comparison: &Comparison,
    measurements: &[Measurement],
    file: &mut WholeFile,
) -> io::Result<()> {
    let (mut table, game) = (csv::Writer::from_writer(file), comparison.game.file_name());
    table.write_record(ROW_COLUMNS)?;
    for run in measurements {
        for (number, position) in comparison.positions.iter().enumerate() {
            let found = run.solutions.get(number);
            let known = found.map_or(Known::Open, Solution::known);
            let status = match found {
                Some(_) if known != Known::Open => "ok",
                Some(_) => "timeout",
                None if run.refusal.is_some() => "refused",
                None => "skipped",
            };
            table.serialize((
                &game,
                as_text(&run.strategy),
                position.to_string(),
                status,
                known.value_name(),
                known.distance(),
                found.map(|found| found.nodes()),
                found.map(|found| found.probes()),
                found.map(|found| found.hits()),
                found.map(|found| found.time().as_secs_f64()),
            ))?;
        }
    }
    table.flush()
}

/// A strategy's name may be the user's too.
fn as_text(name: &str) -> String {
    format!("{}{name}", if is_formula(name) { "'" } else { "" })
}

/// One name for a file, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = |folder: PathBuf| folder.join(path.file_name().unwrap_or_default());
    let found = path.canonicalize().or_else(|_| folder_of(path).canonicalize().map(in_folder));
    found.or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// An earlier comparison may be replaced, and `is_ours` knows it by its first megabyte.
fn check_replaceable(path: &Path, is_ours: impl Fn(&str) -> bool, setting: Setting) -> Result<()> {
    let start = || io::read_to_string(File::open(path)?.take(1 << 20));
    let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    if !has_content || start().is_ok_and(|text| is_ours(&text)) {
        return Ok(());
    }
    Err(Error::BadFile {
        path: path.into(),
        problem: "this is not from an earlier comparison, so it is not replaced".into(),
        setting: Some(setting),
    })
}
