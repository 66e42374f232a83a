//! Reads a `#[model]` block, and validates each marked method.

use super::ast::{Action, Method, Model, Parameter, Rule};
use super::markers::{Kind, Options, PICKED, take_markers, take_parameter_markers};
use super::receiver;
use crate::docs::Docs;
use crate::errors::Errors;
use crate::guards::Guarded;
use crate::syntax::{any_type, is_type_parameter, plain_name};
use crate::tokens::{local, mentions};
use proc_macro2::Ident;
use quote::quote;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, FnArg, ImplItem, ImplItemFn, ItemImpl, PatType, Path, ReturnType, Signature, Stmt,
    Type, parse_quote,
};

pub fn parse(mut item: ItemImpl, krate: Path, errors: &mut Errors) -> Model {
    let mut items = std::mem::take(&mut item.items);
    let name = model_name(&item, errors);
    let (actions, rules, parts) = Default::default();
    let mut model = Model { krate, item, name, actions, rules, parts };
    let mut_methods = receiver::methods_on_mut_self(&items);
    for item in &mut items {
        match item {
            ImplItem::Fn(function) => model.read(function, &mut_methods, errors),
            ImplItem::Const(constant) => {
                for (_, marker) in take_markers(&mut constant.attrs) {
                    errors.add(marker, "this marker goes on a method");
                }
            }
            _ => {}
        }
    }
    model.item.items = items;
    model
}

fn model_name(item: &ItemImpl, errors: &mut Errors) -> Option<Ident> {
    let mut ty = &*item.self_ty;
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    if let Some((path, _)) = &item.trait_ {
        errors.add(path, "`#[model]` goes on the type's own `impl` block, not on a trait's; for a driver, write `#[model(driver)]`");
    } else if let Some(lifetime) = item.generics.lifetimes().next() {
        errors.add(lifetime, "a model cannot borrow; own the data, or use `&'static str`");
    } else if let Type::Path(ty) = ty {
        return ty.path.segments.last().map(|last| last.ident.clone());
    } else {
        errors.add(ty, "a model is a struct of your own; wrap this type in one");
    }
    None
}

impl Model {
    fn read(&mut self, function: &mut ImplItemFn, mut_methods: &[Ident], errors: &mut Errors) {
        let mut markers = take_markers(&mut function.attrs).into_iter();
        let mut parameter_markers = take_parameter_markers(&mut function.sig);
        parameter_markers.retain(|(_, marker)| {
            let mistake = match markers.as_slice() {
                [(Kind::Action, _), ..] if marker.meta.require_path_only().is_ok() => return true,
                [(Kind::Action, _), ..] => {
                    "this marker takes nothing; list the values in `#[action(…)]`"
                }
                _ => "this marker goes on a parameter of an `#[action]`",
            };
            errors.add(marker, mistake);
            false
        });
        let Some((kind, marker)) = markers.next() else { return };
        for (_, extra) in markers {
            errors.add(
                extra,
                "a method has one marker; put this on a second method that calls the first",
            );
        }
        let errors_before = errors.count();
        let mut options = Options::parse(kind, &marker, errors);
        let are_options_valid = errors.count() == errors_before;
        check_signature(kind, &function.sig, errors);

        let mut inputs = function
            .sig
            .inputs
            .iter()
            .filter_map(|input| match input {
                FnArg::Typed(input) => Some(input),
                FnArg::Receiver(_) => None,
            })
            .peekable();
        let context = read_context(kind, &function.sig, &mut inputs, errors);
        let mut parameters = self.read_parameters(kind, inputs, &mut options, errors);
        for (pattern, marker) in &parameter_markers {
            match parameters.iter_mut().find(|it| Some(&it.name) == plain_name(pattern)) {
                Some(parameter) if marker.path().is_ident(PICKED) => parameter.is_picked = true,
                Some(parameter) => parameter.is_any = true,
                None => {}
            }
        }
        let mut method = Method {
            name: function.sig.ident.clone(),
            self_token: function
                .sig
                .receiver()
                .map(|receiver| receiver.self_token)
                .unwrap_or_default(),
            docs: Docs::of(&function.attrs),
            parameters,
            output: match &function.sig.output {
                ReturnType::Default => parse_quote!(()),
                ReturnType::Type(_, ty) => self.without_self(ty),
            },
        };
        if kind == Kind::Action {
            let body = Guarded::split(&function.block.stmts, errors);
            body.refuse_early_exits(errors);
            function.block.stmts = self.panicking_body(&method, &body, mut_methods);
            let is_callable = errors.count() == errors_before;
            if !is_callable {
                method.forget_unstorable_types(&function.sig);
            }
            if let Some(variant) = self.variant_for(&method, errors) {
                self.actions.push(Action { method, variant, body, options, is_callable });
            }
            return;
        } else if kind == Kind::Part {
            if errors.count() == errors_before {
                self.add_part(method, function, options, errors);
            }
            return;
        }
        if are_options_valid {
            check_rule(kind, &marker, &method, &options, errors);
        }
        if errors.count() == errors_before {
            let body = function.block.brace_token.span.join().source_text().unwrap_or_default();
            self.rules.push(Rule { method, kind, context, options, body });
        }
    }

    pub(super) fn variant_for(&self, method: &Method, errors: &mut Errors) -> Option<Ident> {
        let Ok(variant) = syn::parse_str::<Ident>(&upper_camel_case(&method.name_text())) else {
            errors.add(
                &method.name,
                "this name makes no name for an enum variant; rename the action",
            );
            return None;
        };
        let variant = Ident::new(&variant.to_string(), method.name.span());
        let Some(other) = self.variants().find(|action| action.variant == variant) else {
            return Some(variant);
        };
        // The compiler reports two methods of one name itself.
        if other.method.name != method.name {
            let other = &other.method.name;
            errors.add(
                &method.name,
                format!("this and `{other}` would both be the variant `{variant}`; rename one"),
            );
        }
        None
    }

    fn read_parameters<'a>(
        &self,
        kind: Kind,
        inputs: impl Iterator<Item = &'a PatType>,
        options: &mut Options,
        errors: &mut Errors,
    ) -> Vec<Parameter> {
        let errors_before = errors.count();
        let mut parameters = Vec::new();
        for input in inputs {
            let Some(name) = plain_name(&input.pat).filter(|_| kind.takes_parameters()) else {
                match kind.takes_parameters() {
                    true => errors.add(
                        &input.pat,
                        "reports show a parameter by its name; give this one a plain name",
                    ),
                    false => errors.add(
                        input,
                        format!(
                            "a `#[{}]` method cannot have this parameter; remove it",
                            kind.name()
                        ),
                    ),
                }
                continue;
            };
            if is_unstorable(&input.ty) {
                errors.add(
                    &input.ty,
                    "a trace keeps its arguments, so this must be a concrete type, taken by value",
                );
            }
            if let Some(condition) =
                input.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
            {
                errors.add(
                    condition,
                    "a parameter cannot be conditional; put `#[cfg]` on the whole method",
                );
            }
            let domain = options.domains.iter().position(|(key, _)| key.unraw() == name.unraw());
            let domain = domain.map(|position| options.domains.remove(position).1);
            parameters.push(Parameter {
                name: name.clone(),
                ty: self.without_self(&input.ty),
                domain,
                is_picked: false,
                is_any: false,
            });
        }
        if errors.count() == errors_before {
            for (unknown, _) in &options.domains {
                errors.add(
                    unknown,
                    format!("the method has no parameter `{unknown}`; add one, or fix the name"),
                );
            }
        }
        parameters
    }

    fn without_self(&self, ty: &Type) -> Type {
        struct ReplaceSelf<'a>(&'a Type);
        impl VisitMut for ReplaceSelf<'_> {
            fn visit_type_mut(&mut self, ty: &mut Type) {
                match ty {
                    Type::Path(path) if path.qself.is_none() && path.path.is_ident("Self") => {
                        *ty = self.0.clone()
                    }
                    _ => visit_mut::visit_type_mut(self, ty),
                }
            }

            fn visit_expr_path_mut(&mut self, constant: &mut syn::ExprPath) {
                let (ty, mut segments) = (self.0, constant.path.segments.iter());
                if segments.next().is_some_and(|first| first.ident == "Self") {
                    *constant = parse_quote!(<#ty> #(::#segments)*);
                }
            }
        }
        let mut ty = ty.clone();
        ReplaceSelf(&self.item.self_ty).visit_type_mut(&mut ty);
        ty
    }

    /// The action as a test may call it: it panics where a guard is not met.
    fn panicking_body(&self, method: &Method, body: &Guarded, mut_methods: &[Ident]) -> Vec<Stmt> {
        let prefix = body.prefix_with(|_, guard| {
            // With the guard's span on the call, the panic names the guard's line.
            let mut call = Vec::from_iter(method.panic_at(guard, &self.private()));
            call.iter_mut().for_each(|token| token.set_span(guard.span));
            quote!(#(#call)*)
        });
        let prefix =
            Stmt::Item(syn::Item::Verbatim(receiver::with_shared_calls(prefix, mut_methods)));
        std::iter::once(prefix).chain(body.rest.iter().cloned()).collect()
    }
}

fn check_signature(kind: Kind, signature: &Signature, errors: &mut Errors) {
    let (needs_mut, marker) = (kind == Kind::Action, kind.name());
    if receiver::is_mut_reference(signature) != Some(needs_mut) {
        let message = match needs_mut {
            true => "an action changes the state, so it takes `&mut self`".to_owned(),
            false => format!("`#[{marker}]` only reads the state, so its method takes `&self`"),
        };
        match signature.receiver() {
            Some(receiver) => errors.add(receiver, message),
            None => errors.add(&signature.ident, message),
        }
    }
    if let Some(asyncness) = signature.asyncness {
        errors.add(asyncness, "a model's step is atomic; remove `async`, and make an action of each part between awaits");
    }
    if let syn::Safety::Unsafe(unsafety) = signature.safety {
        errors.add(unsafety, "the checker calls this method with any state; remove `unsafe`");
    }
    if !signature.generics.params.is_empty() {
        errors.add(
            &signature.generics,
            "a marked method cannot be generic; move these to the `impl` block",
        );
    }
    match &signature.output {
        ReturnType::Type(_, ty) if needs_mut && is_unstorable(ty) => {
            errors.add(ty, "a trace keeps what an action returns, so this must be a concrete type, returned by value");
        }
        ReturnType::Default if !needs_mut => {
            let returns = match kind {
                Kind::Refines => "the state of the abstract model",
                Kind::Fairness => "an `Option` of its group's key",
                Kind::Part => "a reference to another model",
                Kind::View => "a label, such as a `&'static str`",
                _ => "`bool`",
            };
            errors.add(
                &signature.ident,
                format!("with `#[{marker}]`, a method must return {returns}"),
            );
        }
        _ => {}
    }
}

/// Takes the references that come first: the next state, the action and the output.
fn read_context<'a>(
    kind: Kind,
    signature: &Signature,
    inputs: &mut std::iter::Peekable<impl Iterator<Item = &'a PatType>>,
    errors: &mut Errors,
) -> Vec<(Ident, Type)> {
    let (max, usage) = match kind {
        Kind::Step => (
            3,
            "a step rule is `fn(&self, next: &Self)`, optionally with a reference to the action, and one to the output",
        ),
        Kind::Fairness => (1, "a fairness group is `fn(&self, action: &…Action) -> Option<Key>`"),
        _ => return Vec::new(),
    };
    let mut context = Vec::new();
    while let Some(input) = inputs.next_if(|input| context.len() < max && is_borrowed(&input.ty)) {
        let name = plain_name(&input.pat)
            .cloned()
            .unwrap_or_else(|| local(&format!("context{}", context.len())));
        context.push((name, (*input.ty).clone()));
    }
    if context.is_empty() {
        match inputs.next() {
            Some(input) => errors.add(&input.ty, usage),
            None => errors.add(&signature.ident, usage),
        }
    }
    context
}

fn check_rule(
    kind: Kind,
    marker: &Attribute,
    method: &Method,
    options: &Options,
    errors: &mut Errors,
) {
    if kind == Kind::Fairness && options.strength.is_none() {
        errors.add(marker, "say which: `#[fairness(weak)]` or `#[fairness(strong)]`");
    }
    if kind == Kind::Refines && options.initial.is_none() {
        errors.add(
            marker,
            "list the abstract model's initial states: `#[refines(initial = [Abstract::new()])]`",
        );
    }
    if matches!(&*method.name_text(), "deadlock" | "panic") {
        errors.add(&method.name, "reports use this name for a check of their own; rename the rule");
    }
}

fn is_borrowed(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_borrowed(&group.elem),
        Type::Reference(reference) => {
            reference.lifetime.as_ref().is_none_or(|name| name.ident != "static")
        }
        _ => false,
    }
}

/// Whether a type borrows, or is an `impl Trait`.
fn is_unstorable(ty: &Type) -> bool {
    any_type(ty, |ty| is_borrowed(ty) || matches!(ty, Type::ImplTrait(_)))
}

impl Method {
    /// After a mistake, replaces the types that would cause more errors in the action's variants.
    fn forget_unstorable_types(&mut self, signature: &Signature) {
        let is_generic = |name: &Ident| is_type_parameter(&signature.generics, name);
        for ty in
            self.parameters.iter_mut().map(|parameter| &mut parameter.ty).chain([&mut self.output])
        {
            if is_unstorable(ty) || mentions(&*ty, &is_generic) {
                *ty = parse_quote!(());
            }
        }
    }
}

fn upper_camel_case(name: &str) -> String {
    let capitalized = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split('_').map(capitalized).collect()
}
