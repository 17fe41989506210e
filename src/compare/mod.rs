//! Runs several strategies on the same positions, and checks that they agree.

#[cfg(feature = "charts")]
mod files;
mod measurement;
mod positions;
mod program;

use std::fmt;
use std::time::Duration;

#[cfg(feature = "charts")]
pub use files::ComparisonFiles;
pub use measurement::Measurement;
pub use program::Protocol;
use program::SolverProgram;

use crate::game::{Game, Position};
use crate::strategies::{Limits, Solution, Solver};
use crate::support::error::{Error, Result};
use crate::support::memory::Memory;
use crate::support::progress::Progress;
use crate::support::units::grouped;

/// It is told the bytes that are left for tables.
type MakeSolver<'a> = Box<dyn Fn(Game, u64, &dyn Progress) -> Result<Solver> + 'a>;

/// Sets up a comparison of strategies, which [`run`](Self::run) carries out.
#[must_use]
pub struct Comparison<'a> {
    game: Game,
    positions: Vec<Position>,
    strategies: Vec<(String, MakeSolver<'a>)>,
    repeats: usize,
    limits: Limits,
    position_timeout: Option<Duration>,
    memory: Memory,
    progress: &'a dyn Progress,
}

impl<'a> Comparison<'a> {
    /// One run from the empty board, without limits and as yet without strategies.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            positions: vec![game.start()],
            strategies: Vec::new(),
            repeats: 1,
            limits: Limits::default(),
            position_timeout: None,
            memory: Memory::default(),
            progress: &(),
        }
    }

    /// The limit for the positions, their solutions and the tables of a built-in strategy together.
    /// Set it before the positions.
    pub fn memory(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    /// The positions that each run solves, in this order and with one cache.
    pub fn positions(self, positions: impl IntoIterator<Item = Position>) -> Self {
        Self { positions: positions.into_iter().collect(), ..self }
    }

    /// Every reachable position, ply by ply. Fails with [`Error::TooLarge`] beyond a million.
    pub fn all_positions(self) -> Result<Self> {
        Ok(Self { positions: positions::all_positions(self.game, self.memory)?, ..self })
    }

    /// Up to `size` different unfinished positions that seeded random games reach on `ply`.
    ///
    /// Fails with [`Error::TooLarge`] beyond a million, and [`Error::InvalidOptions`] if it finds none.
    pub fn sample(self, ply: usize, size: usize, seed: u64) -> Result<Self> {
        let positions = positions::sample_of_ply(self.game, ply, size, seed, self.memory)?;
        Ok(Self { positions, ..self })
    }

    /// Adds a built-in strategy.
    pub fn built_in(mut self, name: &str) -> Self {
        let owned = name.to_owned();
        let make = move |game, bytes, _: &dyn Progress| Solver::named_within(game, &owned, bytes);
        self.strategies.push((name.to_owned(), Box::new(make)));
        self
    }

    /// Adds any strategy. `make` is called afresh for each run.
    pub fn strategy(mut self, name: &str, make: impl Fn(Game) -> Result<Solver> + 'a) -> Self {
        self.strategies.push((name.to_owned(), Box::new(move |game, _, _| make(game))));
        self
    }

    /// Adds a solver in another program, which is started afresh for each run. `command` is split
    /// into words as a shell would, but no shell runs it.
    pub fn program(mut self, name: &str, command: &str, protocol: Protocol) -> Self {
        let command = command.to_owned();
        let make = move |game, _, progress: &dyn Progress| {
            Ok(Solver::new(game, SolverProgram::start(game, &command, protocol, progress)?))
        };
        self.strategies.push((name.to_owned(), Box::new(make)));
        self
    }

    /// How many runs each strategy gets; at least one.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats: repeats.max(1), ..self }
    }

    /// What to prove, and the limits of each whole run.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The time limit of each position. A run leaves one that takes longer, and goes on to the next.
    pub fn position_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { position_timeout: timeout.into(), ..self }
    }

    /// Who follows the runs, and can stop them.
    pub fn followed_by(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Measures each strategy. Fails with [`Error::Disagreement`] if two results differ.
    pub fn run(&self) -> Result<Vec<Measurement>> {
        // Each strategy's solutions, those of the runs under way, and the agreed ones with names.
        let lists = self.repeats.saturating_add(self.strategies.len() + 2) as u64;
        let each = lists.saturating_mul(size_of::<Solution>() as u64);
        let kept = (self.positions.len() as u64)
            .saturating_mul(each.saturating_add(positions::BYTES_EACH));
        self.memory.check(kept, "this comparison")?;
        let mut agreed = vec![None; self.positions.len()];
        let mut measurements = Vec::new();
        for (name, make) in &self.strategies {
            self.progress.begin(name, self.repeats.saturating_mul(self.positions.len()) as u64);
            let mut runs: Vec<Measurement> = Vec::new();
            // A run that hit a limit would only hit it again.
            while runs.len() < self.repeats
                && runs.iter().all(|run| run.solved == self.positions.len())
            {
                let mut run = Measurement {
                    strategy: name.clone(),
                    positions: self.positions.len(),
                    ..Measurement::default()
                };
                match make(self.game, self.memory.room() - kept, self.progress)
                    .and_then(|solver| self.measure(solver, name, &mut run, &mut agreed))
                {
                    Err(Error::TooLarge(why)) => run.refusal = Some(why),
                    result => result?,
                }
                runs.push(run);
            }
            runs.sort_by_key(|run| run.time);
            let repeats = runs.len();
            measurements.push(Measurement { repeats, ..runs.swap_remove(repeats / 2) });
        }
        Ok(measurements)
    }

    /// `agreed` has the fullest solution so far of each position, and whose it is.
    fn measure<'n>(
        &self,
        mut solver: Solver,
        name: &'n str,
        run: &mut Measurement,
        agreed: &mut [Option<(&'n str, Solution)>],
    ) -> Result<()> {
        for (&position, agreed) in self.positions.iter().zip(agreed) {
            let limits = self.limits.after(run.time, run.nodes).within(self.position_timeout);
            let solution = solver.search(position, limits, self.progress)?;
            run.add(solution);
            self.progress.step(1)?;
            if solution.value().is_none() {
                if self.position_timeout.is_some_and(|timeout| solution.time() >= timeout) {
                    continue;
                }
                // It was a limit of the whole run.
                break;
            }
            let (other, known) = *agreed.get_or_insert((name, solution));
            if solution.known.keeps(known.known) == Some(false) {
                return Err(Error::Disagreement(format!(
                    "the strategies disagree on {position}: {other} says {known}, but {name} says {solution}"
                )));
            } else if known.distance().is_none() {
                *agreed = Some((name, solution));
            }
        }
        Ok(())
    }
}

/// `3x3k3, 20 positions`.
impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.positions.len();
        let plural = if count == 1 { "" } else { "s" };
        write!(f, "{}, {} position{plural}", self.game, grouped(count as u64))
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Comparison({}, {} strategies)", self.game, self.strategies.len())
    }
}
