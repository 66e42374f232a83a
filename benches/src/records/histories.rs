//! Generated histories, like those that Jepsen records. It is built with this model-core and with
//! the release, so it uses only what both have.

use model_core::prelude::*;
use model_core::threads::History;

#[model]
pub struct Register(Option<u8>);

#[model]
impl Register {
    #[action]
    fn read(&mut self) -> Option<u8> {
        self.0
    }

    #[action(value in 0..5)]
    fn write(&mut self, value: u8) {
        self.0 = Some(value);
    }

    #[action(old in 0..5, new in 0..5)]
    fn swap(&mut self, old: u8, new: u8) -> bool {
        let is_old = self.0 == Some(old);
        self.0 = if is_old { Some(new) } else { self.0 };
        is_old
    }
}

#[model]
#[derive(Default)]
pub struct Store(Map<u8, String>);

#[model]
impl Store {
    #[action(key in 0..10)]
    fn get(&mut self, #[any] key: u8) -> String {
        self.0.get(&key).cloned().unwrap_or_default()
    }

    #[action(key in 0..10, letter in 0..50)]
    fn put(&mut self, #[any] key: u8, #[any] letter: u8) {
        self.0.insert(key, char::from(b'A' + letter).into());
    }

    #[action(key in 0..10, letter in 0..50)]
    fn append(&mut self, #[any] key: u8, #[any] letter: u8) {
        self.0.entry(key).or_default().push(char::from(b'A' + letter));
    }
}

pub fn key(action: &StoreAction) -> u8 {
    let (StoreAction::Get { key } | StoreAction::Put { key, .. } | StoreAction::Append { key, .. }) =
        action;
    *key
}

/// A linear congruential generator, with Knuth's constants.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// A call has a thread number of its own.
#[derive(Clone)]
pub enum Line<M: Model> {
    Begin(usize, M::Action),
    End(usize, M::Output),
}

pub fn history_of<'a, M: Model>(lines: impl IntoIterator<Item = &'a Line<M>>) -> History<M> {
    let history = History::new();
    for line in lines {
        match line.clone() {
            Line::Begin(thread, action) => history.begin(thread, action),
            Line::End(thread, output) => history.end(thread, output),
        }
    }
    history
}

/// Clients, in random turns, call a correct system. About `lost` of the calls time out, before or
/// after they take effect.
fn simulate<M: Model>(
    mut system: M,
    [clients, calls, lost]: [usize; 3],
    random: &mut Random,
    choose: fn(&mut Random, usize) -> M::Action,
) -> Vec<Line<M>> {
    let (mut lines, mut open) = (Vec::new(), vec![None; clients]);
    let (mut begun, mut left_to_lose) = (0, lost);
    while begun < calls || open.iter().any(Option::is_some) {
        let client = random.below(clients);
        open[client] = match open[client].take() {
            None if begun == calls => None,
            None => {
                let action = choose(random, client);
                let is_lost = random.below(calls - begun) < left_to_lose;
                lines.push(Line::Begin(begun, action.clone()));
                (begun, left_to_lose) = (begun + 1, left_to_lose - usize::from(is_lost));
                Some((begun - 1, is_lost, Err(action)))
            }
            Some((_, true, Err(_))) if random.below(2) == 0 => None,
            Some((thread, is_lost, Err(action))) => {
                Some((thread, is_lost, Ok(system.apply(&action))))
            }
            Some((thread, is_lost, Ok(output))) => {
                lines.extend((!is_lost).then_some(Line::End(thread, output)));
                None
            }
        };
    }
    lines
}

/// Changes the result of one read in the last third.
fn spoil<M: Model>(lines: &mut [Line<M>], random: &mut Random, spoil: fn(&mut M::Output) -> bool) {
    let first = lines.len() * 2 / 3;
    let is_spoilt =
        |line: &mut Line<M>| if let Line::End(_, it) = line { spoil(it) } else { false };
    while !is_spoilt(&mut lines[first + random.below(lines.len() - first)]) {}
}

/// In one that is not valid, a read finds the register empty, long after the first write.
pub fn register(seed: u64, size: [usize; 3], is_valid: bool) -> History<Register> {
    let random = &mut Random(seed);
    let mut lines = simulate(Register(None), size, random, |random, _| {
        let [old, new] = [(); 2].map(|()| random.below(5) as u8);
        let calls = [
            RegisterAction::Read,
            RegisterAction::Write { value: new },
            RegisterAction::Swap { old, new },
        ];
        calls[random.below(3)].clone()
    });
    if !is_valid {
        spoil(&mut lines, random, |output| {
            let RegisterOutput::Read(value) = output else { return false };
            value.take().is_some()
        });
    }
    history_of(&lines)
}

/// 50 clients and 10 keys. In one that is not valid, a read has a letter that nobody wrote.
pub fn store(seed: u64, is_valid: bool) -> Vec<Line<Store>> {
    let random = &mut Random(seed);
    let mut lines = simulate(Store::default(), [50, 2_000, 0], random, |random, client| {
        let (key, letter) = (random.below(10) as u8, client as u8);
        match random.below(10) {
            0 => StoreAction::Put { key, letter },
            1..5 => StoreAction::Append { key, letter },
            _ => StoreAction::Get { key },
        }
    });
    if !is_valid {
        spoil(&mut lines, random, |output| {
            let StoreOutput::Get(text) = output else { return false };
            text.push('?');
            true
        });
    }
    lines
}

/// Checks each history `repeats` times, so that making it counts for little. Gives how many got
/// the right verdict, and how many met a limit.
pub fn run(
    arguments: &[usize],
    check_store: impl Fn(&[Line<Store>], usize) -> Verdict,
) -> [usize; 2] {
    let [histories, repeats, is_valid, ref size @ ..] = *arguments else { panic!("{arguments:?}") };
    let (is_valid, mut counts) = (is_valid == 1, [0; 2]);
    for seed in 0..histories as u64 {
        let verdict = match size.try_into() {
            Ok(size) => {
                let history = register(seed, size, is_valid);
                (0..repeats).map(|_| history.check(Register(None)).verdict()).last().unwrap()
            }
            Err(_) => check_store(&store(seed, is_valid), repeats),
        };
        let expected = if is_valid { Verdict::Holds } else { Verdict::Broken };
        assert!([expected, Verdict::Incomplete].contains(&verdict), "seed {seed}: {verdict}");
        counts[usize::from(verdict != expected)] += 1;
    }
    counts
}
