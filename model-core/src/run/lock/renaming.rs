//! Finds the types, fields and variants that were renamed between two locks.

use super::change::{Change, Direction};
use super::contents::{Facts, Key, Lock};
use std::collections::{BTreeMap, BTreeSet};

/// The keys whose values have such names in them.
const NAMING: [Key; 8] = {
    use Key::{BrokenBy, Compares, Constant, Field, NotCompared, Partly, Start, Type};
    [Type, Start, Constant, Field, Compares, Partly, NotCompared, BrokenBy]
};

type Types<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

struct Renaming {
    /// The type that has the field or variant. `None` for a type itself.
    owner: Option<String>,
    from: String,
    to: String,
}

/// Says what was renamed, and gives both locks the new names, so that only other differences remain.
pub(super) fn settle(old: &mut Lock, new: &mut Lock) -> Vec<Change> {
    let renamings = find(old.facts(), new.facts());
    if renamings.is_empty() {
        return Vec::new();
    }
    let is_nested = |it: &Renaming| {
        it.owner.is_some() && !old.facts().pairs(Key::Field).contains_key(&*it.from)
    };
    let mut changes: Vec<_> = renamings.iter().map(|it| it.told(is_nested(it))).collect();
    // The digests have these names in them.
    let mut incomparable = Vec::new();
    if renamings.iter().any(|it| it.owner.is_some()) {
        incomparable.extend([Key::Behaviour, Key::Steps]);
    }
    if renamings.iter().any(is_nested) {
        incomparable.extend([Key::Field, Key::Results]);
    }
    let were_starts_same = old.facts().agree(new.facts(), &[Key::Start]);
    for lock in [&mut *old, &mut *new] {
        *lock = renamed(lock, &renamings).without(&incomparable);
    }
    let [before, after] = [&*old, &*new].map(|it| it.facts().all(Key::Start));
    // Fields are in order of name, so a renamed one may have moved.
    let may_have_moved = !incomparable.is_empty() && sorted_words(before) == sorted_words(after);
    let is_all_listed = !were_starts_same && !after.iter().any(|start| start.contains(" … "));
    if is_all_listed && (before == after || may_have_moved) {
        old.facts_mut().copy(new.facts(), &[Key::Start, Key::StartsDigest]);
    } else if !old.facts().agree(new.facts(), &[Key::StartsDigest]) && before == after {
        let text = "the initial states changed, perhaps only by the new name";
        changes.push(Change::new(Direction::NeedsReview, text));
        old.facts_mut().copy(new.facts(), &[Key::StartsDigest]);
    }
    changes
}

impl Renaming {
    fn told(&self, is_nested: bool) -> Change {
        let Self { owner, from, to } = self;
        let Some(owner) = owner else {
            return Change::new(
                Direction::Reworded,
                format!("the type `{from}` is renamed to `{to}`"),
            );
        };
        let noun = if from.starts_with(char::is_uppercase) { "variant" } else { "field" };
        let hidden = if is_nested { "behaviour" } else { "steps" };
        let text = format!(
            "the {noun} `{from}` of `{owner}` is renamed to `{to}`, so {hidden} cannot be compared"
        );
        Change::new(Direction::NeedsReview, text)
    }
}

fn find(old: &Facts, new: &Facts) -> Vec<Renaming> {
    let (old_types, new_types) = (types(old), types(new));
    let [old_names, new_names] = [&old_types, &new_types].map(|it| it.keys().copied().collect());
    let renamed = pair_up(&old_names, &new_names, |from, to| old_types[from] == new_types[to]);
    let kept = old_names.intersection(&new_names).map(|&name| (name, name));
    let (old_values, new_values) = (old.pairs(Key::Field), new.pairs(Key::Field));
    let has_values = |from: &str, to: &str| {
        old_values.get(from).is_some_and(|it| Some(it) == new_values.get(to))
    };
    let members = kept.chain(renamed.iter().copied()).flat_map(|(was, owner)| {
        let pairs = pair_up(&old_types[was], &new_types[owner], has_values);
        pairs.into_iter().map(move |pair| (Some(owner), pair))
    });
    let all = renamed.iter().map(|&pair| (None, pair)).chain(members);
    let renaming = |(owner, (from, to)): (Option<&str>, (&str, &str))| Renaming {
        owner: owner.map(str::to_owned),
        from: from.to_owned(),
        to: to.to_owned(),
    };
    all.map(renaming).collect()
}

fn types(facts: &Facts) -> Types<'_> {
    let types = facts.pairs(Key::Type).into_iter();
    types.map(|(name, lists)| (name, lists.into_iter().flat_map(words).collect())).collect()
}

/// Each name that is gone with a new one that `is_alike`, and then the last of each if one is left.
fn pair_up<'a>(
    old: &BTreeSet<&'a str>,
    new: &BTreeSet<&'a str>,
    is_alike: impl Fn(&str, &str) -> bool,
) -> Vec<(&'a str, &'a str)> {
    let (mut pairs, mut gone, mut added) = (Vec::new(), Vec::new(), Vec::from_iter(new - old));
    for &from in old.difference(new) {
        match added.iter().position(|to| is_alike(from, to)) {
            Some(position) => pairs.push((from, added.remove(position))),
            None => gone.push(from),
        }
    }
    if let (&[from], &[to]) = (&gone[..], &added[..]) {
        pairs.push((from, to));
    }
    pairs
}

fn is_between_words(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_between_words).filter(|word| !word.is_empty())
}

fn sorted_words(texts: &[String]) -> Vec<&str> {
    let mut all: Vec<_> = texts.iter().flat_map(|it| it.split([' ', ','])).collect();
    all.retain(|word| !word.is_empty());
    all.sort_unstable();
    all
}

fn renamed(lock: &Lock, renamings: &[Renaming]) -> Lock {
    let rename = |text: &str| -> String {
        let pieces = text.split_inclusive(is_between_words).flat_map(|piece| {
            let (word, rest) = piece.split_at(piece.trim_end_matches(is_between_words).len());
            [renamings.iter().find(|it| it.from == word).map_or(word, |it| &it.to), rest]
        });
        pieces.collect()
    };
    let mut lock = lock.clone();
    for facts in lock.entries.values_mut() {
        for key in NAMING {
            let values = facts.0.remove(&key).unwrap_or_default();
            facts.add_all(key, values.iter().map(|value| rename(value)));
        }
    }
    let ((part, name), facts) = lock.entries.pop_first().expect("every lock has a check");
    lock.entries.insert((part, rename(&name)), facts);
    lock
}

/// Of the types that are left, those whose names or members differ. Other facts show any effect.
pub(super) fn settle_types(old: &mut Lock, new: &Lock) -> Vec<Change> {
    let (before, after) = (types(old.facts()), types(new.facts()));
    let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let told = names.into_iter().filter_map(|&name| match (before.get(name), after.get(name)) {
        (None, _) => Some(format!("the state now holds the type `{name}`")),
        (_, None) => Some(format!("the state no longer holds the type `{name}`")),
        (old, new) => {
            (old != new).then(|| format!("the type `{name}` has other fields or variants"))
        }
    });
    let changes = told.map(|text| Change::new(Direction::Reworded, text)).collect();
    old.facts_mut().copy(new.facts(), &[Key::Type]);
    changes
}
