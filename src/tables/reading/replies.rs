//! The move in a language model's reply.
//!
//! ```text
//! 4                                        bare
//! ... \boxed{4}   <answer>4</answer>       the last marked answer, of any of these four forms
//! ... {"move": 4}   Answer: 4
//! ... So I'll play column 4.               else the last sentence, if it names one move
//! ... Column 3 or 4 will do.               unreadable: rivals are never chosen from
//! ```

use super::json;
use super::mentions::{is_move, named_in};
use crate::game::{Cells, Choice, Game, Notation, Wide};
use crate::support::text::as_typed;

/// In bytes. What follows a label is looked at no further.
const LONGEST_LABELLED: usize = 400;

const TAGS: [&str; 4] = ["answer", "final_answer", "move", "action"];
const KEYS: [&str; 8] =
    ["answer", "final_answer", "move", "best_move", "next_move", "action", "column", "col"];
/// Before `move:` or `action:`. Any other word, such as `last`, may speak of another move.
const QUALIFIERS: [&str; 9] =
    ["best", "chosen", "correct", "final", "my", "next", "optimal", "our", "the"];

/// What was taken from a reply.
#[derive(Clone, Debug)]
pub(crate) struct Taken {
    /// `bare`, `boxed`, `tag`, `json`, `label`, `sentence` or `pattern`.
    pub form: &'static str,
    /// The texts that name moves. Unless they all name the same one, it is unreadable.
    pub moves: Vec<String>,
}

impl Taken {
    pub fn bare(text: String) -> Self {
        Self { form: "bare", moves: vec![text] }
    }

    pub fn from_reply(reply: &str, game: Game) -> Self {
        if is_move(reply, game) {
            return Self::bare(reply.into());
        } else if let Some(content) = content_of_message(reply) {
            return Self::from_reply(&content, game);
        }
        let reply = as_typed(reply).to_lowercase();
        // Thinking is full of moves that are then dropped, and if it was cut off there is no answer.
        let text = reply.rsplit_once("</think>").map_or(&*reply, |(_, rest)| rest);
        let text = if text.contains("<think>") { "" } else { text };
        let marked = [
            ("boxed", last_box(text, game)),
            ("tag", last_tag(text, game)),
            ("json", last_object(text, game)),
            ("label", last_label(text, game)),
        ];
        let found = marked.into_iter().filter_map(|(form, found)| Some((found?, form)));
        match found.max_by_key(|((place, _), _)| *place) {
            Some(((_, moves), form)) if !(moves.is_empty() && form == "label") => {
                Self { form, moves }
            }
            _ => Self {
                form: "sentence",
                moves: sentences(text).last().map_or(Vec::new(), |it| named_in(it, game)),
            },
        }
    }

    /// As if the legal moves were `cells`.
    pub(super) fn choice(&self, notation: Notation, game: Game, cells: Cells<Wide>) -> Choice {
        let mut all = self.moves.iter().map(|text| notation.choice_among(game, cells, text));
        match all.next() {
            Some(only) if self.moves.len() == 1 => only,
            Some(first @ Choice::Legal(_)) if all.all(|other| other == first) => first,
            _ => Choice::Unreadable,
        }
    }
}

/// Where a marked answer stands, and the moves that it names.
type Marked = Option<(usize, Vec<String>)>;

/// The last `content` of a chat's message, or of a list of them.
fn content_of_message(field: &str) -> Option<String> {
    let field = Some(field.trim()).filter(|it| it.starts_with(['[', '{']) && json::is_whole(it))?;
    let members =
        json::members(json::elements(field).and_then(|mut all| all.pop()).unwrap_or(field))?;
    let is_a_message = members.iter().any(|(key, _)| key == "role" || key == "type");
    let content = members.iter().find(|(key, _)| key == "content" || key == "text");
    content.filter(|_| is_a_message).map(|(_, content)| json::text(content))
}

fn last_box(text: &str, game: Game) -> Marked {
    let (place, opening) = text.rmatch_indices("\\boxed{").next()?;
    let (rest, mut depth) = (&text[place + opening.len()..], 1);
    let end = rest.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    });
    // Without TeX's commands, such as `\text`. A box that was cut off might have gone on.
    let mut parts = rest[..end.unwrap_or(0)].split('\\');
    let first = parts.next().unwrap_or_default().to_owned();
    let plain =
        parts.fold(first, |all, part| all + " " + part.trim_start_matches(char::is_alphabetic));
    Some((place, named_in(&plain, game)))
}

fn last_tag(text: &str, game: Game) -> Marked {
    let opened = |tag| text.rfind(&format!("<{tag}>")).map(|place| (place, tag));
    let (place, tag) = TAGS.into_iter().filter_map(opened).max()?;
    // The closing tag may have been what stopped the model, and so be missing.
    let rest = &text[place + tag.len() + 2..];
    Some((place, named_in(rest.split_once("</").map_or(rest, |(within, _)| within), game)))
}

/// It stands where it ends, and so after any label in its strings.
fn last_object(text: &str, game: Game) -> Marked {
    let (mut found, mut done) = (None, 0);
    for (place, _) in text.match_indices('{') {
        if place >= done
            && text[place + 1..].trim_start().starts_with('"')
            && let Ok(object) = json::next_value(&mut json::parser(&text.as_bytes()[place..]))
        {
            done = place + object.len();
            found = moves_of_object(&text[place..done], game).map(|moves| (done, moves)).or(found);
        }
    }
    found
}

fn moves_of_object(object: &str, game: Game) -> Option<Vec<String>> {
    let members = json::members(object)?;
    let row = members.iter().find(|(key, _)| key == "row").map(|(_, row)| json::text(row));
    // Where stones fall, the column decides.
    let row = row.filter(|_| !game.rules().gravity || game.layers() > 1);
    let spell = |(key, value): &(String, &str)| match (key.as_str(), &row) {
        ("column" | "col", Some(row)) => Some(format!("row {row}, col {}", json::text(value))),
        ("column" | "col" | "cell", _) => Some(format!("{key} {}", json::text(value))),
        _ => KEYS.contains(&key.as_str()).then(|| json::text(value)),
    };
    let answers = Vec::from_iter(members.iter().filter_map(spell));
    (!answers.is_empty()).then(|| answers.iter().flat_map(|it| named_in(it, game)).collect())
}

/// `Answer: 4`, `**My move:** b2`, or `the answer is 4`.
fn last_label(text: &str, game: Game) -> Marked {
    let is_dress = |letter: char| "*_`\"' \t".contains(letter);
    let of_word = |word: &'static str| {
        text.rmatch_indices(word).find_map(|(place, _)| {
            let (before, after) =
                (&text[..place], text[place + word.len()..].trim_start_matches(is_dress));
            let previous = before
                .trim_end_matches([' ', '_'])
                .rsplit(|it: char| !it.is_alphabetic())
                .next()?;
            let is_label = !before.ends_with(char::is_alphabetic)
                && (word == "answer" || previous.is_empty() || QUALIFIERS.contains(&previous));
            let said = after.strip_prefix("is").filter(|it| it.starts_with([' ', ':']) && is_label);
            let labelled =
                said.unwrap_or(after).trim_start_matches(is_dress).strip_prefix([':', '=']);
            let rest = labelled.or(said.filter(|_| word == "answer")).filter(|_| is_label)?;
            let rest = &rest[..rest.floor_char_boundary(LONGEST_LABELLED)];
            let moves = sentences(rest).next().map_or(Vec::new(), |first| named_in(first, game));
            // `The answer is clear` marks nothing.
            (labelled.is_some() || !moves.is_empty()).then_some((place, moves))
        })
    };
    ["answer", "move", "action"].into_iter().filter_map(of_word).max()
}

/// Those that have a letter or a digit. A line ends one too, but the point of `0.5` does not.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    let next = move || {
        let text = rest?;
        let is_end = |&(place, mark): &(usize, &str)| {
            mark != "." || !text[place + 1..].starts_with(char::is_alphanumeric)
        };
        let end = text.match_indices(['.', '!', '?', '\n', '\r', '。']).find(is_end);
        rest = end.map(|(place, mark)| &text[place + mark.len()..]);
        Some(&text[..end.map_or(text.len(), |(place, _)| place)])
    };
    std::iter::from_fn(next).filter(|sentence| sentence.contains(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::MoveStyle;

    #[test]
    fn replies_are_read_as_the_table_says() {
        let table = include_str!("../../../tests/fixtures/replies.tsv");
        let mut wrong = Vec::new();
        for line in table.lines().skip(1) {
            let [game, form, played, reply] = Vec::from_iter(line.split('\t'))[..] else {
                panic!("{line}")
            };
            let game: Game = game.parse().unwrap();
            let notation =
                Notation::default().style(game.rules().gravity.then_some(MoveStyle::Column));
            let taken = Taken::from_reply(&reply.replace('¶', "\n"), game);
            let found = match taken.choice(notation, game, game.start().legal_cells()) {
                Choice::Legal(cell) => (taken.form, notation.spell_moves(game, &[cell])),
                Choice::Illegal => (taken.form, "illegal".into()),
                Choice::Unreadable => ("unreadable", "-".into()),
            };
            wrong.extend((found != (form, played.into())).then(|| format!("{line}: {taken:?}")));
        }
        assert!(wrong.is_empty() && table.lines().count() > 60, "{wrong:#?}");
    }
}
