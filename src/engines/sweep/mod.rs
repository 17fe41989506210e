//! The tuned engine: free placement on up to 32 empty cells, at vector speed.
//!
//! Nearly every balanced board is reachable, so each gets a fixed place ([`crate::dense`]) and a ply
//! is solved from the next with byte-wise minimums. There are no keys.

mod best_moves;
mod block_cache;
mod block_solver;
mod blocks;
mod codec;
mod column;
mod costs;
mod counter;
pub(crate) mod gravity;
mod histogram;
mod kept;
mod kernel;
mod longest;
mod lookahead;
mod move_counter;
mod orders;
mod outside;
mod rank_table;
mod ranks;
mod row_moves;
mod schedule;
mod shuffles;
mod storage;
mod streamed;
mod strip;
mod transpose;
mod undecided;
mod vectors;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use best_moves::SolvedBand;
pub(crate) use codec::Codec;
use kernel::{Band, Children, Keeps, SCRATCH};
use outside::Outside;
pub(crate) use rank_table::{RankPlan, RankTable};
use schedule::{Schedule, Wave};
use shuffles::Shuffles;
pub use vectors::Vectors;

use super::{BlockSweep, BookSink, ExampleOrder, GameSolver, PlyTally};
use crate::book::Packet;
use crate::dense::{Layout, Reach, Section, Split, pieces};
use crate::game::Score;
use crate::support::error::Result;
use crate::support::memory::Chunk;
use crate::support::progress::Progress;
use crate::support::tasks;

/// With more entries than this the disk is the limit, and with fewer the processor.
const COMPRESSED_FROM: u64 = 100_000_000_000;

/// How many times longer a sweep takes if it counts the moves.
const COUNTING_MOVES: f64 = 2.5;

const BANDS_PER_THREAD: usize = 8;

/// How a sweep goes about its work.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    pub vectors: Vectors,
    /// Whether it fills in [`PlyTally::by_moves`].
    pub counts_moves: bool,
}

impl Manner {
    pub fn plain(vectors: Vectors) -> Self {
        Self { vectors, counts_moves: false }
    }

    fn slowness(self) -> f64 {
        if self.counts_moves { COUNTING_MOVES } else { 1.0 }
    }
}

pub(crate) struct HalvesSweep {
    layout: Layout,
    shuffles: Shuffles,
    outside: Outside,
    examples: ExampleOrder,
    /// Made on first use, and only under `exact`.
    reach: OnceLock<Reach>,
    manner: Manner,
    /// Of its frames, if it goes through a work folder.
    codec: Codec,
    /// The share of each ply that is [undecided], made on first use.
    undecided: OnceLock<Vec<f64>>,
}

/// The score of the longest win in a band, and its rows.
type Longest = (Score, Range<usize>);

/// The statistics and the book's packets of some solved rows.
struct SolvedRows {
    tally: PlyTally,
    packets: Vec<Packet>,
    longest: Option<Longest>,
}

impl HalvesSweep {
    pub fn new(split: Split, codec: Codec, manner: Manner) -> Self {
        let layout = Layout::new(split);
        Self {
            shuffles: Shuffles::new(&layout),
            outside: Outside::of(&layout),
            examples: ExampleOrder::of(layout.subgame().start),
            reach: OnceLock::new(),
            layout,
            manner,
            codec,
            undecided: OnceLock::new(),
        }
    }

    /// With the codec that suits its size.
    pub fn of(split: Split, manner: Manner) -> Self {
        let plain = Self::new(split, Codec::Plain, manner);
        let is_large = plain.entries() > COMPRESSED_FROM;
        if is_large { Self { codec: Codec::Distant, ..plain } } else { plain }
    }

    fn entries(&self) -> u64 {
        self.entries_by_ply().iter().sum::<f64>() as u64
    }

    /// Whether [`Self::solve_band`] itself looks at the rows that it has solved.
    fn reads_solved_rows(&self) -> bool {
        self.manner.counts_moves || !self.layout.subgame().outside.is_empty()
    }

    fn reach(&self) -> Option<&Reach> {
        let is_needed = !self.layout.game.rules().is_order_free();
        is_needed.then(|| self.reach.get_or_init(|| Reach::of(&self.layout.split)))
    }

    /// `arena` has the schedule's chunks.
    fn run_in(
        &self,
        schedule: &Schedule,
        arena: &mut [Chunk],
        book: &mut BookSink,
        progress: &dyn Progress,
    ) -> Result<Vec<PlyTally>> {
        progress.begin("solving", self.entries());
        let sections = schedule.plies.iter().flatten().flat_map(|wave| &wave.sections);
        self.prepare(sections.map(|(section, _)| section));
        let mut plies: Vec<_> = (0..schedule.plies.len()).map(PlyTally::new).collect();
        let (mut longest_wins, mut solved) = (vec![None; plies.len()], Vec::new());
        for (ply, waves) in schedule.plies.iter().enumerate().rev() {
            let keeps = Keeps { quiet: book.packer_for(ply), undecided: None };
            for wave in waves {
                // No thread waits while the wave before is added up and written.
                let (taken, bands) = tasks::join(
                    || take(std::mem::take(&mut solved), &mut plies, book),
                    || self.solve_wave(schedule, wave, arena, keeps, progress),
                );
                for (section, mut rows, chunks) in taken.and(bands)? {
                    if let Some(longest) = rows.longest.take() {
                        self.offer_first(section, chunks, longest, &mut longest_wins[ply])?;
                    }
                    solved.push(rows);
                }
            }
        }
        take(solved, &mut plies, book)?;
        plies.iter_mut().zip(longest_wins).for_each(|(tally, example)| tally.longest_win = example);
        Ok(self.finish_plies(plies))
    }

    /// Lists the moves that `sections` need on all threads, instead of on the first that asks.
    fn prepare<'a>(&self, sections: impl IntoIterator<Item = &'a Section>) {
        let Layout { rows, columns, game, .. } = &self.layout;
        let (mut lists, mut seen) = (Vec::new(), HashSet::new());
        for &Section { ply, row_group, column_group, .. } in sections {
            let both = [(false, row_group), (true, column_group)];
            let both = both.map(|(is_column, group)| (is_column, group, game.mover_at(ply)));
            lists.extend(both.into_iter().filter(|&list| seen.insert(list)));
        }
        let half = |is_column| if is_column { columns } else { rows };
        // A group's moves need its neighbours, for which no thread should have to wait.
        tasks::map(&lists, |&(is_column, group, _)| half(is_column).group(group));
        tasks::map(lists, |(is_column, group, mover)| {
            half(is_column).moves(group, mover);
            is_column.then(|| columns.prepare_patterns(group))
        });
    }

    /// Returns each band of the wave with its section and its chunks.
    fn solve_wave<'a>(
        &self,
        schedule: &Schedule,
        wave: &'a Wave,
        arena: &'a mut [Chunk],
        keeps: Keeps,
        progress: &dyn Progress,
    ) -> Result<Vec<(&'a Section, SolvedRows, &'a [Chunk])>> {
        let (before, rest) = arena.split_at_mut(wave.chunks.start);
        let (mut unsolved, after) = rest.split_at_mut(wave.chunks.len());
        let read = |Range { start, end }| match start < wave.chunks.start {
            true => &before[start..end],
            false => &after[start - wave.chunks.end..end - wave.chunks.end],
        };
        let children = Vec::from_iter(wave.sections.iter().map(|(section, _)| {
            self.children(section, |group| schedule.chunks_of(section.ply + 1, group).map(read))
        }));
        // Where a thread gets only a few bands, smaller ones let all finish together.
        let count = wave.sections.iter().map(|(section, _)| self.layout.bands(section).count());
        let is_scarce = count.sum::<usize>() < BANDS_PER_THREAD * rayon::current_num_threads();
        let mut bands = Vec::new();
        for ((section, chunks), children) in wave.sections.iter().zip(&children) {
            let own = unsolved.split_off_mut(..chunks.len()).expect("a wave is its sections");
            let each = if is_scarce { Layout::stretch_rows } else { Layout::band_rows }(
                &self.layout,
                section,
            );
            let own = own.chunks_mut(self.chunks_in_rows(section, each));
            bands.extend(
                pieces(0..section.rows, each)
                    .zip(own)
                    .map(|(rows, chunks)| (section, children, rows, chunks)),
            );
        }
        tasks::try_map(bands, |(section, children, rows, chunks)| {
            let solved = self.solve_band(section, children, rows, chunks, keeps, progress)?;
            Ok((section, solved, &*chunks))
        })
    }

    /// `find` gives the chunks of the next ply's section with some row group.
    fn children<'a>(
        &self,
        section: &Section,
        find: impl Fn(usize) -> Option<&'a [Chunk]>,
    ) -> Children<'a> {
        let mut children = Children {
            after_column_move: find(section.row_group).unwrap_or_default(),
            ..Children::default()
        };
        let groups = self
            .layout
            .rows
            .groups_after(section.row_group, self.layout.game.mover_at(section.ply));
        for (child, group) in children.after_row_move.iter_mut().zip(groups) {
            *child = group.and_then(&find).unwrap_or_default();
        }
        children
    }

    fn solve_band(
        &self,
        section: &Section,
        children: &Children,
        rows: Range<usize>,
        solved: &mut [Chunk],
        keeps: Keeps,
        progress: &dyn Progress,
    ) -> Result<SolvedRows> {
        progress.step((rows.len() * section.columns * self.layout.symmetries()) as u64)?;
        SCRATCH.with_borrow_mut(|scratch| {
            // A full board is never quiet.
            let packer = keeps.quiet.filter(|_| section.ply < self.layout.game.last_ply());
            let (layout, shuffles) = (&self.layout, &self.shuffles);
            let keeps = Keeps { quiet: packer, ..keeps };
            let band = Band {
                layout,
                shuffles,
                reach: self.reach(),
                section,
                children,
                rows: rows.clone(),
                solved,
                keeps,
                scratch,
            };
            let mut tally = self.manner.vectors.run(band);
            let counts_moves = self.manner.counts_moves && section.ply < layout.game.last_ply();
            if counts_moves {
                let (next_columns, best) = (&mut scratch.next_columns, &mut scratch.best);
                let (rows, tally) = (rows.clone(), &mut tally);
                let band = SolvedBand {
                    sweep: self,
                    section,
                    children,
                    rows,
                    solved,
                    next_columns,
                    best,
                    tally,
                };
                self.manner.vectors.run(band);
            }
            let longest = tally.slowest_win().map(|score| (score, rows.clone()));
            let best = counts_moves.then_some(&scratch.best);
            self.outside.add_fixed(layout, section, (rows.clone(), solved, best), &mut tally)?;
            let stretches = layout.stretches(section, rows).zip(&scratch.quiet);
            let packets =
                stretches.filter_map(|(rows, quiet)| Some(packer?.dense(section, rows, quiet)));
            Ok(SolvedRows { tally, packets: packets.collect::<Result<_>>()?, longest })
        })
    }
}

fn take(solved: Vec<SolvedRows>, plies: &mut [PlyTally], book: &mut BookSink) -> Result<()> {
    for SolvedRows { tally, packets, .. } in solved {
        plies[tally.ply].absorb(tally);
        packets.iter().try_for_each(|packet| book.add(packet))?;
    }
    Ok(())
}
