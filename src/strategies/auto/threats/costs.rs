//! A position's *cost* is a guess at the work that is left to win it: that of the attacker's
//! cheapest move, or the sum over the defender's open ones. No loss is ever proved; a line that leads
//! nowhere just grows dear.
//!
//! The numbers here were fitted to the time that composed problems take. No result depends on them.

pub(super) const HOPELESS: f32 = f32::INFINITY;

/// A move is followed until it is this much dearer than the next best, which saves going to and fro.
pub(super) const RIVAL_MARGIN: f32 = 1.85;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Move(u16),
    /// The attacker's moves that are not listed yet.
    FurtherMoves,
    Pass,
}

impl Step {
    pub fn cell(self) -> Option<usize> {
        if let Self::Move(cell) = self { Some(cell.into()) } else { None }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub step: Step,
    /// That of the position which it leads to. It counts as `(cost + toll) * factor`.
    pub cost: f32,
    toll: f32,
    factor: f32,
}

impl Branch {
    /// The move at `place` in the guide's order. The guide gives `odds` that the position is won at
    /// all, and the logarithm of this move's odds is `shortfall` below the best.
    pub fn attacking(step: Step, odds: f32, place: usize, shortfall: f32, is_threat: bool) -> Self {
        Self {
            step,
            cost: 1.2 * (1.0 + 1.0 / odds).powf(1.2),
            // A threat leaves one reply, so it looks cheap, but the runs have been tried already.
            toll: if is_threat { 3.4 } else { 1.0 },
            factor: 1.17 * (0.3 * shortfall).exp() * (1.0 + 0.1 * place as f32),
        }
    }

    /// It stands for all the replies that are still to come.
    pub fn pass(cost: f32) -> Self {
        Self { step: Step::Pass, cost, toll: 3.0, factor: 12.0 }
    }

    pub fn quiet_reply(cell: usize, cost: f32) -> Self {
        Self { step: Step::Move(cell as u16), cost, toll: 0.0, factor: 1.0 }
    }

    /// A reply that makes a threat seldom helps, so it starts cheap and is tried last.
    pub fn counter_threat(cell: usize) -> Self {
        Self { step: Step::Move(cell as u16), cost: 0.5, toll: 0.0, factor: 1.5 }
    }

    pub fn total(&self) -> f32 {
        (self.cost + self.toll) * self.factor
    }

    /// The cost at which it would come to `total`, but always enough to get on.
    pub fn cost_at(&self, total: f32) -> f32 {
        (total / self.factor - self.toll).max(self.cost * 1.01)
    }
}
