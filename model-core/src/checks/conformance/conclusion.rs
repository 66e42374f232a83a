//! Turns how a check ended into its report, and holds it to its lock.

use super::check::{Ending, Settings};
use super::coverage::Coverage;
use super::decoys::Comparison::{Partial, Whole};
use super::failure::write_failure;
use super::fault::{Counterexample, Fault, Origin};
use super::report::ConformanceReport;
use super::starts::Starts;
use super::store::Store;
use super::wording;
use crate::explore::behaviour::Behaviour;
use crate::model::code::ALL_OF_IT;
use crate::model::{Model, Verdict};
use crate::report::findings::Findings;
use crate::run::finish::Locking;
use crate::run::lock::contents::{Key, Lock, Part};
use crate::run::lock::keeper::LockName;
use crate::state::shape::Shape;

#[track_caller]
pub(super) fn conclude<M: Model>(
    starts: &Starts<M>,
    settings: &Settings,
    store: Store<M>,
    (ending, coverage): (Ending<M>, Coverage),
    lock: Option<(&LockName, Option<Behaviour>)>,
) -> ConformanceReport<M> {
    let (info, initial_states) = (&*starts.description.info, starts.inside.len());
    let fault = ending.as_ref().err().map(|found| &found.details.fault);
    let (verdict, summary) = wording::summary(fault, &coverage);
    let mut findings = Findings::new(info.name, verdict, starts.description.add);
    findings.summary = summary.to_owned();
    // A bare "differs (2 of 57 transitions)" would read as a count of the differences.
    let after = if fault.is_some() && coverage.transitions > 0 { "found after " } else { "" };
    findings.size = format!("{after}{}", wording::size(&coverage));
    let ran_through = ending.as_ref().is_ok_and(Vec::is_empty);
    findings.rows = wording::rows(info, settings, fault, ran_through, &coverage);

    let mut constants = starts.inside.first().map_or(Vec::new(), |it| it.to_value().into_fields());
    constants.retain(|field| field.is_constant);
    let page = &mut findings.body;
    wording::write_setting(page, info, initial_states, &constants);
    for (assumption, source) in &coverage.assumptions {
        page.columns(assumption, source);
    }
    let (problems, traces) = match ending.map_err(|found| *found) {
        Ok(problems) => (problems, Vec::new()),
        Err(Counterexample { trace, origin, details: failure }) => {
            page.gap();
            write_failure(page, &coverage.fields, &failure, &trace, initial_states > 1);
            if let Origin::Walk { seed } = origin {
                page.aside(format!("  found by a walk, with PROPTEST_RNG_SEED={seed}"));
            }
            if let Origin::Saved(position) = origin {
                page.aside(format!("  found by the saved case {}", store.cases[position].path));
            } else if !matches!(failure.fault, Fault::ModelPanic(_)) {
                store.save(&trace, failure.timeline.is_some(), page);
            }
            (Vec::new(), vec![trace])
        }
    };
    page.append(store.skipped);
    problems.into_iter().chain(store.unreadable).for_each(|problem| findings.add(problem));
    if coverage.actions.iter().any(|action| action.was_taken) {
        wording::write_compared(&mut findings.notes, info, &coverage);
        if traces.is_empty() {
            wording::write_untried(&mut findings.notes, info, &coverage, settings, ran_through);
            wording::write_assumed(&mut findings.notes, settings, &coverage);
        }
    }
    let is_graph_cut = coverage.choices.as_ref().map_or(!coverage.is_whole, |it| it.is_cut);
    let has_schedules_left = coverage.overlap.as_ref().is_some_and(|it| it.is_cut);
    if findings.verdict == Verdict::Sampled && (is_graph_cut || has_schedules_left) {
        let aim = if is_graph_cut { "cover every transition" } else { "try every schedule" };
        findings.notes.aside(format!(
            "To {aim}, raise `max_steps` or `max_time`, or make the model smaller."
        ));
        if !is_graph_cut {
            findings.notes.aside("A call that spins with `yield_now` has schedules without end.");
        }
    }

    // A limit only lowers the coverage of a check that passes, and its lock must see that.
    let is_finished = findings.verdict.passes();
    let locking = lock.map(|(name, behaviour)| {
        let walks = if is_finished { coverage.walks } else { settings.config.cases.into() };
        let mut contents = lock_of(starts, settings, &coverage)
            .with_effort("walks", walks)
            .with_behaviour(info, behaviour.as_ref());
        if store.folder.is_none() {
            contents = contents.with_setting("saved failures", "not run");
        }
        Locking { name, is_finished, contents }
    });
    ConformanceReport { findings, traces, coverage }.finish(locking)
}

fn lock_of<M: Model>(starts: &Starts<M>, settings: &Settings, coverage: &Coverage) -> Lock {
    let mut lock = Lock::of_model(&starts.description, &starts.inside, &settings.may_be_unused)
        .step_by_step("conformance")
        .with(Key::Search, if coverage.is_cut() { "sampled" } else { "exhaustive" })
        .with_all(Key::Overlap, settings.overlaps.then_some("pairs"))
        .with_all(Key::Compares, coverage.fields_with(Whole).chain(coverage.fields_with(Partial)))
        .with_all(Key::Partly, coverage.fields_with(Partial))
        .with_all(Key::NotCompared, coverage.fields.iter().flat_map(|field| &field.kinds_of_gap))
        .with_effort("steps in a walk", settings.walk_length as u64);
    // Where the counts depend on the code, a repair of it must not change the lock.
    let depends_on_code = coverage.choices.is_some() || Shape::of::<M>().has_real_code;
    if !depends_on_code {
        lock = lock.with(Key::Covered, coverage.covered);
    }
    if depends_on_code || settings.overlaps {
        lock = lock.with_effort("steps for covering", settings.steps);
    }
    if settings.is_async() {
        lock = lock.with_setting("max_wait", wording::paused_time(settings.max_wait));
    }
    // Its type's name is left out, so that renaming that changes nothing.
    let facts = lock.entry(Part::Driver, "impl");
    match settings.driver {
        Some(driver) => {
            facts.add(Key::Code, driver.digest);
            facts.add(Key::Form, driver.form);
        }
        None => facts.add(Key::Unguarded, ALL_OF_IT),
    }
    for &rule in &settings.may_be_broken {
        lock.add_to_rule(starts.description.info.rules[rule].label.name, Key::Breach, &["allowed"]);
    }
    lock
}
