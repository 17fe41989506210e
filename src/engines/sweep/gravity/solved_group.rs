//! What is made of a row group once it is solved: tallies, the book's packets, and the parent's frames.

use std::ops::Range;

use super::arena::SolvedSections;
use super::handover::{Gather, Handover, Recipient};
use super::kernel::SectionCounts;
use super::lists::BranchLists;
use super::outline::Section;
use super::{Codec, GravitySweep, longest};
use crate::book::{Packer, Packet};
use crate::dense::gravity::StoneCounts;
use crate::dense::pieces;
use crate::engines::sweep::Vectors;
use crate::engines::sweep::codec::HARDLY_ANY_MATCHES;
use crate::engines::sweep::ranks::{IntoScores, Ranks};
use crate::engines::{BlockIo, Count, PlyTally};
use crate::support::error::Result;
use crate::support::parallel::in_order;
use crate::support::progress::Progress;

pub(super) struct SolvedGroup<'a> {
    pub branch: &'a BranchLists<'a>,
    pub group: StoneCounts,
    pub chain: Vec<SolvedSection>,
    pub sections: SolvedSections<'a>,
}

pub(super) struct SolvedSection {
    pub section: Section,
    /// In parts that add up.
    pub counts: Vec<SectionCounts>,
    /// For each stretch, the ranks that a book stores.
    pub quiet: Vec<Vec<u8>>,
}

/// Both kinds share one queue, so that neither leaves threads idle.
enum Unpacked<'a> {
    ForParent(Gather<'a>),
    /// Some stretches of one section of the chain.
    ForBook {
        section: usize,
        stretches: Range<usize>,
        packer: Packer,
    },
}

enum Packed {
    ForParent(Vec<Vec<u8>>),
    /// `None` if the rows have no quiet position.
    ForBook(Option<Packet>),
}

impl SolvedGroup<'_> {
    pub fn add_up(&self, tallies: &mut [PlyTally]) {
        let outline = self.branch.outline;
        for SolvedSection { section, counts, .. } in &self.chain {
            let stands_for_mirror =
                outline.layout.thirds.is_mirrored() && section.column_group != self.group;
            // Such a section has no symmetric position.
            let copies = 1 + usize::from(stands_for_mirror);
            let (tally, mut slowest_win) = (&mut tallies[section.ply], None);
            for (&moves, &count) in counts.iter().flat_map(|part| &part.by_moves) {
                (0..copies).for_each(|_| tally.add_moves(moves, count));
            }
            for (rank, score) in self.ranks_of(section).scores().into_iter().enumerate() {
                let sum: Count = counts.iter().map(|part| part.by_rank[rank]).sum();
                (0..copies).for_each(|_| tally.add(score, sum));
                if sum.positions > 0 && longest::is_win_to_play(score, section.ply) {
                    slowest_win.get_or_insert((rank as u8, score));
                }
            }
            if let Some(win) = slowest_win {
                let chunks = self.sections.section(section.ply, self.group);
                longest::offer_first(self.branch, section, chunks, win, &mut tally.longest_win);
            }
        }
    }

    pub fn hand_out(
        &self,
        sweep: &GravitySweep,
        codec: Codec,
        parent: Option<&Recipient>,
        io: &mut dyn BlockIo,
        progress: &dyn Progress,
    ) -> Result<()> {
        let handovers =
            parent.map(|parent| Handover::all(self.branch, parent, self.group, &self.sections));
        let mut queue = self.book_queue(io);
        queue.extend(
            handovers.iter().flatten().flat_map(Handover::stretches).map(Unpacked::ForParent),
        );
        let pack = |unpacked| {
            progress.step(0)?;
            match unpacked {
                Unpacked::ForParent(stretch) => {
                    let frames = sweep.manner.vectors.run(stretch).into_iter();
                    let frames = frames.map(|ranks| codec.pack(ranks, HARDLY_ANY_MATCHES));
                    frames.collect::<Result<_>>().map(Packed::ForParent)
                }
                Unpacked::ForBook { section, stretches, packer } => self
                    .packet(section, stretches, (packer, sweep.manner.vectors))
                    .map(Packed::ForBook),
            }
        };
        in_order(queue.into_iter(), pack, |packed| match packed {
            Packed::ForParent(frames) => {
                frames.into_iter().try_for_each(|frame| io.add_data(frame))
            }
            Packed::ForBook(packet) => packet.map_or(Ok(()), |packet| io.add_to_book(&packet)),
        })
    }

    fn book_queue(&self, io: &dyn BlockIo) -> Vec<Unpacked<'static>> {
        let (outline, mut queue) = (self.branch.outline, Vec::new());
        for (section, solved) in self.chain.iter().enumerate() {
            let (Section { ply, columns, .. }, all) = (solved.section, solved.quiet.len());
            let Some(packer) = io.packer_for(ply) else { continue };
            let each = outline.grain.packet.div_ceil(outline.stretch_rows(self.group) * columns);
            let packets = pieces(0..all, each);
            queue.extend(packets.map(|stretches| Unpacked::ForBook { section, stretches, packer }));
        }
        queue
    }

    fn packet(
        &self,
        number: usize,
        stretches: Range<usize>,
        (packer, vectors): (Packer, Vectors),
    ) -> Result<Option<Packet>> {
        let (outline, SolvedSection { section, quiet, .. }) =
            (self.branch.outline, &self.chain[number]);
        let (mut quiet, ranks) = (quiet[stretches.clone()].concat(), self.ranks_of(section));
        if quiet.iter().all(|&rank| rank == ranks.lined()) {
            return Ok(None);
        }
        vectors.run(IntoScores(ranks, &mut quiet));
        let [first, end] = [stretches.start, stretches.end]
            .map(|stretch| stretch * outline.stretch_rows(self.group));
        let rows = &self.branch.rows.list(self.group).fillings[first..end.min(section.rows)];
        packer.gravity(section.ply, outline.centre, rows, &quiet).map(Some)
    }

    fn ranks_of(&self, section: &Section) -> Ranks {
        Ranks::of(self.branch.outline.layout.thirds.game, section.ply)
    }
}
