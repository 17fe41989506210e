//! The protocol of the Gomocup tournament, as Petr Laštovička specifies it. Each position is a game
//! of its own:
//!
//! ```text
//! > START 15          > RESTART        > 7,7,2      column, row from the top, and 1 for the
//! < OK                < OK             > DONE       engine's stone or 2 for the other side's
//! > INFO rule 0       > BOARD          < 8,6
//! ```

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::AgentProgram;
use crate::datasets::history_of;
use crate::game::{Game, Position, Rules};
use crate::support::error::{Error, Result, quoted};
use crate::support::progress::Progress;

impl AgentProgram {
    /// Speaks Gomocup's protocol from now on, and starts the engine on `game`. The engine is told
    /// that it has `move_time` for a move, and the patience comes on top of that.
    pub fn gomocup(
        mut self,
        game: Game,
        move_time: Duration,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let is_plain = Rules { exact: false, ..game.rules() } == Rules::default();
        if !(game.is_built_in() && is_plain && game.k() == 5 && game.layers() == 1) {
            return Err(Error::InvalidOptions(format!(
                "Gomocup's engines do not play {game}; choose five in a row on a flat board, such as gomoku, gomoku-exact or 20x20k5"
            )));
        }
        self.move_time = Some(move_time);
        self.start_engine(game, progress).map(|()| self)
    }

    fn start_engine(&mut self, game: Game, progress: &dyn Progress) -> Result<()> {
        let start = match (game.columns(), game.rows()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        match self.command(&start, &start, progress)? {
            reply if reply.eq_ignore_ascii_case("OK") => Ok(()),
            reply => Err(Error::Agent(format!(
                "the engine answered {start} with {}, not OK; check that it speaks Gomocup's protocol and plays this size",
                quoted(&reply)
            ))),
        }
    }

    /// `history` may be empty, if it is not known.
    pub(super) fn ask_engine(
        &mut self,
        position: Position,
        history: &[usize],
        progress: &dyn Progress,
    ) -> Result<usize> {
        let game = position.game();
        // An engine need not know RESTART.
        if !self.command("RESTART", &"RESTART", progress)?.eq_ignore_ascii_case("OK") {
            self.start_engine(game, progress)?;
        }
        let milliseconds = self.move_time.unwrap_or_default().as_millis().min(i32::MAX as u128);
        self.send(&format!("INFO timeout_turn {milliseconds}"));
        self.send("INFO timeout_match 0");
        self.send(&format!("INFO time_left {}", i32::MAX));
        self.send(&format!("INFO rule {}", u8::from(game.rules().exact)));
        let cells =
            if history.len() == position.ply() { history.to_vec() } else { history_of(position)? };
        let mut reply = if cells.is_empty() {
            self.command("BEGIN", &position, progress)?
        } else {
            self.send("BOARD");
            for (ply, cell) in cells.into_iter().enumerate() {
                let [_, row, column] = game.coordinates(cell);
                self.send(&format!("{column},{row},{}", 1 + (position.ply() - ply) % 2));
            }
            self.command("DONE", &position, progress)?
        };
        if let Some(place) = after_word(&reply, "SUGGEST") {
            reply = self.command(&format!("PLAY {place}"), &position, progress)?;
        }
        cell_of(&reply, position).map_err(|why| {
            Error::Agent(format!(
                "the engine answered {position} with {}, which {why}",
                quoted(&reply)
            ))
        })
    }

    /// The first line after `line` that is no remark.
    fn command(
        &mut self,
        line: &str,
        question: &dyn Display,
        progress: &dyn Progress,
    ) -> Result<String> {
        self.send(line);
        let asked = Instant::now();
        loop {
            let reply = self.receive(question, asked, progress)?;
            if !reply.is_empty()
                && ["MESSAGE", "DEBUG"].iter().all(|word| after_word(&reply, word).is_none())
            {
                return Ok(reply);
            }
        }
    }
}

fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = line.split_at_checked(word.len())?;
    first.eq_ignore_ascii_case(word).then(|| rest.trim())
}

/// Fails with what is wrong with it.
fn cell_of(reply: &str, position: Position) -> Result<usize, String> {
    let (columns, rows) = (position.game().columns() as i64, position.game().rows() as i64);
    let place =
        reply.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    let (column, row): (i64, i64) =
        place.ok_or("is no move; it must answer X,Y, and begin any remark with MESSAGE")?;
    if !(0..columns).contains(&column) || !(0..rows).contains(&row) {
        return Err(format!(
            "is off the board; X and Y go from 0,0 to {},{}",
            columns - 1,
            rows - 1
        ));
    }
    let cell = (row * columns + column) as usize;
    position
        .play(cell)
        .map(|_| cell)
        .map_err(|_| "is taken; X is the column and Y the row, from 0 at the top left".into())
}
