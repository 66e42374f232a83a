//! Builds without overflow checks. `.ci` compiles this program a second time, so it is kept small.

#![warn(clippy::pedantic)]

mod no_overflow_checks;
mod notice;
