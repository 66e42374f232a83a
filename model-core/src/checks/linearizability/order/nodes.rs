//! Where the orders that were tried lead, without those that another is at least as good as.
//!
//! Each open call has two marks. It is *done* if it need not be placed any more, and *used* if it
//! can't be. A call that changed nothing is done but not used: it counts as placed there, unless it
//! is placed later. In one state and at one position, a node *covers* another if it has done all
//! that the other has, and used no more.

use crate::state::hash::{self, MixedMap};

pub(super) const NONE: u32 = u32::MAX;
/// A node is compared with at most this many. After those, only equal nodes are found.
const MAX_COMPARED: usize = 2_000;

/// The marks of 64 slots.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Marks {
    done: u64,
    used: u64,
}

pub(super) fn is_done(marks: &[Marks], slot: u32) -> bool {
    marks[slot as usize / 64].done >> (slot % 64) & 1 != 0
}

pub(super) fn is_used(marks: &[Marks], slot: u32) -> bool {
    marks[slot as usize / 64].used >> (slot % 64) & 1 != 0
}

pub(super) fn mark(marks: &mut [Marks], slot: u32, is_done: bool, is_used: bool) {
    let (Marks { done, used }, shift) = (&mut marks[slot as usize / 64], slot % 64);
    *done = *done & !(1 << shift) | u64::from(is_done) << shift;
    *used = *used & !(1 << shift) | u64::from(is_used) << shift;
}

pub(super) fn count_done(marks: &[Marks]) -> u32 {
    marks.iter().map(|it| it.done.count_ones()).sum()
}

#[inline]
fn covers(a: &[Marks], b: &[Marks]) -> bool {
    a.iter().zip(b).all(|(a, b)| b.done & !a.done | a.used & !b.used == 0)
}

#[derive(Clone, Copy)]
pub(super) enum Move {
    /// No step that changes the state or uses a call.
    None,
    /// By its rank.
    Call(u32),
    /// By the action's position.
    Internal(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: u32,
    pub last_move: Move,
    pub position: u32,
    pub state: u32,
}

pub(super) struct Nodes {
    pub all: Vec<Node>,
    /// `width` for each node.
    marks: Vec<Marks>,
    pub width: usize,
    /// For each node, the next in its list.
    next: Vec<u32>,
    /// Whether a later node covers it.
    pub is_covered: Vec<bool>,
    /// By position and state.
    lists: MixedMap<u64, u32>,
    /// For nodes whose list was full, by a hash of all that they are.
    overflow: MixedMap<u64, u32>,
}

impl Nodes {
    pub fn new(slots: usize, expected: usize) -> Self {
        let width = slots.div_ceil(64);
        Self {
            all: Vec::with_capacity(expected),
            marks: Vec::with_capacity(expected),
            width,
            next: Vec::with_capacity(expected),
            is_covered: Vec::with_capacity(expected),
            lists: MixedMap::with_capacity_and_hasher(expected, Default::default()),
            overflow: MixedMap::default(),
        }
    }

    #[inline]
    pub fn marks(&self, node: u32) -> &[Marks] {
        &self.marks[node as usize * self.width..][..self.width]
    }

    pub fn memory(&self) -> u64 {
        let nodes = self.all.capacity() * (size_of::<Node>() + size_of::<u32>() + 1);
        let lists = (self.lists.capacity() + self.overflow.capacity()) * MAP_ENTRY_BYTES;
        (nodes + self.marks.capacity() * size_of::<Marks>() + lists) as u64
    }

    /// The node's number, unless a known one covers it.
    pub fn insert(&mut self, node: Node, marks: &[Marks]) -> Option<u32> {
        let key = u64::from(node.position) << 32 | u64::from(node.state);
        let marks_of = |node: u32| &self.marks[node as usize * self.width..][..self.width];
        let mut first = self.lists.entry(key).or_insert(NONE);
        let (mut before, mut other, mut compared) = (NONE, *first, 0);
        while other != NONE {
            let next = self.next[other as usize];
            if covers(marks_of(other), marks) {
                return None;
            } else if covers(marks, marks_of(other)) {
                self.is_covered[other as usize] = true;
                *self.next.get_mut(before as usize).unwrap_or(first) = next;
            } else {
                (before, compared) = (other, compared + 1);
            }
            other = next;
        }
        if compared >= MAX_COMPARED {
            let words = marks.iter().flat_map(|it| [it.done, it.used]);
            first = self.overflow.entry(words.fold(key, hash::combine)).or_insert(NONE);
            other = *first;
            while let Some(known) = self.all.get(other as usize) {
                let is_there = (known.position, known.state) == (node.position, node.state);
                if is_there && marks_of(other) == marks {
                    return None;
                }
                other = self.next[other as usize];
            }
        }
        let number = self.all.len() as u32;
        self.next.push(std::mem::replace(first, number));
        self.all.push(node);
        self.marks.extend_from_slice(marks);
        self.is_covered.push(false);
        Some(number)
    }
}

/// What a map takes for each entry that it has room for, with the table that it has just outgrown.
pub(super) const MAP_ENTRY_BYTES: usize = 30;
