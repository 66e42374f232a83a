//! Reads a doc comment as a sentence and a reason.

use syn::{Attribute, Expr, ExprLit, Lit};

#[derive(Clone)]
pub struct Docs {
    /// The first line.
    pub sentence: String,
    /// The other lines, as one.
    pub reason: String,
}

impl Docs {
    pub fn of(attributes: &[Attribute]) -> Self {
        let text: Vec<_> = attributes.iter().filter_map(doc_text).collect();
        let mut lines = text
            .iter()
            .flat_map(|text| text.lines())
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let sentence = lines.next().unwrap_or_default().to_owned();
        Self { sentence, reason: lines.collect::<Vec<_>>().join(" ") }
    }
}

fn doc_text(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok()?;
    match &pair.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if pair.path.is_ident("doc") => {
            Some(text.value())
        }
        _ => None,
    }
}
