//! Finds the models that are in a part's field, and that its domain or its index leaves out.

use super::{HasPart, Part, PartInfo};
use crate::model::description::Description;
use crate::model::interrupt::{Interrupt, Interrupted};
use crate::model::steps::GO_ON;
use crate::model::{Model, panics};
use crate::state::State;
use crate::state::value::Value;
use std::collections::BTreeSet;

/// Adds the address of each model that a part names in a state. Two keys may name one.
pub(crate) type Locate<M> = Box<dyn Fn(&M, &mut BTreeSet<usize>) -> Result<(), Interrupted>>;

#[derive(Clone, Debug)]
pub(crate) struct LeftOut {
    pub part: PartInfo,
    pub count: usize,
    pub total: usize,
}

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State> Part<N, M, P, K> {
    /// For the part itself, and then for each of those `inside` it.
    pub(super) fn locators(inside: Vec<Locate<P>>) -> impl Iterator<Item = Locate<M>> {
        let itself: Locate<P> = Box::new(|part, addresses| {
            addresses.insert(std::ptr::from_ref(part).addr());
            Ok(())
        });
        [itself].into_iter().chain(inside).map(|locate| -> Locate<M> {
            Box::new(move |state, addresses| {
                let (mut interrupt, mut result) = (Interrupt::default(), Ok(()));
                let _ = state.each_key(&mut interrupt, |_, key| {
                    result = result.and_then(|()| locate(state.part(key), addresses));
                    GO_ON
                });
                interrupt.ending().and(result)
            })
        })
    }
}

pub(crate) fn in_state<M: Model>(description: &Description<M>, state: &M) -> Vec<LeftOut> {
    let parts = &description.info.parts;
    if parts.is_empty() {
        return Vec::new();
    }
    let (value, mut all) = (state.to_value(), Vec::new());
    for (position, part) in parts.iter().enumerate() {
        let is_alike = |other: &PartInfo| (other.model, &other.path) == (part.model, &part.path);
        if parts[..position].iter().any(is_alike) {
            continue;
        }
        let mut alike = parts.iter().zip(&description.locators).filter(|(it, _)| is_alike(it));
        let mut addresses = BTreeSet::new();
        // The search reports a panic or a limit.
        let ending = panics::catch(|| alike.try_for_each(|(_, it)| it(state, &mut addresses)));
        let total = count(&value, &part.path, part.model);
        if matches!(ending, Ok(Ok(()))) && !part.is_zero_sized && addresses.len() < total {
            all.push(LeftOut { part: part.clone(), count: total - addresses.len(), total });
        }
    }
    all
}

/// How many values of the type `model` are at the end of the `path`, at any index.
fn count(value: &Value, path: &[&str], model: &str) -> usize {
    let member = match (value, path) {
        (Value::Struct(record), []) => return usize::from(record.name == model),
        (Value::List(items), _) => return items.iter().map(|it| count(it, path, model)).sum(),
        (Value::Map(entries), _) => {
            return entries.iter().map(|it| count(&it.1, path, model)).sum();
        }
        (Value::Struct(record), [name, ..]) => {
            record.fields.iter().find(|field| field.name == *name).map(|field| &field.value)
        }
        (Value::Tuple(items), [name, ..]) => name.parse().ok().and_then(|it: usize| items.get(it)),
        _ => None,
    };
    member.map_or(0, |member| count(member, &path[1..], model))
}
