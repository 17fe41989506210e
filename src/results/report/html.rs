//! What all our pages share: the frame, the style and the tables.

use crate::support::text::for_pages;

/// One file with everything inside it. `title` is plain text, and the others are HTML.
pub(crate) fn page(title: &str, body: &str, footer: &str) -> String {
    let (title, style, version) =
        (for_pages(title), include_str!("style.css"), env!("CARGO_PKG_VERSION"));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
{body}<footer>Exact results from kinrow {version}. Cells are numbered from 0, row by row. {footer}</footer>
</body>
</html>
"#
    )
}

/// The first row is its header, and all fields are HTML. `name` is for screen readers.
pub(crate) fn table(name: &str, rows: &[Vec<String>]) -> String {
    let row = |(number, row): (usize, &Vec<String>)| {
        let tag = if number == 0 { "th" } else { "td" };
        format!("<tr><{tag}>{}</{tag}></tr>\n", row.join(&format!("</{tag}><{tag}>")))
    };
    let rows = String::from_iter(rows.iter().enumerate().map(row));
    format!(
        "<div class=\"wide\" tabindex=\"0\"><table aria-label=\"{name}\">\n{rows}</table></div>\n"
    )
}
