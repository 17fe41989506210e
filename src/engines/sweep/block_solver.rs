//! Solves a section from the frames of its inputs. Its data is a compressed frame for each stretch.

use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;

use super::block_cache::BlockCache;
use super::codec::{HARDLY_ANY_MATCHES, compress, decompress};
use super::kernel::at_least;
use super::{Longest, SolvedRows, Sweep};
use crate::engines::{BlockId, BlockIo, BlockSolver, BlockSweep, Frames, Pass, PlyTally};
use crate::support::error::Result;
use crate::support::memory::Chunk;
use crate::support::parallel::in_order;
use crate::support::progress::Progress;

pub(super) struct SectionSolver {
    pub sweep: Sweep,
    pub cache: BlockCache,
}

impl BlockSolver for SectionSolver {
    fn solve(
        &mut self,
        block: BlockId,
        io: &mut dyn BlockIo,
        progress: &dyn Progress,
    ) -> Result<Vec<PlyTally>> {
        let Self { sweep, cache } = self;
        let sized = |input| (input, sweep.chunks_in_block(input));
        let inputs: Vec<_> = sweep.inputs(block).into_iter().map(sized).collect();
        cache.fetch(&inputs, |input, chunks| {
            load(sweep, input, &mut *io.open(input)?, chunks, progress)
        })?;
        let (section, packer) = (&sweep.section_of(block), io.packer_for(block.ply()));
        let find = |group| cache.get(BlockId::new(Pass::Backward, section.ply + 1, group));
        let children = sweep.children(section, find);
        sweep.prepare(vec![*section]);

        let solve = |rows: Range<usize>| {
            thread_local!(static CHUNKS: RefCell<Vec<Chunk>> = RefCell::default());
            CHUNKS.with_borrow_mut(|chunks| {
                let chunks = at_least(chunks, sweep.chunks_in_rows(section, rows.len()));
                let solved =
                    sweep.solve_stretch(section, &children, rows, chunks, packer, progress)?;
                Ok((solved, compress(bytemuck::cast_slice(chunks), HARDLY_ANY_MATCHES)?))
            })
        };
        let mut tally = PlyTally::new(section.ply);
        let mut longest: Option<(Longest, Vec<u8>)> = None;
        let take = |(solved, packed): (SolvedRows, Vec<u8>)| {
            tally = std::mem::take(&mut tally).merge(solved.tally);
            if let Some(found) = solved.longest
                && longest.as_ref().is_none_or(|(best, _)| found.0 < best.0)
            {
                longest = Some((found, packed.clone()));
            }
            io.add_data(packed)?;
            solved.blocks.iter().try_for_each(|block| io.add_to_book(block))
        };
        in_order(sweep.layout.stretches(section), solve, take)?;
        if let Some((found, packed)) = longest {
            let mut chunks = Vec::new();
            let chunks = at_least(&mut chunks, sweep.chunks_in_rows(section, found.1.len()));
            assert!(
                decompress(&packed, bytemuck::cast_slice_mut(chunks)),
                "we have just packed it"
            );
            sweep.offer_first(section, chunks, found, &mut tally.longest_win)?;
        }
        Ok(vec![tally])
    }

    fn forget(&mut self, input: BlockId) {
        self.cache.discard(input);
    }
}

fn load(
    sweep: &Sweep,
    block: BlockId,
    frames: &mut dyn Frames,
    chunks: &mut [Chunk],
    progress: &dyn Progress,
) -> Result<()> {
    let section = sweep.section_of(block);
    let stretch = sweep.chunks_in_rows(&section, sweep.layout.stretch_rows(&section));
    let stretches = chunks.chunks_mut(stretch).map(|chunks| (frames.next_frame(), chunks));
    let unpack = |(frame, chunks): (Result<Vec<u8>>, _)| {
        progress
            .step(0)
            .and(frame)
            .map(|frame| decompress(&frame, bytemuck::cast_slice_mut(chunks)))
    };
    let is_sound = stretches.par_bridge().map(unpack).try_reduce(|| true, |a, b| Ok(a && b))?;
    if is_sound { Ok(()) } else { Err(frames.damaged()) }
}
