//! What an oracle keeps from one question to the next, and the short ways to ask it.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use super::answer::exact;
use super::searchers::Searchers;
use super::{Answer, Oracle};
use crate::book::{BookBytes, BookFile, MOST_CACHED_BYTES};
use crate::game::{Game, Outcome, Position};
use crate::support::error::Result;
use crate::support::memory::Memory;
use crate::support::progress::Progress;

/// `scripts/connect4_book.py` makes it.
static CONNECT_FOUR: &[u8] = include_bytes!("../../data/connect4.kinrow");

/// An opening book, with the caches of the searches beyond its last ply. Threads may share it.
///
/// An [`Oracle`] asks it within limits. Its own methods ask one that has none.
pub struct Book {
    game: Game,
    pub(crate) file: Option<BookFile>,
    pub(super) searchers: Searchers,
    /// What it takes apart from its caches.
    pub(crate) own_bytes: u64,
    /// What [`Self::with_memory`] allows, whatever other limit there is.
    pub(crate) memory: Option<u64>,
}

impl Book {
    /// Opens a `book.kinrow`. Only its header and index are read now; packets follow on demand.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        BookBytes::in_file(path.as_ref())?.open()
    }

    /// Opens the bytes of a `book.kinrow`: a `Vec<u8>`, or what `include_bytes!` gives.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        BookBytes::in_memory(bytes.into()).open()
    }

    /// A book that stores nothing, and so answers every position by search.
    pub fn empty(game: Game) -> Self {
        let searchers = Searchers::new(game, Memory::default().room());
        Self { game, file: None, searchers, own_bytes: 0, memory: None }
    }

    /// The book that comes with kinrow for `game`, or else an [empty](Self::empty) one.
    ///
    /// There is one for the opening of Connect Four.
    ///
    /// ```
    /// let game: kinrow::Game = "connect4".parse()?;
    /// let answer = kinrow::Book::built_in(game).probe(game.start())?;
    /// assert_eq!(answer.outcome().to_string(), "win in 41");
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn built_in(game: Game) -> Self {
        if "connect4".parse().is_ok_and(|connect_four: Game| connect_four == game) {
            return Self::from_bytes(CONNECT_FOUR).expect("the tests verify this book");
        }
        Self::empty(game)
    }

    /// Limits the bytes that the searches beyond the book keep, on all threads together. An
    /// [`Oracle`] solves the whole game only if that fits in them too. Less memory makes them
    /// slower, and never changes an answer.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { searchers: Searchers::new(self.game, bytes), memory: Some(bytes), ..self }
    }

    /// The bytes of a book that lies in memory, as a `book.kinrow` would hold them.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        self.file.as_ref()?.bytes().as_slice()
    }

    /// The position from which the book was made.
    pub fn start(&self) -> Position {
        self.file.as_ref().map_or(self.game.start(), |file| file.header().start.shown())
    }

    /// The first ply that it lacks of what can follow `start`.
    pub(crate) fn end_ply_after(&self, start: Position) -> usize {
        let header = self.file.as_ref().map(BookFile::header);
        header
            .filter(|it| !self.game.is_large() && start.board().extends(it.start.board()))
            .map_or(0, |it| it.end_ply)
    }

    /// The game that the book is for.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The outcome of a position for the side to move, however long it takes.
    pub fn outcome(&self, position: Position) -> Result<Outcome> {
        position.check_game(self.game)?;
        self.outcome_with(position, &())
    }

    /// The outcome of a position and of each of its moves, however long they take.
    pub fn probe(&self, position: Position) -> Result<Answer> {
        self.probe_with(position, &())
    }

    pub(crate) fn probe_with(&self, position: Position, progress: &dyn Progress) -> Result<Answer> {
        self.oracle(progress).probe(position).map(Answer)
    }

    pub(crate) fn outcome_with(
        &self,
        position: Position,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        self.oracle(progress).result(position).map(exact)
    }

    pub(super) fn oracle<'a>(&'a self, progress: &'a dyn Progress) -> Oracle<'a> {
        Oracle { timeout: None, ..Oracle::new(self) }.only_searching().followed_by(progress)
    }
}

impl BookBytes {
    /// A book of its own, with empty caches.
    pub fn open(self) -> Result<Book> {
        let file = BookFile::new(self)?;
        let (game, own_bytes) = (file.header().start.shown().game(), file.own_bytes());
        let taken = own_bytes + MOST_CACHED_BYTES;
        let searchers = Searchers::new(game, Memory::with_room_for(2 * taken).room() - taken);
        Ok(Book { game, file: Some(file), searchers, own_bytes, memory: None })
    }

    /// A book whose packets and searches take about `memory` at most.
    pub fn open_within(self, memory: u64) -> Result<Book> {
        let book = self.open()?.with_memory(memory / 2);
        book.file.iter().for_each(|file| file.set_cache_bytes(memory / 2));
        Ok(book)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book({})", self.game)
    }
}
