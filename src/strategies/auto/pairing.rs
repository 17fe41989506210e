//! Pairing strategies. If every open line holds one of some disjoint pairs of cells, the defender
//! answers each stone with its partner, and no line is ever finished.

use crate::game::{Cells, Width};

/// Two cells of its own for each *bundle*: some lines that all have two or more cells in common.
pub(super) struct Pairing<W: Width> {
    taken: Cells<W>,
    /// The bundle of each cell that is taken.
    owner: W::PerCell<u8>,
    tried: Cells<W>,
}

impl<W: Width> Pairing<W> {
    /// A pairing of these open lines, if this finds one. It can miss one, but what it finds is sound.
    pub fn of_needs(needs: impl Iterator<Item = Cells<W>>) -> Option<Self> {
        let (mut cores, mut bundles) = (W::per_pair(Cells::NONE), 0);
        let cores = &mut cores.as_mut()[..W::CELLS / 2];
        for need in needs {
            match cores[..bundles].iter_mut().rfind(|core| (**core & need).has_several()) {
                Some(core) => *core &= need,
                None => {
                    *cores.get_mut(bundles)? = need;
                    bundles += 1;
                }
            }
        }
        Self::of_cores(&cores[..bundles])
    }

    /// A bundle's *core* is the cells that all its lines share. The pairs are a bipartite matching.
    pub fn of_cores(cores: &[Cells<W>]) -> Option<Self> {
        if 2 * cores.len() > Cells::union(cores.iter().copied()).len() {
            return None;
        }
        let mut pairing = Self { taken: Cells::NONE, owner: W::per_cell(0), tried: Cells::NONE };
        for bundle in (0..cores.len()).flat_map(|bundle| [bundle; 2]) {
            pairing.tried = Cells::NONE;
            pairing.give_cell(cores, bundle)?;
        }
        Some(pairing)
    }

    pub fn cells(&self) -> Cells<W> {
        self.taken
    }

    pub fn pairs(&self) -> Vec<Cells<W>> {
        let mut pairs = vec![Cells::NONE; self.taken.len() / 2];
        self.taken
            .iter()
            .for_each(|cell| pairs[usize::from(self.owner[cell])] |= Cells::only(cell));
        pairs
    }

    /// Finds one more cell for `bundle`, moving other bundles aside if it must.
    fn give_cell(&mut self, cores: &[Cells<W>], bundle: usize) -> Option<()> {
        let core = cores[bundle];
        let cell = (core - self.taken).lowest().or_else(|| {
            let untried = core - self.tried;
            self.tried |= untried;
            untried.iter().find(|&cell| {
                let owner = usize::from(self.owner[cell]);
                owner != bundle && self.give_cell(cores, owner).is_some()
            })
        })?;
        self.taken = self.taken.with(cell);
        self.owner[cell] = bundle as u8;
        Some(())
    }
}
