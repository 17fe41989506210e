//! The values of all moves of a position, for far less than a search of each.
//!
//! Each move has two questions: does X win after it, and does O? One answer often settles many
//! moves, but nobody knows beforehand which is cheap. So each way to each answer is an *errand*, and
//! the errands that have cost the least so far go next.

use super::Turn;
use super::general::{Finding, General, Inquiry, WinQuestion};
use super::move_values::MoveValues;
use super::weights::CellWeights;
use super::widening::{Claim, Goal};
use crate::game::{Board, Cells, Player, Width};
use crate::strategies::Search;
use crate::support::error::Result;

/// The nodes of an inquiry's first turn, and the least that an attempt at a strategy may take.
const FIRST_TURN: u64 = 512;
const LEAST_ATTEMPT: u64 = 4096;

/// What an attempt counts as, beyond its nodes.
const OVERHEAD: u64 = 16;

struct Errand<W> {
    /// The move that is asked about, or `None` for a pass.
    cell: Option<usize>,
    attacker: Player,
    way: Way<W>,
    nodes: u64,
}

enum Way<W> {
    /// By widening, with so much credit. It can only show that the attacker wins, or only that it is held.
    Strategy(Goal, i32),
    /// By the other methods, which are slower but sure to find out.
    Inquiry(Inquiry<W>),
    Done,
}

impl<W> Errand<W> {
    /// Its nodes, weighted by how seldom its kind is worth them. A win is found soon if at all, and
    /// an inquiry is the last resort.
    fn cost(&self) -> f64 {
        let nodes = self.nodes as f64;
        match self.way {
            Way::Strategy(Goal::Win, _) => nodes * (1.0 + nodes / 4e3),
            Way::Strategy(Goal::Hold, _) => 64.0 + nodes * (0.5 + nodes / 5e4),
            Way::Inquiry(_) | Way::Done => 4e7 + 8.0 * nodes,
        }
    }
}

struct Siblings<'a, W: Width> {
    general: &'a mut General<W>,
    values: &'a mut MoveValues,
    board: Board<W>,
    mover: Player,
    weights: CellWeights<W>,
    /// Those that keep the position.
    symmetries: Vec<usize>,
}

/// Fills in `values` until they are enough.
pub(super) fn settle<W: Width>(
    general: &mut General<W>,
    values: &mut MoveValues,
    search: &mut Search,
) -> Result<()> {
    let position = values.position;
    let (game, board, mover) = (position.game(), position.board_at(), position.to_move());
    let weights = CellWeights::of_board(game, board, mover);
    let symmetries = game.line_symmetries().fixing(board).collect();
    let mut siblings = Siblings { general, values, board, mover, weights, symmetries };
    siblings.recall();
    let mut errands = siblings.errands()?;
    while let Some(least) = errands.iter().map(Errand::cost).reduce(f64::min) {
        for errand in &mut errands {
            if errand.cost() <= 1.5 * least + 16.0 && siblings.is_wanted(errand) {
                siblings.pursue(errand, search)?;
            }
        }
        errands.retain(|errand| siblings.is_wanted(errand));
    }
    Ok(())
}

impl<W: Width> Siblings<'_, W> {
    /// Takes in what the rules and earlier positions have shown.
    fn recall(&mut self) {
        for attacker in Player::BOTH {
            if W::sets(self.values.position.game()).lines_of(attacker).is_empty() {
                self.values.learn(attacker, false, Cells::ALL);
            }
            for cell in self.values.open(attacker).iter() {
                if let Some(wins) = self.general.recall(self.question(cell, attacker)) {
                    self.learn(Some(cell), attacker, wins);
                }
            }
        }
    }

    /// The pass comes first, and then the moves that look best.
    fn errands(&mut self) -> Result<Vec<Errand<W>>> {
        let symmetries = self.values.position.game().line_symmetries();
        let distinct = symmetries.distinct_moves(self.board, self.values.legal().resized());
        let mut cells = Vec::from_iter(distinct.iter());
        cells.sort_by_key(|&cell| std::cmp::Reverse(self.weights.order(cell)));
        let (attackers, mut errands) = ([self.mover.opponent(), self.mover], Vec::new());
        let goals =
            if self.general.widening()?.is_some() { &[Goal::Win, Goal::Hold][..] } else { &[] };
        for (&goal, attacker) in goals.iter().flat_map(|goal| attackers.map(|it| (goal, it))) {
            let subjects = [None].into_iter().chain(cells.iter().copied().map(Some));
            errands.extend(subjects.map(|cell| Errand {
                cell,
                attacker,
                way: Way::Strategy(goal, 0),
                nodes: 0,
            }));
        }
        for (&cell, attacker) in cells.iter().flat_map(|cell| attackers.map(|it| (cell, it))) {
            let way = Way::Inquiry(Inquiry::new(self.question(cell, attacker), FIRST_TURN));
            errands.push(Errand { cell: Some(cell), attacker, way, nodes: 0 });
        }
        errands.retain(|errand| self.is_wanted(errand));
        Ok(errands)
    }

    fn question(&self, cell: usize, attacker: Player) -> WinQuestion<W> {
        let last = self.values.position.game().last_ply();
        WinQuestion { board: self.board.with(self.mover, cell), attacker, last }
    }

    fn is_wanted(&self, &Errand { cell, attacker, ref way, .. }: &Errand<W>) -> bool {
        let (open, is_mover) = (self.values.open(attacker), attacker == self.mover);
        match (way, cell) {
            (Way::Strategy(goal, _), None) => {
                // What some move does not get the mover, a pass does not get it either.
                let is_the_movers = (*goal == Goal::Win) == is_mover;
                !(open.is_empty() || is_the_movers && self.values.has_any(attacker, !is_mover))
            }
            (Way::Done, _) | (_, None) => false,
            (_, Some(cell)) => open.has(cell),
        }
    }

    fn pursue(&mut self, errand: &mut Errand<W>, search: &mut Search) -> Result<()> {
        let (cell, attacker, nodes_before) = (errand.cell, errand.attacker, search.counts.nodes);
        let found = match &mut errand.way {
            Way::Strategy(goal, credit) => {
                let (goal, mover, wins) = (*goal, self.mover.opponent(), *goal == Goal::Win);
                let board =
                    cell.map_or(self.board, |cell| self.board.with(self.mover, cell)).resized();
                let side = if wins { attacker } else { attacker.opponent() };
                let widening = self.general.widening()?.expect("such errands are made only for it");
                let attempt = |turn: &mut Turn| {
                    widening.prove(Claim { board, mover, side, goal }, *credit, turn)
                };
                let found = Turn::take(search, LEAST_ATTEMPT + 4 * errand.nodes, attempt)?;
                *credit = found.map_or(*credit, |_| goal.raise(*credit));
                // The other side's strategy also meets any move that fits in its leeway.
                let spare = found.flatten();
                spare
                    .iter()
                    .for_each(|it| self.learn_of(it.only_if(side == mover), attacker, wins));
                spare.map(|_| wins)
            }
            Way::Inquiry(inquiry) => match self.general.advance(inquiry, search)? {
                Finding::Open => None,
                finding => Some(finding != Finding::Fails),
            },
            Way::Done => None,
        };
        errand.nodes += search.counts.nodes - nodes_before + OVERHEAD;
        if let Some(wins) = found {
            errand.way = Way::Done;
            self.learn(cell, attacker, wins);
        }
        Ok(())
    }

    /// Unless a stone can hurt, what the mover gets by a move it gets by any better one, and all are better than a pass.
    fn learn(&mut self, cell: Option<usize>, attacker: Player, wins: bool) {
        let (is_good_news, legal) = (wins == (attacker == self.mover), self.values.legal());
        let is_as_good = |one, other| self.weights.dominating(other, Cells::ALL).has(one);
        let cells = match cell {
            None => legal.only_if(is_good_news),
            Some(cell) if !self.values.position.game().rules().stones_only_help() => {
                Cells::only(cell)
            }
            Some(cell) if is_good_news => legal.iter().filter(|&it| is_as_good(it, cell)).collect(),
            Some(cell) => legal.iter().filter(|&it| is_as_good(cell, it)).collect(),
        };
        self.learn_of(cells, attacker, wins);
    }

    /// The prover's cache gets it too: for other rows, and for any search of the distances.
    fn learn_of(&mut self, cells: Cells, attacker: Player, wins: bool) {
        let all = self.values.position.game().line_symmetries();
        let images = Cells::union(self.symmetries.iter().map(|&g| all.image_of_cells(g, cells)));
        for cell in (images & self.values.open(attacker)).iter() {
            self.general.remember(self.question(cell, attacker), wins, FIRST_TURN);
        }
        self.values.learn(attacker, wins, images);
    }
}
