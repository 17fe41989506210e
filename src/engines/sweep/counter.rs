//! Counts the classes of some rows by rank.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::histogram::{self, Histogram};
use super::ranks::Ranks;
use super::strip::STRIP;
use super::vectors::{load, not_inlined, select, store};
use crate::dense::{ColumnKey, Masks, Tile};
use crate::engines::{Count, PlyTally};
use crate::game::set_bits;
use crate::support::memory::Chunk;

pub(super) struct Counter {
    ranks: Ranks,
    /// They cover the ranks from 1 to the number of empty cells; the other two follow from
    /// `open` and `finished`.
    histograms: Vec<Histogram>,
    /// Columns as they were, while some of their lanes are hidden from the histograms.
    hidden: Vec<Chunk>,
    pub open: u64,
    pub finished: u64,
    /// By rank, the classes that are smaller than the number of symmetries.
    symmetric: Vec<Count>,
}

/// A bit for each column of a strip in which some lane neither has a line nor counts as a class.
/// Most have none, unless one of the rows is symmetric.
pub(super) type Irregular = [u64; STRIP / 64];

impl Counter {
    pub fn new(ranks: Ranks) -> Self {
        let highest = ranks.highest();
        let histograms =
            (1..highest).step_by(8).map(|first| Histogram::new(first, highest)).collect();
        let symmetric = vec![Count::default(); usize::from(highest) + 1];
        Self { ranks, histograms, hidden: Vec::new(), open: 0, finished: 0, symmetric }
    }

    /// Lanes that are not to be counted must hold the rank of a line, or 0.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, ranks: &[Chunk]) {
        for histogram in &mut self.histograms {
            not_inlined(
                simd,
                #[inline(always)]
                || histogram.add(simd, ranks),
            );
        }
    }

    /// Counts the open and the finished classes of a strip, and notes each column's `lined` lanes.
    #[inline(always)]
    pub fn count_lanes(
        &mut self,
        masks: Masks,
        keys: &[ColumnKey],
        lined: &mut [u64],
    ) -> Irregular {
        let (mut counted, mut finished, mut irregular) = (0, 0, Irregular::default());
        for ((keys, lined), irregular) in
            keys.chunks(64).zip(lined.chunks_mut(64)).zip(&mut irregular)
        {
            for (&key, lined) in keys.iter().zip(lined).rev() {
                let (first, reached) = (masks.classes(key).first, masks.reached(key));
                *lined = masks.lined(key);
                counted += u64::from((first & reached).count_ones());
                finished += u64::from((first & reached & *lined).count_ones());
                *irregular = 2 * *irregular + u64::from(first & (reached | *lined) != !0);
            }
        }
        self.open += counted - finished;
        self.finished += finished;
        irregular
    }

    /// Counts the `ranks` of the same strip, which has room for [`STRIP`] columns.
    #[inline(always)]
    pub fn count_ranks<S: Simd>(
        &mut self,
        simd: S,
        tile: &Tile,
        keys: &[ColumnKey],
        irregular: Irregular,
        ranks: &mut [Chunk],
    ) {
        let words = irregular.into_iter().enumerate();
        let irregular =
            words.flat_map(|(word, bits)| set_bits(bits).map(move |bit| 64 * word + bit));
        let (masks, lined) = (tile.masks(), u8x64::splat(simd, self.ranks.lined()));
        self.hidden.clear();
        for column in irregular.clone() {
            let (key, ranks) = (keys[column], &mut ranks[column]);
            let (classes, reached) = (masks.classes(key), masks.reached(key));
            for lane in set_bits(classes.symmetric & reached) {
                self.symmetric[usize::from(ranks.0[lane])] +=
                    Count::class_of(tile.class_size(key, lane));
            }
            self.hidden.push(*ranks);
            store(select(classes.first & reached, load(simd, ranks), lined), ranks);
        }
        let whole = &mut ranks[..keys.len().next_multiple_of(histogram::CHUNKS)];
        whole[keys.len()..].fill(Chunk([0; 64]));
        self.add(simd, whole);
        irregular.zip(&self.hidden).for_each(|(column, before)| ranks[column] = *before);
    }

    /// For the sweep under gravity, whose symmetric classes have one position each.
    pub fn note_symmetric_rank(&mut self, rank: u8) {
        self.symmetric[usize::from(rank)] += Count::class_of(1);
    }

    /// For each rank, the entries that were counted, and the symmetric ones among them.
    pub fn by_rank(self) -> impl Iterator<Item = (u64, Count)> {
        let mut classes = vec![0; self.symmetric.len()];
        for (rank, count) in self.histograms.into_iter().flat_map(Histogram::finish) {
            if rank <= self.ranks.empty_cells().into() {
                classes[rank] = count;
            }
        }
        classes[usize::from(self.ranks.outermost())] = self.open - classes.iter().sum::<u64>();
        classes[usize::from(self.ranks.lined())] = self.finished;
        classes.into_iter().zip(self.symmetric)
    }

    pub fn finish(self, symmetries: usize, ply: usize) -> PlyTally {
        let (ranks, by_rank): (_, Vec<_>) = (self.ranks, self.by_rank().collect());
        let count = |rank: usize| {
            let (classes, symmetric) = by_rank[rank];
            let positions = (classes - symmetric.classes) * symmetries as u64 + symmetric.positions;
            Count { positions, classes }
        };
        let mut tally = PlyTally { lined: count(ranks.lined().into()), ..PlyTally::new(ply) };
        for (rank, score) in ranks.scores().into_iter().enumerate() {
            tally.add(score, count(rank));
        }
        tally
    }
}
