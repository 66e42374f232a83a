//! Charts and the explorer. `.ci/pictures` runs the tests that need other programs.

mod charts;
mod cluster;
mod files;
mod models;
mod programs;
mod sequences;
