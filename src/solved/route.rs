//! The choice of engine, and the one place where the engines differ.

use std::sync::Arc;

use super::blocks::Blocks;
use super::gravity::Gravity;
use super::halves::Halves;
use super::{Analyzer, CountGames, Engine};
use crate::book::Arrangement;
use crate::dense::Split;
use crate::dense::gravity::{GravityLayout, Thirds};
use crate::engines::estimate::GameSize;
use crate::engines::sweep::Vectors;
use crate::engines::{BlockSweep, BookSink, PlyTally, enumerate};
use crate::game::Game;
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::support::units::Bytes;
use crate::work::{Footprint, OnDisk, WorkFolder};

/// Boards up to this size take the enumerator no time.
const SMALL_BOARD: usize = 12;

/// About how many classes one core enumerates in a second.
const CLASSES_PER_SECOND: f64 = 3.3e6;

/// A sweep runs in memory or through a work folder.
pub(super) enum Route {
    Enumerate,
    Halves(Box<Halves>),
    Gravity(Box<Gravity>),
}

/// What is to be solved, and with what.
pub(super) struct Task {
    pub options: Analyzer,
    pub size: Arc<GameSize>,
    pub threads: usize,
    /// The budget or the free memory, whichever is less.
    pub allowed: u64,
}

impl Task {
    /// Rougher than [`Route::core_seconds`], and much quicker to have.
    pub fn enumerating_seconds(&self) -> f64 {
        self.size.rough().iter().sum::<f64>() / self.classes_per_second()
    }

    /// Whether a sweep counts the games, if that takes `needed` bytes and it has `room`.
    pub fn counts_games(&self, needed: u64, room: u64) -> bool {
        match self.options.count_games {
            // One of the properties is made from the counts.
            _ if self.options.properties => true,
            // The games are counted here even when the blocks are solved elsewhere.
            CountGames::Auto => needed <= room.min(memory::available()),
            wish => wish == CountGames::Yes,
        }
    }

    /// Whether the options leave the choice of engine open, and the enumerator fits.
    pub fn may_enumerate(&self) -> bool {
        self.options.engine == Engine::Auto
            && self.options.work.is_none()
            && self.fits(&Route::Enumerate)
    }

    fn classes_per_second(&self) -> f64 {
        CLASSES_PER_SECOND / enumerate::effort_per_class(self.options.start)
    }
}

impl Route {
    /// The one that suits best or, if none fits, the one that comes nearest.
    pub fn best_for(task: &Task) -> Result<Self> {
        let options = &task.options;
        let must_sweep = options.engine == Engine::Sweep || options.work.is_some();
        let is_small = options.start.game().last_ply() <= SMALL_BOARD;
        if options.engine == Engine::Enumerate || is_small && !must_sweep {
            return Ok(Self::Enumerate);
        }
        if options.start.game().rules().gravity {
            return match from_empty_board(options).map(Thirds::of).and_then(GravityLayout::new) {
                Ok(layout) => Gravity::best_for(task, layout),
                Err(why) if must_sweep => Err(cannot_sweep(task, why)),
                Err(_) => Ok(Self::Enumerate),
            };
        }
        match Split::even(options.start) {
            Ok(split) => Halves::best_for(task, split),
            Err(why) if must_sweep => Err(cannot_sweep(task, why)),
            Err(_) => Ok(Self::Enumerate),
        }
    }

    /// Each thread's buffers can make the blocks of a small game need more than its plies.
    pub fn or(self, in_blocks: Option<Self>, task: &Task) -> Self {
        let is_needed = |route: &Self| {
            task.options.work.is_some()
                || route.blocks().is_some_and(|blocks| blocks.begun.is_some())
                || route.memory(task) < self.memory(task)
        };
        in_blocks.filter(is_needed).unwrap_or(self)
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Enumerate => Engine::Enumerate,
            Self::Halves(_) | Self::Gravity(_) => Engine::Sweep,
        }
    }

    pub fn vectors(&self) -> Option<Vectors> {
        match self {
            Self::Enumerate => None,
            Self::Halves(halves) => Some(halves.sweep.vectors()),
            Self::Gravity(gravity) => Some(gravity.sweep.vectors()),
        }
    }

    pub fn arrangement(&self) -> Arrangement {
        match self {
            Self::Enumerate => Arrangement::Sorted,
            Self::Gravity(gravity) => Arrangement::Gravity(gravity.sweep.thirds()),
            Self::Halves(halves) => Arrangement::Dense(halves.sweep.layout().split.clone()),
        }
    }

    /// From the start's ply on. The enumerator's are its classes, and estimates.
    pub fn entries_by_ply(&self, task: &Task) -> Vec<f64> {
        let exact = match self {
            Self::Enumerate => return task.size.sampled().iter().map(|ply| ply.classes).collect(),
            Self::Halves(halves) => halves.sweep.entries_by_ply(),
            Self::Gravity(gravity) => gravity.sweep.entries_by_ply(),
        };
        exact.into_iter().map(|entries| entries as f64).collect()
    }

    /// The bytes of a ply, where they are known beforehand.
    pub fn bytes_of(&self, ply: usize) -> Option<u64> {
        match self {
            Self::Enumerate => None,
            Self::Halves(halves) => Some(halves.sweep.bytes_of(ply)),
            Self::Gravity(gravity) => Some(gravity.sweep.bytes_of(ply)),
        }
    }

    /// The engine's own peak.
    pub fn memory(&self, task: &Task) -> u64 {
        match self {
            Self::Enumerate => enumerate::memory_estimate(&task.size, task.threads),
            Self::Halves(halves) => {
                halves.memory(task, task.room_for(self), task.book_for(self).bytes)
            }
            Self::Gravity(gravity) => gravity.memory(task, task.book_for(self).bytes),
        }
    }

    /// Roughly how long the engine runs on one core.
    pub fn core_seconds(&self, task: &Task) -> f64 {
        match self {
            Self::Enumerate => {
                self.entries_by_ply(task).iter().sum::<f64>() / task.classes_per_second()
            }
            Self::Halves(halves) => halves.core_seconds(),
            Self::Gravity(gravity) => gravity.core_seconds(),
        }
    }

    /// About what each ply adds to the book, from the start's on.
    pub fn book_bytes_by_ply(&self, task: &Task) -> Vec<f64> {
        let per_class = match self {
            Self::Enumerate => 1.0,
            Self::Halves(_) => 0.125,
            Self::Gravity(gravity) => return gravity.sweep.book_bytes_by_ply().collect(),
        };
        task.size.rough().iter().map(|classes| classes * per_class).collect()
    }

    /// Why the games are not counted, if they are not.
    pub fn uncounted(&self, task: &Task) -> Option<String> {
        let needed = match self {
            _ if task.options.count_games == CountGames::No => {
                return Some("the analysis was told not to".into());
            }
            Self::Enumerate => None,
            Self::Halves(halves) => halves.lacks_for_counting(),
            Self::Gravity(gravity) => gravity.lacks_for_counting(),
        };
        let (needed, allowed) = (Bytes(needed?).rounded_up().roughly(), Bytes(task.allowed));
        Some(format!("counting them takes {needed} of memory, and there was only {allowed}"))
    }

    /// About the most that a block of the book has before it is compressed.
    pub fn book_block_bytes(&self) -> u64 {
        match self {
            Self::Enumerate => 1 << 16,
            Self::Gravity(_) => 1 << 20,
            Self::Halves(halves) => {
                let layout = halves.sweep.layout();
                let sections = layout.plies().flat_map(|ply| layout.sections(ply));
                let row_entries = |columns| columns * layout.symmetries();
                let entries = sections.map(|section| {
                    layout.stretch_rows(&section).min(section.rows) * row_entries(section.columns)
                });
                entries.max().unwrap_or(0) as u64
            }
        }
    }

    /// If it goes through a work folder.
    pub fn blocks(&self) -> Option<&Blocks> {
        Some(self.in_blocks()?.1)
    }

    /// If a work folder is used, or could be.
    pub fn footprint(&self, task: &Task) -> Option<Footprint> {
        match self {
            Self::Enumerate => None,
            Self::Halves(halves) => {
                halves.blocks.as_ref().map(|blocks| blocks.footprint).or_else(|| {
                    let cuts = halves.sweep.ever_finer();
                    Some(Footprint::coarsest(cuts, task.room_for(self), task.threads)?.1)
                })
            }
            Self::Gravity(gravity) => Some(Footprint::of(&gravity.sweep, task.threads)),
        }
    }

    fn in_blocks(&self) -> Option<(&dyn BlockSweep, &Blocks)> {
        match self {
            Self::Enumerate => None,
            Self::Halves(halves) => Some((&halves.sweep, halves.blocks.as_ref()?)),
            Self::Gravity(gravity) => Some((&gravity.sweep, gravity.blocks.as_ref()?)),
        }
    }

    /// Takes the work folder, if there is one.
    pub fn claim(&self, task: &Task) -> Result<Option<WorkFolder>> {
        let end_ply = task.book_for(self).end_ply;
        self.in_blocks()
            .map(|(sweep, blocks)| blocks.claim(&task.options, sweep.cut(), end_ply))
            .transpose()
    }

    /// `work` is what [`Self::claim`] gave.
    pub fn on_disk<'a>(&'a self, work: Option<&'a WorkFolder>) -> Option<OnDisk<'a>> {
        Some(OnDisk::new(self.in_blocks()?.0, work?))
    }

    pub fn run(
        &self,
        task: &Task,
        work: Option<&WorkFolder>,
        book: &mut BookSink,
        progress: &dyn Progress,
    ) -> Result<Vec<PlyTally>> {
        let memory = task.room_for(self);
        let mut plies = match (self.on_disk(work), self) {
            (Some(on_disk), _) => on_disk.run(memory, book, progress),
            (None, Self::Enumerate) => enumerate::run(&task.size, memory, book, progress),
            (None, Self::Halves(halves)) => halves.sweep.run(book, progress),
            (None, Self::Gravity(gravity)) => gravity.sweep.run(book, progress),
        }?;
        match self {
            // It has counted them on its way.
            Self::Enumerate => {}
            Self::Halves(halves) => halves.count_games(&mut plies, progress)?,
            Self::Gravity(gravity) => gravity.count_games(&mut plies, progress)?,
        }
        Ok(plies)
    }
}

fn from_empty_board(options: &Analyzer) -> Result<Game, &'static str> {
    let start = options.start;
    if start.ply() == 0 {
        Ok(start.game())
    } else {
        Err("under gravity it starts only from the empty board")
    }
}

fn cannot_sweep(task: &Task, why: &str) -> Error {
    let problem = format!("the sweep cannot take {}: {why}", task.options.start.game());
    if task.options.work.is_some() {
        Error::InvalidOptions(format!("{problem}; only the sweep can use a work folder"))
    } else if task.fits(&Route::Enumerate) {
        Error::InvalidOptions(format!("{problem}; choose the engine `enumerate`"))
    } else {
        Error::TooLarge(format!(
            "{problem}; the enumerator needs {} of memory, and may have only {}",
            Bytes(task.peak_of(&Route::Enumerate)).rounded_up().roughly(),
            Bytes(task.allowed)
        ))
    }
}
