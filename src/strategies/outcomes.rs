//! Minimax over winners: collects who wins after each move, then picks what the mover likes best.

use std::collections::BTreeSet;

use super::{Known, Search, Strategy};
use crate::game::{Player, Position, Value};
use crate::support::error::Result;

pub(super) struct Outcomes;

impl Strategy for Outcomes {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        let value = match winner(&position, search)? {
            None => Value::Draw,
            Some(winner) if winner == position.to_move() => Value::Win,
            Some(_) => Value::Loss,
        };
        Ok(value.into())
    }
}

/// `None` is a draw.
fn winner(position: &Position, search: &mut Search) -> Result<Option<Player>> {
    search.visit()?;
    let mover = position.to_move();
    if let Some(outcome) = position.final_outcome() {
        return Ok(outcome.value().winner(mover));
    }
    let winners: BTreeSet<_> = position
        .moves()
        .map(|cell| winner(&position.after(cell), search))
        .collect::<Result<_>>()?;
    Ok(if winners.contains(&Some(mover)) {
        Some(mover)
    } else if winners.contains(&None) {
        None
    } else {
        Some(mover.opponent())
    })
}
