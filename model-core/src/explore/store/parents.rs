//! Which state each state was first reached from, in two bits a state.
//!
//! Breadth first, parents never decrease. So `child + parent` strictly increases, and a set of
//! those sums says it all: the sum of rank `child` gives the parent back.

#[derive(Default)]
pub(crate) struct Parents {
    sums: Vec<u64>,
    /// The initial states come first, and have none.
    pub roots: u64,
    children: u64,
}

impl Parents {
    pub fn memory(&self) -> u64 {
        self.sums.len() as u64 * 8
    }

    /// Gives the next state its parent.
    #[inline(always)]
    pub fn push(&mut self, parent: u64) {
        let sum = self.children + parent;
        let word = (sum / 64) as usize;
        if word >= self.sums.len() {
            self.sums.resize(word + 64, 0);
        }
        self.sums[word] |= 1 << (sum % 64);
        self.children += 1;
    }

    /// The states from an initial one to `state`. Takes one pass, however long the path.
    pub fn path_to(&self, mut state: u64) -> Vec<u64> {
        let mut path = vec![state];
        let (mut word, mut rank_before) = (self.sums.len(), self.children);
        while let Some(child) = state.checked_sub(self.roots) {
            while rank_before > child {
                word -= 1;
                rank_before -= u64::from(self.sums[word].count_ones());
            }
            let bits = (rank_before..child).fold(self.sums[word], |bits, _| bits & (bits - 1));
            state = word as u64 * 64 + u64::from(bits.trailing_zeros()) - child;
            path.push(state);
        }
        path.reverse();
        path
    }
}
