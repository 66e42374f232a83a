//! What a lock holds: entries, each with facts. All kinds of check share this shape.

use crate::report::words::escaped;
use std::collections::BTreeMap;

/// The version that is written.
pub(super) const VERSION: u64 = 2;

/// What a check checked, and what it assumed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lock {
    pub(super) version: u64,
    /// Sorted, so that moving code changes nothing. The first is the one `check`.
    pub(super) entries: BTreeMap<(Part, String), Facts>,
}

/// Each key's values are sorted, and there is at least one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts(pub(super) BTreeMap<Key, Vec<String>>);

/// Defines an enum whose variants are spelt in the file, and written there in this order.
macro_rules! spelt {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal => $shape:expr,)* }) => {
        spelt! { $(#[$doc])* $name { $($variant = $word,)* } }

        impl $name {
            pub fn shape(self) -> Shape {
                use Shape::*;
                match self { $(Self::$variant => $shape,)* }
            }
        }
    };
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn spelt(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.word() == word)
            }
        }
    };
}

spelt! {
    /// What an entry is about.
    Part {
        Check = "check",
        Theorem = "theorem",
        Invariant = "invariant",
        Step = "step",
        Reachable = "reachable",
        Refines = "refines",
        Eventually = "eventually",
        AlwaysEventually = "always_eventually",
        EventuallyAlways = "eventually_always",
        AlwaysReachable = "always_reachable",
        Bound = "bound",
        Terminal = "terminal",
        Fairness = "fairness",
        Action = "action",
        Driver = "driver",
    }
}

spelt! {
    /// What a fact is about.
    Key {
        Kind = "kind" => OneOf(KINDS),
        Search = "search" => OneOf(&["exhaustive", "sampled"]),
        Symmetry = "symmetry" => OneOf(&["assumed"]),
        Overlap = "overlap" => OneOf(&["pairs"]),
        OverflowChecks = "overflow checks" => OneOf(&["off"]),
        Effort = "effort" => Pairs,
        Setting = "setting" => Pairs,
        Constant = "constant" => Pairs,
        Type = "type" => Pairs,
        Starts = "initial states" => Number,
        Start = "start" => Texts,
        StartsDigest = "starts digest" => Digest,
        Sentence = "sentence" => Text,
        Reason = "reason" => Text,
        Owner = "owner" => Text,
        By = "by" => Text,
        Fair = "fair" => OneOf(&["weak", "strong"]),
        Marked = "marked" => Texts,
        Result = "result" => OneOf(&["opaque"]),
        Unused = "unused" => OneOf(&["allowed"]),
        Uninterrupted = "uninterrupted" => OneOf(&["allowed"]),
        Breach = "breach" => OneOf(&["allowed"]),
        Code = "code" => Digest,
        Form = "form" => Digest,
        Helper = "helper" => Pairs,
        Unguarded = "unguarded" => Texts,
        Value = "value" => Pairs,
        States = "states" => Number,
        Transitions = "transitions" => Number,
        Digested = "digested" => Text,
        Behaviour = "behaviour" => Digest,
        Field = "field" => Pairs,
        Results = "results" => Digest,
        Steps = "steps" => Digest,
        Covered = "covered" => Number,
        Compares = "compares" => Texts,
        Partly = "partly compared" => Texts,
        NotCompared = "not compared" => Texts,
        Inputs = "inputs" => Number,
        PremiseMet = "premise met" => Number,
        MustCatch = "must catch" => Texts,
        BrokenBy = "broken by" => Texts,
    }
}

impl Part {
    pub fn is_rule(self) -> bool {
        use Part::{Action, Bound, Check, Driver, Fairness, Terminal};
        !matches!(self, Check | Bound | Terminal | Fairness | Action | Driver)
    }
}

const KINDS: &[&str] =
    &["model", "mutation", "induction", "conformance", "theorem", "linearizability", "history"];

/// What a key's values look like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Text,
    Number,
    Digest,
    OneOf(&'static [&'static str]),
    /// Any number of lines.
    Texts,
    /// Any number of `name = value` lines.
    Pairs,
}

impl Key {
    /// Those that make up the digest of behaviour.
    pub(super) const OF_BEHAVIOUR: [Self; 5] =
        [Self::Digested, Self::Behaviour, Self::Field, Self::Results, Self::Steps];

    /// Whether a lock of version 1 is honoured whatever this says.
    pub(super) fn is_new(self) -> bool {
        use Key::{Form, NotCompared, OverflowChecks, Result, Type, Value};
        matches!(self, OverflowChecks | Type | Result | Form | Value | NotCompared)
            || Self::OF_BEHAVIOUR.contains(&self)
    }

    /// Whether only a run that got to its end knows it.
    fn is_measured(self) -> bool {
        let is_count = self.shape() == Shape::Number && self != Self::Starts;
        is_count
            || Self::OF_BEHAVIOUR.contains(&self)
            || matches!(self, Self::Search | Self::Constant | Self::BrokenBy)
            || matches!(self, Self::Compares | Self::Partly | Self::NotCompared)
    }
}

impl Facts {
    /// Empty text is no fact.
    pub fn add(&mut self, key: Key, value: impl ToString) {
        let value = one_line(&value.to_string());
        if value.is_empty() {
            return;
        }
        let values = self.0.entry(key).or_default();
        if !matches!(key.shape(), Shape::Texts | Shape::Pairs) {
            values.clear();
        }
        values.insert(values.partition_point(|known| *known <= value), value);
    }

    pub fn add_all(&mut self, key: Key, values: impl IntoIterator<Item = impl ToString>) {
        values.into_iter().for_each(|value| self.add(key, value));
    }

    /// A run that ended early may not have come to call every block of helpers.
    fn keep_uncalled_helpers(&mut self, known: &Self) {
        let name_of = |pair: &String| pair.split(" =").next().map(str::to_owned);
        let called: Vec<_> = self.all(Key::Helper).iter().map(name_of).collect();
        let uncalled = known.all(Key::Helper).iter().filter(|it| !called.contains(&name_of(it)));
        if uncalled.clone().next().is_some() {
            self.add_all(Key::Helper, uncalled);
            self.copy(known, &[Key::Form, Key::Value]);
            let own = self.all(Key::Unguarded).to_vec();
            self.add_all(
                Key::Unguarded,
                known.all(Key::Unguarded).iter().filter(|it| !own.contains(it)),
            );
        }
    }

    pub(super) fn copy(&mut self, from: &Self, keys: &[Key]) {
        self.0.retain(|key, _| !keys.contains(key));
        self.0.extend(from.0.clone().into_iter().filter(|(key, _)| keys.contains(key)));
    }

    pub(super) fn agree(&self, other: &Self, keys: &[Key]) -> bool {
        keys.iter().all(|&key| self.all(key) == other.all(key))
    }

    /// The values of a key of `name = value` lines, by name.
    pub(super) fn pairs(&self, key: Key) -> BTreeMap<&str, Vec<&str>> {
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for pair in self.all(key) {
            let (name, value) = pair.split_once(" =").unwrap_or((pair, ""));
            values.entry(name).or_default().push(value);
        }
        values
    }

    pub fn all(&self, key: Key) -> &[String] {
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, key: Key) -> Option<&str> {
        self.all(key).first().map(String::as_str)
    }
}

/// Escapes whatever could forge a line, or make one read as other than it is. Nothing undoes
/// this: locks are only compared and shown.
pub(super) fn one_line(text: &str) -> String {
    let is_hidden = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    escaped(text.trim(), |c| c.is_control() || is_hidden(c))
}

impl Lock {
    /// A lock of an exhaustive check, with no other facts yet.
    pub(crate) fn new(kind: &str, name: &str) -> Self {
        let mut lock = Self { version: VERSION, entries: BTreeMap::new() };
        lock.entry(Part::Check, name).add(Key::Kind, kind);
        lock.with(Key::Search, "exhaustive")
    }

    /// Adds a fact about the check as a whole.
    pub(crate) fn with(self, key: Key, value: impl ToString) -> Self {
        self.with_all(key, [value])
    }

    pub(crate) fn with_all(
        mut self,
        key: Key,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        self.facts_mut().add_all(key, values);
        self
    }

    /// A setting of which less is weaker. `things` is a plural, such as `walks`.
    pub(crate) fn with_effort(self, things: &str, amount: u64) -> Self {
        self.with(Key::Effort, format!("{things} = {amount}"))
    }

    /// A setting of which any change needs review, such as a seed.
    pub(crate) fn with_setting(self, name: &str, value: impl std::fmt::Display) -> Self {
        self.with(Key::Setting, format!("{name} = {value}"))
    }

    pub(crate) fn without(mut self, keys: &[Key]) -> Self {
        self.entries.values_mut().for_each(|facts| facts.0.retain(|key, _| !keys.contains(key)));
        self
    }

    /// Keeps only these parts, and the check.
    pub(crate) fn only(mut self, parts: &[Part]) -> Self {
        self.entries.retain(|(part, _), _| *part == Part::Check || parts.contains(part));
        self
    }

    /// Adds facts about the rule of this name, if the lock has it.
    pub(crate) fn add_to_rule(&mut self, rule: &str, key: Key, values: &[&str]) {
        let mut entries = self.entries.iter_mut();
        if let Some((_, facts)) = entries.find(|((part, name), _)| part.is_rule() && name == rule) {
            facts.add_all(key, values);
        }
    }

    pub(crate) fn entry(&mut self, part: Part, name: &str) -> &mut Facts {
        let name = Some(one_line(name)).filter(|name| !name.is_empty());
        self.entries.entry((part, name.unwrap_or_else(|| "_".to_owned()))).or_default()
    }

    /// The check's name, and the facts about it as a whole.
    pub(super) fn check(&self) -> Option<(&str, &Facts)> {
        let ((part, name), facts) = self.entries.first_key_value()?;
        (*part == Part::Check).then_some((name, facts))
    }

    /// The facts about the check as a whole.
    pub(super) fn facts(&self) -> &Facts {
        self.entries.values().next().expect("every lock has a check")
    }

    pub(super) fn facts_mut(&mut self) -> &mut Facts {
        self.entries.values_mut().next().expect("every lock has a check")
    }

    /// Whether accepting would make it guard more.
    pub fn is_of_version_1(&self) -> bool {
        self.version == 1
    }

    /// Without what version 1 does not guard.
    pub(super) fn as_version_1(&self) -> Self {
        let new: Vec<_> = Key::ALL.iter().copied().filter(|key| key.is_new()).collect();
        let mut lock = Self { version: 1, ..self.clone() }.without(&new);
        lock.entries.retain(|(part, _), it| *part != Part::Driver || it.one(Key::Code).is_some());
        lock
    }

    /// Such as `model` or `theorem`.
    pub fn kind(&self) -> &str {
        self.check().and_then(|(_, facts)| facts.one(Key::Kind)).unwrap_or_default()
    }

    /// Each rule's name and sentence.
    pub fn rules(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let rules = self.entries.iter().filter(|((part, _), _)| part.is_rule());
        rules.map(|((_, name), facts)| (&**name, facts.one(Key::Sentence)))
    }

    #[must_use]
    pub fn without_rules(&self) -> Self {
        let mut lock = self.clone();
        lock.entries.retain(|(part, _), _| !part.is_rule());
        lock
    }

    /// For a run that ended early, whose own figures would only add noise to a comparison.
    pub(super) fn take_measurements_from(&mut self, other: &Self) {
        for (name, facts) in &mut self.entries {
            let Some(known) = other.entries.get(name) else { continue };
            facts.0.retain(|key, _| !key.is_measured());
            facts.0.extend(known.0.clone().into_iter().filter(|(key, _)| key.is_measured()));
            if name.0 == Part::Check {
                facts.keep_uncalled_helpers(known);
            }
        }
    }
}
