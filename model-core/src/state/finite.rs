//! Types whose values can be listed.

use std::cmp::Ordering;
use std::convert::Infallible;

/// A type whose values can be listed, so that a parameter of it needs no `in`.
///
/// Get it from [`#[derive(Finite)]`](derive@crate::Finite). It is implemented for `bool`, `()`,
/// `Ordering`, `Infallible`, and for `Option`, `Result`, tuples and arrays of such types.
///
/// ```
/// use model_core::prelude::*;
///
/// assert_eq!(Option::<bool>::values(), [None, Some(false), Some(true)]);
/// ```
#[diagnostic::on_unimplemented(
    message = "the values of `{Self}` cannot be listed",
    label = "does not implement `Finite`",
    note = "give a parameter its values in the attribute, as in `#[action(n in 0..3)]`",
    note = "or, if the type is yours, add `#[derive(Finite)]` to it"
)]
pub trait Finite: Sized + Clone {
    /// Every value, once, always in the same order.
    fn values() -> Vec<Self>;

    /// [`values`](Self::values) without allocating, where the type has them in a constant.
    #[doc(hidden)]
    #[inline(always)]
    fn each() -> impl Iterator<Item = Self> {
        Self::values().into_iter()
    }

    /// `clone` under this trait's name, so that a field that lacks both is reported once.
    #[doc(hidden)]
    #[inline(always)]
    fn copy_of(value: &Self) -> Self {
        value.clone()
    }
}

impl Finite for bool {
    fn values() -> Vec<Self> {
        Self::each().collect()
    }

    #[inline(always)]
    fn each() -> impl Iterator<Item = Self> {
        [false, true].into_iter()
    }
}

impl Finite for Ordering {
    fn values() -> Vec<Self> {
        vec![Self::Less, Self::Equal, Self::Greater]
    }
}

impl Finite for Infallible {
    fn values() -> Vec<Self> {
        Vec::new()
    }
}

impl<T: Finite> Finite for Option<T> {
    fn values() -> Vec<Self> {
        Self::each().collect()
    }

    #[inline]
    fn each() -> impl Iterator<Item = Self> {
        std::iter::once(None).chain(T::each().map(Some))
    }
}

impl<T: Finite, E: Finite> Finite for Result<T, E> {
    fn values() -> Vec<Self> {
        T::each().map(Ok).chain(E::each().map(Err)).collect()
    }
}

impl<T: Finite, const N: usize> Finite for [T; N] {
    fn values() -> Vec<Self> {
        let items = T::values();
        let array = |digits: [usize; N]| digits.map(|digit| items[digit].clone());
        combinations([items.len(); N]).map(array).collect()
    }
}

macro_rules! tuple {
    ($($part:ident $i:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, clippy::let_unit_value, reason = "for the empty tuple")]
        impl<$($part: Finite),*> Finite for ($($part,)*) {
            fn values() -> Vec<Self> {
                let parts = ($($part::values(),)*);
                let all = combinations([$(parts.$i.len()),*]);
                all.map(|digits| ($(parts.$i[digits[$i]].clone(),)*)).collect()
            }
        }
    };
}
for_each_tuple!(tuple);

/// Every way to choose one index below each of `lengths`, the last changing fastest.
fn combinations<const N: usize>(lengths: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    const MAX_VALUES: usize = 1 << 24;
    let total = lengths.iter().fold(1usize, |total, &len| total.saturating_mul(len));
    assert!(
        total <= MAX_VALUES,
        "a `Finite` type may have at most {MAX_VALUES} values; give the parameter fewer with `in`"
    );
    (0..total).map(move |mut rest| {
        let mut digits = [0; N];
        for (digit, len) in digits.iter_mut().zip(lengths).rev() {
            (*digit, rest) = (rest % len, rest / len);
        }
        digits
    })
}
