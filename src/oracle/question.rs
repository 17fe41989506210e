//! The work on one position, with its moves and its line of play, within one set of limits.
//!
//! Nobody knows beforehand which moves are hard: a quick win may stand beside moves that would take
//! hours. So those that need a search take turns, in rounds in which each gets the same number of
//! nodes. Each round is four times the last, and the caches carry over what the earlier ones learnt.

use super::search::Subject;
use super::{Oracle, PartialAnswer};
use crate::game::{Cells, Glance, Outcome, Position, Score, Value, Wide, Width, by_width};
use crate::strategies::{Known, Limits, Solution, Solver};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;

const FIRST_SHARE: u64 = 16;
const GROWTH: u64 = 4;

pub(super) struct Question<'a> {
    pub source: Source<'a>,
    pub limits: Limits,
    /// The cost of all that it has searched.
    pub spent: Solution,
}

pub(super) enum Source<'a> {
    /// The books, and beyond them the searches.
    Oracle(&'a Oracle<'a>, Subject),
    /// One strategy, which gets no help, so that its counts are its own.
    Solver(&'a mut Solver, &'a dyn Progress),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// The result of each move, and from them or beside them the position's.
    EveryMove,
    /// Any move that keeps the position's result, which is known.
    PerfectMove,
}

/// Moves that mirror one another, and so need only one share.
pub(super) struct AlikeMoves {
    pub cells: Cells<Wide>,
    child: Position,
    /// For their player, with the cost of all its tries.
    pub solution: Solution,
}

impl Question<'_> {
    /// Fills in an open `answer`, and returns the moves that were searched.
    #[inline]
    pub fn answer(&mut self, answer: &mut PartialAnswer) -> Result<Vec<AlikeMoves>> {
        let (searched, position) = (self.settle(answer, Goal::EveryMove)?, answer.position());
        // One winning move proves the value, though an open one might win sooner.
        if answer.own.is_cut_short() && answer.best_so_far().value() == Some(Value::Win) {
            let wins = answer.known_moves().filter(|(_, known)| known.value() == Some(Value::Win));
            let most = wins.filter_map(|(_, known)| known.distance().or(known.bound())).min();
            let bound = most.filter(|_| position.game().is_large());
            let by_moves = bound
                .map_or(Value::Win.into(), |most| Known::Bound(Outcome::new(Value::Win, most)));
            answer.own = answer.own.or(by_moves);
        }
        if position.game().is_large() {
            self.name_winning_move(answer)?;
            if answer.value() == Some(Value::Loss) {
                for (cell, known) in Vec::from_iter(answer.known_moves()) {
                    answer.set_move(cell, known.or(Value::Loss.into()));
                }
            }
        }
        Ok(searched)
    }

    /// The position's outcome if what is left of the limits is enough, and else its `value`.
    pub fn distance(&mut self, position: Position, value: Known) -> Result<Known> {
        Ok(match value {
            Known::Value(Value::Draw) => position.outcome_of(<Score>::DRAW).into(),
            _ => value
                .or(at_a_glance(position, self.limits))
                .or(self.attempt(position, self.limits, u64::MAX)?.known),
        })
    }

    /// The limits may have run out between a win and the look at its move.
    pub fn name_winning_move(&mut self, answer: &mut PartialAnswer) -> Result<()> {
        let is_named = answer.best_so_far().value() == Some(Value::Win);
        if answer.value() == Some(Value::Win)
            && !is_named
            && let Some(cell) = self.known_move(answer.position())?
        {
            // It may be another searcher's win, and so longer than the position's bound.
            answer.set_move(cell, Value::Win.into());
        }
        Ok(())
    }

    fn known_move(&mut self, position: Position) -> Result<Option<usize>> {
        match &mut self.source {
            Source::Solver(solver, _) => solver.known_move(position),
            Source::Oracle(oracle, _) => {
                oracle.book.searchers.lease().solver()?.known_move(position)
            }
        }
    }

    /// The cells of perfect play to the end of the game. `None` if the limits are not enough.
    pub fn line(
        &mut self,
        mut position: Position,
        mut result: Known,
    ) -> Result<Option<Vec<usize>>> {
        let mut cells = Vec::new();
        while let Some(cell) = self.best_move(position, result)? {
            cells.push(cell);
            (position, result) = (position.play(cell)?, result.after_move());
        }
        Ok(position.final_outcome().map(|_| cells))
    }

    /// A move that keeps `result`. A strategy names none, but its proof has usually left the right
    /// one in the cache.
    pub fn best_move(&mut self, position: Position, result: Known) -> Result<Option<usize>> {
        let result = if result.bound().is_some() { result.without_distance() } else { result };
        match result {
            _ if result == Known::Open || position.final_outcome().is_some() => return Ok(None),
            Known::Value(Value::Win | Value::Loss)
                if let Some(cell) = self.known_move(position)? =>
            {
                return Ok(Some(cell));
            }
            // Every move loses, and nobody has asked how soon.
            Known::Value(Value::Loss) => return Ok(position.moves().next()),
            _ => {}
        }
        let mut answer = PartialAnswer::all(position, Known::Open);
        // A draw has only one distance.
        answer.own = if result.value() == Some(Value::Draw) { Value::Draw.into() } else { result };
        match self.settle(&mut answer, Goal::PerfectMove) {
            // The result stands, even if a table that cannot forget has no room for more.
            Err(Error::TooLarge(_)) => return Ok(None),
            settled => settled?,
        };
        if answer.known_moves().any(|(_, known)| known.keeps(answer.own) != Some(false)) {
            return Ok(answer.best_move());
        }
        let fault = format!("no move of {position} keeps its {result}");
        Err(match self.source {
            Source::Oracle(oracle, _) if let Some(file) = &oracle.book.file => file.damaged(&fault),
            _ => Error::Disagreement(fault),
        })
    }

    /// Fills in the moves of `answer` until the goal is reached or the limits are spent.
    fn settle(&mut self, answer: &mut PartialAnswer, goal: Goal) -> Result<Vec<AlikeMoves>> {
        let (position, wanted) = (answer.position(), answer.own);
        let mut moves = by_width!(position.game(), W => self.look_up::<W>(answer)?);
        let (seeks_one, mut limits) = (goal == Goal::PerfectMove, self.limits);
        if seeks_one {
            limits = limits.value_only(wanted.outcome().is_none());
        }
        let is_open = |known: Known| match goal {
            Goal::EveryMove => known.is_cut_short(),
            Goal::PerfectMove => known.keeps(wanted).is_none(),
        };
        let mut open = moves.len() as u64;
        if position.game().is_large() && !seeks_one && open > 0 {
            // Even a first look at hundreds of moves takes longer than most wins do.
            answer.own = self.attempt(position, limits, FIRST_SHARE * open)?.known;
        }
        let mut share = if seeks_one || limits.can_run_out() { FIRST_SHARE } else { u64::MAX };
        loop {
            for alike in moves.iter_mut().filter(|alike| is_open(alike.solution.known)) {
                if seeks_one && answer.best_move().is_some() {
                    break;
                } else if seeks_one && open == 1 {
                    // All the others are ruled out.
                    alike.solution.known = wanted;
                } else {
                    let found = self.attempt(alike.child, limits, share)?;
                    alike.solution.add_cost_of(&found);
                    alike.solution.known = match found.known.before_move() {
                        known if is_open(known) => at_a_glance(alike.child, limits)
                            .before_move()
                            .or(known)
                            .or(alike.solution.known),
                        known => known,
                    };
                }
                open -= u64::from(!is_open(alike.solution.known));
                alike.cells.iter().for_each(|cell| answer.set_move(cell, alike.solution.known));
            }
            if answer.own.is_cut_short() {
                answer.own = match answer.best_so_far() {
                    best if open == 0 && best != Known::Open => best,
                    best @ Known::Value(Value::Win) if limits.is_value_only() => best,
                    // It gets as much as all its moves: a quick win is proved without most of them.
                    _ => {
                        let found =
                            self.attempt(position, limits, share.saturating_mul(open.max(1)));
                        found?.known.or(at_a_glance(position, limits)).or(answer.own)
                    }
                };
            }
            let is_done = open == 0 || seeks_one && answer.best_move().is_some();
            match share.checked_mul(GROWTH) {
                Some(next) if !is_done && !self.spent.has_used_up(limits) => share = next,
                _ => return Ok(moves),
            }
        }
    }

    /// Fills in the moves that need no search, and returns the others.
    #[inline]
    fn look_up<W: Width>(&self, answer: &mut PartialAnswer) -> Result<Vec<AlikeMoves>> {
        let mut moves: Vec<(Position, AlikeMoves)> = Vec::new();
        let (game, board) = (answer.position().game(), answer.position().board_at::<W>());
        for cell in answer.legal::<W>().iter() {
            let child = game.after(board, cell);
            if let Source::Oracle(oracle, _) = self.source
                && let Ok(outcome) = oracle.look_up_after(child, game.glance(child))?
            {
                answer.set_move(cell, outcome.before_move().into());
                continue;
            }
            let child = Position::new_unchecked(game, child);
            let (class, cells) = (child.canonical(), Cells::only(cell));
            match moves.iter_mut().find(|(other, _)| *other == class) {
                Some((_, alike)) => alike.cells = alike.cells.with(cell),
                None => moves.push((class, AlikeMoves { cells, child, solution: Solution::OPEN })),
            }
        }
        Ok(moves.into_iter().map(|(_, alike)| alike).collect())
    }

    /// Spends at most `share` nodes on a position.
    fn attempt(&mut self, position: Position, limits: Limits, share: u64) -> Result<Solution> {
        let limits = limits.after(self.spent.time(), self.spent.nodes()).at_most(share);
        let found = match &mut self.source {
            Source::Solver(solver, progress) => solver.solve_with(position, limits, *progress)?,
            Source::Oracle(oracle, subject) => {
                oracle.solve(position, limits, subject.after(self.spent.time()))?
            }
        };
        self.spent.add_cost_of(&found);
        Ok(found)
    }
}

/// What takes no search, and so is known however little the limits allow.
fn at_a_glance(position: Position, limits: Limits) -> Known {
    by_width!(position.game(), W => match position.game().glance(position.board_at::<W>()) {
        Glance::Known(score) if limits.is_value_only() => score.value().into(),
        Glance::Known(score) => position.outcome_of(score).into(),
        _ => Known::Open,
    })
}
