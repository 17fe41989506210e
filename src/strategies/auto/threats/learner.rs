//! Fits the guide's weights to lessons, by backpropagation and Adam.

use super::guide::*;
use crate::proof::Tally;

pub(super) struct Learner {
    pub weights: Weights,
    slopes: Weights,
    /// Running means of the slopes, and of their squares.
    means: [Weights; 2],
}

impl Learner {
    pub fn starting_with(weights: Weights) -> Self {
        Self { weights, slopes: [[0.0; _]; _], means: [[[0.0; _]; _]; 2] }
    }

    /// Takes in that the attacker wins by `cell`, or that no win was found. Returns the surprise.
    #[inline(always)]
    pub fn study(
        &mut self,
        guide: &mut Guide,
        tally: &Tally,
        cell: Option<usize>,
        stress: f32,
    ) -> f32 {
        let Self { weights, slopes, .. } = self;
        guide.weigh(tally, weights);
        let chances = Vec::from_iter(guide.candidates.iter().map(|it| it.odds.min(30.0).exp()));
        let all = 1.0 + chances.iter().sum::<f32>();
        let right = guide.candidates.iter().position(|it| Some(it.cell) == cell);
        let scaled = |row: &Row, factor: f32| row.map(|part| part * factor);
        let where_on =
            |slope: Row, row: &Row| times(&slope, &row.map(|part| f32::from(part > 0.0)));
        let of_no_win = stress * POOLING * (1.0 / all - f32::from(right.is_none()));
        // From the odds back to each cell's outlook, and from there to its own part.
        let (mut of_outlooks, mut of_own) = (Vec::new(), Vec::<Row>::new());
        for (place, Candidate { own, outlook, .. }) in guide.candidates.iter().enumerate() {
            let of_odds = stress * (chances[place] / all - f32::from(right == Some(place)));
            add(&mut slopes[FOR_MOVE], &scaled(outlook, of_odds));
            add(&mut slopes[FOR_NO_WIN], &scaled(outlook, of_no_win));
            let mut slope = scaled(&weights[FOR_MOVE], of_odds);
            add(&mut slope, &scaled(&weights[FOR_NO_WIN], of_no_win));
            let slope = *of_outlooks.push_mut(where_on(slope, outlook));
            (0..CHANNELS).for_each(|n| add(&mut slopes[MIX + n], &scaled(&slope, own[n])));
            of_own.push(std::array::from_fn(|n| total(times(&slope, &weights[MIX + n]))));
        }
        for &(line, kind) in &guide.lines {
            let places = tally.empty_cells(line).map(|cell| usize::from(guide.places[cell]));
            let (sum, mut slope) = (guide.sum_of(tally, (line, kind), weights), [0.0; _]);
            places.clone().for_each(|place| add(&mut slope, &of_outlooks[place]));
            add(&mut slopes[LINE_GAIN + kind], &times(&slope, &sum));
            let slope = where_on(times(&slope, &weights[LINE_GAIN + kind]), &sum);
            add(&mut slopes[LINE_BIAS + kind], &slope);
            places.for_each(|place| add(&mut of_own[place], &slope));
        }
        for (candidate, slope) in guide.candidates.iter().zip(of_own) {
            let slope = where_on(slope, &candidate.own);
            add(&mut slopes[CELL_BIAS], &slope);
            guide.for_each_spoke(candidate.cell, |row| add(&mut slopes[row], &slope));
        }
        (all / right.map_or(1.0, |place| chances[place].max(1e-20))).ln()
    }

    /// Moves the weights by what it has studied since the last step.
    pub fn step(&mut self, rate: f32) {
        let [means, squares] = self.means.each_mut().map(|it| it.as_flattened_mut());
        let slopes = self.slopes.as_flattened_mut().iter_mut().map(std::mem::take);
        for (n, (weight, slope)) in
            self.weights.as_flattened_mut().iter_mut().zip(slopes).enumerate()
        {
            means[n] += 0.1 * (slope - means[n]);
            squares[n] += 0.005 * (slope * slope - squares[n]);
            *weight -= rate * means[n] / (squares[n].sqrt() + 0.01);
        }
    }
}
