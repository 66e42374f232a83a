//! Runs the tests, and sets each lock beside what its check did.

use crate::cargo::TestRun;
use crate::output::{Output, changes_json, direction_json, reworded_json};
use crate::receipts::{self, Check};
use crate::workspace::{LockId, Workspace};
use anyhow::Result;
use model_core::__cli::{
    Change, FormatError, Lock, Receipt, UPGRADE, changes, changes_of_check, count, severity,
};
use model_core::Verdict;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

pub struct Audit {
    pub workspace: Workspace,
    pub have_tests_passed: bool,
    pub receipts: Vec<Check>,
    pub locks: BTreeMap<LockId, Finding>,
}

pub struct Finding {
    pub status: Status,
    /// The file, as it was before the tests ran.
    pub stored: Option<Lock>,
    /// What the check would write.
    pub proposed: Option<Lock>,
    pub changes: Vec<Change>,
}

#[derive(PartialEq, Eq)]
pub enum Status {
    Honoured,
    NotRun,
    Failed,
    Missing,
    Different,
    Written,
    Error(String),
}

impl Audit {
    /// `mode` is for `MODEL_LOCK`.
    pub fn run(tests: &TestRun, mode: &str, output: Output) -> Result<Self> {
        let workspace = Workspace::selected(&tests.packages)?;
        // Read first, so that nothing the tests do to a lock can help it agree.
        let mut stored = workspace.locks()?;
        let (have_tests_passed, receipts) = receipts::collect(&workspace, tests, mode, output)?;
        let ids: BTreeSet<_> =
            stored.keys().cloned().chain(receipts.iter().filter_map(lock_of)).collect();
        let finding = |id: LockId| {
            let users = users_of(&id, &receipts);
            let finding = Finding::new(&id.name, stored.remove(&id).transpose(), &users);
            (id, finding)
        };
        let locks = ids.into_iter().map(finding).collect();
        Ok(Self { workspace, have_tests_passed, receipts, locks })
    }

    pub fn path_of(&self, lock: &LockId) -> String {
        self.workspace.shown(&self.workspace.path_of(lock))
    }

    /// A paragraph for each lock that is not simply honoured.
    pub fn explanations(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (id, finding) in self
            .locks
            .iter()
            .filter(|(_, it)| it.status != Status::Honoured || !it.changes.is_empty())
        {
            lines.push(format!(
                "{}: {}",
                self.path_of(id),
                finding.message(self.have_tests_passed)
            ));
            lines.extend(finding.changes.iter().map(|change| format!("  {change}")));
            lines.push(String::new());
        }
        lines
    }

    /// One line for all the locks that are honoured by the rules of version 1.
    pub fn upgrade_note(&self) -> Option<String> {
        let is_old = |it: &&Finding| {
            it.status == Status::Honoured && it.stored.as_ref().is_some_and(Lock::is_of_version_1)
        };
        let old = self.locks.values().filter(is_old).count();
        (old > 0).then(|| {
            format!(
                "note: to {} of version 1, `cargo model accept` would add {UPGRADE}",
                count(old, "lock")
            )
        })
    }

    pub fn json(&self) -> Json {
        let lock = |(id, finding): (&LockId, &Finding)| {
            json!({
                "package": id.package,
                "name": id.name,
                "path": self.path_of(id),
                "kind": finding.proposed.as_ref().or(finding.stored.as_ref()).map(Lock::kind),
                "status": finding.status.word(),
                "message": finding.message(self.have_tests_passed),
                "direction": finding.changes.first().and_then(|worst| direction_json(worst.direction)),
                "changes": changes_json(&finding.changes),
                "reworded": reworded_json(&finding.changes),
            })
        };
        let check = |check @ (package, receipt): &Check| {
            let is_agreed = lock_of(check).is_none_or(|id| self.locks[&id].agrees());
            let stands = is_agreed || receipt.verdict == Verdict::Broken;
            json!({
                "package": package,
                "name": receipt.name,
                "test": receipt.test,
                "source": receipt.source,
                "lock": receipt.lock.as_ref().map(|lock| &lock.name),
                "verdict": Json::from(if stands { receipt.verdict } else { Verdict::Invalid }),
                "overflow_checks": receipt.overflow_checks,
                "rules": Json::from(receipt.rules.clone()),
                "report": receipt.report,
            })
        };
        json!({
            "tests_passed": self.have_tests_passed,
            "locks": self.locks.iter().map(lock).collect::<Vec<_>>(),
            "checks": self.receipts.iter().map(check).collect::<Vec<_>>(),
        })
    }
}

fn lock_of((package, receipt): &Check) -> Option<LockId> {
    Some(LockId { package: package.clone(), name: receipt.lock.as_ref()?.name.clone() })
}

pub fn users_of<'a>(lock: &LockId, checks: &'a [Check]) -> Vec<&'a Receipt> {
    checks.iter().filter(|it| lock_of(it).as_ref() == Some(lock)).map(|(_, it)| it).collect()
}

impl Finding {
    fn new(name: &str, stored: Result<Option<Lock>, FormatError>, users: &[&Receipt]) -> Self {
        let stored = stored.map_err(|cause| format!("The lock `{name}` {cause}. {}", cause.cure()));
        let (stored, proposed) = match (stored, proposal(name, users)) {
            (Ok(stored), Ok(proposed)) => (stored, proposed),
            (Err(error), _) => return Self::error(None, error),
            (Ok(stored), Err(error)) => return Self::error(stored, error),
        };
        let both = stored.as_ref().zip(proposed.as_ref());
        let mut changes = both.map(|(old, new)| changes_of_check(old, new)).unwrap_or_default();
        let has_failed =
            users.iter().any(|receipt| severity(receipt.verdict) > severity(Verdict::Sampled));
        // A run that ended early cannot tell that the graph is the same.
        changes.retain(|change| !(has_failed && change.is_rewording()));
        let status = match (&stored, &proposed) {
            (_, None) => Status::NotRun,
            _ if has_failed => Status::Failed,
            (None, _) => Status::Missing,
            _ if !changes.iter().all(Change::is_rewording) => Status::Different,
            _ => Status::Honoured,
        };
        Self { status, stored, proposed, changes }
    }

    fn error(stored: Option<Lock>, error: String) -> Self {
        Self { status: Status::Error(error), stored, proposed: None, changes: Vec::new() }
    }

    fn agrees(&self) -> bool {
        self.status == Status::Written
            || self.stored.is_some()
                && self.proposed.is_some()
                && self.changes.iter().all(Change::is_rewording)
    }

    /// What accepting writes, if that differs from the file. The `changes` are then those to the file.
    pub fn take_proposal(&mut self) -> Option<&Lock> {
        let passes = matches!(self.status, Status::Missing | Status::Different | Status::Honoured);
        let proposed = self.proposed.as_ref().filter(|_| passes && self.stored != self.proposed)?;
        self.changes = self.stored.as_ref().map_or(Vec::new(), |stored| changes(stored, proposed));
        Some(proposed)
    }

    fn message(&self, have_tests_passed: bool) -> String {
        let direction = self.changes.first().map(|worst| worst.direction.to_string());
        let direction = direction.as_deref().unwrap_or("a new lock");
        match &self.status {
            Status::Honoured if !self.changes.is_empty() => {
                "A passing check honoured it. `cargo model accept` would note what was reworded."
                    .to_owned()
            }
            Status::Honoured => "A passing check honoured it.".to_owned(),
            Status::NotRun => format!(
                "No check honoured this lock, so this run is weaker. Its test was deleted, ignored, compiled out or filtered out{}. Bring the test back (`-- --include-ignored` runs an ignored one), or delete the lock and have that reviewed.",
                if have_tests_passed { "" } else { ", or failed before it got there" }
            ),
            Status::Failed => {
                "Its check does not pass, so it is neither honoured nor written.".to_owned()
            }
            Status::Missing => {
                "The lock is missing. Run `cargo model accept`, and commit the file.".to_owned()
            }
            Status::Different => format!(
                "The lock disagrees: {direction}. If this is meant, run `cargo model accept` and have the lock reviewed."
            ),
            Status::Written => format!("Written: {direction}."),
            Status::Error(error) => error.clone(),
        }
    }
}

/// The one lock that all the users of a name ask for.
fn proposal(name: &str, users: &[&Receipt]) -> Result<Option<Lock>, String> {
    let notes = || users.iter().filter_map(|receipt| Some((receipt, receipt.lock.as_ref()?)));
    if let Some(error) = notes().find_map(|(_, note)| note.error.clone()) {
        return Err(error);
    }
    let distinct: BTreeSet<_> =
        notes().map(|(it, note)| (&it.source, it.column, &note.text)).collect();
    match Vec::from_iter(distinct)[..] {
        [] => Ok(None),
        [(.., text)] => Lock::parse(text)
            .map(Some)
            .map_err(|cause| format!("What the check reports {cause}. Update model-cli.")),
        [(first, ..), (second, ..), ..] => Err(format!(
            "Two checks use the lock `{name}`. They are at {first} and {second}. Give each a name of its own."
        )),
    }
}

impl Status {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Honoured => "honoured",
            Self::NotRun => "not_run",
            Self::Failed => "failed",
            Self::Missing => "missing",
            Self::Different => "different",
            Self::Written => "written",
            Self::Error(_) => "error",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCK: &str = "model-lock 1\ncheck Shop\nkind: model\nend";

    fn receipt(line: u32, verdict: &str) -> Receipt {
        let receipt = json!({
            "version": 1, "root": "", "name": "Shop", "source": format!("a.rs:{line}"), "column": 1, "verdict": verdict,
            "lock": { "name": "shop", "text": LOCK }, "rules": [], "report": "", "overflow_checks": true,
        });
        serde_json::from_value(receipt).unwrap()
    }

    fn status(users: &[&Receipt]) -> &'static str {
        Finding::new("shop", Lock::parse(LOCK).map(Some), users).status.word()
    }

    #[test]
    fn one_check_may_run_twice_but_must_pass_each_time() {
        assert_eq!(status(&[&receipt(1, "holds"), &receipt(1, "holds")]), "honoured");
        assert_eq!(status(&[&receipt(1, "sampled")]), "honoured");
        assert_eq!(status(&[&receipt(1, "holds"), &receipt(1, "incomplete")]), "failed");
    }

    #[test]
    fn two_checks_that_did_not_notice_each_other_are_found() {
        assert_eq!(status(&[&receipt(1, "holds"), &receipt(2, "holds")]), "error");
    }
}
