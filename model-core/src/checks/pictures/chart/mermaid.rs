//! A chart as a Mermaid state diagram.

use super::{Drawing, FORMAT, Health};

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
    format!("%% {FORMAT}: {}", escaped(&drawing.title))
}

pub(crate) fn mermaid(drawing: &Drawing) -> String {
    let mut lines = vec![title_comment(drawing)];
    let mut classes = Vec::new();
    for (i, shape) in drawing.shapes.iter().enumerate() {
        lines.push(format!("state \"{}\" as s{i}", label(&shape.lines, &shape.warnings)));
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
        let label = label(&link.lines, &link.warnings);
        lines.push(format!("s{} --> s{} : {label}", link.from, link.to));
    }
    lines.extend(shapes().filter(|(_, shape)| shape.is_end).map(|(i, _)| format!("s{i} --> [*]")));
    if !drawing.notes.is_empty() {
        lines.push(format!("state \"{}\" as remarks", label(&drawing.notes, &[])));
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
        if is_plain {
            text.push(c);
        } else {
            text.push_str(&format!("#{};", u32::from(c)));
        }
    }
    // Mermaid 11 drops a backslash that comes just before a `<br>`.
    if line.ends_with('\\') { text + "#32;" } else { text }
}
