//! Breaks each layer of the inventory example in turn, in a copy, and sees its tests fail.

use crate::assert_says;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const TMP: &str = env!("CARGO_TARGET_TMPDIR");

/// The example as a crate of its own, with its locks.
struct Inventory {
    folder: PathBuf,
}

impl Inventory {
    /// Each copy needs a name of its own, since all share one target folder.
    fn copy(name: &str) -> Self {
        let (repository, folder) = (Path::new(REPOSITORY), Path::new(TMP).join(name));
        let _ = fs::remove_dir_all(&folder);
        for (from, to) in [("examples/inventory", "src"), ("model-locks", "model-locks")] {
            fs::create_dir_all(folder.join(to)).unwrap();
            for file in fs::read_dir(repository.join(from)).unwrap().map(Result::unwrap) {
                // Not `fs::copy`, which may keep a time of change that hides it from cargo.
                let text = fs::read_to_string(file.path()).unwrap();
                fs::write(folder.join(to).join(file.file_name()), text).unwrap();
            }
        }
        let library = repository.join("model-core").display().to_string();
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n\
             [dependencies]\nmodel-core = {{ path = {library:?}, features = [\"shuttle\"] }}\n\
             proptest = {{ version = \"1\", default-features = false }}\n\
             [features]\ndefault = [\"shuttle\"]\nshuttle = []\n\
             [workspace]\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::copy(repository.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self { folder }
    }

    /// Runs one test with one change to a file, and returns what that failing run printed.
    #[track_caller]
    fn failure_of(&self, test: &str, file: &str, (old, new): (&str, &str)) -> String {
        let path = self.folder.join("src").join(file);
        let original = fs::read_to_string(&path).unwrap();
        assert!(original.contains(old), "{file} has no {old:?}");
        fs::write(&path, original.replace(old, new)).unwrap();
        let output = Command::new(env!("CARGO"))
            .args(["test", "--offline", "--target-dir"])
            .arg(Path::new(TMP).join("scratch-target"))
            .args(["--", "--exact", "--include-ignored", test])
            .env("MODEL_LOCK", "check")
            .env_remove("MODEL_RECEIPTS_DIR")
            .current_dir(&self.folder)
            .output()
            .unwrap();
        fs::write(&path, original).unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && printed.contains("0 passed; 1 failed"), "{printed}");
        printed
    }
}

const TAKES_TWO: (&str, &str) = ("current - 1", "current - 2");

#[test]
#[ignore = "builds a crate; .ci/scratch runs it"]
fn breaking_any_layer_of_the_inventory_fails_its_tests() {
    let inventory = Inventory::copy("inventory-layers");

    let guard = ("self.stock > 0", "self.stock >= 0");
    let printed = inventory.failure_of("design::every_rule_holds", "atomic.rs", guard);
    assert_says(&printed, &["BROKEN  Stock never becomes negative", "stock 0 → -1"]);

    let printed = inventory.failure_of("theorems::stays_non_negative", "stock.rs", TAKES_TWO);
    assert_says(&printed, &["BROKEN  Reserving never makes", "false for available = 1\n"]);

    let unchecked_write = (
        "self.available.compare_exchange(current, next, SeqCst, SeqCst)",
        "Ok::<i32, i32>(self.available.fetch_sub(current - next, SeqCst))",
    );
    let test = "on_shuttle::tests::compare_and_swap_is_linearizable";
    let printed = inventory.failure_of(test, "stock.rs", unchecked_write);
    assert_says(&printed, &["Atomic: not linearizable (2 threads"]);

    let rule = ("self.stock >= 0", "self.stock >= -1");
    let printed = inventory.failure_of("design::every_rule_holds", "atomic.rs", rule);
    let change = "the code of the rule `no_oversell` changed";
    assert_says(&printed, &["INVALID The lock `inventory` disagrees", change]);
    assert!(!printed.contains("BROKEN"), "only the lock can tell:\n{printed}");
}

#[test]
#[ignore = "needs Lean"]
fn lean_refutes_the_broken_wide_function_with_one() {
    let test = "theorems::wide_stock_stays_non_negative";
    let printed = Inventory::copy("inventory-lean").failure_of(test, "stock.rs", TAKES_TWO);
    assert_says(&printed, &["BROKEN  Reserving never makes", "false for available = 1\n"]);
}
