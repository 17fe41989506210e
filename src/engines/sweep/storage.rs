//! How the ranks of a block become frames, one for each stretch, and come back from them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Sweep;
use super::codec::{HARDLY_ANY_MATCHES, compress, decompress, decompress_at_most};
use super::ranks::Shape;
use super::undecided::{Restore, shares_by_ply, to_nibbles};
use crate::dense::Section;
use crate::support::error::Result;
use crate::support::memory::Chunk;

/// With more entries than this the disk is the limit, and with fewer the processor.
const COMPRESSED_FROM: u64 = 100_000_000_000;

/// Compression shrinks the large plies at least this many times. It errs low, since a disk that
/// fills up costs more than one that is not used.
const PACKING: f64 = 2.0;

/// Which ranks a work folder holds, and in what form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Storage {
    /// All of them, compressed. It is what a header means that says nothing.
    #[default]
    All,
    /// Those that the lines do [not give away](super::undecided).
    Undecided,
    UndecidedCompressed,
}

impl Storage {
    pub(super) fn for_entries(entries: u64) -> Self {
        if entries > COMPRESSED_FROM { Self::UndecidedCompressed } else { Self::Undecided }
    }
}

impl Sweep {
    /// About how much of a ply's bytes in memory the disk has to hold.
    pub(super) fn stored_share(&self, ply: usize) -> f64 {
        let start = self.layout.subgame().start;
        let undecided = || self.undecided.get_or_init(|| shares_by_ply(start))[ply - start.ply()];
        match self.storage {
            Storage::All => 1.0 / PACKING,
            Storage::Undecided => undecided(),
            Storage::UndecidedCompressed => undecided() / PACKING,
        }
    }

    /// The frames of a band that the kernel has just `solved`, leaving its `undecided` ranks.
    pub(super) fn to_frames(
        &self,
        section: &Section,
        solved: &[Chunk],
        undecided: &[Vec<u8>],
    ) -> Result<Vec<Vec<u8>>> {
        let is_packed = Shape::is_packed(self.layout.game, section.ply);
        let stored = |ranks: &[u8]| if is_packed { to_nibbles(ranks) } else { ranks.to_vec() };
        let frame = |(chunks, ranks): (&[Chunk], &Vec<u8>)| match self.storage {
            Storage::All => compress(bytemuck::cast_slice(chunks), HARDLY_ANY_MATCHES),
            Storage::Undecided => Ok(stored(ranks)),
            Storage::UndecidedCompressed => compress(&stored(ranks), HARDLY_ANY_MATCHES),
        };
        solved.chunks(self.chunks_in_stretch(section)).zip(undecided).map(frame).collect()
    }

    /// Fills `chunks` with the `rows` of a band. Tells whether its `frames` were sound.
    pub(super) fn restore(
        &self,
        section: &Section,
        rows: Range<usize>,
        frames: Vec<Vec<u8>>,
        chunks: &mut [Chunk],
    ) -> Result<bool> {
        let (layout, stretch) = (&self.layout, self.chunks_in_stretch(section));
        let stored = match self.storage {
            Storage::All => {
                let mut stretches = frames.iter().zip(chunks.chunks_mut(stretch));
                return Ok(stretches
                    .all(|(frame, chunks)| decompress(frame, bytemuck::cast_slice_mut(chunks))));
            }
            Storage::Undecided => Some(frames),
            Storage::UndecidedCompressed => {
                let most = stretch * size_of::<Chunk>();
                frames.iter().map(|frame| decompress_at_most(frame, most)).collect()
            }
        };
        let Some(stored) = stored.as_deref() else { return Ok(false) };
        self.vectors.try_run(Restore { layout, section, rows, stored, chunks })
    }

    fn chunks_in_stretch(&self, section: &Section) -> usize {
        self.chunks_in_rows(section, self.layout.stretch_rows(section))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dense::{LANES, Split};
    use crate::engines::sweep::Vectors;
    use crate::game::Game;

    #[test]
    fn a_frame_of_the_wrong_length_is_not_sound() {
        let split = Split::even("3x4k3".parse::<Game>().unwrap().start()).unwrap();
        let sweep = Sweep::new(split, Vectors::Portable).stored_as(Storage::Undecided);
        for section in sweep.layout.sections(6) {
            let mut chunks = vec![Chunk([0; LANES]); sweep.chunks_in_rows(&section, section.rows)];
            let is_sound = |&len: &usize| {
                sweep.restore(&section, 0..section.rows, vec![vec![0; len]], &mut chunks).unwrap()
            };
            let lengths = 0..=sweep.layout.entries(&section) as usize;
            assert_eq!(lengths.filter(is_sound).count(), 1, "{section:?}");
        }
    }
}
