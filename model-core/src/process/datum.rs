//! Any `State` value without its type, so that the tables are compiled once.

use crate::state::Codec;
use crate::state::digest::digest;
use crate::state::footprint::footprint;
use crate::state::sharing::unshared;
use crate::state::value::Value;
use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

pub(super) trait Datum: Any {
    fn digest(&self) -> u64;
    fn is(&self, other: &dyn Datum) -> bool;
    fn value(&self) -> Value;
    fn footprint(&self) -> u64;
    fn copied(&self) -> Box<dyn Datum>;
}

impl<T: Codec> Datum for T {
    fn digest(&self) -> u64 {
        digest(self)
    }

    fn is(&self, other: &dyn Datum) -> bool {
        (other as &dyn Any).downcast_ref().is_some_and(|other| self.same(other))
    }

    fn value(&self) -> Value {
        self.to_value()
    }

    fn footprint(&self) -> u64 {
        footprint(self)
    }

    fn copied(&self) -> Box<dyn Datum> {
        Box::new(unshared(self))
    }
}

impl dyn Datum {
    #[inline]
    pub(super) fn get<T: 'static>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("a value is read as the type that it was made of")
    }
}

#[derive(Clone)]
pub(super) struct Shared(Rc<dyn Datum>);

impl Shared {
    pub fn new(value: impl Codec) -> Self {
        Self(Rc::new(value))
    }

    pub fn copy_of(value: &dyn Datum) -> Self {
        value.copied().into()
    }
}

impl From<Box<dyn Datum>> for Shared {
    fn from(value: Box<dyn Datum>) -> Self {
        Self(value.into())
    }
}

impl Deref for Shared {
    type Target = dyn Datum;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.is(&**other)
    }
}
