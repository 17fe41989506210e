//! The tally of an agent's moves, or of its predicted values.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use crate::game::{Cells, Notation, Outcome, Position, Value, Wide};
use crate::oracle::PartialAnswer;
use crate::strategies::Known;
use crate::support::error::quoted;

const EXAMPLES: usize = 5;

/// That a random value is the true one.
pub(super) const CHANCE_OF_A_VALUE: f64 = 1.0 / 3.0;

/// How many of some answers were right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    /// All answers.
    pub answers: u64,
    /// The moves that keep the value, or the values that are true.
    pub right: u64,
    /// How many a random answer would get right, on average.
    by_chance: f64,
}

impl Accuracy {
    /// The share that is right, from 0 to 1.
    pub fn share(self) -> f64 {
        self.right as f64 / self.answers.max(1) as f64
    }

    /// The share that random answers would get, on average. For the moves of a large board it is
    /// not known, and NaN.
    pub fn random_share(self) -> f64 {
        self.by_chance / self.answers.max(1) as f64
    }
}

/// A wrong answer, beside the truth.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The position in the user's colours, which may be of a game that O began.
    pub position: String,
    /// Its line, if it came from a table.
    pub line: Option<u64>,
    /// The truth, for the side to move.
    pub outcome: Outcome,
    /// If not, as on a large board, the distances of `outcome` and `played` are just the plies left.
    pub has_distances: bool,
    /// The cells that keep the value, however long they take. On a large board, those that are known.
    pub best_moves: Vec<usize>,
    /// The distance of each of those, if it was found in time. Not all need have that of `outcome`.
    pub best_distances: Vec<Option<usize>>,
    /// What the agent answered and what that is worth, in words.
    pub answer: String,
    /// The cell and its outcome for the agent, if the answer was a legal move.
    pub played: Option<(usize, Outcome)>,
    /// The lower, the worse: more value lost first, and then what takes less foresight to avoid.
    rank: (i8, usize),
}

/// What an agent's moves have made of the positions that are proved to be won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ForcedWins {
    /// All of them.
    pub positions: u64,
    /// Those that are proved to be won after its move too.
    pub kept: u64,
    /// Those in which its move is proved not to win, or is no legal move.
    pub missed: u64,
    /// The rest. On a large board most missed wins end up here, since a draw is seldom proved.
    pub unknown: u64,
}

/// How good an agent's moves are, or its predicted values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scorecard {
    /// Over all answers.
    pub all: Accuracy,
    /// For each ply that occurs.
    pub by_ply: BTreeMap<usize, Accuracy>,
    /// The mistakes, by kinds such as `win_to_draw` and `illegal`, or `win_as_draw` for values.
    /// `unreadable` is there only if it occurs.
    pub by_kind: BTreeMap<String, u64>,
    /// A few mistakes in different positions, the worst first.
    pub worst: Vec<Mistake>,
    /// `None` for predicted values.
    pub forced_wins: Option<ForcedWins>,
}

/// What an answer is judged by: a position that is solved with all its moves or, on a large board,
/// with some.
pub(super) struct Truth<'a> {
    answer: &'a PartialAnswer,
    outcome: Outcome,
    best: Cells<Wide>,
    /// Whether the user's colours are the other way round.
    swapped: bool,
    line: Option<u64>,
}

impl<'a> Truth<'a> {
    /// `None` if the answer has a gap.
    pub fn of(answer: &'a PartialAnswer, swapped: bool, line: Option<u64>) -> Option<Self> {
        let (outcome, best) = match answer.position().game().is_large() {
            true => (Self::at_most(answer.known(), answer)?, answer.proved_cells()),
            false => (answer.outcome()?, answer.best_cells()?),
        };
        Some(Self { answer, outcome, best, swapped, line })
    }

    /// With the plies that are left for a distance that is not known.
    fn at_most(known: Known, answer: &PartialAnswer) -> Option<Outcome> {
        let left = answer.position().game().last_ply() - answer.position().ply();
        known.outcome().or(known.value().map(|value| Outcome::new(value, left)))
    }

    /// That a random legal move keeps the value.
    pub fn chance_of_a_move(&self) -> f64 {
        let moves =
            if self.has_distances() { self.answer.legal::<u64>().len() as f64 } else { f64::NAN };
        self.best.len() as f64 / moves
    }

    fn has_distances(&self) -> bool {
        !self.position().game().is_large()
    }

    fn position(&self) -> Position {
        self.answer.position()
    }
}

impl Scorecard {
    pub(super) fn of_moves() -> Self {
        let kinds = ["win_to_draw", "win_to_loss", "draw_to_loss", "illegal"];
        Self {
            by_kind: kinds.map(|kind| (kind.into(), 0)).into(),
            forced_wins: Some(ForcedWins::default()),
            ..Self::default()
        }
    }

    /// The position must be unfinished. Like the next two, it returns the verdict.
    pub(super) fn add_move(&mut self, truth: &Truth, cell: usize) -> &'static str {
        let (outcome, known) = (truth.outcome, truth.answer.of_move(cell));
        self.count_win(truth, known.map_or(Some(Value::Loss), Known::value));
        if known == Some(Known::Open) {
            return "unknown";
        }
        let played = known.and_then(|known| Truth::at_most(known, truth.answer));
        let is_right = played.is_some_and(|played| played.value() == outcome.value());
        self.count(truth, is_right, truth.chance_of_a_move());
        match played {
            _ if is_right => "optimal",
            None => self.add_mistake(truth, "illegal", (-3, 0), "an illegal move".into(), None),
            Some(played) => {
                let kind = match (outcome.value(), played.value()) {
                    (_, Value::Draw) => "win_to_draw",
                    (Value::Win, _) => "win_to_loss",
                    _ => "draw_to_loss",
                };
                let lost = played.value().sign() - outcome.value().sign();
                let rank = (lost, played.distance().min(outcome.distance()));
                let named = Notation::default().describe(truth.position().game(), cell);
                self.add_mistake(
                    truth,
                    kind,
                    rank,
                    if truth.has_distances() {
                        format!("{named}, a {played}")
                    } else {
                        format!("{named}, a {}", played.value())
                    },
                    Some((cell, played)),
                )
            }
        }
    }

    pub(super) fn add_value(&mut self, truth: &Truth, predicted: Value) -> &'static str {
        const VERDICTS: [[&str; 3]; 3] = [
            ["right", "loss_as_draw", "loss_as_win"],
            ["draw_as_loss", "right", "draw_as_win"],
            ["win_as_loss", "win_as_draw", "right"],
        ];
        let value = truth.outcome.value();
        let verdict = VERDICTS[value as usize][predicted as usize];
        self.count(truth, predicted == value, CHANCE_OF_A_VALUE);
        if predicted != value {
            let rank = (-(predicted.sign() - value.sign()).abs(), truth.outcome.distance());
            self.add_mistake(truth, verdict, rank, predicted.to_string(), None);
        }
        verdict
    }

    /// An answer that is no move, or no value. `by_chance` is the chance of a random one.
    pub(super) fn add_unreadable(
        &mut self,
        truth: &Truth,
        by_chance: f64,
        answer: &str,
    ) -> &'static str {
        self.count(truth, false, by_chance);
        self.count_win(truth, Some(Value::Loss));
        let answer = format!("{}, which cannot be read", quoted(answer));
        self.add_mistake(truth, "unreadable", (-3, 1), answer, None)
    }

    fn count_win(&mut self, truth: &Truth, played: Option<Value>) {
        let Some(wins) = self.forced_wins.as_mut().filter(|_| truth.outcome.value() == Value::Win)
        else {
            return;
        };
        wins.positions += 1;
        *match played {
            Some(Value::Win) => &mut wins.kept,
            Some(_) => &mut wins.missed,
            None => &mut wins.unknown,
        } += 1;
    }

    fn count(&mut self, truth: &Truth, is_right: bool, by_chance: f64) {
        for accuracy in [&mut self.all, self.by_ply.entry(truth.position().ply()).or_default()] {
            accuracy.answers += 1;
            accuracy.right += u64::from(is_right);
            accuracy.by_chance += by_chance;
        }
    }

    fn add_mistake(
        &mut self,
        truth: &Truth,
        kind: &'static str,
        rank: (i8, usize),
        answer: String,
        played: Option<(usize, Outcome)>,
    ) -> &'static str {
        *self.by_kind.entry(kind.into()).or_default() += 1;
        let &Truth { outcome, swapped, line, .. } = truth;
        let position = truth.position().swapped_if(swapped).to_string();
        if self.worst.iter().all(|known| known.position != position) {
            let best_moves = truth.best.iter().collect();
            let best_distances =
                truth.best.iter().map(|cell| truth.answer.of_move(cell)?.distance()).collect();
            self.worst.push(Mistake {
                position,
                line,
                outcome,
                has_distances: truth.has_distances(),
                best_moves,
                best_distances,
                answer,
                played,
                rank,
            });
            self.worst.sort_by_key(|mistake| mistake.rank);
            self.worst.truncate(EXAMPLES);
        }
        kind
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let counts = |accuracy: Accuracy| {
            json!({
                "answers": accuracy.answers,
                "right": accuracy.right,
                "share": accuracy.share(),
                "random_share": accuracy.random_share(),
            })
        };
        let of_ply = |(&ply, &accuracy): (&usize, &Accuracy)| {
            let mut row = counts(accuracy);
            row["ply"] = ply.into();
            row
        };
        let example = |mistake: &Mistake| {
            json!({
                "position": mistake.position,
                "line": mistake.line,
                "value": mistake.outcome.value().name(),
                "distance": mistake.has_distances.then(|| mistake.outcome.distance()),
                "best_moves": mistake.best_moves,
                "best_distances": mistake.best_distances,
                "answer": mistake.answer,
            })
        };
        let mut card = counts(self.all);
        card["mistakes"] = json!(self.by_kind);
        self.forced_wins.iter().for_each(|wins| card["forced_wins"] = json!(wins));
        card["by_ply"] = self.by_ply.iter().map(of_ply).collect();
        card["worst"] = self.worst.iter().map(example).collect();
        card
    }
}
