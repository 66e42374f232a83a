//! `cargo model diff`

use crate::Exit;
use crate::cargo::Packages;
use crate::git::Tree;
use crate::history::{self, OldLock};
use crate::output::{Output, changes_json, direction_json, reworded_json, tell};
use crate::workspace::{LockId, Workspace};
use anyhow::{Result, anyhow};
use clap::Args;
use model_core::__cli::{Change, Direction, Lock, changes, count};
use serde_json::json;
use std::collections::BTreeSet;

/// No owner of the locks is asked to review such a change, so a review cannot be what enforces it.
const LEFT_BEHIND: &str = "its crate has left the workspace, so nothing checks it. Bring the crate back, \
    or delete the lock or add a `#` comment to it, so that its owner sees this";

#[derive(Args)]
pub struct Options {
    /// What the working tree is to be merged into, such as `origin/main`
    #[arg(value_name = "REV")]
    revision: String,
    #[command(flatten)]
    packages: Packages,
}

struct Difference {
    id: LockId,
    path: String,
    /// Worst first, and at least one.
    changes: Vec<Change>,
}

pub fn run(Options { revision, packages }: &Options, output: Output) -> Result<Exit> {
    let workspace = Workspace::selected(packages)?;
    let tree = Tree::since(revision, &workspace.root)?;
    if !tree.is_merge_base {
        tell(&format!(
            "warning: git knows no commit that HEAD shares with `{revision}`, so this compares with `{revision}` itself; in a shallow clone, fetch the history"
        ));
    }
    let (old, new) = (history::locks_in(&tree, &workspace, packages)?, workspace.locks()?);
    let (mut differences, mut is_any_left_behind) = (Vec::new(), false);
    for id in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let path = match old.get(id).filter(|_| !new.contains_key(id)) {
            Some(gone) => workspace.shown(&gone.path),
            None => workspace.shown(&workspace.path_of(id)),
        };
        let lock = new.get(id).map(Result::as_ref).transpose();
        let lock = lock.map_err(|cause| anyhow!("{path} {cause}. {}", cause.cure()))?;
        let mut changes = between(old.get(id), lock);
        if lock.is_none() && old[id].is_untouched() {
            is_any_left_behind = true;
            changes[0].text = LEFT_BEHIND.to_owned();
        } else if !old.contains_key(id)
            && let Some(place) = tree.blind_spot(&workspace.path_of(id))?
        {
            let text = format!("git cannot show the earlier lock, which is {place}");
            changes = vec![Change::new(Direction::NeedsReview, text)];
        }
        if !changes.is_empty() {
            differences.push(Difference { id: id.clone(), path, changes });
        }
    }
    for folder in tree.lost_submodules().filter(|folder| folder.starts_with(&workspace.root)) {
        let (path, text) = (
            workspace.shown(folder),
            "the submodule is gone, and git cannot show which locks it had",
        );
        let id = LockId { package: path.clone(), name: "*".to_owned() };
        let changes = vec![Change::new(Direction::NeedsReview, text)];
        differences.push(Difference { id, path, changes });
    }
    differences.sort_by_key(|difference| std::cmp::Reverse(difference.changes[0].direction));
    let worst = differences.first().map(|difference| difference.changes[0].direction);

    let lock_json = |Difference { id, path, changes }: &Difference| {
        json!({
            "package": id.package,
            "name": id.name,
            "path": path,
            "direction": direction_json(changes[0].direction),
            "changes": changes_json(changes),
            "reworded": reworded_json(changes),
        })
    };
    let (reworded, changed): (Vec<_>, Vec<_>) =
        differences.iter().partition(|it| it.changes[0].is_rewording());
    let document = json!({
        "direction": worst.and_then(direction_json),
        "locks": changed.into_iter().map(lock_json).collect::<Vec<_>>(),
        "reworded": reworded.into_iter().map(lock_json).collect::<Vec<_>>(),
    });
    let exit = match worst > Some(Direction::Stronger) {
        _ if is_any_left_behind => Exit::Failure,
        true => Exit::NotStronger,
        false => Exit::Success,
    };
    Ok(output.result(exit, &markdown(revision, &differences), document))
}

fn between(old: Option<&OldLock>, new: Option<&Lock>) -> Vec<Change> {
    match (old.map(|old| &old.contents), new) {
        (Some(Ok(old)), Some(new)) => changes(old, new),
        (Some(Err(cause)), Some(_)) => {
            vec![Change::new(Direction::NeedsReview, format!("the earlier lock {cause}"))]
        }
        (Some(old), None) => {
            let gone = Change::new(Direction::Weaker, "the lock is gone");
            let rules = old.iter().flat_map(|old| changes(old, &old.without_rules()));
            [gone].into_iter().chain(rules).collect()
        }
        (None, new) => {
            let added = Change::new(Direction::Stronger, "the lock is new");
            let rules = new.into_iter().flat_map(|new| changes(&new.without_rules(), new));
            [added].into_iter().chain(rules).collect()
        }
    }
}

fn markdown(revision: &str, differences: &[Difference]) -> Vec<String> {
    let revision = code(revision);
    let Some(worst) = differences.first() else {
        return vec![
            "## Model locks: unchanged".into(),
            String::new(),
            format!("No lock differs from {revision}."),
        ];
    };
    let mut lines = vec![
        format!("## Model locks: {}", worst.changes[0].direction),
        String::new(),
        format!("{} changed since {revision}.", count(differences.len(), "lock")),
    ];
    for Difference { path, changes, .. } in differences {
        let heading = format!("### {}: {}", code(path), changes[0].direction);
        lines.extend([String::new(), heading, String::new()]);
        lines.extend(changes.iter().map(|Change { direction, text, owner }| {
            let owner = owner.as_ref().map(|owner| format!(" (owner: {})", code(owner)));
            format!("- **{direction}**: {}{}", prose(text), owner.unwrap_or_default())
        }));
    }
    lines
}

/// A code span, fenced with more backticks than the text has in a row.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Keeps `names` as code, and makes all else plain text.
fn prose(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    // With a backtick too many, or two in a row, Markdown would pair them in another way.
    let inner = pieces.get(1..pieces.len() - 1).unwrap_or_default();
    if pieces.len() % 2 == 0 || inner.iter().any(|piece| piece.is_empty()) {
        return escaped(text);
    }
    let piece = |(i, piece): (usize, &&str)| if i % 2 == 0 { escaped(piece) } else { code(piece) };
    pieces.iter().enumerate().map(piece).collect()
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if "\\`*_[]<>&|~$".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        assert_eq!(
            prose("the rule `a_b`: <!-- *x* [y](z)"),
            r"the rule `a_b`: \<!-- \*x\* \[y\](z)"
        );
        assert_eq!(prose("`a` and `<b>"), r"\`a\` and \`\<b\>");
        assert_eq!(prose("`a``<b>`"), r"\`a\`\`\<b\>\`");
        assert_eq!(code("a``b"), "``` a``b ```");
    }
}
