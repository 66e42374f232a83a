//! The ways in which a model is broken on purpose.

use crate::model::info::ModelInfo;
use crate::model::mutants::{Site, SiteId};
use crate::model::source::Source;
use crate::state::fields::{FIELD_SLOTS, FieldSet};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// The copies of the actions, with no switch on.
    Nothing,
    Site {
        id: SiteId,
        /// The only action whose steps pass it, if it is known to be one.
        action: Option<usize>,
    },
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

/// `helpers` has the sites of each helper method, with the name of its type. `changed` has, for each action that is ever taken, the fields that it ever changes.
pub(super) fn variants(
    info: &ModelInfo,
    (own, helpers): (&[Site], &[(&str, &[Site])]),
    fields: &[&str],
    changed: &[Option<FieldSet>],
) -> Vec<Variant> {
    let mut all = in_code(info, own, helpers);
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

/// A line of a part's code is one variant, however many parts are of its type.
fn in_code(info: &ModelInfo, own: &[Site], helpers: &[(&str, &[Site])]) -> Vec<Variant> {
    let others =
        info.parts.iter().map(|part| (part.model, part.sites)).chain(helpers.iter().copied());
    let others = others.flat_map(|(ty, sites)| sites.iter().map(move |site| (Some(ty), site)));
    let (mut ids, mut names, mut all) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
    for (ty, &Site { id, name, bug, source, action }) in
        own.iter().map(|it| (None, it)).chain(others)
    {
        if !ids.insert(id) {
            continue;
        }
        let mut name = match ty {
            Some(ty) if bug.is_none() => format!("{ty}::{name}"),
            _ => name.to_owned(),
        };
        // Two types may have one name, and two traits a method of one name.
        let uses = names.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            name += &format!(" (block {uses})");
        }
        let change = Change::Site { id, action: action.filter(|_| ty.is_none()) };
        all.push(Variant { change, name, bug, source });
    }
    all
}
