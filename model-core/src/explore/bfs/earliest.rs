//! Keeps, for each subject, the failure that the shortest trace leads to.

use crate::explore::ledger::Ledger;
use crate::explore::outcome::{Cause, PanicSite, Subject};
use crate::model::info::{ModelInfo, RuleKind};
use std::collections::BTreeMap;

/// Where in a search something was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// In the initial state at this position among those given.
    Start(usize),
    /// In a stored state.
    State { state: u32, depth: u64 },
    /// In a step from a stored state, or in a state out of bounds that the step leads to.
    Step { state: u32, depth: u64 },
}

impl Place {
    /// The length of the trace that leads here.
    pub fn steps(self) -> u64 {
        match self {
            Self::Start(_) => 0,
            Self::State { depth, .. } => depth,
            Self::Step { depth, .. } => depth + 1,
        }
    }
}

#[derive(Default)]
pub(super) struct Earliest(pub BTreeMap<Subject, Place>);

impl Earliest {
    /// Takes the ledger's failures, which were seen at `place`.
    #[cold]
    pub fn note(&mut self, info: &ModelInfo, ledger: &mut Ledger, place: Place) {
        let is_about_steps = |subject| matches!(subject, Subject::Rule(rule) if matches!(info.rules[rule].kind, RuleKind::Step | RuleKind::Refines));
        for failure in ledger.take_failures() {
            let place = match (place, failure.cause) {
                // No step was taken.
                (Place::Step { state, depth }, Cause::Panic { site: PanicSite::Domain(_), .. }) => {
                    Place::State { state, depth }
                }
                _ => place,
            };
            let known = self.0.entry(failure.subject).or_insert(place);
            if place.steps() < known.steps() {
                *known = place;
            }
            // After a step has failed, a state of the same level can still give a shorter trace.
            if !matches!(place, Place::Step { .. }) || is_about_steps(failure.subject) {
                ledger.mute(failure.subject);
            }
        }
    }

    /// No failure in a new level is shorter than one that is known.
    pub fn enter_level(&self, ledger: &mut Ledger) {
        self.0.keys().for_each(|&subject| ledger.mute(subject));
    }
}
