//! Data for training: samples from play, actions, values alone, and prompts.

use std::collections::HashSet;

use tempfile::TempDir;

use crate::support::{Row, game, json_lines, kinrow, rows};

fn export(args: &str) -> Vec<Row> {
    rows(&kinrow(".", &format!("export {args}")).ok())
}

fn positions(rows: &[Row]) -> HashSet<String> {
    rows.iter().map(|row| row["position"].clone()).collect()
}

#[test]
fn a_sample_from_play_has_different_positions_and_many_openings() {
    let args = "export 4x4k4 --sample 2000 --from-play --seed 3";
    let text = kinrow(".", &format!("{args} --threads 1")).ok();
    assert_eq!(text, kinrow(".", &format!("{args} --threads 3")).ok());
    let early =
        |rows: &[Row]| rows.iter().filter(|row| row["ply"].parse::<u8>().unwrap() < 5).count();
    assert_eq!(positions(&rows(&text)).len(), 2000);
    assert!(early(&rows(&text)) > 300 && early(&export("4x4k4 --sample 2000")) < 10);
}

#[test]
fn a_sample_from_play_keeps_to_its_players_and_filters() {
    let perfect = "3x3 --from-play --x-plays perfect --o-plays perfect";
    let in_games =
        export("3x3 --games --x-plays perfect --o-plays perfect").into_iter().flat_map(|row| {
            let cells = Vec::from_iter(row["moves"].split(' '));
            Vec::from_iter((0..=cells.len()).map(|plies| {
                match plies {
                    0 => game("3x3").start(),
                    _ => game("3x3").position(&cells[..plies].join(",")).unwrap(),
                }
                .to_string()
            }))
        });
    let all = HashSet::from_iter(in_games);
    assert_eq!(positions(&export(&format!("{perfect} --sample {}", all.len()))), all);
    let too_many = kinrow(".", &format!("export {perfect} --sample 5000"));
    too_many.fails(2, &format!("only {} positions match in these players' games", all.len()));

    let chosen = export("3x4k3 --from-play --sample 90 --ply 3-6 --canonical --balance value");
    assert!(
        chosen
            .iter()
            .all(|row| row["position"] == row["canonical"] && ("3"..="6").contains(&&*row["ply"]))
    );
    assert_eq!(chosen.iter().filter(|row| row["value"] == "loss").count(), 30);
    kinrow(".", "export 3x3 --from-play").fails(2, "--sample");
    kinrow(".", "export 3x3 --sample 5 --x-plays perfect").fails(2, "--from-play");
    kinrow(".", "export 3x3 --games --x-plays depth:two").fails(2, "depth:N");
}

#[test]
fn the_fastest_players_need_41_plies_for_connect_four() {
    let games = export("connect4 --games --sample 2 --x-plays fastest --o-plays fastest");
    assert!(
        games.len() == 2 && games.iter().all(|row| row["length"] == "41" && row["winner"] == "x")
    );
}

#[test]
fn actions_are_the_values_of_columns_or_cells() {
    for (name, actions, cells) in
        [("3x4k3-gravity", 4, 12), ("2x2x3k3-gravity", 6, 12), ("3x3", 9, 9)]
    {
        for row in export(&format!("{name} --sample 300 --moves --actions")) {
            assert!(!row.contains_key(&format!("action_{actions}")));
            for action in 0..actions {
                let is_its = |&cell: &usize| if actions == cells { cell } else { game(name).column_of(cell) } == action;
                let value = String::from_iter(
                    (0..cells).filter(is_its).map(|cell| &*row[&format!("value_{cell}")]),
                );
                let sign = [("win", "1"), ("draw", "0"), ("loss", "-1"), ("", "")]
                    .into_iter()
                    .find(|it| it.0 == value);
                assert_eq!(row[&format!("action_{action}")], sign.unwrap().1, "{name}: {row:?}");
            }
        }
    }
}

#[test]
fn value_only_leaves_out_the_distances_and_nothing_else() {
    for which in
        ["3x3 --canonical", "3x3 --edges --ply 3", "5x6k4 --sample 60 --ply 9-12 --value win,draw"]
    {
        let args = if which.contains("edges") { which.into() } else { format!("{which} --moves") };
        let ran = kinrow(".", &format!("export {args} --value-only"));
        assert!(!ran.err.contains("unknown"), "{ran:?}");
        let mut wanted = export(&args);
        wanted
            .iter_mut()
            .flatten()
            .filter(|(name, _)| name.starts_with("distance"))
            .for_each(|(_, it)| it.clear());
        assert_eq!(rows(&ran.ok()), wanted, "{args}");
    }
    for needs_distances in ["--distance 3", "--sample 9 --balance distance", "--strategy x"] {
        kinrow(".", &format!("export 3x3 --value-only {needs_distances}"))
            .fails(2, "needs distances");
    }
}

/// Without `--moves` they are found by another route.
#[test]
fn the_usual_columns_do_not_depend_on_the_others() {
    for args in ["5x6k4 --sample 100 --ply 9-14", "connect4 --sample 100 --ply 20-30"] {
        let mut wanted = export(&format!("{args} --moves"));
        wanted.iter_mut().for_each(|row| row.retain(|name, _| !name.ends_with(char::is_numeric)));
        assert_eq!(export(args), wanted);
    }
}

#[test]
fn a_prompt_has_the_rules_the_board_and_the_form() {
    let row = &export("3x3 --prompts --ply 1")[0];
    let board = "3 X . .\n2 . . .\n1 . . .\n  a b c";
    let wanted = [&game("3x3").describe(), board, "You are O", "a2, a1, b3", "\"Answer: MOVE\""];
    assert!(
        row["position"] == "x../.../..." && wanted.iter().all(|part| row["prompt"].contains(part)),
        "{row:?}"
    );
    let of_columns = &export("connect4 --prompts --ply 0")[0]["prompt"];
    assert!(
        of_columns.contains(". . .\n  1 2 3 4 5 6 7") && of_columns.contains("number of a column")
    );
    assert!(export("3x3 --prompts --status drawn").iter().all(|row| row["prompt"].is_empty()));
}

#[test]
fn a_template_is_filled_in_or_refused() {
    let folder = TempDir::new().unwrap();
    let with = |template: &str| {
        std::fs::write(folder.path().join("t.txt"), template).unwrap();
        kinrow(&folder, "export connect4 --ply 1 --canonical --template t.txt --format jsonl")
    };
    let lines = json_lines(
        &with("\u{feff}={to_move} after {history}:\r\n{\"move\": N} \\boxed{move}\r\n").ok(),
    );
    assert_eq!(lines[0]["prompt"], "=O after 1:\n{\"move\": N} \\boxed{move}");
    with("{board} {to_mvoe}").fails(2, "`to_mvoe`, but there are only {board}");
    with("Your move.").fails(2, "does not show the position");
    kinrow(&folder, "export 3x3 --template t.txt --out t.txt --format csv").fails(2, "--out");
}
