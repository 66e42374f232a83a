//! The places at which a copy can be switched, each with its id and its name.

use crate::tokens::{option, source};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::ops::Range;
use syn::ItemImpl;

pub struct Sites {
    all: Vec<Site>,
    next_id: u64,
}

struct Site {
    origin: Origin,
    /// Without the `(#2)` that is added where two sites have the same text.
    text: String,
    span: Span,
    /// The position of the only action whose steps pass it.
    action: Option<usize>,
}

#[derive(PartialEq)]
enum Origin {
    Code { id: u64 },
    Bug { name: String },
}

impl Sites {
    /// Their ids are those of no other block.
    pub fn of(block: &ItemImpl) -> Self {
        let digest = hmac_sha256::Hash::hash(block.to_token_stream().to_string().as_bytes());
        let next_id = digest[..8].iter().fold(0, |id, &byte| id << 8 | u64::from(byte));
        Self { all: Vec::new(), next_id }
    }

    pub fn add(&mut self, text: String, span: Span) -> u64 {
        self.next_id = self.next_id.wrapping_add(1);
        self.all.push(Site { origin: Origin::Code { id: self.next_id }, text, span, action: None });
        self.next_id
    }

    /// All uses of one name are one bug, in whichever block they are.
    pub fn add_bug(&mut self, name: String, span: Span) {
        let text = format!("bug!(\"{}\")", super::printer::escaped(&name));
        let origin = Origin::Bug { name };
        if self.all.iter().all(|site| site.origin != origin) {
            self.all.push(Site { origin, text, span, action: None });
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Notes that only `action` passes these sites. A bug's name may be used anywhere.
    pub fn confine(&mut self, sites: Range<usize>, action: usize) {
        let sites =
            self.all[sites].iter_mut().filter(|site| matches!(site.origin, Origin::Code { .. }));
        sites.for_each(|site| site.action = Some(action));
    }

    /// A slice of those that were added since the last.
    pub fn take_table(&mut self, private: &TokenStream) -> TokenStream {
        let all = std::mem::take(&mut self.all);
        let sites = all.iter().enumerate().map(|(position, Site { origin, text, span, action })| {
            let name = match all[..position].iter().filter(|site| site.text == *text).count() {
                0 => text.clone(),
                earlier => format!("{text} (#{})", earlier + 1),
            };
            let (id, bug) = match origin {
                Origin::Code { id } => (quote!(#id), None),
                Origin::Bug { name } => (quote!(#private::mutants::bug_id(#name)), Some(name)),
            };
            let (bug, source) = (option(bug), source(private, *span));
            let action = option(action.as_ref());
            quote!(#private::mutants::Site { id: #id, name: #name, bug: #bug, source: #source, action: #action })
        });
        quote!(&[#(#sites),*])
    }
}
