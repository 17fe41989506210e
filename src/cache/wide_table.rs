//! A table for exact keys of several words, which threads share.
//!
//! No atomic word holds that much, so the table is cut into shards, each behind a lock. The searches
//! that use it spend microseconds on a position, and rarely meet. Each shard grows by itself.

use std::sync::{Mutex, MutexGuard};

use super::{Cache, InWords, WideKey, WordSlots};
use crate::game::{Cells, Width};
use crate::support::parallel::locked;

const SHARDS: usize = 32;

/// A number and some cells.
type Entry<W> = (u64, Cells<W>);

impl<W: Width> InWords for Entry<W> {
    const WORDS: usize = 1 + W::CELLS / 64;

    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        (word(0), Cells(W::from_limbs(|limb| word(1 + limb))))
    }

    fn word(&self, place: usize) -> u64 {
        place.checked_sub(1).map_or(self.0, |limb| self.1.0.limbs()[limb])
    }
}

pub(crate) struct WideTable<W: Width> {
    shards: Vec<Mutex<Shard<W>>>,
    shard_limit: usize,
}

/// Made for its first entry. Aligned, so that two locks never share a cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard<W: Width>(Option<Cache<WordSlots<Entry<W>>>>);

impl<W: Width> WideTable<W> {
    /// Its slots never take more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            shard_limit: limit / SHARDS,
        }
    }

    pub fn get(&self, key: WideKey) -> Option<Entry<W>> {
        self.shard(key.hash).0.as_ref()?.get(key)
    }

    /// Replaces the key's entry with what a search of `nodes` nodes has found.
    pub fn put(&self, key: WideKey, entry: Entry<W>, nodes: u64) {
        let shard = &mut self.shard(key.hash).0;
        if let Some(cache) = shard {
            cache.make_room_after(1, 1);
        } else {
            let first = WordSlots::cache(key.words.len(), self.shard_limit).ok();
            *shard = first.filter(|cache| cache.bytes() <= self.shard_limit);
        }
        shard.iter().for_each(|cache| cache.keep(key, nodes.max(1), |_| entry));
    }

    pub fn bytes(&self) -> usize {
        (0..SHARDS as u64).filter_map(|n| self.shard(n << 24).0.as_ref().map(Cache::bytes)).sum()
    }

    /// By bits that have little say in the choice of a slot.
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard<W>> {
        locked(&self.shards[(hash >> 24) as usize % SHARDS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_finds_its_own_entry_or_none_within_any_limit() {
        for (limit, least_found) in [(0, 0), (5_000, 32), (1 << 16, 500), (1 << 30, 18_000)] {
            let table = WideTable::new(limit);
            let words = |n: u64| [n % 7, 0, n / 7];
            (0..20_000).for_each(|n| table.put(WideKey::new(&words(n)), (n, Cells(!n)), n));
            let found = (0..40_000).filter_map(|n| Some((n, table.get(WideKey::new(&words(n)))?)));
            let found = found.inspect(|&(n, entry)| assert_eq!(entry, (n, Cells(!n)))).count();
            assert!((least_found..=20_000).contains(&found), "{found} within {limit}");
            assert!(table.bytes() <= limit);
        }
    }
}
