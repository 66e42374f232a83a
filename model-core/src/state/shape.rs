//! What the values of a type can hold, at any depth.

use super::Codec;
use super::opaque::OpaqueValue;
use super::tables::Tables;
use std::any::TypeId;
use std::cell::RefCell;

/// In one type. Types that each hold the next twice would double the list each time.
const MAX_MODELS: usize = 256;

#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// The size of the largest part, also behind a pointer.
    pub largest: usize,
    /// An `Rc` or an `Arc`, outside opaque values.
    pub has_counted_pointer: bool,
    pub has_opaque: bool,
    /// A `Process` or a `Replayed`.
    pub has_real_code: bool,
}

impl Shape {
    pub fn of<T: Codec>() -> Self {
        Self::cached(TypeId::of::<T>(), Survey::of::<T>)
    }

    pub fn by(survey: fn(&mut Survey)) -> Self {
        let mut walk = Survey::default();
        survey(&mut walk);
        walk.shape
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
    /// An outer one comes before those inside it.
    pub(crate) models: Vec<ModelField>,
    /// Each derived type, with its fields or its variants and theirs.
    pub(crate) names: Vec<(&'static str, &'static [&'static str])>,
    entered: Vec<TypeId>,
    /// The fields on the way to the type at hand.
    path: Vec<&'static str>,
    /// Each derived type that has been surveyed, with the models in it by their paths from there.
    holders: Vec<(TypeId, Vec<ModelField>)>,
}

/// A field that holds a model, directly or in a collection.
#[derive(Clone, Debug)]
pub(crate) struct ModelField {
    pub path: Vec<&'static str>,
    pub ty: TypeId,
    pub model: &'static str,
}

pub(super) struct OpaqueInfo {
    pub name: &'static str,
    pub ty: TypeId,
    pub is_intact_in: fn(&Tables) -> bool,
}

impl Survey {
    pub(crate) fn of<T: Codec>() -> Self {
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

    pub fn named(&mut self, ty: &'static str, members: &'static [&'static str]) {
        if !self.names.contains(&(ty, members)) {
            self.names.push((ty, members));
        }
    }

    /// Notes that the field at hand holds a `T`, if that `is_model`.
    pub fn model<T: ?Sized + 'static>(&mut self, is_model: bool, name: &'static str) {
        if is_model {
            self.models.push(ModelField {
                path: self.path.clone(),
                ty: TypeId::of::<T>(),
                model: name,
            });
        }
    }

    /// Surveys a derived type's `fields` once. Where it comes again, the models in it do too.
    pub fn derived(&mut self, ty: TypeId, fields: fn(&mut Self)) {
        if let Some((_, models)) = self.holders.iter().find(|(known, _)| *known == ty) {
            let here =
                |it: &ModelField| ModelField { path: [&*self.path, &it.path].concat(), ..*it };
            let again: Vec<_> = models.iter().map(here).collect();
            return self.models.extend(again);
        } else if self.entered.contains(&ty) {
            return;
        }
        self.entered.push(ty);
        let (first, depth) = (self.models.len(), self.path.len());
        fields(self);
        let inside = |it: &ModelField| ModelField { path: it.path[depth..].to_vec(), ..*it };
        self.holders.push((ty, self.models[first..].iter().take(MAX_MODELS).map(inside).collect()));
    }

    pub fn field(&mut self, name: &'static str, survey: fn(&mut Self)) {
        self.path.push(name);
        survey(self);
        self.path.pop();
    }

    pub(crate) fn part<T: Codec>(&mut self) {
        self.shape.largest = self.shape.largest.max(size_of::<T>());
        T::survey(self);
    }

    pub(crate) fn real_code(&mut self) {
        self.shape.has_real_code = true;
    }

    pub(super) fn opaque<T: OpaqueValue>(&mut self, name: &'static str) {
        self.shape.has_opaque = true;
        let (ty, is_intact_in) = (TypeId::of::<T>(), Tables::is_intact::<T>);
        self.opaque_fields.push(OpaqueInfo { name, ty, is_intact_in });
    }
}
