//! What Raft promises in the end, if servers keep trying and the network lets them.

use super::cluster::{Raft, RaftAction};
use super::node::Role;
use model_core::prelude::*;

#[model]
pub struct FairRaft {
    pub raft: Raft,
}

#[model]
impl FairRaft {
    #[part]
    fn raft(&self) -> &Raft {
        &self.raft
    }

    /// A leader keeps sending each entry, and what keeps being sent arrives
    #[fairness(strong)]
    fn gets_through(&self, action: &FairRaftAction) -> Option<RaftAction> {
        let FairRaftAction::Raft { action } = action;
        matches!(action, RaftAction::Replicate { .. } | RaftAction::Deliver { .. })
            .then(|| action.clone())
    }

    /// A leader commits the commands that it takes, unless it crashes or a later term begins
    #[always_eventually]
    pub fn commands_are_committed(&self) -> bool {
        let nodes = || self.raft.nodes.values();
        let latest = nodes().map(|node| node.term).max();
        let mut leaders =
            nodes().filter(|node| node.role == Role::Leader && Some(node.term) == latest);
        leaders
            .all(|leader| leader.log.iter().skip(leader.commit).all(|entry| entry.0 < leader.term))
    }
}
