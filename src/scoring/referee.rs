//! Asks an agent for its moves, keeps its record, and searches for a game that beats it.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::card::{Scorecard, Truth};
use super::report::{AgentReport, SideReport, TwoAnswers, Verdict};
use crate::datasets::Play;
use crate::datasets::history_of;
use crate::game::{Player, Position, Value};
use crate::oracle::{Held, Oracle};
use crate::support::error::{Error, Result};
use crate::support::text::spaced;

type Agent<'a> = &'a mut dyn FnMut(Position, &[usize]) -> Result<usize>;

pub(super) struct Referee<'a> {
    agent: Agent<'a>,
    pub oracle: &'a Oracle<'a>,
    /// The moves before the oracle's start, if the agent is told the moves.
    opening: Option<Vec<usize>>,
    first_answers: HashMap<Position, usize>,
    /// Its first answer after each order of moves, if it is told them.
    after_moves: HashMap<Vec<u16>, usize>,
    /// For those two, and for the positions that an attack has found safe.
    held: Held<'a>,
    moves: Scorecard,
    two_answers: Option<TwoAnswers>,
    is_repeatable: bool,
}

/// `value` is for the side to move in `position`.
pub(super) fn value_for(side: Player, position: Position, value: Value) -> Value {
    if side == position.to_move() { value } else { -value }
}

impl<'a> Referee<'a> {
    pub fn new(agent: Agent<'a>, is_told_moves: bool, oracle: &'a Oracle<'a>) -> Result<Self> {
        Ok(Self {
            agent,
            oracle,
            opening: is_told_moves.then(|| history_of(oracle.start())).transpose()?,
            first_answers: HashMap::new(),
            after_moves: HashMap::new(),
            held: oracle.hold(0, "this trial")?,
            moves: Scorecard::of_moves(),
            two_answers: None,
            is_repeatable: true,
        })
    }

    pub fn report(self, mut sides: [SideReport; 2]) -> AgentReport {
        let Self { first_answers, moves, two_answers, is_repeatable, .. } = self;
        let unknown = first_answers.len() as u64 - moves.all.answers;
        // Only now, since it may vary on the second side alone.
        for side in &mut sides {
            if side.verdict == Verdict::Unbeaten && !is_repeatable {
                side.verdict = Verdict::Unknown;
            }
        }
        AgentReport { sides, moves, unknown, two_answers, is_repeatable }
    }

    /// Tries every line against the agent on `side`, in at most so many positions.
    pub fn attack(&mut self, side: Player, positions: u64) -> Result<Verdict> {
        match self.attack_once(side, positions)? {
            // A search asks most questions once, which cannot show that the answers vary.
            Verdict::Unbeaten if self.is_repeatable => self.attack_once(side, positions),
            verdict => Ok(verdict),
        }
    }

    fn attack_once(&mut self, side: Player, positions: u64) -> Result<Verdict> {
        let start = self.oracle.start();
        self.oracle.progress.begin("searching", positions);
        Attack { referee: self, side, safe: HashSet::new(), cells: Vec::new(), left: positions }
            .from(start)
    }

    /// `cells` lead from the oracle's start to the position.
    fn ask(&mut self, position: Position, cells: &[usize]) -> Result<usize> {
        let history = self.opening.as_ref().map(|opening| [opening, cells].concat());
        let cell = (self.agent)(position, history.as_deref().unwrap_or_default())?;
        position.play(cell).map_err(|_| illegal_move(position, cell))?;
        if !self.first_answers.contains_key(&position)
            && let Some(truth) =
                Truth::of(&self.oracle.probe_move(position, Some(cell), None)?, false, None)
        {
            self.moves.add_move(&truth, cell);
        }
        let first = *self.first_answers.entry(position).or_insert(cell);
        if first != cell {
            self.two_answers.get_or_insert(TwoAnswers { position, cells: [first, cell] });
        }
        let to_the_same_question = history.map_or(first, |history| {
            let moves = history.into_iter().map(|cell| cell as u16).collect();
            *self.after_moves.entry(moves).or_insert(cell)
        });
        let bytes = (100 + 6 * size_of::<Position>() as u64)
            * (self.first_answers.len() + self.after_moves.len()) as u64;
        self.held.grow_to(bytes, "a trial of so many positions")?;
        self.is_repeatable &= to_the_same_question == cell;
        Ok(cell)
    }

    /// The moves, and where they end. The game is unfinished if the opponent found no move in time.
    pub fn play(
        &mut self,
        side: Player,
        opponent: Play,
        mut random: Rng,
    ) -> Result<(Vec<usize>, Position)> {
        let (mut position, mut cells) = (self.oracle.start(), Vec::new());
        while position.final_outcome().is_none() {
            let cell = match position.to_move() == side {
                true => Some(self.ask(position, &cells)?),
                false => opponent.pick(position, self.oracle, &mut random)?,
            };
            let Some(cell) = cell else { break };
            position = position.play(*cells.push_mut(cell))?;
        }
        self.oracle.progress.step(1).map(|()| (cells, position))
    }
}

fn illegal_move(position: Position, answer: usize) -> Error {
    let (game, legal) = (position.game(), spaced(position.moves()));
    let may_be_a_column = game.rules().gravity && answer <= game.all_columns();
    let remedy =
        if may_be_a_column { "; if it answers with columns, set the move style" } else { "" };
    Error::Agent(format!(
        "the agent played {answer} in {position}, which is illegal; the legal cells, counted from 0, are {legal}{remedy}"
    ))
}

/// Tries every move against the agent's answers.
struct Attack<'a, 'b> {
    referee: &'a mut Referee<'b>,
    side: Player,
    /// Positions from which the agent cannot be beaten.
    safe: HashSet<Position>,
    /// The moves so far.
    cells: Vec<usize>,
    left: u64,
}

impl Attack<'_, '_> {
    fn from(&mut self, position: Position) -> Result<Verdict> {
        if let Some(end) = position.final_outcome() {
            let has_lost = value_for(self.side, position, end.value()) == Value::Loss;
            return Ok(if has_lost {
                Verdict::Beaten(self.cells.clone(), position)
            } else {
                Verdict::Unbeaten
            });
        } else if self.safe.contains(&position) {
            return Ok(Verdict::Unbeaten);
        } else if self.left == 0 {
            return Ok(Verdict::Unknown);
        }
        self.left -= 1;
        self.referee.oracle.progress.step(1)?;
        let cells = if position.to_move() == self.side {
            vec![self.referee.ask(position, &self.cells)?]
        } else {
            // The strongest first, so that a mistake is punished without a detour.
            let mut moves = Vec::from_iter(self.referee.oracle.probe(position)?.known_moves());
            moves.sort_by_key(|&(_, known)| std::cmp::Reverse((known.value(), known.outcome())));
            moves.into_iter().map(|(cell, _)| cell).collect()
        };
        for cell in cells {
            self.cells.push(cell);
            match self.from(position.play(cell)?)? {
                Verdict::Unbeaten => self.cells.pop(),
                settled => return Ok(settled),
            };
        }
        // An agent that is told the moves may go wrong here after others.
        if self.referee.opening.is_none() {
            self.safe.insert(position);
        }
        Ok(Verdict::Unbeaten)
    }
}
