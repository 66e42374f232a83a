//! The values in the explorer's states, as trees that share their equal branches.

use crate::state::tables::Interner;
use crate::state::value::Value;
use serde_json::{Value as Json, json};

#[derive(Default)]
pub(super) struct Forest {
    trees: Interner<Tree>,
    shapes: Interner<Shape>,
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
    name: String,
    fields: Vec<&'static str>,
}

impl Forest {
    pub fn plant(&mut self, value: &Value) -> u32 {
        let plain = |kind| Shape { kind, name: String::new(), fields: Vec::new() };
        let shape = match value {
            _ if value.as_envelope().is_some() => plain("envelope"),
            _ if value.in_flight().is_some() => {
                Shape { name: network_kind(value), ..plain("network") }
            }
            Value::Tuple(_) => plain("tuple"),
            Value::List(_) => plain("list"),
            Value::Set(_) | Value::Bag(_) => plain("set"),
            Value::Map(_) => plain("map"),
            Value::Struct(record) | Value::Variant(record)
                if !record.fields.is_empty() && value.as_label().is_none() =>
            {
                let kind = if record.is_positional() { "tuple" } else { "record" };
                Shape {
                    kind,
                    name: record.name.to_owned(),
                    fields: record.fields.iter().map(|it| it.name).collect(),
                }
            }
            leaf => return self.trees.number(Tree::Leaf(leaf.to_string())),
        };
        let mut branch = vec![self.shapes.number(shape)];
        branch.extend(
            value.in_flight().unwrap_or(value).parts().into_iter().map(|part| self.plant(part)),
        );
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

/// `unordered, lossy`
fn network_kind(network: &Value) -> String {
    let parts = network.parts();
    let lossy = if *parts[1] == Value::Bool(true) { ", lossy" } else { "" };
    parts[0].to_string().to_lowercase() + lossy
}
