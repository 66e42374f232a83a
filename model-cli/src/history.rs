//! The locks that a workspace had at a git commit.

use crate::cargo::Packages;
use crate::git::Tree;
use crate::workspace::{LockId, Workspace, lock_name, real};
use anyhow::Result;
use model_core::__cli::{FOLDER, FormatError, Lock};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

pub struct OldLock {
    pub path: PathBuf,
    pub contents: Result<Lock, FormatError>,
    text: String,
}

impl OldLock {
    /// Whether the working tree still has the file as it was.
    pub fn is_untouched(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|now| now.lines().eq(self.text.lines()))
    }
}

pub fn locks_in(
    tree: &Tree,
    workspace: &Workspace,
    packages: &Packages,
) -> Result<BTreeMap<LockId, OldLock>> {
    let folders = tree.paths().flat_map(Path::ancestors).filter(|it| it.ends_with(FOLDER));
    let mut old_members = None;
    let mut locks = BTreeMap::new();
    for folder in BTreeSet::from_iter(folders) {
        let Some(home) = folder.parent().filter(|home| home.starts_with(&tree.root)) else {
            continue;
        };
        let package = match workspace.members.iter().find(|member| member.folder == home) {
            Some(member) => member.is_selected.then(|| member.name.clone()),
            None => match old_members.get_or_insert_with(|| members(tree, workspace, packages)) {
                Ok(members) => members.get(home).cloned(),
                // With no way to tell a fixture from a lock that was dropped, assume the worse.
                Err(_) => home.starts_with(&workspace.root).then(|| workspace.shown(home)),
            },
        };
        let Some(package) = package else { continue };
        for path in tree.names_in(folder)?.into_iter().map(|file| folder.join(file)) {
            if let Some(name) = lock_name(&path)
                && let Some(text) = tree.read(&path)?
            {
                let lock = OldLock { path, contents: Lock::parse(&text), text };
                locks.insert(LockId { package: package.clone(), name }, lock);
            }
        }
    }
    Ok(locks)
}

/// The folder and name of each selected member then, for a crate that has since moved or left.
///
/// Cargo is asked about a copy of the manifests, with empty files for the code.
fn members(tree: &Tree, now: &Workspace, packages: &Packages) -> Result<BTreeMap<PathBuf, String>> {
    let copy = tempfile::tempdir()?;
    let top = real(copy.path());
    for file in tree.paths() {
        let text = match file.extension() {
            _ if file.ends_with("Cargo.toml") => tree.read(file)?.unwrap_or_default(),
            Some(extension) if extension == "rs" => String::new(),
            _ => continue,
        };
        let path = top.join(file.strip_prefix(&tree.root)?);
        fs::create_dir_all(path.parent().unwrap_or(&top))?;
        fs::write(path, text)?;
    }
    let manifest = top.join(now.root.strip_prefix(&tree.root)?).join("Cargo.toml");
    if !manifest.exists() {
        return Ok(BTreeMap::new());
    }
    let members = Workspace::load(Some(&manifest))?.members.into_iter();
    let members = members.filter(|member| member.is_among(packages));
    Ok(members
        .filter_map(|it| Some((tree.root.join(it.folder.strip_prefix(&top).ok()?), it.name)))
        .collect())
}
