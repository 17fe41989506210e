//! Writes Breaker's defence into a proof.
//!
//! The table keeps verdicts and no moves, so each node asks the search again, which mostly finds its
//! children there. The zones are worked out anew, from the nodes that are really written.

use std::collections::HashMap;

use super::bundles::Reduced;
use super::guide::weigh_with_pair;
use super::needs::Needs;
use super::walker::{BreakerWalker, Manner, Refutations};
use super::{Breadth, Breaker};
use crate::game::{Board, Cells, Player, Width};
use crate::proof::{Answer, Defence, Link, Play, Writer};
use crate::strategies::auto::open_lines::lack_potential;
use crate::strategies::auto::turn::{Pause, Turn};
use crate::strategies::auto::weights::CellWeights;
use crate::support::error::Error;

/// A node of the proof, and the cells of its needs.
type Written<W> = (Link, Cells<W>);

/// The positions that one proof has nodes for, by their keys.
#[derive(Default)]
pub(in crate::strategies::auto) struct Explained<W: Width>(HashMap<Box<[u64]>, Written<W>>);

struct Explainer<'a, 'b, 'c, W: Width> {
    walker: BreakerWalker<'a, 'b, 'c, W>,
    explained: &'a mut Explained<W>,
    writer: &'a mut Writer<W>,
}

impl<W: Width> Breaker<W> {
    /// A node that covers a board on which `maker` is to move, and Breaker [holds](Self::holds).
    pub fn explain(
        &self,
        (board, maker): (Board<W>, Player),
        explained: &mut Explained<W>,
        writer: &mut Writer<W>,
        turn: &mut Turn,
    ) -> Result<Link, Pause> {
        let mut explainer = Explainer { walker: BreakerWalker::new(self, turn), explained, writer };
        Ok(explainer.node(&self.needs(board, maker), Vec::new(), &self.symmetries_of(board))?.0)
    }
}

impl<W: Width> Explainer<'_, '_, '_, W> {
    /// A node that covers `needs`, and begins with `pairs`.
    fn node(
        &mut self,
        needs: &Needs<W>,
        mut pairs: Vec<Cells<W>>,
        symmetries: &[usize],
    ) -> Result<Written<W>, Pause> {
        let left = pairs.iter().fold(needs.clone(), |left, &pair| left.after_pair(pair));
        let position = Reduced::of(left, |pair| pairs.push(pair)).ok_or_else(no_defence)?;
        let (defence, zone) = match &position.pairing {
            Some(pairing) => {
                pairs.extend(pairing.pairs());
                (Defence::Pairing, Cells::NONE)
            }
            None => match self.reduced_node(&position, symmetries)? {
                written if pairs.is_empty() => return Ok(written),
                (link, zone) => (Defence::Then(link), zone),
            },
        };
        self.write(needs, zone, &pairs, defence)
    }

    fn reduced_node(
        &mut self,
        position: &Reduced<W>,
        symmetries: &[usize],
    ) -> Result<Written<W>, Pause> {
        let (needs, breaker) = (&position.needs, self.walker.breaker);
        let key: Box<[u64]> = needs.key()[..breaker.key_words()].into();
        if let Some(&written) = self.explained.0.get(&key) {
            return Ok(written);
        }
        let (weights, pair) = weigh_with_pair(position);
        let symmetries = breaker.keeping(needs, symmetries);
        let written = if lack_potential(needs.iter().map(Cells::len), true) {
            self.write(needs, position.crossings.cells, &[], Defence::Potential)?
        } else if symmetries.is_empty()
            && let Some((pair, _)) = self.walker.try_pair(position, pair)?
        {
            self.node(needs, vec![pair], &[])?
        } else {
            self.replies(needs, &weights, &symmetries)?
        };
        self.explained.0.insert(key, written);
        Ok(written)
    }

    fn replies(
        &mut self,
        needs: &Needs<W>,
        weights: &CellWeights<W, f32>,
        symmetries: &[usize],
    ) -> Result<Written<W>, Pause> {
        let (mut moves, mut answers) = (Refutations::new(needs.cells()), Vec::new());
        while let Some(cell) = weights.heaviest(moves.open) {
            if let Some(by) = moves.skip_if_dominated(cell, weights) {
                answers.push(Answer::Dominated { moves: Cells::only(cell), by });
                continue;
            }
            let after = needs.after_maker(cell);
            let manner = |breadth| Manner { breadth, symmetries };
            let (reply, _) = match self.walker.reply(&after, manner(Breadth::Narrow))? {
                Some(found) => found,
                None => self.walker.reply(&after, manner(Breadth::Full))?.ok_or_else(no_defence)?,
            };
            let (link, zone) = self.node(&after.after_breaker(reply), Vec::new(), symmetries)?;
            let play = Play { cells: vec![reply], then: Some(link) };
            answers.push(Answer::Play { moves: moves.open - zone.with(reply), play });
            moves.refute(cell, zone.with(reply));
            for &symmetry in symmetries {
                answers.push(Answer::Images(self.writer.symmetry(symmetry)?));
                moves.refute_images(self.walker.breaker.game, symmetry);
            }
        }
        self.write(needs, moves.zone, &[], Defence::Replies(answers))
    }

    /// The node has the needs cut to `zone` and the pairs, so that it covers as much as it can.
    fn write(
        &mut self,
        needs: &Needs<W>,
        zone: Cells<W>,
        pairs: &[Cells<W>],
        defence: Defence<W>,
    ) -> Result<Written<W>, Pause> {
        let zone = zone | Cells::union(pairs.iter().copied());
        let pairs = pairs.iter().filter_map(|pair| Some([pair.lowest()?, pair.highest()?]));
        let needs = needs.iter().map(|need| need & zone).collect();
        Ok((self.writer.breaker(needs, pairs.collect(), defence)?, zone))
    }
}

fn no_defence() -> Error {
    Error::Disagreement("Breaker's defence is not found again; this is a fault in kinrow".into())
}
