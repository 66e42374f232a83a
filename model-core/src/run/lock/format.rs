//! A lock's text. Any new word in it needs a new version, since a reader refuses what it does not know.

use super::contents::{Facts, Key, Lock, Part, Shape, VERSION, one_line};
use crate::report::words::{list, shortened};
use std::fmt;

const MAGIC: &str = "model-lock";
const END: &str = "end";

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# What this check checks. `cargo model accept` writes it; its owner reviews it."
        )?;
        writeln!(f, "{MAGIC} {}", self.version)?;
        for ((part, name), facts) in &self.entries {
            writeln!(f, "\n{} {name}", part.word())?;
            for (key, values) in &facts.0 {
                values.iter().try_for_each(|value| writeln!(f, "  {}: {value}", key.word()))?;
            }
        }
        writeln!(f, "\n{END}")
    }
}

/// Why some text is no lock. It displays as the rest of a sentence that starts with the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormatError {
    Conflict { line: usize },
    Newer { version: u64 },
    Damaged { line: usize, cause: String },
    Unreadable { cause: String },
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflict { line } => write!(f, "has merge-conflict marks at line {line}"),
            Self::Newer { version } => write!(
                f,
                "is of the newer version {version}, and this release reads up to version {VERSION}"
            ),
            Self::Damaged { line, cause } => write!(f, "is damaged at line {line}: {cause}"),
            Self::Unreadable { cause } => write!(f, "cannot be read: {cause}"),
        }
    }
}

impl FormatError {
    pub fn cure(&self) -> &'static str {
        match self {
            Self::Conflict { .. } => {
                "Keep either side (`git checkout --ours FILE`), then run `cargo model accept`."
            }
            Self::Newer { .. } => "Update model-core and model-cli.",
            Self::Damaged { .. } | Self::Unreadable { .. } => {
                "Restore it from version control, or delete it and run `cargo model accept`."
            }
        }
    }
}

fn damaged(line: usize, cause: impl Into<String>) -> FormatError {
    FormatError::Damaged { line, cause: cause.into() }
}

fn quoted(text: &str) -> String {
    format!("`{}`", shortened(&one_line(text), 60))
}

impl Lock {
    /// Line ends, a BOM, indentation, blank lines, `#` comments and order make no difference.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let numbered = || (1..).zip(text.lines().map(str::trim));
        let is_mark = |line: &str| {
            ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| line.starts_with(mark))
        };
        if let Some((line, _)) = numbered().find(|(_, line)| is_mark(line)) {
            return Err(FormatError::Conflict { line });
        }
        let mut lines = numbered().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let (mut last, first_line) = lines.next().ok_or_else(|| damaged(1, "it is empty"))?;
        let version = read_version(last, first_line)?;

        let (mut lock, mut current) = (Self { version, entries: Default::default() }, None);
        while let Some((number, line)) = lines.next() {
            last = number;
            if line == END {
                return match lines.next() {
                    Some((number, _)) => Err(damaged(number, "there is text after `end`")),
                    None => lock.whole().map_err(|cause| damaged(number, cause)),
                };
            }
            lock.read_line(&mut current, line).map_err(|cause| damaged(number, cause))?;
        }
        Err(damaged(last, "it is cut short, with no `end`"))
    }

    fn read_line(
        &mut self,
        current: &mut Option<(Part, String)>,
        line: &str,
    ) -> Result<(), String> {
        if let Some((word, value)) = line.split_once(':')
            && let Some(key) = Key::spelt(word.trim_end())
        {
            if self.version == 1 && key.is_new() {
                return Err(format!("`{}` is no word of version 1", key.word()));
            }
            let facts = current.as_ref().and_then(|entry| self.entries.get_mut(entry));
            let facts = facts.ok_or_else(|| format!("`{}` belongs to no entry", key.word()))?;
            return read_fact(facts, key, value.trim());
        }
        let entry = line
            .split_once(char::is_whitespace)
            .and_then(|(word, name)| Some((Part::spelt(word)?, one_line(name))))
            .ok_or_else(|| format!("{} is no line of a lock", quoted(line)))?;
        if self.entries.insert(entry.clone(), Facts::default()).is_some() {
            return Err(format!("{} is there twice", quoted(line)));
        }
        *current = Some(entry);
        Ok(())
    }

    fn whole(self) -> Result<Self, &'static str> {
        match self.entries.keys().filter(|(part, _)| *part == Part::Check).count() {
            1 if self.kind().is_empty() => Err("its `check` has no `kind`"),
            1 => Ok(self),
            _ => Err("it must have exactly one `check`"),
        }
    }
}

fn read_version(number: usize, line: &str) -> Result<u64, FormatError> {
    let version = line.strip_prefix(MAGIC).map(str::trim_start);
    match version.and_then(|version| version.parse::<u64>().ok()) {
        Some(version @ 1..=VERSION) => Ok(version),
        Some(version) if version > VERSION => Err(FormatError::Newer { version }),
        _ => Err(damaged(number, format!("expected `{MAGIC} {VERSION}`, found {}", quoted(line)))),
    }
}

fn read_fact(facts: &mut Facts, key: Key, value: &str) -> Result<(), String> {
    let (word, shape) = (key.word(), key.shape());
    let (is_fine, expected) = match shape {
        Shape::Text | Shape::Texts => (!value.is_empty(), "some text".to_owned()),
        Shape::Pairs => (value.contains(" ="), "`name = value`".to_owned()),
        Shape::Number => (
            value.parse::<u64>().is_ok_and(|number| number.to_string() == value),
            "a whole number".to_owned(),
        ),
        Shape::Digest => (
            value.len() == 16 && value.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f')),
            "16 hexadecimal digits".to_owned(),
        ),
        Shape::OneOf(words) => (words.contains(&value), format!("one of {}", list(words))),
    };
    if !is_fine {
        return Err(format!("`{word}` must be {expected}, but is {}", quoted(value)));
    }
    if facts.one(key).is_some() && !matches!(shape, Shape::Texts | Shape::Pairs) {
        return Err(format!("`{word}` is there twice"));
    }
    facts.add(key, value);
    Ok(())
}
