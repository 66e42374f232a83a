//! The ways in which a model is broken on purpose.

use crate::model::info::ModelInfo;
use crate::model::mutants::Site;
use crate::model::source::Source;
use crate::state::fields::{FIELD_SLOTS, FieldSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// The copies of the actions, with no switch on.
    Nothing,
    Site(usize),
    Disabled {
        action: usize,
    },
    Undone {
        action: usize,
        field: usize,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub change: Change,
    /// One line, unique in the model, that no reformatting changes.
    pub name: String,
    pub bug: Option<&'static str>,
    pub source: Source,
}

/// `changed` has, for each action that is ever taken, the fields that it ever changes.
pub(super) fn variants(
    info: &ModelInfo,
    sites: &[Site],
    fields: &[&str],
    changed: &[Option<FieldSet>],
) -> Vec<Variant> {
    let in_code = sites.iter().enumerate().map(|(site, &Site { name, bug, source, .. })| Variant {
        change: Change::Site(site),
        name: name.to_owned(),
        bug,
        source,
    });
    let mut all: Vec<_> = in_code.collect();
    for (action, changed) in changed.iter().enumerate() {
        let (label, Some(changed)) = (&info.actions[action].label, changed) else { continue };
        let mut add = |change, text: &str| {
            let name = format!("{}: {text}", label.name);
            all.push(Variant { change, name, bug: None, source: label.source });
        };
        for field in (0..FIELD_SLOTS).filter(|field| changed >> field & 1 == 1) {
            let is_shared = field == FIELD_SLOTS - 1 && fields.len() > FIELD_SLOTS;
            let others = if is_shared { " and later fields" } else { "" };
            let text = format!("change to {}{others} undone", fields[field]);
            add(Change::Undone { action, field }, &text);
        }
        add(Change::Disabled { action }, "disabled");
    }
    all
}
