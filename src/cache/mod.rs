//! Lock-free tables that all threads share.
//!
//! A slot is one atomic word that holds a whole key together with its data. Nothing is ever read
//! from two words, and no hash stands in for a key, so a race may cost work but cannot change an
//! answer. That also makes relaxed ordering enough: a word publishes nothing but itself. Only keys that
//! fit no word lie behind locks.

mod bounds;
mod by_board;
mod growing;
mod keyed;
mod regions;
mod table;
mod wide_table;
mod word;
mod word_slots;

pub(crate) use bounds::{Bounds, BoundsOf};
pub(crate) use by_board::{BoardCache, Remember, in_base_3};
pub(crate) use growing::{Cache, Layout};
pub(crate) use keyed::{KEY_BITS, Keyed, KeyedCache};
pub(crate) use regions::{Regions, Shares};
pub(crate) use table::{Full, KeyTable};
pub(crate) use wide_table::WideTable;
pub(crate) use word::Word;
pub(crate) use word_slots::{InWords, WideKey, WordSlots};
