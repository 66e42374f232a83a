//! An action or a rule with its arguments, as text.

use super::info::Label;
use crate::state::Codec;
use crate::state::value::Value;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub name: &'static str,
    template: &'static str,
    /// As [`Label::parts`].
    parts: &'static [usize],
    pub arguments: Vec<(&'static str, Value)>,
}

impl Call {
    pub fn of_rule(label: &Label, arguments: &[Value]) -> Self {
        let arguments = label.parameters.iter().copied().zip(arguments.iter().cloned()).collect();
        Self { name: label.name, template: label.sentence, parts: label.parts, arguments }
    }

    pub fn of_action(label: &Label, action: &impl Codec) -> Self {
        Self::of_value(label, action.to_value())
    }

    pub fn of_value(label: &Label, action: Value) -> Self {
        let mut arguments = arguments_of(action);
        // A part's variant ends in the action of its model.
        for _ in label.parts {
            let inner = arguments.pop().map(|(_, action)| arguments_of(action));
            arguments.extend(inner.into_iter().flatten());
        }
        // The label tells apart the parameters of one name.
        for ((name, _), declared) in arguments.iter_mut().zip(label.parameters) {
            *name = declared;
        }
        Self { name: label.name, template: label.sentence, parts: label.parts, arguments }
    }

    /// The doc comment's first line with its `{parameters}` filled in, and any others after it.
    pub fn sentence(&self) -> String {
        if self.template.is_empty() {
            return self.to_string();
        }
        let text = |value: &Value| value.as_label().map_or_else(|| value.to_string(), Into::into);
        let bare: Vec<_> =
            self.arguments.iter().map(|(name, value)| (*name, text(value))).collect();
        let (sentence, is_shown) = filled_in(self.template, &bare);
        let others = self.arguments.iter().zip(is_shown).filter(|(_, is_shown)| !is_shown);
        let others: Vec<_> = others.map(|((name, value), _)| format!("{name} = {value}")).collect();
        if others.is_empty() { sentence } else { format!("{sentence} ({})", others.join(", ")) }
    }
}

/// A sentence that is about every value of its `{parameters}`, and so has none to fill in.
pub(crate) fn for_every(template: &str, parameters: &[&str]) -> String {
    let names: Vec<_> = parameters.iter().map(|name| (*name, name)).collect();
    let (sentence, is_shown) = filled_in(template, &names);
    let shown = parameters.iter().zip(is_shown).filter(|(_, is_shown)| *is_shown);
    let shown: Vec<_> = shown.map(|(name, _)| *name).collect();
    if shown.is_empty() { sentence } else { format!("{sentence} (for every {})", shown.join(", ")) }
}

/// The template with each `{name}` replaced, and for each argument whether it is in there.
pub(crate) fn filled_in(
    template: &str,
    arguments: &[(&str, impl fmt::Display)],
) -> (String, Vec<bool>) {
    let mut is_shown = vec![false; arguments.len()];
    let mut pieces = template.split('{');
    let mut sentence = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let placeholder = piece.split_once('}').and_then(|(name, rest)| {
            Some((arguments.iter().position(|(known, _)| *known == name)?, rest))
        });
        match placeholder {
            Some((position, rest)) => {
                is_shown[position] = true;
                sentence += &format!("{}{rest}", arguments[position].1);
            }
            None => sentence += &format!("{{{piece}"),
        }
    }
    (sentence, is_shown)
}

fn arguments_of(action: Value) -> Vec<(&'static str, Value)> {
    match action {
        Value::Variant(record) | Value::Struct(record) => {
            record.fields.into_iter().map(|field| (field.name, field.value)).collect()
        }
        Value::Tuple(items) if items.is_empty() => Vec::new(),
        value => vec![("0", value)],
    }
}

/// `deliver(0, AnswerLost)`, `retry` or `tank(1).leak`.
/// Replays and saved failures match on this text.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments = self.arguments.iter().map(|(_, value)| value);
        let names = self.name.splitn(self.parts.len() + 1, '.');
        let counts = self.parts.iter().copied().chain([usize::MAX]);
        let calls = names.zip(counts).map(|(name, n)| call_text(name, arguments.by_ref().take(n)));
        f.pad(&calls.collect::<Vec<_>>().join("."))
    }
}

pub(crate) fn call_text<'a>(name: &str, arguments: impl Iterator<Item = &'a Value>) -> String {
    let arguments: Vec<_> = arguments.map(Value::to_string).collect();
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

/// `Display` for a generated action enum, whose variants have these `names`.
pub fn display_action<A: Codec>(
    names: &[&'static str],
    action: &A,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let arguments = arguments_of(action.to_value());
    f.pad(&call_text(names[action.variant_index()], arguments.iter().map(|(_, value)| value)))
}
