//! A survey as the JSON that the page's scripts read. States are renumbered to those it holds.

use super::values::Forest;
use crate::checks::pictures::chart::{Link, Shape, draw_unmarked, wrapped};
use crate::checks::pictures::machine::MAX_OFFERS;
use crate::checks::pictures::survey::{
    Breach, Cut, Evaluation, Offer, Route, StepList, Survey, Visit,
};
use crate::checks::pictures::walk::{MAX_HELD, MAX_WEIGHT};
use crate::explore::outcome::{Status, Subject};
use crate::model::call::Call;
use crate::model::info::{ModelInfo, RuleKind};
use crate::model::real_code::ProcessStep;
use crate::report::claims::{claim, origin};
use crate::report::effects::{envelopes_of, is_loss};
use crate::report::limits::adjustable;
use crate::report::steps::brief;
use crate::report::words::{count, number};
use crate::state::tables::Interner;
use crate::state::value::Value;
use serde_json::{Value as Json, json};

/// Stands for a state that the page does not hold, and for a step list that was not listed.
const NONE: i64 = -1;

pub(super) fn data(survey: &Survey, view: Option<usize>, report: &str) -> Json {
    let info = &*survey.summary.info;
    let held: Vec<_> = survey.visited().filter(|(_, visit)| visit.fields.is_some()).collect();
    let mut numbers = vec![NONE; survey.visits.len()];
    for (number, &(state, _)) in (0..).zip(&held) {
        numbers[state as usize] = number;
    }
    let mut page = Page {
        survey,
        info,
        numbers,
        evaluations: Interner::default(),
        step_lists: Interner::default(),
        offers: Interner::default(),
        calls: Interner::default(),
    };

    let views = info.rules_of(RuleKind::View);
    let chart = |(view, &rule): (_, &usize)| chart(survey, view, info.rules[rule].label.name);
    let charts: Json = views.iter().enumerate().map(chart).collect();
    let starts = survey.starts.iter().map(|&start| page.number(Some(start)));
    let mut data = json!({
        "name": info.name,
        "summary": survey.findings.heading(),
        "verdict": survey.findings.verdict.to_string(),
        "report": report,
        "cut": cut(survey),
        "view": view.unwrap_or(0),
        "charts": charts,
        "starts": starts.filter(|&start| start != NONE).collect::<Json>(),
        "rules": Subject::all(info).map(|subject| page.rule(subject)).collect::<Json>(),
        "actions": actions(info),
    });
    // Assigned, because `json!` would copy them.
    data["states"] = held.iter().map(|(_, visit)| page.state(visit)).collect();
    let mut forest = Forest::default();
    data["fields"] = (survey.fields.iter())
        .map(|field| json!([field.name, forest.plant(&field.value), field.is_constant]))
        .collect();
    let evaluations = std::mem::take(&mut page.evaluations).into_items().into_iter();
    data["looks"] = evaluations
        .map(|evaluation| page.evaluation(&survey.evaluations[evaluation as usize]))
        .collect();
    let step_lists = std::mem::take(&mut page.step_lists).into_items().into_iter();
    data["menus"] = step_lists
        .map(|step_list| page.step_list(&survey.step_lists[step_list as usize]))
        .collect();
    let offers = std::mem::take(&mut page.offers).into_items().into_iter();
    data["offers"] = offers.map(|offer| page.offer(offer)).collect();
    let calls = page.calls.into_items().into_iter();
    data["calls"] = calls.map(|number| call(&survey.calls[number as usize], &mut forest)).collect();
    data["values"] = forest.into_json();
    data
}

fn cut(survey: &Survey) -> Option<Json> {
    let extent = survey.extent;
    let limit = match extent.cut {
        Some(Cut::Stop(stop)) => match adjustable(stop) {
            Some((limit, method, _)) => format!("the limit of {limit} ({method})"),
            None => "the memory that the system could spare".to_owned(),
        },
        Some(Cut::HeldStates) => format!("the limit of {} states in a page", number(MAX_HELD)),
        Some(Cut::HeldValues) => {
            format!("the limit of {} values and steps in a page", number(MAX_WEIGHT as u64))
        }
        Some(Cut::StepsFromOneState) => {
            format!("the limit of {} steps from one state", number(MAX_OFFERS as u64))
        }
        None => "the limit on the size of a state".to_owned(),
    };
    let details = format!(
        "It holds the {} nearest the start, up to depth {}, and the paths to bugs.",
        count(extent.held, "state"),
        number(extent.held_depth),
    );
    let is_cut = extent.is_cut || extent.held < extent.visited;
    is_cut.then(|| json!({ "limit": limit, "details": details }))
}

/// A method's block without its braces and its indent.
fn code(body: &str) -> String {
    let inside = body.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(body);
    let lines: Vec<_> = inside.trim_end().lines().skip_while(|it| it.trim().is_empty()).collect();
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|it| !it.trim().is_empty()).map(|it| indent(it)).min();
    let lines = lines.iter().map(|line| &line[indent(line).min(common.unwrap_or(0))..]);
    lines.collect::<Vec<_>>().join("\n")
}

fn actions(info: &ModelInfo) -> Json {
    let actions = info.actions.iter().map(|action| {
        let guards =
            action.guards.iter().map(|guard| [guard.condition.into(), guard.source.to_string()]);
        let unknown = vec![Value::Atom("…".into()); action.label.parameters.len()];
        json!({
            "sentence": Call::of_rule(&action.label, &unknown).sentence(),
            "hasParameters": !action.label.parameters.is_empty(),
            "guards": guards.collect::<Vec<_>>(),
        })
    });
    actions.collect()
}

fn call((action, call): &(usize, Call), forest: &mut Forest) -> Json {
    let text = call.to_string();
    json!({
        "action": action,
        "sentence": call.sentence(),
        "literal": format!("{text:?}"),
        "text": text,
        "envelopes": envelopes_of(call).into_iter().map(|it| forest.plant(it)).collect::<Json>(),
        "isLoss": is_loss(call),
    })
}

/// The numberings keep only what the held states use.
struct Page<'a> {
    survey: &'a Survey,
    info: &'a ModelInfo,
    numbers: Vec<i64>,
    evaluations: Interner<u32>,
    step_lists: Interner<u32>,
    offers: Interner<&'a Offer>,
    calls: Interner<u32>,
}

impl<'a> Page<'a> {
    fn number(&self, state: Option<u32>) -> i64 {
        state.and_then(|state| self.numbers.get(state as usize)).copied().unwrap_or(NONE)
    }

    fn calls(&mut self, calls: &[u32]) -> Json {
        calls.iter().map(|&call| self.calls.number(call)).collect()
    }

    /// Its evaluation, its step list, where each offer leads, and then its fields.
    fn state(&mut self, visit: &Visit) -> Json {
        let step_list =
            visit.step_list.map_or(NONE, |step_list| self.step_lists.number(step_list).into());
        let mut row = vec![self.evaluations.number(visit.evaluation).into(), step_list];
        row.extend(visit.targets.iter().map(|&target| self.number(target)));
        row.extend(visit.fields.iter().flatten().map(|&field| i64::from(field)));
        row.into()
    }

    fn evaluation(&self, evaluation: &Evaluation) -> Json {
        json!({
            "labels": evaluation.labels,
            "breaches": self.breaches(&evaluation.breaches),
            "reached": evaluation.reached.iter().map(|&rule| Subject::Rule(rule).slot()).collect::<Json>(),
            "outside": evaluation.outside.map(|bound| claim(self.info, Subject::Rule(bound), &[])),
            "isEnd": evaluation.is_end,
        })
    }

    fn breaches(&self, breaches: &[Breach]) -> Json {
        let breach = |Breach { subject, arguments, panic }: &Breach| {
            let sentence = claim(self.info, *subject, arguments);
            json!({ "slot": subject.slot(), "sentence": sentence, "panic": panic })
        };
        breaches.iter().map(breach).collect()
    }

    /// Its offers, and its refusals.
    fn step_list(&mut self, step_list: &'a StepList) -> Json {
        let offers = step_list.offers.iter().map(|offer| self.offers.number(offer)).collect();
        let refusal = |(&(action, guard), (calls, count)): (_, &(Vec<u32>, u64))| {
            json!([action, guard, self.calls(calls), count])
        };
        Json::Array(vec![offers, step_list.refusals.0.iter().map(refusal).collect()])
    }

    fn offer(&mut self, offer: &Offer) -> Json {
        let process = |ProcessStep { path, label, returned }: &ProcessStep| json!({ "path": path, "label": label, "returned": returned.as_ref().map(brief) });
        let processes = offer.processes.iter().filter(|process| !process.path.is_empty());
        json!({
            "call": self.calls.number(offer.call),
            // A rule that panics is breached too.
            "panics": matches!(&offer.breaches[..], [only] if only.subject == Subject::Panic),
            "returned": offer.returned.as_ref().map(brief),
            "processes": processes.map(process).collect::<Json>(),
            "breaches": self.breaches(&offer.breaches),
        })
    }

    fn rule(&mut self, subject: Subject) -> Json {
        let rule = match subject {
            Subject::Rule(rule) => Some(&self.info.rules[rule]),
            Subject::Deadlock | Subject::Panic => None,
        };
        let kind = match rule.map(|rule| rule.kind) {
            None => "implicit",
            Some(RuleKind::Reachable) => "reachable",
            Some(RuleKind::Refines) => "refines",
            Some(RuleKind::AlwaysReachable) => "alwaysReachable",
            Some(kind) if kind.is_liveness() => "liveness",
            Some(_) => "safety",
        };
        let status = self.survey.summary.status(subject);
        let arguments = match status {
            Status::Broken { cause, .. } => cause.arguments(),
            _ => &[],
        };
        let route = self.survey.routes.iter().find(|route| route.subject == subject);
        json!({
            "slot": subject.slot(),
            "name": subject.name(self.info),
            "kind": kind,
            "sentence": claim(self.info, subject, &[]),
            "reason": rule.map(|rule| rule.label.reason),
            "origin": rule.map(|rule| origin(&rule.label)),
            "code": rule.map(|rule| code(rule.body)),
            "reads": rule.and_then(|rule| rule.reads.fields),
            "verdict": status.verdict().to_string(),
            "bug": route.map(|route| self.bug(route, &claim(self.info, subject, arguments))),
        })
    }

    fn bug(&mut self, route: &Route, sentence: &str) -> Json {
        json!({
            "sentence": sentence,
            "start": self.number(Some(route.states[0])),
            "calls": self.calls(&route.calls),
            "loopStart": route.loop_start,
            "cause": route.cause.lines().map(|it| it.strip_prefix("  ").unwrap_or(it)).collect::<Json>(),
        })
    }
}

fn chart(survey: &Survey, view: usize, name: &str) -> Json {
    let drawing = draw_unmarked(survey, view);
    let shape = |shape: &Shape| {
        json!({
            "key": shape.key,
            "lines": wrapped(&shape.lines),
            "warnings": wrapped(&shape.warnings),
            "health": shape.health.class(),
            "isStart": shape.is_start,
            "isEnd": shape.is_end,
        })
    };
    let link = |link: &Link| {
        json!({
            "from": link.from,
            "to": link.to,
            "lines": wrapped(&link.lines),
            "warnings": wrapped(&link.warnings),
        })
    };
    json!({
        "name": name,
        "view": view,
        "shapes": drawing.shapes.iter().map(shape).collect::<Json>(),
        "links": drawing.links.iter().map(link).collect::<Json>(),
        "notes": drawing.notes,
    })
}
