use crate::models::*;
use crate::support::*;
use model_core::{Checker, Description, DrivenBy, Graph, Model, MutationReport, ReplayError};
use model_core::{Conformance, Report, State, Trace, Verdict, replay, verify};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::time::Duration;

#[test]
fn a_report_that_holds() {
    let report: Report<Wallet> = verify(EMPTY);
    let counts: [u64; 3] = [report.states(), report.transitions(), report.depth()];
    assert_eq!(counts, [5, 22, 2]);
    assert_eq!(report.verdict(), Verdict::Holds);
    for name in ["capped", "deadlock", "panic"] {
        assert_eq!(report.verdict_of(name), Verdict::Holds);
        assert!(report.counterexample(name).is_none());
    }
    let ((), (), ()) = (report.assert_holds(), report.assert_no_failure(), report.print());
    assert!(!report.to_string().is_empty() && !format!("{report:?}").is_empty());
    assert!(panics(|| report.assert_breaks("capped")) && panics(|| report.verdict_of("unknown")));
}

#[test]
fn a_report_that_is_broken() {
    let report = Checker::new(SHOP).run();
    assert_eq!(report.verdict(), Verdict::Broken);
    let lengths = ["never_empties", "no_oversell", "deadlock"];
    assert_eq!(lengths.map(|name| report.assert_breaks(name).len()), [2, 3, 3]);
    assert!(report.assert_breaks("gets_full").loop_start().is_some());
    assert!(panics(|| report.assert_holds()) && panics(|| report.assert_no_failure()));
    assert!(panics(|| verify(SHOP)));

    let trace: Trace<Shop> = report.counterexample("no_oversell").unwrap().clone();
    assert!(trace.actions().clone().rev().eq([&ShopAction::Sell; 3]));
    assert!(trace.states().clone().rev().map(|shop| shop.stock).eq([-1, 0, 1, 2]));
    assert_eq!((trace.last_state().stock, trace.loop_start(), trace.is_empty()), (-1, None, false));
    assert!(!trace.to_string().is_empty() && !format!("{trace:?}").is_empty());

    let overflow = Checker::new(Counter(u64::MAX - 1)).run();
    let trace = overflow.assert_breaks("panic");
    assert_eq!((trace.len(), trace.states().count()), (2, 2));
}

#[test]
fn verdicts() {
    use Verdict::*;
    let all = [Holds, Sampled, Broken, Invalid, Incomplete];
    assert_eq!(HashSet::from(all).len(), 5);
    assert_eq!(all.map(|it| it.to_string()).join(" "), "holds sampled broken invalid incomplete");
    assert_eq!(format!("{:?}", Holds.clone()), "Holds");
}

#[test]
fn settings() {
    let endless = Checker::new(Counter(0));
    assert!(!format!("{endless:?}").is_empty());
    assert_eq!(endless.clone().max_states(100u64).run().states(), 100);
    assert_eq!(endless.clone().max_depth(7u64).run().depth(), 7);
    let limited = [
        endless.clone().max_states(100),
        endless.clone().max_depth(7),
        endless.clone().max_time(Duration::from_millis(1)),
        endless.clone().max_memory(1u64 << 20),
    ];
    assert_eq!(limited.map(|check| check.run().verdict()), [Verdict::Incomplete; 4]);

    let sampled = endless.simulate(2u64, 3u64).seed(1u64).run();
    sampled.assert_no_failure();
    assert!(sampled.verdict() == Verdict::Sampled && panics(|| sampled.assert_holds()));
    Checker::new(SHOP).simulate(2, 9).run().assert_breaks("no_oversell");

    assert_eq!(Checker::new(Upload::new(2)).run().verdict(), Verdict::Invalid);
    assert_eq!(upload().run().verdict(), Verdict::Holds);
    assert!(panics(|| upload().allow_unused("unknown")));
    assert_eq!(Checker::from_states(Vec::<Wallet>::new()).run().verdict(), Verdict::Invalid);
    assert_eq!(Checker::from_states((0..5).map(|balance| Wallet { balance })).run().depth(), 0);
    assert_eq!((verify(pool()).states(), Checker::new(pool()).symmetry().run().states()), (16, 5));
}

#[test]
fn induction() {
    let up_to = |most| Checker::new(EMPTY).inductive((0..=most).map(|balance| Wallet { balance }));
    assert_eq!([up_to(9).verdict(), up_to(2).verdict()], [Verdict::Holds, Verdict::Invalid]);
    let report: Report<Shop> = Checker::new(SHOP).inductive([Shop { stock: 0, ..SHOP }, SHOP]);
    assert_eq!(report.assert_breaks("no_oversell").len(), 1);
}

#[test]
fn mutation() {
    let report: MutationReport<Upload> = upload().mutate();
    let ((), ()) = (report.assert_holds(), report.print());
    assert_eq!([report.verdict(), report.verdict_of("fits")], [Verdict::Holds; 2]);
    let variants: Vec<&str> = report.variants_breaking("fits");
    assert!(variants.contains(&r#"bug!("overrun")"#), "{variants:?}");
    assert_eq!(report.counterexample("fits").map(Trace::len), Some(6));
    let unmutated: &Report<Upload> = report.unmutated();
    assert_eq!(unmutated.states(), 5);
    assert!(!report.to_string().is_empty() && !format!("{report:?}").is_empty());

    let without_rules = Checker::new(pool()).mutate();
    assert!(without_rules.verdict() == Verdict::Invalid && panics(|| without_rules.assert_holds()));
}

#[test]
fn replaying() {
    let trace = replay(EMPTY, &["deposit(2)", " withdraw( 1 )"]).unwrap();
    assert_eq!((&*steps(&trace), trace.last_state().balance), ("deposit(2) withdraw(1)", 1));
    assert!(replay(EMPTY, &[]).unwrap().is_empty());

    let error: ReplayError = replay(EMPTY, &["deposit(2)", "deposit(9)"]).unwrap_err();
    assert_eq!(error.step(), 2usize);
    assert_eq!(error.clone(), error);
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(!boxed.to_string().is_empty() && !format!("{boxed:?}").is_empty());
}

#[test]
fn itf() {
    let text: String = replay(Upload::new(2), &["send", "deliver(Saved)"]).unwrap().itf();
    let trace: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(trace["params"], json!(["parts"]));
    assert_eq!(trace["states"][0]["mbt::actionTaken"], "init");
    let last = &trace["states"][2];
    assert_eq!(last["mbt::actionTaken"], "deliver");
    assert_eq!(last["mbt::nondetPicks"]["fate"]["value"]["tag"], "Saved");
    assert_eq!(last["saved"], json!({ "#bigint": "1" }));
    assert_eq!(last["#meta"]["returned"], "1");
}

#[test]
fn graphs() {
    let graph: Graph = upload().graph().clone();
    assert_eq!(graph.views().collect::<Vec<&'static str>>(), ["status", "progress"]);
    let texts: [String; 4] = [graph.mermaid(), graph.dot(), graph.html(), format!("{graph:?}")];
    assert!(texts.iter().all(|text| !text.is_empty()));
    assert_eq!(graph.view("status").mermaid(), graph.mermaid());
    assert_ne!(graph.view("progress").dot(), graph.dot());
    assert!(panics(|| graph.view("unknown")));
}

#[derive(Clone, State)]
struct Jug(u8);

#[derive(Clone, Debug, PartialEq, State)]
enum Move {
    Fill { litres: u8 },
    Empty,
}

impl Model for Jug {
    type Action = Move;
    type Output = u8;

    fn describe() -> Description<Self> {
        Description::new("Jug")
            .action("fill", "{litres} litres go in")
            .action("empty", "it is emptied")
            .invariant("not_one", "It never holds one litre", |jug: &Self| jug.0 != 1)
            .step("moves", "Each step shows", |jug: &Self, next: &Self, _: &Move| jug.0 != next.0)
            .reachable("four", "It can hold four", |jug: &Self| jug.0 == 4)
            .terminal("full", |jug: &Self| jug.0 == 6)
            .bound("small", "It holds up to six", |jug: &Self| jug.0 <= 6)
    }

    fn actions(&self) -> Vec<Move> {
        let fills = [2, 3].map(|litres| Move::Fill { litres });
        let all = fills.into_iter().chain((self.0 > 0).then_some(Move::Empty));
        all.filter(|_| self.0 != 6).collect()
    }

    fn apply(&mut self, action: &Move) -> u8 {
        self.0 = if let Move::Fill { litres } = action { self.0 + litres } else { 0 };
        self.0
    }
}

impl DrivenBy<Box<Jug>> for Jug {
    fn drive(driver: &mut Box<Jug>, action: &Move) -> u8 {
        driver.apply(action)
    }

    fn observe_through(driver: &mut Box<Jug>, state: &mut Self) {
        state.0 = driver.0;
    }
}

#[test]
fn a_model_by_hand() {
    assert_eq!(verify(Jug(0)).states(), 6);
    assert_eq!(Checker::new(Jug(1)).run().assert_breaks("not_one").len(), 0);
    assert_eq!(replay(Jug(0), &["fill(2)", "empty", "fill(3)"]).unwrap().last_state().0, 3);
    assert!(!format!("{:?}", Jug::describe()).is_empty());
    let check = Conformance::new(Jug(0)).config(walks(4, 1)).no_saved_failures();
    check.run(|start| Box::new(start.clone())).assert_holds();
}
