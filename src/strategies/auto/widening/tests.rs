use super::*;
use crate::game::{Description, Position};
use crate::strategies::auto::fixtures::{Reached, WholeBook, alone, positions};

/// Each claim is proved only if the book agrees, also with any spare stone of the other side.
fn check(game: Game, games: usize, reached: &mut Reached) {
    let (book, mut search) = (WholeBook::of(game), for_game(game, 1 << 24).unwrap().unwrap());
    let has_line = |position: Position, side| {
        !game.lines_of(side).is_empty() && book.winner(position) == Some(side)
    };
    for position in positions(game, games) {
        for (side, goal) in
            Player::BOTH.into_iter().flat_map(|it| [(it, Goal::Win), (it, Goal::Hold)])
        {
            let is_true = |position| match goal {
                Goal::Win => has_line(position, side),
                Goal::Hold => !has_line(position, side.opponent()),
            };
            let mut prove = |mover, credit| {
                let claim = Claim { board: position.board(), mover, side, goal };
                alone(|turn| search.prove(claim, credit, turn))
            };
            let [at_once, at_last] =
                [0, 1000].map(|credit| prove(position.to_move(), credit).is_some());
            assert!(
                at_last >= at_once && is_true(position) >= at_last,
                "{side} {goal:?} {position:?}"
            );
            reached.note("a strategy that needs credit", at_last && !at_once);
            // After the other side's pass, a spare cell is a move that the strategy meets.
            let spare = prove(side, 1000).filter(|_| side != position.to_move());
            for cell in spare.into_iter().flat_map(Cells::iter) {
                assert!(is_true(position.after(cell)), "{side} {goal:?} {position:?} {cell}");
                reached.note(
                    ["a spare cell of a win", "a spare cell of a defence"][goal as usize],
                    !is_true(position),
                );
            }
        }
    }
}

#[test]
fn strategies_and_their_leeway_agree_with_books() {
    let mut reached = Reached::default();
    for name in ["4x5k4", "4x4k4-torus", "4x4k3", "2x2x4k3", "4x4k4-maker-torus", "3x6k5-torus"] {
        check(name.parse().unwrap(), 60, &mut reached);
    }
    reached.assert_each(3, 20);
}

/// Each player has its own sets, of mixed sizes. The last games have over 64 of them.
#[test]
fn games_of_arbitrary_sets_agree_with_books() {
    let (mut random, mut reached) = (fastrand::Rng::with_seed(5), Reached::default());
    for (count, sizes) in [(6, 2..=5), (12, 3..=5), (40, 4..=7)].into_iter().cycle().take(18) {
        let mut set = |_| {
            let size = random.usize(sizes.clone());
            random.choose_multiple(0..12, size)
        };
        let mut sets = || Vec::from_iter((0..count).map(&mut set));
        let game = Description::with_cells(12)
            .sets(sets())
            .sets_for(Player::X, sets())
            .sets_for(Player::O, sets());
        check(game.build().unwrap(), 20, &mut reached);
    }
    reached.assert_each(3, 20);
}
