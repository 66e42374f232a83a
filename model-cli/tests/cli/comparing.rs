use crate::scratch::{LOCK, LOCK_TEXT, Scratch};

const GIT: &str = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
const RULE: &str = "invariant no_surplus";

pub fn commit(scratch: &Scratch) {
    commit_in(scratch, ".");
}

fn commit_in(scratch: &Scratch, folder: &str) {
    for line in ["init -q", "add -A", "commit -qm test"] {
        scratch.run(&format!("{GIT} -C {folder} {line}")).exits(0);
    }
}

/// A workspace whose only lock is that of its member `inner`.
fn with_member(name: &str) -> Scratch {
    let scratch = Scratch::new(name);
    scratch.remove(LOCK);
    scratch.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = [\"inner\"]");
    scratch.write("inner/Cargo.toml", "[package]\nname = \"inner\"\nedition = \"2024\"");
    scratch.write("inner/src/lib.rs", "");
    scratch.write(&format!("inner/{LOCK}"), LOCK_TEXT);
    scratch
}

#[track_caller]
fn assert_sees_a_rule_go(scratch: &Scratch, lock: &str, diff: &str) {
    scratch.run(diff).exits(0).says("unchanged");
    scratch.edit(lock, RULE, "terminal other");
    scratch.run(diff).exits(3).says("the rule `no_surplus` is gone").never_says("the lock is new");
}

#[test]
#[ignore = "needs git"]
fn diff_has_its_own_exit_code_for_all_that_is_not_plainly_stronger() {
    let scratch = Scratch::new("compared");
    scratch.write(&format!("tests/fixture/{LOCK}"), LOCK_TEXT);
    commit(&scratch);
    scratch.remove(&format!("tests/fixture/{LOCK}"));
    scratch.write(LOCK, &LOCK_TEXT.replace('\n', "\r\n"));
    let diff = || scratch.run("cargo model diff HEAD");
    diff().exits(0).says("## Model locks: unchanged");

    scratch.edit(LOCK, "bound few", "step only_shrinks\nbound few");
    scratch.write("model-locks/second.lock", LOCK_TEXT);
    diff().exits(0).says("## Model locks: stronger").says("- **stronger**: the lock is new");
    scratch.remove("model-locks/second.lock");

    scratch.edit(LOCK, "never becomes", "<b>seldom</b> becomes");
    let expected = r#"## Model locks: changed, needs review

1 lock changed since `HEAD`.

### `model-locks/stock.lock`: changed, needs review

- **changed, needs review**: the sentence of the rule `no_oversell` changed: "Stock never becomes negative" → "Stock \<b\>seldom\</b\> becomes negative" (owner: `@shop/stock`)
- **stronger**: the rule `only_shrinks` is new
"#;
    assert_eq!(diff().exits(3).stdout, expected);
    assert_eq!(scratch.run("cargo model diff HEAD --json").json()["direction"], "needs_review");

    scratch.edit(LOCK, "model-lock 1", "model-lock");
    diff().exits(2).says("model-locks/stock.lock is damaged at line 2");
    scratch.remove(LOCK);
    diff().exits(3).says("**weaker**: the lock is gone").says("the rule `no_surplus` is gone");
    scratch.run("cargo model diff nowhere").exits(2).says("git has no revision `nowhere`");
}

#[test]
#[ignore = "needs git"]
fn a_crate_may_move_but_not_leave_the_workspace() {
    let scratch = with_member("moved");
    commit(&scratch);

    scratch.run("git mv inner elsewhere").exits(0);
    scratch.edit("Cargo.toml", "\"inner\"", "\"elsewhere\"");
    scratch.run("cargo model diff HEAD").exits(0).says("unchanged");
    scratch.edit("Cargo.toml", "\"elsewhere\"", "");
    scratch.run("cargo model diff HEAD").exits(3).says("`inner/model-locks/stock.lock`: weaker");
}

#[test]
#[ignore = "needs git"]
fn dropping_a_member_fails_unless_its_locks_are_touched() {
    let (scratch, lock) = (with_member("dropped"), format!("inner/{LOCK}"));
    commit(&scratch);
    scratch.edit("Cargo.toml", "\"inner\"", "");
    scratch.run("cargo model diff HEAD").exits(1).says("its crate has left the workspace");
    scratch.write(&lock, &format!("# Checked in its own workspace.\n{LOCK_TEXT}"));
    scratch.run("cargo model diff HEAD").exits(3).says("the lock is gone");
}

#[test]
#[ignore = "needs git"]
fn diff_looks_into_a_submodule() {
    let (scratch, lock) = (with_member("submodule"), format!("inner/{LOCK}"));
    commit_in(&scratch, "inner");
    commit(&scratch);
    assert_sees_a_rule_go(&scratch, &lock, "cargo model diff HEAD");

    std::fs::remove_dir_all(scratch.folder.join("inner/.git")).unwrap();
    commit_in(&scratch, "inner");
    scratch.run("cargo model diff HEAD").exits(3).says("earlier commit is not fetched");

    std::fs::remove_dir_all(scratch.folder.join("inner")).unwrap();
    scratch.edit("Cargo.toml", "\"inner\"", "");
    scratch.run("cargo model diff HEAD").exits(3).says("the submodule is gone");
}

#[test]
#[cfg(unix)]
#[ignore = "needs git"]
fn diff_follows_symbolic_links() {
    let link = |scratch: &Scratch, from: &str, to: &str| {
        let _ = std::fs::remove_dir_all(scratch.folder.join(from));
        std::os::unix::fs::symlink(to, scratch.folder.join(from)).unwrap();
    };
    let scratch = with_member("linked");
    scratch.write("kept/real.txt", LOCK_TEXT);
    link(&scratch, "kept/stock.lock", "real.txt");
    link(&scratch, "inner/model-locks", "../kept");
    commit(&scratch);
    assert_sees_a_rule_go(&scratch, "kept/real.txt", "cargo model diff HEAD");

    let outside = Scratch::new("linked-outside");
    scratch.remove("inner/model-locks");
    link(&scratch, "inner/model-locks", outside.folder.join("model-locks").to_str().unwrap());
    commit(&scratch);
    scratch.run("cargo model diff HEAD").exits(3).says("outside the repository");
}

#[test]
#[ignore = "needs git"]
fn diff_works_from_a_hook() {
    let scratch = Scratch::new("hooked");
    std::fs::create_dir(scratch.folder.join("rust")).unwrap();
    scratch.run("mv Cargo.toml Cargo.lock src tests model-locks rust").exits(0);
    commit(&scratch);
    let diff = format!(
        "GIT_DIR={} cargo model diff HEAD --manifest-path rust/Cargo.toml",
        scratch.folder.join(".git").display()
    );
    assert_sees_a_rule_go(&scratch, &format!("rust/{LOCK}"), &diff);
}

#[test]
#[ignore = "needs git"]
fn diff_compares_with_the_merge_base() {
    let scratch = Scratch::new("branched");
    commit(&scratch);
    scratch.run("git checkout -qb ahead").exits(0);
    scratch.edit(LOCK, RULE, "invariant only_ahead");
    commit(&scratch);
    scratch.run("git checkout -qb behind HEAD~1").exits(0);
    assert_sees_a_rule_go(&scratch, LOCK, "cargo model diff ahead");
}
