//! Counts the classes that one task meets.

use crate::engines::example::ExampleOrder;
use crate::engines::{Count, PlyTally};
use crate::game::{Board, Score};

pub(super) struct Census<'a> {
    examples: &'a ExampleOrder,
    pub tally: PlyTally,
    by_score: [Count; 256],
}

impl<'a> Census<'a> {
    pub fn new(ply: usize, examples: &'a ExampleOrder) -> Self {
        Self { examples, tally: PlyTally::new(ply), by_score: [Count::default(); 256] }
    }

    #[inline(always)]
    pub fn add(&mut self, board: Board, score: Score, count: Count) {
        self.by_score[usize::from(score.0 as u8)] += count;
        let longest = self
            .tally
            .longest_win
            .as_ref()
            .map_or(Score::win_on(self.tally.ply + 1), |win| win.score);
        if (Score::DRAW < score) & (score <= longest) {
            self.examples.offer(&mut self.tally.longest_win, board, score);
        }
    }

    pub fn finish(mut self) -> PlyTally {
        for (score, count) in (0..=u8::MAX).zip(self.by_score) {
            self.tally.add(Score(score as i8), count);
        }
        self.tally
    }
}
