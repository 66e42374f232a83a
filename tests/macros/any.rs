//! `#[any]`: the domain is only the search's sample.

use model_core::prelude::*;
use model_core::threads::History;

#[model]
#[derive(Default)]
struct Till {
    last: (i64, String, u8),
}

#[model]
impl Till {
    #[action(amount in 1..3, note in [String::new()], lane in 0..2)]
    fn pay(&mut self, #[any] amount: i64, #[any] note: String, lane: u8) -> i64 {
        require!(amount != 13);
        self.last = (amount, note, lane);
        amount
    }
}

#[test]
fn the_search_takes_only_the_sample() {
    assert_eq!(verify(Till::default()).states(), 5);
}

#[test]
fn replay_reads_any_number_or_string_that_passes_the_guards() {
    let note = "a, \"b\"\n\u{7}é\\";
    let trace = replay(Till::default(), &[&format!("pay(-900, {note:?}, 1)")]).unwrap();
    assert_eq!(trace.last_state().last, (-900, note.to_owned(), 1));
    let error = |step| replay(Till::default(), &[step]).unwrap_err().to_string();
    assert!(error(r#"pay(13, "", 0)"#).contains("it requires `amount != 13`"));
    assert!(error(r#"pay(7, "", 2)"#).contains("is not enabled"));
    assert!(error(r#"pay(seven, "", 0)"#).contains("is not enabled"));
}

#[test]
fn a_recorded_call_may_have_any_value_that_passes_the_guards() {
    let verdict = |amount, lane| {
        let history = History::new();
        let pay = TillAction::Pay { amount, note: "tip".into(), lane };
        history.record(0, pay, || TillOutput::Pay(amount));
        history.check(Till::default()).verdict()
    };
    assert_eq!(
        [verdict(70, 1), verdict(13, 1), verdict(70, 2)],
        [Verdict::Holds, Verdict::Broken, Verdict::Broken]
    );
}
