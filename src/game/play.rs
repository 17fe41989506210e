//! The rules of play: legal moves, the end of the game, and threats.

use super::{Board, Cells, Game, Player, Points, Scan, Score, ScoreOf, Width};

/// What a look one move ahead says about a reachable position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glance<P = i8> {
    /// The game is over, the mover wins at once, or the opponent has two threats.
    Known(Score<P>),
    /// The opponent threatens to win here, so no other move can be better.
    Forced(usize),
    /// Only a search or a book can tell.
    Quiet,
}

impl Game {
    /// The side that moves after `ply` moves.
    #[inline]
    pub(crate) fn mover_at(self, ply: usize) -> Player {
        Player::BOTH[(self.0.definition.first as usize + ply) % 2]
    }

    #[inline]
    pub(crate) fn mover<W: Width>(self, board: Board<W>) -> Player {
        self.mover_at(board.ply())
    }

    /// How many of the first `ply` moves `player` makes.
    pub(crate) fn stones_at(self, ply: usize, player: Player) -> usize {
        (ply + usize::from(player == self.0.definition.first)) / 2
    }

    /// The board after the side to move has taken `cell`.
    #[inline]
    pub(crate) fn after<W: Width>(self, board: Board<W>, cell: usize) -> Board<W> {
        board.with(self.mover(board), cell)
    }

    #[inline]
    pub(crate) fn empty<W: Width>(self, board: Board<W>) -> Cells<W> {
        W::sets(self).open - board.occupied()
    }

    /// The cells that rest on one of `cells`. None without gravity.
    #[inline]
    pub(crate) fn above<W: Width>(self, cells: Cells<W>) -> Cells<W> {
        let sets = W::sets(self);
        if self.rules().gravity { Cells(cells.0 >> sets.fall) & sets.resting } else { Cells::NONE }
    }

    /// The cells on which one of `cells` rests.
    pub(crate) fn beneath<W: Width>(self, cells: Cells<W>) -> Cells<W> {
        Cells((cells & W::sets(self).resting).0 << W::sets(self).fall)
    }

    /// Where a stone may go, if the game is not over.
    #[inline]
    pub(crate) fn playable<W: Width>(self, board: Board<W>) -> Cells<W> {
        let empty = self.empty(board);
        empty - self.above(empty)
    }

    /// What the stones of X and of O make of the lines that count for them.
    #[inline]
    pub(crate) fn scan<W: Width>(self, board: Board<W>) -> [Scan<W>; 2] {
        W::scan(self, board)
    }

    #[inline]
    pub(crate) fn scan_each<'a>(self, boards: impl Iterator<Item = (Board, &'a mut [Scan; 2])>) {
        self.0.scanner.scan_each(boards);
    }

    #[inline]
    pub(crate) fn scans_of(self, boards: impl ExactSizeIterator<Item = Board>) -> Vec<[Scan; 2]> {
        let mut scans = vec![Default::default(); boards.len()];
        self.scan_each(boards.zip(&mut scans));
        scans
    }

    pub(crate) fn has_line<W: Width>(self, board: Board<W>, player: Player) -> bool {
        self.scan(board)[player as usize].has_line
    }

    /// Whether the stone of `player` on `cell` is part of a line that ends the game.
    pub(crate) fn makes_line<W: Width>(self, board: Board<W>, player: Player, cell: usize) -> bool {
        let stones = board.of(player);
        W::sets(self).lines_through_of(player, cell).iter().any(|line| line.is_made_by(stones))
    }

    /// The mover's score when the stone of ply `ply` has made a line.
    pub(crate) fn score_after_line<P: Points>(self, ply: usize) -> Score<P> {
        if self.rules().misere { Score::win_on(ply) } else { Score::loss_on(ply) }
    }

    /// The score of `mover` in a game that fills the board without a line.
    pub(crate) fn score_without_line<P: Points>(self, mover: Player) -> Score<P> {
        match (self.rules().maker, mover) {
            (false, _) => Score::DRAW,
            (true, Player::X) => Score::loss_on(self.last_ply()),
            (true, Player::O) => Score::win_on(self.last_ply()),
        }
    }

    /// The score of a reachable board, if the game is over.
    pub(crate) fn final_score<W: Width>(self, board: Board<W>) -> Option<ScoreOf<W>> {
        let (ply, mover) = (board.ply(), self.mover(board));
        if self.has_line(board, mover.opponent()) {
            Some(self.score_after_line(ply))
        } else {
            (ply == self.last_ply()).then(|| self.score_without_line(mover))
        }
    }

    pub(crate) fn legal_moves<W: Width>(self, board: Board<W>) -> Cells<W> {
        if self.final_score(board).is_some() { Cells::NONE } else { self.playable(board) }
    }

    #[inline]
    pub(crate) fn glance<W: Width>(self, board: Board<W>) -> Glance<W::Points> {
        self.glance_at(board, board.ply(), self.scan(board))
    }

    /// A glance, for a caller that has the ply and the scan already.
    #[inline]
    pub(crate) fn glance_at<W: Width>(
        self,
        board: Board<W>,
        ply: usize,
        scans: [Scan<W>; 2],
    ) -> Glance<W::Points> {
        let mover = self.mover_at(ply);
        let (own, other) = (scans[mover as usize], scans[mover.opponent() as usize]);
        let playable = self.playable(board);
        if other.has_line {
            Glance::Known(self.score_after_line(ply))
        } else if playable.is_empty() {
            Glance::Known(self.score_without_line(mover))
        } else if self.rules().misere {
            Glance::Quiet
        } else if own.completing.meets(playable) {
            Glance::Known(Score::win_on(ply + 1))
        } else if (other.completing & playable).has_several() {
            Glance::Known(Score::loss_on(ply + 2))
        } else {
            (other.completing & playable).lowest().map_or(Glance::Quiet, Glance::Forced)
        }
    }
}
