//! What differs between two values, as precisely as their shapes allow.

mod debug_text;

use super::value::{Field, Value};
use debug_text::{Parsed, parse, without_common_ends};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

/// In detail, a value with longer text than this is shown by what differs in it.
const MAX_WHOLE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    /// As the user would write it after `self.`: `applied[0]`, `node.term`.
    pub path: String,
    /// Where the path's first `[…]` is. A key may hold brackets of its own.
    first_index: Option<Range<usize>>,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Replaced(Value, Value),
    /// For a value whose old one would tell nothing.
    Became(Value),
    Added(Value),
    Removed(Value),
    /// An envelope that entered the network at this path.
    Sent(Value),
    /// One that left it, by delivery or by loss.
    Taken(Value),
}

/// The node that a change seems to belong to, going by its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner<'a> {
    /// `nodes[1].term` is in the place `nodes[1]`, with the key `1`; `bank.balance` in `bank`.
    Place { place: &'a str, key: &'a str },
    /// `term[1]`, in a model that has a collection for each variable.
    Index(&'a str),
    /// A field of the model itself.
    Field(&'a str),
}

impl Change {
    pub fn owner(&self) -> Owner<'_> {
        let path = self.path.as_str();
        if let Some(index) = &self.first_index {
            let key = &path[index.start + 1..index.end - 1];
            if path[index.end..].starts_with('.') {
                return Owner::Place { place: &path[..index.end], key };
            } else if !path[..index.start].contains('.') {
                return Owner::Index(key);
            }
        }
        match path.split_once('.') {
            Some((field, _)) => Owner::Place { place: field, key: field },
            None => Owner::Field(path),
        }
    }

    /// Whether it is a change of what is at that path, or of a part of it.
    pub fn is_under(&self, path: &str) -> bool {
        self.path
            .strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }

    /// The same change, as seen from inside its owner's place.
    pub fn within_owner(&self) -> Self {
        let Owner::Place { place, .. } = self.owner() else { return self.clone() };
        Self { path: self.path[place.len() + 1..].to_owned(), first_index: None, ..self.clone() }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "self" } else { &self.path };
        match &self.edit {
            Edit::Replaced(_, Value::Bool(new)) => write!(f, "{path} → {new}"),
            Edit::Replaced(old, new) => write!(f, "{path} {old} → {new}"),
            Edit::Became(new) => write!(f, "{path} → {new}"),
            Edit::Added(item) | Edit::Sent(item) => write!(f, "{path} +{item}"),
            Edit::Removed(item) | Edit::Taken(item) => write!(f, "{path} -{item}"),
        }
    }
}

pub(crate) fn changes(old: &Value, new: &Value) -> Vec<Change> {
    Changes { found: Vec::new(), is_detailed: false }.between(old, new)
}

/// Also looks into long values that [`changes`] shows whole: opaque ones, text, and `Some(…)`.
pub(crate) fn detailed_changes(old: &Value, new: &Value) -> Vec<Change> {
    Changes { found: Vec::new(), is_detailed: true }.between(old, new)
}

/// The value at a path, as a change to it.
pub(crate) fn became(state: &Value, wanted: &str) -> Option<Change> {
    fn find(path: Path, value: &Value, wanted: &str) -> Option<Change> {
        if wanted.strip_prefix(&path.text)?.is_empty() {
            let edit = Edit::Became(value.clone());
            return Some(Change { path: path.text, first_index: path.first_index, edit });
        }
        let mut parts = value.parts().into_iter().enumerate();
        match value {
            Value::Struct(record) | Value::Variant(record) => {
                record.fields.iter().find_map(|it| find(path.member(it.name), &it.value, wanted))
            }
            Value::Map(entries) => {
                entries.iter().find_map(|(key, it)| find(path.index(key), it, wanted))
            }
            Value::Tuple(_) => parts.find_map(|(i, it)| find(path.member(i), it, wanted)),
            _ => parts.find_map(|(i, it)| find(path.index(i), it, wanted)),
        }
    }
    find(Path::default(), state, wanted)
}

#[derive(Default)]
struct Path {
    text: String,
    first_index: Option<Range<usize>>,
}

impl Path {
    fn member(&self, name: impl fmt::Display) -> Self {
        let dot = if self.text.is_empty() { "" } else { "." };
        Self { text: format!("{}{dot}{name}", self.text), first_index: self.first_index.clone() }
    }

    fn index(&self, key: impl fmt::Display) -> Self {
        let text = format!("{}[{key}]", self.text);
        Self { first_index: self.first_index.clone().or(Some(self.text.len()..text.len())), text }
    }
}

struct Changes {
    found: Vec<Change>,
    is_detailed: bool,
}

impl Changes {
    fn between(mut self, old: &Value, new: &Value) -> Vec<Change> {
        self.compare(&Path::default(), old, new);
        self.found
    }

    fn push(&mut self, Path { text, first_index }: &Path, edit: Edit) {
        self.found.push(Change { path: text.clone(), first_index: first_index.clone(), edit });
    }

    fn looks_into(&self, value: &Value) -> bool {
        self.is_detailed && value.to_string().chars().count() > MAX_WHOLE
    }

    fn compare(&mut self, path: &Path, old: &Value, new: &Value) {
        if old == new {
            return;
        }
        if old.in_flight().and(new.in_flight()).is_some() {
            return self.compare_networks(path, old, new);
        }
        match (old, new) {
            // An id or another wrapper reads better whole.
            (Value::Struct(a), Value::Struct(b)) if !is_wrapped_number(old) => {
                self.compare_fields(path, &a.fields, &b.fields);
            }
            (Value::Variant(a), Value::Variant(b))
                if a.name == b.name && (!a.is_positional() || self.looks_into(new)) =>
            {
                self.compare_fields(path, &a.fields, &b.fields);
            }
            (Value::Tuple(a), Value::Tuple(b)) => {
                for (i, (a, b)) in a.iter().zip(b).enumerate() {
                    self.compare(&path.member(i), a, b);
                }
            }
            (Value::List(a), Value::List(b)) => self.compare_lists(path, a, b),
            (Value::Set(_), Value::Set(_)) | (Value::Bag(_), Value::Bag(_)) => {
                self.compare_members(path, old, new, [Edit::Removed, Edit::Added]);
            }
            (Value::Map(a), Value::Map(b)) => self.compare_maps(path, a, b),
            (Value::Atom(_), Value::Atom(_)) | (Value::Text(_), Value::Text(_))
                if self.looks_into(old) || self.looks_into(new) =>
            {
                self.compare_texts(path, &old.to_string(), &new.to_string());
            }
            _ => self.push(path, Edit::Replaced(old.clone(), new.clone())),
        }
    }

    fn compare_fields(&mut self, path: &Path, old: &[Field], new: &[Field]) {
        for (a, b) in old.iter().zip(new) {
            self.compare(&path.member(a.name), &a.value, &b.value);
        }
    }

    fn compare_networks(&mut self, path: &Path, old: &Value, new: &Value) {
        let (Value::Struct(a), Value::Struct(b)) = (old, new) else { return };
        let (known, kind) = (self.found.len(), a.fields.len() - 1);
        self.compare_fields(path, &a.fields[..kind], &b.fields[..kind]);
        let (old, new) = (&a.fields[kind].value, &b.fields[kind].value);
        self.compare_members(path, old, new, [Edit::Taken, Edit::Sent]);
        if self.found.len() == known {
            // Only their order differs.
            self.push(path, Edit::Replaced(old.clone(), new.clone()));
        }
    }

    fn compare_texts(&mut self, path: &Path, old: &str, new: &str) {
        match (parse(old), parse(new)) {
            (Some(a), Some(b)) if a.has_shape_of(&b) => match (a, b) {
                (Parsed::Record { fields: a, .. }, Parsed::Record { fields: b, .. }) => {
                    for ((name, a), (_, b)) in a.iter().zip(&b) {
                        self.compare(&path.member(name), a, b);
                    }
                }
                (Parsed::Collection(a), Parsed::Collection(b)) => self.compare(path, &a, &b),
                _ => unreachable!("they have one shape"),
            },
            _ => {
                let [old, new] = without_common_ends(old, new).map(Value::Atom);
                self.push(path, Edit::Replaced(old, new));
            }
        }
    }

    fn compare_lists(&mut self, path: &Path, old: &[Value], new: &[Value]) {
        if old.len() == new.len() {
            for (i, (a, b)) in old.iter().zip(new).enumerate().filter(|(_, (a, b))| a != b) {
                self.compare(&path.index(i), a, b);
            }
            return;
        }
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = ends.take_while(|(a, b)| a == b).count();
        for item in &old[head..old.len() - tail] {
            self.push(path, Edit::Removed(item.clone()));
        }
        for item in &new[head..new.len() - tail] {
            self.push(path, Edit::Added(item.clone()));
        }
    }

    fn compare_members(
        &mut self,
        path: &Path,
        old: &Value,
        new: &Value,
        [went, came]: [fn(Value) -> Edit; 2],
    ) {
        for (these, those, edit) in [(old, new, went), (new, old, came)] {
            let mut unmatched = BTreeMap::<&Value, usize>::new();
            for item in those.parts() {
                *unmatched.entry(item).or_default() += 1;
            }
            for item in these.parts() {
                match unmatched.get_mut(item) {
                    Some(count @ 1..) => *count -= 1,
                    _ => self.push(path, edit(item.clone())),
                }
            }
        }
    }

    fn compare_maps(&mut self, path: &Path, old: &[(Value, Value)], new: &[(Value, Value)]) {
        let entry = |key: &Value, value: &Value| Value::Map(vec![(key.clone(), value.clone())]);
        let mut added: BTreeMap<_, _> = new.iter().map(|(key, value)| (key, value)).collect();
        for (key, before) in old {
            match added.remove(key) {
                Some(after) => self.compare(&path.index(key), before, after),
                None => self.push(path, Edit::Removed(entry(key, before))),
            }
        }
        for (key, after) in added {
            self.push(path, Edit::Added(entry(key, after)));
        }
    }
}

/// `Id(3)`
pub(crate) fn is_wrapped_number(value: &Value) -> bool {
    let Value::Struct(record) = value else { return false };
    record.is_positional()
        && matches!(&record.fields[..], [only] if matches!(only.value, Value::Int(_)))
}
