//! The traits that the collections' iterators have in common.

/// Defines iterators that wrap an `inner` one over a slice or a `SmallVec`, which is `empty` by
/// default. Each element is matched against the pattern and yields the expression.
///
/// `Debug` lists what is yet to be yielded, and needs the parameters that are marked `: Debug`.
macro_rules! projections {
    ($inner:ty = $empty:expr; $(
        $(#[$doc:meta])*
        $name:ident<$($life:lifetime,)? $($param:ident $(: $bound:ident)?),+>
            -> $item:ty = |$element:pat_param| $out:expr;
    )*) => {$(
        $(#[$doc])*
        #[must_use = "iterators are lazy and do nothing unless consumed"]
        pub struct $name<$($life,)? $($param),+> {
            pub(super) inner: $inner,
        }

        impl<$($life,)? $($param),+> Iterator for $name<$($life,)? $($param),+> {
            type Item = $item;

            #[inline]
            #[expect(clippy::question_mark, reason = "unoptimized, `?` costs a call")]
            fn next(&mut self) -> Option<$item> {
                let Some($element) = self.inner.next() else { return None };
                Some($out)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.inner.size_hint()
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<$item> {
                let $element = self.inner.nth(n)?;
                Some($out)
            }

            #[inline]
            fn count(self) -> usize {
                self.inner.len()
            }

            #[inline]
            fn last(mut self) -> Option<$item> {
                self.next_back()
            }
        }

        impl<$($life,)? $($param),+> DoubleEndedIterator for $name<$($life,)? $($param),+> {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                let $element = self.inner.next_back()?;
                Some($out)
            }
        }

        impl<$($life,)? $($param),+> ExactSizeIterator for $name<$($life,)? $($param),+> {}

        impl<$($life,)? $($param),+> std::iter::FusedIterator for $name<$($life,)? $($param),+> {}

        impl<$($life,)? $($param),+> Default for $name<$($life,)? $($param),+> {
            fn default() -> Self {
                Self { inner: $empty }
            }
        }

        impl<$($life,)? $($param $(: std::fmt::$bound)?),+> std::fmt::Debug for $name<$($life,)? $($param),+> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_list().entries(self.inner.as_slice().iter().map(|$element| $out)).finish()
            }
        }
    )*};
}

/// Implements `Clone` for borrowing iterators. A derive would ask it of the elements too.
macro_rules! clone_inner {
    ($($name:ident<$($param:ident),+>),+) => {$(
        impl<$($param),+> Clone for $name<'_, $($param),+> {
            #[inline]
            fn clone(&self) -> Self {
                Self { inner: self.inner.clone() }
            }
        }
    )+};
}

pub(super) use {clone_inner, projections};
