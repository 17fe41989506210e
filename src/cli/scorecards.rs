//! The reports of `kinrow score`, as text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::show;
use crate::datasets::{
    Accuracy, AgentReport, Chances, Mistake, PolicyReport, Scorecard, SideReport, TwoAnswers,
    Verdict, Weights,
};
use crate::units::grouped;
use crate::{Game, Notation, Player, Value};

pub(super) struct Scorecards<'a> {
    pub game: Game,
    pub notation: Notation,
    pub out: &'a mut dyn Write,
}

/// What the answers are, and what a right one is.
type Words = [&'static str; 2];
pub(super) const OF_MOVES: Words = ["moves", "optimal"];
pub(super) const OF_VALUES: Words = ["values", "right"];

const NONE_FOUND: &str = "no game was found that beats the agent";

/// Never rounded up to 100%.
fn percent(share: f64) -> String {
    if share.is_nan() {
        return "-".into();
    }
    format!("{:.1}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

/// Such as `a win in 1 by 2, or a win in 3 by 4, 7`.
fn truth_of(mistake: &Mistake, game: Game, notation: Notation) -> String {
    let (value, own) = (mistake.outcome.value(), mistake.outcome.distance());
    // By how far a distance is from the position's own. Those that are unknown come last.
    let mut groups = BTreeMap::from([(0, (mistake.has_distances.then_some(own), Vec::new()))]);
    for (&cell, &distance) in mistake.best_moves.iter().zip(&mistake.best_distances) {
        let gap = distance.map_or(usize::MAX, |distance| distance.abs_diff(own));
        let gap = if mistake.has_distances { gap } else { 0 };
        let (_, names) = groups.entry(gap).or_insert((distance, Vec::new()));
        names.push(notation.describe(game, cell).replace("cell ", ""));
    }
    let in_words = |(distance, names): (Option<usize>, Vec<String>)| {
        let length = distance.map(|distance| format!(" in {distance}")).unwrap_or_default();
        let by = if names.is_empty() { "" } else { " by " };
        format!("a {value}{length}{by}{}", names.join(", "))
    };
    Vec::from_iter(groups.into_values().map(in_words)).join(", or ")
}

impl Scorecards<'_> {
    pub fn card(&mut self, card: &Scorecard, [answers, right]: Words) -> io::Result<()> {
        let Self { game, notation, ref mut out } = *self;
        let columns = |accuracy: Accuracy| {
            [grouped(accuracy.answers), percent(accuracy.share()), percent(accuracy.random_share())]
        };
        let [all, share, random] = columns(card.all);
        let by_chance = match card.all.random_share().is_nan() {
            true => String::new(),
            false => format!(" Random play would get {random}."),
        };
        if let Some(wins) = card.forced_wins.filter(|_| game.is_large()) {
            let [all, kept, missed, unknown] =
                [wins.positions, wins.kept, wins.missed, wins.unknown].map(grouped);
            writeln!(
                out,
                "It keeps {kept} of {all} forced wins. It is proved to miss {missed}, and after {unknown} more moves no win was found."
            )?;
            write!(out, "Of those that were judged, ")?;
        }
        writeln!(
            out,
            "{} of {all} {answers} are {right}: {share}.{by_chance}",
            grouped(card.all.right)
        )?;
        let kinds = card
            .by_kind
            .iter()
            .rev()
            .map(|(kind, &count)| format!("{} {}", kind.replace('_', " "), grouped(count)));
        if !card.by_kind.is_empty() {
            writeln!(out, "Mistakes: {}", kinds.collect::<Vec<_>>().join(", "))?;
        }
        writeln!(out)?;
        let row = |(ply, &accuracy): (&usize, &Accuracy)| {
            let [all, share, random] = columns(accuracy);
            [ply.to_string(), all, grouped(accuracy.answers - accuracy.right), share, random]
        };
        show::table(
            ["ply", answers, "mistakes", right, "random"],
            card.by_ply.iter().map(row),
            out,
        )?;
        if !card.worst.is_empty() {
            let columns = match game.rules().gravity {
                true => format!(" and columns from {}", notation.spell_moves(game, &[0])),
                false => String::new(),
            };
            writeln!(out, "\nThe worst mistakes, with cells counted from 0{columns}:")?;
        }
        for mistake in &card.worst {
            let line = mistake.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let truth = truth_of(mistake, game, notation);
            let played = mistake.played.filter(|_| mistake.has_distances);
            let answer = played.map_or(mistake.answer.clone(), |(cell, outcome)| {
                format!("{}, a {outcome}", notation.describe(game, cell))
            });
            writeln!(out, "  {line}{} is {truth}; the answer was {answer}", mistake.position)?;
        }
        writeln!(out)
    }

    pub fn agent(&mut self, report: &AgentReport) -> io::Result<()> {
        let Self { game, notation, ref mut out } = *self;
        let rows = report.sides.iter().flat_map(|side| {
            [("perfect", side.against_perfect), ("random", side.against_random)].map(
                |(name, games)| {
                    let [wins, draws, losses] =
                        [games.wins, games.draws, games.losses].map(grouped);
                    [side.side.capital().to_string(), name.to_owned(), wins, draws, losses]
                },
            )
        });
        show::table(["as", "against", "wins", "draws", "losses"], rows, out)?;
        let broken_off: u64 = report.sides.iter().map(|side| side.against_perfect.unknown).sum();
        if broken_off + report.unknown > 0 {
            let [games, moves] = [broken_off, report.unknown].map(grouped);
            writeln!(
                out,
                "Unknown within --search-timeout, and not counted here: {games} games against perfect play, and {moves} moves."
            )?;
        }
        writeln!(out)?;
        for SideReport { side, best_possible, verdict, .. } in &report.sides {
            let excuse =
                if *best_possible == Some(Value::Loss) { " So is perfect play." } else { "" };
            let text = match verdict {
                Verdict::Beaten(cells, end) => {
                    let moves = show::moves(game, notation, cells);
                    format!("the agent is beaten by the game {moves}, which ends in {end}.{excuse}")
                }
                Verdict::Unbeaten => "no game beats the agent: every line was tried.".into(),
                Verdict::Unknown if report.is_repeatable => {
                    format!("{NONE_FOUND} within --max-positions.")
                }
                Verdict::Unknown => {
                    format!("{NONE_FOUND}, but its answers vary, so one may exist.")
                }
            };
            writeln!(out, "As {}, {text}", side.capital())?;
        }
        if let Some(TwoAnswers { position, cells, .. }) = report.two_answers {
            let [first, other] = cells.map(|cell| notation.describe(game, cell));
            writeln!(
                out,
                "It gave {position} two answers: {first}, and later {other}. Only first answers count below."
            )?;
        }
        writeln!(out, "\nIn the different positions that it was asked:")?;
        self.card(&report.moves, OF_MOVES)
    }

    pub fn policy(&mut self, report: &PolicyReport) -> io::Result<()> {
        let columns = |weights: Weights| {
            [
                weights.share(),
                weights.illegal_share(),
                weights.masked_share(),
                weights.random_share(),
            ]
            .map(percent)
        };
        let (out, [share, illegal, masked, random]) = (&mut self.out, columns(report.all));
        let positions = grouped(report.all.positions);
        writeln!(
            out,
            "In {positions} positions the policy puts {share} of its weight on optimal moves. Random play would put {random}."
        )?;
        writeln!(
            out,
            "It puts {illegal} on illegal moves; with those masked, {masked} is on optimal ones."
        )?;
        if report.unreadable > 0 {
            writeln!(
                out,
                "{} rows cannot be read, and count as illegal.",
                grouped(report.unreadable)
            )?;
        }
        writeln!(out)?;
        let row = |(ply, &weights): (&usize, &Weights)| {
            let [share, illegal, masked, random] = columns(weights);
            [ply.to_string(), grouped(weights.positions), share, illegal, masked, random]
        };
        show::table(
            ["ply", "positions", "optimal", "illegal", "masked", "random"],
            report.by_ply.iter().map(row),
            out,
        )?;
        let rows = Vec::from_iter(report.chances.iter().flatten().flat_map(|side| {
            [("perfect", side.against_perfect), ("random", side.against_random)].map(
                |(name, Chances { win, draw, loss, .. })| {
                    let [win, draw, loss] = [win, draw, loss].map(|chance| format!("{chance:.6}"));
                    [side.side.capital().to_string(), name.to_owned(), win, draw, loss]
                },
            )
        }));
        if !rows.is_empty() {
            writeln!(out, "\nIts exact chances, with illegal moves masked:")?;
            show::table(["as", "against", "win", "draw", "loss"], rows, out)?;
        }
        for side in Player::BOTH.into_iter().filter(|&side| report.chances[side as usize].is_none())
        {
            writeln!(
                out,
                "As {}, it can meet positions that the table lacks, so its chances are open.",
                side.capital()
            )?;
        }
        Ok(())
    }
}
