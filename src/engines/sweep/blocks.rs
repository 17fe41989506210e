//! The sweep in blocks: each section is one.

use std::ops::RangeInclusive;

use super::HalvesSweep;
use super::block_cache::BlockCache;
use super::block_solver::SectionSolver;
use super::ranks::RowShape;
use crate::dense::Section;
use crate::engines::{BlockId, BlockSolver, BlockSweep, Cut, Pass};
use crate::support::error::Result;
use crate::support::memory::Chunk;
use crate::support::parallel::MOST_WAITING_PER_THREAD;

fn bytes(chunks: usize) -> u64 {
    (chunks * size_of::<Chunk>()) as u64
}

fn id(section: &Section) -> BlockId {
    BlockId::new(Pass::Backward, section.ply, section.row_group)
}

impl HalvesSweep {
    pub(super) fn section_of(&self, block: BlockId) -> Section {
        self.layout.section(block.ply(), block.group()).expect("it is one of our blocks")
    }

    /// Rows are stored in whole tiles.
    pub(super) fn chunks_in_rows(&self, section: &Section, rows: usize) -> usize {
        RowShape::of(&self.layout, &Section { rows, ..*section }).chunks()
    }

    pub(super) fn chunks_in_band(&self, section: &Section) -> usize {
        self.chunks_in_rows(section, self.layout.band_rows(section))
    }

    pub(super) fn chunks_in_block(&self, block: BlockId) -> usize {
        RowShape::of(&self.layout, &self.section_of(block)).chunks()
    }

    /// The bytes that a solver takes beside its cache, and those that the cache may have.
    fn overhead_and_cache(&self, threads: usize) -> (u64, RangeInclusive<u64>) {
        let layout = &self.layout;
        let (mut band, mut largest, mut inputs) = (0, 0, 0);
        for section in layout.plies().flat_map(|ply| layout.sections(ply)) {
            let chunks = RowShape::of(layout, &section).chunks();
            (band, largest) =
                (band.max(self.chunks_in_band(&section).min(chunks)), largest.max(chunks));
            let sizes = self.inputs(id(&section)).into_iter().map(|id| self.chunks_in_block(id));
            inputs = inputs.max(sizes.sum());
        }
        // Solved bands wait for their turn to be written, and may not have shrunk at all. Each
        // thread also has one at hand, and its undecided ranks at a byte each.
        let waiting = largest.min(threads * MOST_WAITING_PER_THREAD * band) + threads * 3 * band;
        // An input is wanted again when the mover's count in some set has gone up by one. The blocks
        // in between have all the counts of the later sets, but most are small. So as a rule of
        // thumb each set doubles what is worth holding, and a quarter more makes up for gaps.
        let useful = (largest << layout.split.row_sets().len()) * 5 / 4;
        (self.overhead(threads) + bytes(waiting), bytes(inputs)..=bytes(useful.max(inputs)))
    }
}

impl BlockSweep for HalvesSweep {
    fn cut(&self) -> Cut {
        Cut::Halves(self.layout.split.clone(), self.codec)
    }

    /// A move leaves the opponent's stones as they are. So blocks that differ in those share no
    /// input, and taking the others together reads each input only once.
    fn blocks(&self) -> Vec<BlockId> {
        let of_ply = |ply| {
            let mut blocks: Vec<_> =
                self.layout.sections(ply).map(|section| id(&section)).collect();
            let opponent = self.layout.game.mover_at(ply + 1);
            blocks.sort_by_cached_key(|block| self.layout.rows.share_of(block.group(), opponent));
            blocks
        };
        self.layout.plies().rev().flat_map(of_ply).collect()
    }

    /// The blocks that its moves lead to: one for the column half, and one for each set.
    fn inputs(&self, block: BlockId) -> Vec<BlockId> {
        let (ply, group) = (block.ply(), block.group());
        let after = self.layout.rows.groups_after(group, self.layout.game.mover_at(ply)).flatten();
        let sections = [group].into_iter().chain(after);
        sections.filter_map(|group| self.layout.section(ply + 1, group).as_ref().map(id)).collect()
    }

    fn entries_of(&self, block: BlockId) -> u64 {
        self.layout.entries(&self.section_of(block))
    }

    fn stored_bytes(&self, block: BlockId) -> u64 {
        (bytes(self.chunks_in_block(block)) as f64 * self.stored_share(block.ply())) as u64
    }

    fn solver_memory(&self, threads: usize) -> RangeInclusive<u64> {
        let (overhead, cache) = self.overhead_and_cache(threads);
        overhead + cache.start()..=overhead + cache.end()
    }

    fn solver(&self, memory: u64) -> Result<Box<dyn BlockSolver>> {
        let (overhead, cache) = self.overhead_and_cache(rayon::current_num_threads());
        let cache = memory.saturating_sub(overhead).clamp(*cache.start(), *cache.end());
        let cache = BlockCache::new(cache as usize / size_of::<Chunk>())?;
        // A layout lists its fillings on first use, so a second one costs little.
        let sweep = Self::new(self.layout.split.clone(), self.codec, self.manner);
        Ok(Box::new(SectionSolver { sweep, cache }))
    }

    fn class_weight(&self) -> u64 {
        self.outside.class_weight(&self.layout)
    }
}
