//! `Log`, against keeping every state that a run can be in.

use super::pick;
use model_core::logs::{Event, Log};
use model_core::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[model]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Machine {
    #[constant]
    seed: u64,
    shown: u8,
    hidden: u8,
}

#[model]
impl Machine {
    fn go(&mut self, how: (u8, u8)) -> u8 {
        let n = pick((&*self, how), 3 * 4 * 2) as u8;
        (self.shown, self.hidden) = (n % 3, n / 3 % 4);
        n / 12
    }

    #[action(given in 0..2, way in 0..2)]
    fn call(&mut self, given: u8, #[picked] way: u8) -> u8 {
        require!(pick((&*self, given, way), 4) > 0);
        self.go((given, way))
    }

    #[action(internal, way in 0..2)]
    fn drift(&mut self, way: u8) {
        require!(pick((&*self, way), 4) == 0);
        self.go((9, way));
    }

    #[step]
    fn is_legal(&self, next: &Self) -> bool {
        pick((self, next), 30) > 0
    }

    /// It would cut nearly every run short.
    #[bound]
    fn is_near(&self) -> bool {
        self.hidden == 0
    }
}

#[derive(Clone, Copy, Debug)]
struct Line {
    /// What was given, and perhaps the pick.
    call: Option<(u8, Option<u8>)>,
    output: Option<u8>,
    shown: Option<u8>,
}

impl Line {
    fn is_about(self, action: &MachineAction) -> bool {
        let &MachineAction::Call { given, way } = action else { return false };
        self.call.is_some_and(|call| call.0 == given && call.1.is_none_or(|it| it == way))
    }

    fn event(self) -> Event<Machine> {
        let event: Event<Machine> = match self.call {
            None => Event::state(|_| true),
            Some((given, Some(way))) => Event::action(MachineAction::Call { given, way }),
            Some(_) => Event::action_where(move |action| self.is_about(action)),
        };
        let event = self.output.into_iter().map(MachineOutput::Call).fold(event, Event::returned);
        event.then(move |state| self.shown.is_none_or(|shown| shown == state.shown))
    }
}

fn steps(state: &Machine) -> impl Iterator<Item = (MachineAction, MachineOutput, Machine)> {
    state.actions().into_iter().map(|action| {
        let mut next = state.clone();
        let output = next.apply(&action);
        (action, output, next)
    })
}

/// Each state, with whether the way to it was legal.
fn after(before: &BTreeSet<Machine>, line: Line) -> BTreeSet<(Machine, bool)> {
    let mut pending = Vec::from_iter(before.iter().map(|state| (state.clone(), true)));
    let (mut seen, mut after) = (BTreeSet::new(), BTreeSet::new());
    while let Some((state, was_legal)) = pending.pop() {
        if !seen.insert((state.clone(), was_legal)) {
            continue;
        }
        for (action, output, next) in steps(&state) {
            let is_legal = was_legal && state.is_legal(&next);
            if matches!(action, MachineAction::Drift { .. }) {
                pending.push((next, is_legal));
            } else if line.is_about(&action)
                && line.output.is_none_or(|n| output == MachineOutput::Call(n))
            {
                after.insert((next, is_legal));
            }
        }
    }
    let mut all = if line.call.is_some() { after } else { seen };
    all.retain(|(state, _)| line.shown.is_none_or(|shown| shown == state.shown));
    all
}

/// What is broken, and at which line.
fn failure(starts: &[Machine], lines: &[Line]) -> Option<(&'static str, usize)> {
    let mut possible = BTreeSet::from_iter(starts.iter().cloned());
    for (index, &line) in lines.iter().enumerate() {
        let all = after(&possible, line);
        possible = all.iter().filter(|it| it.1).map(|it| it.0.clone()).collect();
        if possible.is_empty() {
            return Some((if all.is_empty() { "mismatch" } else { "is_legal" }, index + 1));
        }
    }
    None
}

/// A random run, of which some is left out, and a little is wrong.
fn random_log(mut state: Machine) -> Vec<Line> {
    let (seed, mut lines) = (state.seed, Vec::new());
    for turn in 0..60 {
        let random = |what: &str, bound| pick((seed, turn, what), bound);
        let noted =
            |what, n: u8| (random(what, 2) == 0).then(|| n ^ u8::from(random("slip", 40) == 0));
        let Some((action, output, next)) = steps(&state).min_by_key(|it| pick((turn, &it.2), 99))
        else {
            break;
        };
        state = next;
        let (call, output) = match (action, output) {
            (MachineAction::Call { given, way }, MachineOutput::Call(n)) => {
                (Some((given, noted("way", way))), noted("output", n))
            }
            _ => (None, None),
        };
        let shown = noted("shown", state.shown);
        lines.extend((call.is_some() || shown.is_some()).then_some(Line { call, output, shown }));
    }
    lines
}

#[test]
fn the_verdict_and_the_line_agree() {
    let mut verdicts = BTreeMap::<_, u32>::new();
    for seed in 0..150 {
        let starts =
            Vec::from_iter((0..=seed as u8 % 3).map(|hidden| Machine { seed, shown: 0, hidden }));
        let lines = random_log(starts[starts.len() - 1].clone());
        if lines.is_empty() {
            continue;
        }
        // With little memory, the check forgets again and again.
        let log = Log::from_states(starts.clone()).max_memory(if seed % 2 == 0 {
            30_000
        } else {
            1 << 30
        });
        let report = log.check(0..lines.len(), |index| Some(lines[index].event()));
        let expected = failure(&starts, &lines);
        assert_eq!(report.line(), expected.map(|(_, line)| line), "seed {seed}: {report}");
        *verdicts.entry(expected.map(|(name, _)| name)).or_default() += 1;
        let Some((name, _)) = expected else {
            report.assert_holds();
            continue;
        };
        let trace = report.assert_breaks(name);
        let mut is_legal = true;
        for ((state, action), next) in
            trace.states().zip(trace.actions()).zip(trace.states().skip(1))
        {
            assert!(
                steps(state).any(|it| (&it.0, &it.2) == (action, next)),
                "seed {seed}: {report}"
            );
            is_legal &= state.is_legal(next);
        }
        assert_eq!(is_legal, name == "mismatch", "seed {seed}: {report}");
        assert!(trace.len() == 20 || starts.contains(trace.states().next().unwrap()), "{report}");
    }
    assert!(verdicts.len() == 3 && verdicts.values().all(|&count| count >= 15), "{verdicts:?}");
}
