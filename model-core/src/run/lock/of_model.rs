//! What a lock records of a model, its initial states and its search.

use super::contents::{Facts, Key, Lock, Part};
use crate::explore::behaviour::{Behaviour, Extent};
use crate::explore::outcome::Summary;
use crate::model::Model;
use crate::model::code::{ALL_OF_IT, Code, NamedConstant};
use crate::model::description::{Check, Description};
use crate::model::helpers::Block;
use crate::model::info::{ActionInfo, Label, ModelInfo, RuleKind};
use crate::model::real_code::value_without_code;
use crate::report::words::{count, list, shortened};
use crate::run::files::digest;
use crate::state::shape::{Shape, Survey};
use crate::state::value::Value;
use std::collections::BTreeSet;

/// Beyond these, only the digest of the initial states tells values apart.
const MAX_LISTED: usize = 8;
const WIDEST_VALUE: usize = 400;
pub(super) const WHOLE_GRAPH: &str = "the whole graph";
/// Never in a file.
const UNFINISHED: &str = "unfinished";

impl Lock {
    /// `may_be_unused` has the positions of the actions that need never be enabled.
    pub(crate) fn of_model<M: Model>(
        description: &Description<M>,
        starts: &[M],
        may_be_unused: &[usize],
    ) -> Self {
        let mut lock = Self::of_info(&description.info, may_be_unused);
        for (rule, check) in description.info.rules.iter().zip(&description.checks) {
            if let Check::Refinement(refinement) = check {
                let facts = lock.entry(Part::Refines, rule.label.name);
                add_abstract_actions(facts, &refinement.abstract_model());
            }
        }
        let lock = lock.with_helpers(&description.made.blocks());
        let types = Survey::of::<M>().names.into_iter();
        lock.with_all(Key::Type, types.map(|(ty, members)| format!("{ty} = {}", list(members))))
            .with_starts(&mut starts.iter().map(value_without_code))
    }

    /// Which action or rule calls a block is not known, so they are facts about the whole check.
    pub(super) fn with_helpers(mut self, blocks: &[&Block]) -> Self {
        for Block { name: ty, digests, .. } in blocks {
            let digests = digests.iter().map(|(name, digest)| format!("{ty}::{name} = {digest}"));
            self = self.with_all(Key::Helper, digests);
        }
        let forms =
            BTreeSet::from_iter(blocks.iter().map(|it| format!("{} {} ", it.name, it.form)));
        self.facts_mut().add_values(blocks.iter().flat_map(|it| it.constants));
        self.with_all(Key::Form, (!forms.is_empty()).then(|| digest(&String::from_iter(forms))))
            .with_all(
                Key::Unguarded,
                BTreeSet::from_iter(blocks.iter().flat_map(|it| it.unguarded)),
            )
    }

    fn of_info(info: &ModelInfo, may_be_unused: &[usize]) -> Self {
        let mut lock = Self::new("model", info.name);
        for (position, action) in info.actions.iter().enumerate() {
            let facts = lock.entry(Part::Action, action.label.name);
            add_method(facts, info, &action.label);
            facts.add_all(Key::Marked, markers(action));
            let is_opaque = action.result.is_some_and(|survey| Shape::by(survey).has_opaque);
            facts.add_all(Key::Result, is_opaque.then_some("opaque"));
            facts.add_all(Key::Fair, action.fairness.map(|it| it.word()));
            facts.add_all(Key::Unused, may_be_unused.contains(&position).then_some("allowed"));
        }
        for rule in &info.rules {
            let Some(part) = part_of(rule.kind) else { continue };
            let facts = lock.entry(part, rule.label.name);
            add_method(facts, info, &rule.label);
            facts.add(Key::Reason, rule.label.reason);
            facts.add_all(Key::Owner, rule.owner);
            facts.add_all(Key::MustCatch, rule.broken_by);
            if let RuleKind::Fairness(fairness) = rule.kind {
                facts.add(Key::Fair, fairness.word());
            }
        }
        lock
    }

    /// Neither their order nor repeats among them count.
    fn with_starts(self, starts: &mut dyn Iterator<Item = Value>) -> Self {
        let (mut digests, mut listed) = (BTreeSet::new(), Vec::new());
        for start in starts.map(text) {
            if digests.insert(digest(&start)) && listed.len() < MAX_LISTED {
                listed.push(brief(&start));
            }
        }
        self.with(Key::Starts, digests.len())
            .with_all(Key::Start, listed.iter().filter(|_| digests.len() <= MAX_LISTED))
            .with(Key::StartsDigest, digest(&digests.into_iter().collect::<String>()))
    }

    /// Adds the constants and the counts.
    pub(crate) fn with_summary(mut self, summary: &Summary) -> Self {
        for (name, values) in &summary.constants {
            let values = values.iter().take(MAX_LISTED).map(|value| brief(&text(value.clone())));
            self = self.with_all(Key::Constant, values.map(|value| format!("{name} = {value}")));
        }
        for (action, taken) in summary.info.actions.iter().zip(&summary.taken) {
            self.entry(Part::Action, action.label.name).add(Key::Transitions, taken);
        }
        self.with(Key::States, summary.states).with(Key::Transitions, summary.transitions())
    }

    /// Its actions must be those of `info`.
    pub(crate) fn with_behaviour(
        mut self,
        info: &ModelInfo,
        behaviour: Option<&Behaviour>,
    ) -> Self {
        let Some(Behaviour { extent, states, fields, results, steps }) = behaviour else {
            return self;
        };
        let (hex, mut parts) = (|sum: &u64| format!("{sum:016x}"), BTreeSet::new());
        for ((action, results), steps) in info.actions.iter().zip(results).zip(steps) {
            let facts = self.entry(Part::Action, action.label.name);
            facts.add_all(Key::Results, action.result.map(|_| hex(results)));
            facts.add(Key::Steps, hex(steps));
            parts.insert(format!(" {} {results} {steps}", action.label.name));
        }
        let extent = match extent {
            Extent::WholeGraph => WHOLE_GRAPH.to_owned(),
            Extent::SampleOfSteps => "every state and result, and a sample of the steps".to_owned(),
            Extent::Unfinished => UNFINISHED.to_owned(),
            Extent::Levels(levels) => format!("{} from the start", count(*levels, "step")),
        };
        self.with(Key::Digested, extent)
            .with(Key::Behaviour, digest(&format!("{states}{}", String::from_iter(parts))))
            .with_all(Key::Field, fields.iter().map(|(name, sum)| format!("{name} = {}", hex(sum))))
    }

    pub(crate) fn has_unfinished_digest(&self) -> bool {
        self.facts().one(Key::Digested) == Some(UNFINISHED)
    }

    /// Keeps only what single steps are judged by, so no liveness, terminal or fairness.
    pub(crate) fn step_by_step(self, kind: &str) -> Self {
        use Part::{Action, Bound, Invariant, Refines, Step};
        let lock = self.only(&[Invariant, Step, Refines, Bound, Action]);
        lock.without(&[Key::Fair, Key::MustCatch]).with(Key::Kind, kind)
    }
}

fn part_of(kind: RuleKind) -> Option<Part> {
    Some(match kind {
        RuleKind::Invariant => Part::Invariant,
        RuleKind::Step => Part::Step,
        RuleKind::Reachable => Part::Reachable,
        RuleKind::Refines => Part::Refines,
        RuleKind::Eventually => Part::Eventually,
        RuleKind::AlwaysEventually => Part::AlwaysEventually,
        RuleKind::EventuallyAlways => Part::EventuallyAlways,
        RuleKind::AlwaysReachable => Part::AlwaysReachable,
        RuleKind::Terminal => Part::Terminal,
        RuleKind::Bound => Part::Bound,
        RuleKind::Fairness(_) => Part::Fairness,
        RuleKind::View => return None,
    })
}

fn add_method(facts: &mut Facts, info: &ModelInfo, label: &Label) {
    facts.add(Key::Sentence, label.sentence);
    let Some(code) = info.code_of(label.name) else {
        return facts.add(Key::Unguarded, ALL_OF_IT);
    };
    facts.add_code(code);
}

impl Facts {
    pub fn add_code(&mut self, code: &Code) {
        self.add(Key::Code, code.digest);
        self.add(Key::Form, digest(code.form));
        self.add_all(Key::Helper, code.helpers.iter().map(|(name, it)| format!("{name} = {it}")));
        self.add_all(Key::Unguarded, code.unguarded);
        self.add_values(code.constants);
    }

    fn add_values<'a>(&mut self, constants: impl IntoIterator<Item = &'a NamedConstant>) {
        for (name, value) in constants.into_iter().filter_map(|(name, read)| Some((name, read()?)))
        {
            let (whole, mut line) = (text(value), format!("{name} = "));
            line += &brief(&whole);
            if brief(&whole) != whole {
                line += &digest(&whole);
            }
            if !self.all(Key::Value).contains(&line) {
                self.add(Key::Value, line);
            }
        }
    }
}

/// Each lets the code, or a record of it, do more.
fn markers(action: &ActionInfo) -> impl Iterator<Item = String> {
    let picked = action.picked.iter().map(|name| format!("#[picked] {name}"));
    let any = action.any.iter().map(|name| format!("#[any] {name}"));
    action.is_internal.then(|| "internal".to_owned()).into_iter().chain(picked).chain(any)
}

/// A refinement is only as strict as the actions of its abstract model.
fn add_abstract_actions(facts: &mut Facts, info: &ModelInfo) {
    let (mut helpers, mut unguarded) = (BTreeSet::new(), BTreeSet::new());
    let mut form = facts.one(Key::Form).unwrap_or_default().to_owned();
    for name in BTreeSet::from_iter(info.actions.iter().map(|action| action.label.name)) {
        form += &format!(" {name} {}", info.code_of(name).map_or("", |code| code.form));
        match info.code_of(name) {
            Some(code) => {
                facts.add_values(code.constants);
                // A hand-written part has no digest.
                let own = Some((name, code.digest)).filter(|_| !code.digest.is_empty());
                helpers.extend(code.helpers.iter().copied().chain(own));
                unguarded.extend(code.unguarded.iter().map(|&name| name.to_owned()));
            }
            None => unguarded.extend([format!("{}::{name}", info.name)]),
        }
    }
    unguarded.retain(|name| !facts.all(Key::Unguarded).contains(name));
    facts.add(Key::Form, digest(&form));
    let model = info.name;
    let internal = info.internal_actions().into_iter().map(|kind| info.actions[kind].label.name);
    facts.add_all(Key::Marked, internal.map(|name| format!("{model}::{name} internal")));
    facts.add_all(Key::Helper, helpers.iter().map(|(name, it)| format!("{model}::{name} = {it}")));
    facts.add_all(Key::Unguarded, unguarded);
}

fn brief(text: &str) -> String {
    shortened(text, WIDEST_VALUE)
}

/// With named fields in order of name, so that moving one changes nothing.
fn text(mut value: Value) -> String {
    sort_fields(&mut value);
    value.to_string()
}

fn sort_fields(value: &mut Value) {
    match value {
        Value::Tuple(items) | Value::List(items) => items.iter_mut().for_each(sort_fields),
        Value::Set(items) | Value::Bag(items) => {
            items.iter_mut().for_each(sort_fields);
            items.sort();
        }
        Value::Map(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(sort_fields);
            entries.sort();
        }
        Value::Struct(record) | Value::Variant(record) => {
            record.fields.iter_mut().for_each(|field| sort_fields(&mut field.value));
            if !record.is_positional() {
                record.fields.sort_by_key(|field| field.name);
            }
        }
        _ => {}
    }
}
