//! What exploring a model found, as plain data.

use super::behaviour::Behaviour;
use super::budget::Stop;
use crate::model::aliasing::Aliasing;
use crate::model::call::Call;
use crate::model::description::Description;
use crate::model::info::{Fairness, ModelInfo};
use crate::model::interrupt::Interrupted;
use crate::model::panics::Panic;
use crate::model::parts::left_out::{self, LeftOut};
use crate::model::real_code::Complaint;
use crate::model::refinement::Mismatch;
use crate::model::trace::Trace;
use crate::model::{Model, Verdict};
use crate::state::fields::ALL_FIELDS;
use crate::state::value::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A summary, and the traces that it refers to by position.
pub(crate) struct Outcome<M: Model> {
    pub summary: Summary,
    pub traces: Vec<Trace<M>>,
}

impl<M: Model> Outcome<M> {
    pub fn new(description: &Description<M>) -> Self {
        Self { summary: Summary::new(description.info.clone()), traces: Vec::new() }
    }

    /// Notes how many initial states are within the bounds, their constants, and what the parts
    /// of the first leave out.
    pub fn note_starts<'a>(
        &mut self,
        description: &Description<M>,
        starts: impl Iterator<Item = &'a M>,
    ) {
        let mut previous: Option<&M> = None;
        for start in starts {
            if previous.is_none() {
                self.summary.left_out = left_out::in_state(description, start);
            }
            if previous.is_none_or(|it| start.changed_constant(it, ALL_FIELDS).is_some()) {
                self.summary.note_constants(start.to_value());
            }
            self.summary.initial_states += 1;
            previous = Some(start);
        }
    }

    pub fn record_failure(&mut self, subject: Subject, trace: Trace<M>, cause: Cause) {
        if let Cause::Refinement(Mismatch {
            sampled: Some(action),
            before: Some(before),
            after,
            ..
        }) = cause
        {
            let vacuity = Vacuity::OnlyASample { action, step: Box::new([before, after]) };
            return *self.summary.status_mut(subject) = Status::Vacuous(vacuity);
        }
        self.traces.push(trace);
        *self.summary.status_mut(subject) = Status::Broken { trace: self.traces.len() - 1, cause };
    }

    pub fn counterexample(&self, subject: Subject) -> Option<&Trace<M>> {
        match self.summary.status(subject) {
            Status::Broken { trace, .. } => Some(&self.traces[*trace]),
            _ => None,
        }
    }
}

/// Something that gets a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Rule(usize),
    Deadlock,
    Panic,
}

impl Subject {
    /// Its place in a list that has an entry for each subject.
    #[inline(always)]
    pub fn slot(self) -> usize {
        match self {
            Self::Deadlock => 0,
            Self::Panic => 1,
            Self::Rule(rule) => rule + 2,
        }
    }

    pub fn slots(info: &ModelInfo) -> usize {
        Self::Rule(info.rules.len()).slot()
    }

    pub fn all(info: &ModelInfo) -> impl Iterator<Item = Self> {
        info.claims().map(Self::Rule).chain([Self::Deadlock, Self::Panic])
    }

    pub fn name(self, info: &ModelInfo) -> &'static str {
        match self {
            Self::Rule(rule) => info.rules[rule].label.name,
            Self::Deadlock => "deadlock",
            Self::Panic => "panic",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub info: Arc<ModelInfo>,
    pub states: u64,
    pub initial_states: u64,
    pub depth: u64,
    /// Transitions, for each action.
    pub taken: Vec<u64>,
    /// Each constant, with its values in the initial states.
    pub constants: Vec<(&'static str, Vec<Value>)>,
    pub left_out: Vec<LeftOut>,
    /// Steps that a bound cut off.
    pub cut_steps: u64,
    pub stop: Option<Stop>,
    /// The rule in whose domains the time or the memory went.
    pub wide_rule: Option<usize>,
    pub growth: Vec<Growth>,
    /// If the plan had a recorder.
    pub behaviour: Option<Behaviour>,
    pub flaws: Vec<Flaw>,
    /// By [`Subject::slot`].
    pub statuses: Vec<Status>,
}

impl Summary {
    fn new(info: Arc<ModelInfo>) -> Self {
        Self {
            states: 0,
            initial_states: 0,
            depth: 0,
            taken: vec![0; info.actions.len()],
            constants: Vec::new(),
            left_out: Vec::new(),
            cut_steps: 0,
            stop: None,
            wide_rule: None,
            growth: Vec::new(),
            behaviour: None,
            flaws: Vec::new(),
            statuses: vec![Status::Open; Subject::slots(&info)],
            info,
        }
    }

    fn note_constants(&mut self, state: Value) {
        for field in state.into_fields() {
            if field.is_constant {
                match self.constants.iter_mut().find(|(name, _)| *name == field.name) {
                    Some((_, values)) => {
                        if let Err(position) = values.binary_search(&field.value) {
                            values.insert(position, field.value);
                        }
                    }
                    None => self.constants.push((field.name, vec![field.value])),
                }
            } else if matches!(field.value, Value::Struct(_)) {
                self.note_constants(field.value);
            }
        }
    }

    pub fn transitions(&self) -> u64 {
        self.taken.iter().sum()
    }

    pub fn status(&self, subject: Subject) -> &Status {
        &self.statuses[subject.slot()]
    }

    pub fn status_mut(&mut self, subject: Subject) -> &mut Status {
        &mut self.statuses[subject.slot()]
    }

    /// Records a flaw, and withdraws the verdicts that it undermines.
    pub fn add_flaw(&mut self, flaw: Flaw) {
        if flaw.voids_traces() {
            self.statuses.fill(Status::Void);
        } else if matches!(flaw, Flaw::NoInitialState { .. } | Flaw::NothingChanges) {
            self.void_passes();
        }
        self.flaws.push(flaw);
    }

    /// Gives each subject that is still open the status that `decide` has for it, if any.
    pub fn decide_open(&mut self, decide: impl Fn(Subject) -> Option<Status>) {
        for subject in Subject::all(&self.info) {
            if let status @ Status::Open = &mut self.statuses[subject.slot()] {
                *status = decide(subject).unwrap_or(Status::Open);
            }
        }
    }

    pub fn void_passes(&mut self) {
        let passes = self.statuses.iter_mut().filter(|it| !matches!(it, Status::Broken { .. }));
        passes.for_each(|status| *status = Status::Void);
    }

    /// Records what ended a loop early. Call it last, since a flaw voids what was found before.
    pub fn end_with(&mut self, error: Error) {
        match error {
            Error::Stop(stop) => self.stop = Some(stop),
            Error::Flaw(flaw) => {
                self.stop = Some(Stop::Flaw);
                self.add_flaw(*flaw);
            }
        }
    }

    pub fn verdict(&self) -> Verdict {
        let whole = match (&self.flaws[..], self.stop) {
            ([_, ..], _) => Verdict::Invalid,
            ([], Some(_)) => Verdict::Incomplete,
            ([], None) => Verdict::Holds,
        };
        let statuses = Subject::all(&self.info).map(|subject| self.status(subject));
        statuses
            .filter(|status| !matches!(status, Status::NotChecked))
            .map(Status::verdict)
            .fold(whole, Verdict::and)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Status {
    Holds,
    Sampled,
    /// Random walks, or induction, cannot decide it.
    NotChecked,
    Broken {
        trace: usize,
        cause: Cause,
    },
    /// The rule checked nothing.
    Vacuous(Vacuity),
    /// A flaw of the whole model leaves it without meaning.
    Void,
    /// The search ended before it was decided.
    Open,
}

impl Status {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Holds => Verdict::Holds,
            Self::Broken { .. } => Verdict::Broken,
            Self::Vacuous(_) | Self::Void => Verdict::Invalid,
            Self::Sampled => Verdict::Sampled,
            Self::Open | Self::NotChecked => Verdict::Incomplete,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The rule is false for these arguments. An `#[always_reachable]` stays so in every run.
    False(Vec<Value>),
    Deadlock(Refusals<Call>),
    Panic {
        site: PanicSite,
        panic: Panic,
    },
    Refinement(Mismatch),
    /// A fair run that never ends, and that owes a liveness rule its goal after this many steps.
    Endless {
        arguments: Vec<Value>,
        owed_from: usize,
        neglected: Vec<Neglected>,
        advice: Advice,
    },
}

impl Cause {
    /// Those of the rule, for which it fails.
    pub fn arguments(&self) -> &[Value] {
        match self {
            Self::False(arguments) | Self::Endless { arguments, .. } => arguments,
            _ => &[],
        }
    }
}

/// A step that an endless run could take, and never does.
#[derive(Clone, Debug)]
pub(crate) struct Neglected {
    pub call: Call,
    /// The fairness that would rule the run out.
    pub needs: Fairness,
    /// The action or group that makes it weakly fair already.
    pub weak_now: Option<&'static str>,
}

/// What came of deciding a broken liveness rule again, with more fairness.
#[derive(Clone, Debug)]
pub(crate) enum Advice {
    /// A limit or a panic came first.
    Unknown,
    /// The run takes every step that it offers.
    NothingNeglected,
    /// The rule is broken even if every call is strongly fair.
    NoneHelps,
    /// With the fairness that was found to rule out its counterexamples, no run stays in bounds.
    LeavesBounds,
    /// The rule holds with all of these, and with none left out.
    Cures(Vec<Cure>),
}

/// Fairness to add.
#[derive(Clone, Debug)]
pub(crate) struct Cure {
    /// Of an action or a `#[fairness]` method.
    pub name: &'static str,
    /// If only this call of the action needs it.
    pub call: Option<Call>,
    pub strength: Fairness,
    pub is_weak_now: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PanicSite {
    /// The trace's last step.
    Step,
    /// The domain of a parameter of this action.
    Domain(usize),
    Rule(usize),
}

/// For the positions of an action and of its guard: the first few calls that the guard stops in
/// some state, and how many it stops in all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Refusals<C>(pub BTreeMap<(usize, usize), (Vec<C>, u64)>);

impl<C> Refusals<C> {
    pub fn add(&mut self, action: usize, guard: usize, max_named: usize, call: impl FnOnce() -> C) {
        let (calls, count) = self.0.entry((action, guard)).or_default();
        *count += 1;
        if calls.len() < max_named {
            calls.push(call());
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Vacuity {
    EmptyDomain,
    PremiseNeverTrue,
    /// For these arguments.
    NeverReached(Vec<Value>),
    ImageNeverChanges,
    /// No abstract step fits these two states, but this action was tried only with its sample.
    OnlyASample {
        action: &'static str,
        step: Box<[Value; 2]>,
    },
    /// From this state, every fair run leaves the bounds.
    NoFairRun(Value),
    /// From this state, an `#[always_reachable]` can become true only past a bound, if at all.
    OnlyPastABound(Value),
}

/// Something that makes the whole check `Invalid`.
#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    NoInitialState {
        are_out_of_bounds: bool,
    },
    NothingChanges,
    NeverEnabled(usize),
    /// A `#[bound]` or `#[terminal]` with parameters never had a value to check.
    EmptyDomain(usize),
    /// One action gave two results from one state. They differ in these fields.
    TwoResults {
        call: Call,
        state: Box<Value>,
        difference: Difference,
    },
    /// Two looks at one state found this action enabled for different arguments.
    UnsteadyGuard {
        action: usize,
        state: Value,
    },
    /// A failure did not happen again when its steps were replayed.
    Unrepeatable(Subject),
    ConstantChanged {
        call: Call,
        field: &'static str,
    },
    Aliasing(Aliasing),
    RealCode(Complaint),
    SymmetryOfRealCode,
    /// The search's shortcut got these fields of the step's result wrong.
    MissedWrite {
        call: Call,
        fields: Vec<String>,
    },
}

/// How two tries of one step differed.
#[derive(Clone, Debug)]
pub(crate) enum Difference {
    Fields(Vec<String>),
    Returned,
    /// Only one was enabled, or only one panicked.
    Ending,
}

impl Flaw {
    /// Whether it wins over `Broken`.
    pub fn voids_traces(&self) -> bool {
        !matches!(
            self,
            Self::NoInitialState { .. }
                | Self::RealCode(Complaint { voids_traces: false, .. })
                | Self::NothingChanges
                | Self::NeverEnabled(_)
                | Self::EmptyDomain(_)
        )
    }
}

/// What ends a loop early.
pub(crate) enum Error {
    Stop(Stop),
    Flaw(Box<Flaw>),
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Interrupted> for Error {
    fn from(limit: Interrupted) -> Self {
        Self::Stop(limit.into())
    }
}

impl From<Flaw> for Error {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(Box::new(flaw))
    }
}

/// A field that was still growing when a limit ended the search.
#[derive(Clone, Debug)]
pub(crate) struct Growth {
    pub path: String,
    /// `true` for a count of items or characters, `false` for a number's own size.
    pub is_length: bool,
    pub early: u128,
    pub late: u128,
}
