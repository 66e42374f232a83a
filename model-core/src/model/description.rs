//! A model's rules, with the code that checks them.

use super::Model;
use super::cases::{Cases, Instances, Probe};
use super::code::Code;
use super::helpers::Mark;
use super::info::{ActionInfo, Label, ModelInfo, Reads, RuleInfo, RuleKind};
use super::parts::left_out::Locate;
use super::parts::unchecked;
use super::refinement::Refinement;
use super::source::Source;
use crate::state::Codec;
use std::fmt;
use std::sync::Arc;

type StateCheck<M> = dyn Fn(&M, &mut Probe) -> bool;
type StepCheck<M> =
    dyn Fn(&M, &M, &<M as Model>::Action, &<M as Model>::Output, &mut Probe) -> bool;
type AddInstances<M> = dyn Fn(&M, &mut Instances<M>);
type GroupOfStep<M> = dyn Fn(&M, &<M as Model>::Action, &mut Cases) -> Option<usize>;

#[doc(hidden)]
pub enum Check<M: Model> {
    State(Box<StateCheck<M>>),
    Step(Box<StepCheck<M>>),
    Refinement(Box<dyn Refinement<M>>),
    /// Adds the instances that apply to runs from an initial state.
    Liveness(Box<AddInstances<M>>),
    /// Numbers the group of a step.
    Fairness(Box<GroupOfStep<M>>),
    View(Box<dyn Fn(&M) -> String>),
}

/// The name, actions and rules of a [`Model`] that is implemented by hand.
///
/// Each rule means what its marker does under [`#[model]`](macro@crate::model). Its `name` is for
/// assertions and its `sentence` for reports.
#[must_use]
pub struct Description<M: Model> {
    pub(crate) info: Arc<ModelInfo>,
    /// One for each of `info.rules`.
    pub(crate) checks: Vec<Check<M>>,
    /// One for each of `info.parts`.
    pub(crate) locators: Vec<Locate<M>>,
    /// `+`, as the user's crate compiles it.
    pub(crate) add: fn(u8, u8) -> u8,
    /// When it was made. The helpers that are called from then on are its check's.
    pub(crate) made: Mark,
}

impl<M: Model> Description<M> {
    /// A description with no actions and no rules.
    pub fn new(name: &'static str) -> Self {
        // Unlike a `+` here, this method takes its overflow checks from the crate that uses it.
        assemble(name, Vec::new(), Vec::new(), std::ops::Add::add)
    }

    /// Names the next variant of [`Model::Action`]. `{field}` in the sentence is filled in.
    #[track_caller]
    pub fn action(mut self, name: &'static str, sentence: &'static str) -> Self {
        let action = ActionInfo {
            label: label(name, sentence),
            guards: &[],
            fairness: None,
            is_internal: false,
            picked: &[],
            any: &[],
            result: (size_of::<M::Output>() > 0).then_some(M::Output::survey),
        };
        Arc::make_mut(&mut self.info).actions.push(action);
        self
    }

    /// A rule that is true in every state.
    #[track_caller]
    pub fn invariant(
        self,
        name: &'static str,
        sentence: &'static str,
        holds: impl Fn(&M) -> bool + 'static,
    ) -> Self {
        self.state_rule(RuleKind::Invariant, label(name, sentence), holds)
    }

    /// A rule that is true of every step, given the states before and after, and the action.
    #[track_caller]
    pub fn step(
        self,
        name: &'static str,
        sentence: &'static str,
        holds: impl Fn(&M, &M, &M::Action) -> bool + 'static,
    ) -> Self {
        let check =
            Check::Step(Box::new(move |state, next, action, _, _| holds(state, next, action)));
        self.rule(RuleKind::Step, label(name, sentence), check)
    }

    /// A rule that is true in some state.
    #[track_caller]
    pub fn reachable(
        self,
        name: &'static str,
        sentence: &'static str,
        holds: impl Fn(&M) -> bool + 'static,
    ) -> Self {
        self.state_rule(RuleKind::Reachable, label(name, sentence), holds)
    }

    /// The states in which stopping is intended.
    #[track_caller]
    pub fn terminal(self, name: &'static str, is_end: impl Fn(&M) -> bool + 'static) -> Self {
        self.state_rule(RuleKind::Terminal, label(name, ""), is_end)
    }

    /// The states that the search counts and expands.
    #[track_caller]
    pub fn bound(
        self,
        name: &'static str,
        sentence: &'static str,
        is_inside: impl Fn(&M) -> bool + 'static,
    ) -> Self {
        self.state_rule(RuleKind::Bound, label(name, sentence), is_inside)
    }

    fn state_rule(self, kind: RuleKind, label: Label, test: impl Fn(&M) -> bool + 'static) -> Self {
        self.rule(kind, label, Check::State(Box::new(move |state, _| test(state))))
    }

    fn rule(mut self, kind: RuleKind, label: Label, check: Check<M>) -> Self {
        let rules = &mut Arc::make_mut(&mut self.info).rules;
        let is_taken = matches!(label.name, "deadlock" | "panic")
            || rules.iter().any(|rule| rule.label.name == label.name);
        assert!(!is_taken, "the name {:?} is taken; give this rule another", label.name);
        let reads = Reads { fields: None, output: false };
        rules.push(RuleInfo {
            label,
            kind,
            premise: None,
            owner: None,
            broken_by: &[],
            reads,
            body: "",
        });
        self.checks.push(check);
        self
    }

    /// Drops the other rules.
    pub(crate) fn with_only(mut self, kind: RuleKind) -> Self {
        let rules = &mut Arc::make_mut(&mut self.info).rules;
        let mut kinds = rules.iter().map(|rule| rule.kind);
        self.checks.retain(|_| kinds.next() == Some(kind));
        rules.retain(|rule| rule.kind == kind);
        self
    }

    /// `M`'s description, once it is known to fit `M::Action`.
    pub(crate) fn of_model() -> Self {
        let mut description = M::describe();
        let (named, variants) = (description.info.actions.len(), M::Action::VARIANT_COUNT);
        assert!(
            named == variants,
            "the description of {} names {named} actions, but its `Action` has {variants} variants; \
             call `Description::action` once for each variant, in order",
            description.info.name,
        );
        let info = Arc::make_mut(&mut description.info);
        info.unchecked = unchecked::fields::<M>(&info.parts);
        description
    }
}

impl<M: Model> fmt::Debug for Description<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Description").field("name", &self.info.name).finish_non_exhaustive()
    }
}

#[track_caller]
fn label(name: &'static str, sentence: &'static str) -> Label {
    Label { name, sentence, reason: "", parameters: &[], parts: &[], source: Source::caller() }
}

#[doc(hidden)]
pub fn with_code<M: Model>(mut model: Description<M>, code: &'static [Code]) -> Description<M> {
    Arc::make_mut(&mut model.info).code = code.to_vec();
    model
}

#[doc(hidden)]
pub fn assemble<M: Model>(
    name: &'static str,
    actions: Vec<ActionInfo>,
    rules: Vec<(RuleInfo, Check<M>)>,
    add: fn(u8, u8) -> u8,
) -> Description<M> {
    let (rules, checks) = rules.into_iter().unzip();
    let (code, parts, unchecked) = Default::default();
    let info = Arc::new(ModelInfo { name, actions, rules, code, parts, unchecked });
    Description { info, checks, locators: Vec::new(), add, made: Mark::new() }
}
