//! The route through the sweep under gravity, and whether it counts the games.

use super::CountGames;
use super::blocks::Blocks;
use super::route::{Route, Task};
use crate::dense::gravity::GravityLayout;
use crate::engines::sweep::gravity::{GameCounter, GravitySweep};
use crate::engines::{BlockSweep, Cut, PlyTally};
use crate::support::error::Result;
use crate::support::progress::Progress;

/// About how many entries one core counts the games of in a second.
const COUNTING_RATE: f64 = 1e8;

const MOST_LEFT_BEHIND: u64 = 500_000_000;

pub(super) struct Gravity {
    pub sweep: GravitySweep,
    /// If it goes through a work folder.
    pub blocks: Option<Blocks>,
    /// If the games are counted.
    counter: Option<GameCounter>,
    /// What that takes, or would. Zero if it is not wanted.
    counting_memory: u64,
}

impl Gravity {
    /// This route, or the enumerator where that is allowed and better.
    pub fn best_for(task: &Task, layout: GravityLayout) -> Result<Route> {
        let (options, sweep) =
            (&task.options, GravitySweep::new(layout, task.options.chosen_vectors()));
        let is_wanted = options.properties || options.count_games != CountGames::No;
        let counter = is_wanted.then(|| GameCounter::beside(&sweep));
        // The allocator may still hold what the sweep's frames took.
        let left_behind = sweep.memory(task.threads).min(MOST_LEFT_BEHIND);
        let with_rest =
            |counter: &GameCounter| counter.memory().map_or(u64::MAX, |own| own + left_behind);
        let counting_memory = counter.as_ref().map_or(0, with_rest);
        let route = |blocks, counts_games: bool| {
            let counter = counter.clone().filter(|_| counts_games);
            Route::Gravity(Self { sweep: sweep.clone(), blocks, counter, counting_memory }.into())
        };
        let (room, fits) = (task.room_for(&route(None, false)), task.fits(&route(None, false)));
        let counts_games = task.counts_games(counting_memory, room);
        let in_memory = route(None, counts_games);
        let is_worse = !counts_games && is_wanted
            || !task.fits(&in_memory) && counts_games
            || in_memory.core_seconds(task) > task.enumerating_seconds();
        if is_worse && task.may_enumerate() {
            return Ok(Route::Enumerate);
        }
        let resumed = |cut: &Cut| (*cut == sweep.cut()).then(|| sweep.clone());
        let blocks = Blocks::for_task(task, room, fits, [sweep.clone()], resumed)?;
        Ok(in_memory.or(blocks.map(|(_, blocks)| route(Some(blocks), counts_games)), task))
    }

    pub fn memory(&self, task: &Task, book_bytes: u64) -> u64 {
        let sweeping = match &self.blocks {
            // A row group's part of the book waits, unpacked, until the group is solved.
            Some(blocks) => blocks.footprint.least_memory + book_bytes / 50,
            None => self.sweep.memory(task.threads) + book_bytes + book_bytes / 4,
        };
        sweeping.max(if self.counter.is_some() { self.counting_memory } else { 0 })
    }

    pub fn core_seconds(&self) -> f64 {
        let entries = || self.sweep.entries_by_ply().iter().sum::<u64>() as f64;
        self.sweep.core_seconds()
            + if self.counter.is_some() { entries() / COUNTING_RATE } else { 0.0 }
    }

    /// The memory that counting the games would take, if they are not counted.
    pub fn lacks_for_counting(&self) -> Option<u64> {
        self.counter.is_none().then_some(self.counting_memory)
    }

    /// Fills in the games of the finished `plies`, if they are to be counted.
    pub fn count_games(&self, plies: &mut [PlyTally], progress: &dyn Progress) -> Result<()> {
        self.counter.as_ref().map_or(Ok(()), |counter| counter.count(plies, progress))
    }
}
