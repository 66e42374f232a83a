//! Reads one level of structure back out of `Debug` text, which is all that is known of an opaque
//! value. Text that a hand-written `Debug` made may have none.

use crate::state::value::Value;

/// How many characters are kept on each side of what differs.
const CONTEXT: usize = 8;

/// The values inside are atoms, to be parsed in their turn.
pub(super) enum Parsed<'a> {
    /// `Name { a: 1 }`, `Name(1)` or `(1, 2)`.
    Record {
        name: &'a str,
        fields: Vec<(String, Value)>,
    },
    Collection(Value),
}

impl Parsed<'_> {
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Record { name, fields }, Self::Record { name: other, fields: others }) => {
                name == other && fields.iter().map(|it| &it.0).eq(others.iter().map(|it| &it.0))
            }
            (Self::Collection(_), Self::Collection(_)) => true,
            _ => false,
        }
    }
}

pub(super) fn parse(text: &str) -> Option<Parsed<'_>> {
    let open = text.find(['(', '[', '{'])?;
    let (name, bracket) = (text[..open].trim_end(), text.as_bytes()[open]);
    let inside = text[open + 1..].strip_suffix([')', ']', '}'])?.trim();
    if !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let items = if inside.is_empty() { Vec::new() } else { split(inside, ", ")? };
    let entries = || -> Option<Vec<_>> {
        let entry = |item| match split(item, ": ")?[..] {
            [key, value] => Some((key, value)),
            _ => None,
        };
        items.iter().copied().map(entry).collect()
    };
    let atoms = items.iter().copied().map(atom);
    Some(match (name, bracket) {
        (_, b'(') => Parsed::Record {
            name,
            fields: (0..).map(|i: usize| i.to_string()).zip(atoms).collect(),
        },
        ("", b'[') => Parsed::Collection(Value::List(atoms.collect())),
        ("", _) => Parsed::Collection(match entries().filter(|it| !it.is_empty()) {
            Some(entries) => Value::Map(entries.iter().map(|(k, v)| (atom(k), atom(v))).collect()),
            None => Value::Set(atoms.collect()),
        }),
        (_, b'{') => {
            let fields = entries()?.into_iter().map(|(name, value)| (name.to_owned(), atom(value)));
            Parsed::Record { name, fields: fields.collect() }
        }
        _ => return None,
    })
}

fn atom(text: &str) -> Value {
    text.parse().map_or_else(|_| Value::Atom(text.to_owned()), Value::Bool)
}

/// Splits outside brackets and quotes. `None` if they do not balance.
fn split<'a>(text: &'a str, separator: &str) -> Option<Vec<&'a str>> {
    let (mut pieces, mut start, mut depth, mut quote) = (Vec::new(), 0, 0usize, None);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some(_), '\\') => _ = chars.next(),
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            (None, _) if depth == 0 && text[at..].starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            (None, _) => {}
        }
    }
    pieces.push(&text[start..]);
    (depth == 0 && quote.is_none()).then_some(pieces)
}

/// Both texts, with `…` for most of what they start and end with alike.
pub(super) fn without_common_ends(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|text| text.chars().collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [head, tail] = [head, tail].map(|same| if same > 2 * CONTEXT { same - CONTEXT } else { 0 });
    let dots = |cut: usize| (cut > 0).then_some(&'…');
    [old, new].map(|text| {
        dots(head).into_iter().chain(&text[head..text.len() - tail]).chain(dots(tail)).collect()
    })
}
