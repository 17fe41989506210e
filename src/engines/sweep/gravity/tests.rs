//! Only large boards have several legs, many stretches, or a centre if their width is even. These
//! tests force all of that on small ones.

use rayon::prelude::*;

use super::*;
use crate::book::{Arrangement, BookWriter, Header, Packer, Packet};
use crate::dense::gravity::Thirds;
use crate::engines::enumerate::Enumerator;
use crate::engines::estimate::GameSize;
use crate::engines::sweep::Vectors;
use crate::engines::{BookSink, GameSolver, Sweep};
use crate::game::Position;
use crate::oracle::Book;
use crate::{Analyzer, BookPlies, Engine};

const FINE: Grain = Grain { stretch: 1, leg: 3000, packet: 1 };

fn solve(thirds: Thirds, counts_moves: bool) -> (Vec<PlyTally>, Book) {
    let sweep = GravitySweep {
        grain: FINE,
        ..GravitySweep::new(
            GravityLayout::new(thirds).unwrap(),
            Manner { vectors: Vectors::fastest(), counts_moves },
        )
    };
    let (start, end_ply) = (thirds.game.start(), thirds.game.cells() + 1);
    let mut writer =
        BookWriter::new(Header { start, end_ply, arrangement: Arrangement::Gravity(thirds) }, None)
            .unwrap();
    let take = &mut |packet: &Packet| writer.add(packet);
    let mut plies = sweep
        .run_in_memory(&mut BookSink { end_ply, packer: Packer { level: 1 }, take }, &())
        .unwrap();
    sweep.count_games(&mut plies, &()).unwrap();
    let has = |several: &dyn Fn(Outline, _) -> usize| {
        sweep
            .outlines()
            .any(|outline| outline.row_groups().any(|group| several(outline, group) > 1))
    };
    assert!(has(&|outline, group| outline.legs(group).len()), "{}", thirds.game);
    assert!(has(&|outline, group| outline.stretches(group).count()), "{}", thirds.game);
    (plies, writer.finish().unwrap().open().unwrap())
}

#[test]
fn every_cut_of_the_work_gives_the_enumerators_result() {
    let cases = [
        ("4x5k4-gravity", true),
        ("3x7k3-gravity-misere", true),
        ("3x6k4-gravity-maker", true),
        ("3x6k4-gravity-torus", true),
        ("5x4k4-gravity", true),
        ("5x4k4-gravity-misere", false),
    ];
    cases.par_iter().with_max_len(1).for_each(|&(name, has_centre)| {
        let game: Game = name.parse().unwrap();
        // Counting the moves changes what is handed over, so both ways have cases.
        let counts_moves = game.rows() != 3;
        let (plies, book) = solve(Thirds::with_centre(game, has_centre), counts_moves);
        if counts_moves {
            let mut no_book =
                BookSink { end_ply: 0, packer: Packer { level: 1 }, take: &mut |_| Ok(()) };
            let enumerator = Enumerator { size: GameSize::of(game.start()).into(), counts_moves };
            let expected = enumerator.run(u64::MAX, &mut no_book, &()).unwrap();
            assert!(
                plies.iter().map(|ply| &ply.by_moves).eq(expected.iter().map(|ply| &ply.by_moves)),
                "{name}"
            );
        }
        let expected = Analyzer::new(game)
            .engine(Engine::Enumerate)
            .book_plies(BookPlies::All)
            .solve()
            .unwrap();
        let counts = plies.iter().map(|ply| (ply.all(), ply.terminal(game), Some(ply.games.all())));
        assert!(
            counts.eq(expected.findings().plies().iter().map(|ply| (
                ply.all,
                ply.terminal,
                ply.games
            ))),
            "{name}"
        );
        let distances = expected.findings().distances().iter().map(|row| (row.outcome, row.count));
        assert!(plies.iter().flat_map(|ply| ply.outcomes(game)).eq(distances), "{name}");
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..100 {
            let next = |position: &Position| {
                random.choice(position.children().collect::<Vec<_>>()).map(|(_, child)| child)
            };
            for position in std::iter::successors(Some(game.start()), next) {
                assert_eq!(book.probe(position).unwrap(), expected.book().probe(position).unwrap());
            }
        }
    });
}

#[test]
fn the_limit_on_wings_lies_beyond_five_by_eight() {
    let takes = |name: &str| GravityLayout::new(Thirds::of(name.parse().unwrap())).is_ok();
    assert!(
        ["5x8k4-gravity", "5x9k4-gravity", "7x7k4-gravity", "4x11k4-gravity"]
            .into_iter()
            .all(takes)
    );
    assert!(!["6x8k4-gravity", "8x6k4-gravity", "4x12k4-gravity"].into_iter().any(takes));
}
