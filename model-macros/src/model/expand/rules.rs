//! The code that checks rules.

use super::{label, loops};
use crate::model::ast::{Model, Rule};
use crate::model::markers::Kind;
use crate::model::reads::Reads;
use crate::tokens::{as_codec, local, located_at, option};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

/// The rule's `RuleInfo` and `Check`.
pub fn entry(model: &Model, rule: &Rule) -> TokenStream {
    let (private, name, helper) = (model.private(), &rule.method.name, rule.method.helper("check"));
    let [state, next, action, output, probe] =
        ["state", "next", "action", "output", "probe"].map(local);
    let boxed = quote!(::std::boxed::Box::new);
    // Spanned so that a reference to the wrong type is what the error points at.
    let context = |names: &[&Ident]| -> Vec<_> {
        names.iter().zip(&rule.context).map(|(name, (_, ty))| located_at(name, ty.span())).collect()
    };
    let check = match rule.kind {
        Kind::Invariant | Kind::Reachable | Kind::Terminal | Kind::Bound => {
            quote!(State(#boxed(Self::#helper)))
        }
        Kind::Eventually
        | Kind::AlwaysEventually
        | Kind::EventuallyAlways
        | Kind::AlwaysReachable => {
            quote!(Liveness(#boxed(Self::#helper)))
        }
        Kind::View => quote!(View(#boxed(Self::#helper))),
        Kind::Step => {
            let context = context(&[&next, &action, &output]);
            let call = quote!(Self::#helper(#state, #(#context,)* #probe));
            quote!(Step(#boxed(|#state, #next, #action, #output, #probe| #call)))
        }
        Kind::Refines => {
            let ty = &rule.method.output;
            let mapping = quote_spanned!(ty.span()=> #private::refinement::<Self, #ty>);
            quote!(Refinement(#mapping(Self::#name, Self::#helper)))
        }
        Kind::Fairness => {
            let context = context(&[&action]);
            let key = located_at(&local("key"), rule.method.output.span());
            let call = quote!({
                let #key = Self::#name(#state, #(#context)*);
                #private::Cases::group(#probe, #key)
            });
            quote!(Fairness(#boxed(|#state, #action, #probe| #call)))
        }
        Kind::Action | Kind::Part => unreachable!("it is no rule"),
    };
    let kind = format_ident!("{}", format!("{:?}", rule.kind));
    let strength = rule.options.strength.as_ref().map(|it| quote!((#private::Fairness::#it)));
    let (label, body) = (label(&rule.method, &private), &rule.body);
    let premise = option(rule.options.premise.as_ref().map(|(_, text)| text));
    let (owner, broken_by) = (option(rule.options.owner.as_ref()), &rule.options.broken_by);
    let Reads { fields, output: reads_output } = Reads::of(rule, &model.item);
    let fields = option(fields.as_ref().map(|fields| quote!(&[#(#fields),*])));
    quote! {(
        #private::RuleInfo {
            label: #label,
            kind: #private::RuleKind::#kind #strength,
            premise: #premise,
            owner: #owner,
            broken_by: &[#(#broken_by),*],
            reads: #private::Reads { fields: #fields, output: #reads_output },
            body: #body,
        },
        #private::Check::#check,
    )}
}

pub fn helpers(model: &Model, rule: &Rule) -> TokenStream {
    let (private, method) = (model.private(), &rule.method);
    let (this, name, helper) = (method.self_token, &method.name, method.helper("check"));
    match rule.kind {
        Kind::Fairness => quote!(),
        Kind::Eventually
        | Kind::AlwaysEventually
        | Kind::EventuallyAlways
        | Kind::AlwaysReachable => instances(model, rule),
        Kind::View => {
            let label = quote_spanned!(method.output.span()=> (&#private::ViewLabel(Self::#name(#this))).text());
            quote! {
                fn #helper(&#this) -> ::std::string::String {
                    use #private::{LabelByDebug as _, LabelByDisplay as _};
                    #label
                }
            }
        }
        Kind::Refines => {
            let (ty, initial) = (&method.output, &rule.options.initial);
            let [item, sink] = ["item", "sink"].map(local);
            let convert = quote_spanned!(initial.span()=> #private::Argument::<#ty>::into_argument);
            quote! {
                fn #helper(&#this, #sink: &mut dyn ::core::ops::FnMut(#ty) -> #private::Flow) -> #private::Flow {
                    let #item = ::core::iter::IntoIterator::into_iter(#initial);
                    ::core::iter::Iterator::try_for_each(&mut ::core::iter::Iterator::map(#item, #convert), #sink)
                }
            }
        }
        _ => for_all(model, rule),
    }
}

/// A call of the rule's method, with an error on its return type unless that is `bool`.
fn rule_call(rule: &Rule, arguments: &[TokenStream]) -> TokenStream {
    let (this, name) = (rule.method.self_token, &rule.method.name);
    let (context, holds) = (rule.context.iter().map(|(name, _)| name), local("holds"));
    let spanned = located_at(&holds, rule.method.output.span());
    quote!({
        let #holds = Self::#name(#this, #(#context,)* #(#arguments),*);
        let #holds: bool = #spanned;
        #holds
    })
}

fn premise(model: &Model, rule: &Rule) -> Option<TokenStream> {
    let (premise, _) = rule.options.premise.as_ref()?;
    let bindings = loops::bind_for(model, &rule.method, usize::MAX, premise);
    let holds = local("holds");
    Some(quote!({ #bindings let #holds: bool = #premise; #holds }))
}

/// Says whether the rule is true for every list of arguments.
fn for_all(model: &Model, rule: &Rule) -> TokenStream {
    let (private, method, probe) = (model.private(), &rule.method, local("probe"));
    let (this, helper) = (method.self_token, method.helper("check"));
    let copies = loops::copies(model, method);
    let rule_call = rule_call(rule, &copies);
    let is_witnessed = rule.kind == Kind::Reachable && !copies.is_empty();
    let values =
        method.parameters.iter().zip(loops::arguments(method)).map(|(parameter, argument)| {
            let codec = as_codec(&parameter.ty, &model.krate);
            quote!(#codec::to_value(&#argument))
        });
    let note_failure = (matches!(rule.kind, Kind::Invariant | Kind::Step) && !copies.is_empty())
        .then(|| quote!(#probe.failed_with = ::std::vec![#(#values),*];));
    let mut check = match is_witnessed {
        true => quote!(#probe.witness((#(#copies,)*), #rule_call);),
        false => quote!(if !(#rule_call) { #note_failure return false; }),
    };
    if let Some(premise) = premise(model, rule) {
        check = quote!(if (#premise) { #probe.had_premise = true; #check });
    }
    let may_stop = quote!(if #probe.interrupt.must_stop() { return false; });
    let all =
        loops::for_each(model, method, None, &may_stop, quote!(#probe.had_value = true; #check));
    let context = rule.context.iter().map(|(name, ty)| quote!(#name: #ty));
    quote! {
        fn #helper(&#this, #(#context,)* #probe: &mut #private::Probe) -> bool {
            #all
            !#is_witnessed
        }
    }
}

/// Adds an instance of a liveness rule for every list of arguments.
fn instances(model: &Model, rule: &Rule) -> TokenStream {
    let (private, method, sink) = (model.private(), &rule.method, local("sink"));
    let this = method.self_token;
    let [helper, goal, after] = ["check", "goal", "after"].map(|job| method.helper(job));
    let (arguments, types, copies) =
        (loops::arguments(method), method.parameter_types(), loops::copies(model, method));
    let signature = quote!((&#this, (#(#arguments,)*): (#(#types,)*)) -> bool);
    let rule_call = rule_call(rule, &copies);
    let premise = premise(model, rule);
    let after_pointer = option(premise.as_ref().map(|_| quote!(Self::#after)));
    let after = premise.map(|premise| quote!(fn #after #signature { #premise }));
    let add = quote!(#sink.add((#(#copies,)*), #after_pointer, Self::#goal););
    let may_stop = quote!(if #sink.interrupt.must_stop() { return; });
    let all = loops::for_each(model, method, None, &may_stop, add);
    quote! {
        fn #goal #signature { #rule_call }

        #after

        fn #helper(&#this, #sink: &mut #private::Instances<Self>) { #all }
    }
}
