//! What is written between the attribute's parentheses.

use crate::tokens::default_crate;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, LitStr, Path, Token};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BackEnd {
    Exhaustion,
    Lean,
}

#[derive(Default)]
pub(super) struct Arguments {
    pub library: Library,
    pub back_end: Option<BackEnd>,
    pub owner: Option<LitStr>,
    pub lock: Option<LitStr>,
    pub domains: Vec<(Ident, Expr)>,
}

/// `crate = path`
#[derive(Default)]
pub(super) struct Library(pub Option<Path>);

impl Library {
    /// Brings the runtime into scope as `__proof`.
    pub fn import(&self) -> TokenStream {
        let library = self.0.clone().unwrap_or_else(default_crate);
        quote!(use #library::__private::proof as __proof;)
    }
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        const EXPECTED: &str = "expected `p in EXPR`, `by = lean`, `owner = \"…\"`, `locked = \"…\"` or `crate = path`";
        let mut arguments = Self::default();
        while !input.is_empty() {
            let key =
                input.call(Ident::parse_any).map_err(|error| Error::new(error.span(), EXPECTED))?;
            let is_repeated = if input.parse::<Option<Token![in]>>()?.is_some() {
                let is_repeated =
                    arguments.domains.iter().any(|(name, _)| name.unraw() == key.unraw());
                arguments.domains.push((key.clone(), input.parse()?));
                is_repeated
            } else {
                match (&*key.to_string(), input.parse::<Option<Token![=]>>()?) {
                    ("by", Some(_)) => arguments.back_end.replace(input.parse()?).is_some(),
                    ("owner", Some(_)) => arguments.owner.replace(input.parse()?).is_some(),
                    ("locked", Some(_)) => arguments.lock.replace(input.parse()?).is_some(),
                    ("crate", Some(_)) => {
                        arguments.library.0.replace(input.call(Path::parse_mod_style)?).is_some()
                    }
                    _ => return Err(Error::new(key.span(), EXPECTED)),
                }
            };
            if is_repeated {
                return Err(Error::new(key.span(), format!("`{key}` is given twice")));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(arguments)
    }
}

impl Parse for BackEnd {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let span = input.span();
        match input.parse::<Ident>() {
            Ok(name) if name == "lean" => Ok(Self::Lean),
            Ok(name) if name == "exhaustion" => Ok(Self::Exhaustion),
            _ => Err(Error::new(span, "expected `by = lean` or `by = exhaustion`")),
        }
    }
}
