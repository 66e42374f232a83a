//! Tests that build a crate of their own. That is slow, so `.ci/scratch` runs them.

mod edition_2021;
mod every_layer;
mod recipe;
mod user_crate;

#[track_caller]
fn assert_says(printed: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(printed.contains(phrase), "{phrase:?} is not in:\n{printed}");
    }
}
