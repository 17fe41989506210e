//! The columns that could hold an agent's moves. A poor agent's moves are often illegal, so
//! legality alone must not rule a column out: the truth beside it would be scored in its place.

use std::collections::HashSet;

use super::header::{self, TURN_NAMES};
use super::moves::{Place, Way};
use super::record::Record;
use super::table::PositionTable;
use crate::game::{Cells, MoveStyle, Notation, Position};
use crate::support::error::{Error, Result};

/// The last word of a name for moves, as in `model_move`.
const MOVE_WORDS: [&str; 4] = ["move", "action", "decision", "choice"];
/// A word of a name for what an agent says, whatever that is.
const ANSWER_WORDS: [&str; 12] = [
    "model",
    "agent",
    "answer",
    "response",
    "reply",
    "output",
    "completion",
    "guess",
    "pred",
    "predicted",
    "prediction",
    "llm",
];
/// A word of a name for what should have been played.
const TRUTH_WORDS: [&str; 7] = ["best", "optimal", "correct", "true", "expected", "gold", "target"];
/// The last word of a name for small numbers that are no moves.
const OTHER_WORDS: [&str; 28] = [
    "ply",
    "id",
    "index",
    "no",
    "number",
    "num",
    "count",
    "size",
    "distance",
    "depth",
    "value",
    "score",
    "result",
    "outcome",
    "winner",
    "game",
    "round",
    "step",
    "seed",
    "time",
    "seconds",
    "tokens",
    "moves",
    "history",
    "prompt",
    "question",
    "instruction",
    "instructions",
];

/// What speaks for a column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likelihood {
    /// Nothing rules it out.
    Possible,
    /// Nearly all its moves are legal, or they are in what is called a reply.
    Legal,
    Named,
}

/// Whether a name has one of `words`.
fn has_word(name: &str, words: &[&str]) -> bool {
    header::plain(name).split(|it: char| !it.is_alphabetic()).any(|word| words.contains(&word))
}

pub(crate) fn is_named_as_the_truth(name: &str) -> bool {
    has_word(name, &TRUTH_WORDS) && !has_word(name, &ANSWER_WORDS)
}

pub(crate) fn is_named_as_an_answer(name: &str) -> bool {
    has_word(name, &ANSWER_WORDS)
        && !is_named_as_another_thing(name, &["value", "score", "result", "outcome", "winner"])
}

/// `except` are words that do not count.
fn is_named_as_another_thing(name: &str, except: &[&str]) -> bool {
    let name = header::plain(name);
    let words =
        Vec::from_iter(name.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()));
    match words[..] {
        ["move" | "action" | "cell", "id" | "index"] => false,
        ["last" | "prev" | "previous" | "n" | "num", ..] => true,
        [word @ ("cell" | "action")] => name != word,
        [.., last] => {
            OTHER_WORDS.contains(&last) && !except.contains(&last) || TURN_NAMES.contains(&&*name)
        }
        [] => false,
    }
}

impl PositionTable {
    /// The place that the hints name, or else all that could hold the moves, the likeliest first.
    /// `taken` are columns that hold other answers.
    pub(crate) fn move_candidates(&self, taken: &[usize]) -> Result<Vec<(Likelihood, Place)>> {
        let (header, has_gravity) = (&self.schema.header, self.game().rules().gravity);
        if self.hints.notation.style == Some(MoveStyle::Column) && !has_gravity {
            return Err(Error::InvalidOptions(format!(
                "a column is no move in {}, which has no gravity; change the game or the style",
                self.game()
            )));
        }
        if let Some(given) = &self.hints.move_column {
            let column = |name| header.column(name, "the moves");
            let place = match (column(given), given.split_once(',')) {
                (Err(_), Some((row, second))) => {
                    Place { column: column(row)?, second: Some(column(second)?) }
                }
                (one, _) => Place { column: one?, second: None },
            };
            return Ok(vec![(Likelihood::Named, place)]);
        }
        let name = |column: usize| header.names.get(column).map_or("", String::as_str);
        let with_its_column = |row| {
            let stem = header::plain(name(row)).strip_suffix("row")?.to_owned();
            let second = header.named(&[&format!("{stem}col"), &format!("{stem}column")])?;
            Some(Place { column: row, second: Some(second) })
        };
        let pairs = Vec::from_iter((0..self.schema.width).filter_map(with_its_column));
        let is_free = |column: &usize| {
            ![taken, &self.schema.columns].concat().contains(column)
                && !pairs.iter().any(|pair| pair.columns().any(|it| it == *column))
        };
        let singles =
            (0..self.schema.width).filter(is_free).map(|column| Place { column, second: None });
        let places = pairs.iter().copied().chain(singles);
        let places =
            Vec::from_iter(places.filter(|it| !is_named_as_another_thing(name(it.column), &[])));
        let is_named = |place: Place| {
            let name = header::plain(name(place.column));
            place.second.is_some()
                || MOVE_WORDS.iter().any(|word| name.ends_with(word))
                || name == "cell"
                || has_gravity && ["column", "col"].contains(&&*name)
        };
        // Beside the truth, even a column that is always 4 or all prose is more likely the agent's.
        let has_truth = places.iter().any(|it| is_named_as_the_truth(name(it.column)));
        let has_a_name = places.iter().any(|&place| is_named(place));
        let may_be_prose = has_truth || !has_a_name && header.named(&["value"]).is_some();
        // A plain `move` beside prose was most likely taken from it.
        let has_own_moves =
            places.iter().any(|&it| is_named(it) && !is_named_as_the_truth(name(it.column)));
        let rows = self.unfinished(&self.schema);
        let judge = |place: Place| {
            let ways = self.ways(place, &rows, !has_own_moves || is_named(place));
            let any = |test: &dyn Fn(&Way) -> bool| ways.iter().any(test);
            let is_readable = rows.is_empty() || any(&|way| way.readable() > 0);
            let is_an_answer = is_named_as_an_answer(name(place.column));
            let fewest = if has_truth || is_an_answer { 1 } else { self.many_moves(rows.len()) };
            let is_possible = any(&|way| self.could_be_moves(way, &rows, fewest));
            let likelihood = match () {
                () if is_named(place) && is_readable => Likelihood::Named,
                () if any(&|way| self.are_legal(way)) && (is_possible || !has_a_name) => {
                    Likelihood::Legal
                }
                () if is_an_answer && is_readable && self.hints.move_pattern.is_some() => {
                    Likelihood::Legal
                }
                () if is_possible && is_an_answer && any(&|way| way.moves.has_prose) => {
                    Likelihood::Legal
                }
                () if is_possible || is_named(place) || may_be_prose && is_an_answer => {
                    Likelihood::Possible
                }
                () if !has_own_moves && self.mentions_moves(place.column, &rows) => {
                    Likelihood::Possible
                }
                () => return None,
            };
            Some((likelihood, place))
        };
        let mut found = Vec::from_iter(places.into_iter().filter_map(judge));
        found.sort_by_key(|&(likelihood, _)| std::cmp::Reverse(likelihood));
        Ok(found)
    }

    /// As many different moves as a column of so many rows has, unless it holds something else.
    fn many_moves(&self, rows: usize) -> usize {
        (self.game().start().moves().count().min(rows) / 2 + 1).max(3)
    }

    fn are_legal(&self, way: &Way) -> bool {
        let (game, columns) = (self.game(), self.game().all_columns());
        let used = HashSet::<_>::from_iter(
            way.choices.iter().filter_map(|it| it.cell()).map(|cell| game.column_of(cell)),
        );
        // Under gravity any column of small numbers, such as a class, is legal nearly everywhere.
        let is_a_column = way.moves.notation.style == Some(MoveStyle::Column);
        10 * way.legal > 9 * way.choices.len() && (!is_a_column || 2 * used.len() > columns)
    }

    /// Whether most fields are prose with a move in it, and the last such move varies.
    fn mentions_moves(&self, column: usize, rows: &[(&Record, Position)]) -> bool {
        let (game, all) = (self.game(), Cells::below(self.game().cells()));
        let last_move = |&(row, _): &(&Record, Position)| {
            let text = Some(row.field(column)).filter(|it| it.contains(char::is_alphabetic))?;
            let words = text.rsplit(|it: char| !it.is_alphanumeric()).filter(|it| it.len() <= 3);
            words
                .filter(|it| it.contains(char::is_numeric))
                .find_map(|word| Notation::default().choice_among(game, all, word).cell())
        };
        let cells = Vec::from_iter(rows.iter().filter_map(last_move));
        2 * cells.len() > rows.len()
            && HashSet::<_>::from_iter(&cells).len() >= self.many_moves(rows.len())
    }

    /// Whether most fields name a cell, `fewest` different ones, and do not just count rows or plies.
    fn could_be_moves(&self, way: &Way, rows: &[(&Record, Position)], fewest: usize) -> bool {
        let all = Cells::below(self.game().cells());
        let named = |((_, at), taken): (&(&Record, Position), _)| {
            Some((way.moves.among(all, taken)?, at.ply()))
        };
        let cells = Vec::from_iter(rows.iter().zip(&*way.taken).filter_map(named));
        let different = HashSet::<_>::from_iter(cells.iter().map(|&(cell, _)| cell)).len();
        let leads =
            HashSet::<_>::from_iter(cells.iter().map(|&(cell, ply)| cell.wrapping_sub(ply)));
        let is_a_count =
            different > 2 && (leads.len() == 1 || cells.is_sorted_by_key(|&(cell, _)| cell));
        // A language model often rambles.
        let quarters = if way.moves.has_prose { 1 } else { 3 };
        4 * cells.len() >= quarters * rows.len() && different >= fewest && !is_a_count
    }
}
