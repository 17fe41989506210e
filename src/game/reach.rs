//! Decides whether a board can arise in legal play, and says why not.

use std::collections::HashSet;
use std::hint::select_unpredictable;

use super::{Board, Cells, Game, Glance, Line, Player, Scan, Width};
use crate::support::error::{Error, Result};

/// Dead ends after which the search for a move order gives up: about a second's work.
const MOST_DEAD_ENDS: usize = 3_000_000;

/// Why a board cannot arise.
enum Fault {
    Counts,
    Floating(usize),
    BothHaveLines,
    PlayAfterWin,
    LinesApart,
    NoOrder,
}

impl Fault {
    fn explain<W: Width>(self, game: Game, board: Board<W>) -> String {
        let (mover, last) = (game.mover(board).capital(), game.mover(board).opponent().capital());
        match self {
            Self::Counts => {
                let [first, second] = [0, 1].map(|ply| game.mover_at(ply).capital());
                let since = if game.has_setup() { " since the set-up" } else { "" };
                let has_no_other_fault =
                    game.rules().is_order_free() && !game.has_too_many_lines(board);
                let remedy = match has_no_other_fault {
                    true => "; for other counts, put stones in the `setup` of a game file",
                    false => "",
                };
                format!(
                    "the stone counts{since} are {} for X and {} for O, but {first} moves first \
                     and so has as many as {second} or one more{remedy}",
                    board.x.len(),
                    board.o.len()
                )
            }
            Self::Floating(cell) => format!("the stone on cell {cell} has nothing beneath it"),
            Self::BothHaveLines => "both players have lines, but play stops at the first".into(),
            Self::PlayAfterWin => {
                format!("{last} has moved after {mover}'s line, but there is no play after a win")
            }
            Self::LinesApart => {
                format!("{last}'s lines share no stone, but there is no play after a win")
            }
            Self::NoOrder => "no order of alternating legal moves leads to it".into(),
        }
    }
}

impl Game {
    pub(crate) fn check_reachable<W: Width>(self, board: Board<W>) -> Result<()> {
        let Some(fault) = self.fault(Board::EMPTY, board)? else { return Ok(()) };
        let (spelt, reason) = (self.spell(board), fault.explain(self, board));
        Err(Error::Unreachable(format!("{spelt} cannot arise in {self}: {reason}")))
    }

    /// Checks that a board is reachable and glances at it, for the price of one scan.
    #[inline]
    pub(crate) fn check_and_glance<W: Width>(self, board: Board<W>) -> Result<Glance<W::Points>> {
        let scans = self.scan(board);
        if !self.rules().is_order_free() || self.plain_fault(Board::EMPTY, board, scans).is_some() {
            self.check_reachable(board)?;
        }
        Ok(self.glance_at(board, board.ply(), scans))
    }

    /// Whether play from the reachable `start` can lead to `board`, which must extend it.
    pub(crate) fn can_follow<W: Width>(self, start: Board<W>, board: Board<W>) -> Result<bool> {
        Ok(board == start || self.fault(start, board)?.is_none())
    }

    /// Whether no board with these stones is reachable, whatever is added to them.
    pub(crate) fn has_too_many_lines<W: Width>(self, board: Board<W>) -> bool {
        let lined = self.scan(board).map(|scan| scan.has_line);
        let are_apart =
            |player| lined[player as usize] && self.stones_on_every_line(board, player).is_empty();
        // Under `exact` a further stone can undo a line.
        !self.rules().exact && (lined == [true; 2] || Player::BOTH.into_iter().any(are_apart))
    }

    fn fault<W: Width>(self, start: Board<W>, board: Board<W>) -> Result<Option<Fault>> {
        if let fault @ Some(_) = self.plain_fault(start, board, self.scan(board)) {
            return Ok(fault);
        } else if self.rules().is_order_free() {
            return Ok(None);
        }
        let has_order = self.can_take_back(start, board, &mut HashSet::new()).ok_or_else(|| {
            Error::TooLarge(format!(
                "no move order for {} was found among {MOST_DEAD_ENDS} tries, the limit; \
                 check the position, which is probably unreachable",
                self.spell(board)
            ))
        })?;
        Ok((!has_order).then_some(Fault::NoOrder))
    }

    /// The faults that show without trying move orders. With free placement there are no others.
    #[inline]
    fn plain_fault<W: Width>(
        self,
        start: Board<W>,
        board: Board<W>,
        scans: [Scan<W>; 2],
    ) -> Option<Fault> {
        if board.x.len() != self.stones_at(board.ply(), Player::X) {
            return Some(Fault::Counts);
        } else if let Some(cell) = self.floating(board).lowest() {
            return Some(Fault::Floating(cell));
        }
        let last = self.mover(board).opponent();
        match [last.opponent(), last].map(|player| scans[player as usize].has_line) {
            [true, true] => Some(Fault::BothHaveLines),
            [true, false] => Some(Fault::PlayAfterWin),
            [false, true] if start.of(last).covers(self.stones_on_every_line(board, last)) => {
                Some(Fault::LinesApart)
            }
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn floating<W: Width>(self, board: Board<W>) -> Cells<W> {
        board.occupied() & self.above(self.empty(board))
    }

    fn stones_on_every_line<W: Width>(self, board: Board<W>, player: Player) -> Cells<W> {
        let stones = board.of(player);
        let keeping =
            |line: &Line<W>| select_unpredictable(line.is_made_by(stones), line.cells, stones);
        W::sets(self).lines_of(player).iter().fold(stones, |shared, line| shared & keeping(line))
    }

    /// Searches backwards for a move order. `None` means that the search gave up.
    fn can_take_back<W: Width>(
        self,
        start: Board<W>,
        board: Board<W>,
        dead_ends: &mut HashSet<Board<W>>,
    ) -> Option<bool> {
        if board == start {
            return Some(true);
        }
        if dead_ends.contains(&board) {
            return Some(false);
        }
        let last = self.mover(board).opponent();
        for cell in self.last_move_candidates(start, board, last).iter() {
            let before = board.within(W::sets(self).open.without(cell));
            if !self.has_line(before, last) && self.can_take_back(start, before, dead_ends)? {
                return Some(true);
            }
        }
        dead_ends.insert(board);
        (dead_ends.len() < MOST_DEAD_ENDS).then_some(false)
    }

    fn last_move_candidates<W: Width>(
        self,
        start: Board<W>,
        board: Board<W>,
        last: Player,
    ) -> Cells<W> {
        let stones = self.uncovered(board, last) - start.of(last);
        if self.rules().gravity || self.has_line(board, last) {
            return stones;
        }
        // A stone outside all long runs can never matter, so taking it back first loses nothing.
        let in_run = |&cell: &usize| {
            W::sets(self)
                .lines_through_of(last, cell)
                .iter()
                .any(|line| board.of(last).covers(line.cells))
        };
        stones.iter().find(|cell| !in_run(cell)).map_or(stones, Cells::only)
    }

    /// The stones of `player` on which no other lies.
    pub(crate) fn uncovered<W: Width>(self, board: Board<W>, player: Player) -> Cells<W> {
        board.of(player) - self.beneath(board.occupied())
    }
}
