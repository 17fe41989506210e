//! `kinrow score`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::apart::keep_apart;
use super::args::{GameOrBook, MemoryLimit, Threads};
use super::table::{AnswerArgs, TableArgs};
use super::terminal::{Bar, note};
use super::watch::{ValueOnly, Watch};
use super::{WrongCall, show};
use crate::datasets::{AgentProgram, Format, Output, PageFile, Sheet, Trial, history_of};
use crate::units::Seconds;
use crate::{Book, Game};

const AGENT_PATIENCE: Seconds = Seconds(10.0);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A table of positions with chosen moves, predicted values or policies; with --agent, any table of positions, a game or a book
    #[arg(value_name = "FILE|GAME", required_unless_present = "agent")]
    subject: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    answers: AnswerArgs,
    /// Also report on each group of rows with one text in this column, and compare the groups
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Also write the report as a page, with charts and the worst mistakes as boards
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    /// Write each row with its verdict to a .csv, .jsonl, .parquet or .npz file
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// A program that reads a position a line, and prints a move a line
    #[arg(long, value_name = "COMMAND")]
    #[arg(conflicts_with = "AnswerArgs")]
    agent: Option<String>,
    /// How the agent is spoken to; `gomocup` is that of Gomoku's tournament engines
    #[arg(long, value_name = "NAME", default_value = "lines", requires = "agent")]
    protocol: Protocol,
    /// The time that a Gomocup engine is given for a move
    #[arg(long, value_name = "SECONDS", default_value = "1", requires = "protocol")]
    move_time: Seconds,
    /// Tell the agent the cells played so far, after each position
    #[arg(long, requires = "agent")]
    history: bool,
    /// Games that the agent plays on each side against each opponent
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u64,
    /// Seed of the opponents' choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Positions after which the search for a winning line against the agent gives up
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    max_positions: u64,
    /// The longest that a row is searched [default: no limit, but 2 beyond 64 cells], or that the agent may take for a move, after any --move-time [default: 10]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Seconds>,
    /// With --agent, the longest that kinrow searches a position [default: no limit, but 2 beyond 64 cells]
    #[arg(long, value_name = "SECONDS", requires = "agent")]
    search_timeout: Option<Seconds>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    values: ValueOnly,
    #[command(flatten)]
    memory: MemoryLimit,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Protocol {
    Lines,
    Gomocup,
}

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<()> {
    args.threads.set_globally()?;
    args.memory.checked()?;
    let table = args.subject.clone().filter(|path| args.agent.is_none() || is_table(path));
    let names_game = args.table.book.is_some() || args.subject.is_some() && table.is_none();
    if args.protocol == Protocol::Gomocup && args.table.game.is_none() && !names_game {
        args.table.game = Some("gomoku".parse()?);
    }
    match table {
        Some(file) => score_table(&file, &args, out),
        None => score_games(&args, out),
    }
}

/// If not, it names a game or a book.
fn is_table(path: &Path) -> bool {
    let is_book = path.extension().is_some_and(|end| end == "kinrow") || Book::open(path).is_ok();
    let is_game = path.to_str().is_some_and(|text| Game::named_or_read(text).is_ok());
    path == Path::new("-") || path.exists() && !path.is_dir() && !is_book && !is_game
}

impl Args {
    fn watch(&self, bar: Bar) -> Watch {
        let limit = match self.agent {
            Some(_) => (self.search_timeout, "--search-timeout"),
            None => (self.timeout, "--timeout"),
        };
        Watch::new(bar, limit, &self.memory).for_values(&self.values)
    }

    fn page(&self) -> crate::Result<Option<PageFile>> {
        self.out.as_ref().map(PageFile::create).transpose()
    }

    /// Writes the `page`, if there is one, and prints the report.
    fn report(
        &self,
        (sheet, json): (Sheet, serde_json::Value),
        page: Option<PageFile>,
        notes: &[String],
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        page.into_iter().try_for_each(|page| page.write(&sheet, notes))?;
        Ok(if self.json { show::json_line(&json, out) } else { write!(out, "{sheet}") }?)
    }

    fn start_agent(&self, game: Game, watch: &Watch) -> crate::Result<AgentProgram> {
        let (command, patience) = (self.agent.as_deref(), self.timeout.unwrap_or(AGENT_PATIENCE));
        let program = AgentProgram::start(command.unwrap_or_default(), patience.into())?;
        match self.protocol {
            Protocol::Lines => Ok(program.notation(self.table.notation.chosen())),
            Protocol::Gomocup => program.gomocup(game, self.move_time.into(), watch),
        }
    }
}

fn score_table(file: &Path, args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let rows = args.rows.as_deref();
    keep_apart(
        args.table.book.as_deref().into_iter().chain([file]),
        [("--rows", rows), ("--out", args.out.as_deref())],
    )?;
    let rows = rows.map(rows_file).transpose()?;
    let watch =
        args.watch(Bar::for_work(rows.is_some() || args.agent.is_some() || args.out.is_some()));
    let (page, hints) = (args.page()?, args.answers.hints().group_column(args.by.as_deref()));
    let (mut table, book) = args.table.open(file, hints.memory(args.memory.bytes()), &watch)?;
    let (oracle, mut notes) = (watch.oracle(&book), vec![table.to_string()]);
    let output = || rows.map(|(path, format)| Output::file(path, format)).transpose();
    let report = if args.agent.is_some() {
        let mut program = args.start_agent(book.game(), &watch)?;
        let ask = |position| match args.history {
            true => program.ask_with_history(position, &history_of(position)?, &watch),
            false => program.ask(position, &watch),
        };
        table.score_agent(ask, &oracle, output()?)
    } else {
        let answers = table.answers(&oracle)?;
        answers.sentences().for_each(|sentence| watch.bar.note(notes.push_mut(sentence)));
        match output()? {
            Some(output) => answers.score_rows(&oracle, output),
            None => answers.score(&oracle),
        }
    }?;
    drop(watch);
    report.sentences().for_each(|sentence| note(notes.push_mut(sentence)));
    let sheet = report.sheet(book.game(), args.table.notation.chosen());
    args.report((sheet, report.to_json()), page, &notes, out)
}

fn rows_file(path: &Path) -> Result<(&Path, Format), WrongCall> {
    let format = Format::of_path(path).filter(|&format| format != Format::Dot);
    let format = format
        .ok_or_else(|| WrongCall("--rows must end in .csv, .jsonl, .parquet or .npz".into()))?;
    Ok((path, format))
}

fn score_games(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    if args.rows.is_some() || args.by.is_some() || args.table.describes_a_table() {
        let problem = "--rows, --by and the flags that say how to read a table need one; name its file, or drop them";
        return Err(WrongCall(problem.into()).into());
    }
    let (watch, page) = (args.watch(Bar::catching_interrupts()), args.page()?);
    let book = match (&args.subject, args.table.given_book()?, args.table.game) {
        (None, Some(book), _) => book,
        (None, None, game) => Book::built_in(game.map_or_else(|| "3x3".parse(), Ok)?),
        (Some(text), None, None) => {
            GameOrBook::parse(&text.to_string_lossy()).map_err(WrongCall)?.open()?
        }
        _ => return Err(WrongCall("the game is given twice; drop --game and --book".into()).into()),
    };
    let (notation, mut program) =
        (args.table.notation.chosen(), args.start_agent(book.game(), &watch)?);
    let trial =
        Trial::default().games(args.games).seed(args.seed).max_positions(args.max_positions);
    let oracle = watch.oracle(&book);
    let report = if args.history || args.protocol == Protocol::Gomocup {
        trial.run_with_history(
            |position, cells| program.ask_with_history(position, cells, &watch),
            &oracle,
        )
    } else {
        trial.run(|position| program.ask(position, &watch), &oracle)
    }?;
    drop(oracle);
    drop(watch);
    args.report((report.sheet(book.game(), notation), report.to_json()), page, &[], out)
}
