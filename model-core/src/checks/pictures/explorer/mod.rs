//! The explorer: one page that holds its styles, its scripts and the surveyed states.

mod data;
mod values;

use crate::checks::pictures::survey::Survey;

const PAGE: &str = include_str!("page.html");
const STYLES: &str =
    concat!(include_str!("page.css"), include_str!("diagrams.css"), include_str!("narrow.css"));
const LAYOUT_LIBRARY: &str =
    concat!("/*\n", include_str!("vendor/LICENSE"), "*/\n", include_str!("vendor/dagre.min.js"));
const SCRIPTS: &str = concat!(
    include_str!("elements.js"),
    include_str!("values.js"),
    include_str!("run.js"),
    include_str!("effects.js"),
    include_str!("tree.js"),
    include_str!("panels.js"),
    include_str!("rules.js"),
    include_str!("viewport.js"),
    include_str!("chart.js"),
    include_str!("nearby.js"),
    include_str!("sequence.js"),
    include_str!("diagrams.js"),
    include_str!("main.js"),
);

/// The page opens on `view`, and has the text `report` beside its diagrams.
pub(crate) fn html(survey: &Survey, view: Option<usize>, report: &str) -> String {
    // Without a `<`, no text can end the script element that holds it.
    let data = data::data(survey, view, report).to_string().replace('<', r"\u003c");
    let slots = [
        ("/* styles */", STYLES),
        ("/* data */", &data),
        ("/* layout library */", LAYOUT_LIBRARY),
        ("/* scripts */", SCRIPTS),
    ];
    let (mut page, mut rest) = (String::new(), PAGE);
    for (slot, content) in slots {
        let (before, after) = rest.split_once(slot).expect("the page has its slots in this order");
        page.extend([before, content]);
        rest = after;
    }
    page + rest
}
