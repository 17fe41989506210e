//! Copies the columns of a user's Parquet file into ours, with their types.

use std::fs::File;
use std::sync::Arc;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedColumnWriter;
use parquet::schema::types::{Type, TypePtr};

use super::arrow_schema;
use super::column::Column;

const ROWS_AT_ONCE: usize = 1024;

pub(super) struct Carrier {
    file: SerializedFileReader<File>,
    /// The new name of each top-level column.
    names: Vec<String>,
    /// For each column of plain values: the next row group, and the reader of the one before.
    leaves: Vec<(usize, Option<ColumnReader>)>,
}

impl Carrier {
    pub fn new(file: File, names: Vec<String>) -> Result<Self> {
        let file = SerializedFileReader::new(file)?;
        let leaves = file.metadata().file_metadata().schema_descr().num_columns();
        Ok(Self { file, names, leaves: (0..leaves).map(|_| (0, None)).collect() })
    }

    fn renamings(&self) -> impl Iterator<Item = (&TypePtr, &String)> {
        self.file.metadata().file_metadata().schema().get_fields().iter().zip(&self.names)
    }

    pub fn fields(&self) -> Result<Vec<TypePtr>> {
        self.renamings().map(|(field, name)| renamed(field, name).map(Arc::new)).collect()
    }

    /// Adds what pandas and Arrow have noted to the `notes` of a file that begins with our `columns`.
    pub fn add_notes(&self, columns: &[Column], notes: &mut Vec<KeyValue>) {
        notes.extend(self.notes_of_pandas());
        let extended = |note| arrow_schema::extended(note, columns, &self.names, notes);
        notes.extend(self.note(arrow_schema::KEY).and_then(extended));
    }

    fn note(&self, key: &str) -> Option<&str> {
        let all = self.file.metadata().file_metadata().key_value_metadata()?;
        all.iter().find(|it| it.key == key)?.value.as_deref()
    }

    /// Of its index and its own types, under the new names.
    fn notes_of_pandas(&self) -> Option<KeyValue> {
        let mut notes: serde_json::Value = serde_json::from_str(self.note("pandas")?).ok()?;
        let rename = |name: &mut serde_json::Value| {
            let found = self.renamings().find(|(field, _)| name == field.name());
            found.into_iter().for_each(|(_, new)| *name = new.as_str().into());
        };
        notes.get_mut("index_columns")?.as_array_mut()?.iter_mut().for_each(rename);
        for column in notes.get_mut("columns")?.as_array_mut()? {
            let names = column.as_object_mut()?.iter_mut().filter(|(key, _)| key.ends_with("name"));
            names.for_each(|(_, name)| rename(name));
        }
        // Our names are text, whatever type the user's had.
        notes.as_object_mut()?.insert("column_indexes".into(), serde_json::json!([]));
        Some(KeyValue::new("pandas".into(), notes.to_string()))
    }

    /// Copies the next so many `rows` of one column of plain values.
    pub fn copy(
        &mut self,
        leaf: usize,
        mut rows: usize,
        writer: &mut SerializedColumnWriter,
    ) -> Result<()> {
        let (next_group, reader) = &mut self.leaves[leaf];
        while rows > 0 {
            let most = rows.min(ROWS_AT_ONCE);
            let copied = match reader {
                None => Ok(0),
                Some(ColumnReader::BoolColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::Int32ColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::Int64ColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::Int96ColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::FloatColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::DoubleColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::ByteArrayColumnReader(it)) => copy(it, most, writer),
                Some(ColumnReader::FixedLenByteArrayColumnReader(it)) => copy(it, most, writer),
            }?;
            rows -= copied;
            if copied == 0 && *next_group == self.file.num_row_groups() {
                return Err(ParquetError::EOF("a column has too few rows".into()));
            } else if copied == 0 {
                *reader = Some(self.file.get_row_group(*next_group)?.get_column_reader(leaf)?);
                *next_group += 1;
            }
        }
        Ok(())
    }
}

/// Returns how many rows there were.
fn copy<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    most: usize,
    writer: &mut SerializedColumnWriter,
) -> Result<usize> {
    let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (rows, ..) =
        reader.read_records(most, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
    if rows > 0 {
        let [definitions, repetitions] =
            [&definitions, &repetitions].map(|it| Some(&it[..]).filter(|it| !it.is_empty()));
        writer.typed::<T>().write_batch(&values, definitions, repetitions)?;
    }
    Ok(rows)
}

fn renamed(field: &Type, name: &str) -> Result<Type> {
    let info = field.get_basic_info();
    let (converted, logical) = (info.converted_type(), info.logical_type_ref().cloned());
    match *field {
        Type::PrimitiveType { physical_type, type_length, scale, precision, .. } => {
            let plain = Type::primitive_type_builder(name, physical_type).with_length(type_length);
            let plain = plain
                .with_scale(scale)
                .with_precision(precision)
                .with_repetition(info.repetition());
            plain.with_converted_type(converted).with_logical_type(logical).build()
        }
        Type::GroupType { ref fields, .. } => {
            let group = Type::group_type_builder(name)
                .with_fields(fields.clone())
                .with_repetition(info.repetition());
            group.with_converted_type(converted).with_logical_type(logical).build()
        }
    }
}
