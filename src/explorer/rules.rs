//! What the page needs of the rules, so that it has none of its own. Nothing here searches.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{Game, Notation, Player, Position, Result};

/// The `game` that is explored from `start`. It may look otherwise than that of the book.
pub(super) fn game(game: Game, start: Position, timeout: Duration) -> Value {
    let sets = |player| {
        let mut sets = Vec::from_iter(game.winning_sets(player));
        sets.sort_unstable();
        sets
    };
    let edges = |player| game.is_hexagonal().then(|| game.joins(player));
    let id = crc32fast::hash(format!("{} {start}", game.bare().definition()).as_bytes());
    json!({
        "game": game.to_string(),
        "title": game.title(),
        "about": game.about(),
        "rules": game.describe(),
        "grid": if game.is_hexagonal() { "hex" } else { "square" },
        "joins": {"x": edges(Player::X), "o": edges(Player::O)},
        "wraps": [game.rules().torus, game.rules().torus || game.rules().cylinder],
        "is_large": game.is_large(),
        "layers": game.layers(),
        "rows": game.rows(),
        "columns": game.columns(),
        "start": start.to_string(),
        "start_ply": start.ply(),
        "has_board": game.has_board(),
        "sets": (!game.is_built_in()).then(|| json!({"x": sets(Player::X), "o": sets(Player::O)})),
        "gravity": game.rules().gravity,
        "names": Vec::from_iter((0..game.cells()).map(|cell| game.move_name(cell))),
        "coordinates": Vec::from_iter((0..game.cells()).map(|cell| game.cell_name(cell))),
        "timeout": timeout.as_secs_f64(),
        "id": format!("{id:08x}"),
    })
}

/// Each position of a game: those that `text` gives as a board or as moves, or else `start`, and
/// then one for each of the `further` moves, which are parted by white space.
pub(super) fn steps(start: Position, text: &str, further: &str) -> Result<Value> {
    let game = start.game();
    let (position, mut cells) = match text.trim() {
        "" => (start, Vec::new()),
        text => history(game, text)?,
    };
    let first = if cells.is_empty() { position } else { game.start() };
    match one_by_one(position, further.split_whitespace()) {
        Ok((_, more)) => cells.extend(more),
        // From the start they may also be a game as people write it, such as `4453`.
        Err(error) => match history(game, further) {
            Ok((_, whole)) if position == game.start() && !whole.is_empty() => cells = whole,
            _ => return Err(error),
        },
    }
    let (mut position, mut steps) = (first, vec![step(first, None)]);
    for cell in cells {
        position = position.play(cell)?;
        steps.push(step(position, Some(cell)));
    }
    Ok(steps.into())
}

/// Under gravity the columns may also be letters, which in a table could be a board's marks.
fn history(game: Game, text: &str) -> Result<(Position, Vec<usize>)> {
    let letters =
        Vec::from_iter(text.matches(|letter: char| !letter.is_whitespace() && letter != ','));
    let is_column = |letter: &&str| matches!(letter.as_bytes(), [b'a'..=b'n' | b'A'..=b'N']);
    match Notation::default().read_history(game, text) {
        Err(_) if game.rules().gravity && !letters.is_empty() && letters.iter().all(is_column) => {
            one_by_one(game.start(), letters)
        }
        read => read,
    }
}

fn one_by_one<'a>(
    mut position: Position,
    moves: impl IntoIterator<Item = &'a str>,
) -> Result<(Position, Vec<usize>)> {
    let mut cells = Vec::new();
    for text in moves {
        position =
            position.play(*cells.push_mut(Notation::default().read_move(position, text)?))?;
    }
    Ok((position, cells))
}

/// For each cell, how good a move there looks without any search: the more so, the more stones lie
/// in those of its sets that one player can still complete. A stone of the mover's counts for more.
pub(super) fn promise(position: Position) -> Value {
    let (game, mover) = (position.game(), position.to_move());
    let mut promise = vec![0.0; game.cells()];
    for player in
        [mover, mover.opponent()].into_iter().take(if game.rules().misere { 1 } else { 2 })
    {
        for set in game.winning_sets(player) {
            let held = |by| set.iter().filter(|&&cell| position.stone(cell) == Some(by)).count();
            let lacking =
                (set.len() - held(player)) as f64 - if player == mover { 0.25 } else { 0.0 };
            if held(player.opponent()) == 0 {
                let worth = 6_f64.powf(-lacking) * if game.rules().misere { -1.0 } else { 1.0 };
                set.iter().for_each(|&cell| promise[cell] += worth);
            }
        }
    }
    promise.into()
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
