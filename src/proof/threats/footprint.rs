//! All that a win depends on, so that it can be used in other positions than its own.
//!
//! ```text
//!   a b c d e f g h       X wins by b3 and then a3 or f3. Those cells are the zone.
//! 3 . . x x x . . .       O's line a1 to e1 lacks three cells. With two more stones of O it
//! 2 . . . . . . . .       would be a threat, so its slack is 1. On b1 to f1, it is 0.
//! 1 . . . o o o . .
//! ```
//!
//! `docs/proof-format.md` has the argument for each step here.

use super::tally::{ATTACKER, BLOCKED, DEFENDER, GUARDED, LineIndex, Tally};
use crate::game::{Cells, Line, Wide};
use crate::proof::checker::{Fault, require};

/// The slack of a line that the defender can never make in time.
const ANY: u8 = u8::MAX;

#[derive(Clone)]
pub(crate) struct Footprint {
    /// The attacker's and the defender's, in the position for which it was worked out.
    pub stones: [Cells<Wide>; 2],
    /// The cells that must be empty.
    zone: Cells<Wide>,
    /// The defender's stones that must stay, since they make a run of its own too long.
    kept: Cells<Wide>,
    /// For each line, how many further stones of the defender it may hold.
    slack: Box<[u8]>,
    /// The win takes no more plies than this.
    pub plies: usize,
}

impl Footprint {
    fn blank(tally: &Tally) -> Self {
        let (none, slack) = (Cells::NONE, vec![ANY; tally.states.len()].into());
        Self { stones: tally.stones, zone: none, kept: none, slack, plies: 0 }
    }

    /// The defender is to move, and must be two short on each of `lines`.
    #[inline(always)]
    fn keep_short(
        &mut self,
        tally: &Tally,
        lines: impl Iterator<Item = usize>,
    ) -> Result<(), Fault> {
        for line in lines {
            let state = tally.states[line][DEFENDER];
            let slack = (state % GUARDED).wrapping_sub(2);
            if state < BLOCKED && slack >= GUARDED {
                require(state >= GUARDED, "the opponent can win at once")?;
                self.kept |= tally.index.lines[line].guards & tally.stones[DEFENDER];
            } else {
                let slack = if state < BLOCKED { slack.min(u32::from(ANY) - 1) as u8 } else { ANY };
                self.slack[line] = self.slack[line].min(slack);
            }
        }
        Ok(())
    }

    /// Of a play: the attacker takes `cells`, all but the last of them threats, and then wins as in
    /// `rest`, unless it has a line. Without any cells, the defender is to move.
    pub fn of_play(tally: &mut Tally, cells: &[usize], rest: Option<&Self>) -> Result<Self, Fault> {
        let mut all = Self::blank(tally);
        tally.trying(|tally| -> Result<(), Fault> {
            let mut block = None::<usize>;
            for (place, &cell) in cells.iter().enumerate() {
                require(tally.empty().has(cell), "a play has an illegal move")?;
                tally.put(ATTACKER, cell);
                (all.zone, all.plies) = (all.zone.with(cell), all.plies + 1);
                if tally.has_line(ATTACKER) {
                    return Ok(());
                }
                match block {
                    None => all.keep_short(tally, 0..tally.states.len()),
                    Some(cell) => all
                        .keep_short(tally, tally.index.through[cell].iter().map(|&it| it as usize)),
                }?;
                if place + 1 < cells.len() {
                    let [cell, _] = tally
                        .threats(ATTACKER)
                        .ok_or("a play goes on after a move that is no threat")?;
                    tally.put(DEFENDER, cell);
                    (all.zone, all.plies, block) = (all.zone.with(cell), all.plies + 1, Some(cell));
                }
            }
            let rest = rest.ok_or("a play stops before the game is over")?;
            let rest = rest.moved_to(tally).ok_or("a node does not cover a play")?;
            all.plies += rest.plies;
            all.take_in(&rest, |_, slack| slack);
            Ok(())
        })?;
        all.kept &= all.stones[DEFENDER];
        Ok(all)
    }

    /// Of a node, in which the defender is to move. Each answer is a play after a move of
    /// the defender or a pass, and deals with all the moves that are left and do not spoil it.
    pub fn of_node<'a>(
        tally: &mut Tally,
        answers: impl Iterator<Item = (Option<usize>, &'a [usize], Option<&'a Self>)>,
    ) -> Result<Self, Fault> {
        let (mut all, mut open) = (Self::blank(tally), tally.empty());
        require(!tally.has_line(ATTACKER) && !open.is_empty(), "the game is over on this board")?;
        all.keep_short(tally, 0..tally.states.len())?;
        let mut stands_a_pass = false;
        for (given, cells, rest) in answers {
            require(!cells.is_empty(), "a play stops before the side has moved")?;
            let play = Self::of_answer(tally, given, cells, rest)?;
            stands_a_pass |= given.is_none_or(|cell| !play.kept.has(cell));
            let answered = open & play.answers(tally.index, given);
            require(!answered.is_empty(), "a play answers no move")?;
            let (lines, further) = (&tally.index.lines, answered - given.into_iter().collect());
            let is_crossed = |line: usize, slack| slack != ANY && lines[line].cells.meets(further);
            all.take_in(&play, |line, slack| slack - u8::from(is_crossed(line, slack)));
            (all.plies, open) = (all.plies.max(play.plies + 1), open - answered);
        }
        // A cell that the defender had here, and lacks elsewhere, lets it pass there.
        all.kept = all.stones[DEFENDER] & if stands_a_pass { all.kept } else { Cells::ALL };
        require(open.is_empty(), "a move has no answer").map(|()| all)
    }

    /// Of a play after the defender is `given` a cell, or passes.
    pub fn of_answer(
        tally: &mut Tally,
        given: Option<usize>,
        cells: &[usize],
        rest: Option<&Self>,
    ) -> Result<Self, Fault> {
        require(
            given.is_none_or(|cell| tally.empty().has(cell)),
            "it answers a move that cannot be played",
        )?;
        tally.trying(|tally| {
            given.into_iter().for_each(|cell| tally.put(DEFENDER, cell));
            Self::of_play(tally, cells, rest)
        })
    }

    /// The cells that the defender may take in place of the one that it was `given`, and still lose so.
    pub fn answers(&self, index: &LineIndex, given: Option<usize>) -> Cells<Wide> {
        let given = Cells::from_iter(given);
        if self.kept.meets(given) {
            return given;
        }
        let tight = self.slack.iter().zip(&index.lines).filter(|&(&slack, _)| slack == 0);
        Cells(!tight.fold(self.zone, |all, (_, line)| all | line.cells).0) | given
    }

    #[inline(always)]
    fn take_in(&mut self, other: &Self, left_of: impl Fn(usize, u8) -> u8) {
        (self.zone, self.kept) = (self.zone | other.zone, self.kept | other.kept);
        for (line, (own, &slack)) in self.slack.iter_mut().zip(&other.slack).enumerate() {
            *own = left_of(line, slack).min(*own);
        }
    }

    /// The same win in another position, if it holds there.
    pub fn moved_to(&self, tally: &Tally) -> Option<Self> {
        let (index, [own, other]) = (tally.index, tally.stones);
        let (helping, further) = (own - self.stones[ATTACKER], other - self.stones[DEFENDER]);
        let holds = own.covers(self.stones[ATTACKER])
            && (helping.is_empty() || !index.game.rules().exact)
            && other.covers(self.kept)
            && !self.zone.meets(own | other);
        let mut moved = holds.then(|| Self { stones: tally.stones, ..self.clone() })?;
        let lines_of = |cells: Cells<Wide>| cells.iter().flat_map(|cell| &index.through[cell]);
        lines_of(helping).for_each(|&line| moved.slack[line as usize] = ANY);
        for &line in lines_of(further) {
            let slack = &mut moved.slack[line as usize];
            *slack = slack.checked_sub(u8::from(*slack != ANY))?;
        }
        Some(moved)
    }

    /// Under a symmetry of the game, which takes each cell to its place in `map`.
    pub fn image(&self, index: &LineIndex, map: &[usize]) -> Self {
        let image = |cells: Cells<Wide>| cells.iter().map(|cell| map[cell]).collect();
        let mut slack = self.slack.clone();
        for (line, &own) in index.lines.iter().zip(&self.slack) {
            let line = Line { cells: image(line.cells), guards: image(line.guards) };
            slack[index.lines.binary_search(&line).expect("a symmetry keeps the lines")] = own;
        }
        let (stones, zone, kept) = (self.stones.map(image), image(self.zone), image(self.kept));
        Self { stones, zone, kept, slack, plies: self.plies }
    }

    #[cfg(test)]
    pub fn has_less_slack_than(&self, other: &Self) -> bool {
        self.slack.iter().zip(&other.slack).any(|(own, other)| own < other)
    }

    pub fn bytes(index: &LineIndex) -> usize {
        size_of::<Self>() + index.lines.len()
    }
}
