use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
pub fn panic_of<T>(run: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).err().expect("it should panic");
    *payload.downcast::<String>().expect("the message is formatted")
}

#[track_caller]
pub fn assert_says(text: impl Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
