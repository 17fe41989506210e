//! The built-in strategies by name.

use super::Strategy;
use super::alphabeta::AlphaBeta;
use super::dfpn::Dfpn;
use super::mcts::Mcts;
use super::memo::Memo;
use super::mtdf::Mtdf;
use super::negamax::Negamax;
use super::outcomes::Outcomes;
use super::parallel::Parallel;
use super::pns::Pns;
use super::tuned::{Features, Tuned};
use crate::game::{Game, by_width};
use crate::support::error::{Error, Result, quoted};

/// From the plainest to the strongest. The `-no-` parts can also be combined.
pub(super) const NAMES: [&str; 14] = [
    "negamax",
    "outcomes",
    "memo",
    "alphabeta",
    "tuned-no-cache",
    "tuned-no-symmetry",
    "tuned-no-ordering",
    "tuned",
    "mtdf",
    "mcts",
    "pns",
    "dfpn",
    "parallel",
    "auto",
];

/// Any but `auto`, which a solver holds by its own type.
pub(super) fn build(name: &str, game: Game, bytes: u64) -> Result<Box<dyn Strategy>> {
    let memory = usize::try_from(bytes).unwrap_or(usize::MAX);
    Ok(match name {
        "negamax" => Box::new(Negamax),
        "outcomes" => Box::new(Outcomes),
        "memo" => Box::new(Memo::new(game, memory)?),
        "alphabeta" => Box::new(AlphaBeta),
        "mtdf" => Box::new(Mtdf::new(game, memory)?),
        "mcts" => Box::new(Mcts::new(memory)),
        "pns" => Box::new(Pns::new(memory)),
        "dfpn" => by_width!(game, W => Box::new(Dfpn::<W>::new(memory))),
        "parallel" => Box::new(Parallel::new(game, memory)?),
        _ => Box::new(Tuned::new(game, features(name)?, memory)?),
    })
}

pub(super) fn check_name(name: &str) -> Result<()> {
    if !NAMES.contains(&name) {
        features(name)?;
    }
    Ok(())
}

fn features(name: &str) -> Result<Features> {
    let unknown = || {
        Error::InvalidOptions(format!(
            "{} is not a strategy; there are {}",
            quoted(name),
            NAMES.join(", ")
        ))
    };
    let (mut parts, mut features) = (name.split("-no-"), Features::ALL);
    parts.next().filter(|&base| base == "tuned").ok_or_else(unknown)?;
    for part in parts {
        match part {
            "cache" => features.cache = false,
            "symmetry" => features.symmetry = false,
            "ordering" => features.ordering = false,
            _ => return Err(unknown()),
        }
    }
    Ok(features)
}
