//! The packages of a workspace, and their locks.
//!
//! Only `model-locks` beside a member's `Cargo.toml` counts, so fixtures and `target/` never do.

use crate::cargo::{self, Packages};
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::{DependencyKind, Error, MetadataCommand, Package};
use model_core::__cli::{EXTENSION, FOLDER, FormatError, Lock, list_folder, read_lock};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: String,
    pub folder: PathBuf,
    pub is_selected: bool,
    package: Package,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LockId {
    pub package: String,
    pub name: String,
}

pub type Locks = BTreeMap<LockId, Result<Lock, FormatError>>;

impl Workspace {
    pub fn load(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        command.cargo_path(cargo::command().get_program()).no_deps();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        let metadata = command.exec().map_err(|error| match error {
            Error::Io(cause) => anyhow!(cause).context("cannot run cargo"),
            Error::CargoMetadata { stderr } => {
                anyhow!(
                    "cannot read the workspace: {}",
                    stderr.trim().trim_start_matches("error: ")
                )
            }
            other => anyhow!(other).context("cannot read `cargo metadata`"),
        })?;
        let member = |package: Package| Member {
            name: package.name.to_string(),
            folder: real(package.manifest_path.with_file_name("").as_ref()),
            is_selected: true,
            package,
        };
        Ok(Self {
            root: real(metadata.workspace_root.as_ref()),
            target: metadata.target_directory.into(),
            members: metadata.packages.into_iter().map(member).collect(),
        })
    }

    pub fn selected(packages: &Packages) -> Result<Self> {
        let mut workspace = Self::load(packages.manifest_path.as_deref())?;
        for spec in &packages.package {
            let is_known = workspace.members.iter().any(|member| member.matches(spec));
            ensure!(is_known, "no package of the workspace matches `{spec}`");
        }
        for member in &mut workspace.members {
            member.is_selected = member.is_among(packages);
        }
        Ok(workspace)
    }

    /// The selected package whose `Cargo.toml` is in `folder`.
    pub fn package_at(&self, folder: &Path) -> Option<&str> {
        let folder = real(folder);
        let member = self.members.iter().find(|it| it.is_selected && it.folder == folder)?;
        Some(&member.name)
    }

    pub fn locks(&self) -> Result<Locks> {
        let mut locks = Locks::new();
        for member in self.members.iter().filter(|member| member.is_selected) {
            let folder = member.folder.join(FOLDER);
            for path in
                list_folder(&folder).with_context(|| format!("cannot list {}", folder.display()))?
            {
                if let Some(name) = lock_name(&path) {
                    let dangling = FormatError::Unreadable { cause: "it leads nowhere".to_owned() };
                    let lock = read_lock(&path).and_then(|lock| lock.ok_or(dangling));
                    locks.insert(LockId { package: member.name.clone(), name }, lock);
                }
            }
        }
        Ok(locks)
    }

    pub fn path_of(&self, lock: &LockId) -> PathBuf {
        let member = self.members.iter().find(|member| member.name == lock.package);
        let folder = member.map_or(&self.root, |member| &member.folder);
        folder.join(FOLDER).join(format!("{}.{EXTENSION}", lock.name))
    }

    /// Whether the root manifest says how far tests are optimized. `test` inherits from `dev`.
    pub fn sets_test_opt_level(&self) -> Result<bool> {
        let path = self.root.join("Cargo.toml");
        let read = || anyhow::Ok(fs::read_to_string(&path)?.parse::<toml::Table>()?);
        let manifest = read().with_context(|| format!("cannot read {}", path.display()))?;
        let level = |profile| manifest.get("profile")?.get(profile)?.get("opt-level");
        Ok(level("test").or(level("dev")).is_some())
    }

    /// From the workspace's root, with `/` on every platform.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    /// Where `cargo model` keeps its own files.
    pub fn scratch_folder(&self, target: Option<&Path>, purpose: &str) -> Result<PathBuf> {
        let target = std::path::absolute(target.unwrap_or(&self.target))?;
        let folder = target.join("model").join(purpose);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder)
    }
}

impl Member {
    pub fn is_among(&self, packages: &Packages) -> bool {
        let matches_any = |specs: &[String]| specs.iter().any(|spec| self.matches(spec));
        (packages.is_whole_workspace() || matches_any(&packages.package))
            && !matches_any(&packages.exclude)
    }

    /// The name by which this package's tests can use `package`, whatever the features.
    pub fn import_of(&self, package: &str) -> Option<String> {
        let mut required = self.package.dependencies.iter().filter(|it| !it.optional);
        let found = required.find(|it| it.kind != DependencyKind::Build && it.name == package)?;
        Some(found.rename.as_ref().unwrap_or(&found.name).replace('-', "_"))
    }

    pub fn has_test(&self, name: &str) -> bool {
        self.package.targets.iter().any(|target| target.name == name && target.is_test())
    }

    /// As cargo reads `--package`: a name, a glob, `name@version` or a package id.
    pub fn matches(&self, spec: &str) -> bool {
        let own = self.package.version.to_string();
        let (name, version) = spec.split_once('@').unwrap_or((spec, &own));
        let is_version = own == version || own.starts_with(&format!("{version}."));
        spec == self.package.id.repr
            || is_version && glob::Pattern::new(name).is_ok_and(|name| name.matches(&self.name))
    }
}

pub fn lock_name(path: &Path) -> Option<String> {
    let name = path.file_stem()?.to_string_lossy();
    // Editors and archivers leave hidden files beside the real ones.
    (path.extension()? == EXTENSION && !name.starts_with('.')).then(|| name.into_owned())
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
