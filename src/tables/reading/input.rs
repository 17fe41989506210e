//! A file that can be read more than once: as bytes, as text or as lines.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::record::MOST_ROW_BYTES;
use crate::support::error::{Error, IoContext, Result};
use crate::support::memory::Memory;
use crate::support::progress::Progress;
use crate::support::text::{TextLines, decoded};
use crate::support::units::Bytes;

/// How much of a file decides its format.
const OPENING_BYTES: u64 = 1 << 16;

/// Beyond this size a gzip may unpack to [`MOST_PACKING`] times its own, which real tables do not reach.
const SMALL_GZIP_BYTES: u64 = 1 << 30;
const MOST_PACKING: u64 = 50;

pub(super) const GZIP: &[u8] = b"\x1f\x8b";
pub(super) const NPY: &[u8] = b"\x93NUMPY";
pub(super) const PARQUET: &[u8] = b"PAR1";
pub(super) const ZIP: &[u8] = b"PK\x03\x04";

pub(super) struct Input {
    file: File,
    name: PathBuf,
    encoding: OnceLock<Option<&'static Encoding>>,
    /// The limit of memory, and the most that a format has had to hold.
    memory: u64,
    held: AtomicU64,
    /// Whether a record of a game is to give a row for each of its positions.
    pub every_position: bool,
}

impl Input {
    fn new(file: File, name: &Path) -> Self {
        let (encoding, held) = Default::default();
        Self {
            file,
            name: name.into(),
            encoding,
            memory: Memory::DEFAULT,
            held,
            every_position: false,
        }
    }

    pub fn open(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let file = File::open(path).cannot("read", path)?;
        match file.metadata().cannot("read", path)?.is_file() {
            true => Self::new(file, path).within_limit(),
            false => Self::copy_of(file, path, progress),
        }
    }

    /// Keeps a pipe's bytes in a file without a name.
    pub fn copy_of(mut pipe: impl Read, name: &Path, progress: &dyn Progress) -> Result<Self> {
        let folder = std::env::temp_dir();
        let file = tempfile::tempfile().cannot("write in", &folder)?;
        let this = Self::new(file, name);
        let mut chunk = this.opening(&mut pipe)?;
        let is_text = ![GZIP, NPY, PARQUET, ZIP].iter().any(|magic| chunk.starts_with(magic));
        let mut in_line = 0;
        while !chunk.is_empty() {
            progress.step(0)?;
            (&this.file).write_all(&chunk).cannot("write in", &folder)?;
            // JSON needs no lines, but it has commas.
            let has_break = chunk.iter().any(|byte| b"\n\r,".contains(byte));
            in_line = if has_break { 0 } else { in_line + chunk.len() };
            if is_text && in_line > 2 * MOST_ROW_BYTES {
                return Err(this.row_too_long());
            }
            // At a terminal, to read on after the end would wait for another.
            if chunk.len() < OPENING_BYTES as usize {
                break;
            }
            chunk = this.opening(&mut pipe)?;
        }
        this.within_limit()
    }

    /// Refuses a small gzip with a vast content, before anything is spent on parsing it.
    fn within_limit(self) -> Result<Self> {
        /// No packing of this kind does better.
        const BEST_PACKING: u64 = 1032;
        let stored = self.file.metadata().cannot("read", &self.name)?.len();
        let limit = SMALL_GZIP_BYTES.max(MOST_PACKING * stored);
        if BEST_PACKING * stored > limit && self.is_gzip()? {
            let mut bytes = BufReader::with_capacity(1 << 20, self.bytes()?.take(limit + 1));
            if io::copy(&mut bytes, &mut io::sink()).cannot("read", &self.name)? > limit {
                return Err(self.problem(
                    "it unpacks to more than 1 GiB and 50 times its size, the limit; if it is \
                     the right file, unpack it first",
                ));
            }
        }
        Ok(self)
    }

    pub fn with_memory(self, bytes: Option<u64>) -> Self {
        Self { memory: bytes.unwrap_or(self.memory), ..self }
    }

    /// For a format that has no whole row before its end. It may take a quarter of the limit, and
    /// as much again while it grows or is turned. Fails with the reason.
    pub fn hold(&self, bytes: u64) -> Result<(), String> {
        if bytes > self.memory / 4 {
            return Err(format!(
                "it would be held in memory, and take over a quarter of the limit of {}",
                Bytes(self.memory)
            ));
        }
        self.held.fetch_max(2 * bytes, Relaxed);
        Ok(())
    }

    /// The most that reading it has taken.
    pub fn held(&self) -> u64 {
        self.held.load(Relaxed)
    }

    pub fn is_gzip(&self) -> Result<bool> {
        Ok(self.opening(self.stored())?.starts_with(GZIP))
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn problem(&self, problem: impl Into<String>) -> Error {
        Error::bad_file(&self.name, problem)
    }

    pub fn row_too_long(&self) -> Error {
        self.problem("a row is longer than 1 MiB, the limit; is a quote left open, or is this the wrong file?")
    }

    /// The file as it is stored.
    pub fn stored(&self) -> Stored<'_> {
        Stored { file: &self.file, at: 0 }
    }

    /// The file's content, unpacked if it is gzip.
    pub fn bytes(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self.is_gzip()? {
            true => Box::new(MultiGzDecoder::new(self.stored())),
            false => Box::new(self.stored()),
        })
    }

    /// The bytes as UTF-8. Those of a file in UTF-8 pass unchecked.
    pub fn text(&self) -> Result<impl Read> {
        let encoding = self.encoding.get().map_or_else(|| self.guess_encoding(), |&it| Ok(it))?;
        Ok(decoded(self.bytes()?, *self.encoding.get_or_init(|| encoding)))
    }

    /// The encoding of the text, if that had to be guessed.
    pub fn old_encoding(&self) -> Option<&'static str> {
        self.encoding.get().copied().flatten().map(Encoding::name)
    }

    /// The lines and their numbers, without the marks that editors hide in them.
    pub fn lines(&self) -> Result<impl Iterator<Item = Result<(u64, String)>>> {
        let mut lines = TextLines::new(self.text()?, &self.name, MOST_ROW_BYTES);
        Ok(std::iter::from_fn(move || lines.next_bytes().transpose()).map(|line| {
            let (number, bytes) = line?;
            let line = String::from_utf8(bytes).map_err(|_| self.changes_encoding(number))?;
            Ok((number as u64, bare(line)))
        }))
    }

    pub fn changes_encoding(&self, line: usize) -> Error {
        self.problem(format!("line {line} is not UTF-8, as those before it are; save all as UTF-8"))
    }

    /// Enough lines to tell the format. The last may be cut short.
    pub fn opening_lines(&self) -> Result<Vec<String>> {
        let mut lines = TextLines::new(self.text()?.take(OPENING_BYTES), &self.name, usize::MAX);
        std::iter::from_fn(|| lines.next_line().transpose()).map(|it| Ok(bare(it?.1))).collect()
    }

    pub fn opening(&self, reader: impl Read) -> Result<Vec<u8>> {
        let mut opening = Vec::new();
        reader.take(OPENING_BYTES).read_to_end(&mut opening).cannot("read", &self.name)?;
        Ok(opening)
    }

    /// The library's guess, once it has seen text that is not ASCII. `None` for UTF-8.
    #[cfg(feature = "encodings")]
    fn guess_encoding(&self) -> Result<Option<&'static Encoding>> {
        use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let (mut bytes, mut telling_chunks) = (decoded(self.bytes()?, None), 0);
        // The first such chunk may end with the first such byte.
        while telling_chunks < 2 {
            let chunk = self.opening(&mut bytes)?;
            let is_last = chunk.len() < OPENING_BYTES as usize;
            telling_chunks += u8::from(detector.feed(&chunk, is_last)) + 2 * u8::from(is_last);
        }
        Ok(Some(detector.guess(None, Utf8Detection::Allow)).filter(|&it| it != encoding_rs::UTF_8))
    }

    #[cfg(not(feature = "encodings"))]
    fn guess_encoding(&self) -> Result<Option<&'static Encoding>> {
        Ok(None)
    }
}

/// Files that were joined have several byte-order marks, and some end in Ctrl-Z.
fn bare(line: String) -> String {
    match line.as_str() {
        "\x1a" => String::new(),
        _ if line.is_ascii() => line,
        _ => line.replace('\u{feff}', ""),
    }
}

/// A reader with a place of its own in the file, so that several can take turns.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub file: &'a File,
    at: u64,
}

impl Read for Stored<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.at))?;
        self.file.read(buffer).inspect(|&len| self.at += len as u64)
    }
}

impl Seek for Stored<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(SeekFrom::Start(self.at))?;
        self.file.seek(to).inspect(|&at| self.at = at)
    }
}
