//! Questions that need no distances, and so take far less search.

use super::search::Subject;
use super::{Oracle, PartialAnswer};
use crate::game::{Player, Position, Value};
use crate::strategies::{Known, Limits, MoveValues, Solution};
use crate::support::error::Result;

impl Oracle<'_> {
    /// The values of a position on a small board and of its moves, as far as `limits` allow. The time goes to `spent`.
    pub(super) fn values(
        &self,
        position: Position,
        limits: Limits,
        subject: Subject,
        spent: &mut Solution,
    ) -> Result<PartialAnswer> {
        let values = self.settle(MoveValues::new(position, true), limits, subject, spent)?;
        let known = |value: Option<Value>| value.map_or(Known::Open, Known::Value);
        let mut answer = PartialAnswer::all(position, known(values.of_position()));
        values.legal().iter().for_each(|cell| answer.set_move(cell, known(values.of_move(cell))));
        Ok(answer)
    }

    /// The value alone, if it is found in time.
    pub(crate) fn value(&self, position: &Position) -> Result<Option<Value>> {
        self.check_memory()?;
        let (limits, subject, mut spent) =
            (self.limits().value_only(true), Subject::new(*position, None), Solution::OPEN);
        let value = match self.look_up(position)? {
            Ok(outcome) => Some(outcome.value()),
            Err(_) if position.game().is_large() => {
                return Ok(self.solve(*position, limits, subject)?.value());
            }
            Err(_) if self.has_given_up(position) => None,
            Err(_) => self
                .settle(MoveValues::new(*position, false), limits, subject, &mut spent)?
                .of_position(),
        };
        self.give_up_if(value.is_none(), position).map(|()| value)
    }

    fn settle(
        &self,
        mut values: MoveValues,
        limits: Limits,
        subject: Subject,
        spent: &mut Solution,
    ) -> Result<MoveValues> {
        let (position, game) = (values.position, values.position.game());
        loop {
            if let Ok(outcome) = self.look_up(&position)? {
                values.set(None, outcome.value());
            }
            for cell in values.unsettled().iter() {
                let child = game.after(position.board(), cell);
                if let Ok(outcome) = self.look_up_after(child, game.glance(child))? {
                    values.set(Some(cell), -outcome.value());
                }
            }
            if values.is_enough()
                || self.search_by(limits, subject, spent, |solver, limits, watch| {
                    solver
                        .ask(limits, watch, |auto, search| auto.settle(&mut values, search))
                        .map(drop)
                })?
            {
                return Ok(values);
            }
        }
    }

    /// Whether `side` can force its win by ply `last`, which takes no look beyond that. `None` if the time is not enough.
    pub(crate) fn wins_by(
        &self,
        position: Position,
        side: Player,
        last: usize,
    ) -> Result<Option<bool>> {
        if last >= position.game().last_ply() {
            return Ok(self
                .value(&position)?
                .map(|value| value.winner(position.to_move()) == Some(side)));
        }
        let (subject, mut spent, mut found) = (Subject::new(position, None), Solution::OPEN, None);
        loop {
            if let Ok(outcome) = self.look_up(&position)? {
                let wins = outcome.value().winner(position.to_move()) == Some(side);
                return Ok(Some(wins && position.ply() + outcome.distance() <= last));
            } else if self.search_by(
                self.limits(),
                subject,
                &mut spent,
                |solver, limits, watch| {
                    found = solver.ask(limits, watch, |auto, search| {
                        auto.wins_by(position, side, last, search)
                    })?;
                    Ok(())
                },
            )? {
                return Ok(found);
            }
        }
    }
}
