//! MTD(f) on all cores. Young brothers wait: a position's first move is searched alone, and only if
//! that does not settle it do the others start, side by side, over one lock-free cache.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::mtdf::converge;
use super::tuned::{Features, Node, Tuned};
use super::{Known, Search, Strategy};
use crate::cache::{BoardCache, Bounds, Remember};
use crate::game::{Board, Game, Points, Position, Score, ScoreOf, Width, by_width};
use crate::support::error::Result;

/// Moves are shared out on this many plies from the root. Deeper work is too small to pay.
const SHARED_PLIES: usize = 6;

pub(super) struct Parallel {
    game: Game,
    cache: BoardCache,
}

impl Parallel {
    pub fn new(game: Game, memory: usize) -> Result<Self> {
        // Pruning keeps a search to far fewer positions than the 3^cells that there are.
        let bytes = memory.min(16 << game.last_ply().min(25));
        Ok(Self { game, cache: BoardCache::new(game.cells(), Some(bytes), bytes)? })
    }

    fn test<W: Width>(
        &self,
        board: Board<W>,
        (alpha, beta): (ScoreOf<W>, ScoreOf<W>),
        plies: usize,
        search: &mut Search,
    ) -> Result<ScoreOf<W>> {
        let mut serial = Tuned { game: self.game, features: Features::ALL, cache: &self.cache };
        if plies == 0 {
            return serial.score(board, (alpha, beta), search);
        }
        let (key, moves) = match serial.open(board, (alpha, beta), search)? {
            Node::Settled(score) => return Ok(score),
            Node::Open(key, moves) => (key, moves),
        };
        let try_move = |cell, search: &mut Search| {
            Ok(-self.test(self.game.after(board, cell), (-beta, -alpha), plies - 1, search)?)
        };
        let nodes_before = search.counts.nodes;
        let mut best: ScoreOf<W> = try_move(moves[0], search)?;
        if best < beta {
            best = best.max(side_by_side(&moves[1..], beta, search, try_move)?);
        }
        let nodes = search.counts.nodes - nodes_before;
        Remember::put(&mut serial.cache, key, Bounds::found(best, alpha, beta), nodes);
        Ok(best)
    }
}

/// The best score of `moves`. The first to reach `beta` stops the others.
fn side_by_side<P: Points>(
    moves: &[usize],
    beta: Score<P>,
    search: &mut Search,
    try_move: impl Fn(usize, &mut Search) -> Result<Score<P>> + Sync,
) -> Result<Score<P>> {
    let settled = AtomicBool::new(false);
    let branch = |&cell| {
        let mut branch = search.branch(&settled);
        let score = try_move(cell, &mut branch);
        settled.fetch_or(score.as_ref().is_ok_and(|&score| score >= beta), Relaxed);
        (score, branch.finish())
    };
    let (scores, counts): (Vec<_>, Vec<_>) = moves.par_iter().map(branch).unzip();
    counts.into_iter().for_each(|counts| search.counts += counts);
    let best = scores.iter().flatten().copied().max().unwrap_or(Score::WORST);
    // Short of a cut-off, a branch that was stopped leaves the score unknown.
    scores.into_iter().find(|score| best < beta && score.is_err()).unwrap_or(Ok(best))
}

impl Strategy for Parallel {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        let plies = SHARED_PLIES.min((self.game.last_ply() - position.ply()) / 3);
        by_width!(self.game, W => {
            let board = position.board_at::<W>();
            let score = converge(search.window(), |window| self.test(board, window, plies, search))?;
            Ok(search.proof(position, score))
        })
    }

    fn memory(&self) -> usize {
        self.cache.bytes()
    }
}
