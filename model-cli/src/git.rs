//! The files of a git commit, through its submodules and symbolic links.

use crate::workspace::real;
use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

const MAX_LINKS: usize = 40;

/// Its paths are absolute, as if it were checked out where the working tree is.
pub struct Tree {
    pub root: PathBuf,
    /// Whether it is where the branches parted. Otherwise git knows no such commit.
    pub is_merge_base: bool,
    files: BTreeMap<PathBuf, File>,
    /// The submodules whose files git does not have.
    missing: Vec<PathBuf>,
}

struct File {
    repository: Repository,
    object: String,
    is_link: bool,
}

#[derive(Clone)]
struct Repository {
    folder: PathBuf,
    /// Whether git's variables name it. A hook sets some, which hold only in the hook's own folder.
    is_named: bool,
}

impl Tree {
    /// The last commit that `HEAD` shares with `revision`, in the repository around `folder`.
    pub fn since(revision: &str, folder: &Path) -> Result<Self> {
        let is_named =
            std::env::var_os("GIT_WORK_TREE").is_some_and(|it| Path::new(&it).is_absolute());
        let top = (Repository { folder: folder.into(), is_named }
            .git(&["rev-parse", "--show-toplevel"]))
        .context("`diff` needs the workspace to be in a git repository")?;
        let root = real(Path::new(top.trim_end_matches(['\r', '\n'])));
        let repository = Repository { folder: root.clone(), is_named };
        let tip = format!("{revision}^{{commit}}");
        let tip =
            repository.git(&["rev-parse", "--verify", "--end-of-options", &tip]).with_context(
                || format!("git has no revision `{revision}`; in a shallow clone, fetch it first"),
            )?;
        let base = repository.git(&["merge-base", tip.trim(), "HEAD"]).ok();
        let mut tree = Self {
            root,
            is_merge_base: base.is_some(),
            files: BTreeMap::new(),
            missing: Vec::new(),
        };
        tree.add(&repository, base.unwrap_or(tip).trim())?;
        Ok(tree)
    }

    fn add(&mut self, repository: &Repository, commit: &str) -> Result<()> {
        for entry in
            repository.git(&["ls-tree", "-r", "-z", "--full-tree", commit])?.split_terminator('\0')
        {
            let (about, path) =
                entry.split_once('\t').context("git lists a file without a name")?;
            let object = about.rsplit(' ').next().unwrap_or_default().to_owned();
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            let path = repository.folder.join(path);
            if about.starts_with("160000") {
                if self.add(&Repository { folder: path.clone(), is_named: false }, &object).is_err()
                {
                    self.missing.push(path);
                }
            } else {
                let is_link = about.starts_with("120000");
                self.files.insert(path, File { repository: repository.clone(), object, is_link });
            }
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Where `path` leads.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let is_link = |it: &&Path| self.files.get(*it).is_some_and(|file| file.is_link);
            let Some(link) = path.ancestors().find(is_link) else { return Ok(path) };
            let target =
                link.with_file_name(self.files[link].read()?).join(path.strip_prefix(link)?);
            path = PathBuf::new();
            for part in target.components() {
                match part {
                    Component::ParentDir => _ = path.pop(),
                    _ => path.push(part),
                }
            }
        }
        bail!("the symbolic links at {} go in a circle", path.display())
    }

    pub fn read(&self, path: &Path) -> Result<Option<String>> {
        self.files.get(&self.resolve(path)?).map(File::read).transpose()
    }

    /// The names of the files directly in a folder.
    pub fn names_in(&self, folder: &Path) -> Result<Vec<&Path>> {
        let folder = self.resolve(folder)?;
        let inside = self.paths().filter(|path| path.parent() == Some(&folder));
        Ok(inside.filter_map(|path| path.strip_prefix(&folder).ok()).collect())
    }

    /// The submodules that have been removed since, and of which git can show no file.
    pub fn lost_submodules(&self) -> impl Iterator<Item = &Path> {
        self.missing.iter().map(PathBuf::as_path).filter(|folder| !folder.exists())
    }

    /// Why git cannot say what was at `path`, if it cannot.
    pub fn blind_spot(&self, path: &Path) -> Result<Option<&'static str>> {
        let path = self.resolve(path)?;
        Ok(if !path.starts_with(&self.root) {
            Some("outside the repository")
        } else {
            let is_missing = self.missing.iter().any(|submodule| path.starts_with(submodule));
            is_missing.then_some("in a submodule whose earlier commit is not fetched")
        })
    }
}

impl File {
    fn read(&self) -> Result<String> {
        self.repository.git(&["cat-file", "blob", &self.object])
    }
}

impl Repository {
    fn git(&self, arguments: &[&str]) -> Result<String> {
        let mut git = Command::new("git");
        if !self.is_named {
            git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_COMMON_DIR");
        }
        let output =
            git.current_dir(&self.folder).args(arguments).output().context("cannot run git")?;
        if !output.status.success() {
            bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
