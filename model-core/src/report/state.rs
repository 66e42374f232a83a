//! A whole state as lines: one for each field, or for each node of a field that is too long.

use super::words::{count, shortened};
use super::wrap::{filled, width_of};
use crate::state::value::Value;

const INDENT: &str = "    ";
const MAX_LINES_OF_FIELD: usize = 16;
const MAX_FIELDS: usize = 40;
const WIDEST_ITEM: usize = 240;

pub(super) fn state_lines(state: &Value, has_constants: bool, width: usize) -> Vec<String> {
    let mut fields = state.clone().into_fields();
    fields.retain(|field| has_constants || !field.is_constant);
    let mut lines = Vec::new();
    for field in fields.iter().take(MAX_FIELDS) {
        let mut own = Vec::new();
        write(&mut own, field.name, &field.value, width);
        if own.len() > MAX_LINES_OF_FIELD {
            own.truncate(MAX_LINES_OF_FIELD - 1);
            own.push(format!("{INDENT}… and more of {}", field.name));
        }
        lines.extend(own);
    }
    if let more @ 1.. = fields.len().saturating_sub(MAX_FIELDS) {
        lines.push(format!("{INDENT}… and {}", count(more as u64, "more field")));
    }
    lines
}

fn write(lines: &mut Vec<String>, path: &str, value: &Value, width: usize) {
    if lines.len() > MAX_LINES_OF_FIELD {
        return;
    }
    let value = value.in_flight().unwrap_or(value);
    let (lead, hang) = (format!("{INDENT}{path} = "), INDENT.len() + 2);
    let brief = |value: &Value| shortened(&value.to_string(), WIDEST_ITEM);
    let fits = width_of(&format!("{lead}{value}")) <= width;
    let has_records = value.parts().iter().any(|part| !part.parts().is_empty());
    match value {
        Value::List(items) | Value::Set(items) | Value::Bag(items)
            if items.first().is_some_and(|item| item.as_envelope().is_some()) && !fits =>
        {
            lines.push(format!("{INDENT}{path}:"));
            for item in items.iter().take(MAX_LINES_OF_FIELD) {
                lines.extend(filled(&" ".repeat(hang), &[brief(item)], hang + 2, width));
            }
        }
        Value::List(items) if has_records && !fits => {
            for (i, item) in items.iter().enumerate() {
                write(lines, &format!("{path}[{i}]"), item, width);
            }
        }
        Value::Map(entries) if entries.iter().any(|it| !it.1.parts().is_empty()) && !fits => {
            for (key, item) in entries {
                write(
                    lines,
                    &format!("{path}[{}]", shortened(&key.to_string(), width / 4)),
                    item,
                    width,
                );
            }
        }
        // As a step shows a node's changes: `nodes[0]: term = 1, …`.
        Value::Struct(record)
            if !record.is_positional()
                && !record.fields.is_empty()
                && value.as_envelope().is_none() =>
        {
            let (short, long): (Vec<_>, Vec<_>) = record.fields.iter().partition(|field| {
                let is_short =
                    hang + width_of(&format!("{} = {},", field.name, field.value)) <= width;
                is_short && field.value.in_flight().is_none()
            });
            let short: Vec<_> =
                short.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
            if !short.is_empty() {
                lines.extend(filled(&format!("{INDENT}{path}: "), &short, hang, width));
            }
            for field in long {
                write(lines, &format!("{path}.{}", field.name), &field.value, width);
            }
        }
        _ => lines.extend(filled(&lead, &[brief(value)], hang, width)),
    }
}
