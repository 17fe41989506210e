//! Wins in which every move is a threat, so that the other side never has a choice.

use super::guide::TRIES_FOR_A_RUN;
use super::leeway::Leeway;
use super::line_bits::{LineBits, Rest};
use crate::game::{Bits, Cells};

impl<L: Bits> LineBits<L> {
    /// A win of the mover, who has no threat yet, by at most so many `threats` and then a fork. It can miss one.
    #[inline(always)]
    pub fn run(&self, rest: &Rest<L>, threats: usize) -> Option<Leeway<L>> {
        let mut tries = TRIES_FOR_A_RUN;
        rest.mover.lacking(2).any().then(|| self.extend(rest, !L::NONE, threats, &mut tries))?
    }

    /// Only threats on the lines `near` the last one are tried.
    fn extend(
        &self,
        rest: &Rest<L>,
        near: L,
        threats: usize,
        tries: &mut usize,
    ) -> Option<Leeway<L>> {
        let pairs = rest.mover.lacking(2);
        let to_block = self.on_any(rest.waiter.lacking(1), rest.empty);
        if to_block.has_several() {
            return None;
        }
        let (once, twice) = self
            .each(pairs, rest.empty)
            .fold((Cells::NONE, Cells::NONE), |(once, twice), it| (once | it, twice | once & it));
        let made_by = |cell| self.on_any(pairs & self.through(cell), rest.empty.without(cell));
        let is_forced = !to_block.is_empty();
        let forks = if is_forced { twice & to_block } else { twice };
        if let Some(fork) = forks.iter().find(|&cell| made_by(cell).has_several()) {
            let others = rest.waiter.without(self.through(fork));
            return Some(Leeway::keeping(&others, 2, made_by(fork).with(fork)));
        }
        let moves = if is_forced { once & to_block } else { self.on_any(pairs & near, rest.empty) };
        for cell in moves.only_if(threats > 0).iter() {
            let through = self.through(cell);
            if *tries > 0 && (is_forced || (through & rest.mover.lacking(3)).any()) {
                *tries -= 1;
                let (block, threatened) = (made_by(cell).lowest()?, self.after(rest, cell));
                let near = if is_forced { near | through } else { through };
                if let Some(win) =
                    self.extend(&self.after(&threatened, block), near, threats - 1, tries)
                {
                    return Some(win.and(Leeway::keeping(
                        &threatened.mover,
                        2,
                        Cells::only(cell).with(block),
                    )));
                }
            }
        }
        None
    }
}
