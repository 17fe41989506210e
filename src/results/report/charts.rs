//! The report's charts of counts.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::prelude::*;

use super::title;
use crate::game::Player;
use crate::solved::Findings;
use crate::solved::records::Count;
use crate::support::svg::{self, Area, BLUE, Drawn, GREY, ORANGE};
use crate::support::units::abbreviated;

/// Narrow enough for a phone, and for a column of a paper.
const SIZE: (u32, u32) = (400, 360);
const LABEL: (&str, u32) = ("sans-serif", 18);

/// A series of bars: each has its left and right edge, its bottom and its top.
pub(crate) struct Bars {
    pub name: &'static str,
    pub colour: RGBColor,
    pub boxes: Vec<[f64; 4]>,
}

impl Bars {
    /// At each place, the shares of three counts on top of one another.
    pub fn stacked(
        kinds: [(&'static str, RGBColor); 3],
        counts: impl Iterator<Item = (usize, [u64; 3])>,
    ) -> [Self; 3] {
        let mut series = kinds.map(|(name, colour)| Self { name, colour, boxes: Vec::new() });
        for (place, counts) in counts {
            let (x, mut top, all) = (place as f64, 0.0, counts.iter().sum::<u64>());
            for (bars, count) in series.iter_mut().zip(counts) {
                let share = 100.0 * count as f64 / all as f64;
                bars.boxes.extend((share > 0.0).then_some([x - 0.42, x + 0.42, top, top + share]));
                top += share;
            }
        }
        series
    }
}

/// The whole numbers that have bars, what they are, and the label of each.
type Places = (Range<usize>, &'static str, fn(&f64) -> String);

fn whole(number: &f64) -> String {
    format!("{:.0}", number.abs())
}

/// A chart of shares of positions.
pub(crate) fn percentages(title: &str, x: Places, series: &[Bars]) -> String {
    let axes = Axes { x, y: Scale::Percent, y_name: "share of positions (%)" };
    svg::draw(title, SIZE, |area| draw(area, axes, series))
}

struct Axes {
    x: Places,
    y: Scale,
    y_name: &'static str,
}

#[derive(Clone, Copy)]
enum Scale {
    Percent,
    /// The bars' heights are logarithms, so that only powers of ten get a label.
    PowersOfTen,
}

pub(super) fn positions(findings: &Findings) -> String {
    let side_by_side = |name, colour, offset, count: fn(Count) -> u64| {
        let boxes =
            findings.plies().iter().map(|ply| half_bar(ply.ply, offset, count(ply.all))).collect();
        Bars { name, colour, boxes }
    };
    let series = [
        side_by_side("positions", BLUE, -0.4, |count| count.positions),
        side_by_side("classes", ORANGE, 0.0, |count| count.classes),
    ];
    let axes = Axes {
        x: (plies(findings), "ply", whole),
        y: Scale::PowersOfTen,
        y_name: "count (logarithmic)",
    };
    svg::draw(&title(findings, "positions by ply"), SIZE, |area| draw(area, axes, &series))
}

pub(super) fn values(findings: &Findings) -> String {
    let counts = findings.plies().iter().map(|ply| {
        let counts = match findings.start().game().mover_at(ply.ply) {
            Player::X => [ply.wins, ply.draws, ply.losses],
            Player::O => [ply.losses, ply.draws, ply.wins],
        };
        (ply.ply, counts.map(|count| count.positions))
    });
    let series = Bars::stacked([("X wins", BLUE), ("draw", GREY), ("O wins", ORANGE)], counts);
    percentages(&title(findings, "values by ply"), (plies(findings), "ply", whole), &series)
}

pub(super) fn distances(findings: &Findings) -> String {
    let mut won = BTreeMap::<(Player, usize), u64>::new();
    for row in findings.distances() {
        if let Some(winner) = row.outcome.value().winner(findings.start().game().mover_at(row.ply))
        {
            *won.entry((winner, row.outcome.distance())).or_default() += row.count.positions;
        }
    }
    let side_by_side = |name, colour, offset, player| {
        let own = won.iter().filter(|((winner, _), _)| *winner == player);
        Bars {
            name,
            colour,
            boxes: own.map(|(&(_, distance), &count)| half_bar(distance, offset, count)).collect(),
        }
    };
    let series = [
        side_by_side("X wins", BLUE, -0.4, Player::X),
        side_by_side("O wins", ORANGE, 0.0, Player::O),
    ];
    let x = 0..won.keys().map(|&(_, distance)| distance + 1).max().unwrap_or(1);
    let axes = Axes {
        x: (x, "distance (plies)", whole),
        y: Scale::PowersOfTen,
        y_name: "positions (logarithmic)",
    };
    svg::draw(&title(findings, "won positions by distance"), SIZE, |area| draw(area, axes, &series))
}

/// Below the logarithm of one, so that a count of one still has a bar.
const FLOOR: f64 = -0.3;

fn half_bar(x: usize, offset: f64, count: u64) -> [f64; 4] {
    [x as f64 + offset, x as f64 + offset + 0.4, FLOOR, (count as f64).log10()]
}

fn plies(findings: &Findings) -> Range<usize> {
    findings.start().ply()..findings.start().ply() + findings.plies().len()
}

fn draw(area: &Area, axes: Axes, series: &[Bars]) -> Drawn {
    let (legend, plot) = area.split_vertically(22);
    for (left, bars) in (72..).step_by(105).zip(series) {
        legend.draw(&Rectangle::new([(left, 4), (left + 14, 18)], bars.colour.filled()))?;
        legend.draw(&Text::new(bars.name, (left + 20, 5), LABEL))?;
    }
    let tops = series.iter().flat_map(|bars| &bars.boxes).map(|&[.., top]| top);
    // An axis gets at most as many labels as it has whole numbers, so that none is a fraction.
    let (y, y_labels, y_label): (_, _, fn(&f64) -> String) = match axes.y {
        Scale::Percent => (0.0..100.0, 6, |share| format!("{share}")),
        Scale::PowersOfTen => {
            let top = tops.fold(1.0, f64::max).ceil();
            (FLOOR..top, 8.min(top as usize + 1), |&power| abbreviated(10_f64.powf(power).round()))
        }
    };
    let (places, x_name, x_label) = axes.x;
    let x = places.start as f64 - 0.6..places.end as f64 - 0.4;
    let mut chart = ChartBuilder::on(&plot)
        .margin(10)
        .x_label_area_size(42)
        .y_label_area_size(62)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(svg::GRID)
        .label_style(LABEL)
        .x_labels(places.len().min(11))
        .y_labels(y_labels)
        .x_label_formatter(&x_label)
        .y_label_formatter(&y_label)
        .x_desc(x_name)
        .y_desc(axes.y_name)
        .draw()?;
    for bars in series {
        let rectangle = |&[left, right, bottom, top]: &[f64; 4]| {
            Rectangle::new([(left, bottom), (right, top)], bars.colour.filled())
        };
        chart.draw_series(bars.boxes.iter().map(rectangle))?;
    }
    Ok(())
}
