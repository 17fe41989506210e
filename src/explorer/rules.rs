//! What the page needs of the rules, so that it has none of its own. Nothing here searches.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{Notation, Player, Position, Result};

/// The game that is explored from `start`.
pub(super) fn game(start: Position, timeout: Duration) -> Value {
    let game = start.game();
    let sets = |player| {
        let mut sets = Vec::from_iter(game.winning_sets(player));
        sets.sort_unstable();
        sets
    };
    let name = |cell: usize| match game.has_board() {
        true => Notation::default().spell_moves(game, &[cell]),
        false => cell.to_string(),
    };
    let id = crc32fast::hash(format!("{} {start}", game.definition()).as_bytes());
    json!({
        "game": game.to_string(),
        "rules": game.describe(),
        "layers": game.layers(),
        "rows": game.rows(),
        "columns": game.columns(),
        "start": start.to_string(),
        "has_board": game.has_board(),
        "sets": (!game.is_built_in()).then(|| json!({"x": sets(Player::X), "o": sets(Player::O)})),
        "gravity": game.rules().gravity,
        "names": Vec::from_iter((0..game.cells()).map(name)),
        "timeout": timeout.as_secs_f64(),
        "id": format!("{id:08x}"),
    })
}

/// Each position of a game: those that `text` gives as a board or as moves, or else `start`, and
/// then one for each of the `further` moves, which are parted by white space.
pub(super) fn steps(start: Position, text: &str, further: &str) -> Result<Value> {
    let (game, notation) = (start.game(), Notation::default());
    let (mut position, mut cells) = match text.trim() {
        "" => (start, Vec::new()),
        text => notation.read_history(game, text)?,
    };
    let first = if cells.is_empty() { position } else { game.start() };
    for text in further.split_whitespace() {
        let cell = notation.read_move(position, text)?;
        position = position.play(cell)?;
        cells.push(cell);
    }
    let (mut position, mut steps) = (first, vec![step(first, None)]);
    for cell in cells {
        position = position.play(cell)?;
        steps.push(step(position, Some(cell)));
    }
    Ok(steps.into())
}

fn step(position: Position, played: Option<usize>) -> Value {
    let winner = position.final_outcome().and_then(|end| end.value().winner(position.to_move()));
    json!({
        "position": position.to_string(),
        "ply": position.ply(),
        "to_move": position.to_move().name(),
        "played": played,
        "legal": Vec::from_iter(position.moves()),
        "winner": winner.map(Player::name),
        "deciding": position.deciding_cells(),
    })
}
