/// What `#[model]` saw of a marked method's code. A lock records it.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub name: &'static str,
    /// Of its signature, body, domains and premise.
    pub digest: &'static str,
    /// The name and digest of each method or constant of the block that it uses.
    pub helpers: &'static [(&'static str, &'static str)],
    /// What it and its helpers name outside the block.
    pub unguarded: &'static [&'static str],
}

/// What is unguarded of a method that is written by hand.
pub(crate) const ALL_OF_IT: &str = "all of its code";
