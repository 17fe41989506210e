//! Turns rows, which come as text, into the arrays of an `.npz` file.
//!
//! An array's header holds its length, and the width of its texts. So the rows wait in a temporary
//! file, a group at a time and array by array within that.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use npyz::{DType, Serialize, WriteOptions, WriterBuilder};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::column::{Column, Holds};
use super::encode::{END_OF_FIELD, UNKNOWN_SIGN, by_column, parsed};
use super::{Output, UNKNOWN};
use crate::game::Value;
use crate::support::error::{Error, IoContext, Result};

const GROUP_BYTES: usize = 1 << 20;

/// NumPy has no nulls. This is the Python package's `ILLEGAL`.
const NO_NUMBER: i8 = -2;

pub(super) struct Encoder {
    arrays: Vec<Array>,
    columns: usize,
    rows: u64,
    waiting: Vec<u8>,
    store: File,
}

struct Array {
    first: Column,
    /// How many columns it has.
    width: usize,
    /// In letters.
    longest_text: usize,
    /// Where the store has its fields.
    places: Vec<Range<u64>>,
}

impl Encoder {
    pub fn new(columns: &[Column]) -> Result<Self> {
        let families =
            columns.chunk_by(|one, next| one.family.is_some() && one.family == next.family);
        let array = |family: &[Column]| Array {
            first: family[0].clone(),
            width: family.len(),
            longest_text: 1,
            places: Vec::new(),
        };
        let store = tempfile::tempfile().cannot("write to", &std::env::temp_dir())?;
        Ok(Self {
            arrays: families.map(array).collect(),
            columns: columns.len(),
            rows: 0,
            waiting: Vec::new(),
            store,
        })
    }

    pub fn add(&mut self, rows: &[u8]) -> Result<()> {
        self.waiting.extend_from_slice(rows);
        if self.waiting.len() >= GROUP_BYTES { self.store_group() } else { Ok(()) }
    }

    fn store_group(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.waiting);
        let (columns, mut bytes) = (by_column(&text, self.columns), Vec::with_capacity(text.len()));
        let (mut rest, rows) = (&columns[..], columns[0].len());
        let start = self.arrays.last().and_then(|it| it.places.last()).map_or(0, |it| it.end);
        for array in &mut self.arrays {
            let (own, from) = (rest.split_off(..array.width).unwrap_or_default(), bytes.len());
            for field in (0..rows).flat_map(|row| own.iter().map(move |column| column[row])) {
                array.longest_text = array.longest_text.max(text_of(field).chars().count());
                bytes.extend(field.iter().chain([&END_OF_FIELD]));
            }
            array.places.push(start + from as u64..start + bytes.len() as u64);
        }
        self.rows += rows as u64;
        self.store.write_all(&bytes).cannot("write to", &std::env::temp_dir())
    }

    pub fn finish(mut self, output: &mut Output) -> Result<()> {
        self.store_group()?;
        let origin = output.origin.iter().flat_map(|origin| origin.entries()).collect();
        self.write(origin, Sink(output)).map_err(|why| match why.downcast::<Error>() {
            Ok(ours) => ours,
            Err(cause) => Error::Io { action: "read from", path: std::env::temp_dir(), cause },
        })
    }

    fn write(&self, origin: Vec<(&str, String)>, sink: Sink) -> io::Result<()> {
        let mut zip = ZipWriter::new_stream(sink);
        let options = SimpleFileOptions::default().compression_level(Some(1)).large_file(true);
        for array in &self.arrays {
            let Column { name, holds, family, .. } = &array.first;
            zip.start_file(format!("{}.npy", family.unwrap_or(name)), options)?;
            let mut out = BufWriter::with_capacity(1 << 16, &mut zip);
            let value = |field: &[u8]| match Value::ALL
                .into_iter()
                .find(|it| it.name().as_bytes() == field)
            {
                Some(value) => value.sign(),
                None => {
                    if field == UNKNOWN.as_bytes() {
                        UNKNOWN_SIGN
                    } else {
                        NO_NUMBER
                    }
                }
            };
            let holds = if family.is_some() && matches!(holds, Holds::Integer) {
                Holds::Small
            } else {
                *holds
            };
            match holds {
                Holds::Text => self.fill(
                    array,
                    &format!("<U{}", array.longest_text),
                    |it| text_of(it).to_owned(),
                    &mut out,
                ),
                Holds::Value => self.fill(array, "|i1", value, &mut out),
                Holds::Small if array.width <= 64 => {
                    self.fill(array, "|i1", |it| parsed(it).unwrap_or(NO_NUMBER), &mut out)
                }
                Holds::Small | Holds::Integer => self.fill(
                    array,
                    "<i4",
                    |it| parsed(it).unwrap_or(i32::from(NO_NUMBER)),
                    &mut out,
                ),
                Holds::Count => self.fill(
                    array,
                    "<i8",
                    |it| parsed(it).unwrap_or(i64::from(NO_NUMBER)),
                    &mut out,
                ),
                Holds::Decimal => {
                    self.fill(array, "<f8", |it| parsed(it).unwrap_or(f64::NAN), &mut out)
                }
                Holds::Flag => self.fill(array, "|b1", |it| it == b"true", &mut out),
            }?;
            out.flush()?;
        }
        for (key, text) in origin {
            zip.start_file(format!("{key}.npy"), options)?;
            let options =
                WriteOptions::new().dtype(kind(&format!("<U{}", text.chars().count().max(1)))?);
            let mut single = options.shape(&[]).writer(&mut zip).begin_nd()?;
            single.push(&text).and_then(|()| single.finish())?;
        }
        Ok(zip.finish().map(drop)?)
    }

    fn fill<T: Serialize>(
        &self,
        array: &Array,
        dtype: &str,
        element: impl Fn(&[u8]) -> T,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let shape =
            &[self.rows, array.width as u64][..1 + usize::from(array.first.family.is_some())];
        let mut writer =
            WriteOptions::new().dtype(kind(dtype)?).shape(shape).writer(out).begin_nd()?;
        for place in &array.places {
            let (mut store, mut bytes) = (&self.store, vec![0; (place.end - place.start) as usize]);
            store.seek(SeekFrom::Start(place.start)).and_then(|_| store.read_exact(&mut bytes))?;
            by_column(&bytes, 1)[0].iter().try_for_each(|field| writer.push(&element(field)))?;
        }
        writer.finish()
    }
}

fn kind(dtype: &str) -> io::Result<DType> {
    dtype.parse().map(DType::Plain).map_err(io::Error::other)
}

/// Empty if it is missing.
fn text_of(field: &[u8]) -> &str {
    str::from_utf8(field).unwrap_or_default()
}

/// The error that it passes on holds ours.
struct Sink<'a, 'b>(&'a mut Output<'b>);

impl Write for Sink<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
