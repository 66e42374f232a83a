//! Relative links lead to files and headings that exist.

use crate::{docs, entries, read, root};
use std::path::Path;

/// The lines outside fenced code.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    text.lines().filter(move |line| {
        is_code ^= line.trim_start().starts_with("```");
        !is_code
    })
}

fn relative_links(text: &str) -> impl Iterator<Item = &str> {
    let targets = prose(text).flat_map(|line| line.split("](").skip(1));
    targets.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|link| !link.contains("://"))
}

/// As GitHub makes one from a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(title.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""))
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists()
        && (heading.is_empty() || prose(&read(target)).filter_map(anchor).any(|it| it == heading))
}

#[test]
fn relative_links_resolve() {
    let folders = entries("examples").chain([root().to_owned()]);
    let readmes = folders.map(|folder| folder.join("README.md")).filter(|path| path.exists());
    let mut dead = Vec::new();
    for page in docs().chain(readmes) {
        let text = read(&page);
        let links = relative_links(&text).filter(|link| !resolves(&page, link));
        dead.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(dead.is_empty(), "these links lead nowhere:\n{}", dead.join("\n"));
}

#[test]
fn a_packaged_readme_has_no_relative_link() {
    for package in ["model-cli", "model-core", "model-macros"] {
        let text = read(format!("{package}/README.md"));
        assert_eq!(relative_links(&text).next(), None, "{package} is packaged without the manual");
    }
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let text = "[a](cli.md#exit-codes) [b](gone.md)\n```\n[c](code)\n```\n[d](cli.md#gone)";
    let page = root().join("docs/locks.md");
    let dead: Vec<_> = relative_links(text).filter(|link| !resolves(&page, link)).collect();
    assert_eq!(dead, ["gone.md", "cli.md#gone"]);
}
