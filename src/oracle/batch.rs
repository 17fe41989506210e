//! Many boards at once, as arrays hold them.

use super::Book;
use super::answer::exact;
use crate::game::{Board, Cells, Glance, Outcome, Player, Position, Score, Width, by_width};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::tasks;

const BOARDS_PER_TASK: usize = 1024;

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
        let oracle = self.oracle(progress);
        by_width!(self.game(), W => {
            self.fill_rows::<W, _>(boards, 1, <Score>::DRAW.outcome(0, 0), progress, |board, glance, row| {
                row[0] = match oracle.look_up_after(board, glance)? {
                    Ok(outcome) => outcome,
                    Err(_) => exact(oracle.result(Position::new_unchecked(self.game(), board))?),
                };
                Ok(())
            })
        })
    }

    /// Like [`Self::outcome_batch`], with every move. Each board gets an entry for each cell, which is `None` if it
    /// cannot be played, and then one for itself.
    pub fn probe_batch(
        &self,
        boards: &[i8],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Outcome>>> {
        let (cells, oracle) = (self.game().cells(), self.oracle(progress));
        let fill = |position, row: &mut [Option<Outcome>]| {
            let answer = oracle.probe(position)?;
            answer.moves().for_each(|(cell, outcome)| row[cell] = outcome);
            row[cells] = answer.outcome();
            Ok(())
        };
        by_width!(self.game(), W => {
            self.fill_rows::<W, _>(boards, cells + 1, None, progress, |board, _, row| fill(Position::new_unchecked(self.game(), board), row))
        })
    }

    /// A row of `width` entries for each board.
    fn fill_rows<W: Width, T: Copy + Send>(
        &self,
        boards: &[i8],
        width: usize,
        blank: T,
        progress: &dyn Progress,
        fill: impl Fn(Board<W>, Glance<W::Points>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let (game, cells) = (self.game(), self.game().cells());
        if !boards.len().is_multiple_of(cells) {
            let numbers = boards.len();
            return Err(Error::InvalidPosition(format!(
                "{numbers} numbers are no whole boards of {game}, which has {cells} cells"
            )));
        }
        let task = |(task, (boards, rows)): (usize, (&[i8], &mut [T]))| {
            let rows = boards.chunks_exact(cells).zip(rows.chunks_exact_mut(width));
            for (number, (signs, row)) in (task * BOARDS_PER_TASK..).zip(rows) {
                let numbered = |why| Error::Unreachable(format!("board {number}: {why}"));
                let board = game.without_setup(board_of(signs, number)?).map_err(numbered)?;
                let glance = game.check_and_glance(board).map_err(numbered)?;
                fill(board, glance, row)?;
            }
            progress.step((boards.len() / cells) as u64)
        };
        let mut rows = vec![blank; boards.len() / cells * width];
        if boards.len() <= BOARDS_PER_TASK * cells {
            return task((0, (boards, &mut rows))).map(|()| rows);
        }
        let shares = rows.chunks_mut(BOARDS_PER_TASK * width);
        tasks::try_map(boards.chunks(BOARDS_PER_TASK * cells).zip(shares).enumerate(), task)?;
        Ok(rows)
    }
}

#[inline]
fn board_of<W: Width>(cells: &[i8], number: usize) -> Result<Board<W>> {
    if !W::IS_WIDE {
        return narrow_board_of(cells, number).map(Board::resized);
    }
    let parts = cells.chunks(64).map(|cells| narrow_board_of(cells, number));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let stones =
        |side| Cells(W::from_limbs(|limb| parts.get(limb).map_or(0, |part| part.of(side).0)));
    Ok(Board { x: stones(Player::X), o: stones(Player::O) })
}

#[inline]
fn narrow_board_of(cells: &[i8], number: usize) -> Result<Board> {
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
    if others != 0 {
        return Err(Error::InvalidPosition(format!(
            "board {number}: cells must be 1 for X, -1 for O or 0"
        )));
    }
    Ok(Board { x: Cells(x), o: Cells(o) })
}
