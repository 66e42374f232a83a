//! One model whose domains and state are as wide and as large as a `Shape` says.

use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub enum Wide {
    Nothing,
    Action,
    /// Of an action that is never enabled.
    Refused,
    Invariant,
    Reachable,
    Step,
    Bound,
    Liveness,
    Abstract,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub enum Large {
    Nothing,
    Vector,
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub struct Shape {
    pub wide: Wide,
    pub large: Large,
    pub is_endless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
pub struct Node(pub u8);

#[model]
pub struct Meter {
    #[constant]
    shape: Shape,
    pub count: u64,
    owner: Node,
    vector: Vec<u64>,
    #[state(opaque)]
    page: Vec<u8>,
}

#[model]
impl Meter {
    pub fn new(shape: Shape, count: u64) -> Self {
        let len = |large, len| if shape.large == large { len } else { 0 };
        let (vector, page) =
            (vec![u64::MAX; len(Large::Vector, 4_000)], vec![0; len(Large::Opaque, 32_000)]);
        let mut meter = Self { shape, count: 0, owner: Node(0), vector, page };
        meter.set(count);
        meter
    }

    fn width(&self, place: Wide) -> u64 {
        if self.shape.wide == place { u64::MAX } else { 1 }
    }

    fn set(&mut self, count: u64) {
        self.count = if self.shape.is_endless { count } else { count % 3 };
        self.page.iter_mut().zip(self.count.to_le_bytes()).for_each(|(old, new)| *old = new);
    }

    #[action(fair = weak, by in 0..self.width(Wide::Action))]
    fn add(&mut self, by: u64) -> u64 {
        self.set(self.count + by + 1);
        self.count
    }

    #[action(to in (0..2).map(Node), n in (0..self.width(Wide::Refused)).rev())]
    fn pass(&mut self, to: Node, n: u64) {
        require!(n == 0);
        self.owner = to;
    }

    #[invariant(n in 0..self.width(Wide::Invariant))]
    fn invariant(&self, n: u64) -> bool {
        n < u64::MAX
    }

    #[reachable(n in 0..self.width(Wide::Reachable))]
    fn reachable(&self, n: u64) -> bool {
        n < u64::MAX
    }

    #[step(n in 0..self.width(Wide::Step))]
    fn step(&self, _next: &Self, n: u64) -> bool {
        n < u64::MAX
    }

    #[bound(n in 0..self.width(Wide::Bound))]
    fn bound(&self, n: u64) -> bool {
        n < u64::MAX
    }

    #[eventually(n in 0..self.width(Wide::Liveness))]
    fn liveness(&self, n: u64) -> bool {
        n < u64::MAX
    }

    #[refines(initial = [self.as_register()])]
    fn as_register(&self) -> Register {
        Register { has_moved: self.count > 0, width: self.width(Wide::Abstract) }
    }
}

#[model]
pub struct Register {
    has_moved: bool,
    #[constant]
    width: u64,
}

#[model]
impl Register {
    #[action(n in 0..self.width)]
    fn switch(&mut self, n: u64) {
        require!(n == self.width - 1);
        self.has_moved = !self.has_moved;
    }
}

/// Its own model is the real code.
impl MeterDriver for Meter {
    fn add(&mut self, by: u64) -> u64 {
        Meter::add(self, by)
    }

    fn pass(&mut self, to: Node, n: u64) {
        Meter::pass(self, to, n);
    }

    fn observe(&mut self, state: &mut Meter) {
        state.count = self.count;
    }
}
