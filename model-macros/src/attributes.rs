//! Which attributes are inert, that is, cannot change what code does. Any other may be a macro
//! that rewrites its item.

use syn::Attribute;

#[derive(PartialEq)]
enum Inert {
    /// For linters, formatters and readers. It may stand anywhere.
    Lint,
    /// About a function as a whole.
    Hint,
}

/// `name` is the first segment of the attribute's path.
///
/// Locks depend on this list: see [`is_left_out_of_digests`] and [`allow_mutation`].
fn inert(name: &str) -> Option<Inert> {
    match name {
        "allow" | "expect" | "warn" | "deny" | "forbid" | "doc" | "clippy" | "rustfmt" => {
            Some(Inert::Lint)
        }
        "inline" | "cold" | "must_use" | "track_caller" | "deprecated" => Some(Inert::Hint),
        _ => None,
    }
}

fn name(attribute: &Attribute) -> String {
    attribute.path().segments[0].ident.to_string()
}

pub fn is_inert(attribute: &Attribute) -> bool {
    let name = name(attribute);
    // Only tools have paths. `#[cold::start]` would be a macro from a crate named `cold`.
    let is_built_in = attribute.path().is_ident(&name) || name == "clippy" || name == "rustfmt";
    is_built_in && inert(&name).is_some()
}

pub fn is_lint(attribute: &Attribute) -> bool {
    inert(&name(attribute)) == Some(Inert::Lint)
}

/// The digests in users' locks cover `#[deprecated]`, so it stays in them.
pub fn is_left_out_of_digests(name: &str) -> bool {
    inert(name).is_some() && name != "deprecated"
}

/// Users' locks list no mutation variants for a method with `#[forbid]`, so it gets none.
pub fn allow_mutation(attributes: &[Attribute]) -> bool {
    attributes.iter().map(name).all(|name| inert(&name).is_some() && name != "forbid")
}
