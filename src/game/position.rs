//! A reachable board of a game.

use std::fmt;

use rayon::iter::Either;

use super::{Board, Cells, Game, Outcome, Player, Points, Score, Wide, Width, by_width};
use crate::support::error::{Error, Result};

/// A position that can arise in legal play. Made by [`Game::start`] and [`Game::position`].
///
/// ```
/// let game: kinrow::Game = "3x3".parse()?;
/// let position = game.position("xx./oo./...")?.play(2)?;
/// assert_eq!(position.to_string(), "xxx/oo./...");
/// assert_eq!(position.final_outcome().map(|end| end.value()), Some(kinrow::Value::Loss));
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    game: Game,
    stones: Stones,
}

/// Those that were played since the set-up, at the narrowest width that holds the game.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stones {
    Narrow(Board),
    Wide(Board<Wide>),
}

/// Evaluates `$body` with `$board` as the board of a position, at its own width.
macro_rules! with_board {
    ($position:expr, $board:ident => $body:expr) => {
        match &$position.stones {
            &Stones::Narrow($board) => $body,
            Stones::Wide(wide) => out_of_line(|| {
                let $board = *wide;
                $body
            }),
        }
    };
}

/// Keeps the work on wide boards from crowding that on narrow ones out of its callers.
#[cold]
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Position {
    pub(crate) fn new<W: Width>(game: Game, board: Board<W>) -> Result<Self> {
        by_width!(game, V => game.check_reachable(board.resized::<V>()))?;
        Ok(Self::new_unchecked(game, board))
    }

    #[inline]
    pub(crate) fn new_unchecked<W: Width>(game: Game, board: Board<W>) -> Self {
        match W::IS_WIDE && game.is_large() {
            true => Self { game, stones: Stones::Wide(board.resized()) },
            false => Self { game, stones: Stones::Narrow(board.resized()) },
        }
    }

    /// The stones that were played since the set-up, in a small game.
    #[inline]
    pub(crate) fn board(&self) -> Board {
        self.board_at()
    }

    /// The same in any game.
    #[inline]
    pub(crate) fn wide(&self) -> Board<Wide> {
        self.board_at()
    }

    /// The same at a width that holds the game.
    #[inline]
    pub(crate) fn board_at<W: Width>(&self) -> Board<W> {
        match self.stones {
            Stones::Narrow(board) => board.resized(),
            Stones::Wide(board) if W::IS_WIDE => board.resized(),
            Stones::Wide(_) => unreachable!("work on narrow boards refuses large games first"),
        }
    }

    /// Fails unless it belongs to `game`.
    #[inline]
    pub(crate) fn check_game(&self, game: Game) -> Result<()> {
        if self.game != game {
            return Err(Error::InvalidPosition(format!(
                "{self} is a position of {}, not of {game}",
                self.game
            )));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn outcome_of<P: Points>(&self, score: Score<P>) -> Outcome {
        score.outcome(self.ply(), self.game.last_ply())
    }

    /// The cells that may be played.
    #[inline]
    pub(crate) fn legal_cells(&self) -> Cells<Wide> {
        with_board!(self, board => self.game.legal_moves(board).resized())
    }

    /// [`Self::play`] for a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(&self, cell: usize) -> Self {
        let game = self.game;
        match &self.stones {
            Stones::Narrow(board) => {
                Self { game, stones: Stones::Narrow(game.after(*board, cell)) }
            }
            Stones::Wide(board) => Self { game, stones: Stones::Wide(game.after(*board, cell)) },
        }
    }

    /// With the colours exchanged, which play may not reach.
    #[inline]
    pub(crate) fn swapped_if(&self, is_wanted: bool) -> Self {
        if is_wanted {
            with_board!(self, board => Self::new_unchecked(self.game, board.swapped()))
        } else {
            *self
        }
    }

    /// The words of X's stones and of O's, to seed random numbers with.
    pub(crate) fn words(&self) -> impl Iterator<Item = u64> {
        let [x, o] = match &self.stones {
            Stones::Narrow(Board { x, o }) => [x.0.limbs(), o.0.limbs()],
            Stones::Wide(Board { x, o }) => [x.0.limbs(), o.0.limbs()],
        };
        x.iter().chain(o).copied()
    }

    #[inline]
    pub(crate) fn spell_into(&self, text: &mut Vec<u8>) {
        with_board!(self, board => self.game.spell_into(board, text));
    }

    /// The game that this is a position of.
    #[inline]
    pub fn game(&self) -> Game {
        self.game
    }

    /// The number of moves that lead here from [`Game::start`].
    #[inline(always)]
    pub fn ply(&self) -> usize {
        with_board!(self, board => board.ply())
    }

    /// The side to move, also when the game is over.
    #[inline]
    pub fn to_move(&self) -> Player {
        self.game.mover_at(self.ply())
    }

    /// The stone on a cell. `None` if the cell is empty, blocked or not on the board.
    #[inline(always)]
    pub fn stone(&self, cell: usize) -> Option<Player> {
        (cell < self.game.cells())
            .then(|| with_board!(self, board => self.game.with_setup(board).at(cell)))?
    }

    /// The outcome for the side to move if the game is over, and `None` while it goes on.
    #[inline(always)]
    pub fn final_outcome(&self) -> Option<Outcome> {
        with_board!(self, board => self.game.final_score(board).map(|score| self.outcome_of(score)))
    }

    /// The cells that may be played, in ascending order. None when the game is over.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = usize> + use<> {
        match self.stones {
            Stones::Narrow(board) => Either::Left(self.game.legal_moves(board).iter()),
            Stones::Wide(_) => Either::Right(Box::new(self.legal_cells().iter())),
        }
    }

    /// Each legal move with the position that it leads to.
    #[inline]
    pub fn children(&self) -> impl Iterator<Item = (usize, Self)> + use<> {
        let parent = *self;
        self.moves().map(move |cell| (cell, parent.after(cell)))
    }

    /// The position after the side to move has taken `cell`.
    #[inline]
    pub fn play(self, cell: usize) -> Result<Self> {
        if cell < self.game.cells()
            && with_board!(self, board => self.game.legal_moves(board).has(cell))
        {
            return Ok(self.after(cell));
        }
        Err(self.cannot_play(cell))
    }

    #[cold]
    fn cannot_play(self, cell: usize) -> Error {
        let choice = match Vec::from_iter(self.moves()) {
            legal if legal.is_empty() => "the game is over".into(),
            legal if legal.len() > u64::CELLS => {
                format!("a move must be on an empty cell, from 0 to {}", self.game.cells() - 1)
            }
            legal => format!("the legal cells are {legal:?}"),
        };
        Error::IllegalMove(format!("cell {cell} cannot be played in {self}: {choice}"))
    }

    /// The position that stands for this one's symmetry class.
    ///
    /// It is the image that is least as a base-3 number, with empty 0, X 1, O 2, and cell 0 as the
    /// least significant digit.
    pub fn canonical(self) -> Self {
        with_board!(self, board => Self::new_unchecked(self.game, self.game.symmetries().canonical(board)))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&with_board!(self, board => self.game.spell(board)))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({} {self})", self.game)
    }
}
