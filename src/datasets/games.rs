//! Whole games as move sequences: all that two players could play, or a seeded sample.

use fastrand::Rng;

use super::play::Play;
use super::sample::Sample;
use super::split::Split;
use super::{random_for, rows_per_task};
use crate::game::{Cells, Player, Position, Value};
use crate::oracle::Oracle;
use crate::support::error::{Error, Result};
use crate::support::setting::Setting;
use crate::tables::writing::{
    Column, EncodedRows, Format, Output, Size, TableWriter, UNKNOWN, Written,
};

const GAMES_PER_TASK: usize = 64;

/// A task lists the games from a position with at most this many empty cells.
const TASK_CELLS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Games {
    /// X's and O's.
    pub play: [Play; 2],
    /// Without it, all games.
    pub sample: Option<Sample>,
    pub split: Option<Split>,
}

/// A game so far: each move, with the value of the position that it leads to.
#[derive(Clone)]
struct History {
    position: Position,
    moves: Vec<(usize, Option<Value>)>,
}

impl History {
    fn at(position: Position) -> Self {
        Self { position, moves: Vec::new() }
    }

    fn play(&mut self, cell: usize, oracle: &Oracle) -> Result<()> {
        self.position = self.position.play(cell)?;
        self.moves.push((cell, oracle.value(&self.position)?));
        Ok(())
    }

    /// A game that broke off, since a side could not tell its moves apart, has no known winner.
    fn write(&self, start: Position, split: Option<Split>, rows: &mut EncodedRows) {
        let winner = |value: Option<Value>, mover| {
            value.map_or(UNKNOWN, |value| value.winner(mover).map_or("draw", Player::name))
        };
        let movers = [start.to_move().opponent(), start.to_move()].into_iter().cycle();
        let cells = self.moves.iter().map(|&(cell, _)| cell);
        let end = self.position.final_outcome().map(|end| end.value());
        rows.cells(cells.clone());
        rows.number(self.moves.len() as i32);
        rows.word(winner(end, self.position.to_move()));
        rows.words(self.moves.iter().map(|(_, value)| value.map_or(UNKNOWN, Value::name)));
        rows.words(self.moves.iter().zip(movers).map(|(&(_, value), mover)| winner(value, mover)));
        rows.position(&self.position);
        if let Some(split) = split {
            rows.word(split.subset_of_game(start, cells).name());
        }
    }
}

impl Games {
    pub fn write(&self, oracle: &Oracle, output: Output) -> Result<Written> {
        if self.sample.is_some_and(|sample| sample.balance.is_some()) {
            return Err(Error::InvalidOptions("a sample of games cannot be balanced".into()));
        }
        if self.sample.is_none() {
            oracle.start().game().require_small("list the games; take a sample of them")?;
        }
        let mut columns =
            Column::list("#moves[],#length,winner,values[],perfect_winners[],position");
        columns.extend(self.split.iter().flat_map(|_| Column::list("split")));
        let columns = output.shaped(columns)?;
        let memory = output.hold_memory(columns.len(), 0, oracle)?;
        if self.sample.is_none() && self.play != [Play::RANDOM; 2] {
            // Even the estimate of the size needs values then.
            oracle.expect(1e9)?;
        }
        let size = self.size(oracle, output.format(), &columns)?;
        output.check_room(size, Setting::Sample)?;
        let mut table = TableWriter::new(&columns, output)?;
        // Every game begins in the opening, where a search costs most.
        oracle.expect(1000.0 * size.items)?;

        oracle.progress.begin("exporting", size.items as u64);
        let format = table.format();
        let rows_of = |games: &mut dyn Iterator<Item = Result<History>>| {
            let mut rows = EncodedRows::new(format, &columns);
            for game in games {
                game?.write(oracle.start(), self.split, &mut rows);
            }
            oracle.progress.step(rows.len() as u64).map(|()| rows)
        };
        if let Some(Sample { size, seed, .. }) = self.sample {
            let per_task = rows_per_task(size as usize, GAMES_PER_TASK);
            let play = |first: u64| {
                let numbers = first..size.min(first.saturating_add(per_task as u64));
                rows_of(&mut numbers.map(|number| self.play_one(oracle, random_for(seed, number))))
            };
            memory.in_order((0..size).step_by(per_task), play, |rows| table.add(rows))?;
        } else {
            let openings = self.continuations(History::at(oracle.start()), TASK_CELLS, oracle);
            let list = |opening: Result<_>| rows_of(&mut self.continuations(opening?, 0, oracle));
            memory.in_order(openings, list, |rows| table.add(rows))?;
        }
        table.finish()
    }

    /// Knuth's estimate: the mean, over random games, of the product of the choices on the way.
    fn size(&self, oracle: &Oracle, format: Format, columns: &[Column]) -> Result<Size> {
        const TRIES: usize = 200;
        let (mut rows, mut random) =
            (EncodedRows::new(format.as_text(), columns), random_for(0, 0));
        let mut games = 0.0;
        oracle.progress.begin("estimating", TRIES as u64);
        for _ in 0..TRIES {
            let (mut history, mut paths) = (History::at(oracle.start()), 1.0);
            loop {
                let play = self.sample.map_or(self.play_in(history.position), |_| Play::RANDOM);
                let options = play.options(&history.position, oracle)?;
                let Some(cell) = options.pick(&mut random) else { break };
                paths *= options.len() as f64;
                history.position = history.position.play(cell)?;
                history.moves.push((cell, Some(Value::Draw)));
            }
            history.write(oracle.start(), self.split, &mut rows);
            games += paths / TRIES as f64;
            oracle.progress.step(1)?;
        }
        Ok(Size::of(self.sample.map_or(games, |sample| sample.size as f64), &rows, TRIES, format))
    }

    fn play_one(&self, oracle: &Oracle, mut random: Rng) -> Result<History> {
        let mut history = History::at(oracle.start());
        while let Some(cell) =
            self.play_in(history.position).pick(history.position, oracle, &mut random)?
        {
            history.play(cell, oracle)?;
        }
        Ok(history)
    }

    /// Every way to go on until the game ends or only `cells_left` are empty, lowest cells first.
    fn continuations(
        &self,
        history: History,
        cells_left: usize,
        oracle: &Oracle,
    ) -> impl Iterator<Item = Result<History>> {
        let mut waiting = vec![history];
        let mut next = move || {
            while let Some(history) = waiting.pop() {
                let position = history.position;
                let options = match position.ply() + cells_left < position.game().last_ply() {
                    true => self.play_in(position).options(&position, oracle)?,
                    false => Cells::NONE,
                };
                if options.is_empty() {
                    return Ok(Some(history));
                }
                let siblings = waiting.len();
                for cell in options.iter() {
                    waiting.push_mut(history.clone()).play(cell, oracle)?;
                }
                waiting[siblings..].reverse();
            }
            Ok(None)
        };
        std::iter::from_fn(move || next().transpose())
    }

    fn play_in(&self, position: Position) -> Play {
        self.play[position.to_move() as usize]
    }
}
