//! Picks and internal actions: what a check says, and what it leaves out.

use super::support::*;
use model_core::threads::History;
use model_core::{Ids, prelude::*};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, State)]
enum Design {
    Plain,
    /// `cancel` has a guard that a delivery can make false.
    Guarded,
    /// The post may copy a letter without end, but for a bound or a rule.
    Copies {
        is_bounded: bool,
    },
}

#[model]
struct Post {
    #[constant]
    design: Design,
    waiting: u32,
    delivered: u32,
}

#[model]
impl Post {
    fn new(design: Design) -> Self {
        Self { design, waiting: 0, delivered: 0 }
    }

    #[action]
    fn send(&mut self) {
        require!(self.waiting + self.delivered < 2);
        self.waiting += 1;
    }

    #[action]
    fn count(&mut self) -> u32 {
        self.delivered
    }

    #[action]
    fn cancel(&mut self) {
        require!(self.design == Design::Guarded && self.waiting > 0);
        self.waiting -= 1;
    }

    #[action(internal)]
    fn deliver(&mut self) {
        require!(self.waiting > 0);
        (self.waiting, self.delivered) = (self.waiting - 1, self.delivered + 1);
    }

    #[action(internal)]
    fn copy(&mut self) {
        require!(matches!(self.design, Design::Copies { .. }) && self.delivered > 0);
        self.delivered += 1;
    }

    #[bound]
    fn is_small(&self) -> bool {
        self.design != Design::Copies { is_bounded: true } || self.delivered < 4
    }
}

/// Delivers this many letters for each that is sent.
struct Office {
    each: u32,
    delivered: u32,
}

impl PostDriver for Office {
    fn send(&mut self) {
        self.delivered += self.each;
    }

    fn count(&mut self) -> u32 {
        self.delivered
    }

    fn cancel(&mut self) {
        unreachable!("the letter may be gone");
    }

    fn observe(&mut self, _: &mut Post) {}
}

fn office(each: u32) -> impl Fn(&Post) -> Office {
    move |_| Office { each, delivered: 0 }
}

fn post(design: Design) -> Conformance<Post> {
    check(Post::new(design)).allow_unused("cancel")
}

#[test]
fn an_internal_action_that_the_code_never_takes_is_listed() {
    let [slow, quick] = [0, 1].map(|each| post(Design::Plain).run(office(each)));
    slow.assert_holds();
    assert!(slow.to_string().ends_with("that were never needed: deliver, copy"), "{slow}");
    quick.assert_holds();
    assert_says(&quick, "that were never needed: copy");
}

#[test]
fn a_mismatch_shows_all_that_the_model_allowed() {
    let report = post(Design::Plain).run(office(2));
    assert_eq!(steps(report.assert_breaks("mismatch")), ["send", "count"]);
    let text = report.to_string();
    let allowed = text.lines().skip_while(|it| !it.contains("allows only")).skip(1).take(2);
    let allowed: Vec<_> =
        allowed.map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
    assert_eq!(allowed, ["count returns 0", "deliver, count returns 1"]);
}

#[test]
fn a_call_that_may_not_be_enabled_is_skipped_and_caps_the_verdict() {
    let report = post(Design::Guarded).run(office(0));
    assert_eq!(report.verdict(), Verdict::Sampled);
    assert_says(&report, "only some of the possible states enable them: cancel\n");
    assert_says(&report, "return the refusal");

    let report = check(Post::new(Design::Guarded)).run(office(0));
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "`cancel` was never called");
}

#[test]
fn an_internal_action_without_end_is_named() {
    let report = post(Design::Copies { is_bounded: false }).run(office(1));
    assert_eq!(report.verdict(), Verdict::Incomplete);
    assert_says(&report, "`copy` multiplies them");
}

#[test]
fn code_that_leaves_a_bound_by_itself_is_not_blamed() {
    let run = |each| post(Design::Copies { is_bounded: true }).run(office(each));
    run(9).assert_no_failure();
    assert_eq!(run(900).verdict(), Verdict::Invalid);
    assert_says(&run(900), "far outside a #[bound]");
}

#[model]
#[derive(Default)]
struct Seats {
    taken: Vec<u64>,
}

#[model]
impl Seats {
    #[action(seat in 0..3)]
    fn book(&mut self, #[picked] seat: u64) -> u64 {
        require!(self.taken.len() < 2);
        self.taken.push(seat);
        seat
    }

    #[action]
    fn clear(&mut self) {
        self.taken.clear();
    }

    #[invariant]
    fn no_seat_twice(&self) -> bool {
        self.taken.len() < 2 || self.taken[0] != self.taken[1]
    }
}

/// Gives the seat for a number of bookings so far.
struct Usher(u64, Rc<dyn Fn(u64) -> u64>);

impl SeatsDriver for Usher {
    fn book(&mut self) -> u64 {
        self.0 += 1;
        self.1(self.0 - 1)
    }

    fn clear(&mut self) {
        self.0 = 0;
    }

    fn observe(&mut self, _: &mut Seats) {}
}

fn usher(seat: impl Fn(u64) -> u64 + 'static) -> impl Fn(&Seats) -> Usher {
    let seat: Rc<dyn Fn(u64) -> u64> = Rc::new(seat);
    move |_| Usher(0, Rc::clone(&seat))
}

#[test]
fn a_pick_that_breaks_a_rule_is_blamed_only_if_the_code_makes_it() {
    let report = check(Seats::default()).run(usher(|booked| booked));
    report.assert_holds();
    assert_says(&report, "never needed: book(2)");
    assert!(!report.to_string().contains("not checked against the code"), "{report}");
    let report = check(Seats::default()).run(usher(|_| 1));
    assert_eq!(steps(report.assert_breaks("no_seat_twice")), ["book(1)", "book(1)"]);
    check(Seats::default()).allow_broken("no_seat_twice").run(usher(|_| 1)).assert_holds();
}

/// Goes wrong at every `period`th booking, in whichever system.
fn erratic(period: u64) -> impl Fn(&Seats) -> Usher {
    let all = Cell::new(0);
    usher(move |booked| if all.replace(all.get() + 1) % period == period - 1 { 7 } else { booked })
}

#[test]
fn a_failure_that_is_seen_once_is_a_failure_and_a_rare_one_still_shrinks() {
    let report = check(Seats::default()).run(erratic(11));
    assert_eq!(report.assert_breaks("mismatch").len(), 1);
    let is_first = Cell::new(true);
    let report =
        check(Seats::default()).run(usher(move |booked| booked + 7 * u64::from(is_first.take())));
    report.assert_breaks("mismatch");
    assert_says(&report, "did not fail when they were run again");
}

#[test]
fn a_situation_that_the_code_does_not_come_back_to_caps_the_verdict() {
    let is_first = Cell::new(true);
    let report =
        check(Seats::default()).run(usher(move |booked| if is_first.take() { 2 } else { booked }));
    assert_eq!(report.verdict(), Verdict::Sampled);
    assert_says(&report, "did not come back to 1 situation");
}

#[test]
fn a_saved_failure_is_tried_often_enough_for_erratic_code() {
    let folder = tempfile::tempdir().unwrap();
    let saved = "version: 1\ncheck: old\nstart: Seats { taken: [] }\nstep: book(2)\n";
    std::fs::create_dir(folder.path().join("Seats")).unwrap();
    std::fs::write(folder.path().join("Seats/case.txt"), saved).unwrap();
    let check = Conformance::new(Seats::default()).save_failures_in(folder.path());
    assert_says(&check.run(erratic(11)), "found by the saved case");
}

#[model]
struct Tickets(bool);

#[model]
impl Tickets {
    #[action(number in 0..3)]
    fn draw(
        &mut self,
        #[picked]
        #[any]
        number: u64,
    ) -> u64 {
        self.0 ^= true;
        number
    }
}

struct Roll(u64);

impl TicketsDriver for Roll {
    fn draw(&mut self) -> u64 {
        self.0
    }

    fn observe(&mut self, _: &mut Tickets) {}
}

#[test]
fn a_pick_outside_a_sample_is_no_mismatch() {
    check(Tickets(false)).run(|_| Roll(2)).assert_holds();
    let report = check(Tickets(false)).run(|_| Roll(50));
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert_says(&report, "Nothing in the sample of `draw` explains");
}

#[test]
fn a_history_is_explained_by_internal_steps_and_by_any_pick() {
    let delivered = |count| {
        let history = History::new();
        history.record(0, PostAction::Send, || PostOutput::Send);
        history.record(0, PostAction::Count, || PostOutput::Count(count));
        history.check(Post::new(Design::Plain)).verdict()
    };
    let booked = |seat| {
        let history = History::new();
        history.record(0, SeatsAction::Book { seat: 0 }, || SeatsOutput::Book(seat));
        history.check(Seats::default()).verdict()
    };
    assert_eq!([delivered(1), booked(2)], [Verdict::Holds; 2]);
    assert_eq!([delivered(2), booked(3)], [Verdict::Broken; 2]);
}

#[model]
struct Courier {
    #[constant]
    batch: u32,
    delivered: u32,
}

#[model]
impl Courier {
    #[action]
    fn send_and_deliver(&mut self) {
        self.delivered = (self.delivered + self.batch).min(2);
    }

    #[refines(initial = [Post::new(Design::Plain)])]
    fn is_post(&self) -> Post {
        Post { delivered: self.delivered, ..Post::new(Design::Plain) }
    }
}

#[test]
fn a_step_refines_one_step_with_internal_ones_around_it_but_not_two() {
    verify(Courier { batch: 1, delivered: 0 });
    let report = Checker::new(Courier { batch: 2, delivered: 0 }).run();
    assert_eq!(report.assert_breaks("is_post").len(), 1);
}

#[model]
struct Jumps(u64);

#[model]
impl Jumps {
    #[action(by in 1..3)]
    fn jump(&mut self, #[any] by: u64) {
        self.0 = (self.0 + by) % 10;
    }
}

#[model]
struct Strides(u64, #[constant] u64);

#[model]
impl Strides {
    #[action]
    fn stride(&mut self) {
        self.0 = (self.0 + self.1) % 10;
    }

    #[refines(initial = [Jumps(0)])]
    fn jumps(&self) -> Jumps {
        Jumps(self.0)
    }
}

#[test]
fn a_step_outside_the_sample_of_an_abstract_model_is_not_blamed() {
    verify(Strides(0, 2));
    let report = Checker::new(Strides(0, 5)).run();
    assert_eq!(report.verdict_of("jumps"), Verdict::Invalid);
    assert_says(&report, "only its sample was tried");
}

#[test]
fn an_id_without_a_number_says_what_to_do() {
    let mut ids = Ids::<String>::new();
    assert_eq!((ids.number("a".into()), ids.get("a")), (0, Some(0)));
    assert_says(&panic_of(|| _ = &ids[1]), "give each new id to `Ids::number`");
}
