//! What a rule with parameters tells the checker, besides true or false.

use super::interrupt::Interrupt;
use crate::state::Codec;
use crate::state::canonical::{canonical_code, ids_in};
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::footprint::footprint;
use crate::state::ids::{Id, Renaming};
use crate::state::memory::Held;
use crate::state::tables::Interner;
use crate::state::value::Value;

const TOO_LARGE: &str = "an argument or a key must be within the limits on a state's size";

/// Numbers the distinct argument lists, or fairness keys, that one rule meets.
#[derive(Default)]
pub struct Cases {
    encoder: Encoder,
    codes: Interner<[u64]>,
    pub(crate) values: Vec<Value>,
    held: Held,
}

impl Cases {
    pub fn number<T: Codec>(&mut self, case: &T) -> usize {
        let code = self.encoder.code_of(case).expect(TOO_LARGE);
        let number = self.codes.intern(code);
        if number == self.values.len() {
            let value = case.to_value();
            self.held.add(value.memory());
            self.values.push(value);
        }
        number
    }

    /// As `number`, with one number for all the cases that differ only by symmetric ids.
    fn number_of_orbit<T: Codec>(&mut self, case: &T) -> usize {
        let code = canonical_code(case, &mut self.encoder).expect(TOO_LARGE);
        let canonical = T::decode(&mut Decoder::new(&code, &self.encoder.tables));
        self.number(&canonical)
    }

    pub fn group<T: Codec>(&mut self, key: Option<T>) -> Option<usize> {
        key.map(|key| self.number(&key))
    }

    /// For cases that are tuples of arguments.
    pub(crate) fn arguments(&self, number: usize) -> Vec<Value> {
        match &self.values[number] {
            Value::Tuple(arguments) => arguments.clone(),
            other => vec![other.clone()],
        }
    }
}

/// Notes what a rule met while it was checked, so that a rule that checked nothing is known.
#[derive(Default)]
pub struct Probe {
    pub had_value: bool,
    pub had_premise: bool,
    /// The arguments for which the rule was last false.
    pub failed_with: Vec<Value>,
    pub interrupt: Interrupt,
    pub(crate) cases: Cases,
    pub(crate) numbering: Numbering,
    /// The highest symmetric id of each type in the cases, unless they are numbered plainly.
    pub(crate) ids: Vec<Id>,
    /// For each case of a `#[reachable]`.
    pub(crate) is_reached: Vec<bool>,
}

/// How a [`Probe`] tells the cases of a `#[reachable]` apart.
#[derive(Clone, Default)]
pub(crate) enum Numbering {
    #[default]
    Plain,
    ByOrbit,
    Renamed(Renaming),
}

impl Probe {
    pub fn witness<T: Codec>(&mut self, mut arguments: T, is_true: bool) {
        if !matches!(self.numbering, Numbering::Plain) {
            ids_in(&arguments).into_iter().for_each(|id| id.raise_highest(&mut self.ids));
        }
        let case = match &self.numbering {
            Numbering::Plain => self.cases.number(&arguments),
            Numbering::ByOrbit => self.cases.number_of_orbit(&arguments),
            Numbering::Renamed(renaming) => {
                arguments.rename(renaming);
                self.cases.number(&arguments)
            }
        };
        self.is_reached.resize(self.cases.values.len(), false);
        self.is_reached[case] |= is_true;
    }
}

pub(crate) type Predicate<M> = Box<dyn Fn(&M) -> bool>;

/// A liveness rule with its arguments fixed.
pub(crate) struct Instance<M> {
    pub after: Option<Predicate<M>>,
    pub goal: Predicate<M>,
}

/// The instances of one liveness rule.
pub struct Instances<M> {
    pub(crate) cases: Cases,
    pub(crate) all: Vec<Instance<M>>,
    /// The instances added since this was last cleared, repeats included.
    pub(crate) added: Vec<usize>,
    pub interrupt: Interrupt,
}

impl<M: 'static> Instances<M> {
    pub(crate) fn new() -> Self {
        Self {
            cases: Cases::default(),
            all: Vec::new(),
            added: Vec::new(),
            interrupt: Interrupt::default(),
        }
    }

    pub fn add<T: Codec>(
        &mut self,
        arguments: T,
        after: Option<fn(&M, T) -> bool>,
        goal: fn(&M, T) -> bool,
    ) {
        let case = self.cases.number(&arguments);
        let capacity = self.added.capacity();
        self.added.push(case);
        self.cases.held.add(((self.added.capacity() - capacity) * size_of::<usize>()) as u64);
        if case == self.all.len() {
            // With the list of initial states that liveness keeps for each instance.
            let own = size_of::<Instance<M>>() + 3 * size_of::<Vec<u32>>();
            self.cases.held.add(own as u64 + 2 * footprint(&arguments));
            let bind = |test: fn(&M, T) -> bool| -> Predicate<M> {
                let arguments = arguments.clone();
                Box::new(move |state| test(state, arguments.clone()))
            };
            self.all.push(Instance { after: after.map(bind), goal: bind(goal) });
        }
    }
}
