use super::{Lock, SAMPLE};
use crate::model::Verdict;
use crate::report::page::Style;
use crate::run::lock::keeper::{Keeper, LockName, Mode, Trouble};
use std::fs;
use tempfile::TempDir;

struct Crate {
    root: TempDir,
}

impl Crate {
    fn with_lock(bytes: Option<&[u8]>) -> Self {
        let root = tempfile::tempdir().unwrap();
        if let Some(bytes) = bytes {
            fs::create_dir(root.path().join("model-locks")).unwrap();
            fs::write(root.path().join("model-locks/shop.lock"), bytes).unwrap();
        }
        Self { root }
    }

    fn file(&self) -> Option<Vec<u8>> {
        fs::read(self.root.path().join("model-locks/shop.lock")).ok()
    }

    /// The objection's text, or nothing.
    fn hold(&self, mode: Mode, name: &LockName, lock: &str, verdict: Verdict) -> String {
        let keeper = Keeper { crate_root: self.root.path().to_owned(), mode };
        let is_finished = !matches!(verdict, Verdict::Broken | Verdict::Incomplete);
        match keeper.hold(name, &mut Lock::parse(lock).unwrap(), verdict, is_finished) {
            Ok(_) => String::new(),
            Err(Trouble::Disagreement(it) | Trouble::Error(it)) => {
                format!("{}\n{}", it.headline, it.details.text(Style::Plain, &[]))
            }
        }
    }
}

#[test]
fn only_a_passing_check_in_accept_mode_writes() {
    use Verdict::{Broken, Holds, Incomplete, Invalid, Sampled};
    for mode in [Mode::Check, Mode::Accept, Mode::Propose, Mode::Refuse] {
        for verdict in [Holds, Sampled, Broken, Invalid, Incomplete] {
            let (home, passes) = (Crate::with_lock(None), matches!(verdict, Holds | Sampled));
            let objection = home.hold(mode, &LockName::new("shop"), SAMPLE, verdict);
            assert_eq!(home.file(), (passes && mode == Mode::Accept).then(|| SAMPLE.into()));
            assert_eq!(
                objection.is_empty(),
                passes && matches!(mode, Mode::Accept | Mode::Propose)
            );
        }
    }
}

#[test]
fn the_counts_of_a_run_that_ended_early_are_not_compared() {
    let changed = SAMPLE.replace("states: 12", "states: 3").replace("0bb", "1bb");
    let objection = |verdict| {
        Crate::with_lock(Some(SAMPLE.as_bytes())).hold(
            Mode::Check,
            &LockName::new("shop"),
            &changed,
            verdict,
        )
    };
    assert!(objection(Verdict::Invalid).contains("disagrees: weaker\n  weaker: fewer states"));
    assert!(objection(Verdict::Broken).contains("review\n  changed, needs review: the code of"));
}

#[test]
fn a_file_that_is_no_text_is_left_alone() {
    let home = Crate::with_lock(Some(b"\xff\xfe"));
    let objection = home.hold(Mode::Accept, &LockName::new("shop"), SAMPLE, Verdict::Holds);
    assert!(objection.starts_with("The lock `shop` cannot be read"), "{objection}");
    assert_eq!(home.file().unwrap(), b"\xff\xfe");
}

#[test]
fn a_bad_name_touches_nothing() {
    let long = "a".repeat(101);
    for name in [
        "", "../shop", "a/b", "a\\b", "/shop", "C:shop", "..", "a b", "a.lock", "NUL", "com1",
        &long,
    ] {
        let home = Crate::with_lock(None);
        let objection = home.hold(Mode::Accept, &LockName::new(name), SAMPLE, Verdict::Holds);
        assert!(objection.starts_with("The lock name"), "{name}");
        assert_eq!(fs::read_dir(home.root.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_second_check_with_the_name_undoes_what_the_first_accepted() {
    let (first, changed) = (LockName::new("shop"), SAMPLE.replace("0bb", "1bb"));
    let rivals = [
        (LockName::new("shop"), &*changed),
        (LockName::new("Shop"), SAMPLE),
        (first.clone(), SAMPLE),
    ];
    let original = SAMPLE.replace("0dd", "1dd").replace('\n', "\r\n").into_bytes();
    for ((rival, lock), original) in
        rivals.iter().zip([Some(original.clone()), Some(original), None])
    {
        let home = Crate::with_lock(original.as_deref());
        for _ in 0..2 {
            assert_eq!(home.hold(Mode::Accept, &first, &changed, Verdict::Holds), "");
        }
        assert!(home.hold(Mode::Accept, rival, lock, Verdict::Holds).starts_with("Two checks use"));
        assert!(
            home.hold(Mode::Accept, &first, &changed, Verdict::Holds).starts_with("Two checks use")
        );
        assert_eq!(home.file(), original);
    }
}
