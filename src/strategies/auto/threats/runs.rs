//! Runs of threats: wins in which the defender never has a choice.
//!
//! A line that lacks two cells is a *pair* here: the attacker takes one, and the defender must take
//! the other. Independent threats could be played in any order, so the pairs are tried in the order
//! in which they arose, and a run only moves on in it.

use crate::proof::Tally;

/// A run that these hide is still found, a move at a time, by the search around it.
const MOST_NODES: u32 = 100;
const MOST_JUMPS: u32 = 2;

pub(super) struct Hunt<'a, 'b, const SIDE: usize> {
    tally: &'a mut Tally<'b>,
    /// The positions that it has looked at, and the number at which it gives up.
    pub nodes: u32,
    last_node: u32,
    /// From the last to the first.
    moves: Vec<usize>,
}

impl<'a, 'b, const SIDE: usize> Hunt<'a, 'b, SIDE> {
    /// `SIDE` is to move, and has no threat yet.
    pub fn new(tally: &'a mut Tally<'b>) -> Self {
        Self { tally, nodes: 0, last_node: 0, moves: Vec::new() }
    }

    /// The moves of a run, up to its line. It looks at few positions, and so can miss one.
    pub fn any_run(&mut self) -> Option<Vec<usize>> {
        self.run_of(usize::MAX)
    }

    /// A short run stands more of the other side's moves.
    pub fn short_run(&mut self) -> Option<Vec<usize>> {
        let any = self.any_run()?;
        let lengths = [1, 2, 4].into_iter().filter(|&threats| threats + 1 < any.len());
        Some(lengths.into_iter().find_map(|threats| self.run_of(threats)).unwrap_or(any))
    }

    fn run_of(&mut self, most_threats: usize) -> Option<Vec<usize>> {
        self.last_node = self.nodes + MOST_NODES;
        self.extend(0, 0, MOST_JUMPS, most_threats).then(|| self.moves.drain(..).rev().collect())
    }

    /// With the pairs from `first` on. The last threat has made those from `fresh` on, and the run
    /// may turn to an older one only so many more times.
    fn extend(&mut self, first: usize, fresh: usize, jumps: u32, most_threats: usize) -> bool {
        // A block is no choice, so it may use any pair, and leaves the order as it was.
        let forced = self.tally.threats(1 - SIDE);
        if forced.is_some_and(|[low, high]| low != high) {
            return false;
        }
        let known = self.tally.close[SIDE].len();
        let from = if forced.is_some() {
            0
        } else if jumps > 0 {
            first
        } else {
            fresh
        };
        let mut tried = [0; 2];
        for place in (from..known).rev() {
            let line = self.tally.close[SIDE][place];
            if self.tally.state(SIDE, line) != 2 {
                continue;
            }
            let pair = {
                let mut cells = self.tally.empty_cells(line);
                [(); 2].map(|()| cells.next().unwrap_or(0))
            };
            if std::mem::replace(&mut tried, pair) == pair {
                continue;
            }
            let jumps = jumps - u32::from(place < fresh && forced.is_none());
            for threat in pair.into_iter().filter(|&it| forced.is_none_or(|[cell, _]| it == cell)) {
                let (mut pairs, mut triples) = (0, 0);
                for &line in &self.tally.index.through[threat] {
                    pairs += u32::from(self.tally.state(SIDE, line) == 2);
                    triples += u32::from(self.tally.state(SIDE, line) == 3);
                }
                let may_go_on = most_threats > 1 && (triples > 0 || jumps > 0);
                if pairs < 2 && !may_go_on || self.nodes == self.last_node {
                    continue;
                }
                self.nodes += 1;
                let (moment, next) = (self.tally.moment(), forced.map_or(place + 1, |_| first));
                self.tally.put(SIDE, threat);
                let wins = match self.tally.threats(SIDE) {
                    None => false,
                    Some([block, last]) if block == last => {
                        may_go_on && self.has_pair_from(next) && {
                            self.tally.put(1 - SIDE, block);
                            self.extend(next, known, jumps, most_threats - 1)
                        }
                    }
                    Some([_, last]) => {
                        self.moves.push(last);
                        true
                    }
                };
                self.tally.go_back_to(moment);
                if wins {
                    self.moves.push(threat);
                    return true;
                }
            }
        }
        false
    }

    fn has_pair_from(&self, first: usize) -> bool {
        self.tally.close[SIDE][first..].iter().any(|&line| self.tally.state(SIDE, line) == 2)
    }
}
