mod comparing;
mod keeping;
mod text;
mod version_2;

use super::compare::changes;
use super::contents::Lock;

/// Has every word that a model's lock of version 1 can have.
const SAMPLE: &str = "\
# What this check checks. `cargo model accept` writes it; its owner reviews it.
model-lock 1

check Shop
  kind: mutation
  search: exhaustive
  constant: limit = 2
  initial states: 1
  start: Shop { limit: 2 }
  starts digest: 00000000000000aa
  states: 12
  transitions: 20

invariant safe
  sentence: Stock is safe
  reason: It costs money.
  owner: @shop
  code: 00000000000000bb
  helper: floor = 00000000000000cc
  unguarded: MIN
  must catch: no_dedupe
  broken by: take: guard dropped

bound small
  code: 00000000000000dd

terminal done
  code: 00000000000000ee

fairness arrives
  fair: strong

action take
  fair: weak
  unused: allowed
  code: 00000000000000ff
  transitions: 19

end
";

/// The same, with every word that version 2 adds.
fn sample_2() -> String {
    let check = "digested: the whole graph\n  behaviour: 0000000000000011\n  field: limit = 0000000000000022";
    let additions = [
        ("search: exhaustive", "overflow checks: off"),
        ("limit = 2", "type: Kind = Big, Small\n  type: Shop = limit"),
        ("transitions: 20", &format!("{check}\n  not compared: orders[_].jobs")),
        ("0bb", "form: 0000000000000033"),
        ("unguarded: MIN", "value: MIN = 0"),
        ("fair: weak", "result: opaque"),
        ("0ff", "form: 0000000000000044"),
        ("transitions: 19", "results: 0000000000000055\n  steps: 0000000000000066"),
    ];
    let add =
        |text: String, (line, new): &(&str, &str)| text.replace(line, &format!("{line}\n  {new}"));
    additions.iter().fold(SAMPLE.replace("model-lock 1", "model-lock 2"), add)
}

pub(crate) fn words(old: &Lock, new: &Lock) -> Vec<String> {
    changes(old, new)
        .iter()
        .map(|change| format!("{}: {}", change.direction, change.text))
        .collect()
}
