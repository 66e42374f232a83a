//! A ready-made network, to be a part of a model.
//!
//! The model sends, and has an action that receives one of the [`deliverable`](Network::deliverable)
//! messages. The network's own action loses one.
//!
//! ```
//! use model_core::net::{Envelope, Network};
//!
//! let mut net = Network::ordered();
//! net.send("shop", "bank", 1);
//! net.send("shop", "bank", 2);
//!
//! let first = Envelope { from: "shop", to: "bank", message: 1 };
//! assert!(net.deliverable().eq([&first]));
//! net.receive(&first);
//! assert_eq!(net.len(), 1);
//! ```

mod codec;
mod model;

pub use model::NetworkAction;

use crate::state::collections::sealed::Sealed;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::fmt;

/// A message on its way. Reports show it as `Shop → Bank: Charge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Envelope<Id, Message> {
    /// The sender.
    pub from: Id,
    /// The receiver.
    pub to: Id,
    /// What was sent.
    pub message: Message,
}

/// As reports show it.
impl<Id: fmt::Debug, Message: fmt::Debug> fmt::Display for Envelope<Id, Message> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} → {:?}: {:?}", self.from, self.to, self.message)
    }
}

impl<Id: Ord, Message> Envelope<Id, Message> {
    #[inline]
    fn cmp_channel(&self, other: &Self) -> Ordering {
        match self.from.cmp(&other.from) {
            Ordering::Equal => self.to.cmp(&other.to),
            unequal => unequal,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, model_macros::State)]
#[state(crate = crate)]
enum Delivery {
    Ordered,
    Unordered,
    Repeating,
}

/// The messages in flight between nodes. It is a [`Model`](crate::Model), for a `#[part]`.
///
/// | Made by | Delivers |
/// |---|---|
/// | [`ordered`](Self::ordered) | Each message once, first in, first out for each sender and receiver |
/// | [`unordered`](Self::unordered) | Each message once, in any order |
/// | [`repeating`](Self::repeating) | Each message any number of times, in any order |
///
/// Networks that can deliver the same are one state, whatever the order of sending was.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Network<Id, Message> {
    /// Sorted by sender and receiver; then as sent if it is ordered, and else by message.
    in_flight: Sealed<[Envelope<Id, Message>; 8]>,
    delivery: Delivery,
    is_lossy: bool,
}

impl<Id, Message> Network<Id, Message> {
    const fn new(delivery: Delivery) -> Self {
        Self { in_flight: Sealed::new(SmallVec::new_const()), delivery, is_lossy: false }
    }

    /// First in, first out from each sender to each receiver, like a TCP connection for each pair.
    #[must_use]
    pub const fn ordered() -> Self {
        Self::new(Delivery::Ordered)
    }

    /// Delivers each message once, in any order. What is sent twice arrives twice.
    #[must_use]
    pub const fn unordered() -> Self {
        Self::new(Delivery::Unordered)
    }

    /// A received message stays, so it may arrive again. Sending it again changes nothing.
    #[must_use]
    pub const fn repeating() -> Self {
        Self::new(Delivery::Repeating)
    }

    /// Lets any deliverable message be lost, by [`NetworkAction::Lose`]. No fairness forces a loss.
    ///
    /// That action joins a model only if the network is a `#[part]` of it.
    #[must_use]
    pub const fn lossy(mut self) -> Self {
        self.is_lossy = true;
        self
    }

    /// The number of messages in flight, counting every copy.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.in_flight.len()
    }

    /// Whether no message is in flight.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Every message in flight, also those that wait behind another.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Envelope<Id, Message>> + Clone {
        self.in_flight.iter()
    }
}

// These are plain loops, because models mostly run unoptimized.
impl<Id: Ord, Message: Ord> Network<Id, Message> {
    /// Puts a message in flight.
    #[inline]
    pub fn send(&mut self, from: Id, to: Id, message: Message) {
        let sent = Envelope { from, to, message };
        let position = match (self.find(&sent), self.delivery) {
            (Ok(_), Delivery::Repeating) => return,
            (Ok(mut position), Delivery::Ordered) => {
                let in_flight = self.in_flight.as_slice();
                while position < in_flight.len() && in_flight[position].cmp_channel(&sent).is_eq() {
                    position += 1;
                }
                position
            }
            (Ok(position) | Err(position), _) => position,
        };
        self.in_flight.insert(position, sent);
    }

    /// The messages that may arrive next. Copies of one are listed once.
    #[inline]
    pub fn deliverable(&self) -> impl Iterator<Item = &Envelope<Id, Message>> + Clone {
        Deliverable { rest: self.in_flight.as_slice(), delivery: self.delivery }
    }

    /// Takes a message out of the network, unless that is [`repeating`](Self::repeating).
    ///
    /// # Panics
    ///
    /// If it is not one of the [`deliverable`](Self::deliverable).
    #[inline]
    #[track_caller]
    pub fn receive(&mut self, sent: &Envelope<Id, Message>) {
        let position = self.position_of(sent);
        if !matches!(self.delivery, Delivery::Repeating) {
            self.in_flight.remove(position);
        }
    }

    #[inline]
    #[track_caller]
    fn position_of(&self, sent: &Envelope<Id, Message>) -> usize {
        match self.find(sent) {
            Ok(position) if self.in_flight[position].message == sent.message => position,
            _ => panic!("this message is not deliverable. Take it from `deliverable()`, once"),
        }
    }

    /// The first message that sorts with this one, or else where it belongs.
    #[inline]
    fn find(&self, sent: &Envelope<Id, Message>) -> Result<usize, usize> {
        let in_flight = self.in_flight.as_slice();
        let (mut low, mut high, mut is_found) = (0, in_flight.len(), false);
        while low < high {
            let middle = (low + high) >> 1;
            match self.delivery.compare(&in_flight[middle], sent) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => (high, is_found) = (middle, true),
                Ordering::Greater => high = middle,
            }
        }
        if is_found { Ok(low) } else { Err(low) }
    }
}

impl Delivery {
    /// The order in which messages are kept. Of those that are equal in it, the first goes next.
    #[inline]
    fn compare<Id: Ord, Message: Ord>(
        self,
        a: &Envelope<Id, Message>,
        b: &Envelope<Id, Message>,
    ) -> Ordering {
        match (a.cmp_channel(b), self) {
            (Ordering::Equal, Self::Unordered | Self::Repeating) => a.message.cmp(&b.message),
            (order, _) => order,
        }
    }
}

struct Deliverable<'a, T> {
    rest: &'a [T],
    delivery: Delivery,
}

impl<T> Clone for Deliverable<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, Id: Ord, Message: Ord> Iterator for Deliverable<'a, Envelope<Id, Message>> {
    type Item = &'a Envelope<Id, Message>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let [first, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        if !matches!(self.delivery, Delivery::Repeating) {
            while let [next, rest @ ..] = self.rest
                && matches!(self.delivery.compare(first, next), Ordering::Equal)
            {
                self.rest = rest;
            }
        }
        Some(first)
    }
}

impl<Id: Clone, Message: Clone> Clone for Network<Id, Message> {
    #[inline]
    fn clone(&self) -> Self {
        Self { in_flight: Sealed::new(self.in_flight.as_slice().into()), ..*self }
    }
}

impl<Id: fmt::Debug, Message: fmt::Debug> fmt::Debug for Network<Id, Message> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("delivery", &self.delivery)
            .field("is_lossy", &self.is_lossy)
            .field("in_flight", &self.in_flight.as_slice())
            .finish()
    }
}
