use crate::threads::support::assert_says;
use model_core::logs::{Log, LogReport};
use model_core::prelude::*;
use serde_json::{Value, json};

const FROM_QUINT: &str = include_str!("bank.itf.json");

#[derive(Clone, PartialEq, State)]
enum Status {
    Open,
    Frozen(String),
}

#[derive(Clone, State)]
struct Payment {
    to_account: String,
    amount: i64,
}

/// `bank.qnt`, without its count of steps.
#[model]
struct Bank {
    balances: Map<String, i64>,
    seen_ids: Set<usize>,
    last: (String, i64),
    queue: Vec<Payment>,
    status: Status,
}

#[model]
impl Bank {
    #[action(account in self.balances.keys(), amount in [1])]
    fn send_money(&mut self, account: String, #[any] amount: i64) {
        require!(self.status == Status::Open);
        self.seen_ids.insert(self.seen_ids.len() * 7);
        self.queue.push(Payment { to_account: account, amount });
    }

    #[action(internal)]
    fn book(&mut self) {
        require!(!self.queue.is_empty());
        let Payment { to_account, amount } = self.queue.remove(0);
        *self.balances.get_mut(&to_account).unwrap() += amount;
        self.last = (to_account, amount);
    }

    #[action]
    fn toggle(&mut self) {
        let is_open = self.status == Status::Open;
        self.status = if is_open { Status::Frozen("audit".into()) } else { Status::Open };
    }

    #[invariant]
    fn has_no_large_debt(&self) -> bool {
        self.balances.values().all(|&balance| balance > -5_000)
    }
}

fn start() -> Bank {
    Bank {
        balances: ["ann", "bob"].map(|name| (name.to_owned(), 0)).into(),
        seen_ids: Set::new(),
        last: (String::new(), 0),
        queue: Vec::new(),
        status: Status::Open,
    }
}

fn check(text: &str) -> LogReport<Bank> {
    Log::new(start()).check_itf(text)
}

fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> LogReport<Bank> {
    let mut trace = serde_json::from_str(text).unwrap();
    edit(&mut trace);
    check(&trace.to_string())
}

/// Takes a variable out of the trace.
fn remove(trace: &mut Value, name: &str) {
    trace["vars"].as_array_mut().unwrap().retain(|it| it != name);
    for state in trace["states"].as_array_mut().unwrap() {
        state.as_object_mut().unwrap().remove(name);
    }
}

fn exported(steps: &[&str]) -> String {
    replay(start(), steps).unwrap().itf()
}

#[test]
fn a_trace_from_quint_is_followed_with_its_own_picks() {
    let report = check(FROM_QUINT);
    report.assert_holds();
    assert_says(report, &["10 states", "no field: mbt::actionTaken, mbt::nondetPicks, steps"]);
    check(&format!("\u{feff}\r\n{}\r\n\r\n", FROM_QUINT.replace(',', ",\r\n"))).assert_holds();
    check(&FROM_QUINT.replace("\"queue\"", "\"main::bank::queue\"")).assert_holds();

    let report = edited(FROM_QUINT, |trace| remove(trace, "queue"));
    report.assert_holds();
    assert_says(report, &["fields that are no variable: queue"]);
    let report = edited(FROM_QUINT, |trace| remove(trace, "mbt::nondetPicks"));
    assert_says(report, &["INVALID Nothing in the sample of `send_money`"]);
}

/// Apalache has written integers both ways, and has two spellings of "nothing".
#[test]
fn the_forms_that_apalache_writes_are_read() {
    let trace = json!({
        "#meta": { "format": "ITF", "varTypes": { "seenIds": "Set(Int)" } },
        "params": ["Accounts"],
        "vars": ["status", "seenIds", "all"],
        "states": [
            { "#meta": { "index": 0 }, "Accounts": { "#set": ["ann_OF_NAME"] },
              "status": { "tag": "Open", "value": { "tag": "UNIT" } }, "seenIds": { "#set": [] },
              "all": { "#unserializable": "Nat" } },
            { "status": { "tag": "Open", "value": "U_OF_UNIT" }, "seenIds": { "#set": [0] },
              "all": { "#bigint": "-57896044618658097711785492504343953926634992332820282019728792" } },
            { "status": "Open", "seenIds": { "#set": [{ "#bigint": "7" }, 0] }, "all": { "#map": [] } },
            { "status": { "tag": "Frozen", "value": "audit" }, "seenIds": { "#set": [0, 7] }, "all": [] },
        ],
        "loop": 2,
    });
    check(&trace.to_string()).assert_holds();
    let report = edited(&trace.to_string(), |trace| trace["loop"] = json!(0));
    assert_eq!((report.verdict(), report.line()), (Verdict::Invalid, Some(1)));
    assert_says(report, &["> states[0], to which \"loop\" leads back"]);
}

#[test]
fn a_state_follows_by_at_most_one_step_besides_internal_ones() {
    let text = exported(&["send_money(\"bob\", 50)", "book", "toggle", "toggle"]);
    let without =
        |index| edited(&text, |it| drop(it["states"].as_array_mut().unwrap().remove(index)));
    without(2).assert_holds();
    without(3).assert_holds();
    without(0).assert_breaks("mismatch");

    let report = edited(&text, |trace| trace["states"][3]["balances"]["#map"][1][1] = json!(51));
    assert_eq!((report.assert_breaks("mismatch").len(), report.line()), (2, Some(4)));
    let nearest = "after toggle\n      balances is {\"ann\": 0, \"bob\": 50}, but the trace has";
    assert_says(report, &["explains state 4", "> states[3]", nearest]);

    let report = check(&exported(&["send_money(\"bob\", -5000)", "book"]));
    assert_eq!((report.assert_breaks("has_no_large_debt").len(), report.line()), (2, Some(3)));
}

#[test]
fn anything_else_is_refused_with_the_place_and_the_cause() {
    let refused = |report: LogReport<Bank>, parts: &[&str]| {
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert_says(report, parts);
    };
    refused(check("{\n \"vars\": [,"), &["no JSON", "line 2 column 11"]);
    refused(check(&"[".repeat(100_000)), &["no JSON", "recursion limit"]);
    refused(check("[]"), &["no ITF at the top", "must be an object"]);
    refused(check("{\"vars\": []}"), &["It has no \"states\""]);
    refused(check("{\"vars\": [], \"states\": []}"), &["at `states`", "at least one state"]);
    refused(check("{\"vars\": [\"x\"], \"states\": [{\"x\": 1}]}"), &["has: x", "has: balances"]);
    let with = |pointer: &str, value: Value| {
        edited(FROM_QUINT, |trace| *trace.pointer_mut(pointer).unwrap() = value)
    };
    refused(with("/vars/1", json!(5)), &["at `vars[1]`", "a name"]);
    refused(with("/states/2", json!({})), &["at `states[2]`", "no value for \"balances\""]);
    for (value, place, cause) in [
        (json!(null), "queue`", "no null"),
        (json!([{ "amount": 1.5 }]), "queue[0].amount`", "an integer"),
        (json!({ "#bigint": "1e3" }), "queue.#bigint`", "decimal digits"),
        (json!({ "#set": 1 }), "queue.#set`", "an array"),
        (json!({ "#set": [], "x": 1 }), "queue`", "no other key"),
        (json!({ "#bag": [] }), "queue.#bag`", "ITF has only"),
        (json!({ "#map": [[1]] }), "queue.#map[0]`", "a key and a value"),
        (json!({ "#map": [[1, 1], [{ "#bigint": "1" }, 2]] }), "queue.#map`", "the key 1 twice"),
        (json!([{ "#unserializable": "Nat" }]), "queue`", "\"Nat\""),
    ] {
        refused(with("/states/1/queue", value), &[&format!("`states[1].{place}"), cause]);
    }
    refused(edited(FROM_QUINT, |trace| trace["loop"] = json!(10)), &["`loop`", "from 0 to 9"]);
    let twice =
        FROM_QUINT.replace("\"queue\"", "\"a::queue\"").replace("\"steps\"", "\"b::queue\"");
    refused(check(&twice), &["could be the field `queue`", "a::queue, b::queue"]);
    let report = Log::new(start()).max_memory(10_000).check_itf(FROM_QUINT);
    assert_eq!(report.verdict(), Verdict::Incomplete);
}
