//! Runs of threats: wins in which the defender never has a choice.
//!
//! A line that lacks two cells is a *pair* here: the attacker takes one, and the defender must take
//! the other. Two pairs with one cell in common are a fork. Independent threats could be played in
//! any order, so the pairs are kept in the order in which they arose, and a run only moves on in it.

use crate::game::{Board, Cells, Game, Line, Player, Width};
use crate::strategies::auto::{Pause, Turn};

pub(in crate::strategies::auto) struct ThreatRun<W: Width> {
    /// The attacker's threats, each with the defender's block, from the last to the first.
    steps: Vec<(usize, usize)>,
    /// The two pairs that end it.
    fork: [Cells<W>; 2],
}

impl<W: Width> ThreatRun<W> {
    /// A short run for `attacker`, who is taken to be on the move and has no threat yet. It looks
    /// at no more than `nodes` positions, and so can miss one.
    pub fn find(
        game: Game,
        board: Board<W>,
        attacker: Player,
        nodes: u64,
        turn: &mut Turn,
    ) -> Result<Option<Self>, Pause> {
        let pairs = lacking(W::sets(game).lines_of(attacker), board, attacker, 2).collect();
        let defender = attacker.opponent();
        let to_block = Cells::union(lacking(W::sets(game).lines_of(defender), board, defender, 1));
        let last_node = turn.nodes() + nodes;
        let mut hunt = Hunt { game, attacker, pairs, last_node, was_cut: true, turn };
        let mut depth = 1;
        while std::mem::take(&mut hunt.was_cut) && hunt.turn.nodes() < last_node {
            if let Some(run) = hunt.extend(board, Stage { next: 0, fresh: 0, to_block }, depth)? {
                return Ok(Some(run));
            }
            depth += 1 + depth / 3;
        }
        Ok(None)
    }

    /// The cells on which one more stone of the defender might spoil the run: those that it uses,
    /// and those that would give the defender a threat, at once or with one of its blocks.
    pub fn zone(&self, game: Game, mut board: Board<W>, attacker: Player) -> Cells<W> {
        let defender = attacker.opponent();
        let mut zone = Cells::union(lacking(W::sets(game).lines_of(defender), board, defender, 2));
        for &(threat, block) in self.steps.iter().rev() {
            board = board.with(attacker, threat).with(defender, block);
            let lines = W::sets(game).lines_through_of(defender, block);
            zone |= Cells::union(lacking(lines, board, defender, 2)).with(threat).with(block);
        }
        zone | self.fork[0] | self.fork[1]
    }

    /// The attacker's moves, up to the line. Of the fork's threats the defender blocks the lower.
    pub fn moves(&self, game: Game, board: Board<W>, attacker: Player) -> Vec<usize> {
        let mut moves: Vec<usize> = self.steps.iter().rev().map(|&(threat, _)| threat).collect();
        moves.extend((self.fork[0] & self.fork[1]).lowest());
        let board = moves.iter().fold(board, |board, &cell| board.with(attacker, cell));
        let blocks: Cells<W> = self.steps.iter().map(|&(_, block)| block).collect();
        let threats = Cells::union(lacking(W::sets(game).lines_of(attacker), board, attacker, 1));
        moves.extend((threats - blocks).highest());
        moves
    }
}

/// The empty cells of those of `lines` that are open to `player` and lack just `count`, 1 or 2.
#[inline(always)]
pub(super) fn lacking<W: Width>(
    lines: &[Line<W>],
    board: Board<W>,
    player: Player,
    count: usize,
) -> impl Iterator<Item = Cells<W>> {
    let (own, other) = (board.of(player), board.of(player.opponent()));
    lines.iter().map(move |line| line.cells - own).filter(move |&need| {
        let last = if count == 1 { need } else { need.without_lowest() };
        !need.meets(other) & !last.is_empty() & !last.has_several()
    })
}

struct Hunt<'a, 'b, 'c, W: Width> {
    game: Game,
    attacker: Player,
    /// Some have been spoilt since they arose.
    pairs: Vec<Cells<W>>,
    last_node: u64,
    /// Whether a longer run might be there.
    was_cut: bool,
    turn: &'a mut Turn<'b, 'c>,
}

/// How far a run has come.
#[derive(Clone, Copy)]
struct Stage<W: Width> {
    /// The first pair that may still be played.
    next: usize,
    /// The first that has not been tried for a fork.
    fresh: usize,
    /// The defender's threats, which the next move has to block.
    to_block: Cells<W>,
}

impl<W: Width> Hunt<'_, '_, '_, W> {
    fn extend(
        &mut self,
        board: Board<W>,
        at: Stage<W>,
        depth: usize,
    ) -> Result<Option<ThreatRun<W>>, Pause> {
        let (attacker, defender, known) =
            (self.attacker, self.attacker.opponent(), self.pairs.len());
        if at.to_block.has_several() {
            return Ok(None);
        }
        // A block is no choice, so it may use any pair, and leaves the order as it was.
        let is_forced = !at.to_block.is_empty();
        let (allowed, first) = if is_forced { (at.to_block, 0) } else { (Cells::ALL, at.next) };
        if let Some(fork) = self.fork(board, allowed, if is_forced { 0 } else { at.fresh }) {
            return Ok(Some(ThreatRun { steps: Vec::new(), fork }));
        }
        for place in first..known {
            let pair = self.pairs[place];
            for threat in (pair & allowed).only_if(!pair.meets(board.occupied())).iter() {
                if depth == 0 || self.turn.nodes() >= self.last_node {
                    self.was_cut = true;
                    return Ok(None);
                }
                self.turn.visit()?;
                let Some(block) = pair.without(threat).lowest() else { continue };
                let board = board.with(attacker, threat).with(defender, block);
                let lines = W::sets(self.game).lines_through_of(attacker, threat);
                self.pairs.extend(lacking(lines, board, attacker, 2));
                let lines = W::sets(self.game).lines_through_of(defender, block);
                let to_block = Cells::union(lacking(lines, board, defender, 1));
                let (next, fresh) = if is_forced { (at.next, 0) } else { (place + 1, known) };
                let found = self.extend(board, Stage { next, fresh, to_block }, depth - 1)?;
                self.pairs.truncate(known);
                if let Some(mut run) = found {
                    run.steps.push((threat, block));
                    return Ok(Some(run));
                }
            }
        }
        Ok(None)
    }

    /// Two pairs that meet on one of the `allowed` cells, the later of them from `fresh` on.
    fn fork(&self, board: Board<W>, allowed: Cells<W>, fresh: usize) -> Option<[Cells<W>; 2]> {
        let is_live = |pair: Cells<W>| !pair.meets(board.occupied());
        let mut later =
            self.pairs.iter().enumerate().skip(fresh).filter(|(_, pair)| is_live(**pair));
        later.find_map(|(place, &pair)| {
            let forks = |&&other: &&Cells<W>| {
                (pair & other).meets(allowed) && other != pair && is_live(other)
            };
            Some([pair, *self.pairs[..place].iter().find(forks)?])
        })
    }
}
