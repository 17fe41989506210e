//! The frames of a block's result: its blocks of the book, and then its tallies.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{OnDisk, WorkFolder};
use crate::book::Block;
use crate::engines::{BlockId, Count, ExampleOrder, Games, PlyTally};
use crate::game::{Board, Cells, Game, Score};

#[derive(Serialize, Deserialize)]
struct Record {
    /// In format 1 it is the block's.
    #[serde(default)]
    ply: usize,
    /// Each score with its positions and classes.
    scores: Vec<(i8, u64, u64)>,
    lined: (u64, u64),
    /// Its score, and the stones of X and of O.
    longest_win: Option<(i8, u64, u64)>,
    /// Those that end by a line and by a full board, from a sweep that counts them block by block.
    #[serde(default)]
    games: (u128, u128),
}

impl Record {
    fn of(tally: &PlyTally) -> Self {
        let scores = tally.by_score.iter();
        Self {
            ply: tally.ply,
            scores: scores
                .map(|(score, count)| (score.0, count.positions, count.classes))
                .collect(),
            lined: (tally.lined.positions, tally.lined.classes),
            longest_win: tally.longest_win.map(|win| (win.score.0, win.board.x.0, win.board.o.0)),
            games: (tally.games.by_line, tally.games.by_full_board),
        }
    }

    fn into_tally(self, game: Game, examples: &ExampleOrder) -> Option<PlyTally> {
        let Self { ply, scores, lined: (positions, classes), longest_win, games } = self;
        let games = Games { by_line: games.0, by_full_board: games.1 };
        let mut tally =
            PlyTally { lined: Count { positions, classes }, games, ..PlyTally::new(ply) };
        for (score, positions, classes) in scores {
            tally.add(Score(score), Count { positions, classes });
        }
        if let Some((score, x, o)) = longest_win {
            let board = Board { x: Cells(x), o: Cells(o) };
            examples.offer(&mut tally.longest_win, board, Score(score));
        }
        (ply <= game.last_ply()).then_some(tally)
    }
}

/// Format 1 has a single tally, and the book's blocks without their ply, key and count.
impl OnDisk<'_> {
    pub(super) fn encode_tallies(self, tallies: &[PlyTally]) -> Vec<u8> {
        let json = match &tallies.iter().map(Record::of).collect::<Vec<_>>()[..] {
            [single] if self.folder.header.format == 1 => serde_json::to_vec(single),
            all => serde_json::to_vec(all),
        };
        json.expect("plain data has a JSON form")
    }

    pub(super) fn decode_tallies(self, block: BlockId, frame: &[u8]) -> Option<Vec<PlyTally>> {
        let records = match self.folder.header.format {
            1 => vec![Record { ply: block.ply(), ..serde_json::from_slice(frame).ok()? }],
            _ => serde_json::from_slice(frame).ok()?,
        };
        let WorkFolder { header, examples, .. } = self.folder;
        records.into_iter().map(|record| record.into_tally(header.start.game(), examples)).collect()
    }

    /// ```text
    /// | the block's bytes | key: 16 | count: 4 | ply: 1 |
    /// ```
    pub(super) fn encode_book_block(
        self,
        Block { ply, key, count, bytes }: &Block,
    ) -> Cow<'_, [u8]> {
        if self.folder.header.format == 1 {
            return bytes.into();
        }
        [&bytes[..], &key.to_le_bytes(), &(*count as u32).to_le_bytes(), &[*ply as u8]]
            .concat()
            .into()
    }

    /// `number` is the frame's.
    pub(super) fn decode_book_block(
        self,
        block: BlockId,
        number: u64,
        mut frame: Vec<u8>,
    ) -> Option<Block> {
        if self.folder.header.format == 1 {
            return self.sweep.bare_book_block(block, number as usize, frame);
        }
        let (&ply, rest) = frame.split_last()?;
        let (rest, &count) = rest.split_last_chunk()?;
        let (rest, &key) = rest.split_last_chunk()?;
        frame.truncate(rest.len());
        let (key, count) = (u128::from_le_bytes(key), u32::from_le_bytes(count) as usize);
        Some(Block { ply: ply.into(), key, count, bytes: frame })
    }
}
