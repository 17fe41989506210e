//! Tables, boards and answers as text.

use std::io::{self, Write};

use crate::units::aligned;
use crate::{Game, Known, Notation, PartialAnswer, Position};

/// Columns aligned to the right.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    out.write_all(aligned(&rows).as_bytes())
}

pub(super) fn json_line(value: &serde_json::Value, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{value}")
}

/// The stones, and beside them the result of each move.
pub(super) fn board(
    answer: &PartialAnswer,
    notation: Notation,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (position, game) = (answer.position(), answer.position().game());
    let named = |cell| {
        let is_one_row = game.columns() == game.cells();
        let name = if is_one_row { String::new() } else { notation.coordinate(game, cell) + " " };
        answer.of_move(cell).map(|known| format!("{name}{cell:>2}: {known}")).unwrap_or_default()
    };
    let labels: Vec<String> = (0..game.cells()).map(named).collect();
    if game.rules().gravity {
        return columns(position, notation, &labels, out);
    } else if game.is_large() {
        return large_board(answer, notation, out);
    }
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    for (row, (stones, labels)) in
        position.to_string().split('/').zip(labels.chunks(game.columns())).enumerate()
    {
        let gap = if row % game.rows() == 0 { "\n" } else { "" };
        let labels: Vec<String> = labels.iter().map(|label| format!("{label:<width$}")).collect();
        writeln!(
            out,
            "{gap}{}",
            format!("  {}    {}", spread(stones), labels.join("  ")).trim_end()
        )?;
    }
    writeln!(out)
}

/// There is no room for words beside the stones, so a move is a letter on its cell.
fn large_board(answer: &PartialAnswer, notation: Notation, out: &mut dyn Write) -> io::Result<()> {
    let (position, game) = (answer.position(), answer.position().game());
    let spelt = position.to_string().replace('/', "");
    let marks = Vec::from_iter(spelt.chars().enumerate().map(|(cell, stone)| {
        answer
            .of_move(cell)
            .and_then(Known::value)
            .map_or(stone, |value| ['L', 'D', 'W'][value as usize])
    }));
    for (row, marks) in marks.chunks(game.columns()).enumerate() {
        let gap = if row % game.rows() == 0 { "\n" } else { "" };
        let ends = [0, marks.len() - 1]
            .map(|column| notation.coordinate(game, row * marks.len() + column));
        writeln!(out, "{gap}{:>6}  {}  {}", ends[0], spread(&String::from_iter(marks)), ends[1])?;
    }
    writeln!(out, "\nA move on W is proved to win, on D to draw, and on L to lose.\n")
}

/// Under gravity a column has one move at most, so the moves make a list, which is far narrower.
fn columns(
    position: Position,
    notation: Notation,
    labels: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let game = position.game();
    let rows = Vec::from_iter(position.to_string().split('/').map(spread));
    let rows = Vec::from_iter(rows.chunks(game.rows())).join(&String::new());
    let mut cells = Vec::from_iter(position.moves());
    cells.sort_by_key(|&cell| game.column_of(cell));
    writeln!(out)?;
    for row in 0..rows.len().max(cells.len()) {
        let (stones, width) = (rows.get(row).map_or("", String::as_str), rows[0].len());
        let label = cells.get(row).map_or(String::new(), |&cell| {
            format!("column {}  {}", notation.spell_moves(game, &[cell]), labels[cell])
        });
        writeln!(out, "{}", format!("  {stones:width$}    {label}").trim_end())?;
    }
    writeln!(out)
}

/// `x o .` for `xo.`.
fn spread(row: &str) -> String {
    Vec::from_iter(row.chars().map(String::from)).join(" ")
}

/// `Line of play: 4 0 (b2 a3)`.
pub(super) fn line_of_play(
    game: Game,
    notation: Notation,
    cells: Option<&[usize]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let text = match cells {
        None => "unknown".into(),
        Some([]) => "the game is over".into(),
        Some(cells) => notation.describe_moves(game, cells),
    };
    writeln!(out, "Line of play: {text}")
}
