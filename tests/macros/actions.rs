//! Parameters, domains, outputs and the generated enums.

use super::support::enabled;
use model_core::prelude::*;
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, State, Finite)]
enum Fate {
    Saved,
    Lost { is_late: bool },
}

/// Not what actions are displayed with.
impl std::fmt::Debug for Fate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("?")
    }
}

#[model]
struct Mail {
    names: Vec<String>,
    last: Option<String>,
}

#[model]
impl Mail {
    fn new() -> Self {
        Self { names: vec!["al".into(), "b, \"o\"".into()], last: None }
    }

    #[action(to in &self.names, text in [format!("{to}!"), String::new()])]
    fn send(&mut self, to: String, text: String) -> usize {
        require!(text.into_bytes().len() > 2);
        self.last = Some(to);
        self.names.len()
    }

    #[action]
    fn end_call(&mut self, fate: Fate) {
        require!(fate != Fate::Lost { is_late: false });
        self.last = None;
    }

    #[action]
    fn wait(&mut self) {}

    #[step]
    fn send_counts_names(&self, next: &Self, action: &MailAction, output: &MailOutput) -> bool {
        match action {
            MailAction::Send { to, .. } => {
                next.last.as_ref() == Some(to) && *output == MailOutput::Send(2)
            }
            MailAction::EndCall { .. } => *output == MailOutput::EndCall,
            MailAction::Wait => *output == MailOutput::Wait,
        }
    }
}

#[test]
fn actions_are_listed_in_the_order_written_and_shown_by_value() {
    let expected = [
        r#"send("al", "al!")"#,
        r#"send("b, \"o\"", "b, \"o\"!")"#,
        "end_call(Saved)",
        "end_call(Lost { is_late: true })",
        "wait",
    ];
    assert_eq!(enabled(&Mail::new()), expected);
    assert!(replay(Mail::new(), &expected).unwrap().actions().eq(&Mail::new().actions()));
}

#[test]
fn a_step_rule_sees_the_action_and_its_output() {
    let report = verify(Mail::new());
    assert_eq!((report.states(), report.transitions()), (3, 15));
}

#[test]
fn the_enums_are_clone_debug_and_partial_eq() {
    let action = MailAction::EndCall { fate: Fate::Saved };
    assert_eq!(action.clone(), action);
    assert_ne!(action, MailAction::Wait);
    assert_eq!(format!("{action:?} {:?}", MailOutput::Send(2)), "EndCall { fate: Saved } Send(2)");
    assert_eq!(format!("[{:>6}]", MailAction::Wait), "[  wait]");
}

#[test]
fn a_domain_is_any_iterator_and_may_use_earlier_parameters() {
    #[model]
    struct Domains {
        ids: HashSet<u8>,
    }

    #[model]
    impl Domains {
        const WIDTH: usize = 1;

        #[action(b in a + 1..3, a in 0..3)]
        fn pair(&mut self, a: u8, b: u8) {
            self.ids = [a, b].into();
        }

        #[action(n in 254..=u8::MAX, below in -1..0, id in &self.ids)]
        fn edges(&mut self, n: u8, below: i8, id: u8) {
            self.ids = [n.wrapping_add_signed(below), id].into();
        }

        #[action(word in ["a"], c in word.chars(), flag in Some(true))]
        fn text(&mut self, word: &'static str, c: char, flag: bool) {
            require!(word.contains(c) == flag);
        }

        #[action]
        fn finite(&mut self, _flags: [Option<()>; Self::WIDTH]) {}
    }

    assert_eq!(
        enabled(&Domains { ids: [7].into() }).join(" "),
        "pair(0, 1) pair(0, 2) pair(1, 2) edges(254, -1, 7) edges(255, -1, 7) \
         text(\"a\", 'a', true) finite([None]) finite([Some(())])"
    );
}

#[test]
fn a_parameter_or_an_output_may_be_the_model_itself() {
    #[model]
    #[derive(Finite)]
    struct Flag(bool);

    #[model]
    impl Flag {
        #[action]
        fn swap(&mut self, with: Self) -> Option<Self> {
            Some(std::mem::replace(self, with))
        }
    }

    assert_eq!(verify(Flag(false)).transitions(), 4);
    assert_eq!(Flag(false).apply(&FlagAction::Swap { with: Flag(true) }), {
        FlagOutput::Swap(Some(Flag(false)))
    });
}

#[test]
fn rules_hold_for_each_value_where_their_premise_does() {
    #[model]
    struct Lamps {
        lit: [bool; 3],
    }

    #[model]
    impl Lamps {
        #[action(i in 0..3)]
        fn light(&mut self, i: usize) {
            self.lit[i] = true;
        }

        /// Lamp {i} is lit only after the one before
        #[invariant(i in 1..3, when = self.lit[i])]
        fn in_order(&self, i: usize) -> bool {
            self.lit[i - 1]
        }

        #[step(i in 0..3, when = !next.lit[i])]
        fn none_goes_out(&self, next: &Self, i: usize) -> bool {
            self.lit[i] == next.lit[i]
        }

        #[reachable(i in 0..3)]
        fn each_is_lit(&self, i: usize) -> bool {
            self.lit[i]
        }
    }

    let report = Checker::new(Lamps { lit: [false; 3] }).run();
    assert!(report.assert_breaks("in_order").actions().eq([&LampsAction::Light { i: 1 }]));
    assert_eq!(report.verdict_of("none_goes_out"), Verdict::Holds);
    assert_eq!(report.verdict_of("each_is_lit"), Verdict::Holds);
}
