//! Pictures of a board: with the values of its moves, or with the moves that follow.

use std::f64::consts::PI;
use std::fmt;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::grid::{CELL, EDGE, Placement, Point};
use crate::game::{Cells, Notation, Player, Position, Value, Wide};
use crate::oracle::PartialAnswer;
use crate::strategies::Known;
use crate::support::error::Result;
use crate::support::svg::{self, Area, BLUE, Drawn, GREY, ORANGE};
use crate::support::whole_file::WholeFile;

const MARGIN: i32 = 8;
/// What a line of the title takes, and a letter of it in a wide font.
const TITLE_HEIGHT: i32 = 27;
const LETTER_WIDTH: i32 = 10;

const BLOCKED: RGBColor = RGBColor(0x44, 0x44, 0x44);
const BORDER: RGBColor = RGBColor(0x88, 0x88, 0x88);
/// On a board of hexagons: those of X's stones and edges, and of O's.
const EDGES: [RGBColor; 2] = [RGBColor(0xb3, 0x26, 0x1e), RGBColor(0x00, 0x6e, 0x5a)];
const DECIDING: RGBColor = RGBColor(0xb5, 0xe3, 0xb0);

/// The place for a figure of a position, as `kinrow probe --svg` writes it.
///
/// Create it before a long search, to learn at once if it cannot be written. Dropping it leaves
/// nothing.
///
/// ```
/// use kinrow::{Book, DiagramFile, Game, Notation, Oracle};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("opening.svg");
/// let game: Game = "connect4".parse()?;
/// let answer = Oracle::new(&Book::built_in(game)).probe(game.position("4453")?)?;
/// DiagramFile::create(path)?.write(&answer, Notation::default())?;
/// # Ok::<(), kinrow::Error>(())
/// ```
pub struct DiagramFile(WholeFile);

impl DiagramFile {
    /// A file that is there stays until [`Self::write`] replaces it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        WholeFile::create(path.as_ref()).map(Self)
    }

    /// Draws the position as SVG, with the value of each move and the coordinates of `notation`.
    pub fn write(self, answer: &PartialAnswer, notation: Notation) -> Result<()> {
        self.0.fill(values(&answer.to_string(), answer, notation).as_bytes())
    }
}

impl fmt::Debug for DiagramFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DiagramFile({:?})", self.0.path())
    }
}

/// Each move has the colour of its value. Perfect play has a star, unless every move would.
pub(super) fn values(title: &str, answer: &PartialAnswer, notation: Notation) -> String {
    judged(title, answer, (answer.position(), None), notation)
}

/// Like [`values`], with the stones of `shown`, whose colours may be the other way round, and a frame about the move that was `played`.
pub(crate) fn judged(
    title: &str,
    answer: &PartialAnswer,
    (shown, played): (Position, Option<usize>),
    notation: Notation,
) -> String {
    let position = answer.position();
    let game = position.game();
    let has_header =
        game.rules().gravity && game.layers() == 1 && position.final_outcome().is_none();
    let grid = Placement { game, has_header };
    let perfect: Cells<Wide> = answer.perfect_moves().collect();
    let has_choice = perfect.len() < answer.moves().count();
    board(title, grid, shown, notation, |area| {
        answer.known_moves().try_for_each(|(cell, known)| {
            value(area, grid, grid.corner_of_value(cell), known, has_choice && perfect.has(cell))
        })?;
        played.into_iter().try_for_each(|cell| {
            border(area, grid.outline(grid.corner_of_value(cell)), BLACK.stroke_width(4))
        })
    })
}

/// The board after `cells` have been played in `position`, with those stones numbered from 1.
pub(super) fn play(title: &str, position: Position, cells: &[usize]) -> String {
    let game = position.game();
    let end = cells.iter().fold(position, |position, &cell| position.after(cell));
    let grid = Placement { game, has_header: false };
    board(title, grid, end, Notation::default(), |area| {
        cells.iter().zip(1..).try_for_each(|(&cell, number): (_, u8)| {
            let (left, top) = grid.corner(cell);
            area.draw(&Text::new(number.to_string(), (left + 11, top + 9), centred(18, &BLUE)))
        })
    })
}

/// The stones, the labels and any deciding line, and over them whatever `annotate` draws.
fn board(
    title: &str,
    grid: Placement,
    position: Position,
    notation: Notation,
    annotate: impl FnOnce(&Area) -> Drawn,
) -> String {
    let (width, height) = grid.size();
    let title_widths = title.lines().map(|line| line.chars().count() as i32 * LETTER_WIDTH);
    let page_width = title_widths.fold(width, i32::max) + 2 * MARGIN;
    let page_height = title.lines().count() as i32 * TITLE_HEIGHT + height + 3 * MARGIN;
    let deciding = position.deciding_cells();
    svg::draw(title, (page_width as u32, page_height as u32), |area| {
        let area = &area.margin(MARGIN, 0, (page_width - width) / 2, 0);
        for (player, colour) in Player::BOTH.into_iter().zip(EDGES) {
            for edge in grid.edges_of(player) {
                area.draw(&PathElement::new(edge, colour.stroke_width(3 * EDGE as u32)))?;
            }
        }
        for cell in 0..grid.game.cells() {
            let fill = match cell {
                _ if grid.game.is_blocked(cell) => BLOCKED,
                _ if deciding.contains(&cell) => DECIDING,
                _ => WHITE,
            };
            tile(area, grid, grid.corner(cell), fill)?;
            if let Some(player) = position.stone(cell) {
                let colour = if grid.game.is_hexagonal() { EDGES[player as usize] } else { BLACK };
                stone(area, centre(grid.corner(cell)), player, colour)?;
            }
        }
        for (label, place) in grid.labels(notation) {
            area.draw(&Text::new(label, place, centred(18, &BLACK)))?;
        }
        annotate(area)
    })
}

fn tile(area: &Area, grid: Placement, corner: Point, fill: RGBColor) -> Drawn {
    let outline = grid.outline(corner);
    if let [first, _, opposite, _] = outline[..] {
        area.draw(&Rectangle::new([first, opposite], fill.filled()))?;
        return area.draw(&Rectangle::new([first, opposite], BORDER));
    }
    area.draw(&Polygon::new(outline.clone(), fill))?;
    border(area, outline, BORDER.into())
}

/// As a path, since a rectangle's line is always thin in plotters' SVG.
fn border(area: &Area, mut outline: Vec<Point>, pen: ShapeStyle) -> Drawn {
    outline.push(outline[0]);
    area.draw(&PathElement::new(outline, pen))
}

fn stone(area: &Area, centre: Point, player: Player, colour: RGBColor) -> Drawn {
    let (reach, pen) = (CELL / 5, colour.stroke_width(3));
    match player {
        Player::X => area.draw(&Cross::new(centre, reach, pen)),
        Player::O => area.draw(&Circle::new(centre, reach + 2, pen)),
    }
}

fn value(area: &Area, grid: Placement, corner: Point, known: Known, has_star: bool) -> Drawn {
    let (x, y) = centre(corner);
    let Some(value) = known.value() else {
        return area.draw(&Text::new("?", (x, y), centred(24, &BLACK)));
    };
    let (fill, ink) = match value {
        Value::Win => (BLUE, &WHITE),
        Value::Draw => (GREY, &BLACK),
        Value::Loss => (ORANGE, &BLACK),
    };
    tile(area, grid, corner, fill)?;
    // A draw always lasts until the board is full.
    match known.distance().filter(|_| value != Value::Draw) {
        None => area.draw(&Text::new(value.name(), (x, y), centred(20, ink)))?,
        Some(distance) => {
            area.draw(&Text::new(value.name(), (x, y - 3), centred(20, ink)))?;
            area.draw(&Text::new(format!("in {distance}"), (x, y + 14), centred(18, ink)))?;
        }
    }
    if has_star {
        let across = if grid.game.is_hexagonal() { 0 } else { CELL / 2 - 9 };
        area.draw(&Polygon::new(star((x + across, y - CELL / 2 + 9)), ink))?;
    }
    Ok(())
}

/// As a shape, since not every font has one.
fn star((x, y): Point) -> Vec<Point> {
    let corner = |(step, radius): (i32, f64)| {
        let (sine, cosine) = (f64::from(step) * PI / 5.0).sin_cos();
        (x + (radius * sine).round() as i32, y - (radius * cosine).round() as i32)
    };
    (0..10).zip([7.0, 3.0].into_iter().cycle()).map(corner).collect()
}

fn centre((left, top): Point) -> Point {
    (left + CELL / 2, top + CELL / 2)
}

fn centred(size: i32, colour: &'static RGBColor) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).color(colour).pos(Pos::new(HPos::Center, VPos::Center))
}
