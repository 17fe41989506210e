//! Gomoku as its players use it: wins by threats, tournament engines, and records of games.

use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

/// X has no run of threats.
const QUIET_WIN: &str = "h8a1i9a15j8o1";

#[test]
fn a_win_whose_distance_is_out_of_reach_has_a_bound_and_a_proof() {
    for name in ["gomoku", "gomoku-exact"] {
        let folder = TempDir::new().unwrap();
        let args = format!("solve {name} h8a1i8a15 --max-nodes 30000 --threads 1 --json --line");
        let found = &json_lines(&kinrow(&folder, &args).ok())[0];
        assert_eq!((&found["value"], &found["distance"]), (&json!("win"), &json!(null)));
        let line = found["line"].as_array().unwrap().iter().map(|cell| cell.as_u64().unwrap());
        let start = game(name).position("h8a1i8a15").unwrap();
        let end = line.fold(start, |position, cell| position.play(cell as usize).unwrap());
        assert!(end.final_outcome().is_some() && end.to_move() != start.to_move());
        assert!((end.ply() - start.ply()) as u64 <= found["distance_at_most"].as_u64().unwrap());
        kinrow(&folder, &format!("solve {name} {QUIET_WIN} --value-only --proof p")).ok();
        assert!(read(folder.path().join("p")).contains("\nthreats "));
        assert!(kinrow(&folder, "verify p").ok().contains("X wins"));
    }
}

#[test]
fn an_overline_wins_only_without_exact() {
    let moves = "a1o1b1o3c1o5e1o7f1o9";
    let distance = |name| {
        let args = format!("solve {name} {moves} --max-nodes 1000 --json");
        json_lines(&kinrow(".", &args).ok())[0]["distance"].as_u64()
    };
    assert_eq!([distance("gomoku"), distance("gomoku-exact")], [Some(1), None]);
}
