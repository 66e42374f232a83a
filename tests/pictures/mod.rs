//! Charts and the explorer. `.ci/pictures` runs the tests that need other programs.

mod charts;
mod cluster;
mod files;
mod models;
mod programs;
mod sequences;
#[path = "../classics/models/t_commit.rs"]
mod t_commit;
