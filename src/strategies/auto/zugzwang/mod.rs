//! The search for games in which having to move can hurt: those with `gravity` or `misere`.
//! `docs/search.md` gives the reason for each cut.

mod bit_grid;
mod grid;
mod line_grid;
mod memory;
mod order;
mod stones;
mod walker;

use fearless_simd::Level;

use bit_grid::{BitGrid, bits_of};
use grid::Grid;
use line_grid::LineGrid;
use memory::StonesCache;
use order::MoveOrder;
use stones::{Settled, Stones};
use walker::ZugzwangWalker;

use super::{MoveValues, Turn};
use crate::cache::{BoardCache, Bounds, BoundsOf, KEY_BITS, KeyedCache};
use crate::game::{Board, Cells, Game, Glance, Points, Score, ScoreOf, Value, Wide, Width};
use crate::strategies::Search;
use crate::support::error::Result;

/// A question that takes fewer nodes is not worth starting threads for.
const NODES_ALONE: u64 = 1 << 12;

const FIRST_NODES_FOR_A_MOVE: u64 = 1 << 15;

/// The search, however many bits its boards take.
pub(super) trait ZugzwangSearch<W: Width>: Send {
    /// For a value-only search, just the sign is right.
    fn score(&mut self, board: Board<W>, search: &mut Search) -> Result<ScoreOf<W>>;

    /// Whether the score is at least `beta`, if so many `nodes` are enough to tell.
    fn reaches(
        &mut self,
        board: Board<W>,
        beta: ScoreOf<W>,
        nodes: u64,
        search: &mut Search,
    ) -> Result<Option<bool>>;

    /// Fills in the value of every move, in rounds, so that a hard one cannot starve the others.
    fn settle(&mut self, values: &mut MoveValues, search: &mut Search) -> Result<()> {
        let (board, mover) = (values.position.board_at::<W>(), values.position.to_move());
        let (mut likely_winner, mut nodes) = (mover, FIRST_NODES_FOR_A_MOVE);
        while !values.is_enough() {
            for cell in values.legal().iter() {
                // A right guess saves the second question, and siblings tend to have one winner.
                for side in [likely_winner, likely_winner.opponent()] {
                    let (child, is_reply) = (board.with(mover, cell), side != mover);
                    let beta = Score::DRAW.plus(is_reply.into());
                    if values.open(side).has(cell)
                        && let Some(reaches) = self.reaches(child, beta, nodes, search)?
                    {
                        values.learn(side, reaches == is_reply, Cells::only(cell));
                        likely_winner = if reaches == is_reply { side } else { likely_winner };
                    }
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        Ok(())
    }

    fn memory(&self) -> usize;
}

type Chosen<W> = Result<Box<dyn ZugzwangSearch<W>>>;

/// With a cache of at most `memory` bytes.
pub(super) fn for_small(game: Game, memory: usize) -> Chosen<u64> {
    match (bits_of(game), game.k()) {
        (Some(..=64), 4) => Zugzwang::<BitGrid<u64, 4>, KeyedCache>::boxed(game, memory),
        (Some(..=64), _) => Zugzwang::<BitGrid<u64, 0>, KeyedCache>::boxed(game, memory),
        (Some(..=KEY_BITS), _) => Zugzwang::<BitGrid<u128, 0>, KeyedCache>::boxed(game, memory),
        _ => Zugzwang::<LineGrid<u64>, KeyedCache>::boxed(game, memory),
    }
}

pub(super) fn for_large(game: Game, memory: usize) -> Chosen<Wide> {
    match bits_of(game) {
        Some(..=128) => Zugzwang::<BitGrid<u128, 0>, BoardCache>::boxed(game, memory),
        Some(..=Wide::CELLS) => Zugzwang::<BitGrid<Wide, 0>, BoardCache>::boxed(game, memory),
        _ => Zugzwang::<LineGrid<Wide>, BoardCache>::boxed(game, memory),
    }
}

struct Zugzwang<G, C> {
    grid: G,
    cache: C,
    order: MoveOrder,
    level: Level,
}

impl<G: Grid + 'static, C: StonesCache + 'static> Zugzwang<G, C> {
    fn boxed(game: Game, memory: usize) -> Chosen<C::Width> {
        let grid = G::new(game);
        let (cache, order) =
            (C::within(grid.key_bits(), memory)?, MoveOrder::new::<C::Width>(&grid));
        Ok(Box::new(Self { grid, cache, order, level: Level::new() }))
    }

    fn settled(&self, board: Board<C::Width>) -> Settled<G::Bits, <C::Width as Width>::Points> {
        match self.grid.game().glance(board) {
            Glance::Known(score) => Settled::Over(score),
            _ => Stones::new(&self.grid, board).settled(&self.grid),
        }
    }

    /// Closes in on the score of a position with several safe moves.
    fn converge(
        &mut self,
        node: &Stones<G::Bits>,
        search: &mut Search,
    ) -> Result<ScoreOf<C::Width>> {
        let (least, most) = search.window();
        let is_open = |known: BoundsOf<C::Width>| known.lower.max(least) < known.upper.min(most);
        let mut known = self.grid.first_bounds(node);
        // Asking for an early end is cheap, and where there is one it saves a search to the last ply.
        // The more cells are empty, the more nodes that is worth. Under `misere` there hardly is one.
        let last_ply = if self.grid.is_misere() { node.ply } else { self.grid.last_ply() };
        let last_node = search.counts.nodes + (1 << ((last_ply - node.ply) * 3 / 8).min(32));
        for end in (node.ply + 3..last_ply).step_by(4) {
            for beta in [Score::win_on(end), Score::loss_on(end + 2)] {
                let is_wanted = is_open(known) && known.decide(beta).is_none();
                if is_wanted && search.counts.nodes < last_node {
                    known = known.and(self.test(node, beta, u64::MAX, search)?);
                }
            }
        }
        while is_open(known) {
            known = known.and(self.test(node, next_question(known), u64::MAX, search)?);
        }
        Ok(if known.upper <= least { known.upper } else { known.lower })
    }

    /// Finds out whether the score is at least `beta`, unless that takes more than about so many `nodes`.
    ///
    /// The search goes in turns, between which the cache can grow and other threads can join.
    fn test(
        &mut self,
        node: &Stones<G::Bits>,
        beta: ScoreOf<C::Width>,
        nodes: u64,
        search: &mut Search,
    ) -> Result<BoundsOf<C::Width>> {
        let first_node = search.counts.nodes;
        loop {
            let nodes_before = search.counts.nodes;
            let room = self.cache.room_after(0, 1).min(nodes - (nodes_before - first_node));
            let Self { ref grid, ref cache, ref order, level } = *self;
            let walk = |turn: &mut Turn| {
                let branches = Vec::with_capacity(grid.last_ply());
                ZugzwangWalker { grid, level, cache, order, turn, branches }.test_root(node, beta)
            };
            let threads = search.threads() as u64;
            let found = if threads > 1 && nodes_before - first_node >= NODES_ALONE {
                Turn::take_together(search, room.div_ceil(threads).max(NODES_ALONE), &walk)
            } else {
                Turn::take(search, if threads > 1 { room.min(NODES_ALONE) } else { room }, walk)
            };
            self.cache.room_after(search.counts.nodes - nodes_before, search.threads());
            if let Some(score) = found? {
                return Ok(Bounds::found(score, beta.plus(-1), beta));
            } else if search.counts.nodes - first_node >= nodes {
                return Ok(Bounds::UNKNOWN);
            }
        }
    }
}

/// First the value. Then, since most games last nearly to the end, a point near the slowest score.
fn next_question<P: Points>(Bounds { lower, upper }: Bounds<P>) -> Score<P> {
    let inward = (upper.0.into() - lower.0.into()) / 3;
    match (lower.value(), upper.value()) {
        (Value::Win, _) => lower.plus(1 + inward),
        (_, Value::Loss) => upper.plus(-inward),
        (_, Value::Draw) => Score::DRAW,
        (_, Value::Win) => Score::DRAW.plus(1),
    }
}

impl<G: Grid + 'static, C: StonesCache + 'static> ZugzwangSearch<C::Width> for Zugzwang<G, C> {
    fn score(&mut self, board: Board<C::Width>, search: &mut Search) -> Result<ScoreOf<C::Width>> {
        search.visit()?;
        match self.settled(board) {
            Settled::Over(score) => Ok(score),
            Settled::Choice(node) => {
                let score = self.converge(&node, search)?;
                Ok(if (node.ply - board.ply()).is_multiple_of(2) { score } else { -score })
            }
        }
    }

    fn reaches(
        &mut self,
        board: Board<C::Width>,
        beta: ScoreOf<C::Width>,
        nodes: u64,
        search: &mut Search,
    ) -> Result<Option<bool>> {
        let node = match self.settled(board) {
            Settled::Over(score) => return Ok(Some(score >= beta)),
            Settled::Choice(node) => node,
        };
        let has_same_mover = (node.ply - board.ply()).is_multiple_of(2);
        let beta = if has_same_mover { beta } else { (-beta).plus(1) };
        let mut known = self.grid.first_bounds(&node);
        if known.decide(beta).is_none() {
            known = self.test(&node, beta, nodes, search)?;
        }
        Ok(known.decide(beta).map(|score| (score >= beta) == has_same_mover))
    }

    fn memory(&self) -> usize {
        self.cache.bytes()
    }
}
