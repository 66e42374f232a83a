//! Chooses the runs where the calls decide the state: the model's graph is known beforehand.

use super::check::{Context, Phase, Phases, blame_model};
#[cfg(feature = "tokio")]
use super::choices::{Follower, Place};
use super::coverage::Coverage;
use super::fault::{Counterexample, Error, Origin};
use super::minimize::minimize;
use super::observer::Observer;
use super::runner::Runner;
use super::transitions::Transitions;
use super::walk::walk;
use crate::explore::budget::Budget;
#[cfg(feature = "tokio")]
use crate::explore::budget::Stop;
use crate::explore::repeat::{REPEATS, next_sample, repeat_trace};
use crate::explore::runs::{Case, ModelFault};
use crate::model::Model;
use crate::model::interrupt::Interrupt;
use crate::report::flaws::flaw_problem;
use proptest::test_runner::TestRng;

pub(super) struct Graph<'a, 'b, M: Model> {
    context: &'a Context<'a, M>,
    runner: Runner<'a, 'b, M>,
    transitions: Transitions<'a, M>,
    is_listed_whole: bool,
    /// `None` until covering begins.
    covered: Option<u64>,
    is_covered: bool,
    /// How many runs were tried, and the count at which to have the model repeat one.
    cases: u64,
    repeat_at: u64,
}

impl<'a, 'b, M: Model> Graph<'a, 'b, M> {
    pub fn new(context: &'a Context<'a, M>, observer: &'b mut Observer<M>) -> Self {
        Self {
            context,
            runner: Runner::new(context, observer),
            transitions: Transitions::new(context.runs),
            is_listed_whole: false,
            covered: None,
            is_covered: false,
            cases: 0,
            repeat_at: 0,
        }
    }

    pub fn describe(&self, coverage: &mut Coverage) {
        coverage.states = self.transitions.states().len() as u64;
        coverage.transitions = self.transitions.listed.len() as u64;
        coverage.depth = self.transitions.depth() as u64;
        coverage.is_listed_whole = self.is_listed_whole;
        coverage.covered = self.covered.unwrap_or(0);
        coverage.is_whole = self.is_listed_whole && self.is_covered;
    }

    /// The states, nearest first, with what can take the code there.
    #[cfg(feature = "tokio")]
    pub fn into_places(self) -> Result<(Vec<Place>, Follower<'a, 'b, M>), Stop> {
        let mut follower = Follower::new(self.context, self.runner.observer);
        // Each state but the initial ones takes a transition to reach.
        let reached = self.transitions.start_count() + self.covered.unwrap_or(0) as usize;
        let nodes = 0..self.transitions.states().len().min(reached);
        let place = |node| {
            Ok(Place {
                route: follower.route_of(&self.transitions.path_to(node))?,
                situation: None,
            })
        };
        Ok((nodes.map(place).collect::<Result<_, Stop>>()?, follower))
    }

    fn blame_model(&self, fault: ModelFault<M>, origin: Origin) -> Error<Counterexample<M>> {
        let error = blame_model(&self.context.runs.description.info, fault);
        error.map(|failed| Counterexample::of(failed, origin))
    }

    fn try_case(&mut self, case: &Case<M>, origin: Origin) -> Phase<M> {
        let invalid = |flaw| flaw_problem(&case.trace.info, &flaw);
        self.cases += 1;
        if self.cases >= self.repeat_at {
            self.repeat_at = next_sample(self.cases);
            repeat_trace(&case.trace, 1).map_err(invalid)?;
        }
        let (known, interrupt) = match origin {
            // No pass may leave a saved failure half run.
            Origin::Saved(_) => (0, Interrupt::never()),
            Origin::Graph => (case.trace.len().saturating_sub(1), Interrupt::default()),
            Origin::Walk { .. } => (0, Interrupt::default()),
        };
        let Err(error) = self.runner.run(case, known, interrupt) else { return Ok(()) };
        if let Error::Failed(failed) = &error {
            // The code is blamed only if the model repeats itself.
            repeat_trace(&failed.case.trace, REPEATS).map_err(invalid)?;
        }
        Err(error.map(|failed| minimize(self.context, &mut self.runner, failed, origin)))
    }
}

impl<M: Model> Phases<M> for Graph<'_, '_, M> {
    fn list(&mut self, budget: Budget) -> Phase<M> {
        let listed =
            self.transitions.list(budget.allowing(self.context.settings.steps, "transition"));
        self.transitions.states().for_each(|state| self.runner.observer.decoys.learn(state));
        self.runner.observer.reads.learn(self.transitions.states());
        self.is_listed_whole = listed.map_err(|fault| self.blame_model(*fault, Origin::Graph))?;
        Ok(())
    }

    fn try_saved(&mut self, case: &Case<M>, origin: Origin) -> Phase<M> {
        self.try_case(case, origin)
    }

    fn cover(&mut self, budget: Budget) -> Phase<M> {
        // Walks find no state that listing could not.
        if self.covered.is_some() {
            return Ok(());
        }
        self.covered = Some(0);
        let mut budget = budget.allowing(self.context.settings.steps, "step");
        for node in 0..self.transitions.start_count() {
            if !budget.spend(1) {
                return Ok(());
            }
            self.try_case(&self.transitions.path_to(node), Origin::Graph)?;
        }
        for position in 0..self.transitions.listed.len() {
            let (node, action) = self.transitions.listed[position].clone();
            let mut case = self.transitions.path_to(node);
            case.take(action).map_err(|fault| self.blame_model(*fault, Origin::Graph))?;
            if !budget.spend(case.trace.len()) {
                return Ok(());
            }
            self.try_case(&case, Origin::Graph)?;
            self.covered = Some(position as u64 + 1);
        }
        self.is_covered = true;
        Ok(())
    }

    fn walk(&mut self, taken: &mut [u64], rng: &mut TestRng, origin: Origin) -> Phase<M> {
        let (case, fault) = walk(self.context.runs, self.context.settings.walk_length, taken, rng);
        self.try_case(&case, origin)?;
        fault.map_or(Ok(()), |fault| Err(self.blame_model(*fault, origin)))
    }

    fn has_checked_step(&self) -> bool {
        self.runner.observer.has_checked_step
    }
}
