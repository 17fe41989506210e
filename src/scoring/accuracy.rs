//! Shares of right answers, with their intervals.

use std::collections::BTreeMap;

use serde_json::json;

use crate::game::Position;
use crate::queries::Tactic;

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
    /// The share that is right, from 0 to 1. It is NaN if there are no answers.
    pub fn share(self) -> f64 {
        self.right as f64 / self.answers as f64
    }

    /// Wilson's interval of 95% for the share, if the positions are a sample of many.
    pub fn interval(self) -> [f64; 2] {
        wilson(self.right as f64, self.answers)
    }

    /// The share that random answers would get, on average. For the moves of a large board it is
    /// not known, and NaN.
    pub fn random_share(self) -> f64 {
        self.by_chance / self.answers as f64
    }

    pub(super) fn add(&mut self, is_right: bool, by_chance: f64) {
        self.answers += 1;
        self.right += u64::from(is_right);
        self.by_chance += by_chance;
    }

    pub(super) fn to_json(self) -> serde_json::Value {
        json!({
            "answers": self.answers,
            "right": self.right,
            "share": self.share(),
            "interval": self.interval(),
            "random_share": self.random_share(),
        })
    }
}

/// The shares from which so many `successes` lie within 1.96 standard deviations.
pub(super) fn wilson(successes: f64, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (trials, failures) = (trials as f64, trials as f64 - successes);
    let reach = Z * (successes * failures.max(0.0) / trials.max(1.0) + Z * Z / 4.0).sqrt();
    let lowest = |count: f64| {
        if count > 0.0 { (count + Z * Z / 2.0 - reach) / (trials + Z * Z) } else { 0.0 }
    };
    [lowest(successes), 1.0 - lowest(failures)]
}

/// A tally over some positions, and over those of each ply and each tactic that occurs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Breakdown<T> {
    /// Over all of them.
    pub all: T,
    /// By the number of stones.
    pub by_ply: BTreeMap<usize, T>,
    /// By what the mover can or must do at once.
    pub by_tactic: BTreeMap<Tactic, T>,
}

impl<T: Copy + Default> Breakdown<T> {
    /// Those that a position counts in.
    pub(super) fn tallies_of(&mut self, position: Position) -> [&mut T; 3] {
        let of_tactic = self.by_tactic.entry(Tactic::of(position)).or_default();
        [&mut self.all, self.by_ply.entry(position.ply()).or_default(), of_tactic]
    }

    pub(super) fn to_json(&self, object: fn(T) -> serde_json::Value) -> serde_json::Value {
        let mut all = object(self.all);
        all["by_ply"] = by_ply_to_json(&self.by_ply, object);
        all["by_tactic"] = by_tactic_to_json(&self.by_tactic, object);
        all
    }
}

pub(super) fn by_ply_to_json<T: Copy>(
    tallies: &BTreeMap<usize, T>,
    object: fn(T) -> serde_json::Value,
) -> serde_json::Value {
    let of_ply = |(&ply, &tally): (&usize, &T)| {
        let mut row = object(tally);
        row["ply"] = ply.into();
        row
    };
    tallies.iter().map(of_ply).collect()
}

pub(super) fn by_tactic_to_json<T: Copy>(
    tallies: &BTreeMap<Tactic, T>,
    object: fn(T) -> serde_json::Value,
) -> serde_json::Value {
    tallies.iter().map(|(tactic, &tally)| (tactic.name(), object(tally))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An end of the interval is a share at which the score test is just significant.
    #[test]
    fn the_ends_of_an_interval_solve_the_score_test() {
        for (right, answers) in [(1, 2), (81, 263), (15, 148), (28, 29), (9_896, 9_933)] {
            let share = right as f64 / answers as f64;
            let scores = wilson(right as f64, answers)
                .map(|end| (share - end) / (end * (1.0 - end) / answers as f64).sqrt());
            assert!(
                (scores[0] - 1.959964).abs() + (scores[1] + 1.959964).abs() < 1e-5,
                "{scores:?}"
            );
        }
        assert_eq!([wilson(0.0, 20)[0], wilson(20.0, 20)[1]], [0.0, 1.0]);
        assert_eq!(wilson(0.0, 0), [0.0, 1.0]);
    }
}
