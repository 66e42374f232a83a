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
