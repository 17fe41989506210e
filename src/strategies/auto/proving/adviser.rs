//! All that the writing of a proof asks of the search. The checker tests every answer.

use crate::game::{Board, Game, Player, Value, Width};
use crate::proof::{Goal, Link, Play, Writer};
use crate::strategies::Search;
use crate::strategies::auto::breaker::{Breadth, Explained};
use crate::strategies::auto::general::{Finding, Inquiry, WinQuestion};
use crate::strategies::auto::proof_numbers::ThreatRun;
use crate::strategies::auto::threats::WrittenWins;
use crate::strategies::auto::weights::CellWeights;
use crate::strategies::auto::{Method, Turn};
use crate::support::error::{Error, Result};

/// The positions that one search for a run of threats may look at.
const RUN_NODES: u64 = 5000;
const THREAT_NODES: u64 = 500_000;
const BREAKER_NODES: u64 = 50_000;

pub(super) struct Adviser<'a, W: Width> {
    pub game: Game,
    auto: &'a mut Method<W>,
    search: Search<'a>,
    explained: Explained<W>,
    /// If the proof may have nodes of threats, those that it has.
    pub written_wins: Option<WrittenWins>,
}

impl<'a, W: Width> Adviser<'a, W> {
    pub fn new(game: Game, auto: &'a mut Method<W>, search: Search<'a>) -> Self {
        Self { game, auto, search, explained: Explained::default(), written_wins: None }
    }

    /// Counts a node, and fails at a limit.
    pub fn visit(&mut self) -> Result<()> {
        self.search.visit()
    }

    /// For the side to move.
    pub fn value(&mut self, board: Board<W>) -> Result<Value> {
        Ok(self.auto.score(board, &mut self.search)?.value())
    }

    /// A move by which `mover` reaches `goal`, which it can. Nobody threatens to win at once.
    ///
    /// The moves take turns of growing length, since the quickest to prove has the smallest proof.
    pub fn good_move(&mut self, board: Board<W>, mover: Player, goal: Goal) -> Result<usize> {
        let (game, wins) = (self.game, goal == Goal::Win);
        let (Method::General(general), true) = (&mut *self.auto, game.rules().stones_only_help())
        else {
            return self.best_move(board, mover);
        };
        let (attacker, last) = (if wins { mover } else { mover.opponent() }, game.last_ply());
        let empty = game.playable(board);
        let moves = CellWeights::of_board(game, board, attacker).moves(empty);
        let inquiry =
            |cell| Inquiry::new(WinQuestion { board: board.with(mover, cell), attacker, last }, 4);
        let mut open: Vec<_> = moves.into_iter().map(|cell| (cell, inquiry(cell))).collect();
        let mut nodes = RUN_NODES;
        while open.len() > 1 {
            // The proof numbers know better than turns do where to look.
            let proof_numbers = general.proof_numbers();
            if let Some(Some(cell)) = Turn::take(&mut self.search, nodes, |turn| {
                proof_numbers.wins(board, attacker, turn)?;
                proof_numbers.known_move(board, attacker, turn)
            })? {
                return Ok(cell);
            }
            nodes = nodes.saturating_mul(8);
            let mut place = 0;
            while let Some((cell, inquiry)) = open.get_mut(place) {
                match general.advance(inquiry, &mut self.search)? {
                    Finding::Open => place += 1,
                    finding if (finding != Finding::Fails) == wins => return Ok(*cell),
                    _ => _ = open.remove(place),
                }
            }
        }
        open.first().map(|&(cell, _)| cell).or(empty.lowest()).ok_or_else(no_move)
    }

    /// The quickest win has the smallest plain strategy.
    fn best_move(&mut self, board: Board<W>, mover: Player) -> Result<usize> {
        let mut scores = Vec::new();
        for cell in self.game.playable(board).iter() {
            let child = board.with(mover, cell);
            scores
                .push((self.search.with_distances(|search| self.auto.score(child, search))?, cell));
        }
        scores.into_iter().min().map(|(_, cell)| cell).ok_or_else(no_move)
    }

    /// Moves by which `mover` wins, if this finds some: threats, and last the one that makes a line.
    /// Of several threats the opponent blocks the lowest cell. `mover` cannot win at once.
    pub fn winning_run(&mut self, board: Board<W>, mover: Player) -> Result<Option<Vec<usize>>> {
        let game = self.game;
        if !game.rules().stones_only_help() {
            return Ok(None);
        }
        let run = Turn::take(&mut self.search, u64::MAX, |turn| {
            ThreatRun::find(game, board, mover, RUN_NODES, turn)
        })?;
        Ok(run.flatten().map(|run| run.moves(game, board, mover)))
    }

    /// Writes a win of `side` by threats, if the search has one or soon finds one.
    pub fn win_by_threats(
        &mut self,
        board: Board<W>,
        side: Player,
        goal: Goal,
        writer: &mut Writer<W>,
    ) -> Result<Option<Play>> {
        let (Method::General(general), Some(written), Goal::Win) =
            (&mut *self.auto, &mut self.written_wins, goal)
        else {
            return Ok(None);
        };
        let win = general.threats.find(board.resized(), side, THREAT_NODES, &mut self.search)?;
        win.map(|win| written.write(&win, side, writer)).transpose()
    }

    /// Writes a Breaker node that covers `board` for `breaker`, if this finds one. Maker is to move.
    pub fn breaker_node(
        &mut self,
        board: Board<W>,
        breaker: Player,
        writer: &mut Writer<W>,
    ) -> Result<Option<Link>> {
        let Method::General(general) = &mut *self.auto else { return Ok(None) };
        let Some(defences) = &general.proof_numbers().breaker else { return Ok(None) };
        let maker = breaker.opponent();
        // Where the solve has found a defence, it is in the table or close to what is.
        let nodes = BREAKER_NODES.max(self.search.counts.nodes / 64);
        let holds = Turn::take(&mut self.search, nodes, |turn| {
            defences.holds(board, maker, Breadth::Narrow, turn)
        })?;
        if holds != Some(true) {
            return Ok(None);
        }
        Turn::take(&mut self.search, u64::MAX, |turn| {
            defences.explain((board, maker), &mut self.explained, writer, turn)
        })
    }
}

fn no_move() -> Error {
    Error::Disagreement("the search has no move for a proof; this is a fault in kinrow".into())
}
