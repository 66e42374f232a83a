use crate::explore::budget::Stop;
use crate::explore::judge::meets_all;
use crate::explore::runs::Runs;
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::stack::with_room;

/// A model, and the initial states that it was given.
pub(super) struct Starts<M: Model> {
    pub description: Description<M>,
    /// Those within the bounds.
    pub inside: Vec<M>,
    pub outside: Vec<M>,
    /// The limit that kept the rest from being sorted.
    pub stop: Option<Stop>,
}

impl<M: Model> Starts<M> {
    pub fn new(description: Description<M>, starts: Vec<M>) -> Self {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        let sort = |start| {
            let is_inside = meets_all(&description, RuleKind::Bound, &start)?;
            if is_inside { &mut inside } else { &mut outside }.push(start);
            Ok(())
        };
        let stop = with_room::<M, _>(|| starts.into_iter().try_for_each(sort)).err();
        Self { description, inside, outside, stop }
    }

    pub fn runs(&self) -> Runs<'_, M> {
        Runs { description: &self.description, starts: &self.inside }
    }
}
