//! The phases of a check.

use super::decoys::{Comparison, FieldReport};
use super::driver::Make;
use super::fault::{Counterexample, Cut, Error, Failed, Fault, Origin};
use super::minimize::minimize;
use super::runner::{ActionReport, Runner};
use super::starts::Starts;
use super::transitions::Transitions;
use super::walk::walk;
use super::wording::cut_problem;
use crate::explore::budget::{Budget, Limits};
use crate::explore::judge::Judge;
use crate::explore::outcome::{Cause, Flaw, PanicSite, Subject};
use crate::explore::repeat::{REPEATS, next_sample, nothing_shared, repeat_trace};
use crate::explore::runs::{Case, ModelFault, ModelPanic, Runs};
use crate::model::Model;
use crate::model::info::RuleInfo;
use crate::model::interrupt::Interrupt;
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

    /// Whether the code could break the rule through something that is compared. In doubt, it could.
    pub fn can_break(&self, rule: &RuleInfo) -> bool {
        let may_be_compared = |field: &FieldReport| match field.comparison {
            Comparison::Whole | Comparison::Partial => true,
            Comparison::Unchanging => !field.is_constant,
            Comparison::Never => false,
        };
        // A name that is no field is reached through `Deref`, which could read any.
        let is_field = |name: &&str| self.fields.iter().any(|field| field.name == *name);
        let names = rule.reads.fields.filter(|names| names.iter().all(is_field));
        let is_read = |field: &&FieldReport| names.is_none_or(|names| names.contains(&field.name));
        self.fields.iter().filter(is_read).any(may_be_compared)
            || rule.reads.output && self.actions.iter().any(|action| action.returned_a_value)
    }
}

pub(super) type Found<M> = (Counterexample, Origin, Trace<M>);

/// The first failure, or else the reasons why the check proves nothing, of which there may be none.
pub(super) type Ending<M> = Result<Vec<Problem>, Box<Found<M>>>;

pub(super) fn check<'a, M: Model>(
    starts: &'a Starts<M>,
    settings: &'a Settings,
    budget: &'a Budget,
    saved: &[Case<M>],
    make: Make<'a, M>,
) -> (Ending<M>, Coverage) {
    let runs = &starts.runs();
    if let Some(stop) = starts.stop {
        let problem = cut_problem(&runs.description.info, Cut { stop, rule: None });
        return (Ok(vec![problem]), Coverage::default());
    } else if let Some(panic) = starts.outside.iter().find_map(|start| panic_in_bound(runs, start))
    {
        return (Err(model_panic(panic, Origin::Graph)), Coverage::default());
    } else if runs.starts.is_empty() {
        let flaw = Flaw::NoInitialState { are_out_of_bounds: !starts.outside.is_empty() };
        return (Ok(vec![flaw_problem(&runs.description.info, &flaw)]), Coverage::default());
    }
    let runner = Runner::new(runs, make, &settings.may_be_broken);
    let coverage = Coverage::default();
    let mut phases = Phases { runs, settings, budget, runner, coverage, cases: 0, repeat_at: 0 };
    let ending = match phases.run_all(saved) {
        Ok(()) => Ok(phases.vacuities()),
        Err(Error::Invalid(problem)) => Ok(vec![*problem]),
        Err(Error::Cut(cut)) => Ok(vec![cut_problem(&runs.description.info, cut)]),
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
    /// How many runs were tried, and the count at which to have the model repeat one.
    cases: u64,
    repeat_at: u64,
}

type Phase<M> = Result<(), Error<Found<M>>>;

impl<M: Model> Phases<'_, '_, M> {
    fn run_all(&mut self, saved: &[Case<M>]) -> Phase<M> {
        let mut graph = Transitions::new(self.runs);
        let (clock, limits) = (self.budget.restarted(), *self.budget.limits());
        // Covering takes each listed step again, and keeps a run beside the graph.
        let share = Limits { time: limits.time / 2, memory: limits.memory / 2, ..limits };
        let listed =
            graph.list(clock.continued_with(share).allowing(self.settings.steps, "transition"));
        graph.states().for_each(|state| self.runner.decoys.learn(state));
        self.runner.reads.learn(graph.states());
        self.coverage.states = graph.states().len() as u64;
        self.coverage.transitions = graph.listed.len() as u64;
        self.coverage.depth = graph.depth() as u64;
        self.coverage.is_listed_whole =
            listed.map_err(|fault| self.blame_model(*fault, Origin::Graph))?;
        for (position, case) in saved.iter().enumerate() {
            self.coverage.saved_cases += 1;
            let _budget = self.budget.for_retracing();
            self.try_case(case, Origin::Saved(position))?;
        }
        let covered = self.cover(&graph, clock.continued());
        self.go_on_after(covered)?;
        drop(graph);
        let time = limits.time - clock.elapsed().min(limits.time) / 2;
        let walked = self.walk(self.budget.restarted_with(Limits { time, ..limits }));
        self.go_on_after(walked)
    }

    /// A limit only makes the check a sample, unless it left no step checked.
    fn go_on_after(&self, phase: Phase<M>) -> Phase<M> {
        match phase {
            Err(Error::Cut(_)) if self.runner.has_checked_step => Ok(()),
            phase => phase,
        }
    }

    fn blame_model(&self, fault: ModelFault<M>, origin: Origin) -> Error<Found<M>> {
        match fault {
            ModelFault::Panic(panic) => Error::Failed(model_panic(panic, origin)),
            ModelFault::Flaw(flaw) => self.invalid(&flaw),
        }
    }

    fn invalid(&self, flaw: &Flaw) -> Error<Found<M>> {
        Error::Invalid(flaw_problem(&self.runs.description.info, flaw).into())
    }

    fn try_case(&mut self, case: &Case<M>, origin: Origin) -> Phase<M> {
        self.cases += 1;
        if self.cases >= self.repeat_at {
            self.repeat_at = next_sample(self.cases);
            repeat_trace(&case.trace, 1).map_err(|flaw| self.invalid(&flaw))?;
        }
        // No pass may leave a saved failure half run.
        let is_saved = matches!(origin, Origin::Saved(_));
        let interrupt = if is_saved { Interrupt::never() } else { Interrupt::default() };
        let failed: Failed<M> = match self.runner.run(case, interrupt) {
            Ok(()) => return Ok(()),
            Err(Error::Cut(cut)) => return Err(Error::Cut(cut)),
            Err(Error::Invalid(problem)) => return Err(Error::Invalid(problem)),
            Err(Error::Failed(failed)) => *failed,
        };
        // The code is blamed only if the model repeats itself.
        repeat_trace(&failed.case.trace, REPEATS).map_err(|flaw| self.invalid(&flaw))?;
        let (config, budget) = (&self.settings.config, self.budget.restarted());
        let (counterexample, trace) = minimize(self.runs, &mut self.runner, failed, config, budget);
        Err(Error::Failed(Box::new((counterexample, origin, trace))))
    }

    fn cover(&mut self, graph: &Transitions<'_, M>, budget: Budget) -> Phase<M> {
        let mut budget = budget.allowing(self.settings.steps, "step");
        for node in 0..graph.start_count() {
            if !budget.spend(1) {
                return Ok(());
            }
            self.try_case(&graph.path_to(node), Origin::Graph)?;
        }
        for (node, action) in &graph.listed {
            let mut case = graph.path_to(*node);
            let taken = case.take(action.clone());
            taken.map_err(|fault| self.blame_model(*fault, Origin::Graph))?;
            if !budget.spend(case.trace.len()) {
                return Ok(());
            }
            self.try_case(&case, Origin::Graph)?;
            self.coverage.covered += 1;
        }
        self.coverage.is_whole = self.coverage.is_listed_whole;
        Ok(())
    }

    fn walk(&mut self, budget: Budget) -> Phase<M> {
        let mut config = self.settings.config.clone();
        // A drawn seed is fixed at once, so that a report can name it.
        let seed = match config.rng_seed {
            RngSeed::Fixed(seed) => seed,
            _ => TestRunner::new(config.clone()).rng().random(),
        };
        config.rng_seed = RngSeed::Fixed(seed);
        let mut budget = budget.allowing(config.cases.into(), "walk");
        let (mut random, origin) = (TestRunner::new(config), Origin::Walk { seed });
        let mut taken = vec![0; M::Action::VARIANT_COUNT];
        while budget.spend(1) {
            let (case, fault) =
                walk(self.runs, self.settings.walk_length, &mut taken, random.rng());
            let tried = self.try_case(&case, origin);
            self.coverage.walks += u64::from(!matches!(tried, Err(Error::Cut(_))));
            tried?;
            if let Some(fault) = fault {
                return Err(self.blame_model(*fault, origin));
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
