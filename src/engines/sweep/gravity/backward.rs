//! The backward pass over one branch: solves its row groups from the last to the first.

use std::ops::Range;
use std::sync::Mutex;

use super::arena::{Placement, SolvedSections, Tenant, deal};
use super::grid::PieceGrid;
use super::handover::Recipient;
use super::kernel::{BackwardStretch, SectionCounter};
use super::lists::BranchLists;
use super::marks::Marks;
use super::outline::{Outline, Section};
use super::solved_group::{SolvedGroup, SolvedSection};
use super::step::{BackwardStep, Sieves};
use super::{Codec, GravitySweep};
use crate::engines::{BlockIo, Frames, PlyTally};
use crate::game::Player;
use crate::support::error::{Error, Result};
use crate::support::memory::Chunk;
use crate::support::parallel::locked;
use crate::support::progress::Progress;
use crate::support::tasks;

pub(super) fn placement(outline: Outline) -> Placement {
    let tenant = |section: Section| {
        let chunks = PieceGrid::of(outline.layout.thirds.game, &section).chunks(section.rows);
        // The group that reads it as a mirror image comes no later than this one.
        Tenant { section, chunks, reader: section.row_group.minus(section.last_mover()) }
    };
    let tenants = |leg: Vec<Section>| leg.into_iter().map(tenant).collect();
    let groups = outline.row_groups().rev();
    Placement::new(
        groups.map(|group| (group, outline.legs(group).into_iter().map(tenants).collect())),
    )
}

/// One stretch of one leg, with its frames still packed.
struct PackedStretch<'a> {
    rows: Range<usize>,
    outputs: Vec<&'a mut [Chunk]>,
    marks: &'a [u8],
    frames: Vec<Vec<u8>>,
}

/// Why a stretch was not solved.
enum Failure {
    /// Their frame makes no sense.
    Marks,
    /// Nor does a frame from the branch that this player's stone leads to.
    Ranks(Player),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

pub(super) struct Backward<'a> {
    sweep: &'a GravitySweep,
    codec: Codec,
    branch: BranchLists<'a>,
    sieves: Sieves,
    /// The first ply that the book leaves out.
    book_end_ply: usize,
    /// The forward pass's frames, which are needed in the reverse order.
    marks: Vec<Vec<u8>>,
    marks_file: Box<dyn Frames>,
    /// What the branches of a centre with one more stone of X, and of O, hand over.
    children: [Option<Box<dyn Frames>>; 2],
    parent: Option<Recipient<'a>>,
    tallies: Vec<PlyTally>,
}

impl<'a> Backward<'a> {
    pub fn new(
        outline: Outline<'a>,
        sweep: &'a GravitySweep,
        codec: Codec,
        io: &dyn BlockIo,
    ) -> Result<Self> {
        let (thirds, centre) = (outline.layout.thirds, outline.centre);
        let mut marks_file = io.open(GravitySweep::forward_block(centre))?;
        let stretches = outline.row_groups().flat_map(|group| outline.stretches(group));
        let marks = stretches.map(|_| marks_file.next_frame()).collect::<Result<_>>()?;
        let [x, o] = Player::BOTH.map(|player| {
            let child = sweep.open_child(outline, player);
            child.map(|child| io.open(GravitySweep::backward_block(child))).transpose()
        });
        Ok(Self {
            sweep,
            codec,
            branch: BranchLists::new(outline),
            sieves: Sieves::of(outline),
            book_end_ply: (0..thirds.game.cells()).map_while(|ply| io.packer_for(ply)).count(),
            marks,
            marks_file,
            children: [x?, o?],
            parent: Recipient::of(sweep, outline),
            tallies: (0..=thirds.game.cells()).map(PlyTally::new).collect(),
        })
    }

    /// Hands `io` the book's packets and the parent's frames, and returns the tallies of the
    /// positions without a line.
    pub fn run(
        mut self,
        placement: &Placement,
        arena: &mut [Chunk],
        io: &mut dyn BlockIo,
        progress: &dyn Progress,
    ) -> Result<Vec<PlyTally>> {
        for group in self.branch.outline.row_groups().rev() {
            let (legs, stretches) =
                (self.branch.outline.legs(group), self.branch.outline.stretches(group).count());
            let marks = self.marks.split_off(self.marks.len() - stretches);
            let mut chain = Vec::new();
            for leg in &legs {
                let (outputs, solved) = placement.open(arena, leg);
                chain.extend(self.solve(leg, &marks, outputs, &solved, progress)?);
            }
            let sections = placement.open(arena, &[]).1;
            let solved = SolvedGroup { branch: &self.branch, group, chain, sections };
            solved.add_up(&mut self.tallies);
            solved.hand_out(self.sweep, self.codec, self.parent.as_ref(), io, progress)?;
        }
        Ok(self.tallies)
    }

    /// Solves one leg.
    fn solve(
        &mut self,
        leg: &[Section],
        marks: &[Vec<u8>],
        outputs: Vec<&mut [Chunk]>,
        solved: &SolvedSections,
        progress: &dyn Progress,
    ) -> Result<Vec<SolvedSection>> {
        let Self { sweep, codec, ref branch, ref sieves, book_end_ply, .. } = *self;
        let (outline, group) = (branch.outline, leg[0].row_group);
        let step = |section: &Section| {
            BackwardStep::new(branch, sieves, section.ply < book_end_ply, section, solved)
        };
        let mut steps = tasks::map(leg, step);
        steps[0].begin_leg(branch, solved);
        let rows_each = outline.stretch_rows(group);
        let chunks_each = steps.iter().map(|step| step.grid.chunks(rows_each));
        let outputs = deal(outputs.into_iter().zip(chunks_each), marks.len());

        let tasks =
            outline.stretches(group).zip(outputs).zip(marks).map(|((rows, outputs), marks)| {
                let read = |section: &Section| {
                    let child = self.children[section.mover() as usize].as_mut();
                    child.map_or(Ok(Vec::new()), |frames| frames.next_frame())
                };
                Ok(PackedStretch {
                    rows,
                    outputs,
                    marks,
                    frames: leg.iter().map(read).collect::<Result<_>>()?,
                })
            });
        let marked_sections = outline.open_chain(group).count();
        let columns: usize = leg.iter().map(|section| section.columns).sum();
        // A stretch is too little work to set up counters of its own, so it borrows some.
        let idle_counters = Mutex::new(Vec::new());
        let fresh_counters =
            || Vec::from_iter(steps.iter().map(|step| SectionCounter::new(outline, step)));
        let work = |task: Result<PackedStretch>| {
            let PackedStretch { rows, outputs, marks, frames } = task?;
            progress.step((rows.len() * columns) as u64)?;
            let marks = codec.unpack(marks).ok_or(Failure::Marks)?;
            let marks = &Marks::read(&marks, rows.len(), marked_sections).ok_or(Failure::Marks)?;
            let unpacked = (frames.iter().zip(leg))
                .map(|(frame, section)| codec.unpack(frame).ok_or(Failure::Ranks(section.mover())))
                .collect::<Result<Vec<_>, _>>()?;
            let handed_over = unpacked.iter().map(|ranks| &**ranks).collect();
            let idle = locked(&idle_counters).pop();
            let mut counters = idle.unwrap_or_else(fresh_counters);
            let stretch = BackwardStretch {
                branch,
                sieves,
                group,
                steps: &steps,
                rows,
                marks,
                handed_over,
                outputs,
                counters: &mut counters,
            };
            let quiet = sweep.manner.vectors.run(stretch).map_err(Failure::Ranks);
            locked(&idle_counters).push(counters);
            quiet
        };
        let quiet = tasks::try_map_lazily(tasks, work).map_err(|failure| match failure {
            Failure::Marks => self.marks_file.damaged(),
            Failure::Ranks(player) => {
                self.children[player as usize].as_ref().unwrap_or(&self.marks_file).damaged()
            }
            Failure::Other(error) => error,
        })?;
        let mut solved = Vec::from_iter(leg.iter().map(|&section| SolvedSection {
            section,
            counts: Vec::new(),
            quiet: Vec::new(),
        }));
        for of_stretch in quiet {
            solved.iter_mut().zip(of_stretch).for_each(|(solved, quiet)| solved.quiet.push(quiet));
        }
        let finish =
            |counters: Vec<_>| Vec::from_iter(counters.into_iter().map(SectionCounter::finish));
        for counts in tasks::map(std::mem::take(&mut *locked(&idle_counters)), finish) {
            solved.iter_mut().zip(counts).for_each(|(solved, counts)| solved.counts.push(counts));
        }
        Ok(solved)
    }
}
