//! What has come of the searches for one goal. Positions that differ only in their colours, or in
//! stones on no open line, share an entry.

use super::leeway::Leeway;
use super::line_bits::{LineSet, Rest};
use crate::cache::{Cache, InWords, WideKey, WordSlots};
use crate::game::Cells;
use crate::support::error::Result;

#[derive(Clone, Copy)]
pub(super) enum Attempt<L> {
    Succeeded(Leeway<L>),
    Failed { credit: i32 },
}

/// The zone and then the slack. A success needs its move's cell, so an empty zone marks a failure.
impl<L: LineSet> InWords for Attempt<L> {
    const WORDS: usize = 1 + 3 * words_of::<L>();

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let slack = [0, 1, 2].map(|most| joined(|part| word(1 + most * words_of::<L>() + part)));
        match word(0) {
            0 => Self::Failed { credit: word(1) as i32 },
            zone => Self::Succeeded(Leeway { zone: Cells(zone), slack }),
        }
    }

    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        match (self, place.checked_sub(1)) {
            (Self::Failed { .. }, None) => 0,
            (&Self::Failed { credit }, Some(_)) => credit as u64,
            (Self::Succeeded(leeway), None) => leeway.zone.0,
            (Self::Succeeded(leeway), Some(it)) => {
                word_of(leeway.slack[it / words_of::<L>()], it % words_of::<L>())
            }
        }
    }
}

pub(super) struct Attempts<L: LineSet>(Cache<WordSlots<Attempt<L>>>);

impl<L: LineSet> Attempts<L> {
    const KEY_WORDS: usize = 1 + 2 * words_of::<L>();

    pub fn within(limit: usize) -> Result<Self> {
        WordSlots::cache(Self::KEY_WORDS, limit).map(Self)
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    #[inline(always)]
    pub fn get(&self, rest: &Rest<L>) -> Option<Attempt<L>> {
        self.0.get(WideKey::new(&Self::key(rest)[..Self::KEY_WORDS]))
    }

    #[inline(always)]
    pub fn put(&mut self, rest: &Rest<L>, attempt: Attempt<L>, nodes: u64) {
        self.0.make_room_after(1, 1);
        self.0.keep(WideKey::new(&Self::key(rest)[..Self::KEY_WORDS]), nodes.max(1), |_| attempt);
    }

    #[inline(always)]
    fn key(Rest { empty, mover, waiter }: &Rest<L>) -> [u64; 5] {
        let [own, other] = [mover.open, waiter.open];
        [empty.0, word_of(own, 0), word_of(other, 0), word_of(own, 1), word_of(other, 1)]
    }
}

const fn words_of<L>() -> usize {
    size_of::<L>() / size_of::<u64>()
}

#[inline(always)]
fn word_of(lines: impl LineSet, place: usize) -> u64 {
    (lines.into() >> (64 * place)) as u64
}

#[inline(always)]
fn joined<L: LineSet>(word: impl Fn(usize) -> u64) -> L {
    (1..words_of::<L>())
        .fold(word(0).into(), |set: L, it| set | L::from(word(it)) << (64 * it as u64))
}
