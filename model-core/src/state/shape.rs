//! What the values of a type can hold, at any depth.

use super::Codec;
use super::opaque::OpaqueValue;
use super::tables::Tables;
use std::any::TypeId;
use std::cell::RefCell;

#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// The size of the largest part, also behind a pointer.
    pub largest: usize,
    /// An `Rc` or an `Arc`, outside opaque values.
    pub has_counted_pointer: bool,
    pub has_opaque: bool,
}

impl Shape {
    pub fn of<T: Codec>() -> Self {
        Self::cached(TypeId::of::<T>(), Survey::of::<T>)
    }

    fn cached(id: TypeId, survey: fn() -> Survey) -> Self {
        thread_local! {
            static KNOWN: RefCell<Vec<(TypeId, Shape)>> = const { RefCell::new(Vec::new()) };
        }
        KNOWN.with_borrow_mut(|known| match known.iter().find(|(it, _)| *it == id) {
            Some(&(_, shape)) => shape,
            None => {
                let shape = survey().shape;
                known.push((id, shape));
                shape
            }
        })
    }
}

/// A walk over a type's parts. Constants could not do it, since a type may contain itself.
#[derive(Default)]
pub struct Survey {
    pub(super) shape: Shape,
    pub(super) opaque_fields: Vec<OpaqueInfo>,
    entered: Vec<TypeId>,
}

pub(super) struct OpaqueInfo {
    pub name: &'static str,
    pub ty: TypeId,
    pub is_intact_in: fn(&Tables) -> bool,
}

impl Survey {
    pub(super) fn of<T: Codec>() -> Self {
        let mut survey = Self::default();
        survey.part::<T>();
        survey
    }

    /// Whether this derived type's fields are still to be surveyed.
    pub fn enter<T: 'static>(&mut self) -> bool {
        let is_new = !self.entered.contains(&TypeId::of::<T>());
        self.entered.extend(is_new.then(TypeId::of::<T>));
        is_new
    }

    pub(crate) fn part<T: Codec>(&mut self) {
        self.shape.largest = self.shape.largest.max(size_of::<T>());
        T::survey(self);
    }

    pub(super) fn opaque<T: OpaqueValue>(&mut self, name: &'static str) {
        self.shape.has_opaque = true;
        let (ty, is_intact_in) = (TypeId::of::<T>(), Tables::is_intact::<T>);
        self.opaque_fields.push(OpaqueInfo { name, ty, is_intact_in });
    }
}
