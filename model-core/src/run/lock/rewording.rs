//! Finds the code that differs between two locks, and is known to mean the same.

use super::change::{Change, Direction, subject};
use super::contents::{Facts, Key, Lock, Part};
use super::of_model::WHOLE_GRAPH;
use std::collections::BTreeSet;

const OF_NAMES: [Key; 3] = [Key::Code, Key::Helper, Key::Unguarded];
const OF_CODE: [Key; 5] = [Key::Code, Key::Helper, Key::Unguarded, Key::Form, Key::Value];

/// Says what was reworded, and gives `old` the new wording.
pub(super) fn settle(old: &mut Lock, new: &Lock) -> Vec<Change> {
    let (has_same_graph, mut changes, mut methods) =
        (has_same_graph(old, new), Vec::new(), BTreeSet::new());
    for (entry @ (part, name), before) in &mut old.entries {
        let Some(after) = new.entries.get(entry) else { continue };
        let has_same_form = before.one(Key::Form).is_some() && before.agree(after, &[Key::Form]);
        // The graph has only a sample of the values of an `#[any]` parameter.
        let has_any = after.all(Key::Marked).iter().any(|marker| marker.starts_with("#[any]"));
        let subject = subject(*part, name);
        let (keys, text) = if has_same_form && !before.agree(after, &OF_NAMES) {
            (&OF_NAMES[..], format!("{subject} has other names for its variables"))
        } else if *part == Part::Action
            && has_same_graph
            && !has_any
            && !before.agree(after, &OF_CODE)
        {
            (&OF_CODE[..], format!("{subject} is rewritten, and the graph is the same"))
        } else {
            continue;
        };
        let helpers = [&*before, after].map(|it| it.pairs(Key::Helper).into_keys());
        methods
            .extend(helpers.into_iter().flatten().chain([&**name]).map(|it| method(it).to_owned()));
        before.copy(after, keys);
        changes.push(Change::new(Direction::Reworded, text));
    }
    for (entry, before) in &mut old.entries {
        new.entries.get(entry).inspect(|after| settle_variants(before, after, &methods));
    }
    changes
}

/// Other kinds of check take actions in states, or with arguments, that the graph may not have.
fn has_same_graph(old: &Lock, new: &Lock) -> bool {
    old.facts().one(Key::Digested) == Some(WHOLE_GRAPH)
        && old.facts().one(Key::Behaviour).is_some()
        && old.facts().agree(new.facts(), &[Key::Digested, Key::Behaviour])
        && matches!(new.kind(), "model" | "mutation" | "conformance")
}

/// The last part of `Node::vote` or `node.vote`.
fn method(path: &str) -> &str {
    path.rsplit([':', '.']).next().unwrap_or(path)
}

/// A variant is named by its code, so those of reworded `methods` need only be as many as before.
fn settle_variants(before: &mut Facts, after: &Facts, methods: &BTreeSet<String>) {
    let is_reworded = |variant: &&String| {
        variant.split_once(": ").is_some_and(|(path, _)| methods.contains(method(path)))
    };
    let (lost, kept): (Vec<_>, Vec<_>) = before.all(Key::BrokenBy).iter().partition(is_reworded);
    let gained: Vec<_> = after.all(Key::BrokenBy).iter().filter(is_reworded).collect();
    if gained.len() >= lost.len() {
        let variants: Vec<_> = kept.into_iter().chain(gained).cloned().collect();
        before.0.remove(&Key::BrokenBy);
        before.add_all(Key::BrokenBy, variants);
    }
}
