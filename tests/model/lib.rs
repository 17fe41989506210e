//! Loom runs the enumerator's table through every interleaving of two and three threads.
//!
//! This is a package of its own, so that no other test builds Loom: `cargo test -p kinrow-model`.

#![cfg(test)]
#![allow(dead_code)]

#[path = "../../src/cache/regions.rs"]
mod regions;
#[path = "../../src/cache/table.rs"]
mod table;
#[macro_use]
#[path = "../../src/cache/word.rs"]
mod word;

/// All that those files take from the rest of kinrow. Neither has a say in a race.
mod support {
    pub mod memory {
        pub trait Zeroed: Send + Sync {}
        impl<T: Send + Sync> Zeroed for T {}

        pub fn prefetch<T>(_: *const T) {}
    }
}

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use loom::sync::atomic::AtomicU64;

use regions::{Regions, Shares};
use table::{Full, KeyTable};
use word::{Slot, Word};

slot!(AtomicU64, u64);

type Checked<'a> = KeyTable<'a, u64, AtomicU64>;

type Check = fn(&[Result<usize, Full>], &[AtomicU64]);

fn race(len: usize, keys: &'static [u64], check: Check) {
    race_in(Shares::new(1).divide(len), len, keys, check);
}

/// Inserts each key on a thread of its own, then hands the results and the slots to `check`.
fn race_in(regions: Regions, len: usize, keys: &'static [u64], check: Check) {
    let (regions, mut model) = (Arc::new(regions), loom::model::Builder::new());
    // A walk through a full table is long.
    model.max_branches = 10_000;
    model.check(move || {
        let slots = Arc::new((0..len).map(|_| AtomicU64::new(0)).collect::<Vec<_>>());
        let spawn = |&key: &u64| {
            let (slots, regions) = (Arc::clone(&slots), Arc::clone(&regions));
            loom::thread::spawn(move || {
                Checked::in_regions(&slots, &regions).insert(key, key as u8)
            })
        };
        let threads: Vec<_> = keys.iter().map(spawn).collect();
        let places: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
        let table = Checked::in_regions(&slots, &regions);
        for (&key, place) in keys.iter().zip(&places) {
            assert_eq!(table.get(table.place(key)), place.is_ok().then_some(key as u8));
        }
        check(&places, &slots);
    });
}

fn stored(slots: &[AtomicU64]) -> Vec<u64> {
    let mut keys: Vec<u64> = slots.iter().filter_map(Checked::key_in).collect();
    keys.sort_unstable();
    keys
}

// Keys 0, 2 and 5 all begin their walk at the first of two slots.

#[test]
fn one_key_gets_one_slot() {
    race(2, &[2, 2], |places, slots| {
        assert_eq!(places[0], places[1]);
        assert_eq!(stored(slots), [2]);
    });
}

#[test]
fn colliding_keys_are_both_kept() {
    race(2, &[0, 2, 2], |places, slots| {
        assert!(places[0] != places[1] && places[1] == places[2]);
        assert_eq!(stored(slots), [0, 2]);
    });
}

#[test]
fn the_key_that_finds_no_room_is_reported() {
    race(2, &[0, 2, 5], |places, slots| {
        assert_eq!(places.iter().filter(|place| place.is_err()).count(), 1);
        assert_eq!(stored(slots).len(), 2);
    });
}

#[test]
fn a_key_that_spills_from_its_region_races_with_the_next_one_s() {
    const IN_THE_SECOND: u64 = 1 << 16;
    let shares = Shares::new(2);
    [0, IN_THE_SECOND, IN_THE_SECOND].into_iter().for_each(|key| shares.add(key));
    // The first region has one slot, and the second has two.
    race_in(shares.divide(3), 3, &[0, 1, IN_THE_SECOND], |places, slots| {
        assert!(places[0] == Ok(0) || places[1] == Ok(0));
        assert_eq!(stored(slots), [0, 1, IN_THE_SECOND]);
    });
}

#[test]
fn a_reader_sees_a_key_whole_or_not_at_all() {
    loom::model(|| {
        let slots = Arc::new([AtomicU64::new(0), AtomicU64::new(0)]);
        let shared = Arc::clone(&slots);
        let writer = loom::thread::spawn(move || Checked::over(&*shared).insert(2, 22));
        let table = Checked::over(&*slots);
        table.insert(5, 55).unwrap();
        assert!([None, Some(22)].contains(&table.get(table.place(2))));
        assert_eq!(table.get(table.place(5)), Some(55));
        writer.join().unwrap().unwrap();
    });
}
