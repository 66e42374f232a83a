//! Linearizability as a rule of a model.

mod node;

use crate::explore::tracker::open_calls::{Error, OpenCalls};
use crate::explore::tracker::recorded::{already_in_a_call, assert_answers, in_no_call};
use crate::model::Model;
use crate::model::info::ModelInfo;
use crate::state::Codec;
use crate::state::decoder::Decoder;
use crate::state::ids::Renaming;
use crate::state::shape::Survey;
use crate::state::value::{Field, Record, Value};
use crate::state::writer::Writer;
use node::{Shared, Status};
use std::any::TypeId;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

/// A field that records the calls of a model's clients, and says whether they are linearizable:
/// whether the sequential model `M` explains them, each at one moment between its start and its end.
///
/// It keeps the open calls and the states that `M` could be in, not the past. So clients may make
/// calls for ever in a finite model. All that are broken are equal. The rules of `M` are not run.
///
/// ```
/// use model_core::{prelude::*, threads::Linearizable};
///
/// #[model]
/// struct Flag(bool);
///
/// #[model]
/// impl Flag {
///     #[action]
///     fn raise(&mut self) -> bool {
///         !std::mem::replace(&mut self.0, true)
///     }
/// }
///
/// let mut calls = Linearizable::new(Flag(false));
/// calls.begin(0, FlagAction::Raise);
/// calls.begin(1, FlagAction::Raise);
/// calls.end(1, FlagOutput::Raise(true));
/// assert!(calls.holds());
/// calls.end(0, FlagOutput::Raise(true));
/// assert!(!calls.holds());
/// ```
pub struct Linearizable<M: Model>(Shared<M>);

impl<M: Model> Linearizable<M> {
    /// No calls yet, with the sequential model in the state `start`.
    #[must_use]
    pub fn new(start: M) -> Self {
        let open = OpenCalls::new(&info_of::<M>(), start);
        Self(Shared::new(open.map_or_else(Status::after, Status::Holds)))
    }

    /// Notes that `thread` makes a call. Until it ends, it may or may not have taken effect.
    ///
    /// # Panics
    /// If that thread's last call has not ended, or `M` panics in some order of the open calls.
    #[track_caller]
    pub fn begin(&mut self, thread: usize, action: M::Action) {
        let Status::Holds(open) = self.status() else { return };
        let Err(position) = open.position_of(thread) else { already_in_a_call(thread) };
        self.0 = self.0.after((thread, Ok(action.clone())), || {
            let mut open = open.clone();
            let begun = open.begin(&info_of::<M>(), position, (thread, action));
            begun.map_or_else(Status::after, |()| Status::Holds(open))
        });
    }

    /// Notes that the call that `thread` began has returned.
    ///
    /// # Panics
    /// If that thread is in no call, or `output` belongs to another action. Also if nothing explains
    /// the calls, but `M` chooses an `#[any]` parameter, of which only the sample was tried.
    #[track_caller]
    pub fn end(&mut self, thread: usize, output: M::Output) {
        let Status::Holds(open) = self.status() else { return };
        let Ok(position) = open.position_of(thread) else { in_no_call(thread) };
        assert_answers::<M>(&open.calls[position].1, &output);
        self.0 = self.0.after((thread, Err(output.clone())), || {
            let mut open = open.clone();
            open.end(position, &output);
            if open.possible.is_empty() { Status::Broken } else { Status::Holds(open) }
        });
        if matches!(self.status(), Status::Broken)
            && let Some(action) = info_of::<M>().actions.iter().find(|it| it.is_sampled_choice())
        {
            panic!(
                "nothing in the sample of `{}` explains the calls, but another value may. \
                 List every value that can be chosen, and take `#[any]` off",
                action.label.name
            );
        }
    }

    fn status(&self) -> &Status<M> {
        &self.0.0.status
    }

    /// Whether some order of the calls so far explains what they returned.
    ///
    /// # Panics
    /// If the possible states are too many to keep. A search ends there, as `Incomplete`.
    #[must_use]
    #[track_caller]
    pub fn holds(&self) -> bool {
        assert!(
            !matches!(self.status(), Status::TooLarge),
            "`{}` could be in too many states. Let fewer calls overlap, and limit its internal \
             actions with a `require!`",
            info_of::<M>().name
        );
        !matches!(self.status(), Status::Broken)
    }
}

impl<M: Model> Status<M> {
    fn after(error: Error) -> Self {
        match error {
            Error::TooMany => Self::TooLarge,
            Error::Panicked(panic) => panic!("`{}` panics: {panic}", info_of::<M>().name),
        }
    }
}

fn info_of<M: Model>() -> Arc<ModelInfo> {
    thread_local! {
        static KNOWN: RefCell<Vec<(TypeId, Arc<ModelInfo>)>> = const { RefCell::new(Vec::new()) };
    }
    let id = TypeId::of::<M>();
    let known = KNOWN.with_borrow(|known| Some(known.iter().find(|it| it.0 == id)?.1.clone()));
    known.unwrap_or_else(|| {
        let info = M::describe().info;
        KNOWN.with_borrow_mut(|known| known.push((id, Arc::clone(&info))));
        info
    })
}

impl<M: Model> Codec for Linearizable<M> {
    const IS_WORTH_NUMBERING: bool = false;

    fn encode<W: Writer>(&self, out: &mut W) {
        match W::TAKES_PACKED && !matches!(self.status(), Status::TooLarge) {
            true => out.opaque(&self.0),
            false => self.status().write(out),
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        Self(Shared(Rc::clone(&input.opaque::<Shared<M>>().0)))
    }

    fn same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// What each open call would return is left out, or a trace would be too long to read.
    fn to_value(&self) -> Value {
        let word = |word: &str| Value::Atom(word.to_owned());
        let open = match self.status() {
            Status::Holds(open) => open,
            Status::Broken => return word("not linearizable"),
            Status::TooLarge => return word("too many possible states"),
        };
        let info = info_of::<M>();
        let call = |(thread, action): &(usize, M::Action)| {
            (thread.to_value(), Value::Atom(info.call(action).to_string()))
        };
        let mut states: Vec<_> = open.possible.iter().map(|(state, _)| state.to_value()).collect();
        states.sort();
        states.dedup();
        let calls = Value::Map(open.calls.iter().map(call).collect());
        let fields = [("open", calls), ("possible", Value::Set(states))];
        let fields = fields.map(|(name, value)| Field { name, value, is_constant: false });
        Value::Struct(Record { name: "Linearizable", fields: fields.into() })
    }

    fn survey(survey: &mut Survey) {
        survey.part::<M>();
        survey.part::<M::Action>();
        survey.part::<M::Output>();
    }

    fn rename(&mut self, renaming: &Renaming) {
        if let Status::Holds(mut open) = self.status().clone() {
            open.calls.rename(renaming);
            open.possible.rename(renaming);
            self.0 = Shared::new(Status::Holds(open));
        }
    }
}

impl<M: Model> Clone for Linearizable<M> {
    fn clone(&self) -> Self {
        Self(Shared(Rc::clone(&self.0.0)))
    }
}

impl<M: Model + Default> Default for Linearizable<M> {
    fn default() -> Self {
        Self::new(M::default())
    }
}

impl<M: Model> PartialEq for Linearizable<M> {
    fn eq(&self, other: &Self) -> bool {
        self.same(other)
    }
}

impl<M: Model> Eq for Linearizable<M> {}

impl<M: Model> fmt::Debug for Linearizable<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}
