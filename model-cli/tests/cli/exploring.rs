use crate::scratch::{MODEL, Scratch};
use std::path::Path;

const TESTS: &str = r#"
fn draw(name: &str) {
    let folder = std::path::PathBuf::from(std::env::var_os("MODEL_EXPLORE_DIR").unwrap());
    std::fs::write(folder.join(name), "").unwrap();
}
#[test] fn passes() { draw("passes.html") }
#[test] fn fails() { draw("fails.html"); panic!() }
"#;

#[test]
#[ignore = "builds a crate; .ci/locks runs it"]
fn explore_lists_the_files_of_this_run_even_if_a_test_fails() {
    let scratch = Scratch::new("explored");
    scratch.write(MODEL, TESTS);
    let all = scratch.run("cargo model explore").exits(1);
    let files: Vec<_> =
        all.stdout.lines().filter(|line| line.ends_with(".html")).map(Path::new).collect();
    assert!(matches!(files[..], [a, b] if a.ends_with("fails.html") && b.ends_with("passes.html")));
    assert!(
        files.iter().all(|file| file.exists() && file.starts_with(env!("CARGO_TARGET_TMPDIR")))
    );

    scratch.run("cargo model explore passes").exits(0).says("passes.html").never_says("fails.html");
    scratch.run("cargo model explore neither").exits(0).says("nothing to explore");
}
