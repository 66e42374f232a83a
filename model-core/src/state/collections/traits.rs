//! The methods and standard traits that the collections implement alike.

/// Implements what all three share. The pattern takes an item apart into the arguments of `insert`.
macro_rules! collection {
    (
        $name:ident<$key:ident $(, $value:ident)?> { $field:ident: $empty:expr },
        docs: $noun:literal of $singular:literal / $plural:literal,
        item: $item:ty, |$parts:pat_param| insert $arguments:tt,
        clone: |$original:ident| $clone:expr, clone_from: $clone_from:path
    ) => {
        impl<$key $(, $value)?> $name<$key $(, $value)?> {
            #[doc = concat!("Makes an empty ", $noun, ".")]
            #[inline]
            #[must_use]
            pub const fn new() -> Self {
                Self { $field: $empty }
            }

            #[doc = concat!("Whether there are no ", $plural, ".")]
            #[inline]
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.$field.is_empty()
            }

            #[doc = concat!("Removes every ", $singular, ".")]
            #[inline]
            pub fn clear(&mut self) {
                self.$field.clear();
            }
        }

        impl<$key: Clone $(, $value: Clone)?> Clone for $name<$key $(, $value)?> {
            #[inline]
            fn clone(&self) -> Self {
                let $original = &self.$field;
                Self { $field: $clone }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $clone_from(&mut self.$field, &source.$field);
            }
        }

        impl<$key $(, $value)?> Default for $name<$key $(, $value)?> {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$key: Ord, $($value,)? const N: usize> From<[$item; N]> for $name<$key $(, $value)?> {
            fn from(items: [$item; N]) -> Self {
                Self::from_iter(items)
            }
        }

        impl<$key: Ord $(, $value)?> Extend<$item> for $name<$key $(, $value)?> {
            fn extend<I: IntoIterator<Item = $item>>(&mut self, items: I) {
                for $parts in items {
                    self.insert $arguments;
                }
            }
        }
    };
}

/// Implements `IntoIterator` for a collection or a reference to one.
macro_rules! into_iterator {
    (<$($param:tt),+> $from:ty => $iter:ty: $item:ty, |$this:tt| $body:expr) => {
        impl<$($param),+> IntoIterator for $from {
            type Item = $item;
            type IntoIter = $iter;

            #[inline]
            fn into_iter($this) -> $iter {
                $body
            }
        }
    };
}

/// Implements what `Set` and `Bag` share as collections of single values.
macro_rules! set_traits {
    ($name:ident) => {
        into_iterator!(<'a, T> &'a $name<T> => Iter<'a, T>: &'a T, |self| self.iter());

        impl<T: std::fmt::Debug> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_set().entries(self).finish()
            }
        }

        impl<'a, T: Ord + Copy + 'a> Extend<&'a T> for $name<T> {
            fn extend<I: IntoIterator<Item = &'a T>>(&mut self, values: I) {
                self.extend(values.into_iter().copied());
            }
        }
    };
}

pub(super) use {collection, into_iterator, set_traits};
