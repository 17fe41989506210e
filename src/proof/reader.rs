//! Reads a proof from its file, a line at a time, and has each step checked.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::checker::Checker;
use super::steps::ProofStep;
use super::{FORMATS, MAGIC, MOST_STEPS, Proved, text};
use crate::game::{Game, MOST_JSON_BYTES, Position, Width, by_width};
use crate::support::error::{Error, IoContext, Result, quoted};
use crate::support::memory::Memory;

const MIB: u64 = 1 << 20;
/// Room for a node that lists all of a player's lines as its needs.
const LONGEST_LINE: u64 = MIB;
/// Room for the description of any game.
const LONGEST_GAME: u64 = 32 * MIB;
const _: () = assert!(LONGEST_GAME > MOST_JSON_BYTES as u64 + 8);
/// Proofs unpack to some 5 to 10 times their size, and a file that is made to fill the memory to 1000.
const MOST_UNPACKING: u64 = 100;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Whether `path` is a file that begins like a proof, of any version.
pub fn is_proof(path: impl AsRef<Path>) -> bool {
    let (path, mut start) = (path.as_ref(), [0; MAGIC.len()]);
    // Looking into a pipe would use it up.
    path.is_file()
        && Reader::open(path).is_ok_and(|mut reader| reader.text.read_exact(&mut start).is_ok())
        && start == MAGIC.as_bytes()
}

/// Checks every step of the proof in a file, without any search.
///
/// A proof with a fault is an [`Error::BadFile`] that names the line and the reason.
/// [`Solver::write_proof`](crate::Solver::write_proof) has an example.
pub fn verify_proof(path: impl AsRef<Path>) -> Result<Proved> {
    verify_proof_within(path, Memory::default())
}

/// Checks a proof within another limit of memory than the default.
pub fn verify_proof_within(path: impl AsRef<Path>, memory: Memory) -> Result<Proved> {
    let mut reader = Reader::open(path.as_ref())?;
    let (position, format) = reader.header()?;
    by_width!(position.game(), W => check_steps::<W>(reader, position, format, memory))
}

fn check_steps<W: Width>(
    mut reader: Reader,
    position: Position,
    format: u8,
    memory: Memory,
) -> Result<Proved> {
    let (mut checker, mut kept) = (Checker::<W>::new(position), 0);
    while reader.advance(LONGEST_LINE)? {
        let step =
            text::parse(&reader.line, &checker.referee).filter(|step| step.format() <= format);
        let step =
            step.ok_or_else(|| reader.fault("this is not a step of a proof of this game"))?;
        kept += checker.bytes_to_keep(&step);
        memory.check(kept, format_args!("the proof up to line {}", reader.number))?;
        checker.accept(&step).map_err(|fault| reader.fault(fault))?;
        if checker.steps() > MOST_STEPS {
            return Err(super::too_many_steps());
        } else if let ProofStep::Claim { winner, within, .. } = step {
            return match reader.advance(LONGEST_LINE)? {
                true => Err(reader.fault("the claim must be the last line")),
                false => Ok(Proved { position, winner, within, steps: checker.steps() }),
            };
        }
    }
    Err(reader.fault("the file ends before its claim"))
}

struct Reader<'a> {
    path: &'a Path,
    text: Box<dyn BufRead>,
    /// The file beneath `text`, which shares its place.
    file: File,
    line: String,
    number: usize,
    /// The bytes of all lines so far, and the most that the file's bytes are known to allow.
    unpacked: u64,
    allowed: u64,
}

impl<'a> Reader<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).cannot("read", path)?;
        let mut bytes = BufReader::new(file.try_clone().cannot("read", path)?);
        let text: Box<dyn BufRead> =
            match bytes.fill_buf().cannot("read", path)?.starts_with(&GZIP_MAGIC) {
                true => Box::new(BufReader::new(MultiGzDecoder::new(bytes))),
                false => Box::new(bytes),
            };
        Ok(Self { path, text, file, line: String::new(), number: 0, unpacked: 0, allowed: 0 })
    }

    fn fault(&self, why: impl std::fmt::Display) -> Error {
        Error::bad_file(self.path, format!("the proof fails on line {}: {why}", self.number))
    }

    /// Reads the next line, if there is one.
    fn advance(&mut self, longest: u64) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        let read = self.text.by_ref().take(longest).read_line(&mut self.line);
        if read.map_err(|why| self.fault(why))? == 0 {
            return Ok(false);
        }
        self.unpacked += self.line.len() as u64;
        if self.unpacked > self.allowed {
            // A pipe has no place.
            let place = self.file.stream_position();
            self.allowed = place.map_or(u64::MAX, |bytes| MIB + MOST_UNPACKING * bytes);
        }
        if self.unpacked > self.allowed {
            return Err(self.fault(format!(
                "it unpacks to over {MOST_UNPACKING} times its size; if that is right, unpack it"
            )));
        }
        let Some(line) = self.line.strip_suffix('\n') else {
            let limit = longest / MIB;
            return Err(self.fault(format!("the line is cut short, or longer than {limit} MiB")));
        };
        self.line.truncate(line.strip_suffix('\r').unwrap_or(line).len());
        Ok(true)
    }

    /// The rest of the next line, which must begin with `key`.
    fn field(&mut self, key: &str, longest: u64) -> Result<String> {
        self.advance(longest)?;
        let rest = self.line.strip_prefix(key).map(str::to_owned);
        rest.ok_or_else(|| self.fault(format!("it should begin with `{}`", key.trim_end())))
    }

    /// Also gives the format.
    fn header(&mut self) -> Result<(Position, u8)> {
        let version = self.field(MAGIC, LONGEST_LINE)?;
        let Some(format) = FORMATS.into_iter().find(|it| it.to_string() == version) else {
            let problem = format!(
                "this proof has format {}, and this kinrow reads 1 to 3; use a newer kinrow",
                quoted(&version)
            );
            return Err(Error::bad_file(self.path, problem));
        };
        let definition = self.field("game ", LONGEST_GAME)?;
        let game = definition.parse::<Game>().map_err(|why| self.fault(why))?;
        self.require_spelling(&definition, game.bare().definition())?;
        if game.is_large() && format == 1 {
            return Err(self.fault("format 1 has no boards of more than 64 cells"));
        }
        let board = self.field("position ", LONGEST_LINE)?;
        let position = game.parse_board(&board).and_then(|board| Position::new(game, board));
        let position = position.map_err(|why| self.fault(why))?;
        self.require_spelling(&board, position)?;
        Ok((position, format))
    }

    /// A proof takes none of the liberties that people may, so that other checkers can be short.
    fn require_spelling(&self, given: &str, read: impl ToString) -> Result<()> {
        match read.to_string() {
            full if full == given => Ok(()),
            full => Err(self.fault(format!("a proof spells this {}", quoted(&full)))),
        }
    }
}
