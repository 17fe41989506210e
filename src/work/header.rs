//! `work.json`, which says what all the blocks of a folder have in common.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::names::{BLOCKS, HEADER};
use super::unsuitable;
use crate::book::Packer;
use crate::engines::sweep::{Codec, Manner, Vectors};
use crate::engines::{Cut, Sweep};
use crate::game::{Game, MOST_JSON_BYTES, Position};
use crate::support::error::{IoContext, Result, quoted};
use crate::support::whole_file::WholeFile;

const MOST_BYTES: u64 = MOST_JSON_BYTES as u64 + (1 << 16);
const PROGRAM: &str = "kinrow";
const FORMAT: u32 = 5;
/// It lacks only [`Codec::Distant`], so other work is still written in it. Earlier ones are converted.
const USUAL_FORMAT: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkHeader {
    pub start: Position,
    pub cut: Cut,
    /// The results of the plies before this one hold their part of the book.
    pub book_end_ply: usize,
    pub compression: i32,
    pub counts_moves: bool,
    /// Whether it is that of a count, and so has no book to speak of.
    pub is_a_count: bool,
    /// If the folder's files are yet to be [converted](super::migration).
    pub(super) earlier: Option<EarlierFormat>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct EarlierFormat {
    pub number: u32,
    /// The header as the checksums of that format have it.
    pub label: String,
}

/// The order of the keys is part of every checksum.
#[derive(Serialize, Deserialize)]
struct HeaderJson {
    program: String,
    format: u32,
    game: Value,
    /// Left out for the game's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(flatten)]
    cut: Map<String, Value>,
    book_end_ply: usize,
    compression: i32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    counts_moves: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_a_count: bool,
}

impl WorkHeader {
    pub fn new(start: Position, cut: Cut, book_end_ply: usize, compression: i32) -> Self {
        Self {
            start,
            cut,
            book_end_ply,
            compression,
            counts_moves: false,
            is_a_count: false,
            earlier: None,
        }
    }

    /// `None` if no work has begun in `folder`.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let (path, mut text) = (folder.join(HEADER), Vec::new());
        if path.is_file() {
            File::open(&path)
                .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut text))
                .cannot("read", &path)?;
        }
        if !text.is_empty() {
            Self::parse(&text).map(Some).map_err(|why| unsuitable(folder, why))
        } else if folder.join(BLOCKS).exists() {
            let why = format!("it has `{BLOCKS}` but no {HEADER}, so it is not kinrow's");
            Err(unsuitable(folder, why))
        } else {
            Ok(None)
        }
    }

    fn parse(text: &[u8]) -> Result<Self, String> {
        let foreign = || format!("its {HEADER} is damaged or not kinrow's");
        let json: Value = serde_json::from_slice(text).map_err(|_| foreign())?;
        if json["program"] != PROGRAM {
            return Err(foreign());
        } else if !(1..=FORMAT).any(|format| json["format"] == format) {
            let found = quoted(&json["format"].to_string());
            return Err(format!(
                "it has format version {found}, and this kinrow reads up to version {FORMAT}"
            ));
        }
        let label = json.to_string() + "\n";
        let HeaderJson {
            format,
            game,
            start,
            cut,
            book_end_ply,
            compression,
            counts_moves,
            is_a_count,
            ..
        } = serde_json::from_value(json).map_err(|_| foreign())?;
        let game = Game::from_json(&game).map_err(|_| foreign())?;
        let start = start.map_or(Ok(game.start()), |start| game.position(&start));
        let start = start.ok().and_then(Position::as_small).ok_or_else(foreign)?;
        let cut = Cut::from_json(start, cut).ok_or_else(foreign)?;
        let is_sound = (start.ply() + 1..=start.game().last_ply() + 1).contains(&book_end_ply);
        let earlier = (format < USUAL_FORMAT).then_some(EarlierFormat { number: format, label });
        is_sound
            .then_some(Self {
                start,
                cut,
                book_end_ply,
                compression,
                counts_moves,
                is_a_count,
                earlier,
            })
            .ok_or_else(foreign)
    }

    /// The sweep that solves its blocks.
    pub fn sweep(&self, vectors: Vectors) -> Arc<dyn Sweep> {
        self.cut.sweep(Manner { vectors, counts_moves: self.counts_moves })
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        WholeFile::create(&folder.join(HEADER))?.fill(self.to_json().as_bytes())
    }

    /// Never in a format that is converted.
    pub(super) fn to_json(&self) -> String {
        let Self { start, book_end_ply, compression, counts_moves, is_a_count, .. } = *self;
        let start = start.shown();
        let (program, game, cut) = (PROGRAM.into(), start.game().to_json(), self.cut.to_json());
        let start = (start.ply() > 0).then(|| start.to_string());
        let is_distant = matches!(self.cut, Cut::Halves(_, Codec::Distant));
        let json = HeaderJson {
            program,
            format: if is_distant { FORMAT } else { USUAL_FORMAT },
            game,
            start,
            cut,
            book_end_ply,
            compression,
            counts_moves,
            is_a_count,
        };
        serde_json::to_string(&json).expect("plain data has a JSON form") + "\n"
    }

    /// `None` for a ply that the book does not have. A full board is never quiet.
    pub(super) fn packer_for(&self, ply: usize) -> Option<Packer> {
        (ply < self.book_end_ply.min(self.start.game().last_ply()))
            .then_some(Packer { level: self.compression })
    }
}
