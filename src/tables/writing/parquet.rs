//! Turns rows, which come as text, into the columns of a Parquet file.

use std::str::FromStr;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{
    Compression, ConvertedType, LogicalType, Repetition, Type as Physical, ZstdLevel,
};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::Origin;
use super::carried::Carrier;
use super::column::{Column, Holds};
use super::encode::{EncodedRows, MISSING, by_column};

/// The bytes of text that make a row group.
const GROUP_BYTES: usize = 16 << 20;

/// It encodes in memory, so it fails only on a file that it carries over.
pub(super) struct Encoder {
    writer: SerializedFileWriter<Vec<u8>>,
    columns: Vec<Column>,
    carrier: Option<Carrier>,
    waiting: Vec<u8>,
    carried_bytes: usize,
}

impl Encoder {
    pub fn new(
        columns: &[Column],
        carrier: Option<Carrier>,
        origin: Option<&Origin>,
    ) -> Result<Self> {
        let mut fields = columns
            .iter()
            .map(|column| type_of(column).map(Arc::new))
            .collect::<Result<Vec<_>>>()?;
        fields.extend(carrier.as_ref().map_or(Ok(Vec::new()), Carrier::fields)?);
        let schema = Type::group_type_builder("kinrow").with_fields(fields).build()?;
        let ours = origin
            .into_iter()
            .flat_map(Origin::entries)
            .map(|(key, text)| KeyValue::new(key.into(), text));
        let mut notes = Vec::from_iter(ours);
        carrier.iter().for_each(|it| it.add_notes(columns, &mut notes));
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_key_value_metadata(Some(notes).filter(|notes| !notes.is_empty()));
        let writer =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self {
            writer,
            columns: columns.to_vec(),
            carrier,
            waiting: Vec::new(),
            carried_bytes: 0,
        })
    }

    /// Returns the next bytes of the file, if any are ready.
    pub fn add(&mut self, rows: &EncodedRows) -> Result<Vec<u8>> {
        self.waiting.extend_from_slice(&rows.bytes);
        self.carried_bytes += rows.carried_bytes;
        if self.waiting.len() + self.carried_bytes >= GROUP_BYTES {
            self.write_group()?;
        }
        // The writer counts its bytes itself, so they can be taken away.
        Ok(std::mem::take(self.writer.inner_mut()))
    }

    /// Returns the last bytes of the file.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        if !self.waiting.is_empty() {
            self.write_group()?;
        }
        self.writer.into_inner()
    }

    fn write_group(&mut self) -> Result<()> {
        let text = Bytes::from(std::mem::take(&mut self.waiting));
        let (all, mut group) =
            (by_column(&text, self.columns.len()), self.writer.next_row_group()?);
        let rows = all[0].len();
        for (column, fields) in self.columns.iter().zip(all) {
            let mut writer = group.next_column()?.expect("the schema has these columns");
            write_column(column, &fields, &text, &mut writer)?;
            writer.close()?;
        }
        for leaf in 0.. {
            let Some((carrier, mut writer)) = self.carrier.as_mut().zip(group.next_column()?)
            else {
                break;
            };
            carrier.copy(leaf, rows, &mut writer)?;
            writer.close()?;
        }
        self.carried_bytes = 0;
        group.close().map(drop)
    }
}

fn type_of(column: &Column) -> Result<Type> {
    let (physical, logical) = match column.holds {
        Holds::Text | Holds::Value => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
        Holds::Small => (Physical::INT32, ConvertedType::INT_8),
        Holds::Integer => (Physical::INT32, ConvertedType::NONE),
        Holds::Count => (Physical::INT64, ConvertedType::NONE),
        Holds::Decimal => (Physical::DOUBLE, ConvertedType::NONE),
        Holds::Flag => (Physical::BOOLEAN, ConvertedType::NONE),
    };
    let item = |name| Type::primitive_type_builder(name, physical).with_converted_type(logical);
    if !column.is_list {
        return item(&column.name).with_repetition(Repetition::OPTIONAL).build();
    }
    let element = item("element").with_repetition(Repetition::REQUIRED).build()?;
    let repeated = Type::group_type_builder("list")
        .with_repetition(Repetition::REPEATED)
        .with_fields(vec![Arc::new(element)])
        .build()?;
    Type::group_type_builder(&column.name)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(Some(LogicalType::List))
        .with_fields(vec![Arc::new(repeated)])
        .build()
}

fn write_column(
    column: &Column,
    fields: &[&[u8]],
    text: &Bytes,
    writer: &mut SerializedColumnWriter,
) -> Result<usize> {
    let items = if column.is_list { Items::of_lists(fields) } else { Items::of_fields(fields) };
    match column.holds {
        Holds::Text | Holds::Value => {
            items.write::<ByteArrayType>(|item| text.slice_ref(item).into(), writer)
        }
        Holds::Small | Holds::Integer => items.write::<Int32Type>(parsed, writer),
        Holds::Count => items.write::<Int64Type>(parsed, writer),
        Holds::Decimal => items.write::<DoubleType>(parsed, writer),
        Holds::Flag => items.write::<BoolType>(parsed, writer),
    }
}

fn parsed<T: FromStr>(item: &[u8]) -> T {
    super::encode::parsed(item).expect("`EncodedRows` has written it")
}

/// A column as Parquet has it: what is present, and two levels that tell where each belongs.
///
/// ```text
/// fields       [4, 7]   []   null   [2]
/// present       4  7                 2
/// definitions   2  2    1    0       2
/// repetitions   0  1    0    0       0
/// ```
#[derive(Default)]
struct Items<'a> {
    present: Vec<&'a [u8]>,
    definitions: Vec<i16>,
    repetitions: Option<Vec<i16>>,
}

impl<'a> Items<'a> {
    fn of_fields(fields: &[&'a [u8]]) -> Self {
        Self {
            present: fields.iter().copied().filter(|&field| field != [MISSING]).collect(),
            definitions: fields.iter().map(|&field| i16::from(field != [MISSING])).collect(),
            repetitions: None,
        }
    }

    fn of_lists(fields: &[&'a [u8]]) -> Self {
        let (mut items, mut repetitions) = (Self::default(), Vec::new());
        for field in fields {
            for (place, item) in field.split(|&byte| byte == b' ').enumerate() {
                repetitions.push(i16::from(place > 0));
                match item {
                    [MISSING] => items.definitions.push(0),
                    [] => items.definitions.push(1),
                    _ => {
                        items.definitions.push(2);
                        items.present.push(item);
                    }
                }
            }
        }
        Self { repetitions: Some(repetitions), ..items }
    }

    fn write<T: DataType>(
        &self,
        value_of: impl Fn(&[u8]) -> T::T,
        writer: &mut SerializedColumnWriter,
    ) -> Result<usize> {
        let values = Vec::from_iter(self.present.iter().map(|item| value_of(item)));
        writer.typed::<T>().write_batch(
            &values,
            Some(&self.definitions),
            self.repetitions.as_deref(),
        )
    }
}
