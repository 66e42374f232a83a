//! An async driver in a crate that lacks the feature.

use super::assert_says;

const LIBRARY: &str = "
use model_core::prelude::*;
#[model] pub struct Lamp(bool);
#[model] impl Lamp { #[action] fn switch(&mut self) { self.0 ^= true; } }
#[model(driver)] impl LampDriver for () {
    async fn switch(&mut self) {}
    async fn observe(&mut self, _: &mut Lamp) {}
}";

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn one_error_names_the_feature() {
    let output = super::cargo_in_crate("without-tokio", "2024", LIBRARY, "build");
    let text = String::from_utf8_lossy(&output.stderr);
    assert_says(&text, &[r#"give model-core `features = ["tokio"]`"#, "due to 1 previous error"]);
}
