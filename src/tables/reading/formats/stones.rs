//! Records that place stones on a board of a stated size: Gomocup's `.psq`, and SGF. Each game
//! becomes a row with the board after its last move or, if that is asked for, a row for each position.
//!
//! ```text
//! Piskvorky 8x8, 11:11, 0       (;GM[4]SZ[8]
//! 4,5,120                       ;B[de]           column 4, row 5 from the top
//! 5,5,80                        ;W[ee])
//! ```

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Visit;
use crate::game::{Player, letters_of_column};
use crate::support::error::{Result, quoted};
use crate::tables::reading::input::Input;
use crate::tables::reading::record::MOST_ROW_BYTES;

/// SGF has letters for so many columns and rows.
const LONGEST_SIDE: usize = 52;
const NAMES: [&str; 4] = ["board", "turn", "record", "about"];
const NAMES_BY_POSITION: [&str; 4] = ["board", "turn", "move", "game"];

/// A game so far.
struct RecordedGame {
    columns: usize,
    marks: Vec<u8>,
    next: Player,
    /// The moves and all else that the record says, as it says them.
    moves: Vec<String>,
    about: Vec<String>,
    /// If every position is wanted, each so far: its board, the side that moved, and its move.
    positions: Option<Vec<[String; 3]>>,
}

impl RecordedGame {
    fn new([columns, rows]: [usize; 2], input: &Input) -> Self {
        let marks = vec![b'.'; columns * rows];
        let positions = input.every_position.then(Vec::new);
        Self { columns, marks, next: Player::X, moves: Vec::new(), about: Vec::new(), positions }
    }

    /// A move that is off the board or on a stone leaves no board at all.
    fn place(&mut self, side: Player, place: Option<[usize; 2]>) {
        let place = place.filter(|&[column, row]| column < self.columns && row < LONGEST_SIDE);
        let cell = place.map(|[column, row]| row * self.columns + column);
        match cell.and_then(|cell| self.marks.get_mut(cell)) {
            Some(mark @ b'.') => *mark = side.name().as_bytes()[0],
            _ => self.marks.clear(),
        }
        self.next = side.opponent();
    }

    /// A stone that is a move, and not part of a set-up.
    fn play(&mut self, side: Player, place: Option<[usize; 2]>) {
        let (board, rows) =
            (self.positions.as_ref().map(|_| self.board()), self.marks.len() / self.columns);
        if let Some((positions, board)) = self.positions.as_mut().zip(board) {
            let named = |[column, row]: [usize; 2]| {
                Some(format!("{}{}", letters_of_column(column), rows.checked_sub(row)?))
            };
            let on_board = place.filter(|&[column, _]| column < self.columns);
            positions.push([
                board,
                side.name().into(),
                on_board.and_then(named).unwrap_or_default(),
            ]);
        }
        self.place(side, place);
    }

    fn board(&self) -> String {
        Vec::from_iter(self.marks.chunks(self.columns).map(String::from_utf8_lossy)).join("/")
    }

    /// Visits its rows. It is known by the `line` on which it begins.
    fn finish(self, line: u64, visit: Visit) -> Result<()> {
        let (board, turn) = (self.board(), self.next.name().into());
        let Some(positions) = self.positions else {
            return visit(line, vec![board, turn, self.moves.join(" "), self.about.join(" ")]);
        };
        let mut rows = positions.into_iter().chain([[board, turn, String::new()]]);
        rows.try_for_each(|fields| visit(line, [&fields[..], &[format!("line {line}")]].concat()))
    }

    fn is_too_long(&self) -> bool {
        self.moves.len() + self.about.len() > LONGEST_SIDE.pow(2) * 4
    }
}

fn names(input: &Input) -> Vec<String> {
    if input.every_position { NAMES_BY_POSITION } else { NAMES }.map(String::from).into()
}

/// The columns and rows in `15`, `15x12` or `15:12`.
fn size(text: &str) -> Option<[usize; 2]> {
    let (columns, rows) = text.split_once(['x', ':']).unwrap_or((text, text));
    let side = |it: &str| it.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    Some([side(columns)?, side(rows)?])
}

pub(super) fn psq_size(line: &str) -> Option<[usize; 2]> {
    size(line.strip_prefix("Piskvorky ")?.split(',').next()?)
}

/// Returns the columns' names.
pub(super) fn read_psq(input: &Input, visit: Visit) -> Result<Vec<String>> {
    let mut game = None::<(u64, RecordedGame)>;
    for line in input.lines()? {
        let (number, line) = line?;
        let line = line.trim();
        if let Some(size) = psq_size(line) {
            let ended = game.replace((number, RecordedGame::new(size, input)));
            ended.map_or(Ok(()), |(first_line, stones)| stones.finish(first_line, visit))?;
        } else if let Some((_, stones)) = game.as_mut().filter(|_| !line.is_empty()) {
            let numbers = Vec::from_iter(line.split(',').map(|it| it.trim().parse::<usize>().ok()));
            match numbers[..] {
                // The players' names and the result follow the moves.
                _ if numbers.len() < 2 || !stones.about.is_empty() => {
                    stones.about.push(line.into())
                }
                [column, row, ..] => {
                    let from_0 = |number: Option<usize>| number?.checked_sub(1);
                    stones.play(stones.next, from_0(column).zip(from_0(row)).map(Into::into));
                    stones.moves.push(line.into());
                }
                _ => {}
            }
            if stones.is_too_long() {
                return Err(input.row_too_long());
            }
        }
    }
    game.map_or(Ok(()), |(first_line, stones)| stones.finish(first_line, visit))?;
    Ok(names(input))
}

pub(super) fn opens_sgf(start: &str) -> bool {
    start.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

/// Returns the columns' names.
pub(super) fn read_sgf(input: &Input, visit: Visit) -> Result<Vec<String>> {
    // The main line takes the first variation at each branch, and so ends at the first `)`.
    let (mut main_line, mut first_line, mut is_on_main_line) = (String::new(), 0, false);
    let (mut depth, mut is_in_value, mut is_escaped) = (0_usize, false, false);
    for line in input.lines()? {
        let (number, line) = line?;
        for letter in line.chars().chain(['\n']) {
            match letter {
                _ if is_in_value => is_in_value = is_escaped || letter != ']',
                '[' if depth > 0 => is_in_value = true,
                '(' if depth == 0 => (depth, first_line, is_on_main_line) = (1, number, true),
                '(' => depth += 1,
                ')' => {
                    depth = depth.saturating_sub(1);
                    if std::mem::take(&mut is_on_main_line) {
                        let stones =
                            played(&std::mem::take(&mut main_line), input).map_err(|why| {
                                input.problem(format!("the game at line {first_line} {why}"))
                            })?;
                        stones.finish(first_line, visit)?;
                    }
                }
                _ => {}
            }
            is_escaped = letter == '\\' && !is_escaped;
            main_line.extend(is_on_main_line.then_some(letter));
        }
        if main_line.len() > MOST_ROW_BYTES {
            return Err(input.row_too_long());
        }
    }
    match depth {
        0 => Ok(names(input)),
        _ => {
            Err(input
                .problem(format!("the game at line {first_line} has no end; is it cut short?")))
        }
    }
}

fn played(main_line: &str, input: &Input) -> Result<RecordedGame, String> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)([A-Za-z]*)\s*\[((?:\\.|[^\]\\])*)\]").expect("the pattern is right")
    });
    let (mut name, mut properties) = ("", Vec::new());
    for groups in VALUE.captures_iter(main_line) {
        let (_, [written, value]) = groups.extract();
        // A property may have several values: `AB[aa][bb]`.
        name = if written.is_empty() { name } else { written };
        properties.push((name, value));
    }
    let stated = properties.iter().find(|(name, _)| *name == "SZ");
    let mut stones = RecordedGame::new(
        stated.and_then(|(_, value)| size(value)).ok_or("needs a size such as SZ[8]")?,
        input,
    );
    for (name, value) in properties {
        let from_0 = |letter: u8| usize::from(letter.wrapping_sub(b'a'));
        let place = <[u8; 2]>::try_from(value.as_bytes()).ok().map(|letters| letters.map(from_0));
        let side = if name.ends_with('B') { Player::X } else { Player::O };
        match name {
            // A pass or a resignation places no stone.
            "B" | "W" if ["", "tt", "pass", "resign"].contains(&value) && stones.columns < 20 => {}
            "B" | "W" => stones.play(side, place),
            "AB" | "AW" => {
                stones.place(side, place);
                let count = |mark| stones.marks.iter().filter(|&&it| it == mark).count();
                stones.next = if count(b'x') > count(b'o') { Player::O } else { Player::X };
            }
            "PL" => stones.next = if value == "W" { Player::O } else { Player::X },
            "AE" => return Err(format!("takes a stone from {}; save its board", quoted(value))),
            _ => {}
        }
        let is_a_stone = matches!(name, "B" | "W" | "AB" | "AW");
        let list = if is_a_stone { &mut stones.moves } else { &mut stones.about };
        list.push(format!("{name}[{value}]"));
    }
    Ok(stones)
}
