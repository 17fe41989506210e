//! How the ranks of a block become frames, one for each stretch, and come back from them.

use std::ops::Range;

use super::codec::HARDLY_ANY_MATCHES;
use super::ranks::{Ranks, RowShape};
use super::undecided::{Restore, shares_by_ply, to_nibbles};
use super::{Codec, HalvesSweep};
use crate::dense::{Section, Tile};
use crate::engines::BlockId;
use crate::game::set_bits;
use crate::support::error::Result;
use crate::support::memory::Chunk;

/// Compression shrinks the large plies at least this many times. It errs low, since a disk that
/// fills up costs more than one that is not used.
const PACKING: f64 = 2.0;

impl HalvesSweep {
    /// About how much of a ply's bytes in memory the disk has to hold.
    pub(super) fn stored_share(&self, ply: usize) -> f64 {
        let start = self.layout.subgame().start;
        let undecided =
            self.undecided.get_or_init(|| shares_by_ply(start, self.codec))[ply - start.ply()];
        if self.codec == Codec::Plain { undecided } else { undecided / PACKING }
    }

    /// The frame of a stretch that has these [undecided](super::undecided) ranks.
    pub(super) fn frame_of(&self, section: &Section, undecided: &[u8]) -> Result<Vec<u8>> {
        let is_packed = RowShape::is_packed(self.layout.game, section.ply);
        let stored = if is_packed { to_nibbles(undecided) } else { undecided.to_vec() };
        self.codec.pack(stored, HARDLY_ANY_MATCHES)
    }

    /// Fills `chunks` with the `rows` of a band. Tells whether its `frames` were sound.
    pub(super) fn restore(
        &self,
        section: &Section,
        rows: Range<usize>,
        frames: &[Vec<u8>],
        chunks: &mut [Chunk],
    ) -> bool {
        let stored: Option<Vec<_>> = frames.iter().map(|frame| self.codec.unpack(frame)).collect();
        let Some(stored) = stored.as_deref() else { return false };
        let Self { ref layout, codec, .. } = *self;
        self.manner.vectors.run(Restore { layout, section, rows, codec, stored, chunks })
    }

    /// The section of a block, and the rows of the stretch with this `number`.
    pub fn stretch(&self, block: BlockId, number: usize) -> Option<(Section, Range<usize>)> {
        let section = self.section_of(block);
        Some((section, self.layout.stretches(&section, 0..section.rows).nth(number)?))
    }

    /// Converts a `frame` of a format before the fourth, which has every rank of the stretch as it
    /// lies in memory. `None` if it makes no sense.
    pub fn convert(&self, block: BlockId, number: usize, frame: &[u8]) -> Option<Vec<u8>> {
        let (layout, (section, rows)) = (&self.layout, self.stretch(block, number)?);
        let bytes = Codec::Compressed.unpack(frame)?;
        let chunks: Vec<_> = bytes.as_chunks().0.iter().copied().map(Chunk).collect();
        if chunks.len() != self.chunks_in_rows(&section, rows.len()) {
            return None;
        }
        let (shape, symmetries) = (RowShape::of(layout, &section), layout.symmetries());
        let at_once = Ranks::of(layout.game, section.ply).win_at_once();
        let (mut tile, mut undecided) = (Tile::new(layout, &section), Vec::new());
        for tile_rows in layout.tiles(rows.clone()) {
            let first = tile_rows.start - rows.start;
            tile.load(tile_rows);
            for (column, &key) in tile.columns.iter().enumerate() {
                let ranks = set_bits(tile.lanes() & !tile.masks().lined(key)).map(|lane| {
                    let entry = column * symmetries + lane % symmetries;
                    shape.rank(&chunks, first + lane / symmetries, entry) as u8
                });
                undecided.extend(ranks.filter(|&rank| Some(rank) != at_once));
            }
        }
        self.frame_of(&section, &undecided).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dense::{LANES, Split};
    use crate::engines::sweep::{Manner, Vectors};
    use crate::game::Game;

    #[test]
    fn a_frame_of_the_wrong_length_is_not_sound() {
        let split = Split::even("3x4k3".parse::<Game>().unwrap().start()).unwrap();
        let sweep = HalvesSweep::new(split, Codec::Plain, Manner::plain(Vectors::Portable));
        for section in sweep.layout.sections(6) {
            let mut chunks = vec![Chunk([0; LANES]); sweep.chunks_in_rows(&section, section.rows)];
            let is_sound = |&len: &usize| {
                sweep.restore(&section, 0..section.rows, &[vec![0; len]], &mut chunks)
            };
            let lengths = 0..=sweep.layout.entries(&section) as usize;
            assert_eq!(lengths.filter(is_sound).count(), 1, "{section:?}");
        }
    }
}
