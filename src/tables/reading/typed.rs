//! Positions as people type them: one to a line, or a row to a line.

use std::io::Read;
use std::path::Path;

use super::parting::is_rule;
use super::record::could_be_marks;
use crate::game::{Game, Notation, Position};
use crate::support::error::{Error, Result};
use crate::support::text::{TextLines, as_typed};

const LONGEST_LINE: usize = 4096;

/// Reads UTF-8 or UTF-16 text that has a position to a line, or a row to a line. Positions that
/// are lists of moves are in `notation`.
///
/// `visit` gets each position, or why it is none, with the number of its first line, as soon as it
/// is read. Blank lines, `#` comments, rules between rows and a heading are skipped. `name` is what errors call the text.
pub fn read_typed_positions<E: From<Error>>(
    notation: Notation,
    game: Game,
    text: impl Read,
    name: &Path,
    mut visit: impl FnMut(usize, Result<Position>) -> Result<(), E>,
) -> Result<(), E> {
    let mut lines = TextLines::new(text, name, LONGEST_LINE);
    // The rows so far of a board that is drawn a row to a line, and the line on which it began.
    let mut drawn: Option<(usize, String)> = None;
    let is_mark =
        |letter: &char| "xoXO.-_".contains(*letter) || *letter == '#' && game.has_blocked_cells();
    let marks_in = |text: &str| text.chars().filter(is_mark).count();
    let is_row = |text: &str| marks_in(text) == game.columns() && !text.contains(char::is_numeric);
    let is_board =
        |text: &str, len| could_be_marks(text, len) && (len == game.cells() || is_row(text));
    // Whether the last line was a row of a drawing, or a rule within one.
    let mut is_in_drawing = false;
    while let Some((number, line)) = lines.next_line()? {
        let line = as_typed(&line);
        let text = bare(&line);
        let is_row = is_row(text);
        if is_in_drawing && is_rule(text) && !is_row {
            continue;
        }
        is_in_drawing = is_row && game.columns() < game.cells();
        if let Some((first, rows)) = drawn.take_if(|_| !is_row && !text.is_empty()) {
            visit(first, game.position(&rows))?;
        }
        let is_comment = text.starts_with('#')
            && ![game.cells(), game.columns()].iter().any(|&len| is_board(text, len));
        if text.is_empty() || is_comment || ["position", "board"].contains(&&*text.to_lowercase()) {
            continue;
        }
        let (first, text) =
            drawn.take().map_or((number, text.into()), |(first, rows)| (first, rows + "/" + text));
        if is_row && marks_in(&text) < game.cells() {
            drawn = Some((first, text));
        } else {
            visit(first, notation.read_position(game, &text))?;
        }
    }
    drawn.map_or(Ok(()), |(first, rows)| visit(first, game.position(&rows)))
}

/// A line without the padding and quotes that a spreadsheet adds.
fn bare(line: &str) -> &str {
    line.trim_matches(|letter: char| letter.is_whitespace() || "\u{feff}\"',;".contains(letter))
}
