//! Finds the permutations of the cells that map each of some families of lines to itself.
//!
//! Cells get *colours* that no such permutation can change. A line's colour is a hash of its cells'
//! colours, a cell's next colour is a hash of its lines' colours, and so on until no more cells are
//! told apart. Where that leaves a choice, one cell is *singled out* on each side, and the colours
//! are refined again. On 3x3, to find a permutation that takes cell 0 to cell 2:
//!
//! ```text
//!   at first     0 singled out    2 singled out    then 1 of the left, and 1 or 5 of the right
//!   a b a        A c d            d c A
//!   b e b        c e f            f e c            gives the mirror image, or a quarter turn
//!   a b a        d f g            g f d
//! ```
//!
//! Hashes only guide the search: every permutation is checked against the lines themselves.
//!
//! The group is built from the permutations that fix all cells but the last few. Past a limit it
//! stays the subgroup that fixes cells 0 to n, with n as small as the limit allows.

use super::{Cells, Line, Width};

pub(super) const MOST_SYMMETRIES: usize = 10_000;

/// Visits to a cell of a line, in all: a few seconds at most. Counted instead of timed, since the keys
/// of a book depend on the group.
const MOST_STEPS: u64 = 200_000_000;

type Map = Vec<usize>;
type Colours = Vec<u64>;

/// Every permutation that keeps each of the sorted `families` and moves no `fixed` cell, or a
/// subgroup past the limits.
pub(super) fn of<W: Width>(cells: usize, fixed: Cells<W>, families: &[Vec<Line<W>>]) -> Vec<Map> {
    let mut group = vec![Vec::from_iter(0..cells)];
    let colours = (0..cells).map(|cell| mix(if fixed.has(cell) { 1 + cell as u64 } else { 0 }));
    // What was found until then is a group too.
    let _: Result<(), OutOfSteps> = Finder::new(families).grow(colours.collect(), &mut group);
    group
}

/// Whether `map` takes each of the sorted `lines` to one of them.
pub(super) fn keeps<W: Width>(map: &[usize], lines: &[Line<W>]) -> bool {
    let image = |cells: Cells<W>| cells.iter().map(|cell| map[cell]).collect();
    lines.iter().all(|line| {
        lines.binary_search(&Line { cells: image(line.cells), guards: image(line.guards) }).is_ok()
    })
}

struct OutOfSteps;

struct Finder<'a, W> {
    families: Vec<&'a [Line<W>]>,
    steps_per_pass: u64,
    steps_left: u64,
}

impl<'a, W: Width> Finder<'a, W> {
    fn new(families: &'a [Vec<Line<W>>]) -> Self {
        let mut families = Vec::from_iter(families.iter().map(Vec::as_slice));
        families.dedup();
        let lines = families.iter().copied().flatten();
        let on_lines: usize = lines.map(|line| (line.cells | line.guards).len()).sum();
        Self { families, steps_per_pass: 64 + 2 * on_lines as u64, steps_left: MOST_STEPS }
    }

    fn grow(&mut self, colours: Colours, group: &mut Vec<Map>) -> Result<(), OutOfSteps> {
        // Each cell that could still move, with the colours in which the cells before it are fixed.
        let mut levels = Vec::new();
        let mut colours = self.refined(colours)?;
        while let Some(cell) = first_with_twin(&colours) {
            let next = self.singling_out(&colours, cell)?;
            levels.push((cell, std::mem::replace(&mut colours, next)));
        }
        // `group` holds all that fix `cell` too. One map to each of its targets gives the rest.
        for (cell, colours) in levels.iter().rev() {
            let from = self.singling_out(colours, *cell)?;
            let mut moving = Vec::new();
            for target in with_colour(colours, colours[*cell]).filter(|target| target > cell) {
                let to = self.singling_out(colours, target)?;
                moving.extend(self.map_between(&from, &to)?);
                if (1 + moving.len()) * group.len() > MOST_SYMMETRIES {
                    return Ok(());
                }
            }
            let products = moving
                .iter()
                .flat_map(|g| group.iter().map(|h| h.iter().map(|&cell| g[cell]).collect::<Map>()));
            group.extend(products.collect::<Vec<_>>());
        }
        Ok(())
    }

    /// A permutation that keeps the lines, and takes each colour of `from` to the same in `to`.
    fn map_between(&mut self, from: &Colours, to: &Colours) -> Result<Option<Map>, OutOfSteps> {
        if sorted(from) != sorted(to) {
            return Ok(None);
        }
        let Some(cell) = first_with_twin(from) else {
            self.take_pass()?;
            let map: Map = from.iter().flat_map(|&colour| with_colour(to, colour)).collect();
            return Ok(self.families.iter().all(|lines| keeps(&map, lines)).then_some(map));
        };
        let finer = self.singling_out(from, cell)?;
        for target in with_colour(to, from[cell]) {
            let to = self.singling_out(to, target)?;
            if let found @ Some(_) = self.map_between(&finer, &to)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn singling_out(&mut self, colours: &Colours, cell: usize) -> Result<Colours, OutOfSteps> {
        let mut colours = colours.clone();
        colours[cell] = mix(!colours[cell]);
        self.refined(colours)
    }

    fn refined(&mut self, mut colours: Colours) -> Result<Colours, OutOfSteps> {
        loop {
            self.take_pass()?;
            let mut next: Colours = colours.iter().map(|&colour| mix(colour)).collect();
            for (family, lines) in (0..).zip(&self.families) {
                let sum = |cells: Cells<W>| {
                    cells.iter().fold(family, |sum: u64, cell| sum.wrapping_add(colours[cell]))
                };
                for line in *lines {
                    let colour = mix(mix(sum(line.cells)) ^ sum(line.guards));
                    for (cells, colour) in [(line.cells, colour), (line.guards, mix(colour))] {
                        cells.iter().for_each(|cell| next[cell] = next[cell].wrapping_add(colour));
                    }
                }
            }
            let (before, now) = (distinct(&colours), distinct(&next));
            if now <= before || now == next.len() {
                return Ok(next);
            }
            colours = next;
        }
    }

    fn take_pass(&mut self) -> Result<(), OutOfSteps> {
        self.steps_left = self.steps_left.checked_sub(self.steps_per_pass).ok_or(OutOfSteps)?;
        Ok(())
    }
}

fn with_colour(colours: &Colours, colour: u64) -> impl Iterator<Item = usize> {
    (0..colours.len()).filter(move |&cell| colours[cell] == colour)
}

fn first_with_twin(colours: &Colours) -> Option<usize> {
    (0..colours.len()).find(|&cell| colours[cell + 1..].contains(&colours[cell]))
}

fn sorted(colours: &Colours) -> Colours {
    let mut colours = colours.clone();
    colours.sort_unstable();
    colours
}

fn distinct(colours: &Colours) -> usize {
    sorted(colours).chunk_by(u64::eq).count()
}

/// A step of SplitMix64.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    fn permutations(cells: usize) -> Vec<Map> {
        (0..cells).fold(vec![Vec::new()], |shorter, cell| {
            let inserting = |map: &Map, at| [&map[..at], &[cell], &map[at..]].concat();
            shorter.iter().flat_map(|map| (0..=cell).map(move |at| inserting(map, at))).collect()
        })
    }

    #[test]
    fn it_finds_what_trying_every_permutation_finds() {
        let mut random = fastrand::Rng::with_seed(13);
        let mut orders = std::collections::BTreeSet::new();
        for _ in 0..300 {
            let cells = random.usize(1..=6);
            let mut family = || {
                let (count, all) = (random.usize(..4), Cells::below(cells));
                let line = |_| {
                    let cells = Cells(random.u64(..)) & all;
                    let guards = Cells(random.u64(..) & random.u64(..) & random.u64(..));
                    Line { cells, guards: (guards & all) - cells }
                };
                Vec::from_iter((0..count).map(line).collect::<std::collections::BTreeSet<_>>())
            };
            let (first, second) = (family(), family());
            let (mut found, mut expected) =
                (of(cells, Cells::NONE, &[first.clone(), second.clone()]), permutations(cells));
            expected.retain(|map| keeps(map, &first) && keeps(map, &second));
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{first:?} {second:?}");
            orders.insert(found.len());
        }
        assert!(orders.len() > 8, "{orders:?}");
    }

    /// Every cell of a hexagon and of two triangles has two neighbours, so colours alone fail.
    #[test]
    fn cells_that_look_alike_need_not_be_alike() {
        let ring = |first: usize, len: usize| {
            (0..len).map(move |n| Line::of(<Cells>::only(first + n).with(first + (n + 1) % len)))
        };
        let mut lines = Vec::from_iter(ring(0, 3).chain(ring(3, 6)).chain(ring(9, 3)));
        lines.sort();
        assert_eq!(of(12, Cells::NONE, &[lines]).len(), 12 * 6 * 6 * 2);
    }

    #[test]
    fn past_the_limit_the_first_cells_stay_fixed() {
        let group = of(64, <Cells>::NONE, &[]);
        assert_eq!(group.len(), 5040);
        assert!(group.iter().all(|map| map[..57].iter().copied().eq(0..57)));
    }
}
