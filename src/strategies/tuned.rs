//! Alpha-beta with a cache of bounds, symmetry and move ordering, each of which can be left out.

use std::cmp::Reverse;

use super::{Known, Search, Strategy};
use crate::cache::{BoardCache, Bounds, Remember};
use crate::game::{Board, Cells, Game, Glance, Player, Position, Score, ScoreOf, Width, by_width};
use crate::support::error::Result;

#[derive(Clone, Copy)]
pub(super) struct Features {
    pub cache: bool,
    /// Symmetric positions share a cache entry, and symmetric moves are tried once.
    pub symmetry: bool,
    /// A win or a forced block is the only move tried; otherwise the most promising comes first.
    pub ordering: bool,
}

impl Features {
    pub const ALL: Self = Self { cache: true, symmetry: true, ordering: true };
}

pub(super) struct Tuned<C = BoardCache> {
    pub game: Game,
    pub features: Features,
    pub cache: C,
}

/// A position after a first look.
pub(super) enum Node<W: Width> {
    /// A score that is exact, or a bound outside the window.
    Settled(ScoreOf<W>),
    /// Its key in the cache, and the moves to try in order.
    Open(Board<W>, Vec<usize>),
}

impl Tuned {
    pub fn new(game: Game, features: Features, memory: usize) -> Result<Self> {
        Ok(Self { game, features, cache: BoardCache::new(game.cells(), None, memory)? })
    }
}

impl Strategy for Tuned {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        by_width!(self.game, W => {
            let score = self.score(position.board_at::<W>(), search.window(), search)?;
            Ok(search.proof(position, score))
        })
    }

    fn memory(&self) -> usize {
        if self.features.cache { self.cache.bytes() } else { 0 }
    }
}

impl<C> Tuned<C> {
    /// Exact between `alpha` and `beta`. Outside them, the true score is at least as far out.
    pub fn score<W: Width>(
        &mut self,
        board: Board<W>,
        (alpha, beta): (ScoreOf<W>, ScoreOf<W>),
        search: &mut Search,
    ) -> Result<ScoreOf<W>>
    where
        C: Remember<W>,
    {
        let (key, moves) = match self.open(board, (alpha, beta), search)? {
            Node::Settled(score) => return Ok(score),
            Node::Open(key, moves) => (key, moves),
        };
        let (mut best, nodes_before) = (Score::WORST, search.counts.nodes);
        for cell in moves {
            best = best.max(-self.score(
                self.game.after(board, cell),
                (-beta, -alpha.max(best)),
                search,
            )?);
            if best >= beta {
                break;
            }
        }
        if self.features.cache {
            self.cache.put(
                key,
                Bounds::found(best, alpha, beta),
                search.counts.nodes - nodes_before,
            );
        }
        Ok(best)
    }

    pub fn open<W: Width>(
        &self,
        board: Board<W>,
        (alpha, beta): (ScoreOf<W>, ScoreOf<W>),
        search: &mut Search,
    ) -> Result<Node<W>>
    where
        C: Remember<W>,
    {
        search.visit()?;
        let moves = match (self.features.ordering, self.game.glance(board)) {
            (true, Glance::Known(score)) => return Ok(Node::Settled(score)),
            (true, Glance::Forced(cell)) => Cells::only(cell),
            (false, Glance::Known(score)) if score.end(self.game.last_ply()) == board.ply() => {
                return Ok(Node::Settled(score));
            }
            _ => self.game.playable(board),
        };
        let symmetries = self.game.symmetries();
        let key = if self.features.symmetry && self.features.cache {
            symmetries.canonical(board)
        } else {
            board
        };
        // The game cannot end before the next ply.
        let soonest = Score::win_on(board.ply() + 1);
        let mut known = Bounds { lower: -soonest, upper: soonest };
        if self.features.cache {
            known = search.probe(self.cache.get(key)).map_or(known, |cached| cached.and(known));
        }
        if known.lower >= beta || known.lower == known.upper {
            return Ok(Node::Settled(known.lower));
        } else if known.upper <= alpha {
            return Ok(Node::Settled(known.upper));
        }
        let moves =
            if self.features.symmetry { symmetries.distinct_moves(board, moves) } else { moves };
        let mut moves: Vec<usize> = moves.iter().collect();
        if self.features.ordering {
            moves.sort_by_cached_key(|&cell| Reverse(promise(self.game, board, cell)));
        }
        Ok(Node::Open(key, moves))
    }
}

/// A guess at a move's worth: the lines that it adds to or spoils, weighted by their stones.
pub(super) fn promise<W: Width>(game: Game, board: Board<W>, cell: usize) -> i64 {
    let weight = |player: Player| -> i64 {
        let (stones, blockers) = (board.of(player), board.of(player.opponent()));
        let lines = W::sets(game).lines_through_of(player, cell).iter();
        let open = lines.filter(|line| !line.cells.meets(blockers));
        open.map(|line| 1 << (2 * (line.cells & stones).len()).min(46)).sum()
    };
    let worth = weight(Player::X) + weight(Player::O);
    if game.rules().misere { -worth } else { worth }
}
