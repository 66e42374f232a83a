//! The reports that the manual shows are those that its models give.

use crate::read;

/// Readers put the model in `tests/{file}`, so the page shows that path.
#[track_caller]
fn assert_shows(page: &str, file: &str, start: &str, report: &str) {
    let text = read(page);
    let model = read(format!("tests/manual/{file}"));
    assert!(text.contains(&format!("\n{model}")), "{page} must show tests/manual/{file}");
    assert!(text.contains(&format!("verify({start});")), "{page} must start from {start}");
    let report = report.replace(r"tests\manual\", "tests/").replace("tests/manual/", "tests/");
    let block = format!("```text\n{}\n```", report.trim_end());
    assert!(text.contains(&block), "{page} must show:\n{block}");
}

mod shop {
    include!("shop.rs");

    #[test]
    fn the_readme_shows_the_real_report() {
        let report = Checker::new(shop()).run().to_string();
        super::assert_shows("README.md", "shop.rs", "shop()", &report);
    }
}

mod payment {
    include!("payment.rs");

    #[test]
    fn the_tutorial_shows_the_real_report() {
        let report = Checker::new(Payment::default()).run().to_string();
        super::assert_shows("docs/tutorial.md", "payment.rs", "Payment::default()", &report);
    }
}
