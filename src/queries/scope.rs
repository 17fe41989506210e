//! Decides whether a position is selected, by the cheapest test that can tell.

use std::sync::OnceLock;

use super::Tactic;
use super::fillings::Fillings;
use super::numbers::Numbers;
use super::selection::{Selection, Status};
use crate::game::{Board, Game, Glance, Position, Value};
use crate::oracle::Oracle;
use crate::support::error::Result;

/// A selection among the positions of one oracle.
pub(crate) struct Scope<'a> {
    pub wanted: Selection,
    pub oracle: &'a Oracle<'a>,
    pub start: Position,
    /// Those that map the scope to itself.
    pub symmetries: Vec<usize>,
    /// Made once a listing begins.
    pub(super) fillings: OnceLock<Fillings>,
}

impl<'a> Scope<'a> {
    pub fn new(wanted: Selection, oracle: &'a Oracle<'a>) -> Self {
        let start = oracle.start();
        let symmetries = start.game().symmetries().fixing(start.board()).collect();
        let mut scope = Self { wanted, oracle, start, symmetries, fillings: OnceLock::new() };
        // The plies decide what a seed draws, and those of the other filters were drawn with all.
        if scope.wanted.is_by_difficulty() {
            scope.wanted.plies = scope.possible_plies().collect::<Numbers>();
        }
        scope
    }

    pub fn position(&self, board: Board) -> Position {
        Position::new_unchecked(self.start.game(), board)
    }

    /// Whether `board` is the least of its images.
    pub fn stands_for_class(&self, board: Board) -> bool {
        let all = self.start.game().symmetries();
        !self.symmetries[1..].iter().any(|&g| all.image(g, board).precedes(board))
    }

    /// The position, if a board on one of the plies is reachable and passes every filter.
    ///
    /// What is not solved in time might pass, and so does.
    pub fn admit(&self, board: Board) -> Result<Option<Position>> {
        let position = self.position(board);
        Ok((self.passes(position)? != Some(false)).then_some(position))
    }

    /// `None` if the time limit leaves that open.
    pub(super) fn passes(&self, position: Position) -> Result<Option<bool>> {
        let so_far = self.passes_by_itself(position)?;
        let Some(counts) = self.wanted.best_moves.filter(|_| so_far == Some(true)) else {
            return Ok(so_far);
        };
        if self.oracle.value(&position)? == Some(Value::Loss) {
            return Ok(so_far);
        }
        Ok(self.oracle.best_cells(&position)?.map(|best| counts.has(best.len())))
    }

    /// As far as can be told without solving its moves.
    #[inline]
    pub(super) fn passes_by_itself(&self, position: Position) -> Result<Option<bool>> {
        let wanted = &self.wanted;
        let by_the_rules = !(wanted.needs_values() && self.is_out_at_a_glance(position))
            && self.start.game().can_follow(self.start.board(), position.board())?
            && (wanted.statuses.is_empty() || wanted.allows_status(Status::of(position)))
            && (wanted.tactics.is_empty() || wanted.tactics.contains(&Tactic::of(position)));
        if by_the_rules && wanted.needs_values() {
            self.has_wanted_values(position)
        } else {
            Ok(Some(by_the_rules))
        }
    }

    /// Most boards end within two plies. That shows sooner than whether they are reachable.
    fn is_out_at_a_glance(&self, position: Position) -> bool {
        match position.game().glance(position.board()) {
            Glance::Known(score) => {
                let outcome = position.outcome_of(score);
                !self.wanted.allows(outcome.value(), outcome.distance())
            }
            _ => false,
        }
    }

    fn has_wanted_values(&self, position: Position) -> Result<Option<bool>> {
        let (wanted, oracle, moves) = (&self.wanted, self.oracle, position.moves().count());
        if !Value::ALL.into_iter().any(|value| wanted.allows_moves(value, moves)) {
            return Ok(Some(false));
        }
        let found = match wanted.distances {
            Some(_) => oracle.result(position)?.outcome().map(|it| (it.value(), it.distance())),
            // All that matters then is whether the game is over.
            None => oracle.value(&position)?.map(|value| (value, moves.min(1))),
        };
        let Some((value, distance)) = found else { return Ok(None) };
        let is_allowed = wanted.allows(value, distance) && wanted.allows_moves(value, moves);
        if !(is_allowed && wanted.zugzwangs) {
            return Ok(Some(is_allowed));
        }
        Ok(oracle.value_after_pass(position)?.map(|passed| passed > value))
    }

    /// The selected plies, less those on which the rules alone leave no room for a match.
    ///
    /// On 5x5k4 a win in 9 or more needs nine empty cells, so it lies on ply 16 or before. A win in
    /// exactly 10 lies nowhere, since the winner makes the last move.
    pub fn possible_plies(&self) -> impl Iterator<Item = usize> {
        let (wanted, game) = (&self.wanted, self.start.game());
        let is_possible = move |&ply: &usize| {
            let empty = game.last_ply() - ply;
            let moves = match game.rules().gravity {
                true => empty.div_ceil(game.rows())..=empty.min(game.all_columns()),
                false => empty..=empty,
            };
            self.endings(ply).any(|(value, distance)| {
                let status = match value.winner(game.mover_at(ply)) {
                    _ if distance > 0 => Status::Ongoing,
                    winner => winner.map_or(Status::Drawn, Status::Won),
                };
                let mut moves = if distance > 0 { moves.clone() } else { 0..=0 };
                wanted.allows(value, distance)
                    && wanted.allows_status(status)
                    && moves.any(|moves| wanted.allows_moves(value, moves))
            })
        };
        let plies = wanted
            .plies
            .iter()
            .filter(move |ply| (self.start.ply()..=game.last_ply()).contains(ply));
        plies
            .filter(is_possible)
            .filter(move |&ply| !wanted.zugzwangs || can_a_stone_hurt(game, ply))
    }

    /// Each value and distance that a position on `ply` might have: by a line, or by a full board.
    fn endings(&self, ply: usize) -> impl Iterator<Item = (Value, usize)> {
        let (game, last) = (self.start.game(), self.start.game().last_ply());
        let lined = (ply..=last)
            .filter(move |&end| !game.lines_of(game.mover_at(end).opponent()).is_empty());
        let full = (last, game.score_without_line::<i8>(game.mover_at(last)));
        lined.map(move |end| (end, game.score_after_line(end))).chain([full]).map(
            move |(end, score)| {
                let is_same_mover = (end - ply).is_multiple_of(2);
                (if is_same_mover { score.value() } else { -score.value() }, end - ply)
            },
        )
    }
}

/// Otherwise any move is at least as good as a pass.
fn can_a_stone_hurt(game: Game, ply: usize) -> bool {
    // But for `misere`, a stone hurts only by what it does to later moves.
    game.rules().misere || !game.rules().is_order_free() && ply + 1 < game.last_ply()
}
