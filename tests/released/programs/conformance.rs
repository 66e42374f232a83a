use crate::models::*;
use crate::support::*;
use model_core::{Conformance, ConformanceReport, DrivenBy, Trace, Traces, Verdict, conform};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRunner};
use std::time::Duration;

fn check() -> Conformance<Wallet> {
    Conformance::new(EMPTY).config(walks(8, 1)).no_saved_failures()
}

#[test]
fn code_that_follows() {
    in_child("conformance::code_that_follows", &[], || {
        let report: ConformanceReport<Wallet> = conform(EMPTY, ledger);
        let counts: [u64; 3] = [report.states(), report.transitions(), report.depth()];
        assert_eq!(counts, [5, 22, 2]);
        assert_eq!([report.covered_transitions(), report.walks()], [22u64, 256]);
        assert_eq!(report.compared_fields(), vec!["balance"]);
        for name in ["capped", "mismatch", "panic"] {
            assert_eq!(report.verdict_of(name), Verdict::Holds);
        }
        assert!(report.counterexample().is_none() && panics(|| report.assert_breaks("mismatch")));
        let ((), (), ()) = (report.assert_holds(), report.assert_no_failure(), report.print());
        assert!(!report.to_string().is_empty() && !format!("{report:?}").is_empty());
        assert!(panics(|| conform(EMPTY, faulty_ledger)));
    });
}

#[test]
fn code_that_differs() {
    let report = check().run(faulty_ledger);
    assert_eq!(report.verdict(), Verdict::Broken);
    assert_eq!(steps(report.assert_breaks("mismatch")), "deposit(2) deposit(2) withdraw(3)");
    assert_eq!(report.counterexample().map(Trace::len), Some(3));
    assert!(panics(|| report.assert_no_failure()));
    assert_eq!(check().run(|_| -> Ledger { panic!() }).verdict_of("panic"), Verdict::Broken);
}

#[test]
fn settings() {
    assert!(!format!("{:?}", check().clone()).is_empty());
    let report =
        check().max_steps(0u64).walk_length(3u64).max_time(Duration::from_secs(60)).run(ledger);
    assert_eq!((report.verdict(), report.walks()), (Verdict::Sampled, 8));
    assert!(panics(|| report.assert_holds()));

    let shop = Conformance::from_states([SHOP]).config(walks(2, 1)).no_saved_failures();
    let (shop, till) = (shop.allow_broken("never_empties"), |start: &Shop| Till(start.clone()));
    assert_eq!(shop.clone().run(till).assert_breaks("no_oversell").len(), 3);
    let shop = shop.allow_broken("no_oversell");
    assert_eq!(shop.clone().run(till).verdict(), Verdict::Invalid);
    assert_eq!(shop.allow_unused("restock").run(till).compared_fields(), ["stock"]);
    assert!(panics(|| check().allow_broken("unknown")));
}

#[test]
fn a_generic_helper_can_drive() {
    fn take<M: DrivenBy<D>, D>(driver: &mut D, state: &mut M, action: &M::Action) -> M::Output {
        let output = M::drive(driver, action);
        M::observe_through(driver, state);
        output
    }
    let mut state = EMPTY;
    let output = take(&mut ledger(&EMPTY), &mut state, &WalletAction::Deposit { amount: 2 });
    assert_eq!((output, state.balance), (WalletOutput::Deposit, 2));
}

#[test]
fn traces_shrink() {
    let traces: Traces<Wallet> = check().traces();
    assert!(!format!("{traces:?}").is_empty());
    let mut runner = TestRunner::new(Config { failure_persistence: None, ..walks(64, 1) });
    let result = runner.run(&traces.clone(), |trace: Trace<Wallet>| {
        prop_assert!(trace.states().all(|wallet| wallet.balance == 0));
        Ok(())
    });
    assert!(matches!(&result, Err(TestError::Fail(_, it)) if it.len() == 1), "{result:?}");
}
