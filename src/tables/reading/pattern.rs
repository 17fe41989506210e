//! The user's own word on where a board or a move stands in a text.

use std::str::FromStr;

use regex_lite::{Regex, RegexBuilder};

use super::json;
use crate::support::error::{Error, Result};

/// A regular expression whose first group is a board's text, such as `Board: (\S+)`.
#[derive(Clone, Debug)]
pub struct BoardPattern {
    in_field: Regex,
    /// Here `^` and `$` match at each line.
    in_lines: Regex,
}

impl BoardPattern {
    /// The different texts that its first group takes in a field. In a list or an object of JSON
    /// it looks into each string first.
    pub(super) fn texts_in(&self, field: &str) -> Vec<String> {
        let found_in = |text: &str| {
            let groups = self.in_field.captures_iter(text).filter_map(|groups| groups.get(1));
            Vec::from_iter(groups.map(|group| group.as_str().to_owned()))
        };
        let mut texts = Vec::from_iter(json::strings(field).iter().flat_map(|text| found_in(text)));
        if texts.is_empty() {
            texts = found_in(field);
        }
        texts.dedup();
        texts
    }

    pub(super) fn in_lines(&self) -> &Regex {
        &self.in_lines
    }

    /// Of its groups, as columns.
    pub(super) fn names(&self) -> Vec<String> {
        let others = self.in_lines.capture_names().skip(2).map(Option::unwrap_or_default);
        ["board"].into_iter().chain(others).map(String::from).collect()
    }
}

impl FromStr for BoardPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self {
            in_field: with_a_group(text, "board", false)?,
            in_lines: with_a_group(text, "board", true)?,
        })
    }
}

/// A regular expression whose groups are a move's text, such as `PLAY (\d)`. Its last match counts.
#[derive(Clone, Debug)]
pub struct MovePattern(Regex);

impl MovePattern {
    /// Several groups are a row and a column.
    pub(super) fn text_in(&self, field: &str) -> Option<String> {
        let groups = self.0.captures_iter(field).last()?;
        Some(Vec::from_iter(groups.iter().skip(1).flatten().map(|it| it.as_str())).join(" "))
    }
}

impl FromStr for MovePattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        with_a_group(text, "move", true).map(Self)
    }
}

/// `what` is that which it finds.
fn with_a_group(text: &str, what: &str, at_each_line: bool) -> Result<Regex> {
    let refusal = |why: String| Error::InvalidOptions(format!("the {what}'s pattern {why}"));
    match RegexBuilder::new(text).multi_line(at_each_line).size_limit(1 << 20).build() {
        Err(why) => Err(refusal(format!("is no regular expression: {why}"))),
        Ok(pattern) if pattern.captures_len() == 1 => {
            Err(refusal(format!("has no group; put round brackets about the {what}'s text")))
        }
        Ok(pattern) => Ok(pattern),
    }
}
