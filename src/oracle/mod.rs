//! The one way to ask about a position: of a book, a search or both, within limits of time and
//! memory, and with someone to tell.

mod answer;
mod batch;
mod book;
mod many;
mod memory;
mod pass;
mod question;
mod search;
mod searchers;
mod solver;
mod values;
mod verify;

use std::collections::HashSet;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

pub(crate) use answer::Detail;
pub use answer::{Answer, PartialAnswer};
pub use batch::Answers;
pub use book::Book;
pub(crate) use memory::Held;
use question::{Question, Source};
use search::{Subject, nanoseconds};
pub use verify::{Coverage, Verified};

use crate::engines::sweep::RankTable;
use crate::game::{Cells, Game, Position, Value, Wide};
use crate::strategies::{Known, Limits, Solution};
use crate::support::error::Result;
use crate::support::memory::Memory;
use crate::support::parallel::locked;
use crate::support::progress::Progress;

/// Until the searches have taken this long, not even a plan for the whole game is worth making. That
/// of Connect Four takes half a second.
pub(crate) fn brief_searches(game: Game) -> Duration {
    Duration::from_millis(if game.last_ply() <= 32 { 100 } else { 2000 })
}

/// What a position takes in a hash set, at the moment when that grows.
const BYTES_PER_GIVEN_UP: u64 = 7 * size_of::<Position>() as u64 / 2;

/// Most positions of a large board would otherwise be searched for ever.
fn usual_timeout(game: Game) -> Option<Duration> {
    game.is_large().then_some(Duration::from_secs(2))
}

/// Answers from a book, and beyond the book by search, or by solving the whole game in memory where
/// that is quicker. Sampling, exporting, labelling, scoring and verifying all ask one.
///
/// Threads may share it, and its work on many positions runs on rayon's pool.
///
/// ```
/// use std::time::Duration;
/// use kinrow::{Book, Game, Oracle};
///
/// let game: Game = "7x8k5".parse()?;
/// let book = Book::empty(game);
/// let oracle = Oracle::new(&book).timeout(Duration::from_millis(20));
/// assert_eq!(oracle.probe(game.start())?.value(), None);
/// # Ok::<(), kinrow::Error>(())
/// ```
pub struct Oracle<'a> {
    pub(crate) book: &'a Book,
    /// Of the positions that its work goes through.
    start: Position,
    pub(crate) progress: &'a dyn Progress,
    pub(crate) timeout: Option<Duration>,
    /// The most that any answer has.
    pub(crate) detail: Detail,
    threads: usize,
    pub(crate) memory: Memory,
    /// The limit, if it is not the default.
    pub(crate) given_memory: Option<u64>,
    lacks_memory: bool,
    /// The bytes of it that are kept from the searches. It is locked while the game is solved.
    pub(crate) held: Mutex<u64>,
    /// From solving the whole game. It is asked only for what `book` lacks.
    pub(crate) deeper: OnceLock<Book>,
    /// From solving it for a scan. It is asked first, since it is the quickest.
    ranks: OnceLock<RankTable>,
    /// Nanoseconds of search on all threads, and the number at which to think of solving again,
    /// which is `u64::MAX` for never.
    pub(crate) searched: AtomicU64,
    pub(crate) search_until: AtomicU64,
    /// The searches so far, and about how many the whole work may need.
    pub(crate) searches: AtomicU64,
    pub(crate) expected: AtomicU64,
    /// Positions that have passed a filter as unknown. They must not get a value afterwards.
    given_up: Mutex<HashSet<Position>>,
    /// How many boards a plain search after a pass may remember.
    most_after_pass: OnceLock<usize>,
}

impl<'a> Oracle<'a> {
    /// Without a time limit, unless the board is large. [`Book::built_in`] gives a book for any game.
    pub fn new(book: &'a Book) -> Self {
        Self {
            book,
            start: book.start(),
            progress: &(),
            timeout: usual_timeout(book.game()),
            detail: Detail::Distances,
            threads: 1,
            memory: Memory::with_room_for(book.memory.unwrap_or(0).max(2 * book.own_bytes)),
            given_memory: None,
            lacks_memory: false,
            held: Mutex::new(0),
            deeper: OnceLock::new(),
            ranks: OnceLock::new(),
            searched: AtomicU64::new(0),
            search_until: AtomicU64::new(nanoseconds(brief_searches(book.game()))),
            searches: AtomicU64::new(0),
            expected: AtomicU64::new(0),
            given_up: Mutex::default(),
            most_after_pass: OnceLock::new(),
        }
    }

    /// The longest that a position and its moves are searched. What is open by then is unknown.
    ///
    /// `None` is the default: no limit, but 2 seconds on a [large](Game::is_large) board.
    #[must_use]
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into().or(usual_timeout(self.book.game())), ..self }
    }

    /// Whether to find just values, and no distances. That is many times quicker where it has to search.
    #[must_use]
    pub fn value_only(self, value_only: bool) -> Self {
        Self { detail: if value_only { Detail::Values } else { Detail::Distances }, ..self }
    }

    /// Lets each long search use this many threads, instead of one. It suits a caller that asks
    /// about one position at a time.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Lets counts, scans and data sets take only what can follow `start`, in place of the book's own.
    pub fn starting_from(self, start: Position) -> Result<Self> {
        start.check_game(self.book.game()).map(|_| Self { start, ..self })
    }

    /// Who follows the work, and can stop it.
    #[must_use]
    pub fn followed_by(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Never solves the whole game, which no time limit would cut short.
    #[must_use]
    pub fn only_searching(self) -> Self {
        Self { search_until: AtomicU64::new(u64::MAX), ..self }
    }

    /// The outcome of a position and of each of its moves, as far as the time limit allows.
    pub fn probe(&self, position: Position) -> Result<PartialAnswer> {
        self.probe_row(position, None, Detail::Distances)
    }

    /// [Probes](Self::probe) with a time limit of its own, for a server whose requests share one oracle.
    pub fn probe_within(&self, position: Position, timeout: Duration) -> Result<PartialAnswer> {
        let limits = self.limits().timeout(timeout);
        let mut answer = PartialAnswer::all(position, Known::Open);
        Question { limits, ..self.question(position, None)? }.answer(&mut answer).map(|_| answer)
    }

    /// [Probes](Self::probe) a position, and then finds the cells of perfect play to the end of the
    /// game. They are `None` if what is left of the time limit is not enough.
    ///
    /// ```
    /// let game: kinrow::Game = "connect4".parse()?;
    /// let book = kinrow::Book::built_in(game);
    /// let (answer, line) = kinrow::Oracle::new(&book).probe_with_line(game.start())?;
    /// assert_eq!((answer.best_move(), line.map(|cells| cells.len())), (Some(38), Some(41)));
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn probe_with_line(
        &self,
        position: Position,
    ) -> Result<(PartialAnswer, Option<Vec<usize>>)> {
        let mut question = self.question(position, None)?;
        let mut answer = PartialAnswer::all(position, Known::Open);
        question.answer(&mut answer)?;
        let line = match (answer.known(), answer.best_move()) {
            (result @ (Known::Outcome(_) | Known::Bound(_)), Some(first)) => {
                let rest = question.line(position.play(first)?, result.after_move())?;
                rest.map(|rest| [vec![first], rest].concat())
            }
            (result @ (Known::Outcome(_) | Known::Bound(_)), None) => {
                question.line(position, result)?
            }
            _ => None,
        };
        Ok((answer, line))
    }

    /// [Probes](Self::probe) a position that came from this line of a file, for no more than `detail`.
    pub(crate) fn probe_row(
        &self,
        position: Position,
        line: Option<u64>,
        detail: Detail,
    ) -> Result<PartialAnswer> {
        let (game, detail) = (position.game(), detail.min(self.detail));
        let (mut question, subject) =
            (self.question(position, line)?, Subject::new(position, line));
        let (mut answer, limits) = (PartialAnswer::all(position, Known::Open), question.limits);
        match detail {
            _ if self.has_given_up(&position) => {}
            _ if game.is_large() || self.has_moves_on(position.ply()) => {
                question.answer(&mut answer)?;
            }
            Detail::Values | Detail::OwnDistance => {
                answer = self.values(position, limits, subject, &mut question.spent)?;
                if detail == Detail::OwnDistance {
                    answer.own = question.distance(position, answer.own)?;
                }
            }
            // The values spare the search for the distances all that is hardest, such as the draws.
            Detail::Distances if game.rules().stones_only_help() => {
                let first_half = limits.timeout(self.timeout.map(|timeout| timeout / 2));
                let values = self.values(position, first_half, subject, &mut question.spent)?;
                question.answer(&mut answer)?;
                answer.take_in(&values);
            }
            Detail::Distances => drop(question.answer(&mut answer)?),
        }
        answer.limit_to(detail);
        Ok(answer)
    }

    /// What it takes to judge a move, or with `None` just the value. On a large board, that is the
    /// values of the position and of that move, each within the time limit, and a winning move.
    pub(crate) fn probe_move(
        &self,
        position: Position,
        cell: Option<usize>,
        line: Option<u64>,
    ) -> Result<PartialAnswer> {
        if !position.game().is_large() {
            return self.probe_row(position, line, Detail::Distances);
        }
        self.check_memory()?;
        let (limits, subject) = (self.limits().value_only(true), Subject::new(position, line));
        let value = |of| self.solve(of, limits, subject).map(|found| found.known);
        let mut answer = PartialAnswer::all(position, Known::Open);
        answer.own = value(position)?;
        self.question(position, line)?.name_winning_move(&mut answer)?;
        if let Some(cell) = cell.filter(|&cell| answer.of_move(cell) == Some(Known::Open)) {
            match answer.value() {
                None => {}
                Some(Value::Loss) => answer.set_move(cell, Value::Loss.into()),
                Some(_) => answer.set_move(cell, value(position.after(cell))?.before_move()),
            }
        }
        Ok(answer)
    }

    /// The result of a position of the book's game, without its moves.
    #[inline]
    pub(crate) fn result(&self, position: Position) -> Result<Known> {
        if self.has_given_up(&position) {
            return Ok(Known::Open);
        } else if self.detail == Detail::Values {
            return Ok(self.value(&position)?.map_or(Known::Open, Known::Value));
        }
        let known = self.result_within(position, self.limits())?;
        self.give_up_if(known == Known::Open, &position).map(|()| known)
    }

    #[inline]
    pub(crate) fn result_within(&self, position: Position, limits: Limits) -> Result<Known> {
        self.check_memory()?;
        Ok(self.solve(position, limits, Subject::new(position, None))?.known)
    }

    /// The moves that keep the value; on a large board, those that are proved to.
    /// Many games pass through one position, so a failure is kept.
    pub(crate) fn best_cells(&self, position: &Position) -> Result<Option<Cells<Wide>>> {
        let probed = self.probe_row(*position, None, Detail::Values);
        let Ok(answer) = &probed else { return probed.map(|_| None) };
        let proved = || {
            Some(answer.proved_cells()).filter(|it| position.game().is_large() && !it.is_empty())
        };
        let best = answer.best_cells().or_else(proved);
        self.give_up_if(best.is_none(), position).map(|()| best)
    }

    /// The moves that win soonest, draw or lose last, even if only values are asked for elsewhere.
    /// On a large board it is the one that is known to do best.
    pub(crate) fn fastest_cells(&self, position: &Position) -> Result<Option<Cells<Wide>>> {
        let (mut question, mut answer) =
            (self.question(*position, None)?, PartialAnswer::all(*position, Known::Open));
        question.limits = question.limits.value_only(false);
        if !self.has_given_up(position) {
            question.answer(&mut answer)?;
        }
        let cells = match answer.is_complete() {
            true => Some(answer.perfect_moves().collect()),
            false => answer.best_move().filter(|_| position.game().is_large()).map(Cells::only),
        };
        self.give_up_if(cells.is_none(), position).map(|()| cells)
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    /// Whether the book has the moves of the positions on `ply`.
    pub(crate) fn has_stored(&self, ply: usize) -> bool {
        self.book.end_ply_after(self.start) >= self.start.game().last_ply().min(ply + 2)
    }

    /// Whether the moves of the positions on `ply` are in the book, or in what it has solved since.
    fn has_moves_on(&self, ply: usize) -> bool {
        let deeper = self.deeper.get().map_or(0, |book| book.end_ply_after(self.start));
        self.has_stored(ply)
            || self.ranks.get().is_some()
            || deeper >= self.start.game().last_ply().min(ply + 2)
    }

    #[inline]
    fn question(&self, position: Position, line: Option<u64>) -> Result<Question<'_>> {
        position.check_game(self.book.game())?;
        self.check_memory()?;
        let source = Source::Oracle(self, Subject::new(position, line));
        Ok(Question { source, limits: self.limits(), spent: Solution::OPEN })
    }

    fn limits(&self) -> Limits {
        Limits::default()
            .value_only(self.detail == Detail::Values)
            .timeout(self.timeout)
            .threads(self.threads)
    }

    fn give_up_if(&self, is_open: bool, position: &Position) -> Result<()> {
        const AT_ONCE: usize = 1 << 12;
        if is_open
            && let mut given_up = locked(&self.given_up)
            && given_up.insert(*position)
            && given_up.len().is_multiple_of(AT_ONCE)
        {
            let what = "remembering the positions that were not solved in time";
            self.hold_for_good(AT_ONCE as u64 * BYTES_PER_GIVEN_UP, what)?;
        }
        Ok(())
    }

    #[inline]
    fn has_given_up(&self, position: &Position) -> bool {
        self.timeout.is_some() && locked(&self.given_up).contains(position)
    }
}

impl fmt::Debug for Oracle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Oracle({})", self.book.game())
    }
}
