//! What a look one or two moves ahead shows, without solving anything.

use crate::game::{Board, Cells, Position, Width, by_width};

/// The most urgent thing that the side to move can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tactic {
    /// Win at once.
    Win,
    /// Meet the opponent's threat to do so.
    Block,
    /// Make two threats with one stone.
    Fork,
    /// None of those, as in a finished position, and always under `misere`.
    None,
}

impl Tactic {
    /// From the most urgent to the least.
    pub const ALL: [Self; 4] = [Self::Win, Self::Block, Self::Fork, Self::None];

    /// The tactic of a position.
    pub fn of(position: Position) -> Self {
        let first = by_width!(position.game(), W => tags::<W>(position).iter().position(|cells| !cells.is_empty()));
        Self::ALL[first.unwrap_or(3)]
    }

    /// `win`, `block`, `fork` or `none`.
    pub const fn name(self) -> &'static str {
        ["win", "block", "fork", "none"][self as usize]
    }
}

/// The cells on which the mover wins at once, must block, and forks.
pub(crate) fn tags<W: Width>(position: Position) -> [Cells<W>; 3] {
    let (game, board, mover) = (position.game(), position.board_at(), position.to_move());
    let threats = |board: Board<W>| match game.final_score(board) {
        None if !game.rules().misere => {
            let scans = game.scan(board);
            [mover, mover.opponent()]
                .map(|side| scans[side as usize].completing & game.playable(board))
        }
        _ => [Cells::NONE; 2],
    };
    let [own, other] = threats(board);
    if !own.is_empty() {
        return [own, Cells::NONE, Cells::NONE];
    }
    let forks = |&cell: &usize| {
        let [own, other] = threats(game.after(board, cell));
        own.has_several() && other.is_empty()
    };
    [own, other, position.moves().filter(forks).collect()]
}
