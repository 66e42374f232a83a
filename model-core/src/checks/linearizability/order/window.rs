//! The calls that are open just before one return.
//!
//! A call's *rank* is its place in the order of returns; those that never return come last. At the
//! *position* `p`, the first `p` have returned. An open call has a *slot*, which a later call may
//! have after it, so that a set of open calls takes few bits however long the history is.

/// For a call that never returns.
pub(super) const NEVER: usize = usize::MAX;

pub(super) struct Window {
    /// The ranks of the open calls, in order.
    pub open: Vec<u32>,
    position: usize,
    /// All ranks, in the order in which the calls began.
    by_start: Vec<u32>,
    /// For each position, how many calls have begun.
    begun: Vec<u32>,
    /// By rank.
    pub slots: Vec<u32>,
    pub slot_count: usize,
}

impl Window {
    /// Takes the moments at which each call began and ended, by rank.
    pub fn new(spans: &[(usize, usize)]) -> Self {
        let mut by_start: Vec<_> = (0..spans.len() as u32).collect();
        by_start.sort_by_key(|&rank| spans[rank as usize].0);
        let (mut slots, mut slot_count, mut free) = (vec![0; spans.len()], 0, Vec::new());
        let (mut begun, mut count) = (Vec::with_capacity(spans.len() + 1), 0);
        for (position, &(_, ended)) in spans.iter().enumerate().take_while(|it| it.1.1 != NEVER) {
            while let Some(&rank) = by_start.get(count).filter(|&&it| spans[it as usize].0 < ended)
            {
                slots[rank as usize] = free.pop().unwrap_or_else(|| {
                    slot_count += 1;
                    slot_count as u32 - 1
                });
                count += 1;
            }
            begun.push(count as u32);
            free.push(slots[position]);
        }
        begun.push(count as u32);
        let mut open = by_start[..begun[0] as usize].to_vec();
        open.sort_unstable();
        Self { open, position: 0, by_start, begun, slots, slot_count }
    }

    /// How many calls return, which is also the last position.
    pub fn returns(&self) -> usize {
        self.begun.len() - 1
    }

    #[inline]
    pub fn move_to(&mut self, position: usize) {
        while self.position < position {
            self.open.remove(0);
            for i in self.begun[self.position]..self.begun[self.position + 1] {
                let rank = self.by_start[i as usize];
                self.open.insert(self.open.partition_point(|&it| it < rank), rank);
            }
            self.position += 1;
        }
        while self.position > position {
            self.position -= 1;
            for i in self.begun[self.position]..self.begun[self.position + 1] {
                let rank = self.by_start[i as usize];
                self.open.remove(self.open.partition_point(|&it| it < rank));
            }
            self.open.insert(0, self.position as u32);
        }
    }
}
