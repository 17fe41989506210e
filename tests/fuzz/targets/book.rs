//! The book reader, on raw bytes and on altered books whose checksums are sound.
#![no_main]

#[path = "../../suite/book_bytes.rs"]
mod book_bytes;

use book_bytes::RawBook;

const BOOKS: [&[u8]; 6] = [
    include_bytes!("../../fixtures/v4-dense.kinrow"),
    include_bytes!("../../fixtures/v3-dense.kinrow"),
    include_bytes!("../../fixtures/v3-sorted.kinrow"),
    include_bytes!("../../fixtures/v2-gravity.kinrow"),
    include_bytes!("../../fixtures/v1-dense.kinrow"),
    include_bytes!("../../fixtures/v1-sorted.kinrow"),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, rest)) = data.split_first() else { return };
    let bytes = BOOKS.get(usize::from(choice % 7)).map_or(rest.to_vec(), |sound| {
        let mut book = RawBook::parse(sound);
        rest.as_chunks().0.iter().for_each(|&change| book.mutate(change));
        book.to_file()
    });
    let Ok(book) = kinrow::Book::from_bytes(bytes) else { return };
    // A larger game is a valid header too, but would be searched for hours.
    let mut position = Some(book.game().start()).filter(|_| book.game().cells() <= 12);
    while let Some(now) = position {
        let _ = book.probe(now);
        position = now
            .children()
            .nth(usize::from(choice) % now.moves().count().max(1))
            .map(|(_, child)| child);
    }
});
