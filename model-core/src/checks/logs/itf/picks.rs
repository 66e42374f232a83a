//! What a state of a trace says of the step that led to it, as `quint run --mbt` writes it.

use super::document::{ACTION_TAKEN, NONDET_PICKS, Variables};
use super::expression::{Expression, plain_name};
use crate::explore::tracker::{Error, Explanation, Gap, LogTracker};
use crate::model::Model;
use crate::model::info::ModelInfo;

/// A string may be a float's text, so each doubles the spellings of a call.
const MAX_SPELLINGS: usize = 64;

/// With why some may be missing.
type Calls<M> = (Vec<<M as Model>::Action>, Option<Gap>);

#[derive(Default)]
pub(super) struct Picks<'a> {
    /// The position of the action, if it is one of the model's.
    pub action: Option<usize>,
    /// By plain name.
    values: Vec<(String, &'a Expression)>,
}

impl<'a> Picks<'a> {
    pub fn of(info: &ModelInfo, state: &'a Variables) -> Self {
        let mut picks = Self::default();
        if let Some(Expression::Text(taken)) = state.get(ACTION_TAKEN) {
            let names = || info.actions.iter().map(|action| action.label.name);
            picks.action = (names().position(|name| name == taken))
                .or_else(|| names().position(|name| plain_name(name) == plain_name(taken)));
        }
        if let Some(Expression::Record(fields)) = state.get(NONDET_PICKS) {
            let picked = |(name, option): &'a (String, Expression)| match option.as_variant()? {
                ("Some", value) => Some((plain_name(name), value?)),
                _ => None,
            };
            picks.values = fields.iter().filter_map(picked).collect();
        }
        picks
    }

    fn value(&self, parameter: &str) -> Option<&'a Expression> {
        let name = plain_name(parameter);
        self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    /// The calls of the action at position `kind` that the picks leave.
    pub fn candidates<M: Model>(
        &self,
        tracker: &LogTracker<'_, M>,
        from: Explanation,
        kind: usize,
    ) -> Result<Calls<M>, Error<M>> {
        let info = tracker.info();
        let action = &info.actions[kind];
        let picked: Vec<_> = action.label.parameters.iter().map(|name| self.value(name)).collect();
        let (mut actions, mut is_whole) = (Vec::new(), true);
        // The text of each argument. What was not picked comes from the domains.
        let mut templates = vec![vec![String::new(); picked.len()]];
        if picked.iter().any(Option::is_none) {
            let sample = tracker.candidates(from, kind, &[])?;
            let texts = |it| info.call(it).arguments.iter().map(|it| it.1.to_string()).collect();
            templates = match picked.iter().any(Option::is_some) {
                true => sample.actions.iter().map(texts).collect(),
                false => Vec::new(),
            };
            (actions, is_whole) = (sample.actions, sample.is_whole);
        }
        let mut spellings: Vec<_> =
            templates.into_iter().flat_map(|it| spell(it, &picked)).collect();
        spellings.sort();
        spellings.dedup();
        for wanted in &spellings {
            let wanted: Vec<_> = wanted.iter().map(String::as_str).collect();
            let mut listed = tracker.candidates(from, kind, &wanted)?;
            is_whole &= listed.is_whole;
            actions.append(&mut listed.actions);
        }
        // A pick that is neither a number nor a string is found only if it is in the sample.
        let has_pick = |name: &str, call: &M::Action| {
            let is_it = |value| self.value(name).map(Expression::canonical) == Some(value);
            let mut arguments = info.call(call).arguments.into_iter();
            arguments.any(|(own, value)| own == name && is_it(Expression::of(&value).canonical()))
        };
        let is_given = action.any.iter().all(|name| {
            self.value(name).is_some()
                && (actions.is_empty() || actions.iter().any(|call| has_pick(name, call)))
        });
        let unlisted = (!is_whole).then_some(Gap::Unlisted(kind));
        Ok((actions, (!is_given).then_some(Gap::Sample(kind)).or(unlisted)))
    }
}

/// The ways in which `replay` could take the arguments, with the picked ones filled in.
fn spell(template: Vec<String>, picked: &[Option<&Expression>]) -> Vec<Vec<String>> {
    let mut spellings = vec![template];
    for (position, value) in picked.iter().enumerate() {
        let Some(value) = value else { continue };
        spellings.iter_mut().for_each(|it| it[position] = value.to_string());
        if let Expression::Text(text) = value
            && text.parse::<f64>().is_ok()
            && spellings.len() < MAX_SPELLINGS
        {
            let known = spellings.len();
            spellings.extend_from_within(..);
            spellings[known..].iter_mut().for_each(|it| it[position].clone_from(text));
        }
    }
    spellings
}
