//! The iterators over one set.

use std::slice;

use crate::state::collections::iterator::{clone_inner, projections};

projections! {
    slice::Iter<'a, T> = [].iter();

    /// The values of a set, from [`Set::iter`](super::Set::iter).
    Iter<'a, T: Debug> -> &'a T = |value| value;

    /// Some values of a set, from [`Set::range`](super::Set::range).
    Range<'a, T: Debug> -> &'a T = |value| value;
}

projections! {
    smallvec::IntoIter<[T; 8]> = smallvec::SmallVec::new().into_iter();

    /// The values of a [`Set`](super::Set), moved out of it.
    IntoIter<T: Debug> -> T = |value| value;
}

clone_inner!(Iter<T>, Range<T>);
