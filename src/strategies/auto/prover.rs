//! Decides whether the attacker can force a line by a given ply, in the real game.
//!
//! Lines that cannot be finished in time are dropped, so an early deadline makes every shortcut
//! sharper.
//!
//! Under `exact` a stone can hurt its owner, so no move stands in for another there.
//!
//! The cache is keyed by the board alone, though every search has its own attacker and deadline.
//! That is sound because an entry is no answer to one question, but a bound on the board's true score:
//!
//! ```text
//! X forces a line by ply 9     X's score >= win on ply 9     so also by ply 11, and O cannot win
//! X does not                   X's score <= win on ply 10    so not by ply 7 either
//! ```
//!
//! Each cut below keeps the answer exact, so any later search may use the bound. Under `maker`, O
//! wins without a line, but as an attacker it has no potential, and so never reaches the cache.

use super::open_lines::{OpenLines, nodes_for};
use super::pairing::Pairing;
use super::weights::CellWeights;
use super::{Pause, Turn};
use crate::cache::{Bounds, BoundsOf, Remember, WideKey};
use crate::game::{Board, Cells, Game, Player, Score, Width};

/// Threads do not share out the moves of a position with fewer empty cells.
const LEAST_CELLS_TO_CLAIM: usize = 12;

pub(super) struct Prover<'a, W: Width> {
    pub game: Game,
    pub attacker: Player,
    pub deadline: usize,
    pub cache: &'a mut dyn Remember<W>,
}

/// An unfinished position, with the lines that matter before the deadline.
struct Outlook<W: Width> {
    board: Board<W>,
    ply: usize,
    mover: OpenLines<W>,
    waiter: OpenLines<W>,
}

impl<W: Width> Prover<'_, W> {
    pub fn wins(&mut self, board: Board<W>, turn: &mut Turn) -> Result<bool, Pause> {
        self.attacker_wins(&self.outlook(board), turn)
    }

    fn outlook(&self, board: Board<W>) -> Outlook<W> {
        let (ply, mover) = (board.ply(), self.game.mover(board));
        let needs = |player, from| OpenLines::of(self.game, board, player, self.stones_from(from));
        Outlook { board, ply, mover: needs(mover, ply), waiter: needs(mover.opponent(), ply + 1) }
    }

    /// How many stones the side to move on `ply` plays before the deadline.
    fn stones_from(&self, ply: usize) -> usize {
        self.deadline.saturating_sub(ply).div_ceil(2)
    }

    /// Later positions rarely meet their images, and the more there are, the more looking costs.
    fn looks_at_images(&self, ply: usize) -> bool {
        ply <= 10 && ply <= 1000 / self.game.line_symmetries().len() + 3
    }

    fn play(&self, node: &Outlook<W>, cell: usize) -> Outlook<W> {
        let board = node.board.with(self.game.mover_at(node.ply), cell);
        let stones = self.stones_from(node.ply + 2);
        let waiter = match self.game.rules().exact {
            // The stone may be a guard, which an open line does not record.
            true => OpenLines::of(self.game, board, self.game.mover_at(node.ply), stones),
            false => node.mover.after_own(cell, stones),
        };
        Outlook { board, ply: node.ply + 1, mover: node.waiter.after_other(cell), waiter }
    }

    fn attacker_wins(&mut self, node: &Outlook<W>, turn: &mut Turn) -> Result<bool, Pause> {
        let lines = node.mover.0.len() + node.waiter.0.len();
        (0..nodes_for::<W>(lines)).try_for_each(|_| turn.visit())?;
        let attacks = self.game.mover_at(node.ply) == self.attacker;
        let attack = if attacks { &node.mover } else { &node.waiter };
        // The order matters: each test assumes that those before it have failed.
        if !node.mover.lacking(1).is_empty() {
            return Ok(attacks);
        } else if attack.lack_potential(attacks) {
            return Ok(false);
        }
        let threats = node.waiter.lacking(1);
        if threats.has_several() {
            return Ok(!attacks);
        } else if let Some(block) = threats.lowest() {
            return self.attacker_wins(&self.play(node, block), turn);
        } else if node.mover.fork_defences().is_some() {
            // The waiter has no threat to answer the fork with.
            return Ok(attacks);
        }

        let key = self.key(node.board);
        if let Some(wins) = self.verdict(turn.search.probe(self.cache.get(key)), attacks) {
            return Ok(wins);
        }
        let nodes_before = turn.nodes();
        let wins =
            if attacks { self.attack(node, turn)? } else { !self.any_move(node, false, turn)? };
        self.remember(key, wins, turn.nodes() - nodes_before);
        Ok(wins)
    }

    /// Takes in the answer that another method has found, with what follows for the next ply.
    pub fn learn(&mut self, board: Board<W>, wins: bool, nodes: u64) {
        self.remember(self.key(board), wins, nodes);
        // Where the mover fails, all its moves do.
        if wins != (self.game.mover(board) == self.attacker) {
            for cell in self.game.playable(board).iter() {
                self.remember(self.key(self.game.after(board, cell)), wins, nodes);
            }
        }
    }

    /// The answer, if the cache has it.
    pub fn recall(&self, board: Board<W>) -> Option<bool> {
        self.verdict(self.cache.get(self.key(board)), self.game.mover(board) == self.attacker)
    }

    /// What the mover's bounds say, who is the attacker if it `attacks`.
    fn verdict(&self, bounds: Option<BoundsOf<W>>, attacks: bool) -> Option<bool> {
        let (known, win) = (if attacks { bounds? } else { -bounds? }, Score::win_on(self.deadline));
        known.decide(win).map(|score| score >= win)
    }

    pub fn key(&self, board: Board<W>) -> Board<W> {
        let symmetries = self.game.line_symmetries();
        if self.looks_at_images(board.ply()) { symmetries.canonical(board) } else { board }
    }

    pub fn remember(&mut self, key: Board<W>, wins: bool, nodes: u64) {
        let (win, short_of_it) = (Score::win_on(self.deadline), Score::win_on(self.deadline + 1));
        let learnt = if wins { Bounds::at_least(win) } else { Bounds::at_most(short_of_it) };
        let attacks = self.game.mover(key) == self.attacker;
        self.cache.put(key, if attacks { learnt } else { -learnt }, nodes);
    }

    /// A pairing can only disprove and a run of threats only prove, so either may miss.
    fn attack(&mut self, node: &Outlook<W>, turn: &mut Turn) -> Result<bool, Pause> {
        if Pairing::of_needs(node.mover.0.iter().map(|need| need.cells)).is_some() {
            return Ok(false);
        } else if self.wins_by_threats(node, Cells::ALL, turn)? {
            return Ok(true);
        }
        self.any_move(node, true, turn)
    }

    /// Whether some move leads to a position in which "the attacker wins" is `wanted`.
    fn any_move(
        &mut self,
        node: &Outlook<W>,
        wanted: bool,
        turn: &mut Turn,
    ) -> Result<bool, Pause> {
        // Against a fork, a move must prevent it or make a threat of its own.
        let useful = node
            .waiter
            .fork_defences()
            .map_or(W::sets(self.game).open, |cells| cells | node.mover.lacking(2));
        let (attack, defence) =
            if wanted { (&node.mover, &node.waiter) } else { (&node.waiter, &node.mover) };
        let (weights, useful) = (CellWeights::of(attack, defence), useful - node.board.occupied());
        let mut moves = match self.game.rules().exact {
            true => weights.moves_beside(useful, self.guards(node)),
            false => weights.moves(useful),
        };
        if self.looks_at_images(node.ply) {
            let distinct = self
                .game
                .line_symmetries()
                .distinct_moves(node.board, moves.iter().copied().collect());
            moves.retain(|&cell| distinct.has(cell));
        }
        let is_early = self.game.last_ply() - node.ply >= LEAST_CELLS_TO_CLAIM;
        let (choices, mut next) = (moves.len(), 0);
        while let Some(&cell) = moves.get(next) {
            let claims = turn.claims.only_if(is_early && (1..choices).contains(&next));
            next += 1;
            let hash = || WideKey::new(node.board.words_with(cell as u64).as_ref()).hash;
            let Some(_claim) = claims.claim(hash, true) else {
                moves.push(cell);
                continue;
            };
            if self.attacker_wins(&self.play(node, cell), turn)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those of all lines that can still be made in time.
    fn guards(&self, Outlook { board, ply, .. }: &Outlook<W>) -> Cells<W> {
        Cells::union([*ply, ply + 1].into_iter().flat_map(|from| {
            let player = self.game.mover_at(from);
            let (own, other) = (board.of(player), board.of(player.opponent()));
            let lines = W::sets(self.game).lines_of(player).iter();
            let open =
                lines.filter(move |line| !line.cells.meets(other) && !line.guards.meets(own));
            open.filter(move |line| (line.cells - own).len() <= self.stones_from(from))
                .map(|line| line.guards)
        }))
    }

    /// Looks for a win in which every move is a threat, so that the defender never has a choice.
    /// After the first, only threats that build on the last one, `near` it, are tried.
    fn wins_by_threats(
        &self,
        node: &Outlook<W>,
        near: Cells<W>,
        turn: &mut Turn,
    ) -> Result<bool, Pause> {
        let counter_threats = node.waiter.lacking(1);
        let allowed = if counter_threats.is_empty() { near } else { counter_threats };
        if counter_threats.has_several() {
            return Ok(false);
        }
        for cell in (node.mover.lacking(2) & allowed).iter() {
            turn.visit()?;
            let threatened = self.play(node, cell);
            let threats = threatened.waiter.lacking(1);
            if threats.has_several() {
                return Ok(true);
            }
            let Some(block) = threats.lowest() else { continue };
            let through = threatened.waiter.0.iter().filter(|need| need.count == 2);
            let near =
                through.fold(Cells::NONE, |all, need| all | need.cells) & self.in_line_with(cell);
            if !near.is_empty()
                && self.wins_by_threats(&self.play(&threatened, block), near, turn)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn in_line_with(&self, cell: usize) -> Cells<W> {
        W::sets(self.game)
            .lines_through_of(self.attacker, cell)
            .iter()
            .fold(Cells::NONE, |all, line| all | line.cells)
    }
}
