//! MTD(f): closes in on the score with yes-or-no searches, which the cache makes cheap to repeat.

use super::tuned::{Features, Tuned};
use super::{Known, Search, Strategy};
use crate::game::{Game, Points, Position, Score, by_width};
use crate::support::error::Result;

pub(super) struct Mtdf(Tuned);

impl Mtdf {
    pub fn new(game: Game, memory: usize) -> Result<Self> {
        Tuned::new(game, Features::ALL, memory).map(Self)
    }
}

impl Strategy for Mtdf {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        by_width!(position.game(), W => {
            let board = position.board_at::<W>();
            let score = converge(search.window(), |window| self.0.score(board, window, search))?;
            Ok(search.proof(position, score))
        })
    }

    fn memory(&self) -> usize {
        self.0.memory()
    }
}

/// Narrows `lower..=upper` to the score, from the guess of a draw. `test` searches an empty window.
pub(super) fn converge<P: Points>(
    (mut lower, mut upper): (Score<P>, Score<P>),
    mut test: impl FnMut((Score<P>, Score<P>)) -> Result<Score<P>>,
) -> Result<Score<P>> {
    let mut guess = Score::DRAW;
    while lower < upper {
        let beta = guess.max(lower.plus(1));
        guess = test((beta.plus(-1), beta))?;
        if guess < beta { upper = guess } else { lower = guess }
    }
    Ok(guess)
}
