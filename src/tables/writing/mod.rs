//! Tables as CSV, JSON Lines, Parquet or NumPy. Any thread encodes [`EncodedRows`], and one [`TableWriter`] takes them.

#[cfg(feature = "parquet")]
mod arrow_schema;
#[cfg(feature = "parquet")]
mod carried;
mod column;
mod encode;
#[cfg(feature = "numpy")]
mod npz;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod writer;

use std::path::Path;

pub(crate) use column::{Column, append_names};
pub(crate) use encode::EncodedRows;
pub(crate) use output::Size;
pub use output::{Origin, Output};
pub use writer::Written;
pub(crate) use writer::{Carried, TableWriter};

/// Stands for whatever was not solved in time.
pub(crate) const UNKNOWN: &str = "unknown";

/// The format of a file that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated, with a header.
    Csv,
    /// An object a line.
    JsonLines,
    /// It needs the feature `parquet`.
    Parquet,
    /// NumPy's arrays in a zip file. It needs the feature `numpy`.
    Npz,
    /// A graph for Graphviz. Only a strategy can be written so.
    Dot,
}

impl Format {
    /// The format that a file's extension stands for. Without an extension it is CSV.
    pub fn of_path(path: &Path) -> Option<Self> {
        let Some(extension) = path.extension() else { return Some(Self::Csv) };
        match extension.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "parquet" | "pq" => Some(Self::Parquet),
            "npz" => Some(Self::Npz),
            "dot" | "gv" => Some(Self::Dot),
            _ => None,
        }
    }

    /// The format in which rows have a length.
    pub(crate) fn as_text(self) -> Self {
        if matches!(self, Self::Parquet | Self::Npz) { Self::Csv } else { self }
    }
}
