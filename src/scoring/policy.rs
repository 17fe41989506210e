//! Policies, and the weight that they put on moves that keep the value.

use std::collections::BTreeMap;

use serde_json::json;

use super::accuracy::{Breakdown, by_ply_to_json, wilson};
use super::chances::SideChances;
use crate::game::{Game, Position, Wide};
use crate::oracle::PartialAnswer;

/// A policy in one position: the share of its weight on each legal move, lowest cell first. What
/// is missing from 1 lies on illegal moves.
#[derive(Clone, Debug)]
pub(super) struct Policy(Box<[f64]>);

impl Policy {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether a policy can have this many numbers: one for each cell or, under gravity, each column.
    pub fn fits(game: Game, numbers: usize) -> bool {
        numbers == game.cells() || game.rules().gravity && numbers == game.all_columns()
    }

    /// What [`Self::fits`] allows, in words.
    pub fn widths(game: Game) -> String {
        let cells = format!("a number for each of the {} cells", game.cells());
        match game.rules().gravity {
            true => format!("{cells} or each of the {} columns", game.all_columns()),
            false => cells,
        }
    }

    /// From probabilities, or any numbers in proportion to them. Fails with what is wrong.
    pub fn new(position: Position, weights: &[f64]) -> Result<Self, &'static str> {
        let sum: f64 = weights.iter().sum();
        let game = position.game();
        let place = |cell| if weights.len() == game.cells() { cell } else { game.column_of(cell) };
        if !Self::fits(game, weights.len()) {
            Err("has the wrong number of entries")
        } else if !sum.is_finite() {
            Err("has an entry that is no finite number")
        } else if weights.iter().any(|&weight| weight < 0.0) {
            Err("has a negative entry (for logits, apply a softmax)")
        } else if sum == 0.0 {
            Err("is zero everywhere")
        } else {
            Ok(Self(position.moves().map(|cell| weights[place(cell)] / sum).collect()))
        }
    }

    /// Stands for a policy that cannot be read.
    pub fn nowhere(position: Position) -> Self {
        Self(position.moves().map(|_| 0.0).collect())
    }

    pub fn shares(&self) -> &[f64] {
        &self.0
    }
}

/// Where a policy puts its weight, as means over some positions. Each is from 0 to 1, or NaN if there are none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weights {
    /// The positions.
    pub positions: u64,
    on_best: f64,
    on_best_of_legal: f64,
    on_illegal: f64,
    by_chance: f64,
}

impl Weights {
    /// `None` if the answer has a gap. Its position must be unfinished.
    pub(super) fn of(policy: &Policy, answer: &PartialAnswer) -> Option<Self> {
        let (best, shares) = (answer.best_cells::<Wide>()?, policy.shares());
        let moves = answer.position().moves().zip(shares);
        let on_best =
            moves.fold(0.0, |sum, (cell, share)| if best.has(cell) { sum + share } else { sum });
        let on_legal: f64 = shares.iter().sum();
        Some(Self {
            positions: 1,
            // Rounding may have gone just beyond it.
            on_best: on_best.min(1.0),
            on_best_of_legal: if on_legal > 0.0 { on_best / on_legal } else { 0.0 },
            on_illegal: (1.0 - on_legal).max(0.0),
            by_chance: best.len() as f64 / shares.len() as f64,
        })
    }

    /// The weight on moves that keep the value.
    pub fn share(self) -> f64 {
        self.mean(self.on_best)
    }

    /// Wilson's interval of 95% for that share. It is on the safe side, since weights vary less than all or nothing.
    pub fn interval(self) -> [f64; 2] {
        wilson(self.on_best, self.positions)
    }

    /// The weight on moves that keep the value, once the illegal ones are masked and the rest scaled to 1.
    pub fn masked_share(self) -> f64 {
        self.mean(self.on_best_of_legal)
    }

    /// The weight on illegal moves. A policy that cannot be read has all of it there.
    pub fn illegal_share(self) -> f64 {
        self.mean(self.on_illegal)
    }

    /// What equal weights on the legal moves would get.
    pub fn random_share(self) -> f64 {
        self.mean(self.by_chance)
    }

    /// Whether all, some or none of one position's weight keeps the value.
    pub(super) fn verdict(self) -> &'static str {
        const ROUNDING: f64 = 1e-12;
        match self.on_best {
            0.0 => "wrong",
            share if share < 1.0 - ROUNDING => "mixed",
            _ => "optimal",
        }
    }

    fn mean(self, sum: f64) -> f64 {
        sum / self.positions as f64
    }

    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.on_best += other.on_best;
        self.on_best_of_legal += other.on_best_of_legal;
        self.on_illegal += other.on_illegal;
        self.by_chance += other.by_chance;
    }

    fn to_json(self) -> serde_json::Value {
        json!({
            "positions": self.positions,
            "share": self.share(),
            "interval": self.interval(),
            "masked_share": self.masked_share(),
            "illegal_share": self.illegal_share(),
            "random_share": self.random_share(),
        })
    }
}

/// How good a policy is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PolicyReport {
    /// Over all positions in which it was asked.
    pub all: Weights,
    /// For each ply that occurs.
    pub by_ply: BTreeMap<usize, Weights>,
    /// Over the positions in which some legal move loses value.
    pub decisive: Breakdown<Weights>,
    /// The rows of a table whose policy cannot be read. They count, with no weight on any good move.
    pub unreadable: u64,
    /// The positions that do not count, since they were not solved in time.
    pub unknown: u64,
    /// As X, and as O. A table has them only if it has every position that the policy can meet.
    pub chances: [Option<SideChances>; 2],
}

impl PolicyReport {
    pub(super) fn add(&mut self, position: Position, weights: Option<Weights>) {
        let Some(weights) = weights else { return self.unknown += 1 };
        self.all.add(weights);
        self.by_ply.entry(position.ply()).or_default().add(weights);
        if weights.by_chance < 1.0 {
            self.decisive.tallies_of(position).into_iter().for_each(|it| it.add(weights));
        }
    }

    /// The `policy` of `kinrow score --json`.
    pub fn to_json(&self) -> serde_json::Value {
        let mut report = self.all.to_json();
        report["unreadable"] = self.unreadable.into();
        report["unknown"] = self.unknown.into();
        report["by_ply"] = by_ply_to_json(&self.by_ply, Weights::to_json);
        report["decisive"] = self.decisive.to_json(Weights::to_json);
        for (side, chances) in ["x", "o"].into_iter().zip(self.chances) {
            report[side] = chances.map(SideChances::to_json).into();
        }
        report
    }
}
