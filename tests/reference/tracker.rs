//! Conformance with picks and internal actions, against a plain search for a run that fits.

use super::pick;
use model_core::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

#[model]
#[derive(PartialEq, Hash)]
struct Machine {
    #[constant]
    seed: u64,
    shown: u8,
    hidden: u8,
}

#[model]
impl Machine {
    fn go(&mut self, how: (u8, u8)) -> u8 {
        let [shown, hidden, output] =
            [(0, 2), (1, 3), (2, 2)].map(|(part, bound)| pick((&*self, how, part), bound) as u8);
        (self.shown, self.hidden) = (shown, hidden);
        output
    }

    /// With every other seed, some calls are enabled in only some states.
    #[action(given in 0..2, way in 0..3)]
    fn call(&mut self, given: u8, #[picked] way: u8) -> u8 {
        require!(way == 0 && self.seed.is_multiple_of(2) || pick((&*self, given, way), 3) > 0);
        self.go((given, way))
    }

    #[action(internal, way in 0..2)]
    fn drift(&mut self, way: u8) {
        require!(pick((&*self, way), 4) == 0);
        self.go((9, way));
    }

    #[step]
    fn is_legal(&self, next: &Self) -> bool {
        pick((self, next), 12) > 0
    }
}

/// The steps that break no rule.
fn legal_steps(state: &Machine) -> Vec<(MachineAction, MachineOutput, Machine)> {
    let take = |action| {
        let mut next = state.clone();
        let output = next.apply(&action);
        (action, output, next)
    };
    state.actions().into_iter().map(take).filter(|(.., next)| state.is_legal(next)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Call { given: u8, output: u8 },
    Shown(u8),
}

/// Each state in which a run that fits the events can end, with the fewest internal steps of any.
fn ends(start: &Machine, events: &[Event]) -> Vec<(Machine, usize)> {
    // The count of events that are explained, the state, and the count of internal steps.
    let (mut known, mut pending) =
        (Vec::<(usize, Machine, usize)>::new(), vec![(0, start.clone(), 0)]);
    while let Some((done, state, steps)) = pending.pop() {
        if known.iter().any(|it| (it.0, &it.1) == (done, &state) && it.2 <= steps) {
            continue;
        }
        known.retain(|it| (it.0, &it.1) != (done, &state));
        known.push((done, state.clone(), steps));
        if events.get(done) == Some(&Event::Shown(state.shown)) {
            pending.push((done + 1, state.clone(), steps));
        }
        for step in legal_steps(&state) {
            match step {
                (MachineAction::Call { given, .. }, MachineOutput::Call(output), next) => {
                    let fits = events.get(done) == Some(&Event::Call { given, output });
                    pending.extend(fits.then_some((done + 1, next, steps)));
                }
                (.., next) => pending.push((done, next, steps + 1)),
            }
        }
    }
    known.into_iter().filter(|it| it.0 == events.len()).map(|it| (it.1, it.2)).collect()
}

/// Takes random steps that the model allows, and once in `slips` calls any step at all.
struct Code<'a> {
    state: Machine,
    slips: Option<u64>,
    draws: &'a Cell<u64>,
    runs: &'a RefCell<Vec<Vec<Event>>>,
}

impl Code<'_> {
    fn draw(&self, bound: usize) -> usize {
        pick((self.state.seed, self.draws.replace(self.draws.get() + 1)), bound as u64) as usize
    }

    fn take(&mut self, is_wanted: impl Fn(&MachineAction) -> bool) -> Option<MachineOutput> {
        let mut steps = legal_steps(&self.state);
        steps.retain(|(action, ..)| is_wanted(action));
        steps.first()?;
        let (_, output, next) = steps.swap_remove(self.draw(steps.len()));
        self.state = next;
        Some(output)
    }

    fn drift(&mut self) {
        while self.draw(2) == 0
            && self.take(|it| matches!(it, MachineAction::Drift { .. })).is_some()
        {}
    }

    fn note(&self, events: &[Event]) {
        self.runs.borrow_mut().last_mut().unwrap().extend(events);
    }
}

impl MachineDriver for Code<'_> {
    fn call(&mut self, given: u8) -> u8 {
        self.drift();
        let is_legal = self.slips.is_none_or(|slips| self.draw(slips as usize) > 0);
        let output = match is_legal.then(|| self.take(|it| is_call(it, given))).flatten() {
            Some(MachineOutput::Call(output)) => output,
            _ => {
                let way = self.draw(3) as u8;
                self.state.go((given, way))
            }
        };
        self.drift();
        self.note(&[Event::Call { given, output }, Event::Shown(self.state.shown)]);
        output
    }

    fn observe(&mut self, state: &mut Machine) {
        state.shown = self.state.shown;
    }
}

fn check(start: &Machine, slips: Option<u64>) -> (ConformanceReport<Machine>, Vec<Vec<Event>>) {
    let (draws, runs) = (Cell::new(0), RefCell::new(Vec::new()));
    let config = Config {
        rng_seed: RngSeed::Fixed(0),
        cases: 4,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let report =
        Conformance::new(start.clone()).config(config).max_steps(40).walk_length(4).run(|start| {
            let mut code = Code { state: start.clone(), slips, draws: &draws, runs: &runs };
            code.drift();
            runs.borrow_mut().push(vec![Event::Shown(code.state.shown)]);
            code
        });
    (report, runs.take())
}

fn is_call(action: &MachineAction, wanted: u8) -> bool {
    matches!(*action, MachineAction::Call { given, .. } if given == wanted)
}

fn is_enabled(state: &Machine, given: u8) -> bool {
    state.actions().iter().any(|action| is_call(action, given))
}

fn has_legal_call(state: &Machine, given: u8) -> bool {
    legal_steps(state).iter().any(|(action, ..)| is_call(action, given))
}

#[test]
fn the_tracker_agrees_with_brute_force() {
    let mut seen = BTreeSet::new();
    for seed in 0..240 {
        let start = Machine { seed, shown: 0, hidden: 0 };
        let (report, runs) = check(&start, Some(12));
        let failing = runs.iter().find(|run| ends(&start, run).is_empty());
        assert_eq!(failing.is_some(), report.verdict() == Verdict::Broken, "{failing:?}\n{report}");
        for (run, position) in runs.iter().flat_map(|run| (1..run.len()).map(move |it| (run, it))) {
            if let Event::Call { given, .. } = run[position] {
                let before = ends(&start, &run[..position]);
                assert!(!before.is_empty(), "it went on after a failure: {run:?}\n{report}");
                assert!(
                    before.iter().all(|(state, _)| is_enabled(state, given)),
                    "{run:?}\n{report}"
                );
            }
        }
        seen.insert(report.verdict().to_string());
        if let Some(run) = failing.filter(|_| report.verdict_of("mismatch") == Verdict::Broken) {
            let Event::Call { given, .. } = run[run.len() - 2] else { unreachable!() };
            let before = ends(&start, &run[..run.len() - 2]);
            let can_go_on = before.iter().filter(|(state, _)| has_legal_call(state, given));
            let fewest = can_go_on.map(|end| end.1).min().or(before.iter().map(|end| end.1).min());
            let trace = report.counterexample().unwrap();
            let drifts =
                trace.actions().filter(|it| matches!(it, MachineAction::Drift { .. })).count();
            assert_eq!(Some(drifts), fewest, "{run:?}\n{report}");
            assert_eq!(trace.len() - drifts, run.len() / 2, "{run:?}\n{report}");
            seen.insert(format!("mismatch after {} internal steps", drifts.min(1)));
        } else if failing.is_some() {
            report.assert_breaks("is_legal");
            seen.insert("rule".to_owned());
        }
    }
    assert!(seen.len() >= 6, "{seen:?}");
}

#[test]
fn code_that_takes_allowed_steps_gets_no_false_alarm() {
    let mut checked = 0;
    for seed in 0..240 {
        let start = Machine { seed, shown: 0, hidden: 0 };
        let states = (0..6).map(|n| Machine { seed, shown: n % 2, hidden: n / 2 });
        // Otherwise the code may be asked for a call that it can make only by breaking the rule.
        let has_legal_calls = |state: Machine| {
            (0..2).all(|given| !is_enabled(&state, given) || has_legal_call(&state, given))
        };
        if states.into_iter().all(has_legal_calls) {
            let (report, runs) = check(&start, None);
            assert!(
                matches!(report.verdict(), Verdict::Holds | Verdict::Sampled)
                    || runs.iter().all(|run| run.len() == 1),
                "{report}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}
