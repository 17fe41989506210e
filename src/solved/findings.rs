//! Everything that an analysis learns about a game, as tables.

use std::collections::BTreeSet;

use super::choices::ChoiceTallies;
use super::records::*;
use crate::engines::enumerate::properties::Properties;
use crate::engines::{Example, Games, PlyTally};
use crate::game::{Game, Outcome, Player, Position, Value, Width, by_width};
use crate::oracle::{Answer, Book};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::tasks;

/// The openings are the start and this many plies after it.
const OPENING_PLIES: usize = 2;

/// The tables of a solved game. They depend on the game alone, not on the engine or the threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    summary: Summary,
    plies: Vec<Ply>,
    distances: Vec<Distance>,
    openings: Vec<Answer>,
    first_moves: Vec<FirstMove>,
    longest_wins: Vec<LongestWin>,
    properties: Option<Vec<Property>>,
    choices: Option<Vec<Choices>>,
    choices_by_value: Option<Vec<ValueChoices>>,
    uncounted: Option<String>,
    incomplete: Option<String>,
}

impl Findings {
    /// The position from which the game was solved.
    pub fn start(&self) -> Position {
        self.openings[0].position()
    }

    /// The outcome of the start, for the side to move.
    pub fn outcome(&self) -> Outcome {
        self.openings[0].outcome()
    }

    /// Who wins, and how many positions and games there are.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Each ply that play can reach, from the start's on.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The outcomes on each ply, from the best to the worst.
    pub fn distances(&self) -> &[Distance] {
        &self.distances
    }

    /// The start, and a position of each class of the next two plies.
    pub fn openings(&self) -> &[Answer] {
        &self.openings
    }

    /// Each move from the start.
    pub fn first_moves(&self) -> &[FirstMove] {
        &self.first_moves
    }

    /// One for each ply on which the mover can have a win.
    pub fn longest_wins(&self) -> &[LongestWin] {
        &self.longest_wins
    }

    /// The longest of all, and the earliest among equals.
    pub fn longest_win(&self) -> Option<&LongestWin> {
        self.longest_wins.iter().rev().max_by_key(|win| win.line.len())
    }

    /// `None` unless they were [asked for](crate::Analyzer::properties).
    pub fn properties(&self) -> Option<&[Property]> {
        self.properties.as_deref()
    }

    /// Each ply that has unfinished positions. `None` unless the properties were asked for.
    pub fn choices(&self) -> Option<&[Choices]> {
        self.choices.as_deref()
    }

    /// Each ply's choices, apart for the wins, the draws and the losses that it has.
    pub fn choices_by_value(&self) -> Option<&[ValueChoices]> {
        self.choices_by_value.as_deref()
    }

    /// In words: which properties were left out and why, if any were.
    pub fn why_incomplete(&self) -> Option<&str> {
        self.incomplete.as_deref()
    }

    /// In words: why the games were not [counted](crate::Analyzer::count_games), if they were not.
    pub fn why_uncounted(&self) -> Option<&str> {
        self.uncounted.as_deref()
    }

    /// In words: the game, and the start if it is not the empty board.
    pub fn subject(&self) -> String {
        match self.start().ply() {
            0 => self.summary.game.to_string(),
            _ => format!("{} from {}", self.summary.game, self.start()),
        }
    }

    /// In words: who wins, and how soon.
    pub fn verdict(&self) -> String {
        match (self.summary.winner, self.summary.length) {
            (None, _) => "a draw under perfect play".into(),
            (Some(winner), 0) => format!("{} has won", winner.capital()),
            (Some(winner), 1) => format!("{} wins in 1 ply", winner.capital()),
            (Some(winner), plies) => format!("{} wins in {plies} plies", winner.capital()),
        }
    }

    /// `small` is the start as the engine had it.
    pub(super) fn gather(
        small: Position,
        tallies: &[PlyTally],
        uncounted: Option<String>,
        book: &Book,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (start, game) = (book.start(), small.game());
        let classes = by_width!(start.game(), W => opening_classes::<W>(start));
        let examples = tallies.iter().filter_map(|tally| tally.longest_win);
        let (openings, longest_wins) = tasks::join(
            || tasks::try_map(classes, |position| book.probe_with(position, progress)),
            || tasks::try_map(examples, |example| play_out(example, game, book, progress)),
        );
        let openings = openings?;
        let (outcome, has_games) = (openings[0].outcome(), uncounted.is_none());
        let summary = Summary {
            game: start.game(),
            symmetries: start.game().symmetries().fixing(start.wide()).count(),
            winner: outcome.value().winner(start.to_move()),
            length: outcome.distance(),
            all: tallies.iter().map(PlyTally::all).sum(),
            terminal: tallies.iter().map(|tally| tally.terminal(game)).sum(),
            games: has_games.then(|| game_counts(game, tallies)).transpose()?,
        };
        let distances = tallies.iter().flat_map(|tally| {
            tally.outcomes(game).map(|(outcome, count)| Distance { ply: tally.ply, outcome, count })
        });
        let first_move = |(cell, outcome)| FirstMove {
            cell,
            coordinates: start.game().coordinates(cell),
            outcome,
        };
        Ok(Self {
            summary,
            plies: tallies.iter().map(|tally| ply_of(game, tally, has_games)).collect(),
            distances: distances.collect(),
            first_moves: openings[0].moves().map(first_move).collect(),
            openings,
            longest_wins: longest_wins?,
            properties: None,
            choices: None,
            choices_by_value: None,
            incomplete: None,
            uncounted,
        })
    }

    /// Adds the plies before an endgame to those of its tables.
    pub(super) fn count_plies_from(&mut self, earlier: usize) {
        let plies = (self.plies.iter_mut().map(|row| &mut row.ply))
            .chain(self.distances.iter_mut().map(|row| &mut row.ply))
            .chain(self.choices.iter_mut().flatten().map(|row| &mut row.ply))
            .chain(self.choices_by_value.iter_mut().flatten().map(|row| &mut row.choices.ply));
        plies.for_each(|ply| *ply += earlier);
    }

    /// Those that need the `graph` are left out for the reason that it gives.
    pub(super) fn add_properties(
        &mut self,
        tallies: &[PlyTally],
        graph: Result<Properties, String>,
    ) {
        let choices = ChoiceTallies::of(tallies, graph.as_ref().ok());
        let of_graph = graph.as_ref().map(named).unwrap_or_default();
        self.properties =
            Some([choices.properties(), of_graph, choices.properties_by_value()].concat());
        (self.choices, self.choices_by_value) =
            (Some(choices.by_ply()), Some(choices.by_ply_and_value()));
        self.incomplete = graph.err().map(|why| incomplete_in_words(&why));
    }
}

pub(super) fn incomplete_in_words(why: &str) -> String {
    format!("zugzwangs, random play and the kinds of games are left out of the properties: {why}")
}

fn named(properties: &Properties) -> Vec<Property> {
    let mut named = Vec::new();
    let mut add = |name: &str, value| named.push(Property { name: name.into(), value });
    let players = ["random_play", "perfect_x_random_o", "random_x_perfect_o"];
    for (players, chances) in players.into_iter().zip(properties.chances) {
        for (result, chance) in ["x_wins", "o_wins", "draw"].into_iter().zip(chances) {
            add(&format!("{players}_{result}"), Figure::Fraction(chance));
        }
    }
    add("perfect_games", Figure::Whole(properties.perfect_games));
    add("games_merging_symmetric_moves", Figure::Whole(properties.games_merging_moves));
    add("games_up_to_symmetry", Figure::Whole(properties.games_up_to_symmetry));
    named
}

fn game_counts(game: Game, tallies: &[PlyTally]) -> Result<GameCounts> {
    let all = tallies.iter().map(|tally| tally.games.all()).try_fold(0, u128::checked_add);
    let all = all.ok_or_else(Games::too_many)?;
    let won_by = |winner| tallies.iter().map(|tally| tally.games_won_by(game, winner)).sum();
    let [x, o, drawn] = [Some(Player::X), Some(Player::O), None].map(won_by);
    Ok(GameCounts { all, x, o, drawn })
}

fn ply_of(game: Game, tally: &PlyTally, has_games: bool) -> Ply {
    let [wins, draws, losses] = Value::ALL.map(|value| tally.with_value(value));
    let (all, terminal, games) =
        (tally.all(), tally.terminal(game), has_games.then(|| tally.games.all()));
    Ply { ply: tally.ply, all, terminal, wins, draws, losses, games }
}

fn opening_classes<W: Width>(start: Position) -> Vec<Position> {
    let (game, symmetries) = (start.game(), start.game().symmetries());
    let next_ply = |ply: &Vec<Position>| {
        let children = ply.iter().flat_map(|position| position.children());
        let least = children.map(|(_, child)| {
            symmetries.least_image(child.board_at::<W>(), symmetries.fixing(start.board_at::<W>()))
        });
        Some(
            least
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(|board| Position::new_unchecked(game, board))
                .collect(),
        )
    };
    std::iter::successors(Some(vec![start]), next_ply).take(1 + OPENING_PLIES).flatten().collect()
}

/// Each side takes the lowest cell that keeps the score.
fn play_out(
    example: Example,
    game: Game,
    book: &Book,
    progress: &dyn Progress,
) -> Result<LongestWin> {
    let small = Position::new_unchecked(game, example.board);
    let (mut position, mut outcome, mut line) =
        (small.shown(), small.outcome_of(example.score), Vec::new());
    // Only spare threads look up moves that may not be needed.
    let at_once = rayon::current_num_threads().div_ceil(8);
    'game: loop {
        for moves in Vec::from_iter(position.children()).chunks(at_once) {
            let after = tasks::try_map(moves, |&(_, child)| book.outcome_with(child, progress))?;
            if let Some(best) = after.iter().position(|after| after.before_move() == outcome) {
                let (cell, child) = moves[best];
                line.push(cell);
                (position, outcome) = (child, outcome.after_move());
                continue 'game;
            }
        }
        assert_eq!(position.final_outcome(), Some(outcome), "the engine and the search agree");
        return Ok(LongestWin { position: small.shown(), line });
    }
}
