//! As much of an answer as was found within some limit, and the JSON of every answer.

use std::fmt;

use serde_json::json;

use super::Answer;
use crate::game::{Cells, Outcome, Position, Value};
use crate::strategies::Solution;

/// A value and its distance, either of which may be unknown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Known {
    pub value: Option<Value>,
    pub outcome: Option<Outcome>,
}

impl Known {
    pub fn value_name(self) -> &'static str {
        self.value.map_or("unknown", Value::name)
    }

    pub fn distance(self) -> Option<usize> {
        self.outcome.map(Outcome::distance)
    }
}

impl From<Option<Outcome>> for Known {
    fn from(outcome: Option<Outcome>) -> Self {
        Self { value: outcome.map(Outcome::value), outcome }
    }
}

impl From<&Solution> for Known {
    fn from(solution: &Solution) -> Self {
        Self { value: solution.value(), outcome: solution.outcome() }
    }
}

/// What is known of a position and of its moves. Unlike an [`Answer`], it may have gaps.
#[derive(Clone, PartialEq, Eq)]
pub struct PartialAnswer {
    position: Position,
    own: Known,
    /// `None` if nobody asked about the moves.
    legal: Option<Cells>,
    /// For each legal cell, what its player gets by it.
    moves: [Known; 64],
}

impl PartialAnswer {
    /// From the solution of a position and, if they were solved too, those of its moves, each for
    /// the player who makes it. A legal move that is not among them is unknown.
    pub fn from_solutions(
        position: Position,
        solution: &Solution,
        moves: Option<&[(usize, Solution)]>,
    ) -> Self {
        let of_cell = |cell| {
            let found = moves.into_iter().flatten().find(|&&(solved, _)| solved == cell);
            (cell, found.map_or(Known::default(), |(_, solution)| solution.into()))
        };
        let all = Self::new(position, solution.into(), position.moves().map(of_cell));
        Self { legal: moves.and(all.legal), ..all }
    }

    /// `moves` has every legal cell.
    pub(crate) fn new(
        position: Position,
        own: Known,
        moves: impl Iterator<Item = (usize, Known)>,
    ) -> Self {
        let (mut legal, mut by_cell) = (Cells::NONE, [Known::default(); 64]);
        for (cell, known) in moves {
            (legal, by_cell[cell]) = (legal.with(cell), known);
        }
        Self { position, own, legal: Some(legal), moves: by_cell }
    }

    /// The position, in the orientation in which it was asked.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The value for the side to move. One winning move settles it, though not the distance.
    pub fn value(&self) -> Option<Value> {
        self.own.value
    }

    /// The value with its distance.
    pub fn outcome(&self) -> Option<Outcome> {
        self.own.outcome
    }

    /// Each legal cell, ascending, with the outcome for its player. The distance counts the move.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Option<Outcome>)> {
        self.known_moves().map(|(cell, known)| (cell, known.outcome))
    }

    /// The lowest cell that is known to keep the value, and the distance too if that is known.
    pub fn best_move(&self) -> Option<usize> {
        let Known { value, outcome } = self.own;
        let keeps = |known: Known| {
            value.is_some()
                && known.value == value
                && (outcome.is_none() || known.outcome == outcome)
        };
        self.known_moves().find(|&(_, known)| keeps(known)).map(|(cell, _)| cell)
    }

    /// Whether the outcomes of the position and of all its moves are known.
    pub fn is_complete(&self) -> bool {
        self.own.outcome.is_some()
            && self.legal.is_some()
            && self.moves().all(|(_, outcome)| outcome.is_some())
    }

    /// The object that `kinrow probe --json` prints. A gap is the value `unknown`, or a null distance.
    pub fn to_json(&self) -> serde_json::Value {
        let mut object = json!({
            "position": self.position.to_string(),
            "to_move": self.position.to_move().name(),
            "value": self.own.value_name(),
            "distance": self.own.distance(),
        });
        let of_move = |(cell, known): (usize, Known)| json!({"cell": cell, "value": known.value_name(), "distance": known.distance()});
        if self.legal.is_some() {
            object["moves"] = self.known_moves().map(of_move).collect();
        }
        object
    }

    pub(crate) fn own(&self) -> Known {
        self.own
    }

    pub(crate) fn known_moves(&self) -> impl Iterator<Item = (usize, Known)> {
        self.legal.unwrap_or(Cells::NONE).iter().map(|cell| (cell, self.moves[cell]))
    }

    /// `None` if the move is illegal.
    pub(crate) fn of_move(&self, cell: usize) -> Option<Known> {
        self.moves.get(cell).copied().filter(|_| self.legal.is_some_and(|legal| legal.has(cell)))
    }

    /// The cells that keep the value, if that is known of every move.
    pub(crate) fn best_cells(&self) -> Option<Cells> {
        let value = self.own.value?;
        self.known_moves().try_fold(Cells::NONE, |best, (cell, known)| {
            Some(if known.value? == value { best.with(cell) } else { best })
        })
    }

    /// The same for the position's image under symmetry `g`.
    pub(crate) fn image(&self, g: usize) -> Self {
        let (game, board) = (self.position.game(), self.position.board());
        let position = Position::new_unchecked(game, game.symmetries().image(g, board));
        let map = game.symmetries().map(g);
        Self::new(position, self.own, self.known_moves().map(|(cell, known)| (map[cell], known)))
    }
}

impl From<&Answer> for PartialAnswer {
    fn from(answer: &Answer) -> Self {
        let moves = answer.moves().map(|(cell, outcome)| (cell, Some(outcome).into()));
        Self::new(answer.position(), Some(answer.outcome()).into(), moves)
    }
}

/// `O to move: loss in 4`, `X to move: unknown`, `X has won` or `drawn`.
impl fmt::Display for PartialAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mover = self.position.to_move();
        let ending = self.position.final_outcome().map(|end| end.value().winner(mover));
        match (ending, self.own.outcome) {
            (Some(Some(winner)), _) => write!(f, "{} has won", winner.capital()),
            (Some(None), _) => f.write_str("drawn"),
            (None, Some(outcome)) => write!(f, "{} to move: {outcome}", mover.capital()),
            (None, None) => write!(f, "{} to move: {}", mover.capital(), self.own.value_name()),
        }
    }
}

impl fmt::Debug for PartialAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PartialAnswer({})", self.to_json())
    }
}
