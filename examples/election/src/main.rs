//! Elections among three nodes of the crate `raft`. Only the network and the timers are modelled.

mod host;

use host::{Event, Fault, Host, IDS, Letter, Role};
use model_core::prelude::*;
use model_core::process::Replayed;

#[model]
struct Cluster {
    /// The last term in which each node may stand for election.
    #[constant]
    last_terms: [u64; 3],
    nodes: [Replayed<Host>; 3],
    /// Any of these can arrive at any time, any number of times, or never.
    sent: Set<Letter>,
}

#[model]
impl Cluster {
    fn new(last_terms: [u64; 3], fault: Option<Fault>) -> Self {
        Self { last_terms, nodes: IDS.map(|id| Replayed::new((id, fault))), sent: Set::new() }
    }

    /// node {id} times out
    #[action(id in IDS)]
    fn time_out(&mut self, id: u64) {
        require!(self.nodes[index(id)].view().term < self.last_terms[index(id)]);
        self.sent.extend(self.nodes[index(id)].feed(Event::TimesOut));
    }

    /// {letter} arrives
    #[action(letter in &self.sent)]
    fn deliver(&mut self, letter: Letter) {
        self.sent.extend(self.nodes[index(letter.to)].feed(Event::Receives(letter)));
    }

    /// node {id} restarts
    #[action(id in IDS)]
    fn restart(&mut self, id: u64) {
        self.sent.extend(self.nodes[index(id)].feed(Event::Restarts));
    }

    fn leads(&self, node: usize) -> Option<u64> {
        let view = self.nodes[node].view();
        (view.role == Role::Leader).then_some(view.term)
    }

    /// No term has two leaders
    #[invariant(a in 0..3, b in 0..a, when = self.leads(a).is_some())]
    fn one_leader(&self, a: usize, b: usize) -> bool {
        self.leads(a) != self.leads(b)
    }
}

fn index(id: u64) -> usize {
    id as usize - 1
}

fn forgetful() -> Report<Cluster> {
    Checker::new(Cluster::new([1, 1, 0], Some(Fault::ForgetsVote))).run()
}

fn thinly_viewed() -> Report<Cluster> {
    Checker::new(Cluster::new([1, 1, 1], Some(Fault::ThinView))).run()
}

fn main() {
    println!("A host that forgets its vote:");
    forgetful().print();
    println!("\nA view that leaves out the votes:");
    thinly_viewed().print();
    println!("\nNeither:");
    verify(Cluster::new([3, 2, 2], None)).print();
}

#[test]
fn the_election_is_safe() {
    verify(Cluster::new([2, 1, 1], None));
}

#[test]
#[ignore = "takes half a minute without --release; .ci/run runs it"]
fn the_election_is_safe_over_half_a_million_states() {
    let report =
        Checker::new(Cluster::new([3, 3, 0], None)).max_time(std::time::Duration::MAX).run();
    report.assert_holds();
    assert!(report.states() >= 500_000);
}

#[test]
fn a_host_that_forgets_its_vote_is_caught() {
    assert_eq!(forgetful().assert_breaks("one_leader").len(), 7);
}

#[test]
fn a_view_without_the_votes_proves_nothing() {
    let report = thinly_viewed();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert!(report.to_string().contains("The view of `Host` leaves something out"), "{report}");
}
