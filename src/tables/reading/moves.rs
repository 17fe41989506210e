//! The notation of an agent's moves, and whether the boards come before them.

use std::rc::Rc;

use super::candidates::notations;
use super::decoder::{Decoder, Listing};
use super::doubt::Doubt;
use super::header::Header;
use super::order::CellOrder;
use super::pattern::MovePattern;
use super::record::Record;
use super::replies::Taken;
use super::schema::{Reading, Schema};
use super::table::PositionTable;
use super::wording;
use crate::game::{Cells, Choice, Game, MoveStyle, Notation, Position, RowsFrom, Wide};
use crate::support::error::{Result, quoted};
use crate::support::setting::Setting;

/// The field that holds a move, or the two that hold its row and its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub column: usize,
    pub second: Option<usize>,
}

impl Place {
    pub fn columns(self) -> impl Iterator<Item = usize> {
        [Some(self.column), self.second].into_iter().flatten()
    }

    pub(super) fn describe(self, header: &Header) -> String {
        Vec::from_iter(self.columns().map(|column| header.describe(column))).join(" and ")
    }
}

/// Where a table has its moves, and how to read them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveColumn<'a> {
    pub place: Place,
    pub(super) notation: Notation,
    game: Game,
    /// Whether `4,0` is the number 4, as a spreadsheet may write it.
    has_decimal_commas: bool,
    /// Whether a move is looked for among other words, and by what pattern if not by the usual rule.
    may_be_prose: bool,
    pattern: Option<&'a MovePattern>,
    /// Whether the sample has any move that was found so.
    pub has_prose: bool,
}

impl MoveColumn<'_> {
    /// The move as the row has it.
    pub fn text(self, record: &Record) -> String {
        let field = |column| match self.has_decimal_commas {
            true => record.field(column).replace(',', "."),
            false => record.field(column).to_owned(),
        };
        match self.place.second {
            // With a space alone, a row without its column would pass for a cell.
            Some(second) => format!("row {}, col {}", field(self.place.column), field(second)),
            None => field(self.place.column),
        }
    }

    pub fn take(self, record: &Record) -> Taken {
        match (self.text(record), self.pattern) {
            (text, Some(pattern)) => {
                Taken { form: "pattern", moves: Vec::from_iter(pattern.text_in(&text)) }
            }
            (text, None) if self.may_be_prose => Taken::from_reply(&text, self.game),
            (text, None) => Taken::bare(text),
        }
    }

    pub fn choice(self, taken: &Taken, position: Position) -> Choice {
        taken.choice(self.notation, self.game, position.legal_cells())
    }

    /// The one of `cells` that the move names.
    pub(super) fn among(self, cells: Cells<Wide>, taken: &Taken) -> Option<usize> {
        taken.choice(self.notation, self.game, cells).cell()
    }

    /// For the user to check.
    pub fn sentence(self, header: &Header) -> String {
        let (place, notation) = (self.place.describe(header), wording::of_notation(self.notation));
        format!("Moves are in {place}, as {notation}.")
    }
}

/// A way to read the moves, with what it makes of the sample's unfinished positions.
pub(super) struct Way<'a> {
    pub moves: MoveColumn<'a>,
    /// All ways of one column share them.
    pub taken: Rc<[Taken]>,
    pub choices: Vec<Choice>,
    pub legal: usize,
}

impl Way<'_> {
    pub fn readable(&self) -> usize {
        self.choices.iter().filter(|&&choice| choice != Choice::Unreadable).count()
    }
}

impl PositionTable {
    /// The sample's positions, as `schema` reads them.
    fn positions<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = (&'a Record, Position)> {
        self.sample.iter().filter_map(|record| match schema.read(record) {
            Reading::Reachable { position, .. } => Some((record, position)),
            _ => None,
        })
    }

    pub(super) fn unfinished<'a>(&'a self, schema: &'a Schema) -> Vec<(&'a Record, Position)> {
        self.positions(schema).filter(|(_, position)| position.final_outcome().is_none()).collect()
    }

    /// How to read the moves in `place`, if the boards come before them.
    pub(crate) fn moves_in(&self, place: Place) -> Result<MoveColumn<'_>> {
        let rows = self.unfinished(&self.schema);
        let ways = self.ways(place, &rows, true);
        let all = Vec::from_iter(
            self.positions(&self.schema).map(|(row, at)| (row, at, ways[0].moves.take(row))),
        );
        let doubt = ways.iter().find_map(|way| self.boards_hold_the_moves(way.moves, &all, &ways));
        match doubt
            .filter(|_| !self.hints.before_move)
            .or_else(|| self.moves_fit_another_order(place, &ways))
        {
            Some(doubt) => Err(doubt),
            None => self.clearly_best(ways, &rows),
        }
        .map_err(|doubt| self.refusal(doubt))
    }

    /// The way under which clearly more moves are legal than under any that reads them differently.
    fn clearly_best<'a>(
        &self,
        mut ways: Vec<Way<'a>>,
        rows: &[(&Record, Position)],
    ) -> Result<MoveColumn<'a>, Doubt> {
        // A move that no way can read speaks for none of them.
        let readable = ways.iter().map(Way::readable).max().unwrap_or(0);
        let misses = |way: &Way| readable - way.legal;
        // Row 1 of `b3` is at the bottom, unless the top is clearly better.
        let is_from_top = |way: &Way| way.moves.notation.rows_from == Some(RowsFrom::Top);
        ways.sort_by_key(|way| misses(way) * if is_from_top(way) { 5 } else { 4 });
        let (best, place) = (&ways[0], ways[0].moves.place.describe(&self.schema.header));
        let is_near = |way: &&Way| {
            is_from_top(way) == is_from_top(best) && 4 * misses(way) <= 5 * misses(best)
        };
        let difference = |way: &Way| {
            best.choices.iter().zip(&way.choices).position(|(a, b)| a.cell() != b.cell())
        };
        if let Some((first, _)) = rows.first().filter(|_| readable == 0) {
            let text = quoted(&best.moves.text(first));
            let problem = format!(
                "no move in {place} can be read; the first is {text}. Have each end in `Answer: MOVE`, or give a pattern for the move"
            );
            Err(Doubt::new(Setting::MoveColumn, problem))
        } else if let Some((rival, row)) =
            ways.iter().filter(is_near).find_map(|it| Some((it, difference(it)?)))
        {
            let choice = |way: &Way| {
                let (record, position) = rows[row];
                let played = way.choices[row]
                    .cell()
                    .map_or("no legal move".into(), |cell| format!("cell {cell}"));
                let text = quoted(&way.taken[row].moves.join(" "));
                let sees = format!("in line {}, {text} is {played} of {position}", record.line);
                (wording::hints_of_notation(way.moves.notation), sees)
            };
            let doubt =
                wording::doubt_between_notations([best, rival].map(|it| it.moves.notation), &place);
            Err(doubt.between([best, rival].map(choice)))
        } else if 2 * best.legal < readable && self.hints.notation == Notation::default() {
            let words = wording::of_notation(best.moves.notation);
            Err(Doubt::new(
                Setting::MoveStyle,
                format!("most moves in {place} are illegal, even as {words}"),
            ))
        } else {
            Ok(best.moves)
        }
    }

    /// The doubt, if far fewer moves are illegal with the board turned over: they may be `(x, y)`, or
    /// numbered as on a keypad.
    fn moves_fit_another_order(&self, place: Place, ways: &[Way]) -> Option<Doubt> {
        let (game, ours) = (self.game(), &self.schema);
        let Decoder::Cells(listing) = &ours.decoder else { return None };
        let readable = ways.iter().map(Way::readable).max()?;
        let best = |ways: &[Way]| ways.iter().map(|way| way.legal).max().unwrap_or(0);
        let illegal = readable - best(ways);
        (illegal >= 5 && self.hints.cell_order.is_none() && !game.rules().gravity).then_some(())?;
        let turned = CellOrder::ALL.iter().map(|&order| {
            let schema = Schema {
                decoder: Decoder::Cells(Listing { order, ..listing.clone() }),
                ..ours.clone()
            };
            (
                readable.saturating_sub(best(&self.ways(place, &self.unfinished(&schema), true))),
                schema,
            )
        });
        let (fewer, rival) =
            turned.min_by_key(|&(illegal, _)| illegal).filter(|(it, _)| 4 * it < illegal)?;
        let row = self.sample.iter().find(|row| ours.board(row) != rival.board(row))?;
        let problem = format!(
            "{illegal} of {readable} moves in {} are illegal, but only {fewer} with the board turned over",
            place.describe(&ours.header)
        );
        let choices = [&rival, ours].map(|schema| (schema.hints(), schema.sees(row)));
        Some(Doubt::new(Setting::CellOrder, problem).between(choices))
    }

    /// The doubt, if nearly every move names a stone that could have been the last to be played.
    /// By chance under half of them do.
    fn boards_hold_the_moves(
        &self,
        moves: MoveColumn,
        all: &[(&Record, Position, Taken)],
        ways: &[Way],
    ) -> Option<Doubt> {
        let game = self.game();
        let has_a_move = |(_, at, taken): &&(&Record, Position, Taken)| {
            // A log may begin each game with its empty board, and then has no move there.
            moves.choice(taken, game.start()) != Choice::Unreadable
                && (at.ply() > 0 || moves.choice(taken, *at) != Choice::Illegal)
        };
        let rows = Vec::from_iter(all.iter().filter(has_a_move));
        let held = Vec::from_iter(rows.iter().filter_map(|&&(row, position, ref taken)| {
            let last = game.uncovered(position.wide(), position.to_move().opponent());
            Some((row, position, moves.among(last, taken)?))
        }));
        let is_no_chance =
            held.len() >= 8 || held.len() >= 3 && ways.iter().all(|way| way.legal < held.len());
        let &(row, position, cell) =
            held.first().filter(|_| is_no_chance && 20 * held.len() >= 19 * rows.len())?;
        let problem = format!(
            "the boards already hold their moves: {} of {} in {} name a stone of the side that has \
             just played, such as cell {cell} of {position} in line {}. Save each board as it was \
             before its move, unless it is already",
            held.len(),
            rows.len(),
            moves.place.describe(&self.schema.header),
            row.line
        );
        let choice =
            (vec![("before_move", String::new())], "scores the moves as they stand".into());
        Some(Doubt::new(Setting::BeforeMove, problem).between([choice]))
    }

    /// One for each notation that the hints leave open.
    pub(super) fn ways(
        &self,
        place: Place,
        rows: &[(&Record, Position)],
        may_be_prose: bool,
    ) -> Vec<Way<'_>> {
        let is_no_pair = |(record, _): &(&Record, Position)| {
            let decimals =
                record.field(place.column).trim().split_once(',').map(|(_, after)| after);
            decimals.is_none_or(|digits| {
                !digits.is_empty() && digits.bytes().all(|digit| digit == b'0')
            })
        };
        let has_decimal_commas = rows.iter().all(is_no_pair);
        let hint = self.hints.notation;
        let hint = if place.second.is_some() { hint.style(MoveStyle::Coordinate) } else { hint };
        let (game, pattern) = (self.game(), self.hints.move_pattern.as_ref());
        let may_be_prose = may_be_prose && place.second.is_none();
        let any = MoveColumn {
            place,
            notation: hint,
            game,
            has_decimal_commas,
            may_be_prose,
            pattern,
            has_prose: false,
        };
        let taken = Rc::<[Taken]>::from_iter(rows.iter().map(|&(row, _)| any.take(row)));
        let has_prose = taken.iter().any(|it| it.form != "bare" && !it.moves.is_empty());
        let way = |notation| {
            let moves = MoveColumn { notation, has_prose, ..any };
            let choices = Vec::from_iter(
                rows.iter().zip(&*taken).map(|(&(_, at), taken)| moves.choice(taken, at)),
            );
            let legal = choices.iter().filter_map(|choice| choice.cell()).count();
            Way { moves, taken: taken.clone(), choices, legal }
        };
        notations(self.game(), hint).into_iter().map(way).collect()
    }
}
