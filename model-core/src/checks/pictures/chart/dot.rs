//! A chart in Graphviz's DOT language.

use super::{Drawing, FORMAT, Health, wrapped};

const DEFAULTS: [&str; 3] = [
    r##"graph [fontname="Helvetica", fontsize=11, fontcolor="#52525b", nodesep=0.5, pad=0.2]"##,
    r##"node [fontname="Helvetica", fontsize=13, shape=box, style="rounded,filled", color="#71717a", fillcolor="#f4f4f5", margin="0.2,0.1"]"##,
    r##"edge [fontname="Helvetica", fontsize=11, color="#71717a", arrowsize=0.8]"##,
];
const DOT: &str = r##"label="", width=0.16, style=filled, color="#27272a", fillcolor="#27272a""##;
const MARKED: &str = r##", color="#c4271d", penwidth=2"##;

pub(crate) fn dot(drawing: &Drawing) -> String {
    let mut lines = Vec::from(DEFAULTS.map(str::to_owned));
    if !drawing.notes.is_empty() {
        lines.push(format!("label={}", quoted(&drawing.notes)));
    }
    if drawing.shapes.iter().any(|shape| shape.is_start) {
        lines.push(format!("start [shape=circle, {DOT}]"));
    }
    if drawing.shapes.iter().any(|shape| shape.is_end) {
        lines.push(format!("end [shape=doublecircle, {DOT}]"));
    }
    for (i, shape) in drawing.shapes.iter().enumerate() {
        let style = match shape.health {
            Health::AlwaysBroken => r##", color="#c4271d", fillcolor="#fbd5d2", penwidth=2"##,
            Health::SometimesBroken => {
                r##", color="#a86400", fillcolor="#fff0cf", penwidth=2, style="rounded,filled,dashed""##
            }
            Health::Sound if shape.is_marked => MARKED,
            Health::Sound => "",
        };
        lines.push(format!("s{i} [label={}{style}]", label(&shape.lines, &shape.warnings)));
        lines.extend(shape.is_start.then(|| format!("start -> s{i}")));
        lines.extend(shape.is_end.then(|| format!("s{i} -> end")));
    }
    for link in &drawing.links {
        let label = label(&link.lines, &link.warnings);
        let style = if link.is_marked { MARKED } else { "" };
        lines.push(format!("s{} -> s{} [label={label}{style}]", link.from, link.to));
    }
    let name = quoted(std::slice::from_ref(&drawing.title));
    format!("// {FORMAT}\ndigraph {name} {{\n    {}\n}}\n", lines.join("\n    "))
}

fn label(lines: &[String], warnings: &[String]) -> String {
    quoted(&wrapped(&[lines, warnings].concat()))
}

/// Graphviz reads `\N` and `&lt;` even inside quotes.
fn quoted(lines: &[String]) -> String {
    let escaped =
        |line: &String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escaped).collect::<Vec<_>>().join(r"\n"))
}
