//! Counts the positions of k in a row on each ply, with no code of kinrow's and without solving any.
//!
//! ```sh
//! cargo run --release --example count_by_formula 5 5 4    # rows, columns and k
//! ```
//!
//! A position is two disjoint sets of stones. The side to move has no line. The other side has none
//! either, or the game is over and one stone lies on all its lines. So each count is a sum over the
//! last mover's sets, of the sets without a line that fit into the other cells. Yates's method gives
//! that number for all sets at once. It takes 5 bytes for each of them: 5.4 GB for 30 cells.

use std::process::ExitCode;

const MOST_CELLS: usize = 31;

#[derive(Clone, Copy, PartialEq)]
enum Stones {
    WithoutLine,
    JustFinished,
    OutOfReach,
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u8>, _> = std::env::args().skip(1).map(|text| text.parse()).collect();
    match numbers.as_deref() {
        Ok(&[rows, columns, k @ (1..)])
            if usize::from(rows) * usize::from(columns) <= MOST_CELLS =>
        {
            print_counts(
                usize::from(rows * columns),
                &lines(rows.into(), columns.into(), k.into()),
            );
            ExitCode::SUCCESS
        }
        _ => {
            eprintln!("give the rows, the columns and k, for at most {MOST_CELLS} cells");
            ExitCode::FAILURE
        }
    }
}

fn lines(rows: i32, columns: i32, k: i32) -> Vec<usize> {
    let line = |first: i32, (down, right): (i32, i32)| {
        (0..k).try_fold(0, |line, step| {
            let (row, column) = (first / columns + step * down, first % columns + step * right);
            (row < rows && (0..columns).contains(&column))
                .then(|| line | 1 << (row * columns + column))
        })
    };
    let from = |first| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|direction| line(first, direction));
    (0..rows * columns).flat_map(from).flatten().collect()
}

fn print_counts(cells: usize, lines: &[usize]) {
    // For each set: the cells that all its lines share, and then how many sets fit into it.
    let mut table = vec![u32::MAX; 1 << cells];
    lines.iter().for_each(|&line| table[line] = line as u32);
    over_subsets(&mut table, |a, b| a & b);
    let kind = |&shared: &u32| match shared {
        u32::MAX => Stones::WithoutLine,
        0 => Stones::OutOfReach,
        _ => Stones::JustFinished,
    };
    let kinds: Vec<Stones> = table.iter().map(kind).collect();

    println!("ply,positions,terminal");
    for waiting in 0..=cells / 2 {
        table.fill(0);
        sets_of(cells, waiting)
            .for_each(|set| table[set] = (kinds[set] == Stones::WithoutLine).into());
        over_subsets(&mut table, |a, b| a + b);
        for ply in (2 * waiting..=cells).take(2) {
            let mut counts = [0_u64; 3];
            for set in sets_of(cells, ply - waiting) {
                counts[kinds[set] as usize] += u64::from(table[table.len() - 1 - set]);
            }
            let [open, finished, _] = counts;
            if open + finished > 0 {
                println!(
                    "{ply},{},{}",
                    open + finished,
                    finished + if ply == cells { open } else { 0 }
                );
            }
        }
    }
}

/// In ascending order, by Gosper's rule.
fn sets_of(cells: usize, size: usize) -> impl Iterator<Item = usize> {
    let next = |&set: &usize| {
        let carried = set + (set & set.wrapping_neg());
        (set > 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |set| set >> cells == 0)
}

/// Replaces each number by all those at the subsets of its place, joined.
fn over_subsets(table: &mut [u32], join: impl Fn(u32, u32) -> u32 + Copy) {
    const CACHED: usize = 1 << 12;
    let join_halves = |both: &mut [u32]| {
        let (without, with) = both.split_at_mut(both.len() / 2);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = join(*with, *without));
    };
    if table.len() > CACHED {
        table.chunks_mut(table.len() / 2).for_each(|half| over_subsets(half, join));
        return join_halves(table);
    }
    for cell in 0..table.len().ilog2() {
        table.chunks_mut(2 << cell).for_each(join_halves);
    }
}
