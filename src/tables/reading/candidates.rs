//! The readings of a table that are worth trying: where its boards could be, and in which form.

use std::collections::HashMap;
use std::ops::Range;

use super::decoder::{Decoder, Listing, is_padding};
use super::excerpt::Excerpt;
use super::formats::Dialect;
use super::header::Header;
use super::hints::Hints;
use super::marks::{Marks, commonest, is_plausible, plain};
use super::order::CellOrder;
use super::parting::Expected;
use super::record::Record;
use crate::game::{Choice, Game, MoveStyle, Notation, RowsFrom};
use crate::support::error::Result;

/// A round is tried only if those before it leave rows unexplained, so no rare form can take the
/// place of a usual one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// A usual mark for each cell, row by row.
    Usual,
    /// Other marks, other orders, one-hot cells, and moves.
    Rare,
    /// Moves in another notation than the hints say, which may be meant for an agent's answers.
    OtherNotation,
}

impl Round {
    pub const ALL: [Self; 3] = [Self::Usual, Self::Rare, Self::OtherNotation];
}

pub(super) struct Candidates<'a> {
    excerpt: &'a Excerpt,
    game: Game,
    /// The columns that the hints name.
    given: Option<Vec<usize>>,
    found: Vec<(Vec<usize>, Decoder)>,
}

impl<'a> Candidates<'a> {
    /// The columns with their decoders. Among equals, the earlier is the likelier.
    pub fn of(
        round: Round,
        excerpt: &'a Excerpt,
        hints: &Hints,
    ) -> Result<Vec<(Vec<usize>, Decoder)>> {
        let given =
            hints.columns.as_ref().map(|given| given_columns(excerpt, given)).transpose()?;
        let mut this = Self { excerpt, game: excerpt.game, given, found: Vec::new() };
        let orders = match hints.cell_order {
            Some(order) => vec![order],
            // Only under gravity does a board show which way up it is.
            None if this.game.rules().gravity && round == Round::Rare => CellOrder::ALL.to_vec(),
            None => vec![CellOrder::Rows],
        };
        let usual = hints.marks.clone().map_or_else(Marks::usual, |marks| vec![marks]);
        match round {
            Round::Usual => this.add_listings(&orders, |_| usual.clone()),
            Round::Rare if hints.marks.is_some() => this.add_listings(&orders, |_| usual.clone()),
            Round::Rare => {
                this.add_listings(&orders[1..], |_| usual.clone());
                this.add_listings(&orders, |columns| own_marks(excerpt, columns));
                this.add_listings(&orders, |_| Marks::one_hot());
                this.add_moves(hints.notation);
            }
            Round::OtherNotation
                if hints.notation == Notation::default() || hints.marks.is_some() => {}
            Round::OtherNotation => this.add_moves(Notation::default()),
        }
        Ok(this.found)
    }

    /// A board is one field, or a run of them with a mark or a bit in each.
    fn add_listings(&mut self, orders: &[CellOrder], marks_in: impl Fn(&[usize]) -> Vec<Marks>) {
        for len in [1, self.game.cells(), 3 * self.game.cells(), 2 * self.game.cells()] {
            for columns in self.runs_of(len) {
                for marks in marks_in(&columns) {
                    let channels = marks.channels();
                    let fits = len == 1 || len == channels * self.game.cells();
                    let layouts = [false, true].into_iter().take(if fits { channels } else { 0 });
                    for (in_planes, &order) in
                        layouts.flat_map(|it| orders.iter().map(move |order| (it, order)))
                    {
                        if self
                            .excerpt
                            .row_length
                            .is_some_and(|len| channels == 1 && len != order.stretch(self.game))
                        {
                            continue;
                        }
                        let listing = Listing { marks: marks.clone(), order, in_planes };
                        self.found.push((columns.clone(), Decoder::Cells(listing)));
                    }
                }
            }
        }
    }

    fn add_moves(&mut self, hint: Notation) {
        let places = match &self.given {
            _ if matches!(self.excerpt.dialect, Dialect::Drawn(_)) => Vec::new(),
            Some(given) => vec![given.clone()],
            None if self.excerpt.pattern.is_some() => self.runs_of(1),
            None => self.runs_of_moves().map(Vec::from_iter).chain(self.runs_of(1)).collect(),
        };
        // Without gravity a board is as reachable upside down, so that has to be asked for.
        let bottom = (!self.game.rules().gravity).then_some(RowsFrom::Bottom);
        let notations = notations(self.game, hint.rows_from(hint.rows_from.or(bottom)));
        for columns in places {
            for &notation in &notations {
                let may_have_letters = columns.len() == 1 && notation.needs_letters(self.game);
                for has_letters in [false].into_iter().chain(may_have_letters.then_some(true)) {
                    self.found.push((columns.clone(), Decoder::Moves { notation, has_letters }));
                }
            }
        }
    }

    /// The runs of `len` columns, or the given columns if they are so many.
    fn runs_of(&self, len: usize) -> Vec<Vec<usize>> {
        if let Some(given) = &self.given {
            return Vec::from_iter((given.len() == len).then(|| given.clone()));
        } else if len > 1 && self.excerpt.pattern.is_some() {
            return Vec::new();
        }
        // Blank cells at the end of every row do not count towards the width.
        let fields =
            self.excerpt.sample.iter().map(|record| record.fields.len()).max().unwrap_or(0);
        let width = self.excerpt.width_from(0).max(len).min(fields);
        (0..(width + 1).saturating_sub(len)).map(|first| (first..first + len).collect()).collect()
    }

    /// Runs of three or more columns with a move or padding in each, the longest first. A row's
    /// number before them, or its result after them, may look like a move too.
    fn runs_of_moves(&self) -> impl Iterator<Item = Range<usize>> {
        let is_a_move = |field: &str| {
            Notation::default().choice(self.game.start(), field) != Choice::Unreadable
        };
        // In a short table, a heading over the first column alone would outvote its moves.
        let has_a_move = |record: &&Record| record.fields.iter().any(|field| is_a_move(field));
        let rows = Vec::from_iter(filled_rows(self.excerpt).filter(has_a_move));
        let holds_moves = |&column: &usize| {
            let fields = rows.iter().map(|record| record.field(column));
            2 * fields.filter(|field| is_padding(field) || is_a_move(field)).count() > rows.len()
        };
        let columns = Vec::from_iter((0..self.excerpt.width_from(0)).filter(holds_moves));
        let runs = columns.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[0] + run.len()));
        let trimmed = runs.flat_map(|(a, b)| [a..b, a + 1..b, a..b - 1, a + 1..b - 1]);
        Vec::from_iter(trimmed.filter(|run| run.len() >= 3)).into_iter()
    }
}

/// The ways to settle all that `hint` leaves open, the most usual first.
pub(super) fn notations(game: Game, hint: Notation) -> Vec<Notation> {
    let fits = |style: &MoveStyle| *style != MoveStyle::Column || game.rules().gravity;
    let styles = hint.style.map_or(MoveStyle::ALL.to_vec(), |style| vec![style]);
    let mut all = Vec::new();
    for rows_from in hint.rows_from.map_or(RowsFrom::ALL.to_vec(), |rows_from| vec![rows_from]) {
        for style in styles.iter().copied().filter(fits) {
            for first in hint.first_cell.map_or(0..=1, |first| first..=first) {
                all.push(hint.style(style).first_cell(first).rows_from(rows_from));
            }
        }
    }
    all
}

/// The header is not known yet, so any of the opening rows may have the names.
pub(super) fn given_columns(excerpt: &Excerpt, given: &str) -> Result<Vec<usize>> {
    let by =
        |names: &Vec<String>| Header { names: names.clone(), ..Header::default() }.columns(given);
    let in_opening = excerpt.opening().iter().map(|record| &record.fields);
    let found = excerpt.names.iter().chain(in_opening).find_map(|names| by(names).ok());
    let is_usual = |record: &&Record| record.width() == excerpt.usual_width;
    let first = excerpt.opening().iter().find(is_usual).map(|record| &record.fields);
    found.map_or_else(|| by(excerpt.names.as_ref().or(first).unwrap_or(&Vec::new())), Ok)
}

/// The three commonest marks in `columns`, in every arrangement. Reachability tells them apart.
fn own_marks(excerpt: &Excerpt, columns: &[usize]) -> Vec<Marks> {
    let (cells, mut counts) = (excerpt.game.cells(), HashMap::<String, usize>::new());
    let owned = |marks: &[&str]| {
        let marks = Vec::from_iter(marks.iter().map(|it| plain(it).into_owned()));
        marks.iter().all(|mark| is_plausible(mark)).then_some(marks)
    };
    let shape = Some([excerpt.game.columns(), excerpt.game.rows() * excerpt.game.columns()]);
    let in_text = |text| {
        [(None, false), (None, true), (shape, true)].into_iter().find_map(|(shape, has_blanks)| {
            Expected { marks: cells, shape, has_blanks, has_signs: true }.find(text, owned)
        })
    };
    for record in filled_rows(excerpt).filter(|_| [1, cells].contains(&columns.len())) {
        let marks = match *columns {
            [column] => record.texts(column).find_map(in_text),
            _ => owned(&Vec::from_iter(columns.iter().map(|&column| record.field(column)))),
        };
        marks.into_iter().flatten().for_each(|mark| *counts.entry(mark).or_default() += 1);
    }
    counts.retain(|mark, _| mark != "#" || !excerpt.game.has_blocked_cells());
    match &commonest(counts)[..] {
        [a, b, c] => Marks::arrangements([a, b, c]).collect(),
        _ => Vec::new(),
    }
}

fn filled_rows(excerpt: &Excerpt) -> impl Iterator<Item = &Record> {
    excerpt.spread().filter(|record| !record.looks_like_a_comment && record.width() > 0)
}
