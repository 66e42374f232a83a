//! Reads a trace in the Informal Trace Format (Apalache's ADR-015).

use super::expression::{Expression, Malformed, each};
use crate::report::problem::Problem;
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub(super) const ACTION_TAKEN: &str = "mbt::actionTaken";
pub(super) const NONDET_PICKS: &str = "mbt::nondetPicks";

pub(super) type Variables = BTreeMap<String, Expression>;

pub(super) struct Document {
    /// At least one. Each has every variable; the parameters need be only in the first.
    pub states: Vec<Variables>,
    /// The state that follows the last.
    pub loop_start: Option<usize>,
}

/// About the most that reading the text takes, as JSON and then as states.
pub(super) fn memory_to_read(text: &str) -> u64 {
    let cost = |byte| match byte {
        b'{' => 800,
        b'[' | b',' | b':' => 100,
        b' ' | b'\n' => 0,
        _ => 2,
    };
    text.bytes().map(cost).sum()
}

pub(super) fn read(text: &str) -> Result<Document, Problem> {
    let json =
        serde_json::from_str(text.strip_prefix('\u{feff}').unwrap_or(text)).map_err(|error| {
            Problem::invalid("The trace is no JSON").line(format!("{error}.")).line(
            "Give `check_itf` the text of one `.itf.json` file, as `quint run --out-itf` writes.",
        )
        })?;
    read_document(&json).map_err(|Malformed { path, cause }| {
        let place = if path.is_empty() { "the top".to_owned() } else { format!("`{path}`") };
        Problem::invalid(format!("The trace is no ITF at {place}")).line(cause)
    })
}

fn read_document(json: &Json) -> Result<Document, Malformed> {
    let top = json.as_object().ok_or_else(|| Malformed::expected("an object", json))?;
    let required = |key| top.get(key).ok_or_else(|| Malformed::new(format!("It has no {key:?}.")));
    let names = |key, json| {
        let name =
            |it| Json::as_str(it).ok_or_else(|| Malformed::expected("a name in a string", it));
        each(json, name).map_err(|it| it.in_field(key))
    };
    let variables = names("vars", required("vars")?)?;
    top.get("params").map(|json| names("params", json)).transpose()?;
    let states = each(required("states")?, |state| read_state(state, &variables));
    let states = states.map_err(|it| it.in_field("states"))?;
    if states.is_empty() {
        return Err(Malformed::new("It must have at least one state.").in_field("states"));
    }
    let read_loop = |json: &Json| {
        let index = json.as_u64().filter(|&index| index < states.len() as u64);
        let wanted = format!("the index of a state, from 0 to {}", states.len() - 1);
        Ok(index.ok_or_else(|| Malformed::expected(&wanted, json).in_field("loop"))? as usize)
    };
    Ok(Document { loop_start: top.get("loop").map(read_loop).transpose()?, states })
}

fn read_state(json: &Json, variables: &[&str]) -> Result<Variables, Malformed> {
    let state = json.as_object().ok_or_else(|| Malformed::expected("an object", json))?;
    let is_missing = |name: &&&str| !state.contains_key(**name) && !name.starts_with("mbt::");
    if let Some(name) = variables.iter().find(is_missing) {
        return Err(Malformed::new(format!("It has no value for {name:?}, which is in \"vars\".")));
    }
    let read = |(name, value): (&String, _)| {
        Ok((name.clone(), Expression::read(value).map_err(|it| it.in_field(name))?))
    };
    state.iter().filter(|(name, _)| *name != "#meta").map(read).collect()
}
