//! A selection's positions in random order, found as they are needed.
//!
//! Every balanced board is drawn equally often, and those outside the selection or drawn before are
//! thrown back. Where that would take longer than listing them all, they are listed and shuffled.
//! Only the numbers of draws and of finds decide between the two, so no position is favoured.
//!
//! From play, a draw is a whole game instead, and the urn is empty once games bring nothing new.

use std::collections::HashSet;

use fastrand::Rng;

use super::play::Play;
use super::random_for;
use crate::game::{Balanced, Board};
use crate::oracle::{Held, Oracle};
use crate::queries::{Scope, Selection};
use crate::support::error::{Error, Result};
use crate::support::tasks;
use crate::support::units::grouped;

const DRAWS_PER_TASK: u64 = 32;
const GAMES_PER_TASK: u64 = 4;
const MOST_DRAWS_AT_ONCE: u64 = 1 << 18;

/// Drawing ends when fewer than one board in this many is kept.
const RAREST: u64 = 10_000_000;

/// Play ends after so many games in a row without a new position.
const MOST_IDLE_GAMES: u64 = 10_000;

/// The most boards that are then listed instead.
const MOST_LISTED: u128 = 10_000_000_000;

/// What a board that is found takes, at the moment when the set of them grows.
pub(super) const BYTES_PER_POSITION: u64 = 100;

/// The boards that all urns have found.
pub(super) struct FoundBoards<'a> {
    boards: HashSet<Board>,
    /// The caller holds the memory for so many. A listing may find more.
    foreseen: u64,
    for_more: Held<'a>,
}

impl<'a> FoundBoards<'a> {
    pub fn new(foreseen: u64, oracle: &'a Oracle) -> Result<Self> {
        Ok(Self { boards: HashSet::new(), foreseen, for_more: oracle.hold(0, "this sample")? })
    }

    /// Adds `board` to `found` if it is new.
    fn add(&mut self, board: Board, found: &mut Vec<Board>) -> Result<()> {
        found.extend(self.boards.insert(board).then_some(board));
        let more = (self.boards.len() as u64).saturating_sub(self.foreseen);
        self.for_more.grow_to(more * BYTES_PER_POSITION, "this sample")
    }
}

/// The balanced boards on a selection's plies, or those that two players come to.
pub(super) struct Candidates<'a> {
    scope: Scope<'a>,
    players: Option<[Play; 2]>,
    balanced: Balanced,
    /// Each ply with the boards up to and including it.
    sums: Vec<(usize, u128)>,
}

impl<'a> Candidates<'a> {
    pub fn of(scope: Scope<'a>, players: Option<[Play; 2]>) -> Self {
        let (balanced, mut sum) = (Balanced::after(scope.start), 0);
        let add = |ply| {
            sum += balanced.count(ply);
            (ply, sum)
        };
        let sums = scope.wanted.plies.iter().map(add).collect();
        Self { scope, players, balanced, sums }
    }

    pub fn count(&self) -> u128 {
        self.sums.last().map_or(0, |&(_, sum)| sum)
    }

    /// The selected ones among `draws` independent draws.
    pub fn draw(&self, draws: u64, mut random: Rng) -> Result<Vec<Board>> {
        let mut kept = Vec::new();
        for _ in (0..draws).filter(|_| self.count() > 0) {
            let number = random.u128(..self.count());
            let (ply, _) = self.sums[self.sums.partition_point(|&(_, sum)| sum <= number)];
            let board = self.balanced.pick(ply, &mut random);
            if (!self.scope.wanted.canonical || self.scope.stands_for_class(board))
                && self.scope.admit(board)?.is_some()
            {
                kept.push(board);
            }
        }
        Ok(kept)
    }

    /// The selected positions of some games.
    fn play(&self, players: [Play; 2], mut random: Rng) -> Result<Vec<Board>> {
        let (scope, mut kept) = (&self.scope, Vec::new());
        let (wanted, last_ply) = (&scope.wanted, self.sums.last().map_or(0, |&(ply, _)| ply));
        let merging = if wanted.canonical { &scope.symmetries[..] } else { &[] };
        for _ in 0..GAMES_PER_TASK {
            let mut next = Some(scope.start);
            while let Some(position) = next.take() {
                let board = position
                    .game()
                    .symmetries()
                    .least_image(position.board(), merging.iter().copied());
                if wanted.plies.has(position.ply()) && scope.admit(board)?.is_some() {
                    kept.push(board);
                }
                if position.ply() < last_ply {
                    let player = players[position.to_move() as usize];
                    next = player
                        .pick(position, scope.oracle, &mut random)?
                        .map(|cell| position.after(cell));
                }
            }
        }
        scope.oracle.progress.step(0).map(|()| kept)
    }
}

pub(super) struct Urn<'a> {
    candidates: Candidates<'a>,
    seed: u64,
    tasks: u64,
    /// Those since the last that found a new position.
    idle_tasks: u64,
    found: Vec<Board>,
    /// Whether there are more than those found.
    rest: Rest,
    taken: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Open,
    None,
    TooRare,
}

impl<'a> Urn<'a> {
    pub fn new(scope: Scope<'a>, players: Option<[Play; 2]>, seed: u64) -> Self {
        let candidates = Candidates::of(scope, players);
        let rest = if candidates.count() == 0 { Rest::None } else { Rest::Open };
        Self { candidates, seed, tasks: 0, idle_tasks: 0, found: Vec::new(), rest, taken: 0 }
    }

    pub fn selection(&self) -> &Selection {
        &self.candidates.scope.wanted
    }

    pub fn is_used_up(&self) -> bool {
        self.rest != Rest::Open && self.taken == self.found.len()
    }

    /// Fails if it was given up with positions perhaps still in it.
    pub fn check_was_emptied(&self) -> Result<()> {
        if self.rest != Rest::TooRare {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "fewer than one board in {} matches, too few to sample; narrow the plies, or \
             drop a filter or the balance",
            grouped(RAREST)
        )))
    }

    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn into_taken(self) -> impl Iterator<Item = Board> {
        self.found.into_iter().take(self.taken)
    }

    /// Takes up to `more` positions, and says how many there were.
    pub fn take(&mut self, more: usize, known: &mut FoundBoards) -> Result<usize> {
        let (wanted, boards) = (self.taken + more, self.candidates.count());
        while self.rest == Rest::Open && self.found.len() < wanted {
            let (draws, before) = (self.tasks * DRAWS_PER_TASK, self.found.len());
            let is_rare = draws > RAREST * (1 + before as u64);
            let is_played_out = self.idle_tasks * GAMES_PER_TASK >= MOST_IDLE_GAMES;
            if self.candidates.scope.possible_plies().next().is_none()
                || self.candidates.players.is_some() && is_played_out
            {
                self.rest = Rest::None;
            } else if self.candidates.players.is_some() {
                // Not many more than it takes, since a game may cost many searches.
                let games = (wanted - before) as u64 / (1 + self.candidates.sums.len() as u64);
                self.draw(
                    (games / GAMES_PER_TASK).max(self.tasks / 8).clamp(2, MOST_DRAWS_AT_ONCE / 256),
                    known,
                )?;
            } else if is_rare && boards > MOST_LISTED {
                self.rest = Rest::TooRare;
            } else if is_rare || self.is_listing_quicker(wanted) {
                self.list_the_rest(known)?;
            } else {
                let batch = (draws / 8).max((wanted - before) as u64).min(MOST_DRAWS_AT_ONCE);
                self.draw(batch.div_ceil(DRAWS_PER_TASK), known)?;
            }
            let progress = self.candidates.scope.oracle.progress;
            progress.step((self.found.len().min(wanted) - before) as u64)?;
        }
        let before = std::mem::replace(&mut self.taken, wanted.min(self.found.len()));
        Ok(self.taken - before)
    }

    fn is_listing_quicker(&self, wanted: usize) -> bool {
        let (draws, boards) = (self.tasks * DRAWS_PER_TASK, self.candidates.count());
        // A listing judges each class once, and passes over its other boards quickly.
        let listing = boards / self.candidates.scope.symmetries.len().min(4) as u128;
        let found = self.found.len() as u128;
        let draws_ahead = u128::from(draws) * (wanted as u128 - found) / (found + 1);
        u128::from(draws.max(2 * wanted as u64)) >= boards
            || self.selection().is_by_difficulty() && boards <= MOST_LISTED && draws_ahead > listing
    }

    fn draw(&mut self, tasks: u64, known: &mut FoundBoards) -> Result<()> {
        let draw = |task| match (self.candidates.players, random_for(self.seed, task)) {
            (Some(players), random) => self.candidates.play(players, random),
            (None, random) => self.candidates.draw(DRAWS_PER_TASK, random),
        };
        for boards in tasks::try_map(self.tasks..self.tasks + tasks, draw)? {
            let before = self.found.len();
            boards.into_iter().try_for_each(|board| known.add(board, &mut self.found))?;
            self.idle_tasks = if self.found.len() > before { 0 } else { self.idle_tasks + 1 };
        }
        self.tasks += tasks;
        Ok(())
    }

    fn list_the_rest(&mut self, known: &mut FoundBoards) -> Result<()> {
        let drawn = self.found.len();
        self.candidates.scope.for_each(|board| known.add(board, &mut self.found))?;
        Rng::with_seed(self.seed).shuffle(&mut self.found[drawn..]);
        self.rest = Rest::None;
        Ok(())
    }
}
