//! One item in stock and two callers: a design that oversells, its repair, and real code for both.

mod atomic;
#[cfg(test)]
mod design;
#[cfg(feature = "shuttle")]
mod on_shuttle;
mod on_threads;
mod racy;
mod searched;
#[cfg(test)]
mod sequential;
#[cfg(test)]
mod theorems;

use model_core::prelude::*;

fn main() {
    let report = Checker::new(racy::Racy::new(1)).run();
    report.print();
    let trace = report.assert_breaks("no_oversell");

    println!("\nThose steps on real threads:");
    let left = on_threads::force(trace, on_threads::Stock::reserve_racy);
    println!("  check-then-decrement leaves a stock of {left}");
    let left = on_threads::force(trace, on_threads::Stock::reserve);
    println!("  compare-and-swap leaves a stock of {left}\n");

    verify(atomic::Atomic::new(1, 2)).print();

    println!("\nThe real check-then-decrement, searched with no design:");
    let report = Checker::new(searched::Searched::new(1, 2, true)).run();
    report.print();
    assert_eq!(report.assert_breaks("no_oversell").len(), trace.len());

    println!("\nThe real compare-and-swap:");
    verify(searched::Searched::new(2, 3, false)).print();

    #[cfg(feature = "shuttle")]
    in_every_schedule();
    #[cfg(not(feature = "shuttle"))]
    println!("\nTo hold the code to that design in every schedule, add `--features shuttle`.");
}

#[cfg(feature = "shuttle")]
fn in_every_schedule() {
    println!("\nCheck-then-decrement, held to that design:");
    let report = on_shuttle::check(1, 2, on_shuttle::Stock::reserve_racy);
    report.print();
    report.assert_breaks("linearizable");

    println!("\nCompare-and-swap, held to that design:");
    let report = on_shuttle::check(2, 3, on_shuttle::Stock::reserve);
    report.print();
    report.assert_holds();
}

#[test]
fn the_example_runs() {
    main();
}
