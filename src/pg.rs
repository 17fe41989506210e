//! The Positional Game Description, in which researchers of QBF solvers publish their benchmarks.
//!
//! ```text
//! #times          #positions      #blackwins      #whitewins      #blackinitials
//! t1 t2 t3        a b c d         a b             c d             d
//! #blackturns                     a c
//! t1 t3
//! ```
//!
//! Each code word has the lines after it. `docs/game-files.md` lists them all.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::iter::repeat;
use std::path::Path;

use crate::game::{Cells, Description, Game, MOST_CELLS, Player, Wide};
use crate::strategies::{Limits, Solver};
use crate::support::error::{Error, Result, quoted};
use crate::support::memory::Memory;
use crate::support::progress::Progress;
use crate::support::text::TextLines;

const MOST_BYTES: usize = 16_000_000;

const CODE_WORDS: [&str; 9] = [
    "#version",
    "#times",
    "#blackturns",
    "#positions",
    "#blackwins",
    "#whitewins",
    "#blackinitials",
    "#whiteinitials",
    "#firstmoves",
];

/// A `.pg` file's question: can Black complete a set before White does, within the listed times?
///
/// ```
/// let text = "#times\nt1 t2 t3\n#blackturns\nt1 t3\n#positions\na b c\n#blackwins\na b\na c\n";
/// let problem = kinrow::PgProblem::read(text.as_bytes(), "fork.pg".as_ref())?;
/// assert!(problem.black_wins(&())?);
/// # Ok::<(), kinrow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PgProblem {
    puzzle: Puzzle,
    memory: Memory,
}

#[derive(Clone, Debug)]
enum Puzzle {
    /// The start decides it.
    Answered(bool),
    /// Black is X, and the cells are the open positions.
    Open { game: Game, first_moves: Cells<Wide>, plies: usize },
}

impl PgProblem {
    /// Reads a problem whose turns alternate, with at most 512 open cells. `name` is what errors call it.
    pub fn read(source: impl Read, name: &Path) -> Result<Self> {
        let (mut lines, mut sections) =
            (TextLines::new(source, name, MOST_BYTES), Sections::default());
        while let Some((number, line)) = lines.next_line()? {
            let at_line = |why| Error::bad_file(name, format!("line {number}: {why}"));
            sections.add(number, &line).map_err(at_line)?;
        }
        let puzzle = sections.puzzle().map_err(|why| Error::bad_file(name, why))?;
        Ok(Self { puzzle, memory: Memory::default() })
    }

    /// The limit for the search.
    #[must_use]
    pub fn memory(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    /// The answer, by the search `auto`. It stops if `progress` asks it to.
    pub fn black_wins(&self, progress: &dyn Progress) -> Result<bool> {
        let (game, first_moves, plies) = match self.puzzle {
            Puzzle::Answered(answer) => return Ok(answer),
            Puzzle::Open { game, first_moves, plies } => (game, first_moves, plies),
        };
        let mut search = Solver::named_within(game, "auto", self.memory.room())?;
        let mut wins = |position| {
            let found = search.ask(Limits::default(), progress, |auto, search| {
                auto.wins_by(position, Player::X, plies, search)
            });
            found.map(|wins| wins == Some(true))
        };
        if first_moves.len() == game.cells() {
            return wins(game.start());
        }
        let black_chooses = game.mover_at(0) == Player::X;
        for cell in first_moves.iter() {
            if wins(game.start().after(cell))? == black_chooses {
                return Ok(black_chooses);
            }
        }
        Ok(!black_chooses)
    }
}

/// The lines that follow each code word, with their numbers.
#[derive(Default)]
struct Sections {
    found: Vec<(&'static str, Vec<(usize, String)>)>,
    bytes: usize,
}

/// What a position of the file is at the start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spot {
    Open(usize),
    Held(Player),
}

type Spots<'a> = HashMap<&'a str, Spot>;

impl Sections {
    fn add(&mut self, number: usize, line: &str) -> Result<(), String> {
        self.bytes += line.len() + 1;
        let mut text = line.split('%').next().unwrap_or_default().trim();
        if self.bytes > MOST_BYTES {
            return Err(format!("there are more than {} MB, the limit", MOST_BYTES / 1_000_000));
        } else if text.starts_with('#') {
            let given;
            (given, text) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let word = CODE_WORDS.into_iter().find(|word| word.eq_ignore_ascii_case(given));
            let word = word.ok_or_else(|| {
                format!("{} is not one of the code words ({})", quoted(given), CODE_WORDS.join(" "))
            })?;
            if self.has(word) {
                return Err(format!("{word} comes a second time; give one problem at a time"));
            }
            self.found.push((word, Vec::new()));
        }
        match self.found.last_mut() {
            _ if text.is_empty() => {}
            Some((_, lines)) => lines.push((number, text.into())),
            None => return Err(format!("{} comes before any code word", quoted(text))),
        }
        Ok(())
    }

    fn has(&self, word: &str) -> bool {
        self.found.iter().any(|(found, _)| *found == word)
    }

    fn lines(&self, word: &str) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.found.iter().filter(move |(found, _)| *found == word);
        lines.flat_map(|(_, lines)| lines).map(|(number, text)| (*number, text.as_str()))
    }

    fn names(&self, word: &str) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.lines(word);
        lines.flat_map(|(number, text)| text.split_whitespace().map(move |name| (number, name)))
    }

    /// The names under `word`, none of which may come twice.
    fn distinct(&self, word: &str) -> Result<HashSet<&str>, String> {
        let mut names = HashSet::new();
        match self.names(word).find(|(_, name)| !names.insert(*name)) {
            Some((line, name)) => Err(format!("line {line}: {word} has {} twice", quoted(name))),
            None => Ok(names),
        }
    }

    fn puzzle(&self) -> Result<Puzzle, String> {
        let needed = ["#times", "#blackturns", "#positions", "#blackwins"];
        if let Some(word) = needed.into_iter().find(|word| !self.has(word)) {
            return Err(format!("it has no {word}; a .pg file needs {}", needed.join(", ")));
        } else if let Some((line, found)) = self.names("#version").find(|name| name.1 != "1.0") {
            return Err(format!("line {line}: the version is {}, not 1.0", quoted(found)));
        }
        let (turns, spots) = (self.turns()?, self.spots()?);
        let cells = spots.values().filter(|spot| matches!(spot, Spot::Open(_))).count();
        if cells > MOST_CELLS {
            return Err(format!("it has {cells} open cells, and the limit is {MOST_CELLS}"));
        }
        let black = self.sets("#blackwins", Player::X, &spots)?;
        let white = self.sets("#whitewins", Player::O, &spots)?;
        let first_moves = self.first_moves(cells, &spots)?;
        match [&black, &white].map(|sets| sets.contains(&Cells::NONE)) {
            [true, true] => return Err("both players hold a winning set at the start".into()),
            [false, false] if !black.is_empty() && !turns.is_empty() => {}
            [black_has_won, _] => return Ok(Puzzle::Answered(black_has_won)),
        }
        let game = Description::with_cells(cells)
            .sets_for(Player::X, black.into_iter().map(Cells::iter))
            .sets_for(Player::O, white.into_iter().map(Cells::iter))
            .first(turns[0])
            .build()
            .map_err(|why| format!("as a game file, with Black as X: {why}"))?;
        Ok(Puzzle::Open { game, first_moves, plies: turns.len().min(cells) })
    }

    /// Who moves at each time.
    fn turns(&self) -> Result<Vec<Player>, String> {
        let (times, black) = (self.distinct("#times")?, self.distinct("#blackturns")?);
        if let Some((line, time)) =
            self.names("#blackturns").find(|(_, time)| !times.contains(time))
        {
            return Err(format!("line {line}: {} is not one of the #times", quoted(time)));
        }
        let times = Vec::from_iter(self.names("#times").map(|(_, time)| time));
        let mover = |time: &str| if black.contains(time) { Player::X } else { Player::O };
        match times.array_windows().find(|[time, next]| mover(time) == mover(next)) {
            Some([time, next]) => Err(format!(
                "the turns do not alternate: {} moves at {} and again at {}, and kinrow plays only \
                 one stone a turn",
                ["Black", "White"][mover(time) as usize],
                quoted(time),
                quoted(next)
            )),
            None => Ok(times.into_iter().map(mover).collect()),
        }
    }

    fn spots(&self) -> Result<Spots<'_>, String> {
        let mut spots =
            Spots::from_iter(self.distinct("#positions")?.into_iter().zip(repeat(Spot::Open(0))));
        for (word, player) in [("#blackinitials", Player::X), ("#whiteinitials", Player::O)] {
            for (line, name) in self.names(word) {
                if spot(&spots, line, name)? == Spot::Held(player.opponent()) {
                    return Err(format!("line {line}: both players begin with {}", quoted(name)));
                }
                spots.insert(name, Spot::Held(player));
            }
        }
        let mut cells = 0..;
        for (_, name) in self.names("#positions") {
            if let Some(Spot::Open(cell)) = spots.get_mut(name) {
                *cell = cells.next().unwrap_or_default();
            }
        }
        Ok(spots)
    }

    /// What `player` still needs of each set that the opponent has not spoilt.
    fn sets(
        &self,
        word: &str,
        player: Player,
        spots: &Spots,
    ) -> Result<HashSet<Cells<Wide>>, String> {
        let needed = |(line, text): (usize, &str)| {
            text.split_whitespace().try_fold(Some(Cells::NONE), |needed, name| {
                Ok(match spot(spots, line, name)? {
                    Spot::Open(cell) => needed.map(|cells| cells.with(cell)),
                    Spot::Held(holder) => needed.filter(|_| holder == player),
                })
            })
        };
        self.lines(word).map(needed).filter_map(Result::transpose).collect()
    }

    fn first_moves(&self, cells: usize, spots: &Spots) -> Result<Cells<Wide>, String> {
        let mut moves = Cells::NONE;
        for (line, name) in self.names("#firstmoves") {
            if let Spot::Open(cell) = spot(spots, line, name)? {
                moves = moves.with(cell);
            }
        }
        match self.names("#firstmoves").next() {
            None => Ok(Cells::below(cells)),
            Some((line, _)) if moves.is_empty() => {
                Err(format!("line {line}: all the #firstmoves are taken at the start"))
            }
            Some(_) => Ok(moves),
        }
    }
}

fn spot(spots: &Spots, line: usize, name: &str) -> Result<Spot, String> {
    let unknown = || format!("line {line}: {} is not one of the #positions", quoted(name));
    spots.get(name).copied().ok_or_else(unknown)
}
