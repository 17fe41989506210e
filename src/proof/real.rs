//! Checks the nodes of the real game, in which both players' lines count.

use super::checker::{Checker, Fault, Lemma, covers, require};
use super::referee::End;
use super::steps::{Answer, Goal, Link, Permutation, Play, View};
use crate::game::{Cells, Player, Width};

impl<W: Width> Checker<W> {
    pub fn check_real(
        &self,
        goal: Goal,
        view: View<W>,
        answers: &[Answer<W>],
    ) -> Result<(), Fault> {
        require(!view.own.meets(view.zone), "a cell is both taken and empty")?;
        require(self.referee.end(view).is_none(), "the game is over on this board")?;
        let playable = self.referee.playable(view);
        let check_play = |moves: Cells<W>, play: &Play| {
            require(playable.covers(moves), "it answers a move that cannot be played")?;
            moves.iter().try_for_each(|cell| self.follow(goal, view.after_other(cell), true, play))
        };
        let keeps_node = |map: &Permutation| self.is_as_good(view, map.image_of_view(view));
        let answered =
            self.answered(answers, self.referee.all_needs(view), check_play, keeps_node)?;
        require(answered.covers(playable), "a move has no answer")
    }

    /// Checks that `play` reaches `goal` from `view`. It may do so before its last cell.
    pub fn follow(
        &self,
        goal: Goal,
        mut view: View<W>,
        mut is_to_move: bool,
        play: &Play,
    ) -> Result<(), Fault> {
        let (referee, mut cells) = (&self.referee, play.cells.iter().peekable());
        loop {
            if let Some(end) = referee.end(view) {
                let is_enough = end == End::Won || end == End::Full && goal != Goal::Win;
                return require(is_enough, "a play ends the game short of its goal");
            }
            view = if is_to_move {
                let &cell = cells.next().ok_or("a play stops before the side has moved")?;
                require(referee.playable(view).has(cell), "a play has an illegal move")?;
                view.after_own(cell)
            } else if cells.peek().is_some() {
                let counter_threats = referee.threats(referee.opposite(view));
                require(counter_threats.is_empty(), "a play lets the opponent win at once")?;
                let block = referee.threats(view).lowest();
                view.after_other(block.ok_or("a play goes on after a move that is no threat")?)
            } else {
                let link = play.then.ok_or("a play stops before the game is over")?;
                return self.check_link(goal, view, link);
            };
            is_to_move = !is_to_move;
        }
    }

    fn check_link(&self, goal: Goal, view: View<W>, link: Link) -> Result<(), Fault> {
        let (known, is_covered) = match self.linked(link)? {
            Lemma::Breaker(needs) => (Goal::Hold, covers(&needs, self.referee.needs_against(view))),
            Lemma::Threats(side, win) => {
                self.check_side(side, view.side)?;
                (Goal::Win, self.holds_in(&win, view))
            }
            Lemma::Real(known, node) => {
                self.check_side(node.side, view.side)?;
                (known, self.is_as_good(view, View { side: view.side, ..node }))
            }
        };
        require(known == Goal::Win || goal == Goal::Hold, "a win rests on a mere draw")?;
        require(is_covered, "a node does not cover a play")
    }

    pub(super) fn check_side(&self, of_node: Player, side: Player) -> Result<(), Fault> {
        require(
            of_node == side || self.referee.has_same_lines(),
            "it names a node of the other side",
        )
    }

    /// Whether the side can force in `view` whatever it can in `node`.
    fn is_as_good(&self, view: View<W>, node: View<W>) -> bool {
        let referee = &self.referee;
        if !referee.stones_only_help() {
            return view == node;
        }
        self.faces_no_more(view, node)
            && self.faces_no_more(referee.opposite(node), referee.opposite(view))
    }

    /// Whether the opponent's needs in `view` are covered by those in `other`.
    fn faces_no_more(&self, view: View<W>, other: View<W>) -> bool {
        self.referee.lines_against(view).all(|line| {
            let need = line & view.zone;
            // Nearly always the same line will do.
            !line.meets(other.own) && need.covers(line & other.zone)
                || self.referee.needs_against(other).any(|part| need.covers(part))
        })
    }
}
