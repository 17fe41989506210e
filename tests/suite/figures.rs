//! What the report says in words, and the figure of `probe --svg`.

use kinrow::{Analyzer, Engine};
use tempfile::TempDir;

use crate::support::*;

fn report(name: &str) -> String {
    Results::whole(name, Engine::Auto).text("report.html")
}

/// The texts of a picture, in the order in which they are drawn.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("\n</text>").filter_map(|part| Some(part.rsplit_once(">\n")?.1)).collect()
}

#[test]
fn the_report_says_which_win_is_the_longest() {
    let page = report("4x4k3");
    for words in [
        "The longest forced win takes 10 plies, with the loser to move.",
        "With the winner to move, the longest takes 9 plies.",
        "The “win in 11” among the first moves",
        "X’s best first moves are b3, c3, b2 and c2, which give a win in 5.",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(report("3x3").contains("takes 5 plies, with the winner to move."));
    assert!(report("2x3k3-misere").contains("no win can be forced"));
    assert!(report("1x2k2").contains("No position is won"));
}

#[test]
fn under_gravity_the_report_names_columns() {
    let page = report("3x4k3-gravity");
    for words in ["best first moves are columns 2 and 3,", "in this game, which the explorer"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn the_report_shows_the_replies_where_all_openings_have_one_value() {
    let page = report("3x3");
    let places = [("a3", 1), ("b3", 4), ("b2", 4)].map(|(first, good)| {
        let (before, after) = page.split_once(&format!("<title>Replies to {first}<")).unwrap();
        let caption = after.split_once("<figcaption>").unwrap().1;
        assert!(caption.starts_with(&format!("Replies that draw: {good} of 8.")), "{first}");
        before.len()
    });
    assert!(places.is_sorted() && page.matches("<title>Replies").count() == 3);

    let page = report("3x3-misere");
    assert!(
        page.contains("best first move is b2, which gives a draw") && !page.contains("Replies")
    );
    let finished = Analyzer::starting_from(game("3x3").position("xxx/oo./...").unwrap());
    assert!(Results::of(finished).text("report.html").contains("The game is over."));
}

#[test]
fn probe_draws_a_position_with_its_values() {
    let here = TempDir::new().unwrap();
    let printed = kinrow(&here, "probe connect4 4453 --svg f.svg").ok();
    assert_eq!(printed, kinrow(&here, "probe connect4 4453").ok());
    let svg = read(here.path().join("f.svg"));
    assert!(svg.contains("<title>X to move: loss in 36</title>"));
    let values = "loss in 34 loss in 36 loss in 32 loss in 30 loss in 30 loss in 36 loss in 36";
    assert!(texts(&svg).join(" ").contains(&format!("1 2 3 4 5 6 7 {values}")), "{svg}");
    assert_eq!(svg.matches("<polygon").count(), 3);

    let results = Results::whole("2x2x3k3", Engine::Auto);
    kinrow(&results.0, "probe . 1a1 --svg f.svg --rows-from top").ok();
    assert_eq!(texts(&results.text("f.svg"))[1..7], ["1", "layer 1", "a", "2", "b", "c"]);

    kinrow(&here, "probe connect4 4 44 --svg g.svg").fails(2, "exactly one");
    kinrow(&here, "probe connect4 --svg 4453").fails(2, "ends in .svg");
    kinrow(&here, "probe 3x3 b2 --svg f.svg").fails(1, "make one with `kinrow analyze 3x3`");
    kinrow(&here, "probe connect4 8 --svg f.svg").fails(2, "not a position");
    kinrow(&here, "probe connect4 4 --svg f.svg/g.svg").fails(1, "f.svg");
    let mut permissions = here.path().join("f.svg").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(here.path().join("f.svg"), permissions).unwrap();
    kinrow(&here, "probe connect4 4 --svg f.svg").fails(1, "not replaced; choose another name");
    assert_eq!(snapshot(here.path()), [("f.svg".into(), svg.into_bytes())]);
}

#[test]
fn connect_four_fits_80_columns() {
    let printed = kinrow(".", "probe connect4 4453 44556 4455667").ok();
    assert!(printed.lines().all(|line| line.len() <= 80), "{printed}");
    assert!(printed.contains("  . . . . . . .    column 3  c2 30: loss in 36\n"), "{printed}");
    assert_eq!(printed.matches("(column").count(), 3 + 7);
}

#[test]
fn the_deciding_cells_are_those_of_the_lines_that_count() {
    let cells = |name, text| game(name).position(text).unwrap().deciding_cells();
    assert_eq!(cells("3x3", "xx./oo./..."), [0; 0]);
    assert_eq!(cells("3x3", "xxx/xoo/xoo"), [0, 1, 2, 3, 6]);
    assert_eq!(cells("3x3-maker", "xx./ooo/x.."), [0; 0]);
    // The run of four is no line.
    assert_eq!(cells("4x4k3-exact", "xxxx/oo.o/o.oo/xxx."), [12, 13, 14]);
}
