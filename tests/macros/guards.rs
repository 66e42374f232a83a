//! The checker runs a copy of an action's guards. It must judge them as the method does.

use super::support::{enabled, panic_of};
use model_core::prelude::*;
use std::panic::catch_unwind;

/// A test in which `step(n)` is enabled for these `n`, both to the checker and when called.
macro_rules! enabled_for {
    ($test:ident, $expected:expr, $n:ident, { $($method:tt)* } $($item:item)*) => {
        #[test]
        fn $test() {
            #[model]
            struct Gate {
                level: u8,
            }

            $($item)*

            #[model]
            impl Gate {
                #[action($n in 0..4)]
                $($method)*
            }

            let is_listed = |n: &u8| enabled(&Gate { level: 2 }).contains(&format!("step({n})"));
            let runs = |&n: &u8| catch_unwind(|| Gate { level: 2 }.step(n)).is_ok();
            assert_eq!((0..4).filter(runs).collect::<Vec<_>>(), $expected, "when called");
            assert_eq!((0..4).filter(is_listed).collect::<Vec<_>>(), $expected, "to the checker");
        }
    };
}

enabled_for!(lets_between_guards, [1], n, {
    fn step(&mut self, n: u8) {
        require!(let Some(left) = self.level.checked_sub(n));
        let mut sent = Vec::new();
        let twice = left * 2;
        require!(twice == 2,);
        sent.push(n);
        self.level = sent[0];
    }
});

enabled_for!(a_parameter_changed_by_a_let, [0, 1], n, {
    fn step(&mut self, mut n: u8) {
        let _old = std::mem::replace(&mut n, 0) + std::mem::take(&mut n);
        let () = n += _old + 1;
        require!(n <= self.level);
    }
});

enabled_for!(a_variable_named_only_in_a_format_string, [2], n, {
    fn step(&mut self, n: u8) {
        let wanted = 2;
        require!(format!("{wanted}") == n.to_string());
    }
});

enabled_for!(a_parameter_hidden_by_its_raw_name, [0, 1, 2, 3], n, {
    fn step(&mut self, n: u8) {
        let _ = n;
        let r#n = 0;
        require!(n < self.level);
    }
});

enabled_for!(an_item_declared_after_the_guard, [0, 1, 2], n, {
    fn step(&mut self, n: u8) {
        require!(n < LIMIT);
        const LIMIT: u8 = 3;
    }
}
    #[allow(dead_code)]
    const LIMIT: u8 = 1;
);

enabled_for!(a_variable_changed_by_a_local_macro, [0, 1], n, {
    fn step(&mut self, n: u8) {
        let mut limit = 1;
        macro_rules! raise {
            () => {
                limit += 1
            };
        }
        let () = raise!();
        require!(n < limit);
    }
});

enabled_for!(a_reader_hidden_by_a_trait_method, [0, 1], n, {
    fn step(&mut self, n: u8) {
        require!(n < self.limit());
    }

    fn limit(&self) -> u8 {
        self.level
    }
}
    #[allow(dead_code)]
    trait Limit {
        fn limit(&mut self) -> u8 {
            4
        }
    }

    impl Limit for Gate {}
);

enabled_for!(conditional_guards, [1, 2, 3], n, {
    fn step(&mut self, n: u8) {
        #[cfg(false)]
        require!(n == 0);
        #[cfg(true)]
        model_core::require!(n > 0);
    }
});

enabled_for!(a_number_whose_type_only_the_rest_tells, [0, 1, 2, 3], n, {
    fn step(&mut self, n: u8) {
        let bit = 1 << (28 + n);
        require!(bit > 0);
        self.level = u32::count_ones(bit) as u8;
    }
});

enabled_for!(a_number_whose_type_only_the_output_tells, [1, 2, 3], n, {
    fn step(&mut self, n: u8) -> Option<u64> {
        require!(let bit @ 2.. = 1 << (20 * n));
        self.level.checked_sub(n)?;
        Some(bit)
    }
});

enabled_for!(a_float_whose_type_only_the_rest_tells, [0, 1, 2, 3], n, {
    fn step(&mut self, n: u8) {
        let sum = 0.1 + 0.2;
        require!(sum == 0.3);
        self.level = f32::to_bits(sum) as u8 ^ n;
    }
});

enabled_for!(a_number_beside_a_field_that_is_lent_to_the_rest, [0, 1], n, {
    fn step(&mut self, n: u8) {
        let Self { level } = self;
        let bit = 1 << (28 + *level + n).min(31) >> (n / 2 * 31);
        require!(bit > 1);
        let mut ones = u32::count_ones(bit) as u8;
        std::mem::swap(level, &mut ones);
    }
});

enabled_for!(a_rest_of_every_shape, [0, 1], n, {
    #[allow(clippy::needless_late_init)]
    fn step(&mut self, n: u8) -> u8 {
        let (mut sent, limit) = (Vec::new(), 2);
        let later;
        require!(sent.is_empty() && n < limit);
        use std::fmt::{self, Write};
        struct Local(u8);
        impl Local {
            fn get(&self) -> u8 {
                self.0
            }
        }
        {
            #[allow(non_local_definitions)]
            impl Gate {
                fn raise(&mut self) -> fmt::Result {
                    String::new().write_char('x')
                }
            }
        }
        let one = Local(1).get();
        macro_rules! send {
            () => {
                sent.push(self.level + one)
            };
        }
        send!();
        later = format!("{self:?}");
        if Self::raise(self).is_err() || self::panic_of(|| panic!("{later}")).is_empty() {
            return limit;
        }
        sent[0]
    }
});

enabled_for!(a_closure_may_return_early, [1, 2], n, {
    fn step(&mut self, n: u8) {
        let below = |n: u8| self.level.checked_sub(n)?.checked_add(n.checked_sub(1)?);
        require!(below(n).is_some());
    }
});

#[model]
struct Queue {
    items: Vec<u8>,
    total: u8,
}

#[model]
impl Queue {
    #[action]
    fn add_first(&mut self) {
        require!(let Some(first) = self.items.first());
        require!(self.total + first <= 5);
        self.total += first;
    }
}

#[test]
fn a_direct_call_runs_an_enabled_action() {
    let mut queue = Queue { items: vec![3], total: 0 };
    queue.add_first();
    assert_eq!(queue.total, 3);
}

#[test]
fn a_direct_call_of_a_disabled_action_names_the_guard() {
    assert_eq!(
        panic_of(|| Queue { items: vec![], total: 0 }.add_first()),
        "`add_first` is not enabled in this state: it requires `let Some(first) = self.items.first()`"
    );
    assert_eq!(
        panic_of(|| Queue { items: vec![3], total: 3 }.add_first()),
        "`add_first` is not enabled in this state: it requires `self.total + first <= 5`"
    );
}

#[test]
fn a_variant_has_the_types_of_its_action() {
    #[model]
    struct Slots(u64);

    #[model]
    impl Slots {
        #[action(slot in [40, 41])]
        fn take(&mut self, slot: u32) {
            let bit = 1 << slot;
            require!(self.0 == 0);
            self.0 |= bit;
        }

        #[action]
        fn clear(&mut self) {
            self.0 = 0;
        }

        #[invariant]
        fn one_at_most(&self) -> bool {
            self.0.count_ones() <= 1
        }
    }

    Checker::new(Slots(0)).mutate().assert_holds();
}
