//! Depth-first proof-number search (Nagai): always works where a proof or a disproof looks
//! cheapest. It answers "does this player win?", so it finds values and no distances.

use std::collections::HashMap;

use super::{Known, Search, Strategy};
use crate::game::{Board, Cells, Game, Glance, Player, Position, Value, Width};
use crate::support::error::{Error, Result};
use crate::support::memory;

pub(super) const ENDLESS: u32 = u32::MAX;

/// Guesses at the work that it takes to prove that a side reaches its goal, and to disprove it. The
/// attacker's goal is to win, and the defender's to prevent that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Costs {
    pub proof: u32,
    pub disproof: u32,
}

impl Costs {
    pub const PROVED: Self = Self { proof: 0, disproof: ENDLESS };
    pub const DISPROVED: Self = Self { proof: ENDLESS, disproof: 0 };
    /// The limits of a search that goes on until it is settled.
    pub const ANY: Self = Self { proof: ENDLESS, disproof: ENDLESS };

    /// The attacker's as the mover's: the number that one good move lowers, and the one to which all
    /// moves add. Applied to the mover's, it gives the attacker's.
    pub fn for_mover(self, attacks: bool) -> Self {
        if attacks { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }

    /// The mover's, from the opponent's after each move. It succeeds if that fails after one, and fails if after none.
    pub fn before(children: impl Iterator<Item = Self> + Clone) -> Self {
        match children.clone().map(|child| child.disproof).min().unwrap_or(ENDLESS) {
            0 => Self::PROVED,
            proof => Self { proof, disproof: finite(children.map(|it| u64::from(it.proof)).sum()) },
        }
    }

    /// The mover's, if the game is all but over.
    pub fn at_a_glance<W: Width>(game: Game, attacker: Player, board: Board<W>) -> Option<Self> {
        let Glance::Known(score) = game.glance(board) else { return None };
        let attacker_wins = score.value().winner(game.mover(board)) == Some(attacker);
        let costs = if attacker_wins { Self::PROVED } else { Self::DISPROVED };
        Some(costs.for_mover(game.mover(board) == attacker))
    }

    pub fn reaches(self, limits: Self) -> bool {
        self.proof >= limits.proof || self.disproof >= limits.disproof
    }
}

/// Only a settled position may be endless, so sums and products stop short of it.
pub(super) fn finite(number: u64) -> u32 {
    number.min(u64::from(ENDLESS - 1)) as u32
}

/// `succeeds` tells whether the mover reaches its goal when this side attacks.
pub(super) fn value_by(
    mover: Player,
    mut succeeds: impl FnMut(Player) -> Result<bool>,
) -> Result<Known> {
    Ok(Known::Value(match () {
        () if succeeds(mover)? => Value::Win,
        () if succeeds(mover.opponent())? => Value::Draw,
        () => Value::Loss,
    }))
}

pub(super) struct Dfpn<W: Width> {
    /// The mover's costs, by attacker and canonical board.
    table: HashMap<(Player, Board<W>), Costs>,
    limit: usize,
}

impl<W: Width> Strategy for Dfpn<W> {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        value_by(position.to_move(), |attacker| {
            let found =
                self.explore(position.game(), attacker, position.board_at(), Costs::ANY, search);
            found.map(|costs| costs.proof == 0)
        })
    }

    fn memory(&self) -> usize {
        self.table.capacity() * size_of::<((Player, Board<W>), Costs)>()
    }
}

impl<W: Width> Dfpn<W> {
    pub fn new(limit: usize) -> Self {
        Self { table: HashMap::new(), limit }
    }

    /// Works on `board` until one of its numbers reaches its limit.
    fn explore(
        &mut self,
        game: Game,
        attacker: Player,
        board: Board<W>,
        limits: Costs,
        search: &mut Search,
    ) -> Result<Costs> {
        search.visit()?;
        let moves = match game.glance(board) {
            Glance::Known(_) => return Ok(self.look_up(game, attacker, board, search)),
            Glance::Forced(cell) => Cells::only(cell),
            Glance::Quiet => game.symmetries().distinct_moves(board, game.playable(board)),
        };
        let boards = moves.iter().map(|cell| game.symmetries().canonical(game.after(board, cell)));
        let mut children: Vec<_> =
            boards.map(|child| (child, self.look_up(game, attacker, child, search))).collect();
        loop {
            children.sort_by_key(|(_, child)| child.disproof);
            let (cheapest, child) = children[0];
            let numbers = Costs::before(children.iter().map(|&(_, child)| child));
            if numbers.reaches(limits) {
                self.store(attacker, board, numbers)?;
                return Ok(numbers);
            }
            // Staying a quarter beyond the runner-up saves switching back and forth.
            let runner_up = children.get(1).map_or(ENDLESS, |(_, next)| next.disproof);
            let child_limits = Costs {
                proof: match limits.disproof {
                    ENDLESS => ENDLESS,
                    most => most - numbers.disproof + child.proof,
                },
                disproof: limits.proof.min(runner_up.saturating_add(1 + runner_up / 4)),
            };
            children[0].1 = self.explore(game, attacker, cheapest, child_limits, search)?;
        }
    }

    fn look_up(&self, game: Game, attacker: Player, board: Board<W>, search: &mut Search) -> Costs {
        let unexplored = || Costs { proof: 1, disproof: game.playable(board).len() as u32 };
        let known = || search.probe(self.table.get(&(attacker, board)).copied());
        Costs::at_a_glance(game, attacker, board).or_else(known).unwrap_or_else(unexplored)
    }

    fn store(&mut self, attacker: Player, board: Board<W>, numbers: Costs) -> Result<()> {
        let is_full = self.table.len() == self.table.capacity();
        if is_full && !self.grow() {
            return Err(Error::TooLarge(
                "`dfpn` has filled its memory; use `auto`, whose cache is bounded".into(),
            ));
        }
        self.table.insert((attacker, board), numbers);
        Ok(())
    }

    fn grow(&mut self) -> bool {
        // The old table and one of twice the size, each with spare slots.
        let peak = 4 * self.memory();
        peak <= self.limit && memory::has_room(peak as u64) && self.table.try_reserve(1).is_ok()
    }
}
