//! Lines of text, as editors and spreadsheets save them.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use unicode_normalization::{UnicodeNormalization, is_nfkc};

use crate::support::error::{Error, IoContext, Result};
use crate::support::units::grouped;

/// Bytes as UTF-8. A byte-order mark overrides `encoding`, and without either they stay as they are.
pub(crate) fn decoded<R: Read>(
    bytes: R,
    encoding: Option<&'static Encoding>,
) -> DecodeReaderBytes<R, Vec<u8>> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, with lines that end in LF, CRLF or CR.
#[derive(Debug)]
pub struct TextLines<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    name: PathBuf,
    longest: usize,
    number: usize,
    follows_return: bool,
}

impl<R: Read> TextLines<R> {
    /// A line of more than `longest` bytes is an error, so that memory stays bounded. `name` is
    /// what errors call the text.
    pub fn new(source: R, name: &Path, longest: usize) -> Self {
        Self {
            source: BufReader::new(decoded(source, None)),
            name: name.into(),
            longest,
            number: 0,
            follows_return: false,
        }
    }

    /// The next line, without its ending, and its number from 1.
    pub fn next_line(&mut self) -> Result<Option<(usize, String)>> {
        let line = self.next_bytes()?;
        Ok(line.map(|(number, bytes)| (number, String::from_utf8_lossy(&bytes).into_owned())))
    }

    /// For a reader that must not lose bytes which are no UTF-8.
    pub(crate) fn next_bytes(&mut self) -> Result<Option<(usize, Vec<u8>)>> {
        let mut line = Vec::new();
        loop {
            let buffered = self.source.fill_buf().cannot("read", &self.name)?;
            if std::mem::take(&mut self.follows_return) && buffered.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            if buffered.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let end = buffered.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            line.extend_from_slice(&buffered[..end.unwrap_or(buffered.len())]);
            self.follows_return = end.is_some_and(|end| buffered[end] == b'\r');
            let used = end.map_or(buffered.len(), |end| end + 1);
            self.source.consume(used);
            if line.len() > self.longest {
                let (number, longest) = (self.number + 1, grouped(self.longest as u64));
                let problem = format!(
                    "line {number} is longer than {longest} bytes, the limit; is this the right file?"
                );
                return Err(Error::bad_file(&self.name, problem));
            }
            if end.is_some() || used == 0 {
                self.number += 1;
                return Ok(Some((self.number, line)));
            }
        }
    }
}

/// Cells as one field: `0 4 8`.
pub(crate) fn spaced(cells: impl Iterator<Item = usize>) -> String {
    cells.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
}

/// Full-width `４Ｘ` as `4X`, and the `…` of a word processor as three dots.
pub(crate) fn as_typed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc(text) { text.into() } else { text.nfkc().collect() }
}

/// Whether a spreadsheet would run this field.
pub(crate) fn is_formula(text: &str) -> bool {
    let trimmed = text.trim();
    // Also with a decimal comma or a per cent sign: -0,9 and -1.234,5 and -5%.
    let is_number = || {
        let digits = trimmed.strip_suffix('%').unwrap_or(trimmed).replace([',', '.'], "");
        digits.parse::<f64>().is_ok() && digits.contains(|letter: char| letter.is_ascii_digit())
    };
    trimmed.starts_with(['=', '+', '-', '@']) && trimmed.len() > 1 && !is_number()
}

/// A field of CSV. A formula gets a `'` first.
pub(crate) fn for_spreadsheets(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        csv_field(&format!("'{text}")).into_owned().into()
    } else {
        csv_field(text)
    }
}

pub(crate) fn csv_field(text: &str) -> Cow<'_, str> {
    // Spreadsheets in some countries also part fields at these, which could bare a formula.
    match text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t')) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text.into(),
    }
}

/// Text as it must stand in a page.
#[cfg(feature = "charts")]
pub(crate) fn for_pages(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
