//! The sweep of free placement as an engine: what it takes, and how it is run.

use super::schedule::{self, Schedule};
use super::{HalvesSweep, orders};
use crate::book::Arrangement;
use crate::dense::{Layout, Reach, Section};
use crate::engines::estimate::GameSize;
use crate::engines::{BookSink, Cost, GameSolver, PlyTally, Sweep, tally};
use crate::support::error::Result;
use crate::support::memory::{Buffer, Chunk};
use crate::support::progress::Progress;

/// About how many entries one core with AVX2 sweeps in a second.
const ENTRIES_PER_SECOND: f64 = 1.4e9;

/// How many fillings it lists with their moves, and how many units of
/// [work outside the subgroup](super::Outside::work) it does.
const FILLINGS_PER_SECOND: f64 = 1e6;
const OUTSIDE_PER_SECOND: f64 = 1e8;

/// How many times longer it takes through a work folder.
const ON_DISK: f64 = 2.0;

impl HalvesSweep {
    /// The tables, and each thread's scratch space.
    pub(super) fn overhead(&self, threads: usize) -> u64 {
        let layout = &self.layout;
        let widest = layout.columns.lens().max().unwrap_or(0) * size_of::<Chunk>();
        let is_order_free = layout.game.rules().is_order_free();
        let reach = if is_order_free { 0 } else { Reach::bytes(layout.subgame().cells.len()) };
        let for_moves =
            if self.manner.counts_moves { Layout::BAND * widest + (1 << 20) } else { 0 };
        reach + (fillings(layout) * 100 + threads * (4 * widest + (1 << 20) + for_moves)) as u64
    }

    pub(super) fn core_seconds(&self) -> f64 {
        self.manner.slowness() * self.entries() as f64 / ENTRIES_PER_SECOND
            + fillings(&self.layout) as f64 / FILLINGS_PER_SECOND
            + self.outside.work(&self.layout) / OUTSIDE_PER_SECOND
    }
}

impl GameSolver for HalvesSweep {
    fn arrangement(&self) -> Arrangement {
        Arrangement::Dense(self.layout.split.clone())
    }

    fn entries_by_ply(&self) -> Vec<f64> {
        let entries = |section| self.layout.entries(&section) as f64;
        self.layout.plies().map(|ply| self.layout.sections(ply).map(entries).sum()).collect()
    }

    fn book_bytes_by_ply(&self, size: &GameSize) -> Vec<f64> {
        size.rough().iter().map(|classes| classes / 8.0).collect()
    }

    fn packet_bytes(&self) -> u64 {
        let layout = &self.layout;
        let of_stretch = |section: Section| {
            let rows = layout.stretch_rows(&section).min(section.rows);
            layout.entries(&Section { rows, ..section })
        };
        layout.plies().flat_map(|ply| layout.sections(ply)).map(of_stretch).max().unwrap_or(0)
    }

    /// A wave's part of the book waits in memory until the next wave ends.
    fn cost(&self, threads: usize, book_bytes: u64) -> Cost {
        let arena = (Schedule::new(&self.layout).chunks * size_of::<Chunk>()) as u64;
        let bytes = arena + self.overhead(threads) + book_bytes / 32;
        Cost { bytes, core_seconds: self.core_seconds() }
    }

    fn run(&self, _: u64, book: &mut BookSink, progress: &dyn Progress) -> Result<Vec<PlyTally>> {
        let schedule = Schedule::new(&self.layout);
        self.run_in(&schedule, &mut Buffer::zeroed(schedule.chunks)?, book, progress)
    }
}

impl Sweep for HalvesSweep {
    fn bytes_of(&self, ply: usize) -> u64 {
        (schedule::chunks_in(&self.layout, ply) * size_of::<Chunk>()) as u64
    }

    fn cost_on_disk(&self, _: u64) -> Cost {
        Cost { bytes: 0, core_seconds: self.core_seconds() * ON_DISK }
    }

    fn cost_of_counting(&self, _: usize) -> Cost {
        let bytes = match self.layout.game.rules().is_order_free() {
            true => 0,
            false => orders::memory(self.layout.subgame()) + self.overhead(0),
        };
        Cost { bytes, core_seconds: 0.0 }
    }

    fn count_games(&self, plies: &mut [PlyTally], progress: &dyn Progress) -> Result<()> {
        let subgame = self.layout.subgame();
        match self.reach() {
            None => tally::count_games_by_formula(subgame.start, plies),
            Some(reach) => orders::count_games(subgame, reach, plies, progress),
        }
    }
}

fn fillings(layout: &Layout) -> usize {
    layout.rows.lens().chain(layout.columns.lens()).sum()
}
