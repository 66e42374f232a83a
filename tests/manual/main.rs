//! Keeps the manual true where its doctests cannot.

mod layers;
mod links;
mod outputs;

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(file: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(file)).unwrap().replace("\r\n", "\n")
}

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> {
    root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn docs() -> impl Iterator<Item = PathBuf> {
    entries("docs").filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

#[test]
fn every_page_is_compiled_and_listed_in_the_readme() {
    let (doctests, readme) = (read("tests/manual/lib.rs"), read("README.md"));
    assert!(docs().count() > 0);
    for page in docs() {
        let page = format!("docs/{}", page.file_name().unwrap().display());
        assert!(doctests.contains(&page), "add {page} to tests/manual/lib.rs");
        assert!(readme.contains(&format!("]({page}) |")), "add {page} to the README's table");
    }
}
