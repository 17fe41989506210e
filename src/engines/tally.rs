//! The statistics of one ply, in the same form from either engine.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use super::Example;
use crate::game::{Game, Outcome, Player, Position, Score, Value};
use crate::support::error::{Error, Result};

/// A number of positions, and of their symmetry classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// Each orientation counts.
    pub positions: u64,
    /// The files call them `canonical`.
    pub classes: u64,
}

impl Count {
    pub(crate) fn class_of(positions: usize) -> Self {
        Self { positions: positions as u64, classes: 1 }
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.positions += other.positions;
        self.classes += other.classes;
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let mut sum = Self::default();
        counts.for_each(|count| sum += count);
        sum
    }
}

/// An unfinished position's score, its legal moves, and how many of those keep its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MoveCounts {
    pub score: Score,
    pub legal: u8,
    pub best: u8,
}

/// The move sequences that end on one ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Games {
    pub by_line: u128,
    pub by_full_board: u128,
}

impl Games {
    pub fn all(self) -> u128 {
        self.by_line + self.by_full_board
    }

    pub fn too_many() -> Error {
        Error::TooLarge(
            "there are more than 2^128 games, the limit; analyse from a later position".into(),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlyTally {
    pub ply: usize,
    /// Every reachable position, finished or not. No count is zero.
    pub by_score: BTreeMap<Score, Count>,
    /// Those that a line has ended.
    pub lined: Count,
    /// The unfinished positions, if the engine was asked to count their moves.
    pub by_moves: BTreeMap<MoveCounts, Count>,
    pub games: Games,
    /// Among the unfinished positions that the mover wins.
    pub longest_win: Option<Example>,
}

impl PlyTally {
    pub fn new(ply: usize) -> Self {
        Self { ply, ..Self::default() }
    }

    pub fn add(&mut self, score: Score, count: Count) {
        if count.classes > 0 {
            *self.by_score.entry(score).or_default() += count;
        }
    }

    pub fn add_moves(&mut self, moves: MoveCounts, count: Count) {
        *self.by_moves.entry(moves).or_default() += count;
    }

    pub fn absorb(&mut self, other: Self) {
        other.by_moves.into_iter().for_each(|(moves, count)| self.add_moves(moves, count));
        other.by_score.into_iter().for_each(|(score, count)| self.add(score, count));
        self.lined += other.lined;
        self.games.by_line += other.games.by_line;
        self.games.by_full_board += other.games.by_full_board;
        self.longest_win = Example::first(self.longest_win, other.longest_win);
    }

    pub(super) fn counts_mut(&mut self) -> impl Iterator<Item = &mut Count> {
        self.by_score.values_mut().chain(self.by_moves.values_mut()).chain([&mut self.lined])
    }

    pub fn all(&self) -> Count {
        self.by_score.values().copied().sum()
    }

    pub fn with_value(&self, value: Value) -> Count {
        let matching = self.by_score.iter().filter(|(score, _)| score.value() == value);
        matching.map(|(_, &count)| count).sum()
    }

    /// From the best outcome to the worst.
    pub fn outcomes(&self, game: Game) -> impl Iterator<Item = (Outcome, Count)> {
        self.by_score
            .iter()
            .rev()
            .map(move |(score, &count)| (score.outcome(self.ply, game.last_ply()), count))
    }

    /// The score of the longest win that is still to be played.
    pub(super) fn slowest_win(&self) -> Option<Score> {
        self.by_score
            .range(Score(1)..)
            .map(|(&score, _)| score)
            .find(|&score| score < Score::win_on(self.ply))
    }

    pub fn terminal(&self, game: Game) -> Count {
        if self.ply == game.last_ply() { self.all() } else { self.lined }
    }

    /// The games that end on this ply and that `winner` wins; `None` asks for the draws.
    pub fn games_won_by(&self, game: Game, winner: Option<Player>) -> u128 {
        let mover = game.mover_at(self.ply);
        let endings = [
            (game.score_after_line::<i8>(self.ply), self.games.by_line),
            (game.score_without_line(mover), self.games.by_full_board),
        ];
        let won = endings.into_iter().filter(|(score, _)| score.value().winner(mover) == winner);
        won.map(|(_, games)| games).sum()
    }
}

/// Fills in the game counts, given the move sequences that reach each ply and have made no line.
/// The others that arrive on a ply have just ended with one.
pub(super) fn count_games(
    start: Position,
    plies: &mut [PlyTally],
    mut going_on: impl FnMut(&PlyTally) -> Result<u128>,
) -> Result<()> {
    let (last_ply, mut arriving) = (start.game().last_ply(), 1_u128);
    for tally in plies {
        let going_on = going_on(tally)?;
        tally.games.by_line = arriving - going_on;
        tally.games.by_full_board = if tally.ply == last_ply { going_on } else { 0 };
        arriving =
            going_on.checked_mul((last_ply - tally.ply) as u128).ok_or_else(Games::too_many)?;
    }
    Ok(())
}

/// Fills in the game counts where stones may come in any order. A position without a line is then
/// reached by every order of X's new stones and of O's.
pub(super) fn count_games_by_formula(start: Position, plies: &mut [PlyTally]) -> Result<()> {
    let mut orders = 1_u128;
    count_games(start, plies, |tally| {
        let going_on = u128::from(tally.all().positions - tally.lined.positions) * orders;
        // Saturation is harmless: while positions remain, the product is at most what arrives.
        orders = orders.saturating_mul(((tally.ply - start.ply()) / 2 + 1) as u128);
        Ok(going_on)
    })
}
