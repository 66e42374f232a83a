//! Where each input leads, so that the real code runs only when a history is new.

use super::datum::{Datum, Shared};
use super::history::{Deviation, History, Link};
use super::program::{Input, Kind, Live, Operation, Program, watched};
use super::step::{Offer, offers};
use super::variant::Variant;
use super::{claims, wording};
use crate::explore::repeat::next_sample;
use crate::model::activity;
use crate::model::interrupt::Interrupted;
use crate::model::panics::{self, Panic};
use crate::model::real_code::{self, Complaint, ScopeId};
use crate::model::source::Source;
use crate::state::hash::{MixedMap, combine};
use crate::state::memory::Held;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

/// What an entry or an edge takes besides the user's values, about.
const ENTRY_BYTES: u64 = 640;
const EDGE_BYTES: u64 = 192;

/// What is known of one value, however many histories it stands for.
pub(super) struct Entry {
    scope: Option<ScopeId>,
    /// The first that led here.
    pub history: History,
    pub offers: Vec<Offer>,
    pub operations: Vec<Rc<dyn Operation>>,
    /// Sorted by their keys.
    edges: RefCell<Vec<(u64, Rc<Edge>)>>,
    /// A sample of those in which it waited, for the test of its claims.
    pub worlds: RefCell<Vec<Shared>>,
    looks: Cell<u64>,
    next_look: Cell<u64>,
}

pub(super) struct Edge {
    pub link: Link,
    pub output: Option<Shared>,
    pub to: History,
    /// Whether `to` is another history, which only counts as equal to this one.
    pub is_merge: bool,
}

#[derive(Default)]
pub(super) struct Tables {
    /// In the order in which they were reached.
    pub entries: RefCell<Vec<Rc<Entry>>>,
    starts: RefCell<MixedMap<Rc<Program>, Rc<Entry>>>,
    merging: RefCell<MixedMap<History, Rc<Entry>>>,
    complaints: RefCell<Vec<Complaint>>,
    withdrawn: RefCell<BTreeSet<(&'static str, u32, String)>>,
    /// The longest history of a process, and the number of the state in which it was reached.
    longest: RefCell<Option<(History, Option<u32>)>>,
    world_bytes: Cell<u64>,
    held: RefCell<Held>,
}

fn tables() -> Option<Rc<Tables>> {
    real_code::tables_or_default()
}

/// The value of a program that has had no input. It runs nothing.
pub(super) fn unstarted(program: Rc<Program>) -> History {
    let known = tables().and_then(|it| Some(it.starts.borrow().get(&program)?.history.clone()));
    known.unwrap_or_else(|| History::unstarted(program))
}

pub(super) fn start(program: &Rc<Program>) -> Rc<Entry> {
    let tables = tables();
    if let Some(known) = tables.as_ref().and_then(|it| it.starts.borrow().get(program).cloned()) {
        return known;
    }
    let entry = watched(|| Entry::reached(program, None, &mut Live::start(program))).0;
    if let Some(tables) = tables {
        tables.starts.borrow_mut().insert(Rc::clone(program), Rc::clone(&entry));
    }
    entry
}

impl History {
    #[inline]
    pub fn entry(&self) -> Rc<Entry> {
        self.known_entry().unwrap_or_else(|| self.find_entry())
    }

    #[inline]
    fn known_entry(&self) -> Option<Rc<Entry>> {
        self.entry.borrow().upgrade().filter(|entry| entry.scope == real_code::scope())
    }

    /// For a value that was made with other tables, or none.
    #[cold]
    fn find_entry(&self) -> Rc<Entry> {
        if real_code::scope().is_none() {
            return watched(|| Entry::new(self.clone(), rerun(self).operations()));
        }
        let follow = |entry: Rc<Entry>, link: &Link| {
            if entry.history.status() != link.from.status() {
                let (earlier, now) = (link.from.clone(), entry.history.status().clone());
                refuse(&Deviation { earlier, now });
            }
            link.input.variant.run(|| entry.edge(link.input.wait, &*link.input.value)).to.entry()
        };
        let entry = self.links().into_iter().fold(start(&self.program), follow);
        self.entry.replace(Rc::downgrade(&entry));
        entry
    }
}

fn rerun(history: &History) -> Live {
    history.rerun().unwrap_or_else(|deviation| refuse(&deviation))
}

/// Ends the step with a panic. The complaint takes its place in the report.
fn refuse(deviation: &Deviation) -> ! {
    let complaint = wording::deviates(deviation);
    let message = format!("{}\n{}", complaint.headline, complaint.lines.join("\n"));
    let location = Some(complaint.source.to_string());
    tables().inspect(|tables| tables.complain(complaint));
    panics::resume(Panic { message, location })
}

impl Entry {
    fn new(history: History, operations: Vec<Rc<dyn Operation>>) -> Rc<Self> {
        let (edges, worlds, looks, next_look) = Default::default();
        let (scope, offers) = (real_code::scope(), offers(history.status()));
        Rc::new(Self { scope, history, offers, operations, edges, worlds, looks, next_look })
    }

    /// The entry for where `live` has got to, and whether it was there before.
    fn reached(program: &Rc<Program>, last: Option<Link>, live: &mut Live) -> (Rc<Self>, bool) {
        let operations = live.operations();
        live.look_for_timer();
        let status = std::mem::take(&mut live.progress.status);
        let entry = Self::new(History::new(Rc::clone(program), last, status), operations);
        let Some(tables) = tables() else { return (entry, false) };
        let withdrawn = live.progress.withdrawn.drain(..);
        tables.withdrawn.borrow_mut().extend(withdrawn.map(|(it, at)| (at.file, at.line, it)));
        if entry.history.merges() {
            let mut merging = tables.merging.borrow_mut();
            let known = merging.entry(entry.history.clone()).or_insert_with(|| Rc::clone(&entry));
            if !Rc::ptr_eq(known, &entry) {
                return (Rc::clone(known), true);
            }
        }
        tables.add(&entry);
        (entry, false)
    }

    pub fn edges(&self) -> Vec<Rc<Edge>> {
        self.edges.borrow().iter().map(|(_, edge)| Rc::clone(edge)).collect()
    }

    pub fn known_edge(&self, wait: usize, value: &dyn Datum, variant: Variant) -> Option<Rc<Edge>> {
        let (key, edges) = (key(wait, value), self.edges.borrow());
        let mut rest = edges[edges.partition_point(|(it, _)| *it < key)..].iter();
        loop {
            let (_, edge) = rest.next().filter(|(it, _)| *it == key)?;
            let input = &edge.link.input;
            if input.wait == wait && input.variant == variant && input.value.is(value) {
                return Some(Rc::clone(edge));
            }
        }
    }

    pub fn edge(&self, wait: usize, value: &dyn Datum) -> Rc<Edge> {
        self.known_edge(wait, value, Variant::current())
            .unwrap_or_else(|| self.add_edge(wait, value))
    }

    #[cold]
    fn add_edge(&self, wait: usize, value: &dyn Datum) -> Rc<Edge> {
        let input = Input { wait, value: Shared::copy_of(value), variant: Variant::current() };
        let link = Link { from: self.history.clone(), input };
        let edge = Rc::new(watched(|| {
            let mut live = rerun(&self.history);
            live.feed(&link.input);
            let (to, is_merge) =
                Self::reached(&self.history.program, Some(link.clone()), &mut live);
            Edge { link, output: live.progress.output.take(), to: to.history.clone(), is_merge }
        }));
        match tables() {
            Some(tables) => {
                let output = edge.output.as_ref().map_or(0, |output| output.footprint());
                tables.held.borrow_mut().add(EDGE_BYTES + value.footprint() + output);
            }
            None => claims::note_without_tables(&edge),
        }
        let (key, mut edges) = (key(wait, value), self.edges.borrow_mut());
        let position = edges.partition_point(|(it, _)| *it <= key);
        edges.insert(position, (key, Rc::clone(&edge)));
        edge
    }

    #[inline]
    pub fn note_world(&self, world: &dyn Datum) {
        if self.looks.replace(self.looks.get() + 1) == self.next_look.get() {
            self.sample_world(world);
        }
    }

    #[cold]
    fn sample_world(&self, world: &dyn Datum) {
        /// After this many, one is kept each time that the looks have doubled.
        const EARLY_WORLDS: usize = 16;
        /// Past this, only the first of each entry is kept.
        const MAX_BYTES: u64 = 16 << 20;
        let (look, kept) = (self.next_look.get(), self.worlds.borrow().len());
        self.next_look.set(if kept < EARLY_WORLDS { next_sample(look) } else { 2 * look });
        let Some(tables) = tables().filter(|_| !self.operations.is_empty()) else { return };
        let has_room = kept == 0 || tables.world_bytes.get() < MAX_BYTES;
        if has_room && !self.worlds.borrow().iter().any(|known| known.is(world)) {
            let bytes = world.footprint() + 48;
            tables.world_bytes.set(tables.world_bytes.get() + bytes);
            tables.held.borrow_mut().add(bytes);
            self.worlds.borrow_mut().push(Shared::copy_of(world));
        }
    }
}

#[inline]
fn key(wait: usize, value: &dyn Datum) -> u64 {
    combine(wait as u64, value.digest())
}

impl Tables {
    fn add(&self, entry: &Rc<Entry>) {
        let history = &entry.history;
        history.entry.replace(Rc::downgrade(entry));
        self.entries.borrow_mut().push(Rc::clone(entry));
        let closures: usize = entry.operations.iter().map(|it| size_of_val(&**it)).sum();
        let arguments = if history.len == 0 { history.program.arguments.footprint() } else { 0 };
        let bytes = ENTRY_BYTES + history.status().footprint() + closures as u64 + arguments;
        self.held.borrow_mut().add(bytes);
        wording::cannot_go_on(history).into_iter().for_each(|it| self.complain(it));
        let mut longest = self.longest.borrow_mut();
        if history.program.kind != Kind::Machine
            && history.status().is_waiting()
            && longest.as_ref().is_none_or(|(known, _)| history.len > known.len)
        {
            *longest = Some((history.clone(), activity::current().state.get()));
        }
    }

    /// Keeps the first of each kind, which has the shortest history.
    pub fn complain(&self, complaint: Complaint) {
        let mut all = self.complaints.borrow_mut();
        if !all.iter().any(|known| known.voids_traces || known.headline == complaint.headline) {
            all.retain(|_| !complaint.voids_traces);
            all.push(complaint);
        }
    }
}

impl real_code::Tables for Tables {
    fn test(&self, retake_traces: &dyn Fn() -> bool) -> Result<(), Interrupted> {
        if self.complaints.borrow().iter().any(|it| it.voids_traces) {
            return Ok(());
        }
        claims::test(self, retake_traces)
    }

    fn complaints(&self) -> Vec<Complaint> {
        self.complaints.borrow().clone()
    }

    fn assumptions(&self) -> Vec<(String, Source)> {
        let mut all = Vec::new();
        for entry in self.entries.borrow().iter() {
            for assumption in wording::assumptions(&entry.history) {
                if !all.contains(&assumption) {
                    all.push(assumption);
                }
            }
        }
        /// One line of a fake may make any number of labels.
        const LABELS_PER_LINE: usize = 3;
        let withdrawn: Vec<_> = self.withdrawn.borrow().iter().cloned().collect();
        for line in withdrawn.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            all.extend(line.iter().take(LABELS_PER_LINE).map(|&(file, line, ref label)| {
                (wording::withdrawn(label), Source { file, line })
            }));
        }
        all
    }

    fn growing(&self, states: u64) -> Option<Complaint> {
        const MIN_STEPS: usize = 4;
        /// In a wide search, the last level begins with this small a share of the states.
        const LAST_LEVEL: u64 = 64;
        let (longest, state) = self.longest.borrow().clone()?;
        let is_recent = state.is_some_and(|state| u64::from(state) >= states / LAST_LEVEL);
        (is_recent && longest.len >= MIN_STEPS).then(|| wording::grows(&longest))
    }
}
