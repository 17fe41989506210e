//! Guesses the size of a game, to size tables and to refuse what cannot fit.

use std::sync::OnceLock;

use crate::game::{Balanced, Glance, Player, Position};
use crate::support::tasks;

const PLAYOUTS: usize = 1000;

/// A ply is sampled until this many boards were reachable, for an error of at most 5%.
const ENOUGH_HITS: usize = 400;
const MOST_SAMPLES: usize = 4000;

/// With fewer hits, the sample gives only an upper bound.
const FEW_HITS: usize = 10;

/// A ply with fewer classes hardly matters to the memory.
const FEW_CLASSES: f64 = 20_000.0;

/// Beyond this many classes, nothing is enumerated, and finding move orders could take long.
const FAR_TOO_MANY: f64 = 1e12;

/// Two guesses at each ply from the start's on. Both are seeded, so they are the same every time.
pub(crate) struct GameSize {
    pub start: Position,
    rough: Vec<f64>,
    sampled: OnceLock<Vec<PlySize>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlySize {
    pub classes: f64,
    /// Those that a glance does not decide.
    pub undecided: f64,
}

impl GameSize {
    pub fn of(start: Position) -> Self {
        Self { start, rough: classes_by_ply(start), sampled: OnceLock::new() }
    }

    /// Classes, from a millisecond of random games.
    pub fn rough(&self) -> &[f64] {
        &self.rough
    }

    /// The closer guess: the share of random boards that are reachable.
    pub fn sampled(&self) -> &[PlySize] {
        self.sampled.get_or_init(|| {
            let is_quick = self.rough.iter().sum::<f64>() < FAR_TOO_MANY;
            let size = |(depth, &rough): (usize, &f64)| match is_quick && rough > FEW_CLASSES {
                true => sample(self.start, self.start.ply() + depth, rough),
                false => PlySize { classes: rough, undecided: rough },
            };
            tasks::map(self.rough.iter().enumerate(), size)
        })
    }
}

fn sample(start: Position, ply: usize, rough: f64) -> PlySize {
    let (game, balanced) = (start.game(), Balanced::after(start));
    let mut random = fastrand::Rng::with_seed(ply as u64);
    let (mut samples, mut hits, mut undecided) = (0, 0, 0);
    while samples < MOST_SAMPLES && hits < ENOUGH_HITS {
        let board = balanced.pick(ply, &mut random);
        samples += 1;
        if game.can_follow(start.board(), board).unwrap_or(false) {
            hits += 1;
            undecided += usize::from(!matches!(game.glance(board), Glance::Known(_)));
        }
    }
    let per_hit = balanced.count(ply) as f64 / symmetries(start) / samples as f64;
    if hits < FEW_HITS {
        let classes = rough.min(per_hit * 2.0 * FEW_HITS as f64);
        return PlySize { classes, undecided: classes };
    }
    PlySize { classes: per_hit * hits as f64, undecided: per_hit * undecided as f64 }
}

fn symmetries(start: Position) -> f64 {
    start.game().symmetries().fixing(start.board()).count() as f64
}

/// About how many classes each ply has, from the start's ply on.
///
/// It is the number of boards with the right stone counts, times the share of seeded random games
/// that get that far. Under gravity it can be a few times too high.
fn classes_by_ply(start: Position) -> Vec<f64> {
    let symmetries = symmetries(start);
    let classes = |(boards, share): (f64, f64)| (boards * share / symmetries).ceil();
    boards_by_ply(start).into_iter().zip(reachable_share(start)).map(classes).collect()
}

fn boards_by_ply(start: Position) -> Vec<f64> {
    let (game, balanced) = (start.game(), Balanced::after(start));
    // Early on, gravity allows fewer move sequences than there are balanced boards.
    let choices = game.start().moves().count() as f64;
    let boards =
        |ply| f64::min(balanced.count(ply) as f64, choices.powi((ply - start.ply()) as i32));
    (start.ply()..=game.last_ply()).map(boards).collect()
}

fn reachable_share(start: Position) -> Vec<f64> {
    let game = start.game();
    let mut random = fastrand::Rng::with_seed(0);
    let mut shares = vec![0.0; game.last_ply() - start.ply() + 1];
    shares[0] = 1.0;
    let lines = Player::BOTH.into_iter().flat_map(|player| game.lines_of(player));
    let line_len = lines.map(|line| line.cells.len()).min().unwrap_or(1) as f64;
    for _ in 0..if start.final_outcome().is_some() { 0 } else { PLAYOUTS } {
        let mut board = start.board();
        for (moves, share) in shares.iter_mut().enumerate().skip(1) {
            let (player, Some(cell)) = (game.mover(board), game.playable(board).pick(&mut random))
            else {
                break;
            };
            board = board.with(player, cell);
            let has_ended = game.makes_line(board, player, cell);
            // Random games find a finished board only when a stone of its line comes last.
            let missed = if has_ended { moves.div_ceil(2) as f64 / line_len } else { 1.0 };
            *share += missed.max(1.0) / PLAYOUTS as f64;
            if has_ended {
                break;
            }
        }
    }
    shares
}
