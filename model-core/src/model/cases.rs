//! What a rule with parameters tells the checker, besides true or false.

use super::interrupt::Interrupt;
use crate::state::Codec;
use crate::state::canonical::{canonicalize, ids_in};
use crate::state::encoder::Encoder;
use crate::state::footprint::footprint;
use crate::state::ids::{Id, Renaming};
use crate::state::memory::Held;
use crate::state::tables::Interner;
use crate::state::value::Value;
use std::mem::take;

const TOO_LARGE: &str = "an argument or a key must be within the limits on a state's size";

/// Numbers the distinct argument lists, or fairness keys, that one rule meets.
#[derive(Default)]
pub struct Cases {
    encoder: Encoder,
    codes: Interner<[u64]>,
    pub(crate) values: Vec<Value>,
    held: Held,
    /// For a part's rule, at each depth: the keys of the parts that it was asked of.
    keys: Vec<Cases>,
    /// The numbers of those that it is being asked of. They count as the first arguments of a case.
    scope: Vec<u64>,
}

/// Runs a part's rule, whose cases then begin with the part's `key`.
pub(crate) fn within<C: AsMut<Cases>, R>(
    holder: &mut C,
    key: &impl Codec,
    run: impl FnOnce(&mut C) -> R,
) -> R {
    struct Scope<'a, C: AsMut<Cases>>(&'a mut C);
    impl<C: AsMut<Cases>> Drop for Scope<'_, C> {
        fn drop(&mut self) {
            self.0.as_mut().scope.pop();
        }
    }
    let Cases { keys, scope, .. } = holder.as_mut();
    if keys.len() == scope.len() {
        keys.push(Cases::default());
    }
    scope.push(keys[scope.len()].number(key) as u64);
    run(Scope(holder).0)
}

/// For a case that is a tuple of arguments, or else one argument.
pub(crate) fn into_arguments(case: Value) -> Vec<Value> {
    match case {
        Value::Tuple(arguments) => arguments,
        other => vec![other],
    }
}

impl Cases {
    pub fn number<T: Codec>(&mut self, case: &T) -> usize {
        let code = self.encoder.code_of(case).expect(TOO_LARGE);
        let number = if self.scope.is_empty() {
            self.codes.intern(code)
        } else {
            let depth = self.scope.len();
            self.scope.extend_from_slice(code);
            let number = self.codes.intern(&self.scope);
            self.scope.truncate(depth);
            number
        };
        if number == self.values.len() {
            let value = self.in_scope(case.to_value());
            self.held.add(value.memory());
            self.values.push(value);
        }
        number
    }

    fn in_scope(&self, case: Value) -> Value {
        if self.scope.is_empty() {
            return case;
        }
        let keys = self.keys.iter().zip(&self.scope);
        let keys = keys.flat_map(|(keys, &key)| keys.arguments(key as usize));
        Value::Tuple(keys.chain(into_arguments(case)).collect())
    }

    /// One value for all the cases that differ only by symmetric ids.
    fn canonical<T: Codec>(&mut self, mut case: T) -> T {
        canonicalize(&mut case, &mut self.encoder).expect(TOO_LARGE);
        case
    }

    pub fn group<T: Codec>(&mut self, key: Option<T>) -> Option<usize> {
        key.map(|key| self.number(&key))
    }

    /// For cases that are tuples of arguments.
    pub(crate) fn arguments(&self, number: usize) -> Vec<Value> {
        into_arguments(self.values[number].clone())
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
    /// The depths, in parts, at which they were met. Orbits of several depths, each taken alone, are
    /// coarser than those of whole cases.
    pub(crate) depths_with_ids: Vec<usize>,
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
    /// The arguments under which these are numbered.
    pub(crate) fn representative<T: Codec>(&mut self, mut arguments: T) -> T {
        if matches!(self.numbering, Numbering::Plain) {
            return arguments;
        }
        let depth = self.cases.scope.len();
        for id in ids_in(&arguments) {
            id.raise_highest(&mut self.ids);
            if !self.depths_with_ids.contains(&depth) {
                self.depths_with_ids.push(depth);
            }
        }
        if let Numbering::Renamed(renaming) = &self.numbering {
            arguments.rename(renaming);
            return arguments;
        }
        self.cases.canonical(arguments)
    }

    pub fn witness<T: Codec>(&mut self, arguments: T, is_true: bool) {
        let arguments = self.representative(arguments);
        let case = self.cases.number(&arguments);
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
    /// How many come before those, and are kept by an outer model's `Instances`.
    earlier: usize,
    /// The instances added since this was last cleared, repeats included.
    pub(crate) added: Vec<usize>,
    pub interrupt: Interrupt,
}

impl<M: 'static> Instances<M> {
    pub(crate) fn new() -> Self {
        Self {
            cases: Cases::default(),
            all: Vec::new(),
            earlier: 0,
            added: Vec::new(),
            interrupt: Interrupt::default(),
        }
    }

    /// Adds the instances of a rule about a model inside this one.
    pub(crate) fn through<P: 'static>(
        &mut self,
        inner_of: impl Fn(&M) -> &P + Clone + 'static,
        add: impl FnOnce(&mut Instances<P>),
    ) {
        let mut inner = Instances {
            cases: take(&mut self.cases),
            all: Vec::new(),
            earlier: self.earlier + self.all.len(),
            added: take(&mut self.added),
            interrupt: take(&mut self.interrupt),
        };
        add(&mut inner);
        let wrap = |test: Predicate<P>| -> Predicate<M> {
            let inner_of = inner_of.clone();
            Box::new(move |state| test(inner_of(state)))
        };
        let new = inner.all.into_iter();
        self.all
            .extend(new.map(|new| Instance { after: new.after.map(wrap), goal: wrap(new.goal) }));
        (self.cases, self.added, self.interrupt) = (inner.cases, inner.added, inner.interrupt);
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
        if case == self.earlier + self.all.len() {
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

macro_rules! as_mut {
    ($(impl[$($generics:tt)*] $holder:ty => $held:ty $(, $field:ident)?;)*) => {$(
        impl<$($generics)*> AsMut<$held> for $holder {
            #[inline(always)]
            fn as_mut(&mut self) -> &mut $held {
                &mut (*self)$(.$field)?
            }
        }
    )*};
}

as_mut! {
    impl[] Cases => Cases;
    impl[] Probe => Cases, cases;
    impl[M] Instances<M> => Cases, cases;
    impl[] Interrupt => Interrupt;
    impl[] Probe => Interrupt, interrupt;
    impl[M] Instances<M> => Interrupt, interrupt;
}
