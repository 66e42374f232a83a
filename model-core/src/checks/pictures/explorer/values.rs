//! The values in the explorer's states, as trees that share their equal branches.

use crate::checks::pictures::numbering::Numbering;
use crate::state::value::Value;
use serde_json::{Value as Json, json};

#[derive(Default)]
pub(super) struct Forest {
    trees: Numbering<Tree>,
    shapes: Numbering<Shape>,
}

#[derive(PartialEq, Eq, Hash)]
enum Tree {
    Leaf(String),
    /// A shape, then its parts. A map's keys and values take turns.
    Branch(Vec<u32>),
}

#[derive(PartialEq, Eq, Hash)]
struct Shape {
    kind: &'static str,
    name: &'static str,
    fields: Vec<&'static str>,
}

impl Forest {
    pub fn plant(&mut self, value: &Value) -> u32 {
        let plain = |kind| Shape { kind, name: "", fields: Vec::new() };
        let (shape, parts): (_, Vec<_>) = match value {
            Value::Tuple(items) => (plain("tuple"), items.iter().collect()),
            Value::List(items) => (plain("list"), items.iter().collect()),
            Value::Set(items) | Value::Bag(items) => (plain("set"), items.iter().collect()),
            Value::Map(entries) => {
                (plain("map"), entries.iter().flat_map(|(k, v)| [k, v]).collect())
            }
            Value::Struct(record) | Value::Variant(record) if !record.fields.is_empty() => {
                let kind = if record.is_positional() { "tuple" } else { "record" };
                let (fields, parts) = record.fields.iter().map(|f| (f.name, &f.value)).unzip();
                (Shape { kind, name: record.name, fields }, parts)
            }
            leaf => return self.trees.number(Tree::Leaf(leaf.to_string())),
        };
        let mut branch = vec![self.shapes.number(shape)];
        branch.extend(parts.into_iter().map(|part| self.plant(part)));
        self.trees.number(Tree::Branch(branch))
    }

    pub fn into_json(self) -> Json {
        let tree = |tree| match tree {
            Tree::Leaf(text) => Json::from(text),
            Tree::Branch(numbers) => Json::from(numbers),
        };
        let shape =
            |Shape { kind, name, fields }| json!({ "kind": kind, "name": name, "fields": fields });
        let mut forest = json!({});
        forest["trees"] = self.trees.into_items().into_iter().map(tree).collect();
        forest["shapes"] = self.shapes.into_items().into_iter().map(shape).collect();
        forest
    }
}
