//! Compares two groups of answers on the positions that they share.

use std::collections::HashMap;

use serde_json::json;

use crate::game::Position;

/// A bit for each group. With more, there would be too many pairs to read anyway.
type Groups = u32;
pub(super) const MOST_CONTRASTED: usize = Groups::BITS as usize;

/// How two groups have done on the positions that both have. Of several rows, a group's first counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contrast {
    /// Their names.
    pub groups: [String; 2],
    /// `moves` or `values`.
    pub answers: &'static str,
    /// The positions that both have.
    pub shared: u64,
    /// For each, those on which it alone is right.
    pub only_right: [u64; 2],
}

impl Contrast {
    /// By McNemar's exact test: the chance that fair coins would split `only_right` at least as unevenly.
    pub fn p_value(&self) -> f64 {
        let [one, other] = self.only_right;
        let (tosses, fewer) = ((one + other) as f64, one.min(other));
        // By logarithms, since the first terms are too small for any float.
        let (mut log_term, mut tail) = (-tosses * std::f64::consts::LN_2, 0.0);
        for heads in (0..=fewer).map(|heads| heads as f64) {
            tail += log_term.exp();
            log_term += ((tosses - heads) / (heads + 1.0)).ln();
        }
        (2.0 * tail).min(1.0)
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        json!({
            "groups": self.groups,
            "answers": self.answers,
            "shared": self.shared,
            "only_right": self.only_right,
            "p_value": self.p_value(),
        })
    }
}

/// For each position, the groups that have answered it, and those that were right.
#[derive(Default)]
pub(super) struct FirstAnswers(HashMap<Position, [Groups; 2]>);

impl FirstAnswers {
    pub fn add(&mut self, position: Position, group: usize, is_right: bool) {
        let Some(bit) = (1 as Groups).checked_shl(group as u32) else { return };
        let [answered, right] = self.0.entry(position).or_default();
        *right |= if is_right { bit & !*answered } else { 0 };
        *answered |= bit;
    }

    /// About the memory that it takes, with room for its map to grow.
    pub fn bytes(&self) -> u64 {
        (3 * self.0.len() * size_of::<(Position, [Groups; 2])>()) as u64
    }

    /// Of each two groups that share any position. `names` are in order, each with its group's number.
    pub fn contrasts(&self, names: &[(&String, usize)], answers: &'static str) -> Vec<Contrast> {
        let names = if names.len() <= MOST_CONTRASTED { names } else { &[] };
        let pairs = (0..names.len())
            .flat_map(|first| names[first + 1..].iter().map(move |&it| [names[first], it]));
        let contrast = |pair: [(&String, usize); 2]| {
            let bits = pair.map(|(_, group)| 1 << group);
            let both = bits[0] | bits[1];
            let shared = self.0.values().filter(|[answered, _]| answered & both == both);
            let only_right = bits
                .map(|bit| shared.clone().filter(|[_, right]| right & both == bit).count() as u64);
            Contrast {
                groups: pair.map(|(name, _)| name.clone()),
                answers,
                shared: shared.count() as u64,
                only_right,
            }
        };
        pairs.map(contrast).filter(|contrast| contrast.shared > 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p_value(only_right: [u64; 2]) -> f64 {
        Contrast { groups: Default::default(), answers: "moves", shared: 0, only_right }.p_value()
    }

    #[test]
    fn the_test_counts_the_tosses_that_are_as_uneven() {
        for (one, other) in (0..9).flat_map(|one| (0..9).map(move |other| (one, other))) {
            let tosses = one + other;
            let is_as_uneven = |heads: u64| heads.min(tosses - heads) <= one.min(other);
            let count =
                (0..1_u64 << tosses).filter(|it| is_as_uneven(it.count_ones().into())).count();
            assert!((p_value([one, other]) - count as f64 / f64::from(1 << tosses)).abs() < 1e-12);
        }
        // 1.96 standard deviations from an even split of a million.
        assert!((p_value([499_020, 500_980]) - 0.05).abs() < 2e-4);
    }
}
