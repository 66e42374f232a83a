//! What one line of a log says of the model.

use super::follower::Seen;
use crate::explore::tracker::recorded::{Rejection, assert_answers, take_exactly};
use crate::explore::tracker::{Error, Explanation, Gap, LogTracker, Possible};
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::model::panics::{self, Panic};
use crate::model::steps::{Step, enabled};
use crate::report::page::Page;
use crate::report::refusals::{refused, returned_otherwise};
use crate::report::steps::{brief, changed};
use crate::report::words::{count, list, shortened};
use crate::state::Codec;
use std::fmt;

const MAX_STATES_SHOWN: usize = 5;
const MAX_REASONS: usize = 3;
const MAX_ALLOWED: usize = 12;
const WIDEST_CALL: usize = 160;

type Predicate<T> = Box<dyn Fn(&T) -> bool>;

/// What a line of a log says: that a step was taken, or how the state is.
///
/// A closure that panics on a state or an action counts as false for it.
#[must_use = "an event does nothing unless it is given to `Log::check`"]
pub struct Event<M: Model> {
    step: Option<Known<M>>,
    output: Option<M::Output>,
    conditions: Vec<Predicate<M>>,
}

enum Known<M: Model> {
    Wholly(M::Action),
    InPart(Predicate<M::Action>),
}

impl<M: Model> Event<M> {
    /// This step was taken, with these picks. An `#[any]` argument need not be in its domain.
    pub fn action(action: M::Action) -> Self {
        Self { step: Some(Known::Wholly(action)), output: None, conditions: Vec::new() }
    }

    /// One step was taken, and `is_it` is true of it.
    ///
    /// An `#[any]` parameter has only its sample here. So if `is_it` accepts an action that has one,
    /// or no action at all, what would be a failure is [`Invalid`](crate::Verdict::Invalid).
    pub fn action_where(is_it: impl Fn(&M::Action) -> bool + 'static) -> Self {
        Self { step: Some(Known::InPart(Box::new(is_it))), output: None, conditions: Vec::new() }
    }

    /// No step was taken but internal ones, and `is_it` is now true of the state.
    pub fn state(is_it: impl Fn(&M) -> bool + 'static) -> Self {
        Self { step: None, output: None, conditions: vec![Box::new(is_it)] }
    }

    /// The step returned this.
    ///
    /// # Panics
    /// If the event is no step, or `output` belongs to another action.
    #[track_caller]
    pub fn returned(self, output: M::Output) -> Self {
        match &self.step {
            Some(Known::Wholly(action)) => assert_answers::<M>(action, &output),
            Some(Known::InPart(_)) => {}
            None => panic!("`Event::state` is no step, so it returns nothing. Use `Event::action`"),
        }
        Self { output: Some(output), ..self }
    }

    /// `is_it` is true of the state right after the step, before any internal one.
    pub fn then(mut self, is_it: impl Fn(&M) -> bool + 'static) -> Self {
        self.conditions.push(Box::new(is_it));
        self
    }

    pub(super) fn is_known_in_part(&self) -> bool {
        matches!(self.step, Some(Known::InPart(_)))
    }

    fn is_true_of(&self, state: &M) -> Result<bool, Panic> {
        if self.conditions.is_empty() {
            return Ok(true);
        }
        panics::catch(|| self.conditions.iter().all(|is_it| is_it(state)))
    }

    /// Why the action does not explain the event in this state.
    fn objection(&self, info: &ModelInfo, state: &M, action: &M::Action) -> String {
        let reason = match (take_exactly(state, action), &self.output) {
            (Ok(step), Some(code)) if !code.same(&step.output) => {
                returned_otherwise::<M>(code, &step.output)
            }
            (Ok(Step { next, .. }), _) => {
                let changes = changed(&state.to_value(), &next.to_value());
                match self.is_true_of(&next) {
                    Ok(_) => format!("leads to a state of which `then` is false: {changes}"),
                    Err(panic) => format!("leads to a state on which `then` panics: {panic}"),
                }
            }
            (Err(Rejection::Refused(why)), _) => {
                refused(&info.actions[action.variant_index()], why)
            }
            (Err(Rejection::Panicked(_, panic)), _) => format!("panics: {panic}"),
            (Err(Rejection::Interrupted(_)), _) => "does not fit".to_owned(),
        };
        format!("{} {reason}", shortened(&info.call(action).to_string(), WIDEST_CALL))
    }
}

/// What [`Known::InPart`] stands for in each possible state.
struct Matches<'a, M: Model> {
    is_it: &'a Predicate<M::Action>,
    /// For each action: whether a candidate was accepted, and why others may have been missed.
    kinds: Vec<(bool, Option<Gap>)>,
}

impl<'a, M: Model> Matches<'a, M> {
    fn new(info: &ModelInfo, is_it: &'a Predicate<M::Action>) -> Self {
        let gap = |kind: usize| (!info.actions[kind].any.is_empty()).then_some(Gap::Sample(kind));
        Self { is_it, kinds: (0..info.actions.len()).map(|kind| (false, gap(kind))).collect() }
    }

    fn at(
        &mut self,
        tracker: &LogTracker<'_, M>,
        from: Explanation,
    ) -> Result<Vec<M::Action>, Error<M>> {
        let mut all = Vec::new();
        for (kind, (is_meant, gap)) in self.kinds.iter_mut().enumerate() {
            let mut listed = tracker.candidates(from, kind, &[])?;
            listed.actions.retain(|action| panics::catch(|| (self.is_it)(action)) == Ok(true));
            *is_meant |= !listed.actions.is_empty();
            *gap = gap.or((!listed.is_whole).then_some(Gap::Unlisted(kind)));
            all.append(&mut listed.actions);
        }
        Ok(all)
    }

    /// A closure can't be asked which actions it is about. It is taken to be those that it accepted.
    fn gap(&self) -> Option<Gap> {
        let is_any_meant = self.kinds.iter().any(|(is_meant, _)| *is_meant);
        self.kinds.iter().find_map(|&(is_meant, gap)| gap.filter(|_| is_meant || !is_any_meant))
    }
}

impl<M: Model> Seen<M> for Event<M> {
    fn explain(
        &self,
        tracker: &mut LogTracker<'_, M>,
        before: &Possible,
    ) -> Result<Possible, Error<M>> {
        let mut after = Possible { all: Vec::new(), gap: before.gap };
        match &self.step {
            None => after.all.clone_from(&before.all),
            Some(Known::Wholly(action)) => {
                for &from in &before.all {
                    after.all.extend(tracker.step(from, action)?);
                }
            }
            Some(Known::InPart(is_it)) => {
                let mut matches = Matches::new(tracker.info(), is_it);
                for &from in &before.all {
                    for action in matches.at(tracker, from)? {
                        after.all.extend(tracker.step(from, &action)?);
                    }
                }
                after.gap = after.gap.or(matches.gap());
            }
        }
        tracker.retain(&mut after, |state, output| {
            self.output.as_ref().is_none_or(|code| output.is_some_and(|model| model.same(code)))
                && self.is_true_of(state) == Ok(true)
        })?;
        Ok(after)
    }

    fn write_allowed(&self, page: &mut Page, tracker: &mut LogTracker<'_, M>, before: &Possible) {
        let (info, states) = (tracker.info(), count(before.all.len() as u64, "state"));
        page.line(match self.step {
            None => {
                format!("  The model could be in {states} there, and the line is true of none:")
            }
            Some(_) => format!("  The model could be in {states} there:"),
        });
        for &from in before.all.iter().take(MAX_STATES_SHOWN) {
            let state = tracker.state(from);
            page.line(format!("    {}", brief(&state.to_value())));
            let tried = match &self.step {
                Some(Known::Wholly(action)) => vec![action.clone()],
                Some(Known::InPart(is_it)) => {
                    Matches::new(info, is_it).at(tracker, from).unwrap_or_default()
                }
                None => {
                    if let Err(panic) = self.is_true_of(state) {
                        page.line(format!("      the closure panics: {panic}"));
                    }
                    continue;
                }
            };
            if tried.is_empty() {
                page.line("      `action_where` accepts none of the calls that the model offers");
            }
            for action in tried.iter().take(MAX_REASONS) {
                page.line(format!("      {}", self.objection(info, state, action)));
            }
            page.line(format!("      it allows: {}", allowed(info, state)));
        }
        if let Some(others @ 1..) = before.all.len().checked_sub(MAX_STATES_SHOWN) {
            page.aside(format!("    … and {}", count(others as u64, "other")));
        }
    }
}

fn allowed<M: Model>(info: &ModelInfo, state: &M) -> String {
    let kinds = (0..info.actions.len()).filter(|&kind| !info.actions[kind].is_internal);
    let actions = kinds.filter_map(|kind| enabled(state, kind).ok()).flat_map(|it| it.actions);
    let calls = actions.map(|action| shortened(&info.call(&action).to_string(), WIDEST_CALL));
    let mut calls: Vec<_> = calls.take(MAX_ALLOWED + 1).collect();
    calls.iter_mut().skip(MAX_ALLOWED).for_each(|last| *last = "…".to_owned());
    if calls.is_empty() { "no call".to_owned() } else { list(calls) }
}

impl<M: Model> fmt::Debug for Event<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut event = f.debug_struct("Event");
        if let Some(Known::Wholly(action)) = &self.step {
            event.field("action", action);
        }
        if let Some(output) = &self.output {
            event.field("returned", &output.to_value());
        }
        event.finish_non_exhaustive()
    }
}
