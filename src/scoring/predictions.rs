//! Predicted values in a table: their column, their form, and whose side they take.

use crate::game::{Player, Position, Value};
use crate::oracle::Oracle;
use crate::support::error::{Result, quoted};
use crate::support::setting::Setting;
use crate::support::tasks;
use crate::support::text::as_typed;
use crate::tables::reading::{
    Doubt, PositionTable, Reading, Record, is_named_as_an_answer, plain_name,
};

const PREDICTION_NAMES: [&str; 4] = ["predicted_value", "predicted", "prediction", "pred"];
/// The rows whose truth is asked for in a check.
const TRIES: usize = 200;

/// The columns that could hold the predicted values.
pub(super) struct ValueColumns {
    /// The one that the hints name, or those that are named as an agent's.
    pub named: Vec<usize>,
    /// One that is just called `value`, and its rivals.
    pub plain: Vec<usize>,
    /// All that hold values, and not just 0 and 1, which could be moves.
    pub no_moves: Vec<usize>,
}

impl ValueColumns {
    /// `taken` are columns that hold other answers.
    pub fn find(table: &PositionTable, taken: &[usize]) -> Result<Self> {
        let header = &table.schema.header;
        if let Some(given) = &table.hints.value_column {
            let named = vec![header.column(given, "the values")?];
            return Ok(Self { named, plain: Vec::new(), no_moves: Vec::new() });
        }
        let name = |column: usize| plain_name(&header.names[column]);
        let holds_values = |&column: &usize| {
            let fields = || table.sample.iter().map(|row| row.field(column));
            let values = fields().filter(|it| predicted(it, Player::X, false).is_some()).count();
            let numbers =
                fields().filter(|it| number(it).is_some_and(|it| it.abs() >= 1.5)).count();
            2 * values > table.sample.len() && 10 * numbers <= values
        };
        let is_free = |column: &usize| ![taken, &table.schema.columns].concat().contains(column);
        let all = Vec::from_iter((0..header.names.len()).filter(is_free).filter(holds_values));
        let is_no_move = |field: &str| {
            predicted(field, Player::X, false).is_some()
                && !matches!(number(field), Some(0.0 | 1.0))
        };
        let has_no_moves =
            |&column: &usize| table.sample.iter().any(|it| is_no_move(it.field(column)));
        let is_named = |column: &usize| {
            PREDICTION_NAMES.contains(&&*name(*column))
                || is_named_as_an_answer(&name(*column)) && has_no_moves(column)
        };
        let is_an_export = header.named(&["distance"]).and(header.named(&["best_moves"])).is_some();
        let has_a_value = !is_an_export && all.iter().any(|&column| name(column) == "value");
        // Sides and cells look like values too.
        let is_a_rival = |&column: &usize| {
            !["to_move", "turn", "player", "ply", "id"].contains(&&*name(column))
                && !name(column).starts_with("cell")
        };
        let those =
            |test: &dyn Fn(&usize) -> bool| Vec::from_iter(all.iter().copied().filter(test));
        Ok(Self {
            named: those(&is_named),
            plain: those(&|column| has_a_value && is_a_rival(column)),
            no_moves: those(&has_no_moves),
        })
    }
}

impl PositionTable {
    /// Fails if the numbers seem to run from 0 for a loss to 1 for a win: none is negative, and yet
    /// they tell many lost positions from won ones.
    pub(super) fn check_scale_of_values(&self, column: usize, oracle: &Oracle) -> Result<()> {
        let numbers = self.sample.iter().filter_map(|row| Some((row, number(row.field(column))?)));
        let numbers = Vec::from_iter(numbers);
        if self.hints.values_for_mover || numbers.iter().any(|&(_, number)| number < 0.0) {
            return Ok(());
        }
        let tried = &numbers[..numbers.len().min(TRIES)];
        oracle.progress.begin("checking the scale of the values", tried.len() as u64);
        let truth = |&(row, _): &(&Record, f64)| {
            let reading = self.schema.read(row);
            let Reading::Reachable { position, .. } = reading else { return Ok(None) };
            let is_turned = self.hints.values_for_x && reading.to_move() == Some(Player::O);
            let value = oracle.value(&position)?;
            oracle.progress.step(1).map(|()| value.map(|it| if is_turned { -it } else { it }))
        };
        let truths = tasks::try_map(tried, truth)?;
        let mean = |value| {
            let of_value = tried.iter().zip(&truths).filter(|(_, truth)| **truth == Some(value));
            let all = Vec::from_iter(of_value.map(|((_, number), _)| number));
            (all.len() >= 5).then(|| all.iter().copied().sum::<f64>() / all.len() as f64)
        };
        match mean(Value::Loss).zip(mean(Value::Win)) {
            Some((lost, won)) if won - lost > 0.25 => {
                let problem = format!(
                    "the values in {} seem to run from 0 to 1, since lost positions have {lost:.2} on \
                     average and none is negative. Write them as 2p - 1, unless 0 is a draw",
                    self.schema.header.describe(column)
                );
                let choice =
                    (vec![("values_for_mover", String::new())], "scores them as they stand".into());
                Err(self.refusal(Doubt::new(Setting::ValuesFor, problem).between([choice])))
            }
            _ => Ok(()),
        }
    }

    /// Fails if the values fit X clearly better than the side to move. The two differ where O is to
    /// move. An agent that is just wrong is so where X is to move as well.
    pub(super) fn check_side_of_values<'a>(&'a self, column: usize, oracle: &Oracle) -> Result<()> {
        if self.hints.values_for_x || self.hints.values_for_mover {
            return Ok(());
        }
        // For each decided row of one side's, the row and whether it is right for the mover.
        let verdicts = |side: Player| -> Result<Vec<(&Record, Value, bool)>> {
            let claim = |row: &'a Record| {
                let reading @ Reading::Reachable { position, .. } = self.schema.read(row) else {
                    return None;
                };
                let value =
                    predicted(row.field(column), side, false).filter(|&it| it != Value::Draw)?;
                (reading.to_move() == Some(side)).then_some((row, position, value))
            };
            let rows = Vec::from_iter(self.sample.iter().filter_map(claim).take(TRIES));
            oracle.progress.begin("checking the side of the values", rows.len() as u64);
            let verdict = |&(row, position, value): &(&'a Record, Position, Value)| {
                let truth = oracle.value(&position)?;
                oracle.progress.step(1)?;
                Ok(truth.filter(|&it| it != Value::Draw).map(|truth| (row, value, value == truth)))
            };
            tasks::try_map(&rows, verdict).map(|all| all.into_iter().flatten().collect())
        };
        let lead =
            |rows: &[(_, _, bool)]| rows.iter().map(|it| if it.2 { 1 } else { -1 }).sum::<i64>();
        let of_o = verdicts(Player::O)?;
        let (lead_of_x, rows) = (-lead(&of_o), of_o.len() as i64);
        // A winner such as `x` means the same either way.
        let differs = |(row, value, _): &&(&Record, Value, bool)| {
            predicted(row.field(column), Player::O, true) != Some(*value)
        };
        // All of a few rows, or two standard deviations beyond chance.
        let is_clear = lead_of_x >= 2 && (lead_of_x == rows || lead_of_x.pow(2) >= 4 * rows);
        match of_o.iter().filter(differs).find(|(_, _, is_right)| !is_right) {
            Some(&(row, value, _)) if is_clear && lead(&verdicts(Player::X)?) >= 0 => {
                let problem = format!(
                    "where O is to move, {} of {rows} wins and losses in {} are right only from X's side",
                    (rows + lead_of_x) / 2,
                    self.schema.header.describe(column)
                );
                let choice = |(hint, value): (_, Value)| {
                    let field = quoted(row.field(column));
                    (
                        vec![(hint, String::new())],
                        format!("in line {}, {field} is a {} for O", row.line, value.name()),
                    )
                };
                let choices = [("values_for_x", -value), ("values_for_mover", value)].map(choice);
                Err(self.refusal(Doubt::new(Setting::ValuesFor, problem).between(choices)))
            }
            _ => Ok(()),
        }
    }
}

/// The value for `mover`, from a word, a winner or a number from -1 to 1.
pub(super) fn predicted(field: &str, mover: Player, is_for_x: bool) -> Option<Value> {
    let for_mover = |value: Value, side: Player| if side == mover { value } else { -value };
    let value = match as_typed(field).trim().to_lowercase().as_str() {
        "x" | "x_won" => return Some(for_mover(Value::Win, Player::X)),
        "o" | "o_won" => return Some(for_mover(Value::Win, Player::O)),
        "win" | "w" => Value::Win,
        "draw" | "drawn" | "tie" | "d" => Value::Draw,
        "loss" | "lose" | "l" => Value::Loss,
        _ => match number(field)?.round() {
            1.0 => Value::Win,
            0.0 => Value::Draw,
            -1.0 => Value::Loss,
            _ => return None,
        },
    };
    Some(if is_for_x { for_mover(value, Player::X) } else { value })
}

/// The number for `mover`, if the field is one.
pub(super) fn estimate(field: &str, mover: Player, is_for_x: bool) -> Option<f64> {
    number(field).map(|number| if is_for_x && mover == Player::O { -number } else { number })
}

fn number(field: &str) -> Option<f64> {
    as_typed(field).trim().replace(',', ".").replace('−', "-").parse().ok()
}
