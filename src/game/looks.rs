//! What pages need to show a game to people. None of it changes a result.

use super::{Game, Notation, Player};

const TITLES: [(&str, &str); 4] = [
    ("6x7k4-gravity", "Connect Four"),
    ("4x4x4k4", "Qubic"),
    ("4x4x4k4-gravity", "Score Four"),
    ("15x15k5", "Gomoku"),
];

impl Game {
    /// What people call it: `Connect Four` for `6x7k4-gravity`, and for most games their name.
    pub fn title(self) -> String {
        let name = self.to_string();
        let known = TITLES.iter().find(|(known, _)| self.is_built_in() && *known == name);
        known.map_or(name, |(_, title)| (*title).into())
    }

    /// A cell as a drawing labels it: `b2`, or without a board its number.
    pub fn cell_name(self, cell: usize) -> String {
        if self.has_board() { Notation::default().coordinate(self, cell) } else { cell.to_string() }
    }

    /// The move on a cell: under gravity its column, and otherwise the cell's name.
    pub fn move_name(self, cell: usize) -> String {
        match self.has_board() && self.rules().gravity {
            true => Notation::default().spell_moves(self, &[cell]),
            false => self.cell_name(cell),
        }
    }

    /// The rules in its author's words, if a game file has them.
    pub fn about(self) -> Option<&'static str> {
        self.0.definition.looks.about.as_deref()
    }

    /// Whether its board is a rhombus of hexagons, each row half a cell to the right of the one above.
    pub fn is_hexagonal(self) -> bool {
        self.0.definition.looks.is_hexagonal
    }

    /// Whether every winning set of `player` joins the top to the bottom, and whether the left to
    /// the right.
    ///
    /// ```
    /// use kinrow::{Game, Player};
    ///
    /// let hex = Game::from_file("data/games/hex-4x4.json")?;
    /// assert_eq!(hex.joins(Player::X), [true, false]);
    /// assert_eq!(hex.joins(Player::O), [false, true]);
    /// # Ok::<(), kinrow::Error>(())
    /// ```
    pub fn joins(self, player: Player) -> [bool; 2] {
        let sets = Vec::from_iter(self.winning_sets(player));
        [(1, self.rows()), (2, self.columns())].map(|(axis, len)| {
            let reaches =
                |set: &[usize], end| set.iter().any(|&cell| self.coordinates(cell)[axis] == end);
            !sets.is_empty() && sets.iter().all(|set| reaches(set, 0) && reaches(set, len - 1))
        })
    }

    /// The same game without its `about` and its `grid`, as a proof names it.
    pub fn bare(self) -> Self {
        self.0.bare.unwrap_or(self)
    }
}
