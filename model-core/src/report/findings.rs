//! What a check of any kind found. Each public report is this, and the traces that it names by
//! position.

use super::claims::claim;
use super::page::Page;
use super::problem::Problem;
use super::words::list;
use crate::explore::outcome::Subject;
use crate::model::Verdict;
use crate::model::info::ModelInfo;
use crate::model::panics::has_overflow_checks;
use crate::model::real_code;
use crate::model::source::Source;
use crate::state::value::Value;

pub(crate) const PROVES_NOTHING: &str = "invalid, so the check proves nothing";

#[derive(Clone)]
pub(crate) struct Findings {
    /// Of the model or the theorem.
    pub name: &'static str,
    pub verdict: Verdict,
    /// The result in a few words, such as `3 of 4 rules broken`.
    pub summary: String,
    /// How much was checked, such as `729 states, depth 11`.
    pub size: String,
    pub rows: Vec<Row>,
    /// What the verdicts assume, and then the problems.
    pub body: Page,
    /// What held, and what else is worth knowing.
    pub notes: Page,
    pub has_overflow_checks: bool,
}

/// Something that has a verdict of its own.
#[derive(Clone)]
pub(crate) struct Row {
    pub name: &'static str,
    pub sentence: String,
    /// `None` if it is that of the whole check.
    pub verdict: Option<Verdict>,
    pub source: Option<Source>,
    pub owner: Option<&'static str>,
    /// Such as `broken by 3 variants`, `28 of 30 transitions` or `by lean`.
    pub note: Option<String>,
    pub trace: Option<usize>,
    /// In conformance: whether the code could break it through something that is compared.
    pub is_compared: Option<bool>,
    /// Whether a report can be asked about it by name.
    pub is_named: bool,
    /// Whether it is in the table of `cargo model`.
    pub is_listed: bool,
}

impl Row {
    pub fn new(name: &'static str, sentence: impl Into<String>) -> Self {
        Self {
            name,
            sentence: sentence.into(),
            verdict: None,
            source: None,
            owner: None,
            note: None,
            trace: None,
            is_compared: None,
            is_named: true,
            is_listed: true,
        }
    }

    pub fn of(info: &ModelInfo, subject: Subject, arguments: &[Value]) -> Self {
        let row = Self::new(subject.name(info), claim(info, subject, arguments));
        let Subject::Rule(rule) = subject else { return Self { is_listed: false, ..row } };
        Self { source: Some(info.rules[rule].label.source), owner: info.rules[rule].owner, ..row }
    }
}

impl Findings {
    /// `add` is a `+` that was compiled in the user's crate.
    pub fn new(name: &'static str, verdict: Verdict, add: fn(u8, u8) -> u8) -> Self {
        Self {
            name,
            verdict,
            summary: String::new(),
            size: String::new(),
            rows: Vec::new(),
            body: Page::default(),
            notes: Page::default(),
            has_overflow_checks: has_overflow_checks(add),
        }
    }

    pub fn add(&mut self, problem: Problem) {
        let verdict = self.verdict.and(problem.verdict);
        if verdict == Verdict::Invalid && self.verdict != verdict {
            self.summary = PROVES_NOTHING.to_owned();
        }
        self.verdict = verdict;
        problem.write(&mut self.body);
    }

    /// Adds what was assumed of the real code in the states. Call it while the check still has its
    /// tables. `cut_at` is its number of states, if a limit ended it.
    pub fn note_real_code(&mut self, cut_at: Option<u64>) {
        let Some(tables) = real_code::tables() else { return };
        let mut body = Page::default();
        for (assumption, source) in tables.assumptions() {
            body.columns(assumption, source);
        }
        body.append(std::mem::take(&mut self.body));
        self.body = body;
        if let Some(it) = cut_at.and_then(|states| tables.growing(states)) {
            self.add(Problem::incomplete(it.headline).at(it.source.to_string()).lines(it.lines));
        }
    }

    /// Any other name is a panic that lists the known ones.
    #[track_caller]
    pub fn row(&self, name: &str) -> &Row {
        let named = || self.rows.iter().filter(|row| row.is_named);
        let Some(row) = named().find(|row| row.name == name) else {
            let known = list(named().map(|row| row.name));
            panic!("{} has no rule {name:?}. The names are: {known}", self.name)
        };
        row
    }

    pub fn verdict_of(&self, row: &Row) -> Verdict {
        row.verdict.unwrap_or(self.verdict)
    }

    /// `3 of 4 rules broken (729 states, depth 11)`
    pub fn heading(&self) -> String {
        match &*self.size {
            "" => self.summary.clone(),
            size => format!("{} ({size})", self.summary),
        }
    }

    /// The whole report of a check of a model.
    pub fn page(&self) -> Page {
        let mut page = Page::default();
        page.heading(format!("{}: {}", self.name, self.heading()));
        page.append(self.body.clone());
        page.gap();
        page.append(self.notes.clone());
        if !self.has_overflow_checks {
            page.gap();
            page.line("This build has no overflow checks, so an overflow wraps instead of breaking the check.");
            page.line("Add `overflow-checks = true` under its profile in Cargo.toml, such as `[profile.release]`.");
        }
        page
    }
}
