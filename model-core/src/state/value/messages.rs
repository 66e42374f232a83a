//! How an envelope and a network stand in the value tree, for all that shows them.

use super::{Field, Record, Value};
use crate::state::fingerprint::{key, keyed};

/// No identifier, so that a user's own `Envelope` is not taken for ours.
const ENVELOPE: &str = "net::Envelope";
const ENVELOPE_FIELDS: [&str; 3] = ["from", "to", "message"];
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

const fn keys([a, b, c]: [&str; 3]) -> [u64; 3] {
    [key(a), key(b), key(c)]
}

#[inline(always)]
fn fingerprint(keys: [u64; 3], fields: [u64; 3]) -> u64 {
    (0..3).fold(0, |sum, field| sum.wrapping_add(keyed(keys[field], fields[field])))
}

/// Given those of its fields, as for [`Value::envelope`].
#[inline]
pub(crate) fn envelope_fingerprint(fields: [u64; 3]) -> u64 {
    fingerprint(const { keys(ENVELOPE_FIELDS) }, fields)
}

#[inline]
pub(crate) fn network_fingerprint(fields: [u64; 3]) -> u64 {
    fingerprint(const { keys(NETWORK_FIELDS) }, fields)
}

impl Value {
    pub(crate) fn envelope(from: Self, to: Self, message: Self) -> Self {
        record(ENVELOPE, ENVELOPE_FIELDS, [from, to, message])
    }

    /// `in_flight` is a list if the network is ordered, a set if it repeats, and else a bag.
    pub(crate) fn network(delivery: Self, is_lossy: bool, in_flight: Self) -> Self {
        record(NETWORK, NETWORK_FIELDS, [delivery, Self::Bool(is_lossy), in_flight])
    }

    pub(crate) fn as_envelope(&self) -> Option<Sent<'_>> {
        let Self::Struct(Record { name: ENVELOPE, fields }) = self else { return None };
        Some(Sent { from: &fields[0].value, to: &fields[1].value, message: &fields[2].value })
    }

    /// If this is a network, the collection of its envelopes.
    pub(crate) fn in_flight(&self) -> Option<&Self> {
        let Self::Struct(Record { name: NETWORK, fields }) = self else { return None };
        let is_ours = fields.iter().map(|field| field.name).eq(NETWORK_FIELDS);
        let in_flight = &fields.last().filter(|_| is_ours)?.value;
        let is_collection = matches!(in_flight, Self::List(_) | Self::Set(_) | Self::Bag(_));
        let has_envelopes = in_flight.parts().iter().all(|sent| sent.as_envelope().is_some());
        (is_collection && has_envelopes).then_some(in_flight)
    }

    /// The envelopes in it, at any depth, but not those inside another.
    pub(crate) fn envelopes(&self) -> Vec<&Self> {
        match self.as_envelope() {
            Some(_) => vec![self],
            None => self.parts().into_iter().flat_map(Self::envelopes).collect(),
        }
    }

    /// Whether it has a repeating network that holds this envelope.
    pub(crate) fn repeats(&self, envelope: &Self) -> bool {
        match self.in_flight() {
            Some(in_flight) => matches!(in_flight, Self::Set(all) if all.contains(envelope)),
            None => self.parts().into_iter().any(|part| part.repeats(envelope)),
        }
    }
}
