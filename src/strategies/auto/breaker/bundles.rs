//! How the bundles of a position cross, and the pairs that cost Breaker nothing.

use super::needs::Needs;
use crate::game::{Cells, Width};
use crate::strategies::auto::open_lines::fork_defences;
use crate::strategies::auto::pairing::Pairing;

#[derive(Clone, Copy)]
pub(super) struct Crossings<W: Width> {
    pub cells: Cells<W>,
    /// The cells that lie in only one bundle.
    pub private: Cells<W>,
    /// Those that lie in three or more.
    pub crowded: Cells<W>,
    pub bundles: usize,
    /// The cells of the needs of two cells.
    forcing: Cells<W>,
    /// Those that lie in several such needs.
    forking: Cells<W>,
}

/// The cores of the first bundles. The last place takes the overflow.
type Cores<W> = <W as Width>::PerPair<Cells<W>>;

impl<W: Width> Crossings<W> {
    pub fn of(needs: &Needs<W>) -> Self {
        Self::with_cores(needs, &mut W::per_pair(Cells::NONE))
    }

    #[inline(always)]
    fn with_cores(needs: &Needs<W>, cores: &mut Cores<W>) -> Self {
        let [mut once, mut twice, mut crowded, mut forcing, mut forking] = [Cells::NONE; _];
        let (mut core, mut bundled, mut bundles) = (Cells::NONE, Cells::NONE, 0_usize);
        for need in needs.iter() {
            let joins = (core & need).has_several();
            bundles += usize::from(!joins);
            core = need - (need - core).only_if(joins);
            cores[(bundles - 1).min(W::CELLS / 2)] = core;
            bundled = bundled.only_if(joins);
            let fresh = need - bundled;
            bundled |= need;
            crowded |= twice & fresh;
            twice |= once & fresh;
            once |= fresh;
            let two = need.only_if(!need.without_lowest().has_several());
            forking |= forcing & two;
            forcing |= two;
        }
        Self { cells: once, private: once - twice, crowded, bundles, forcing, forking }
    }

    /// As [`fork_defences`].
    pub fn fork_defences(&self, needs: &Needs<W>) -> Option<Cells<W>> {
        if self.forking.is_empty() {
            return None;
        }
        fork_defences(needs.iter().filter(|need| need.len() == 2))
    }
}

/// A position with Maker to move, no threat, no fork, and no free pair left.
pub(super) struct Reduced<W: Width> {
    pub needs: Needs<W>,
    pub crossings: Crossings<W>,
    /// The cells of the free pairs.
    pub paired: Cells<W>,
    /// A pairing of what is left, if one is found.
    pub pairing: Option<Pairing<W>>,
}

impl<W: Width> Reduced<W> {
    /// Takes the free pairs, and tells `note` of each. `None` if Maker wins at a glance.
    ///
    /// Two private cells of a core are free, since Maker has no other use for them. So is a need of
    /// two cells of which one is private: Maker could have the other anyway, by making a threat.
    pub fn of(mut needs: Needs<W>, mut note: impl FnMut(Cells<W>)) -> Option<Self> {
        let (mut paired, mut cores) = (Cells::NONE, W::per_pair(Cells::NONE));
        loop {
            if needs.iter().any(|need| !need.has_several()) {
                return None;
            }
            let crossings = Crossings::with_cores(&needs, &mut cores);
            if crossings.fork_defences(&needs).is_some() {
                return None;
            }
            let (cores, mut taken) =
                (&cores.as_ref()[..crossings.bundles.min(W::CELLS / 2)], Cells::NONE);
            for &core in cores {
                let private = core & crossings.private;
                if private.has_several() || private.meets(crossings.forcing) {
                    let cells = if private.has_several() { private } else { core };
                    let pair = cells - cells.without_lowest().without_lowest();
                    taken |= pair;
                    note(pair);
                }
            }
            if taken.is_empty() {
                let may_pair = 2 * crossings.bundles <= crossings.cells.len();
                let pairing = if may_pair { Pairing::of_cores(cores) } else { None };
                return Some(Self { needs, crossings, paired, pairing });
            }
            paired |= taken;
            needs.drop_if(|need| need.meets(taken & crossings.private));
            if !crossings.private.covers(taken) {
                needs.give(taken);
            }
        }
    }
}
