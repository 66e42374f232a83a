//! Finds the fields that hold a model, and are no part.

use super::PartInfo;
use crate::model::Model;
use crate::state::Codec;
use crate::state::shape::{ModelField, Survey};
use std::marker::PhantomData;

/// `<IsModel<T>>::YES`, as far as the bounds at that place tell.
pub struct IsModel<T: ?Sized>(PhantomData<T>);

impl<T: Model> IsModel<T> {
    pub const YES: bool = true;
}

/// A trait's constant is used only where the type's own does not apply.
pub trait IsNoModel {
    const YES: bool = false;
}

impl<T: ?Sized> IsNoModel for IsModel<T> {}

/// What is inside one of them is left out.
pub(crate) fn fields<M: Codec>(parts: &[PartInfo]) -> Vec<ModelField> {
    let mut unchecked: Vec<ModelField> = Vec::new();
    for field in Survey::of::<M>().models {
        let is_part = |part: &PartInfo| {
            // A place also names the members of tuples, which a survey does not.
            let mut names = part.path.iter();
            part.ty == field.ty && field.path.iter().all(|name| names.any(|it| it == name))
        };
        let is_inside = |outer: &ModelField| field.path.starts_with(&outer.path);
        if !field.path.is_empty() && !parts.iter().any(is_part) && !unchecked.iter().any(is_inside)
        {
            unchecked.push(field);
        }
    }
    unchecked
}
