//! Game-theoretic properties that need every edge of the game. `docs/properties.md` defines them.

use std::collections::HashMap;

use ethnum::U256;

use super::graph::{Class, Graph, PASSED_PER_CLASS, SLOTS_PER_CLASS};
use super::keys::Keys;
use super::{KeyWidth, MARGIN, TASK, at_width};
use crate::cache::Word;
use crate::engines::estimate::GameSize;
use crate::engines::fraction::common_multiple;
use crate::engines::{Count, Fraction, PlyTally};
use crate::game::{Board, Cells, Game, Player, Position};
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::tasks;

#[derive(Clone, Debug)]
pub(crate) struct Properties {
    /// For each ply from the start's, by the number of their value.
    pub zugzwangs: Vec<[Count; 3]>,
    /// X wins, O wins, a draw: when both play at random, when X is perfect, and when O is.
    pub chances: [[Fraction; 3]; 3],
    pub perfect_games: u128,
    pub games_merging_moves: u128,
    pub games_up_to_symmetry: u128,
}

/// About how much memory [`find`] needs: the graph, and beside it first the graph after a pass and
/// then two plies of chances.
pub(crate) fn memory_estimate(size: &GameSize) -> u64 {
    let classes = size.sampled().iter().map(|ply| ply.classes);
    let neighbours = size.sampled().array_windows().map(|[ply, next]| ply.classes + next.classes);
    let graph = (KeyWidth::of(size.start).word_bytes() + 1.0) * classes.sum::<f64>();
    let chances = size_of::<[U256; 2]>() as f64 * neighbours.fold(0.0, f64::max);
    (MARGIN * SLOTS_PER_CLASS * (graph + f64::max(PASSED_PER_CLASS * graph, chances))) as u64
}

/// Takes at most `memory` bytes.
pub(crate) fn find(
    start: Position,
    plies: &[PlyTally],
    memory: u64,
    progress: &dyn Progress,
) -> Result<Properties> {
    at_width!(start, find_with)(start, plies, memory, progress)
}

fn find_with<W: Word, const N: usize>(
    start: Position,
    plies: &[PlyTally],
    memory: u64,
    progress: &dyn Progress,
) -> Result<Properties> {
    const PASSES: f64 = 7.0;
    let classes: Vec<u64> = plies.iter().map(|ply| ply.all().classes).collect();
    let work = PASSES * SLOTS_PER_CLASS * classes.iter().sum::<u64>() as f64;
    progress.begin("properties", work as u64);
    let keys = Keys::<W, N>::new(start);
    let graph = Graph::of_game(start, &keys, &classes, memory, progress)?;
    let zugzwangs = {
        let passed = graph.after_a_pass(&classes)?;
        (0..classes.len()).map(|depth| zugzwangs(&graph, &passed, depth)).collect::<Result<_>>()?
    };
    let chances = |perfect| chances(&graph, classes.len(), perfect);
    let [perfect_games, games_merging_moves] = count_games(&graph)?;
    let all_games = plies.iter().map(|ply| ply.games.all()).sum();
    Ok(Properties {
        zugzwangs,
        chances: [chances(None)?, chances(Some(Player::X))?, chances(Some(Player::O))?],
        perfect_games,
        games_merging_moves,
        games_up_to_symmetry: games_up_to_symmetry(start, all_games),
    })
}

/// The slots of the children that keep a class's value.
fn best_children<'a, W: Word, const N: usize>(
    graph: &'a Graph<W, N>,
    class: &'a Class,
) -> impl Iterator<Item = usize> + Clone {
    let value = graph.score(class.depth, class.slot).value();
    class
        .children
        .iter()
        .copied()
        .filter(move |&child| -graph.score(class.depth + 1, child).value() == value)
}

fn zugzwangs<W: Word, const N: usize>(
    graph: &Graph<W, N>,
    passed: &Graph<W, N>,
    depth: usize,
) -> Result<[Count; 3]> {
    let of_task = |task| {
        let mut found = [Count::default(); 3];
        graph.visit(depth, task, &mut |class| {
            let value = graph.score(depth, class.slot).value();
            if class.end.is_none()
                && graph.score_in(passed, class).is_some_and(|score| -score.value() > value)
            {
                found[value as usize] += Count::class_of(class.class_size);
            }
        })?;
        Ok::<_, Error>(found)
    };
    let all = tasks::try_map(0..graph.plies[depth].len().div_ceil(TASK), of_task)?;
    Ok(std::array::from_fn(|value| all.iter().map(|found| found[value]).sum()))
}

/// X wins, O wins, a draw. The `perfect` player picks at random among its best moves only.
fn chances<W: Word, const N: usize>(
    graph: &Graph<W, N>,
    plies: usize,
    perfect: Option<Player>,
) -> Result<[Fraction; 3]> {
    // Each ply has one denominator: the next ply's, times a number that any count of choices divides.
    let game = graph.game();
    let factor = |depth: usize| {
        let empty_cells = game.last_ply() - graph.start.ply() - depth;
        match (game.rules().gravity, perfect == Some(graph.mover(depth))) {
            (true, _) => common_multiple(empty_cells.min(game.start().moves().count())),
            (false, true) => common_multiple(empty_cells),
            (false, false) => empty_cells as u128,
        }
    };
    let factors: Vec<u128> = (0..plies - 1).map(factor).collect();
    let whole = |depth: usize| {
        factors[depth..]
            .iter()
            .try_fold(U256::ONE, |whole, &factor| whole.checked_mul(factor.into()))
    };
    let wholes: Vec<U256> = (0..plies).map(whole).collect::<Option<_>>().ok_or_else(|| {
        Error::TooLarge("exact chances in this game need more than 256 bits, the limit".into())
    })?;
    let [x, o] = graph.fold(|class, next: &[[U256; 2]]| {
        if let Some(score) = class.end {
            let winner = score.value().winner(class.mover);
            return Player::BOTH.map(|player| {
                if winner == Some(player) { wholes[class.depth] } else { U256::ZERO }
            });
        }
        let add = |([x, o], count): ([U256; 2], u128), child: usize| {
            ([x + next[child][0], o + next[child][1]], count + 1)
        };
        let (sums, count) = if perfect == Some(class.mover) {
            best_children(graph, class).fold(Default::default(), add)
        } else {
            class.children.iter().copied().fold(Default::default(), add)
        };
        sums.map(|sum| sum * (factors[class.depth] / count))
    })?;
    Ok([x, o, wholes[0] - x - o].map(|chance| Fraction::new(chance, wholes[0])))
}

/// The games of best moves only, and those in which moves to one class count as one move.
fn count_games<W: Word, const N: usize>(graph: &Graph<W, N>) -> Result<[u128; 2]> {
    graph.fold(|class, next: &[[u128; 2]]| {
        let firsts = class
            .children
            .iter()
            .enumerate()
            .filter(|&(n, child)| !class.children[..n].contains(child));
        let perfect = best_children(graph, class).map(|child| next[child][0]).sum();
        if class.end.is_some() {
            [1, 1]
        } else {
            [perfect, firsts.map(|(_, &child)| next[child][1]).sum()]
        }
    })
}

/// Burnside's lemma: a symmetry fixes a game exactly if it fixes each cell that is played.
fn games_up_to_symmetry(start: Position, all_games: u128) -> u128 {
    let (game, symmetries) = (start.game(), start.game().symmetries());
    let fixed_by = |g: usize| {
        let cells = game.all().iter().filter(|&cell| symmetries.map(g)[cell] == cell).collect();
        U256::from(if g == 0 {
            all_games
        } else {
            games_within(game, start.board(), cells, &mut HashMap::new())
        })
    };
    let fixed: Vec<U256> = symmetries.fixing(start.board()).map(fixed_by).collect();
    (fixed.iter().sum::<U256>() / fixed.len() as u128).as_u128()
}

fn games_within(game: Game, board: Board, cells: Cells, known: &mut HashMap<Board, u128>) -> u128 {
    if game.final_score(board).is_some() {
        return 1;
    } else if let Some(&games) = known.get(&board) {
        return games;
    }
    let games = (game.playable(board) & cells)
        .iter()
        .map(|cell| games_within(game, game.after(board, cell), cells, known))
        .sum();
    known.insert(board, games);
    games
}
