//! Wins that have been proved. Each holds those that it rests on, so it is a whole proof.

use std::collections::HashMap;
use std::sync::Arc;

use crate::game::{Player, Width};
use crate::proof::{ATTACKER, DEFENDER, Fault, Footprint, Link, Play, Tally, Writer};
use crate::support::error::Result;

/// The attacker's moves for as long as the defender is forced, and then a node unless it has a line.
#[derive(Clone)]
pub(in crate::strategies::auto) struct Win {
    pub cells: Vec<usize>,
    pub(super) then: Option<Arc<WonNode>>,
}

/// A win after a move of the defender, or after a pass.
pub(super) type Answer = (Option<usize>, Win);

/// The defender is to move, and loses.
pub(super) struct WonNode {
    footprint: Footprint,
    reason: Reason,
    /// Its count is that of the nodes in memory.
    _census: Arc<()>,
}

enum Reason {
    Answers(Vec<Answer>),
    /// Under one of the symmetries of the lines.
    ImageOf(Arc<WonNode>, usize),
}

impl Win {
    /// Checks that these answer every move of the defender.
    pub(super) fn by_answers(
        tally: &mut Tally,
        answers: Vec<Answer>,
        census: &Arc<()>,
    ) -> Result<Self, Fault> {
        let plays = answers.iter().map(|(given, win)| (*given, &win.cells[..], win.rest()));
        let footprint = Footprint::of_node(tally, plays)?;
        let node = WonNode { footprint, reason: Reason::Answers(answers), _census: census.clone() };
        Ok(Self { cells: Vec::new(), then: Some(node.into()) })
    }

    /// The attacker's or, if the defender is to move, its reply with the longest answer.
    pub fn first_move(&self) -> Option<usize> {
        let answers = match self.then.as_deref().map(|node| &node.reason) {
            Some(Reason::Answers(answers)) if self.cells.is_empty() => answers,
            _ => return self.cells.first().copied(),
        };
        let plies = |win: &Self| 2 * win.cells.len() + win.rest().map_or(0, |rest| rest.plies);
        let replies = answers.iter().filter_map(|(given, win)| Some((plies(win), (*given)?)));
        replies.max().map(|(_, cell)| cell)
    }

    fn rest(&self) -> Option<&Footprint> {
        self.then.as_ref().map(|node| &node.footprint)
    }

    /// Checks it, after the defender is `given` a cell or none.
    pub(super) fn footprint(
        &self,
        tally: &mut Tally,
        given: Option<usize>,
    ) -> Result<Footprint, Fault> {
        Footprint::of_answer(tally, given, &self.cells, self.rest())
    }

    /// The image of an answer, under a symmetry that keeps the tally's position.
    pub(super) fn image((given, win): &Answer, symmetry: usize, tally: &mut Tally) -> Answer {
        let map = tally.index.game.line_symmetries().map(symmetry);
        let (given, mut cells) =
            (given.map(|it| map[it]), Vec::from_iter(win.cells.iter().map(|&it| map[it])));
        let then = win.then.as_ref().map(|node| WonNode {
            footprint: node.footprint.image(tally.index, map),
            reason: Reason::ImageOf(node.clone(), symmetry),
            _census: node._census.clone(),
        });
        // Of several threats the defender blocks the lowest, which may now be another.
        if let (None, [threats @ .., last]) = (&then, &mut cells[..]) {
            tally.trying(|tally| {
                given.iter().for_each(|&cell| tally.put(DEFENDER, cell));
                for &cell in &*threats {
                    tally.put(ATTACKER, cell);
                    tally
                        .threats(ATTACKER)
                        .into_iter()
                        .for_each(|[block, _]| tally.put(DEFENDER, block));
                }
                *last = tally.threats(ATTACKER).map_or(*last, |[cell, _]| cell);
            });
        }
        (given, Self { cells, then: then.map(Arc::new) })
    }
}

/// The nodes that one proof has, by their addresses. It holds them, so that no address is used again.
#[derive(Default)]
pub(in crate::strategies::auto) struct WrittenWins(HashMap<*const WonNode, (Link, Arc<WonNode>)>);

impl WrittenWins {
    pub fn write<W: Width>(
        &mut self,
        win: &Win,
        side: Player,
        writer: &mut Writer<W>,
    ) -> Result<Play> {
        let then = win.then.as_ref().map(|node| self.link(node, 0, side, writer)).transpose()?;
        Ok(Play { cells: win.cells.clone(), then })
    }

    /// To the image of `node` under `symmetry`.
    fn link<W: Width>(
        &mut self,
        node: &Arc<WonNode>,
        symmetry: usize,
        side: Player,
        writer: &mut Writer<W>,
    ) -> Result<Link> {
        let link = match (&node.reason, self.0.get(&Arc::as_ptr(node))) {
            (Reason::ImageOf(first, inner), _) => {
                let both = writer.game().line_symmetries().product(symmetry, *inner);
                return self.link(first, both, side, writer);
            }
            (_, Some(&(link, _))) => link,
            (Reason::Answers(answers), None) => {
                let write = |(given, win): &Answer| Ok((*given, self.write(win, side, writer)?));
                let answers = answers.iter().map(write).collect::<Result<_>>()?;
                let link = writer.threats(side, node.footprint.stones, answers)?;
                self.0.insert(Arc::as_ptr(node), (link, node.clone()));
                link
            }
        };
        Ok(Link {
            symmetry: (symmetry > 0).then(|| writer.symmetry(symmetry)).transpose()?,
            ..link
        })
    }
}
