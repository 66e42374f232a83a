//! Numbers, lists and users' text, as every report spells them.

use std::fmt::Display;
use std::time::Duration;

/// `1,745,408`
pub(crate) fn number(n: u64) -> String {
    let digits = n.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 state`, `729 states`
pub(crate) fn count(n: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(n), if n == 1 { "" } else { "s" })
}

pub(crate) fn bytes(n: u64) -> String {
    match n {
        0..0x400 => count(n, "byte"),
        0x400..0x10_0000 => format!("{} KiB", number(n >> 10)),
        _ => format!("{} MiB", number(n >> 20)),
    }
}

pub(crate) fn duration(time: Duration) -> String {
    match time.subsec_millis() {
        _ if time.as_secs() == 0 => format!("{} ms", time.as_millis()),
        0 => format!("{} s", time.as_secs()),
        _ => format!("{:.1} s", time.as_secs_f64()),
    }
}

/// `a, b, c`
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Escapes control characters, so that text can neither steer a terminal nor forge a line.
pub fn printable(text: &str) -> String {
    escaped(text, char::is_control)
}

pub(crate) fn escaped(text: &str, is_unsafe: impl Fn(char) -> bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Cuts the middle out of text that is longer than `limit` characters.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let head: String = text.chars().take(limit / 2).collect();
    let tail: String = text.chars().skip(length - limit / 2).collect();
    format!("{head} … {tail}")
}

/// Pads cells into columns, `gap` apart. One that is wider than `widest` pushes only its own row
/// out of line.
pub fn aligned(rows: &[impl AsRef<[String]>], gap: usize, widest: usize) -> Vec<String> {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row.as_ref()[column].chars().count());
        widths.filter(|&width| width <= widest).max().unwrap_or_default()
    };
    let widths: Vec<_> = (0..rows.first().map_or(0, |row| row.as_ref().len())).map(width).collect();
    let line = |row: &[String]| {
        let cells =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}{:gap$}", ""));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(|row| line(row.as_ref())).collect()
}
