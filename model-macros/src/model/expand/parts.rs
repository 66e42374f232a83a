//! The code that leads from a model to its parts.

use super::enums::Enums;
use super::{actions, allow_lints, label, loops, model_generics};
use crate::model::ast::{Method, Model, Part};
use crate::tokens::{as_codec, local, mentions};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

pub struct Expander<'a> {
    model: &'a Model,
    enums: &'a Enums<'a>,
    part: &'a Part,
    number: usize,
    private: TokenStream,
}

pub fn all<'a>(model: &'a Model, enums: &'a Enums<'a>) -> Vec<Expander<'a>> {
    let expander =
        |(number, part)| Expander { model, enums, part, number, private: model.private() };
    model.parts.iter().enumerate().map(expander).collect()
}

/// `<Inner as Model>`, with errors on the user's type.
fn as_model(model: &Model, part: &Part) -> TokenStream {
    let (inner, krate) = (&part.method.output, &model.krate);
    quote_spanned!(inner.span()=> <#inner as #krate::Model>)
}

/// How many actions the part has.
fn count(model: &Model, part: &Part) -> TokenStream {
    let (inner, private) = (as_model(model, part), model.private());
    quote!(<#inner::Action as #private::Codec>::VARIANT_COUNT)
}

impl Expander<'_> {
    pub fn count(&self) -> TokenStream {
        count(self.model, self.part)
    }

    /// The position of its first action among the model's.
    fn first_kind(&self) -> TokenStream {
        let earlier = self.model.parts[..self.number].iter().map(|it| count(self.model, it));
        let own = self.model.actions.len();
        quote!(const { #own #(+ #earlier)* })
    }

    fn inner(&self) -> TokenStream {
        as_model(self.model, self.part)
    }

    fn key_type(&self) -> TokenStream {
        let types = self.part.method.parameter_types();
        quote!((#(#types,)*))
    }

    /// The key, made of the variables of [`loops`].
    fn key(&self) -> TokenStream {
        let copies = loops::copies(self.model, &self.part.method);
        quote!((#(#copies,)*))
    }

    fn as_has_part(&self) -> TokenStream {
        let Self { number, private, .. } = self;
        let (inner, key) = (&self.part.method.output, self.key_type());
        quote!(#private::parts::HasPart<#number, #inner, #key>)
    }

    fn runtime(&self) -> TokenStream {
        let Self { number, private, .. } = self;
        let (inner, key) = (&self.part.method.output, self.key_type());
        quote!(<#private::parts::Part<#number, Self, #inner, #key>>)
    }

    /// A match arm for the variant. `body` gets the inner action, and can use [`key`](Self::key).
    fn arm(&self, body: impl FnOnce(&Ident) -> TokenStream) -> TokenStream {
        let names = loops::arguments(&self.part.action.method);
        let bindings: Vec<_> = names.iter().map(|name| quote!(ref #name)).collect();
        let pattern = self.enums.action_with(&self.part.action, &bindings);
        let body = body(&names[names.len() - 1]);
        quote!(#pattern => #body)
    }

    /// Calls the part's `apply`, or a function like it.
    pub fn apply_arm(&self, state: &TokenStream, function: &str) -> TokenStream {
        let (has_part, inner, key) = (self.as_has_part(), self.inner(), self.key());
        let function = Ident::new(function, Span::call_site());
        self.arm(|action| {
            let call =
                quote!(#inner::#function(<Self as #has_part>::part_mut(#state, #key), #action));
            self.enums.output_with(&self.part.action, call)
        })
    }

    /// Calls the part's `failed_guard`, or a function like it.
    pub fn guard_arm(&self, state: &Ident, function: &str) -> TokenStream {
        let (has_part, inner, key) = (self.as_has_part(), self.inner(), self.key());
        let function = Ident::new(function, Span::call_site());
        self.arm(
            |action| quote!(#inner::#function(<Self as #has_part>::part(#state, #key), #action)),
        )
    }

    pub fn encode_arm(&self, out: &Ident) -> TokenStream {
        let (private, inner, key) = (&self.private, self.inner(), self.key());
        self.arm(|action| quote!({ #private::Codec::encode(&#key, #out); #inner::encode_call(#action, #out) }))
    }

    /// An arm for the positions of the part's actions, after the arms for all those before them.
    pub fn kind_arm(
        &self,
        kind: &Ident,
        job: &str,
        state: &TokenStream,
        rest: &TokenStream,
    ) -> TokenStream {
        let (first, count, helper) =
            (self.first_kind(), self.count(), self.part.method.helper(job));
        quote!(_ if #kind < #first + #count => Self::#helper(#state, #kind - #first, #rest))
    }

    pub fn take_all(&self, state: &Ident, sink: &Ident) -> TokenStream {
        let (first, count, kind) = (self.first_kind(), self.count(), local("kind"));
        let take = self.part.method.helper("take");
        quote!({
            let mut #kind = 0;
            while #kind < #count {
                __S::enter_action(#sink, #first + #kind);
                Self::#take(#state, #kind, #sink);
                #kind += 1;
            }
        })
    }

    /// Two methods: the candidates of one of the part's actions, and the search's loop over them.
    pub fn helpers(&self) -> TokenStream {
        let Self { model, private, part: Part { method, .. }, .. } = self;
        let [offer, take] = ["offer", "take"].map(|job| method.helper(job));
        let [kind, listing, sink] = ["kind", "listing", "sink"].map(local);
        let (this, runtime, key) = (method.self_token, self.runtime(), self.key());
        let (action_type, parameters) = (&self.enums.action, method.parameters.len());

        let may_break =
            quote!(if #listing.interrupt.must_stop() { return #private::Flow::Break(()); });
        let steered =
            loops::Listing { variable: &listing, given: &|_| unreachable!("no key is `#[any]`") };
        let offer_one =
            quote!(#runtime::candidates(#this, (#key, #parameters), #kind, #listing, #sink)?;);
        let offer_all = loops::for_each(model, method, Some(&steered), &may_break, offer_one);
        let may_stop = quote!(if __S::must_stop(#sink) { return; });
        let take_one = quote!(#runtime::take_steps(#this, #key, #kind, #sink););
        let take_all = loops::for_each(model, method, None, &may_stop, take_one);
        quote! {
            fn #offer(
                &#this,
                #kind: usize,
                #listing: &mut #private::Listing<'_>,
                #sink: &mut dyn ::core::ops::FnMut(#action_type) -> #private::Flow,
            ) -> #private::Flow {
                use #private::{NarrowNothing as _, NarrowRange as _};
                #offer_all
                #private::Flow::Continue(())
            }

            #[inline(always)]
            fn #take<__S: #private::StepSink<Self>>(&#this, #kind: usize, #sink: &mut __S) {
                #take_all
            }
        }
    }

    pub fn has_part(&self) -> TokenStream {
        let Self { model, enums, private, part: Part { method, action, place }, .. } = self;
        let [context, visit, taken, output] = ["context", "visit", "action", "output"].map(local);
        let (this, name, ty) = (method.self_token, &method.name, &method.output);
        let (has_part, inner, key_type, key) =
            (self.as_has_part(), self.inner(), self.key_type(), self.key());
        let (arguments, names) = (loops::arguments(method), method.parameter_names());
        let (written, borrowed) = match place {
            Some(place) => (actions::written(private, &place.path[..1]), place.borrowed_mutably()),
            None => (quote!(0), quote!(::core::unreachable!())),
        };
        let may_break = quote! {
            if ::core::convert::AsMut::as_mut(#context).must_stop() { return #private::Flow::Break(()); }
        };
        let visit_one = quote!(if let #private::Flow::Break(()) = #visit(#context, #key) { return #private::Flow::Break(()); });
        let visit_all = loops::for_each(model, method, None, &may_break, visit_one);
        let fields: Vec<_> = arguments.iter().chain([&taken]).collect();
        let (wrapped, wrapped_output) =
            (enums.action_with(action, &fields), enums.output_with(action, &output));
        let (some, none) =
            (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
        let own_action = self.arm(|action| quote!(#some((#key, #action))));
        let (action_type, output_type) = (&enums.action, &enums.output);

        let generics = model_generics(model);
        let (parameters, _, bounds) = generics.split_for_impl();
        let (self_ty, allow) = (&model.item.self_ty, allow_lints());
        quote! {
            #[automatically_derived]
            #allow
            impl #parameters #has_part for #self_ty #bounds {
                const WRITTEN: u64 = #written;

                #[inline(always)]
                fn part(&#this, (#(#arguments,)*): #key_type) -> &#ty {
                    Self::#name(#this, #(#arguments),*)
                }

                #[inline(always)]
                fn part_mut(&mut #this, (#(#names,)*): #key_type) -> &mut #ty {
                    use #private::parts::{ByIndex as _, ByKey as _};
                    #borrowed
                }

                #[inline(always)]
                fn each_key<__C: ::core::convert::AsMut<#private::Interrupt>>(
                    &#this,
                    #context: &mut __C,
                    mut #visit: impl ::core::ops::FnMut(&mut __C, #key_type) -> #private::Flow,
                ) -> #private::Flow {
                    #visit_all
                    #private::Flow::Continue(())
                }

                #[inline(always)]
                fn wrap_action((#(#arguments,)*): #key_type, #taken: #inner::Action) -> #action_type { #wrapped }

                #[inline(always)]
                fn wrap_output(#output: #inner::Output) -> #output_type { #wrapped_output }

                #[inline(always)]
                fn own_action(#taken: &#action_type) -> ::core::option::Option<(#key_type, &#inner::Action)> {
                    match *#taken { #own_action, _ => #none }
                }

                #[inline(always)]
                fn own_output(#output: &#output_type) -> ::core::option::Option<&#inner::Output> {
                    match #output { #wrapped_output => #some(#output), _ => #none }
                }
            }
        }
    }

    /// The `description` with the part's actions and rules.
    pub fn join(&self, description: &Ident) -> TokenStream {
        let Self { model, private, part: Part { method, action, place }, .. } = self;
        let mut named = method.clone();
        named.docs.sentence = model.opening(self.part);
        let (label, runtime) = (label(&named, private), self.runtime());
        let path = place.iter().flat_map(|place| &place.path);
        let mut domains = method.parameters.iter().filter_map(|it| it.domain.as_ref());
        let reads_others = place.as_ref().is_none_or(|place| place.reads_state())
            || domains.any(|domain| mentions(domain, &|name| name == "self"));
        let is_internal = action.options.is_internal;
        quote!(#runtime::join(#description, &#private::parts::Declaration {
            label: #label, is_internal: #is_internal, path: &[#(#path),*], reads_others: #reads_others,
        }))
    }
}

/// Whether each output has the position of its action.
pub fn wraps_outputs(parts: &[Expander<'_>]) -> TokenStream {
    let (inners, counts) = (parts.iter().map(Expander::inner), parts.iter().map(Expander::count));
    quote!(true #(&& (#inners::WRAPS_OUTPUTS || #counts == 1))*)
}

/// The methods of `Model` that take the parts' variants off an action or an output.
pub fn values(model: &Model, parts: &[Expander<'_>]) -> Option<TokenStream> {
    let (enums, private) = (parts.first()?.enums, model.private());
    let [taken, output] = ["action", "output"].map(local);
    let arguments = parts.iter().map(|part| {
        let (inner, own) = (part.inner(), argument_values(model, &part.part.method));
        part.arm(|action| quote!([::std::vec![#own], #inner::arguments(#action)].concat()))
    });
    let outputs = parts.iter().map(|part| {
        let (inner, pattern) = (part.inner(), enums.output_with(&part.part.action, &output));
        quote!(#pattern => #inner::output_value(#output))
    });
    let (action_type, output_type) = (&enums.action, &enums.output);
    Some(quote! {
        fn arguments(#taken: &#action_type) -> ::std::vec::Vec<#private::Value> {
            match *#taken { #(#arguments,)* _ => #private::parts::own_arguments(#taken) }
        }

        fn output_value(#output: &#output_type) -> #private::Value {
            match #output { #(#outputs,)* _ => #private::parts::own_output(#output) }
        }
    })
}

/// The `Value` of each variable of [`loops`], between commas.
fn argument_values(model: &Model, method: &Method) -> TokenStream {
    let codecs = method.parameters.iter().map(|it| as_codec(&it.ty, &model.krate));
    let arguments = loops::arguments(method);
    quote!(#(#codecs::to_value(#arguments)),*)
}

/// The body of `Display` for the action enum of a model with parts.
pub fn display(model: &Model, enums: &Enums<'_>, formatter: &TokenStream) -> TokenStream {
    let private = model.private();
    let call = |method: &Method, inner: TokenStream| {
        let (name, arguments) = (method.name_text(), argument_values(model, method));
        quote!(#private::parts::display_call(#name, &[#arguments], #inner, #formatter))
    };
    let own = model.actions.iter().map(|action| {
        enums.arm(action, |_| call(&action.method, quote!(::core::option::Option::None)))
    });
    let parts = all(model, enums).into_iter().map(|it| {
        let (method, ty) = (&it.part.method, &it.part.method.output);
        it.arm(|action| {
            call(
                method,
                quote!(::core::option::Option::Some(#private::parts::action_text::<#ty>(#action))),
            )
        })
    });
    quote!(match *self { #(#own,)* #(#parts,)* })
}
