//! The table of all rules and their verdicts.

use crate::audit::{Audit, Finding, Status, users_of};
use model_core::__cli::{Lock, Receipt, label, printable, severity};
use model_core::Verdict;
use std::collections::HashSet;

type Row = [String; 5];

/// Checks without a lock come first, so that what is locked is nearest the end of a log.
pub fn lines(audit: &Audit) -> Vec<String> {
    let mut rows = vec![["verdict", "check", "rule", "sentence", "source"].map(str::to_owned)];
    for (_, receipt) in audit.receipts.iter().filter(|(_, receipt)| receipt.lock.is_none()) {
        rows.extend(rows_of(receipt, &format!("{} (no lock)", receipt.name)));
    }
    for (id, finding) in &audit.locks {
        let is_ambiguous = audit.locks.keys().any(|other| other.name == id.name && other != id);
        let package = if is_ambiguous { format!("{}/", id.package) } else { String::new() };
        let check = format!("{package}{}{}", id.name, remark(finding));
        let users = users_of(id, &audit.receipts);
        rows.extend(users.iter().flat_map(|receipt| rows_of(receipt, &check)));

        let absent = if users.is_empty() { "NOT RUN" } else { "GONE" };
        let mut stored: Vec<_> = finding.stored.iter().flat_map(Lock::rules).collect();
        if users.is_empty() && stored.is_empty() {
            stored.push((WHOLE, None));
        }
        stored
            .retain(|(name, _)| !users.iter().flat_map(|it| &it.rules).any(|it| it.name == *name));
        rows.extend(stored.into_iter().map(|(name, sentence)| {
            [absent, &check, name, sentence.unwrap_or_default(), ""].map(str::to_owned)
        }));
    }
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(row.clone()));
    aligned(&rows)
}

const WHOLE: &str = "(the whole check)";

fn remark(finding: &Finding) -> String {
    match (&finding.status, finding.changes.first()) {
        (_, Some(worst)) => format!(" ({})", worst.direction),
        (Status::Missing, _) => " (lock missing)".to_owned(),
        (Status::Error(_), _) => " (lock unusable)".to_owned(),
        _ => String::new(),
    }
}

fn rows_of(receipt: &Receipt, check: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    for rule in &receipt.rules {
        let note = rule.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        let (sentence, source) = (rule.sentence.clone() + &note, rule.source.as_deref());
        let is_unchecked = rule.compared == Some(false)
            && matches!(rule.verdict, Verdict::Holds | Verdict::Sampled);
        let cells = [
            if is_unchecked { "unchecked" } else { label(rule.verdict).0 },
            check,
            &rule.name,
            &sentence,
            source.unwrap_or(&receipt.source),
        ];
        rows.push(cells.map(str::to_owned));
    }
    // An action that is never enabled, say, spoils the check but none of its rules.
    if receipt.rules.iter().all(|rule| severity(rule.verdict) < severity(receipt.verdict)) {
        rows.push([label(receipt.verdict).0, check, WHOLE, "", &receipt.source].map(str::to_owned));
    }
    rows
}

fn aligned(rows: &[Row]) -> Vec<String> {
    let rows: Vec<Row> = rows.iter().map(|row| row.each_ref().map(|it| printable(it))).collect();
    model_core::__cli::aligned(&rows, 2, 60)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn table(verdict: &str, rules: serde_json::Value) -> Vec<String> {
        let receipt = json!({
            "version": 1, "root": "", "name": "Shop", "source": "a.rs:1", "column": 1, "verdict": verdict,
            "rules": rules, "report": "", "overflow_checks": true,
        });
        aligned(&rows_of(&serde_json::from_value(receipt).unwrap(), "shop"))
    }

    #[test]
    fn each_kind_of_check_has_rows() {
        let rules = json!([
            { "name": "safe", "sentence": "Safe", "verdict": "holds", "note": "broken by 2 variants", "source": "a.rs:7" },
            { "name": "conforms", "sentence": "The code follows", "verdict": "sampled", "note": "3 of 4 transitions" },
            { "name": "sum", "sentence": "Sums\nagree", "verdict": "holds", "note": "by lean" },
        ]);
        let expected = [
            "holds    shop  safe      Safe (broken by 2 variants)            a.rs:7",
            "sampled  shop  conforms  The code follows (3 of 4 transitions)  a.rs:1",
            "holds    shop  sum       Sums\\nagree (by lean)                  a.rs:1",
        ];
        assert_eq!(table("sampled", rules), expected);
    }

    #[test]
    fn a_rule_that_the_code_could_not_break_does_not_read_as_holding() {
        let rule = json!({ "name": "safe", "sentence": "", "verdict": "holds", "compared": false });
        assert_eq!(table("holds", json!([rule])), ["unchecked  shop  safe    a.rs:1"]);
    }

    #[test]
    fn a_check_that_is_worse_than_its_rules_has_a_row_of_its_own() {
        let rows =
            table("invalid", json!([{ "name": "safe", "sentence": "", "verdict": "holds" }]));
        assert_eq!(rows[1], "INVALID  shop  (the whole check)    a.rs:1");
    }
}
