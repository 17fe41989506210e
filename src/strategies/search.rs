//! The bookkeeping of one search: its counters and its limits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::Known;
use crate::game::{Game, Points, Position, Score};
use crate::support::error::{Error, Result};
use crate::support::parallel::MOST_THREADS;
use crate::support::progress::Progress;

/// Nodes between looks at the clock, on a small board and on a large one, where they take longer.
const CHECK_EVERY: [u64; 2] = [1024, 128];

/// The limits of a search, shared by all its threads.
pub(crate) struct Budget<'a> {
    deadline: Option<Instant>,
    /// Threads draw their nodes from here in batches.
    nodes_left: AtomicU64,
    progress: &'a dyn Progress,
    /// Set when `progress` has asked to stop, which it need not do twice.
    is_cancelled: AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(deadline: Option<Instant>, nodes: Option<u64>, progress: &'a dyn Progress) -> Self {
        let nodes_left = nodes.unwrap_or(u64::MAX).into();
        Self { deadline, nodes_left, progress, is_cancelled: false.into() }
    }

    /// `None` if the search ran into a limit. One that was cancelled stays an error.
    pub fn unless_spent<T>(&self, found: Result<T>) -> Result<Option<T>> {
        match found {
            // A thread may have left off because another was cancelled.
            Err(Error::LimitReached) if self.is_cancelled.load(Relaxed) => Err(Error::Stopped),
            Err(Error::LimitReached) => Ok(None),
            found => found.map(Some),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub nodes: u64,
    pub probes: u64,
    pub hits: u64,
}

impl Counts {
    pub const NONE: Self = Self { nodes: 0, probes: 0, hits: 0 };
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.probes += other.probes;
        self.hits += other.hits;
    }
}

/// What a [`Strategy`](super::Strategy) reports its work to, and asks what is wanted.
pub struct Search<'a> {
    budget: &'a Budget<'a>,
    value_only: bool,
    threads: usize,
    pub(crate) counts: Counts,
    /// Nodes that are drawn from the budget and not yet visited.
    allowance: u64,
    check_every: u64,
    /// What has been proved of the position, in case a limit comes before the rest.
    pub(super) so_far: Known,
    /// For a branch of a parallel search: set when its result is no longer needed.
    needless: Option<(&'a AtomicBool, &'a Search<'a>)>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(budget: &'a Budget<'a>, value_only: bool) -> Self {
        Self {
            budget,
            value_only,
            threads: 1,
            counts: Counts::NONE,
            allowance: 0,
            check_every: CHECK_EVERY[0],
            so_far: Known::Open,
            needless: None,
        }
    }

    pub(super) fn of_game(self, game: Game) -> Self {
        Self { check_every: CHECK_EVERY[usize::from(game.is_large())], ..self }
    }

    pub(super) fn on_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS), ..self }
    }

    pub(super) fn for_values(self) -> Self {
        Self { value_only: true, ..self }
    }

    /// How many threads a long search may use.
    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    /// Whether the value is enough, so that the distance need not be proved.
    pub fn is_value_only(&self) -> bool {
        self.value_only
    }

    /// Runs `work` with distances, even if the value is enough for the rest of this search.
    pub(super) fn with_distances<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let value_only = std::mem::replace(&mut self.value_only, false);
        let found = work(self);
        self.value_only = value_only;
        found
    }

    /// Counts a node. Fails with [`Error::LimitReached`] at a limit, and [`Error::Stopped`] if it is cancelled.
    #[inline]
    pub fn visit(&mut self) -> Result<()> {
        if self.allowance == 0 {
            self.draw_allowance()?;
        }
        self.allowance -= 1;
        self.counts.nodes += 1;
        Ok(())
    }

    /// Counts nodes that were visited elsewhere, such as in another program.
    pub fn add_nodes(&mut self, nodes: u64) {
        self.counts.nodes = self.counts.nodes.saturating_add(nodes.min(1 << 48));
    }

    /// Fails as [`Self::visit`] does at the time limit, or if it is cancelled, but counts no node.
    pub fn check(&self) -> Result<()> {
        let Budget { deadline, progress, is_cancelled, .. } = self.budget;
        if progress.should_stop() || is_cancelled.load(Relaxed) {
            is_cancelled.store(true, Relaxed);
            return Err(Error::Stopped);
        } else if self.is_needless() || deadline.is_some_and(|end| Instant::now() >= end) {
            return Err(Error::LimitReached);
        }
        Ok(())
    }

    /// Counts a look into a cache, and passes on what was found.
    #[inline]
    pub fn probe<T>(&mut self, found: Option<T>) -> Option<T> {
        self.counts.probes += 1;
        self.counts.hits += u64::from(found.is_some());
        found
    }

    #[cold]
    fn draw_allowance(&mut self) -> Result<()> {
        self.check()?;
        let left = self
            .budget
            .nodes_left
            .update(Relaxed, Relaxed, |left| left.saturating_sub(self.check_every));
        self.allowance = left.min(self.check_every);
        if self.allowance == 0 { Err(Error::LimitReached) } else { Ok(()) }
    }

    /// A search for another thread, which also stops once `needless` is set.
    pub(super) fn branch<'b>(&'b self, needless: &'b AtomicBool) -> Search<'b> {
        Search {
            needless: Some((needless, self)),
            check_every: self.check_every,
            ..Search::new(self.budget, self.value_only)
        }
    }

    fn is_needless(&self) -> bool {
        self.needless.is_some_and(|(flag, parent)| flag.load(Relaxed) || parent.is_needless())
    }

    /// Ends the search, and gives back the nodes that it did not use.
    pub(super) fn finish(self) -> Counts {
        self.budget.nodes_left.fetch_add(self.allowance, Relaxed);
        self.counts
    }

    /// The scores to search between. For the value alone, any win or loss falls outside.
    pub(super) fn window<P: Points>(&self) -> (Score<P>, Score<P>) {
        if self.value_only {
            (Score::DRAW.plus(-1), Score::DRAW.plus(1))
        } else {
            (Score::WORST, Score::BEST)
        }
    }

    /// What a score that was found within [`Self::window`] proves.
    pub(super) fn proof<P: Points>(&self, position: Position, score: Score<P>) -> Known {
        if self.value_only { score.value().into() } else { position.outcome_of(score).into() }
    }
}
