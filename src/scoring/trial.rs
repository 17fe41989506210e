//! Plays an agent, and searches for a game that beats it.

use super::chances::{Estimate, Matches};
use super::policy::{Policy, PolicyReport, Weights};
use super::referee::{Referee, value_for};
use super::report::{AgentReport, Results, SideReport, Verdict};
use crate::datasets::Play;
use crate::datasets::{mix, random_for};
use crate::game::{Balanced, Player, Position, Value};
use crate::oracle::{Detail, Oracle};
use crate::support::error::{Error, Result};
use crate::support::tasks;

/// Plays an agent on both sides, against perfect and against random play, and then tries every
/// line against it.
///
/// ```
/// use kinrow::datasets::{Trial, Verdict};
/// use kinrow::{Book, Oracle};
///
/// let book = Book::empty("3x3".parse()?);
/// let first_empty_cell = |position: kinrow::Position| Ok(position.moves().next().unwrap());
/// let report = Trial::default().games(10).run(first_empty_cell, &Oracle::new(&book))?;
/// assert!(matches!(report.sides[0].verdict, Verdict::Beaten(..)));
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Trial {
    games: u64,
    seed: u64,
    max_positions: u64,
}

impl Default for Trial {
    fn default() -> Self {
        Self { games: 100, seed: 0, max_positions: 1_000_000 }
    }
}

impl Trial {
    /// The games on each side against each opponent. The default is 100.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// The seed of the opponents' choices. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The positions after which one side's search for a lost game gives up, and the most
    /// boards of a game in which a policy's chances are exact. The default is a million.
    pub fn max_positions(self, max_positions: u64) -> Self {
        Self { max_positions, ..self }
    }

    /// `agent` answers an unfinished position with a cell, always on the calling thread. An
    /// illegal one ends the trial with [`Error::Agent`].
    pub fn run(
        self,
        mut agent: impl FnMut(Position) -> Result<usize>,
        oracle: &Oracle,
    ) -> Result<AgentReport> {
        self.try_sides(Referee::new(&mut |position, _| agent(position), false, oracle)?)
    }

    /// Tries an agent that is also told the cells played so far, from the start of the game.
    ///
    /// Its answers may depend on their order, so the search for a lost game tries every order.
    pub fn run_with_history(
        self,
        mut agent: impl FnMut(Position, &[usize]) -> Result<usize>,
        oracle: &Oracle,
    ) -> Result<AgentReport> {
        self.try_sides(Referee::new(&mut agent, true, oracle)?)
    }

    /// Scores a policy in every position that it can meet, and gives its exact chances. In a game
    /// with more boards than [`Self::max_positions`], both come from [`Self::games`] seeded games.
    ///
    /// `policy` gets a batch of unfinished positions, always on the calling thread. For each in turn
    /// it returns a probability for every cell or, under gravity, for every column. Numbers in
    /// proportion to them will do. Anything else ends the trial with [`Error::Agent`].
    ///
    /// ```
    /// use kinrow::{Book, Oracle, Position, datasets::Trial};
    ///
    /// let book = Book::empty("3x3".parse()?);
    /// let uniform = |batch: &[Position]| Ok(vec![1.0; 9 * batch.len()]);
    /// let [as_x, _] = Trial::default().run_policy(uniform, &Oracle::new(&book))?.chances;
    /// assert!((as_x.unwrap().against_random.win - 737.0 / 1260.0).abs() < 1e-12);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn run_policy(
        self,
        mut policy: impl FnMut(&[Position]) -> Result<Vec<f64>>,
        oracle: &Oracle,
    ) -> Result<PolicyReport> {
        let start = oracle.start();
        let all_boards =
            |balanced: Balanced| (0..=start.game().cells()).map(|ply| balanced.count(ply)).sum();
        let boards =
            if start.game().is_large() { u128::MAX } else { all_boards(Balanced::after(start)) };
        let is_exact = boards <= u128::from(self.max_positions);
        if !is_exact && self.games == 0 {
            let problem = "the game is too large for exact chances, so play at least one game";
            return Err(Error::InvalidOptions(problem.into()));
        }
        let moves = self.games.saturating_mul(2 * start.game().cells() as u64);
        let positions = if is_exact { boards as u64 } else { moves };
        oracle.expect(1000.0 * positions as f64)?;
        let mut report = PolicyReport::default();
        for side in Player::BOTH {
            oracle.progress.begin("playing", positions);
            let random = random_for(self.seed, side as u64);
            let estimate = (!is_exact).then_some(Estimate { games: self.games, random });
            let chances = Matches::new(side, estimate, oracle).play(|positions| {
                let policies = policies_from(&policy(positions)?, positions)?;
                let weigh = |(policy, &position)| {
                    Ok(Weights::of(policy, &oracle.probe_row(position, None, Detail::Values)?))
                };
                let weights = tasks::try_map(policies.iter().zip(positions), weigh)?;
                positions
                    .iter()
                    .zip(weights)
                    .for_each(|(&position, weights)| report.add(position, weights));
                Ok(Some(policies))
            })?;
            report.chances[side as usize] = chances;
        }
        Ok(report)
    }

    fn try_sides(self, mut referee: Referee) -> Result<AgentReport> {
        referee.oracle.expect(1000.0 * self.games as f64)?;
        let sides =
            [self.try_side(Player::X, &mut referee)?, self.try_side(Player::O, &mut referee)?];
        Ok(referee.report(sides))
    }

    fn try_side(self, side: Player, referee: &mut Referee) -> Result<SideReport> {
        let (oracle, mut results, mut lost) = (referee.oracle, [Results::default(); 2], None);
        oracle.progress.begin("playing", self.games.saturating_mul(2));
        let opponents = [Play::PERFECT, Play::RANDOM].into_iter().zip(&mut results);
        for (number, (opponent, results)) in (0..).zip(opponents) {
            for game in 0..self.games {
                let random = random_for(mix([self.seed, side as u64, number]), game);
                let (cells, end) = referee.play(side, opponent, random)?;
                match end.final_outcome().map(|outcome| value_for(side, end, outcome.value())) {
                    None => results.unknown += 1,
                    Some(Value::Win) => results.wins += 1,
                    Some(Value::Draw) => results.draws += 1,
                    Some(Value::Loss) => {
                        results.losses += 1;
                        lost.get_or_insert(Verdict::Beaten(cells, end));
                    }
                }
            }
        }
        let start = oracle.start();
        let verdict = match referee.attack(side, self.max_positions)? {
            beaten @ Verdict::Beaten(..) => beaten,
            other => lost.unwrap_or(other),
        };
        let best_possible = oracle.value(&start)?.map(|value| value_for(side, start, value));
        let [against_perfect, against_random] = results;
        Ok(SideReport { side, best_possible, against_perfect, against_random, verdict })
    }
}

/// Cuts the numbers that a policy has returned into a row for each position.
fn policies_from(numbers: &[f64], positions: &[Position]) -> Result<Vec<Policy>> {
    let (game, width) = (positions[0].game(), numbers.len() / positions.len());
    if width * positions.len() != numbers.len() || !Policy::fits(game, width) {
        return Err(Error::Agent(format!(
            "the policy gave {} numbers for {} position(s); give each {}",
            numbers.len(),
            positions.len(),
            Policy::widths(game)
        )));
    }
    let policy = |(&position, weights)| {
        Policy::new(position, weights).map_err(|fault| {
            Error::Agent(format!("the policy for {position} {fault}; give probabilities"))
        })
    };
    positions.iter().zip(numbers.chunks(width)).map(policy).collect()
}
