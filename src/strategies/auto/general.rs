//! The search for any rules but `gravity` and `misere`, and the turns that its methods take.

use super::breaker::Breadth;
use super::open_lines::{OpenLines, nodes_for};
use super::proof_numbers::ProofNumbers;
use super::prover::Prover;
use super::threats::{self, Threats};
use super::turn::Turn;
use super::widening::{self, Widening};
use crate::cache::BoardCache;
use crate::game::{Board, Game, Glance, Outcome, Player, Score, ScoreOf, Value, Width};
use crate::strategies::{Known, Search};
use crate::support::error::Result;

/// The nodes of the prover's first turn.
const FIRST_TURN: u64 = 4096;

/// On a roomy board, the threats have so many rounds before any other method.
const OPENING_ROUNDS: u32 = 6;

/// With more empty cells than this, a search to the end of the game hardly ever gets there.
const ROOMY: usize = 64;

/// More only makes its look-ups slower.
const MOST_FOR_WIDENING: usize = 256 << 20;

pub(super) struct General<W: Width> {
    game: Game,
    /// The prover's.
    cache: BoardCache,
    /// Made on first use, which most searches never come to.
    pub proof_numbers: Option<ProofNumbers<W>>,
    limit_of_proof_numbers: usize,
    pub threats: Threats,
    /// Made on first use too, if it can take the game.
    widening: Option<Option<Box<dyn Widening>>>,
    limit_of_widening: usize,
    /// Whether neither side can force a line from the start.
    start_is_held: bool,
}

/// Whether `attacker` can force a line by ply `last`, from an unfinished `board`.
#[derive(Clone, Copy)]
pub(super) struct WinQuestion<W> {
    pub board: Board<W>,
    pub attacker: Player,
    pub last: usize,
}

/// What a round has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    /// The first ply by which the attacker can force a line. In a value-only search, any such ply.
    WinsBy(usize),
    Fails,
    Open,
}

/// How far the methods have come with a question.
pub(super) struct Inquiry<W> {
    question: WinQuestion<W>,
    first_turn: u64,
    rounds: u32,
    rounds_of_threats: u32,
    breaker_has_hope: bool,
    /// How dear a win by threats looks, and how much dearer than one of the other side.
    threat_cost: f32,
    handicap: f32,
    /// A ply by which the attacker is known to win.
    won_by: Option<usize>,
    /// The attacker cannot force a line with this many more stones.
    too_few_stones: usize,
}

impl<W: Width> Inquiry<W> {
    pub fn new(question: WinQuestion<W>, first_turn: u64) -> Self {
        Self {
            question,
            first_turn,
            rounds: 0,
            rounds_of_threats: 0,
            breaker_has_hope: true,
            threat_cost: 0.0,
            handicap: 1.0,
            won_by: None,
            too_few_stones: 0,
        }
    }

    /// The length of a turn that grows by `factor` in every round.
    fn nodes(&self, factor: u64) -> u64 {
        self.first_turn.saturating_mul(factor.saturating_pow(self.rounds))
    }
}

impl<W: Width> General<W> {
    pub fn within(game: Game, memory: usize) -> Result<Self> {
        let [for_proof_numbers, for_threats] = match game.rules() {
            _ if W::IS_WIDE => [2, 5],
            rules if rules.exact => [2, 2],
            _ => [5, 0],
        }
        .map(|eighths| memory / 8 * eighths);
        let for_widening = if W::IS_WIDE { 0 } else { MOST_FOR_WIDENING.min(memory / 8) };
        let for_prover = memory - for_proof_numbers - for_threats - for_widening;
        Ok(Self {
            game,
            cache: BoardCache::new(game.cells(), None, for_prover)?,
            widening: None,
            limit_of_widening: for_widening,
            proof_numbers: None,
            limit_of_proof_numbers: for_proof_numbers,
            threats: Threats::new(game, for_threats),
            start_is_held: false,
        })
    }

    pub fn memory(&self) -> usize {
        let proof_numbers = self.proof_numbers.as_ref().map_or(0, ProofNumbers::memory);
        let widening = self.widening.iter().flatten().map(|it| it.memory()).sum::<usize>();
        self.cache.bytes() + proof_numbers + self.threats.memory() + widening
    }

    pub fn widening(&mut self) -> Result<Option<&mut Box<dyn Widening>>> {
        if self.widening.is_none() {
            self.widening = Some(widening::for_game(self.game, self.limit_of_widening)?);
        }
        Ok(self.widening.iter_mut().flatten().next())
    }

    /// The answer, if the prover's cache has it.
    pub fn recall(&mut self, question: WinQuestion<W>) -> Option<bool> {
        self.prover(question).recall(question.board)
    }

    /// Takes in an answer that has taken so many nodes.
    pub fn remember(&mut self, question: WinQuestion<W>, wins: bool, nodes: u64) {
        let mut prover = self.prover(question);
        prover.remember(prover.key(question.board), wins, nodes);
    }

    fn prover(&mut self, WinQuestion { attacker, last, .. }: WinQuestion<W>) -> Prover<'_, W> {
        Prover { game: self.game, attacker, deadline: last, cache: &mut self.cache }
    }

    pub fn proof_numbers(&mut self) -> &ProofNumbers<W> {
        let (game, limit) = (self.game, self.limit_of_proof_numbers);
        self.proof_numbers.get_or_insert_with(|| ProofNumbers::new(game, limit))
    }

    fn is_roomy(&self, board: Board<W>) -> bool {
        W::IS_WIDE && self.game.last_ply() - board.ply() > ROOMY
    }

    /// For a value-only search, just the sign is right.
    pub fn score(&mut self, board: Board<W>, search: &mut Search) -> Result<ScoreOf<W>> {
        let game = self.game;
        search.visit()?;
        if let Glance::Known(score) = game.glance(board) {
            return Ok(score);
        }
        let mover = game.mover(board);
        // If the second player could win with the same lines, the first could steal that strategy.
        let may_steal = game.rules().stones_only_help() && W::sets(game).has_same_lines();
        let is_hopeless = |attacker| {
            let is_behind = self.start_is_held || board == Board::EMPTY && attacker != mover;
            may_steal && is_behind && board.of(attacker).is_empty()
        };
        // A win of one side can be far quicker to show than that the other has none, so they alternate.
        let inquiry = |attacker| {
            Inquiry::new(
                WinQuestion { board, attacker, last: game.last_ply() },
                self.first_turn(board),
            )
        };
        let attackers = [mover, mover.opponent()].into_iter().filter(|&it| !is_hopeless(it));
        let mut open = Vec::from_iter(attackers.map(inquiry));
        while !open.is_empty() {
            let mut inquiry = open.remove(0);
            let rival = open.first().map_or(f32::INFINITY, |other| other.threat_cost);
            inquiry.handicap = (inquiry.threat_cost / rival.max(1.0)).clamp(1.0, 16.0);
            match (self.advance(&mut inquiry, search)?, inquiry.question.attacker == mover) {
                (Finding::WinsBy(end), true) => return Ok(Score::win_on(end)),
                (Finding::WinsBy(end), false) => return Ok(Score::loss_on(end)),
                (Finding::Fails, _) => {}
                (Finding::Open, _) if inquiry.won_by.is_some() => open = vec![inquiry],
                (Finding::Open, _) => open.push(inquiry),
            }
        }
        self.start_is_held |= board == Board::EMPTY;
        Ok(game.score_without_line(mover))
    }

    fn first_turn(&self, board: Board<W>) -> u64 {
        if self.is_roomy(board) { FIRST_TURN / 16 } else { FIRST_TURN }
    }

    /// How much slower a node of Breaker's or of the proof numbers is than on a small board.
    fn slowness(&self, board: Board<W>) -> u64 {
        let open = |side| OpenLines::of(self.game, board, side, W::CELLS).0.len();
        nodes_for::<W>(if W::IS_WIDE { open(Player::X) + open(Player::O) } else { 0 })
    }

    pub fn wins_by(&mut self, question: WinQuestion<W>, search: &mut Search) -> Result<bool> {
        let mut inquiry = Inquiry::new(question, self.first_turn(question.board));
        loop {
            match self.advance(&mut inquiry, search)? {
                Finding::Open => {}
                finding => return Ok(finding != Finding::Fails),
            }
        }
    }

    /// One round: a turn for each method.
    pub fn advance(&mut self, inquiry: &mut Inquiry<W>, search: &mut Search) -> Result<Finding> {
        let (question, nodes) = (inquiry.question, inquiry.nodes(2));
        if inquiry.won_by.is_none() {
            let is_opening =
                self.is_roomy(question.board) && inquiry.rounds_of_threats < OPENING_ROUNDS;
            let finding = match self.win_by_threats(inquiry, search)? {
                Some(end) => Finding::WinsBy(end),
                None if is_opening => return Ok(Finding::Open),
                None => self.decide(inquiry, search)?,
            };
            match finding {
                Finding::Fails => return Ok(Finding::Fails),
                found @ Finding::WinsBy(_) if search.is_value_only() => return Ok(found),
                Finding::WinsBy(end) => inquiry.won_by = Some(end),
                Finding::Open => {}
            }
        }
        inquiry.rounds += 1;
        // Ever later deadlines give the distance, and are the quickest way to a short win.
        let share = if search.is_value_only() { nodes / 4 } else { nodes };
        let last_node = search.counts.nodes.saturating_add(share);
        let moves_first = self.game.mover(question.board) == question.attacker;
        while let Some(left) = last_node.checked_sub(search.counts.nodes) {
            let last =
                question.board.ply() + 2 * inquiry.too_few_stones + 2 - usize::from(moves_first);
            if last > question.last {
                return Ok(Finding::Fails);
            } else if inquiry.won_by == Some(last) {
                return Ok(Finding::WinsBy(last));
            }
            match self.prove(WinQuestion { last, ..question }, left, search)? {
                Some(true) => return Ok(Finding::WinsBy(last)),
                Some(false) => inquiry.too_few_stones += 1,
                None => break,
            }
        }
        Ok(Finding::Open)
    }

    /// What a turn of each other method shows. The ply of a win need not be the first.
    fn decide(&mut self, inquiry: &mut Inquiry<W>, search: &mut Search) -> Result<Finding> {
        let WinQuestion { board, last: deadline, .. } = inquiry.question;
        let finding = |wins| if wins { Finding::WinsBy(deadline) } else { Finding::Fails };
        if let Some(wins) = self.prove(inquiry.question, inquiry.nodes(2), search)? {
            return Ok(finding(wins));
        }
        let Some(wins) = self.decide_hard(inquiry, search)? else { return Ok(Finding::Open) };
        self.prover(inquiry.question).learn(board, wins, inquiry.nodes(3));
        Ok(finding(wins))
    }

    /// The ply by which a win ends, if a turn of the threats finds one that is in time.
    fn win_by_threats(
        &self,
        inquiry: &mut Inquiry<W>,
        search: &mut Search,
    ) -> Result<Option<usize>> {
        let WinQuestion { board, attacker, last } = inquiry.question;
        inquiry.rounds_of_threats += 1;
        if inquiry.threat_cost == f32::INFINITY || !(W::IS_WIDE || self.game.rules().exact) {
            return Ok(None);
        }
        let first = if self.is_roomy(board) { FIRST_TURN / 16 } else { FIRST_TURN / 4 };
        let nodes = first.saturating_mul(2_u64.saturating_pow(inquiry.rounds_of_threats - 1));
        let nodes = (nodes as f32 / inquiry.handicap) as u64;
        inquiry.threat_cost =
            match self.threats.take_turn(board.resized(), attacker, nodes, search)? {
                threats::Finding::Won(_, plies) if board.ply() + plies <= last => {
                    let value =
                        if self.game.mover(board) == attacker { Value::Win } else { Value::Loss };
                    search.so_far = Known::Bound(Outcome::new(value, plies));
                    return Ok(Some(board.ply() + plies));
                }
                threats::Finding::Won(..) => f32::INFINITY,
                threats::Finding::Open(cost) => cost,
            };
        Ok(None)
    }

    /// The longer a search, the likelier it is one for these methods, so their turns grow faster:
    /// Breaker's until it gives up, and then those of the proof numbers. A roomy board is left to
    /// the threats.
    fn decide_hard(
        &mut self,
        inquiry: &mut Inquiry<W>,
        search: &mut Search,
    ) -> Result<Option<bool>> {
        let WinQuestion { board, attacker, last } = inquiry.question;
        let is_roomy = self.is_roomy(board);
        let is_for_numbers = last >= self.game.last_ply() && !is_roomy && !self.game.rules().exact;
        let long_turn =
            if is_roomy { inquiry.nodes(2) } else { inquiry.nodes(3).saturating_mul(4) };
        let slowness = self.slowness(board);
        let [long_turn, short_turn] = [long_turn, inquiry.nodes(2)].map(|it| it.div_ceil(slowness));
        let proof_numbers = self.proof_numbers();
        let breaker = proof_numbers.breaker.as_ref().filter(|_| inquiry.breaker_has_hope);
        let holds = breaker.map_or(Ok(Some(false)), |breaker| {
            Turn::share(search, long_turn, &|turn| {
                breaker.holds(board, attacker, Breadth::Narrow, turn)
            })
        })?;
        inquiry.breaker_has_hope = holds.is_none();
        let nodes = match holds {
            Some(true) => return Ok(Some(false)),
            _ if !is_for_numbers => return Ok(None),
            Some(false) => long_turn,
            None => short_turn,
        };
        Turn::share(search, nodes, &|turn| proof_numbers.wins(board, attacker, turn))
    }

    /// One turn of the prover.
    fn prove(
        &mut self,
        question: WinQuestion<W>,
        nodes: u64,
        search: &mut Search,
    ) -> Result<Option<bool>> {
        let WinQuestion { board, attacker, last: deadline } = question;
        let (game, cache) = (self.game, &mut self.cache);
        if !Turn::is_long(search, nodes) {
            let mut prover = Prover { game, attacker, deadline, cache };
            return Turn::take(search, nodes, |turn| prover.wins(board, turn));
        }
        let misses = |search: &Search| search.counts.probes - search.counts.hits;
        let (shared, misses_before) = (&*cache, misses(search));
        let found = Turn::take_together(search, nodes, &|turn| {
            Prover { game, attacker, deadline, cache: &mut { shared } }.wins(board, turn)
        });
        cache.make_room_after(misses(search) - misses_before, search.threads());
        found
    }
}
