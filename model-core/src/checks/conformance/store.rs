//! The folder of a model's saved failures.
//!
//! Each failure has a file of its own, named after its steps, so parallel tests never edit one
//! file. Every check of the model runs all that it can: a run that the model allows is a fair test
//! of any driver, and a renamed test keeps its cases.

use super::saved::Saved;
use crate::explore::budget::Budget;
use crate::explore::runs::{Case, Runs};
use crate::model::Model;
use crate::model::replay::replay;
use crate::model::trace::Trace;
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::words::{printable, shortened};
use crate::run::console::tell;
use crate::run::{env, files};
use std::path::{Path, PathBuf};

pub(super) struct Store<M: Model> {
    pub folder: Option<PathBuf>,
    check_name: String,
    pub cases: Vec<SavedCase<M>>,
    /// What to say of the cases that this check cannot run.
    pub skipped: Page,
    pub unreadable: Vec<Problem>,
}

pub(super) struct SavedCase<M: Model> {
    pub case: Case<M>,
    pub path: String,
    #[cfg_attr(not(feature = "tokio"), allow(dead_code))]
    pub overlaps: bool,
}

impl<M: Model> Store<M> {
    pub fn open(
        root: Option<PathBuf>,
        check_name: &str,
        runs: &Runs<'_, M>,
        budget: &Budget,
    ) -> Self {
        let _budget = budget.for_retracing();
        // A model written by hand can have any name.
        let name = runs.description.info.name.replace(|c: char| !c.is_alphanumeric(), "_");
        let mut store = Self {
            folder: root.map(|root| root.join(name)),
            check_name: check_name.replace("::{{closure}}", ""),
            cases: Vec::new(),
            skipped: Page::default(),
            unreadable: Vec::new(),
        };
        let Some(folder) = store.folder.clone() else { return store };
        match files::list(&folder) {
            Ok(paths) => {
                let is_text =
                    |it: &&PathBuf| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
                paths.iter().filter(is_text).for_each(|path| store.load(path, runs));
            }
            Err(error) => store.refuse(&folder, error.to_string()),
        }
        store
    }

    fn refuse(&mut self, path: &Path, problem: String) {
        let lines = [&format!("{}: {problem}", shown(path)), "Repair the file, or delete it."];
        self.unreadable.push(Problem::invalid("A saved failure cannot be read").lines(lines));
    }

    fn load(&mut self, path: &Path, runs: &Runs<'_, M>) {
        let text = files::read_text(path).map_err(|error| error.to_string());
        let saved = match text.and_then(|text| text.as_deref().map(Saved::parse).transpose()) {
            Ok(Some(saved)) => saved,
            Ok(None) => return,
            Err(problem) => return self.refuse(path, problem),
        };
        let path = shown(path);
        match cases_of(&saved, runs) {
            Ok(cases) => {
                let with_file =
                    |case| SavedCase { case, path: path.clone(), overlaps: saved.overlaps };
                self.cases.extend(cases.into_iter().map(with_file));
            }
            Err(problem) if saved.check == self.check_name => {
                let warning = printable(&format!(
                    "warning: the model no longer allows the saved case {path}: {problem}. Edit the file, or delete it."
                ));
                // Nobody reads the report of a test that passes.
                tell(&warning);
                self.skipped.gap();
                self.skipped.line(warning);
            }
            Err(problem) => {
                self.skipped.gap();
                self.skipped
                    .aside(format!("Not run: {path}, which {} saved: {problem}.", saved.check));
            }
        }
    }

    /// Saves a new failure, and says on `page` what became of it.
    pub fn save(&self, trace: &Trace<M>, overlaps: bool, page: &mut Page) {
        let Some(folder) = &self.folder else { return };
        let start = trace.start.to_value().to_string();
        let saved = Saved { check: self.check_name.clone(), start, steps: trace.calls(), overlaps };
        let name = files::digest(&format!("{}\n{}", saved.start, saved.steps.join("\n")));
        let file = folder.join(format!("{name}{}.txt", if overlaps { "-at-once" } else { "" }));
        let (path, text) = (shown(&file), saved.text());
        let written = if env::is_ci() {
            Err("CI is set".to_owned())
        } else {
            files::write_text(&file, &text).map_err(|error| error.to_string())
        };
        match written {
            Ok(()) => page.aside(format!("  saved as {path}, to run first next time")),
            Err(why) => {
                page.line(format!(
                    "  Not saved ({why}). To run it first next time, put this in {path}:"
                ));
                text.lines().for_each(|line| page.line(format!("    {line}")));
            }
        }
    }
}

/// One case for each initial state that reads as the saved one does and allows its steps.
fn cases_of<M: Model>(saved: &Saved, runs: &Runs<'_, M>) -> Result<Vec<Case<M>>, String> {
    let steps: Vec<_> = saved.steps.iter().map(String::as_str).collect();
    let mut problem = format!("this check does not start from {}", shortened(&saved.start, 200));
    let mut cases = Vec::new();
    for (start, state) in runs.starts.iter().enumerate() {
        if state.to_value().to_string() != saved.start {
            continue;
        }
        match replay(runs.description.info.clone(), state.clone(), &steps) {
            Ok(trace) if trace.states().take(trace.len()).all(|state| runs.is_inside(state)) => {
                cases.push(Case { start, trace });
            }
            Ok(_) => problem = "it goes on outside a #[bound]".to_owned(),
            Err(error) => problem = error.to_string(),
        }
    }
    if cases.is_empty() { Err(problem) } else { Ok(cases) }
}

fn shown(path: &Path) -> String {
    let short = path.strip_prefix(files::crate_root()).unwrap_or(path);
    short.display().to_string().replace('\\', "/")
}
