//! Pictures of a model: charts, the explorer, and the files that hold them.

mod chart;
mod committed;
mod explorer;
mod export;
mod itf;
mod machine;
mod sequence;
mod survey;
mod walk;

pub(super) use export::export_if_asked;

use super::exhaustive::{Checker, Report, check_all_states};
use crate::explore::budget::{Budget, Limits};
use crate::model::Model;
use crate::model::description::Description;
use crate::model::info::RuleKind;
use crate::model::stack::{run_check, with_room};
use crate::model::trace::erased;
use crate::report::words::list;
use crate::run::console;
use chart::{dot, draw, mermaid};
use explorer::html;
use machine::Typed;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use survey::Survey;

/// A check's default limits are for a proof. A picture of a runaway model should come quickly.
const PICTURE_LIMITS: Limits =
    Limits { states: 100_000, time: Duration::from_secs(10), memory: 128 << 20, ..Limits::DEFAULT };

impl<M: Model> Checker<M> {
    /// Explores the model in order to draw it. A broken rule is drawn, and fails nothing.
    ///
    /// Unless [`max_states`](Self::max_states) is set, it stops after 100,000 states, and the
    /// pictures say so. It always draws the real states, whatever is set for symmetry or simulation,
    /// and it is not held to a lock.
    #[must_use]
    pub fn graph(self) -> Graph {
        let mut limits = self.limits.or(Limits::DEFAULT);
        if self.limits.states.is_none() {
            limits = self.limits.or(PICTURE_LIMITS);
            // A variable that was raised for a proof's sake is not a wish to draw that much.
            limits.states = limits.states.min(PICTURE_LIMITS.states);
        }
        let description = Description::of_model();
        let budget = console::budget(&description.info, limits);
        let report = run_check::<M, _>(|| check_all_states(&self.plan(&description, &budget)));
        Graph::new(&self, &description, &report, budget.restarted())
    }
}

/// A model's states and steps, to draw or to explore. [`Checker::graph`] makes one.
///
/// A chart folds states under the labels that a `#[view]` method gives them. With no view it has
/// the states themselves. Past 40 boxes it has only the paths to bugs.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Tank {
///     litres: u8,
/// }
///
/// #[model]
/// impl Tank {
///     /// you pour in a litre
///     #[action]
///     fn pour(&mut self) {
///         self.litres = (self.litres + 1).min(50);
///     }
///
///     #[view]
///     fn level(&self) -> &'static str {
///         if self.litres < 50 { "filling" } else { "full" }
///     }
/// }
///
/// let chart = Checker::new(Tank { litres: 0 }).graph().mermaid();
/// assert!(chart.contains("s0 --> s1 : you pour in a litre"));
/// ```
#[derive(Clone)]
pub struct Graph {
    survey: Arc<Survey>,
    report: Arc<str>,
    /// A position among the model's views.
    view: Option<usize>,
}

impl Graph {
    fn new<M: Model>(
        checker: &Checker<M>,
        description: &Description<M>,
        report: &Report<M>,
        budget: Budget,
    ) -> Self {
        let survey = with_room::<M, _>(|| {
            let mut machine = Typed::new(description, &checker.starts, &report.traces);
            let traces = erased(&report.traces);
            walk::survey(&mut machine, &report.summary, &report.findings, &traces, budget)
        });
        Self {
            survey: Arc::new(survey),
            report: report.to_string().into(),
            view: description.info.rules_of(RuleKind::View).first().map(|_| 0),
        }
    }

    /// The chart as a Mermaid state diagram, which GitHub and GitLab draw.
    #[must_use]
    pub fn mermaid(&self) -> String {
        mermaid(draw(&self.survey, self.view))
    }

    /// The chart in Graphviz's DOT language.
    #[must_use]
    pub fn dot(&self) -> String {
        dot(&draw(&self.survey, self.view))
    }

    /// The explorer: a page on which the reader takes the steps. It needs no server or network.
    ///
    /// It holds the 50,000 states nearest the start, or fewer if they are large, and the paths to bugs.
    #[must_use]
    pub fn html(&self) -> String {
        html(&self.survey, self.view, &self.report)
    }

    /// The names of the `#[view]` methods, in the order written. Charts use the first by default.
    pub fn views(&self) -> impl Iterator<Item = &'static str> {
        let info = &self.survey.summary.info;
        info.rules_of(RuleKind::View).into_iter().map(|rule| info.rules[rule].label.name)
    }

    /// The same graph, drawn under the `#[view]` method of this name.
    ///
    /// # Panics
    /// If the model has no such view.
    #[must_use]
    #[track_caller]
    pub fn view(&self, name: &str) -> Self {
        let Some(view) = self.views().position(|known| known == name) else {
            let cure = match self.view {
                Some(_) => format!("Its views are: {}", list(self.views())),
                None => "Mark a method `#[view]` to give it one".to_owned(),
            };
            panic!("{} has no view {name:?}. {cure}", self.survey.summary.info.name)
        };
        Self { view: Some(view), ..self.clone() }
    }

    /// Keeps a committed chart current: rewrites the file if it is stale, or on CI, fails instead.
    ///
    /// A relative `path` starts at the crate's root. Its extension picks the format: `.mmd`,
    /// `.dot`, `.gv`, `.html` or `.md`. In Markdown only this chart's own block is replaced, and it
    /// is added at the end if there is none.
    ///
    /// # Panics
    /// If the file is stale and the `CI` variable is set, if it cannot be read or written, if its
    /// extension is none of these, or if a time limit cut the graph short.
    #[track_caller]
    pub fn keep_current(&self, path: impl AsRef<Path>) {
        if let Err(problem) = committed::keep_current(self, path.as_ref()) {
            panic!("{problem}");
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("model", &self.survey.summary.info.name)
            .field("states", &self.survey.extent.visited)
            .finish_non_exhaustive()
    }
}
