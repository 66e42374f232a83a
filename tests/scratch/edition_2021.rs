//! Builds `mutation/syntax.rs` again in a crate of the older edition, with stricter lints.

use std::path::Path;

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn the_copies_compile_without_a_warning_in_edition_2021() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let library = format!(
        "#![cfg(test)]\n#![forbid(unsafe_code)]\n\
         #![deny(warnings, rust_2018_idioms, unused_comparisons, unused_lifetimes)]\n\
         #[path = {:?}]\nmod syntax;\n",
        root.join("tests/mutation/syntax.rs")
    );
    let output = super::cargo_in_crate("older-edition", "2021", &library, "test");
    let text = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("test syntax::"), "{text}");
}
