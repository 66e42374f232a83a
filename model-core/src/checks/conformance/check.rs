//! The phases of a check.

use super::decoys::{Comparison, FieldReport};
use super::driver::Make;
use super::fault::{Counterexample, Error, Failed, Fault, Origin};
use super::minimize::minimize;
use super::runner::{ActionReport, Runner};
use super::starts::Starts;
use super::transitions::Transitions;
use super::walk::walk;
use crate::explore::budget::Budget;
use crate::explore::judge::Judge;
use crate::explore::outcome::{Cause, Flaw, PanicSite, Subject};
use crate::explore::repeat::{REPEATS, nothing_shared, repeat_trace};
use crate::explore::runs::{Case, ModelPanic, Runs};
use crate::model::Model;
use crate::model::trace::Trace;
use crate::report::flaws::flaw_problem;
use crate::report::problem::Problem;
use crate::state::Codec;
use proptest::prelude::RngExt;
use proptest::test_runner::{Config, RngSeed, TestRunner};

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
}

/// How much of the model the code was held to.
#[derive(Default)]
pub(super) struct Coverage {
    /// The size of the graph, as far as it was listed.
    pub states: u64,
    pub transitions: u64,
    pub depth: u64,
    pub is_listed_whole: bool,
    /// The listed transitions that the code took, each after a shortest way to it.
    pub covered: u64,
    /// Whether that is every transition, from every initial state.
    pub is_whole: bool,
    pub walks: u64,
    pub saved_cases: u64,
    pub fields: Vec<FieldReport>,
    pub actions: Vec<ActionReport>,
}

impl Coverage {
    pub fn fields_with(&self, comparison: Comparison) -> impl Iterator<Item = &'static str> {
        self.fields.iter().filter(move |it| it.comparison == comparison).map(|field| field.name)
    }
}

pub(super) type Found<M> = (Counterexample, Origin, Trace<M>);

/// The first failure, or else the reasons why the check proves nothing, of which there may be none.
pub(super) type Ending<M> = Result<Vec<Problem>, Box<Found<M>>>;

/// Each of listing, covering, walking and shrinking has the budget's time to itself.
pub(super) fn check<'a, M: Model>(
    starts: &'a Starts<M>,
    settings: &'a Settings,
    budget: &'a Budget,
    saved: &[Case<M>],
    make: Make<'a, M>,
) -> (Ending<M>, Coverage) {
    let runs = &starts.runs();
    if let Some(panic) = starts.outside.iter().find_map(|start| panic_in_bound(runs, start)) {
        return (Err(model_panic(panic, Origin::Graph)), Coverage::default());
    } else if runs.starts.is_empty() {
        let flaw = Flaw::NoInitialState { are_out_of_bounds: !starts.outside.is_empty() };
        return (Ok(vec![flaw_problem(&runs.description.info, &flaw)]), Coverage::default());
    }
    let runner = Runner::new(runs, make, &settings.may_be_broken);
    let mut phases = Phases { runs, settings, budget, runner, coverage: Coverage::default() };
    let ending = match phases.run_all(saved) {
        Ok(()) => Ok(phases.vacuities()),
        Err(Error::Invalid(problem)) => Ok(vec![*problem]),
        Err(Error::Failed(found)) => Err(found),
    };
    let ending = match nothing_shared() {
        Ok(()) => ending,
        Err(flaw) => Ok(vec![flaw_problem(&runs.description.info, &flaw)]),
    };
    let Phases { runner, coverage, .. } = phases;
    (ending, Coverage { fields: runner.decoys.fields(), actions: runner.actions, ..coverage })
}

/// No run begins in a state whose bound panics, so no run would report it.
fn panic_in_bound<M: Model>(runs: &Runs<'_, M>, start: &M) -> Option<ModelPanic<M>> {
    let mut judge = Judge::new(runs.description);
    let bound = judge.check_bounds(start)?;
    match judge.ledger.cause_of(Subject::Panic)? {
        Cause::Panic { site, panic } if *site == PanicSite::Rule(bound) => {
            let trace = Trace::new(runs.description.info.clone(), start.clone());
            Some(ModelPanic { trace, panic: panic.clone() })
        }
        _ => None,
    }
}

fn model_panic<M: Model>(
    ModelPanic { trace, panic }: ModelPanic<M>,
    origin: Origin,
) -> Box<Found<M>> {
    let (fault, is_shortest) = (Fault::ModelPanic(panic), origin == Origin::Graph);
    Box::new((Counterexample { fault, is_shortest, is_repeatable: true }, origin, trace))
}

struct Phases<'a, 'b, M: Model> {
    runs: &'a Runs<'a, M>,
    settings: &'a Settings,
    budget: &'a Budget,
    runner: Runner<'b, M>,
    coverage: Coverage,
}

type Phase<M> = Result<(), Error<Found<M>>>;

impl<M: Model> Phases<'_, '_, M> {
    fn run_all(&mut self, saved: &[Case<M>]) -> Phase<M> {
        let mut graph = Transitions::new(self.runs);
        let listed =
            graph.list(self.budget.restarted().allowing(self.settings.steps, "transition"));
        graph.states().for_each(|state| self.runner.decoys.learn(state));
        self.coverage.states = graph.states().len() as u64;
        self.coverage.transitions = graph.listed.len() as u64;
        self.coverage.depth = graph.depth() as u64;
        self.coverage.is_listed_whole =
            listed.map_err(|panic| Error::Failed(model_panic(*panic, Origin::Graph)))?;
        for (position, case) in saved.iter().enumerate() {
            self.coverage.saved_cases += 1;
            self.try_case(case, Origin::Saved(position))?;
        }
        self.cover(&graph)?;
        self.walk()
    }

    fn try_case(&mut self, case: &Case<M>, origin: Origin) -> Phase<M> {
        let failed: Failed<M> = match self.runner.run(case) {
            Ok(()) => return Ok(()),
            Err(Error::Invalid(problem)) => return Err(Error::Invalid(problem)),
            Err(Error::Failed(failed)) => *failed,
        };
        // The code is blamed only if the model repeats itself.
        if let Err(flaw) = repeat_trace(&failed.case.trace, REPEATS) {
            return Err(Error::Invalid(flaw_problem(&case.trace.info, &flaw).into()));
        }
        let (config, budget) = (&self.settings.config, self.budget.restarted());
        let (counterexample, trace) = minimize(self.runs, &mut self.runner, failed, config, budget);
        Err(Error::Failed(Box::new((counterexample, origin, trace))))
    }

    fn cover(&mut self, graph: &Transitions<'_, M>) -> Phase<M> {
        let mut budget = self.budget.restarted().allowing(self.settings.steps, "step");
        for node in 0..graph.start_count() {
            if !budget.spend(1) {
                return Ok(());
            }
            self.try_case(&graph.path_to(node), Origin::Graph)?;
        }
        for (node, action) in &graph.listed {
            let mut case = graph.path_to(*node);
            let taken = case.take(action.clone());
            taken.map_err(|panic| Error::Failed(model_panic(*panic, Origin::Graph)))?;
            if !budget.spend(case.trace.len()) {
                return Ok(());
            }
            self.try_case(&case, Origin::Graph)?;
            self.coverage.covered += 1;
        }
        self.coverage.is_whole = self.coverage.is_listed_whole;
        Ok(())
    }

    fn walk(&mut self) -> Phase<M> {
        let mut config = self.settings.config.clone();
        // A drawn seed is fixed at once, so that a report can name it.
        let seed = match config.rng_seed {
            RngSeed::Fixed(seed) => seed,
            _ => TestRunner::new(config.clone()).rng().random(),
        };
        config.rng_seed = RngSeed::Fixed(seed);
        let mut budget = self.budget.restarted().allowing(config.cases.into(), "walk");
        let (mut random, origin) = (TestRunner::new(config), Origin::Walk { seed });
        let mut taken = vec![0; M::Action::VARIANT_COUNT];
        while budget.spend(1) {
            let (case, panic) =
                walk(self.runs, self.settings.walk_length, &mut taken, random.rng());
            self.coverage.walks += 1;
            self.try_case(&case, origin)?;
            if let Some(panic) = panic {
                return Err(Error::Failed(model_panic(*panic, origin)));
            }
        }
        Ok(())
    }

    /// The ways in which a check that found nothing could not have found anything.
    fn vacuities(&self) -> Vec<Problem> {
        let actions = &self.runner.actions;
        if !actions.iter().any(|action| action.was_taken) {
            let cure = "Look at the guards and the initial state, and at `max_steps` and proptest's `cases`.";
            return vec![Problem::invalid("The code never took a step").line(cure)];
        }
        let mut problems = Vec::new();
        if !self.runner.has_seen_change && !actions.iter().any(|action| action.returned_a_value) {
            problems.push(Problem::invalid("The driver compares nothing").lines([
                "No action returned a value, and `observe` never showed a change that a step made.",
                "Code that does nothing would pass. Overwrite the fields that the real system can show.",
            ]));
        }
        for (kind, action) in actions.iter().enumerate() {
            let is_excused = action.was_taken || self.settings.may_be_unused.contains(&kind);
            if self.coverage.is_whole && !is_excused {
                problems.push(flaw_problem(&self.runs.description.info, &Flaw::NeverEnabled(kind)));
            }
        }
        problems
    }
}
