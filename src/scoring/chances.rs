//! A policy's chances against perfect and against random play.
//!
//! All of the probability starts in the first position and flows down the game a ply at a time, so
//! games that meet in one position go on together, and the policy is asked about a ply at once.
//! Where there are too many positions, whole games flow instead, and each takes one move at random.

use std::collections::HashMap;

use fastrand::Rng;
use serde::Serialize;
use serde_json::json;

use super::policy::Policy;
use super::referee::value_for;
use crate::game::{Player, Position, Value, Wide};
use crate::oracle::{Detail, Oracle};
use crate::support::error::Result;
use crate::support::tasks;

/// The positions that a policy is asked about at once.
const BATCH: usize = 4096;

/// How a policy fares on one side, if it draws each move from its weights on the legal ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SideChances {
    /// The policy's side.
    pub side: Player,
    /// Against an opponent who picks equally among the moves that keep the value.
    pub against_perfect: Chances,
    /// Against an opponent who picks equally among the legal moves.
    pub against_random: Chances,
    /// The games against each from which these are estimated. `None` if they are exact.
    pub games: Option<u64>,
}

/// The chances of a game's ends, for the policy. They add up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chances {
    /// That it wins.
    pub win: f64,
    /// That the game is drawn.
    pub draw: f64,
    /// That it loses, which it also does where it has no weight on any legal move.
    pub loss: f64,
    /// That the game breaks off, since no perfect move was found in time.
    pub unknown: f64,
}

impl SideChances {
    pub(super) fn to_json(self) -> serde_json::Value {
        let (perfect, random) = (self.against_perfect, self.against_random);
        json!({"exact": self.games.is_none(), "games": self.games, "against_perfect": perfect, "against_random": random})
    }
}

/// How much of the play against the perfect and against the random opponent passes a position.
type Flow = [f64; 2];
const PERFECT: usize = 0;

/// Games to play, where exact chances are out of reach.
pub(super) struct Estimate {
    pub games: u64,
    pub random: Rng,
}

pub(super) struct Matches<'a> {
    oracle: &'a Oracle<'a>,
    side: Player,
    estimate: Option<Estimate>,
    next_ply: HashMap<Position, Flow>,
    ends: [Chances; 2],
}

impl<'a> Matches<'a> {
    pub fn new(side: Player, estimate: Option<Estimate>, oracle: &'a Oracle<'a>) -> Self {
        Self { oracle, side, estimate, next_ply: HashMap::new(), ends: Default::default() }
    }

    /// `ask` gives the policy in each of some positions, or `None` if it lacks one. So does this.
    pub fn play(
        mut self,
        mut ask: impl FnMut(&[Position]) -> Result<Option<Vec<Policy>>>,
    ) -> Result<Option<SideChances>> {
        let games = self.estimate.as_ref().map(|estimate| estimate.games);
        let whole = games.map_or(1.0, |games| games as f64);
        self.arrive(self.oracle.start(), PERFECT, whole);
        self.arrive(self.oracle.start(), 1 - PERFECT, whole);
        let mut held = self.oracle.hold(0, "these chances")?;
        while !self.next_ply.is_empty() {
            let mut ply = Vec::from_iter(std::mem::take(&mut self.next_ply));
            // So that every run rounds its sums alike.
            ply.sort_by_cached_key(|(position, _)| position.wide());
            for batch in ply.chunks(BATCH) {
                let positions = Vec::from_iter(batch.iter().map(|&(position, _)| position));
                let flows = batch.iter().map(|&(_, flow)| flow);
                if positions[0].to_move() != self.side {
                    self.let_opponents_move(&positions, &Vec::from_iter(flows))?;
                } else if let Some(policies) = ask(&positions)? {
                    for ((&position, flow), policy) in positions.iter().zip(flows).zip(policies) {
                        self.let_policy_move(position, flow, &policy);
                    }
                } else {
                    return Ok(None);
                }
                let bytes = 2 * size_of_val(&ply[..])
                    + 4 * size_of::<(Position, Flow)>() * self.next_ply.len();
                held.grow_to(bytes as u64, "finding exact chances")?;
                self.oracle.progress.step(batch.len() as u64)?;
            }
        }
        let [against_perfect, against_random] =
            self.ends.map(|Chances { win, draw, loss, unknown }| {
                let [win, draw, loss, unknown] =
                    [win, draw, loss, unknown].map(|part| part / whole);
                Chances { win, draw, loss, unknown }
            });
        Ok(Some(SideChances { side: self.side, against_perfect, against_random, games }))
    }

    fn let_policy_move(&mut self, position: Position, flow: Flow, policy: &Policy) {
        for (opponent, flow) in flow.into_iter().enumerate() {
            if policy.shares().iter().all(|&share| share == 0.0) {
                self.ends[opponent].loss += flow;
            } else {
                self.spread(position, opponent, flow, policy.shares());
            }
        }
    }

    fn let_opponents_move(&mut self, positions: &[Position], flows: &[Flow]) -> Result<()> {
        let oracle = self.oracle;
        let best_in = |(&position, flow): (&Position, &Flow)| match flow[PERFECT] > 0.0 {
            true => Ok(oracle.probe_row(position, None, Detail::Values)?.best_cells::<Wide>()),
            false => Ok(None),
        };
        let best = tasks::try_map(positions.iter().zip(flows), best_in)?;
        for ((&position, &[perfect, random]), best) in positions.iter().zip(flows).zip(best) {
            self.spread(position, 1 - PERFECT, random, &vec![1.0; position.moves().count()]);
            match best {
                Some(best) => {
                    let weights = position.moves().map(|cell| f64::from(best.has(cell)));
                    self.spread(position, PERFECT, perfect, &Vec::from_iter(weights));
                }
                None => self.ends[PERFECT].unknown += perfect,
            }
        }
        Ok(())
    }

    /// `weights` has one for each legal move, and not all of them are 0.
    fn spread(&mut self, position: Position, opponent: usize, flow: f64, weights: &[f64]) {
        let parts = match &mut self.estimate {
            Some(estimate) => deal(flow as u64, weights, &mut estimate.random),
            None => {
                let sum: f64 = weights.iter().sum();
                weights.iter().map(|weight| flow * (weight / sum)).collect()
            }
        };
        for ((_, child), part) in position.children().zip(parts).filter(|&(_, part)| part > 0.0) {
            self.arrive(child, opponent, part);
        }
    }

    fn arrive(&mut self, position: Position, opponent: usize, flow: f64) {
        let ends = &mut self.ends[opponent];
        *match position.final_outcome().map(|end| value_for(self.side, position, end.value())) {
            Some(Value::Win) => &mut ends.win,
            Some(Value::Draw) => &mut ends.draw,
            Some(Value::Loss) => &mut ends.loss,
            None => &mut self.next_ply.entry(position).or_default()[opponent],
        } += flow;
    }
}

/// How many of some games take each move.
fn deal(games: u64, weights: &[f64], random: &mut Rng) -> Vec<f64> {
    let add = |sum: &mut f64, weight: &f64| {
        *sum += weight;
        Some(*sum)
    };
    let sums = Vec::from_iter(weights.iter().scan(0.0, add));
    let (all, mut counts) = (sums[sums.len() - 1], vec![0.0; weights.len()]);
    for _ in 0..games {
        let point = random.f64() * all;
        counts[sums.partition_point(|&sum| sum <= point && sum < all)] += 1.0;
    }
    counts
}
