//! What one step of a trace did, for the text and the diagram that show it.

use crate::model::call::Call;
use crate::model::real_code::ProcessStep;
use crate::model::trace::AnyTrace;
use crate::state::diff::{Change, Edit, Owner, became};
use crate::state::value::Value;

pub(crate) struct Effects {
    pub call: Call,
    pub returned: Option<Value>,
    pub panics: bool,
    pub processes: Vec<ProcessStep>,
    /// All but the messages that entered or left a network.
    pub changes: Vec<Change>,
    /// These three are envelopes.
    pub received: Vec<Value>,
    pub lost: Vec<Value>,
    pub sent: Vec<Value>,
}

impl Effects {
    pub fn of(trace: &dyn AnyTrace, step: usize, diff: fn(&Value, &Value) -> Vec<Change>) -> Self {
        let (call, returned) = (trace.call(step), trace.returned(step));
        let before = trace.value_after(step).expect("only the last step can panic");
        let after = trace.value_after(step + 1);
        let (mut changes, mut taken, mut sent) = (Vec::new(), Vec::new(), Vec::new());
        for change in after.iter().flat_map(|after| diff(&before, after)) {
            match change.edit {
                Edit::Taken(envelope) => taken.push(envelope),
                Edit::Sent(envelope) => sent.push(envelope),
                _ => changes.push(change),
            }
        }
        let mut processes = trace.process_steps(step);
        processes.retain(|process| !process.path.is_empty());
        // Where a process waited is in the sentence. Where it waits now may read the same.
        for ProcessStep { path, .. } in &processes {
            if let Some(now) = after.as_ref().and_then(|after| became(after, path)) {
                changes.retain(|change| !change.is_under(path));
                changes.push(now);
            }
        }
        // Receiving leaves no mark on a repeating network, nor does a step that panics on any.
        for envelope in envelopes_of(&call) {
            if !taken.contains(envelope) && (after.is_none() || before.repeats(envelope)) {
                taken.push(envelope.clone());
            }
        }
        let (received, lost) = if is_loss(&call) { (vec![], taken) } else { (taken, vec![]) };
        Self { call, returned, panics: after.is_none(), processes, changes, received, lost, sent }
    }
}

pub(crate) fn envelopes_of(call: &Call) -> Vec<&Value> {
    call.arguments.iter().flat_map(|(_, argument)| argument.envelopes()).collect()
}

/// Whether it is a network's own action, by itself or as a part's.
pub(crate) fn is_loss(call: &Call) -> bool {
    call.name.rsplit('.').next() == Some("lose")
}

/// The call's sentence without the ends of its envelope, which an arrow shows: `Charge arrives`.
pub(crate) fn caption(call: &Call, envelope: &Value) -> Option<String> {
    let (sentence, whole) = (call.sentence(), envelope.to_string());
    let message = envelope.as_envelope()?.message.to_string();
    sentence.contains(&whole).then(|| sentence.replacen(&whole, &message, 1))
}

/// The changes of each node, in the order of their first. Those of no node are one group.
pub(crate) fn by_node(changes: &[Change]) -> Vec<(Option<Owner<'_>>, Vec<&Change>)> {
    let mut groups = Vec::<(_, Vec<_>)>::new();
    for change in changes {
        let owner = Some(change.owner()).filter(|&owner| match owner {
            Owner::Place { .. } => true,
            Owner::Index(_) => changes.iter().filter(|other| other.owner() == owner).count() > 1,
            Owner::Field(_) => false,
        });
        match groups.iter_mut().find(|(known, _)| *known == owner) {
            Some((_, group)) => group.push(change),
            None => groups.push((owner, vec![change])),
        }
    }
    groups
}
