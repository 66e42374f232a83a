//! What every public report does alike.

/// For a report with the fields `findings` and `traces`. With `may be sampled`, it also
/// gets `assert_no_failure`, and `fail_to_break` for its `assert_breaks`.
macro_rules! report_methods {
    ($report:ident) => {
        impl<M: Model> $report<M> {
            /// The verdict of the whole check.
            #[must_use]
            pub fn verdict(&self) -> Verdict {
                self.findings.verdict
            }

            /// The verdict for one name.
            #[must_use]
            #[track_caller]
            pub fn verdict_of(&self, name: &str) -> Verdict {
                self.findings.verdict_of(self.findings.row(name))
            }

            /// Panics with the report unless the verdict is [`Verdict::Holds`].
            #[track_caller]
            pub fn assert_holds(&self) {
                if self.verdict() != Verdict::Holds {
                    self.fail("");
                }
            }

            /// Prints the report, in colour if the output is a terminal and `NO_COLOR` is not set.
            pub fn print(&self) {
                println!("{}", self.text($crate::run::console::style_for(&std::io::stdout())));
            }

            #[track_caller]
            fn fail(&self, preface: &str) -> ! {
                let style = $crate::run::console::style_for(&std::io::stderr());
                panic!("{preface}{}\n", self.text(style))
            }

            fn text(&self, style: $crate::report::page::Style) -> String {
                self.findings.page().text(style, &$crate::model::trace::erased(&self.traces))
            }

            #[track_caller]
            pub(crate) fn finish(
                mut self,
                locking: Option<$crate::run::finish::Locking<'_>>,
            ) -> Self {
                let traces = $crate::model::trace::erased(&self.traces);
                $crate::run::finish::finish(&mut self.findings, &traces, Findings::page, locking);
                self
            }
        }

        impl<M: Model> std::fmt::Display for $report<M> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.text($crate::report::page::Style::Plain))
            }
        }

        impl<M: Model> std::fmt::Debug for $report<M> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
    ($report:ident, may be sampled) => {
        report_methods!($report);

        impl<M: Model> $report<M> {
            /// Panics with the report unless the verdict is [`Verdict::Holds`] or
            /// [`Verdict::Sampled`].
            #[track_caller]
            pub fn assert_no_failure(&self) {
                if !self.verdict().passes() {
                    self.fail("");
                }
            }

            #[track_caller]
            fn fail_to_break(&self, name: &str) -> ! {
                let verdict = self.verdict_of(name);
                self.fail(&format!("expected `{name}` to break, but its verdict is: {verdict}\n\n"))
            }
        }
    };
}

pub(crate) use report_methods;
