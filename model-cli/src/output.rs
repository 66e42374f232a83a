//! Prints a command's result, for people or as JSON.

use crate::Exit;
use model_core::__cli::{Change, Direction, printable};
use serde_json::{Value as Json, json};
use std::io::{Write, stderr, stdout};

/// Raised when a field goes or changes its meaning, but not when one is added.
const JSON_VERSION: u64 = 1;

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Prints `lines` or `document`. A closed pipe leaves the exit code as it is.
    pub fn result(self, exit: Exit, lines: &[String], mut document: Json) -> Exit {
        document["version"] = JSON_VERSION.into();
        document["exit_code"] = (exit as u8).into();
        let _ = match self.is_json {
            true => writeln!(stdout(), "{document:#}"),
            false => lines.iter().try_for_each(|line| writeln!(stdout(), "{}", printable(line))),
        };
        exit
    }

    pub fn error(self, error: &anyhow::Error) -> Exit {
        let message = format!("{error:#}");
        tell(&format!("error: {message}"));
        self.result(Exit::Error, &[], json!({ "error": message }))
    }
}

pub fn tell(text: &str) {
    let _ = text.lines().try_for_each(|line| writeln!(stderr(), "{}", printable(line)));
}

/// `None` for a rewording, since a reader of version 1 knows only three directions.
pub fn direction_json(direction: Direction) -> Option<&'static str> {
    match direction {
        Direction::Reworded => None,
        Direction::Stronger => Some("stronger"),
        Direction::NeedsReview => Some("needs_review"),
        Direction::Weaker => Some("weaker"),
    }
}

pub fn reworded_json(changes: &[Change]) -> Json {
    changes.iter().filter(|it| it.is_rewording()).map(|it| it.text.as_str()).collect()
}

pub fn changes_json(changes: &[Change]) -> Json {
    let json = |Change { direction, text, owner }: &Change| json!({ "direction": direction_json(*direction), "text": text, "owner": owner });
    changes.iter().filter(|it| !it.is_rewording()).map(json).collect()
}
