//! Visits the states nearest the start, and then those on the paths to bugs.

use super::machine::{Machine, Names, Tries, breaches};
use super::survey::{Cut, Evaluation, Extent, Offer, Route, StepList, Survey, Visit};
use crate::checks::exhaustive::failure::write_cause;
use crate::explore::budget::{Budget, MAX_STATES, Stop};
use crate::explore::outcome::{Cause, Status, Subject, Summary};
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::panics;
use crate::model::trace::AnyTrace;
use crate::report::findings::Findings;
use crate::report::page::{Page, Style};
use crate::state::tables::Interner;
use crate::state::value::{Field, Value};

/// The explorer holds this many states, besides those on the paths to bugs.
pub(crate) const MAX_HELD: u64 = 50_000;
/// It holds fewer once their distinct values and their steps come to this many.
pub(crate) const MAX_WEIGHT: usize = 3_000_000;
/// About what one of those takes, so that a low limit on memory lowers that number.
const WEIGHT_BYTES: u64 = 40;

pub(super) fn survey(
    machine: &mut dyn Machine,
    summary: &Summary,
    findings: &Findings,
    traces: &[&dyn AnyTrace],
    budget: Budget,
) -> Survey {
    let info = &*summary.info;
    let mut walk = Walk {
        info,
        budget: budget.allowing(u64::MAX, "drawn step"),
        machine,
        names: Names::default(),
        visits: Vec::new(),
        evaluations: Interner::default(),
        labels: Interner::default(),
        fields: Interner::default(),
        step_lists: Interner::default(),
        weight: 0,
        bytes: 0,
        cut: None,
    };
    let (mut starts, extent) = walk.breadth_first();
    walk.budget = walk.budget.for_retracing();
    let mut routes = Vec::new();
    for subject in Subject::all(info) {
        if let Status::Broken { trace, cause } = summary.status(subject) {
            let mut page = Page::default();
            if !matches!(cause, Cause::Deadlock(_) | Cause::Panic { .. }) {
                write_cause(&mut page, info, subject, traces[*trace], cause);
            }
            routes.extend(walk.follow(subject, *trace, page.text(Style::Plain, &[])));
        }
    }
    starts.extend(routes.iter().map(|route| route.states[0]));
    starts.sort_unstable();
    starts.dedup();
    Survey {
        summary: summary.clone(),
        findings: findings.clone(),
        visits: walk.visits,
        starts,
        routes,
        extent,
        evaluations: walk.evaluations.into_items(),
        labels: walk.labels.into_items(),
        fields: walk.fields.into_items(),
        step_lists: walk.step_lists.into_items(),
        calls: walk.names.calls,
    }
}

struct Walk<'a> {
    info: &'a ModelInfo,
    budget: Budget,
    machine: &'a mut dyn Machine,
    names: Names,
    visits: Vec<Option<Visit>>,
    evaluations: Interner<Evaluation>,
    labels: Interner<String>,
    fields: Interner<Field>,
    step_lists: Interner<StepList>,
    weight: usize,
    /// Of the visits and their steps.
    bytes: usize,
    cut: Option<Cut>,
}

impl Walk<'_> {
    /// Goes breadth first. States are numbered as they are met, so their numbers are the queue.
    fn breadth_first(&mut self) -> (Vec<u32>, Extent) {
        let limits = *self.budget.limits();
        let has_view = !self.info.rules_of(RuleKind::View).is_empty();
        let most = limits.states.min(MAX_STATES / 2);
        let max_weight = MAX_WEIGHT.min((limits.memory / WEIGHT_BYTES) as usize);
        let mut extent = Extent::default();
        for position in 0..self.machine.start_count() {
            if self.names.states.len() as u64 > most {
                (extent.is_cut, self.cut) = (true, Some(Cut::Stop(Stop::States(most))));
                break;
            }
            extent.is_cut |= self.machine.start(position, &mut self.names).is_none();
        }
        let start_count = self.names.states.len();
        let (mut level_end, mut depth) = (start_count, 0);
        while self.visits.len() < self.names.states.len() {
            let state = self.visits.len();
            if state == level_end {
                (level_end, depth) = (self.names.states.len(), depth + 1);
            }
            let evaluation = self.evaluate(state as u32, state < start_count);
            if let Err(stop) = self.machine.ledger().ending() {
                self.cut.get_or_insert(Cut::Stop(stop));
                extent.is_late = true;
                break;
            }
            let is_inside = evaluation.outside.is_none();
            let has_room = self.weight < max_weight && (extent.held < MAX_HELD || !is_inside);
            let stop = match self.budget.hold(self.names.memory() + self.bytes as u64) {
                _ if is_inside && depth > limits.depth => Some(Stop::Depth(limits.depth)),
                _ if is_inside && extent.visited >= most => Some(Stop::States(most)),
                memory => memory.err(),
            };
            let fullness = (!has_room).then_some(match self.weight {
                weight if weight < max_weight => Cut::HeldStates,
                _ if max_weight < MAX_WEIGHT => Cut::Stop(Stop::Memory(limits.memory)),
                _ => Cut::HeldValues,
            });
            self.cut = self.cut.or(fullness).or(stop.map(Cut::Stop));
            if stop.is_some() || !(has_room || has_view) {
                break;
            }
            let mut visit = self.visit(state as u32, evaluation);
            if is_inside && visit.step_list.is_none() {
                extent.is_late = self.budget.elapsed() >= limits.time;
                break;
            }
            if has_room {
                visit.fields = Some(self.fields(visit.targets.len()));
            }
            extent.visited += u64::from(is_inside);
            if has_room && is_inside {
                (extent.held, extent.held_depth) = (extent.held + 1, depth);
            }
            self.visits.push(Some(visit));
        }
        extent.is_cut |= self.visits.len() < self.names.states.len();
        extent.cut = self.cut;
        ((0..start_count.min(self.visits.len()) as u32).collect(), extent)
    }

    /// `None` if a state on the way is too large to store.
    fn follow(&mut self, subject: Subject, trace: usize, cause: String) -> Option<Route> {
        let mut route =
            Route { subject, states: Vec::new(), calls: Vec::new(), loop_start: None, cause };
        self.machine.follow(trace, &mut route, &mut self.names);
        self.visits.resize_with(self.names.states.len(), || None);
        for (position, &state) in route.states.iter().enumerate() {
            let evaluation = self.evaluate(state, position == 0);
            let known = self.visits[state as usize].take();
            let mut visit = known.unwrap_or_else(|| self.visit(state, evaluation));
            visit.fields.get_or_insert_with(|| self.fields(0));
            self.visits[state as usize] = Some(visit);
        }
        (route.states.len() >= route.calls.len().max(1)).then_some(route)
    }

    fn evaluate(&mut self, state: u32, is_start: bool) -> Evaluation {
        let outside = self.machine.go_to(state, is_start, &self.names);
        let label = |view| {
            let label = panics::catch(|| self.machine.label(view));
            self.labels
                .number(label.unwrap_or_else(|it| format!("the view panics: {}", it.message)))
        };
        let labels = self.info.rules_of(RuleKind::View).into_iter().map(label).collect();
        let (ledger, mut reached) =
            (self.machine.ledger(), self.info.rules_of(RuleKind::Reachable));
        reached.retain(|&rule| ledger.has_witness(rule));
        Evaluation { labels, breaches: breaches(ledger), reached, outside, is_end: false }
    }

    fn visit(&mut self, state: u32, mut evaluation: Evaluation) -> Visit {
        let mut tries = Tries {
            names: &mut self.names,
            budget: &mut self.budget,
            bytes: self.bytes as u64,
            step_list: StepList::default(),
            targets: Vec::new(),
            breaches: Vec::new(),
            cut: None,
        };
        let mut visit =
            Visit { evaluation: 0, step_list: None, targets: Box::default(), fields: None };
        let is_expanded = evaluation.outside.is_none() && self.machine.try_actions(&mut tries);
        self.cut = self.cut.or(tries.cut);
        if is_expanded {
            let Tries { step_list, targets, breaches, .. } = tries;
            evaluation.is_end = breaches.is_empty() && targets.iter().all(|&to| to == Some(state));
            evaluation.breaches.extend(breaches);
            let known_lists = self.step_lists.len();
            visit.step_list = Some(self.step_lists.number(step_list));
            if self.step_lists.len() > known_lists {
                self.bytes += targets.len() * size_of::<Offer>();
            }
            visit.targets = targets.into();
        }
        self.bytes += size_of::<Visit>() + size_of_val(&*visit.targets);
        Visit { evaluation: self.evaluations.number(evaluation), ..visit }
    }

    fn fields(&mut self, steps: usize) -> Box<[u32]> {
        self.weight += steps;
        let number = |field: Field| {
            let (known, weight) = (self.fields.len(), weight_of(&field.value));
            let number = self.fields.number(field);
            self.weight += if self.fields.len() > known { weight } else { 1 };
            number
        };
        self.machine.value().into_fields().into_iter().map(number).collect()
    }
}

fn weight_of(value: &Value) -> usize {
    1 + match value {
        Value::Text(text) | Value::Atom(text) => text.len() / 8,
        _ => value.parts().into_iter().map(weight_of).sum(),
    }
}
