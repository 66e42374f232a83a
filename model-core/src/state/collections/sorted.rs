//! What the collections share: operations on a sorted `SmallVec`.
//!
//! The hot ones are plain loops, because models mostly run unoptimized, where each iterator adapter
//! and closure is a call.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::mem;
use std::ops::{Bound, Range, RangeBounds};

use smallvec::{Array, SmallVec};

/// Up to this many items are scanned, which is quicker than bisection.
const FEW: usize = 4;

/// Defines a function that gives the index of a key, or else the index where it belongs.
macro_rules! search {
    ($name:ident<$($param:ident),+>($item:ty $(, $field:tt)?)) => {
        // Where it is called, the variant of a key is often known, and comparing is then simple.
        #[cfg_attr(not(unoptimized), inline(always))]
        pub fn $name<$($param,)+ Q>(items: &[$item], key: &Q) -> Result<usize, usize>
        where
            K: Borrow<Q>,
            Q: Ord + ?Sized,
        {
            let mut low = 0;
            let mut high = items.len();
            if high <= FEW {
                while low < high {
                    match Q::cmp(items[low]$(.$field)?.borrow(), key) {
                        Ordering::Less => low += 1,
                        Ordering::Equal => return Ok(low),
                        Ordering::Greater => break,
                    }
                }
                return Err(low);
            }
            while low < high {
                let middle = low + ((high - low) >> 1);
                match Q::cmp(items[middle]$(.$field)?.borrow(), key) {
                    Ordering::Less => low = middle + 1,
                    Ordering::Equal => return Ok(middle),
                    Ordering::Greater => high = middle,
                }
            }
            Err(low)
        }
    };
}

search!(find_item<K>(K));
search!(find_entry < K, V > ((K, V), 0));

/// The indices of the keys in `range`. Like a new `BTreeMap`, an empty collection takes any range.
#[track_caller]
pub fn span<Q: Ord + ?Sized>(
    collection: &str,
    len: usize,
    range: impl RangeBounds<Q>,
    find: impl Fn(&Q) -> Result<usize, usize>,
) -> Range<usize> {
    use Bound::{Excluded, Included, Unbounded};

    if len == 0 {
        return 0..0;
    }
    let (start, end) = (range.start_bound(), range.end_bound());
    match (start, end) {
        (Excluded(start), Excluded(end)) if start == end => {
            panic!("range start and end are equal and excluded in {collection}")
        }
        (Included(start) | Excluded(start), Included(end) | Excluded(end)) if start > end => {
            panic!("range start is greater than range end in {collection}")
        }
        _ => {}
    }
    let before = |key| find(key).unwrap_or_else(|gap| gap);
    let after = |key| find(key).map_or_else(|gap| gap, |index| index + 1);
    let start = match start {
        Included(key) => before(key),
        Excluded(key) => after(key),
        Unbounded => 0,
    };
    let end = match end {
        Included(key) => after(key),
        Excluded(key) => before(key),
        Unbounded => len,
    };
    start..end
}

/// Sorts `items` and keeps the last of each run of equals, as std does when it collects.
pub fn collect<A: Array>(
    items: impl IntoIterator<Item = A::Item>,
    compare: impl Fn(&A::Item, &A::Item) -> Ordering,
) -> SmallVec<A> {
    let mut items = SmallVec::<A>::from_iter(items);
    items.sort_by(&compare);
    items.dedup_by(|later, kept| {
        let repeated = compare(later, kept).is_eq();
        if repeated {
            mem::swap(later, kept);
        }
        repeated
    });
    items
}

/// Unlike `SmallVec::retain`, leaves the items in order if `keep` panics.
pub fn retain<A: Array>(items: &mut SmallVec<A>, mut keep: impl FnMut(&mut A::Item) -> bool) {
    struct Sweep<'a, A: Array> {
        items: &'a mut SmallVec<A>,
        rejected: Range<usize>,
    }

    impl<A: Array> Drop for Sweep<'_, A> {
        fn drop(&mut self) {
            if self.rejected.start < self.rejected.end {
                self.items.drain(self.rejected.clone());
            }
        }
    }

    let mut sweep = Sweep { items, rejected: 0..0 };
    let (items, rejected) = (sweep.items.as_mut_slice(), &mut sweep.rejected);
    while rejected.end < items.len() {
        if keep(&mut items[rejected.end]) {
            if rejected.start < rejected.end {
                items.swap(rejected.start, rejected.end);
            }
            rejected.start += 1;
        }
        rejected.end += 1;
    }
}

/// Defines a function that copies a slice into a vector with the given inline slots.
macro_rules! copy {
    ($name:ident, $capacity:literal, [$($slot:literal),+]) => {
        #[inline]
        pub fn $name<T: Clone>(source: &[T]) -> SmallVec<[T; $capacity]> {
            let len = source.len();
            if len == 0 {
                SmallVec::new_const()
            } else if len > $capacity {
                SmallVec::from_vec(source.to_vec())
            } else if const { !mem::needs_drop::<T>() && size_of::<T>() <= 32 } {
                // Filling every slot at once beats pushing. The spare copies are never dropped,
                // which is why this is only for items that own nothing.
                let slots = [$(source[if $slot < len { $slot } else { 0 }].clone()),+];
                SmallVec::from_buf_and_len(slots, len)
            } else {
                SmallVec::from(source)
            }
        }
    };
}

copy!(clone_items, 8, [0, 1, 2, 3, 4, 5, 6, 7]);
copy!(clone_entries, 4, [0, 1, 2, 3]);

/// Defines a function that overwrites a vector, reusing its allocation and those of its items.
macro_rules! overwrite {
    ($name:ident<$($param:ident),+>($item:ty), |$old:ident, $new:ident| $assign:block) => {
        #[inline]
        pub fn $name<$($param: Clone,)+ A>(target: &mut SmallVec<A>, source: &[$item])
        where
            A: Array<Item = $item>,
        {
            let items: &mut [$item] = target;
            let (old_len, len) = (items.len(), source.len());
            let shared = if old_len < len { old_len } else { len };
            let mut index = 0;
            while index < shared {
                let ($old, $new) = (&mut items[index], &source[index]);
                $assign
                index += 1;
            }
            if old_len > len {
                target.truncate(len);
            }
            while index < len {
                target.push(source[index].clone());
                index += 1;
            }
        }
    };
}

overwrite!(clone_items_from<T>(T), |old, new| { old.clone_from(new) });
// A tuple's own `clone_from` would throw away what its fields have allocated.
overwrite!(clone_entries_from < K, V > ((K, V)), |old, new| {
    old.0.clone_from(&new.0);
    old.1.clone_from(&new.1);
});
