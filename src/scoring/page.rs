//! A report as one page, with its pictures inside it.

use std::fmt;
use std::path::Path;

use super::estimates::Estimates;
use super::sheet::{Part, Sheet};
use crate::results::report::charts::{Bars, percentages};
use crate::results::report::{diagram, html};
use crate::support::error::{Error, Result};
use crate::support::svg::{BLUE, GREY, ORANGE};
use crate::support::text::for_pages;
use crate::support::whole_file::WholeFile;
use crate::tables::writing::Output;

/// The place for the page of a [`Sheet`], as `kinrow score --out` writes it.
///
/// Create it before the scoring, to learn at once if it cannot be written. Dropping it leaves nothing.
pub struct PageFile(WholeFile);

impl PageFile {
    /// Its name must end in `.html`. A file that is there stays until [`Self::write`] replaces it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"))
        {
            let problem = format!("{} is to be a page; end its name in .html", path.display());
            return Err(Error::InvalidOptions(problem));
        }
        Output::check_place(path).and_then(|()| WholeFile::create(path)).map(Self)
    }

    /// `notes` are sentences for its end, such as those on how a table was read.
    pub fn write(self, sheet: &Sheet, notes: &[String]) -> Result<()> {
        let last = [Part::Heading("Notes".into()), Part::Text(notes.into())];
        let parts = sheet.parts.iter().chain(last.iter().filter(|_| !notes.is_empty()));
        let body = String::from_iter(parts.map(|part| of_part(part, sheet)));
        let body = format!("<p>{}</p>\n{body}", for_pages(&sheet.game.describe()));
        let footer = "A share is followed by its interval of 95%. A position is decisive if some legal move in it loses value.";
        self.0.fill(
            html::page(&format!("{}: scores against perfect play", sheet.game), &body, footer)
                .as_bytes(),
        )
    }
}

impl fmt::Debug for PageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PageFile({:?})", self.0.path())
    }
}

fn of_part(part: &Part, sheet: &Sheet) -> String {
    let figures = |figures: String| format!("<div class=\"figures\">\n{figures}</div>\n");
    let figure = |picture: String, caption: &str| {
        format!("<figure>{picture}<figcaption>{}</figcaption></figure>\n", for_pages(caption))
    };
    match part {
        Part::Heading(heading) => format!("<h2>{}</h2>\n", for_pages(heading)),
        Part::Text(lines) => {
            lines.iter().map(|line| format!("<p>{}</p>\n", for_pages(line))).collect()
        }
        Part::Table(rows) => {
            let escaped = Vec::from_iter(
                rows.iter().map(|row| Vec::from_iter(row.iter().map(|it| for_pages(it)))),
            );
            html::table(&format!("By {}", escaped[0][0]), &escaped)
        }
        Part::SharesByPly(title, shares) => {
            figures(figure(shares_by_ply(title, shares), "A ply is one stone."))
        }
        Part::Calibration(estimates) => figures(figure(
            calibration(estimates),
            "What the positions are really worth, for each range of the agent's numbers.",
        )),
        Part::Mistakes(opening, all) => {
            let of_mistake = |(mistake, line): &(super::Mistake, String)| {
                let ((answer, swapped), played) =
                    (&mistake.picture, mistake.played.map(|(cell, _)| cell));
                let shown = answer.position().swapped_if(*swapped);
                let mover = if *swapped {
                    answer.position().to_move().opponent()
                } else {
                    answer.position().to_move()
                };
                let title = format!("{} to move: {}", mover.capital(), answer.known());
                figure(
                    diagram::judged(&title, answer, (shown, played), sheet.notation),
                    &line.replacen(&mistake.position, "it", 1),
                )
            };
            let key = "Each move shows what it gives its player, and a frame marks the one that was played.";
            format!(
                "<p>{}</p>\n{}<p>{key}</p>\n",
                for_pages(opening),
                figures(all.iter().map(of_mistake).collect())
            )
        }
    }
}

fn shares_by_ply(title: &str, shares: &[(usize, [f64; 3])]) -> String {
    let boxes = |half_width: f64, ends: fn([f64; 3]) -> [f64; 2]| {
        let of_ply = |&(ply, share): &(usize, [f64; 3])| {
            let [bottom, top] = ends(share).map(|it| 100.0 * it);
            [ply as f64 - half_width, ply as f64 + half_width, bottom, top]
        };
        shares.iter().map(of_ply).collect()
    };
    let series = [
        Bars { name: "share", colour: BLUE, boxes: boxes(0.42, |[share, ..]| [0.0, share]) },
        Bars {
            name: "95% interval",
            colour: ORANGE,
            boxes: boxes(0.12, |[_, low, high]| [low, high]),
        },
    ];
    let plies = shares[0].0..shares[shares.len() - 1].0 + 1;
    percentages(title, (plies, "ply", |ply| format!("{:.0}", ply.abs())), &series)
}

fn calibration(estimates: &Estimates) -> String {
    let bins = estimates.bins().map(|(number, bin)| (number, bin.values));
    let series = Bars::stacked([("won", BLUE), ("drawn", GREY), ("lost", ORANGE)], bins);
    let middle = |bin: &f64| {
        format!("{:.1}", Estimates::range(bin.round() as usize).iter().sum::<f64>() / 2.0)
    };
    percentages(
        "true values by prediction",
        (0..estimates.calibration.len(), "predicted value", middle),
        &series,
    )
}
