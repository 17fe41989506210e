//! Game files as users meet them: in the commands, in books and work folders, and with mistakes.

use std::fs;

use kinrow::{Analyzer, Book, BookPlies, Coverage, Description, Error, Game, Oracle, Player};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

fn holed() -> Value {
    json!({"board": "3x4", "shapes": ["xx/x."], "setup": "#.../.o../....", "first": "o"})
}

/// A folder with `game.json` in it.
fn folder_with(file: &Value) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.json"), file.to_string()).unwrap();
    folder
}

#[test]
fn a_description_in_code_is_the_same_game_as_its_file() {
    let built = Description::on_board("3x4")
        .k(4)
        .shape("../.x/xx")
        .sets([[11, 0]])
        .sets_for(Player::O, [[1, 2, 9]])
        .rule("torus")
        .rule("misere")
        .setup("#x..........")
        .first(Player::O);
    let game = built.name("All of it").build().unwrap();
    let file = json!({
        "name": "All of it", "board": "3x4", "k": 4, "shapes": [".x/xx"], "sets": [[0, 11]],
        "o_sets": [[1, 2, 9]], "rules": ["misere", "torus"], "setup": "#x../..../....", "first": "o"
    });
    assert_eq!(game.definition(), file.to_string());
    let folder = folder_with(&file);
    let path = folder.path().join("game.json").display().to_string();
    assert_eq!(Game::named_or_read(&path).unwrap(), game);
    assert!(path.parse::<Game>().unwrap_err().to_string().contains("names a file"));
    assert!(game.blocked_cells().eq([0]));
    assert_eq!((game.last_ply(), game.start().to_move()), (10, Player::O));
}

#[test]
fn mistakes_name_the_key_and_the_cause() {
    let too_many = Vec::from_iter((1..=50_001).map(|_| [0]));
    let cases = [
        (json!({"k": 3}), "needs a `board`"),
        (json!({"board": "3x3", "cells": 9, "k": 3}), "`board` and `cells`"),
        (json!({"board": "3x3"}), "nothing wins"),
        (json!({"board": "3x3k3", "k": 3}), "`board`: `3x3k3` is not"),
        (json!({"board": "23x23", "k": 3}), "`board`: a board may have at most 512"),
        (json!({"board": [3, 3]}), "`board` must be a text"),
        (json!({"cells": 513, "sets": [[0]]}), "`cells`: a game has from 1 to 512"),
        (json!({"cells": 9, "k": 3}), "`k` needs a `board`"),
        (json!({"board": "3x3", "k": 0}), "`k`: a line has from 1"),
        (json!({"board": "3x3", "k": -1}), "`k` must be a whole number"),
        (json!({"board": "3x3", "shapes": ["xx/x"]}), "`shapes`: `xx/x` is not a shape: its rows"),
        (json!({"board": "3x3", "shapes": ["..."]}), "it has no `x`"),
        (json!({"board": "3x3", "shape": ["xx"]}), "`shape` is not one of the keys"),
        (json!({"cells": 3, "sets": [[0], [1, 3]]}), "`sets`: set 2 has cell 3, but the cells"),
        (json!({"cells": 3, "x_sets": [[1, 1]]}), "`x_sets`: set 1 has cell 1 twice"),
        (json!({"cells": 3, "o_sets": [[]]}), "`o_sets`: set 1 is empty"),
        (json!({"cells": 3, "sets": [0, 1]}), "`sets` must be a list of lists"),
        (json!({"cells": 3, "sets": too_many}), "`sets`: there are more than 50000"),
        (json!({"cells": 3, "o_sets": [[0]], "rules": ["maker"]}), "`o_sets`: under `maker`"),
        (json!({"cells": 3, "sets": [[0]], "rules": ["torus"]}), "`torus` needs a `board`"),
        (json!({"board": "3x3", "k": 3, "rules": ["hex"]}), "`rules`: `hex` is not"),
        (json!({"cells": 3, "sets": [[0]], "rules": ["gravity"]}), "`gravity` needs a `board`"),
        (json!({"board": "3x3", "shapes": ["xx"], "rules": ["exact"]}), "runs of `k`"),
        (json!({"board": "2x2", "k": 2, "rules": ["gravity"], "setup": "#./.."}), "cell 0 needs"),
        (json!({"board": "3x3", "k": 3, "rules": ["maker", "misere"]}), "`rules`: under `maker`"),
        (json!({"board": "3x3", "k": 3, "setup": "x../..."}), "`setup`: it has 6 cells"),
        (json!({"board": "2x2", "k": 2, "setup": "oo/.."}), "`setup`: O holds the cells [0, 1]"),
        (json!({"board": "1x2", "k": 2, "setup": "x#"}), "`setup`: it leaves no empty cell"),
        (json!({"board": "3x3", "k": 3, "first": "white"}), "`first` must be \"x\" or \"o\""),
        (json!({"board": "3x3", "k": 3, "name": "a\nb"}), "`name`: `a\\nb` has a control"),
    ];
    let broken = [
        (r#"{"k": 3, "k": 4}"#, "`k` is given a second time"),
        (r#"{"k": 3 "board": "3x3"}"#, "the JSON is broken after `k`"),
        (r#"{"k": 3, "board": "3x3"} {}"#, "one object"),
    ];
    let cases = cases.map(|(file, saying)| (file.to_string(), saying));
    for (text, saying) in cases.iter().map(|(text, saying)| (&**text, *saying)).chain(broken) {
        let Err(Error::InvalidGame(message)) = text.parse::<Game>() else { panic!("{saying}") };
        assert!(message.contains(saying), "{saying}: {message}");
    }
    let folder = folder_with(&json!([3, 3]));
    kinrow(&folder, "solve game.json").fails(2, "game.json is not a game: it must be one JSON");
    kinrow(&folder, "export game.json").fails(2, "it must be one JSON object");
    kinrow(&folder, "solve other.json").fails(2, "cannot read other.json");
    fs::write(folder.path().join("game.json"), " ".repeat(16_000_001)).unwrap();
    kinrow(&folder, "solve game.json").fails(2, "more than 16 MB");
}

#[test]
fn positions_show_the_set_up_and_wrong_counts_suggest_one() {
    let refusal = |name: &str, text| game(name).position(text).unwrap_err().to_string();
    assert!(refusal("3x3", "xx./.../...").contains("the `setup` of a game file"));
    assert!(!refusal("3x3", "xxx/ooo/xx.").contains("setup"));
    assert!(!refusal("3x3-gravity", ".../.../xx.").contains("setup"));
    let holed = holed().to_string();
    assert!(refusal(&holed, "..../.o../....").contains("the set-up #.../.o../...., and cell 0"));
    assert!(refusal(&holed, "#x../.o../....").contains("since the set-up are 1 for X and 0 for O"));
}

#[test]
fn a_book_opens_without_its_game_file() {
    let folder = folder_with(&holed());
    let solved = kinrow(&folder, "solve game.json #o../.o../.... --json").ok();
    assert!(kinrow(&folder, "analyze game.json").ok().contains("classes under 1 symmetry"));
    fs::remove_file(folder.path().join("game.json")).unwrap();
    let input = "# a comment\n#o../.o../....\n";
    let probed = json_lines(&kinrow_with_input(&folder, "probe results/game --json", input).ok());
    assert_eq!((probed.len(), &probed[0]["to_move"]), (1, &json!("x")));
    for key in ["position", "value", "distance"] {
        assert_eq!(probed[0][key], json_lines(&solved)[0][key]);
    }
    let kept = Game::from_file(folder.path().join("results/game/description.json")).unwrap();
    assert_eq!(kept, game(&holed().to_string()));
}

#[test]
fn files_of_format_version_3_still_open() {
    for name in ["v3-sorted", "v3-dense"] {
        let book = Book::open(in_project(&format!("tests/fixtures/{name}.kinrow"))).unwrap();
        let checked = Oracle::new(&book).verify(Coverage::All, 0).unwrap();
        assert!(!book.game().is_built_in() && checked.compared > 0, "{name}");
    }
}

#[test]
fn a_name_stays_text() {
    let name = "=1;../<b>{{version}}";
    let folder = folder_with(&json!({"name": name, "cells": 3, "x_sets": [[0, 1], [0, 2]]}));
    kinrow(&folder, "analyze game.json").ok();
    let file = |name| read(folder.path().join("results/_1_____b___version__").join(name));
    assert!(file("summary.csv").contains(&format!("\n\"'{name}\",x,3,")));
    let page = file("report.html");
    assert!(page.contains("<h1>=1;../&lt;b&gt;{{version}}: X wins") && !page.contains("<b>"));
    assert!(page.contains("{0, 1} {0, 2}") && !file("first_moves.svg").contains("<b>"));
}

#[test]
fn several_games_get_a_folder_each_and_one_table() {
    let folder = folder_with(&holed());
    let table = || rows(&read(folder.path().join("all/summary.csv")));
    kinrow(&folder, "analyze 2x2 game.json 3x3 --out all").ok();
    let own = |name| rows(&read(folder.path().join(format!("all/{name}/summary.csv")))).remove(0);
    assert_eq!(table(), ["2x2k2", "game", "3x3k3"].map(own));

    kinrow(&folder, "analyze 8x8k5 3x3 --out all").fails(1, "1 of the 2 games");
    assert_eq!(table(), [own("3x3k3")]);
    kinrow(&folder, "analyze 3x3 tictactoe").fails(2, "would share the folder 3x3k3");
    kinrow(&folder, "analyze 3x3 2x2 --from x...").fails(2, "--from");
    kinrow(&folder, "analyze 3x3 2x2 --out all/game").fails(1, "results of a single game");
    fs::write(folder.path().join("summary.csv"), "mine").unwrap();
    kinrow(&folder, "analyze 3x3 2x2 --out .").fails(1, "not an earlier table");
    assert_eq!(json_lines(&kinrow(&folder, "plan 3x3 game.json --json").ok()).len(), 2);
}

#[test]
fn the_small_polyominoes_of_the_atlas_are_current() {
    let mut atlas = rows(&read(in_project("data/atlas/polyominoes.csv")));
    atlas.retain(|row| row["positions"].parse::<u64>().unwrap() < 20_000);
    assert!(atlas.len() > 40, "only {} small entries", atlas.len());
    for row in atlas {
        let shape = Description::on_board(&row["board"]).shape(&row["shape"]);
        let game = row["rule"].split_whitespace().fold(shape, Description::rule).build().unwrap();
        let solved = Analyzer::new(game).book_plies(BookPlies::None).solve().unwrap();
        let summary = solved.findings().summary();
        let found = [summary.length as u64, summary.all.positions, summary.all.classes];
        assert_eq!(
            found,
            ["length", "positions", "canonical"].map(|key| row[key].parse::<u64>().unwrap())
        );
        assert_eq!(summary.winner.map_or("draw", Player::name), row["winner"]);
    }
}

#[test]
fn looks_are_kept_and_make_no_other_game() {
    let bare = game(r#"{"board": "3x3", "k": 3}"#);
    let dressed =
        game(r#"{"board": "3x3", "k": 3, "about": " Three\n in a row. ", "grid": "HEX"}"#);
    assert_eq!((dressed.about(), dressed.is_hexagonal()), (Some("Three in a row."), true));
    assert_eq!((bare.about(), bare.is_hexagonal()), (None, false));
    assert_eq!(std::collections::HashSet::from([bare, dressed]).len(), 1);
    assert_eq!(game(&dressed.definition()).about(), dressed.about());
    assert_eq!(dressed.bare().definition(), bare.definition());
    for (keys, cause) in [
        (r#""board": "3x3", "grid": "round""#, "neither `square` nor `hex`"),
        (r#""board": "2x3x3", "grid": "hex""#, "one layer"),
        (r#""board": "3x3", "rules": ["gravity"], "grid": "hex""#, "no `gravity`"),
        (r#""board": "3x3", "about": "\u001b[2J""#, "control character"),
        (&format!(r#""board": "3x3", "about": "{}""#, "x".repeat(2001)), "2000 characters"),
    ] {
        let error = format!(r#"{{"k": 3, {keys}}}"#).parse::<kinrow::Game>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
