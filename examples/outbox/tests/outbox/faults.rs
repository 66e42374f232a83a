//! Three mistakes, each in a copy of one function of `src/`, and the run that exposes it.

use crate::code::{Code, Ports};
use crate::driver::System;
use crate::model::{Order, Outbox};
use crate::searched::Searched;
use model_core::prelude::*;
use outbox::Error;
use outbox::relay::{claim_oldest, mark_sent, release_claims};
use outbox::shop::{insert_order, insert_outbox_row};

/// By conformance with `rule` after `steps`, and by a search of the code itself.
#[track_caller]
fn assert_caught(code: impl Code, rule: &str, steps: &[&str]) {
    let report = Conformance::new(Outbox::new(2, 2)).no_saved_failures().run(|_| System::new(code));
    report.print();
    let found: Vec<_> = report.assert_breaks(rule).actions().map(ToString::to_string).collect();
    assert_eq!(found, steps);

    let report = Checker::new(Searched::new(code, 1, 1)).run();
    report.print();
    report.assert_breaks("gets_published");
}

#[derive(Clone, Copy, Debug, State)]
struct ClaimsKept;

impl Code for ClaimsKept {
    async fn relay(self, ports: &impl Ports, id: u32) -> Result<(), Error> {
        loop {
            ports.tick().await;
            while let Some(message) = ports.transaction(|tx| claim_oldest(tx, id)).await? {
                ports.publish(message).await?;
                ports.transaction(|tx| mark_sent(tx, message)).await?;
            }
        }
    }
}

#[test]
fn claims_that_are_never_released_after_a_crash() {
    let steps = ["place(0, Done)", "start(0, Done)", "claim(0)", "crash(0)", "start(0, Done)"];
    assert_caught(ClaimsKept, "no_stale_claim", &steps);
}

#[derive(Clone, Copy, Debug, State)]
struct MarkedFirst;

impl Code for MarkedFirst {
    async fn relay(self, ports: &impl Ports, id: u32) -> Result<(), Error> {
        ports.transaction(|tx| release_claims(tx, id)).await?;
        loop {
            ports.tick().await;
            while let Some(message) = ports.transaction(|tx| claim_oldest(tx, id)).await? {
                ports.transaction(|tx| mark_sent(tx, message)).await?;
                ports.publish(message).await?;
            }
        }
    }
}

#[test]
fn marking_before_publishing() {
    let steps = ["place(0, Done)", "start(0, Done)", "claim(0)", "publish(0, Answered)"];
    assert_caught(MarkedFirst, "sent_means_published", &steps);
}

#[derive(Clone, Copy, Debug, State)]
struct TwoTransactions;

impl Code for TwoTransactions {
    async fn place(self, ports: &impl Ports, order: Order) -> Result<(), Error> {
        ports.transaction(|tx| insert_order(tx, order)).await?;
        ports.transaction(|tx| insert_outbox_row(tx, order)).await
    }
}

#[test]
fn an_order_and_its_row_in_separate_transactions() {
    assert_caught(TwoTransactions, "saved_together", &["place(0, CrashAfterCommit)"]);
}
