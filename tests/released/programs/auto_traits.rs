//! The traits that each public type has. Most follow from private fields, so they go unnoticed.

use crate::models::{Wallet, WalletAction, WalletOutput};
use model_core::collections::{bag, map, set};
use model_core::{Bag, Checker, Conformance, ConformanceReport, Description, Graph, Map};
use model_core::{MutationReport, ReplayError, Report, Set, Trace, Traces, Verdict};
use model_core::{tasks, threads};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// Asserts while compiling.
macro_rules! have {
    ($($bound:ident)*: $($type:ty,)*) => {
        const _: () = {
            const fn has<T: $($bound +)*>() {}
            $(has::<$type>();)*
        };
    };
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug:
    Checker<Wallet>,
    Graph,
    threads::Linearizability<Wallet>,
    set::Union<'static, u8>,
    set::Intersection<'static, u8>,
    set::Difference<'static, u8>,
    set::SymmetricDifference<'static, u8>,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Debug Display:
    Report<Wallet>,
    MutationReport<Wallet>,
    ConformanceReport<Wallet>,
    threads::LinearizabilityReport<Wallet>,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Display:
    Trace<Wallet>,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Copy Debug Display PartialEq Eq Hash:
    Verdict,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Display PartialEq Eq Error:
    ReplayError,
}

have! {
    Unpin Debug:
    Description<Wallet>,
}

have! {
    Send Sync Unpin Clone Debug:
    Conformance<Wallet>,
}

have! {
    Unpin Clone Debug:
    Traces<Wallet>,
    tasks::Spawner,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Display PartialEq:
    WalletAction,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug PartialEq:
    WalletOutput,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Display Default:
    threads::History<Wallet>,
}

have! {
    Send Unpin UnwindSafe RefUnwindSafe Debug Default:
    threads::Threads,
}

have! {
    Unpin Debug Default:
    tasks::Tasks,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Copy Debug PartialEq Eq Ord Hash:
    tasks::Task,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Copy Debug Display PartialEq Eq Error:
    tasks::Lost,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Default:
    tasks::Wire<u8, u8>,
    set::Iter<'static, u8>,
    set::Range<'static, u8>,
    bag::Iter<'static, u8>,
    bag::Distinct<'static, u8>,
    bag::Counts<'static, u8>,
    map::Iter<'static, u8, u8>,
    map::Keys<'static, u8, u8>,
    map::Values<'static, u8, u8>,
    map::Range<'static, u8, u8>,
}

have! {
    Send Sync Unpin Debug:
    tasks::Request<u8, u8>,
    tasks::Reply<u8>,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Clone Debug Default PartialEq Eq Ord Hash:
    Set<u8>,
    Map<u8, u8>,
    Bag<u8>,
}

have! {
    Send Sync Unpin UnwindSafe RefUnwindSafe Debug Default:
    set::IntoIter<u8>,
    bag::IntoIter<u8>,
    map::IntoIter<u8, u8>,
    map::IntoKeys<u8, u8>,
    map::IntoValues<u8, u8>,
}

have! {
    Send Sync Unpin RefUnwindSafe Debug Default:
    map::IterMut<'static, u8, u8>,
    map::ValuesMut<'static, u8, u8>,
    map::RangeMut<'static, u8, u8>,
}

have! {
    Send Sync Unpin RefUnwindSafe Debug:
    map::Entry<'static, u8, u8>,
    map::VacantEntry<'static, u8, u8>,
    map::OccupiedEntry<'static, u8, u8>,
}
