use super::models::{
    AMPLE_TIME, Awkward, Counter, Crew, Dial, Draft, Fuse, Grid, Lift, Oven, Slides,
};
use crate::naive::Naive;
use crate::queued::Queued;
use model_core::prelude::*;

#[track_caller]
fn assert_has(chart: &str, expected: &[&str]) {
    for text in expected {
        assert!(chart.contains(text), "{text:?} is missing from:\n{chart}");
    }
}

fn boxes(chart: &str) -> usize {
    chart.lines().filter(|line| line.contains("\" as s")).count()
}

#[test]
fn the_repaired_todo_model_folds_into_three_labels() {
    let expected = r#"stateDiagram-v2
    %% model-chart v1: Queued by status
    state "saved" as s0
    state "sending" as s1
    state "failed" as s2
    [*] --> s0
    s0 --> s1 : you add or tick a todo
    s1 --> s0 : the request ends#58; Saved
    s1 --> s2 : the request ends#58; AnswerLost or RequestLost
    s2 --> s1 : you press Retry
    s0 --> [*]
"#;
    assert_eq!(Checker::new(Queued::new(3)).graph().mermaid(), expected);
}

#[test]
fn the_committed_todo_chart_is_current() {
    let graph = Checker::new(Queued::new(3)).graph();
    for path in ["docs/todo.mmd", "docs/pictures.md", "README.md"] {
        graph.keep_current(path);
        assert_has(&std::fs::read_to_string(path).unwrap(), &["s2 --> s1 : you press Retry"]);
    }
}

#[test]
fn broken_rules_and_the_shortest_path_are_marked() {
    let graph = Checker::new(Oven::default()).graph();
    assert_has(
        &graph.mermaid(),
        &[
            "state \"cold\" as s0",
            "state \"warm<br>sometimes broken#58; Nothing burns\" as s1",
            "state \"hot<br>always broken#58; Nothing burns\" as s2",
            "s0 --> s1 : you turn it up by 1 or 2<br>can break#58; It starts gently<br>▶ step 1\n",
            "s1 --> s2 : you turn it up by 1 or 2\n",
            "s2 --> [*]",
            "shortest path to a bug (1 step)#58; It starts gently",
            "class s0 marked",
            "class s1 sometimes",
            "class s2 always",
        ],
    );
    assert_has(&graph.dot(), &["start -> s0", "s2 -> end", r#"▶ step 1", color="#]);
}

#[test]
fn each_view_has_its_chart() {
    let graph = Checker::new(Oven::default()).graph();
    assert_eq!(graph.views().collect::<Vec<_>>(), ["feel", "is_lit"]);
    assert_eq!(graph.view("feel").dot(), graph.dot());
    // The step that breaks the rule is inside a label, so it has no arrow.
    let chart = graph.view("is_lit").mermaid();
    assert_has(&chart, &["\"false<br>sometimes broken#58; It starts gently\""]);
    assert_eq!((boxes(&chart), chart.contains("s0 --> s0")), (2, false));
}

#[test]
#[should_panic(expected = "Oven has no view \"fell\". Its views are: feel, is_lit")]
fn a_misspelt_view_lists_the_views() {
    let _ = Checker::new(Oven::default()).graph().view("fell");
}

#[test]
fn without_a_view_the_states_are_drawn_up_to_a_readable_size() {
    let chart = |most| Checker::new(Counter::new(99, most)).graph().mermaid();
    assert_eq!(boxes(&chart(39)), 40);
    assert_has(&chart(39), &["state \"count = 39\" as s39", "s38 --> s39 : tick"]);
    assert_eq!(boxes(&chart(40)), 1);
    assert_has(&chart(40), &["only the paths to bugs are drawn, and none was found"]);
}

#[test]
fn past_that_size_only_the_paths_to_bugs_are_drawn() {
    let chart = Checker::new(Naive::default()).graph().mermaid();
    assert_has(
        &chart,
        &[
            "more than 40 states, so only the paths to bugs are drawn.",
            "broken#58; No change is saved twice",
            "broken#58; The spinner is honest",
            "broken#58; Changes arrive in order",
        ],
    );
    assert!(boxes(&chart) <= 11, "{chart}");
}

#[test]
fn a_long_path_loses_its_middle() {
    let chart = Checker::new(Counter::new(1000, 2000)).graph().mermaid();
    assert_has(&chart, &["s6 --> s7 : … 988 more steps …", "\"count = 994\" as s7", "▶ step 1000"]);
}

#[test]
fn a_bug_just_out_of_bounds_is_drawn() {
    let chart = Checker::new(Counter::new(3, 2)).graph().mermaid();
    assert_has(&chart, &["\"count = 3<br>broken#58; The count is good\" as s3", "s2 --> s3"]);
}

#[test]
fn a_runaway_model_stops_early_and_says_so() {
    let graph = Checker::new(Counter::new(u64::MAX, u64::MAX)).max_time(AMPLE_TIME).graph();
    assert_has(&graph.mermaid(), &["The search for bugs stopped after 100,000 states."]);
    assert_has(
        &graph.html(),
        &[
            "holds the 50,000 states nearest the start, up to depth 49,999",
            "the limit of 50,000 states in a page",
        ],
    );
}

#[test]
fn the_limits_of_the_checker_are_kept() {
    let by_count = Checker::new(Grid::new(10)).max_states(6).graph().mermaid();
    assert_has(&by_count, &["Drawn from the 6 states nearest the start. The model has more."]);
    assert_eq!(boxes(&Checker::new(Counter::new(9, 9)).max_depth(3).graph().mermaid()), 4);
}

#[test]
fn a_chart_stays_within_what_mermaid_draws() {
    let small = Checker::new(Lift::new(10)).graph().mermaid();
    assert_has(&small, &["s0 --> s1 : somebody calls the lift"]);
    assert!(!small.contains("left out"));

    let dense = Checker::new(Lift::new(40)).graph();
    assert_has(&dense.dot(), &["somebody calls the lift"]);
    let dense = dense.mermaid();
    assert_eq!(dense.matches(" --> s").count(), 40 * 39 + 1);
    assert_has(&dense, &["s0 --> s1\n", "s0 --> s19 : ▶ step 1", "sentences are left out"]);

    let line = format!("{}\n", "$".repeat(200));
    let texts: Vec<_> = (0..40).map(|i| format!("box {i}\n{}", line.repeat(9))).collect();
    let wordy = Checker::new(Slides::new(&texts)).graph().mermaid();
    assert_has(&wordy, &["box 39", "boxes are cut short"]);
    for chart in [dense, wordy] {
        assert!(chart.encode_utf16().count() <= 50_000);
    }
}

#[test]
fn deadlocks_panics_and_loops_are_marked() {
    let stuck = Checker::new(Grid::new(4)).graph().mermaid();
    assert_has(&stuck, &["east<br>sometimes broken#58; The model never gets stuck"]);
    assert!(!stuck.contains("--> [*]"), "a deadlock is no end:\n{stuck}");
    let panicking = Checker::new(Fuse { left: 1 }).graph().mermaid();
    assert_has(&panicking, &["left = 0<br>sometimes broken#58; Nothing panics"]);
    let looping = Checker::new(Draft::default()).graph().mermaid();
    assert_has(&looping, &["stage = 2<br>sometimes broken#58; It is sent in the end", "▶ step 3"]);
}

#[test]
fn refinements_and_panics_in_rules_and_views_are_drawn() {
    assert_has(
        &Checker::new(Dial::default()).graph().mermaid(),
        &[
            "state \"the view panics#58; no tone\" as s1",
            "ringing<br>sometimes broken#58; Nothing panics<br>sometimes broken#58; It is in service",
            "s0 --> s1 : you dial 1\n",
            "s0 --> s2 : you dial …<br>can break#58; It heats like an oven",
        ],
    );
}

#[test]
fn every_start_is_marked_and_none_is_needed() {
    let chart = Checker::from_states([1, 2].map(|left| Fuse { left })).graph().mermaid();
    assert_has(&chart, &["[*] --> s0", "[*] --> s1"]);
    assert_has(&Checker::<Fuse>::from_states([]).graph().dot(), &["There is no initial state"]);
}

#[test]
fn symmetry_and_simulation_change_no_picture() {
    let plain = Checker::new(Crew::new()).graph();
    assert_eq!(boxes(&plain.mermaid()), 9);
    assert_eq!(Checker::new(Crew::new()).symmetry().graph().html(), plain.html());
    assert_eq!(Checker::new(Crew::new()).simulate(1, 1).graph().html(), plain.html());
}

#[test]
fn pictures_are_the_same_every_time() {
    let pictures = || {
        let graph = Checker::new(Naive::default()).graph();
        [graph.mermaid(), graph.dot(), graph.html()]
    };
    assert!(pictures() == pictures());
}

#[test]
fn the_models_text_ends_no_script() {
    let ends = |page: String| page.matches("</script").count() + page.matches("<!--").count();
    let awkward = ends(Checker::new(Awkward::new()).graph().html());
    assert_eq!(awkward, ends(Checker::new(Oven::default()).graph().html()));
}

#[test]
fn a_failing_report_mentions_the_explorer() {
    assert_has(&Checker::new(Naive::default()).run().to_string(), &["`cargo model explore`"]);
    assert!(!verify(Crew::new()).to_string().contains("cargo model explore"));
}

#[test]
fn a_page_that_was_cut_names_the_limit() {
    let checker = || Checker::new(Counter::new(u64::MAX, u64::MAX));
    let cuts = [
        (checker().max_states(7), "the limit of 7 states (max_states)"),
        (checker().max_depth(3), "the limit of 3 steps (max_depth)"),
        (checker().max_memory(100_000), "the limit of 97 KiB (max_memory)"),
    ];
    for (checker, limit) in cuts {
        assert_has(&checker.graph().html(), &[&format!("\"limit\":\"{limit}\"")]);
    }
    assert_has(&Checker::new(Oven::default()).graph().html(), &["\"cut\":null"]);
}
