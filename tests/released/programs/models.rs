//! The models behind the stored files.

use model_core::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::{fmt, rc::Rc, sync::Arc, time::Duration};

pub fn walks(cases: u32, seed: u64) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), ..Config::default() }
}

#[derive(Clone, Copy, Debug, PartialEq, State, Finite)]
pub enum Fate {
    Saved,
    Lost,
}

const NONE: u8 = 0;

/// Has every marker, with every option.
#[model]
pub struct Upload {
    #[constant]
    pub parts: u8,
    pub saved: u8,
    pub is_sending: bool,
}

#[model]
impl Upload {
    const STRIDE: u8 = 1;

    pub fn new(parts: u8) -> Self {
        Self { parts, saved: 0, is_sending: false }
    }

    fn left(&self) -> u8 {
        self.parts.saturating_sub(self.saved)
    }

    /// a part is sent
    #[action(fair = weak)]
    pub fn send(&mut self) {
        require!(!self.is_sending);
        require!(self.left() > NONE || bug!("overrun"));
        self.is_sending = true;
    }

    /// the request ends: {fate}
    #[action]
    pub fn deliver(&mut self, fate: Fate) -> u8 {
        require!(self.is_sending);
        self.is_sending = false;
        if fate == Fate::Saved && !bug!("forget") {
            self.saved += if bug!("double") { 2 } else { Self::STRIDE };
        }
        self.saved
    }

    #[action(fair = strong)]
    pub fn give_up(&mut self) {
        require!(self.parts > 100);
        self.is_sending = false;
    }

    /// No more is saved than there is
    ///
    /// The disk would fill up,
    /// and "quotes" or a \ must survive too.
    #[invariant(when = self.saved > NONE, owner = "@disk", broken_by = "overrun")]
    fn fits(&self) -> bool {
        self.saved <= self.parts
    }

    /// Parts are saved one by one
    #[step(when = self.is_sending, owner = "@disk", broken_by = ["double"])]
    fn one_by_one(&self, next: &Self) -> bool {
        next.saved <= self.saved + 1
    }

    /// {count} parts can be saved
    #[reachable(count in 1..=self.parts, owner = "@net", broken_by = ["forget", "double"])]
    fn can_save(&self, count: u8) -> bool {
        self.saved == count
    }

    #[refines(initial = [Counter(0)], owner = "@net", broken_by = "double")]
    fn counts(&self) -> Counter {
        Counter(self.saved.into())
    }

    #[eventually(after = self.is_sending, owner = "@net", broken_by = "forget")]
    fn gets_done(&self) -> bool {
        self.left() == 0
    }

    #[always_eventually(owner = "@net", broken_by = "forget")]
    fn is_done_again(&self) -> bool {
        self.left() == 0
    }

    #[eventually_always(owner = "@net", broken_by = "forget")]
    fn stays_done(&self) -> bool {
        self.left() == 0
    }

    /// Every request ends
    #[fairness(weak, owner = "@net")]
    fn ends(&self, action: &UploadAction) -> Option<()> {
        matches!(action, UploadAction::Deliver { .. }).then_some(())
    }

    #[fairness(strong)]
    fn gets_through(&self, action: &UploadAction) -> Option<u8> {
        (*action == UploadAction::Deliver { fate: Fate::Saved }).then_some(0)
    }

    #[terminal(owner = "@net")]
    fn is_done(&self) -> bool {
        self.left() == 0
    }

    #[bound(owner = "@disk")]
    fn is_small(&self) -> bool {
        self.saved < 10
    }

    #[view]
    fn status(&self) -> &'static str {
        match (self.left(), self.is_sending) {
            (0, _) => "done",
            (_, true) => "sending",
            (_, false) => "idle: \"waiting\"",
        }
    }

    #[view]
    fn progress(&self) -> Option<u8> {
        self.saved.checked_sub(1)
    }
}

pub fn upload() -> Checker<Upload> {
    Checker::new(Upload::new(2)).allow_unused("give_up")
}

/// Has no end.
#[model]
pub struct Counter(pub u64);

#[model]
impl Counter {
    #[action]
    fn tick(&mut self) {
        self.0 += 1;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
pub struct Worker(pub u8);

#[model]
pub struct Pool {
    pub is_busy: Map<Worker, bool>,
}

#[model]
impl Pool {
    #[action(worker in self.is_busy.keys())]
    fn switch(&mut self, worker: Worker) {
        self.is_busy.insert(worker, !self.is_busy[&worker]);
    }
}

pub fn pool() -> Pool {
    Pool { is_busy: (0..4).map(|n| (Worker(n), false)).collect() }
}

#[model]
#[derive(PartialEq)]
pub struct Wallet {
    pub balance: u8,
}

#[model]
impl Wallet {
    /// you pay in {amount}
    #[action(amount in 1..=2)]
    pub fn deposit(&mut self, amount: u8) {
        require!(self.balance + amount <= 4);
        self.balance += amount;
    }

    /// you ask for {amount}
    #[action(amount in 1..=3)]
    pub fn withdraw(&mut self, amount: u8) -> Result<(), ()> {
        self.balance = self.balance.checked_sub(amount).ok_or(())?;
        Ok(())
    }

    /// It holds at most four
    #[invariant]
    fn capped(&self) -> bool {
        self.balance <= 4
    }
}

pub const EMPTY: Wallet = Wallet { balance: 0 };

/// The calls that each system got.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<Vec<String>>>>);

impl Log {
    pub fn runs(&self) -> Vec<String> {
        self.0.borrow().iter().filter(|run| !run.is_empty()).map(|run| run.join(" ")).collect()
    }

    pub fn ledger(&self, start: &Wallet) -> Ledger {
        self.0.borrow_mut().push(Vec::new());
        let run = self.0.borrow().len() - 1;
        Ledger { balance: start.balance, is_faulty: false, log: self.clone(), run }
    }
}

pub struct Ledger {
    balance: u8,
    is_faulty: bool,
    log: Log,
    run: usize,
}

pub fn ledger(start: &Wallet) -> Ledger {
    Log::default().ledger(start)
}

/// Refuses to pay out 3 of 4.
pub fn faulty_ledger(start: &Wallet) -> Ledger {
    Ledger { is_faulty: true, ..ledger(start) }
}

impl WalletDriver for Ledger {
    fn deposit(&mut self, amount: u8) {
        self.log.0.borrow_mut()[self.run].push(format!("+{amount}"));
        self.balance += amount;
    }

    fn withdraw(&mut self, amount: u8) -> Result<(), ()> {
        self.log.0.borrow_mut()[self.run].push(format!("-{amount}"));
        if amount > self.balance || self.is_faulty && (self.balance, amount) == (4, 3) {
            return Err(());
        }
        self.balance -= amount;
        Ok(())
    }

    fn observe(&mut self, state: &mut Wallet) {
        state.balance = self.balance;
    }
}

/// Breaks a rule of each kind, and deadlocks.
#[model]
pub struct Shop {
    pub stock: i8,
    pub till: (u8, u8),
}

#[model]
impl Shop {
    /// an item is sold
    #[action]
    pub fn sell(&mut self) -> i8 {
        require!(self.stock >= 0);
        self.stock -= 1;
        self.till = (self.till.0 + 1, self.till.1 + 2);
        self.stock
    }

    #[action]
    fn restock(&mut self) {
        require!(self.stock > 100);
    }

    /// Stock never becomes negative
    #[invariant(owner = "@shop")]
    fn no_oversell(&self) -> bool {
        self.stock >= 0
    }

    #[step]
    fn never_empties(&self, next: &Self) -> bool {
        next.stock != 0
    }

    #[eventually]
    fn gets_full(&self) -> bool {
        self.stock == 100
    }

    #[view]
    fn shelf(&self) -> &'static str {
        if self.stock > 0 { "stocked" } else { "bare" }
    }
}

pub const SHOP: Shop = Shop { stock: 2, till: (0, 0) };

/// Shows only a part of the till.
pub struct Till(pub Shop);

impl ShopDriver for Till {
    fn sell(&mut self) -> i8 {
        self.0.sell()
    }

    fn restock(&mut self) {}

    fn observe(&mut self, state: &mut Shop) {
        (state.stock, state.till.0) = (self.0.stock, self.0.till.0);
    }
}

/// Its text has a line break, which stored files must escape.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Foreign(pub u8);

impl fmt::Debug for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "foreign\n{}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, State, Finite)]
pub enum Shape {
    Unit,
    Tuple(bool, Fate),
    Record { is_set: bool },
}

#[derive(Clone, Debug, PartialEq, State, Finite)]
pub struct Unit;

/// Stored files hold states and arguments as text, so this has every kind of value.
#[model]
pub struct Everything {
    unsigned: (u8, u16, u32, u64, u128, usize),
    signed: (i8, i16, i32, i64, i128, isize),
    non_zero: (NonZero<u8>, NonZero<i128>),
    scalars: (bool, char, f32, f64, (), Duration, PhantomData<str>),
    text: (String, &'static str),
    compounds: ((u8,), [u8; 2], Option<u8>, Option<u8>, Result<u8, bool>),
    pointers: (Box<u8>, Rc<u8>, Arc<u8>),
    sequences: (Vec<u8>, VecDeque<u8>, SmallVec<[u8; 2]>),
    ours: (Set<u8>, Map<u8, bool>, Bag<u8>),
    trees: (BTreeSet<u8>, BTreeMap<u8, bool>),
    tables: (HashSet<u8>, HashMap<u8, bool>),
    derived: ([Shape; 3], Unit, Worker),
    #[state(opaque)]
    foreign: Foreign,
    #[constant]
    #[state(opaque)]
    window: std::ops::Range<u8>,
    pub is_touched: bool,
}

#[model]
impl Everything {
    #[action(text in ["a \"b\", c\n"], set in [Set::from([2, 1])], pair in [(-1, 'x')])]
    fn touch(&mut self, text: &'static str, set: Set<u8>, pair: (i8, char), shape: Option<Shape>) {
        self.is_touched = shape == Some(Shape::Record { is_set: true });
    }
}

pub fn everything() -> Everything {
    Everything {
        unsigned: (1, 2, 3, u64::MAX, u128::MAX, 6),
        signed: (-1, 2, -3, i64::MIN, i128::MIN, -6),
        non_zero: (NonZero::new(1).unwrap(), NonZero::new(-2).unwrap()),
        scalars: (true, '\'', -0.0, 1.5, (), Duration::from_millis(1500), PhantomData),
        text: ("é \"q\"\t".to_owned(), "\\"),
        compounds: ((1,), [2, 3], Some(4), None, Err(false)),
        pointers: (Box::new(1), Rc::new(2), Arc::new(3)),
        sequences: (vec![2, 1], [4, 3].into(), [6, 5].into()),
        ours: ([2, 1].into(), [(2, true), (1, false)].into(), [2, 1, 2].into()),
        trees: ([2, 1].into(), [(2, true), (1, false)].into()),
        tables: ([3, 10, 2].into(), [(2, true), (1, false)].into()),
        derived: (
            [Shape::Unit, Shape::Tuple(true, Fate::Lost), Shape::Record { is_set: false }],
            Unit,
            Worker(0),
        ),
        foreign: Foreign(7),
        window: 1..3,
        is_touched: false,
    }
}

/// Ignores every call.
pub struct Numb;

pub fn numb(_: &Everything) -> Numb {
    Numb
}

impl EverythingDriver for Numb {
    fn touch(&mut self, _: &'static str, _: Set<u8>, _: (i8, char), _: Option<Shape>) {}

    fn observe(&mut self, state: &mut Everything) {
        state.is_touched = false;
    }
}
