//! The places at which a copy can be switched, each with its number and its name.

use crate::tokens::{option, source};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::ops::Range;

#[derive(Default)]
pub struct Sites(Vec<Site>);

struct Site {
    /// Without the `(#2)` that is added where two sites have the same text.
    text: String,
    bug: Option<String>,
    span: Span,
    /// The position of the only action whose steps pass it.
    action: Option<usize>,
}

impl Sites {
    pub fn add(&mut self, text: String, span: Span) -> usize {
        self.0.push(Site { text, bug: None, span, action: None });
        self.0.len() - 1
    }

    /// All uses of one name are one bug.
    pub fn add_bug(&mut self, name: String, span: Span) -> usize {
        self.0.iter().position(|site| site.bug.as_ref() == Some(&name)).unwrap_or_else(|| {
            let text = format!("bug!(\"{}\")", super::printer::escaped(&name));
            self.0.push(Site { text, bug: Some(name), span, action: None });
            self.0.len() - 1
        })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Notes that only `action` passes these sites. A bug's name may be used anywhere.
    pub fn confine(&mut self, sites: Range<usize>, action: usize) {
        let sites = self.0[sites].iter_mut().filter(|site| site.bug.is_none());
        sites.for_each(|site| site.action = Some(action));
    }

    pub fn expand(&self, private: &TokenStream) -> TokenStream {
        let sites = self.0.iter().enumerate().map(|(position, Site { text, bug, span, action })| {
            let name = match self.0[..position].iter().filter(|site| site.text == *text).count() {
                0 => text.clone(),
                earlier => format!("{text} (#{})", earlier + 1),
            };
            let (bug, source) = (option(bug.as_ref()), source(private, *span));
            let action = option(action.as_ref());
            quote!(#private::mutants::Site { name: #name, bug: #bug, source: #source, action: #action })
        });
        quote!(&[#(#sites),*])
    }
}
