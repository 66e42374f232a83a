//! Committed charts and `MODEL_EXPLORE_DIR`. Both depend on the environment, so these tests run
//! the ones in [`child`] in a process of their own.

use super::models::Oven;
use model_core::prelude::*;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

mod child {
    use crate::pictures::models::{Crew, Oven, Slides};
    use model_core::prelude::*;

    #[test]
    #[ignore = "another test runs it"]
    fn keeps_a_chart() {
        if let Some(path) = std::env::var_os("CHART") {
            Checker::new(Oven::default()).graph().keep_current(path);
        }
    }

    #[test]
    #[ignore = "another test runs it"]
    fn keeps_a_view() {
        if let (Some(path), Ok(view)) = (std::env::var_os("CHART"), std::env::var("VIEW")) {
            let graph = Checker::new(Oven::default()).graph();
            graph.view(&view).keep_current(path);
        }
    }

    #[test]
    #[ignore = "another test runs it"]
    fn keeps_markdown_text() {
        if let Some(path) = std::env::var_os("CHART") {
            Checker::new(Slides::new(&["`a`\nb".to_owned()])).graph().keep_current(path);
        }
    }

    #[test]
    #[ignore = "another test runs it"]
    fn checks_twice() {
        verify(Crew::new());
        Checker::new(Crew::new()).symmetry().run().assert_holds();
    }

    #[test]
    #[ignore = "another test runs it"]
    #[should_panic(expected = "Nothing burns")]
    fn checks_and_fails() {
        verify(Oven::default());
    }
}

/// Fails with what the child printed.
fn run(filter: &str, variables: &[(&str, &Path)]) -> Result<(), String> {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--ignored", &format!("pictures::files::child::{filter}")]).env_remove("CI");
    let output = child.envs(variables.iter().copied()).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stdout).unwrap()) }
}

fn keep(path: &Path) -> Result<(), String> {
    run("keeps_a_chart", &[("CHART", path)])
}

fn keep_on_ci(path: &Path) -> Result<(), String> {
    run("keeps_a_chart", &[("CHART", path), ("CI", Path::new("true"))])
}

fn graph() -> Graph {
    Checker::new(Oven::default()).graph()
}

#[test]
fn a_stale_chart_is_rewritten_but_fails_on_ci() {
    let folder = tempfile::tempdir().unwrap();
    for (name, current) in [("a.mmd", graph().mermaid()), ("new/a.dot", graph().dot())] {
        let path = folder.path().join(name);
        assert!(keep_on_ci(&path).unwrap_err().contains("does not exist"));
        keep(&path).unwrap();
        keep_on_ci(&path).unwrap();

        let stale = current.replace("cold", "cool");
        fs::write(&path, &stale).unwrap();
        let failure = keep_on_ci(&path).unwrap_err();
        assert!(failure.contains("cool") && failure.contains("commit the file"), "{failure}");
        assert_eq!(fs::read_to_string(&path).unwrap(), stale);
        keep(&path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), current);

        fs::write(&path, format!("\u{feff}{}\r\n", current.replace('\n', "\r\n"))).unwrap();
        keep_on_ci(&path).unwrap();
    }
}

#[test]
fn in_markdown_only_the_charts_own_block_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("README.md");
    let before = "# Oven\n\n```mermaid\ngraph LR\n```\n";
    fs::write(&path, before).unwrap();
    keep(&path).unwrap();
    let current = format!("{before}\n```mermaid\n{}```\n", graph().mermaid());
    assert_eq!(fs::read_to_string(&path).unwrap(), current);

    fs::write(&path, current.replace("cold", "cool") + "The end.\n").unwrap();
    keep(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), current.clone() + "The end.\n");

    fs::write(&path, current.replace("cold", "cool").replace('\n', "\r\n")).unwrap();
    keep(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), current.replace('\n', "\r\n"));

    let unclosed = current.trim_end_matches("```\n").to_owned() + "The end.\n";
    fs::write(&path, &unclosed).unwrap();
    assert!(keep(&path).unwrap_err().contains("never closed"));
    assert_eq!(fs::read_to_string(&path).unwrap(), unclosed);
}

#[test]
fn a_chart_as_the_release_spelled_it_passes_on_ci_and_is_repaired_elsewhere() {
    let released = "stateDiagram-v2
    %% model-chart v1: Slides by text
    state \"#96;a#96;<br>b\" as s0
    [*] --> s0
    s0 --> [*]
";
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("a.mmd", released.into()), ("a.md", format!("```mermaid\n{released}```\n"))]
    {
        let path = folder.path().join(name);
        let keep = |ci| run("keeps_markdown_text", &[("CHART", &path), ("CI", Path::new(ci))]);
        fs::write(&path, text.replace("<br>b", "<br>c")).unwrap();
        assert!(keep("true").unwrap_err().contains("is out of date"));
        fs::write(&path, &text).unwrap();
        keep("true").unwrap();
        keep("false").unwrap();
        let repaired = text.replace("<br>", "\n    ");
        assert_eq!(fs::read_to_string(&path).unwrap(), repaired);
    }
}

#[test]
fn processes_that_share_a_markdown_file_lose_no_chart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("README.md");
    // So much to read that the edits overlap.
    fs::write(&path, "Prose.\n".repeat(100_000)).unwrap();
    let (graph, other_path) = (graph(), folder.path().join("./README.md"));

    std::thread::scope(|scope| {
        for (view, path) in graph.views().zip([&path, &other_path]) {
            let variables = [("CHART", path.as_path()), ("VIEW", Path::new(view))];
            scope.spawn(move || run("keeps_a_view", &variables).unwrap());
        }
    });
    assert_eq!(fs::read_to_string(&path).unwrap().matches("%% model-chart").count(), 2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[should_panic(expected = "chart.png must end in .mmd, .md, .dot, .gv or .html")]
fn an_unknown_format_is_refused() {
    graph().keep_current("chart.png");
}

#[test]
#[should_panic(expected = "a time limit cut the graph short")]
fn a_chart_that_depends_on_the_clock_is_refused() {
    let graph = Checker::new(Oven::default()).max_time(Duration::ZERO).graph();
    graph.keep_current(tempfile::tempdir().unwrap().path().join("a.mmd"));
}

#[test]
fn every_check_writes_its_pictures_under_a_name_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let export = || {
        run("checks", &[("MODEL_EXPLORE_DIR", folder.path())]).unwrap();
        let entries = fs::read_dir(folder.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    };
    let names = export();
    assert_eq!(export(), names, "a second run replaces the first");

    let ends = |start: &str| -> Vec<_> {
        let start = format!("tools-pictures_files_child_{start}-");
        names.iter().filter_map(|name| Some(&name.strip_prefix(&start)?[8..])).collect()
    };
    let twice = ["-2.dot", "-2.html", "-2.mmd", ".dot", ".html", ".mmd"];
    assert_eq!(ends("checks_twice-Crew"), twice);
    let by_view = [".2-is_lit.dot", ".2-is_lit.mmd", ".dot", ".html", ".mmd"];
    assert_eq!(ends("checks_and_fails-Oven"), by_view);
    assert_eq!(fs::read_to_string(folder.path().join(&names[4])).unwrap(), graph().mermaid());
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let failure = run("checks_twice", &[("MODEL_EXPLORE_DIR", file.path())]).unwrap_err();
    assert!(failure.contains("Set MODEL_EXPLORE_DIR to a writable folder"), "{failure}");
}
