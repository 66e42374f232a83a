//! A network's code is that of its messages, then three bits for its kind.

use super::{Delivery, Envelope, Network};
use crate::state::Codec;
use crate::state::collections::sealed::Sealed;
use crate::state::decoder::Decoder;
use crate::state::encoder::Encoder;
use crate::state::fields::{Loader, Patch};
use crate::state::fingerprint;
use crate::state::ids::Renaming;
use crate::state::shape::Survey;
use crate::state::value::Value;
use crate::state::value::messages::{envelope_fingerprint, network_fingerprint};
use crate::state::writer::Writer;

impl<Id: Codec, Message: Codec> Codec for Envelope<Id, Message> {
    #[inline(always)]
    fn encode<W: Writer>(&self, out: &mut W) {
        self.from.encode(out);
        self.to.encode(out);
        self.message.encode(out);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Self {
        Self { from: Id::decode(input), to: Id::decode(input), message: Message::decode(input) }
    }

    #[inline]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        self.from.decode_into(input);
        self.to.decode_into(input);
        self.message.decode_into(input);
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.from.same(&other.from) && self.to.same(&other.to) && self.message.same(&other.message)
    }

    #[inline]
    fn restore(&mut self, from: &Self) {
        self.from.restore(&from.from);
        self.to.restore(&from.to);
        self.message.restore(&from.message);
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        envelope_fingerprint([
            self.from.fingerprint(),
            self.to.fingerprint(),
            self.message.fingerprint(),
        ])
    }

    fn to_value(&self) -> Value {
        Value::envelope(self.from.to_value(), self.to.to_value(), self.message.to_value())
    }

    fn survey(survey: &mut Survey) {
        survey.part::<Id>();
        survey.part::<Message>();
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.from.rename(renaming);
        self.to.rename(renaming);
        self.message.rename(renaming);
    }
}

impl<Id, Message> Network<Id, Message> {
    #[inline(always)]
    fn kind(&self) -> (Delivery, bool) {
        (self.delivery, self.is_lossy)
    }

    #[inline(always)]
    fn has_kind_of(&self, other: &Self) -> bool {
        self.delivery as u8 == other.delivery as u8 && self.is_lossy == other.is_lossy
    }

    #[inline(always)]
    fn decode_kind(&mut self, input: &mut Decoder<'_>) {
        (self.delivery, self.is_lossy) = (Codec::decode(input), Codec::decode(input));
    }
}

impl<Id: Codec + Ord, Message: Codec + Ord> Codec for Network<Id, Message> {
    #[inline]
    fn encode<W: Writer>(&self, out: &mut W) {
        if W::TAKES_PACKED {
            self.in_flight.encode(out);
        } else if out.enter(self.len()) {
            // A renaming may reorder the channels of an ordered network, but nothing inside one.
            let is_ordered = self.delivery == Delivery::Ordered;
            out.number(self.len() as u64);
            out.open_set();
            for member in self.in_flight.chunk_by(|a, b| is_ordered && a.cmp_channel(b).is_eq()) {
                member.iter().for_each(|sent| sent.encode(out));
                out.end_member();
            }
            out.close_set();
            out.leave();
        }
        self.delivery.encode(out);
        self.is_lossy.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Self {
        let in_flight = Sealed::new(Codec::decode(input));
        Self { in_flight, delivery: Codec::decode(input), is_lossy: Codec::decode(input) }
    }

    #[inline]
    fn decode_into(&mut self, input: &mut Decoder<'_>) {
        self.in_flight.decode_into(input);
        self.decode_kind(input);
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self.has_kind_of(other) && self.in_flight.same(&other.in_flight)
    }

    #[inline]
    fn restore(&mut self, from: &Self) {
        self.in_flight.restore(&from.in_flight);
        (self.delivery, self.is_lossy) = (from.delivery, from.is_lossy);
    }

    const SLOTS: usize = 2;

    #[inline]
    fn store_as_field(&self, out: &mut Encoder, slot: usize) {
        self.in_flight.store(out, slot);
        self.kind().encode(out);
    }

    fn decode_as_field(input: &mut Decoder<'_>, slot: usize) -> Self {
        let in_flight = Sealed::decode_stored(input, slot);
        Self { in_flight, delivery: Codec::decode(input), is_lossy: Codec::decode(input) }
    }

    #[inline(always)]
    fn load_as_field(&mut self, copy: &mut Self, loader: &mut Loader<'_>, slot: usize) {
        if loader.start_if_changed(slot) {
            self.in_flight.load(&mut copy.in_flight, loader, slot);
        }
        loader.start(slot + 1);
        self.decode_kind(&mut loader.input);
        (copy.delivery, copy.is_lossy) = self.kind();
    }

    #[inline(always)]
    fn commit_as_field(&mut self, base: &Self, patch: &mut Patch<'_>, slot: usize) {
        self.in_flight.commit(&base.in_flight, patch, slot);
        if !self.has_kind_of(base) {
            self.kind().encode(patch.replace(slot + 1));
            (self.delivery, self.is_lossy) = base.kind();
        }
    }

    #[inline]
    fn fingerprint(&self) -> u64 {
        let each = self.iter().map(Codec::fingerprint);
        let in_flight = match self.delivery {
            Delivery::Ordered => fingerprint::of_list(each),
            Delivery::Unordered | Delivery::Repeating => fingerprint::of_set(each),
        };
        network_fingerprint([self.delivery.fingerprint(), self.is_lossy.fingerprint(), in_flight])
    }

    fn to_value(&self) -> Value {
        let collection = match self.delivery {
            Delivery::Ordered => Value::List,
            Delivery::Unordered => Value::Bag,
            Delivery::Repeating => Value::Set,
        };
        let in_flight = collection(self.iter().map(Codec::to_value).collect());
        Value::network(self.delivery.to_value(), self.is_lossy, in_flight)
    }

    fn survey(survey: &mut Survey) {
        survey.part::<Envelope<Id, Message>>();
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.in_flight.rename(renaming);
        // A stable sort, which keeps the order within a channel.
        let delivery = self.delivery;
        self.in_flight.sort_by(|a, b| delivery.compare(a, b));
    }
}
