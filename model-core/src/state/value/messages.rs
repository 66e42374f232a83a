//! How an envelope and a network stand in the value tree, for all that shows them.

use super::{Field, Record, Value};

/// No identifier, so that a user's own `Envelope` is not taken for ours.
const ENVELOPE: &str = "net::Envelope";
const NETWORK: &str = "Network";
const NETWORK_FIELDS: [&str; 3] = ["delivery", "is_lossy", "in_flight"];

#[derive(Clone, Copy)]
pub(crate) struct Sent<'a> {
    pub from: &'a Value,
    pub to: &'a Value,
    pub message: &'a Value,
}

fn record(name: &'static str, names: [&'static str; 3], values: [Value; 3]) -> Value {
    let field = |(name, value)| Field { name, value, is_constant: false };
    Value::Struct(Record { name, fields: names.into_iter().zip(values).map(field).collect() })
}

impl Value {
    pub(crate) fn envelope(from: Self, to: Self, message: Self) -> Self {
        record(ENVELOPE, ["from", "to", "message"], [from, to, message])
    }

    /// `in_flight` is a list if the network is ordered, a set if it repeats, and else a bag.
    pub(crate) fn network(delivery: Self, is_lossy: bool, in_flight: Self) -> Self {
        record(NETWORK, NETWORK_FIELDS, [delivery, Self::Bool(is_lossy), in_flight])
    }

    pub(crate) fn as_envelope(&self) -> Option<Sent<'_>> {
        let Self::Struct(Record { name: ENVELOPE, fields }) = self else { return None };
        Some(Sent { from: &fields[0].value, to: &fields[1].value, message: &fields[2].value })
    }
}
