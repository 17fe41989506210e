//! The parser of moves, in every notation. The first byte chooses that and the game.
#![no_main]

use kinrow::{Game, MoveStyle, Notation, RowsFrom};

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (choice, text) = (usize::from(input.0), input.1);
    let game: Game = ["3x3", "connect4", "2x3x4k3", "2x30k4"][choice % 4].parse().unwrap();
    let notation = Notation::default()
        .style(MoveStyle::ALL.get(choice / 4 % 4).copied())
        .first_cell([None, Some(0), Some(1), Some(255)][choice / 16 % 4])
        .rows_from(RowsFrom::ALL.get(choice / 64).copied());
    let position = notation.read_position(game, text).unwrap_or(game.start());
    assert_eq!(game.position(&position.to_string()).unwrap(), position);
    if let Ok((end, cells)) = notation.read_history(game, text) {
        let replayed = cells.iter().try_fold(game.start(), |before, &cell| before.play(cell));
        assert!(end == position && (cells.is_empty() || replayed.unwrap() == position));
    }
    if let Ok(cell) = notation.read_move(position, text) {
        assert!(position.play(cell).is_ok());
        assert_eq!(notation.read_move(position, &notation.coordinate(game, cell)).unwrap(), cell);
    }
});
