//! The fairness that a report suggests for a broken liveness rule.

use super::assert_says;
use model_core::prelude::*;

/// The constants say which fairness is declared, so that each suggestion can be followed.
#[model]
#[derive(Default)]
struct Mail {
    #[constant]
    is_send_fair: bool,
    #[constant]
    is_arrival_fair: bool,
    #[constant]
    sends_once: bool,
    was_sent: bool,
    is_in_flight: bool,
    has_arrived: bool,
}

#[model]
impl Mail {
    #[action]
    fn send(&mut self) {
        require!(!(self.is_in_flight || self.has_arrived || self.sends_once && self.was_sent));
        (self.was_sent, self.is_in_flight) = (true, true);
    }

    #[action]
    fn lose(&mut self) {
        require!(self.is_in_flight);
        self.is_in_flight = false;
    }

    #[action]
    fn deliver(&mut self, is_garbled: bool) {
        require!(self.is_in_flight);
        (self.is_in_flight, self.has_arrived) = (false, !is_garbled);
    }

    #[fairness(weak)]
    fn sends(&self, action: &MailAction) -> Option<()> {
        (self.is_send_fair && *action == MailAction::Send).then_some(())
    }

    #[fairness(strong)]
    fn gets_through(&self, action: &MailAction) -> Option<()> {
        (self.is_arrival_fair && *action == MailAction::Deliver { is_garbled: false }).then_some(())
    }

    #[eventually]
    fn arrives(&self) -> bool {
        self.has_arrived
    }

    #[terminal]
    fn is_over(&self) -> bool {
        self.was_sent
    }
}

fn suggestions<M: Model>(report: &Report<M>) -> Vec<String> {
    let text = report.to_string();
    let lines = text.lines().skip_while(|line| !line.contains("It holds with this fairness"));
    let items = lines.skip(1).map_while(|line| line.strip_prefix("    "));
    items.map(str::to_owned).collect()
}

#[test]
fn only_what_makes_the_rule_hold_is_suggested() {
    const SEND: &str = "`fair = weak` on `send`";
    const ARRIVAL: &str = "a `#[fairness(strong)]` method for `deliver(false)`";
    for (is_send_fair, is_arrival_fair) in <(bool, bool)>::values() {
        let start = Mail { is_send_fair, is_arrival_fair, ..Mail::default() };
        for checker in [Checker::new(start.clone()), Checker::new(start).symmetry()] {
            let report = checker.run();
            let missing = [(SEND, is_send_fair), (ARRIVAL, is_arrival_fair)];
            let missing: Vec<_> = missing.iter().filter(|it| !it.1).map(|it| it.0).collect();
            assert_eq!(suggestions(&report), missing, "{report}");
            assert_eq!(report.verdict() == Verdict::Holds, missing.is_empty());
            assert!(!report.to_string().contains("`lose`"), "{report}");
        }
    }
}

#[test]
fn a_fault_that_no_fairness_cures_gets_no_suggestion() {
    let report = Checker::new(Mail { sends_once: true, ..Mail::default() }).run();
    assert_says(&report, &["strong fairness on every action would leave it broken"]);
    assert!(!report.to_string().contains("`fair = "), "{report}");
}

#[model]
struct Backlog {
    #[constant]
    can_work: bool,
    jobs: u8,
    stage: u8,
}

#[model]
impl Backlog {
    #[action]
    fn submit(&mut self) {
        self.jobs += 1;
    }

    #[action]
    fn work(&mut self) {
        require!(self.can_work && self.stage < 2);
        self.stage += 1;
    }

    #[bound]
    fn is_short(&self) -> bool {
        self.jobs < 3
    }

    #[eventually]
    fn is_done(&self) -> bool {
        self.stage == 2
    }
}

#[test]
fn fairness_that_only_drives_every_run_out_of_bounds_is_no_cure() {
    let check = |can_work| Checker::new(Backlog { can_work, jobs: 0, stage: 0 }).run();
    assert_eq!(suggestions(&check(true)), ["`fair = weak` on `work`"]);
    assert_says(&check(false), &["`submit` is enabled", "leaves the #[bound]"]);
    assert!(suggestions(&check(false)).is_empty());
}
