//! std's plain values as states.

use super::stored::assert_stored;
use model_core::{Opaque, prelude::*};
use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, ControlFlow};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant, UNIX_EPOCH};

#[test]
fn text_and_slices() {
    let (texts, slices) = (["", "a", "né"], [&[][..], &[0u8], &[0, 0], &[1, 2]]);
    assert_stored(texts.map(Box::<str>::from));
    assert_stored(texts.map(Rc::<str>::from));
    assert_stored(texts.map(Arc::<str>::from));
    assert_stored(texts.map(Cow::Borrowed));
    assert_stored(slices.map(Box::<[u8]>::from));
    assert_stored(slices.map(Rc::<[u8]>::from));
    assert_stored(slices.map(Arc::<[u8]>::from));
    assert_stored([Cow::Borrowed(&[1u8][..]), Cow::Owned(vec![2])]);
    // The first two are `==`.
    assert_stored(["a", "a/", "b"].map(PathBuf::from));
}

#[test]
fn ranges() {
    let mut exhausted = 1u8..=1;
    exhausted.next();
    assert_stored([0..1, 0..2, 1..2]);
    assert_stored([0..=1, 1..=1, exhausted]);
    assert_stored([0.5..=1.0, 0.0..=1.0]);
    assert_stored([
        (0.., ..1, ..=2, ..),
        (1.., ..1, ..=2, ..),
        (0.., ..0, ..=2, ..),
        (0.., ..1, ..=0, ..),
    ]);
    assert_stored([Bound::Included(1), Bound::Excluded(1), Bound::Excluded(2), Bound::Unbounded]);
}

#[test]
fn wrappers_and_enums() {
    assert_stored([Ordering::Less, Ordering::Equal, Ordering::Greater]);
    assert_stored([0u8, 255].map(|n| (Reverse(n), Wrapping(n), Saturating(n))));
    assert_stored([Poll::Pending, Poll::Ready(0), Poll::Ready(1)]);
    assert_stored([ControlFlow::Break(0), ControlFlow::Continue(0)]);
    assert_stored([0, 1].map(Ok::<u8, Infallible>));
    assert_stored([ErrorKind::NotFound, ErrorKind::TimedOut]);
}

#[test]
fn addresses_and_times() {
    let (v4, v6) = (Ipv4Addr::LOCALHOST, Ipv6Addr::LOCALHOST);
    assert_stored([v4, Ipv4Addr::BROADCAST]);
    assert_stored([IpAddr::from(v4), v6.into(), v4.to_ipv6_mapped().into()]);
    assert_stored([SocketAddr::from((v4, 1)), (v4, 2).into(), (v6, 1).into()]);
    let second = Duration::from_secs(1);
    assert_stored([UNIX_EPOCH - second, UNIX_EPOCH, UNIX_EPOCH + second]);
    let now = Instant::now();
    assert_stored([now, now + second].map(Opaque));
}

#[model]
#[derive(Default)]
struct Agenda {
    tasks: BinaryHeap<Reverse<u8>>,
    name: Cow<'static, str>,
}

#[model]
impl Agenda {
    #[action(task in 0..4)]
    fn add(&mut self, task: u8) {
        require!(self.tasks.iter().all(|known| known.0 != task));
        self.tasks.push(Reverse(task));
        self.name = if task < 2 { Cow::Borrowed("") } else { Cow::Owned(String::new()) };
    }

    #[action]
    fn take(&mut self) -> Option<Reverse<u8>> {
        self.tasks.pop()
    }
}

#[test]
fn neither_the_layout_of_a_heap_nor_what_a_cow_owns_is_part_of_a_state() {
    assert_eq!(verify(Agenda::default()).states(), 16);
}

#[model]
struct Shared(Rc<[u8]>);

#[model]
impl Shared {
    #[action]
    fn count(&mut self) {
        let items = Rc::get_mut(&mut self.0).unwrap();
        items[0] = (items[0] + 1) % 3;
    }
}

#[test]
fn a_step_has_a_shared_slice_to_itself() {
    assert_eq!(verify(Shared([0].into())).states(), 3);
}
