//! Charts that users commit.

use super::Graph;
use super::chart::{Drawing, draw, mermaid, released_mermaid, title_comment};
use crate::explore::budget::Stop;
use crate::report::words::{printable, shortened};
use crate::run::console::tell;
use crate::run::{env, files};
use std::fs;
use std::path::Path;

pub(super) fn keep_current(graph: &Graph, path: &Path) -> Result<(), String> {
    let (name, file) = (path.display(), files::crate_root().join(path));
    if graph.survey.extent.is_late || matches!(graph.survey.summary.stop, Some(Stop::Time(_))) {
        return Err(format!(
            "{name} was left alone: a time limit cut the graph short, so its chart would differ from \
             run to run. Raise `Checker::max_time`, or set `Checker::max_states`"
        ));
    }
    let (old, new) = old_and_new(graph, path, mermaid)?;
    let problem = match old.map(|old| first_difference(&old, &new)) {
        Some(None) => return Ok(()),
        Some(Some(difference)) => format!("is out of date:\n{difference}"),
        None => "does not exist.".to_owned(),
    };
    if env::is_ci() {
        // An update of this library must not fail the build of a model that has not changed.
        let (old, released) = old_and_new(graph, path, released_mermaid)?;
        if old.is_some_and(|old| first_difference(&old, &released).is_none()) {
            return Ok(());
        }
        return Err(format!(
            "{name} {problem}\nRun this test without the CI variable, and commit the file."
        ));
    }
    let cannot_write = |error| format!("cannot write {name}: {error}");
    // Another test may have put its chart in the same Markdown file meanwhile.
    let _lock = files::lock(file.parent().unwrap_or(&file)).map_err(cannot_write)?;
    let (_, new) = old_and_new(graph, path, mermaid)?;
    let has_crlf = fs::read_to_string(&file).is_ok_and(|text| text.contains("\r\n"));
    let new = if has_crlf { new.replace('\n', "\r\n") } else { new };
    files::write_text(&file, &new).map_err(cannot_write)?;
    tell(&format!("Updated {name}; commit it."));
    Ok(())
}

/// The text that the file has, and that it should have.
fn old_and_new(
    graph: &Graph,
    path: &Path,
    mermaid: fn(Drawing) -> String,
) -> Result<(Option<String>, String), String> {
    let (name, file) = (path.display(), files::crate_root().join(path));
    let old = files::read_text(&file).map_err(|error| format!("cannot read {name}: {error}"))?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let new = match &*extension {
        "mmd" | "mermaid" => mermaid(draw(&graph.survey, graph.view)),
        "dot" | "gv" => graph.dot(),
        "html" => graph.html(),
        "md" => {
            let drawing = draw(&graph.survey, graph.view);
            let document = old.as_deref().unwrap_or_default();
            with_chart(document, &title_comment(&drawing), &mermaid(drawing))
                .ok_or_else(|| format!("a `mermaid` block in {name} is never closed; close it"))?
        }
        _ => return Err(format!("{name} must end in .mmd, .md, .dot, .gv or .html")),
    };
    Ok((old, new))
}

/// Blank lines, and the spaces around a line, are no difference.
fn first_difference(old: &str, new: &str) -> Option<String> {
    let lines = |text| str::lines(text).map(str::trim).filter(|line| !line.is_empty());
    let (mut old, mut new) = (lines(old), lines(new));
    let show = |line: Option<&str>| printable(&shortened(line.unwrap_or("(nothing more)"), 200));
    loop {
        match (old.next(), new.next()) {
            (None, None) => return None,
            (old, new) if old == new => {}
            (old, new) => {
                return Some(format!("  it has:    {}\n  should be: {}", show(old), show(new)));
            }
        }
    }
}

/// Puts `chart` in each `mermaid` block that has the line `title`, or else in a new one at the end.
///
/// `None` if a block has no end, since all that follows it would be lost.
fn with_chart(document: &str, title: &str, chart: &str) -> Option<String> {
    let (mut text, mut is_placed) = (String::new(), false);
    let mut lines = document.split_inclusive('\n');
    while let Some(opening) = lines.next() {
        text.push_str(opening);
        let Some(margin) = opening.trim_end().strip_suffix("```mermaid") else { continue };
        if !margin.trim().is_empty() {
            continue;
        }
        let mut block = Vec::new();
        let closing = loop {
            match lines.next()? {
                line if line.trim() == "```" => break line,
                line if line.trim_start().starts_with("```") => return None,
                line => block.push(line),
            }
        };
        if block.iter().any(|line| line.trim() == title) {
            is_placed = true;
            text.extend(chart.split_inclusive('\n').flat_map(|line| [margin, line]));
        } else {
            text.extend(block);
        }
        text.push_str(closing);
    }
    if !is_placed {
        while !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        text.push_str(&format!("```mermaid\n{chart}```\n"));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::with_chart;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const PIECES: [&str; 8] =
        ["prose\n", "```mermaid\n", "  ```mermaid\n", "```\n", "```rust\n", "%% T\n", "\n", "``"];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn damaged_markdown_settles_or_is_refused(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12),
        ) {
            let document = pieces.concat();
            if let Some(once) = with_chart(&document, "%% T", "%% T\nnew\n") {
                prop_assert!(once.contains("new\n"));
                prop_assert_eq!(once.matches("```rust").count(), document.matches("```rust").count());
                prop_assert_eq!(with_chart(&once, "%% T", "%% T\nnew\n"), Some(once));
            }
        }
    }
}
