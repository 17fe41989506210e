//! Games and positions as people type them, and as nobody should.

use kinrow::Game;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::naive::{self, Naive};
use crate::support::game;

#[test]
fn games_are_printed_in_full() {
    for (typed, full) in [
        ("3x3", "3x3k3"),
        ("5,5,4", "5x5k4"),
        (" 4X6K4 ", "4x6k4"),
        ("3×5", "3x5k3"),
        ("1x9", "1x9k1"),
        ("4x4k3-torus-misere", "4x4k3-misere-torus"),
        ("3x3x3", "3x3x3k3"),
    ] {
        assert_eq!(game(typed).to_string(), full);
    }
}

#[test]
fn bad_games_are_refused_with_the_reason() {
    for (typed, reason) in [
        ("", "such as 3x3"),
        ("3", "such as 3x3"),
        ("3x+3", "such as 3x3"),
        ("0x3", "at least 1"),
        ("19x27", "at most 512 cells"),
        ("99999999999999999999999x2", "at most 512 cells"),
        ("3x3k0", "from 1 to 512"),
        ("3x3-wild", "`wild` is not a rule"),
    ] {
        assert!(typed.parse::<Game>().unwrap_err().to_string().contains(reason), "{typed}");
    }
}

#[test]
fn positions_are_read_as_people_type_them() {
    for typed in [
        "xo..x....",
        "XO-|-X-|---",
        "xo_,_x_,___",
        "x,o,.,.,x,.,.,.,.",
        "x o . / . x . / . . .",
        "\u{feff}xo./.x./...\r\n",
        "xo.\r\n.x.\r\n...",
        "xo./.x./…",
    ] {
        assert_eq!(game("3x3").position(typed).unwrap().to_string(), "xo./.x./...", "{typed}");
    }
}

#[test]
fn a_board_of_another_shape_is_not_misread() {
    for typed in
        ["xo./.x./.../...", "xo. .x. ... ...", "xo.,.x.,...,...", "x o ./. x ./. . ./. . ."]
    {
        assert!(
            game("3x4k3").position(typed).unwrap_err().to_string().contains("4 cells"),
            "{typed}"
        );
    }
}

/// Every way to fill the board is accepted exactly if the naive solver reaches it.
pub fn check_reachability(name: &str) {
    let (naive, game) = (Naive::solve(name), game(name));
    for number in 0..3_usize.pow(game.cells() as u32) {
        let grid: Vec<u8> =
            (0..game.cells() as u32).map(|cell| b".xo"[number / 3_usize.pow(cell) % 3]).collect();
        let text = naive::text(&grid);
        assert_eq!(game.position(text).is_ok(), naive.nodes.contains_key(&grid), "{name} {text}");
    }
}

#[test]
fn exactly_the_reachable_boards_are_accepted() {
    ["3x3k3", "3x3k2", "1x11k3", "2x5k3", "2x2k1"].into_iter().for_each(check_reachability);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_text_is_refused_or_survives_printing(
        name in "[0-9]{1,2}([x,][0-9]){0,3}(k[0-9]{0,3})?(-(torus|exact|gravity|maker|misere|))*|\\PC{0,12}",
        board in "[xo.]{9}|[xoXO._/|, -]{0,14}|\\PC{0,12}",
    ) {
        let game = name.parse().unwrap_or(game("3x3"));
        prop_assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
        if let Ok(position) = game.position(&board) {
            prop_assert_eq!(game.position(&position.to_string()).unwrap(), position);
        }
    }
}
