//! A survey as the JSON that the page's scripts read. States are renumbered to those it holds.

use super::values::Forest;
use crate::checks::pictures::chart::{Link, Shape, draw, wrapped};
use crate::checks::pictures::survey::{Breach, Evaluation, Offer, Route, StepList, Survey, Visit};
use crate::checks::pictures::walk::MAX_HELD;
use crate::explore::outcome::{Status, Subject};
use crate::model::call::Call;
use crate::model::info::{ModelInfo, RuleKind};
use crate::report::claims::{claim, origin};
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
    let charts: Json = match views.len() {
        0 => json!([page.chart(None, "")]),
        _ => (views.iter().enumerate())
            .map(|(view, &rule)| page.chart(Some(view), info.rules[rule].label.name))
            .collect(),
    };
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
    data["values"] = forest.into_json();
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
    data["calls"] = calls.map(|number| call(&survey.calls[number as usize])).collect();
    data
}

fn cut(survey: &Survey) -> Option<String> {
    let extent = survey.extent;
    let why = match extent.held {
        MAX_HELD => format!("A page holds at most {} states.", number(MAX_HELD)),
        _ => "It was cut by a limit on states, depth, size or time.".to_owned(),
    };
    (extent.is_cut || extent.held < extent.visited).then(|| {
        format!(
            "This page holds the {} nearest the start, up to depth {}, and the paths to bugs. {why}",
            count(extent.held, "state"),
            number(extent.held_depth),
        )
    })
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

fn call((action, call): &(usize, Call)) -> Json {
    let text = call.to_string();
    json!({
        "action": action,
        "sentence": call.sentence(),
        "literal": format!("{text:?}"),
        "text": text,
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
        json!({
            "call": self.calls.number(offer.call),
            // A rule that panics is breached too.
            "panics": matches!(&offer.breaches[..], [only] if only.subject == Subject::Panic),
            "returned": offer.returned.as_ref().map(brief),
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
        })
    }

    fn chart(&self, view: Option<usize>, name: &str) -> Json {
        let drawing = draw(self.survey, view);
        let shape = |shape: &Shape| {
            json!({
                "key": if view.is_some() { shape.key.into() } else { self.number(Some(shape.key)) },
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
                "isMarked": link.is_marked,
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
}
