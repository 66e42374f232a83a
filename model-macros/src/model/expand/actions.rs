//! The code that lists, guards and takes actions.

use super::enums::Enums;
use super::{label, loops, parts};
use crate::model::ast::{Action, Model, Parameter};
use crate::model::{receiver, writes};
use crate::tokens::{as_codec, local, option, source};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

pub fn info(model: &Model, action: &Action) -> TokenStream {
    let private = model.private();
    let label = label(&action.method, &private);
    let guards = action.body.guards().map(|guard| {
        let (text, source) = (&guard.text, source(&private, guard.span));
        quote!(#private::Guard { condition: #text, source: #source })
    });
    let strength = action.options.strength.as_ref();
    let fairness = option(strength.map(|strength| quote!(#private::Fairness::#strength)));
    let names = |is_marked: fn(&&Parameter) -> bool| {
        action.method.parameters.iter().filter(is_marked).map(|it| it.name.unraw().to_string())
    };
    let (picked, any) = (names(|it| it.is_picked), names(|it| it.is_any && it.domain.is_some()));
    let is_internal = action.options.is_internal;
    let codec = action.method.returned().map(|ty| as_codec(ty, &model.krate));
    let result = option(codec.map(|codec| quote!(#codec::survey)));
    quote! {
        #private::ActionInfo {
            label: #label, guards: &[#(#guards),*], fairness: #fairness,
            is_internal: #is_internal, picked: &[#(#picked),*], any: &[#(#any),*], result: #result,
        }
    }
}

/// Three methods: the action's guard, its candidates, and the search's loop over them.
pub fn helpers(model: &Model, enums: &Enums<'_>, action: &Action) -> Option<TokenStream> {
    let method = action.is_callable.then_some(&action.method)?;
    let (private, this, name) = (model.private(), method.self_token, &method.name);
    let [guard, offer, take] = ["guard", "offer", "take"].map(|job| method.helper(job));
    let [sink, listing, output] = ["sink", "listing", "output"].map(local);
    let copies = loops::copies(model, method);
    let value = enums.action_with(action, &copies);
    let action_type = &enums.action;

    let mut_methods = receiver::methods_on_mut_self(&model.item.items);
    let guard_method = super::guard::method(&guard, model, action, &action.body, &mut_methods);
    let may_break = quote!(if #listing.interrupt.must_stop() { return #private::Flow::Break(()); });
    let given = |position: usize| {
        let (Parameter { name, ty, .. }, given) = (&method.parameters[position], local("given"));
        let (pattern, codec) =
            (enums.action_binding(action, name, &given), as_codec(ty, &model.krate));
        quote!(match #listing.recorded::<#action_type>() {
            ::core::option::Option::Some(#pattern) => ::core::option::Option::Some(#codec::duplicate(#given)),
            _ => #listing.text(#position).and_then(#codec::from_text),
        })
    };
    let steered = loops::Listing { variable: &listing, given: &given };
    let offer_all =
        loops::for_each(model, method, Some(&steered), &may_break, quote!(#sink(#value)?;));

    let written = match writes::fields_named(action, &model.item) {
        Some(fields) => written(&private, &Vec::from_iter(fields)),
        None => quote!(#private::ALL_FIELDS),
    };
    let call = enums.output_of(action, &quote!(Self::#name(__S::scratch(#sink), #(#copies),*)));
    let take_one = quote! {
        if let ::core::option::Option::None = Self::#guard(#this, #(#copies),*) {
            let #output = #call;
            __S::stepped(#sink, #this, #written, #value, #output);
        }
    };
    let may_stop = quote!(if __S::must_stop(#sink) { return; });
    let take_all = match method.parameters[..] {
        [] => quote!(#may_stop #take_one),
        _ => loops::for_each(model, method, None, &may_stop, take_one),
    };
    Some(quote! {
        #[inline(always)]
        #guard_method

        fn #offer(
            &#this,
            #listing: &mut #private::Listing<'_>,
            #sink: &mut dyn ::core::ops::FnMut(#action_type) -> #private::Flow,
        ) -> #private::Flow {
            use #private::{NarrowNothing as _, NarrowRange as _};
            #offer_all
            #private::Flow::Continue(())
        }

        #[inline]
        fn #take<__S: #private::StepSink<Self>>(&#this, #sink: &mut __S) {
            #take_all
        }
    })
}

/// The `FieldSet` that code may change through these names after `self.`.
pub fn written(private: &TokenStream, fields: &[String]) -> TokenStream {
    quote!(const {
        use #private::WithoutDerefMut as _;
        #private::fields_named(<Self as #private::Codec>::FIELD_NAMES, &[#(#fields),*])
            | <#private::ThroughDerefMut<Self>>::FIELDS
    })
}

pub fn trait_methods(model: &Model, enums: &Enums<'_>) -> TokenStream {
    let (krate, private) = (&model.krate, model.private());
    let [state, taken, kind, listing, sink] =
        ["state", "action", "kind", "listing", "sink"].map(local);
    let (mut applies, mut guards, mut offers, mut takes) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut takes_of = Vec::new();
    for (position, action) in
        model.actions.iter().enumerate().filter(|(_, action)| action.is_callable)
    {
        let (method, name) = (&action.method, &action.method.name);
        let [guard, offer, take] = ["guard", "offer", "take"].map(|job| method.helper(job));
        let apply = |all| enums.output_of(action, &quote!(Self::#name(self, #all)));
        applies.push(enums.arm(action, apply));
        guards.push(enums.arm(action, |all| quote!(Self::#guard(#state, #all))));
        offers.push(quote!(#position => Self::#offer(#state, #listing, #sink)));
        takes.push(quote!(__S::enter_action(#sink, #position); Self::#take(#state, #sink);));
        takes_of.push(quote!(#position => Self::#take(#state, #sink)));
    }
    let parts = parts::all(model, enums);
    for part in &parts {
        applies.push(part.apply_arm(&quote!(self), "apply"));
        guards.push(part.guard_arm(&state, "failed_guard"));
        offers.push(part.kind_arm(&kind, "offer", &quote!(#state), &quote!(#listing, #sink)));
        takes.push(part.take_all(&state, &sink));
        takes_of.push(part.kind_arm(&kind, "take", &quote!(#state), &quote!(#sink)));
    }
    let (inners, through_parts) =
        (model.parts.iter().map(|it| &it.method.output), parts::values(model, &parts));
    let encode_call = encode_call(model, enums);
    let leaves_choices = model.variants().any(|it| it.options.is_internal || has_pick(it));
    quote! {
        const LEAVES_CHOICES: bool = #leaves_choices #(|| <#inners as #krate::Model>::LEAVES_CHOICES)*;

        #encode_call
        #through_parts

        fn actions(&self) -> ::std::vec::Vec<<Self as #krate::Model>::Action> {
            #private::enabled_actions(self)
        }

        fn apply(&mut self, #taken: &<Self as #krate::Model>::Action) -> <Self as #krate::Model>::Output {
            match *#taken { #(#applies,)* _ => ::core::unreachable!() }
        }

        fn failed_guard(#state: &Self, #taken: &<Self as #krate::Model>::Action) -> ::core::option::Option<usize> {
            match *#taken { #(#guards,)* _ => ::core::unreachable!() }
        }

        fn candidates(
            #state: &Self,
            #kind: usize,
            #listing: &mut #private::Listing<'_>,
            #sink: &mut dyn ::core::ops::FnMut(<Self as #krate::Model>::Action) -> #private::Flow,
        ) -> #private::Flow {
            match #kind { #(#offers,)* _ => ::core::unreachable!() }
        }

        #[inline]
        fn take_steps<__S: #private::StepSink<Self>>(#state: &Self, #sink: &mut __S) {
            #(#takes)*
        }

        #[inline(always)]
        fn take_steps_of<__S: #private::StepSink<Self>>(#state: &Self, #kind: usize, #sink: &mut __S) {
            match #kind { #(#takes_of,)* _ => {} }
        }
    }
}

fn has_pick(action: &Action) -> bool {
    action.is_callable && action.method.parameters.iter().any(|it| it.is_picked)
}

/// `None` where a call is the whole action.
fn encode_call(model: &Model, enums: &Enums<'_>) -> Option<TokenStream> {
    let (krate, private) = (&model.krate, model.private());
    let [taken, out] = ["action", "out"].map(local);
    let arms = model.actions.iter().filter(|action| has_pick(action)).map(|action| {
        let types = action.method.parameters.iter().filter(|it| !it.is_picked);
        let codecs: Vec<_> = types.map(|parameter| as_codec(&parameter.ty, krate)).collect();
        enums.call_arm(action, |given| quote!({ #(#codecs::encode(&#given, #out);)* }))
    });
    let parts = parts::all(model, enums);
    let arms: Vec<_> = arms.chain(parts.iter().map(|part| part.encode_arm(&out))).collect();
    (!arms.is_empty()).then(|| quote! {
        fn encode_call<__W: #private::Writer>(#taken: &<Self as #krate::Model>::Action, #out: &mut __W) {
            match *#taken { #(#arms,)* _ => #private::Codec::encode(#taken, #out) }
        }
    })
}
