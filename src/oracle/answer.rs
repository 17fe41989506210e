//! What is known of a position and of its moves.

use std::fmt;
use std::ops::Deref;

use rayon::iter::Either;
use serde_json::json;

use crate::game::{Board, Cells, Game, Outcome, Position, Value, Wide, Width};
use crate::strategies::{Known, Solution};

/// How much is asked beyond the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Values,
    /// That of the position, and none of a move.
    OwnDistance,
    Distances,
}

/// The result of a position and of each of its moves. Any of them is open if a limit came first.
#[derive(Clone, PartialEq, Eq)]
pub struct PartialAnswer {
    game: Game,
    pub(super) own: Known,
    /// If not, nobody asked about them.
    has_moves: bool,
    detail: Detail,
    moves: Moves,
}

/// A scan makes billions of answers, so those of a small board carry nothing wide.
#[derive(Clone, PartialEq, Eq)]
#[allow(clippy::large_enum_variant)]
enum Moves {
    Narrow(Results<u64, 64>),
    Wide(Box<Results<Wide, 512>>),
}

#[derive(Clone, PartialEq, Eq)]
struct Results<W, const CELLS: usize> {
    board: Board<W>,
    legal: Cells<W>,
    /// For each legal cell, what its player gets by it.
    of_cell: [Known; CELLS],
}

/// Evaluates `$body` with `$results` as those of `$moves`, whatever their width.
macro_rules! with_results {
    ($moves:expr, $results:ident => $body:expr) => {
        match $moves {
            Moves::Narrow($results) => $body,
            Moves::Wide($results) => $body,
        }
    };
}

impl PartialAnswer {
    /// With this result for the position and for every move.
    #[inline]
    pub(crate) fn all(position: Position, known: Known) -> Self {
        let game = position.game();
        if !game.is_large() {
            return Self::of_small(
                game,
                position.board(),
                game.legal_moves(position.board()),
                known,
            );
        }
        let results =
            Results { board: position.wide(), legal: position.legal_cells(), of_cell: [known; _] };
        Self {
            game,
            own: known,
            has_moves: true,
            detail: Detail::Distances,
            moves: Moves::Wide(results.into()),
        }
    }

    #[inline]
    pub(super) fn of_small(game: Game, board: Board, legal: Cells, known: Known) -> Self {
        let moves = Moves::Narrow(Results { board, legal, of_cell: [known; _] });
        Self { game, own: known, has_moves: true, detail: Detail::Distances, moves }
    }

    /// The cell must be legal.
    #[inline(always)]
    pub(super) fn set_move(&mut self, cell: usize, known: Known) {
        with_results!(&mut self.moves, it => it.of_cell[cell % it.of_cell.len()] = known);
    }

    /// The width must hold them.
    #[inline]
    pub(crate) fn legal<W: Width>(&self) -> Cells<W> {
        with_results!(&self.moves, it => it.legal.resized())
    }

    /// From the solution of a position and, if they were solved too, those of its moves, each for
    /// the player who makes it. A legal move that is not among them is unknown.
    pub fn from_solutions(
        position: Position,
        solution: &Solution,
        moves: Option<&[(usize, Solution)]>,
    ) -> Self {
        let mut all = Self::all(position, Known::Open);
        for &(cell, solution) in moves.into_iter().flatten() {
            if all.of_move(cell).is_some() {
                all.set_move(cell, solution.known);
            }
        }
        if moves.is_none() {
            with_results!(&mut all.moves, it => it.legal = Cells::NONE);
        }
        Self { own: solution.known, has_moves: moves.is_some(), ..all }
    }

    /// The position, in the orientation in which it was asked.
    #[inline]
    pub fn position(&self) -> Position {
        with_results!(&self.moves, it => Position::new_unchecked(self.game, it.board))
    }

    /// The result for the side to move. One winning move settles the value, though not the distance.
    #[inline]
    pub fn known(&self) -> Known {
        self.own
    }

    /// The value for the side to move, if it is known.
    pub fn value(&self) -> Option<Value> {
        self.own.value()
    }

    /// The value with its distance.
    pub fn outcome(&self) -> Option<Outcome> {
        self.own.outcome()
    }

    /// Each legal cell, ascending, with the result for its player. The distance counts the move.
    #[inline]
    pub fn known_moves(&self) -> impl Iterator<Item = (usize, Known)> {
        match &self.moves {
            Moves::Narrow(it) => Either::Left(it.legal.iter().map(|cell| (cell, it.of_cell[cell]))),
            Moves::Wide(it) => {
                Either::Right(Box::new(it.legal.iter().map(|cell| (cell, it.of_cell[cell]))))
            }
        }
    }

    /// Each legal cell, ascending, with the outcome for its player if that is known.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Option<Outcome>)> {
        self.known_moves().map(|(cell, known)| (cell, known.outcome()))
    }

    /// The result of playing `cell`. `None` if that is illegal.
    pub fn of_move(&self, cell: usize) -> Option<Known> {
        with_results!(&self.moves, it => it.of_cell.get(cell).copied().filter(|_| it.legal.has(cell)))
    }

    /// The cells that are known to keep both the value and the distance.
    pub fn perfect_moves(&self) -> impl Iterator<Item = usize> {
        self.keeping_moves().filter(|_| self.outcome().is_some())
    }

    /// The lowest cell that is known to keep the value, and the distance too if that is known.
    pub fn best_move(&self) -> Option<usize> {
        self.keeping_moves().next()
    }

    fn keeping_moves(&self) -> impl Iterator<Item = usize> {
        let keeping = self.known_moves().filter(|(_, known)| known.keeps(self.own) == Some(true));
        keeping.map(|(cell, _)| cell)
    }

    /// Whether the outcomes of the position and of all its moves are known or, where [no more was
    /// asked](super::Oracle::value_only), their values.
    pub fn is_complete(&self) -> bool {
        let has = |known: Known, most_without_distance| {
            known.outcome().is_some()
                || self.detail <= most_without_distance && known.value().is_some()
        };
        self.has_moves
            && has(self.own, Detail::Values)
            && self.known_moves().all(|(_, known)| has(known, Detail::OwnDistance))
    }

    /// Says that no more was asked. An answer for values drops its distances, so that it does not
    /// depend on what a book happens to have.
    #[inline]
    pub(super) fn limit_to(&mut self, detail: Detail) {
        self.detail = detail;
        if detail == Detail::Values {
            self.own = self.own.without_distance();
            with_results!(&mut self.moves, it => for cell in it.legal.iter() {
                it.of_cell[cell] = it.of_cell[cell].without_distance();
            });
        }
    }

    /// Fills its gaps from another answer for its position.
    pub(super) fn take_in(&mut self, other: &Self) {
        self.own = self.own.or(other.own);
        for (cell, known) in other.known_moves() {
            self.set_move(cell, self.of_move(cell).map_or(known, |own| own.or(known)));
        }
    }

    /// The object that `kinrow probe --json` prints. A gap is the value `unknown`, or a null
    /// distance. A [bound](Known::Bound) adds the key `distance_at_most`.
    pub fn to_json(&self) -> serde_json::Value {
        let with = |mut object: serde_json::Value, known: Known| {
            (object["value"], object["distance"]) =
                (known.value_name().into(), known.distance().into());
            known.bound().into_iter().for_each(|most| object["distance_at_most"] = most.into());
            object
        };
        let position = self.position();
        let object =
            json!({"position": position.to_string(), "to_move": position.to_move().name()});
        let mut object = with(object, self.own);
        if self.has_moves {
            object["moves"] = self
                .known_moves()
                .map(|(cell, known)| with(json!({"cell": cell}), known))
                .collect();
        }
        object
    }

    /// The cells that keep the value, if that is known of every move. The width must hold them.
    #[inline]
    pub(crate) fn best_cells<W: Width>(&self) -> Option<Cells<W>> {
        let value = self.value()?;
        with_results!(&self.moves, it => {
            let add = |best: Cells<_>, cell: usize| Some(if it.of_cell[cell].value()? == value { best.with(cell) } else { best });
            it.legal.iter().try_fold(it.legal.only_if(false), add).map(Cells::resized)
        })
    }

    /// The cells that are known to keep the value, whatever is known of the others.
    pub(crate) fn proved_cells(&self) -> Cells<Wide> {
        let keeps =
            |(_, known): &(_, Known)| known.value().is_some() && known.value() == self.value();
        self.known_moves().filter(keeps).map(|(cell, _)| cell).collect()
    }

    /// The best result of a move that is not open.
    pub(super) fn best_so_far(&self) -> Known {
        // A move without a distance might be the best of its value, so it outranks those with one.
        let rank = |known: &Known| (known.value(), known.outcome().is_none(), known.outcome());
        self.known_moves().map(|(_, known)| known).max_by_key(rank).unwrap_or(Known::Open)
    }

    /// The answer for the position's image under symmetry `g`, on a small board.
    pub(crate) fn image(&self, g: usize) -> Self {
        let (symmetries, board) = (self.game.symmetries(), self.position().board());
        let (mut legal, mut of_cell, map) = (Cells::NONE, [Known::Open; _], symmetries.map(g));
        for (cell, known) in self.known_moves() {
            (legal, of_cell[map[cell]]) = (legal.with(map[cell]), known);
        }
        let moves = Moves::Narrow(Results { board: symmetries.image(g, board), legal, of_cell });
        Self { moves, ..*self }
    }
}

/// `O to move: loss in 4`, `X to move: unknown`, `X has won` or `drawn`.
impl fmt::Display for PartialAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mover = self.position().to_move();
        match self.position().final_outcome().map(|end| end.value().winner(mover)) {
            Some(Some(winner)) => write!(f, "{} has won", winner.capital()),
            Some(None) => f.write_str("drawn"),
            None => write!(f, "{} to move: {}", mover.capital(), self.own),
        }
    }
}

impl fmt::Debug for PartialAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PartialAnswer({})", self.to_json())
    }
}

/// A [`PartialAnswer`] that had no limits, so that its outcomes need no unwrapping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer(pub(super) PartialAnswer);

impl Answer {
    /// The outcome for the side to move.
    pub fn outcome(&self) -> Outcome {
        exact(self.own)
    }

    /// Each legal cell, ascending, with the outcome for its player. The distance counts the move.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Outcome)> {
        self.known_moves().map(|(cell, known)| (cell, exact(known)))
    }

    /// The cells that keep the position's value, however long they take.
    pub fn best_moves(&self) -> impl Iterator<Item = usize> {
        self.best_cells::<Wide>().into_iter().flat_map(Cells::iter)
    }
}

impl Deref for Answer {
    type Target = PartialAnswer;

    fn deref(&self) -> &PartialAnswer {
        &self.0
    }
}

/// For the result of a question without limits.
pub(super) fn exact(known: Known) -> Outcome {
    known.outcome().expect("only a limit leaves a result open")
}
