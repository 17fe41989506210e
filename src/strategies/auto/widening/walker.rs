//! The search for one side's strategy. That side tries only the moves that its credit pays for, and
//! the other side all.

use fearless_simd::Level;

use super::Goal;
use super::guide::{self, LONGEST_RUNS_AGAINST, Tastes};
use super::leeway::Leeway;
use super::line_bits::{LineBits, LineSet, Rest};
use super::memory::{Attempt, Attempts};
use crate::game::{Board, Cells, Player, Width};
use crate::strategies::auto::breaker::{Breadth, Breaker};
use crate::strategies::auto::pairing::Pairing;
use crate::strategies::auto::{Pause, Turn, with_best_instructions};

/// `None` if no strategy was found, which proves nothing.
pub(super) type Found<L> = Option<Leeway<L>>;

pub(super) struct StrategyWalker<'a, 'b, 'c, L: LineSet> {
    pub lines: &'a LineBits<L>,
    /// Those that are empty at the start of the game.
    pub cells: Cells,
    pub goal: Goal,
    pub attempts: &'a mut Attempts<L>,
    /// By the number of empty cells, the reply that has last stood up to the strategy.
    pub toughest: &'a mut [u8; u64::CELLS + 1],
    pub turn: &'a mut Turn<'b, 'c>,
    pub level: Level,
    /// With the other side, which is its Maker.
    pub breaker: Option<(&'a Breaker<u64>, Player)>,
}

impl<L: LineSet> StrategyWalker<'_, '_, '_, L> {
    /// The side whose strategy is sought is to move.
    pub fn own_move(&mut self, rest: &Rest<L>, credit: i32) -> Result<Found<L>, Pause> {
        with_best_instructions(
            self.level,
            #[inline(always)]
            || self.visit_own(rest, credit),
        )
    }

    /// The other side is to move.
    pub fn replies(&mut self, rest: &Rest<L>, credit: i32) -> Result<Found<L>, Pause> {
        with_best_instructions(
            self.level,
            #[inline(always)]
            || self.visit_other(rest, credit),
        )
    }

    #[inline(always)]
    fn visit_own(&mut self, rest: &Rest<L>, credit: i32) -> Result<Found<L>, Pause> {
        self.turn.visit()?;
        let (lines, goal) = (self.lines, self.goal);
        if let Some(cell) = lines.on_any(rest.mover.lacking(1), rest.empty).lowest() {
            return Ok(Some(Leeway::keeping(&rest.waiter, 1, Cells::only(cell))));
        }
        let threats = lines.on_any(rest.waiter.lacking(1), rest.empty);
        if threats.has_several() {
            return Ok(None);
        } else if let Some(block) = threats.lowest() {
            return self.try_move(rest, block, credit);
        } else if goal == Goal::Win && rest.mover.potential() < 0.5 {
            return Ok(None);
        } else if goal == Goal::Hold && rest.waiter.potential() < 1.0 {
            return Ok(Some(Leeway::outside(lines.on_any(rest.waiter.open, rest.empty))));
        }
        let run = lines.run(rest, Tastes::of(goal).longest_run);
        if run.is_some() || credit < 0 {
            return Ok(run);
        }
        match self.turn.search.probe(self.attempts.get(rest)) {
            Some(Attempt::Succeeded(leeway)) => return Ok(Some(leeway)),
            Some(Attempt::Failed { credit: had }) if had >= credit => return Ok(None),
            _ => {}
        }
        let nodes_before = self.turn.nodes();
        let found = self.try_moves(rest, credit)?;
        let attempt = found.map_or(Attempt::Failed { credit }, Attempt::Succeeded);
        self.attempts.put(rest, attempt, self.turn.nodes() - nodes_before);
        Ok(found)
    }

    #[inline(always)]
    fn try_moves(&mut self, rest: &Rest<L>, credit: i32) -> Result<Found<L>, Pause> {
        let (lines, tastes) = (self.lines, Tastes::of(self.goal));
        let run_against = lines.run(&rest.after_pass(), LONGEST_RUNS_AGAINST[0]);
        let too_slow = run_against.map_or(Cells::NONE, |run| run.spend(rest.empty, lines).0);
        let (mut tried, mut best) = (Cells::NONE, None);
        for (cell, worth) in tastes.moves(lines, rest, rest.empty - too_slow) {
            let left = credit - tastes.price(tried.len(), *best.get_or_insert(worth) - worth);
            if left < 0 {
                break;
            } else if lines.dominating(rest, cell, tried).is_empty() {
                tried = tried.with(cell);
                if let found @ Some(_) = self.try_move(rest, cell, left - tastes.toll)? {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn try_move(&mut self, rest: &Rest<L>, cell: usize, credit: i32) -> Result<Found<L>, Pause> {
        Ok(self.replies(&self.lines.after(rest, cell), credit)?.map(|it| it.needing(cell)))
    }

    #[inline(always)]
    fn visit_other(&mut self, rest: &Rest<L>, credit: i32) -> Result<Found<L>, Pause> {
        self.turn.visit()?;
        let (lines, goal) = (self.lines, self.goal);
        let threats = lines.on_any(rest.waiter.lacking(1), rest.empty);
        if rest.mover.lacking(1).any() {
            return Ok(None);
        } else if let Some(block) = threats.lowest() {
            let forcing = Leeway::keeping(&rest.mover, 2, threats);
            return Ok(match threats.has_several() {
                true => Some(forcing),
                false => {
                    self.own_move(&lines.after(rest, block), credit)?.map(|it| it.and(forcing))
                }
            });
        } else if goal == Goal::Hold
            && let Some(zone) = self.evident_defence(rest)
        {
            return Ok(Some(Leeway::outside(zone)));
        } else if lines.run(rest, LONGEST_RUNS_AGAINST[1]).is_some() {
            return Ok(None);
        } else if goal == Goal::Hold {
            return match self.defence_of_breaker(rest)? {
                Some(zone) => Ok(Some(Leeway::outside(zone))),
                None => self.answer_all(rest, None, credit),
            };
        }
        match lines.run(&rest.after_pass(), Tastes::of(goal).longest_run) {
            None if credit < guide::FOR_IDLE_MOVE => Ok(None),
            None => self.answer_all(rest, None, credit - guide::FOR_IDLE_MOVE),
            run => self.answer_all(rest, run, credit),
        }
    }

    /// Each answer, beginning with any to a pass, also meets the replies that fit in its leeway.
    #[inline(always)]
    fn answer_all(
        &mut self,
        rest: &Rest<L>,
        to_pass: Found<L>,
        credit: i32,
    ) -> Result<Found<L>, Pause> {
        let (lines, depth, mut open) = (self.lines, rest.empty.len(), rest.empty);
        let mut so_far = to_pass.map(|answer| self.strike_out(&mut open, answer));
        let (mut tried, mut needed) = (Cells::NONE, Cells::NONE);
        for (cell, _) in
            Tastes::of(self.goal).replies(lines, rest, open, self.toughest[depth].into())
        {
            if !open.has(cell) {
                continue;
            }
            open = open.without(cell);
            if let Some(better) = lines.dominating(rest, cell, tried).lowest() {
                needed = needed.with(better);
                continue;
            }
            tried = tried.with(cell);
            let Some(answer) = self.own_move(&lines.after(rest, cell), credit)? else {
                self.toughest[depth] = cell as u8;
                return Ok(None);
            };
            let left = self.strike_out(&mut open, answer);
            so_far = Some(so_far.map_or(left, |so_far| left.and(so_far)));
        }
        // A stone on no open line is a pass, which any of the answers meets.
        Ok(so_far.map(|leeway| leeway.and(Leeway::outside(needed))))
    }

    /// Takes the replies that `answer` meets from the `open` ones, and returns what is left of it.
    #[inline(always)]
    fn strike_out(&self, open: &mut Cells, answer: Leeway<L>) -> Leeway<L> {
        let (met, left) = answer.spend(*open, self.lines);
        *open = *open - met;
        left
    }

    /// The zone in which the waiter stops every line by pairs, or by the potential.
    #[inline(always)]
    fn evident_defence(&self, Rest { empty, mover, .. }: &Rest<L>) -> Option<Cells> {
        let potential = mover.potential();
        let pairing = || Pairing::of_needs(self.lines.each(mover.open, *empty));
        match (potential < guide::FOR_PAIRING).then(pairing).flatten() {
            Some(pairing) => Some(pairing.cells()),
            None => (potential < 0.5).then(|| self.lines.on_any(mover.open, *empty)),
        }
    }

    /// The zone in which the waiter holds without any threats of its own, if a short search finds one.
    fn defence_of_breaker(&mut self, rest: &Rest<L>) -> Result<Option<Cells>, Pause> {
        let is_hopeful = rest.mover.potential() < guide::FOR_BREAKER;
        let Some((breaker, maker)) = self.breaker.filter(|_| is_hopeful) else { return Ok(None) };
        // Any board with the same open lines will do.
        let taken = self.cells - rest.empty;
        let own = self.lines.on_any(rest.mover.open, taken);
        let board = Board::seen_by(maker, own, taken - own);
        let defend = |turn: &mut Turn| breaker.zone(board, maker, maker, Breadth::Narrow, turn);
        Ok(Turn::take(self.turn.search, guide::BREAKER_NODES, defend)?.flatten())
    }
}
