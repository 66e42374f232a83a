//! Colour, width and progress lines.

use super::{env, memory, terminal};
use crate::explore::budget::{Budget, Host, Limits, Usage};
use crate::explore::watchdog::Stall;
use crate::model::info::ModelInfo;
use crate::report::page::{Style, WIDTH};
use crate::report::stall;
use crate::report::words::{bytes, count, number};
use std::io::{IsTerminal, Write, stderr};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

pub(crate) fn style_for(stream: &impl IsTerminal) -> Style {
    if !stream.is_terminal() {
        return Style::Plain;
    }
    let asked = env::text("COLUMNS").and_then(|columns| columns.parse().ok()).filter(|&it| it > 0);
    let width = asked.or_else(terminal::columns).unwrap_or(WIDTH);
    Style::Terminal { width, is_coloured: env::text("NO_COLOR").is_none() && !is_dumb() }
}

fn is_dumb() -> bool {
    env::text("TERM").as_deref() == Some("dumb")
}

/// A budget that shows its progress, and that knows the machine's memory.
pub(crate) fn budget(info: &Arc<ModelInfo>, limits: Limits) -> Budget {
    Budget::new(info, limits, Arc::new(Progress::new(info.name)))
}

/// Shows how a long check is doing: after two seconds, then less and less often.
pub(crate) struct Progress {
    name: &'static str,
    started: Instant,
    next_at: Mutex<Duration>,
}

impl Progress {
    const FIRST: Duration = Duration::from_secs(2);
    const LONGEST_GAP: Duration = Duration::from_secs(10);

    pub fn new(name: &'static str) -> Self {
        Self { name, started: Instant::now(), next_at: Mutex::new(Self::FIRST) }
    }

    /// If a line is due, shows `Shop: 900 states after 2 s`, and says so.
    pub fn show(&self, done: impl FnOnce() -> String, more: &str) -> bool {
        let elapsed = self.started.elapsed();
        let mut next_at = self.next_at.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = elapsed >= *next_at;
        if is_due {
            *next_at = elapsed + elapsed.min(Self::LONGEST_GAP);
            tell(&format!("{}: {} after {} s{more}", self.name, done(), elapsed.as_secs()));
        }
        is_due
    }
}

impl Host for Progress {
    fn spare_memory(&self) -> Option<u64> {
        memory::spare()
    }

    fn show_progress(
        &self,
        Usage { count: done, unit, depth }: Usage,
        memory: u64,
        elapsed: Duration,
    ) {
        static HINT: Once = Once::new();
        let rate = number((done as f64 / elapsed.as_secs_f64()) as u64);
        let mut more = format!(" ({rate} {unit}s/s)");
        if depth > 0 {
            more += &format!(", depth {}", number(depth));
        }
        if memory > 0 {
            more += &format!(", {} of memory", bytes(memory));
        }
        if self.show(|| count(done, unit), &more) && cfg!(unoptimized) {
            HINT.call_once(|| {
                tell("This build is unoptimized. For much faster checks, add `opt-level = 2` under `[profile.test]` in Cargo.toml; see docs/performance.md.");
            });
        }
    }

    fn show_stall(&self, info: &ModelInfo, Stall { running, limit, steps }: Stall) {
        tell(&stall::headline(info, &running, limit));
        tell(&stall::steps_before(info, steps()));
    }
}

/// Writes to the real stderr, which libtest does not capture as it does `eprintln!`.
pub(crate) fn tell(line: &str) {
    // A closed stderr is no reason to fail a check.
    let _ = stderr().write_all(format!("{line}\n").as_bytes());
}
