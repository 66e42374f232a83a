//! A value as ITF has it, read from JSON or made from the model's own.

use crate::report::words::{list, shortened};
use crate::state::value::{Record, Value};
use serde_json::{Map, Value as Json};
use std::fmt;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expression {
    Bool(bool),
    Int(i128),
    /// Its digits, for one that is no `Int`.
    HugeInt(String),
    Text(String),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    Set(Vec<Self>),
    Map(Vec<(Self, Self)>),
    /// A variant is a record of `tag` and `value`.
    Record(Vec<(String, Self)>),
    /// Such as an infinite set, of which only the text is known.
    Unserializable(String),
}

/// Why some JSON is no ITF.
pub(super) struct Malformed {
    /// From the document, such as `states[2].queue[0]`.
    pub path: String,
    pub cause: String,
}

impl Malformed {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: String::new(), cause: cause.into() }
    }

    pub fn expected(wanted: &str, found: &Json) -> Self {
        Self::new(format!("It must be {wanted}, but is {}.", shortened(&found.to_string(), 80)))
    }

    pub fn in_field(self, name: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{name}{dot}{}", self.path), ..self }
    }

    pub fn in_item(self, index: usize) -> Self {
        self.in_field(&format!("[{index}]"))
    }
}

pub(super) fn each<'a, T>(
    json: &'a Json,
    mut read: impl FnMut(&'a Json) -> Result<T, Malformed>,
) -> Result<Vec<T>, Malformed> {
    let items = json.as_array().ok_or_else(|| Malformed::expected("an array", json))?;
    items.iter().enumerate().map(|(i, item)| read(item).map_err(|it| it.in_item(i))).collect()
}

/// One spelling for `seen_ids`, `seenIds` and `Bank::seenIds`.
pub(super) fn plain_name(name: &str) -> String {
    let own = name.rsplit("::").next().unwrap_or(name);
    own.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect()
}

impl Expression {
    pub fn read(json: &Json) -> Result<Self, Malformed> {
        match json {
            Json::Bool(value) => Ok(Self::Bool(*value)),
            Json::String(text) => Ok(Self::Text(text.clone())),
            Json::Number(number) => number.as_i128().map(Self::Int).ok_or_else(|| {
                Malformed::expected("an integer, and a large one a \"#bigint\"", json)
            }),
            Json::Array(_) => each(json, Self::read).map(Self::List),
            Json::Object(object) => Self::read_object(object),
            Json::Null => {
                Err(Malformed::new("ITF has no null. An option is a variant with a tag."))
            }
        }
    }

    fn read_object(object: &Map<String, Json>) -> Result<Self, Malformed> {
        let Some((form, inner)) = object.iter().find(|(name, _)| name.starts_with('#')) else {
            let field = |(name, value): (&String, _)| {
                Ok((name.clone(), Self::read(value).map_err(|it| it.in_field(name))?))
            };
            return object.iter().map(field).collect::<Result<_, _>>().map(Self::Record);
        };
        if object.len() > 1 {
            return Err(Malformed::new(format!("An object with {form:?} must have no other key.")));
        }
        let read = match form.as_str() {
            "#bigint" => Self::read_integer(inner),
            "#tup" => each(inner, Self::read).map(Self::Tuple),
            "#set" => each(inner, Self::read).map(Self::Set),
            "#map" => Self::read_map(inner),
            "#unserializable" => Ok(Self::Unserializable(inner.to_string())),
            _ => Err(Malformed::new(
                "ITF has only \"#bigint\", \"#tup\", \"#set\", \"#map\" and \"#unserializable\".",
            )),
        };
        read.map_err(|it| it.in_field(form))
    }

    fn read_integer(json: &Json) -> Result<Self, Malformed> {
        let text = json.as_str().unwrap_or_default();
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_digit()) {
            return Err(Malformed::expected("decimal digits in a string", json));
        }
        let huge = |_| Self::HugeInt(format!("{sign}{}", digits.trim_start_matches('0')));
        Ok(text.parse().map_or_else(huge, Self::Int))
    }

    fn read_map(json: &Json) -> Result<Self, Malformed> {
        let entries = each(json, |entry| match <[_; 2]>::try_from(each(entry, Self::read)?) {
            Ok([key, value]) => Ok((key, value)),
            Err(_) => Err(Malformed::expected("a key and a value", entry)),
        })?;
        let mut keys: Vec<_> = entries.iter().map(|(key, _)| key).collect();
        keys.sort();
        match keys.windows(2).find(|pair| pair[0] == pair[1] && pair[0].unserializable().is_none())
        {
            Some(pair) => Err(Malformed::new(format!("It has the key {} twice.", pair[0]))),
            None => Ok(Self::Map(entries)),
        }
    }

    pub fn of(value: &Value) -> Self {
        let each = |items: &[Value]| items.iter().map(Self::of).collect();
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(n) => Self::Int(*n),
            Value::HugeInt(n) => Self::HugeInt(n.to_string()),
            Value::Char(c) => Self::Text(c.to_string()),
            Value::Text(text) | Value::Atom(text) => Self::Text(text.clone()),
            Value::Tuple(items) | Value::List(items) => Self::List(each(items)),
            Value::Set(items) => Self::Set(each(items)),
            Value::Bag(items) => {
                let mut items: Vec<_> = items.iter().collect();
                items.sort();
                let entry =
                    |copies: &[&Value]| (Self::of(copies[0]), Self::Int(copies.len() as i128));
                Self::Map(items.chunk_by(|a, b| a == b).map(entry).collect())
            }
            Value::Map(entries) => Self::Map(
                entries.iter().map(|(key, value)| (Self::of(key), Self::of(value))).collect(),
            ),
            Value::Struct(record) => Self::of_fields(record),
            Value::Variant(record) => {
                let tag = Self::Text(record.name.to_owned());
                Self::Record(vec![("tag".into(), tag), ("value".into(), Self::of_fields(record))])
            }
        }
    }

    fn of_fields(record: &Record) -> Self {
        let values = record.fields.iter().map(|field| Self::of(&field.value));
        match &record.fields[..] {
            [only] if record.is_positional() => Self::of(&only.value),
            _ if record.is_positional() => Self::List(values.collect()),
            fields => {
                Self::Record(fields.iter().map(|it| it.name.to_owned()).zip(values).collect())
            }
        }
    }

    /// One form for the ways in which tools spell a value. Two values of one type keep two forms.
    pub fn canonical(&self) -> Self {
        let each = |items: &[Self]| Vec::from_iter(items.iter().map(Self::canonical));
        match self {
            Self::List(items) | Self::Tuple(items) => Self::List(each(items)),
            Self::Set(items) => {
                let mut items = each(items);
                items.sort();
                items.dedup();
                Self::Set(items)
            }
            Self::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| (key.canonical(), value.canonical()));
                let mut entries: Vec<_> = entries.collect();
                entries.sort();
                // An array is a function of its indices.
                match entries.iter().zip(0..).all(|((key, _), index)| *key == Self::Int(index)) {
                    true => Self::List(entries.into_iter().map(|(_, value)| value).collect()),
                    false => Self::Map(entries),
                }
            }
            _ if self.is_unit() => Self::List(Vec::new()),
            Self::Record(fields) => match self.as_variant() {
                Some((tag, None)) => Self::Text(tag.to_owned()),
                _ => {
                    let mut fields: Vec<_> = fields.iter().collect();
                    fields.sort_by_cached_key(|&(name, _)| (plain_name(name), name));
                    Self::Record(
                        fields.iter().map(|it| (plain_name(&it.0), it.1.canonical())).collect(),
                    )
                }
            },
            simple => simple.clone(),
        }
    }

    /// Quint writes `{"#tup": []}` and once wrote `{}`. Apalache writes `{"tag": "UNIT"}`.
    fn is_unit(&self) -> bool {
        match self {
            Self::List(items) | Self::Tuple(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            Self::Record(fields) => match &fields[..] {
                [(name, Self::Text(tag))] => name == "tag" && tag == "UNIT",
                fields => fields.is_empty(),
            },
            _ => false,
        }
    }

    /// Its tag, and what it holds, if anything.
    pub fn as_variant(&self) -> Option<(&str, Option<&Self>)> {
        let Self::Record(fields) = self else { return None };
        let field = |name| fields.iter().find(|it| it.0 == name).map(|it| &it.1);
        let (Self::Text(tag), value, 2) = (field("tag")?, field("value")?, fields.len()) else {
            return None;
        };
        // The `UNIT` of Apalache's module `Variants`.
        let is_unit = value.is_unit() || matches!(value, Self::Text(text) if text == "U_OF_UNIT");
        Some((tag, (!is_unit).then_some(value)))
    }

    pub fn unserializable(&self) -> Option<&str> {
        match self {
            Self::Unserializable(text) => Some(text),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                items.iter().find_map(Self::unserializable)
            }
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).find_map(Self::unserializable)
            }
            Self::Record(fields) => fields.iter().find_map(|(_, value)| value.unserializable()),
            _ => None,
        }
    }
}

/// As a report shows the model's values.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(n) => write!(f, "{n}"),
            Self::HugeInt(text) | Self::Unserializable(text) => f.write_str(text),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => write!(f, "[{}]", list(items)),
            Self::Tuple(items) => write!(f, "({})", list(items)),
            Self::Set(items) => write!(f, "{{{}}}", list(items)),
            Self::Map(entries) => {
                write!(
                    f,
                    "{{{}}}",
                    list(entries.iter().map(|(key, value)| format!("{key}: {value}")))
                )
            }
            Self::Record(fields) => match self.as_variant() {
                Some((tag, None)) => f.write_str(tag),
                Some((tag, Some(value))) => write!(f, "{tag}({value})"),
                None => write!(
                    f,
                    "{{ {} }}",
                    list(fields.iter().map(|it| format!("{}: {}", it.0, it.1)))
                ),
            },
        }
    }
}
