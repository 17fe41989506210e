//! A small table of moves with which one side wins, or at least draws, against every defence.

mod annealing;
mod smaller;

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;

use crate::game::{Board, Glance, Outcome, Player, Position, Value};
use crate::oracle::{Held, Oracle};
use crate::strategies::Known;
use crate::support::error::{Error, Result};
use crate::support::setting::Setting;
use crate::support::units::grouped;
use crate::tables::writing::{Column, EncodedRows, Format, Output, TableWriter, Written};

const MOST_POSITIONS: usize = 1_000_000;

/// What happens in a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Instruction {
    /// The opponent plays any move, or the game is over.
    Wait,
    Play(usize, Outcome),
    /// The side's move was not found in time, so the strategy goes no further here.
    Unknown,
}

pub(super) struct Playbook {
    start: Position,
    /// The symmetries under which positions are merged.
    merging: Vec<usize>,
    /// Every position that can arise, by ply.
    steps: Vec<(Position, Instruction)>,
}

impl Playbook {
    pub const COLUMNS: &str = "position,#ply,to_move,#move,value,#distance";

    /// With `canonical` it has one position of each class. `held` grows with it.
    pub fn find(
        side: Player,
        canonical: bool,
        smallest: bool,
        oracle: &Oracle,
        held: &mut Held,
    ) -> Result<Self> {
        let quickest = Self::following(&HashMap::new(), side, canonical, oracle, held)?;
        if !smallest {
            return Ok(quickest);
        }
        Self::following(&quickest.smaller(oracle, held)?, side, canonical, oracle, held)
    }

    /// It plays the `given` cell where a position has one.
    fn following(
        given: &HashMap<Board, usize>,
        side: Player,
        canonical: bool,
        oracle: &Oracle,
        held: &mut Held,
    ) -> Result<Self> {
        let (start, progress) = (oracle.start(), oracle.progress);
        oracle.expect(0.0)?;
        let winner = oracle.result(start)?.value().and_then(|value| value.winner(start.to_move()));
        if winner == Some(side.opponent()) {
            return Err(Error::InvalidOptions(format!(
                "{} loses {} under perfect play, so it has no such strategy; ask for that of {}",
                side.capital(),
                start.game(),
                side.opponent().capital()
            )));
        }
        progress.begin("choosing moves", MOST_POSITIONS as u64);
        let fixing = start.game().symmetries().fixing(start.board());
        let mut this =
            Self { start, merging: fixing.filter(|_| canonical).collect(), steps: Vec::new() };
        let (mut known, mut waiting) = (HashSet::new(), VecDeque::from([start]));
        // A position's step, its place among the known ones, and the text of its row or its arrows.
        let (before, bytes_each) = (
            held.bytes(),
            250 + 2 * size_of::<Position>() as u64 + 12 * start.game().cells() as u64,
        );
        while let Some(position) = waiting.pop_front() {
            progress.step(1)?;
            let has_turn = position.to_move() == side && position.final_outcome().is_none();
            let step = if has_turn {
                this.choose(position, given, &known, oracle)?
            } else {
                Instruction::Wait
            };
            waiting.extend(
                this.next(position, step)
                    .map(|(_, child)| child)
                    .filter(|child| known.insert(child.board())),
            );
            this.steps.push((position, step));
            held.grow_to(before + known.len() as u64 * bytes_each, "this strategy")?;
            if known.len() > MOST_POSITIONS {
                let most = grouped(MOST_POSITIONS as u64);
                let problem = format!("the strategy has more than {most} positions, the limit");
                return Err(Error::NeedsSetting { problem, setting: Setting::Canonical });
            }
        }
        Ok(this)
    }

    /// The quickest win, or a draw. Among equals, the move that promises the fewest new positions.
    fn choose(
        &self,
        position: Position,
        given: &HashMap<Board, usize>,
        known: &HashSet<Board>,
        oracle: &Oracle,
    ) -> Result<Instruction> {
        let (answer, game) = (oracle.probe(position)?, position.game());
        if let Some(&cell) = given.get(&position.board())
            && let Some(outcome) = answer.of_move(cell).and_then(Known::outcome)
        {
            return Ok(Instruction::Play(cell, outcome));
        }
        let Some(outcome) = answer.outcome() else { return Ok(Instruction::Unknown) };
        let cost = |&cell: &usize| {
            let child = self.child(position, cell).board();
            let replies = game.legal_moves(child);
            let replies = if self.merging.is_empty() {
                replies
            } else {
                game.symmetries().distinct_moves(child, replies)
            };
            (!known.contains(&child), game.glance(child) == Glance::Quiet, replies.len())
        };
        let chosen = answer.perfect_moves().min_by_key(cost);
        Ok(chosen.map_or(Instruction::Unknown, |cell| Instruction::Play(cell, outcome)))
    }

    fn next(
        &self,
        position: Position,
        step: Instruction,
    ) -> impl Iterator<Item = (usize, Position)> {
        let played = position.moves().filter(move |&cell| match step {
            Instruction::Wait => true,
            Instruction::Play(chosen, _) => chosen == cell,
            Instruction::Unknown => false,
        });
        played.map(move |cell| (cell, self.child(position, cell)))
    }

    fn child(&self, position: Position, cell: usize) -> Position {
        let game = self.start.game();
        let child = game.after(position.board(), cell);
        Position::new_unchecked(
            game,
            game.symmetries().least_image(child, self.merging.iter().copied()),
        )
    }

    pub fn write(&self, mut output: Output) -> Result<Written> {
        let columns = output.shaped(Column::list(Self::COLUMNS))?;
        if output.format() == Format::Dot {
            output.write(self.to_dot().as_bytes())?;
            let count = |is_counted: fn(Instruction) -> bool| {
                self.steps.iter().filter(|&&(_, step)| is_counted(step)).count() as u64
            };
            let rows = count(|step| step != Instruction::Wait);
            let unknown = count(|step| step == Instruction::Unknown);
            return output.finish().map(|()| Written { rows, unknown });
        }
        let mut table = TableWriter::new(&columns, output)?;
        let mut rows = EncodedRows::new(table.format(), &columns);
        for &(position, step) in &self.steps {
            let (cell, outcome) = match step {
                Instruction::Wait => continue,
                Instruction::Play(cell, outcome) => (Some(cell), Some(outcome)),
                Instruction::Unknown => (None, None),
            };
            rows.board(position.game(), position.board());
            rows.number(position.ply() as i32);
            rows.word(position.to_move().name());
            rows.number_if_any(cell);
            rows.outcome(outcome.map_or(Known::Open, Known::from));
        }
        table.add(rows)?;
        table.finish()
    }

    /// For Graphviz. The side's own moves are bold, and finished positions have a second frame.
    fn to_dot(&self) -> String {
        let mut dot = String::from("digraph strategy {\n  node [shape=box, fontname=monospace];\n");
        for &(position, step) in &self.steps {
            let label = position.to_string().replace('/', "\\n");
            let frame = match position.final_outcome().map(Outcome::value) {
                None if step == Instruction::Unknown => ", xlabel=unknown",
                None => "",
                Some(Value::Draw) => ", peripheries=2",
                Some(_) => ", peripheries=2, style=filled",
            };
            let style = if step == Instruction::Wait { "dashed" } else { "bold" };
            let mut children = HashSet::new();
            let _ = writeln!(dot, "  \"{position}\" [label=\"{label}\"{frame}];");
            for (cell, child) in
                self.next(position, step).filter(|&(_, child)| children.insert(child.board()))
            {
                let _ =
                    writeln!(dot, "  \"{position}\" -> \"{child}\" [label={cell}, style={style}];");
            }
        }
        dot + "}\n"
    }
}
