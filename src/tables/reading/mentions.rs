//! The moves that a sentence names.

use crate::game::{Cells, Choice, Game, Notation};

/// A bare number is a move only after one of these, or as the first word.
const LEADS: [&str; 22] = [
    "at", "be", "choose", "choosing", "chose", "drop", "in", "into", "is", "move", "on", "pick",
    "play", "playing", "plays", "position", "select", "space", "square", "take", "to", "with",
];
/// After a number that counts something.
const COUNTED: [&str; 16] = [
    "discs", "lines", "marks", "more", "move", "moves", "pieces", "plies", "steps", "stones",
    "threats", "times", "tokens", "turn", "turns", "ways",
];
/// Shortly before a move that is not the one to be played.
const DENIALS: [&str; 7] = ["not", "never", "avoid", "cannot", "except", "instead", "than"];

/// Whether `text` is one move and nothing else, legal or not.
pub(super) fn is_move(text: &str, game: Game) -> bool {
    Notation::default().choice_among(game, Cells::NONE, text) != Choice::Unreadable
}

/// Each different way in which a text in lower case names a move. There is none if any is denied,
/// or if a number might be one or not.
pub(super) fn named_in(text: &str, game: Game) -> Vec<String> {
    if is_move(text, game) {
        return vec![text.trim().into()];
    }
    let (words, mut moves, mut place) = (words(text, game), Vec::new(), 0);
    while place < words.len() {
        let (used, named) = first_move(&words[place..], game);
        if let Some(named) = named {
            let before = &words[place.saturating_sub(3)..place];
            let is_denied = before
                .iter()
                .any(|it| DENIALS.contains(it) || it.ends_with("n't") || it.ends_with("n’t"));
            let is_repeated = moves.iter().any(|it: &String| {
                it.rsplit(' ').next() == Some(&named) && it.matches(' ').count() < 2
            });
            let is_vague = is_number(&named) && before.last().is_some_and(|it| !LEADS.contains(it));
            if is_denied || is_vague && !is_repeated {
                return Vec::new();
            }
            moves.extend((!is_repeated && !moves.contains(&named)).then_some(named));
        }
        place += used;
    }
    moves
}

fn is_number(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

/// How many of `words` belong together, and the move that they name.
fn first_move(words: &[&str], game: Game) -> (usize, Option<String>) {
    let has_columns = game.rules().gravity;
    let place = |row: &str, column: &str| match has_columns && game.layers() == 1 {
        true => format!("column {column}"),
        false => format!("row {row}, col {column}"),
    };
    let is_letter = |word: &str| matches!(word.as_bytes(), [letter] if (b'a'..=b'z').take(game.columns()).any(|it| it == *letter));
    match *words {
        ["row", row, "column" | "col", column, ..] | ["column" | "col", column, "row", row, ..]
            if is_number(row) && is_number(column) =>
        {
            (4, Some(place(row, column)))
        }
        ["row", row, "and", "column" | "col", column, ..]
        | ["column" | "col", column, "and", "row", row, ..]
            if is_number(row) && is_number(column) =>
        {
            (5, Some(place(row, column)))
        }
        ["column" | "col", name, ..] if is_number(name) || is_letter(name) => {
            (2, has_columns.then(|| format!("column {name}")))
        }
        ["cell", number, ..] if is_number(number) => (2, Some(format!("cell {number}"))),
        ["row" | "connect", number, ..] if is_number(number) => (2, None),
        [number, "in", "a", "row", ..] if is_number(number) => (4, None),
        [number, unit, ..] if is_number(number) && COUNTED.contains(&unit) => (2, None),
        [word, ..]
            if word.contains(|it: char| it.is_ascii_digit())
                && !word.trim_start_matches('-').contains(['-', '.'])
                && is_move(word, game) =>
        {
            (1, Some(word.into()))
        }
        _ => (1, None),
    }
}

/// A pair such as `(1, 2)` is one word, and so are `gpt-4`, `0.5` and `50%`.
fn words(mut text: &str, game: Game) -> Vec<&str> {
    let is_of_a_word = |letter: char| letter.is_alphanumeric() || "-.%'’".contains(letter);
    let mut words = Vec::new();
    while let Some(start) = text.find(|it| is_of_a_word(it) || "([".contains(it)) {
        text = &text[start..];
        let near = &text[..text.floor_char_boundary(20)];
        let pair = near
            .find([')', ']'])
            .map(|end| &text[..=end])
            .filter(|it| it.starts_with(['(', '[']) && it.contains(',') && is_move(it, game));
        let word = pair.unwrap_or(&text[..text.find(|it| !is_of_a_word(it)).unwrap_or(text.len())]);
        text = &text[word.len().max(1)..];
        let word =
            word.trim_end_matches(['-', '.', '\'', '’']).trim_start_matches(['.', '\'', '’']);
        words.extend(Some(word).filter(|it| !it.is_empty()));
    }
    words
}
