//! Boards as text: `xo./.x./...`.

use super::setup::Setup;
use super::spec::Spec;
use super::{Board, Game, Wide, Width};
use crate::support::error::{Error, Result, quoted};

impl Game {
    /// With the set-up.
    pub(crate) fn spell<W: Width>(self, board: Board<W>) -> String {
        self.0.definition.spec.spell(Setup { stones: self.with_setup(board), ..self.setup() })
    }

    #[inline]
    pub(crate) fn spell_into<W: Width>(self, board: Board<W>, text: &mut Vec<u8>) {
        let shown = Setup { stones: self.with_setup(board), ..self.setup() };
        self.0.definition.spec.spell_into(shown, text);
    }

    /// Reads a board as people type it, and takes off the set-up. It may be unreachable.
    pub(crate) fn parse_board(self, text: &str) -> Result<Board<Wide>> {
        let shown =
            self.0.definition.spec.read_marks(text, self.has_blocked_cells()).map_err(|why| {
                let first = Wide::sets(self).open.iter().take(1);
                let opening = first.fold(Board::<Wide>::EMPTY, |b, cell| self.after(b, cell));
                Error::InvalidPosition(format!(
                    "{} is not a position of {}: {why}; write it like {}",
                    quoted(text.trim()),
                    self.title(),
                    self.spell(opening)
                ))
            })?;
        self.played_in(shown)
    }
}

impl Spec {
    pub(super) fn spell<W: Width>(&self, shown: Setup<W>) -> String {
        let mut text = Vec::with_capacity(2 * self.cells());
        self.spell_into(shown, &mut text);
        String::from_utf8(text).expect("the marks are ASCII")
    }

    #[inline]
    fn spell_into<W: Width>(&self, Setup { stones, blocked }: Setup<W>, text: &mut Vec<u8>) {
        let (start, [layers, rows, columns]) = (text.len(), self.sides);
        text.resize(start + layers * rows * (columns + 1) - 1, b'/');
        let (x, o, mut cell) = (stones.x | blocked, stones.o | blocked, 0);
        for row in text[start..].chunks_mut(columns + 1) {
            for mark in &mut row[..columns] {
                *mark = b".xo#"[usize::from(x.has(cell)) | usize::from(o.has(cell)) << 1];
                cell += 1;
            }
        }
    }

    pub(super) fn read_marks(&self, text: &str, may_block: bool) -> Result<Setup<Wide>, String> {
        let columns = self.sides[2];
        let mut marks = Vec::new();
        let (mut gaps_in_rows, mut slash_in_row) = (Vec::new(), false);
        for letter in text.trim_start_matches('\u{feff}').chars() {
            match letter {
                'x' | 'X' => marks.push(b'x'),
                'o' | 'O' => marks.push(b'o'),
                '.' | '-' | '_' => marks.push(b'.'),
                '#' if may_block => marks.push(b'#'),
                // What word processors and phones make of three dots.
                '…' => marks.extend([b'.'; 3]),
                _ if !matches!(letter, '/' | '|' | ',') && !letter.is_whitespace() => {
                    let letter = quoted(&letter.to_string());
                    return Err(format!("{letter} is not x, o or an empty cell (`.`, `-`, `_`)"));
                }
                _ if marks.len() % columns == 0 => {}
                _ => {
                    gaps_in_rows.push(marks.len());
                    slash_in_row |= letter == '/';
                }
            }
        }
        if marks.len() != self.cells() {
            return Err(format!("it has {} cells instead of {}", marks.len(), self.cells()));
        }
        // Gaps part either rows or all cells. Anything else is a board of another shape.
        gaps_in_rows.dedup();
        let every_gap = self.cells() - self.cells() / columns;
        if slash_in_row || ![0, every_gap].contains(&gaps_in_rows.len()) {
            return Err(format!("each row must have {columns} cells"));
        }
        let cells = |wanted| (0..marks.len()).filter(|&cell| marks[cell] == wanted).collect();
        Ok(Setup { stones: Board { x: cells(b'x'), o: cells(b'o') }, blocked: cells(b'#') })
    }
}
