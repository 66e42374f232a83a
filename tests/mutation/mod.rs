//! Mutation: the variants, their limits, the report, and the code that must go on compiling.
#![deny(warnings)]

mod examples;
mod let_chains;
mod limits;
mod report;
mod rules;
mod syntax;
mod variants;

use model_core::prelude::*;

/// The report without its second column, which has the line numbers.
fn first_column(report: &impl ToString) -> String {
    let cut = |line: &str| {
        let end = line.find("tests/mutation").and_then(|at| line[..at].rfind("  "));
        line[..end.unwrap_or(line.len())].trim_end().to_owned()
    };
    report.to_string().lines().map(cut).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_says<M: Model>(report: &MutationReport<M>, words: &str) {
    assert!(first_column(report).contains(words), "expected {words:?} in:\n{report}");
}

fn panic_message(run: impl FnOnce()) -> String {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    *panic.expect_err("it should panic").downcast().unwrap()
}
