//! Reads environment variables. An empty one counts as unset.

use std::path::PathBuf;

pub(crate) fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub(crate) fn text(name: &str) -> Option<String> {
    Some(path(name)?.to_string_lossy().into_owned())
}

/// # Panics
/// If the value does not parse. The message says what was `expected`.
pub(crate) fn parsed<T>(
    name: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Option<T> {
    let value = text(name)?;
    let parsed = parse(value.trim());
    assert!(parsed.is_some(), "{name} is {value:?}, but must be {expected}");
    parsed
}

pub(crate) fn whole_number(name: &str, unit: &str) -> Option<u64> {
    let expected = format!("a whole number of {unit}");
    parsed(name, &expected, |value| value.replace('_', "").parse().ok())
}

/// On CI, nothing in the user's source tree is written.
pub fn is_ci() -> bool {
    text("CI").is_some_and(|value| !matches!(&*value.to_lowercase(), "0" | "false"))
}
