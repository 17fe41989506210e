//! The formats that a table may be in. Each gives rows of text, and knows nothing of their meaning.

mod arff;
mod delimited;
mod drawn;
#[cfg(any(feature = "excel", feature = "numpy", feature = "parquet"))]
mod float;
#[cfg(any(feature = "excel", feature = "numpy", feature = "parquet"))]
mod guard;
mod json;
mod json_columns;
mod json_stream;
mod matches;
#[cfg(feature = "numpy")]
mod numpy;
#[cfg(feature = "parquet")]
mod parquet;
mod pgn;
mod stones;
#[cfg(feature = "excel")]
mod workbook;

use std::fmt;

use super::input::{GZIP, Input, NPY, PARQUET, ZIP};
use super::pattern::BoardPattern;
use super::record::{MOST_COLUMNS, Record, is_comment};
use crate::game::Game;
use crate::support::error::{Error, Result};

/// Takes a row's line, or its number in a file without lines, and its fields.
type Visit<'a> = &'a mut dyn FnMut(u64, Vec<String>) -> Result<()>;

/// The columns' names, where the format has a place for them.
pub(super) type Names = Option<Vec<String>>;

/// Formats that are not read, by their first bytes.
const FOREIGN: [(&[u8], &str); 12] = [
    (b"BZh", "packed with bz2"),
    (b"\xfd7zXZ", "packed with xz"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd"),
    (b"ARROW1", "a Feather file"),
    (b"FEA1", "a Feather file"),
    (b"\x80\x02", "a pickle of Python's"),
    (b"\x80\x03", "a pickle of Python's"),
    (b"\x80\x04", "a pickle of Python's"),
    (b"\x80\x05", "a pickle of Python's"),
    (b"\x89HDF", "an HDF5 file"),
    (b"SQLite format", "an SQLite database"),
    (b"\xd0\xcf\x11", "a workbook of the old kind, or one with a password"),
];

#[derive(Clone, Debug)]
pub(super) enum Dialect {
    /// A space stands for any run of spaces and tabs.
    Delimited(u8),
    /// Each line is one field.
    Lines,
    Drawn(drawn::Drawing),
    Matches(BoardPattern),
    Pgn,
    Psq,
    Sgf,
    Arff,
    Json(json::Orientation),
    #[cfg(feature = "parquet")]
    Parquet,
    #[cfg(feature = "excel")]
    Sheet(workbook::Sheet),
    #[cfg(feature = "numpy")]
    Npy,
    #[cfg(feature = "numpy")]
    Npz,
}

impl Dialect {
    /// The formats worth trying, in groups. Those of a group compete, the likeliest first, and a
    /// group is tried only if those before it have no boards.
    pub fn likely_for(
        input: &Input,
        game: Game,
        pattern: Option<&BoardPattern>,
    ) -> Result<Vec<Vec<Self>>> {
        let (is_gzip, bytes) = (input.is_gzip()?, input.opening(input.bytes()?)?);
        let is = |magic: &[u8]| bytes.starts_with(magic);
        #[cfg(feature = "numpy")]
        if is(NPY) {
            return Ok(vec![vec![Self::Npy]]);
        } else if is(ZIP) && !is_gzip && numpy::is_npz(input) {
            return Ok(vec![vec![Self::Npz]]);
        }
        #[cfg(feature = "excel")]
        if is(ZIP) && !is_gzip && workbook::is_xlsx(input) {
            return Ok(workbook::sheets(input)?
                .into_iter()
                .map(|it| vec![Self::Sheet(it)])
                .collect());
        }
        let unreadable = match FOREIGN.iter().find(|(magic, _)| is(magic)) {
            Some((_, kind)) => kind,
            _ if is_gzip && [GZIP, PARQUET, ZIP].into_iter().any(is) => "packed twice",
            #[cfg(feature = "parquet")]
            _ if is(PARQUET) => return Ok(vec![vec![Self::Parquet]]),
            _ if is(PARQUET) => return Err(Error::without_feature("parquet")),
            _ if is(NPY) => "a NumPy file, and this kinrow lacks its `numpy` feature",
            _ if is(ZIP) && cfg!(all(feature = "excel", feature = "numpy")) => {
                "a zip file, but no whole xlsx or npz"
            }
            _ if is(ZIP) => "a zip file, and this kinrow lacks its `excel` or `numpy` feature",
            _ => {
                let tables = Self::likely_for_text(input, game, pattern)?;
                return Ok(vec![tables, Vec::from_iter(pattern.cloned().map(Self::Matches))]);
            }
        };
        Err(input.problem(format!("this is {unreadable}; save or unpack the table as CSV")))
    }

    fn likely_for_text(
        input: &Input,
        game: Game,
        pattern: Option<&BoardPattern>,
    ) -> Result<Vec<Self>> {
        let opening = input.opening_lines()?;
        let mut lines = opening.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
        if lines.clone().any(|line| line.to_lowercase().starts_with("@relation")) {
            return Ok(vec![Self::Arff]);
        }
        let first = lines.find(|line| !is_comment(line)).unwrap_or("");
        let start = first.to_owned() + lines.next().unwrap_or("");
        let as_json =
            || Ok(json::likely_shapes(input, &start)?.into_iter().map(Self::Json).collect());
        let mut dialects: Vec<_> = match () {
            () if json::has_objects(&start) => return as_json(),
            () if pgn::tag(first).is_some() => return Ok(vec![Self::Pgn]),
            () if stones::psq_size(first).is_some() => return Ok(vec![Self::Psq]),
            () if stones::opens_sgf(&start) => return Ok(vec![Self::Sgf]),
            () if first.starts_with('[') => as_json()?,
            () => Vec::new(),
        };
        dialects.extend(delimited::likely_delimiters(&opening).map(Self::Delimited));
        if pattern.is_none() {
            dialects.extend(drawn::Drawing::of(&opening, game).map(Self::Drawn));
        }
        // Only as matches do a pattern's further groups become columns.
        dialects.extend(pattern.is_none_or(|it| it.names().len() == 1).then_some(Self::Lines));
        Ok(dialects)
    }

    /// The length of a board's rows, where the format keeps that apart from the cells.
    #[cfg_attr(not(feature = "numpy"), expect(unused_variables, reason = "only arrays do"))]
    pub fn row_length(&self, input: &Input) -> Option<usize> {
        match self {
            #[cfg(feature = "numpy")]
            Self::Npy | Self::Npz => numpy::last_axis(input, matches!(self, Self::Npz)),
            _ => None,
        }
    }

    /// Visits the rows that are not empty.
    pub fn read(
        &self,
        input: &Input,
        game: Game,
        mut visit: impl FnMut(Record) -> Result<()>,
    ) -> Result<Names> {
        let visit: Visit = &mut |line, fields| match fields.len() {
            0 => Ok(()),
            1..=MOST_COLUMNS => visit(Record::new(line, fields, game)),
            _ => Err(too_wide(input, line)),
        };
        match self {
            Self::Delimited(delimiter) => delimited::read(input, *delimiter, visit).map(|()| None),
            Self::Lines => delimited::read(input, 0, visit).map(|()| None),
            Self::Drawn(drawing) => drawing.read(input, visit).map(|()| Some(vec!["board".into()])),
            Self::Matches(pattern) => matches::read(input, pattern, visit).map(Some),
            Self::Pgn => pgn::read(input, visit).map(Some),
            Self::Psq => stones::read_psq(input, visit).map(Some),
            Self::Sgf => stones::read_sgf(input, visit).map(Some),
            Self::Arff => arff::read(input, visit).map(Some),
            Self::Json(shape) => json::read(input, shape, visit),
            #[cfg(feature = "parquet")]
            Self::Parquet => parquet::read(input, visit).map(Some),
            #[cfg(feature = "excel")]
            Self::Sheet(sheet) => sheet.read(input, visit).map(|()| None),
            #[cfg(feature = "numpy")]
            Self::Npy => numpy::read_npy(input, visit),
            #[cfg(feature = "numpy")]
            Self::Npz => numpy::read_npz(input, visit),
        }
    }
}

fn too_wide(input: &Input, line: u64) -> Error {
    input.problem(format!("line {line} has more than 4,096 columns, the limit; cut the table down"))
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Delimited(b',') => "comma-separated",
            Self::Delimited(b';') => "semicolon-separated",
            Self::Delimited(b'\t') => "tab-separated",
            Self::Delimited(b'|') => "bar-separated",
            Self::Delimited(_) => "space-separated",
            Self::Lines => "one field a line",
            Self::Drawn(_) => "drawings, without the lines between them",
            Self::Matches(_) => "the pattern's matches, without the text between them",
            Self::Pgn => "games with tags",
            Self::Psq => "Gomocup's records",
            Self::Sgf => "SGF",
            Self::Arff => "ARFF",
            Self::Json(json::Orientation::Lines) => "JSON Lines",
            Self::Json(json::Orientation::Columns(_)) => "JSON, column by column",
            Self::Json(_) => "JSON",
            #[cfg(feature = "parquet")]
            Self::Parquet => "Parquet",
            #[cfg(feature = "excel")]
            Self::Sheet(sheet) => return sheet.fmt(f),
            #[cfg(feature = "numpy")]
            Self::Npy | Self::Npz => "NumPy's arrays",
        })
    }
}
