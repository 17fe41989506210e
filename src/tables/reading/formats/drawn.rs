//! Boards that are drawn over several lines. Each becomes a row with one field, and so does a
//! drawing of another size, which is then counted as invalid.
//!
//! ```text
//! Game 7          a note: it ends a board
//! X | O | .       a row: it has a mark for each column, and most are the file's marks
//! ---------       a rule: it is passed over
//! . | X | .
//! ```

use std::collections::HashMap;

use super::Visit;
use crate::game::Game;
use crate::support::error::Result;
use crate::tables::reading::input::Input;
use crate::tables::reading::marks::{commonest, plain};
use crate::tables::reading::parting::{drawn_row, is_rule};

/// Of the drawings of another size that are looked for.
const WIDEST: usize = 20;
/// A longer run of rows is passed on in parts.
const MOST_ROWS: usize = 1000;

/// What the rows of a file's drawings look like.
#[derive(Clone, Debug)]
pub(in crate::tables::reading) struct Drawing {
    game: Game,
    marks: Vec<String>,
    /// Whether empty cells show their numbers: `X|2|3`.
    has_numbers: bool,
    /// Whether most boards stand alone. If not, they are told apart by counting their rows.
    are_parted: bool,
    /// The lines that a row takes: 1, or 3 where it has one without stones above and below it.
    height: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Row,
    RowOfAnotherWidth,
    Rule,
    Empty,
    Note,
}

impl Drawing {
    /// `None` unless the opening has enough rows for a board, and they are not just a few strays.
    pub(super) fn of(opening: &[String], game: Game) -> Option<Self> {
        let (mut counts, mut has_numbers) = (HashMap::new(), false);
        let lines = opening.iter().filter(|line| !is_rule(line));
        for row in lines.filter_map(|line| drawn_row(line, game.columns())) {
            let marks = Vec::from_iter(row.into_iter().map(|mark| plain(mark).into_owned()));
            has_numbers |= marks.iter().any(|mark| mark == "x" || mark == "o")
                && marks.iter().any(|mark| matches!(mark.parse(), Ok(1_u8..)));
            marks.into_iter().for_each(|mark| *counts.entry(mark).or_default() += 1);
        }
        counts.retain(|mark, _| mark != "#" || !game.has_blocked_cells());
        let mut this =
            Self { game, marks: commonest(counts), has_numbers, are_parted: false, height: 1 };
        let lines = opening.iter().filter(|line| this.kind_of(line) == Kind::Row);
        let is_blank =
            |line| drawn_row(line, game.columns()).is_some_and(|it| it.concat().trim().is_empty());
        let filled = Vec::from_iter(lines.enumerate().filter(|(_, line)| !is_blank(line)));
        let has_enough = opening.iter().filter(|it| is_blank(it)).count() >= 2 * this.rows();
        if has_enough && filled.len() > 1 && filled.iter().all(|(place, _)| place % 3 == 1) {
            this.height = 3;
        }
        let kinds = opening.iter().map(|line| this.kind_of(line));
        let kinds = Vec::from_iter(kinds.filter(|&kind| kind != Kind::Rule));
        let runs = Vec::from_iter(kinds.split(|&kind| kind != Kind::Row).map(<[_]>::len));
        let rows: usize = runs.iter().sum();
        let alone: usize = runs.iter().filter(|&&len| len == this.rows()).sum();
        this.are_parted = 2 * alone >= rows;
        (this.rows() > 1 && rows >= this.rows().max(opening.len() / 30)).then_some(this)
    }

    pub(super) fn read(&self, input: &Input, visit: Visit) -> Result<()> {
        // The rows of the drawing so far, their kind, their first line, and whether a board touches them.
        let (mut rows, mut of_rows, mut first_line) = (Vec::<String>::new(), Kind::Row, 0);
        let mut follows_a_board = false;
        let lines =
            input.lines()?.map(|line| line.map(|(at, text)| (at, self.kind_of(&text), text)));
        for line in lines.chain([Ok((0, Kind::Note, String::new()))]) {
            let (number, kind, text) = line?;
            let is_whole = of_rows == Kind::Row && rows.len() == self.rows();
            let ends_a_layer = (1..self.rows()).contains(&rows.len())
                && rows.len() % (self.height * self.game.rows()) == 0;
            if kind == Kind::Rule || kind == Kind::Empty && ends_a_layer {
                continue;
            }
            if kind != of_rows || is_whole && !self.are_parted || rows.len() == MOST_ROWS {
                if follows_a_board && !is_whole {
                    // Which line is missing or too many is not known, so no board of this run is sure.
                    return Err(input.problem(format!(
                        "the drawings that end at line {first_line} are not whole boards of {} rows; \
                         mend them, or part the boards by empty lines",
                        self.rows()
                    )));
                }
                // One line of another width is no drawing, but a count or a move.
                if rows.len() > usize::from(of_rows != Kind::Row) {
                    let middles = rows.iter().skip(self.height / 2).step_by(self.height);
                    visit(first_line, vec![Vec::from_iter(middles.cloned()).join("\n")])?;
                }
                follows_a_board = is_whole && kind == Kind::Row;
                rows.clear();
            }
            if matches!(kind, Kind::Row | Kind::RowOfAnotherWidth) {
                (of_rows, first_line) = (kind, if rows.is_empty() { number } else { first_line });
                rows.push(text);
            }
        }
        Ok(())
    }

    /// The lines of a board, without its rules.
    fn rows(&self) -> usize {
        self.height * self.game.layers() * self.game.rows()
    }

    fn kind_of(&self, line: &str) -> Kind {
        let is_known = |mark: &&&str| {
            let mark = plain(mark);
            self.marks.iter().any(|known| *known == mark)
                || mark == "#" && self.game.has_blocked_cells()
        };
        let is_numbered = |mark: &&&str| self.has_numbers && plain(mark).parse::<u8>().is_ok();
        // A row may have a slip, which then makes its board invalid.
        let is_row = drawn_row(line, self.game.columns()).is_some_and(|marks| {
            let known = marks.iter().filter(|it| is_known(it) || is_numbered(it)).count();
            if is_rule(line) { known == marks.len() } else { 2 * known > marks.len() }
        });
        let is_as_wide =
            |len| drawn_row(line, len).is_some_and(|it| it.iter().all(|it| is_known(&it)));
        match () {
            () if is_row => Kind::Row,
            () if is_rule(line) => Kind::Rule,
            () if line.trim().is_empty() => Kind::Empty,
            () if line.len() < 10 * WIDEST && (2..=WIDEST).any(is_as_wide) => {
                Kind::RowOfAnotherWidth
            }
            () => Kind::Note,
        }
    }
}
