//! The longest forced win.
//!
//! "Longest" has three meanings, which on 4x4k3 give three numbers: 9 plies with the winner to move,
//! 10 with the loser to move, and 11 for a first move that wins slowly. The page names each.

use super::{diagram, move_names, title};
use crate::game::Value;
use crate::solved::Findings;

pub(super) fn diagram(findings: &Findings) -> String {
    let Some(win) = findings.longest_win() else {
        let title = title(findings, "the mover never has a forced win");
        return diagram::play(&title, findings.start(), &[]);
    };
    let winner = win.position.to_move().capital();
    let title = title(findings, &format!("{winner} to move and win in {}", win.line.len()));
    diagram::play(&title, win.position, &win.line)
}

pub(super) fn in_words(findings: &Findings) -> String {
    let outcomes = findings.distances().iter().map(|row| row.outcome);
    let decided = outcomes.filter(|outcome| outcome.value() != Value::Draw);
    let longest = match decided.map(|outcome| outcome.distance()).max() {
        None => return "No position is won for either side.".into(),
        Some(0) => return "Only finished positions are won: no win can be forced.".into(),
        Some(longest) => longest,
    };
    let mut text = format!("The longest forced win takes {}", plies(longest));
    match findings.longest_win() {
        Some(win) if win.line.len() == longest => text += ", with the winner to move.",
        Some(win) => {
            text += ", with the loser to move. With the winner to move, the longest takes ";
            text += &format!("{}.", plies(win.line.len()));
        }
        None => text += ", with the loser to move. The side to move never has one.",
    }
    if let Some(win) = findings.longest_win() {
        text += &format!(
            " It is played in {}. The diagram numbers those moves, and shades any deciding line.",
            move_names(win.position.game(), &win.line)
        );
    }
    let mut openings = findings.first_moves().iter().map(|first| first.outcome);
    if let Some(slow) =
        openings.find(|slow| slow.value() != Value::Draw && slow.distance() > longest)
    {
        text += &format!(" The “{slow}” among the first moves also counts that move itself.");
    }
    text
}

fn plies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}
