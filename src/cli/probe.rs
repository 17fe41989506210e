//! `kinrow probe`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::apart::{check_figure_call, keep_apart};
use super::args::NotationArgs;
use super::terminal::{Bar, note};
use super::watch::OracleArgs;
use super::{args, input, show};
use crate::units::grouped;
use crate::{DiagramFile, Notation, Oracle, PartialAnswer, Position};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A book.kinrow, the folder that holds it, `connect4` for the book that comes with kinrow, or a large game such as `gomoku`
    book: PathBuf,
    /// Positions such as xo./.x./..., or as moves: "b2 a1", 4453 [default: one a line from standard input]
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Also find perfect play to the end of the game
    #[arg(long)]
    line: bool,
    /// Also draw the position, with its moves' values, as a figure
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    notation: NotationArgs,
    #[command(flatten)]
    limits: OracleArgs,
}

struct Probed {
    answer: PartialAnswer,
    /// If it was asked for, the line of play, unless that is unknown.
    line: Option<Option<Vec<usize>>>,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<()> {
    keep_apart([&*args.book], [("--svg", args.svg.as_deref())])?;
    check_figure_call(args.svg.as_deref(), args.positions.len() == 1 && args.positions != ["-"])?;
    let book = args::open_book(&args.book)?;
    let watch = args.limits.watch(Bar::for_work(args.svg.is_some()))?;
    let oracle = watch.oracle(&book).threads(rayon::current_num_threads());
    let (mut asked, mut unknown) = (0_u64, 0_u64);
    let notation = args.notation.chosen();
    let result = input::for_each_position(book.game(), notation, &args.positions, |position| {
        let diagram = args.svg.as_ref().map(DiagramFile::create).transpose()?;
        let probed = Probed::by(&oracle, position, args.line)?;
        (asked, unknown) = (asked + 1, unknown + u64::from(!probed.is_complete()));
        if args.json {
            show::json_line(&probed.to_json(), out)?
        } else {
            probed.write(notation, out)?
        }
        // A program on the other end of a pipe may wait for this answer before it asks again.
        out.flush()?;
        Ok(diagram.map_or(Ok(()), |file| file.write(&probed.answer, notation))?)
    });
    if unknown > 0 {
        let [unknown, asked] = [unknown, asked].map(grouped);
        note(format!(
            "{unknown} of {asked} answers are partly or wholly unknown; a longer --timeout may settle them."
        ));
    }
    result
}

impl Probed {
    fn by(oracle: &Oracle, position: Position, with_line: bool) -> crate::Result<Self> {
        if !with_line {
            return Ok(Self { answer: oracle.probe(position)?, line: None });
        }
        let (answer, line) = oracle.probe_with_line(position)?;
        Ok(Self { answer, line: Some(line) })
    }

    fn is_complete(&self) -> bool {
        self.answer.is_complete() && self.line != Some(None)
    }

    fn to_json(&self) -> serde_json::Value {
        let mut object = self.answer.to_json();
        if let Some(line) = &self.line {
            let first = line.iter().flatten().next().copied();
            object["best_move"] = first.or(self.answer.best_move()).into();
            object["line"] = line.clone().into();
        }
        object
    }

    fn write(&self, notation: Notation, out: &mut dyn Write) -> io::Result<()> {
        let Self { answer, line } = self;
        let position = answer.position();
        writeln!(out, "{position}  {answer}")?;
        show::board(answer, notation, out)?;
        let named = |cell| notation.describe(position.game(), cell);
        let best = Vec::from_iter(answer.perfect_moves().map(named));
        if !best.is_empty() {
            // Three columns fill a line of 80 characters.
            let to_a_line = if position.game().rules().gravity { 3 } else { best.len() };
            let lines = Vec::from_iter(best.chunks(to_a_line).map(|moves| moves.join(" or ")));
            writeln!(out, "Perfect play: {}", lines.join("\n           or "))?;
        }
        if let Some(line) = line {
            show::line_of_play(position.game(), notation, line.as_deref(), out)?;
        }
        writeln!(out)
    }
}
