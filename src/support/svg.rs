//! What all charts share: the canvas, the type, and colours that work without colour vision.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::text::for_pages;

/// Marks a chart as ours, and so as safe to replace.
pub(crate) const SIGNATURE: &str = "<!-- drawn by kinrow -->";

// Three steps of lightness, on the blue-orange axis that all common kinds of colour vision keep.
pub(crate) const BLUE: RGBColor = RGBColor(0x1b, 0x5e, 0x9e);
pub(crate) const ORANGE: RGBColor = RGBColor(0xee, 0x94, 0x33);
pub(crate) const GREY: RGBColor = RGBColor(0xdc, 0xdc, 0xdc);
pub(crate) const GRID: RGBColor = RGBColor(0xe8, 0xe8, 0xe8);

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(crate) fn label() -> TextStyle<'static> {
    ("sans-serif", 16).into()
}

/// An SVG document with a title, and whatever `paint` draws below it. The title may have several
/// lines, and is also the name that a screen reader gives.
pub(crate) fn draw(title: &str, size: (u32, u32), paint: impl FnOnce(&Area) -> Drawn) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| {
        let (mut lines, all) = (title.lines(), area.margin(8, 0, 0, 0));
        paint(&lines.try_fold(all, |rest, line| rest.titled(line, ("sans-serif", 22)))?)
    });
    drawn.and_then(|()| area.present()).expect("drawing into a string cannot fail");
    drop(area);
    let (opening, content) = svg.trim_end().split_once('>').expect("it begins with a tag");
    // Any smaller, and the labels could not be read. A page should scroll it instead.
    let least_width = size.0 * 4 / 5;
    let name = for_pages(&title.replace('\n', ": "));
    format!(
        "{opening} role=\"img\" style=\"min-width: {least_width}px\">\n\
         <title>{name}</title>{content}\n{SIGNATURE}\n"
    )
}
