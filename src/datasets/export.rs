//! The data sets that can be written.

use super::columns::Extras;
use super::games::Games;
use super::needs_distances;
use super::play::Play;
use super::positions::{Positions, RowOf};
use super::prompt::Prompt;
use super::sample::Sample;
use super::split::Split;
use super::strategy::Playbook;
use crate::game::Player;
use crate::oracle::{Detail, Oracle};
use crate::queries::Selection;
use crate::support::error::Result;
use crate::tables::writing::{Output, Written};

/// A data set to write. `docs/export.md` has its columns.
///
/// ```
/// use kinrow::datasets::{Export, Extras, Format, Output, Selection};
/// use kinrow::{Book, Oracle};
///
/// let (book, mut csv) = (Book::empty("3x3".parse()?), Vec::new());
/// let classes = Export::positions(Selection::default().canonical(true), None, Extras::default());
/// let written = classes.write(&Oracle::new(&book), Output::stream(&mut csv, Format::Csv))?;
/// assert_eq!(written.rows, 765);
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Positions(Positions),
    Games(Games),
    Strategy { side: Player, canonical: bool, smallest: bool },
}

impl Export {
    /// A row for each selected position, or for each of a sample of them.
    pub fn positions(selection: Selection, sample: Option<Sample>, extras: Extras) -> Self {
        Self(Kind::Positions(Positions {
            selection,
            sample,
            row: RowOf::Position(extras),
            prompt: None,
        }))
    }

    /// Like [`Self::positions`], with a last column `prompt`, which asks a language model for the move.
    pub fn prompts(
        selection: Selection,
        sample: Option<Sample>,
        extras: Extras,
        prompt: Prompt,
    ) -> Self {
        Self(Kind::Positions(Positions {
            selection,
            sample,
            row: RowOf::Position(extras),
            prompt: Some(prompt),
        }))
    }

    /// The game graph: a row for each move of those positions.
    pub fn edges(selection: Selection, sample: Option<Sample>) -> Self {
        Self(Kind::Positions(Positions { selection, sample, row: RowOf::Move, prompt: None }))
    }

    /// A row for each game that X and O could play so. A sample has independent games, which may
    /// repeat, and cannot be balanced.
    pub fn games(x: Play, o: Play, sample: Option<Sample>) -> Self {
        Self(Kind::Games(Games { play: [x, o], sample, split: None }))
    }

    /// Like [`Self::games`], with a column `split`. A game shares its set with its turned and mirrored copies.
    pub fn split_games(x: Play, o: Play, sample: Option<Sample>, split: Split) -> Self {
        Self(Kind::Games(Games { play: [x, o], sample, split: Some(split) }))
    }

    /// The moves with which `side` wins, or at least draws, against every defence: for each
    /// position that can arise or, with `canonical`, for one of each class.
    pub fn strategy(side: Player, canonical: bool) -> Self {
        Self(Kind::Strategy { side, canonical, smallest: false })
    }

    /// Searches for a [strategy](Self::strategy) with few positions, which keeps the value of each
    /// but need not hurry. It need not be the least that there is.
    pub fn smallest_strategy(side: Player, canonical: bool) -> Self {
        Self(Kind::Strategy { side, canonical, smallest: true })
    }

    /// Writes it, unless the disk could not hold it. The bytes do not depend on the threads.
    pub fn write(&self, oracle: &Oracle, output: Output) -> Result<Written> {
        if !matches!(self.0, Kind::Games(_)) {
            oracle.start().game().require_small(
                "list or sample the positions; export games, or label positions of your own",
            )?;
        }
        match self.0 {
            Kind::Positions(ref positions) => positions.write(oracle, output),
            Kind::Games(games) => games.write(oracle, output),
            Kind::Strategy { .. } if oracle.detail == Detail::Values => {
                Err(needs_distances("a strategy"))
            }
            Kind::Strategy { side, canonical, smallest } => {
                let mut memory =
                    output.hold_memory(Playbook::COLUMNS.split(',').count(), 0, oracle)?;
                Playbook::find(side, canonical, smallest, oracle, &mut memory.needed)?.write(output)
            }
        }
    }
}
