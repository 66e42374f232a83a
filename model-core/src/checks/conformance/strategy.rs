//! Runs of a model, for a user's own `proptest!`.

use super::starts::Starts;
use super::walk::walk;
use crate::explore::runs::{Case, ModelFault, ModelPanic};
use crate::explore::shrinker::Shrinker;
use crate::model::Model;
use crate::model::stack::with_room;
use crate::model::trace::Trace;
use crate::report::flaws::flaw_problem;
use crate::report::page::Style;
use proptest::prelude::RngExt;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use std::fmt;
use std::rc::Rc;

/// A proptest [`Strategy`] of the runs that a model allows, also while they shrink.
///
/// [`Conformance::traces`](crate::Conformance::traces) makes one.
#[derive(Clone)]
#[must_use = "strategies do nothing unless used"]
pub struct Traces<M: Model> {
    pub(super) starts: Rc<Starts<M>>,
    pub(super) longest: usize,
}

impl<M: Model> Strategy for Traces<M> {
    type Tree = Box<dyn ValueTree<Value = Trace<M>>>;
    type Value = Trace<M>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let runs = self.starts.runs();
        if runs.starts.is_empty() {
            return Err("there is no initial state within the model's bounds".into());
        }
        let length = runner.rng().random_range(0..=self.longest);
        // Counts kept across cases would make a saved seed give another trace.
        let mut taken = vec![0; runs.description.info.actions.len()];
        match with_room::<M, _>(|| walk(&runs, length, &mut taken, runner.rng())) {
            (case, None) => Ok(Box::new(Tree {
                starts: Rc::clone(&self.starts),
                shrinker: Shrinker::new(case),
                proposed: None,
            })),
            (_, Some(fault)) => Err(match *fault {
                ModelFault::Panic(ModelPanic { trace, panic }) => {
                    format!("the model panics on {:?}: {panic}", trace.calls()).into()
                }
                ModelFault::Flaw(flaw) => {
                    let problem = flaw_problem(&runs.description.info, &flaw);
                    let details = problem.details.text(Style::Plain, &[]);
                    format!("{}\n{details}", problem.headline).into()
                }
            }),
        }
    }
}

impl<M: Model> fmt::Debug for Traces<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Traces")
            .field("model", &self.starts.description.info.name)
            .field("longest", &self.longest)
            .finish_non_exhaustive()
    }
}

struct Tree<M: Model> {
    starts: Rc<Starts<M>>,
    shrinker: Shrinker<M>,
    proposed: Option<Case<M>>,
}

impl<M: Model> Tree<M> {
    fn propose(&mut self) -> bool {
        self.proposed = with_room::<M, _>(|| self.shrinker.propose(&self.starts.runs()));
        self.proposed.is_some()
    }
}

impl<M: Model> ValueTree for Tree<M> {
    type Value = Trace<M>;

    fn current(&self) -> Trace<M> {
        self.proposed.as_ref().unwrap_or(self.shrinker.best()).trace.clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.proposed.take() {
            self.shrinker.accept(failing);
        }
        self.propose()
    }

    /// Going back to the best run, when no proposal is left, is a change that proptest must hear of.
    fn complicate(&mut self) -> bool {
        let had_proposal = self.proposed.is_some();
        if had_proposal {
            self.propose();
        }
        had_proposal
    }
}
