//! Says in words how two locks differ, and in which direction.
//!
//! A change is stronger only if it cannot turn any failing check into a passing one. So a new
//! action is not: it can hide a deadlock. Nor are more states: they may not include the old ones.

use super::change::Direction::{self, NeedsReview, Stronger, Weaker};
use super::change::{Change, subject};
use super::contents::{Facts, Key, Lock, Part};
use super::{renaming, rewording};
use crate::report::words::number;
use std::collections::{BTreeMap, BTreeSet};

/// What version 2 guards besides what version 1 does.
pub const UPGRADE: &str =
    "a digest of behaviour, the values of constants, and what conformance leaves out";

/// How a check differs from its stored lock, by the rules of that lock's version. Worst first.
pub fn changes_of_check(stored: &Lock, found: &Lock) -> Vec<Change> {
    match stored.is_of_version_1() {
        true => changes(stored, &found.as_version_1()),
        false => changes(stored, found),
    }
}

/// Worst first. There are none only if the locks say the same.
pub fn changes(old: &Lock, new: &Lock) -> Vec<Change> {
    let mut changes = if old.version == new.version {
        let (mut old, mut new) = (old.clone(), new.clone());
        let mut changes = renaming::settle(&mut old, &mut new);
        changes.extend(renaming::settle_types(&mut old, &new));
        changes.extend(rewording::settle(&mut old, &new));
        settle_consequences(&mut old, &new);
        [changes, differences(&old, &new)].concat()
    } else {
        let mut changes = differences(&old.as_version_1(), &new.as_version_1());
        if new.facts().one(Key::OverflowChecks).is_some() {
            let text = "overflow checks are off, which a lock of version 1 does not show";
            changes.push(Change::new(NeedsReview, text));
        }
        changes.push(match old.is_of_version_1() {
            true => {
                let direction = if changes.is_empty() { Stronger } else { NeedsReview };
                Change::new(
                    direction,
                    format!("the lock is now of version 2, which adds {UPGRADE}"),
                )
            }
            false => {
                Change::new(Weaker, format!("the lock is back at version 1, which lacks {UPGRADE}"))
            }
        });
        changes
    };
    changes.sort_by_key(|change| std::cmp::Reverse(change.direction));
    changes
}

/// Gives `old` the digests of `new` where a fact that says more explains why they differ.
fn settle_consequences(old: &mut Lock, new: &Lock) {
    use Key::{Behaviour, Digested, Field, Results, Steps, Transitions};
    let differs = |keys: &[Key]| !old.facts().agree(new.facts(), keys);
    let has_other_states = differs(&[Key::States, Key::StartsDigest, Digested]);
    let has_other_values = has_other_states || differs(&[Field]);
    let actions =
        |lock: &Lock| lock.entries.keys().filter(|(part, _)| *part == Part::Action).count();
    let mut is_explained = has_other_values || actions(old) != actions(new);
    for (entry, before) in old.entries.iter_mut().filter(|((part, _), _)| *part == Part::Action) {
        let Some(after) = new.entries.get(entry) else { continue };
        is_explained |= !before.agree(after, &[Transitions, Results, Steps]);
        if has_other_states || !before.agree(after, &[Transitions]) {
            before.copy(after, &[Results, Steps]);
        } else if has_other_values || !before.agree(after, &[Results]) {
            before.copy(after, &[Steps]);
        }
    }
    if has_other_states {
        old.facts_mut().copy(new.facts(), &[Field]);
    }
    if is_explained {
        old.facts_mut().copy(new.facts(), &[Behaviour]);
    }
}

fn differences(old: &Lock, new: &Lock) -> Vec<Change> {
    let mut log = Log::default();
    let none = Facts::default();
    let [(old_name, old_check), (new_name, new_check)] =
        [old, new].map(|lock| lock.check().unwrap_or(("", &none)));
    if old_name != new_name {
        log.add(NeedsReview, format!("the check is of `{new_name}`, and was of `{old_name}`"));
    }
    // Where the whole way of checking changed, one line says so for all that follows from it.
    let is_same = |key| old_check.all(key) == new_check.all(key);
    let mut ignored = Vec::new();
    if old.kind() == "model" && new.kind() == "mutation"
        || old.kind() == "mutation" && !is_same(Key::Kind)
    {
        ignored.push(Key::BrokenBy);
    }
    if old_check.one(Key::Search) == Some("exhaustive") && !is_same(Key::Search) {
        ignored.extend([Key::States, Key::Transitions, Key::Effort, Key::Setting]);
    }
    log.facts(Part::Check, "the check", old_check, new_check, &ignored);

    let entries: BTreeSet<_> = old.entries.keys().chain(new.entries.keys()).collect();
    for entry @ (part, name) in entries.into_iter().filter(|(part, _)| *part != Part::Check) {
        let subject = subject(*part, name);
        let (before, after) = (old.entries.get(entry), new.entries.get(entry));
        log.owner = before.and_then(|facts| facts.one(Key::Owner)).map(str::to_owned);
        match (before, after) {
            (Some(before), Some(after)) => log.facts(*part, &subject, before, after, &ignored),
            _ => log.entry(*part, &subject, before.or(after).unwrap_or(&none), after.is_some()),
        }
    }
    log.changes
}

#[derive(Default)]
struct Log {
    changes: Vec<Change>,
    /// Of the entry at hand.
    owner: Option<String>,
}

impl Log {
    fn add(&mut self, direction: Direction, text: String) {
        self.changes.push(Change { direction, text, owner: self.owner.clone() });
    }

    /// An entry that only one of the locks has.
    fn entry(&mut self, part: Part, subject: &str, facts: &Facts, is_new: bool) {
        let (direction, effect) = match (part, is_new) {
            (Part::Action, true) | (Part::Bound, false) => (NeedsReview, ""),
            (Part::Bound, true) => (Weaker, ", so the search stops sooner"),
            (Part::Terminal, true) => (Weaker, ", so more states may be stuck"),
            (Part::Terminal, false) => (Stronger, ", so fewer states may be stuck"),
            (Part::Fairness, true) => (Weaker, ", so more fairness is assumed"),
            (Part::Fairness, false) => (Stronger, ", so less fairness is assumed"),
            (_, true) => (Stronger, ""),
            (_, false) => (Weaker, ""),
        };
        let sentence = facts.one(Key::Sentence).map(|it| format!(": \"{it}\"")).unwrap_or_default();
        let event = if is_new { "new" } else { "gone" };
        self.add(direction, format!("{subject} is {event}{effect}{sentence}"));
    }

    fn facts(&mut self, part: Part, subject: &str, old: &Facts, new: &Facts, ignored: &[Key]) {
        if part == Part::Driver && old.one(Key::Code).is_some() != new.one(Key::Code).is_some() {
            let (direction, now) = if old.one(Key::Code).is_some() {
                (Weaker, "no longer")
            } else {
                (Stronger, "now")
            };
            return self
                .add(direction, format!("the driver is {now} guarded by `#[model(driver)]`"));
        }
        for &key in Key::ALL.iter().filter(|key| !ignored.contains(key)) {
            if old.all(key) != new.all(key) {
                self.fact(part, subject, key, old, new);
            }
        }
    }

    fn fact(&mut self, part: Part, subject: &str, key: Key, old: &Facts, new: &Facts) {
        let (before, after) = (old.one(key), new.one(key));
        let both = arrow(before, after);
        let (direction, text) = match key {
            Key::Kind => match (before, after) {
                (Some("model"), Some("mutation")) => (Stronger, "mutation now runs".to_owned()),
                (Some("mutation"), Some("model")) => (Weaker, "mutation no longer runs".to_owned()),
                _ => (Weaker, format!("it is another kind of check: {both}")),
            },
            Key::Search if before == Some("exhaustive") => {
                (Weaker, "the check only samples, and was exhaustive".to_owned())
            }
            Key::Search => (NeedsReview, format!("the search changed: {both}")),
            Key::Symmetry if after.is_some() => (Weaker, "symmetry is now assumed".to_owned()),
            Key::Symmetry => (NeedsReview, "symmetry is no longer assumed".to_owned()),
            Key::Overlap if after.is_some() => (Stronger, "calls now overlap".to_owned()),
            Key::Overlap => (Weaker, "calls no longer overlap".to_owned()),
            Key::OverflowChecks if after.is_some() => {
                (Weaker, "overflow checks are now off, so an overflow wraps unseen".to_owned())
            }
            Key::OverflowChecks => (Stronger, "overflow checks are now on".to_owned()),
            Key::Result if after.is_some() => (
                Weaker,
                format!(
                    "the result of {subject} is now opaque, so its own `==` decides what is equal"
                ),
            ),
            Key::Result => (NeedsReview, format!("the result of {subject} is no longer opaque")),
            Key::Digested => {
                let direction = if after.is_none() { Weaker } else { NeedsReview };
                (direction, format!("what the digest of behaviour covers changed: {both}"))
            }
            Key::Behaviour => (NeedsReview, "the model's behaviour changed".to_owned()),
            Key::Results => (NeedsReview, format!("{subject} now returns other results")),
            Key::Steps => (NeedsReview, format!("{subject} now leads to other states")),
            Key::Form if !old.agree(new, &[Key::Code, Key::Helper]) => return,
            Key::Unused => permission(subject, after, "go unused"),
            Key::Uninterrupted => permission(subject, after, "go uninterrupted"),
            Key::Breach => permission(subject, after, "be broken"),
            Key::Fair if after.is_some() && before != Some("strong") => {
                (Weaker, format!("more fairness is assumed of {subject}: {both}"))
            }
            Key::Fair => (Stronger, format!("less fairness is assumed of {subject}: {both}")),
            Key::Owner if after.is_none() => (Weaker, format!("{subject} has lost its owner")),
            Key::Owner => (NeedsReview, format!("the owner of {subject} changed: {both}")),
            Key::By => (NeedsReview, format!("the back end of {subject} changed: {both}")),
            Key::Sentence | Key::Reason => {
                let [before, after] = [before, after].map(Option::unwrap_or_default);
                let word = key.word();
                (
                    NeedsReview,
                    format!("the {word} of {subject} changed: \"{before}\" → \"{after}\""),
                )
            }
            Key::Code | Key::Form => (NeedsReview, format!("the code of {subject} changed")),
            Key::StartsDigest => (NeedsReview, "the initial states changed".to_owned()),
            Key::Starts | Key::States | Key::Transitions | Key::Inputs => {
                let of = if part == Part::Check { String::new() } else { format!(" of {subject}") };
                amount(&format!("{}{of}", key.word()), before, after)
            }
            Key::Covered => amount("transitions covered", before, after),
            Key::PremiseMet => {
                amount(&format!("inputs meet the premise of {subject}"), before, after)
            }
            Key::Effort
            | Key::Setting
            | Key::Constant
            | Key::Helper
            | Key::Type
            | Key::Value
            | Key::Field => {
                return self.pairs(subject, key, old, new);
            }
            Key::Start
            | Key::Marked
            | Key::Unguarded
            | Key::Compares
            | Key::Partly
            | Key::NotCompared
            | Key::MustCatch
            | Key::BrokenBy => {
                return self.items(subject, key, old, new);
            }
        };
        self.add(direction, text);
    }

    fn pairs(&mut self, subject: &str, key: Key, old: &Facts, new: &Facts) {
        let names_others = !old.agree(new, &[Key::Unguarded]);
        let (old, new) = (old.pairs(key), new.pairs(key));
        for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            if old.get(name) == new.get(name) {
                continue;
            }
            let [before, after] = [&old, &new].map(|it| it.get(name).map(|all| all.join(" or")));
            let [before, after] = [&before, &after].map(|it| it.as_deref().map(str::trim));
            let (direction, text) = match (key, before, after) {
                (Key::Effort, ..) => amount(name, before, after),
                (Key::Value, None, _) | (Key::Value, _, None) if names_others => continue,
                (Key::Value, ..) => {
                    let both = arrow(before, after);
                    (
                        NeedsReview,
                        format!("the constant `{name}`, which {subject} names, changed: {both}"),
                    )
                }
                (Key::Field, ..) => {
                    (NeedsReview, format!("the field `{name}` now takes other values"))
                }
                (Key::Helper, None, _) => (NeedsReview, format!("{subject} now uses `{name}`")),
                (Key::Helper, _, None) => {
                    (NeedsReview, format!("{subject} no longer uses the helper `{name}`"))
                }
                (Key::Helper, ..) => {
                    (NeedsReview, format!("the helper `{name}` of {subject} changed"))
                }
                _ => {
                    let (word, both) = (key.word(), arrow(before, after));
                    (NeedsReview, format!("the {word} `{name}` changed: {both}"))
                }
            };
            self.add(direction, text);
        }
    }

    fn items(&mut self, subject: &str, key: Key, old: &Facts, new: &Facts) {
        // Two variants can have one name, so repeats count.
        let mut gains = BTreeMap::<&str, isize>::new();
        old.all(key).iter().for_each(|item| *gains.entry(item).or_default() -= 1);
        new.all(key).iter().for_each(|item| *gains.entry(item).or_default() += 1);
        for (item, gain) in gains.into_iter().filter(|(_, gain)| *gain != 0) {
            let now = if gain > 0 { "now" } else { "no longer" };
            let as_it_goes = if gain > 0 { Stronger } else { Weaker };
            let (direction, text) = match key {
                Key::Compares => (as_it_goes, format!("the field `{item}` is {now} compared")),
                Key::Partly => {
                    let was_whole = gain > 0 && old.all(Key::Compares).iter().any(|it| it == item);
                    let direction = if was_whole { Weaker } else { NeedsReview };
                    (direction, format!("the field `{item}` is {now} compared only in part"))
                }
                Key::NotCompared if gain > 0 => (Weaker, format!("`{item}` is no longer compared")),
                // Its whole field may have gone.
                Key::NotCompared if !old.agree(new, &[Key::Compares]) => continue,
                Key::NotCompared => (Stronger, format!("`{item}` is now compared")),
                Key::MustCatch => {
                    (as_it_goes, format!("{subject} is {now} required to catch the bug `{item}`"))
                }
                // With the rule as it was, a new catch shows only that other code has changed.
                Key::BrokenBy => (
                    as_it_goes.max(NeedsReview),
                    format!("a variant is {now} caught by {subject}: {item}"),
                ),
                Key::Marked => {
                    let direction = if gain > 0 { Weaker } else { NeedsReview };
                    (direction, format!("{subject} is {now} marked `{item}`"))
                }
                Key::Unguarded => {
                    (NeedsReview, format!("{subject} {now} names the unguarded `{item}`"))
                }
                _ => (NeedsReview, format!("`{item}` is {now} listed as an initial state")),
            };
            self.add(direction, text);
        }
    }
}

fn permission(subject: &str, after: Option<&str>, to: &str) -> (Direction, String) {
    match after {
        Some(_) => (Weaker, format!("{subject} may now {to}")),
        None => (Stronger, format!("{subject} may no longer {to}")),
    }
}

fn arrow(before: Option<&str>, after: Option<&str>) -> String {
    format!("{} → {}", before.unwrap_or("none"), after.unwrap_or("none"))
}

fn amount(things: &str, before: Option<&str>, after: Option<&str>) -> (Direction, String) {
    let parse = |text: Option<&str>| text?.parse::<u64>().ok();
    match (parse(before), parse(after)) {
        (Some(before), Some(after)) => {
            let (direction, word) =
                if after < before { (Weaker, "fewer") } else { (NeedsReview, "more") };
            (direction, format!("{word} {things}: {} → {}", number(before), number(after)))
        }
        _ => (NeedsReview, format!("{things}: {}", arrow(before, after))),
    }
}
