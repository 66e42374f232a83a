//! Checks the log of a real run.

use crate::driver::TestCards;
use crate::ledger::{Ledger, LedgerAction};
use checkout::queue::LEASE;
use checkout::service::Checkout;
use model_core::logs::{Event, Log, LogReport};
use model_core::prelude::*;
use std::process::Command;
use std::sync::Arc;

fn check<'a>(lines: impl IntoIterator<Item = &'a str>) -> LogReport<Ledger> {
    Log::new(Ledger::default()).check(lines, |line| {
        let fields = &serde_json::from_str::<serde_json::Value>(line).ok()?["fields"];
        let text = |name: &str| fields[name].as_str().unwrap_or_default().to_owned();
        let [order, key, job, worker] = ["order", "key", "job", "worker"].map(text);
        Some(Event::action(match fields["message"].as_str()? {
            "order placed" => LedgerAction::Place { order, key, cents: fields["cents"].as_u64()? },
            "order paid" => LedgerAction::Pay { order },
            "job pushed" => LedgerAction::Push { job, order },
            "job claimed" => LedgerAction::Claim { job, worker },
            "lease ran out" => LedgerAction::Expire { job, worker },
            "job finished" => LedgerAction::Finish { job, worker },
            _ => return None,
        }))
    })
}

#[test]
fn the_ledger_holds() {
    verify(Ledger::default());
}

#[test]
fn a_real_run_follows_it_and_a_repeated_line_does_not() {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output =
        child.args(["log::serves_three_orders", "--ignored", "--nocapture"]).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");

    let report = check(log.lines());
    report.print();
    report.assert_holds();
    assert_eq!((report.events(), report.skipped()), (17, 1));

    let mut lines: Vec<_> = log.lines().collect();
    let pushed = lines.iter().position(|line| line.contains("job pushed")).unwrap();
    lines.insert(pushed, lines[pushed]);
    let report = check(lines.clone());
    report.print();
    report.assert_breaks("mismatch");
    assert_eq!(report.line(), Some(pushed + 2));
    assert!(report.to_string().contains(&format!("> {} | {}", pushed + 2, lines[pushed])));
}

/// With a retry, webhooks that come twice, and a worker that is too slow.
#[tokio::test(start_paused = true)]
#[ignore = "the test above runs it in a process of its own, and reads its log"]
async fn serves_three_orders() {
    tracing_subscriber::fmt().json().with_writer(std::io::stderr).init();
    tracing::info!("starting");
    let service = Checkout::start(Arc::new(TestCards));
    let buy = async |key, cents| {
        service.place(key, "Declined", cents).await.unwrap_err();
        let order = service.place(key, "Good", cents).await.unwrap();
        tokio::try_join!(service.on_paid(order), service.on_paid(order)).unwrap();
    };
    tokio::join!(buy("cart-81", 1_999), buy("cart-82", 45_000), buy("cart-83", 250));
    let slow = service.queue.claim("slow").await.unwrap();
    tokio::time::sleep(LEASE * 2).await;
    service.queue.finish(slow.id, "slow").await.unwrap_err();
    while let Some(job) = service.queue.claim("quick").await {
        service.queue.finish(job.id, "quick").await.unwrap();
    }
}
