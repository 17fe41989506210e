//! Answers for work that must neither hang nor keep silent: a book, a time limit for each position,
//! and someone to tell.
//!
//! Nobody can say beforehand what the searches beyond a book will cost. So an oracle searches until
//! that has taken as long as solving the whole game would, and then solves it. That is never more
//! than about twice as slow as the better of the two ways.

mod line;
mod pass;
mod question;
mod verify;

use std::collections::HashSet;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use question::Question;
pub use verify::{Coverage, Verified};

use crate::book::{Book, Known, PartialAnswer};
use crate::game::{Cells, Outcome, Position, Value};
use crate::strategies::Solver;
use crate::support::error::Result;
use crate::support::parallel::with_threads;
use crate::support::progress::Progress;

/// Until the searches have taken this long, not even a plan for the whole game is worth making.
const BRIEF_SEARCHES: Duration = Duration::from_millis(100);

/// What the work on many positions asks: sampling, exporting, labelling, scoring and verifying.
///
/// It answers from a book, and beyond the book by search, or by solving the whole game in memory
/// where that is quicker. Threads may share it, and its own parallel work runs on rayon's pool.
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
    book: &'a Book,
    progress: &'a dyn Progress,
    timeout: Option<Duration>,
    /// From solving the whole game. It is asked only for what `book` lacks.
    deeper: OnceLock<Book>,
    /// Nanoseconds of search on all threads, and the number at which to think of solving again,
    /// which is `u64::MAX` for never.
    searched: AtomicU64,
    search_until: AtomicU64,
    is_solving: Mutex<()>,
    /// Positions that have passed a filter as unknown. They must not get a value afterwards.
    given_up: Mutex<HashSet<Position>>,
    /// At rest, with their caches.
    pass_solvers: Mutex<Vec<Solver>>,
}

impl<'a> Oracle<'a> {
    /// Without a time limit. [`Book::built_in`] gives a book for any game.
    pub fn new(book: &'a Book) -> Self {
        Self {
            book,
            progress: &(),
            timeout: None,
            deeper: OnceLock::new(),
            searched: AtomicU64::new(0),
            search_until: AtomicU64::new(nanoseconds(BRIEF_SEARCHES)),
            is_solving: Mutex::default(),
            given_up: Mutex::default(),
            pass_solvers: Mutex::default(),
        }
    }

    /// The longest that a position and its moves are searched. What is open by then is unknown.
    #[must_use]
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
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
        position.board_in(self.book.game())?;
        self.probe_row(position, None)
    }

    /// The same with a time limit of its own, for a server whose requests share one oracle.
    pub fn probe_within(&self, position: Position, timeout: Duration) -> Result<PartialAnswer> {
        position.board_in(self.book.game())?;
        Question::new(self, position, None).answer_within(timeout)
    }

    /// The same, for a position of the book's game that came from this line of a file.
    pub(crate) fn probe_row(&self, position: Position, line: Option<u64>) -> Result<PartialAnswer> {
        if self.has_given_up(position) {
            let moves = position.moves().map(|cell| (cell, Known::default()));
            return Ok(PartialAnswer::new(position, Known::default(), moves));
        }
        Question::new(self, position, line).answer()
    }

    /// `None` if it was not found in time.
    pub(crate) fn value(&self, position: Position) -> Result<Option<Value>> {
        Ok(self.outcome(position)?.map(Outcome::value))
    }

    pub(crate) fn outcome(&self, position: Position) -> Result<Option<Outcome>> {
        if self.has_given_up(position) {
            return Ok(None);
        }
        let outcome = Question::new(self, position, None).outcome_of(position, self.timeout)?;
        if outcome.is_none() {
            locked(&self.given_up).insert(position);
        }
        Ok(outcome)
    }

    /// The moves that keep the value. Many games pass through one position, so a failure is kept.
    pub(crate) fn best_cells(&self, position: Position) -> Result<Option<Cells>> {
        let best = self.probe_row(position, None)?.best_cells();
        if best.is_none() {
            locked(&self.given_up).insert(position);
        }
        Ok(best)
    }

    fn has_given_up(&self, position: Position) -> bool {
        self.timeout.is_some() && locked(&self.given_up).contains(&position)
    }

    pub(crate) fn start(&self) -> Position {
        self.book.start()
    }

    pub(crate) fn progress(&self) -> &'a dyn Progress {
        self.progress
    }

    /// Without a book, solves the game at once if even easy searches for so many positions would
    /// take longer.
    pub(crate) fn expect(&self, positions: f64) -> Result<()> {
        if self.book.is_empty()
            && self.search_until.load(Relaxed) != u64::MAX
            && let Some(deeper) = self.book.deepened_for(positions as u64, self.progress)?
        {
            self.deeper.get_or_init(|| deeper);
            self.search_until.store(u64::MAX, Relaxed);
        }
        Ok(())
    }

    /// Whether the searches, with one that has run for `time` more, call for [`Self::reconsider`].
    fn is_due(&self, time: Duration) -> bool {
        self.searched.load(Relaxed).saturating_add(nanoseconds(time))
            >= self.search_until.load(Relaxed)
    }

    /// Solves the whole game if the searches have cost as much. Other threads wait for that here.
    fn reconsider(&self) -> Result<()> {
        let _alone = locked(&self.is_solving);
        if !self.is_due(Duration::ZERO) {
            return Ok(());
        }
        // A full book of an endgame is asked about earlier positions, which only the whole game has.
        let whole_game = Book::empty(self.book.game());
        let books = [self.book, &whole_game];
        let books = &books[..if self.start().ply() > 0 { 2 } else { 1 }];
        let found = books.iter().find_map(|&book| Some((book, book.core_seconds_to_deepen()?)));
        let mut until = u64::MAX;
        match found.map(|(book, seconds)| (book, (seconds * 1e9) as u64)) {
            Some((_, cost)) if cost > self.searched.load(Relaxed) => until = cost,
            Some((book, _)) => self.deepen(book)?,
            None => {}
        }
        self.search_until.store(until, Relaxed);
        Ok(())
    }

    fn deepen(&self, book: &Book) -> Result<()> {
        let aside =
            Aside { progress: self.progress, subject: &"the whole game", began: Instant::now() };
        // On threads of its own, since those of the caller's pool may all be waiting for it.
        let threads = Some(rayon::current_num_threads());
        if let Some(deeper) = with_threads(threads, || book.deepened(&aside))? {
            self.deeper.get_or_init(|| deeper);
        }
        Ok(())
    }
}

impl fmt::Debug for Oracle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Oracle({})", self.book.game())
    }
}

/// Follows work in the middle of a stage, whose count it must not upset.
struct Aside<'a> {
    progress: &'a dyn Progress,
    subject: &'a (dyn fmt::Display + Sync),
    began: Instant,
}

impl Progress for Aside<'_> {
    fn should_stop(&self) -> bool {
        self.progress.searching(self.subject, self.began.elapsed());
        self.progress.should_stop()
    }
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
