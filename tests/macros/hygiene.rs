//! Models in unusual places, and with names that the macros use too.

use super::support::enabled;
use model_core::prelude::*;

macro_rules! counter {
    ($name:ident, $ty:ty, $half:expr, $steps:expr, $doc:literal, $next:ty, #[$marker:meta]) => {
        #[model]
        struct $name {
            count: $ty,
        }

        #[model]
        impl $name {
            #[doc = $doc]
            #[action(by in $steps)]
            fn add(&mut self, by: $ty) {
                require!(self.count + by <= $half * 2);
                self.count += by;
            }

            #[action]
            fn fill(&mut self) {
                self.count = $half * 2;
            }

            #[$marker]
            fn grows(&self, next: $next) -> bool {
                next.count >= self.count
            }
        }
    };
}

counter!(Small, u8, 1 + 2, 1..3, "it grows by {by}", &Self, #[step]);

#[test]
fn a_model_can_come_from_a_macro() {
    assert_eq!(verify(Small { count: 0 }).verdict_of("grows"), Verdict::Holds);
    let trace = replay(Small { count: 0 }, &["add(2)"]).unwrap();
    assert!(trace.to_string().contains("it grows by 2"), "{trace}");
}

#[test]
fn a_macros_expression_stays_whole() {
    assert_eq!(enabled(&Small { count: 5 }), ["add(1)", "fill"]);
    assert_eq!(replay(Small { count: 0 }, &["fill"]).unwrap().last_state().count, 6);
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    #[model]
    struct Raw {
        r#type: u8,
    }

    #[model]
    impl Raw {
        /// moves to {in}
        #[action(r#in in 0..2, r#to in [r#in], last in [to])]
        fn r#move(&mut self, r#in: u8, to: u8, last: u8) {
            self.r#type = r#in + to + last;
        }

        #[invariant]
        fn r#static(&self) -> bool {
            self.r#type == 0
        }
    }

    let report = Checker::new(Raw { r#type: 0 }).run();
    let trace = report.assert_breaks("static");
    assert!(trace.actions().eq([&RawAction::Move { r#in: 1, to: 1, last: 1 }]));
    for text in ["moves to 1", "type 0 → 3", "move(1, 1, 1)"] {
        assert!(report.to_string().contains(text), "{report}");
    }
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod clashes {
    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Vec;
    struct Box;
    struct String;
    struct Codec;
    struct Value;
    struct S;
    struct W;
    trait Clone {}
    trait State {}
    trait Model {}
    trait Iterator {}
    mod core {}
    mod std {}
    macro_rules! vec {
        () => {};
    }
    macro_rules! unreachable {
        () => {};
    }

    #[derive(::core::clone::Clone, model_core::State, model_core::Finite)]
    pub enum Choice {
        None,
        Some(bool),
    }

    #[model_core::model]
    pub struct Names {
        pub state: u8,
        pub out: Choice,
    }

    #[model_core::model]
    impl Names {
        #[action(sink in 0..2, item in [sink], next in 0..1)]
        fn apply(&mut self, sink: u8, item: u8, next: u8) -> u8 {
            model_core::require!(sink == item);
            self.state = sink + next;
            item
        }

        #[action]
        fn actions(&mut self, output: Choice) {
            self.out = output;
        }

        #[action]
        fn action(&mut self) {}

        #[action]
        fn output(&mut self) {}

        #[action]
        fn clone(&mut self) {}

        #[action]
        fn restore(&mut self) {}

        #[invariant(probe in 0..2, when = probe == 0)]
        fn describe(&self, probe: u8) -> bool {
            self.state + probe < 2
        }

        #[step]
        fn same(&self, state: &Self, _: &NamesAction, _: &NamesOutput) -> bool {
            state.state < 2
        }
    }
}

#[test]
fn the_users_names_do_not_clash_with_ours() {
    assert_eq!(verify(clashes::Names { state: 0, out: clashes::Choice::None }).states(), 6);
}

#[test]
fn an_enum_model_may_have_variants_named_as_our_types() {
    #[model]
    enum Phase {
        Action,
        Output,
    }

    #[model]
    impl Phase {
        #[action]
        fn flip(&mut self) {
            *self = if matches!(self, Self::Action) { Self::Output } else { Self::Action };
        }
    }

    assert_eq!(verify(Phase::Action).states(), 2);
}
