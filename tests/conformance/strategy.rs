//! Traces inside a user's own property tests.

use super::support::*;
use model_core::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};

fn replays(trace: &Trace<Account>) -> bool {
    let steps = steps(trace);
    let steps: Vec<_> = steps.iter().map(String::as_str).collect();
    replay(trace.states().next().unwrap().clone(), &steps).is_ok()
}

proptest! {
    #![proptest_config(seeded(0, 64))]

    #[test]
    fn every_trace_is_one_that_the_model_allows(trace in accounts().walk_length(3).traces()) {
        prop_assert!(trace.len() <= 3 && replays(&trace));
    }
}

#[test]
fn proptest_shrinks_a_trace_to_the_minimum_within_the_guards() {
    for seed in 0..30 {
        let forbidden = std::cell::Cell::new(0);
        let result = TestRunner::new(seeded(seed, 256)).run(&accounts().traces(), |trace| {
            forbidden.set(forbidden.get() + u32::from(!replays(&trace)));
            let are_small = trace.actions().all(|AccountAction::Withdraw { n }| *n < 10);
            prop_assert!(are_small);
            Ok(())
        });
        let Err(TestError::Fail(_, trace)) = result else { panic!("{result:?}") };
        assert_eq!((steps(&trace), trace.last_state().balance), (vec!["withdraw(10)".into()], 0));
        assert_eq!(forbidden.get(), 0);
    }
}

#[test]
fn no_initial_state_aborts_the_property() {
    let traces = Conformance::<Account>::from_states([]).traces();
    let result = TestRunner::new(seeded(0, 1)).run(&traces, |_| Ok(()));
    assert_says(&result.unwrap_err(), "no initial state");
}

fn smallest<S: Strategy>(strategy: S, passes: impl Fn(&S::Value) -> bool) -> S::Value {
    let result = TestRunner::new(seeded(1, 256)).run(&strategy, |value| {
        prop_assert!(passes(&value));
        Ok(())
    });
    let Err(TestError::Fail(_, value)) = result else { panic!("nothing failed") };
    value
}

#[test]
fn traces_shrink_inside_proptests_combinators() {
    let traces = || check(Counter::up_to(9)).walk_length(8).traces();
    let filtered = traces().prop_filter("not empty", |trace| !trace.is_empty());
    assert_eq!(smallest(filtered, |_| false).len(), 1);

    let (trace, number) = smallest((traces(), 0..1_000_000u32), |(trace, _)| trace.len() < 2);
    assert_eq!((trace.len(), number), (2, 0));

    let several = smallest(prop::collection::vec(traces(), 3), |all| all[0].len() < 2);
    assert!(several.iter().map(Trace::len).eq([2, 0, 0]));
}
