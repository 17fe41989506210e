//! Solves a section from the frames of its inputs.

use std::cell::RefCell;
use std::ops::Range;

use super::block_cache::BlockCache;
use super::kernel::{Keeps, SCRATCH, at_least};
use super::ranks::Ranks;
use super::undecided::Omitted;
use super::{HalvesSweep, Longest, SolvedRows};
use crate::engines::{BlockId, BlockIo, BlockSolver, BlockSweep, Frames, Pass, PlyTally};
use crate::support::error::Result;
use crate::support::memory::Chunk;
use crate::support::parallel::in_order;
use crate::support::progress::Progress;
use crate::support::tasks;

// The band that a thread has at hand.
thread_local!(static CHUNKS: RefCell<Vec<Chunk>> = RefCell::default());

pub(super) struct SectionSolver {
    pub sweep: HalvesSweep,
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
        let section = &sweep.section_of(block);
        let omitted = Omitted::of(sweep.codec, Ranks::of(sweep.layout.game, section.ply));
        let keeps = Keeps { quiet: io.packer_for(block.ply()), undecided: Some(omitted) };
        let find = |group| cache.get(BlockId::new(Pass::Backward, section.ply + 1, group));
        let children = sweep.children(section, find);
        sweep.prepare([section]);

        let solve = |rows: Range<usize>| {
            CHUNKS.with_borrow_mut(|chunks| {
                let read = if sweep.reads_solved_rows() { rows.len() } else { 0 };
                let chunks = at_least(chunks, sweep.chunks_in_rows(section, read));
                let stretches = sweep.layout.stretches(section, rows.clone()).count();
                let solved = sweep.solve_band(section, &children, rows, chunks, keeps, progress)?;
                let frames = SCRATCH.with_borrow(|kept| {
                    let undecided = kept.undecided[..stretches].iter();
                    undecided.map(|ranks| sweep.frame_of(section, ranks)).collect::<Result<_>>()
                })?;
                Ok((solved, frames))
            })
        };
        let mut tally = PlyTally::new(section.ply);
        let mut longest: Option<(Longest, Vec<Vec<u8>>)> = None;
        let take = |(solved, frames): (SolvedRows, Vec<Vec<u8>>)| {
            tally.absorb(solved.tally);
            if let Some(found) = solved.longest
                && longest.as_ref().is_none_or(|(best, _)| found.0 < best.0)
            {
                longest = Some((found, frames.clone()));
            }
            frames.into_iter().try_for_each(|frame| io.add_data(frame))?;
            solved.packets.iter().try_for_each(|packet| io.add_to_book(packet))
        };
        in_order(sweep.layout.bands(section), solve, take)?;
        if let Some((found, frames)) = longest {
            CHUNKS.with_borrow_mut(|chunks| {
                let chunks = at_least(chunks, sweep.chunks_in_rows(section, found.1.len()));
                assert!(
                    sweep.restore(section, found.1.clone(), &frames, chunks),
                    "we have just made them"
                );
                sweep.offer_first(section, chunks, found, &mut tally.longest_win)
            })?;
        }
        Ok(vec![tally])
    }

    fn forget(&mut self, input: BlockId) {
        self.cache.discard(input);
    }
}

fn load(
    sweep: &HalvesSweep,
    block: BlockId,
    frames: &mut dyn Frames,
    chunks: &mut [Chunk],
    progress: &dyn Progress,
) -> Result<()> {
    let (section, layout) = (&sweep.section_of(block), &sweep.layout);
    let read = |rows: Range<usize>| {
        let stored: Result<Vec<_>> =
            layout.stretches(section, rows.clone()).map(|_| frames.next_frame()).collect();
        (rows, stored)
    };
    let bands =
        layout.bands(section).map(read).zip(chunks.chunks_mut(sweep.chunks_in_band(section)));
    let are_sound = tasks::try_map_lazily(bands, |((rows, stored), chunks)| -> Result<bool> {
        progress.step(0)?;
        Ok(sweep.restore(section, rows, &stored?, chunks))
    })?;
    if are_sound.contains(&false) { Err(frames.damaged()) } else { Ok(()) }
}
