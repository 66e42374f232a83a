//! A trace in the Informal Trace Format (Apalache's ADR-015), spelt as Quint spells it.

use crate::model::Model;
use crate::model::call::Call;
use crate::model::trace::{AnyTrace, Trace};
use crate::state::value::{Field, Record, Value};
use serde_json::{Map, Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

const ACTION_TAKEN: &str = "mbt::actionTaken";
const NONDET_PICKS: &str = "mbt::nondetPicks";

impl<M: Model> Trace<M> {
    /// The trace as JSON in the [Informal Trace Format], which Apalache's and Quint's tools read.
    ///
    /// Each field is a variable. `mbt::actionTaken` names the action that led to a state, and
    /// `mbt::nondetPicks` has its arguments. For a broken liveness rule, `loop` is
    /// [`loop_start`](Self::loop_start). A step that panicked repeats the state before it, and
    /// says so in its `#meta`.
    ///
    /// [Informal Trace Format]: https://apalache-mc.org/docs/adr/015adr-trace.html
    #[must_use]
    pub fn itf(&self) -> String {
        itf(self)
    }
}

fn itf(trace: &dyn AnyTrace) -> String {
    let info = trace.info();
    let calls: Vec<_> = (0..trace.step_count()).map(|step| trace.call(step)).collect();
    // A model implemented by hand names its parameters only in its actions.
    let declared = info.actions.iter().flat_map(|action| action.label.parameters.iter().copied());
    let used = calls.iter().flat_map(|call| call.arguments.iter().map(|(name, _)| *name));
    let parameters: BTreeSet<_> = declared.chain(used).collect();

    let (mut fields, mut states) = (Vec::new(), Vec::new());
    for index in 0..=calls.len() {
        let step = index.checked_sub(1);
        let mut meta = json!({ "index": index });
        match trace.value_after(index) {
            Some(value) => fields = value.into_fields(),
            None => meta["panicked"] = json!("true"),
        }
        if let Some(returned) = step.and_then(|step| trace.returned(step)) {
            meta["returned"] = json!(returned.to_string());
        }
        let call = step.map(|step| &calls[step]);
        let mut state = named(&fields);
        state["#meta"] = meta;
        state[ACTION_TAKEN] = json!(call.map_or("init", |call| call.name));
        state[NONDET_PICKS] = picks(&parameters, call);
        states.push(state);
    }

    let names = |is_constant| {
        fields.iter().filter(move |field| field.is_constant == is_constant).map(|field| field.name)
    };
    let mut document = json!({
        "#meta": {
            "format": "ITF",
            "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
            "source": info.name,
            "description": concat!("Created by model-core ", env!("CARGO_PKG_VERSION")),
        },
        "params": names(true).collect::<Vec<_>>(),
        "vars": names(false).chain([ACTION_TAKEN, NONDET_PICKS]).collect::<Vec<_>>(),
    });
    document["states"] = Json::Array(states);
    if let Some(start) = trace.repeats_from() {
        document["loop"] = json!(start);
    }
    format!("{document:#}\n")
}

/// Every parameter of the model, as an option.
fn picks(parameters: &BTreeSet<&str>, call: Option<&Call>) -> Json {
    let arguments = call.map_or(&[][..], |call| &call.arguments);
    let pick = |name: &str| match arguments.iter().find(|(known, _)| *known == name) {
        Some((_, value)) => json!({ "tag": "Some", "value": expression(value) }),
        None => json!({ "tag": "None", "value": { "#tup": [] } }),
    };
    Json::Object(parameters.iter().map(|&name| (name.to_owned(), pick(name))).collect())
}

fn expression(value: &Value) -> Json {
    let each = |items: &[Value]| items.iter().map(expression).collect::<Json>();
    match value {
        Value::Bool(value) => json!(value),
        Value::Int(_) | Value::HugeInt(_) => json!({ "#bigint": value.to_string() }),
        Value::Char(c) => json!(c),
        Value::Text(text) | Value::Atom(text) => json!(text),
        Value::Tuple(items) => json!({ "#tup": each(items) }),
        Value::List(items) => each(items),
        Value::Set(items) => json!({ "#set": each(items) }),
        Value::Bag(items) => {
            let mut counts = BTreeMap::<&Value, i128>::new();
            for item in items {
                *counts.entry(item).or_default() += 1;
            }
            let entries = counts.into_iter().map(|(item, count)| (item.clone(), Value::Int(count)));
            expression(&Value::Map(entries.collect()))
        }
        Value::Map(entries) => {
            let entries = entries.iter().map(|(k, v)| json!([expression(k), expression(v)]));
            json!({ "#map": entries.collect::<Json>() })
        }
        Value::Struct(record) => contents(record),
        Value::Variant(record) => json!({ "tag": record.name, "value": contents(record) }),
    }
}

fn contents(record: &Record) -> Json {
    match &record.fields[..] {
        [only] if record.is_positional() => expression(&only.value),
        fields if fields.is_empty() || record.is_positional() => {
            json!({ "#tup": fields.iter().map(|field| expression(&field.value)).collect::<Json>() })
        }
        fields => named(fields),
    }
}

fn named(fields: &[Field]) -> Json {
    let entries = fields.iter().map(|field| (field.name.to_owned(), expression(&field.value)));
    Json::Object(entries.collect::<Map<_, _>>())
}
