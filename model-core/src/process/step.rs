//! The steps that a process offers, and their names.

use super::program::{Status, TIME};
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::opaque::OpaqueField;
use crate::state::value::Value;
use crate::state::writer::Writer;
use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

pub(super) const LETS_TIME_PASS: &str = "lets time pass";

/// One of the steps that a [`Process`](super::Process) can take next, as an action's parameter.
///
/// A sentence shows its label bare, and [`replay`](crate::replay) takes it in quotes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step(Rc<str>);

impl Step {
    /// The label that the code gave it, and after that its choice: `posts: AnswerLost`.
    ///
    /// Of steps with one label that are waited for at once, the later ones are `posts #2`,
    /// `posts #3` and so on.
    #[must_use]
    pub fn label(&self) -> &str {
        &self.0
    }

    #[inline]
    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.label(), f)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}

impl Codec for Step {
    fn encode<W: Writer>(&self, out: &mut W) {
        out.opaque(&self.0);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self(OpaqueField::decode(input))
    }

    fn same(&self, other: &Self) -> bool {
        self == other
    }

    fn to_value(&self) -> Value {
        Value::label(self.label())
    }
}

pub(super) struct Offer {
    pub step: Step,
    /// As in an `Input`.
    pub wait: usize,
    pub choice: usize,
}

pub(super) fn offers(status: &Status) -> Vec<Offer> {
    let mut all = Vec::new();
    if status.panic().is_some() {
        // The code panicked before its first step, and a failure needs a step to happen in.
        all.push(("starts".to_owned(), 0, 0));
    }
    for (position, wait) in status.waits.iter().enumerate() {
        match &wait.choices {
            None => all.push((wait.label.clone(), position, 0)),
            Some(choices) => all.extend(
                (choices.iter().enumerate())
                    .map(|(choice, text)| (format!("{}: {text}", wait.label), position, choice)),
            ),
        }
    }
    all.extend(status.has_timer.then(|| (LETS_TIME_PASS.to_owned(), TIME, 0)));
    number_repeats(all.iter_mut().map(|(label, ..)| label));
    let offer =
        |(label, wait, choice): (String, _, _)| Offer { step: Step(label.into()), wait, choice };
    all.into_iter().map(offer).collect()
}

/// Makes the labels differ, leaving the first of each as it is.
pub(super) fn number_repeats<'a>(labels: impl ExactSizeIterator<Item = &'a mut String>) {
    if labels.len() < 2 {
        return;
    }
    let (mut taken, mut last) = (HashSet::new(), (String::new(), 1));
    for label in labels {
        if last.0 != *label {
            last = (label.clone(), 1);
        }
        while !taken.insert(label.clone()) {
            last.1 += 1;
            *label = format!("{} #{}", last.0, last.1);
        }
    }
}
