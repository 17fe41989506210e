//! The fillings of one half of the board, one per orbit, and the moves between them.

use std::sync::{Arc, OnceLock};

use super::Subgame;
use super::cosets::Stabiliser;
use super::patterns::Patterns;
use super::places::{KnownPlaces, Place};
use super::subgroup::MOST_SYMMETRIES;
use crate::game::{Board, Cells, Player, Symmetries, cycles};

/// A group's number has two digits per set, its X and its O stones, with the first set on top.
/// Groups are listed on first use, so that a probe pays only for those that it touches.
pub(crate) struct Half {
    subgame: Arc<Subgame>,
    cells: Cells,
    sets: Vec<Set>,
    /// Fillings are compared by this player's stones first.
    lead: Player,
    stabilisers: Vec<Stabiliser>,
    groups: Vec<OnceLock<Box<Group>>>,
    /// By group number, for those numbers that name a group.
    sizes: Vec<Option<Size>>,
    places: OnceLock<KnownPlaces>,
}

#[derive(Clone, Copy)]
struct Size {
    fillings: u32,
    stones: [u8; 2],
}

struct Set {
    cells: Cells,
    /// What a stone of each player adds to a group's number.
    strides: [usize; 2],
    /// `[symmetry][x][o]`: how many fillings of the set that symmetry leaves unchanged.
    fixed: Vec<Vec<Vec<usize>>>,
}

/// The least filling of each orbit with given stone counts, in ascending order.
pub(crate) struct Group {
    pub fillings: Vec<Board>,
    pub(super) stabilisers: Vec<u8>,
    moves: [OnceLock<Vec<Move>>; 2],
    patterns: OnceLock<Patterns>,
}

/// ```text
/// | index of the child in its group (24 bits) | symmetry (4) | 0 | any (1) | set played in (2) |
/// ```
///
/// `any` is set in a filling's first move if any of its moves needs a symmetry.
#[derive(Clone, Copy)]
pub(crate) struct Move(u32);

impl Move {
    const ANY_SYMMETRY: u32 = 1 << 2;

    /// Whether any of one filling's `moves` needs a symmetry. About half of the fillings need none.
    pub fn any_symmetry(moves: &[Self]) -> bool {
        moves.first().is_some_and(|first| first.0 & Self::ANY_SYMMETRY != 0)
    }

    pub fn child(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub fn set(self) -> usize {
        (self.0 & 3) as usize
    }

    /// The symmetry that maps the filling with the new stone to the listed child.
    pub fn symmetry(self) -> usize {
        (self.0 >> 4 & 15) as usize
    }
}

impl Half {
    pub(super) fn new(
        subgame: Arc<Subgame>,
        stabilisers: Vec<Stabiliser>,
        sets: Vec<Cells>,
        lead: Player,
    ) -> Self {
        let symmetries = &subgame.subgroup;
        let cells = Cells::union(sets.iter().copied());
        let mut numbers: usize = sets.iter().map(|set| (set.len() + 1).pow(2)).product();
        let groups = (0..numbers).map(|_| OnceLock::new()).collect();
        let describe = |cells: Cells| {
            let radix = cells.len() + 1;
            numbers /= radix * radix;
            let fixed = (0..symmetries.len()).map(|g| fixed_fillings(symmetries.map(g), cells));
            Set { cells, strides: [numbers * radix, numbers], fixed: fixed.collect() }
        };
        let sets = sets.into_iter().map(describe).collect();
        let mut half = Self {
            subgame,
            cells,
            sets,
            lead,
            stabilisers,
            groups,
            sizes: Vec::new(),
            places: OnceLock::new(),
        };
        half.sizes = (0..half.group_numbers()).map(|group| half.measure(group)).collect();
        half
    }

    pub fn cells(&self) -> Cells {
        self.cells
    }

    /// One more than the highest group number. Not every lower number names a group.
    pub fn group_numbers(&self) -> usize {
        self.groups.len()
    }

    /// The X and O stones of a group's fillings, if there is such a group.
    #[inline]
    pub fn stone_counts(&self, group: usize) -> Option<[usize; 2]> {
        self.sizes.get(group)?.map(|size| size.stones.map(usize::from))
    }

    /// The group with these stone counts, in a half of one set.
    pub(super) fn group_with(&self, [x, o]: [usize; 2]) -> Option<usize> {
        let Set { cells, strides, .. } = self.sets[0];
        (x + o <= cells.len()).then(|| x * strides[0] + o * strides[1])
    }

    /// The group that a move of `player` in each set leads to, where the set has room.
    pub fn groups_after(
        &self,
        group: usize,
        player: Player,
    ) -> impl Iterator<Item = Option<usize>> {
        self.sets.iter().map(move |set| {
            let [x, o] = set.counts(group);
            (x + o < set.cells.len()).then(|| group + set.strides[player as usize])
        })
    }

    /// What the stones of `player` add to a group's number.
    pub fn share_of(&self, group: usize, player: Player) -> usize {
        self.sets
            .iter()
            .map(|set| set.counts(group)[player as usize] * set.strides[player as usize])
            .sum()
    }

    /// The fillings of a group.
    pub fn len(&self, group: usize) -> usize {
        self.sizes[group].map_or(0, |size| size.fillings as usize)
    }

    /// How many fillings each group has.
    pub fn lens(&self) -> impl Iterator<Item = usize> {
        self.sizes.iter().flatten().map(|size| size.fillings as usize)
    }

    /// By Burnside's lemma, and without listing the group.
    fn measure(&self, group: usize) -> Option<Size> {
        let symmetries = self.symmetries().len();
        let (mut fixed, mut stones) = ([1; MOST_SYMMETRIES], [0, 0]);
        for set in &self.sets {
            let [x, o] = Some(set.counts(group)).filter(|[x, o]| x + o <= set.cells.len())?;
            fixed.iter_mut().zip(&set.fixed).for_each(|(fixed, in_set)| *fixed *= in_set[x][o]);
            stones = [stones[0] + x as u8, stones[1] + o as u8];
        }
        Some(Size {
            fillings: (fixed[..symmetries].iter().sum::<usize>() / symmetries) as u32,
            stones,
        })
    }

    pub fn group(&self, group: usize) -> &Group {
        self.groups[group].get_or_init(|| Box::new(self.list(group)))
    }

    /// The moves of `player` from one filling after another, equally many for each.
    pub fn moves(&self, group: usize, player: Player) -> &[Move] {
        self.group(group).moves[player as usize].get_or_init(|| {
            let after = self.groups_after(group, player);
            let children: Vec<_> =
                after.map(|child| child.map(|child| self.group(child))).collect();
            let mut moves = Vec::new();
            for &filling in &self.group(group).fillings {
                let first = moves.len();
                for (number, (set, children)) in self.sets.iter().zip(&children).enumerate() {
                    let Some(children) = children else { continue };
                    moves.extend((set.cells - filling.occupied()).iter().map(|cell| {
                        let (index, symmetry) = self.find(children, filling.with(player, cell));
                        Move((index << 8 | symmetry << 4 | number) as u32)
                    }));
                }
                if moves[first..].iter().any(|step| step.symmetry() != 0) {
                    moves[first].0 |= Move::ANY_SYMMETRY;
                }
            }
            moves.shrink_to_fit();
            moves
        })
    }

    /// Makes what a [`Tile`](super::Tile) would otherwise make on first use.
    pub fn prepare_patterns(&self, group: usize) {
        self.patterns(group);
    }

    pub(super) fn patterns(&self, group: usize) -> &Patterns {
        let group = self.group(group);
        group.patterns.get_or_init(|| Patterns::new(&self.subgame, self.cells, group))
    }

    /// Finds the part of `board` that lies in this half.
    #[inline]
    pub(super) fn locate(&self, board: Board) -> Place {
        self.places().recall(self.places().number(board), || self.search(board))
    }

    pub(super) fn places(&self) -> &KnownPlaces {
        self.places.get_or_init(|| KnownPlaces::new(self.cells))
    }

    #[cold]
    pub(super) fn search(&self, board: Board) -> Place {
        let digits = |set: &Set| {
            let stones = board.within(set.cells);
            stones.x.len() * set.strides[0] + stones.o.len() * set.strides[1]
        };
        let group = self.sets.iter().map(digits).sum();
        let listed = self.group(group);
        let (index, symmetry) = self.find(listed, board.within(self.cells));
        Place { group, index, symmetry, stabiliser: listed.stabilisers[index] }
    }

    fn find(&self, group: &Group, filling: Board) -> (usize, usize) {
        let symmetries = self.symmetries();
        let (mut key, mut symmetry) = (self.key(filling), 0);
        for g in 1..symmetries.len() {
            let image = self.key(symmetries.image(g, filling));
            (key, symmetry) =
                std::hint::select_unpredictable(image < key, (image, g), (key, symmetry));
        }
        let index = group.fillings.binary_search_by_key(&key, |&listed| self.key(listed));
        (index.expect("every orbit is listed"), symmetry)
    }

    fn key(&self, filling: Board) -> u128 {
        u128::from(filling.of(self.lead).0) << 64 | u128::from(filling.of(self.lead.opponent()).0)
    }

    fn list(&self, group: usize) -> Group {
        let symmetries = self.symmetries();
        let (mut fillings, mut stabilisers) = (Vec::new(), Vec::new());
        for leading in self.choices(group, self.lead, Cells::NONE) {
            let Some(ties) = fixing_if_least(symmetries, Stabiliser::all(symmetries), leading)
            else {
                continue;
            };
            for other in self.choices(group, self.lead.opponent(), leading) {
                if let Some(fixing) = fixing_if_least(symmetries, ties, other) {
                    fillings.push(Board::seen_by(self.lead, leading, other));
                    stabilisers
                        .push(self.stabilisers.partition_point(|&known| known < fixing) as u8);
                }
            }
        }
        fillings.shrink_to_fit();
        Group { fillings, stabilisers, moves: Default::default(), patterns: OnceLock::new() }
    }

    /// Every way to place the stones that `player` has in this group, ascending.
    fn choices(&self, group: usize, player: Player, taken: Cells) -> Vec<Cells> {
        let mut choices = vec![Cells::NONE];
        for set in &self.sets {
            let stones = set.counts(group)[player as usize];
            for chosen in std::mem::take(&mut choices) {
                (set.cells - taken).for_each_subset(stones, chosen, &mut |more| choices.push(more));
            }
        }
        choices.sort_unstable();
        choices
    }

    fn symmetries(&self) -> &Symmetries {
        &self.subgame.subgroup
    }
}

impl Set {
    fn counts(&self, group: usize) -> [usize; 2] {
        // Division is much quicker in 32 bits.
        self.strides
            .map(|stride| (group as u32 / stride as u32 % (self.cells.len() as u32 + 1)) as usize)
    }
}

/// Those of the symmetries `among` that fix `stones`, unless one of them gives a lesser image.
fn fixing_if_least(
    symmetries: &Symmetries,
    among: Stabiliser,
    stones: Cells,
) -> Option<Stabiliser> {
    among.iter().skip(1).try_fold(Stabiliser::IDENTITY, |fixing, g| {
        let image = symmetries.image_of_cells(g, stones);
        (image >= stones).then_some(if image == stones { fixing.with(g) } else { fixing })
    })
}

/// `[x][o]`: the fillings of `cells` that `map` fixes, which are those with one mark per cycle.
fn fixed_fillings(map: &[usize], cells: Cells) -> Vec<Vec<usize>> {
    let size = cells.len() + 1;
    let mut counts = vec![vec![0; size]; size];
    counts[0][0] = 1;
    for cycle in cycles(map, cells) {
        for (x, o) in (0..size).rev().flat_map(|x| (0..size).rev().map(move |o| (x, o))) {
            counts[x][o] += x.checked_sub(cycle.len()).map_or(0, |fewer| counts[fewer][o])
                + o.checked_sub(cycle.len()).map_or(0, |fewer| counts[x][fewer]);
        }
    }
    counts
}
