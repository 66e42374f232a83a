//! A state as a tree, for everything that shows or compares states without knowing their type.

pub(crate) mod messages;

use std::fmt;

/// Ordered, so that a set or map reads the same whatever order it iterates in.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// A `u128` too large for `Int`.
    HugeInt(u128),
    Char(char),
    Text(String),
    /// A value known only by its text: a float, a duration or an opaque value.
    Atom(String),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    Set(Vec<Value>),
    /// With repeats.
    Bag(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Struct(Record),
    Variant(Record),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Record {
    pub name: &'static str,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    /// `0`, `1` and so on in a tuple struct or variant.
    pub name: &'static str,
    pub value: Value,
    pub is_constant: bool,
}

impl Record {
    pub(super) fn holding(name: &'static str, value: Value) -> Self {
        Self { name, fields: vec![Field { name: "0", value, is_constant: false }] }
    }

    pub(crate) fn is_positional(&self) -> bool {
        self.fields.first().is_some_and(|field| field.name == "0")
    }
}

/// No identifier, so that no type of the user's is taken for it.
const LABEL: &str = "process::Step";

impl Value {
    /// Text that a sentence shows without its quotes.
    pub(crate) fn label(text: &str) -> Self {
        Self::Struct(Record::holding(LABEL, Self::Text(text.to_owned())))
    }

    pub(crate) fn as_label(&self) -> Option<&str> {
        match self {
            Self::Struct(Record { name: LABEL, fields }) => match &fields[0].value {
                Self::Text(text) => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// The values directly inside this one. A map's keys and values take turns.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::Bag(items) => {
                items.iter().collect()
            }
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Struct(it) | Self::Variant(it) => it.fields.iter().map(|it| &it.value).collect(),
            _ => Vec::new(),
        }
    }

    /// About how many bytes it takes.
    pub(crate) fn memory(&self) -> u64 {
        let inside = match self {
            Self::Text(text) | Self::Atom(text) => text.len() as u64,
            _ => self.parts().into_iter().map(Self::memory).sum(),
        };
        size_of::<Field>() as u64 + inside
    }

    /// The fields of a state. One that is no struct is a single field.
    pub(crate) fn into_fields(self) -> Vec<Field> {
        match self {
            Self::Struct(record) => record.fields,
            value => vec![Field { name: "self", value, is_constant: false }],
        }
    }
}

/// Reads as a derived `Debug` would, also with `{:#?}`, except that an envelope is an arrow.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(sent) = self.as_envelope() {
            return write!(f, "{} → {}: {}", sent.from, sent.to, sent.message);
        }
        if let Some(text) = self.as_label() {
            return fmt::Debug::fmt(text, f);
        }
        match self {
            Self::Bool(value) => fmt::Debug::fmt(value, f),
            Self::Int(value) => fmt::Debug::fmt(value, f),
            Self::HugeInt(value) => fmt::Debug::fmt(value, f),
            Self::Char(value) => fmt::Debug::fmt(value, f),
            Self::Text(text) => fmt::Debug::fmt(text, f),
            Self::Atom(text) => f.write_str(text),
            Self::Tuple(items) if items.is_empty() => f.write_str("()"),
            Self::Tuple(items) => positional(f, "", items.iter()),
            Self::List(items) => f.debug_list().entries(items).finish(),
            Self::Set(items) | Self::Bag(items) => f.debug_set().entries(items).finish(),
            Self::Map(entries) => {
                f.debug_map().entries(entries.iter().map(|(k, v)| (k, v))).finish()
            }
            Self::Struct(record) | Self::Variant(record) if record.is_positional() => {
                positional(f, record.name, record.fields.iter().map(|field| &field.value))
            }
            Self::Struct(record) | Self::Variant(record) => {
                let mut named = f.debug_struct(record.name);
                for field in &record.fields {
                    named.field(field.name, &field.value);
                }
                named.finish()
            }
        }
    }
}

fn positional<'a>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    items: impl Iterator<Item = &'a Value>,
) -> fmt::Result {
    let mut tuple = f.debug_tuple(name);
    for item in items {
        tuple.field(item);
    }
    tuple.finish()
}

/// Always one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
