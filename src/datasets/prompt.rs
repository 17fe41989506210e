//! The question that asks a language model for a move.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::history_of;
use crate::game::{Game, Player, Position};
use crate::support::error::{Error, IoContext, Result, quoted};
use crate::support::text::decoded;

/// In bytes. With its fields filled in, a row must still be one that `score` can read.
const LONGEST_TEMPLATE: usize = 100_000;

/// A game of the user's own with more of them is not told in a prompt.
const MOST_LISTED_SETS: usize = 500;

const USUAL: &str = "\
{rules}

{board}

You are {to_move}, and it is your move. The legal moves are {legal_moves}.
Find the best one. {answer_form}";

type Fill = fn(Position) -> String;

const FIELDS: [(&str, Fill); 7] = [
    ("board", drawing),
    ("position", |position| position.to_string()),
    ("history", |position| names(position.game(), history_of(position).unwrap_or_default(), " ")),
    ("rules", |position| rules(position.game())),
    ("to_move", |position| position.to_move().capital().into()),
    ("legal_moves", legal_moves),
    ("answer_form", answer_form),
];

/// A template for prompts. The default has the rules, the board and the form of the answer.
///
/// It is parsed from text with fields such as `{board}`, which `docs/export.md` lists.
///
/// ```
/// let prompt: kinrow::datasets::Prompt = "{to_move} moves in {position}. Use \\boxed{}.".parse()?;
/// let game: kinrow::Game = "3x3".parse()?;
/// assert_eq!(prompt.of(game.position("b2")?), "O moves in .../.x./.... Use \\boxed{}.");
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prompt {
    /// Each text, and the field after it.
    parts: Vec<(String, Option<Fill>)>,
}

impl Prompt {
    /// Reads a template from a text file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut text) = (path.as_ref(), String::new());
        let file = decoded(File::open(path).cannot("read", path)?, None);
        file.take(2 * LONGEST_TEMPLATE as u64).read_to_string(&mut text).cannot("read", path)?;
        text.replace("\r\n", "\n").replace('\r', "\n").trim_end().parse()
    }

    /// The prompt for a position. It is empty if the game is over.
    pub fn of(&self, position: Position) -> String {
        let parts = self.parts.iter().filter(|_| position.final_outcome().is_none());
        parts
            .map(|(text, fill)| text.clone() + &fill.map(|it| it(position)).unwrap_or_default())
            .collect()
    }
}

impl Default for Prompt {
    fn default() -> Self {
        USUAL.parse().expect("it has only known fields")
    }
}

impl FromStr for Prompt {
    type Err = Error;

    fn from_str(template: &str) -> Result<Self> {
        let refusal = |why: String| Err(Error::InvalidOptions(format!("the template {why}")));
        if template.len() > LONGEST_TEMPLATE {
            return refusal("is longer than 100 kB, the limit; shorten it".into());
        }
        let (mut parts, mut done, mut has_board) = (Vec::new(), 0, false);
        for (place, _) in template.match_indices('{') {
            let is_of_a_name = |letter: char| letter.is_ascii_alphabetic() || letter == '_';
            let rest = &template[place + 1..];
            let (name, after) =
                rest.split_at(rest.find(|it| !is_of_a_name(it)).unwrap_or(rest.len()));
            match FIELDS.iter().position(|(known, _)| *known == name) {
                _ if name.is_empty() || !after.starts_with('}') => {}
                Some(field) => {
                    parts.push((template[done..place].to_owned(), Some(FIELDS[field].1)));
                    (done, has_board) = (place + name.len() + 2, has_board || field < 3);
                }
                // As in `\boxed{move}`.
                None if template[..place].ends_with(is_of_a_name) => {}
                None => {
                    let known = FIELDS.map(|(name, _)| format!("{{{name}}}")).join(", ");
                    return refusal(format!(
                        "has the field {}, but there are only {known}",
                        quoted(name)
                    ));
                }
            }
        }
        if !has_board {
            return refusal(
                "does not show the position; add {board}, {position} or {history}".into(),
            );
        }
        parts.push((template[done..].to_owned(), None));
        Ok(Self { parts })
    }
}

fn names(game: Game, cells: impl IntoIterator<Item = usize>, gap: &str) -> String {
    Vec::from_iter(cells.into_iter().map(|cell| game.move_name(cell))).join(gap)
}

fn rules(game: Game) -> String {
    let mut text = game.describe();
    for side in Player::BOTH.into_iter().filter(|_| !game.is_built_in()) {
        let cell = |cell| game.cell_name(cell);
        let spell = |set: Vec<usize>| {
            format!("{{{}}}", Vec::from_iter(set.into_iter().map(cell)).join(" "))
        };
        let sets = Vec::from_iter(game.winning_sets(side).take(MOST_LISTED_SETS + 1).map(spell));
        if (1..=MOST_LISTED_SETS).contains(&sets.len()) {
            text += &format!("\nThe sets of {} are {}.", side.capital(), sets.join(" "));
        }
    }
    text
}

/// With the names of its layers, rows and columns.
fn drawing(position: Position) -> String {
    let (game, marks) = (position.game(), position.to_string().replace('/', "").to_uppercase());
    let label = |cell| match game.rules().gravity || !game.has_board() {
        true => game.move_name(cell),
        false => game.move_name(cell).trim_matches(char::is_numeric).to_owned(),
    };
    let (width, mut lines) = (label(game.cells() - 1).len(), Vec::new());
    let line = |head: String, fields: &mut dyn Iterator<Item = String>| {
        let gap = game.rows().to_string().len();
        fields.fold(format!("{head:>gap$}"), |line, field| format!("{line} {field:>width$}"))
    };
    for first in (0..game.cells()).step_by(game.columns()) {
        let ([layer, row, _], cells) = (game.coordinates(first), first..first + game.columns());
        lines.extend((game.layers() > 1 && row == 0).then(|| format!("Layer {}:", layer + 1)));
        // Where a move is a bare number, no other number should tempt.
        let is_numbered = game.has_board() && !game.rules().gravity;
        let head = if is_numbered { (game.rows() - row).to_string() } else { String::new() };
        lines.push(line(head, &mut marks[cells.clone()].chars().map(String::from)));
        lines.extend((row + 1 == game.rows()).then(|| line(String::new(), &mut cells.map(label))));
    }
    lines.join("\n")
}

fn legal_moves(position: Position) -> String {
    let (game, mut cells) = (position.game(), Vec::from_iter(position.moves()));
    cells.sort_by_key(|&cell| game.column_of(cell));
    names(game, cells, ", ")
}

fn answer_form(position: Position) -> String {
    let game = position.game();
    let meaning = match game.layers() {
        _ if !game.has_board() => "the number of a cell",
        _ if game.rules().gravity => "the number of a column",
        1 => "a column's letter and then a row's number",
        _ => "a layer's number, a column's letter and then a row's number",
    };
    format!("End your reply with the line \"Answer: MOVE\", where MOVE is {meaning}.")
}
