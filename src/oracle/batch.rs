//! Many boards at once, as arrays hold them.

use std::sync::Mutex;

use super::answer::exact;
use super::{Book, Detail, Oracle};
use crate::game::{Board, Cells, Outcome, Player, Position, Width, by_width};
use crate::strategies::Known;
use crate::support::error::{Error, Result};
use crate::support::parallel::locked;
use crate::support::progress::Progress;
use crate::support::tasks;

const BOARDS_PER_TASK: usize = 1024;

/// What an [`Oracle`] has found for many boards.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answers {
    /// For each board an entry for each cell, if the moves were asked for, and then one for itself.
    /// It is `None` for a move that cannot be played, and throughout a board that is no position.
    pub results: Vec<Option<Known>>,
    /// What is wrong with the first board that is no position.
    pub first_fault: Option<Error>,
}

impl Answers {
    /// For a question without limits.
    fn outcomes(self) -> Result<impl Iterator<Item = Option<Outcome>>> {
        self.first_fault.map_or(Ok(self.results.into_iter().map(|known| known.map(exact))), Err)
    }
}

impl Book {
    /// The outcome of each board, for the side to move. The work is shared out on rayon's pool.
    ///
    /// `boards` has a number for each cell of each board: 1 for X, -1 for O, and 0 if it is empty
    /// or blocked.
    /// The first board that is no position is an error.
    ///
    /// ```
    /// let book = kinrow::Book::empty("2x2k2".parse()?);
    /// let outcomes = book.outcome_batch(&[0, 0, 0, 0, 1, -1, 0, 0], &())?;
    /// assert_eq!(Vec::from_iter(outcomes.iter().map(|outcome| outcome.distance())), [3, 1]);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn outcome_batch(&self, boards: &[i8], progress: &dyn Progress) -> Result<Vec<Outcome>> {
        Ok(self.oracle(progress).probe_batch(boards, false)?.outcomes()?.flatten().collect())
    }

    /// Like [`Self::outcome_batch`], with every move. Each board gets an entry for each cell, which is `None` if it
    /// cannot be played, and then one for itself.
    pub fn probe_batch(
        &self,
        boards: &[i8],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Outcome>>> {
        Ok(self.oracle(progress).probe_batch(boards, true)?.outcomes()?.collect())
    }
}

impl Oracle<'_> {
    /// The results of many boards, as [`Book::outcome_batch`] takes them, and perhaps of their `moves`.
    /// The time limit is for each board, and one that is no position does not stop the others.
    pub fn probe_batch(&self, boards: &[i8], moves: bool) -> Result<Answers> {
        self.check_memory()?;
        by_width!(self.book.game(), W => self.fill_rows::<W>(boards, moves))
    }

    fn fill_rows<W: Width>(&self, boards: &[i8], moves: bool) -> Result<Answers> {
        let (game, cells) = (self.book.game(), self.book.game().cells());
        if !boards.len().is_multiple_of(cells) {
            let numbers = boards.len();
            return Err(Error::InvalidPosition(format!(
                "{numbers} numbers are no whole boards of {game}, which has {cells} cells"
            )));
        }
        let (count, width) = (boards.len() / cells, if moves { cells + 1 } else { 1 });
        let fill = |board: Board<W>, glance, row: &mut [Option<Known>]| {
            let position = || Position::new_unchecked(game, board);
            row[width - 1] = Some(if moves {
                let answer = self.probe(position())?;
                answer.known_moves().for_each(|(cell, known)| row[cell] = Some(known));
                answer.known()
            } else {
                match self.look_up_after(board, glance)? {
                    Ok(outcome) if self.detail == Detail::Values => outcome.value().into(),
                    Ok(outcome) => outcome.into(),
                    Err(_) => self.result(position())?,
                }
            });
            Ok::<_, Error>(())
        };
        // A few boards that each take a search are spread over the threads too.
        let is_stored = self.has_moves_on(game.last_ply());
        let per_task =
            if is_stored { BOARDS_PER_TASK } else { (count / 256).clamp(1, BOARDS_PER_TASK) };
        let first_fault = Mutex::new(None);
        let task = |(task, (boards, rows)): (usize, (&[i8], &mut [Option<Known>]))| {
            let rows = boards.chunks_exact(cells).zip(rows.chunks_exact_mut(width));
            for (number, (signs, row)) in (task * per_task..).zip(rows) {
                let board = board_of(signs).ok_or_else(|| {
                    Error::InvalidPosition("cells must be 1 for X, -1 for O or 0".into())
                });
                let board = board.and_then(|board| game.without_setup(board));
                match board.and_then(|board| Ok((board, game.check_and_glance(board)?))) {
                    Ok((board, glance)) => fill(board, glance, row)?,
                    Err(why) => {
                        let mut first = locked(&first_fault);
                        *first =
                            first.take().into_iter().chain([(number, why)]).min_by_key(|it| it.0);
                    }
                }
            }
            self.progress.step((boards.len() / cells) as u64)
        };
        let mut results = vec![None; count * width];
        if count <= per_task {
            task((0, (boards, &mut results)))?;
        } else {
            let shares = results.chunks_mut(per_task * width);
            tasks::try_map(boards.chunks(per_task * cells).zip(shares).enumerate(), task)?;
        }
        let numbered = |(number, why)| Error::Unreachable(format!("board {number}: {why}"));
        Ok(Answers { results, first_fault: locked(&first_fault).take().map(numbered) })
    }
}

#[inline]
fn board_of<W: Width>(cells: &[i8]) -> Option<Board<W>> {
    if !W::IS_WIDE {
        return narrow_board_of(cells).map(Board::resized);
    }
    let parts = cells.chunks(64).map(narrow_board_of).collect::<Option<Vec<_>>>()?;
    let stones =
        |side| Cells(W::from_limbs(|limb| parts.get(limb).map_or(0, |part| part.of(side).0)));
    Some(Board { x: stones(Player::X), o: stones(Player::O) })
}

#[inline]
fn narrow_board_of(cells: &[i8]) -> Option<Board> {
    let (mut x, mut o, mut others) = (0, 0, 0);
    // Eight cells at a time: the product gathers the lowest bit of every byte in the highest byte.
    const ONES: u64 = 0x0101_0101_0101_0101;
    let gather = |bits: u64| bits.wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (eights, rest) = bytemuck::cast_slice::<i8, u8>(cells).as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |word, &cell| word << 8 | u64::from(cell));
    for (shift, word) in (0..cells.len())
        .step_by(8)
        .zip(eights.iter().map(|&eight| u64::from_le_bytes(eight)).chain([last]))
    {
        let (odd, negative) = (word & ONES, word >> 7 & ONES);
        others |= word ^ (odd | (negative * 0xff));
        x |= gather(odd & !negative) << shift;
        o |= gather(negative) << shift;
    }
    (others == 0).then_some(Board { x: Cells(x), o: Cells(o) })
}
