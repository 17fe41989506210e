//! The note in which Arrow keeps the types that Parquet lacks, such as categories and time zones.
//! It has to name every column of its file.

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::KeyValue;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{
    self, Field, FloatingPoint, Int, Message, MessageHeader, MessageRef, Precision, Type,
};

use super::column::{Column, Holds};

pub(super) const KEY: &str = "ARROW:schema";

/// Comes before the length of a message.
const MARKER: [u8; 4] = [0xff; 4];

/// A user's `note`, with our `columns` first, and theirs under new `names`. It also takes the
/// file's other `notes`, since pyarrow then looks for them nowhere else. `None` if it is unreadable.
pub(super) fn extended(
    note: &str,
    columns: &[Column],
    names: &[String],
    notes: &[KeyValue],
) -> Option<KeyValue> {
    let bytes = BASE64_STANDARD.decode(note).ok()?;
    let message = MessageRef::read_as_root(bytes.strip_prefix(&MARKER)?.get(4..)?).ok()?;
    let mut message = Message::try_from(message).ok()?;
    let Some(MessageHeader::Schema(schema)) = &mut message.header else { return None };

    let theirs = schema.fields.take().filter(|fields| fields.len() == names.len())?;
    let renamed =
        |(field, name): (Field, &String)| Field { name: Some(name.clone()), ..unordered(field) };
    let fields = columns.iter().map(field_of).chain(theirs.into_iter().zip(names).map(renamed));
    let copy = |it: &KeyValue| ipc::KeyValue { key: Some(it.key.clone()), value: it.value.clone() };
    schema.fields = Some(fields.collect());
    schema.custom_metadata = Some(notes.iter().map(copy).collect());

    let mut body = Builder::new().finish(&message, None).to_vec();
    body.resize(body.len().next_multiple_of(8), 0);
    let framed = [&MARKER[..], &i32::try_from(body.len()).ok()?.to_le_bytes(), &body].concat();
    Some(KeyValue::new(KEY.into(), BASE64_STANDARD.encode(framed)))
}

/// The copy lists its categories as they first occur, which must not pass for their rank.
fn unordered(mut field: Field) -> Field {
    field.dictionary.iter_mut().for_each(|it| it.is_ordered = false);
    Field { children: field.children.map(|all| all.into_iter().map(unordered).collect()), ..field }
}

fn field_of(column: &Column) -> Field {
    let integer = |bit_width| Type::Int(Box::new(Int { bit_width, is_signed: true }));
    let item = match column.holds {
        Holds::Text | Holds::Value => Type::Utf8(Box::default()),
        Holds::Small => integer(8),
        Holds::Integer => integer(32),
        Holds::Count => integer(64),
        Holds::Decimal => {
            Type::FloatingPoint(Box::new(FloatingPoint { precision: Precision::Double }))
        }
        Holds::Flag => Type::Bool(Box::default()),
    };
    let field = |name: &str, nullable, holds, children| Field {
        name: Some(name.into()),
        nullable,
        type_: Some(holds),
        children: Some(children),
        ..Field::default()
    };
    if !column.is_list {
        return field(&column.name, true, item, Vec::new());
    }
    let element = field("element", false, item, Vec::new());
    field(&column.name, true, Type::List(Box::default()), vec![element])
}
