//! `cargo model init`

use crate::Exit;
use crate::output::{Output, tell};
use crate::workspace::{LockId, Member, Workspace, real};
use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const GUIDE: &str = include_str!("../../templates/SKILL.md");
const GUIDE_PATH: &str = ".agents/skills/model-checking/SKILL.md";
const STARTER: &str = include_str!("../../templates/starter_model.rs");
const STARTER_NAME: &str = "starter_model";
const LOCKS: [(&str, &str); 3] = [
    ("starter", include_str!("../../templates/starter.lock")),
    ("starter-code", include_str!("../../templates/starter-code.lock")),
    ("starter-mutation", include_str!("../../templates/starter-mutation.lock")),
];
const PROFILE_ADVICE: &str = "\
Tests are not optimized. Checks run about ten times faster with this in the workspace's Cargo.toml:

[profile.test]
opt-level = 2

";

#[derive(Args)]
pub struct Options {
    /// The package that gets the starter model; by default, the one that you are in
    #[arg(short, long, value_name = "SPEC")]
    package: Option<String>,
    /// The path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub fn run(options: &Options, output: Output) -> Result<Exit> {
    let workspace = Workspace::load(options.manifest_path.as_deref())?;
    let member = chosen_member(&workspace, options)?;
    let name = &member.name;
    // Without the library, the starter would break the package's `cargo test`.
    let Some(library) = member.import_of("model-core") else {
        bail!(
            "the tests of `{name}` cannot use model-core, so nothing was written. Run \
             `cargo add -p {name} --dev model-core` with its `--path` or `--git`, and try again"
        );
    };
    if !workspace.sets_test_opt_level()? {
        tell(PROFILE_ADVICE);
    }

    let starter = member.folder.join(format!("tests/{STARTER_NAME}.rs"));
    // A second test of one name would make the manifest invalid.
    let is_taken = member.has_test(STARTER_NAME) || starter.symlink_metadata().is_ok();
    let mut files = vec![
        (starter, starter_for(&library), is_taken),
        (workspace.root.join(GUIDE_PATH), GUIDE.to_owned(), false),
    ];
    for (lock, text) in LOCKS {
        let path = workspace.path_of(&LockId { package: name.clone(), name: lock.to_owned() });
        // Without the starter, nothing would honour it.
        if !is_taken || path.exists() {
            files.insert(files.len() - 1, (path, text.to_owned(), false));
        }
    }
    let (mut created, mut kept, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (path, text, is_taken) in files {
        let shown = workspace.shown(&path);
        if !is_taken && create(&path, &text).with_context(|| format!("cannot write {shown}"))? {
            lines.push(format!("created {shown}"));
            created.push(shown);
        } else {
            let why = if path.exists() { "it exists" } else { "its name is taken" };
            lines.push(format!("skipped {shown}: {why}"));
            kept.push(shown);
        }
    }

    let after = Workspace::load(Some(&member.folder.join("Cargo.toml")))?;
    if after.members.iter().any(|it| it.name == *name && it.has_test(STARTER_NAME)) {
        lines.push(format!("Next, run `cargo test -p {name} --test {STARTER_NAME}`."));
    } else {
        tell(&format!(
            "Cargo does not find the starter. Add `[[test]]` with `name = \"{STARTER_NAME}\"` to \
             the Cargo.toml of `{name}`."
        ));
    }
    Ok(output.result(Exit::Success, &lines, json!({ "created": created, "kept": kept })))
}

fn chosen_member<'w>(workspace: &'w Workspace, options: &Options) -> Result<&'w Member> {
    let members = &workspace.members;
    let here = real(options.manifest_path.as_deref().unwrap_or(Path::new(".")));
    let around_here = members.iter().filter(|member| here.starts_with(&member.folder));
    let innermost = around_here.max_by_key(|member| member.folder.components().count());
    let candidates: Vec<_> = match (&options.package, innermost) {
        (Some(spec), _) => members.iter().filter(|member| member.matches(spec)).collect(),
        (None, Some(member)) => vec![member],
        (None, None) => members.iter().collect(),
    };
    let [member] = candidates[..] else {
        let names: Vec<_> = members.iter().map(|member| &*member.name).collect();
        bail!("`init` needs one package. Name one of these with `-p`: {}", names.join(", "));
    };
    Ok(member)
}

fn starter_for(library: &str) -> String {
    match library {
        "model_core" => STARTER.to_owned(),
        renamed => STARTER
            .replace("model_core", renamed)
            .replace("#[model(driver)]", &format!("#[model(driver, crate = {renamed})]"))
            .replace("#[model]", &format!("#[model(crate = {renamed})]")),
    }
}

/// Writes the whole file or none of it. `false` if anything is at `path`, even a dangling link.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `tempfile_in` would make a file that only its owner can read.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    match draft.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(refusal) => Err(refusal.error),
    }
}
