//! Every selected class with the outcome of each of its moves, in the order of an export.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use super::listing::OpenBoard;
use super::scope::Scope;
use super::selection::Selection;
use crate::engines::estimate::GameSize;
use crate::game::{Balanced, Board, Cells};
use crate::oracle::{Detail, Oracle, PartialAnswer};
use crate::support::error::Result;
use crate::support::parallel::{MOST_WAITING_PER_THREAD, in_order};
use crate::support::progress::Progress;
use crate::support::units::Seconds;

/// About the least that one core takes for a class: where stones may come in any order, and where
/// an order must be found.
const SECONDS_PER_CLASS: [f64; 2] = [1.5e-7, 5e-7];

/// The seconds of work that the user is warned of, and the time after which its pace tells.
const LONG: f64 = 600.0;
const TELLING: Duration = Duration::from_secs(5);

/// About what a caller makes of a task.
const BYTES_PER_TASK: u64 = 200_000;

/// The classes that are looked up together. Their boards stay in the processor's cache.
const AT_ONCE: usize = 192;

/// Some classes of positions, as [`Selection::scan`] gives them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// For each, that of the position which stands for it.
    pub answers: Vec<PartialAnswer>,
    /// The positions in each, under the symmetries that keep the start.
    pub sizes: Vec<usize>,
}

impl Selection {
    /// Goes through each selected class, in the order of an export and in bounded memory.
    ///
    /// `shape` gets the classes in batches, on any of rayon's threads. `take` gets its results in order.
    ///
    /// ```
    /// use kinrow::queries::{Batch, Selection};
    ///
    /// let (book, mut positions) = (kinrow::Book::empty("3x3".parse()?), 0);
    /// let sizes = |batch: Batch| batch.sizes.iter().sum::<usize>();
    /// Selection::default().scan(&kinrow::Oracle::new(&book), sizes, |more| Ok(positions += more))?;
    /// assert_eq!(positions, 5_478);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn scan<R: Send>(
        &self,
        oracle: &Oracle,
        shape: impl Fn(Batch) -> R + Sync,
        take: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        oracle
            .start()
            .game()
            .require_small("list the positions; label some of your own, or export games")?;
        let scope = Scope::new(self.clone(), oracle);
        oracle.expect_each(scope.classes())?;
        scope.for_each_task(|least| Ok(shape(scope.scan(least, Detail::Distances)?)), take)
    }
}

impl Scope<'_> {
    /// About how many the selected plies have.
    pub(crate) fn classes(&self) -> f64 {
        let size = GameSize::of(self.start);
        self.possible_plies().map(|ply| size.rough()[ply - self.start.ply()]).sum()
    }

    /// The boards that a listing has to look at, on the plies that games seem to reach.
    fn boards(&self) -> f64 {
        let (balanced, size) = (Balanced::after(self.start), GameSize::of(self.start));
        let is_reached = |&ply: &usize| {
            ply.checked_sub(self.start.ply())
                .and_then(|depth| size.rough().get(depth))
                .is_some_and(|&classes| classes > 0.0)
        };
        self.wanted.plies.iter().filter(is_reached).map(|ply| balanced.count(ply) as f64).sum()
    }

    /// The least that a scan takes one core.
    pub(super) fn core_seconds(&self) -> f64 {
        let each = SECONDS_PER_CLASS[usize::from(!self.start.game().rules().is_order_free())];
        each * self.boards() / self.symmetries.len() as f64
    }

    /// `work` gets the [least boards](Self::least_boards) of each task.
    pub(super) fn for_each_task<R: Send>(
        &self,
        work: impl Fn(&[(Board, usize)]) -> Result<R> + Sync,
        take: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let (progress, threads) = (self.oracle.progress, rayon::current_num_threads());
        let waiting = (threads * MOST_WAITING_PER_THREAD) as u64 * BYTES_PER_TASK;
        let _held = self.oracle.hold(self.listing_bytes() + waiting, "this scan")?;
        let (began, boards, done) = (Instant::now(), self.boards(), AtomicU64::new(0));
        let has_warned = AtomicBool::new(warn_if_long(
            self.core_seconds(),
            "looking at each of these positions",
            progress,
        ));
        progress.begin("scanning", boards as u64);
        let of_task = |task: Vec<OpenBoard>| {
            let least = self.least_boards(task);
            let (found, more) = (work(&least)?, least.iter().map(|&(_, size)| size as u64).sum());
            // Nobody can say beforehand what searches will cost.
            let (share, so_far) =
                ((done.fetch_add(more, Relaxed) + more) as f64 / boards, began.elapsed());
            if so_far >= TELLING
                && more > 0
                && so_far.as_secs_f64() / share >= LONG
                && !has_warned.swap(true, Relaxed)
            {
                progress.warn(&format!(
                    "at its pace so far, this scan will take about {}",
                    Seconds(so_far.as_secs_f64() / share)
                ));
            }
            progress.step(more).map(|()| found)
        };
        in_order(self.tasks(), of_task, take)
    }

    /// The selected classes among these `least` boards.
    pub(crate) fn scan(&self, least: &[(Board, usize)], detail: Detail) -> Result<Batch> {
        let (mut answers, mut sizes) =
            (Vec::with_capacity(least.len()), Vec::with_capacity(least.len()));
        let (game, wanted, mut boards) =
            (self.start.game(), &self.wanted, Vec::with_capacity(AT_ONCE));
        let takes_all_without_lines = game.rules().is_order_free()
            && !wanted.needs_values()
            && wanted.statuses.is_empty()
            && wanted.tactics.is_empty();
        for least in least.chunks(AT_ONCE) {
            let scans = game.scans_of(least.iter().map(|&(board, _)| board));
            for (&(board, size), [x, o]) in least.iter().zip(scans) {
                let is_plain = takes_all_without_lines && !(x.has_line | o.has_line);
                if is_plain || self.passes_by_itself(self.position(board))? != Some(false) {
                    boards.push(board);
                    sizes.push(size);
                }
            }
            self.oracle.probe_each(&boards, detail, &mut answers)?;
            boards.clear();
        }
        if self.wanted.best_moves.is_some() {
            let passes = |(answer, _): &(PartialAnswer, _)| {
                self.wanted.allows_best_moves(answer.best_cells::<u64>().map(Cells::len))
            };
            (answers, sizes) = answers.into_iter().zip(sizes).filter(passes).unzip();
        }
        Ok(Batch { answers, sizes })
    }
}

/// Tells the user before `work` begins that would keep the pool busy for long. Says whether it has.
pub(super) fn warn_if_long(core_seconds: f64, work: &str, progress: &dyn Progress) -> bool {
    let seconds = core_seconds / rayon::current_num_threads() as f64;
    if seconds >= LONG {
        progress.warn(&format!("{work} will take about {} or more", Seconds(seconds)));
    }
    seconds >= LONG
}
