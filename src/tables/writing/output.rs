//! Where rows go: a file that is complete or absent, or a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::{Column, EncodedRows, Format};
use crate::book::begins_a_book;
use crate::game::Game;
use crate::oracle::{Held, Oracle};
use crate::proof::is_proof;
use crate::support::error::{Error, IoContext, Result};
use crate::support::parallel::in_order_within;
use crate::support::setting::Setting;
use crate::support::units::{Bytes, abbreviated};
use crate::support::whole_file::WholeFile;

/// Parquet takes at most about this share of the bytes of CSV.
const PARQUET_SHARE: f64 = 0.25;

/// What Parquet's encoder takes for a group of rows. Columns for each cell have the shortest fields,
/// and so the most in a group.
fn parquet_bytes(columns: usize) -> u64 {
    if columns <= 20 { 120_000_000 } else { 250_000_000 }
}

/// What it takes to turn a group of rows into columns.
const NPZ_BYTES: u64 = 30_000_000;

/// A thread has no use for more rows on their way than this.
const ROW_BYTES_PER_THREAD: u64 = 64_000_000;

/// The estimated size of an export.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    /// Positions or games.
    pub items: f64,
    bytes: f64,
}

impl Size {
    /// `example` holds the rows of `examples` items.
    pub fn of(items: f64, example: &EncodedRows, examples: usize, format: Format) -> Self {
        let share = if format == Format::Parquet { PARQUET_SHARE } else { 1.0 };
        Self { items, bytes: share * items * example.bytes.len() as f64 / examples.max(1) as f64 }
    }
}

/// The memory for writing a table.
pub(crate) struct RowMemory<'a> {
    pub needed: Held<'a>,
    /// For the rows that are made and not yet written.
    waiting: Held<'a>,
}

impl RowMemory<'_> {
    /// Makes the rows of as many tasks at a time as fit, and passes them on in order.
    pub fn in_order<'r, T: Send>(
        &self,
        tasks: impl Iterator<Item = T>,
        work: impl Fn(T) -> Result<EncodedRows<'r>> + Sync,
        take: impl FnMut(EncodedRows<'r>) -> Result<()>,
    ) -> Result<()> {
        in_order_within(
            (self.waiting.bytes(), |rows: &EncodedRows<'r>| rows.bytes.capacity()),
            tasks,
            work,
            take,
        )
    }
}

/// How a data set was made. Parquet and NumPy record it, with the version of kinrow.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The game of its rows.
    pub game: Game,
    /// The command or the call that makes it again.
    pub command: String,
    /// That of its sample or its split.
    pub seed: u64,
}

impl Origin {
    /// As keys and texts.
    #[cfg(any(feature = "numpy", feature = "parquet"))]
    pub(super) fn entries(&self) -> [(&'static str, String); 4] {
        [
            ("kinrow.game", self.game.definition()),
            ("kinrow.command", self.command.clone()),
            ("kinrow.seed", self.seed.to_string()),
            ("kinrow.version", env!("CARGO_PKG_VERSION").into()),
        ]
    }
}

/// Where a table goes, and in which format.
pub struct Output<'a> {
    format: Format,
    lists: bool,
    #[cfg_attr(
        not(any(feature = "numpy", feature = "parquet")),
        allow(dead_code, reason = "only they record it")
    )]
    pub(super) origin: Option<Origin>,
    sink: Sink<'a>,
}

enum Sink<'a> {
    File(WholeFile),
    Standard,
    Stream(&'a mut dyn Write),
}

const STANDARD: &str = "standard output";
const STREAM: &str = "the stream";

impl<'a> Output<'a> {
    /// A file that is complete or absent. An older one of its name stays until this one is complete.
    ///
    /// Fails where [`Self::check_place`] does.
    pub fn file(path: impl AsRef<Path>, format: Format) -> Result<Self> {
        Self::check_place(&path)?;
        Ok(Self {
            format,
            lists: false,
            origin: None,
            sink: Sink::File(WholeFile::create(path.as_ref())?),
        })
    }

    /// Fails if `path` is a book, a proof or a game file, whose loss nobody can have meant.
    pub fn check_place(path: impl AsRef<Path>) -> Result<()> {
        let (path, mut start) = (path.as_ref(), Vec::new());
        // Looking into a pipe would use it up.
        let mut look = || File::open(path)?.take(1 << 12).read_to_end(&mut start);
        if !path.is_file() || look().is_err() {
            return Ok(());
        }
        let may_be_json = encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('{');
        let kind = match () {
            _ if begins_a_book(&start) => "book",
            _ if is_proof(path) => "proof",
            _ if may_be_json && Game::from_file(path).is_ok() => "game file",
            _ => return Ok(()),
        };
        Err(Error::bad_file(
            path,
            format!("this is a {kind}, so it is not replaced; choose another name"),
        ))
    }

    /// The standard output of this process.
    pub fn standard(format: Format) -> Self {
        Self { format, lists: false, origin: None, sink: Sink::Standard }
    }

    /// Any writer, such as a `Vec<u8>`.
    pub fn stream(writer: &'a mut dyn Write, format: Format) -> Self {
        Self { format, lists: false, origin: None, sink: Sink::Stream(writer) }
    }

    /// Whether lists, such as `best_moves`, are written as lists and not as text with spaces. Only
    /// JSON Lines and Parquet have lists, and writing fails in another format.
    #[must_use]
    pub fn lists(self, lists: bool) -> Self {
        Self { lists, ..self }
    }

    /// What a file of Parquet or NumPy says of how it was made.
    #[must_use]
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The columns as they are written here.
    pub(crate) fn shaped(&self, columns: Vec<Column>) -> Result<Vec<Column>> {
        match (self.lists, self.format) {
            (false, _) => Ok(columns.into_iter().map(Column::flat).collect()),
            (true, Format::JsonLines | Format::Parquet) => Ok(columns),
            (true, _) => Err(Error::InvalidOptions(
                "only JSON Lines and Parquet have lists; write one of those, or do without lists"
                    .into(),
            )),
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Holds `other` bytes together with the encoder's for so many columns, so that a refusal names the sum.
    pub(crate) fn hold_memory<'o>(
        &self,
        columns: usize,
        other: u64,
        oracle: &'o Oracle,
    ) -> Result<RowMemory<'o>> {
        let needed = match self.format {
            Format::Parquet => {
                oracle.hold(other.saturating_add(parquet_bytes(columns)), "this Parquet file")
            }
            Format::Npz => oracle.hold(other.saturating_add(NPZ_BYTES), "this NumPy file"),
            _ => oracle.hold(other, "this data set"),
        }?;
        let waiting =
            oracle.hold_some(ROW_BYTES_PER_THREAD * rayon::current_num_threads() as u64)?;
        Ok(RowMemory { needed, waiting })
    }

    /// Refuses what the disk cannot hold. `setting` is what would make it smaller.
    pub(crate) fn check_room(&self, size: Size, setting: Setting) -> Result<()> {
        let file = match &self.sink {
            Sink::File(file) => file.growing_at(),
            Sink::Standard => Path::new("/dev/stdout"),
            Sink::Stream(_) => return Ok(()),
        };
        match fs4::available_space(file) {
            Ok(free) if file.is_file() && size.bytes > free as f64 => {
                let problem = format!(
                    "the export would have about {} rows and {}, but the disk has {} free",
                    abbreviated(size.items),
                    Bytes(size.bytes as u64),
                    Bytes(free)
                );
                Err(Error::NeedsSetting { problem, setting })
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.sink {
            Sink::File(file) => file.write_through(bytes),
            Sink::Standard => io::stdout().write_all(bytes).cannot("write to", STANDARD.as_ref()),
            Sink::Stream(stream) => stream.write_all(bytes).cannot("write to", STREAM.as_ref()),
        }
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.sink {
            Sink::File(file) => file.finish(),
            Sink::Standard => io::stdout().flush().cannot("write to", STANDARD.as_ref()),
            Sink::Stream(stream) => stream.flush().cannot("write to", STREAM.as_ref()),
        }
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Output({:?})", self.format)
    }
}
