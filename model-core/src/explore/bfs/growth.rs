//! Finds the fields that were still growing when a limit ended the search.

use crate::explore::outcome::Growth;
use crate::state::value::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The largest size seen at each path, of a length (`true`) and of a number (`false`).
type Sizes = BTreeMap<(String, bool), u128>;

/// Compares a sample of the last states with one of the shallower half, and keeps what rose again
/// and again on the way. The steepest growth comes first. `levels` has the number of the first state at each depth.
pub(super) fn growing_fields(
    states: u64,
    levels: &[u32],
    value_of: &dyn Fn(u64) -> Value,
    time: Duration,
) -> Vec<Growth> {
    const SAMPLES: u64 = 32;
    const MAX_NAMED: usize = 3;
    /// How many depths are sampled on the way, and from how many a field must have risen.
    const STAGES: usize = 6;
    const MIN_RISES: usize = 3;
    const RANGES: u32 = 5 + STAGES as u32;
    if states < 2 {
        return Vec::new();
    }
    let sizes_in = |ranges: &[Range<u64>]| {
        let mut sizes = Sizes::new();
        for range in ranges {
            let len = range.end - range.start;
            let samples = SAMPLES.min(len);
            // States that have run away are slow to show. The last of a range says the most.
            let started = Instant::now();
            for i in (0..samples).rev() {
                let state = range.start + (len - 1) * i / (samples - 1).max(1);
                measure(&value_of(state), "", &mut sizes);
                if started.elapsed() > time / RANGES {
                    break;
                }
            }
        }
        sizes
    };
    // By depth, since in a wide search nearly all states are in the last level.
    let first_at = |depth: usize| levels.get(depth).map_or(1, |&first| u64::from(first));
    let (half, last) = (levels.len().saturating_sub(1) / 2, levels.len().saturating_sub(1));
    let (middle, window) = (first_at(half + 1), states.div_ceil(8));
    let early = sizes_in(std::slice::from_ref(&(0..window.min(middle))));
    let halfway = sizes_in(&[0..middle, first_at(half).min(middle)..middle]);
    let late = sizes_in(&[states - window..states, first_at(last)..states]);
    let size = |sizes: &Sizes, key: &(String, bool)| sizes.get(key).copied().unwrap_or(0);
    let mut growth: Vec<_> = late
        .into_iter()
        .filter(|(key, late)| *late > size(&halfway, key).max(size(&early, key)))
        .map(|(key, late)| (size(&early, &key), late, key))
        .map(|(early, late, (path, is_length))| Growth { path, is_length, early, late })
        .collect();
    if growth.is_empty() {
        return growth;
    }
    let mut depths: Vec<_> = (0..STAGES).map(|stage| last * stage / STAGES).collect();
    depths.dedup();
    let level = |depth| first_at(depth).min(states)..first_at(depth + 1).min(states);
    let stages: Vec<_> = depths.into_iter().map(|depth| sizes_in(&[level(depth)])).collect();
    growth.retain(|growth| {
        let key = (growth.path.clone(), growth.is_length);
        let mut records: Vec<_> = stages.iter().map(|sizes| size(sizes, &key)).collect();
        records.push(growth.late);
        records.dedup_by(|size, record| size <= record);
        // A search of two levels has no room for more, and a collection is what makes one so wide.
        records.len() > if growth.is_length { last.clamp(2, MIN_RISES) } else { MIN_RISES }
    });
    growth.sort_by_key(|growth| std::cmp::Reverse(growth.late - growth.early));
    // Next to a field that has run away, one that moved by a little is noise.
    let steepest = growth.first().map_or(0, |growth| growth.late - growth.early);
    growth.retain(|growth| growth.late - growth.early > steepest / 100);
    growth.truncate(MAX_NAMED);
    growth
}

/// Returns the number of values inside `value`, itself included.
fn measure(value: &Value, path: &str, sizes: &mut Sizes) -> u128 {
    let (size, is_length) = match value {
        Value::Bool(_) | Value::Char(_) => return 1,
        Value::Int(n) => (n.unsigned_abs(), false),
        Value::HugeInt(n) => (*n, false),
        Value::Text(text) => (text.chars().count() as u128, true),
        Value::Atom(text) => match largest_number(text) {
            // Long text is a collection; short text is a number, such as a time.
            Some(number) if text.len() < 40 => (number, false),
            _ => (text.len() as u128, true),
        },
        Value::Struct(record) => {
            let inside =
                |name| if path.is_empty() { String::from(name) } else { format!("{path}.{name}") };
            // Below a few levels, this is a recursive type, which is measured whole.
            let name =
                |name| if path.matches('.').count() < 2 { inside(name) } else { path.to_owned() };
            return 1 + record
                .fields
                .iter()
                .map(|f| measure(&f.value, &name(f.name), sizes))
                .sum::<u128>();
        }
        Value::Tuple(items) => return items.iter().map(|item| measure(item, path, sizes)).sum(),
        Value::Variant(record) => {
            let inside: u128 =
                record.fields.iter().map(|field| measure(&field.value, path, sizes)).sum();
            // Only a recursive type can grow by nesting.
            if !record.fields.iter().any(|field| has_variant(&field.value, record.name)) {
                return 1 + inside;
            }
            (1 + inside, true)
        }
        Value::List(items) | Value::Set(items) | Value::Bag(items) => {
            (items.iter().map(|item| measure(item, path, sizes).max(1)).sum(), true)
        }
        Value::Map(entries) => (
            entries.iter().map(|(k, v)| measure(k, path, sizes).max(measure(v, path, sizes))).sum(),
            true,
        ),
    };
    let path = if path.is_empty() { "self" } else { path };
    let largest = sizes.entry((path.to_owned(), is_length)).or_default();
    *largest = size.max(*largest);
    if is_length { size } else { 1 }
}

fn has_variant(value: &Value, name: &str) -> bool {
    match value {
        Value::Variant(record) if record.name == name => true,
        Value::Struct(_) | Value::Variant(_) | Value::Tuple(_) => {
            value.parts().into_iter().any(|part| has_variant(part, name))
        }
        _ => false,
    }
}

fn largest_number(text: &str) -> Option<u128> {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    numbers.filter_map(|digits| digits.split('.').next()?.parse().ok()).max()
}
