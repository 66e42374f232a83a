//! Code that is decided by its inputs, and what can be seen of a run of it.

use super::datum::{Datum, Shared};
use super::variant::Variant;
use crate::model::activity::{self, Activity};
use crate::model::panics::{self, Panic};
use crate::model::source::Source;
use crate::state::hash::combine;
use std::any::{Any, TypeId, type_name};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    #[cfg(feature = "tokio")]
    OnTokio,
    Machine,
}

type Start = dyn Fn(&dyn Datum) -> Box<dyn Run>;

/// A function with its arguments, or a machine with its setup.
pub(super) struct Program {
    pub kind: Kind,
    code: TypeId,
    pub type_name: &'static str,
    pub arguments: Shared,
    pub hash: u64,
    /// Where the first of those that are equal to it was made.
    pub source: Source,
    start: Box<Start>,
}

impl Program {
    /// The type `Code` alone must decide what `start` does.
    #[track_caller]
    pub fn new<Code: 'static>(kind: Kind, arguments: Shared, start: Box<Start>) -> Rc<Self> {
        let (code, type_name) = (TypeId::of::<Code>(), type_name::<Code>());
        let (hash, source) =
            (combine(type_name.len() as u64, arguments.digest()), Source::caller());
        Rc::new(Self { kind, code, type_name, arguments, hash, source, start })
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.code) == (other.kind, other.code) && self.arguments == other.arguments
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// A step's answer, or what a machine is fed.
#[derive(Clone)]
pub(super) struct Input {
    /// The position of the step among those that are waited for, or [`TIME`].
    pub wait: usize,
    pub value: Shared,
    pub variant: Variant,
}

/// Whatever the variant, or every mutant would seem to differ from the model.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.wait == other.wait && self.value == other.value
    }
}

pub(super) const TIME: usize = usize::MAX;

#[derive(Clone, PartialEq)]
pub(super) struct Wait {
    pub label: String,
    /// The text of each choice of a `step_any`.
    pub choices: Option<Vec<String>>,
}

/// Why a run cannot go on.
#[derive(Clone)]
pub(super) enum Trouble {
    Panics(Panic),
    Spins,
    #[cfg(feature = "tokio")]
    UsesThreads,
}

impl PartialEq for Trouble {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // A message may list a hash map, or hold an address.
            (Self::Panics(a), Self::Panics(b)) => a.location == b.location,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// What can be seen of a run that has gone as far as it can.
#[derive(Clone, Default)]
pub(super) struct Status {
    /// In the order of their labels.
    pub waits: Vec<Wait>,
    /// Known only at the end of a run, since looking for a timer fires it.
    pub has_timer: bool,
    /// A function's result, or a machine's view.
    pub shown: Option<Shared>,
    /// The last since the last input.
    pub checkpoint: Option<(Shared, Source)>,
    pub trouble: Option<Trouble>,
}

impl Status {
    pub fn of(trouble: Trouble) -> Self {
        Self { trouble: Some(trouble), ..Self::default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.has_timer || !self.waits.is_empty()
    }

    pub fn panic(&self) -> Option<&Panic> {
        match &self.trouble {
            Some(Trouble::Panics(panic)) => Some(panic),
            _ => None,
        }
    }

    pub fn checkpoint_value(&self) -> Option<&Shared> {
        self.checkpoint.as_ref().map(|(value, _)| value)
    }

    pub fn equals_but_for_timer(&self, other: &Self) -> bool {
        self.waits == other.waits
            && self.shown == other.shown
            && self.checkpoint_value() == other.checkpoint_value()
            && self.trouble == other.trouble
    }

    pub fn digest(&self) -> u64 {
        let labels = self.waits.iter().flat_map(|wait| wait.label.bytes()).map(u64::from);
        let values = self.shown.iter().chain(self.checkpoint_value()).map(|it| it.digest());
        labels.chain(values).fold(0, combine)
    }

    pub fn footprint(&self) -> u64 {
        let texts = self.waits.iter().flat_map(|it| it.choices.iter().flatten().chain([&it.label]));
        let values = self.shown.iter().chain(self.checkpoint_value()).map(|it| it.footprint());
        // Each text is in the name of a step as well.
        texts.map(|text| 128 + 2 * text.len() as u64).chain(values).sum()
    }
}

impl PartialEq for Status {
    fn eq(&self, other: &Self) -> bool {
        self.has_timer == other.has_timer && self.equals_but_for_timer(other)
    }
}

/// What a step does to the world.
pub(super) trait Operation {
    fn is_enabled(&self, world: &dyn Any) -> bool;

    /// Lends the answer to `answered`, so that a known one costs no allocation.
    fn run(&self, world: &mut dyn Any, choice: usize, answered: &mut dyn FnMut(&dyn Datum));
}

/// The real code, running.
pub(super) trait Run {
    /// Runs from the start, or on from an input, until it can go no further.
    fn resume(&mut self, input: Option<&Input>) -> Progress;

    /// One for each of the steps that it waits for.
    fn operations(&self) -> Vec<Rc<dyn Operation>> {
        Vec::new()
    }

    /// The run is of no use afterwards.
    fn has_timer(&mut self) -> bool {
        false
    }
}

#[derive(Default)]
pub(super) struct Progress {
    pub status: Status,
    /// A machine's.
    pub output: Option<Shared>,
    /// The steps that were waited for before, and have been dropped.
    pub withdrawn: Vec<(String, Source)>,
}

/// A run whose panics are caught.
pub(super) struct Live {
    run: Option<Box<dyn Run>>,
    pub progress: Progress,
}

impl Live {
    pub fn start(program: &Program) -> Self {
        let mut live = Self { run: None, progress: Progress::default() };
        live.advance(Variant::ORIGINAL, |run| {
            run.insert((program.start)(&*program.arguments)).resume(None)
        });
        live
    }

    /// The input must be one that its status waits for.
    pub fn feed(&mut self, input: &Input) {
        self.advance(input.variant, |run| {
            run.as_mut().expect("it has started").resume(Some(input))
        });
    }

    fn advance(
        &mut self,
        variant: Variant,
        run: impl FnOnce(&mut Option<Box<dyn Run>>) -> Progress,
    ) {
        self.progress =
            panics::catch(|| variant.run(|| run(&mut self.run))).unwrap_or_else(|panic| Progress {
                status: Status::of(Trouble::Panics(panic)),
                ..Progress::default()
            });
    }

    fn healthy_run(&mut self) -> Option<&mut Box<dyn Run>> {
        self.run.as_mut().filter(|_| self.progress.status.trouble.is_none())
    }

    pub fn operations(&mut self) -> Vec<Rc<dyn Operation>> {
        self.healthy_run().map(|run| run.operations()).unwrap_or_default()
    }

    /// Completes the status. Nothing can be fed afterwards.
    pub fn look_for_timer(&mut self) {
        // If what a timer wakes panics, then there was one.
        let look = |run: &mut Box<dyn Run>| panics::catch(|| run.has_timer()).unwrap_or(true);
        self.progress.status.has_timer = self.healthy_run().is_some_and(look);
    }
}

/// It is the checker that ends the run here, so a destructor that objects has found no bug.
impl Drop for Live {
    fn drop(&mut self) {
        let _ = panics::catch(|| self.run = None);
    }
}

/// Lets the watchdog name code that never returns, also where no action has called it.
pub(super) fn watched<T>(run: impl FnOnce() -> T) -> T {
    struct Watch(Arc<Activity>);
    impl Drop for Watch {
        fn drop(&mut self) {
            self.0.real_code.clear();
        }
    }
    let watch = Watch(activity::current());
    watch.0.beat();
    watch.0.real_code.set(0);
    run()
}
