//! Follows a trace, which shows states where a log shows steps.

mod document;
mod expression;
mod picks;

use super::follower::{Ending, Follower, Seen};
use super::wording::Scope;
use crate::explore::tracker::{Error, Explanation, LogTracker, Possible};
use crate::model::Model;
use crate::model::trace::AnyTrace;
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::steps::brief;
use crate::report::words::{count, list, shortened};
use crate::state::value::Field;
use document::{Document, Variables};
use expression::{Expression, plain_name};
use picks::Picks;
use std::collections::BTreeSet;

const MAX_NEAREST: usize = 4;
const MAX_LOOKED_AT: usize = 1_000;
const MAX_VARIABLES_SHOWN: usize = 20;
const WIDEST_VALUE: usize = 480;

pub(super) fn follow<M: Model>(
    follower: &mut Follower<'_, M>,
    scope: &mut Scope,
    text: &str,
) -> Result<(), Box<Ending<M>>> {
    let memory = document::memory_to_read(text);
    follower.budget.check_memory(memory).map_err(|stop| follower.stopped(stop))?;
    let Document { states, loop_start } = document::read(text).map_err(Ending::undecided)?;
    let fields = follower.runs.starts[0].to_value().into_fields();
    let pairs = pair_up(&fields, &states, &mut scope.uncompared).map_err(Ending::undecided)?;
    for (turn, index) in (0..states.len()).chain(loop_start).enumerate() {
        (scope.read, scope.events) = (scope.read.max(index + 1), scope.read.max(index + 1));
        let shown =
            pairs.iter().filter_map(|&(field, name)| Some((field, states[index].get(name)?)));
        let shown: Vec<_> = shown.map(|(field, value)| (field, value, value.canonical())).collect();
        let is_shown = |field| shown.iter().any(|it| it.0 == field);
        // Apalache has the constants only in the first state.
        let is_known = |field: usize| {
            is_shown(field) || fields[field].is_constant && follower.runs.starts.len() == 1
        };
        let state = TraceState {
            is_whole: (0..fields.len()).all(is_known),
            shown,
            step: (turn > 0).then(|| Picks::of(follower.tracker.info(), &states[index])),
        };
        if let Err(ending) = follower.count().and_then(|()| state.follow(follower)) {
            let again = if turn > index { ", to which \"loop\" leads back" } else { "" };
            scope.line = Some(index + 1);
            scope.excerpt.line(format!("  > states[{index}]{again}"));
            for (name, value) in states[index].iter().take(MAX_VARIABLES_SHOWN) {
                let value = shortened(&value.to_string(), WIDEST_VALUE);
                scope.excerpt.line(format!("      {name} = {value}"));
            }
            return Err(ending);
        }
    }
    Ok(())
}

/// The position of each field that has a variable, with that variable. Lists the rest in `notes`.
fn pair_up<'a>(
    fields: &[Field],
    states: &'a [Variables],
    notes: &mut Page,
) -> Result<Vec<(usize, &'a str)>, Problem> {
    let mut names: BTreeSet<_> =
        states.iter().flat_map(|it| it.keys().map(String::as_str)).collect();
    let exact: Vec<_> = fields.iter().map(|field| names.take(field.name)).collect();
    let (mut pairs, mut hidden) = (Vec::new(), Vec::new());
    for (position, (field, exact)) in fields.iter().zip(exact).enumerate() {
        let is_alike =
            |name: &&str| !name.starts_with("mbt::") && plain_name(name) == plain_name(field.name);
        let alike: Vec<_> = names.iter().copied().filter(is_alike).collect();
        match (exact, &alike[..]) {
            (Some(name), _) => pairs.push((position, name)),
            (None, &[name]) => pairs.extend(names.take(name).map(|name| (position, name))),
            (None, []) => hidden.push(field.name),
            (None, _) => {
                let headline = format!("Several variables could be the field `{}`", field.name);
                let cure =
                    "Rename them so that one has the field's exact name, or only one is like it.";
                return Err(Problem::invalid(headline)
                    .line(format!("They are {}.", list(alike)))
                    .line(cure));
            }
        }
    }
    let (names, hidden) = (shortened(&list(names), WIDEST_VALUE), list(hidden));
    if pairs.iter().all(|&(field, _)| fields[field].is_constant) {
        return Err(Problem::invalid("No variable of the trace is a field of the model").lines([
            format!("The trace has: {names}"),
            format!("The model has: {hidden}"),
            "Any trace would pass. Give a field the name of each variable to compare.".to_owned(),
        ]));
    }
    for (index, state) in states.iter().enumerate() {
        let mut texts =
            pairs.iter().filter_map(|&(_, it)| Some((it, state.get(it)?.unserializable()?)));
        if let Some((name, text)) = texts.next() {
            return Err(Problem::invalid(format!("`states[{index}].{name}` can't be compared"))
                .lines([
                    format!("It holds an \"#unserializable\": {}", shortened(text, WIDEST_VALUE)),
                    "Give the variable a finite value, or the field another name.".to_owned(),
                ]));
        }
    }
    for (title, names) in
        [("variables that are no field", names), ("fields that are no variable", hidden)]
    {
        if !names.is_empty() {
            notes.line(format!("not compared, {title}: {names}"));
        }
    }
    Ok(pairs)
}

struct TraceState<'a> {
    /// The position of a field, its value, and the canonical form of that.
    shown: Vec<(usize, &'a Expression, Expression)>,
    /// Whether that leaves only one state of the model.
    is_whole: bool,
    /// `None` for the first state.
    step: Option<Picks<'a>>,
}

impl TraceState<'_> {
    fn follow<M: Model>(&self, follower: &mut Follower<'_, M>) -> Result<(), Box<Ending<M>>> {
        // One way to a whole state is enough, so the step that the trace names is tried alone first.
        if self.is_whole {
            let (tracker, before) = (&mut follower.tracker, &follower.possible);
            let named =
                |picks: &Picks<'_>, tracker: &mut _| steps(tracker, before, picks, picks.action);
            let after = self.step.as_ref().map_or(Ok(before.clone()), |it| named(it, tracker));
            let after = after.and_then(|after| self.keep_fitting(tracker, after));
            let after = after.map_err(|error| follower.ending(error))?;
            if after.sound().next().is_some() {
                return follower.go_on_from(after);
            }
        }
        follower.follow(self)
    }

    /// Where at most one step leads, and any internal steps after it.
    fn reachable<M: Model>(
        &self,
        tracker: &mut LogTracker<'_, M>,
        before: &Possible,
    ) -> Result<Possible, Error<M>> {
        let Some(picks) = &self.step else { return Ok(before.clone()) };
        let actions = &tracker.info().actions;
        let others =
            (0..actions.len()).filter(|&it| !actions[it].is_internal && Some(it) != picks.action);
        let mut after = steps(tracker, before, picks, picks.action.into_iter().chain(others))?;
        after.merge(before.clone());
        if tracker.has_internal_actions() {
            tracker.close(&mut after)?;
        }
        Ok(after)
    }

    fn keep_fitting<M: Model>(
        &self,
        tracker: &mut LogTracker<'_, M>,
        mut possible: Possible,
    ) -> Result<Possible, Error<M>> {
        tracker.retain(&mut possible, |state, _| {
            self.differences(&state.to_value().into_fields()).next().is_none()
        })?;
        if self.is_whole && possible.sound().next().is_some() {
            possible.gap = None;
        }
        Ok(possible)
    }

    /// Each field that is not as shown, with what is shown.
    fn differences<'f>(
        &'f self,
        fields: &'f [Field],
    ) -> impl Iterator<Item = (&'f Field, &'f Expression)> {
        self.shown.iter().filter_map(|(field, shown, canonical)| {
            let field = &fields[*field];
            (Expression::of(&field.value).canonical() != *canonical).then_some((field, *shown))
        })
    }
}

/// One step of any of these actions. Where the trace names its action, only that leaves a gap.
fn steps<M: Model>(
    tracker: &mut LogTracker<'_, M>,
    before: &Possible,
    picks: &Picks<'_>,
    kinds: impl IntoIterator<Item = usize>,
) -> Result<Possible, Error<M>> {
    let mut after = Possible { all: Vec::new(), gap: before.gap };
    for kind in kinds {
        for &from in &before.all {
            let (actions, gap) = picks.candidates(tracker, from, kind)?;
            after.gap = after.gap.or(gap.filter(|_| picks.action.is_none_or(|it| it == kind)));
            for action in &actions {
                after.all.extend(tracker.step(from, action)?);
            }
        }
    }
    Ok(after)
}

impl<M: Model> Seen<M> for TraceState<'_> {
    fn explain(
        &self,
        tracker: &mut LogTracker<'_, M>,
        before: &Possible,
    ) -> Result<Possible, Error<M>> {
        let reachable = self.reachable(tracker, before)?;
        self.keep_fitting(tracker, reachable)
    }

    fn write_allowed(&self, page: &mut Page, tracker: &mut LogTracker<'_, M>, before: &Possible) {
        let reachable = self.reachable(tracker, before).unwrap_or_else(|_| before.clone());
        let mut seen = BTreeSet::new();
        let mut nearest: Vec<_> = reachable.sound().filter(|it| seen.insert(it.state)).collect();
        let states = count(nearest.len() as u64, "state");
        let fields = |it: Explanation| tracker.state(it).to_value().into_fields();
        nearest.truncate(MAX_LOOKED_AT);
        nearest.sort_by_cached_key(|&it| self.differences(&fields(it)).count());
        page.line(format!("  The model allows {states} there. The nearest:"));
        for explanation in nearest.into_iter().take(MAX_NEAREST) {
            let trace = tracker.trace(explanation);
            let has_moved = self.step.is_none() || before.all[0].state != explanation.state;
            page.line(match trace.len().checked_sub(1).filter(|_| has_moved) {
                Some(last) => format!("    after {}", trace.call(last)),
                None => "    with no step".to_owned(),
            });
            for (Field { name, value, .. }, shown) in self.differences(&fields(explanation)) {
                let shown = shortened(&shown.to_string(), WIDEST_VALUE);
                page.line(format!("      {name} is {}, but the trace has {shown}", brief(value)));
            }
        }
    }
}
