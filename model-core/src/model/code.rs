use crate::state::Codec;
use crate::state::value::Value;

/// What a macro saw of a marked method's code, or of a theorem's. A lock records it.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub name: &'static str,
    /// Of its signature, body, domains and premise.
    pub digest: &'static str,
    /// A digest of it and its helpers, to which the names of variables make no difference.
    pub form: &'static str,
    /// The name and digest of each method or constant of the block that it uses.
    pub helpers: &'static [(&'static str, &'static str)],
    /// What it and its helpers name outside the block.
    pub unguarded: &'static [&'static str],
    /// The constants among those.
    pub constants: &'static [NamedConstant],
}

/// A path, and what reads its value if its type is a state.
pub type NamedConstant = (&'static str, fn() -> Option<Value>);

/// What is unguarded of a method that is written by hand.
pub(crate) const ALL_OF_IT: &str = "all of its code";

/// `(&Named(&NAME)).value()` compiles whatever the type of `NAME`, which a macro cannot see.
pub struct Named<'a, T: ?Sized>(pub &'a T);

pub trait IsState {
    fn value(&self) -> Option<Value>;
}

impl<T: Codec> IsState for Named<'_, T> {
    fn value(&self) -> Option<Value> {
        Some(self.0.to_value())
    }
}

pub trait IsNoState {
    fn value(&self) -> Option<Value> {
        None
    }
}

impl<T: ?Sized> IsNoState for &Named<'_, T> {}
