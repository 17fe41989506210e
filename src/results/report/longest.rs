//! The longest forced win.
//!
//! "Longest" has three meanings, which on 4x4k3 give three numbers: 9 plies with the winner to move,
//! 10 with the loser to move, and 11 for a first move that wins slowly. The page names each.

use super::{diagram, title};
use crate::game::Value;
use crate::solved::Findings;
use crate::solved::records::LongestWin;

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
            " {} wins it in this game, which the explorer and <code>kinrow probe</code> take as it \
             stands: {}. The win is in bold. The diagram numbers its moves, and shades any deciding line.",
            win.position.to_move().capital(),
            whole_game(win)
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

/// As HTML. Where no order of the earlier moves is found, their position stands for them.
pub(super) fn whole_game(win: &LongestWin) -> String {
    let game = win.position.game();
    // With layers or a set-up, a list of columns could also be one of cells.
    let takes_columns = game.rules().gravity && game.layers() == 1 && game.is_built_in();
    let name = |&cell: &usize| match takes_columns {
        true => game.move_name(cell),
        false => game.cell_name(cell),
    };
    let gap = if takes_columns && game.columns() < 10 { "" } else { " " };
    let spell = |cells: &[usize]| Vec::from_iter(cells.iter().map(name)).join(gap);
    let line = spell(&win.line);
    match win.position.history(0) {
        Ok(earlier) if earlier.is_empty() => format!("<code><strong>{line}</strong></code>"),
        Ok(earlier) => format!("<code>{}{gap}<strong>{line}</strong></code>", spell(&earlier)),
        Err(_) => {
            format!("<code>{}</code>, then <code><strong>{line}</strong></code>", win.position)
        }
    }
}

fn plies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}
