//! Catches an `observe` that reads the state that it is given.
//!
//! Such a driver can let the model's answer correct the code's, as `real.min(state.jobs)` does, and
//! so hide a fault. While the code stands still, an honest one treats each scalar of the state alike
//! every time: it assigns the same value, or it leaves it alone. So a sample of observations is
//! made again, with one field or one integer of the state changed.

use super::decoys::copy_fields;
use crate::explore::repeat::next_sample;
use crate::model::{Model, panics};
use crate::state::encoder::Encoder;
use crate::state::fields::{ALL_FIELDS, FieldSet, slots_of};
use crate::state::integers::{integers_of, with_integers};
use crate::state::value::Value;
use std::collections::{BTreeMap, VecDeque};

/// States that are kept to take other values from.
const MAX_DONORS: usize = 8;
/// For each sampled observation: the fields and the integers to change, and the values of a field.
const MAX_CHANGED: usize = 4;
const MAX_VALUES: usize = 3;
/// This many observations at first have this many changed, since a small graph may offer no more.
const THOROUGH: usize = 16;
/// The words of code in all the changed states of one check, which bounds the cost for large ones.
const MAX_WORDS: usize = 1 << 15;

/// What `observe` left in one field depended on what another, or the same, held.
pub(super) struct Dependence {
    pub written: &'static str,
    pub read: &'static str,
}

/// What `observe` makes of a state. `None` if it panics.
type Observe<'a, M> = &'a mut dyn FnMut(&M) -> Option<M>;

pub(super) struct ReadDetector<M: Model> {
    donors: VecDeque<M>,
    /// How many observations were offered, and the count at which to test one.
    offered: u64,
    test_at: u64,
    /// Grows with each test, so that every field and integer has its turn.
    turn: usize,
    words_left: usize,
}

impl<M: Model> ReadDetector<M> {
    pub fn new() -> Self {
        Self { donors: VecDeque::new(), offered: 0, test_at: 0, turn: 0, words_left: MAX_WORDS }
    }

    /// Keeps states from all over the graph.
    pub fn learn<'a>(&mut self, states: impl ExactSizeIterator<Item = &'a M>) {
        let stride = states.len().div_ceil(MAX_DONORS).max(1);
        self.donors.extend(states.step_by(stride).cloned());
    }

    /// `observe` has just left `truth` as it was.
    pub fn test(&mut self, truth: &M, observe: Observe<'_, M>) -> Result<(), Dependence> {
        self.offered += 1;
        if self.offered < self.test_at {
            return Ok(());
        }
        self.test_at = next_sample(self.offered);
        let Ok(words) = Encoder::default().code_of(truth).map(<[u64]>::len) else { return Ok(()) };
        let cost = words.max(1) * MAX_VALUES;
        let (slots, integers) = (slots_of::<M>(), integers_of(truth));
        let changed = if self.offered <= THOROUGH as u64 { THOROUGH } else { MAX_CHANGED };
        for i in 0..changed {
            if i < slots && self.can_afford(cost) {
                self.change_field(truth, (self.turn + i) % slots, observe)?;
            }
            if i < integers.len() && self.can_afford(cost) {
                let position = (self.turn + i) % integers.len();
                change_integer(truth, position, integers[position], observe)?;
            }
        }
        self.turn += changed;
        if self.words_left >= cost && !self.donors.iter().any(|donor| donor.same(truth)) {
            self.donors.push_front(truth.clone());
            self.donors.truncate(2 * MAX_DONORS);
        }
        Ok(())
    }

    fn can_afford(&mut self, words: usize) -> bool {
        self.words_left.checked_sub(words).map(|left| self.words_left = left).is_some()
    }

    /// Gives a field other values that the model has given it.
    fn change_field(
        &self,
        truth: &M,
        slot: usize,
        observe: Observe<'_, M>,
    ) -> Result<(), Dependence> {
        let field: FieldSet = 1 << slot;
        let mut tried: Vec<(M, M)> = vec![(truth.clone(), truth.clone())];
        let donors =
            self.donors.iter().cycle().skip(self.turn / MAX_CHANGED % self.donors.len().max(1));
        for donor in donors.take(self.donors.len()) {
            let is_tried = |(given, _): &(M, M)| donor.changed_fields(given, field) & field == 0;
            if tried.iter().any(is_tried) || donor.changed_constant(truth, ALL_FIELDS).is_some() {
                continue;
            }
            let mut given = truth.clone();
            copy_fields(&mut given, donor, field);
            let Some(seen) = observe(&given) else { continue };
            let others = seen.changed_fields(truth, ALL_FIELDS) & !field;
            if others != 0 {
                return Err(Dependence { written: name::<M>(others), read: name::<M>(field) });
            }
            let contradicts = |(old_given, old_seen): &(M, M)| {
                let is_plain = seen.same(old_seen) || seen.same(&given) && old_seen.same(old_given);
                !is_plain
                    && depends([old_given, old_seen, &given, &seen].map(M::to_value).each_ref())
            };
            if tried.iter().any(contradicts) {
                return Err(Dependence { written: name::<M>(field), read: name::<M>(field) });
            }
            tried.push((given, seen));
            if tried.len() > MAX_VALUES {
                break;
            }
        }
        Ok(())
    }
}

/// Gives an integer values on both sides of its own, where the model may have none.
fn change_integer<M: Model>(
    truth: &M,
    position: usize,
    value: i128,
    observe: Observe<'_, M>,
) -> Result<(), Dependence> {
    let (mut is_assigned, mut is_left) = (false, false);
    let tree = truth.to_value();
    for other in [value - 1, value + 1, value + 100] {
        let given = panics::catch(|| with_integers(truth, &[(position, other)])).ok().flatten();
        // An honest `observe` may count on the keys of a map.
        let given = given.filter(|it| !it.same(truth) && has_same_keys(&tree, &it.to_value()));
        let Some((seen, given)) = given.and_then(|it| Some((observe(&it)?, it))) else { continue };
        // It may also find other parts by an id that never changes, and that it leaves alone.
        let left_alone = || integers_of(&seen).get(position) == integers_of(&given).get(position);
        let is_neither = !seen.same(truth) && !seen.same(&given) && !left_alone();
        is_assigned |= seen.same(truth);
        is_left |= seen.same(&given);
        if is_neither || is_assigned && is_left {
            let field = name::<M>(given.changed_fields(truth, ALL_FIELDS));
            return Err(Dependence { written: field, read: field });
        }
    }
    Ok(())
}

/// The first of a set that is not empty.
fn name<M: Model>(fields: FieldSet) -> &'static str {
    M::FIELD_NAMES[fields.trailing_zeros() as usize]
}

fn has_same_keys(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Set(_) | Value::Bag(_), _) => a == b,
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && has_same_keys(&a.1, &b.1))
        }
        _ => a.parts().into_iter().zip(b.parts()).all(|(a, b)| has_same_keys(a, b)),
    }
}

/// Whether some scalar, length or variant was neither assigned one value nor left alone. The values
/// are what one call was given and what it made of that, and then the same for another.
fn depends(values: [&Value; 4]) -> bool {
    fn is_mixed<T: PartialEq>([given, seen, other_given, other_seen]: [T; 4]) -> bool {
        seen != other_seen && (seen != given || other_seen != other_given)
    }
    let in_parts = || {
        let [a, b, c, d] = values.map(Value::parts);
        let shared = a.len().min(b.len()).min(c.len()).min(d.len());
        (0..shared).any(|i| depends([a[i], b[i], c[i], d[i]]))
    };
    match values[0] {
        _ if !is_mixed(values) => false,
        Value::Tuple(_) | Value::Struct(_) => in_parts(),
        Value::List(_) => is_mixed(values.map(|list| list.parts().len())) || in_parts(),
        Value::Variant(_) => {
            let names = values.map(|it| if let Value::Variant(it) = it { it.name } else { "" });
            is_mixed(names) || names == [names[0]; 4] && in_parts()
        }
        Value::Map(entries) => {
            let maps = values.map(by_key);
            entries.iter().any(|(key, _)| match maps.each_ref().map(|map| map.get(key)) {
                [Some(a), Some(b), Some(c), Some(d)] => depends([a, b, c, d]),
                _ => false,
            })
        }
        // Each member is in or out, so any result is one of assigning some and leaving the rest.
        Value::Set(_) | Value::Bag(_) => false,
        // A float or a duration. An opaque value has parts that cannot be seen.
        Value::Atom(text) => text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()),
        Value::Bool(_) | Value::Int(_) | Value::HugeInt(_) | Value::Char(_) | Value::Text(_) => {
            true
        }
    }
}

fn by_key(map: &Value) -> BTreeMap<&Value, &Value> {
    map.parts().chunks_exact(2).map(|entry| (entry[0], entry[1])).collect()
}
