//! A solver in another process, which reads a position a line and prints a result a line.

use std::time::{Duration, Instant};

use crate::datasets::{AgentProgram, history_of};
use crate::game::{Game, Notation, Outcome, Position, Value};
use crate::strategies::{Known, Search, Strategy};
use crate::support::error::{Error, Result, quoted};
use crate::support::progress::Progress;

/// For its start, which is not timed.
const PATIENCE: Duration = Duration::from_secs(60);

/// How a solver in another program is spoken to. `docs/strategies.md` has both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// It reads `xo./.x./... a3 b3 b2`, and prints `loss 4`.
    #[default]
    Lines,
    /// As Pascal Pons's solver of Connect Four: it reads `4453`, and prints a score.
    Pons,
}

impl Protocol {
    /// Every protocol.
    pub const ALL: &[Self] = &[Self::Lines, Self::Pons];

    /// `lines` or `pons`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Pons => "pons",
        }
    }

    fn question(self, position: Position) -> Result<String> {
        let moves = Notation::default().spell_moves(position.game(), &history_of(position)?);
        Ok(if self == Self::Pons { moves } else { format!("{position} {moves}").trim_end().into() })
    }

    /// The result in a `reply` to `question`, and the nodes that it reports.
    pub(crate) fn read(
        self,
        reply: &str,
        question: &str,
        position: Position,
    ) -> Option<(Known, u64)> {
        if self == Self::Lines {
            let (result, nodes) = reply.split_once("nodes").unwrap_or((reply, "0"));
            return result.parse().ok().zip(nodes.trim_matches([' ', '=', ':']).parse().ok());
        }
        let echoed =
            reply.strip_prefix(question).filter(|rest| rest.starts_with(char::is_whitespace));
        let mut words = echoed.unwrap_or(reply).split_whitespace();
        let score: i16 = words.next()?.parse().ok()?;
        let (ply, cells) = (position.ply(), position.game().cells());
        // The score is one more than the stones that the winner has to spare.
        let latest = (cells + 2).checked_sub(2 * usize::from(score.unsigned_abs()))?;
        let outcome = match score {
            0 => Outcome::new(Value::Draw, cells - ply),
            1.. => Outcome::new(Value::Win, latest.checked_sub(ply + 1)? / 2 * 2 + 1),
            _ => Outcome::new(Value::Loss, latest.checked_sub(ply)? / 2 * 2),
        };
        Some((outcome.into(), words.next().map_or(Some(0), |nodes| nodes.parse().ok())?))
    }
}

pub(super) struct SolverProgram {
    command: String,
    protocol: Protocol,
    running: AgentProgram,
}

impl SolverProgram {
    pub fn start(
        game: Game,
        command: &str,
        protocol: Protocol,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let is_plain = game.is_built_in()
            && game.layers() == 1
            && game.rules() == crate::game::Rules { gravity: true, ..Default::default() };
        if protocol == Protocol::Pons && !(is_plain && game.columns() < 10) {
            let problem = format!(
                "the protocol `pons` is for Connect Four on up to nine columns, not {game}; use `lines`"
            );
            return Err(Error::InvalidOptions(problem));
        }
        let running = AgentProgram::start(command, PATIENCE)?;
        let mut program = Self { command: command.into(), protocol, running };
        // Its answer to a last move shows that it is ready, and teaches it nothing.
        let mut random = fastrand::Rng::with_seed(0);
        let next = |position: &Position| {
            let child = position.after(position.legal_cells().pick(&mut random)?);
            child.final_outcome().is_none().then_some(child)
        };
        let late = std::iter::successors(Some(game.start()), next).take(game.cells()).last();
        program.ask(late.unwrap_or(game.start()), progress)?;
        program.running.patience = Duration::MAX;
        Ok(program)
    }

    fn ask(&mut self, position: Position, progress: &dyn Progress) -> Result<(Known, u64)> {
        let question = self.protocol.question(position)?;
        self.running.send(&question);
        let reply = self.running.receive(&position, Instant::now(), progress)?;
        self.protocol.read(&reply, &question, position).ok_or_else(|| {
            let form = match self.protocol {
                Protocol::Lines => "win, draw or loss, then perhaps the distance and `nodes N`",
                Protocol::Pons => "the score",
            };
            let (command, reply) = (quoted(&self.command), quoted(&reply));
            Error::Agent(format!("{command} answered {position} with {reply}; print only {form}, and all else to standard error"))
        })
    }
}

impl Progress for Search<'_> {
    fn should_stop(&self) -> bool {
        self.check().is_err()
    }
}

impl Strategy for SolverProgram {
    fn solve(&mut self, position: Position, search: &mut Search) -> Result<Known> {
        if let Some(end) = position.final_outcome() {
            return Ok(end.into());
        }
        search.check()?;
        match self.ask(position, search) {
            Ok((known, nodes)) => {
                search.add_nodes(nodes);
                Ok(known)
            }
            Err(Error::Stopped) => {
                // Its late answer must not pass for that to the next position.
                self.running.kill();
                if let Err(Error::LimitReached) = search.check() {
                    *self = Self::start(position.game(), &self.command, self.protocol, &())?;
                }
                Err(search.check().err().unwrap_or(Error::Stopped))
            }
            Err(error) => Err(error),
        }
    }
}
