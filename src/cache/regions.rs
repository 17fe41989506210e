//! Divides a table among the high parts of its keys, so that boards that share that part lie together.
//!
//! ```text
//! key:    | high part | low part (16 bits) |
//!               │ its hash picks a region, and the hash of the whole key a slot in it
//! table:  | region 0 | region 1        | region 2 | ...
//! ```
//!
//! A move in the low part stays in its region. A move in the high part takes all the boards of that
//! part to one other region. Some parts have thousands of boards and some have one, so each region
//! is as large as its share of the keys.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Word;

const LOW_BITS: u32 = 16;

/// How many keys each region is to hold, or any multiple of that. Threads may share it.
pub(crate) struct Shares(Vec<AtomicU64>);

/// The first slot of each region, and then the number of slots.
pub(crate) struct Regions(Vec<usize>);

#[inline(always)]
fn region_of<W: Word>(key: W, regions: usize) -> usize {
    (key >> LOW_BITS).home(regions)
}

impl Shares {
    pub fn new(regions: usize) -> Self {
        Self((0..regions.max(1)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn add<W: Word>(&self, key: W) {
        self.0[region_of(key, self.0.len())].fetch_add(1, Relaxed);
    }

    /// An eighth of the `slots` is shared out evenly, for the keys that a sample has missed.
    pub fn divide(&self, slots: usize) -> Regions {
        let shares = self.0.iter().map(|share| u128::from(share.load(Relaxed)));
        let (regions, sum) = (self.0.len() as u128, shares.clone().sum::<u128>().max(1));
        let ends = shares.scan(0, |so_far, share| {
            *so_far += 7 * regions * share + sum;
            Some((*so_far * slots as u128 / (8 * regions * sum)) as usize)
        });
        let mut starts: Vec<usize> = [0].into_iter().chain(ends).collect();
        starts[self.0.len()] = slots;
        Regions(starts)
    }
}

impl Regions {
    #[inline(always)]
    pub(super) fn home<W: Word>(&self, key: W) -> usize {
        let region = region_of(key, self.0.len() - 1);
        let (first, end) = (self.0[region], self.0[region + 1]);
        first + key.home(end - first)
    }
}
