//! Where locks are kept, and under which names.

use super::contents::Lock;
use super::format::FormatError;
use crate::run::files;
use std::io;
use std::path::Path;

pub const FOLDER: &str = "model-locks";
pub const EXTENSION: &str = "lock";
const LONGEST_NAME: usize = 100;

/// Why `name` cannot be a file in [`FOLDER`] on every platform, if it cannot.
pub(super) fn fault_of_name(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let is_port =
        |kind| lower.strip_prefix(kind).is_some_and(|n| matches!(n.as_bytes(), [b'0'..=b'9']));
    if name.is_empty() {
        Some("is empty")
    } else if name.contains(['/', '\\', ':']) || name.starts_with('.') {
        Some("is a path")
    } else if !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
        Some("has other characters than a name may have")
    } else if name.len() > LONGEST_NAME {
        Some("is longer than 100 bytes")
    } else if matches!(&*lower, "con" | "prn" | "aux" | "nul") || is_port("com") || is_port("lpt") {
        Some("is reserved on Windows")
    } else {
        None
    }
}

/// `None` if there is no such file.
pub fn read_lock(path: &Path) -> Result<Option<Lock>, FormatError> {
    let text = files::read_text(path)
        .map_err(|error| FormatError::Unreadable { cause: error.to_string() })?;
    text.as_deref().map(Lock::parse).transpose()
}

pub fn write_lock(path: &Path, lock: &Lock) -> io::Result<()> {
    files::write_text(path, &lock.to_string())
}
