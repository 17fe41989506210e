//! Scores that do not flatter: decisive positions, groups, numbers, and the replies of language models.

use std::fmt::Write;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, Row, json_lines, kinrow, read, rows};

fn with_table(table: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("t.txt"), table).unwrap();
    folder
}

fn score(table: &str, flags: &str) -> Ran {
    let folder = with_table(table);
    kinrow(&folder, &format!("score t.txt {flags}"))
}

fn report(table: &str, flags: &str) -> Value {
    json_lines(&score(table, &format!("{flags} --json")).ok()).remove(0)
}

fn truths(args: &str) -> Vec<Row> {
    rows(&kinrow(".", &format!("export {args} --status ongoing --moves --tags")).ok())
}

fn first_empty(row: &Row) -> usize {
    row["position"].replace('/', "").find('.').unwrap()
}

fn counts(part: &Value) -> [usize; 2] {
    ["right", "answers"].map(|key| part[key].as_u64().unwrap() as usize)
}

#[test]
fn each_share_is_over_the_positions_that_it_names() {
    let all = truths("3x3");
    let table = all.iter().fold("board,move\n".to_owned(), |text, row| {
        text + &format!("{},{}\n", row["position"], first_empty(row))
    });
    let played = |row: &Row, what: &str| row[&format!("{what}_{}", first_empty(row))] == row[what];
    let count = |among: &dyn Fn(&Row) -> bool, is_right: &dyn Fn(&Row) -> bool| {
        [
            all.iter().filter(|row| among(row) && is_right(row)).count(),
            all.iter().filter(|row| among(row)).count(),
        ]
    };
    let keeps = |row: &Row| played(row, "value");
    let is_perfect = |row: &Row| keeps(row) && played(row, "distance");
    let is_decisive =
        |row: &Row| row["best_moves"].split(' ').count() < row["position"].matches('.').count();
    let must_block = |row: &Row| !row["blocking_moves"].is_empty();

    let moves = &report(&table, "")["moves"];
    assert_eq!(counts(&moves["decisive"]), count(&is_decisive, &keeps));
    assert_eq!(counts(&moves["by_tactic"]["block"]), count(&must_block, &keeps));
    assert_eq!(
        counts(&moves["decisive"]["by_tactic"]["block"]),
        count(&|it| is_decisive(it) && must_block(it), &keeps)
    );
    assert_eq!(counts(&moves["wins_soonest"]), count(&|it| it["value"] == "win", &is_perfect));
    assert_eq!(counts(&moves["loses_last"]), count(&|it| it["value"] == "loss", &is_perfect));
    assert!(score(&table, "").ok().starts_with("Where a mistake is possible, "));

    let quick = &report(&table, "--value-only")["moves"];
    assert_eq!((&quick["decisive"], &quick["wins_soonest"]), (&moves["decisive"], &Value::Null));
}

fn shares_with_intervals(part: &Value) -> usize {
    let within = part
        .as_object()
        .into_iter()
        .flat_map(|it| it.values())
        .chain(part.as_array().into_iter().flatten());
    let own = part.get("share").and_then(Value::as_f64).inspect(|share| {
        let [low, high] = [0, 1].map(|end| part["interval"][end].as_f64().unwrap());
        assert!(
            0.0 <= low && low <= *share && *share <= high && high <= 1.0 && low < high,
            "{part}"
        );
    });
    usize::from(own.is_some()) + within.map(shares_with_intervals).sum::<usize>()
}

#[test]
fn every_share_has_its_interval() {
    let row = |row: &Row| {
        format!(
            "{},{},0.3,1 1 1 1 1 1 1 1 1,{}\n",
            row["position"],
            first_empty(row),
            row["to_move"]
        )
    };
    let table = String::from_iter(truths("3x3 --sample 200").iter().map(row));
    let table = format!("board,move,predicted_value,policy,team\n{table}");
    assert!(shares_with_intervals(&report(&table, "--by team --values-for-mover")) > 80);
}

#[test]
fn numbers_get_their_error_their_sign_and_their_calibration() {
    // Won by X, drawn, lost by O, and won by O.
    let table =
        "board,predicted_value\nxx.oo....,0.4\n.........,0.2\nxo..x....,0.25\nxx.oo.x..,-0.3\n";
    let values = &report(table, "--values-for-x")["values"];
    let error = (0.6_f64.powi(2) + 0.2_f64.powi(2) + 0.75_f64.powi(2) + 0.7_f64.powi(2)) / 4.0;
    assert!((values["mean_squared_error"].as_f64().unwrap() - error).abs() < 1e-12);
    assert_eq!([counts(&values["sign"]), counts(values)], [[3, 3], [1, 4]]);
    let bin =
        |it: &Value| json!([it["from"], it["answers"], it["mean_predicted"], it["mean_true"]]);
    let bins = Value::from_iter(values["calibration"].as_array().unwrap().iter().map(bin));
    assert_eq!(bins, json!([[-0.4, 1, -0.25, -1.0], [0.2, 2, 0.25, 0.5], [0.4, 1, 0.4, 1.0]]));
    assert!(
        score(table, "--values-for-x")
            .ok()
            .starts_with("The mean squared error of 4 numbers is 0.363.")
    );
}

#[test]
fn groups_are_scored_apart_and_compared_on_what_they_share() {
    let (all, mut table) =
        (truths("3x3 --sample 30 --best-moves 1 --ply 0-6"), "model,board,move\n".to_owned());
    let mut only_b = table.clone();
    for (number, row) in all.iter().enumerate() {
        let is_worse =
            |cell: &usize| !["", &row["value"]].contains(&&*row[&format!("value_{cell}")]);
        let cell = |is_right| {
            if is_right {
                row["best_moves"].clone()
            } else {
                (0..9).find(is_worse).unwrap().to_string()
            }
        };
        writeln!(table, "a,{},{}", row["position"], cell(number < 19)).unwrap();
        if number >= 5 {
            let line = format!(
                "<b>,{},{}\n",
                row["position"],
                cell(!(10..19).contains(&number) && number < 20)
            );
            (table, only_b) = (table + &line, only_b + &line);
        }
    }
    // A second answer to one position counts in its group, but is not compared.
    writeln!(table, "a,{},{}\nc,no board,4", all[29]["position"], all[29]["best_moves"]).unwrap();
    let whole = report(&table, "--by model");
    assert_eq!(
        whole["groups"]["<b>"]["moves"]["decisive"],
        report(&only_b, "--move move")["moves"]["decisive"]
    );
    assert_eq!(
        [counts(&whole["groups"]["a"]["moves"]), counts(&whole["moves"])],
        [[20, 31], [26, 56]]
    );
    assert_eq!(
        (&whole["groups"]["c"]["skipped"], &whole["groups"]["a"]["skipped"]),
        (&json!(1), &json!(0))
    );
    let compared = &whole["comparisons"][0];
    assert_eq!(
        json!([compared["groups"], compared["shared"], compared["only_right"]]),
        json!([["<b>", "a"], 25, [1, 9]])
    );
    assert!((compared["p_value"].as_f64().unwrap() - 22.0 / 1024.0).abs() < 1e-12);

    let folder = with_table(&table);
    assert!(
        kinrow(&folder, "score t.txt --by model --out r.html")
            .ok()
            .contains("p = 0.0215 by McNemar")
    );
    let page = read(folder.path().join("r.html"));
    assert!(
        page.contains("<h2>&lt;b&gt;</h2>")
            && !page.contains("<b>")
            && page.matches("<svg").count() == 12
    );
    score(&table, "--by size").fails(2, "the groups");
    score(&table, "--out r.pdf").fails(2, ".html");
    kinrow(&folder, "score r.html --out r.html").fails(2, "--out");
}

#[test]
fn replies_to_our_prompts_are_read_without_a_flag() {
    let forms = [
        "\\boxed{N}",
        "Not 9.\nAnswer: N",
        "<answer>N</answer>",
        "```json\n{\"move\": N, \"n\": 2}\n```",
        "Hm, 1 or 2? I'll play column N.",
        "N",
        "Column N or column 9.",
    ];
    let export = "export connect4 --sample 140 --from-play --ply 2-10 --status ongoing --actions --prompts --format jsonl";
    let mut table = String::new();
    for (mut row, form) in
        json_lines(&kinrow(".", export).ok()).into_iter().zip(forms.iter().cycle())
    {
        let column = (0..7).max_by_key(|it| row[format!("action_{it}")].as_i64()).unwrap() + 1;
        row["response"] =
            form.replace("N", &column.to_string()).replace(&format!("{column}ot"), "Not").into();
        writeln!(table, "{row}").unwrap();
    }
    let folder = with_table(&table);
    let moves = &json_lines(
        &kinrow(&folder, "score t.txt --game connect4 --json --rows v.csv").ok(),
    )[0]["moves"];
    let read_as = json!({"bare": 20, "boxed": 20, "json": 20, "label": 20, "sentence": 20, "tag": 20, "unreadable": 20});
    assert_eq!((counts(moves), &moves["read_as"]), ([120, 140], &read_as));
    let verdicts = rows(&read(folder.path().join("v.csv")));
    assert!(verdicts[4]["response"].ends_with(&format!("play {}.", verdicts[4]["taken_text"])));
    assert!(
        verdicts[6]["taken_text"].ends_with(" | column 9")
            && verdicts[6]["verdict"] == "unreadable"
    );

    let by_pattern = &report(&table, r"--game connect4 --move-pattern ^Column.(\d)")["moves"];
    assert_eq!(
        (counts(by_pattern), &by_pattern["read_as"]),
        ([20, 140], &json!({"pattern": 20, "unreadable": 120}))
    );
    score(&table, "--game connect4 --move-pattern x").fails(2, "has no group");
}
