//! `report.html`: one page with everything inside it. Its charts are also files of their own.

pub(crate) mod charts;
pub(crate) mod diagram;
mod grid;
pub(crate) mod html;
mod longest;
mod opening;

pub use diagram::DiagramFile;

use super::tables::Output;
use crate::game::{Game, Player};
use crate::solved::Findings;
use crate::solved::records::Figure;
use crate::support::text::for_pages;
use crate::support::units::grouped;

pub(super) const FILES: [Output; 6] = [
    ("report.html", page),
    ("first_moves.svg", opening::first_moves),
    ("positions.svg", charts::positions),
    ("values.svg", charts::values),
    ("distances.svg", charts::distances),
    ("longest_win.svg", longest::diagram),
];

/// The game's name and its `about` are a user's text. The library that draws the charts escapes the name there.
fn page(findings: &Findings) -> String {
    let summary = findings.summary();
    let by_winner = summary.games.map(|games| {
        let [x, o, drawn] = [games.x, games.o, games.drawn].map(grouped);
        format!("X wins {x} of those games, O wins {o}, and {drawn} are drawn.")
    });
    let uncounted =
        findings.why_uncounted().map(|why| format!("The games are not counted: {why}."));
    let fields = [
        (
            "about",
            summary
                .game
                .about()
                .map(|text| format!("<p>{}</p>\n", for_pages(text)))
                .unwrap_or_default(),
        ),
        ("rules", summary.game.describe()),
        ("own_game", own_game(summary.game, summary.symmetries)),
        ("positions", grouped(summary.all.positions)),
        ("classes", grouped(summary.all.classes)),
        ("games", summary.games.map_or("uncounted".into(), |games| grouped(games.all))),
        ("games_by_winner", by_winner.or(uncounted).unwrap_or_default()),
        ("best_openings", opening::in_words(findings)),
        ("replies", opening::replies(findings)),
        ("longest_in_words", longest::in_words(findings)),
        ("first_moves", opening::first_moves(findings)),
        ("positions_chart", charts::positions(findings)),
        ("values_chart", charts::values(findings)),
        ("distances_chart", charts::distances(findings)),
        ("longest_win", longest::diagram(findings)),
        ("tables", plies_table(findings) + &wins_table(findings) + &properties_table(findings)),
    ];
    // In one pass, so that braces in a name are no field.
    let fill = |part: &str| match part.split_once("}}") {
        Some((name, rest)) => {
            let field = fields.iter().find(|(field, _)| *field == name);
            field.expect("the page has no other fields").1.clone() + rest
        }
        None => part.into(),
    };
    let body = String::from_iter(include_str!("page.html").split("{{").map(fill));
    let subject = findings.subject().replacen(&summary.game.to_string(), &summary.game.title(), 1);
    let title = format!("{subject}: {}", findings.verdict());
    html::page(&title, &body, "The tables' values are for the side to move.")
}

/// Of a picture that is also a file, and so must say which game it is about.
fn title(findings: &Findings, subject: &str) -> String {
    format!("{:.32}\n{subject}", findings.start().game().title())
}

/// Moves as the diagrams label them: `b3 and c2`, `columns 4, 4 and 5` or `cell 7`.
fn move_names(game: Game, cells: &[usize]) -> String {
    let name = |&cell: &usize| game.move_name(cell);
    let (list, plural) = match &Vec::from_iter(cells.iter().map(name))[..] {
        [others @ .., last] if !others.is_empty() => {
            (format!("{} and {last}", others.join(", ")), "s")
        }
        single => (single.concat(), ""),
    };
    match (game.has_board(), game.rules().gravity) {
        (false, _) => format!("cell{plural} {list}"),
        (true, true) => format!("column{plural} {list}"),
        (true, false) => list,
    }
}

/// What the name of a built-in game would have told.
fn own_game(game: Game, symmetries: usize) -> String {
    if game.is_built_in() {
        return String::new();
    }
    let [x, o] = Player::BOTH.map(|player| {
        let mut sets = Vec::from_iter(game.winning_sets(player));
        sets.sort_unstable();
        let name = |&cell: &usize| game.cell_name(cell);
        let spelt = sets.iter().map(|set| Vec::from_iter(set.iter().map(name)).join(", "));
        Vec::from_iter(spelt.map(|set| format!("{{{set}}}"))).join(" ")
    });
    let lists = if x == o { vec![("Both", x)] } else { vec![("X", x), ("O", o)] };
    let paragraph = |(whose, sets): (&str, String)| {
        format!("<p>{whose}: {}</p>", if sets.is_empty() { "none" } else { &sets })
    };
    let colours =
        if game.is_hexagonal() { " In the diagrams X is red, and O is green." } else { "" };
    format!(
        "\n<p>The group of symmetries has order {symmetries}.{colours}</p>\n\
         <details{}><summary>The winning sets</summary>{}</details>",
        if game.has_board() { "" } else { " open" },
        String::from_iter(lists.into_iter().map(paragraph))
    )
}

fn table<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    match Vec::from_iter([header.map(String::from)].into_iter().chain(rows).map(Vec::from)) {
        rows if rows.len() == 1 => String::new(),
        rows => format!("<h2>{title}</h2>\n{}", html::table(title, &rows)),
    }
}

fn plies_table(findings: &Findings) -> String {
    let rows = findings.plies().iter().map(|ply| {
        let [all, finished, wins, draws, losses] =
            [ply.all, ply.terminal, ply.wins, ply.draws, ply.losses].map(|count| count.positions);
        [ply.ply as u64, all, ply.all.classes, finished, wins, draws, losses].map(grouped)
    });
    let header = ["ply", "positions", "classes", "finished", "wins", "draws", "losses"];
    table("Counts by ply", header, rows)
}

fn wins_table(findings: &Findings) -> String {
    let rows = findings.longest_wins().iter().map(|win| {
        let (ply, winner) = (win.position.ply(), win.position.to_move().capital());
        [ply.to_string(), winner.into(), win.line.len().to_string(), longest::whole_game(win)]
    });
    let header = ["ply", "winner", "distance", "the game, with the win in bold"];
    table("The mover’s longest win on each ply", header, rows)
}

fn properties_table(findings: &Findings) -> String {
    let of_all_values =
        findings.properties().into_iter().flatten().filter(|it| !it.name.contains("_in_"));
    let rows = of_all_values.map(|property| {
        let value = match property.value {
            Figure::Whole(count) => grouped(count),
            Figure::Fraction(fraction) => format!("{:.6}", fraction.approximately()),
        };
        [property.name.replace('_', " "), value]
    });
    let why = findings.why_incomplete().map(|why| format!("<p>Here {why}.</p>\n"));
    table("Properties", ["property", "value"], rows) + &why.unwrap_or_default()
}
