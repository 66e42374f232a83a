//! Holds a check to its lock file, or rewrites the file when that is asked for and allowed.

use super::change::Change;
use super::compare::{changes, changes_of_check};
use super::contents::{Key, Lock};
use super::store::{EXTENSION, FOLDER, fault_of_name, read_lock, write_lock};
use crate::model::Verdict;
use crate::model::source::file_and_line;
use crate::report::problem::Problem;
use crate::report::words::{count, shortened};
use crate::run::{env, files, receipt};
use std::collections::BTreeMap;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

const MAX_CHANGES: usize = 40;

/// The lock that a check asks for, and where it does.
#[derive(Clone, Debug)]
pub(crate) struct LockName {
    pub name: String,
    pub site: &'static Location<'static>,
}

impl LockName {
    #[track_caller]
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), site: Location::caller() }
    }

    /// Not if a lock of version 1 is only to be honoured: its check then runs no more than it did.
    pub fn needs_behaviour(&self) -> bool {
        let Keeper { crate_root, mode } = Keeper::from_env();
        let is_old = || {
            let stored = read_lock(&crate_root.join(self.file()));
            stored.is_ok_and(|stored| stored.is_some_and(|it| it.is_of_version_1()))
        };
        fault_of_name(&self.name).is_none()
            && (matches!(mode, Mode::Accept | Mode::Propose) || !is_old())
    }

    fn file(&self) -> String {
        format!("{FOLDER}/{}.{EXTENSION}", self.name)
    }
}

/// The first check in this process that used a lock. `cargo model` compares across processes.
struct Claim {
    site: String,
    path: PathBuf,
    contents: Lock,
    /// The file as that check found it, so that what it accepted can be undone.
    original: Option<String>,
    /// The site of a second check, once one has turned up.
    rival: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Check,
    Accept,
    /// Under `cargo model accept`, which writes once it has heard from every check.
    Propose,
    /// Accepting was asked for, with `CI` set.
    Refuse,
}

pub(crate) struct Keeper {
    pub(super) crate_root: PathBuf,
    pub(super) mode: Mode,
}

pub(crate) enum Trouble {
    /// The lock is missing or different.
    Disagreement(Problem),
    /// The check cannot be held to the lock at all.
    Error(Problem),
}

impl Keeper {
    pub fn from_env() -> Self {
        let is_accepting = env::parsed("MODEL_LOCK", "`accept` or `check`", |value| match value {
            "accept" => Some(true),
            "check" => Some(false),
            _ => None,
        });
        let mode = match is_accepting {
            None | Some(false) => Mode::Check,
            Some(true) if env::is_ci() => Mode::Refuse,
            Some(true) if env::path(receipt::RECEIPTS_VARIABLE).is_some() => Mode::Propose,
            Some(true) => Mode::Accept,
        };
        Self { crate_root: files::crate_root(), mode }
    }

    /// Says what it wrote, if anything. If the run did not finish, `lock` takes the file's figures.
    pub fn hold(
        &self,
        name: &LockName,
        lock: &mut Lock,
        verdict: Verdict,
        is_finished: bool,
    ) -> Result<Option<String>, Trouble> {
        // By path in lower case, since names that differ in case are one file on some systems.
        static CLAIMS: Mutex<BTreeMap<String, Claim>> = Mutex::new(BTreeMap::new());
        let (file, LockName { name, site }) = (name.file(), name);
        let line = file_and_line(site.file(), site.line());
        if let Some(fault) = fault_of_name(name) {
            return Err(error(
                format!("The lock name {:?} {fault}", shortened(name, 120)),
                &line,
                format!("Use letters, digits, `-` and `_`. The file is {FOLDER}/NAME.{EXTENSION}."),
            ));
        }
        let path = self.crate_root.join(&file);
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = read_lock(&path).map_err(|cause| {
            error(format!("The lock `{name}` {cause}"), &file, cause.cure().to_owned())
        })?;
        let site = format!("{line}:{}", site.column());
        let claim = claims.entry(path.to_string_lossy().to_lowercase()).or_insert_with(|| Claim {
            site: site.clone(),
            path: path.clone(),
            contents: lock.clone(),
            original: fs::read_to_string(&path).ok(),
            rival: None,
        });
        if (&claim.site, &claim.path, &claim.contents) != (&site, &path, lock) {
            claim.rival = Some(site);
        }
        if let Some(cure) = self.settle_clash(claim) {
            return Err(error(format!("Two checks use the lock `{name}`"), &file, cure));
        }

        if let Some(stored) = stored.as_ref().filter(|_| !is_finished) {
            lock.take_measurements_from(stored);
        }
        let passes = verdict.passes() && is_finished;
        let changes = stored.map(|mut stored| {
            if passes && self.mode == Mode::Accept {
                return changes(&stored, lock);
            }
            // So that one lock fits the tests of every profile. `cargo model` compares this.
            stored.facts_mut().copy(lock.facts(), &[Key::OverflowChecks]);
            let mut changes = changes_of_check(&stored, lock);
            changes.retain(|change| !change.is_rewording());
            changes
        });
        let headline = match changes.as_deref() {
            None => format!("The lock `{name}` is missing"),
            Some([]) => return Ok(None),
            Some([worst, ..]) => format!("The lock `{name}` disagrees: {}", worst.direction),
        };
        let mut details = listed(changes.as_deref().unwrap_or_default());
        let advice = match self.mode {
            Mode::Propose if passes => return Ok(None),
            Mode::Accept if passes => {
                write_lock(&path, lock).map_err(|cause| {
                    let headline = format!("The lock `{name}` cannot be written: {cause}");
                    error(headline, &file, "Make its folder writable.".to_owned())
                })?;
                details.insert(0, format!("wrote {file}"));
                return Ok(Some(details.join("\n  ")));
            }
            Mode::Refuse => {
                "MODEL_LOCK=accept writes nothing while CI is set. Accept on your own machine, and commit the lock."
            }
            _ if !passes => {
                "A check that fails is never accepted, so the lock is not written. Make it pass first."
            }
            _ if changes.is_none() => {
                "Run `cargo model accept`, or the test with MODEL_LOCK=accept, and commit the file."
            }
            _ => {
                "If this is meant, run `cargo model accept`, or the test with MODEL_LOCK=accept, and have the lock reviewed. If not, undo it."
            }
        };
        Err(Trouble::Disagreement(Problem::invalid(headline).at(file).lines(details).line(advice)))
    }

    /// If two checks share the lock, undoes what the first accepted, and returns the cure.
    fn settle_clash(&self, claim: &Claim) -> Option<String> {
        let (first, second) = (&claim.site, claim.rival.as_ref()?);
        let mut cure = match first == second {
            true => format!("Both come from {first}. Give each a name of its own."),
            false => format!("They are at {first} and {second}. Give each a name of its own."),
        };
        if self.mode == Mode::Accept
            && let Err(cause) = restore(&claim.path, claim.original.as_deref())
        {
            cure += &format!(" Then restore the lock, which could not be put back: {cause}");
        }
        Some(cure)
    }
}

fn restore(path: &Path, original: Option<&str>) -> io::Result<()> {
    match original {
        Some(original) => files::write_text(path, original),
        None if path.exists() => fs::remove_file(path),
        None => Ok(()),
    }
}

fn error(headline: String, origin: &str, cure: String) -> Trouble {
    Trouble::Error(Problem::invalid(headline).at(origin).line(cure))
}

fn listed(changes: &[Change]) -> Vec<String> {
    let mut lines: Vec<_> = changes.iter().take(MAX_CHANGES).map(Change::to_string).collect();
    if changes.len() > MAX_CHANGES {
        lines.push(format!("… and {}", count((changes.len() - MAX_CHANGES) as u64, "more change")));
    }
    lines
}
