//! The readers of games' records, of JSON and of a pattern's matches. Each text gets the opening
//! that leads to its reader, which random bytes would seldom find.
#![no_main]

use kinrow::datasets::{Hints, PositionTable};

const OPENINGS: [&str; 6] =
    ["Piskvorky 3x3, 0\n", "(;SZ[3]", "[Event \"a\"]\n1. ", "{\"a\":[", "moves\n1. ", ""];

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &str)| {
    let (choice, pattern, rest) = input;
    let text = OPENINGS[usize::from(choice) % OPENINGS.len()].to_owned() + rest;
    let hints = Hints::default().board_pattern(pattern.parse().ok()).every_position(choice > 127);
    match PositionTable::read(text.as_bytes(), "table", &hints, &()) {
        Ok(table) => assert!(table.to_string().contains("boards of 3x3k3")),
        Err(error) => assert!(error.to_string().starts_with("table: "), "{error}"),
    }
});
