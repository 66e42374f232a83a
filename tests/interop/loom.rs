//! A history that is recorded inside `loom::model`.

use crate::models::CounterAction::{Add, Read};
use crate::models::{Counter, CounterOutput};
use loom::sync::atomic::AtomicU32;
use model_core::Verdict;
use model_core::threads::History;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[test]
fn calls_under_loom_are_checked() {
    fn is_ever_broken(add: fn(&AtomicU32)) -> bool {
        let was_broken = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&was_broken);
        loom::model(move || {
            let shared = Arc::new((AtomicU32::new(0), History::new()));
            let threads = [0, 1].map(|thread| {
                let shared = Arc::clone(&shared);
                loom::thread::spawn(move || {
                    shared.1.begin(thread, Add);
                    add(&shared.0);
                    shared.1.end(thread, CounterOutput::Add);
                })
            });
            threads.into_iter().for_each(|thread| thread.join().unwrap());
            shared.1.record(2, Read, || CounterOutput::Read(shared.0.load(SeqCst)));
            let verdict = shared.1.check(Counter::default()).verdict();
            flag.fetch_or(verdict != Verdict::Holds, SeqCst);
        });
        was_broken.load(SeqCst)
    }
    assert!(!is_ever_broken(|count| _ = count.fetch_add(1, SeqCst)));
    assert!(is_ever_broken(|count| count.store(count.load(SeqCst) + 1, SeqCst)));
}
