//! The phases of a check, and how they share its time.

use super::choices::Choices;
use super::coverage::Coverage;
use super::driver::Make;
use super::fault::{Counterexample, Cut, Error, Failed, Fault, Origin};
use super::graph::Graph;
use super::journal::Journal;
use super::observer::Observer;
#[cfg(feature = "tokio")]
use super::overlap;
use super::plumbing::DriverInfo;
use super::problems::{cut_problem, vacuities};
use super::starts::Starts;
use super::store::SavedCase;
use crate::explore::budget::{Budget, Limits};
use crate::explore::judge::Judge;
use crate::explore::outcome::{Cause, Flaw, PanicSite, Subject};
use crate::explore::repeat::{nothing_shared, real_code_flaws, test_real_code};
use crate::explore::runs::{Case, ModelFault, ModelPanic, Runs};
use crate::model::info::ModelInfo;
use crate::model::trace::Trace;
use crate::model::{Model, real_code};
use crate::report::claims::origin;
use crate::report::flaws::flaw_problem;
use crate::report::problem::Problem;
use crate::state::Codec;
use proptest::prelude::RngExt;
use proptest::test_runner::{Config, RngSeed, TestRng, TestRunner};
use std::time::Duration;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    /// For covering the graph.
    pub steps: u64,
    pub walk_length: usize,
    pub config: Config,
    /// The positions of the actions that need never be enabled.
    pub may_be_unused: Vec<usize>,
    /// The positions of the rules that the model may break.
    pub may_be_broken: Vec<usize>,
    pub max_wait: Duration,
    pub overlaps: bool,
    pub driver: Option<DriverInfo>,
}

impl Settings {
    pub fn is_async(&self) -> bool {
        self.driver.is_some_and(|driver| driver.is_async)
    }
}

/// The first failure, or else the reasons why the check proves nothing, of which there may be none.
pub(super) type Ending<M> = Result<Vec<Problem>, Box<Counterexample<M>>>;

pub(super) type Phase<M> = Result<(), Error<Counterexample<M>>>;

/// What every phase works with.
pub(super) struct Context<'a, M: Model> {
    pub runs: &'a Runs<'a, M>,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    pub make: Make<'a, M>,
    pub saved: &'a [SavedCase<M>],
    pub journal: Journal<'a, M>,
}

/// A way to choose the runs: from the model's graph, or as the code's choices lead.
pub(super) trait Phases<M: Model> {
    /// Gets ready to cover, within the limits of `budget`.
    fn list(&mut self, _budget: Budget) -> Phase<M> {
        Ok(())
    }

    fn try_saved(&mut self, case: &Case<M>, origin: Origin) -> Phase<M>;

    /// Called again after the walks, for what they have found.
    fn cover(&mut self, budget: Budget) -> Phase<M>;

    /// `taken` counts the steps of each action in all walks.
    fn walk(&mut self, taken: &mut [u64], rng: &mut TestRng, origin: Origin) -> Phase<M>;

    fn has_checked_step(&self) -> bool;
}

pub(super) fn check<'a, M: Model>(
    starts: &Starts<M>,
    context: &'a Context<'a, M>,
) -> (Ending<M>, Coverage) {
    let (info, mut coverage) = (&*starts.description.info, Coverage::default());
    if let Some(ending) = ending_at_start(starts, context.settings) {
        return (ending, coverage);
    }
    let mut observer = Observer::new(info, &starts.inside[0]);
    let result = run_all(context, &mut observer, &mut coverage);
    let _budget = context.budget.for_retracing();
    let tested = test_real_code::<M>(&[]).map_err(|limit| Cut { stop: limit.into(), rule: None });
    let result = result.and_then(|()| tested.map_err(|cut| Error::Cut(cut.into())));
    coverage.assumptions = real_code::assumptions();
    (coverage.fields, coverage.actions) = (observer.decoys.fields(), observer.actions);
    let ending = match (nothing_shared(), result) {
        (Err(flaw), _) => Ok(vec![flaw_problem(info, &flaw)]),
        (_, Ok(())) => {
            let mut problems =
                vacuities(info, context.settings, &coverage, observer.has_seen_change);
            problems.extend(real_code_flaws().iter().map(|flaw| flaw_problem(info, flaw)));
            Ok(problems)
        }
        (_, Err(Error::Undecided(problem))) => Ok(vec![*problem]),
        (_, Err(Error::Cut(cut))) => Ok(vec![cut_problem(info, *cut)]),
        (_, Err(Error::Failed(found))) => Err(found),
    };
    (ending, coverage)
}

fn ending_at_start<M: Model>(starts: &Starts<M>, settings: &Settings) -> Option<Ending<M>> {
    let (runs, info) = (starts.runs(), &starts.description.info);
    let problem = if let Some(stop) = starts.stop {
        cut_problem(info, Cut { stop, rule: None })
    } else if let Some(failed) =
        starts.outside.iter().find_map(|start| panic_in_bound(&runs, start))
    {
        return Some(Err(Counterexample::of(failed, Origin::Graph).into()));
    } else if runs.starts.is_empty() {
        flaw_problem(info, &Flaw::NoInitialState { are_out_of_bounds: !starts.outside.is_empty() })
    } else {
        pick_in_a_part(info).or_else(|| obstacle(settings))?
    };
    Some(Ok(vec![problem]))
}

/// A driver is given a part's whole action, so it would be told what the code is to pick.
fn pick_in_a_part(info: &ModelInfo) -> Option<Problem> {
    let mut called = info.actions.iter().filter(|it| it.is_of_a_part() && !it.is_internal);
    let (label, picked) = called.find_map(|it| Some((&it.label, it.picked.first()?)))?;
    let headline =
        format!("`{}` is an action of a part, and has a #[picked] parameter", label.name);
    Some(Problem::invalid(headline).at(origin(label)).lines([
        format!(
            "The driver is given a part's whole action, so the code could not pick `{picked}`."
        ),
        "Write this action on the outer model, or take `#[picked]` off.".to_owned(),
    ]))
}

/// Why this driver can't be run as asked.
fn obstacle(settings: &Settings) -> Option<Problem> {
    #[cfg(feature = "tokio")]
    if settings.is_async() {
        return super::on_tokio::obstacle();
    }
    settings.overlaps.then(|| {
        Problem::invalid("No call could be interrupted, since the driver is not async")
            .line("Put `#[model(driver)]` on its `impl` block, and make its methods `async fn`.")
    })
}

/// No run begins in a state whose bound panics, so no run would report it.
fn panic_in_bound<M: Model>(runs: &Runs<'_, M>, start: &M) -> Option<Failed<M>> {
    let mut judge = Judge::new(runs.description);
    let bound = judge.check_bounds(start)?;
    match judge.ledger.cause_of(Subject::Panic)? {
        Cause::Panic { site, panic } if *site == PanicSite::Rule(bound) => {
            let trace = Trace::new(runs.description.info.clone(), start.clone());
            Some(Failed { case: Case { start: 0, trace }, fault: Fault::ModelPanic(panic.clone()) })
        }
        _ => None,
    }
}

/// The run of a model's panic is not shrunk, so it does not matter which start it has.
pub(super) fn blame_model<M: Model>(info: &ModelInfo, fault: ModelFault<M>) -> Error<Failed<M>> {
    match fault {
        ModelFault::Panic(ModelPanic { trace, panic }) => Error::Failed(Box::new(Failed {
            case: Case { start: 0, trace },
            fault: Fault::ModelPanic(panic),
        })),
        ModelFault::Flaw(flaw) => flaw_problem(info, &flaw).into(),
    }
}

fn run_all<'a, M: Model>(
    context: &'a Context<'a, M>,
    observer: &mut Observer<M>,
    coverage: &mut Coverage,
) -> Phase<M> {
    if M::LEAVES_CHOICES {
        let mut choices = Choices::new(context, observer);
        let result = run_phases(context, &mut choices, coverage);
        choices.describe(coverage);
        #[cfg(feature = "tokio")]
        if result.is_ok() && context.settings.overlaps {
            let (places, follower) = choices.into_places();
            return overlap::check(context, follower, places, coverage);
        }
        result
    } else {
        let mut graph = Graph::new(context, observer);
        let result = run_phases(context, &mut graph, coverage);
        graph.describe(coverage);
        #[cfg(feature = "tokio")]
        if result.is_ok() && context.settings.overlaps {
            let (places, follower) = graph.into_places()?;
            return overlap::check(context, follower, places, coverage);
        }
        result
    }
}

fn run_phases<M: Model>(
    context: &Context<'_, M>,
    phases: &mut dyn Phases<M>,
    coverage: &mut Coverage,
) -> Phase<M> {
    let (clock, limits) = (context.budget.restarted(), *context.budget.limits());
    // Covering takes each listed step again, and keeps a run beside the graph.
    let share = Limits { time: limits.time / 2, memory: limits.memory / 2, ..limits };
    phases.list(clock.continued_with(share))?;
    for (position, saved) in context.saved.iter().enumerate() {
        coverage.saved_cases += 1;
        let _budget = clock.for_retracing();
        phases.try_saved(&saved.case, Origin::Saved(position))?;
    }
    // A limit only makes the check a sample, unless it left no step checked.
    let go_on = |phases: &dyn Phases<M>, phase| match phase {
        Err(Error::Cut(_)) if phases.has_checked_step() => Ok(()),
        phase => phase,
    };
    let covered = phases.cover(clock.continued());
    go_on(phases, covered)?;
    let clock = next_phase(&clock);
    let walked = walk(context.settings, phases, clock.continued(), &mut coverage.walks);
    go_on(phases, walked)?;
    let covered = phases.cover(clock.continued());
    go_on(phases, covered)
}

/// It gets the time limit, less half of what has been used. So all phases take less than twice that.
pub(super) fn next_phase(clock: &Budget) -> Budget {
    let limits = *clock.limits();
    clock.restarted_with(Limits { time: limits.time.saturating_sub(clock.elapsed() / 2), ..limits })
}

fn walk<M: Model>(
    settings: &Settings,
    phases: &mut dyn Phases<M>,
    budget: Budget,
    walks: &mut u64,
) -> Phase<M> {
    let mut config = settings.config.clone();
    // A drawn seed is fixed at once, so that a report can name it.
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        _ => TestRunner::new(config.clone()).rng().random(),
    };
    config.rng_seed = RngSeed::Fixed(seed);
    let mut budget = budget.allowing(config.cases.into(), "walk");
    let (mut random, mut taken) = (TestRunner::new(config), vec![0; M::Action::VARIANT_COUNT]);
    while budget.spend(1) {
        let walked = phases.walk(&mut taken, random.rng(), Origin::Walk { seed });
        *walks += u64::from(!matches!(walked, Err(Error::Cut(_))));
        walked?;
    }
    Ok(())
}
