//! One thread's search. It is best-first, like proof numbers, and goes depth first within limits.

use fearless_simd::Level;

use super::Attack;
use super::costs::{Branch, HOPELESS, RIVAL_MARGIN, Step};
use super::guide::{Guide, Weights};
use super::runs::Hunt;
use super::tables::{Key, Table};
use super::win::{Answer, Win};
use crate::game::{Board, Cells, Wide};
use crate::proof::{ATTACKER, DEFENDER, Fault, Tally};
use crate::strategies::auto::{Pause, Turn, with_best_instructions};
use crate::support::error::Error;
use crate::support::parallel::locked;

/// The attacker's moves are listed so many at first, and then as many again each time.
const FIRST_MOVES: usize = 8;

/// Later positions are seldom symmetric.
const MOST_SYMMETRIC_STONES: usize = 8;

/// What they count as, in nodes of a run, so that a node takes about as long as in other searches.
const NODES_OF_A_VISIT: u32 = 3;
const NODES_OF_A_LISTING: u32 = 16;

/// A win, or else the cost.
pub(super) type Verdict = Result<Win, f32>;

/// A position in which nobody has a threat.
#[derive(Default)]
pub(super) struct OpenNode {
    branches: Vec<Branch>,
    /// Where the defender is to move.
    replies: Option<Box<Replies>>,
}

#[derive(Default)]
struct Replies {
    open: Cells<Wide>,
    answers: Vec<Answer>,
}

pub(super) struct Walker<'a, 'b, 'c> {
    pub attack: &'a Attack,
    pub weights: &'a Weights,
    pub tally: Tally<'a>,
    pub guide: &'a mut Guide,
    pub open: &'a mut Table<OpenNode>,
    pub turn: &'a mut Turn<'b, 'c>,
    pub level: Level,
    /// Each thread has a taste of its own, so that they do not all go the same way.
    pub patience: f32,
    /// Once it is set, every position on the path notes its cost and returns.
    pub pause: Option<Pause>,
}

impl Walker<'_, '_, '_> {
    /// Works on the attacker's move until it has a win, or the cost reaches `limit`.
    pub fn attack(&mut self, limit: f32) -> Verdict {
        match (self.tally.threats(ATTACKER), self.tally.threats(DEFENDER)) {
            (Some([cell, _]), _) => Ok(Win { cells: vec![cell], then: None }),
            (_, Some([low, high])) if low == high => self.try_move(low, limit),
            (_, Some(_)) => Err(HOPELESS),
            _ => self.visit(ATTACKER, limit),
        }
    }

    /// The same on the defender's move.
    pub fn defend(&mut self, limit: f32) -> Verdict {
        let is_over = self.tally.threats(DEFENDER).is_some() || self.tally.empty().is_empty();
        if is_over { Err(HOPELESS) } else { self.visit(DEFENDER, limit) }
    }

    fn visit(&mut self, mover: usize, limit: f32) -> Verdict {
        let (key, nodes_before) = (Key(self.tally.stones, mover), self.turn.nodes());
        if let Some(win) = self.turn.search.probe(self.attack.known_win(&key)) {
            return Ok(win);
        }
        self.count(NODES_OF_A_VISIT);
        let (mut node, effort) = match self.open.entries.remove(&key) {
            Some(known) => known,
            None if mover == DEFENDER => (self.open_defence(), 0),
            None if let Some(cells) = self.hunt::<ATTACKER>() => {
                return Ok(Win { cells, then: None });
            }
            None => (self.open_attack(), 0),
        };
        let verdict = match mover {
            ATTACKER => self.best_move(&mut node, limit),
            _ => self.all_replies(&mut node, limit),
        };
        let effort = effort + self.turn.nodes() - nodes_before;
        match &verdict {
            Ok(win) => {
                locked(&self.attack.wins).put(key, win.clone().into(), effort);
                self.attack.make_room_for_won_nodes(self.open);
            }
            Err(_) => self.open.put(key, node, effort),
        }
        verdict
    }

    fn count(&mut self, nodes: u32) {
        if self.pause.is_none() {
            self.pause = (0..nodes).try_for_each(|_| self.turn.visit()).err();
        }
    }

    fn hunt<const SIDE: usize>(&mut self) -> Option<Vec<usize>> {
        let mut hunt = Hunt::<SIDE>::new(&mut self.tally);
        let run = if SIDE == ATTACKER { hunt.short_run() } else { hunt.any_run() };
        let nodes = hunt.nodes;
        self.count(nodes);
        run
    }

    /// Those of the lines that keep the position, without the identity.
    fn symmetries(&self) -> Vec<usize> {
        let (all, [x, o]) = (self.tally.index.game.line_symmetries(), self.tally.stones);
        let is_early = self.tally.moment() <= MOST_SYMMETRIC_STONES.min(3 + 1000 / all.len());
        if is_early { all.fixing(Board { x, o }).skip(1).collect() } else { Vec::new() }
    }

    fn open_attack(&mut self) -> Box<OpenNode> {
        let mut node = Box::<OpenNode>::default();
        self.list_moves(&mut node.branches);
        node
    }

    /// Adds the likeliest of those that are not listed yet.
    fn list_moves(&mut self, branches: &mut Vec<Branch>) {
        self.count(NODES_OF_A_LISTING);
        with_best_instructions(
            self.level,
            #[inline(always)]
            || self.guide.weigh(&self.tally, self.weights),
        );
        let (symmetries, maps) = (self.symmetries(), self.tally.index.game.line_symmetries());
        let is_first_of_its_kind = |cell| symmetries.iter().all(|&g| maps.map(g)[cell] >= cell);
        let candidates = self.guide.candidates.iter().filter(|it| is_first_of_its_kind(it.cell));
        let mut moves = Vec::from_iter(candidates.map(|it| (it.odds.clamp(-30.0, 30.0), it.cell)));
        let (listed, best_first) = (branches.len(), |a: &(f32, usize), b: &(f32, usize)| {
            b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
        });
        let wanted = FIRST_MOVES.max(2 * listed);
        if moves.len() > wanted + 1 {
            moves.select_nth_unstable_by(wanted, best_first);
            moves.truncate(wanted + 1);
        }
        moves.sort_unstable_by(best_first);
        let all_odds = moves.iter().take(FIRST_MOVES).map(|(odds, _)| odds.exp()).sum();
        branches.extend(moves.iter().enumerate().skip(listed).map(|(place, &(odds, cell))| {
            let step = if place == wanted { Step::FurtherMoves } else { Step::Move(cell as u16) };
            let shortfall = self.patience * (moves[0].0 - odds);
            Branch::attacking(step, all_odds, place, shortfall, self.makes_threat(ATTACKER, cell))
        }));
    }

    fn makes_threat(&self, side: usize, cell: usize) -> bool {
        self.tally.index.through[cell].iter().any(|&line| self.tally.state(side, line) == 2)
    }

    fn best_move(&mut self, OpenNode { branches, .. }: &mut OpenNode, limit: f32) -> Verdict {
        loop {
            let (mut best, mut least, mut rival) = (0, HOPELESS, HOPELESS);
            for (place, total) in branches.iter().map(Branch::total).enumerate() {
                (best, rival) =
                    if total < least { (place, least) } else { (best, rival.min(total)) };
                least = least.min(total);
            }
            if least >= limit || self.pause.is_some() {
                return Err(least);
            } else if let Step::Move(cell) = branches[best].step {
                // It may pass its rival by some way, which saves going to and fro.
                match self
                    .try_move(cell.into(), branches[best].cost_at(limit.min(rival * RIVAL_MARGIN)))
                {
                    Err(cost) => branches[best].cost = cost,
                    win => return win,
                }
            } else {
                branches.pop();
                self.list_moves(branches);
            }
        }
    }

    fn try_move(&mut self, cell: usize, limit: f32) -> Verdict {
        let moment = self.tally.moment();
        self.tally.put(ATTACKER, cell);
        let verdict = match self.tally.threats(ATTACKER) {
            Some([block, _]) => self.try_reply(Some(block), limit),
            None => self.defend(limit),
        };
        self.tally.go_back_to(moment);
        verdict.map(|rest| Win { cells: [&[cell], &rest.cells[..]].concat(), ..rest })
    }

    fn try_reply(&mut self, given: Option<usize>, limit: f32) -> Verdict {
        let moment = self.tally.moment();
        given.into_iter().for_each(|cell| self.tally.put(DEFENDER, cell));
        let verdict =
            if self.tally.has_line(DEFENDER) { Err(HOPELESS) } else { self.attack(limit) };
        self.tally.go_back_to(moment);
        verdict
    }

    /// The defender passes first, since the win after that answers most of its moves.
    fn open_defence(&mut self) -> Box<OpenNode> {
        let mut replies = Box::new(Replies { open: self.tally.empty(), ..Replies::default() });
        let verdict =
            if self.hunt::<DEFENDER>().is_some() { Err(HOPELESS) } else { self.attack(0.0) };
        let branches = match verdict {
            Ok(win) => {
                self.strike_out(&mut replies, (None, win));
                Vec::new()
            }
            Err(cost) => vec![Branch::pass(cost)],
        };
        Box::new(OpenNode { branches, replies: Some(replies) })
    }

    /// Takes in a win, and its images, for all the open replies that they answer.
    fn strike_out(&mut self, replies: &mut Replies, answer: Answer) {
        let images = self.symmetries().into_iter().map(|g| Win::image(&answer, g, &mut self.tally));
        let images = Vec::from_iter(images);
        for (given, win) in [answer].into_iter().chain(images) {
            let footprint =
                win.footprint(&mut self.tally, given).map_err(|fault| self.refuted(fault));
            let answered = footprint.map_or(Cells::NONE, |it| it.answers(self.tally.index, given));
            if answered.meets(replies.open) {
                replies.open = replies.open - answered;
                replies.answers.push((given, win));
            }
        }
    }

    fn refuted(&mut self, fault: Fault) -> f32 {
        self.pause = Some(refusal(fault).into());
        HOPELESS
    }

    /// Lists the open replies that no run of threats answers.
    fn list_replies(&mut self, replies: &mut Replies, branches: &mut Vec<Branch>) {
        let weight = |lack: u32| 1 << (2 * 5_u32.saturating_sub(lack));
        let worth = |&line: &u32| {
            4 * weight(self.tally.state(ATTACKER, line)) + weight(self.tally.state(DEFENDER, line))
        };
        let mut cells = Vec::from_iter(replies.open.iter());
        // What stands the strongest reply is likeliest to stand the others.
        cells.sort_by_cached_key(|&cell| {
            -self.tally.index.through[cell].iter().map(worth).sum::<i32>()
        });
        for cell in cells {
            if !replies.open.has(cell) {
                continue;
            } else if self.makes_threat(DEFENDER, cell) {
                branches.push(Branch::counter_threat(cell));
                continue;
            }
            match self.try_reply(Some(cell), 0.0) {
                Ok(win) => self.strike_out(replies, (Some(cell), win)),
                Err(cost) => branches.push(Branch::quiet_reply(cell, cost)),
            }
            if branches.last().is_some_and(|last| last.cost == HOPELESS) {
                return;
            }
        }
    }

    fn all_replies(
        &mut self,
        OpenNode { branches, replies }: &mut OpenNode,
        limit: f32,
    ) -> Verdict {
        let replies = replies.get_or_insert_default();
        loop {
            branches.retain(|it| it.step.cell().is_none_or(|cell| replies.open.has(cell)));
            if replies.open.is_empty() {
                let answers = std::mem::take(&mut replies.answers);
                let win = Win::by_answers(&mut self.tally, answers, &self.attack.census);
                return win.map_err(|fault| self.refuted(fault));
            } else if branches.is_empty() && !matches!(self.pause, Some(Pause::Failed(_))) {
                self.list_replies(replies, branches);
                continue;
            }
            let sum: f32 = branches.iter().map(Branch::total).sum();
            if sum >= limit || self.pause.is_some() {
                return Err(sum);
            }
            // The dearest is the likeliest to hold. All need a win, so threads share them out.
            let (key, claims) = (Key(self.tally.stones, DEFENDER), self.turn.claims);
            let hash = |branch: &Branch| {
                key.hash().rotate_left(7)
                    ^ (branch.step.cell().unwrap_or(0) as u64 + 1)
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            let rank = |branch: &Branch| (!claims.has(|| hash(branch)), branch.total().to_bits());
            let Some(place) = (0..branches.len()).max_by_key(|&place| rank(&branches[place]))
            else {
                return Err(HOPELESS);
            };
            let (branch, given) = (branches[place], branches[place].step.cell());
            let _claim = claims.claim(|| hash(&branch), false);
            match self.try_reply(given, branch.cost_at(limit - (sum - branch.total()))) {
                Ok(win) => {
                    branches.swap_remove(place);
                    self.strike_out(replies, (given, win));
                }
                Err(cost) => branches[place].cost = cost,
            }
        }
    }
}

pub(super) fn refusal(fault: Fault) -> Error {
    Error::Disagreement(format!(
        "the checker refuses a win by threats, since {fault}; this is a fault in kinrow"
    ))
}
