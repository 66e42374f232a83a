//! `History::check`, `check_by` and `Linearizable`, against trying every order of the calls.

use super::pick;
use model_core::prelude::*;
use model_core::threads::{History, Linearizable};

/// Where a call leads from a value, and what it returns. Calls of one kind only read, and others
/// often change nothing, as a write of the same value does.
fn random_step(seed: u64, value: &mut u8, given: u8, way: u8) -> u8 {
    let output = pick((seed, *value, given, way, "output"), 2) as u8;
    match given {
        0 => return *value,
        1 => *value = pick((seed, way), 3) as u8,
        _ => *value = pick((seed, *value, given, way), 3) as u8,
    }
    output * (given - 1).min(1)
}

#[model]
#[derive(PartialEq)]
struct Plain {
    #[constant]
    seed: u64,
    values: [u8; 2],
}

#[model]
impl Plain {
    #[action(key in 0..2, given in 0..4)]
    fn call(&mut self, key: usize, given: u8) -> u8 {
        require!(given < 3 || self.values[key] != 1);
        random_step(self.seed, &mut self.values[key], given, 0)
    }
}

#[model]
#[derive(PartialEq)]
struct Loose {
    #[constant]
    seed: u64,
    values: [u8; 2],
}

#[model]
impl Loose {
    #[action(key in 0..2, given in 0..4, way in 0..2)]
    fn call(&mut self, key: usize, given: u8, #[picked] way: u8) -> u8 {
        require!(given < 3 || self.values[key] != way);
        random_step(self.seed, &mut self.values[key], given, way)
    }

    #[action(internal, key in 0..2)]
    fn drift(&mut self, key: usize) {
        require!(pick((self.seed, self.values[key]), 3) == 0);
        random_step(self.seed, &mut self.values[key], 9, 0);
    }
}

/// A key, and what is given.
type Call = (usize, u8);

trait Random: Model + PartialEq {
    fn action(call: Call) -> Self::Action;
    fn output(n: u8) -> Self::Output;
    /// `None` for an internal action.
    fn call_of(action: &Self::Action) -> Option<Call>;
    fn number(output: Self::Output) -> u8;

    /// The state and the result after each pick of a call, or else after each internal step.
    fn after(&self, call: Option<Call>) -> Vec<(Self, u8)> {
        let take = |action| {
            let mut next = self.clone();
            let output = Self::number(next.apply(&action));
            (next, output)
        };
        self.actions().into_iter().filter(|it| Self::call_of(it) == call).map(take).collect()
    }
}

impl Random for Plain {
    fn action((key, given): Call) -> PlainAction {
        PlainAction::Call { key, given }
    }

    fn output(n: u8) -> PlainOutput {
        PlainOutput::Call(n)
    }

    fn call_of(&PlainAction::Call { key, given }: &PlainAction) -> Option<Call> {
        Some((key, given))
    }

    fn number(PlainOutput::Call(n): PlainOutput) -> u8 {
        n
    }
}

impl Random for Loose {
    fn action((key, given): Call) -> LooseAction {
        LooseAction::Call { key, given, way: 0 }
    }

    fn output(n: u8) -> LooseOutput {
        LooseOutput::Call(n)
    }

    fn call_of(action: &LooseAction) -> Option<Call> {
        if let &LooseAction::Call { key, given, .. } = action { Some((key, given)) } else { None }
    }

    fn number(output: LooseOutput) -> u8 {
        if let LooseOutput::Call(n) = output { n } else { 0 }
    }
}

struct Recorded {
    call: Call,
    began: usize,
    end: Option<(usize, u8)>,
}

/// Visits every set of placed calls with every state that it can lead to.
fn has_an_order<M: Random>(start: &M, calls: &[Recorded]) -> bool {
    let mut seen = vec![Vec::new(); 1 << calls.len()];
    let mut pending = vec![(0, start.clone())];
    while let Some((placed, state)) = pending.pop() {
        let left = || calls.iter().enumerate().filter(|(i, _)| placed >> i & 1 == 0);
        let Some(first_end) = left().filter_map(|(_, it)| Some(it.end?.0)).min() else {
            return true;
        };
        if seen[placed].contains(&state) {
            continue;
        }
        pending.extend(state.after(None).into_iter().map(|(next, _)| (placed, next)));
        for (i, Recorded { call, end, .. }) in left().filter(|(_, it)| it.began < first_end) {
            let steps = state.after(Some(*call)).into_iter();
            let fitting = steps.filter(|step| end.is_none_or(|(_, output)| output == step.1));
            pending.extend(fitting.map(|(next, _)| (placed | 1 << i, next)));
        }
        seen[placed].push(state);
    }
    false
}

/// Four clients call a system that follows the model, but now and then gives a wrong result or none.
/// Says whether their calls are linearizable.
fn agree<M: Random>(start: M, seed: u64) -> bool {
    let (history, mut rule) = (History::<M>::new(), Linearizable::new(start.clone()));
    let (mut system, mut calls) = (start.clone(), Vec::<Recorded>::new());
    // For each client: its call, which is also its thread, and the result once there is one.
    let mut open = [None::<(usize, Option<u8>)>; 4];
    let (keys, mut lost) = (1 + seed % 2, 0);
    for moment in 0..40 {
        let random = |what: &str, bound| pick((seed, moment, what), bound);
        let client = &mut open[random("client", 4) as usize];
        match *client {
            None if calls.len() < 10 => {
                let call = (random("key", keys) as usize, random("given", 4) as u8);
                history.begin(calls.len(), M::action(call));
                rule.begin(calls.len(), M::action(call));
                *client = Some((calls.len(), None));
                calls.push(Recorded { call, began: moment, end: None });
            }
            None => system = system.after(None).pop().map_or(system, |(next, _)| next),
            Some(_) if lost < 2 && random("lost", 8) == 0 => (*client, lost) = (None, lost + 1),
            Some((thread, None)) => {
                let steps = system.after(Some(calls[thread].call));
                if let Some((next, output)) = steps.get(random("way", 2) as usize).or(steps.first())
                {
                    (system, *client) = (next.clone(), Some((thread, Some(*output))));
                }
            }
            Some((thread, Some(output))) => {
                let is_wrong = calls[thread].call.1 != 1 && random("slip", 4) == 0;
                let output = if is_wrong { random("output", 3) as u8 } else { output };
                history.end(thread, M::output(output));
                rule.end(thread, M::output(output));
                (calls[thread].end, *client) = (Some((moment, output)), None);
            }
        }
    }
    let expected = has_an_order(&start, &calls);
    let verdict = match expected {
        _ if calls.iter().all(|call| call.end.is_none()) => Verdict::Invalid,
        true => Verdict::Holds,
        false => Verdict::Broken,
    };
    let by_key = history.check_by(start.clone(), |action| M::call_of(action).map(|(key, _)| key));
    let found = (history.check(start).verdict(), by_key.verdict(), rule.holds());
    assert_eq!(found, (verdict, verdict, expected), "seed {seed}:\n{history}\n{by_key}");
    expected
}

fn assert_both_come_up(seeds: u64, agree: impl Fn(u64) -> bool) {
    let holding = (0..seeds).filter(|&seed| agree(seed)).count() as u64;
    assert!((seeds / 10..seeds * 9 / 10).contains(&holding), "{holding} of {seeds}");
}

#[test]
fn plain_calls_agree() {
    assert_both_come_up(400, |seed| agree(Plain { seed, values: [0; 2] }, seed));
}

#[test]
fn calls_with_picks_and_internal_steps_agree() {
    assert_both_come_up(100, |seed| agree(Loose { seed, values: [0; 2] }, seed));
}
