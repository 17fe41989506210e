//! Runs a strategy within limits, and reports what it proved and what that cost.

use std::fmt;
use std::time::{Duration, Instant};

use super::auto::{self, Auto};
use super::search::{Budget, Counts};
use super::{Known, Search, Strategy, catalogue};
use crate::game::{Game, Outcome, Position, Value};
use crate::support::error::{Error, Result};
use crate::support::memory::Memory;
use crate::support::progress::Progress;

/// What to prove, and when to give up. The default is the exact distance, without limits.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Limits {
    value_only: bool,
    timeout: Option<Duration>,
    max_nodes: Option<u64>,
    pub(crate) threads: usize,
    /// Where there is no other limit, the time for all that goes beyond the value.
    patience: Option<Duration>,
}

impl Limits {
    /// Those of `kinrow solve`: none, but on a [large](Game::is_large) board without gravity, an exact
    /// distance or the moves can take for ever. So they get ten seconds, unless a limit is set.
    pub fn usual(game: Game) -> Self {
        let is_endless = game.is_large() && !game.rules().gravity;
        Self { patience: is_endless.then_some(Duration::from_secs(10)), ..Self::default() }
    }

    /// With its patience for a time limit, if it has no other.
    pub(crate) fn impatient(self) -> Self {
        if self.can_run_out() { self } else { self.timeout(self.patience) }
    }

    /// Whether to prove just the value, which is far cheaper on large boards.
    pub fn value_only(self, value_only: bool) -> Self {
        Self { value_only, ..self }
    }

    /// Gives up after this time.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Gives up after this many nodes.
    pub fn max_nodes(self, nodes: impl Into<Option<u64>>) -> Self {
        Self { max_nodes: nodes.into(), ..self }
    }

    /// Lets a long search of `auto` use this many threads, instead of one. Its counts
    /// then vary from run to run.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// What is left of these limits after some work.
    pub(crate) fn after(self, time: Duration, nodes: u64) -> Self {
        let timeout = self.timeout.map(|timeout| timeout.saturating_sub(time));
        Self { timeout, max_nodes: self.max_nodes.map(|most| most.saturating_sub(nodes)), ..self }
    }

    /// For a search that begins now.
    pub(super) fn budget(self, progress: &dyn Progress) -> Budget<'_> {
        Budget::new(self.deadline(), self.max_nodes, progress)
    }

    /// For work that begins now.
    pub(crate) fn deadline(self) -> Option<Instant> {
        self.timeout.and_then(|timeout| Instant::now().checked_add(timeout))
    }

    /// With the shorter of its own time limit and this one.
    pub(crate) fn within(self, timeout: Option<Duration>) -> Self {
        self.timeout(self.timeout.into_iter().chain(timeout).min())
    }

    pub(crate) fn at_most(self, nodes: u64) -> Self {
        self.max_nodes(self.max_nodes.map_or(nodes, |most| most.min(nodes)))
    }

    pub(crate) fn is_value_only(self) -> bool {
        self.value_only
    }

    /// Whether nodes may run out. A share of all nodes that there are does not count.
    pub(crate) fn counts_nodes(self) -> bool {
        self.max_nodes.is_some_and(|most| most < u64::MAX / 2)
    }

    pub(crate) fn can_run_out(self) -> bool {
        self.timeout.is_some() || self.max_nodes.is_some()
    }
}

/// A strategy at work on one game. Its cache lasts from one position to the next.
///
/// ```
/// use kinrow::{Game, Limits, Solver, Value};
///
/// let game: Game = "4x4k3".parse()?;
/// let solution = Solver::named(game, "auto")?.solve(game.start(), Limits::default())?;
/// assert_eq!((solution.value(), solution.distance()), (Some(Value::Win), Some(5)));
/// # Ok::<(), kinrow::Error>(())
/// ```
pub struct Solver {
    pub(crate) game: Game,
    strategy: Chosen,
    /// The bytes for its tables, and those that they have left to proofs.
    pub(crate) for_tables: u64,
    pub(crate) for_proofs: u64,
    /// What `auto` has from solving all that follows a position.
    pub(crate) solved: Option<Lookup>,
}

/// The outcome of a position, if it has that.
pub(crate) type Lookup = Box<dyn Fn(Position) -> Result<Option<Outcome>> + Send>;

enum Chosen {
    /// It alone writes proofs and names moves.
    Auto(Box<dyn Auto>),
    Other(Box<dyn Strategy>),
}

impl Solver {
    /// The built-in strategies, from the plainest to the strongest.
    pub const NAMES: &'static [&'static str] = &catalogue::NAMES;

    /// Fails unless [`Self::named`] knows `name`: one of [`Self::NAMES`], or `tuned` with several
    /// of its `-no-` parts.
    pub fn check_name(name: &str) -> Result<()> {
        catalogue::check_name(name)
    }

    /// With a strategy of your own.
    pub fn new(game: Game, strategy: impl Strategy + 'static) -> Self {
        let strategy = Chosen::Other(Box::new(strategy));
        Self { game, strategy, for_tables: 0, for_proofs: 0, solved: None }
    }

    /// With a built-in strategy, by its [name](Self::NAMES), within [`Memory::DEFAULT`].
    pub fn named(game: Game, name: &str) -> Result<Self> {
        Self::named_within(game, name, Memory::default().room())
    }

    /// With a built-in strategy whose tables and proofs take at most `memory` bytes in all.
    ///
    /// A full cache forgets, which costs time and never an answer. `memo`, `mcts`, `pns` and `dfpn` cannot forget,
    /// and fail with [`Error::TooLarge`].
    pub fn named_within(game: Game, name: &str, memory: u64) -> Result<Self> {
        let strategy = match name {
            "auto" => Chosen::Auto(auto::within(game, memory)?),
            _ => Chosen::Other(catalogue::build(name, game, memory)?),
        };
        Ok(Self { game, strategy, for_tables: memory, for_proofs: 0, solved: None })
    }

    /// Begins again as `auto`, with tables of at most `bytes`.
    pub(crate) fn restart_within(&mut self, bytes: u64) -> Result<()> {
        self.solved = None;
        auto::within(self.game, bytes).map(|auto| self.strategy = Chosen::Auto(auto))
    }

    /// The strategy, if it is `auto`.
    pub(crate) fn auto(&mut self) -> Option<&mut dyn Auto> {
        if let Chosen::Auto(auto) = &mut self.strategy { Some(&mut **auto) } else { None }
    }

    /// A move that keeps a win or makes a loss last, if the strategy can name one. Only `auto` can, after a long search.
    pub(crate) fn known_move(&mut self, position: Position) -> Result<Option<usize>> {
        self.auto().map_or(Ok(None), |auto| auto.known_move(position))
    }

    /// Puts a question to `auto`, which the strategy must be. `None` if a limit comes first.
    pub(crate) fn ask<T>(
        &mut self,
        limits: Limits,
        progress: &dyn Progress,
        question: impl FnOnce(&mut dyn Auto, &mut Search) -> Result<T>,
    ) -> Result<Option<T>> {
        let budget = limits.budget(progress);
        let mut search = Search::new(&budget, true).of_game(self.game).on_threads(limits.threads);
        budget.unless_spent(question(self.auto().expect("it is `auto`"), &mut search))
    }

    /// [Solves](Self::solve_with) a position by search alone.
    pub(crate) fn search(
        &mut self,
        position: Position,
        limits: Limits,
        progress: &dyn Progress,
    ) -> Result<Solution> {
        match self.search_until_stopped(position, limits, progress)? {
            Ok(solution) => Ok(solution),
            Err(_) => Err(Error::Stopped),
        }
    }

    /// Fails within, with the cost so far, if `progress` has stopped it.
    pub(crate) fn search_until_stopped(
        &mut self,
        position: Position,
        limits: Limits,
        progress: &dyn Progress,
    ) -> Result<Result<Solution, Solution>> {
        position.check_game(self.game)?;
        if limits.patience.is_some() && !limits.can_run_out() && !limits.value_only {
            let mut found = self.search(position, limits.value_only(true), progress)?;
            let more = self.search(position, limits.impatient(), progress)?;
            found.add_cost_of(&more);
            return Ok(Ok(Solution { known: found.known.or(more.known), ..found }));
        }
        let strategy: &mut dyn Strategy = match &mut self.strategy {
            Chosen::Auto(auto) => &mut **auto,
            Chosen::Other(other) => &mut **other,
        };
        let began = Instant::now();
        let budget = limits.budget(progress);
        let mut search =
            Search::new(&budget, limits.value_only).of_game(self.game).on_threads(limits.threads);
        let (known, is_stopped) = match budget.unless_spent(strategy.solve(position, &mut search)) {
            Err(Error::Stopped) => (Known::Open, true),
            known => (known?.unwrap_or(search.so_far), false),
        };
        let solution = Solution {
            known: if limits.value_only { known.without_distance() } else { known },
            counts: search.finish(),
            memory: strategy.memory(),
            time: began.elapsed(),
        };
        Ok(if is_stopped { Err(solution) } else { Ok(solution) })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({})", self.game)
    }
}

/// What a search proved, and what it cost.
#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub(crate) known: Known,
    counts: Counts,
    memory: usize,
    pub(crate) time: Duration,
}

/// `win in 5`, `draw` or `unknown`.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.known.fmt(f)
    }
}

impl Solution {
    pub(crate) const OPEN: Self =
        Self { known: Known::Open, counts: Counts::NONE, memory: 0, time: Duration::ZERO };

    pub(crate) fn at_no_cost(known: Known) -> Self {
        Self { known, ..Self::OPEN }
    }

    pub(crate) fn has_used_up(&self, limits: Limits) -> bool {
        limits.timeout.is_some_and(|timeout| self.time >= timeout)
            || limits.max_nodes.is_some_and(|most| self.counts.nodes >= most)
    }

    pub(crate) fn add_cost_of(&mut self, later: &Self) {
        self.counts += later.counts;
        self.time += later.time;
        self.memory = later.memory;
    }

    /// The result for the side to move.
    pub fn known(&self) -> Known {
        self.known
    }

    /// The value for the side to move, or `None` if a limit was reached first.
    pub fn value(&self) -> Option<Value> {
        self.known.value()
    }

    /// The value with its distance, if both were proved.
    pub fn outcome(&self) -> Option<Outcome> {
        self.known.outcome()
    }

    /// The distance, if it was proved.
    pub fn distance(&self) -> Option<usize> {
        self.known.distance()
    }

    /// The nodes that were visited.
    pub fn nodes(&self) -> u64 {
        self.counts.nodes
    }

    /// How often a cache was asked.
    pub fn probes(&self) -> u64 {
        self.counts.probes
    }

    /// How often it had the position.
    pub fn hits(&self) -> u64 {
        self.counts.hits
    }

    /// The bytes in the strategy's tables afterwards.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The wall time.
    pub fn time(&self) -> Duration {
        self.time
    }
}
