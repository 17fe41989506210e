//! What a position would be worth if its mover could pass, once.
//!
//! No book has that: the other side is to move with the wrong number of stones. But a search takes
//! the side to move from the ply alone. So where both sides have the same lines, the pass is an
//! exchange of colours.
//!
//! ```text
//! x o x  O passes, and X moves.     o x o  The same, with O to move as the ply says.
//! . . .                             . . .
//! ```

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::Oracle;
use super::search::Subject;
use crate::game::{Board, Game, Player, Position, Value};
use crate::strategies::Solution;
use crate::support::error::Result;
use crate::support::progress::{Aside, Progress};

impl Oracle<'_> {
    /// The value of an unfinished position for its mover, after passing. `None` if it was not found
    /// in time.
    pub(crate) fn value_after_pass(&self, position: Position) -> Result<Option<Value>> {
        if self.has_given_up(&position) {
            return Ok(None);
        }
        let (game, board) = (position.game(), position.board());
        let for_opponent = if game.lines_of(Player::X) != game.lines_of(Player::O)
            || game.rules().maker
        {
            let aside =
                Aside { progress: self.progress, subject: &position, began: Instant::now() };
            let (timeout, most_known, known) = (self.timeout, self.most_known(), HashMap::new());
            let mut search = PlainSearch { game, aside: &aside, timeout, most_known, known };
            search.value(board, position.to_move().opponent())?
        } else {
            self.value_of_exchanged(Position::new_unchecked(game, board.swapped()), position)?
        };
        self.give_up_if(for_opponent.is_none(), &position)?;
        Ok(for_opponent.map(|value| -value))
    }

    fn value_of_exchanged(&self, exchanged: Position, asked: Position) -> Result<Option<Value>> {
        if exchanged.game().can_follow(Board::EMPTY, exchanged.board()).unwrap_or(false) {
            return Ok(self.result(exchanged)?.value());
        }
        // What a searcher keeps is true of a board, whether play can reach that or not.
        let (limits, mut found) = (self.limits().value_only(true), Solution::OPEN);
        while !self.search(exchanged, limits, Subject::new(asked, None), &mut found)? {}
        Ok(found.value())
    }

    /// The boards that each thread's plain search may remember, in a quarter of the spare memory.
    fn most_known(&self) -> usize {
        const BYTES_PER_BOARD: u64 = 90;
        *self.most_after_pass.get_or_init(|| {
            let (bytes, threads) = (self.spare() / 4, rayon::current_num_threads() as u64);
            let held = self.hold_for_good(bytes, "searching after a pass");
            held.map_or(0, |()| (bytes / threads / BYTES_PER_BOARD) as usize)
        })
    }
}

/// For games in which the sides have different aims. It is told whose move it is.
struct PlainSearch<'a> {
    game: Game,
    aside: &'a Aside<'a>,
    timeout: Option<Duration>,
    most_known: usize,
    known: HashMap<Board, Value>,
}

impl PlainSearch<'_> {
    /// `board` has no line. `None` if the time is up.
    fn value(&mut self, board: Board, mover: Player) -> Result<Option<Value>> {
        let (game, cells) = (self.game, self.game.playable(board));
        if cells.is_empty() {
            return Ok(Some(game.score_without_line::<i8>(mover).value()));
        } else if let Some(&value) = self.known.get(&board) {
            return Ok(Some(value));
        } else if self.timeout.is_some_and(|limit| self.aside.began.elapsed() >= limit) {
            return Ok(None);
        }
        (self.aside as &dyn Progress).step(0)?;
        let mut best = Value::Loss;
        for cell in cells.iter() {
            let child = board.with(mover, cell);
            let reply = match game.makes_line(child, mover, cell) {
                true => Some(game.score_after_line::<i8>(child.ply()).value()),
                false => self.value(child, mover.opponent())?,
            };
            let Some(reply) = reply else { return Ok(None) };
            best = best.max(-reply);
            if best == Value::Win {
                break;
            }
        }
        if self.known.len() < self.most_known {
            self.known.insert(board, best);
        }
        Ok(Some(best))
    }
}
