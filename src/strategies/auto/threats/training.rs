//! Makes `weights.bin`. The guide plays itself, each position is searched, and what the searches
//! have won or given up on is what it learns from. It has never seen a composed problem.
//!
//! ```text
//! cargo test --release --lib threats::training -- --ignored --nocapture
//! ```

use fastrand::Rng;
use fearless_simd::Level;

use super::guide::{Guide, WEIGHTS, Weights};
use super::learner::Learner;
use super::{Attack, Finding, Key};
use crate::game::{Cells, Player, Wide};
use crate::proof::{ATTACKER, DEFENDER, LineIndex, Tally};
use crate::strategies::auto::with_best_instructions;
use crate::strategies::search::{Budget, Search};
use crate::support::parallel::locked;

/// Each with its share of the games.
const GAMES: [(&str, usize); 6] = [
    ("gomoku", 15),
    ("10x10k5", 1),
    ("qubic", 1),
    ("6x6k4", 1),
    ("5x5x5k4", 1),
    (r#"{"board": "9x9", "shapes": ["xxxx./...xx"]}"#, 1),
];

const BATCH: usize = 64;
const FIRST_RATE: f32 = 0.003;

/// Half of the searches get this many, a quarter twice as many, and so on.
const LEAST_NODES: u64 = 15_000;

/// A position that is still open after so many counts as not won.
const NODES_OF_A_FAILURE: u64 = 200;

/// A position with the attacker to move, and the move that wins it if one was found.
#[derive(Clone, Copy)]
struct Lesson {
    game: usize,
    stones: [Cells<Wide>; 2],
    cell: Option<usize>,
    stress: f32,
}

struct School {
    games: Vec<(Attack, Guide)>,
    learner: Learner,
    lessons: Vec<Lesson>,
    random: Rng,
}

impl School {
    fn play(&mut self, game: usize) {
        let board = self.games[game].0.index.game;
        let [first, middle] =
            [self.random.usize(..board.cells()), board.cells() / 2].map(|it| board.coordinates(it));
        let is_near = |&cell: &usize| {
            (0..3).all(|axis| {
                board.coordinates(cell)[axis].abs_diff((first[axis] + middle[axis]) / 2) <= 2
            })
        };
        let (mut stones, opening) = ([Cells::NONE; 2], self.random.usize(2..7));
        for ply in 0..60 {
            let tally = Tally::new(&self.games[game].0.index, stones);
            let (empty, block) = (tally.empty(), tally.threats(DEFENDER));
            let cell = match block {
                _ if empty.is_empty() || tally.threats(ATTACKER).is_some() => return,
                Some([cell, _]) => Some(cell),
                None if ply < opening => {
                    empty.iter().filter(is_near).collect::<Cells<Wide>>().pick(&mut self.random)
                }
                None if self.search(game, stones) && self.random.u8(..3) > 0 => return,
                None => self.likely_move(game, stones),
            };
            let Some(cell) = cell else { return };
            stones = [stones[DEFENDER], stones[ATTACKER].with(cell)];
        }
    }

    /// Whether it finds a win. The dearer a position was, the likelier it becomes a lesson.
    fn search(&mut self, game: usize, stones: [Cells<Wide>; 2]) -> bool {
        let (attack, budget) = (&self.games[game].0, Budget::new(None, None, &()));
        let nodes = LEAST_NODES << self.random.u32(1..).trailing_zeros().min(5);
        let found = attack.take_turn(
            Key(stones, ATTACKER),
            &self.learner.weights,
            nodes,
            &mut Search::new(&budget, true),
        );
        let (mut wins, mut resting) = (locked(&attack.wins), locked(&attack.resting));
        let won = wins
            .entries
            .drain()
            .map(|(key, (win, effort))| (key, win.cells.first().copied(), effort));
        let open = resting[0].2.entries.drain().map(|(key, (_, effort))| (key, None, effort));
        for (Key(stones, mover), cell, effort) in
            won.chain(open.filter(|&(.., effort)| effort > NODES_OF_A_FAILURE))
        {
            let stress = (effort as f32 / 25.0).powf(0.4) / 4.0;
            if mover == ATTACKER && self.random.f32() < stress {
                self.lessons.push(Lesson { game, stones, cell, stress: stress.max(1.0) });
            }
        }
        matches!(found.unwrap(), Finding::Won(..))
    }

    /// One that is good for either side.
    fn likely_move(&mut self, game: usize, [own, other]: [Cells<Wide>; 2]) -> Option<usize> {
        let (Attack { index, .. }, guide) = &mut self.games[game];
        let mut worth = vec![0.0; index.game.cells()];
        for stones in [[own, other], [other, own]] {
            guide.weigh(&Tally::new(index, stones), &self.learner.weights);
            let best = guide.candidates.iter().map(|it| it.odds).fold(f32::MIN, f32::max);
            for candidate in &guide.candidates {
                worth[candidate.cell] +=
                    (candidate.odds - best / 2.0).exp() * self.random.f32().powi(2);
            }
        }
        (0..worth.len())
            .filter(|&cell| worth[cell] > 0.0)
            .max_by(|&a, &b| worth[a].total_cmp(&worth[b]))
    }

    /// A batch of the later lessons. Returns the mean surprise.
    fn study(&mut self, rate: f32) -> f32 {
        let mut surprise = 0.0;
        for _ in 0..BATCH {
            let Lesson { game, stones, cell, stress } =
                self.lessons[self.random.usize(self.lessons.len() / 3..self.lessons.len())];
            let (Attack { index, .. }, guide) = &mut self.games[game];
            surprise += with_best_instructions(
                Level::new(),
                #[inline(always)]
                || self.learner.study(guide, &Tally::new(index, stones), cell, stress),
            );
        }
        self.learner.step(rate);
        surprise / BATCH as f32
    }
}

/// Goes on from `weights` until it has had so many lessons.
pub(super) fn train(weights: Weights, lessons: usize) -> Weights {
    let game = |(name, _): (&str, _)| {
        let index = LineIndex::new(name.parse().unwrap(), Player::X);
        let guide = Guide::new(&index);
        (Attack::new(index, 1 << 30), guide)
    };
    let (games, learner) = (GAMES.map(game).into(), Learner::starting_with(weights));
    let mut school =
        School { games, learner, lessons: Vec::new(), random: Rng::with_seed(lessons as u64) };
    let shares = (0..GAMES.len()).flat_map(|game| vec![game; GAMES[game].1]);
    let (mut batches, mut surprise) = (0, 0.0);
    for game in shares.cycle() {
        school.play(game);
        let left = 1.0 - school.lessons.len() as f32 / lessons as f32;
        while batches * BATCH < 4 * school.lessons.len().saturating_sub(20_000) {
            surprise += (school.study(FIRST_RATE * left.max(0.02)) - surprise) / 1000.0;
            batches += 1;
            if batches % 5000 == 0 {
                println!("{} lessons, surprise {surprise:.3}", school.lessons.len());
            }
        }
        if left <= 0.0 {
            break;
        }
    }
    school.learner.weights
}

#[test]
#[ignore = "it takes a quarter of an hour, and rewrites the weights"]
fn train_the_guide() {
    let weights = train(*WEIGHTS, 2_000_000);
    assert!(weights.as_flattened().iter().all(|weight| weight.is_finite()));
    let bytes =
        Vec::from_iter(weights.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
    std::fs::write(std::path::Path::new(file!()).with_file_name("weights.bin"), bytes).unwrap();
}
