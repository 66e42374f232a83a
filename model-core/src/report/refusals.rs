//! Why the model does not take a step that was recorded.

use super::steps::brief;
use crate::explore::tracker::recorded::Refusal;
use crate::model::Model;
use crate::model::info::ActionInfo;
use crate::model::trace::returned_value;

/// To follow the call.
pub(crate) fn refused(action: &ActionInfo, refusal: Refusal) -> String {
    match refusal {
        Refusal::Guard(guard) => {
            let guard = action.guards[guard];
            format!("requires `{}`, at {}", guard.condition, guard.source)
        }
        Refusal::NotOffered => "is not among the calls that the model offers there".to_owned(),
    }
}

/// To follow the call.
pub(crate) fn returned_otherwise<M: Model>(code: &M::Output, model: &M::Output) -> String {
    let shown = |output| returned_value::<M>(output).as_ref().map_or("nothing".to_owned(), brief);
    format!("returned {}, but the model returns {}", shown(code), shown(model))
}
