//! What the reports say.

use std::collections::BTreeMap;

use super::accuracy::{Accuracy, Breakdown};
use super::card::{Mistake, Scorecard};
use super::chances::Chances;
use super::contrast::{Contrast, MOST_CONTRASTED};
use super::estimates::Estimates;
use super::policy::{PolicyReport, Weights};
use super::report::{AgentReport, SideReport, TwoAnswers, Verdict};
use super::sheet::{Part, Sheet};
use super::table_report::TableReport;
use crate::game::{Game, Notation, Player, Value};
use crate::support::error::quoted;
use crate::support::units::grouped;

/// What the answers are, and what a right one is.
type Words = [&'static str; 2];
const OF_MOVES: Words = ["moves", "optimal"];
const OF_VALUES: Words = ["values", "right"];

const DECISIVE: &str = "Where a mistake is possible";
const NONE_FOUND: &str = "no game was found that beats the agent";

impl TableReport {
    /// For people to read, with moves in `notation`.
    pub fn sheet(&self, game: Game, notation: Notation) -> Sheet {
        let mut sheet = Sheet { game, notation, parts: Vec::new() };
        if self.groups.is_empty() {
            sheet.answers(self);
        } else {
            sheet.groups(self);
        }
        sheet
    }
}

impl AgentReport {
    /// For people to read, with moves in `notation`.
    pub fn sheet(&self, game: Game, notation: Notation) -> Sheet {
        let mut sheet = Sheet { game, notation, parts: Vec::new() };
        sheet.agent(self);
        sheet
    }
}

impl PolicyReport {
    /// For people to read.
    pub fn sheet(&self, game: Game) -> Sheet {
        let mut sheet = Sheet { game, notation: Notation::default(), parts: Vec::new() };
        sheet.policy(self);
        sheet
    }
}

/// Never rounded up to 100%.
fn percent(share: f64) -> String {
    if share.is_nan() {
        return "-".into();
    }
    format!("{:.1}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}

/// Rounded outwards.
fn interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", percent(low), percent((high * 1000.0 - 1e-9).ceil() / 1000.0))
}

/// `87.4% (86.7% to 88.1%). Random play would get 43.2%.`
fn share_in_words(share: f64, ends: [f64; 2], by_chance: f64) -> String {
    let random = if by_chance.is_nan() {
        String::new()
    } else {
        format!(" Random play would get {}.", percent(by_chance))
    };
    format!("{} ({}).{random}", percent(share), interval(ends))
}

/// `9 of 12 moves are optimal: ...`, or nothing without answers.
fn accuracy_in_words(opening: &str, it: Accuracy, claim: &str) -> Option<String> {
    let share = share_in_words(it.share(), it.interval(), it.random_share());
    (it.answers > 0).then(|| {
        format!("{opening}{} of {} {claim}: {share}", grouped(it.right), grouped(it.answers))
    })
}

/// `win to loss 37, illegal 2`.
fn counts<'a>(all: impl Iterator<Item = (&'a str, &'a u64)>) -> String {
    Vec::from_iter(
        all.map(|(kind, &count)| format!("{} {}", kind.replace('_', " "), grouped(count))),
    )
    .join(", ")
}

/// A group's name, which is a user's text.
fn name_of(group: &str) -> String {
    if group.is_empty() { "(none)".into() } else { quoted(group).trim_matches('`').into() }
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

impl Sheet {
    fn text(&mut self, lines: impl IntoIterator<Item = String>) {
        self.parts.extend(Some(Vec::from_iter(lines)).filter(|it| !it.is_empty()).map(Part::Text));
    }

    fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) {
        let all = Vec::from_iter([header.map(String::from)].into_iter().chain(rows).map(Vec::from));
        self.parts.extend((all.len() > 1).then_some(Part::Table(all)));
    }

    fn answers(&mut self, report: &TableReport) {
        report.moves.iter().for_each(|card| self.card(card, OF_MOVES));
        report.values.iter().for_each(|card| self.card(card, OF_VALUES));
        report.policy.iter().for_each(|policy| self.policy(policy));
    }

    fn groups(&mut self, report: &TableReport) {
        let groups = || report.groups.iter().map(|(name, group)| (name_of(name), group));
        let row = |name: String, it: Accuracy| {
            [name, grouped(it.answers), percent(it.share()), interval(it.interval())]
        };
        let of_moves = groups().filter_map(|(name, group)| {
            let card = group.moves.as_ref()?;
            let [name, moves, share, ends] =
                row(name, card.decisive.as_ref().map_or(card.all, |it| it.all));
            let unreadable = card.by_kind.get("unreadable").copied().unwrap_or(0);
            Some([
                name,
                moves,
                share,
                ends,
                grouped(card.all.answers),
                percent(card.all.share()),
                grouped(unreadable),
            ])
        });
        let first = if self.game.is_large() { "judged" } else { "decisive" };
        self.table(
            ["group", first, "optimal", "95% interval", "all moves", "optimal", "unreadable"],
            of_moves,
        );
        let of_values = groups().filter_map(|(name, group)| {
            let card = group.values.as_ref()?;
            let [name, values, share, ends] = row(name, card.all);
            let (error, sign) = card.estimates.as_ref().map_or(("-".into(), f64::NAN), |it| {
                (format!("{:.3}", it.mean_squared_error()), it.sign.share())
            });
            Some([name, values, share, ends, error, percent(sign)])
        });
        self.table(
            ["group", "values", "right", "95% interval", "squared error", "right sign"],
            of_values,
        );
        let of_policy = groups().filter_map(|(name, group)| {
            let it = group.policy.as_ref()?.decisive.all;
            Some([name, grouped(it.positions), percent(it.share()), interval(it.interval())])
        });
        self.table(["group", "decisive", "optimal weight", "95% interval"], of_policy);
        let contrast = |it: &Contrast| {
            let ([one, other], [first, second]) =
                (it.groups.each_ref().map(|it| name_of(it)), it.only_right.map(grouped));
            let p = Some(it.p_value())
                .filter(|&p| p >= 1e-4)
                .map_or("< 0.0001".into(), |p| format!("= {p:.4}"));
            format!(
                "Of the {} positions for which both have {}, only {one} is right in {first}, and only {other} in {second}: p {p} by McNemar's exact test.",
                grouped(it.shared),
                it.answers
            )
        };
        let why_not = if report.groups.len() > MOST_CONTRASTED {
            "there are more than 32"
        } else {
            "they share no position with a move or a value"
        };
        let none = (report.contrasts.is_empty() && report.groups.len() > 1)
            .then(|| format!("The groups are not compared, since {why_not}."));
        self.text(report.contrasts.iter().map(contrast).chain(none));
        for (name, group) in groups() {
            self.parts.push(Part::Heading(name));
            self.answers(group);
        }
    }

    fn card(&mut self, card: &Scorecard, [answers, right]: Words) {
        let (claim, decisive) = (format!("{answers} are {right}"), card.decisive.as_ref());
        let estimates = card.estimates.as_ref();
        estimates.filter(|it| it.has_fractions).into_iter().for_each(|it| self.estimates(it));
        let wins = card.forced_wins.filter(|_| self.game.is_large()).map(|wins| {
            let [all, kept, missed, unknown] = [wins.positions, wins.kept, wins.missed, wins.unknown].map(grouped);
            format!("It keeps {kept} of {all} forced wins. It is proved to miss {missed}, and after {unknown} more moves no win was found.")
        });
        let among = match () {
            () if wins.is_some() => "Of those that were judged, ",
            () if decisive.is_some() => "Over all positions, ",
            () if estimates.is_some_and(|it| it.has_fractions) => "Rounded to 1, 0 or -1, ",
            () => "",
        };
        let lead = decisive.map(|it| {
            let opening = format!("{DECISIVE}, ");
            accuracy_in_words(&opening, it.all, &claim)
                .unwrap_or("In none of these positions can a legal move lose value.".into())
        });
        let kinds = card.by_kind.iter().rev().map(|(kind, count)| (kind.as_str(), count));
        let has_prose = card.read_as.keys().any(|form| !["bare", "unreadable"].contains(form));
        let lines = [
            wins,
            lead,
            accuracy_in_words(among, card.all, &claim),
            accuracy_in_words("In won positions, ", card.wins_soonest, "win soonest"),
            accuracy_in_words("In lost positions, ", card.loses_last, "lose last"),
            (!card.by_kind.is_empty()).then(|| format!("Mistakes: {}", counts(kinds))),
            has_prose.then(|| {
                format!(
                    "Read as: {}",
                    counts(card.read_as.iter().map(|(&form, count)| (form, count)))
                )
            }),
        ];
        self.text(lines.into_iter().flatten());
        estimates.filter(|it| !it.has_fractions).into_iter().for_each(|it| self.estimates(it));

        let (by_tactic, by_ply) =
            decisive.map_or((&card.by_tactic, &card.by_ply), |it| (&it.by_tactic, &it.by_ply));
        let row = |name: String, it: &Accuracy| {
            [
                name,
                grouped(it.answers),
                grouped(it.answers - it.right),
                percent(it.share()),
                interval(it.interval()),
                percent(it.random_share()),
            ]
        };
        self.text(decisive.filter(|it| it.all.answers > 0).map(|_| format!("{DECISIVE}:")));
        let header = |first| [first, answers, "mistakes", right, "95% interval", "random"];
        self.table(
            header("tactic"),
            by_tactic.iter().map(|(tactic, it)| row(tactic.name().into(), it)),
        );
        self.chart(format!("{right} {answers} by ply"), by_ply, |it| (it.share(), it.interval()));
        self.table(header("ply"), by_ply.iter().map(|(ply, it)| row(ply.to_string(), it)));
        self.mistakes(&card.worst);
    }

    fn chart<T: Copy>(
        &mut self,
        title: String,
        by_ply: &BTreeMap<usize, T>,
        share: fn(T) -> (f64, [f64; 2]),
    ) {
        let bar = |(&ply, &tally): (&usize, &T)| {
            let (share, [low, high]) = share(tally);
            (ply, [share, low, high])
        };
        self.parts.extend(
            (!by_ply.is_empty())
                .then(|| Part::SharesByPly(title, by_ply.iter().map(bar).collect())),
        );
    }

    fn estimates(&mut self, estimates: &Estimates) {
        let (numbers, error) = (grouped(estimates.answers()), estimates.mean_squared_error());
        let sign =
            accuracy_in_words("In decided positions, ", estimates.sign, "have the right sign");
        self.text(
            [format!("The mean squared error of {numbers} numbers is {error:.3}.")]
                .into_iter()
                .chain(sign),
        );
        self.parts.push(Part::Calibration(estimates.clone().into()));
        let rows = estimates.bins().map(|(number, bin)| {
            let ([from, to], [wins, draws, losses]) =
                (Estimates::range(number), bin.values.map(grouped));
            let [predicted, truth] = bin.means().map(|mean| format!("{mean:.2}"));
            [
                format!("{from:.1} to {to:.1}"),
                grouped(bin.answers()),
                predicted,
                truth,
                wins,
                draws,
                losses,
            ]
        });
        self.table(["predicted", "values", "mean", "true mean", "wins", "draws", "losses"], rows);
    }

    fn mistakes(&mut self, worst: &[Mistake]) {
        let Self { game, notation, .. } = *self;
        let columns = match game.rules().gravity {
            true => format!(" and columns from {}", notation.spell_moves(game, &[0])),
            false => String::new(),
        };
        let in_words = |mistake: &Mistake| {
            let line = mistake.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let answer = mistake.played.map_or(mistake.answer.clone(), |(cell, outcome)| {
                let worth = if mistake.has_distances {
                    outcome.to_string()
                } else {
                    outcome.value().to_string()
                };
                format!("{}, a {worth}", notation.describe(game, cell))
            });
            let truth = truth_of(mistake, game, notation);
            (
                mistake.clone(),
                format!("{line}{} is {truth}; the answer was {answer}", mistake.position),
            )
        };
        let opening = format!("The worst mistakes, with cells counted from 0{columns}:");
        self.parts.extend(
            (!worst.is_empty())
                .then(|| Part::Mistakes(opening, worst.iter().map(in_words).collect())),
        );
    }

    fn agent(&mut self, report: &AgentReport) {
        let Self { game, notation, .. } = *self;
        let rows = report.sides.iter().flat_map(|side| {
            [("perfect", side.against_perfect), ("random", side.against_random)].map(
                |(name, games)| {
                    let [wins, draws, losses] =
                        [games.wins, games.draws, games.losses].map(grouped);
                    [side.side.capital().to_string(), name.to_owned(), wins, draws, losses]
                },
            )
        });
        self.table(["as", "against", "wins", "draws", "losses"], rows);
        let broken_off: u64 = report.sides.iter().map(|side| side.against_perfect.unknown).sum();
        let unknown = (broken_off + report.unknown > 0).then(|| {
            let [games, moves] = [broken_off, report.unknown].map(grouped);
            format!("Unknown within the time for a search, and not counted here: {games} games against perfect play, and {moves} moves.")
        });
        let verdict = |SideReport { side, best_possible, verdict, .. }: &SideReport| {
            let excuse =
                if *best_possible == Some(Value::Loss) { " So is perfect play." } else { "" };
            let text = match verdict {
                Verdict::Beaten(cells, end) => {
                    let moves = notation.describe_moves(game, cells);
                    format!("the agent is beaten by the game {moves}, which ends in {end}.{excuse}")
                }
                Verdict::Unbeaten => "no game beats the agent: every line was tried.".into(),
                Verdict::Unknown if report.is_repeatable => {
                    format!("{NONE_FOUND} within the limit of positions.")
                }
                Verdict::Unknown => {
                    format!("{NONE_FOUND}, but its answers vary, so one may exist.")
                }
            };
            format!("As {}, {text}", side.capital())
        };
        let varies = report.two_answers.map(|TwoAnswers { position, cells }| {
            let [first, other] = cells.map(|cell| notation.describe(game, cell));
            format!("It gave {position} two answers: {first}, and later {other}. Only first answers count below.")
        });
        self.text(unknown.into_iter().chain(report.sides.iter().map(verdict)).chain(varies));
        self.parts.push(Part::Heading("The different positions that it was asked".into()));
        self.card(&report.moves, OF_MOVES);
    }

    fn policy(&mut self, report: &PolicyReport) {
        let in_words = |(opening, it): (String, Weights)| {
            let share = share_in_words(it.share(), it.interval(), it.random_share());
            (it.positions > 0).then(|| {
                format!(
                    "{opening} {} positions, the policy's weight on optimal moves is {share}",
                    grouped(it.positions)
                )
            })
        };
        let Breakdown { all: decisive, by_ply, by_tactic } = &report.decisive;
        let shares = [(format!("{DECISIVE}, in"), *decisive), ("Over all".into(), report.all)];
        let [illegal, masked] =
            [report.all.illegal_share(), report.all.masked_share()].map(percent);
        let masking = format!(
            "It puts {illegal} on illegal moves; with those masked, {masked} is on optimal ones."
        );
        let unreadable = (report.unreadable > 0).then(|| {
            format!("{} rows cannot be read, and count as illegal.", grouped(report.unreadable))
        });
        self.text(shares.into_iter().filter_map(in_words).chain([masking]).chain(unreadable));

        let row = |name: String, it: &Weights| {
            let [share, illegal, masked, random] =
                [it.share(), it.illegal_share(), it.masked_share(), it.random_share()].map(percent);
            [name, grouped(it.positions), share, interval(it.interval()), illegal, masked, random]
        };
        self.text((decisive.positions > 0).then(|| format!("{DECISIVE}:")));
        let header =
            |first| [first, "positions", "optimal", "95% interval", "illegal", "masked", "random"];
        self.table(
            header("tactic"),
            by_tactic.iter().map(|(tactic, it)| row(tactic.name().into(), it)),
        );
        self.chart("optimal weight by ply".into(), by_ply, |it| (it.share(), it.interval()));
        self.table(header("ply"), by_ply.iter().map(|(ply, it)| row(ply.to_string(), it)));

        let sides = || report.chances.iter().flatten();
        let rows = sides().flat_map(|side| {
            [("perfect", side.against_perfect), ("random", side.against_random)].map(
                |(name, Chances { win, draw, loss, .. })| {
                    let [win, draw, loss] = [win, draw, loss].map(|chance| format!("{chance:.6}"));
                    [side.side.capital().to_string(), name.to_owned(), win, draw, loss]
                },
            )
        });
        self.text(sides().next().map(|side| match side.games {
            None => "Its exact chances, with illegal moves masked:".into(),
            Some(games) => format!(
                "Its chances in {} games of each kind, with illegal moves masked:",
                grouped(games)
            ),
        }));
        self.table(["as", "against", "win", "draw", "loss"], rows);
        let open = Player::BOTH.into_iter().filter(|&side| report.chances[side as usize].is_none());
        self.text(open.map(|side| {
            format!(
                "As {}, it can meet positions that the table lacks, so its chances are open.",
                side.capital()
            )
        }));
    }
}
