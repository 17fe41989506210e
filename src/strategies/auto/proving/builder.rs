//! Writes one side's strategy in the real game: a node wherever the opponent has a choice.
//!
//! What keeps it small is that a play, once found, is tried against the opponent's other moves. A run
//! of threats stands most of them, and a child with a small zone stands every move outside that zone.

use std::cmp::Reverse;

use super::adviser::Adviser;
use super::known::{Key, WrittenNodes};
use crate::game::{Board, Cells, Player, Position, Width};
use crate::proof::{Answer, Goal, Link, Opening, Play, Referee, View, Writer};
use crate::strategies::auto::weights::CellWeights;
use crate::support::error::Result;

pub(super) struct Builder<'a, 'b, W: Width> {
    side: Player,
    goal: Goal,
    adviser: &'a mut Adviser<'b, W>,
    writer: &'a mut Writer<W>,
    known: WrittenNodes<W>,
}

impl<'a, 'b, W: Width> Builder<'a, 'b, W> {
    pub fn new(
        side: Player,
        goal: Goal,
        adviser: &'a mut Adviser<'b, W>,
        writer: &'a mut Writer<W>,
    ) -> Self {
        Self {
            side,
            goal,
            known: WrittenNodes::new(adviser.game.line_symmetries()),
            adviser,
            writer,
        }
    }

    pub fn opening(&mut self, position: Position) -> Result<Opening> {
        let (board, view) = (position.board_at(), self.view(position.board_at()));
        Ok(if self.referee().end(view).is_some() {
            Opening::Play(Play::default())
        } else if position.to_move() != self.side {
            let by_threats =
                self.adviser.win_by_threats(board, self.side, self.goal, self.writer)?;
            let then =
                by_threats.and_then(|play| play.then).map_or_else(|| self.node(board), Ok)?;
            Opening::Play(Play { cells: Vec::new(), then: Some(then) })
        } else if self.goal == Goal::Hold && self.writer.checker.can_steal(view) {
            Opening::Steal
        } else {
            Opening::Play(self.play(board)?)
        })
    }

    fn referee(&self) -> &Referee<W> {
        &self.writer.checker.referee
    }

    fn view(&self, board: Board<W>) -> View<W> {
        self.referee().view(board, self.side)
    }

    fn key(&self, board: Board<W>) -> Key<W> {
        Key::of(self.view(board), self.referee())
    }

    /// The side is to move. It plays on for as long as its moves are threats.
    fn play(&mut self, mut board: Board<W>) -> Result<Play> {
        let mut cells = Vec::new();
        while self.referee().end(self.view(board)).is_none() {
            if let Some(cell) = self.referee().threats(self.view(board)).lowest() {
                cells.push(cell);
                break;
            } else if let Some(rest) =
                self.adviser.win_by_threats(board, self.side, self.goal, self.writer)?
            {
                return Ok(Play { cells: [cells, rest.cells].concat(), ..rest });
            } else if let Some(run) = self.adviser.winning_run(board, self.side)? {
                cells.extend(run);
                break;
            }
            let cell = self.choose_move(board)?;
            cells.push(cell);
            board = board.with(self.side, cell);
            let view = self.view(board);
            match self.referee().threats(view).lowest() {
                _ if self.referee().end(view).is_some() => break,
                // A play cannot end on a block, as it would if that filled the board.
                Some(block) if view.zone.has_several() => {
                    board = board.with(self.side.opponent(), block);
                }
                _ => return Ok(Play { cells, then: Some(self.node(board)?) }),
            }
        }
        Ok(Play { cells, then: None })
    }

    /// A forced block, else a move to a node that is there already, else the search's move.
    fn choose_move(&mut self, board: Board<W>) -> Result<usize> {
        let (referee, view) = (self.referee(), self.view(board));
        let is_known = |&cell: &usize| {
            let after = view.after_own(cell);
            self.known.get(Key::of(after, referee)).is_some() && referee.end(after).is_none()
        };
        let block = referee.threats(referee.opposite(view)).lowest();
        match block.or_else(|| referee.playable(view).iter().find(is_known)) {
            Some(cell) => Ok(cell),
            None => self.adviser.good_move(board, self.side, self.goal),
        }
    }

    /// The opponent is to move, and the game is not over.
    fn node(&mut self, board: Board<W>) -> Result<Link> {
        let key = self.key(board);
        if let Some((node, symmetry)) = self.known.get(key) {
            let symmetry = (symmetry > 0).then(|| self.writer.symmetry(symmetry)).transpose()?;
            return Ok(Link { node, symmetry });
        }
        self.adviser.visit()?;
        let can_use_zones = self.goal == Goal::Hold && self.referee().stones_only_help();
        let link = if can_use_zones
            && let Some(link) = self.adviser.breaker_node(board, self.side, self.writer)?
        {
            link
        } else {
            let (view, answers) = (self.view(board), self.answers(board)?);
            let zone = if can_use_zones { self.least_zone(view, &answers) } else { view.zone };
            self.writer.real(self.goal, View { zone, ..view }, answers)?
        };
        if link.symmetry.is_none() {
            self.known.insert(key, link.node);
        }
        Ok(link)
    }

    fn answers(&mut self, board: Board<W>) -> Result<Vec<Answer<W>>> {
        let (game, view, key) = (self.adviser.game, self.view(board), self.key(board));
        let symmetries: Vec<usize> = self.known.taking(key, key).skip(1).collect();
        let mut plays: Vec<(Cells<W>, Play)> = Vec::new();
        let mut dominated = Vec::new();
        let [mut played, mut answered, mut images] = [Cells::<W>::NONE; _];
        // What stands the strongest move is likeliest to stand the others.
        let weights = CellWeights::of_board(game, board, self.side.opponent());
        let mut moves: Vec<usize> = self.referee().playable(view).iter().collect();
        moves.sort_by_key(|&cell| Reverse(weights.of_cell[cell]));
        let can_dominate = self.referee().stones_only_help();
        for cell in moves {
            let stands = |(_, play): &&mut (Cells<W>, Play)| self.stands(view, cell, play);
            if let Some((moves, _)) = plays.iter_mut().find(stands) {
                (*moves, played) = (moves.with(cell), played.with(cell));
            } else if images.has(cell) {
                continue;
            } else if let Some(by) = weights.dominating(cell, played.only_if(can_dominate)).lowest()
            {
                dominated.push(Answer::Dominated { moves: Cells::only(cell), by });
            } else {
                plays.push((Cells::only(cell), self.play(board.with(self.side.opponent(), cell))?));
                played = played.with(cell);
            }
            answered = answered.with(cell);
            images |= symmetries.iter().map(|&it| game.line_symmetries().map(it)[cell]).collect();
        }
        let plays = plays.into_iter().map(|(moves, play)| Answer::Play { moves, play });
        let mut answers: Vec<Answer<W>> = plays.chain(dominated).collect();
        for symmetry in symmetries {
            let more =
                (game.line_symmetries().image_of_cells(symmetry, answered) & view.zone) - answered;
            if !more.is_empty() {
                answers.push(Answer::Images(self.writer.symmetry(symmetry)?));
                answered |= more;
            }
        }
        Ok(answers)
    }

    /// Whether `play` answers the opponent's move on `cell`.
    fn stands(&self, view: View<W>, cell: usize, play: &Play) -> bool {
        play.cells.first() != Some(&cell)
            && self.writer.checker.follow(self.goal, view.after_other(cell), true, play).is_ok()
    }

    /// The cells that must stay empty for `answers` to hold. The opponent may have the rest.
    ///
    /// One move and a child rely on no cell but that move and the child's zone. What a run of threats
    /// relies on is found by trial.
    fn least_zone(&self, view: View<W>, answers: &[Answer<W>]) -> Cells<W> {
        let (mut needed, mut runs) = (Cells::NONE, Vec::new());
        for answer in answers {
            match answer {
                Answer::Images(_) => return view.zone,
                Answer::Dominated { by, .. } => needed = needed.with(*by),
                Answer::Play { moves, play } => {
                    let child = play.then.map(|link| self.writer.checker.linked(link));
                    needed |= play.cells.iter().copied().collect();
                    match child {
                        Some(Ok(child)) => needed |= child.zone(),
                        _ => needed |= *moves,
                    }
                    if play.cells.len() != 1 || play.then.is_none() {
                        runs.push((*moves, play));
                    }
                }
            }
        }
        let is_enough = |zone: Cells<W>| {
            let view = View { zone, ..view };
            let holds = |&(moves, play): &(Cells<W>, &Play)| {
                (moves & zone).iter().all(|cell| self.stands(view, cell, play))
            };
            self.referee().end(view).is_none() && runs.iter().all(holds)
        };
        if is_enough(view.zone & needed) {
            return view.zone & needed;
        }
        let try_without = |zone: Cells<W>, cell| {
            if is_enough(zone.without(cell)) { zone.without(cell) } else { zone }
        };
        (view.zone - needed).iter().fold(view.zone, try_without)
    }
}
