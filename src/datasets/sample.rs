//! Samples without repeats: uniform ones, from games too large to list, and those from play.

use fastrand::Rng;

use super::play::Play;
use super::urn::{BYTES_PER_POSITION, FoundBoards, Urn};
use super::{mix, needs_distances};
use crate::game::{Board, Position, Value};
use crate::oracle::{Detail, Oracle};
use crate::queries::{Numbers, Scope, Selection};
use crate::support::error::{Error, Result};
use crate::support::memory;
use crate::support::units::{Bytes, grouped};

/// A guess, which only decides how soon the whole game is solved.
const DRAWS_PER_HARD_POSITION: f64 = 100.0;

/// What a sample takes equally many of, as far as there are enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Balance {
    /// The plies.
    Ply,
    /// Wins, draws and losses.
    Value,
    /// The distances.
    Distance,
}

impl Balance {
    /// Every kind of balance.
    pub const ALL: &[Self] = &[Self::Ply, Self::Value, Self::Distance];

    /// `ply`, `value` or `distance`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ply => "ply",
            Self::Value => "value",
            Self::Distance => "distance",
        }
    }
}

/// How many to draw, and by which seed. A seed gives the same draws in every version of kinrow.
///
/// ```
/// use kinrow::datasets::{Sample, Selection};
/// use kinrow::{Book, Oracle, Value};
///
/// let book = Book::empty("3x3".parse()?);
/// let wins = Selection::default().values([Value::Win]).plies(Some((4..=6).collect()));
/// for position in Sample::new(5).seed(1).draw(&wins, &Oracle::new(&book))? {
///     assert_eq!(book.outcome(position)?.value(), Value::Win);
/// }
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sample {
    pub(super) size: u64,
    pub(super) seed: u64,
    pub(super) balance: Option<Balance>,
    /// X and O, if it is from play.
    pub(super) players: Option<[Play; 2]>,
}

impl Sample {
    /// With the seed 0, and no balance.
    pub fn new(size: u64) -> Self {
        Self { size, seed: 0, balance: None, players: None }
    }

    /// The seed, which alone decides the draws: the number of threads does not.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes equally many of each kind. Where one has too few, the rest is shared out.
    pub fn balance(self, balance: impl Into<Option<Balance>>) -> Self {
        Self { balance: balance.into(), ..self }
    }

    /// Takes the different positions of games between these players, game after game. A uniform
    /// sample has hardly any openings, and mostly wins at once.
    pub fn from_play(self, x: Play, o: Play) -> Self {
        Self { players: Some([x, o]), ..self }
    }

    /// Selected positions in random order, without repeats. Unless they are from play, each set is as likely as any other.
    ///
    /// Asking for more than there are is an error.
    pub fn draw(self, from: &Selection, oracle: &Oracle) -> Result<Vec<Position>> {
        let (game, each) =
            (oracle.start().game(), (size_of::<Position>() + size_of::<Board>()) as u64);
        game.require_small("sample the positions evenly; take a sample of games")?;
        self.check_memory(each)?;
        let _held = oracle.hold(self.bytes()?.max(self.size * each), "this sample")?;
        Ok(self
            .draw_held(from, oracle)?
            .into_iter()
            .map(|board| Position::new_unchecked(game, board))
            .collect())
    }

    /// What drawing takes.
    pub(super) fn bytes(self) -> Result<u64> {
        self.check_memory(BYTES_PER_POSITION).map(|()| self.size * BYTES_PER_POSITION)
    }

    /// For a caller that holds those bytes.
    pub(super) fn draw_held(self, from: &Selection, oracle: &Oracle) -> Result<Vec<Board>> {
        if oracle.detail == Detail::Values
            && (from.distances.is_some() || self.balance == Some(Balance::Distance))
        {
            return Err(needs_distances("a sample by distance"));
        } else if self.players.is_some_and(|players| players != [Play::RANDOM; 2]) {
            // Every game begins in the opening, where a search costs most.
            oracle.expect(DRAWS_PER_HARD_POSITION * self.size as f64)?;
        } else if self.is_by_difficulty(from)
            && Scope::new(from.clone(), oracle).possible_plies().next().is_some()
        {
            oracle.expect(self.lookups(from))?;
        }
        oracle.progress.begin("drawing", self.size);
        let urn = |(number, stratum)| {
            Urn::new(Scope::new(stratum, oracle), self.players, mix([self.seed, number]))
        };
        let mut urns: Vec<Urn> = (0..).zip(self.strata(from, oracle.start())).map(urn).collect();
        // Shared, since a position of unknown value belongs to more than one stratum.
        let mut known = FoundBoards::new(self.size, oracle)?;
        let mut missing = self.size as usize;
        // What a small stratum cannot give is shared out among the others in the next round.
        while missing > 0 {
            let open: Vec<&mut Urn> = urns.iter_mut().filter(|urn| !urn.is_used_up()).collect();
            if open.is_empty() {
                urns.iter().try_for_each(Urn::check_was_emptied)?;
                let source = if self.players.is_some() { " in these players' games" } else { "" };
                return Err(Error::InvalidOptions(format!(
                    "only {} positions match{source}, fewer than the sample of {}; ask for that many at most",
                    grouped(self.size - missing as u64),
                    grouped(self.size)
                )));
            }
            let (share, spare) = (missing / open.len(), missing % open.len());
            for (number, urn) in open.into_iter().enumerate() {
                missing -= urn.take(share + usize::from(number < spare), &mut known)?;
            }
        }
        drop(known);
        for urn in urns.iter().filter(|urn| urn.check_was_emptied().is_err()) {
            oracle.progress.warn(&self.shortfall_of(urn));
        }
        let mut boards = Vec::from_iter(urns.into_iter().flat_map(Urn::into_taken));
        Rng::with_seed(mix([self.seed])).shuffle(&mut boards);
        Ok(boards)
    }

    /// Fails if the memory would be short at so many bytes a position. Drawing checks for its own.
    pub fn check_memory(self, bytes_per_position: u64) -> Result<()> {
        let needed = self.size.saturating_mul(bytes_per_position);
        if memory::has_room(needed) {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "a sample of {} needs {} of memory, over half of what is free; draw a smaller one",
            grouped(self.size),
            Bytes(needed).roughly()
        )))
    }

    /// About how many positions are looked at, before anything is known of how many match.
    pub(super) fn lookups(self, from: &Selection) -> f64 {
        self.size as f64 * if self.is_by_difficulty(from) { DRAWS_PER_HARD_POSITION } else { 1.0 }
    }

    fn is_by_difficulty(self, from: &Selection) -> bool {
        from.is_by_difficulty() || self.balance == Some(Balance::Distance)
    }

    fn shortfall_of(self, urn: &Urn) -> String {
        let stratum = urn.selection();
        let first = |numbers: Numbers| numbers.iter().next().unwrap_or(0);
        let name = match self.balance {
            Some(Balance::Value) => format!("value {}", stratum.values[0]),
            Some(Balance::Distance) => format!("distance {}", stratum.distances.map_or(0, first)),
            _ => format!("ply {}", first(stratum.plies)),
        };
        format!(
            "matches with {name} are too rare to draw, if there are any; the sample has {} of them, and more of the others",
            grouped(urn.taken() as u64)
        )
    }

    fn strata(self, all: &Selection, start: Position) -> Vec<Selection> {
        let is_wanted = |&value: &Value| {
            (all.values.is_empty() || all.values.contains(&value))
                && (value != Value::Draw || !start.game().rules().maker)
        };
        let of_ply = |ply| all.clone().plies(Numbers::only(ply));
        let of_value = |value| all.clone().values([value]);
        let of_distance = |distance| all.clone().distances(Numbers::only(distance));
        match self.balance {
            None => vec![all.clone()],
            Some(Balance::Ply) => all.plies.iter().map(of_ply).collect(),
            Some(Balance::Distance) => {
                all.distances.unwrap_or(Numbers::ALL).iter().map(of_distance).collect()
            }
            Some(Balance::Value) => {
                Value::ALL.into_iter().filter(is_wanted).map(of_value).collect()
            }
        }
    }
}
