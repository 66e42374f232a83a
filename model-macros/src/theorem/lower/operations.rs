//! The operators and methods of the subset, each as a variant of the runtime's `Operation`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::BinOp;

pub(super) enum Binary {
    Plain(TokenStream),
    /// `+=` and the like.
    Assigning(TokenStream),
    /// `&&` or `||`, which skips its right side when the left has this value.
    StopsAt(bool),
}

pub(super) fn arithmetic(operation: &str, on_overflow: &str) -> TokenStream {
    let (operation, on_overflow) = (format_ident!("{operation}"), format_ident!("{on_overflow}"));
    quote!(Arithmetic(__proof::Arithmetic::#operation, __proof::OnOverflow::#on_overflow))
}

pub(super) fn binary(operator: &BinOp) -> Option<Binary> {
    use Binary::{Assigning, Plain, StopsAt};
    let assigns = quote!(#operator).to_string().ends_with('=');
    let compute = if assigns { Assigning } else { Plain };
    let panicking = |operation| arithmetic(operation, "Panic");
    let compare = |comparison| Plain(quote!(Compare(__proof::Comparison::#comparison)));
    Some(match operator {
        BinOp::Add(_) | BinOp::AddAssign(_) => compute(panicking("Add")),
        BinOp::Sub(_) | BinOp::SubAssign(_) => compute(panicking("Sub")),
        BinOp::Mul(_) | BinOp::MulAssign(_) => compute(panicking("Mul")),
        BinOp::Div(_) | BinOp::DivAssign(_) => compute(panicking("Div")),
        BinOp::Rem(_) | BinOp::RemAssign(_) => compute(panicking("Rem")),
        BinOp::Shl(_) | BinOp::ShlAssign(_) => compute(panicking("Shl")),
        BinOp::Shr(_) | BinOp::ShrAssign(_) => compute(panicking("Shr")),
        BinOp::BitAnd(_) | BinOp::BitAndAssign(_) => compute(quote!(And)),
        BinOp::BitOr(_) | BinOp::BitOrAssign(_) => compute(quote!(Or)),
        BinOp::BitXor(_) | BinOp::BitXorAssign(_) => compute(quote!(Xor)),
        BinOp::Eq(_) => compare(quote!(Eq)),
        BinOp::Ne(_) => compare(quote!(Ne)),
        BinOp::Lt(_) => compare(quote!(Lt)),
        BinOp::Le(_) => compare(quote!(Le)),
        BinOp::Gt(_) => compare(quote!(Gt)),
        BinOp::Ge(_) => compare(quote!(Ge)),
        BinOp::And(_) => StopsAt(false),
        BinOp::Or(_) => StopsAt(true),
        _ => return None,
    })
}

/// The function of `receiver` that admits just the types that have the method, and its operation.
/// A method that std lacks must not be here, since a user's trait could supply it.
pub(super) fn method(name: &str) -> Option<(&'static str, TokenStream)> {
    Some(match name {
        "min" => ("ordered", quote!(Min)),
        "max" => ("ordered", quote!(Max)),
        "clamp" => ("ordered", quote!(Clamp)),
        "abs" => ("signed", arithmetic("Abs", "Panic")),
        "unsigned_abs" => ("signed", quote!(UnsignedAbs)),
        "abs_diff" => ("integer", quote!(AbsDiff)),
        "div_euclid" => ("integer", arithmetic("DivEuclid", "Panic")),
        "rem_euclid" => ("integer", arithmetic("RemEuclid", "Panic")),
        "is_some" => ("option", quote!(IsSome)),
        "is_none" => ("option", quote!(IsNone)),
        "unwrap" | "expect" => ("option", quote!(Unwrap)),
        "unwrap_or" => ("option", quote!(UnwrapOr)),
        _ => return overflow_method(name),
    })
}

fn overflow_method(name: &str) -> Option<(&'static str, TokenStream)> {
    let (on_overflow, stem) = match name.split_once('_')? {
        ("checked", stem) => ("Checked", stem),
        ("wrapping", stem) => ("Wrapping", stem),
        ("saturating", stem) => ("Saturating", stem),
        _ => return None,
    };
    let saturates = on_overflow == "Saturating";
    let (receiver, operation) = match stem {
        "add" => ("integer", "Add"),
        "sub" => ("integer", "Sub"),
        "mul" => ("integer", "Mul"),
        "div" => ("integer", "Div"),
        "abs" => ("signed", "Abs"),
        "add_signed" => ("unsigned", "Add"),
        "add_unsigned" => ("signed", "Add"),
        "sub_unsigned" => ("signed", "Sub"),
        "neg" if saturates => ("signed", "Neg"),
        _ if saturates => return None,
        "neg" => ("integer", "Neg"),
        "rem" => ("integer", "Rem"),
        "div_euclid" => ("integer", "DivEuclid"),
        "rem_euclid" => ("integer", "RemEuclid"),
        "shl" => ("integer", "Shl"),
        "shr" => ("integer", "Shr"),
        _ => return None,
    };
    Some((receiver, arithmetic(operation, on_overflow)))
}
