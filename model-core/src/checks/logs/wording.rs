//! The report of a check of a log: where it went wrong, and then how much a pass would mean.

use super::follower::Fault;
use crate::checks::exhaustive::failure::write_cause;
use crate::explore::budget::Stop;
use crate::explore::ledger::Failure;
use crate::explore::outcome::{Cause, Subject};
use crate::explore::tracker::{Gap, KEPT_STEPS};
use crate::model::Verdict;
use crate::model::info::ModelInfo;
use crate::model::panics::Panic;
use crate::model::source::Source;
use crate::model::trace::AnyTrace;
use crate::report::claims::{claim, judged, origin, origin_of};
use crate::report::findings::{Findings, Row};
use crate::report::limits::{adjustable, stop_problem, wide_rule};
use crate::report::page::Page;
use crate::report::problem::Problem;
use crate::report::steps::{write_start, write_steps};
use crate::report::words::{count, list, number};

const MISMATCH: &str = "mismatch";
/// An internal action that adds fewer states than this is not why the time ran out.
const MANY_STATES: u64 = 200;

/// What was checked.
#[derive(Default)]
pub(super) struct Scope {
    /// `log` or `trace`.
    record: &'static str,
    /// What that is made of.
    pub unit: &'static str,
    pub read: usize,
    pub events: usize,
    /// Where the check ended early, and the record around it.
    pub line: Option<usize>,
    pub excerpt: Page,
    /// What a trace and the model do not have in common.
    pub uncompared: Page,
    pub has_partial_step: bool,
    /// The rules whose premise was never true, or whose parameters never had a value.
    pub idle_rules: Vec<usize>,
    pub spared_panic: Option<Panic>,
    /// About the real code in the model's states.
    pub assumptions: Vec<(String, Source)>,
}

impl Scope {
    pub fn of_lines() -> Self {
        Self { record: "log", unit: "line", ..Self::default() }
    }

    pub fn of_trace() -> Self {
        Self { record: "trace", unit: "state", ..Self::default() }
    }

    fn claim(&self) -> String {
        format!("The {} is a run of the model", self.record)
    }

    fn place(&self) -> String {
        let at = |line| format!("{} {}", self.unit, number(line as u64));
        self.line.map_or("the start".to_owned(), at)
    }
}

pub(super) fn add_rows(
    findings: &mut Findings,
    info: &ModelInfo,
    fault: Option<&Fault>,
    scope: &Scope,
) {
    let broken = if let Some(Fault::Rules(broken)) = fault { &broken[..] } else { &[] };
    // The first failure ends the check, and leaves the rest open.
    let judge = |row: Row, is_broken: bool| match fault {
        None | Some(Fault::Undecided(_)) => row,
        Some(_) if is_broken => Row { verdict: Some(Verdict::Broken), trace: Some(0), ..row },
        Some(_) => Row { verdict: Some(Verdict::Incomplete), ..row },
    };
    let is_mismatch = matches!(fault, Some(Fault::Mismatch(_)));
    findings.rows.push(judge(Row::new(MISMATCH, scope.claim()), is_mismatch));
    for rule in info.claims() {
        let failure = broken.iter().find(|it| it.subject == Subject::Rule(rule));
        let row =
            Row::of(info, Subject::Rule(rule), failure.map_or(&[], |it| it.cause.arguments()));
        findings.rows.push(match info.rules[rule].kind.needs_search() {
            true => Row { verdict: Some(Verdict::Incomplete), is_listed: false, ..row },
            false => judge(row, failure.is_some()),
        });
    }
    let has_panicked = matches!(fault, Some(Fault::Panic(_)))
        || broken.iter().any(|it| matches!(it.cause, Cause::Panic { .. }));
    let row = Row { is_listed: has_panicked, ..Row::of(info, Subject::Panic, &[]) };
    findings.rows.push(judge(row, has_panicked));
}

pub(super) fn write_fault(
    findings: &mut Findings,
    info: &ModelInfo,
    fault: Option<Fault>,
    trace: Option<&dyn AnyTrace>,
    scope: &Scope,
) {
    let (place, skipped) = (scope.place(), (scope.read - scope.events) as u64);
    findings.size = count(scope.read as u64, scope.unit);
    if scope.unit == "line" {
        findings.size += &format!(", {} skipped", number(skipped));
    }
    findings.summary = match &fault {
        None => format!("the {} follows the model", scope.record),
        Some(Fault::Mismatch(_)) => format!("no run of the model explains {place}"),
        Some(Fault::Rules(_)) => format!("a rule is broken at {place}"),
        Some(Fault::Panic(_)) => format!("the model panics at {place}"),
        Some(Fault::Undecided(_)) => format!("incomplete, stopped at {place}"),
    };
    let with_run = |mut problem: Problem, run: &str| {
        problem.details.append(scope.excerpt.clone());
        if let Some(trace) = trace {
            let cut = if trace.step_count() < KEPT_STEPS { "" } else { ", in its last steps" };
            if scope.line.is_some() {
                problem.details.gap();
                problem.details.line(format!("  {run}{cut}:"));
            }
            write_start(&mut problem.details, trace);
            write_steps(&mut problem.details, trace);
        }
        problem
    };
    match fault {
        None => findings.add(Problem::new(Verdict::Holds, scope.claim()).at(MISMATCH)),
        Some(Fault::Mismatch(allowed)) => {
            let problem = Problem::new(Verdict::Broken, scope.claim()).at(MISMATCH);
            let mut problem = with_run(problem, "The simplest run that explains what came before");
            problem.details.gap();
            problem.details.append(allowed);
            findings.add(problem);
        }
        Some(Fault::Rules(broken)) => {
            for (position, Failure { subject, cause }) in broken.iter().enumerate() {
                let problem = judged(info, *subject, Verdict::Broken, cause.arguments());
                let mut problem = match position {
                    0 => with_run(
                        problem,
                        "Every run that explains this breaks a rule. The simplest",
                    ),
                    _ => problem.line("In the same run."),
                };
                trace.inspect(|&it| write_cause(&mut problem.details, info, *subject, it, cause));
                findings.add(problem);
            }
        }
        Some(Fault::Panic(panic)) => {
            let problem = judged(info, Subject::Panic, Verdict::Broken, &[]);
            let mut problem = with_run(problem, "The run in which the model panics");
            problem.details.indented(&format!("The model panics: {panic}"));
            findings.add(problem);
        }
        Some(Fault::Undecided(mut problem)) => {
            if scope.line.is_some() {
                problem.details.gap();
                problem.details.line(format!("  The check ended at {place}:"));
                problem.details.append(scope.excerpt.clone());
            }
            findings.add(problem);
        }
    }
}

pub(super) fn write_notes(findings: &mut Findings, info: &ModelInfo, scope: &Scope) {
    let notes = &mut findings.notes;
    let names = |rules: &[usize]| list(rules.iter().map(|&rule| info.rules[rule].label.name));
    if findings.verdict == Verdict::Holds {
        let (unchecked, mut held): (Vec<_>, Vec<_>) =
            info.claims().partition(|&rule| info.rules[rule].kind.needs_search());
        held.retain(|rule| !scope.idle_rules.contains(rule));
        for subject in held.into_iter().map(Subject::Rule) {
            findings.body.verdict(
                Verdict::Holds,
                claim(info, subject, &[]),
                origin_of(info, subject),
            );
        }
        notes.aside(format!("This is one {}, and says nothing of other runs.", scope.record));
        if !scope.idle_rules.is_empty() {
            notes.line(format!("never applied in it: {}", names(&scope.idle_rules)));
        }
        if !unchecked.is_empty() {
            notes.line(format!(
                "not checked, since one run can't decide them: {}",
                names(&unchecked)
            ));
        }
    }
    notes.append(scope.uncompared.clone());
    if let Some(panic) = &scope.spared_panic {
        notes.line(format!("The model panics in a step that no explanation needed: {panic}"));
    }
    let sampled = info.actions.iter().filter(|action| !action.any.is_empty());
    let sampled = list(sampled.map(|action| action.label.name));
    if findings.verdict == Verdict::Broken && scope.has_partial_step && !sampled.is_empty() {
        notes.line(format!(
            "`action_where` accepted nothing in the sample of these, and was taken to mean other actions: {sampled}"
        ));
    }
}

/// Nothing explains what was seen, but not everything was tried.
pub(super) fn gap_problem(info: &ModelInfo, gap: Gap) -> Problem {
    let (Gap::Sample(kind) | Gap::Unlisted(kind)) = gap else {
        unreachable!("no bound applies to a log")
    };
    let label = &info.actions[kind].label;
    let problem = match gap {
        Gap::Sample(_) => {
            Problem::invalid(format!("Nothing in the sample of `{}` explains the record", label.name))
                .line("It has an #[any] parameter whose value was not recorded, here or earlier. Another value may fit.")
        }
        _ => Problem::invalid(format!("`{}` has too many lists of arguments to try all", label.name))
            .line("They were not recorded, here or earlier, and none of the first 100,000 fits."),
    };
    problem.at(origin(label)).line(
        "Give the arguments, with `Event::action` or a trace's `mbt::nondetPicks`, or let the domain list exactly the possible ones.",
    )
}

/// `multiplier` is the internal action that added the most states, and about how many.
pub(super) fn outgrown(
    info: &ModelInfo,
    stop: Stop,
    rule: Option<usize>,
    multiplier: Option<(usize, u64)>,
) -> Problem {
    let Some((limit, method, variable)) = adjustable(stop) else {
        return stop_problem(stop, &[]).expect("it was a limit");
    };
    let mut problem = Problem::incomplete(match stop {
        Stop::States(_) => format!("The model could be in more than {limit}"),
        Stop::Depth(_) => format!("Internal steps go on for more than {limit}"),
        _ => format!("The check stopped at its limit of {limit}"),
    });
    let is_to_blame = |states| !matches!(stop, Stop::Time(_)) || states >= MANY_STATES;
    if let Some(rule) = rule {
        problem = problem.line(wide_rule(&info.rules[rule].label));
    } else if let Some((kind, _)) = multiplier.filter(|&(_, states)| is_to_blame(states)) {
        let label = &info.actions[kind].label;
        problem = problem.at(origin(label)).lines([
            format!("The internal action `{}` multiplies the possible states.", label.name),
            "Limit it with a `require!`, since no #[bound] applies to a log, or record more of the run.".into(),
        ]);
    }
    problem.line(format!("To go further, raise `Log::{method}`, or its default, {variable}."))
}
