//! Makes a file of rows: its header, its encoding, and the count of what went into it.

use std::fs::File;
use std::path::PathBuf;

use super::{Column, EncodedRows, Format, Output};
use crate::support::error::{Error, Result};

/// What an export has written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// All rows, not counting a header.
    pub rows: u64,
    /// Those of them that are marked `unknown`, since the time limit was not enough.
    pub unknown: u64,
}

/// A user's Parquet file, whose columns go after ours, row for row and with their types.
#[cfg_attr(not(feature = "parquet"), allow(dead_code, reason = "there is then no such file"))]
pub(crate) struct Carried {
    pub file: File,
    pub path: PathBuf,
    /// What its columns are to be called.
    pub names: Vec<String>,
}

pub(crate) struct TableWriter<'a> {
    output: Output<'a>,
    encoding: Encoding,
    written: Written,
    guarded: u64,
}

enum Encoding {
    /// The header is held back until there are rows, so that a failure at the start prints nothing.
    Text { header: Vec<u8> },
    /// With the path of any file that it carries over.
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::Encoder>, PathBuf),
    #[cfg(feature = "numpy")]
    Npz(super::npz::Encoder),
}

#[cfg(feature = "parquet")]
fn not_carried(path: &std::path::Path, why: parquet::errors::ParquetError) -> Error {
    Error::bad_file(
        path,
        format!("its columns cannot be copied ({why}); write CSV or JSON Lines instead"),
    )
}

impl<'a> TableWriter<'a> {
    pub fn new(columns: &[Column], output: Output<'a>) -> Result<Self> {
        Self::carrying(columns, None, output)
    }

    pub fn carrying(
        columns: &[Column],
        carried: Option<Carried>,
        output: Output<'a>,
    ) -> Result<Self> {
        let mut header = EncodedRows::new(Format::Csv, columns);
        let encoding = match (output.format(), carried) {
            (Format::Csv, _) => {
                columns.iter().for_each(|column| header.foreign(&column.name));
                Encoding::Text { header: std::mem::take(&mut header.bytes) }
            }
            (Format::JsonLines, _) => Encoding::Text { header: Vec::new() },
            #[cfg(feature = "parquet")]
            (Format::Parquet, carried) => {
                let path = carried.as_ref().map(|it| it.path.clone()).unwrap_or_default();
                let carrier =
                    carried.map(|it| super::carried::Carrier::new(it.file, it.names)).transpose();
                let encoder = carrier.and_then(|it| {
                    super::parquet::Encoder::new(columns, it, output.origin.as_ref())
                });
                Encoding::Parquet(encoder.map_err(|why| not_carried(&path, why))?.into(), path)
            }
            #[cfg(not(feature = "parquet"))]
            (Format::Parquet, _) => return Err(Error::without_feature("parquet")),
            #[cfg(feature = "numpy")]
            (Format::Npz, _) => Encoding::Npz(super::npz::Encoder::new(columns)?),
            #[cfg(not(feature = "numpy"))]
            (Format::Npz, _) => return Err(Error::without_feature("numpy")),
            (Format::Dot, _) => {
                return Err(Error::InvalidOptions("only a strategy can be drawn".into()));
            }
        };
        Ok(Self { output, encoding, guarded: header.guarded as u64, written: Written::default() })
    }

    pub fn format(&self) -> Format {
        self.output.format()
    }

    /// The fields so far that got a `'`, so that no spreadsheet runs them.
    pub fn guarded(&self) -> u64 {
        self.guarded
    }

    pub fn add(&mut self, rows: EncodedRows) -> Result<()> {
        self.written.rows += rows.len() as u64;
        self.guarded += rows.guarded as u64;
        self.written.unknown += rows.unknown as u64;
        match &mut self.encoding {
            Encoding::Text { header } => {
                self.output.write(&std::mem::take(header))?;
                self.output.write(&rows.bytes)
            }
            #[cfg(feature = "parquet")]
            Encoding::Parquet(encoder, path) => {
                self.output.write(&encoder.add(&rows).map_err(|why| not_carried(path, why))?)
            }
            #[cfg(feature = "numpy")]
            Encoding::Npz(encoder) => encoder.add(&rows.bytes),
        }
    }

    pub fn finish(mut self) -> Result<Written> {
        match self.encoding {
            Encoding::Text { header } => self.output.write(&header),
            #[cfg(feature = "parquet")]
            Encoding::Parquet(encoder, path) => {
                self.output.write(&encoder.finish().map_err(|why| not_carried(&path, why))?)
            }
            #[cfg(feature = "numpy")]
            Encoding::Npz(encoder) => encoder.finish(&mut self.output),
        }?;
        self.output.finish().map(|()| self.written)
    }
}
