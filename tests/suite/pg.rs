//! `judge pg`, against a plain search of the format's own words.

use std::collections::BTreeSet;

use fastrand::Rng;
use kinrow::PgProblem;

use crate::support::*;

/// Black is 0.
struct Problem {
    cells: usize,
    turns: Vec<usize>,
    sets: [Vec<Vec<usize>>; 2],
    initials: [Vec<usize>; 2],
    first_moves: Vec<usize>,
}

impl Problem {
    fn random(random: &mut Rng) -> Self {
        let (cells, first) = (random.usize(4..=9), random.usize(..2));
        let mut some = |most: usize, least: usize| {
            let count = random.usize(least..=most);
            random.choose_multiple(0..cells, count)
        };
        let sets = [7, 3].map(|count| Vec::from_iter((0..count).map(|_| some(4, 2))));
        let (taken, mut first_moves) = (some(3, 0), some(2, 0));
        first_moves.retain(|cell| !taken.contains(cell));
        let (black, white) = taken.split_at(random.usize(..=taken.len()));
        let turns = (first..first + random.usize(..=10)).map(|time| time % 2).collect();
        Self { cells, turns, sets, initials: [black.into(), white.into()], first_moves }
    }

    fn text(&self) -> String {
        let names = |prefix: &str, numbers: &[usize]| {
            String::from_iter(numbers.iter().map(|number| format!("{prefix}{number} "))) + "\n"
        };
        let sets = |side: usize| String::from_iter(self.sets[side].iter().map(|s| names("v", s)));
        let times = Vec::from_iter(0..self.turns.len());
        let black = Vec::from_iter(times.iter().copied().filter(|&time| self.turns[time] == 0));
        let sections = [
            ("version", "1.0\n% a comment\n".into()),
            ("blackinitials", names("v", &self.initials[0])),
            ("whiteinitials", names("v", &self.initials[1])),
            ("blackturns", names("t", &black)),
            ("times", names("t", &times)),
            ("positions", names("v", &Vec::from_iter(0..self.cells))),
            ("blackwins", sets(0)),
            ("whitewins", sets(1)),
            ("firstmoves", names("v", &self.first_moves)),
        ];
        sections.map(|(word, lines)| format!("#{word}\n{lines}")).concat()
    }

    fn black_wins(&self, held: &[Vec<usize>; 2], time: usize) -> bool {
        let holds = |side: usize| {
            self.sets[side].iter().any(|set| set.iter().all(|cell| held[side].contains(cell)))
        };
        let is_allowed = |cell: &usize| {
            !held.concat().contains(cell)
                && (time > 0 || self.first_moves.is_empty() || self.first_moves.contains(cell))
        };
        let moves = Vec::from_iter((0..self.cells).filter(is_allowed));
        if holds(0) || holds(1) || time == self.turns.len() || moves.is_empty() {
            return holds(0);
        }
        let mut results = moves.into_iter().map(|cell| {
            let mut held = held.clone();
            held[self.turns[time]].push(cell);
            self.black_wins(&held, time + 1)
        });
        if self.turns[time] == 0 { results.any(|wins| wins) } else { results.all(|wins| wins) }
    }
}

fn answer(text: &str) -> kinrow::Result<bool> {
    PgProblem::read(text.as_bytes(), "test.pg".as_ref())?.black_wins(&())
}

#[test]
fn random_problems_agree_with_a_plain_search() {
    let (mut random, mut kinds) = (Rng::with_seed(15), BTreeSet::new());
    for _ in 0..1000 {
        let mut problem = Problem::random(&mut random);
        let expected = problem.black_wins(&problem.initials, 0);
        assert_eq!(answer(&problem.text()).unwrap(), expected, "{}", problem.text());
        problem.first_moves.clear();
        let first_moves_matter = problem.black_wins(&problem.initials, 0) != expected;
        kinds.insert((expected, first_moves_matter));
    }
    assert_eq!(kinds.len(), 4);
}

const FORK: &str =
    "#times\nt1 t2 t3\n#blackturns\nt1 t3\n#positions\na b c\n#blackwins\na b\na c\n";

#[test]
fn the_command_prints_just_the_answer() {
    let judge = |text: &str| kinrow_with_input(".", "judge pg", text);
    assert_eq!(judge(&format!("\u{feff}{}", FORK.replace('\n', "\r\n"))).ok(), "true\n");
    assert_eq!(judge(&FORK.replace(" t3", "")).ok(), "false\n");
    judge(&FORK.replace("t1 t3", "t1 t2")).fails(1, "Black moves at `t1` and again at `t2`");
    kinrow_with_input(".", "judge pg --strategy mtdf", FORK).fails(2, "only `auto`");
}

#[test]
fn only_open_cells_count_towards_the_limit() {
    let more = String::from_iter((0..510).map(|number| format!(" v{number}")));
    let wide = FORK.replace("a b c", &format!("a b c{more}"));
    assert!(answer(&wide).unwrap_err().to_string().contains("513 open cells"));
    assert!(answer(&format!("{wide}#whiteinitials\nv7")).unwrap());
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (text, saying) in [
        (String::new(), "it has no #times"),
        (format!("a b\n{FORK}"), "line 1: `a b` comes before any code word"),
        (FORK.repeat(2), "line 10: #times comes a second time"),
        (FORK.replace("blackwins", "blackwin"), "line 7: `#blackwin` is not one of the code words"),
        (FORK.replace("a c", "a d"), "line 9: `d` is not one of the #positions"),
        (FORK.replace("a b c", "a b c a"), "line 6: #positions has `a` twice"),
        (FORK.replace("t1 t3", "t1 t3 t5"), "line 4: `t5` is not one of the #times"),
        (format!("{FORK}#version\n2.0"), "the version is `2.0`"),
        (format!("{FORK}#blackinitials\na\n#whiteinitials\na"), "both players begin with `a`"),
        (format!("{FORK}#blackinitials\na\n#firstmoves\na"), "#firstmoves are taken"),
        (format!("{FORK}#blackinitials a b\n#whiteinitials c\n#whitewins c"), "both players hold"),
    ] {
        let error = answer(&text).unwrap_err().to_string();
        assert!(error.contains(saying), "{saying}: {error}");
    }
}
