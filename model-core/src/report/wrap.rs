//! Breaks text into lines of a given width. Each line after the first is indented further.

use super::words::printable;

pub(crate) fn width_of(text: &str) -> usize {
    printable(text).chars().count()
}

/// `lead`, and then the items with commas between. A line ends between items where it can.
pub(crate) fn filled(lead: &str, items: &[String], hang: usize, width: usize) -> Vec<String> {
    let mut lines = Lines::new(lead, hang, width);
    for (i, item) in items.iter().enumerate() {
        let item = printable(item) + if i + 1 < items.len() { "," } else { "" };
        if lines.fits(&item) || (i > 0 && hang + width_of(&item) <= width) {
            lines.push(&item);
        } else {
            item.split(' ').for_each(|word| lines.push(word));
        }
    }
    lines.lines
}

/// Breaks at spaces, and inside a word that is longer than a line.
pub(crate) fn wrapped(text: &str, hang: usize, width: usize) -> Vec<String> {
    let words = text.trim_start_matches(' ');
    filled(&text[..text.len() - words.len()], &[words.to_owned()], hang, width)
}

struct Lines {
    lines: Vec<String>,
    /// Whether the last line has only its lead or its indent.
    is_fresh: bool,
    hang: usize,
    width: usize,
}

impl Lines {
    fn new(lead: &str, hang: usize, width: usize) -> Self {
        Self { lines: vec![printable(lead)], is_fresh: true, hang: hang.min(width / 2), width }
    }

    fn room(&self) -> usize {
        let used = self.lines.last().map_or(0, |line| line.chars().count());
        self.width.saturating_sub(used + usize::from(!self.is_fresh))
    }

    fn fits(&self, text: &str) -> bool {
        text.chars().count() <= self.room()
    }

    fn push(&mut self, mut text: &str) {
        if !self.fits(text) && self.hang + text.chars().count() <= self.width {
            self.break_line();
        }
        while let Some((end, _)) = text.char_indices().nth(self.room()) {
            self.append(&text[..end]);
            self.break_line();
            text = &text[end..];
        }
        self.append(text);
    }

    fn append(&mut self, text: &str) {
        let line = self.lines.last_mut().expect("there is a first line");
        if !std::mem::take(&mut self.is_fresh) {
            line.push(' ');
        }
        line.push_str(text);
    }

    fn break_line(&mut self) {
        let line = self.lines.last_mut().expect("there is a first line");
        line.truncate(line.trim_end().len());
        self.lines.push(" ".repeat(self.hang));
        self.is_fresh = true;
    }
}
