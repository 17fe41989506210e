//! What the search keeps: the wins, which all threads share, and each thread's open positions.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use crate::cache::WideKey;
use crate::game::{Cells, Wide, Width};

/// The attacker's stones, the defender's, and the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(pub [Cells<Wide>; 2], pub usize);

impl Key {
    pub fn hash(&self) -> u64 {
        let [own, other] = self.0.each_ref().map(|stones| WideKey::new(stones.0.limbs()).hash);
        own ^ other.rotate_left(1 + self.1 as u32)
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash());
    }
}

/// Entries, each with the nodes that it has taken. Once it is full it forgets the cheapest.
pub(super) struct Table<T> {
    pub entries: HashMap<Key, (Box<T>, u64)>,
    most: usize,
}

impl<T> Table<T> {
    /// With what it has on the heap, and the room of a map that is growing.
    const BYTES_EACH: usize = 3 * size_of::<Key>() + size_of::<T>() + 300;

    pub fn new() -> Self {
        Self { entries: HashMap::new(), most: 0 }
    }

    pub fn keep_within(&mut self, bytes: usize) {
        self.most = bytes / Self::BYTES_EACH;
        if self.entries.len() > self.most {
            self.forget_half();
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * Self::BYTES_EACH
    }

    pub fn put(&mut self, key: Key, entry: Box<T>, nodes: u64) {
        if self.entries.len() >= self.most {
            self.forget_half();
        }
        if self.entries.len() < self.most {
            self.entries.insert(key, (entry, nodes));
        }
    }

    #[cold]
    pub fn forget_half(&mut self) {
        let mut efforts = Vec::from_iter(self.entries.values().map(|&(_, nodes)| nodes));
        let kept = (efforts.len() / 2).min(self.most / 2);
        if let Some(place) = efforts.len().checked_sub(kept + 1) {
            let cheap = *efforts.select_nth_unstable(place).1;
            self.entries.retain(|_, &mut (_, nodes)| nodes > cheap);
        }
    }
}
