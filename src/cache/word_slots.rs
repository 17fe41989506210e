//! The layout for exact keys and entries of several words each. One thread at a time may use it.
//!
//! ```text
//! slot:   | effort | entry | key (any number of words) |      effort is 0 while it is free
//! ```

use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Cache, Layout, Word};
use crate::support::error::Result;

const WAYS: usize = 2;
const FIRST_BYTES: usize = 1 << 10;

#[derive(Clone, Copy)]
pub(crate) struct WideKey<'a> {
    pub(super) words: &'a [u64],
    pub hash: u64,
}

impl<'a> WideKey<'a> {
    /// All keys of one table must have the same length.
    #[inline(always)]
    pub fn new(words: &'a [u64]) -> Self {
        let mix = |hash, &word| (u128::from(hash) << 64 | u128::from(word)).hash();
        Self { words, hash: words.iter().fold(0, mix) }
    }
}

/// What a slot can hold.
pub(crate) trait InWords: Copy {
    const WORDS: usize;

    fn from_words(word: impl Fn(usize) -> u64) -> Self;

    fn word(&self, place: usize) -> u64;
}

pub(crate) struct WordSlots<E>(PhantomData<E>);

impl<E: InWords> WordSlots<E> {
    /// A small cache that grows up to `limit` bytes. It has one bucket at least.
    pub fn cache(key_words: usize, limit: usize) -> Result<Cache<Self>> {
        Cache::of_size(FIRST_BYTES.min(limit), WAYS * (1 + E::WORDS + key_words), limit)
    }
}

impl<E: InWords> Layout for WordSlots<E> {
    type Part = AtomicU64;
    type Key<'a> = WideKey<'a>;
    type Entry = E;
    const WAYS: usize = WAYS;

    #[inline(always)]
    fn address(key: WideKey) -> (u64, usize) {
        (key.hash, WAYS * (1 + E::WORDS + key.words.len()))
    }

    fn room(buckets: u64) -> u64 {
        buckets + 1
    }

    #[inline(always)]
    fn read(bucket: &[AtomicU64], way: usize, key: WideKey) -> (Option<E>, u64) {
        let (slot, word) = (slot(bucket, way), |word: &AtomicU64| word.load(Relaxed));
        let (effort, words) = (word(&slot[0]), slot[1 + E::WORDS..].iter().map(word));
        let is_own = effort > 0 && words.eq(key.words.iter().copied());
        (is_own.then(|| E::from_words(|place| word(&slot[1 + place]))), effort)
    }

    #[inline(always)]
    fn write(bucket: &[AtomicU64], way: usize, key: WideKey, entry: E, effort: u64) {
        let (head, key_words) = slot(bucket, way).split_at(1 + E::WORDS);
        head[0].store(effort, Relaxed);
        (0..E::WORDS).for_each(|place| head[1 + place].store(entry.word(place), Relaxed));
        key_words.iter().zip(key.words).for_each(|(place, &word)| place.store(word, Relaxed));
    }

    fn move_to(bucket: &[AtomicU64], larger: &Cache<Self>) {
        let words: Vec<u64> = bucket.iter().map(|word| word.load(Relaxed)).collect();
        for slot in (0..WAYS).map(|way| slot(&words, way)).filter(|slot| slot[0] > 0) {
            let key = WideKey::new(&slot[1 + E::WORDS..]);
            larger.keep(key, slot[0], |_| E::from_words(|place| slot[1 + place]));
        }
    }
}

#[inline(always)]
fn slot<T>(bucket: &[T], way: usize) -> &[T] {
    let width = bucket.len() / WAYS;
    &bucket[way * width..][..width]
}
