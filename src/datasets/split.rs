//! Training, validation and test sets that never share a class.

use std::str::FromStr;

use super::mix;
use crate::game::Position;
use crate::support::error::{Error, Result};

/// One of the three sets of a [`Split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subset {
    /// To learn from.
    Train,
    /// To tune on.
    Validation,
    /// To be judged by.
    Test,
}

impl Subset {
    /// `train`, `validation` or `test`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Validation => "validation",
            Self::Test => "test",
        }
    }
}

/// Puts each symmetry class in one set, by its seed alone. Parsed from text such as `80,10,10`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Split {
    /// They add up to 1.
    shares: [f64; 3],
    seed: u64,
}

impl Split {
    /// From the shares of the three sets, or of the training and the test set. The seed is 0.
    pub fn new(shares: &[f64]) -> Result<Self> {
        let parts = match *shares {
            [train, test] => [train, 0.0, test],
            [train, validation, test] => [train, validation, test],
            _ => return Err(wrong_form()),
        };
        let sum: f64 = parts.iter().sum();
        let is_sound = sum.is_normal() && parts.iter().all(|&part| part >= 0.0);
        is_sound
            .then(|| Self { shares: parts.map(|part| part / sum), seed: 0 })
            .ok_or_else(wrong_form)
    }

    /// The seed, which gives the same split in every version of kinrow.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The set of a position and of all its images.
    pub fn subset_of(self, position: Position) -> Subset {
        self.subset_of_class(position.canonical())
    }

    pub(super) fn subset_of_class(self, canonical: Position) -> Subset {
        self.subset_at(mix([self.seed].into_iter().chain(canonical.words())))
    }

    /// The set of a game from `start`, and of the games that one symmetry makes of all its moves.
    pub(super) fn subset_of_game(
        self,
        start: Position,
        cells: impl Iterator<Item = usize> + Clone,
    ) -> Subset {
        let symmetries = start.game().symmetries();
        let image = |g| cells.clone().map(move |cell| symmetries.map(g)[cell] as u64);
        let least = symmetries.fixing(start.wide()).min_by(|&g, &h| image(g).cmp(image(h)));
        self.subset_at(mix([self.seed].into_iter().chain(image(least.unwrap_or(0)))))
    }

    fn subset_at(self, number: u64) -> Subset {
        let [train, _, test] = self.shares;
        match (number >> 11) as f64 / (1_u64 << 53) as f64 {
            chance if chance < train => Subset::Train,
            chance if chance < 1.0 - test => Subset::Validation,
            _ => Subset::Test,
        }
    }
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number =
            |part: &str| part.trim().trim_end_matches('%').parse().map_err(|_| wrong_form());
        Self::new(&text.split([',', '/', ':']).map(number).collect::<Result<Vec<_>>>()?)
    }
}

fn wrong_form() -> Error {
    let form = "write the shares of train, validation and test, such as 80,10,10 or 80,20";
    Error::InvalidOptions(form.into())
}
