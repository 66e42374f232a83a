//! What Graphviz, Mermaid and a browser make of the pictures.

use super::cluster::{Election, Relay, Retry};
use super::models::{
    AMPLE_TIME, AWKWARD, Awkward, AwkwardValue, Counter, Crew, Dial, Draft, Fuse, Grid, Lift, Oven,
    Slides,
};
use super::t_commit::TCommit;
use crate::naive::Naive;
use crate::queued::Queued;
use model_core::net::Network;
use model_core::prelude::*;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Kept after the test, so that the pages and screenshots can be looked at.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Each graph, with text that its chart must show.
fn samples() -> Vec<(&'static str, Graph, Vec<String>)> {
    let awkward = Checker::new(Awkward::new()).graph();
    let labels = AWKWARD.iter().flat_map(|text| text.lines()).map(str::to_owned);
    let sentences = AWKWARD[1..].iter().map(|text| format!("go: \"on\" --> </script> {text:?}"));
    let rule = "always broken: 規則: \"never\" --> </script>".to_owned();
    let values = AWKWARD.map(|text| format!("0 = {text:?}"));
    let one = |text: &str| vec![text.to_owned()];
    vec![
        ("blank", awkward.view("blank"), one("bell\\u{7}\\u{0}")),
        ("awkward", awkward, labels.chain(sentences).chain([rule]).collect()),
        ("values", Checker::new(AwkwardValue(AWKWARD[0])).graph(), values.into()),
        ("queued", Checker::new(Queued::new(3)).graph(), one("the request ends: Saved")),
        ("naive", Checker::new(Naive::default()).graph(), one("applied = [2, 0, 0]")),
        ("oven", Checker::new(Oven::default()).graph(), one("sometimes broken: Nothing burns")),
        ("empty", Checker::<Fuse>::from_states([]).graph(), one("There is no initial state")),
    ]
}

fn drawn_text(json: &Value) -> Vec<&str> {
    match json {
        Value::Object(op) if op.get("op") == Some(&json!("T")) => {
            vec![op["text"].as_str().unwrap()]
        }
        Value::Object(fields) => fields.values().flat_map(drawn_text).collect(),
        Value::Array(items) => items.iter().flat_map(drawn_text).collect(),
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_the_text_as_it_is() {
    for (name, graph, expected) in samples() {
        let path = folder("graphviz").join(format!("{name}.dot"));
        fs::write(&path, graph.dot()).unwrap();
        let render = |format| {
            let output = Command::new("dot").arg(format).arg(&path).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stderr), "", "in {name}");
            assert!(output.status.success());
            output.stdout
        };
        fs::write(path.with_extension("svg"), render("-Tsvg")).unwrap();
        let drawn = drawn_text(&serde_json::from_slice(&render("-Tjson")).unwrap()).join(" ");
        for text in expected {
            assert!(drawn.contains(&text), "{name} lacks {text:?}: {drawn}");
        }
    }
}

fn run_script(script: &str, folder: &Path) {
    let script = Path::new("tests/pictures/browser").join(script);
    let output = Command::new("node").arg(script).env("PICTURES", folder).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    println!("{out}{errors}");
    assert!(output.status.success());
}

/// No text here is both in a box and on an arrow, where one could hide a loss in the other.
fn markdown_samples() -> Vec<(&'static str, Graph, Vec<String>)> {
    const MORE: [&str; 21] = [
        "a_*a_*",
        "`code`",
        "_a_",
        "# heading",
        "+ item",
        "2) second",
        "---",
        "> quote",
        "    indented",
        "[text](target)",
        "[name]: target",
        "https://example.invalid",
        "me@example.invalid",
        "a\\.b",
        "fab:fa-car",
        "$$$$ and $$",
        "</div>*out*",
        "one *\ntwo*",
        "*x* direction\nLR",
        "*gap*\n\n===",
        "_\nstate x as y\n%% z",
    ];
    let sample = |name, texts: &[&str], ending| {
        let texts: Vec<_> = texts.iter().map(|text| format!("{text}{ending}")).collect();
        let sentences = ["`next` is *pressed*, for $$1$$", "b_*b_* fa:fa-clock"].map(str::to_owned);
        (name, Checker::new(Slides::new(&texts)).graph(), [texts, sentences.into()].concat())
    };
    // Mermaid 11 reads more into a text that has several lines.
    vec![
        sample("boxes", &AWKWARD, ""),
        sample("tall-boxes", &AWKWARD, "\nend"),
        sample("markdown", &MORE, ""),
        sample("tall-markdown", &MORE, "\nend"),
    ]
}

/// Each with its name, and with text that it must show.
fn sequence_diagrams() -> Vec<Value> {
    let election = Checker::new(Election::new(Network::unordered())).run();
    let election = election.assert_breaks("one_leader").sequence_diagram();
    let retry = Checker::new(Retry::new()).run().assert_breaks("is_charged").sequence_diagram();
    let long = Checker::new(Counter::new(3_000, 3_000)).run();
    let more = ["wrap: it", "x@{ shape }", "style a:#1;", "classDef a:#1;", "a->>b: c", "end", ""];
    let texts = [&AWKWARD[..], &more].concat();
    let shown: Vec<_> = texts.iter().map(|text| text.replace('\n', "\\n")).collect();
    // A text is also a lane's title, so each arrow is known by its number.
    let arrows = (2..).zip(&shown[..shown.len() - 1]).map(|(step, text)| format!("{step}. {text}"));
    let awkward: Vec<_> = arrows.chain(shown.clone()).collect();
    vec![
        json!(["election", election, ["node 2", "Vote { term: 1 } arrives", "(still in flight)"]]),
        json!(["retry", retry, ["again and again", "\"charge\" is lost"]]),
        json!(["long", long.assert_breaks("good").sequence_diagram(), ["3000. tick"]]),
        json!(["relay", Relay::trace(&texts).sequence_diagram(), awkward]),
    ]
}

#[test]
#[ignore = "needs Node, Chromium and Mermaid"]
fn mermaid_draws_the_text_as_it_is() {
    let chart = |(name, graph, expected): (_, Graph, _)| json!([name, graph.mermaid(), expected]);
    let rule = "broken: It stays below `floor` 19, *always*".to_owned();
    let dense = ("dense", Checker::new(Lift::new(20)).graph(), vec![rule, "left out".to_owned()]);
    let samples = samples().into_iter().chain(markdown_samples()).chain([dense]);
    let charts: Value = samples.map(chart).chain(sequence_diagrams()).collect();
    let folder = folder("mermaid");
    fs::write(folder.join("charts.json"), charts.to_string()).unwrap();
    run_script("mermaid.js", &folder);
}

#[test]
#[ignore = "needs Node and Chromium"]
fn the_explorer_works_in_a_browser() {
    let folder = folder("explorer");
    let others = [
        ("draft", Checker::new(Draft::default()).graph()),
        ("dial", Checker::new(Dial::default()).graph()),
        ("commit", Checker::new(TCommit::new(3)).graph()),
        ("election", Checker::new(Election::new(Network::unordered())).graph()),
        ("repeating", Checker::new(Election::new(Network::repeating())).graph()),
        ("retry", Checker::new(Retry::new()).graph()),
        ("crew", Checker::new(Crew::new()).graph()),
        ("fuse", Checker::from_states([2, 1].map(|left| Fuse { left })).graph()),
        ("bounded", Checker::new(Counter::new(9, 1)).graph()),
        ("shallow", Checker::new(Counter::new(9, 9)).max_depth(1).graph()),
        ("grid", Checker::new(Grid::new(250)).max_time(AMPLE_TIME).graph()),
    ];
    for (name, graph) in samples().into_iter().map(|(name, graph, _)| (name, graph)).chain(others) {
        fs::write(folder.join(format!("{name}.html")), graph.html()).unwrap();
    }
    fs::write(folder.join("awkward.json"), json!(AWKWARD).to_string()).unwrap();
    let election = Checker::new(Election::new(Network::unordered())).run();
    let diagram = election.assert_breaks("one_leader").sequence_diagram();
    fs::write(folder.join("election.mmd"), diagram).unwrap();
    run_script("explorer.js", &folder);
}
