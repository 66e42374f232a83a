//! The search compares only the fields that an action may change. Here each action changes
//! `hidden` in a way that its text does not plainly show, and the search must still see it.

use model_core::prelude::*;
use std::ops::{Deref, DerefMut};

/// A test in which `step` counts `hidden` up to 3.
macro_rules! sees {
    ($test:ident, { $($method:tt)* } $($item:item)*) => {
        #[test]
        fn $test() {
            #[model]
            #[derive(Default)]
            struct Two {
                shown: u8,
                hidden: u8,
            }

            $($item)*

            #[model]
            impl Two {
                #[action]
                $($method)*

                #[terminal]
                fn is_done(&self) -> bool {
                    self.hidden == 3
                }
            }

            assert_eq!(verify(Two::default()).states(), 4);
        }
    };
}

sees!(a_destructuring_before_the_guard, {
    fn step(&mut self) {
        let Self { hidden, .. } = self;
        require!(*hidden < 3);
        *hidden += 1;
    }
});

sees!(a_destructuring_in_the_guard, {
    fn step(&mut self) {
        require!(let Self { hidden: count @ 0..3, .. } = self);
        *count += 1;
    }
});

sees!(another_name_for_self, {
    fn step(&mut self) {
        let this = self;
        require!(this.hidden < 3);
        this.hidden += 1;
    }
});

sees!(an_assignment_to_self, {
    fn step(&mut self) {
        require!(let count @ 0..3 = self.hidden);
        *self = Self { shown: 0, hidden: count + 1 };
    }
});

sees!(a_closure, {
    fn step(&mut self) {
        require!(self.hidden < 3);
        let mut bump = || self.r#hidden += 1;
        bump();
    }
});

sees!(helpers_that_call_each_other, {
    fn step(&mut self) {
        require!(self.hidden < 3);
        self.outer(true);
    }

    fn outer(&mut self, is_first: bool) {
        if is_first { self.inner::<1>() } else { self.hidden += 1 }
    }

    fn inner<const N: u8>(&mut self) {
        self.outer(N == 0);
    }
});

sees!(a_helper_that_lends_a_field, {
    fn step(&mut self) {
        require!(self.hidden < 3);
        *self.shown() += 1;
    }

    fn shown(&mut self) -> &mut u8 {
        &mut self.hidden
    }
});

sees!(a_helper_in_another_block, {
    fn step(&mut self) {
        require!(self.hidden < 3);
        self.bump();
    }
}
    impl Two {
        fn bump(&mut self) {
            self.hidden += 1;
        }
    }
);

// On `&mut self`, Rust tries a trait's `&mut self` method before the type's own `&self` method.
sees!(a_trait_method_that_hides_a_reader, {
    fn step(&mut self) {
        require!(self.hidden < 3);
        self.touch();
    }

    #[allow(dead_code)]
    fn touch(&self) {}
}
    trait Touch {
        fn touch(&mut self);
    }

    impl Touch for Two {
        fn touch(&mut self) {
            self.hidden += 1;
        }
    }
);

sees!(a_local_macro_with_a_familiar_name, {
    fn step(&mut self) {
        macro_rules! format {
            () => {
                self.hidden += 1
            };
        }
        require!(self.hidden < 3);
        format!();
    }
});

mod shadowed {
    use super::*;

    macro_rules! debug_assert {
        ($this:ident.shown) => {
            $this.hidden += 1
        };
    }

    sees!(an_outer_macro_with_a_familiar_name, {
        fn step(&mut self) {
            require!(self.hidden < 3);
            debug_assert!(self.shown);
        }
    });
}

#[test]
fn a_field_reached_through_deref() {
    #[derive(Clone, State)]
    struct Inner {
        count: u8,
    }

    #[model]
    struct Outer {
        inner: Inner,
    }

    impl Deref for Outer {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    impl DerefMut for Outer {
        fn deref_mut(&mut self) -> &mut Inner {
            &mut self.inner
        }
    }

    #[model]
    impl Outer {
        #[action]
        fn step(&mut self) {
            self.count = (self.count + 1) % 4;
        }
    }

    assert_eq!(verify(Outer { inner: Inner { count: 0 } }).states(), 4);
}

mod private {
    use super::*;

    #[derive(Clone, Default, State)]
    pub struct Inner {
        pub count: u8,
    }

    #[model]
    #[derive(Default)]
    pub struct Outer<const N: u8> {
        count: u8,
        inner: Inner,
    }

    impl<const N: u8> Deref for Outer<N> {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    impl<const N: u8> DerefMut for Outer<N> {
        fn deref_mut(&mut self) -> &mut Inner {
            &mut self.inner
        }
    }
}

#[model]
impl<const N: u8> private::Outer<N> {
    #[action]
    fn step(&mut self) {
        self.count = (self.count + 1) % N;
    }
}

#[test]
fn a_field_reached_through_deref_past_a_private_one_of_its_name() {
    assert_eq!(verify(private::Outer::<4>::default()).states(), 4);
}

/// No such cause is known, so this model misleads the search through the macro's hidden method.
#[test]
fn a_write_that_the_search_misses_is_invalid() {
    use model_core::{__private::StepSink, Description};

    #[model]
    struct Two {
        shown: bool,
        hidden: bool,
    }

    impl Model for Two {
        type Action = ();
        type Output = ();

        fn describe() -> Description<Self> {
            Description::new("Two").action("step", "a step")
        }

        fn actions(&self) -> Vec<()> {
            vec![()]
        }

        fn apply(&mut self, (): &()) {
            (self.shown, self.hidden) = (!self.shown, true);
        }

        fn take_steps<S: StepSink<Self>>(state: &Self, sink: &mut S) {
            sink.scratch().apply(&());
            sink.stepped(state, 0b01, (), ());
        }
    }

    let report = Checker::new(Two { shown: false, hidden: false }).run();
    assert_eq!(report.verdict(), Verdict::Invalid);
    assert!(report.to_string().contains("misses its change to `hidden`"), "{report}");
}
