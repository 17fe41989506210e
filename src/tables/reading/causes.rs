//! Why a file cannot be read, in words that lead to the remedy.

use super::attempt::Attempt;
use super::candidates::given_columns;
use super::decoder::Decoder;
use super::digits;
use super::doubt::Doubt;
use super::excerpt::Excerpt;
use super::hints::Hints;
use super::input::Input;
use super::parting::rows_of;
use super::record::Record;
use super::schema::{Reading, Schema};
use crate::game::{Board, Choice, MoveStyle, Wide};
use crate::support::error::{Error, Result, quoted};
use crate::support::setting::Setting;

impl Attempt {
    /// Why most rows are no positions.
    pub fn likely_cause(&self, excerpt: &Excerpt) -> Doubt {
        let Self { schema, rows, readable, reachable, .. } = self;
        let are_invalid = rows - readable > readable - reachable;
        let is_uneven = |board: &&Board<Wide>| board.x.len().abs_diff(board.o.len()) > 1;
        let cause = match 2 * self.boards.iter().flatten().filter(is_uneven).count() >= *readable {
            true if !are_invalid => "the numbers of stones fit no game",
            _ => "they may be written otherwise, or be of another game",
        };
        let example = |row: &Record| match schema.read(row) {
            Reading::Invalid if are_invalid => {
                Some(format!(" (line {} has no readable board)", row.line))
            }
            Reading::Unreachable(_, why) if !are_invalid => {
                Some(format!(" (in line {}, {why})", row.line))
            }
            _ => None,
        };
        let example = excerpt.sample.iter().filter(|it| schema.is_row(it)).find_map(example);
        let (kind, forcing) =
            if are_invalid { ("invalid", "columns") } else { ("unreachable", "marks") };
        let problem = format!(
            "{} of {rows} rows tried are {kind} as {}{}; {cause} (to keep such rows, give the {forcing})",
            rows - reachable,
            schema.boards_in_words(),
            example.unwrap_or_default()
        );
        Doubt::new(Setting::Reading, problem)
    }
}

impl Schema {
    /// Fails if the boards' column was stored as numbers, which could not keep all its digits.
    pub(super) fn check_digits(
        &self,
        input: &Input,
        excerpt: &Excerpt,
        hints: &Hints,
    ) -> Result<()> {
        let [column] = self.columns[..] else { return Ok(()) };
        if let Some(problem) = digits::rounded(&excerpt.sample, column) {
            return Err(input.problem(problem));
        }
        let Decoder::Moves { notation, .. } = self.decoder else { return Ok(()) };
        let start = self.game.start();
        let has_a_0 = notation.style != Some(MoveStyle::Coordinate)
            && matches!(notation.choice(start, "0"), Choice::Legal(_));
        let first_moves = has_a_0.then(|| start.moves().count());
        match digits::once_numbers(&excerpt.sample, column, first_moves) {
            Some(problem) if hints.columns.is_none() => {
                Err(Doubt::new(Setting::BoardColumns, problem).into_error(input.name(), hints))
            }
            _ => Ok(()),
        }
    }
}

/// For an excerpt in which nothing looks like boards.
pub(super) fn no_boards(input: &Input, hints: &Hints, excerpt: &Excerpt) -> Error {
    let Excerpt { game, records, sample, .. } = excerpt;
    let given = hints.columns.as_ref().and_then(|it| Some((it, given_columns(excerpt, it).ok()?)));
    let columns =
        given.as_ref().map_or(Vec::from_iter(0..excerpt.width_from(0)), |(_, it)| it.clone());
    if *records == 0 && hints.board_pattern.is_none() {
        return input.problem("it is empty, so there are no boards; check how it was saved");
    } else if let Some((given, _)) = given.filter(|_| ![1, game.cells()].contains(&columns.len())) {
        return Error::InvalidOptions(format!(
            "{} names {} columns that hold no moves, but a board of {game} needs 1 or {}; change that or the game",
            quoted(given),
            columns.len(),
            game.cells()
        ));
    }
    let name = hints.game.map_or("3x3".into(), |game| game.to_string());
    let example = columns.iter().find_map(|&column| digits::rounded(sample, column));
    let problem = format!(
        "found no boards of {name} in its {records} row(s), as marks or as moves; {}",
        example.unwrap_or_else(|| likeliest_field(sample, &columns))
    );
    Doubt::new(Setting::Reading, problem).into_error(input.name(), hints)
}

/// Describes what is most like a board in the second row, which is the first below a header.
fn likeliest_field(sample: &[Record], columns: &[usize]) -> String {
    let row = sample.get(1).or(sample.first());
    let fields = row.iter().flat_map(|row| columns.iter().map(|&it| Vec::from_iter(row.texts(it))));
    let texts = fields.max_by_key(|texts| (shape_of(&texts.concat()), texts.concat().len()));
    match (row.map_or(0, |row| row.line), texts.as_deref()) {
        (line, Some([text])) => {
            let shape =
                shape_of(text).map(|[rows, len]| format!(", which has the shape {rows}x{len}"));
            format!("line {line} holds {}{}", quoted(text), shape.unwrap_or_default())
        }
        (line, Some([_, _, ..])) => format!("the pattern matches more than once in line {line}"),
        _ => "the pattern matches nothing".into(),
    }
}

/// The rows and columns of a text such as `x.../..../....`.
fn shape_of(text: &str) -> Option<[usize; 2]> {
    let rows = rows_of(text);
    let is_a_row =
        |row: &&str| row.len() > 2 && row.len() == rows[0].len() && !row.contains([' ', ',', '|']);
    (rows.len() > 1 && rows.iter().all(is_a_row)).then(|| [rows.len(), rows[0].chars().count()])
}
