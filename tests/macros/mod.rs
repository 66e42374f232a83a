//! The macros, as users meet them: what they accept, what that means, and what they refuse.

mod actions;
mod by_hand;
mod conditions;
mod constants;
mod generics;
mod guards;
mod hygiene;
mod states;
mod support;
mod writes;
