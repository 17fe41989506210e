//! The general engine: any rules, any start.
//!
//! It lists the classes of each ply from those of the ply before, then solves the plies from last
//! to first. One lock-free table serves all threads: going forward it merges the children, and
//! going back it holds the scores of the ply that was just solved.
//!
//! Most positions are finished, or decided within two moves. They are counted on the way forward and then
//! dropped: a parent that misses one in the table sees its score at a glance.

mod backward;
mod census;
mod forward;
mod graph;
mod keys;
pub(crate) mod properties;

use std::sync::{Arc, Mutex};

use keys::{Images, KeyWidth, Keys, at_width};

use super::estimate::GameSize;
use super::example::ExampleOrder;
use super::{BookSink, Cost, GameSolver, PlyTally, tally};
use crate::book::Arrangement;
use crate::cache::Word;
use crate::game::{Cells, Game, Position, Scan};
use crate::support::error::{Error, Result};
use crate::support::memory::Buffer;
use crate::support::parallel::locked;
use crate::support::progress::Progress;
use crate::support::tasks;
use crate::support::units::Bytes;

/// Classes per task for a thread.
const TASK: usize = 4096;

/// Words per task, where there is little to do for each.
const PIECE: usize = 16 * TASK;

/// Parents whose children are prefetched together.
const BATCH: usize = 32;

/// Table slots per expected class. Walks stay short, and a low guess rarely costs a second try.
const SLOTS_PER_CLASS: f64 = 2.0;

/// Allows for the error of a sampled [`GameSize`].
const MARGIN: f64 = 1.1;

/// Covers the plies that are too small to be sampled, whose guess can be far off.
const LEAST_MEMORY: f64 = 1e6;

/// About how many classes one core enumerates in a second.
const CLASSES_PER_SECOND: f64 = 3.3e6;

#[derive(Clone)]
pub(crate) struct Enumerator {
    pub size: Arc<GameSize>,
    /// Whether it fills in [`PlyTally::by_moves`]. It must then keep every unfinished position.
    pub counts_moves: bool,
}

impl Enumerator {
    /// Rougher than its [cost](GameSolver::cost), and much quicker to have.
    pub fn rough_seconds(&self) -> f64 {
        self.seconds_for(self.size.rough())
    }

    fn seconds_for(&self, classes_by_ply: &[f64]) -> f64 {
        let per_second = CLASSES_PER_SECOND / KeyWidth::of(self.size.start).effort();
        classes_by_ply.iter().sum::<f64>() / per_second
    }
}

impl GameSolver for Enumerator {
    fn arrangement(&self) -> Arrangement {
        Arrangement::Sorted
    }

    /// Its entries are the classes, so these are estimates.
    fn entries_by_ply(&self) -> Vec<f64> {
        self.size.sampled().iter().map(|ply| ply.classes).collect()
    }

    fn book_bytes_by_ply(&self, size: &GameSize) -> Vec<f64> {
        size.rough().to_vec()
    }

    fn packet_bytes(&self) -> u64 {
        1 << 16
    }

    fn cost(&self, threads: usize, _: u64) -> Cost {
        let bytes = memory_estimate(self).saturating_add(for_threads(&self.size, threads));
        Cost { bytes, core_seconds: self.seconds_for(&self.entries_by_ply()) }
    }

    /// It counts the games on its way.
    fn run(
        &self,
        memory: u64,
        book: &mut BookSink,
        progress: &dyn Progress,
    ) -> Result<Vec<PlyTally>> {
        let memory = memory.saturating_sub(for_threads(&self.size, rayon::current_num_threads()));
        at_width!(self.size.start, enumerate)(self, memory, book, progress)
    }
}

/// The peak comes on the way forward, while it holds the undecided classes so far, the table, and a
/// whole ply with its paths.
fn memory_estimate(Enumerator { size, counts_moves }: &Enumerator) -> u64 {
    let word = KeyWidth::of(size.start).word_bytes();
    let paths = if size.start.game().rules().is_order_free() { 0.0 } else { 16.0 };
    let (mut kept, mut table, mut peak) = (0.0, 0.0, LEAST_MEMORY);
    for (depth, &[ply, next]) in size.sampled().array_windows().enumerate() {
        let mut slots = slots_for(ply.classes * growth(size, depth)) as f64;
        while slots < MARGIN * next.classes {
            slots *= 2.0;
        }
        kept += if *counts_moves { ply.classes } else { ply.undecided };
        table = slots.max(table);
        let whole = ply.classes.max(next.classes);
        peak = f64::max(peak, word * (kept + table + whole) + paths * (slots + whole));
    }
    (MARGIN * peak) as u64
}

/// Each thread that finds a task has a packet of the book at hand, and a compressor.
fn for_threads(size: &GameSize, threads: usize) -> u64 {
    const EACH: u64 = 400_000;
    let tasks = size.rough().iter().copied().fold(0.0, f64::max) as usize / TASK;
    EACH * threads.min(tasks) as u64
}

/// About how many classes the next ply has for each of this one's.
fn growth(size: &GameSize, depth: usize) -> f64 {
    size.rough().get(depth + 1).map_or(0.0, |next| next / size.rough()[depth].max(1.0))
}

fn enumerate<W: Word, const N: usize>(
    Enumerator { size, counts_moves }: &Enumerator,
    memory: u64,
    book: &mut BookSink,
    progress: &dyn Progress,
) -> Result<Vec<PlyTally>> {
    let mut layers = Layers::<W, N>::new(size.start, memory, *counts_moves)?;
    let mut plies = layers.list_all(size, progress)?;
    layers.solve_all(&mut plies, book, progress)?;
    if layers.game.rules().is_order_free() {
        tally::count_games_by_formula(size.start, &mut plies)?;
    }
    Ok(plies)
}

/// The plies that are listed and not yet solved, and the table that serves them all.
struct Layers<W: Word, const N: usize> {
    game: Game,
    start: Position,
    keys: Keys<W, N>,
    /// The cells from the second orbit on, from the third on, and so on. None if order matters.
    orbit_tails: Vec<Cells>,
    examples: ExampleOrder,
    /// The keys of each.
    layers: Vec<Buffer<W>>,
    slots: Buffer<W::Atomic>,
    memory: u64,
    counts_moves: bool,
}

impl<W: Word, const N: usize> Layers<W, N> {
    fn new(start: Position, memory: u64, counts_moves: bool) -> Result<Self> {
        let (game, keys) = (start.game(), Keys::new(start));
        // The start's key is zero.
        let (layers, slots) = (vec![Buffer::zeroed(1)?], Buffer::zeroed(0)?);
        let orbits =
            if game.rules().is_order_free() { game.symmetries().orbits() } else { Vec::new() };
        let tail = |first| orbits[first..].iter().fold(Cells::NONE, |all, &orbit| all | orbit);
        let orbit_tails = (1..orbits.len()).map(tail).collect();
        let examples = ExampleOrder::of(start);
        Ok(Self { game, start, keys, orbit_tails, examples, layers, slots, memory, counts_moves })
    }

    /// Each step takes the whole batch, so that the processor overlaps the positions' slow chains.
    #[inline(always)]
    fn unpack_all(
        &self,
        keys: impl Iterator<Item = W>,
        batch: &mut Vec<(Images<W, N>, [Scan; 2])>,
    ) {
        batch.clear();
        batch.extend(keys.map(|key| (self.keys.unpack(key), Default::default())));
        self.game.scan_each(batch.iter_mut().map(|(images, scans)| (images.board, scans)));
    }

    /// Copies the words that `pick` finds into a tight list. Also says how many each piece gave.
    fn gather<T: Sync>(
        &self,
        items: &[T],
        pick: impl Fn(&T) -> Option<W> + Sync,
    ) -> Result<(Buffer<W>, Vec<usize>)> {
        let lens = tasks::map(items.chunks(PIECE), |piece| piece.iter().filter_map(&pick).count());
        let len: usize = lens.iter().sum();
        self.check_room(len * size_of::<W>())?;
        let mut list = Buffer::zeroed(len)?;
        tasks::map(items.chunks(PIECE).zip(cut(&mut list, &lens)), |(piece, words)| {
            // Every item is written and only picked ones are kept: a branch would be a coin toss.
            let mut filled = 0;
            for word in piece.iter().map(&pick) {
                let Some(place) = words.get_mut(filled) else { break };
                *place = word.unwrap_or(W::ZERO);
                filled += usize::from(word.is_some());
            }
        });
        Ok((list, lens))
    }

    /// Makes the first `len` slots ready for a new ply. `besides` is the other memory in use.
    fn clear_table(&mut self, len: usize, besides: usize) -> Result<()> {
        if len <= self.slots.len() {
            let clear = |slots: &mut [W::Atomic]| slots.fill_with(Default::default);
            tasks::map(self.slots[..len].chunks_mut(PIECE), clear);
            return Ok(());
        }
        self.slots = Buffer::zeroed(0)?;
        self.check_room(len * size_of::<W>() + besides)?;
        self.slots = Buffer::zeroed(len)?;
        Ok(())
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let words = self.slots.len() + self.layers.iter().map(|layer| layer.len()).sum::<usize>();
        if (words * size_of::<W>() + more) as u64 <= self.memory {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "the enumerator ran out of its {} of memory on ply {} of {}; allow it more, \
             or analyse a smaller game",
            Bytes(self.memory),
            self.start.ply() + self.layers.len(),
            self.game
        )))
    }
}

/// Adds up the tallies of a ply's tasks as they end, since there are too many to keep.
fn tally_of<T: Send, E: Send>(
    ply: usize,
    all: impl Iterator<Item = T>,
    work: impl Fn(T) -> Result<PlyTally, E> + Sync,
) -> Result<PlyTally, E> {
    let sum = Mutex::new(PlyTally::new(ply));
    tasks::try_map(all, |task| work(task).map(|tally| locked(&sum).absorb(tally)))?;
    Ok(std::mem::take(&mut locked(&sum)))
}

fn slots_for(classes: f64) -> usize {
    (classes * SLOTS_PER_CLASS + 64.0) as usize
}

fn cut<'a, T>(mut all: &'a mut [T], lens: &[usize]) -> Vec<&'a mut [T]> {
    lens.iter().filter_map(|&len| all.split_off_mut(..len)).collect()
}
