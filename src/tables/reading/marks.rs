//! What stands for X, for O and for an empty cell.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use crate::game::Player;
use crate::support::error::{Error, Result};
use crate::support::text::as_typed;

/// Words that can only mean an empty cell.
const EMPTY_WORDS: [&str; 11] =
    [".", "b", "-", "_", "e", "*", "blank", "empty", "none", "null", "·"];

/// What stands for X, for O and for an empty cell. Parsed from text such as `1,-1,0` or `x,o,space`,
/// or `010,001,100` where a cell is several bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    stones: [String; 2],
    empty: Empty,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Empty {
    Word,
    /// A word, or the cell's own number.
    Numbered {
        first_cell: usize,
    },
    /// This mark alone, which may be blank.
    Only(String),
}

/// Lower case, without padding or quotes, and `1` for `1.0` and `+1`.
pub(super) fn plain(mark: &str) -> Cow<'_, str> {
    // Nearly all marks are plain already, and a large table has millions.
    let is_plain = |mark: &str| {
        matches!(mark, "." | "-1") || mark.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'z'))
    };
    if is_plain(mark) {
        return mark.into();
    }
    let mark =
        mark.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\'' | '"'));
    if is_plain(mark) {
        return mark.into();
    }
    let mark = as_typed(mark).replace('−', "-").replace('\u{fe0f}', "").to_lowercase();
    match mark.replace(',', ".").parse::<f32>() {
        Ok(number) if number.fract() == 0.0 => (number + 0.0).to_string().into(),
        _ => mark.into(),
    }
}

/// Whether people would write a plain mark so: as one sign, a word or a number.
pub(super) fn is_plausible(mark: &str) -> bool {
    let is_a_word =
        mark.len() <= 12 && mark.chars().all(|it| it.is_alphanumeric() || "_ ".contains(it));
    mark != "\\" && (mark.chars().count() <= 1 || is_a_word || mark.parse::<f32>().is_ok())
}

/// The three marks that were counted most often, or all if there are fewer.
pub(super) fn commonest(counts: HashMap<String, usize>) -> Vec<String> {
    let mut by_count =
        Vec::from_iter(counts.into_iter().map(|(mark, count)| (Reverse(count), mark)));
    by_count.sort();
    by_count.into_iter().take(3).map(|(_, mark)| mark).collect()
}

impl Marks {
    /// Those that are tried first when the user names none.
    pub(super) fn usual() -> Vec<Self> {
        let only = |mark: &str| Empty::Only(mark.into());
        let numbered = [0, 1].map(|first_cell| Empty::Numbered { first_cell });
        let empties = [Empty::Word, only(""), only("0")].into_iter().chain(numbered);
        let letters = empties.map(|empty| Self { stones: ["x".into(), "o".into()], empty });
        let numbers =
            [["1", "-1", "0"], ["1", "2", "0"], ["1", "-1", ""], ["1", "2", ""], ["1", "0", ""]];
        letters.chain(numbers.into_iter().flat_map(Self::arrangements)).collect()
    }

    /// A bit each for X, O and empty in any order, or just for X and O.
    pub(super) fn one_hot() -> Vec<Self> {
        let of_two = Self::arrangements(["10", "01", "00"]).take(2);
        Self::arrangements(["100", "010", "001"]).chain(of_two).collect()
    }

    /// The ways to give three plain marks their meanings, except against what a mark itself says.
    pub(super) fn arrangements(marks: [&str; 3]) -> impl Iterator<Item = Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let is_no_stone =
            |mark: &str| mark.is_empty() || mark != "b" && EMPTY_WORDS.contains(&mark);
        ORDERS.into_iter().filter_map(move |order| match order.map(|place| marks[place]) {
            ["o", _, _] | [_, "x", _] | [_, _, "x" | "o"] => None,
            [x, o, _] if is_no_stone(x) || is_no_stone(o) => None,
            [x, o, empty] => {
                Some(Self { stones: [x.into(), o.into()], empty: Empty::Only(empty.into()) })
            }
        })
    }

    /// The fields that a cell takes: 1, or the bits of a one-hot mark.
    pub(super) fn channels(&self) -> usize {
        let Empty::Only(empty) = &self.empty else { return 1 };
        let is_bits =
            |mark: &String| mark.len() == empty.len() && mark.chars().all(|it| it.is_digit(2));
        let is_one_hot = self.stones.iter().chain([empty]).all(is_bits) && empty.len() <= 3;
        if is_one_hot { empty.len() } else { 1 }
    }

    pub(super) fn swapped(&self) -> Self {
        let [x, o] = self.stones.clone();
        Self { stones: [o, x], empty: self.empty.clone() }
    }

    /// Whether O has the mark that people give the mover: 1, or the bit before the opponent's.
    pub(super) fn o_may_be_the_mover(&self) -> bool {
        let [x, o] = &self.stones;
        o == "1"
            || self.channels() > 1
                && x.strip_prefix('0').is_some_and(|it| o.strip_suffix('0') == Some(it))
    }

    /// Letters say which side they are. With numbers that has to be inferred.
    pub(super) fn are_letters(&self) -> bool {
        self.stones == ["x", "o"]
    }

    pub(super) fn allow_blanks(&self) -> bool {
        matches!(&self.empty, Empty::Only(mark) if mark.is_empty())
    }

    pub(super) fn player(&self, mark: &str) -> Option<Player> {
        let mark = plain(mark);
        Player::BOTH
            .into_iter()
            .find(|&player| mark == self.stones[player as usize] || mark == player.name())
    }

    /// The stone on `cell`, if `mark` is one of ours.
    pub(super) fn read(&self, mark: &str, cell: usize) -> Option<Option<Player>> {
        let mark = plain(mark);
        if let Some(side) = self.stones.iter().position(|stone| *stone == mark) {
            return Some(Some(Player::BOTH[side]));
        }
        let is_empty = match &self.empty {
            Empty::Only(empty) => mark == *empty,
            Empty::Numbered { first_cell } if mark.parse() == Ok(first_cell + cell) => true,
            _ => EMPTY_WORDS.contains(&&*mark),
        };
        is_empty.then_some(None)
    }
}

impl FromStr for Marks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mark = |mark| {
            Some(plain(mark).into_owned()).filter(|mark| mark != "space").unwrap_or_default()
        };
        let marks: Vec<String> =
            text.split(if text.contains(',') { ',' } else { '/' }).map(mark).collect();
        match &marks[..] {
            [x, o, empty]
                if x != o && x != empty && o != empty && !x.is_empty() && !o.is_empty() =>
            {
                let empty = if empty == "empty" { Empty::Word } else { Empty::Only(empty.clone()) };
Ok(Self { stones: [x.clone(), o.clone()], empty })
            }
            _ => Err(Error::InvalidOptions(
                "write three different marks, for X, O and an empty cell: x,o,b or 1,-1,0 or x,o,space".into(),
            )),
        }
    }
}

/// As they are parsed.
impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let empty = match &self.empty {
            Empty::Word => "empty",
            Empty::Numbered { .. } => "the cell's number",
            Empty::Only(mark) if mark.is_empty() => "space",
            Empty::Only(mark) => mark,
        };
        write!(f, "{},{},{empty}", self.stones[0], self.stones[1])
    }
}
