//! A chart as a Mermaid state diagram.

use super::{Drawing, FORMAT, Health};
use crate::report::words::shortened;

/// Mermaid's default `maxTextSize`, in UTF-16 units. It draws an error in place of a longer chart.
pub(crate) const MAX_MERMAID_LENGTH: usize = 50_000;
/// Ever less room for a box's text, and again for its warnings: lines, and characters in each.
const BOX_SIZES: [(usize, usize); 3] = [(5, 80), (2, 40), (1, 16)];
/// Parts two characters, and cannot be seen.
pub(crate) const WORD_JOINER: &str = "#8288;";

const STYLES: [(&str, &str); 4] = [
    ("always", "fill:#fbd5d2,stroke:#c4271d,stroke-width:2px,color:#5c0f0a"),
    (
        "sometimes",
        "fill:#fff0cf,stroke:#a86400,stroke-width:2px,stroke-dasharray:5 3,color:#4a2c00",
    ),
    ("marked", "stroke:#c4271d,stroke-width:2px"),
    ("remark", "fill:#f4f4f5,stroke:#d4d4d8,color:#3f3f46"),
];

/// The line by which a chart is found again in a Markdown file.
pub(crate) fn title_comment(drawing: &Drawing) -> String {
    format!("%% {FORMAT}: {}", escaped(&drawing.title).replace(WORD_JOINER, ""))
}

/// Leaves out text until Mermaid would draw the chart, and says so in it.
pub(crate) fn mermaid(mut drawing: Drawing) -> String {
    let fits = |chart: &String| chart.encode_utf16().count() <= MAX_MERMAID_LENGTH;
    let mut chart = whole(&drawing, box_label);
    if fits(&chart) {
        return chart;
    }
    drawing.links.iter_mut().for_each(|link| link.lines.clear());
    drawing.notes.push(
        "The chart is too long for Mermaid, so the arrows' sentences are left out.".to_owned(),
    );
    chart = whole(&drawing, box_label);
    drawing.links.iter_mut().for_each(|link| link.warnings.clear());
    drawing.notes.push("So are their marks, and the boxes are cut short.".to_owned());
    for (height, width) in BOX_SIZES {
        if fits(&chart) {
            break;
        }
        for lines in drawing.shapes.iter_mut().flat_map(|it| [&mut it.lines, &mut it.warnings]) {
            *lines = lines.iter().take(height).map(|line| shortened(line, width)).collect();
        }
        chart = whole(&drawing, box_label);
    }
    chart
}

/// The chart as version 0.1.0 wrote it, which Mermaid may draw wrongly.
pub(crate) fn released_mermaid(drawing: Drawing) -> String {
    whole(&drawing, label).replace(WORD_JOINER, "")
}

fn whole(drawing: &Drawing, box_label: fn(&[String], &[String]) -> String) -> String {
    let mut lines = vec![title_comment(drawing)];
    let mut classes = Vec::new();
    for (i, shape) in drawing.shapes.iter().enumerate() {
        lines.push(format!("state \"{}\" as s{i}", box_label(&shape.lines, &shape.warnings)));
        match shape.health {
            Health::Sound if shape.is_marked => classes.push((format!("s{i}"), "marked")),
            Health::Sound => {}
            health => classes.push((format!("s{i}"), health.class())),
        }
    }
    let shapes = || drawing.shapes.iter().enumerate();
    lines
        .extend(shapes().filter(|(_, shape)| shape.is_start).map(|(i, _)| format!("[*] --> s{i}")));
    for link in &drawing.links {
        let arrow = format!("s{} --> s{}", link.from, link.to);
        lines.push(match link.lines.is_empty() && link.warnings.is_empty() {
            true => arrow,
            false => format!("{arrow} : {}", label(&link.lines, &link.warnings)),
        });
    }
    lines.extend(shapes().filter(|(_, shape)| shape.is_end).map(|(i, _)| format!("s{i} --> [*]")));
    if !drawing.notes.is_empty() {
        lines.push(format!("state \"{}\" as remarks", box_label(&drawing.notes, &[])));
        classes.push(("remarks".to_owned(), "remark"));
    }
    for (class, style) in STYLES {
        let members = classes.iter().filter(|(_, known)| *known == class);
        let members: Vec<_> = members.map(|(id, _)| id.as_str()).collect();
        if !members.is_empty() {
            lines.push(format!("classDef {class} {style}"));
            lines.push(format!("class {} {class}", members.join(",")));
        }
    }
    format!("stateDiagram-v2\n    {}\n", lines.join("\n    "))
}

/// Where a box's label has a tag, such as `<br>`, Mermaid 11 decodes its entities before it reads
/// it as Markdown. So lines that would then be more than text are parted by real line breaks.
fn box_label(lines: &[String], warnings: &[String]) -> String {
    let all: Vec<_> = lines.iter().chain(warnings).collect();
    if all.len() < 2 || !(opens_block(all[0]) || all.iter().any(|line| has_markup(line))) {
        return label(lines, warnings);
    }
    let row = |line: &String| match escaped(line) {
        // An empty line would end the paragraph, and `direction` would read on into the next.
        row if row.is_empty() || row.to_lowercase().ends_with("direction") => row + "#160;",
        row => row,
    };
    all.into_iter().map(row).collect::<Vec<_>>().join("\n    ")
}

/// Whether the line may start a heading, a list, a rule, a code block or a link's definition.
fn opens_block(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(['#', '-', '+', '[', ' ']) || after_number.starts_with(['.', ')'])
}

/// Whether the line may have emphasis, code, an escape, a link, a formula or an icon.
fn has_markup(line: &str) -> bool {
    let is_in_word = |(at, _): (usize, _)| {
        line[..at].ends_with(char::is_alphanumeric)
            && line[at + 1..].starts_with(char::is_alphanumeric)
    };
    line.contains(['*', '`', '~', '\\', '@'])
        || ["](", "://", "www.", "$$", ":fa-"].iter().any(|mark| line.contains(mark))
        || !line.match_indices('_').all(is_in_word)
}

fn label(lines: &[String], warnings: &[String]) -> String {
    let lines: Vec<_> = lines.iter().chain(warnings).map(|line| escaped(line)).collect();
    let label = lines.join("<br>");
    // An empty label is a syntax error.
    if label.is_empty() { "#160;".to_owned() } else { label }
}

/// Writes as an entity whatever Mermaid, Markdown or HTML could read as more than text.
fn escaped(line: &str) -> String {
    let chars: Vec<_> = line.chars().collect();
    let is_word =
        |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let mut text = String::new();
    for (i, &c) in chars.iter().enumerate() {
        let is_plain = match c {
            // `direction LR` is a statement anywhere in a line.
            ' ' => i > 0 && i + 1 < chars.len() && !text.to_lowercase().ends_with("direction"),
            '_' | '-' => is_word(i.checked_sub(1)) && is_word(Some(i + 1)),
            // These can open a list, or make a link.
            '.' | ')' | '+' | '=' => {
                !(text.chars().all(|c| c.is_ascii_digit()) || text.ends_with("www"))
            }
            ',' | '(' | '?' | '!' | '\'' | '/' => true,
            // Mermaid spells entities with these while it parses.
            '\u{fb02}' | '°' | '¶' => false,
            _ => !(c.is_ascii_punctuation() || c.is_whitespace()),
        };
        // Mermaid decodes its spelling of an entity once more in the finished drawing.
        if let ['\u{fb02}', '°'] | ['¶', 'ß'] = chars[i.saturating_sub(1)..=i] {
            text.push_str(WORD_JOINER);
        }
        if is_plain {
            text.push(c);
        } else {
            text.push_str(&format!("#{};", u32::from(c)));
        }
    }
    // Mermaid 11 drops a backslash that comes just before a `<br>`.
    if line.ends_with('\\') { text + "#32;" } else { text }
}
