//! Drivers that compare less than they seem to.

use super::support::*;
use model_core::prelude::*;

#[model]
#[derive(Default)]
struct Board {
    lights: [bool; 2],
    lit: Set<usize>,
    log: Vec<usize>,
    label: u8,
}

#[model]
impl Board {
    #[action(i in 0..2)]
    fn light(&mut self, i: usize) {
        require!(!self.lights[i]);
        self.lights[i] = true;
        self.lit.insert(i);
        self.log.push(i);
    }
}

struct Panel {
    real: Board,
    show: fn(&Board, &mut Board),
}

impl BoardDriver for Panel {
    fn light(&mut self, i: usize) {
        self.real.light(i);
    }

    fn observe(&mut self, state: &mut Board) {
        (self.show)(&self.real, state);
    }
}

fn showing(show: fn(&Board, &mut Board)) -> ConformanceReport<Board> {
    check(Board::default()).run(|start| Panel { real: start.clone(), show })
}

#[test]
fn the_report_says_which_fields_were_compared() {
    let report = showing(|real, state| state.lights = real.lights);
    report.assert_holds();
    assert_eq!(report.compared_fields(), ["lights"]);
    assert_says(&report, "\ncompared: lights\nnot compared: lit, log\n");
    assert_says(&report, "never changed by the model, so perhaps not compared: label");
}

#[test]
fn a_driver_that_shows_no_effect_of_a_step_is_invalid() {
    let shows: [fn(&Board, &mut Board); 3] = [
        |_, _| {},
        |real, state| state.label = real.label,
        |real, state| {
            if real.log.is_empty() {
                *state = real.clone();
            }
        },
    ];
    for show in shows {
        let report = showing(show);
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert_says(&report, "The driver compares nothing");
    }
}

#[test]
fn a_field_that_only_differs_between_initial_states_proves_nothing() {
    let starts = (0..2).map(|label| Board { label, ..Board::default() });
    let report = Conformance::from_states(starts)
        .config(seeded(0, 4))
        .run(|start| Panel { real: start.clone(), show: |real, state| state.label = real.label });
    assert_eq!((report.verdict(), report.compared_fields()), (Verdict::Invalid, vec!["label"]));
}

#[test]
fn code_that_changes_what_the_model_never_does_is_caught() {
    let report = showing(|real, state| state.label = u8::from(real.lights[1]));
    assert_eq!(steps(report.assert_breaks("mismatch")), ["light(1)"]);
}

#[test]
fn a_field_overwritten_in_part_or_sometimes_does_not_count_as_compared() {
    let says = |show, field| {
        let report = showing(show);
        assert_eq!((report.verdict(), report.compared_fields()), (Verdict::Holds, vec![]));
        assert_says(&report, &format!("compared only in part, or only sometimes: {field}\n"));
    };
    says(|real, state| state.lights[0] = real.lights[0], "lights (missed: lights[1])");
    says(|real, state| state.lit.extend(real.lit.iter().copied()), "lit");
    says(
        |real, state| {
            if real.log.len() == 2 {
                state.lit = real.lit.clone();
            }
        },
        "lit",
    );
}

#[test]
fn an_observe_that_reads_the_state_is_blamed_and_the_code_is_not() {
    let appends = showing(|real, state| state.log.extend(&real.log));
    assert_eq!(appends.verdict(), Verdict::Invalid);
    assert_says(&appends, "two answers in a row\n  They differ in log.");

    let indexes = showing(|real, state| state.log[..real.log.len()].copy_from_slice(&real.log));
    assert_eq!(indexes.verdict(), Verdict::Invalid);
    assert_says(&indexes, "`observe` depends on what `state` held");
}

#[test]
fn a_field_that_is_worked_out_from_the_models_state_is_invalid() {
    let shows: [fn(&Board, &mut Board); 2] = [
        |_, state| state.lit = state.log.iter().copied().collect(),
        |real, state| {
            (state.lights, state.lit) = (real.lights, state.log.iter().copied().collect())
        },
    ];
    for show in shows {
        let report = showing(show);
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert_says(&report, "What it leaves in `lit` depends on what `log` held.");
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, State)]
enum Stage {
    #[default]
    New,
    Paid,
    Sent,
}

#[model]
#[derive(Default)]
struct Order {
    #[constant]
    shelves: u8,
    is_open: bool,
    stage: Stage,
    jobs: u8,
    errors: u8,
    debt: i32,
    stock: Map<u8, u8>,
    log: Vec<bool>,
}

#[model]
impl Order {
    #[action]
    fn advance(&mut self) {
        require!(self.stage != Stage::Sent);
        self.stage = if self.stage == Stage::New { Stage::Paid } else { Stage::Sent };
        (self.is_open, self.jobs, self.debt) = (true, 1, self.debt - 500);
        self.stock.insert(0, 1);
        self.log.push(true);
    }
}

struct Till(Order, fn(&Order, &mut Order));

impl OrderDriver for Till {
    fn advance(&mut self) {
        self.0.advance();
    }

    fn observe(&mut self, state: &mut Order) {
        (self.1)(&self.0, state);
        state.is_open = self.0.is_open;
    }
}

fn ordering(show: fn(&Order, &mut Order)) -> ConformanceReport<Order> {
    let start = Order { shelves: 2, stock: [(0, 0), (1, 0)].into(), ..Order::default() };
    check(start).run(|start| Till(start.clone(), show))
}

#[test]
fn an_observe_that_lets_the_models_value_correct_the_codes_is_invalid() {
    let blames = |field, show| {
        let report = ordering(show);
        assert_eq!(report.verdict(), Verdict::Invalid, "{report}");
        assert_says(&report, &format!("leaves in `{field}` depends on what `{field}` held."));
    };
    blames("stage", |real, state| state.stage = real.stage.min(state.stage));
    blames("jobs", |real, state| state.jobs = real.jobs.min(state.jobs));
    blames("errors", |real, state| state.errors = real.errors.max(state.errors.min(1)));
    blames("log", |real, state| state.log.truncate(real.log.len()));
    blames("stock", |real, state| _ = state.stock.insert(0, real.stock[&0].min(state.stock[&0])));
    blames("debt", |real, state| {
        if real.debt.abs_diff(state.debt) > 1 {
            state.debt = real.debt;
        }
    });
}

#[test]
fn an_observe_may_skip_fields_and_look_up_what_never_changes() {
    let shows: [fn(&Order, &mut Order); 3] = [
        |real, state| state.jobs = if real.jobs == 0 { 0 } else { state.jobs },
        |real, state| state.stock.iter_mut().for_each(|(key, count)| *count = real.stock[key]),
        |real, state| {
            for shelf in 0..state.shelves {
                *state.stock.get_mut(&shelf).unwrap() = real.stock[&shelf];
            }
        },
    ];
    shows.into_iter().for_each(|show| ordering(show).assert_holds());
}

#[model]
struct Dispenser {
    next: u8,
}

#[model]
impl Dispenser {
    #[action]
    fn ticket(&mut self) -> u8 {
        require!(self.next < 4);
        self.next += 1;
        self.next
    }

    /// A ticket is never 0
    #[step]
    fn never_zero(
        &self,
        _next: &Self,
        _action: &DispenserAction,
        output: &DispenserOutput,
    ) -> bool {
        *output != DispenserOutput::Ticket(0)
    }
}

struct Roll {
    next: u8,
    wraps_at: u8,
}

impl DispenserDriver for Roll {
    fn ticket(&mut self) -> u8 {
        self.next += 1;
        self.next % self.wraps_at
    }

    fn observe(&mut self, _state: &mut Dispenser) {}
}

#[test]
fn return_values_alone_are_enough_to_compare() {
    let report = check(Dispenser { next: 0 }).run(|_| Roll { next: 0, wraps_at: 9 });
    report.assert_holds();
    assert_says(&report, "return values compared: ticket\nnot compared: next");

    let report = check(Dispenser { next: 0 }).run(|_| Roll { next: 0, wraps_at: 3 });
    assert_eq!(report.assert_breaks("never_zero").len(), 3);
    assert_says(&report, "returns  3      0               ← differs");
    assert_says(&report, "next     3      (not compared)");
}
