//! The macros, as users meet them: what they accept, what that means, and what they refuse.

mod actions;
mod any;
mod by_hand;
mod conditions;
mod constants;
mod generics;
mod guards;
mod hygiene;
mod large;
mod sharing;
mod states;
mod std_types;
mod stored;
mod support;
mod writes;
