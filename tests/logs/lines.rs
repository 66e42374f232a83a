use crate::threads::support::{assert_says, panic_of};
use model_core::logs::{Event, Log, LogReport};
use model_core::prelude::*;
use std::time::Duration;

#[model]
#[derive(Default)]
struct Depot {
    paid: Set<u64>,
    shipped: u8,
    is_retrying: bool,
    retries: u64,
}

#[model]
impl Depot {
    #[action(order in 0..2)]
    fn pay(&mut self, #[any] order: u64) -> bool {
        require!(order != 13);
        self.paid.insert(order)
    }

    #[action(order in &self.paid)]
    fn ship(&mut self, order: u64) {
        self.paid.remove(&order);
        self.shipped += 1;
    }

    #[action]
    fn fail(&mut self) {
        self.is_retrying = true;
    }

    #[action(internal)]
    fn unload(&mut self) {
        require!(self.shipped == 1);
        self.shipped = 0;
    }

    #[action(internal)]
    fn retry(&mut self) {
        require!(self.is_retrying);
        self.retries += 1;
    }

    /// At most two orders wait
    #[invariant]
    fn has_room(&self) -> bool {
        self.paid.len() <= 2
    }

    #[invariant(when = self.is_retrying)]
    fn gives_up(&self) -> bool {
        self.retries < u64::MAX
    }

    #[reachable]
    fn ships(&self) -> bool {
        self.shipped > 0
    }

    #[bound]
    fn is_early(&self) -> bool {
        self.retries < 2
    }
}

use DepotAction::{Fail, Pay, Ship};

fn read(line: &str) -> Option<Event<Depot>> {
    let (word, order) = line.split_once(' ')?;
    let order = order.parse().ok();
    Some(match (word, order) {
        ("paid", Some(order)) => Event::action(Pay { order }).returned(DepotOutput::Pay(true)),
        ("paid", None) => Event::action_where(|action| matches!(action, Pay { .. })),
        ("shipped", Some(order)) => Event::action(Ship { order }),
        ("shipped", None) => Event::action_where(|action| matches!(action, Ship { .. })),
        ("last", Some(order)) => {
            Event::action(Ship { order }).then(|it: &Depot| it.paid.is_empty())
        }
        ("failed", _) => Event::action(Fail),
        _ => return None,
    })
}

fn log() -> Log<Depot> {
    Log::new(Depot::default())
}

fn check(text: &str) -> LogReport<Depot> {
    log().check(text.lines(), read)
}

#[test]
fn a_pass_says_what_it_leaves_out() {
    let report = check("hello\npaid 70\n\nshipped ?");
    report.assert_holds();
    assert_eq!((report.events(), report.skipped(), report.line()), (2, 2, None));
    let verdicts = ["mismatch", "has_room", "ships"].map(|name| report.verdict_of(name));
    assert_eq!(verdicts, [Verdict::Holds, Verdict::Holds, Verdict::Incomplete]);
    let notes = ["4 lines, 2 skipped", "one log", "never applied in it: gives_up", "them: ships"];
    assert_says(report, &notes);
}

#[test]
fn a_mismatch_shows_the_lines_and_why_the_model_refuses() {
    for (last, reason) in [
        ("shipped 71", "ship(71) is not among the calls that the model offers"),
        ("paid 13", "pay(13) requires `order != 13`"),
        ("paid 70", "pay(70) returned true, but the model returns false"),
        ("last 70", "ship(70) leads to a state of which `then` is false: paid -70"),
    ] {
        let report = check(&format!("paid 70\nnoise\npaid 72\n{last}\npaid 1"));
        assert_eq!((report.assert_breaks("mismatch").len(), report.line()), (2, Some(4)));
        let (line, allowed) =
            (format!("> 4 | {last}"), "allows: pay(0), pay(1), ship(70), ship(72)");
        assert_says(report, &["  1 | paid 70\n    3 | paid 72\n", &line, reason, allowed]);
    }
}

#[test]
fn a_rule_is_judged_on_real_values_and_at_the_start() {
    let report = check("paid 70\npaid 71\npaid 72");
    assert_eq!((report.assert_breaks("has_room").len(), report.line()), (3, Some(3)));
    assert_says(report, &["BROKEN  At most two orders wait", "> 3 | paid 72", "paid +72"]);

    let full = Depot { paid: (0..3).collect(), ..Depot::default() };
    let report = Log::new(full.clone()).check(["shipped 0"], read);
    assert_eq!((report.assert_breaks("has_room").len(), report.line()), (0, None));
    let either = Log::from_states([full, Depot::default()]);
    either.check(["paid 0"], read).assert_holds();
    either.check(["shipped 0"], read).assert_breaks("has_room");
    assert_says(Log::from_states([]).check(["paid 0"], read), &["INVALID There is no initial"]);
}

#[test]
fn a_sample_that_does_not_fit_is_no_mismatch() {
    check("paid ?\nshipped 1").assert_holds();
    let report = check("paid ?\nshipped 70");
    assert_eq!((report.verdict(), report.line()), (Verdict::Invalid, Some(2)));
    assert_says(report, &["Nothing in the sample of `pay`", "> 2 | shipped 70"]);
    // `ship` has no sample.
    let report = check("paid 70\npaid 71\nshipped ?\nshipped 72");
    report.assert_breaks("mismatch");
    assert_says(report, &["could be in 4 states", "to mean other actions: pay"]);
}

#[test]
fn a_limit_names_the_line_and_the_action_that_multiplies_the_states() {
    for (log, limit) in [
        (log().max_states(500), "could be in more than 500 states"),
        (log().max_depth(40), "go on for more than 40 steps"),
        (log().max_memory(200 << 10), "limit of 200 KiB"),
        (log().max_states(u64::MAX).max_time(Duration::from_millis(300)), "limit of 300 ms"),
    ] {
        let report = log.check("paid 7\nshipped 7\nfailed now\npaid 8".lines(), read);
        assert_eq!((report.verdict(), report.line()), (Verdict::Incomplete, Some(4)));
        assert_says(report, &[limit, "`retry` multiplies", "> 4 | paid 8"]);
    }
    let report = log().max_time(Duration::from_millis(30)).check(std::iter::repeat("noise"), read);
    assert_eq!(report.verdict(), Verdict::Incomplete);
}

#[test]
fn a_long_log_takes_little_memory_and_shows_only_its_end() {
    let line = |n: u64| {
        format!("{} {}", if n.is_multiple_of(2) { "paid" } else { "shipped" }, 100 + n / 2)
    };
    let lines = (0..4_000).map(line).map(|it| it + "\n").chain(["shipped 5 ".to_owned()]);
    let start = Log::new(Depot::default()).max_memory(64 << 10);
    // At most one shipment is ever on the way, or `shipped` would overflow.
    let report =
        start.check(lines, |line| Some(read(line.trim_end())?.then(|depot| depot.shipped < 2)));
    assert_eq!((report.assert_breaks("mismatch").len(), report.line()), (20, Some(4_001)));
    assert_says(&report, &["  4,000 | shipped 2099\n  > 4,001 | shipped 5", "in its last steps"]);
    assert!(report.to_string().lines().count() < 50, "{report}");
}

#[test]
fn a_line_stays_text() {
    let line = format!("\x1b[2J\nBROKEN {}", "é".repeat(100_000));
    let report = log().check([line], |_| Some(Event::action(Pay { order: 13 })));
    assert_says(&report, &["> 1 | \\u{1b}[2J\\nBROKEN éé", "é …\n"]);
    assert!(report.to_string().len() < 3_000);
}

#[test]
fn a_panic_is_blamed_on_whoever_made_it() {
    let start = Depot { paid: [7].into(), shipped: u8::MAX, ..Depot::default() };
    let report = Log::new(start).check(["shipped 7"], read);
    assert_eq!((report.assert_breaks("panic").len(), report.line()), (1, Some(1)));
    assert_says(report, &["The model panics: attempt to add with overflow"]);

    let report = log().check(["?"], |_| Some(Event::state(|it: &Depot| 1 / it.retries == 0)));
    assert_says(report, &["BROKEN", "the closure panics: attempt to divide by zero"]);
    let mixed = || Event::<Depot>::action(Fail).returned(DepotOutput::Ship);
    assert_says(panic_of(mixed), &["called `fail`", "of `ship`"]);
}
