//! The names and types of a table's columns.

use std::collections::HashSet;

#[derive(Clone, Debug)]
#[cfg_attr(
    not(all(feature = "numpy", feature = "parquet")),
    allow(dead_code, reason = "only they have types")
)]
pub(crate) struct Column {
    pub name: String,
    /// The name as a key of JSON, with its colon.
    pub(super) key: String,
    pub(super) holds: Holds,
    pub(super) is_list: bool,
    /// The array that it shares with its neighbours, in NumPy.
    pub(super) family: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Holds {
    Text,
    /// A word such as `win`, which in NumPy is a number.
    Value,
    /// An integer of 8 bits.
    Small,
    Integer,
    /// An integer of 64 bits.
    Count,
    Decimal,
    Flag,
}

impl Column {
    fn new(name: &str, holds: Holds, is_list: bool) -> Self {
        let key = format!("{}:", serde_json::Value::from(name));
        Self { name: name.into(), key, holds, is_list, family: None }
    }

    /// From names parted by commas: `text,=value,~small,#integer,+count,%decimal,?flag`, and `#integers[]` for a list.
    pub fn list(names: &str) -> Vec<Self> {
        let column = |name: &str| {
            let holds = match name.chars().next() {
                Some('=') => Holds::Value,
                Some('~') => Holds::Small,
                Some('#') => Holds::Integer,
                Some('+') => Holds::Count,
                Some('%') => Holds::Decimal,
                Some('?') => Holds::Flag,
                _ => Holds::Text,
            };
            Self::new(
                name.trim_matches(['=', '~', '#', '+', '%', '?', '[', ']']),
                holds,
                name.ends_with("[]"),
            )
        };
        names.split(',').map(column).collect()
    }

    /// `stem_0`, `stem_1` and so on, which NumPy gets as one `array`.
    pub fn family(stem: &str, len: usize, array: &'static str) -> Vec<Self> {
        let columns = (0..len).flat_map(|number| Self::list(&format!("{stem}_{number}")));
        columns.map(|column| Self { family: Some(array), ..column }).collect()
    }

    /// A list becomes text, with spaces between its items.
    pub fn flat(self) -> Self {
        if self.is_list { Self { holds: Holds::Text, is_list: false, ..self } } else { self }
    }
}

/// Adds `width` columns of a user's text. A name that is taken gets `input_` before it, since some
/// programs ignore case and refuse twins.
pub(crate) fn append_names(columns: &mut Vec<Column>, names: &[String], width: usize) {
    let mut taken: HashSet<String> = columns
        .iter()
        .flat_map(|it| [&it.name, it.family.unwrap_or(&it.name)])
        .map(String::from)
        .collect();
    for column in 0..width {
        let given = names.get(column).map(|name| name.trim()).filter(|name| !name.is_empty());
        let mut name = given.map_or_else(|| format!("column_{}", column + 1), String::from);
        while !taken.insert(name.to_lowercase()) {
            name = format!("input_{name}");
        }
        columns.push(Column::new(&name, Holds::Text, false));
    }
}
