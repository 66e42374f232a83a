//! The manual, so that its code is compiled and run as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/architecture.md")]
mod architecture_page {}

// It needs tokio.
#[cfg(feature = "heavy")]
#[doc = include_str!("../../docs/async.md")]
mod async_page {}

#[doc = include_str!("../../docs/choices.md")]
mod choices_page {}

#[doc = include_str!("../../docs/cli.md")]
mod cli_page {}

#[doc = include_str!("../../docs/comparison.md")]
mod comparison_page {}

#[doc = include_str!("../../docs/conformance.md")]
mod conformance_page {}

#[doc = include_str!("../../docs/glossary.md")]
mod glossary_page {}

#[doc = include_str!("../../docs/large-models.md")]
mod large_models_page {}

#[doc = include_str!("../../docs/liveness.md")]
mod liveness_page {}

#[doc = include_str!("../../docs/locks.md")]
mod locks_page {}

#[doc = include_str!("../../docs/logs.md")]
mod logs_page {}

#[doc = include_str!("../../docs/models.md")]
mod models_page {}

#[doc = include_str!("../../docs/mutation.md")]
mod mutation_page {}

#[doc = include_str!("../../docs/networks.md")]
mod networks_page {}

#[doc = include_str!("../../docs/parts.md")]
mod parts_page {}

#[doc = include_str!("../../docs/performance.md")]
mod performance_page {}

#[doc = include_str!("../../docs/pictures.md")]
mod pictures_page {}

#[doc = include_str!("../../docs/processes.md")]
mod processes_page {}

#[doc = include_str!("../../docs/proofs.md")]
mod proofs_page {}

#[doc = include_str!("../../docs/real-code.md")]
mod real_code_page {}

#[doc = include_str!("../../docs/threads.md")]
mod threads_page {}

#[cfg(feature = "heavy")]
#[doc = include_str!("../../docs/tokio.md")]
mod tokio_page {}

#[doc = include_str!("../../docs/traces.md")]
mod traces_page {}

#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial_page {}

#[doc = include_str!("../../docs/verdicts.md")]
mod verdicts_page {}
