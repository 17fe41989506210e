//! Negamax that stops at a move good enough for the opponent to avoid the position.

use super::{Known, Search, Strategy};
use crate::game::{Board, Game, Position, Score, ScoreOf, Width, by_width};
use crate::support::error::Result;

pub(super) struct AlphaBeta;

impl Strategy for AlphaBeta {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        let game = position.game();
        by_width!(game, W => {
            let score = alpha_beta(game, position.board_at::<W>(), search.window(), search)?;
            Ok(search.proof(position, score))
        })
    }
}

/// Exact between `alpha` and `beta`. Outside them, the true score is at least as far out.
fn alpha_beta<W: Width>(
    game: Game,
    board: Board<W>,
    (alpha, beta): (ScoreOf<W>, ScoreOf<W>),
    search: &mut Search,
) -> Result<ScoreOf<W>> {
    search.visit()?;
    if let Some(score) = game.final_score(board) {
        return Ok(score);
    }
    let mut best = Score::WORST;
    for cell in game.playable(board).iter() {
        best = best.max(-alpha_beta(
            game,
            game.after(board, cell),
            (-beta, -alpha.max(best)),
            search,
        )?);
        if best >= beta {
            break;
        }
    }
    Ok(best)
}
