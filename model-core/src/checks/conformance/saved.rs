//! The text of a saved failure. It holds steps, not a seed, so it outlives changes to the model.

const PREFACE: &str = "\
# Code once failed to follow its model on these steps, so conformance checks run them first.
# Commit this file. Delete it when the model no longer allows them.
";
/// Version 2 adds `at once`. A file without that is written as version 1.
const VERSIONS: [&str; 2] = ["1", "2"];
const AT_ONCE: &str = "the last two steps";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Saved {
    /// The check that found it.
    pub check: String,
    pub start: String,
    pub steps: Vec<String>,
    /// Whether the last two steps ran at once.
    pub overlaps: bool,
}

impl Saved {
    pub fn text(&self) -> String {
        let entries = [("check", &self.check), ("start", &self.start)];
        let entries = entries.into_iter().chain(self.steps.iter().map(|step| ("step", step)));
        let lines = entries.map(|(key, value)| format!("{key}: {}\n", on_one_line(value)));
        let lines = lines.chain(self.overlaps.then(|| format!("at once: {AT_ONCE}\n")));
        format!(
            "{PREFACE}version: {}\n{}",
            VERSIONS[usize::from(self.overlaps)],
            lines.collect::<String>()
        )
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut has_version, mut check, mut start, mut steps) = (false, None, None, Vec::new());
        let mut overlaps = false;
        for (index, line) in text.split(['\n', '\r']).map(str::trim).enumerate() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let at_line = |problem: String| format!("line {}: {problem}", index + 1);
            let (key, value) = line.split_once(':').unwrap_or(("", line));
            let value = from_one_line(value.trim()).map_err(at_line)?;
            match (key.trim(), has_version) {
                ("version", false) if VERSIONS.contains(&&*value) => has_version = true,
                ("version", false) => {
                    return Err(at_line(format!(
                        "it has version {value}, but this release of model-core reads versions 1 and 2"
                    )));
                }
                (_, false) => return Err(at_line("expected `version: 1`".to_owned())),
                ("check", _) if check.is_none() => check = Some(value),
                ("start", _) if start.is_none() => start = Some(value),
                ("step", _) => steps.push(value),
                ("at once", _) if value == AT_ONCE => overlaps = true,
                _ => {
                    let expected = "expected `step: …`, or a single `check: …` or `start: …`";
                    return Err(at_line(expected.to_owned()));
                }
            }
        }
        let missing = |key| format!("it has no `{key}:` line");
        let start = start.ok_or_else(|| missing("start"))?;
        Ok(Self { check: check.ok_or_else(|| missing("check"))?, start, steps, overlaps })
    }
}

/// An opaque value's `Debug` may hold line breaks, and then the text is written as a JSON string.
fn on_one_line(text: &str) -> String {
    let is_plain =
        !text.starts_with('"') && text.trim() == text && !text.contains(char::is_control);
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

fn from_one_line(text: &str) -> Result<String, String> {
    if text.starts_with('"') {
        serde_json::from_str(text).map_err(|_| "the quoted text is no JSON string".to_owned())
    } else {
        Ok(text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn any_saved() -> impl Strategy<Value = Saved> {
        let text = || prop::collection::vec(any::<char>(), 0..12).prop_map(String::from_iter);
        (text(), text(), prop::collection::vec(text(), 0..4), any::<bool>())
            .prop_map(|(check, start, steps, overlaps)| Saved { check, start, steps, overlaps })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_comes_back_as_it_was(saved in any_saved()) {
            prop_assert_eq!(Saved::parse(&saved.text()), Ok(saved.clone()));
            prop_assert_eq!(Saved::parse(&saved.text().replace('\n', " \r\n\n\t")), Ok(saved));
        }

        #[test]
        fn damaged_text_is_refused_or_reads_steadily(
            saved in any_saved(),
            at: prop::sample::Index,
            cut in 0..8usize,
            noise: char,
        ) {
            let mut text: Vec<_> = saved.text()[PREFACE.len()..].chars().collect();
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + cut), [noise]);
            match Saved::parse(&String::from_iter(text)) {
                Ok(read) => prop_assert_eq!(Saved::parse(&read.text()), Ok(read)),
                Err(problem) => prop_assert!(problem.contains("line")),
            }
        }
    }
}
