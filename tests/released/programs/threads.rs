use crate::support::panics;
use model_core::prelude::*;
use model_core::shuttle::sync::atomic::{AtomicU8, Ordering::SeqCst};
use model_core::threads::{History, Linearizability, LinearizabilityReport, Threads, pause};
use std::time::Duration;

#[model]
struct Tickets(u8);

#[model]
impl Tickets {
    #[action]
    fn take(&mut self) -> u8 {
        self.0 += 1;
        self.0
    }

    #[action]
    fn ping(&mut self) {}
}

use TicketsAction::{Ping, Take};

#[test]
fn pausing() {
    let mut threads = Threads::new().timeout(Duration::from_secs(60));
    let thread: usize = threads.spawn(|| {
        ["a", "b", "c"].into_iter().for_each(|point| pause(point));
        7
    });
    assert_eq!((thread, threads.paused_at(thread)), (0, None));
    assert_eq!(threads.advance(thread), Some("a"));
    threads.advance_to(thread, "c");
    assert_eq!((threads.paused_at(thread), threads.is_finished(thread)), (Some("c"), false));
    assert_eq!((threads.finish(thread), threads.is_finished(thread)), (7, true));

    let mut plain: Threads = Threads::default();
    let thread = plain.spawn(|| ());
    assert_eq!(plain.advance(thread), None);
    assert!(!format!("{plain:?}").is_empty());
    pause("does nothing here");
}

#[test]
fn a_history() {
    let history = History::<Tickets>::new();
    assert!(history.is_empty() && History::<Tickets>::default().is_empty());
    history.begin(0, Take);
    history.record(1, Take, || TicketsOutput::Take(2));
    assert!(history.calls().eq([(0, Take, None), (1, Take, Some(TicketsOutput::Take(2)))]));
    let report: LinearizabilityReport<Tickets> = history.clone().check(Tickets(0));
    let ((), (), ()) = (report.assert_holds(), report.assert_no_failure(), report.print());
    assert_eq!((report.schedules(), report.failing_schedule()), (1, None));
    assert!(!format!("{report}{report:?}{history}{history:?}").is_empty());

    history.end(0, TicketsOutput::Take(2));
    let report = history.check(Tickets(0));
    assert_eq!((history.len(), report.assert_breaks("linearizable").len()), (2, 2));
    assert!(panics(|| report.assert_holds()));
}

fn run(check: Linearizability<Tickets>, is_atomic: bool) -> LinearizabilityReport<Tickets> {
    check.run(
        |start| AtomicU8::new(start.0),
        move |count, action| match action {
            Take if is_atomic => TicketsOutput::Take(count.fetch_add(1, SeqCst) + 1),
            Take => {
                let next = count.load(SeqCst) + 1;
                count.store(next, SeqCst);
                TicketsOutput::Take(next)
            }
            Ping => TicketsOutput::Ping,
        },
    )
}

#[test]
fn every_schedule() {
    let check = Linearizability::new(Tickets(0)).thread([Take]).thread(vec![Take]);
    let check = check.afterwards([Take]).max_time(Duration::from_secs(60));
    assert!(!format!("{check:?}").is_empty());
    let report = run(check.clone(), true);
    for name in ["linearizable", "deadlock", "panic"] {
        assert_eq!(report.verdict_of(name), Verdict::Holds);
    }
    assert!(report.schedules() > 1);
    assert_eq!(run(check.clone().max_schedules(1u64), true).verdict(), Verdict::Incomplete);

    let pinging = check.clone().thread([Ping]);
    assert_eq!(run(pinging.clone(), true).verdict(), Verdict::Invalid);
    run(pinging.allow_uninterrupted("ping"), true).assert_holds();

    let racy = run(check.clone(), false);
    assert!(racy.counterexample("linearizable").is_some());
    let again = run(check.replay(racy.failing_schedule().unwrap()), false);
    assert_eq!((again.verdict(), again.schedules()), (Verdict::Broken, 1));
}

/// Users paste schedules from reports into their tests.
#[test]
fn a_printed_schedule() {
    let check = Linearizability::new(Tickets(0)).thread([Take]).thread([Take]);
    let report = run(check.replay(&[1, 1, 2, 2, 1]), false);
    assert_eq!((report.verdict(), report.schedules()), (Verdict::Broken, 1));
}
