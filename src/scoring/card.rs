//! The tally of an agent's moves, or of its predicted values.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::accuracy::{Accuracy, Breakdown, by_ply_to_json, by_tactic_to_json};
use super::estimates::Estimates;
use crate::game::{Cells, Notation, Outcome, Position, Value, Wide};
use crate::oracle::PartialAnswer;
use crate::queries::Tactic;
use crate::strategies::Known;
use crate::support::error::quoted;

const EXAMPLES: usize = 5;

/// That a random value is the true one.
pub(super) const CHANCE_OF_A_VALUE: f64 = 1.0 / 3.0;

/// A wrong answer, beside the truth.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The position in the user's colours, which may be of a game that O began.
    pub position: String,
    /// Its line, if it came from a table.
    pub line: Option<u64>,
    /// The truth, for the side to move.
    pub outcome: Outcome,
    /// If not, as on a large board or where only values were asked for, the distances of `outcome` and `played` are just the plies left.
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
    /// What a picture of it shows, and whether the user's colours are the other way round.
    #[cfg_attr(not(feature = "charts"), allow(dead_code, reason = "nothing is drawn then"))]
    pub(super) picture: (PartialAnswer, bool),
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
    /// For each tactic that occurs.
    pub by_tactic: BTreeMap<Tactic, Accuracy>,
    /// Over the positions in which some legal move loses value. `None` for predicted values, and on
    /// a large board, where that is seldom known.
    pub decisive: Option<Breakdown<Accuracy>>,
    /// The moves in won positions, and those that win soonest. It needs distances.
    pub wins_soonest: Accuracy,
    /// The moves in lost positions, and those that lose last. It needs distances.
    pub loses_last: Accuracy,
    /// How the moves in a table were read, by forms such as `bare`, `boxed` and `unreadable`.
    pub read_as: BTreeMap<&'static str, u64>,
    /// For the predicted values that are numbers.
    pub estimates: Option<Estimates>,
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
            false if !answer.is_complete() && answer.outcome().is_none() => return None,
            false => (Self::at_most(answer.known(), answer)?, answer.best_cells()?),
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
        let is_known = !self.position().game().is_large();
        if is_known {
            self.best.len() as f64 / self.answer.legal::<u64>().len() as f64
        } else {
            f64::NAN
        }
    }

    fn has_distances(&self) -> bool {
        !self.position().game().is_large() && self.answer.outcome().is_some()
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
        self.count_pace(truth, known);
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

    /// `number` is what was rounded to `predicted`, if it was no word.
    pub(super) fn add_value(
        &mut self,
        truth: &Truth,
        predicted: Value,
        number: Option<f64>,
    ) -> &'static str {
        const VERDICTS: [[&str; 3]; 3] = [
            ["right", "loss_as_draw", "loss_as_win"],
            ["draw_as_loss", "right", "draw_as_win"],
            ["win_as_loss", "win_as_draw", "right"],
        ];
        let value = truth.outcome.value();
        let verdict = VERDICTS[value as usize][predicted as usize];
        self.count(truth, predicted == value, CHANCE_OF_A_VALUE);
        number.iter().for_each(|&it| self.estimates.get_or_insert_default().add(it, value));
        if predicted != value {
            let answer = number
                .filter(|it| it.fract() != 0.0)
                .map_or(predicted.to_string(), |it| format!("{it:.2} for the mover"));
            let rank = (-(predicted.sign() - value.sign()).abs(), truth.outcome.distance());
            self.add_mistake(truth, verdict, rank, answer, None);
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
        self.count_pace(truth, None);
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

    /// `played` is `None` if the answer was no legal move.
    fn count_pace(&mut self, truth: &Truth, played: Option<Known>) {
        let (answer, is_of_moves) = (truth.answer, self.forced_wins.is_some());
        let accuracy = match truth.outcome.value() {
            _ if !(is_of_moves
                && truth.has_distances()
                && answer.moves().all(|(_, it)| it.is_some())) =>
            {
                return;
            }
            Value::Win => &mut self.wins_soonest,
            Value::Loss => &mut self.loses_last,
            Value::Draw => return,
        };
        let by_chance = answer.perfect_moves().count() as f64 / answer.moves().count() as f64;
        accuracy.add(played == Some(answer.known()), by_chance);
    }

    fn count(&mut self, truth: &Truth, is_right: bool, by_chance: f64) {
        let position = truth.position();
        self.all.add(is_right, by_chance);
        self.by_ply.entry(position.ply()).or_default().add(is_right, by_chance);
        self.by_tactic.entry(Tactic::of(position)).or_default().add(is_right, by_chance);
        if self.forced_wins.is_some() && !position.game().is_large() {
            let decisive = self.decisive.get_or_insert_default();
            if truth.chance_of_a_move() < 1.0 {
                decisive
                    .tallies_of(position)
                    .into_iter()
                    .for_each(|it| it.add(is_right, by_chance));
            }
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
        let is_among_the_worst = self.worst.get(EXAMPLES - 1).is_none_or(|last| rank < last.rank);
        if is_among_the_worst && self.worst.iter().all(|known| known.position != position) {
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
                picture: (truth.answer.clone(), swapped),
            });
            self.worst.sort_by_key(|mistake| mistake.rank);
            self.worst.truncate(EXAMPLES);
        }
        kind
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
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
        let mut card = self.all.to_json();
        if let Some(wins) = self.forced_wins {
            let if_any = |accuracy: Accuracy| (accuracy.answers > 0).then(|| accuracy.to_json());
            card["decisive"] =
                self.decisive.as_ref().map(|it| it.to_json(Accuracy::to_json)).into();
            card["wins_soonest"] = if_any(self.wins_soonest).into();
            card["loses_last"] = if_any(self.loses_last).into();
            card["forced_wins"] = json!(wins);
            card["read_as"] = json!(self.read_as);
        }
        self.estimates.iter().for_each(|estimates| estimates.add_to_json(&mut card));
        card["mistakes"] = json!(self.by_kind);
        card["by_ply"] = by_ply_to_json(&self.by_ply, Accuracy::to_json);
        card["by_tactic"] = by_tactic_to_json(&self.by_tactic, Accuracy::to_json);
        card["worst"] = self.worst.iter().map(example).collect();
        card
    }
}
