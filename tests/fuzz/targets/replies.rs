//! The readers of a language model's replies, of templates for prompts, and of a solver's results.
#![no_main]

use std::sync::LazyLock;

use kinrow::datasets::{Hints, PositionTable, Prompt};
use kinrow::{Book, Known, Oracle};

static BOOKS: LazyLock<[Book; 3]> = LazyLock::new(|| {
    ["3x3", "3x3-gravity", "2x2x2k2"].map(|name| Book::empty(name.parse().unwrap()))
});

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (book, text) = (&BOOKS[usize::from(input.0) % 3], input.1);
    let start = book.game().start();
    let table = format!("board,reply\n{start},\"{}\"\n", text.replace('"', "\"\""));
    let hints = Hints::default().game(book.game()).columns("board").move_column("reply");
    if let Ok(mut table) = PositionTable::read(table.as_bytes(), "table", &hints, &()) {
        let oracle = Oracle::new(book).only_searching();
        let moves =
            table.answers(&oracle).and_then(|it| it.score(&oracle)).ok().and_then(|it| it.moves);
        assert!(moves.is_none_or(|card| card.read_as.values().sum::<u64>() == card.all.answers));
    }
    if let Ok(prompt) = text.parse::<Prompt>() {
        assert!(!prompt.of(start.play(start.moves().last().unwrap()).unwrap()).is_empty());
    }
    if let Ok(known) = text.parse::<Known>() {
        assert_eq!(known.to_string().parse::<Known>().unwrap(), known);
    }
});
