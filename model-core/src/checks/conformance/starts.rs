use crate::explore::runs::Runs;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::stack::with_room;

/// A model, and the initial states that it was given.
pub(super) struct Starts<M: Model> {
    pub description: Description<M>,
    /// Those within the bounds.
    pub inside: Vec<M>,
    pub outside: Vec<M>,
}

impl<M: Model> Starts<M> {
    pub fn new(starts: Vec<M>) -> Self {
        let description = Description::of_model();
        let runs = Runs { description: &description, starts: &[] };
        let (inside, outside) =
            with_room::<M, _>(|| starts.into_iter().partition(|start| runs.is_inside(start)));
        Self { description, inside, outside }
    }

    pub fn runs(&self) -> Runs<'_, M> {
        Runs { description: &self.description, starts: &self.inside }
    }
}
