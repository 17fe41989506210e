//! Game files: a [`Description`] as one JSON object.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserializer;
use serde::de::{self, MapAccess, Visitor};
use serde_json::Value;

use super::description::MOST_SETS;
use super::spec::Spec;
use super::{Description, Game, Player, Position};
use crate::support::error::{Error, IoContext, Result, quoted};

const MOST_FILE_BYTES: usize = 16_000_000;

/// No [`Game::to_json`] is longer, written without spaces.
pub(crate) const MOST_JSON_BYTES: usize = 30_000_000;

const SETS: &str = "a list of lists of cell numbers, such as [[0, 1, 2], [2, 3]]";

/// Each key, and what it takes.
const KEYS: [(&str, &str); 13] = [
    ("name", "a text"),
    ("about", "a text"),
    ("grid", "\"square\" or \"hex\""),
    ("board", "a text such as \"3x4\""),
    ("cells", "a whole number from 1 to 512"),
    ("k", "a whole number from 1 to 512"),
    ("shapes", "a list of texts, such as [\"xx/x.\"]"),
    ("sets", SETS),
    ("x_sets", SETS),
    ("o_sets", SETS),
    ("rules", "a list of texts, such as [\"maker\"]"),
    ("setup", "a position as one text, such as \"o../.#./...\""),
    ("first", "\"x\" or \"o\""),
];

pub(super) fn is_its_name(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".json")
}

impl Game {
    /// A game as the command takes it: text that ends in `.json` names a game file, which is read,
    /// and any other is parsed.
    pub fn named_or_read(text: &str) -> Result<Self> {
        match is_its_name(text) {
            true => Self::from_file(text).map_err(|error| Error::InvalidGame(error.to_string())),
            false => text.parse(),
        }
    }

    /// Reads a game file, whatever its name ends in. `docs/game-files.md` explains the format.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MOST_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .cannot("read", path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let game = match encoding_rs::UTF_8.decode(&bytes) {
            _ if bytes.len() > MOST_FILE_BYTES => {
                Err(format!("it has more than {} MB, the limit", MOST_FILE_BYTES / 1_000_000))
            }
            (_, _, true) => Err("it is not UTF-8 text; save it as that".into()),
            (text, ..) => Self::from_text(&text, Some(&name)),
        };
        game.map_err(|why| Error::InvalidGame(format!("{} is not a game: {why}", path.display())))
    }

    /// Text that parses to this game again, and needs no file: the name of a built-in game, or
    /// else its description as one line of JSON.
    pub fn definition(self) -> String {
        match self.to_json() {
            Value::String(name) => name,
            description => description.to_string(),
        }
    }

    /// The game's name as that of a file or folder: short, and with `_` for all but letters, digits
    /// and inner hyphens. It is the name itself for a built-in game.
    pub fn file_name(self) -> String {
        const LONGEST: usize = 60;
        let safe = |(place, letter): (usize, char)| {
            if letter.is_alphanumeric() || letter == '-' && place > 0 { letter } else { '_' }
        };
        self.to_string().chars().take(LONGEST).enumerate().map(safe).collect()
    }

    /// The game as books and other files hold it: a name, or a description.
    pub(crate) fn to_json(self) -> Value {
        self.0.definition.to_json()
    }

    /// The inverse of [`Self::to_json`]. A name in it is never taken for a file's.
    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        match json {
            Value::String(name) => Ok(Self::of(name.parse::<Spec>()?.into())),
            _ => read(json).map_err(Error::InvalidGame)?.build(),
        }
    }

    pub(super) fn from_text(text: &str, name: Option<&str>) -> Result<Self, String> {
        // Once it is read, a short list or text takes many times its bytes.
        if text.matches(['[', '"']).count() > 4 * MOST_SETS {
            return Err(format!("it has too many sets or shapes; a player may have {MOST_SETS}"));
        }
        let mut json = serde_json::Deserializer::from_str(text);
        let mut description = read(&mut json)?;
        json.end().map_err(|why| format!("a file holds one object, but there are {why}"))?;
        description.name = description.name.or(name.map(String::from));
        description.checked().map(Self::of)
    }
}

impl Position {
    /// A relative path for what is found from here: `3x3k3`, or after a move `3x3k3/from-x__-___-___`.
    pub(crate) fn folder_name(self) -> PathBuf {
        let of_game = PathBuf::from(self.game().file_name());
        let mut board = self.to_string().replace('/', "-").replace(['.', '#'], "_");
        if self.game().is_large() {
            // The whole board would be too long a name.
            board = format!("ply-{}-{:08x}", self.ply(), crc32fast::hash(board.as_bytes()));
        }
        if self.ply() == 0 { of_game } else { of_game.join(format!("from-{board}")) }
    }
}

fn read<'de>(json: impl Deserializer<'de>) -> Result<Description, String> {
    let mut reader = Reader { context: Some("it must be one JSON object".into()) };
    json.deserialize_map(&mut reader).map_err(|why| match reader.context {
        Some(context) => format!("{context}: {}", shortened(&why.to_string())),
        None => why.to_string(),
    })
}

/// The parser quotes a text of the wrong kind in full, however long it is.
fn shortened(message: &str) -> String {
    const KEPT: usize = 60;
    match Vec::from_iter(message.chars()) {
        letters if letters.len() > 3 * KEPT => {
            String::from_iter([&letters[..KEPT], &['…'], &letters[letters.len() - KEPT..]].concat())
        }
        _ => message.into(),
    }
}

struct Reader {
    /// What to say before an error of the JSON parser, which knows no keys.
    context: Option<String>,
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = Description;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"something like {"board": "3x4", "k": 3}"#)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Description, M::Error> {
        let (mut game, mut seen) = (Description::BLANK, Vec::new());
        while let Some(given) = map.next_key::<String>()? {
            self.context = None;
            let Some((key, takes)) = KEYS.into_iter().find(|(key, _)| *key == given) else {
                let (given, keys) = (quoted(&given), KEYS.map(|(key, _)| key).join(", "));
                return Err(de::Error::custom(format!("{given} is not one of the keys ({keys})")));
            };
            if seen.contains(&key) {
                return Err(de::Error::custom(format!("`{key}` is given a second time")));
            }
            seen.push(key);
            self.context = Some(format!("`{key}` must be {takes}"));
            match key {
                "name" => game.name = map.next_value()?,
                "about" => game.about = map.next_value()?,
                "grid" => game.grid = map.next_value()?,
                "board" => game.board = map.next_value()?,
                "cells" => game.cells = map.next_value()?,
                "k" => game.k = map.next_value()?,
                "shapes" => game.shapes = map.next_value()?,
                "sets" => game.sets = map.next_value()?,
                "x_sets" => game.own_sets[Player::X as usize] = map.next_value()?,
                "o_sets" => game.own_sets[Player::O as usize] = map.next_value()?,
                "rules" => game.rules = map.next_value()?,
                "setup" => game.setup = map.next_value()?,
                _ => game.first = player(&map.next_value::<String>()?)?,
            }
            self.context = Some(format!("the JSON is broken after `{key}`"));
        }
        Ok(game)
    }
}

fn player<E: de::Error>(name: &str) -> Result<Player, E> {
    let player =
        Player::BOTH.into_iter().find(|player| player.name().eq_ignore_ascii_case(name.trim()));
    player.ok_or_else(|| E::custom(format!("it is {}", quoted(name))))
}
