//! The players: how a side picks its moves.

use std::str::FromStr;

use fastrand::Rng;

use crate::game::{Cells, Position, Wide};
use crate::oracle::Oracle;
use crate::support::error::{Error, Result};

/// How a side picks its moves. Among those that it considers, each is as likely as any other.
///
/// It is parsed from `random`, `perfect`, `mistakes:P`, `fastest` or `depth:N`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play(Manner);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Manner {
    Random,
    /// With the chance that it gives value away if it can.
    Mistakes(f64),
    Fastest,
    Depth(usize),
}

impl Play {
    /// Any legal move.
    pub const RANDOM: Self = Self(Manner::Random);
    /// Any move that keeps the value.
    pub const PERFECT: Self = Self(Manner::Mistakes(0.0));
    /// Any move that wins soonest, draws, or loses last.
    pub const FASTEST: Self = Self(Manner::Fastest);

    /// Keeps the value, except that with this chance it gives some away if it can.
    pub fn with_mistakes(chance: f64) -> Result<Self> {
        (0.0..=1.0)
            .contains(&chance)
            .then_some(Self(Manner::Mistakes(chance)))
            .ok_or_else(wrong_form)
    }

    /// Takes the soonest win within so many plies, its own move being the first. Otherwise it plays
    /// any move that does not lose within them, or else loses last.
    pub fn with_depth(plies: usize) -> Self {
        Self(Manner::Depth(plies))
    }

    /// The cells among which it picks. `luck` is a random number from 0 to 1, which decides whether
    /// it errs. There are none if the game is over, or if the oracle's time was not enough.
    pub fn choices(self, position: Position, oracle: &Oracle, luck: f64) -> Result<Vec<usize>> {
        position.check_game(oracle.start().game())?;
        Ok(self.with_luck(|| luck).options(&position, oracle)?.iter().collect())
    }

    /// One of its [choices](Self::choices).
    pub(crate) fn pick(
        self,
        position: Position,
        oracle: &Oracle,
        random: &mut Rng,
    ) -> Result<Option<usize>> {
        Ok(self.with_luck(|| random.f64()).options(&position, oracle)?.pick(random))
    }

    fn with_luck(self, luck: impl FnOnce() -> f64) -> Self {
        match self.0 {
            Manner::Mistakes(chance) => Self(Manner::Mistakes(f64::from(luck() < chance))),
            _ => self,
        }
    }

    /// Every move that it might make. There are none if they were not solved in time.
    pub(super) fn options(self, position: &Position, oracle: &Oracle) -> Result<Cells<Wide>> {
        let legal = position.legal_cells();
        let found = match self.0 {
            Manner::Mistakes(0.0) => oracle.best_cells(position)?,
            Manner::Mistakes(1.0) => oracle
                .best_cells(position)?
                .map(|best| if best == legal { best } else { legal - best }),
            Manner::Fastest => oracle.fastest_cells(position)?,
            Manner::Depth(plies) => within(*position, plies, oracle)?,
            Manner::Random | Manner::Mistakes(_) => Some(legal),
        };
        Ok(found.unwrap_or(Cells::NONE))
    }
}

/// The choices of a player who sees so many plies ahead. `None` if the time was not enough.
fn within(position: Position, plies: usize, oracle: &Oracle) -> Result<Option<Cells<Wide>>> {
    let (mover, mut safe) = (position.to_move(), position.legal_cells());
    let horizon = position.ply().saturating_add(plies).min(position.game().last_ply());
    let winning_for = |side, end, cells: Cells<Wide>| {
        let wins = |cell| {
            Ok(oracle
                .wins_by(position.after(cell), side, end)?
                .map(|it| Cells::only(cell).only_if(it)))
        };
        cells
            .iter()
            .map(wins)
            .collect::<Result<Option<Vec<_>>>>()
            .map(|all| all.map(|it| Cells::union(it.into_iter())))
    };
    for end in position.ply() + 1..=horizon {
        match winning_for(mover, end, safe)?.zip(winning_for(mover.opponent(), end, safe)?) {
            None => return Ok(None),
            Some((won, _)) if !won.is_empty() => return Ok(Some(won)),
            Some((_, lost)) if lost == safe => break,
            Some((_, lost)) => safe = safe - lost,
        }
    }
    Ok(Some(safe))
}

impl FromStr for Play {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(':').unwrap_or((text, "")) {
            ("random", "") => Ok(Self::RANDOM),
            ("perfect", "") => Ok(Self::PERFECT),
            ("fastest", "") => Ok(Self::FASTEST),
            ("mistakes", chance) => Self::with_mistakes(chance.parse().map_err(|_| wrong_form())?),
            ("depth", plies) => plies.parse().map(Self::with_depth).map_err(|_| wrong_form()),
            _ => Err(wrong_form()),
        }
    }
}

fn wrong_form() -> Error {
    let forms =
        "random, perfect, fastest, depth:N with N plies, or mistakes:P with a chance P such as 0.1";
    Error::InvalidOptions(format!("write {forms}"))
}
