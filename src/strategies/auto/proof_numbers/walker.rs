//! One thread's proof-number search. In all its positions nobody has a threat.

use super::ProofNumbers;
use super::threats::{ThreatRun, lacking};
use crate::cache::WideKey;
use crate::game::{Board, Cells, Game, Player, Width};
use crate::strategies::auto::breaker::Breadth;
use crate::strategies::auto::open_lines::OpenLines;
use crate::strategies::auto::weights::CellWeights;
use crate::strategies::auto::{Pause, Turn};
use crate::strategies::dfpn::{Costs, ENDLESS, finite};

/// Later positions rarely meet their images, and are kept as they are.
const SYMMETRIC_PLIES: usize = 12;
/// The nodes of one search for a run. A quiet move costs far more, so more are spent before one.
const RUN_NODES: u64 = 500;
pub(super) const RUN_NODES_BEFORE_QUIET_MOVE: u64 = 2500;
/// The nodes of one search for a defence.
const BREAKER_NODES: u64 = 5000;
/// What a threat that is part of no run adds to a proof number. It seldom achieves anything.
const FOR_IDLE_THREAT: u64 = 40;

pub(super) struct NumbersWalker<'a, 'b, 'c, W: Width> {
    pub game: Game,
    pub attacker: Player,
    pub tables: &'a ProofNumbers<W>,
    pub turn: &'a mut Turn<'b, 'c>,
}

/// Here they are the attacker's, unless said otherwise.
impl Costs {
    fn is_settled(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    /// With the moves that are left to try.
    fn entry<W>(self, moves: Cells<W>) -> (u64, Cells<W>) {
        (u64::from(self.proof) << 32 | u64::from(self.disproof), moves)
    }

    fn of_entry<W>((numbers, moves): (u64, Cells<W>)) -> (Self, Cells<W>) {
        (Self { proof: (numbers >> 32) as u32, disproof: numbers as u32 }, moves)
    }
}

/// What the leaves say about a new position.
enum FirstLook<W: Width> {
    Settled(Costs),
    /// The moves that no run of threats decides.
    Moves(Cells<W>),
}

pub(super) struct Child<W: Width> {
    pub cell: usize,
    /// After the move and all that it forces.
    board: Board<W>,
    pub numbers: Costs,
    /// Proof numbers grow as a search goes deeper, so by themselves they would have the attacker
    /// try every move a little. Each counts as `(number + toll) * sixteenths / 16` instead.
    toll: u64,
    sixteenths: u64,
}

impl<W: Width> Child<W> {
    /// What its parent's mover has to spend on it.
    fn cost(&self, attacks: bool) -> u32 {
        match self.numbers.for_mover(attacks).proof {
            number @ (0 | ENDLESS) => number,
            number => finite((u64::from(number) + self.toll) * self.sixteenths / 16),
        }
    }

    /// The number at which it would cost `cost`.
    fn number_at(&self, cost: u32) -> u32 {
        match cost {
            ENDLESS => ENDLESS,
            _ => finite((u64::from(cost) * 16).div_ceil(self.sixteenths).saturating_sub(self.toll)),
        }
    }
}

impl<W: Width> NumbersWalker<'_, '_, '_, W> {
    /// Works on `board` until it is settled, or one of its numbers reaches `limits`.
    pub fn search(&mut self, board: Board<W>, limits: Costs) -> Result<Costs, Pause> {
        self.turn.visit()?;
        let (words, nodes_before) = (self.key(board), self.turn.nodes());
        let (key, attacks) =
            (WideKey::new(words.as_ref()), self.game.mover(board) == self.attacker);
        let _claim = self.turn.claims.claim(|| key.hash, false);
        let table = &self.tables.numbers;
        let moves = match self.turn.search.probe(table.get(key)).map(Costs::of_entry) {
            Some((numbers, _)) if numbers.is_settled() => return Ok(numbers),
            Some((_, moves)) => moves,
            None => match self.first_look(board)? {
                FirstLook::Moves(moves) => moves,
                FirstLook::Settled(numbers) => {
                    table.put(key, numbers.entry(Cells::NONE), self.turn.nodes() - nodes_before);
                    return Ok(numbers);
                }
            },
        };
        let mut children = self.children(board, moves)?;
        loop {
            let own = numbers_from(&children, attacks);
            let numbers = own.for_mover(attacks);
            table.put(key, numbers.entry(moves), self.turn.nodes() - nodes_before);
            let best = self.choose(&children, attacks).filter(|_| !numbers.reaches(limits));
            let Some(best) = best else { return Ok(numbers) };

            let others = children.iter().enumerate().filter(|&(place, _)| place != best);
            let rival = others.map(|(_, other)| other.cost(attacks)).min().unwrap_or(ENDLESS);
            let (child, most) = (&mut children[best], limits.for_mover(attacks));
            let now = child.numbers.for_mover(attacks);
            // It may pass its rival by half, which saves going to and fro.
            let cost = most.proof.min(rival.saturating_add(rival / 2).saturating_add(1));
            let allowed = Costs {
                proof: child.number_at(cost).max(now.proof + 1),
                disproof: (most.disproof - own.disproof).saturating_add(now.disproof),
            };
            child.numbers = self.search(child.board, allowed.for_mover(attacks))?;
            if self.turn.claims.are_shared() {
                self.look_up(&mut children);
            }
        }
    }

    /// The cheapest open child. All the defender's need a proof, so threads share those out.
    fn choose(&self, children: &[Child<W>], attacks: bool) -> Option<usize> {
        let claims = self.turn.claims.only_if(!attacks);
        let is_taken =
            |child: &Child<W>| claims.has(|| WideKey::new(self.key(child.board).as_ref()).hash);
        let open = children.iter().enumerate().filter(|(_, child)| !child.numbers.is_settled());
        open.min_by_key(|(_, child)| (is_taken(child), child.cost(attacks))).map(|(place, _)| place)
    }

    fn first_look(&mut self, board: Board<W>) -> Result<FirstLook<W>, Pause> {
        let (game, mover) = (self.game, self.game.mover(board));
        let (waiter, attacks) = (mover.opponent(), mover == self.attacker);
        if OpenLines::of(game, board, self.attacker, game.cells()).lack_potential(attacks) {
            return Ok(FirstLook::Settled(Costs::DISPROVED));
        }
        let nodes = if attacks { RUN_NODES_BEFORE_QUIET_MOVE } else { RUN_NODES };
        if ThreatRun::find(game, board, mover, nodes, self.turn)?.is_some() {
            return Ok(FirstLook::Settled(Costs::PROVED.for_mover(attacks)));
        }
        if attacks && self.breaker_holds(board)? {
            return Ok(FirstLook::Settled(Costs::DISPROVED));
        }
        let empty = game.playable(board);
        let Some(run) = ThreatRun::find(game, board, waiter, RUN_NODES, self.turn)? else {
            return Ok(FirstLook::Moves(empty));
        };
        let mut moves = empty & run.zone(game, board, waiter);
        if !attacks {
            for cell in moves.iter() {
                let after = board.with(mover, cell);
                // A run that stands this reply and one more stone also stands that stone alone.
                if moves.has(cell)
                    && self.threats_through(after, mover, cell).is_empty()
                    && let Some(run) = ThreatRun::find(game, after, waiter, RUN_NODES, self.turn)?
                {
                    moves &= run.zone(game, after, waiter);
                }
            }
        }
        Ok(FirstLook::Moves(moves))
    }

    fn breaker_holds(&mut self, board: Board<W>) -> Result<bool, Pause> {
        let Some(breaker) = &self.tables.breaker else { return Ok(false) };
        let holds = |turn: &mut Turn| breaker.holds(board, self.attacker, Breadth::Narrow, turn);
        // A turn of its own, which may go past the end of this one.
        Ok(Turn::take(self.turn.search, BREAKER_NODES, holds)? == Some(true))
    }

    /// One for each of `moves` that is not dead, dominated or the image of another, the best first.
    pub fn children(&mut self, board: Board<W>, moves: Cells<W>) -> Result<Vec<Child<W>>, Pause> {
        let (game, mover) = (self.game, self.game.mover(board));
        let attacks = mover == self.attacker;
        let mut moves_left = CellWeights::of_board(game, board, self.attacker).moves(moves);
        // Even a dead cell is a move, and the defender may have no other that holds.
        if moves_left.is_empty() {
            moves_left.extend(moves.lowest());
        }
        let images = self.images(board);
        let mut children: Vec<Child<W>> = Vec::with_capacity(moves_left.len());
        for cell in moves_left {
            self.turn.visit()?;
            let rank = if attacks { children.len() as u64 } else { 0 };
            let (after, numbers) = self.after_forced_moves(board, cell);
            let after = self.least_image(board, &images, after);
            let toll = if attacks && game.mover(after) == mover { FOR_IDLE_THREAT } else { 0 };
            let numbers =
                numbers.unwrap_or(Costs { proof: finite(10 + rank + toll), disproof: 10 });
            if children.iter().all(|child| child.board != after) {
                children.push(Child {
                    cell,
                    board: after,
                    numbers,
                    toll,
                    sixteenths: 16 + 12 * rank,
                });
            }
        }
        self.look_up(&mut children);
        Ok(children)
    }

    fn look_up(&mut self, children: &mut [Child<W>]) {
        for child in children.iter_mut().filter(|child| !child.numbers.is_settled()) {
            let entry = self.tables.numbers.get(WideKey::new(self.key(child.board).as_ref()));
            if let Some(entry) = self.turn.search.probe(entry) {
                child.numbers = Costs::of_entry(entry).0;
            }
        }
    }

    /// Plays `cell`, and blocks for as long as there is a threat. Two of them settle the game.
    fn after_forced_moves(
        &self,
        mut board: Board<W>,
        mut cell: usize,
    ) -> (Board<W>, Option<Costs>) {
        loop {
            let mover = self.game.mover(board);
            board = board.with(mover, cell);
            let threats = self.threats_through(board, mover, cell);
            match threats.lowest() {
                None => return (board, None),
                Some(block) if !threats.has_several() => cell = block,
                Some(_) => return (board, Some(Costs::PROVED.for_mover(mover == self.attacker))),
            }
        }
    }

    fn threats_through(&self, board: Board<W>, player: Player, cell: usize) -> Cells<W> {
        Cells::union(lacking(W::sets(self.game).lines_through_of(player, cell), board, player, 1))
    }

    pub fn canonical(&self, board: Board<W>) -> Board<W> {
        self.least_image(Board::EMPTY, &self.images(Board::EMPTY), board)
    }

    /// The images of `board`, unless its children are too late for them.
    fn images(&self, board: Board<W>) -> Vec<Board<W>> {
        let symmetries = self.game.line_symmetries();
        let count = if board.ply() < SYMMETRIC_PLIES { symmetries.len() } else { 0 };
        (0..count).map(|symmetry| symmetries.image(symmetry, board)).collect()
    }

    /// The least image of `board`, by adding its few new stones to the `images` of an `earlier` one.
    fn least_image(&self, earlier: Board<W>, images: &[Board<W>], board: Board<W>) -> Board<W> {
        if board.ply() > SYMMETRIC_PLIES {
            return board;
        }
        let symmetries = self.game.line_symmetries();
        let turned = images.iter().enumerate().map(|(symmetry, image)| {
            let map = symmetries.map(symmetry);
            let image_of = |new: Cells<W>| new.iter().map(|cell| map[cell]).collect();
            image.joined(Board {
                x: image_of(board.x - earlier.x),
                o: image_of(board.o - earlier.o),
            })
        });
        turned.min().unwrap_or(board)
    }

    fn key(&self, board: Board<W>) -> W::Key {
        board.words_with(self.attacker as u64)
    }
}

/// A position's numbers, as its mover sees them.
fn numbers_from<W: Width>(children: &[Child<W>], attacks: bool) -> Costs {
    match children.iter().map(|child| child.cost(attacks)).min().unwrap_or(ENDLESS) {
        0 => Costs::PROVED,
        ENDLESS => Costs::DISPROVED,
        proof => {
            let each = children.iter().map(|child| child.numbers.for_mover(attacks).disproof);
            Costs { proof, disproof: finite(each.map(u64::from).sum()) }
        }
    }
}
