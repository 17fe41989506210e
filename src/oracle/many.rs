//! Many positions with all their moves, at a fraction of the price of probing each.
//!
//! Each step takes all the boards that are still open, so that the processor overlaps their scans
//! and their waits for memory.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::{Detail, Oracle, PartialAnswer};
use crate::engines::Cost;
use crate::engines::sweep::RankPlan;
use crate::game::{Board, Cells, Game, Glance, Scan, Score};
use crate::strategies::Known;
use crate::support::error::Result;

/// About the seconds by which a table of ranks is quicker for a class than a book, and the least in
/// all that is worth a plan.
const SAVED_PER_CLASS: f64 = 3e-7;
const LEAST_SAVED: f64 = 1e-3;

/// The board that a move has led to, through any forced replies.
#[derive(Clone, Copy)]
struct Sequel {
    board: Board,
    /// The place of the position, and the cell of its move.
    number: u32,
    cell: u8,
}

/// The answers for some positions, of which some moves are still open.
struct Unsettled<'a> {
    game: Game,
    all: &'a mut [PartialAnswer],
    /// For each, its ply and the best score of a move so far.
    best: Vec<(usize, Score)>,
}

impl Oracle<'_> {
    /// Gets ready to probe about so many classes that follow its start. A table of all ranks is made
    /// if it fits, and takes less time than it saves.
    pub(crate) fn expect_each(&self, classes: f64) -> Result<()> {
        self.check_memory()?;
        let saved = classes * SAVED_PER_CLASS;
        if saved > LEAST_SAVED
            && self.search_until.load(Relaxed) != u64::MAX
            && let Some(plan) = RankPlan::of(self.start())
            && let Cost { bytes, core_seconds } = plan.cost()
            && core_seconds < saved
            && bytes <= self.spare() / 8 * 7
        {
            self.hold_for_good(bytes, "the solved game")?;
            let ranks = plan.solve(self.progress)?;
            self.ranks.get_or_init(|| ranks);
            self.search_until.store(u64::MAX, Relaxed);
        }
        self.expect(classes)
    }

    /// Appends what [`Self::probe_row`] gives for each of these reachable boards.
    pub(crate) fn probe_each(
        &self,
        boards: &[Board],
        detail: Detail,
        answers: &mut Vec<PartialAnswer>,
    ) -> Result<()> {
        let (mut answers, open) = Unsettled::at_a_glance(self.book.game(), boards, answers);
        let mut needs_search = vec![false; boards.len()];
        match self.ranks.get().filter(|ranks| boards.iter().all(|&it| ranks.has(it))) {
            Some(ranks) => ranks
                .of_moves(boards, &open, |number, cell, score| answers.settle(number, cell, score)),
            None => {
                let mut quiet = answers.follow_forced_moves(&open);
                for file in self.files() {
                    let mut scores =
                        file.scores(&Vec::from_iter(quiet.iter().map(|it| it.board)))?.into_iter();
                    quiet.retain(|&sequel| {
                        scores
                            .next()
                            .flatten()
                            .map(|score| answers.settle_by(sequel, score))
                            .is_none()
                    });
                }
                quiet.iter().for_each(|sequel| needs_search[sequel.number as usize] = true);
            }
        }
        for ((answer, (ply, best)), needs_search) in
            answers.all.iter_mut().zip(answers.best).zip(needs_search)
        {
            match needs_search || self.timeout.is_some() && self.has_given_up(&answer.position()) {
                true => *answer = self.probe_row(answer.position(), None, detail)?,
                false => answer.own = best.outcome(ply, answers.game.last_ply()).into(),
            }
            answer.limit_to(detail.min(self.detail));
        }
        Ok(())
    }
}

impl<'a> Unsettled<'a> {
    /// Appends answers in which the moves that win at once or leave a threat standing are settled.
    /// Also returns the other moves of each.
    fn at_a_glance(
        game: Game,
        boards: &[Board],
        answers: &'a mut Vec<PartialAnswer>,
    ) -> (Self, Vec<Cells>) {
        let (first, mut best, mut open) =
            (answers.len(), Vec::with_capacity(boards.len()), Vec::with_capacity(boards.len()));
        for (&board, scans) in boards.iter().zip(game.scans_of(boards.iter().copied())) {
            let ply = board.ply();
            let mover = game.mover_at(ply);
            let [own, other] = [scans[mover as usize], scans[mover.opponent() as usize]];
            let legal = select_unpredictable(other.has_line, Cells::NONE, game.playable(board));
            let threats = |scan: Scan| {
                if game.rules().misere { Cells::NONE } else { scan.completing & legal }
            };
            let (winning, blocking) = (threats(own), threats(other));
            let safe = select_unpredictable(blocking.has_several(), Cells::NONE, blocking);
            let safe = select_unpredictable(blocking.is_empty(), legal, safe);
            let [win, loss] = [Score::win_on(ply + 1), Score::loss_on(ply + 2)];
            let [won, lost] =
                [win, loss].map(|score| Known::from(score.outcome(ply, game.last_ply())));
            let answer = answers.push_mut(PartialAnswer::of_small(game, board, legal, Known::Open));
            for cell in (winning | (legal - safe)).iter() {
                answer.set_move(cell, select_unpredictable(winning.has(cell), won, lost));
            }
            let end = if other.has_line {
                game.score_after_line(ply)
            } else {
                game.score_without_line(mover)
            };
            let so_far = select_unpredictable(safe == legal, Score::WORST, loss);
            let so_far = select_unpredictable(winning.is_empty(), so_far, win);
            best.push((ply, select_unpredictable(legal.is_empty(), end, so_far)));
            open.push(safe - winning);
        }
        (Self { game, all: &mut answers[first..], best }, open)
    }

    /// Settles those of the `open` moves that a glance decides, and returns the quiet boards to
    /// which the rest lead.
    fn follow_forced_moves(&mut self, open: &[Cells]) -> Vec<Sequel> {
        let (game, mut sequels, mut quiet) = (self.game, Vec::new(), Vec::new());
        for ((number, answer), cells) in (0..).zip(&*self.all).zip(open) {
            let (board, mover) = (answer.position().board(), answer.position().to_move());
            sequels.extend(cells.iter().map(|cell| Sequel {
                board: board.with(mover, cell),
                number,
                cell: cell as u8,
            }));
        }
        while !sequels.is_empty() {
            let mut scans = game.scans_of(sequels.iter().map(|it| it.board)).into_iter();
            sequels.retain_mut(|sequel| {
                match game.glance_at(
                    sequel.board,
                    sequel.board.ply(),
                    scans.next().unwrap_or_default(),
                ) {
                    Glance::Known(score) => self.settle_by(*sequel, score),
                    Glance::Quiet => quiet.push(*sequel),
                    Glance::Forced(cell) => {
                        sequel.board = game.after(sequel.board, cell);
                        return true;
                    }
                }
                false
            });
        }
        quiet
    }

    /// `score` is that of the sequel's board.
    #[inline]
    fn settle_by(&mut self, Sequel { board, number, cell }: Sequel, score: Score) {
        let is_same_mover = (board.ply() - self.best[number as usize].0).is_multiple_of(2);
        self.settle(number as usize, cell.into(), if is_same_mover { score } else { -score });
    }

    /// `score` is that of the move, for its player.
    #[inline(always)]
    fn settle(&mut self, number: usize, cell: usize, score: Score) {
        let (ply, best) = &mut self.best[number];
        self.all[number].set_move(cell, score.outcome(*ply, self.game.last_ply()).into());
        *best = score.max(*best);
    }
}
