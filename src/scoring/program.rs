//! An agent in another process: it reads a position a line, and prints a cell a line, or it speaks
//! [Gomocup's protocol](super::gomocup).

use std::fmt::Display;
use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use crate::game::{Notation, Position};
use crate::support::error::{Error, Result, quoted};
use crate::support::progress::Progress;
use crate::support::setting::Setting;
use crate::support::text::spaced;
use crate::support::units::Seconds;

const LONGEST_ANSWER: usize = 4096;

/// How often a wait looks whether the user wants to stop.
const PULSE: Duration = Duration::from_millis(10);

/// An agent that runs as a program of its own, for a [`Trial`](super::Trial). Dropping it ends it.
#[derive(Debug)]
pub struct AgentProgram {
    child: Child,
    /// Threads do the reading and writing, so that a program that stalls cannot stall us.
    questions: Option<Sender<String>>,
    answers: Receiver<String>,
    pub(crate) patience: Duration,
    notation: Notation,
    /// Once it speaks Gomocup's protocol, the time for a move.
    pub(super) move_time: Option<Duration>,
}

impl AgentProgram {
    /// `command` is split into words as a shell would, but no shell runs it. The program reads a
    /// position a line, and must print a cell a line within `patience`.
    pub fn start(command: &str, patience: Duration) -> Result<Self> {
        let words = if Path::new(command).is_file() {
            Some(vec![command.into()])
        } else {
            shlex::split(command)
        };
        let Some((program, args)) = words.as_deref().and_then(<[String]>::split_first) else {
            return Err(Error::InvalidOptions(
                "the agent's command is empty or has an open quote; give one that can be run"
                    .into(),
            ));
        };
        let mut command = Command::new(program);
        command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .env("PYTHONUNBUFFERED", "1");
        // In a group of its own, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|why| {
            let remedy = "give its path or its interpreter, as in './agent' or 'python agent.py'";
            Error::Agent(format!("cannot start the agent {}: {why}; {remedy}", quoted(program)))
        })?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
        let ((questions, asked), (answered, answers)) = (channel::<String>(), sync_channel(1));
        std::thread::spawn(move || {
            asked.iter().try_for_each(|line| input.write_all(line.as_bytes()))
        });
        std::thread::spawn(move || {
            let (mut output, mut after_cr) = (BufReader::new(output), false);
            let next_line = || {
                let mut line = Vec::new();
                let mut bytes = output.by_ref().bytes().take(LONGEST_ANSWER).map_while(Result::ok);
                // Gomocup allows a line to end in CR alone.
                let is_end = |byte: &u8| b"\r\n".contains(byte);
                let is_rest_of_end = |byte: &u8| std::mem::take(&mut after_cr) && *byte == b'\n';
                let end = bytes
                    .by_ref()
                    .skip_while(is_rest_of_end)
                    .inspect(|&byte| line.push(byte))
                    .find(is_end);
                after_cr = end == Some(b'\r');
                line.first()?;
                Some(String::from_utf8_lossy(&line).into_owned())
            };
            std::iter::from_fn(next_line).try_for_each(|line| answered.send(line))
        });
        Ok(Self {
            child,
            questions: Some(questions),
            answers,
            patience,
            notation: Notation::default(),
            move_time: None,
        })
    }

    /// How its answers are read. By default a bare number is a cell, counted from 0.
    #[must_use]
    pub fn notation(mut self, notation: Notation) -> Self {
        self.notation = notation;
        self
    }

    /// The cell that it answers a position with.
    pub fn ask(&mut self, position: Position, progress: &dyn Progress) -> Result<usize> {
        self.ask_with_history(position, &[], progress)
    }

    /// Its answer when told the cells played so far after the position: `xo./.x./... 0 1 4`.
    pub fn ask_with_history(
        &mut self,
        position: Position,
        cells: &[usize],
        progress: &dyn Progress,
    ) -> Result<usize> {
        if self.move_time.is_some() {
            return self.ask_engine(position, cells, progress);
        }
        self.send(format!("{position} {}", spaced(cells.iter().copied())).trim_end());
        let text = self.receive(&position, Instant::now(), progress)?;
        let problem = match (text.parse(), self.notation.read_move(position, &text)) {
            // The trial judges a plain number.
            (Ok(cell), _) if self.notation == Notation::default() => return Ok(cell),
            (_, Ok(cell)) => return Ok(cell),
            (_, Err(Error::IllegalMove(why))) => format!("made an illegal move: {why}"),
            _ => format!(
                "answered {position} with {}; print only a cell's number or another move, and all else to standard error",
                quoted(&text)
            ),
        };
        Err(Error::Agent(format!("the agent {problem}")))
    }

    /// If the program has gone, its output ends too, which [`Self::receive`] notices.
    pub(crate) fn send(&self, line: &str) {
        let end = if self.move_time.is_some() { "\r\n" } else { "\n" };
        let _ = self.questions.as_ref().map(|questions| questions.send(format!("{line}{end}")));
    }

    /// Its next line, as part of the answer to a `question` that was `asked` then.
    pub(crate) fn receive(
        &mut self,
        question: &dyn Display,
        asked: Instant,
        progress: &dyn Progress,
    ) -> Result<String> {
        let patience = self.patience.saturating_add(self.move_time.unwrap_or_default());
        while let Some(left) = patience.checked_sub(asked.elapsed()) {
            progress.step(0)?;
            match self.answers.recv_timeout(PULSE.min(left)) {
                Ok(line) => return Ok(line.trim_start_matches('\u{feff}').trim().into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let how = self
                        .wait_a_moment()
                        .map_or("closed its output".into(), |status| format!("ended ({status})"));
                    return Err(Error::Agent(format!(
                        "the agent {how} instead of answering {question}; it must answer every line until its input ends"
                    )));
                }
            }
        }
        let problem = format!(
            "the agent did not answer {question} within {}; flush its output after each line",
            Seconds(patience.as_secs_f64())
        );
        Err(Error::NeedsSetting { problem, setting: Setting::AgentTimeout })
    }

    pub(crate) fn kill(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    fn wait_a_moment(&mut self) -> Option<std::process::ExitStatus> {
        (0..50).find_map(|_| {
            self.child.try_wait().ok().flatten().or_else(|| {
                std::thread::sleep(Duration::from_millis(10));
                None
            })
        })
    }
}

impl Drop for AgentProgram {
    fn drop(&mut self) {
        self.move_time.iter().for_each(|_| self.send("END"));
        // The end of its input asks it to leave.
        self.questions = None;
        if self.wait_a_moment().is_none() {
            self.kill();
        }
    }
}
