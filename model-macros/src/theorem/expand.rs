//! Writes a theorem's test.

use super::arguments::{Arguments, BackEnd};
use super::lower;
use super::parse::{Parameter, Theorem};
use crate::docs::Docs;
use crate::errors::Errors;
use crate::tokens::{local, numbered, option, source};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, ItemFn};

pub(super) fn test(theorem: &Theorem, errors: &mut Errors) -> TokenStream {
    let Theorem { function: ItemFn { attrs, vis, sig, .. }, premise, conclusion, .. } = theorem;
    let Arguments { library, back_end, owner, lock, .. } = &theorem.arguments;
    let is_lean = *back_end == Some(BackEnd::Lean);
    let back_end = if is_lean { by_lean(theorem, errors) } else { by_exhaustion(theorem) };
    let (name, output, import) = (&sig.ident, &sig.output, library.import());
    let name_text = name.unraw().to_string();
    let Docs { sentence, reason } = Docs::of(attrs);
    let sentence = if sentence.is_empty() { &name_text } else { &sentence };
    let [owner, lock] = [owner, lock].map(|text| option(text.as_ref()));
    let code = theorem.code.tokens(&name_text, &quote!(__proof));
    let source = source(&quote!(__proof), name.span());
    let parameters = theorem.parameters.iter().map(|parameter| &parameter.typed);
    let names = theorem.parameters.iter().map(|parameter| parameter.name.unraw().to_string());
    let met = met();
    // A domain is compiled only here, so its lints must stay on: `0..300` is no range of `u8`.
    let allow_lints = is_lean.then(lower::allow_lints);
    let outer_attributes = attrs
        .iter()
        .cloned()
        .map(|attribute| syn::Attribute { style: syn::AttrStyle::Outer, ..attribute });
    // Spanned so that a failure names the theorem's own line.
    let prove = quote_spanned!(name.span()=> __proof::prove(&__THEOREM));
    quote! {
        #[::core::prelude::v1::test]
        #(#outer_attributes)*
        #vis fn #name() {
            #import

            // Inlined even without optimization, which saves a call for each input.
            #[inline(always)]
            #[allow(unused_parens, unused_comparisons, irrefutable_let_patterns)]
            #[allow(clippy::inline_always, clippy::needless_pass_by_value)]
            #[allow(clippy::items_after_statements)]
            fn __theorem(#(#parameters,)* #met: &mut ::core::primitive::u64) #output {
                #(#premise)*
                *#met += 1;
                #(#conclusion)*
            }

            #allow_lints
            const __THEOREM: __proof::Theorem = __proof::Theorem {
                name: #name_text,
                module: ::core::module_path!(),
                sentence: #sentence,
                reason: #reason,
                parameters: &[#(#names),*],
                owner: #owner,
                lock: #lock,
                code: #code,
                source: #source,
                back_end: #back_end,
                add: |__a, __b| __a + __b,
            };
            #prove;
        }
    }
}

/// Counts the inputs that meet the premise.
fn met() -> Ident {
    local("met")
}

/// Where to report a result that is not a `bool`.
fn result_span(function: &ItemFn) -> Span {
    Span::call_site().located_at(function.sig.output.span())
}

fn by_exhaustion(Theorem { function, parameters, .. }: &Theorem) -> TokenStream {
    let [domains, parts, values] =
        ["domain", "part", "value"].map(|prefix| numbered(prefix, parameters.len()));
    let met = met();
    let names = parameters.iter().map(|parameter| parameter.name.unraw().to_string());
    let indices = 0..parameters.len();
    let sources = parameters.iter().map(domain);
    // The innermost loop gives its value away, and the others lend theirs.
    let (outer, innermost) = values.split_at(values.len().saturating_sub(1));
    let arguments = quote!(#(::core::clone::Clone::clone(&#outer),)* #(#innermost,)*);
    let call = quote_spanned!(result_span(function)=> __theorem(#arguments #met));
    let loops = parts
        .iter()
        .zip(&values)
        .rfold(call, |body, (part, value)| quote!(#part.all(#[inline(always)] |#value| #body)));
    quote! {
        __proof::BackEnd::Exhaustion(|| {
            use __proof::ToList as _;
            #(let #domains = #sources;)*
            __proof::Space::new(
                __proof::vec![#((#names, __proof::Box::new(#domains.clone()) as _)),*],
                move |__block, #met| {
                    #(let #parts = #domains.part(&__block[#indices]);)*
                    #loops
                },
            )
        })
    }
}

fn domain(Parameter { typed, domain, .. }: &Parameter) -> TokenStream {
    let ty = &typed.ty;
    let marker = quote_spanned!(ty.span()=> __proof::PhantomData::<#ty>);
    match domain {
        Some(values) => quote_spanned!(values.span()=> __proof::Given(#marker, #values).domain()),
        None => quote_spanned!(ty.span()=> __proof::Every(#marker).domain()),
    }
}

fn by_lean(theorem: &Theorem, errors: &mut Errors) -> TokenStream {
    let Theorem { function, parameters, premise, conclusion, .. } = theorem;
    let typed: Vec<_> = parameters.iter().map(|parameter| &parameter.typed).collect();
    let premise: Vec<_> =
        premise.iter().filter(|statement| !is_guard_marker(statement)).cloned().collect();
    let body = [premise.as_slice(), conclusion].concat();
    let tree = lower::function(&function.sig, &typed, &body, Some(premise.len()), errors);
    let names = parameters.iter().map(|parameter| parameter.name.unraw().to_string());
    let (met, list) = (met(), local("arguments"));
    let arguments = typed.iter().enumerate().map(|(index, syn::PatType { ty, .. })| {
        quote_spanned!(ty.span()=> <#ty as __proof::Subset>::from_constant(&#list[#index]))
    });
    let call = quote_spanned!(result_span(function)=> __theorem(#(#arguments,)* #met));
    quote! {
        __proof::BackEnd::Lean(|| __proof::Claim {
            function: { #tree },
            parameters: &[#(#names),*],
            call: |#list, #met| #call,
        })
    }
}

/// The only macro call among a premise's statements is the empty one left by each `require!`.
fn is_guard_marker(statement: &syn::Stmt) -> bool {
    matches!(statement, syn::Stmt::Macro(_))
}
