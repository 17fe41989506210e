//! The best that we have for the game at hand.
//!
//! It asks "can this player force a line by that ply?" of three methods in turn: `prover`, which is
//! quick to start and knows deadlines; `proof_numbers`, which has `breaker` for its defences; and
//! `threats`, which finds long wins on any board. Under `misere` and `gravity` none is sound. Those
//! have a search of their own, `zugzwang`. For the values of all moves, `siblings` asks `widening` first.
//! `docs/search.md` gives the reason for each cut.

mod breaker;
mod crew;
#[cfg(test)]
mod fixtures;
mod general;
mod move_values;
mod open_lines;
mod pairing;
mod proof_numbers;
mod prover;
mod proving;
mod siblings;
mod threats;
mod turn;
mod weights;
mod widening;
mod zugzwang;

use fearless_simd::Level;

use general::{General, WinQuestion};
pub(crate) use move_values::MoveValues;
use turn::{Pause, Turn};
use zugzwang::ZugzwangSearch;

use super::search::Budget;
use super::{Known, Search, Strategy};
use crate::game::{Board, Game, Glance, Player, Position, Score, ScoreOf, Width, by_width};
use crate::proof::{ProofFile, Proved};
use crate::support::error::Result;

/// Enough to put a win by threats together again from its parts.
const NODES_FOR_A_MOVE: u64 = 10_000;

/// What `auto` can do beyond solving, on a board of any width.
pub(crate) trait Auto: Strategy {
    /// Whether `attacker` can force a line by ply `last`.
    fn wins_by(
        &mut self,
        position: Position,
        attacker: Player,
        last: usize,
        search: &mut Search,
    ) -> Result<bool>;

    /// A move that keeps a win, perhaps not the quickest, or one that makes a loss last, if one is known or takes only a moment.
    fn known_move(&mut self, position: Position) -> Result<Option<usize>>;

    /// Fills in `values` until they are enough. What it has found stays, if a limit comes first.
    fn settle(&mut self, values: &mut MoveValues, search: &mut Search) -> Result<()>;

    /// With `room` bytes for the steps.
    fn prove(
        &mut self,
        position: Position,
        file: ProofFile,
        room: u64,
        search: Search,
    ) -> Result<Proved>;
}

/// With caches of at most `memory` bytes in all.
pub(super) fn within(game: Game, memory: u64) -> Result<Box<dyn Auto>> {
    let memory = usize::try_from(memory).unwrap_or(usize::MAX);
    Ok(match (game.rules().has_zugzwang(), game.is_large()) {
        (true, true) => Box::new(Method::Zugzwang(zugzwang::for_large(game, memory)?)),
        (true, false) => Box::new(Method::Zugzwang(zugzwang::for_small(game, memory)?)),
        (false, _) => {
            by_width!(game, W => Box::new(Method::General(General::<W>::within(game, memory)?.into())))
        }
    })
}

enum Method<W: Width> {
    Zugzwang(Box<dyn ZugzwangSearch<W>>),
    General(Box<General<W>>),
}

impl<W: Width> Method<W> {
    /// For a value-only search, just the sign is right.
    fn score(&mut self, board: Board<W>, search: &mut Search) -> Result<ScoreOf<W>> {
        match self {
            Self::Zugzwang(zugzwang) => zugzwang.score(board, search),
            Self::General(general) => general.score(board, search),
        }
    }
}

impl<W: Width> Auto for Method<W> {
    fn wins_by(
        &mut self,
        position: Position,
        attacker: Player,
        last: usize,
        search: &mut Search,
    ) -> Result<bool> {
        let (game, board) = (position.game(), position.board_at());
        let attacks = game.mover(board) == attacker;
        let beta = if attacks { Score::win_on(last) } else { Score::loss_on(last).plus(1) };
        match (game.glance(board), self) {
            (Glance::Known(score), _) => Ok((score >= beta) == attacks),
            (_, Self::General(general)) => {
                general.wins_by(WinQuestion { board, attacker, last }, search)
            }
            (_, Self::Zugzwang(zugzwang)) => {
                Ok(zugzwang.reaches(board, beta, u64::MAX, search)? == Some(attacks))
            }
        }
    }

    fn known_move(&mut self, position: Position) -> Result<Option<usize>> {
        let (Self::General(general), board) = (self, position.board_at()) else { return Ok(None) };
        let budget = Budget::new(None, None, &());
        let search = &mut Search::new(&budget, true);
        let (game, mover) = (position.game(), position.to_move());
        for attacker in
            [mover, mover.opponent()].into_iter().filter(|_| general.threats.has_begun())
        {
            if let Some(win) =
                general.threats.find(position.wide(), attacker, NODES_FOR_A_MOVE, search)?
            {
                return Ok(win.first_move());
            }
        }
        let may_know = game.glance(board) == Glance::Quiet && game.rules().stones_only_help();
        let Some(proof_numbers) = general.proof_numbers.as_ref().filter(|_| may_know) else {
            return Ok(None);
        };
        let found =
            Turn::take(search, u64::MAX, |turn| proof_numbers.known_move(board, mover, turn))?;
        Ok(found.flatten())
    }

    fn settle(&mut self, values: &mut MoveValues, search: &mut Search) -> Result<()> {
        if W::IS_WIDE {
            unreachable!("a large board has no `MoveValues`");
        }
        match self {
            Self::General(general) => {
                if values.wants_moves || general.widening()?.is_some() {
                    return siblings::settle(general, values, search);
                }
            }
            Self::Zugzwang(zugzwang) if values.wants_moves => {
                return zugzwang.settle(values, search);
            }
            Self::Zugzwang(_) => {}
        }
        self.score(values.position.board_at(), search).map(|score| values.set(None, score.value()))
    }

    fn prove(
        &mut self,
        position: Position,
        file: ProofFile,
        room: u64,
        search: Search,
    ) -> Result<Proved> {
        proving::prove(self, position, file, room, search)
    }
}

/// Runs `work`, and all that is inlined in it, with AVX2 and the bit instructions where there are any.
#[inline(always)]
fn with_best_instructions<T>(level: Level, work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn anywhere<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    match level {
        #[cfg(target_arch = "x86_64")]
        _ if let Some(avx2) = level.as_avx2() => fearless_simd::Simd::vectorize(avx2, work),
        _ => anywhere(work),
    }
}

impl<W: Width> Strategy for Method<W> {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        let score = self.score(position.board_at(), search)?;
        Ok(search.proof(position, score))
    }

    fn memory(&self) -> usize {
        match self {
            Self::Zugzwang(zugzwang) => zugzwang.memory(),
            Self::General(general) => general.memory(),
        }
    }
}
