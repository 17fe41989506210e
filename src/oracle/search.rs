//! The result of one position: at a glance, else from a book, else by search.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Oracle;
use crate::book::BookFile;
use crate::game::{Board, Glance, Outcome, Position, Score, ScoreOf, Width, by_width};
use crate::strategies::{Limits, Solution, Solver};
use crate::support::error::{Error, Result};
use crate::support::parallel::MOST_THREADS;
use crate::support::progress::Progress;

/// What a search is for, as the oracle's follower is told.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    position: Position,
    /// Where the position stands in a file.
    line: Option<u64>,
    /// By the earlier searches for it.
    searched: Duration,
}

impl Subject {
    pub fn new(position: Position, line: Option<u64>) -> Self {
        Self { position, line, searched: Duration::ZERO }
    }

    pub fn after(self, time: Duration) -> Self {
        Self { searched: self.searched + time, ..self }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}, {}", self.position),
            None => self.position.fmt(f),
        }
    }
}

impl Oracle<'_> {
    /// The outcome, or else the quiet position to which forced moves lead and which no book has.
    #[inline]
    pub(crate) fn look_up(&self, position: &Position) -> Result<Result<Outcome, Position>> {
        let game = position.game();
        by_width!(game, W => {
            let board = position.board_at::<W>();
            let found = self.look_up_after(board, game.glance(board))?;
            Ok(found.map_err(|quiet| Position::new_unchecked(game, quiet)))
        })
    }

    /// For a caller that has had the glance.
    #[inline]
    pub(super) fn look_up_after<W: Width>(
        &self,
        first: Board<W>,
        mut glance: Glance<W::Points>,
    ) -> Result<Result<Outcome, Board<W>>> {
        let (game, mut board) = (self.book.game(), first);
        let score = loop {
            match glance {
                Glance::Known(score) => break score,
                Glance::Forced(cell) => board = game.after(board, cell),
                Glance::Quiet => match self.stored(board)? {
                    Some(score) => break score,
                    None => return Ok(Err(board)),
                },
            }
            glance = game.glance(board);
        };
        let score = if game.mover(board) == game.mover(first) { score } else { -score };
        Ok(Ok(score.outcome(first.ply(), game.last_ply())))
    }

    #[inline]
    fn stored<W: Width>(&self, quiet: Board<W>) -> Result<Option<ScoreOf<W>>> {
        if !W::IS_WIDE {
            return Ok(self
                .stored_narrow(quiet.resized())?
                .map(|score| Score::DRAW.plus(score.0.into())));
        }
        // The book of a large board is that of an endgame, which counts its own plies.
        let Some(endgame) = self.files().next().map(|file| file.header().game()) else {
            return Ok(None);
        };
        let Some(board) = endgame.board_for(quiet.resized()) else { return Ok(None) };
        let outcome =
            self.stored_narrow(board)?.map(|score| score.outcome(board.ply(), endgame.last_ply()));
        Ok(outcome.map(|outcome| Score::of(outcome, quiet.ply())))
    }

    #[inline]
    fn stored_narrow(&self, quiet: Board) -> Result<Option<Score>> {
        if let Some(ranks) = self.ranks.get().filter(|ranks| ranks.has(quiet)) {
            return Ok(Some(ranks.score(quiet)));
        }
        self.files().filter_map(|file| file.score(quiet).transpose()).next().transpose()
    }

    #[inline]
    pub(super) fn files(&self) -> impl Iterator<Item = &BookFile> {
        self.book.file.iter().chain(self.deeper.get().and_then(|it| it.file.as_ref()))
    }

    /// Time spent on solving the whole game does not count against `limits`.
    pub(super) fn solve(
        &self,
        position: Position,
        limits: Limits,
        subject: Subject,
    ) -> Result<Solution> {
        let mut spent = Solution::OPEN;
        spent.known = loop {
            match self.look_up(&position)? {
                Ok(outcome) => break outcome.into(),
                Err(quiet) if self.search(quiet, limits, subject, &mut spent)? => {
                    let forced = position.ply()..quiet.ply();
                    break forced.fold(spent.known, |known, _| known.before_move());
                }
                Err(_) => {}
            }
        };
        Ok(spent)
    }

    /// Searches with what `spent` has left of `limits`, and adds the result and the cost to it.
    /// `false` if it broke off, for less memory or to solve the whole game, and should be tried again.
    pub(super) fn search(
        &self,
        position: Position,
        limits: Limits,
        subject: Subject,
        spent: &mut Solution,
    ) -> Result<bool> {
        let mut found = Solution::OPEN;
        let is_over = self.search_by(limits, subject, spent, |solver, limits, watch| {
            solver.search(position, limits, watch).map(|solution| found = solution)
        })?;
        // Its time is counted already.
        found.time = Duration::ZERO;
        spent.add_cost_of(&found);
        spent.known = found.known;
        Ok(is_over)
    }

    /// Lends `work` a searcher and what `spent` has left of the time, and adds the time that it takes.
    /// It returns what [`Self::search`] does.
    pub(super) fn search_by(
        &self,
        limits: Limits,
        subject: Subject,
        spent: &mut Solution,
        work: impl FnOnce(&mut Solver, Limits, &dyn Progress) -> Result<()>,
    ) -> Result<bool> {
        if spent.has_used_up(limits) {
            return self.progress.step(0).map(|()| true);
        }
        let mut lease = self.book.searchers.lease();
        let (share, solver) = (lease.share, lease.solver()?);
        let (subject, began) = (subject.after(spent.time), Instant::now());
        let threads = limits.threads.clamp(1, MOST_THREADS) as u32;
        let watch =
            Watch { oracle: self, subject, began, share, threads, is_cancelled: false.into() };
        let ended = work(solver, limits.after(spent.time, 0), &watch);
        drop(lease);
        spent.time += began.elapsed();
        self.searched.fetch_add(nanoseconds(began.elapsed() * threads), Relaxed);
        self.searches.fetch_add(1, Relaxed);
        match ended {
            Err(Error::Stopped) if !watch.is_cancelled.into_inner() => {
                self.reconsider().map(|()| false)
            }
            ended => ended.map(|()| true),
        }
    }

    /// Whether the searches, with one that has run for `time` more, call for [`Self::reconsider`].
    pub(crate) fn is_due(&self, time: Duration) -> bool {
        self.searched.load(Relaxed).saturating_add(nanoseconds(time))
            >= self.search_until.load(Relaxed)
    }
}

/// Reports on one search, and ends it for any of three reasons.
struct Watch<'a> {
    oracle: &'a Oracle<'a>,
    subject: Subject,
    began: Instant,
    /// The memory with which it began.
    share: u64,
    threads: u32,
    /// Whether it was the caller who ended it.
    is_cancelled: AtomicBool,
}

impl Progress for Watch<'_> {
    fn should_stop(&self) -> bool {
        let (oracle, time) = (self.oracle, self.began.elapsed());
        oracle.progress.searching(&self.subject, self.subject.searched + time);
        if oracle.progress.should_stop() {
            self.is_cancelled.store(true, Relaxed);
            return true;
        }
        oracle.is_due(time * self.threads) || oracle.book.searchers.share() < self.share
    }
}

pub(super) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
