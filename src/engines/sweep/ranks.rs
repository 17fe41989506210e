//! The scores of one ply, renumbered from 0 so that four bits hold them in all the large plies.
//!
//! With `n` empty cells there are `n + 1` plies on which a line can end the game, and the full
//! board without a line: `n + 2` ranks, from worst to best for the mover.
//!
//! ```text
//! n = 3     rank 0     1          2         3          4
//! normal    loss in 0  loss in 2  no line   win in 3   win in 1
//! misère    loss in 1  loss in 3  no line   win in 2   win in 0
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::strip::STRIP;
use super::vectors::Vectorised;
use crate::dense::{LANES, Layout, Section};
use crate::game::{Game, Player, Score};
use crate::support::memory::Chunk;

#[derive(Clone, Copy)]
pub(super) struct Ranks {
    game: Game,
    ply: usize,
}

impl Ranks {
    pub fn of(game: Game, ply: usize) -> Self {
        Self { game, ply }
    }

    pub fn mover(self) -> Player {
        self.game.mover_at(self.ply)
    }

    /// Also the best rank of the next ply.
    pub fn empty_cells(self) -> u8 {
        (self.game.last_ply() - self.ply) as u8
    }

    pub fn highest(self) -> u8 {
        self.empty_cells() + 1
    }

    /// There is none under `misere`, and none on the full board.
    pub fn win_at_once(self) -> Option<u8> {
        (!self.game.rules().misere && self.empty_cells() > 0).then(|| self.highest())
    }

    /// That of a mover who faces several threats.
    pub fn loss_in_two(self) -> Option<u8> {
        (!self.game.rules().misere && self.empty_cells() > 1).then_some(1)
    }

    /// The rank of a position that a line has ended.
    pub fn lined(self) -> u8 {
        if self.game.rules().misere { self.highest() } else { 0 }
    }

    /// A parent's rank is this minus the least rank of its children.
    pub fn mirror(self) -> u8 {
        self.empty_cells() + u8::from(!self.game.rules().misere)
    }

    /// The one rank of open positions that lies outside `1..=empty_cells`.
    pub fn outermost(self) -> u8 {
        self.highest() - self.lined()
    }

    /// The score of each rank.
    pub fn scores(self) -> Vec<Score> {
        let after_line = |end: usize| {
            let score = self.game.score_after_line(end);
            if (end - self.ply).is_multiple_of(2) { score } else { -score }
        };
        let mut scores: Vec<Score> = (self.ply..=self.game.last_ply()).map(after_line).collect();
        scores.sort_unstable();
        let without_line = self.game.score_without_line(self.mover());
        scores.insert(scores.partition_point(|&score| score < Score::DRAW), without_line);
        scores
    }
}

/// Turns some ranks into scores, with a shuffle for each sixteen.
pub(super) struct IntoScores<'a>(pub Ranks, pub &'a mut [u8]);

impl Vectorised for IntoScores<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (mut scores, (chunks, rest)) = ([0; 256], self.1.as_chunks_mut());
        scores.iter_mut().zip(self.0.scores()).for_each(|(byte, score)| *byte = score.0 as u8);
        let sixteens = &scores.as_chunks().0[..=usize::from(self.0.highest()) / 16];
        for chunk in chunks {
            let ranks = u8x64::load_array_ref(simd, chunk);
            let mut found = ranks;
            for (first, sixteen) in (0..).step_by(16).zip(sixteens) {
                let table = u8x64::block_splat(u8x16::load_array_ref(simd, sixteen));
                found =
                    ranks.simd_ge(first).select(table.swizzle_dyn_within_blocks(ranks & 15), found);
            }
            found.store_array(chunk);
        }
        rest.iter_mut().for_each(|rank| *rank = scores[usize::from(*rank)]);
    }
}

/// How the rows of a section lie in memory.
///
/// A *span* is twice as many columns as fill a chunk at a byte per entry. It takes two chunks,
/// or one if it is packed: the first half in the low nibbles and the second in the high ones.
#[derive(Clone, Copy, Default)]
pub(super) struct RowShape {
    pub packed: bool,
    pub spans: usize,
    /// The rows, rounded up to whole tiles.
    pub rows: usize,
}

impl RowShape {
    pub fn of(layout: &Layout, section: &Section) -> Self {
        Self {
            packed: Self::is_packed(layout.game, section.ply),
            spans: section.columns.div_ceil(2 * layout.tile_rows()),
            rows: section.rows.next_multiple_of(layout.tile_rows()),
        }
    }

    pub fn is_packed(game: Game, ply: usize) -> bool {
        (game.last_ply() + 2).saturating_sub(ply) <= 16
    }

    pub fn chunks_per_row(self) -> usize {
        if self.packed { self.spans } else { 2 * self.spans }
    }

    /// The chunks of a row that hold one strip of a tile with `side` rows. None beyond the last.
    pub fn strip(self, side: usize, strip: usize) -> Range<usize> {
        let (width, end) = ((STRIP / side) >> u8::from(self.packed), self.chunks_per_row());
        end.min(strip * width)..end.min((strip + 1) * width)
    }

    /// One entry of a row, counted over its columns and their lanes.
    pub fn rank(self, chunks: &[Chunk], row: usize, entry: usize) -> usize {
        let (row, chunk, byte) =
            (&chunks[row * self.chunks_per_row()..], entry / LANES, entry % LANES);
        usize::from(if self.packed {
            row[chunk / 2].0[byte] >> (chunk % 2 * 4) & 0x0f
        } else {
            row[chunk].0[byte]
        })
    }

    /// False only if no entry of the row has `rank`.
    pub fn may_have(self, chunks: &[Chunk], row: usize, rank: u8) -> bool {
        let has = |byte: &u8| {
            if self.packed { (byte & 0x0f == rank) | (byte >> 4 == rank) } else { *byte == rank }
        };
        let row = &chunks[row * self.chunks_per_row()..][..self.chunks_per_row()];
        row.iter().any(|chunk| chunk.0.iter().fold(false, |any, byte| any | has(byte)))
    }

    pub fn chunks(self) -> usize {
        self.rows * self.chunks_per_row()
    }
}
