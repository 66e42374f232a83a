//! Models made of other models, helpers, and `#[always_reachable]`.

#[path = "../search/child.rs"]
mod child;
mod driven;
mod helpers;
mod places;
mod plant;
mod symmetry;
mod twins;
mod unchecked;

#[track_caller]
fn assert_says(text: &impl ToString, wanted: &[&str]) {
    let text = text.to_string();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for wanted in wanted {
        assert!(words.contains(wanted), "expected {wanted:?} in:\n{text}");
    }
}
