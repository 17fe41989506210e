//! The CSV files. They depend on the game alone, not on the engine or the threads.

use crate::game::Game;
use crate::solved::Findings;
use crate::solved::records::Record;
use crate::support::text::for_spreadsheets;

/// A file's name, and what makes its text.
pub(super) type Output = (&'static str, fn(&Findings) -> String);

pub(super) const ALWAYS: [Output; 6] = [
    ("summary.csv", |findings| csv(std::slice::from_ref(findings.summary()))),
    ("plies.csv", |findings| csv(findings.plies())),
    ("distances.csv", |findings| csv(findings.distances())),
    ("openings.csv", |findings| csv(findings.openings())),
    ("first_moves.csv", |findings| csv(findings.first_moves())),
    ("longest_wins.csv", |findings| csv(findings.longest_wins())),
];

pub(super) const OF_PROPERTIES: [Output; 3] = [
    ("properties.csv", |findings| csv(findings.properties().unwrap_or_default())),
    ("choices.csv", |findings| csv(findings.choices().unwrap_or_default())),
    ("choices_by_value.csv", |findings| csv(findings.choices_by_value().unwrap_or_default())),
];

/// What a game that is not built in adds, so that the folder says what its tables are of.
pub(super) const DESCRIPTION: Output =
    ("description.json", |findings| description(findings.start().game()));

pub(super) fn description(game: Game) -> String {
    game.definition() + "\n"
}

pub(super) fn csv<R: Record>(rows: &[R]) -> String {
    let line = |row: &R| {
        let fields =
            row.fields().into_iter().map(|field| for_spreadsheets(&field.to_string()).into_owned());
        Vec::from_iter(fields).join(",")
    };
    [R::COLUMNS.join(",")]
        .into_iter()
        .chain(rows.iter().map(line))
        .map(|line| line + "\n")
        .collect()
}
