//! `analyze` and `probe` as a user calls them.

use std::process::{Command, Stdio};

use kinrow::Engine;
use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

#[test]
fn analyze_solves_3x3_by_default() {
    let here = TempDir::new().unwrap();
    let ran = kinrow(&here, "analyze");
    assert_eq!(ran.err, "", "no bar without a terminal");
    assert!(
        ran.ok().starts_with("3x3k3: a draw under perfect play\n5,478 positions in 765 classes")
    );
    let folder = here.path().join("results/3x3k3");
    assert!(
        read(folder.join("summary.csv"))
            .ends_with("\n3x3k3,draw,9,5478,765,958,255168,131184,77904,46080,8\n")
    );
    let manifest: serde_json::Value =
        serde_json::from_str(&read(folder.join("manifest.json"))).unwrap();
    for (name, bytes) in snapshot(&folder).into_iter().filter(|(name, _)| name != "manifest.json") {
        let record = json!({"name": name, "bytes": bytes.len(), "crc32": format!("{:08x}", crc32fast::hash(&bytes))});
        assert!(manifest["files"].as_array().unwrap().contains(&record), "{record}");
    }
}

#[test]
fn wrong_calls_exit_with_2_and_impossible_ones_with_1() {
    let here = TempDir::new().unwrap();
    for (args, status, saying) in [
        ("analyze 23x23", 2, "at most 512 cells"),
        ("analyze --threads 0", 2, "--threads"),
        ("analyze --memory lots", 2, "such as 500M"),
        ("analyze --book-plies some", 2, "a number"),
        ("analyze --compression 23", 2, "from 1 to 22"),
        ("analyze 6x6k4", 1, "needs about"),
        ("analyze 6x6k4 --engine sweep", 1, "needs about"),
        ("analyze 8x8k5", 1, "needs more than"),
        (
            "analyze 4x5k4 --engine enumerate --memory 100M",
            1,
            "--memory allows 100 MB; try --engine sweep",
        ),
    ] {
        kinrow(&here, args).fails(status, saying);
    }
    assert_eq!(snapshot(here.path()), []);
}

#[test]
fn probe_prints_json_and_draws_the_board() {
    let results = Results::whole("3x3", Engine::Auto);
    let answers =
        json_lines(&kinrow(&results.0, "probe book.kinrow xo./.x./... ---/-x-/--- --json").ok());
    let moves = [2, 3, 5, 6, 7, 8].map(
        |cell| json!({"cell": cell, "value": "loss", "distance": if cell == 8 { 4 } else { 2 }}),
    );
    assert_eq!(
        answers[0],
        json!({"position": "xo./.x./...", "to_move": "o", "value": "loss", "distance": 4, "moves": moves})
    );
    assert_eq!(answers[1]["position"], ".../.x./...");
    let drawn = kinrow(&results.0, "probe . xo./.x./...").ok();
    assert!(
        drawn.contains("O to move: loss in 4")
            && drawn.contains("  x o .  ")
            && drawn.contains(" 8: loss in 4"),
        "{drawn}"
    );
    kinrow(&results.0, "probe . xxx/ooo/...").fails(2, "both players have lines");
}

#[test]
fn probe_reads_standard_input_as_people_save_it() {
    let results = Results::whole("3x3", Engine::Auto);
    let expected = kinrow(&results.0, "probe . xo..x.... x........ --json").ok();
    let utf16 =
        "\u{feff}xo./.x./...\r\nx........".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        Vec::from("\u{feff}XO-|-X-|---\r\n\r\nx........"),
        Vec::from("position\r\"xo.,.x.,...\"\rx........\r"),
        Vec::from("# drawn\nxo.\n.x.\n...\n\nx . .\n. . .\n. . .\n"),
        utf16,
    ] {
        assert_eq!(kinrow_with_input(&results.0, "probe . --json", input).ok(), expected);
    }
    let mixed =
        kinrow_with_input(&results.0, "probe . --json", "xo..x....\nxx.......\nx........\nxo.\n");
    mixed.fails(1, "line 2: xx./.../... cannot arise");
    mixed.fails(1, "line 4");
    assert_eq!(mixed.out, expected);
    kinrow_with_input(&results.0, "probe .", vec![b'x'; 5000]).fails(1, "longer than 4,096 bytes");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let results = Results::whole("3x3", Engine::Auto);
    for args in ["analyze", "probe . .........", "man", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(KINROW);
        let output = command
            .current_dir(&results.0)
            .args(args.split(' '))
            .stdin(Stdio::null())
            .stdout(writer)
            .output();
        let ran = Ran::from(output.unwrap());
        assert_eq!((ran.status, &*ran.err), (Some(0), ""), "{args}");
    }
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    assert!(kinrow(".", "completions bash").ok().contains("--book-plies"));
    assert!(kinrow(".", "man").ok().contains(r"\-\-book\-plies"));
}
