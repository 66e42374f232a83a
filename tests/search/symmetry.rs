//! `Checker::symmetry`

use super::{assert_replays, assert_says};
use model_core::prelude::*;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
struct Id(u8);

#[derive(Clone, Copy, PartialEq, State)]
enum Bias {
    None,
    Action,
    Rule,
    Bound,
}

#[model]
struct Toggles {
    #[constant]
    bias: Bias,
    is_on: Map<Id, bool>,
}

#[model]
impl Toggles {
    fn new(bias: Bias) -> Self {
        Self { bias, is_on: (0..5).map(|id| (Id(id), false)).collect() }
    }

    #[action(id in self.is_on.keys())]
    fn toggle(&mut self, id: Id) {
        require!(self.bias != Bias::Action || self.is_on.range(..id).all(|(_, &is_on)| is_on));
        self.is_on.insert(id, !self.is_on[&id]);
    }

    #[invariant]
    fn favours_none(&self) -> bool {
        self.bias != Bias::Rule || self.is_on[&Id(0)] <= self.is_on[&Id(1)]
    }

    #[reachable(id in self.is_on.keys())]
    fn is_on_alone(&self, id: Id) -> bool {
        self.is_on.iter().all(|(&other, &is_on)| is_on == (other == id))
    }

    #[bound]
    fn is_inside(&self) -> bool {
        self.bias != Bias::Bound || !self.is_on[&Id(3)]
    }
}

#[test]
fn five_toggles_have_six_orbits_and_a_rule_for_each_id_is_judged_for_all() {
    assert_eq!(verify(Toggles::new(Bias::None)).states(), 32);
    let report = Checker::new(Toggles::new(Bias::None)).symmetry().run();
    report.assert_holds();
    assert_eq!(report.states(), 6);
    assert_says(&report, &["symmetry: "]);
}

#[test]
fn a_model_that_prefers_an_id_is_invalid() {
    for (bias, culprit) in
        [(Bias::Action, "`toggle`"), (Bias::Rule, "`favours_none`"), (Bias::Bound, "a #[bound]")]
    {
        let report = Checker::new(Toggles::new(bias)).symmetry().run();
        assert_eq!(report.verdict(), Verdict::Invalid);
        assert_says(&report, &[&format!("not symmetric: {culprit} tells ids apart")]);
    }
}

#[model]
struct Lock {
    owner: Option<Id>,
    turns: Map<Id, u8>,
}

#[model]
impl Lock {
    #[action(id in self.turns.keys())]
    fn acquire(&mut self, id: Id) {
        require!(self.owner.is_none());
        self.owner = Some(id);
    }

    #[action]
    fn release(&mut self) {
        require!(let Some(id) = self.owner);
        self.owner = None;
        self.turns.insert(id, (self.turns[&id] + 1) % 3);
    }

    #[invariant]
    fn two_are_level(&self) -> bool {
        self.turns.values().collect::<Set<_>>().len() < 3
    }
}

#[test]
fn an_id_outside_the_map_is_renamed_too_and_traces_have_real_ids() {
    let start = Lock { owner: None, turns: (0..3).map(|id| (Id(id), 0)).collect() };
    let report = Checker::new(start).symmetry().run();
    // Ten multisets of turns with no owner, and an owner's three with six for the other two.
    assert_eq!(report.states(), 10 + 3 * 6);
    assert_eq!(report.assert_breaks("two_are_level").len(), 6);
    assert_replays(report.assert_breaks("two_are_level"));
}

#[model]
struct Receivers {
    #[constant]
    is_used_up: bool,
    holder: Option<Id>,
}

#[model]
impl Receivers {
    #[action(id in [Id(0), Id(1)], fair = weak)]
    fn take(&mut self, id: Id) {
        require!(self.holder.is_none() || !self.is_used_up);
        self.holder = Some(id);
    }

    #[eventually(id in [Id(0), Id(1)])]
    fn each_gets_it(&self, id: Id) -> bool {
        self.holder == Some(id)
    }
}

#[test]
fn symmetry_never_changes_a_liveness_verdict() {
    for (is_used_up, expected) in [(true, Verdict::Broken), (false, Verdict::Holds)] {
        let checker = Checker::new(Receivers { is_used_up, holder: None });
        let reports = [checker.clone().run(), checker.symmetry().run()];
        assert_eq!(
            reports.map(|report| (report.states(), report.verdict_of("each_gets_it"))),
            [(3, expected), (2, expected)]
        );
    }
}

#[test]
fn a_limit_in_the_search_for_liveness_is_named_as_such() {
    let start = Receivers { is_used_up: false, holder: None };
    let report = Checker::new(start).symmetry().max_states(2).run();
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(&report, &["limit of 2 states", "Liveness rules need every state"]);
    assert!(!report.to_string().contains("its size"), "{report}");
}

#[model]
struct Baton {
    #[constant]
    unlucky: u8,
    holder: Option<Id>,
}

#[model]
impl Baton {
    #[action(id in (0..7).map(Id))]
    fn pass(&mut self, id: Id) {
        self.holder = Some(id);
    }

    #[invariant]
    fn shuns_one(&self) -> bool {
        self.holder != Some(Id(self.unlucky))
    }
}

#[test]
fn a_rule_about_one_id_is_invalid_whichever_id_it_is() {
    for unlucky in 0..7 {
        let report = Checker::new(Baton { unlucky, holder: None }).symmetry().run();
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
    }
}

/// Tells ids apart at one count, which the sample of states leaves out.
#[model]
struct Relay {
    count: u16,
    holder: Id,
}

#[model]
impl Relay {
    #[action(id in [Id(0), Id(1)], fair = weak)]
    fn pass(&mut self, id: Id) {
        (self.count, self.holder) = ((self.count + 1) % 1280, id);
    }

    #[invariant]
    fn shuns_one(&self) -> bool {
        (self.count, self.holder) != (303, Id(1))
    }

    #[always_eventually]
    fn comes_round(&self) -> bool {
        self.count == 0
    }
}

#[test]
fn a_failure_that_only_the_search_for_liveness_sees_is_reported() {
    let report = Checker::new(Relay { count: 0, holder: Id(0) }).symmetry().run();
    assert_eq!(report.assert_breaks("shuns_one").len(), 303);
}

#[model]
struct Lottery(Id, u64);

#[model]
impl Lottery {
    #[action(number in 0..u64::MAX)]
    fn draw(&mut self, number: u64) {
        require!(number < 100);
        self.1 = number;
    }

    #[invariant]
    fn stays_low(&self) -> bool {
        self.1 < 99
    }
}

#[test]
fn a_time_limit_also_ends_the_test_for_symmetry() {
    let checker = Checker::new(Lottery(Id(1), 99)).max_time(Duration::from_millis(200));
    checker.symmetry().run().assert_breaks("stays_low");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
struct Member(u8);

/// There is no election, so only the first leader ever writes.
#[model]
struct Cluster {
    leader: Member,
    wrote: Map<Member, bool>,
    /// Makes the full graph too large to be searched just in case.
    clock: u16,
}

#[model]
impl Cluster {
    fn led_by(leader: u8) -> Self {
        let wrote = (0..2).map(|n| (Member(n), false)).collect();
        Self { leader: Member(leader), wrote, clock: 0 }
    }

    #[action]
    fn write(&mut self) {
        require!(self.clock == 10_000);
        self.wrote.insert(self.leader, true);
    }

    #[action]
    fn tick(&mut self) {
        self.clock = (self.clock + 1).min(10_000);
    }

    #[reachable(member in self.wrote.keys())]
    fn can_write(&self, member: Member) -> bool {
        self.wrote[&member]
    }
}

#[test]
fn what_is_reached_for_one_id_stands_for_all_only_from_symmetric_starts() {
    let report = Checker::new(Cluster::led_by(0)).symmetry().run();
    assert_eq!(report.verdict_of("can_write"), Verdict::Invalid);
    assert_says(&report, &["Member(1)"]);

    // The full graph would not fit.
    let both = Checker::from_states((0..2).map(Cluster::led_by)).max_states(15_000);
    both.symmetry().run().assert_holds();
}
