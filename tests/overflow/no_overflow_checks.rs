//! `.ci/proofs` builds these with `overflow-checks = false`.

use model_core::prelude::*;

#[theorem]
#[ignore = "needs a build without overflow checks"]
#[should_panic(expected = "Add `overflow-checks = true` to the profile")]
fn exhaustion_is_invalid(n: u8) -> bool {
    n + 1 != n
}

#[theorem(by = lean)]
#[ignore = "needs Lean, and a build without overflow checks"]
#[should_panic(expected = "Add `overflow-checks = true` to the profile")]
fn an_overflow_that_lean_finds_cannot_be_replayed(n: u8) -> bool {
    n + 1 != n
}
