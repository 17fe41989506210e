//! What is known so far of the values of a position and its moves.

use crate::game::{Cells, Glance, Player, Position, Value};

/// For each side, the moves after which it is known to win, and known not to. On a small board.
#[derive(Clone, Debug)]
pub(crate) struct MoveValues {
    pub position: Position,
    /// If not, the position's own value is enough.
    pub(super) wants_moves: bool,
    legal: Cells,
    won: [Cells; 2],
    not_won: [Cells; 2],
    /// Whether the mover wins, and whether the other side does, by a move that may not be known yet.
    own: [Option<bool>; 2],
}

impl MoveValues {
    /// With what a glance at each move shows.
    pub fn new(position: Position, wants_moves: bool) -> Self {
        let (game, board, none) = (position.game(), position.board(), [Cells::NONE; 2]);
        let legal = game.legal_moves(board);
        let mut values =
            Self { position, wants_moves, legal, won: none, not_won: none, own: [None; 2] };
        position.final_outcome().iter().for_each(|end| values.set(None, end.value()));
        for cell in legal.iter() {
            if let Glance::Known(score) = game.glance(game.after(board, cell)) {
                values.set(Some(cell), -score.value());
            }
        }
        values
    }

    pub fn legal(&self) -> Cells {
        self.legal
    }

    /// Takes in the value of the move on `cell`, or else of the position, for its mover.
    pub fn set(&mut self, cell: Option<usize>, value: Value) {
        for side in Player::BOTH {
            let wins = value.winner(self.position.to_move()) == Some(side);
            match cell {
                Some(cell) => self.learn(side, wins, Cells::only(cell)),
                None => self.learn_of_position(side, wins),
            }
        }
    }

    /// For the mover.
    pub fn of_move(&self, cell: usize) -> Option<Value> {
        let wins = |side: Player| {
            let [won, not_won] = [self.won, self.not_won].map(|sets| sets[side as usize].has(cell));
            (won || not_won).then_some(won)
        };
        self.value(Player::BOTH.map(wins))
    }

    pub fn of_position(&self) -> Option<Value> {
        self.value(self.own)
    }

    pub fn is_enough(&self) -> bool {
        self.unsettled().is_empty()
    }

    /// The moves of which more is wanted.
    pub fn unsettled(&self) -> Cells {
        self.open(Player::X) | self.open(Player::O)
    }

    /// The moves of which it is still to be found out whether `side` wins after them.
    pub(super) fn open(&self, side: Player) -> Cells {
        let [x, o] = self.won;
        let is_wanted = self.wants_moves || self.own[side as usize].is_none();
        (self.legal - x - o - self.not_won[side as usize]).only_if(is_wanted)
    }

    /// Whether some move is known to leave `side` with this result.
    pub(super) fn has_any(&self, side: Player, wins: bool) -> bool {
        !(if wins { self.won } else { self.not_won })[side as usize].is_empty()
    }

    /// Takes in whether `side` wins after each of `cells`.
    pub(super) fn learn(&mut self, side: Player, wins: bool, cells: Cells) {
        let (cells, mover) = (cells & self.legal, self.position.to_move());
        self.won[side as usize] |= cells.only_if(wins);
        self.not_won[if wins { side.opponent() } else { side } as usize] |= cells;
        for side in Player::BOTH {
            // One move is enough to get the mover its way, and it takes all to deny it that.
            let sets = [self.not_won[side as usize], self.won[side as usize]];
            let (wanted, own) = (side == mover, &mut self.own[side as usize]);
            if !sets[usize::from(wanted)].is_empty() {
                *own = Some(wanted);
            } else if sets[usize::from(!wanted)] == self.legal {
                *own = Some(!wanted);
            }
        }
    }

    fn learn_of_position(&mut self, side: Player, wins: bool) {
        self.own[side as usize] = Some(wins);
        if wins != (side == self.position.to_move()) && !self.legal.is_empty() {
            self.learn(side, wins, self.legal);
        } else if wins {
            self.own[side.opponent() as usize] = Some(false);
        }
    }

    /// From whether X wins, and whether O does.
    fn value(&self, wins: [Option<bool>; 2]) -> Option<Value> {
        let mover = self.position.to_move();
        match [mover, mover.opponent()].map(|side| wins[side as usize]) {
            [Some(true), _] => Some(Value::Win),
            [_, Some(true)] => Some(Value::Loss),
            [Some(false), Some(false)] => {
                Some(self.position.game().score_without_line::<i8>(mover).value())
            }
            _ => None,
        }
    }
}
