//! A user's own game, as it is written down, and the checks that make a game of it.

use super::definition::{Definition, Looks};
use super::lines::each_once;
use super::spec::{MOST_CELLS, Rules, Spec, parse_sides};
use super::{Cells, Game, Player, Wide};
use crate::support::error::{Error, Result, quoted};

/// For each player, with lines and shapes. The sweep numbers them in 16 bits.
pub(super) const MOST_SETS: usize = 50_000;
/// In all the sets of a player. Each cell of a large board lists its sets, at 128 bytes each.
const MOST_CELLS_IN_LARGE_SETS: usize = 500_000;
const MOST_SHAPES: usize = 1000;
const LONGEST_NAME: usize = 200;
const LONGEST_ABOUT: usize = 2000;

/// A game of your own. Each method stands for a key of a game file, which `docs/game-files.md`
/// explains.
///
/// ```
/// use kinrow::{Analyzer, Description, Player};
///
/// let lines = (0..7).map(|n| [n, (n + 1) % 7, (n + 3) % 7]);
/// let fano = Description::with_cells(7).name("Fano").sets(lines).build()?;
/// assert_eq!(fano.symmetry_maps().len(), 168);
///
/// let holed = Description::on_board("3x4").shape("xx/x.").setup("o.../.#../....").build()?;
/// assert_eq!(Analyzer::new(holed).solve()?.findings().summary().winner, Some(Player::X));
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Description {
    pub(super) name: Option<String>,
    pub(super) about: Option<String>,
    pub(super) grid: Option<String>,
    pub(super) board: Option<String>,
    pub(super) cells: Option<usize>,
    pub(super) k: Option<usize>,
    pub(super) shapes: Vec<String>,
    pub(super) sets: Vec<Vec<usize>>,
    pub(super) own_sets: [Vec<Vec<usize>>; 2],
    pub(super) rules: Vec<String>,
    pub(super) setup: Option<String>,
    pub(super) first: Player,
}

impl Description {
    pub(super) const BLANK: Self = Self {
        name: None,
        about: None,
        grid: None,
        board: None,
        cells: None,
        k: None,
        shapes: Vec::new(),
        sets: Vec::new(),
        own_sets: [Vec::new(), Vec::new()],
        rules: Vec::new(),
        setup: None,
        first: Player::X,
    };

    /// A game on a board of `[LAYERSx]ROWSxCOLS`, such as `3x4`.
    pub fn on_board(board: &str) -> Self {
        Self { board: Some(board.into()), ..Self::BLANK }
    }

    /// A game on this many cells, which are written as one row.
    pub fn with_cells(cells: usize) -> Self {
        Self { cells: Some(cells), ..Self::BLANK }
    }

    /// What the game is called in tables and messages.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// A sentence or two that tell people the rules.
    pub fn about(self, about: &str) -> Self {
        Self { about: Some(about.into()), ..self }
    }

    /// How the board is drawn: `square`, or `hex` for a rhombus of hexagons.
    pub fn grid(self, grid: &str) -> Self {
        Self { grid: Some(grid.into()), ..self }
    }

    /// Lines of this length win.
    pub fn k(self, k: usize) -> Self {
        Self { k: Some(k), ..self }
    }

    /// Adds a shape such as `xx/x.`, which wins wherever it fits, turned or mirrored.
    pub fn shape(mut self, shape: &str) -> Self {
        self.shapes.push(shape.into());
        self
    }

    /// Adds sets of cells that win for both players.
    pub fn sets(mut self, sets: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Self {
        self.sets.extend(sets.into_iter().map(Vec::from_iter));
        self
    }

    /// Adds sets of cells that win for `player` alone.
    pub fn sets_for(
        mut self,
        player: Player,
        sets: impl IntoIterator<Item: IntoIterator<Item = usize>>,
    ) -> Self {
        self.own_sets[player as usize].extend(sets.into_iter().map(Vec::from_iter));
        self
    }

    /// Adds one of the [`Rules`] by its name, such as `misere`.
    pub fn rule(mut self, rule: &str) -> Self {
        self.rules.push(rule.into());
        self
    }

    /// The start, as a position with any numbers of stones. `#` is a blocked cell.
    pub fn setup(self, position: &str) -> Self {
        Self { setup: Some(position.into()), ..self }
    }

    /// Who moves first. X, unless this says otherwise.
    pub fn first(self, first: Player) -> Self {
        Self { first, ..self }
    }

    /// The game. A mistake is an [`Error::InvalidGame`] that names the key.
    ///
    /// The tables of each distinct game stay in memory until the process ends.
    pub fn build(&self) -> Result<Game> {
        self.checked().map(Game::of).map_err(Error::InvalidGame)
    }

    pub(super) fn checked(&self) -> Result<Definition, String> {
        let spec = self.spec()?;
        let sets = |key, sets| sets_of(sets, spec.cells()).map_err(in_key(key));
        let setup = self.setup.as_deref().map(|text| spec.read_marks(text, true));
        let shapes = self.shapes.iter().map(|shape| shape.parse());
        let definition = Definition {
            spec,
            name: Some(name_of(self.name.as_deref()).map_err(in_key("name"))?),
            has_board: self.board.is_some(),
            shapes: shapes.collect::<Result<_, _>>().map_err(in_key("shapes"))?,
            sets: sets("sets", &self.sets)?,
            own_sets: [sets("x_sets", &self.own_sets[0])?, sets("o_sets", &self.own_sets[1])?],
            setup: setup.transpose().map_err(in_key("setup"))?.unwrap_or_default(),
            first: self.first,
            endgame: None,
            looks: Looks {
                about: about_of(self.about.as_deref()).map_err(in_key("about"))?,
                is_hexagonal: self.is_hexagonal(&spec).map_err(in_key("grid"))?,
            },
        };
        check_setup(&definition).and_then(|()| check_lines(&definition)).map(|()| definition)
    }

    fn is_hexagonal(&self, spec: &Spec) -> Result<bool, String> {
        let is_flat = self.board.is_some() && spec.sides[0] == 1 && !spec.rules.gravity;
        match self.grid.as_deref().unwrap_or("square").trim().to_lowercase().as_str() {
            "square" => Ok(false),
            "hex" if is_flat => Ok(true),
            "hex" => Err("`hex` needs a `board` of one layer, and no `gravity`".into()),
            other => Err(format!("{} is neither `square` nor `hex`", quoted(other))),
        }
    }

    fn spec(&self) -> Result<Spec, String> {
        let sides = match (&self.board, self.cells) {
            (Some(board), None) => parse_sides(board).map_err(in_key("board"))?,
            (None, Some(cells @ 1..=MOST_CELLS)) => [1, 1, cells],
            (None, Some(cells)) => {
                return Err(format!(
                    "`cells`: a game has from 1 to {MOST_CELLS} cells, not {cells}"
                ));
            }
            (Some(_), Some(_)) => return Err("it has `board` and `cells`; keep one".into()),
            (None, None) => return Err("it needs a `board`, such as \"3x4\", or `cells`".into()),
        };
        let rules = rules_of(&self.rules).map_err(in_key("rules"))?;
        let on_boards = [
            ("`k`", self.k.is_some()),
            ("`shapes`", !self.shapes.is_empty()),
            ("`rules`: `cylinder`", rules.cylinder),
            ("`rules`: `gravity`", rules.gravity),
            ("`rules`: `torus`", rules.torus),
        ];
        let has_sets = self.own_sets.iter().chain([&self.sets]).any(|sets| !sets.is_empty());
        Err(match on_boards.into_iter().find(|&(_, is_given)| is_given && self.board.is_none()) {
            Some((key, _)) => format!("{key} needs a `board` instead of `cells`"),
            _ if self.k.is_some_and(|k| !(1..=MOST_CELLS).contains(&k)) => {
                format!("`k`: a line has from 1 to {MOST_CELLS} cells")
            }
            _ if self.shapes.len() > MOST_SHAPES => {
                format!("`shapes`: there are more than {MOST_SHAPES}, the limit")
            }
            _ if self.k.is_none() && self.shapes.is_empty() && !has_sets => {
                "nothing wins; give `k`, `shapes`, `sets`, `x_sets` or `o_sets`".into()
            }
            _ if rules.exact && self.k.is_none() => {
                "`rules`: `exact` is about runs of `k`; give that key, or drop the rule".into()
            }
            _ if rules.maker && !self.own_sets[Player::O as usize].is_empty() => {
                "`o_sets`: under `maker` only X has sets; drop the key or the rule".into()
            }
            _ => return Ok(Spec { sides, k: self.k.unwrap_or(0), rules }),
        })
    }
}

fn in_key(key: &str) -> impl Fn(String) -> String {
    move |why| format!("`{key}`: {why}")
}

fn name_of(name: Option<&str>) -> Result<String, String> {
    match name.unwrap_or("game").trim() {
        name if name.contains(char::is_control) => {
            Err(format!("{} has a control character; keep it to one line of text", quoted(name)))
        }
        name if (1..=LONGEST_NAME).contains(&name.chars().count()) => Ok(name.into()),
        _ => Err(format!("a name has from 1 to {LONGEST_NAME} characters")),
    }
}

/// As one paragraph.
fn about_of(about: Option<&str>) -> Result<Option<String>, String> {
    match Vec::from_iter(about.unwrap_or_default().split_whitespace()).join(" ") {
        text if text.contains(char::is_control) => {
            Err("it has a control character; remove that".into())
        }
        text if text.chars().count() > LONGEST_ABOUT => {
            Err(format!("it has more than {LONGEST_ABOUT} characters, the limit"))
        }
        text => Ok(Some(text).filter(|text| !text.is_empty())),
    }
}

fn rules_of(names: &[String]) -> Result<Rules, String> {
    let names =
        Vec::from_iter(names.iter().map(|name| name.trim().to_lowercase().replace('è', "e")));
    Rules::named(names.iter().map(String::as_str))
}

fn sets_of(lists: &[Vec<usize>], cells: usize) -> Result<Vec<Cells<Wide>>, String> {
    let set = |(list, number): (&Vec<usize>, usize)| {
        let set = list.iter().try_fold(Cells::NONE, |set, &cell| match cell {
            _ if cell >= cells => {
                Err(format!("set {number} has cell {cell}, but the cells are 0 to {}", cells - 1))
            }
            _ if set.has(cell) => Err(format!("set {number} has cell {cell} twice")),
            _ => Ok(set.with(cell)),
        })?;
        if set.is_empty() { Err(format!("set {number} is empty")) } else { Ok(set) }
    };
    if lists.len() > MOST_SETS {
        return Err(format!("there are more than {MOST_SETS} sets, the limit"));
    }
    lists.iter().zip(1..).map(set).collect::<Result<Vec<_>, _>>().map(each_once)
}

fn check_setup(definition: &Definition) -> Result<(), String> {
    let (filled, (resting, fall)) = (definition.setup.cells(), definition.resting());
    match (filled & resting).iter().find(|cell| !filled.has(cell + fall)) {
        Some(cell) => Err(format!(
            "`setup`: under `gravity` cell {cell} needs a stone or a blocked cell beneath it; \
             fill its column from the bottom"
        )),
        None if filled.len() == definition.spec.cells() => {
            Err("`setup`: it leaves no empty cell".into())
        }
        None => Ok(()),
    }
}

fn check_lines(definition: &Definition) -> Result<(), String> {
    for (player, lines) in Player::BOTH.into_iter().zip(definition.lines()) {
        let (stones, player) = (definition.setup.stones.of(player), player.capital());
        if lines.len() > MOST_SETS {
            return Err(format!(
                "`k`, `shapes` and the `sets` give {player} {} sets in all; the limit is {MOST_SETS}",
                lines.len()
            ));
        } else if definition.is_large()
            && lines.iter().map(|line| line.cells.len()).sum::<usize>() > MOST_CELLS_IN_LARGE_SETS
        {
            return Err(format!(
                "the sets of {player} have over {MOST_CELLS_IN_LARGE_SETS} cells in all, the limit on a board of over 64"
            ));
        } else if let Some(line) = lines.iter().find(|line| line.is_made_by(stones)) {
            return Err(format!(
                "`setup`: {player} holds the cells {:?} already, so the game is over before it begins",
                Vec::from_iter(line.cells.iter())
            ));
        }
    }
    Ok(())
}
