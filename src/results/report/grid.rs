//! Where the parts of a board go in a picture.
//!
//! ```text
//!     layer 1     layer 2          w  w  l    0   1   2
//!   2 [ ][ ]    2 [ ][ ]          [ ][ ][ ]  [ ] [ ] [ ]
//!   1 [ ][ ]    1 [ ][ ]          [ ][ ][ ]   3   4
//!      a  b        a  b            1  2  3   [ ] [ ]
//!
//!   a board                       gravity,   no board
//!                                 with values
//! ```

use crate::game::{Game, Notation, Player};

pub(super) type Point = (i32, i32);

/// The side of a cell, and the room for a label beside it.
pub(super) const CELL: i32 = 52;
const LABEL: i32 = 24;

/// How far a hexagon's tips stand out of its square, and the width of a player's edge.
const TIP: i32 = 7;
pub(super) const EDGE: i32 = 4;

/// Layers stand side by side up to this many cells across.
const MOST_ACROSS: usize = 9;
const ACROSS_WITHOUT_BOARD: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub game: Game,
    /// Whether a row above the board is kept for the values of the columns.
    pub has_header: bool,
}

impl Placement {
    pub fn size(self) -> Point {
        let corners = (0..self.game.cells()).map(|cell| self.corner(cell));
        let (left, top) = corners.fold((0, 0), |(x, y), (left, top)| (x.max(left), y.max(top)));
        let rim = self.rim();
        (left + CELL + rim, top + CELL + rim + if self.game.has_board() { LABEL } else { 0 })
    }

    /// What a board of hexagons needs around its squares.
    fn rim(self) -> i32 {
        if self.game.is_hexagonal() { 2 * EDGE } else { 0 }
    }

    /// The corners of the cell in that square, clockwise. A hexagon's begin at its top.
    pub fn outline(self, (left, top): Point) -> Vec<Point> {
        let (middle, right, bottom) = (left + CELL / 2, left + CELL, top + CELL);
        if !self.game.is_hexagonal() {
            return vec![(left, top), (right, top), (right, bottom), (left, bottom)];
        }
        let (upper, lower) = (top + 3 * TIP / 2 + 1, bottom - 3 * TIP / 2 - 1);
        let (top, bottom) = (top - TIP / 2 - 1, bottom + TIP / 2 + 1);
        vec![
            (middle, top),
            (right, upper),
            (right, lower),
            (middle, bottom),
            (left, lower),
            (left, upper),
        ]
    }

    /// On a board of hexagons, the rims that `player` has to join.
    pub fn edges_of(self, player: Player) -> Vec<Vec<Point>> {
        let (game, mut edges) = (self.game, Vec::new());
        let [down, across] = if game.is_hexagonal() { game.joins(player) } else { [false; 2] };
        for cell in 0..game.cells() {
            let ([_, row, column], outline) =
                (game.coordinates(cell), self.outline(self.corner(cell)));
            let sides = [
                (down && row == 0, [5, 0, 1]),
                (down && row + 1 == game.rows(), [2, 3, 4]),
                (across && column == 0, [3, 4, 5]),
                (across && column + 1 == game.columns(), [0, 1, 2]),
            ];
            let own = sides.into_iter().filter(|&(is_own, _)| is_own);
            edges.extend(own.map(|(_, corners)| corners.map(|corner| outline[corner]).to_vec()));
        }
        edges
    }

    /// The top left corner of a cell.
    pub fn corner(self, cell: usize) -> Point {
        let game = self.game;
        if !game.has_board() {
            let (row, column) = (cell / ACROSS_WITHOUT_BOARD, cell % ACROSS_WITHOUT_BOARD);
            return (column as i32 * (CELL + 8), row as i32 * (LABEL + CELL + 4) + LABEL);
        }
        let [layer, row, column] = game.coordinates(cell).map(|n| n as i32);
        if game.is_hexagonal() {
            return (
                LABEL + 2 * EDGE + column * CELL + row * CELL / 2,
                3 * EDGE + row * (CELL - TIP),
            );
        }
        let (left, top) = match (game.rules().gravity, game.layers()) {
            (true, 1) => (0, if self.has_header { CELL + 6 } else { 0 }),
            (false, 1) => (LABEL, 0),
            _ => {
                let across = (MOST_ACROSS / game.columns()).max(1) as i32;
                let width = game.columns() as i32 * CELL + LABEL + 8;
                let height = game.rows() as i32 * CELL + 2 * LABEL + 4;
                (layer % across * width + LABEL, layer / across * height + LABEL)
            }
        };
        (left + column * CELL, top + row * CELL)
    }

    /// The corner of the square that holds a move's value: under gravity, above its column.
    pub fn corner_of_value(self, cell: usize) -> Point {
        let (left, top) = self.corner(cell);
        (left, if self.has_header { 0 } else { top })
    }

    /// The names of the layers, rows and columns, each with its centre.
    pub fn labels(self, notation: Notation) -> Vec<(String, Point)> {
        let (game, mut labels) = (self.game, Vec::new());
        for cell in 0..game.cells() {
            let ((left, top), [layer, row, column]) = (self.corner(cell), game.coordinates(cell));
            let (x, y, above) = (left + CELL / 2, top + CELL / 2, top - LABEL / 2);
            if !game.has_board() {
                labels.push((cell.to_string(), (x, above)));
                continue;
            }
            // `2b3`, `b3`, or under gravity a column's number.
            let name = notation.spell_moves(game, &[cell]);
            if row + 1 == game.rows() {
                let letters = name.trim_matches(char::is_numeric);
                let label = if game.rules().gravity { &name } else { letters };
                labels.push((label.into(), (x, top + CELL + self.rim() + LABEL / 2)));
            }
            if let (0, Some((_, number))) = (column, name.rsplit_once(char::is_alphabetic)) {
                labels.push((number.into(), (left - self.rim() - LABEL / 2, y)));
            }
            if game.layers() > 1 && (row, column) == (0, 0) {
                let middle = left + game.columns() as i32 * CELL / 2;
                labels.push((format!("layer {}", layer + 1), (middle, above)));
            }
        }
        labels
    }
}
