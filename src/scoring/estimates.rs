//! Predicted values that are numbers, such as those of a network's value head.

use serde_json::json;

use super::accuracy::Accuracy;
use crate::game::Value;

const BINS: usize = 10;

/// How near some numbers are to the true values, which are 1, 0 and -1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Estimates {
    /// Over the positions that are won or lost. A zero has the wrong sign.
    pub sign: Accuracy,
    /// For the numbers from -1 to -0.8, from there to -0.6, and so on.
    pub calibration: [Calibration; BINS],
    squared_error: f64,
    /// Whether any number is more than a name for one of the three values.
    pub(super) has_fractions: bool,
}

/// What the positions are really worth whose numbers lie in one range.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Calibration {
    /// How many are won, drawn and lost.
    pub values: [u64; 3],
    sum: f64,
}

impl Calibration {
    /// Their number.
    pub fn answers(self) -> u64 {
        self.values.iter().sum()
    }

    /// The mean of the agent's numbers, and that of the true values. In a calibrated agent they are equal.
    pub fn means(self) -> [f64; 2] {
        let [wins, _, losses] = self.values.map(|count| count as f64);
        [self.sum, wins - losses].map(|sum| sum / self.answers() as f64)
    }
}

impl Estimates {
    /// How many numbers there are.
    pub fn answers(&self) -> u64 {
        self.calibration.iter().map(|bin| bin.answers()).sum()
    }

    /// Over all of them.
    pub fn mean_squared_error(&self) -> f64 {
        self.squared_error / self.answers() as f64
    }

    /// Both are for the side to move.
    pub(super) fn add(&mut self, number: f64, truth: Value) {
        let sign = f64::from(truth.sign());
        self.squared_error += (number - sign).powi(2);
        self.has_fractions |= number.fract() != 0.0;
        if truth != Value::Draw {
            self.sign.add(number * sign > 0.0, 0.5);
        }
        let above = (1..BINS).filter(|&bin| number >= Self::range(bin)[0]).count();
        let bin = &mut self.calibration[above];
        bin.values[Value::Win as usize - truth as usize] += 1;
        bin.sum += number;
    }

    /// A number on a border belongs to the higher range.
    pub(super) fn range(bin: usize) -> [f64; 2] {
        [bin, bin + 1].map(|border| (2.0 * border as f64 - BINS as f64) / BINS as f64)
    }

    /// The ranges that have any number.
    pub(super) fn bins(&self) -> impl Iterator<Item = (usize, Calibration)> {
        self.calibration.into_iter().enumerate().filter(|(_, bin)| bin.answers() > 0)
    }

    pub(super) fn add_to_json(&self, card: &mut serde_json::Value) {
        let row = |(number, bin): (usize, Calibration)| {
            let ([from, to], [predicted, truth], [wins, draws, losses]) =
                (Self::range(number), bin.means(), bin.values);
            json!({
                "from": from, "to": to, "answers": bin.answers(),
                "mean_predicted": predicted, "mean_true": truth,
                "wins": wins, "draws": draws, "losses": losses,
            })
        };
        card["mean_squared_error"] = self.mean_squared_error().into();
        card["sign"] = self.sign.to_json();
        card["calibration"] = self.bins().map(row).collect();
    }
}
