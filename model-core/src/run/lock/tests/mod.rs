mod comparing;
mod keeping;
mod text;

use super::compare::changes;
use super::contents::Lock;

/// Has every word that a model's lock can have.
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

pub(crate) fn words(old: &Lock, new: &Lock) -> Vec<String> {
    changes(old, new)
        .iter()
        .map(|change| format!("{}: {}", change.direction, change.text))
        .collect()
}
