//! A state of 1 MiB, all of it inline, on a stack of a test thread's size.

use model_core::prelude::*;
use model_core::threads::History;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, TestRunner};

/// Mostly padding, which takes as much stack as data does, and no time to pack.
#[derive(Clone, Copy, State)]
#[repr(align(64))]
struct Block(u8);

const BLOCKS: usize = (1 << 20) / size_of::<Block>();

/// If it `IS_FAULTY`, the second write breaks both rules.
#[model]
struct Disk<const IS_FAULTY: bool> {
    blocks: [Block; BLOCKS],
}

#[model]
impl<const IS_FAULTY: bool> Disk<IS_FAULTY> {
    /// A constant, since the same expression in a function is two copies on that function's stack.
    const EMPTY: Self = Self { blocks: [Block(0); BLOCKS] };

    #[action(fair = weak)]
    fn write(&mut self) -> u8 {
        self.blocks[0].0 =
            if IS_FAULTY { 2.min(self.blocks[0].0 + 1) } else { self.blocks[0].0 ^ 1 };
        self.blocks[0].0
    }

    #[invariant]
    fn is_a_bit(&self) -> bool {
        self.blocks[0].0 < 2
    }

    #[always_eventually]
    fn is_emptied(&self) -> bool {
        self.blocks[0].0 == 0
    }
}

type Sound = Disk<false>;
type Faulty = Disk<true>;

/// Counts up to a limit, and then starts again.
struct Counter(u8, u8);

impl DiskDriver<false> for Counter {
    fn write(&mut self) -> u8 {
        self.0 = (self.0 + 1) % self.1;
        self.0
    }

    fn observe(&mut self, state: &mut Sound) {
        state.blocks[0].0 = self.0;
    }
}

/// A test whose stack has the default size, whatever `RUST_MIN_STACK` says.
macro_rules! fits {
    ($test:ident, $body:block) => {
        #[test]
        fn $test() {
            std::thread::Builder::new()
                .stack_size(2 << 20)
                .spawn(|| $body)
                .unwrap()
                .join()
                .unwrap();
        }
    };
}

fits!(a_search, {
    assert_eq!(verify(Sound::EMPTY).states(), 2);
});

fits!(a_failure_and_its_report, {
    let report = Checker::new(Faulty::EMPTY).clone().run();
    assert_eq!(report.assert_breaks("is_a_bit").clone().len(), 2);
    assert!(report.assert_breaks("is_emptied").loop_start().is_some());
    assert!(report.to_string().contains("blocks[0]"), "{report}");
});

fits!(symmetry, {
    assert_eq!(Checker::new(Sound::EMPTY).symmetry().run().states(), 2);
});

fits!(a_simulation, {
    assert_eq!(Checker::new(Faulty::EMPTY).simulate(1, 3).run().assert_breaks("is_a_bit").len(), 2);
});

fits!(induction, {
    let candidates = (0..2).map(|first| {
        let mut disk = Faulty::EMPTY;
        disk.blocks[0].0 = first;
        disk
    });
    assert_eq!(
        Checker::new(Faulty::EMPTY).inductive(candidates).assert_breaks("is_a_bit").len(),
        1
    );
});

fits!(mutation, {
    let report = Checker::new(Sound::EMPTY).mutate();
    assert!(
        report.variants_breaking("is_a_bit").contains(&"write: if IS_FAULTY negated"),
        "{report}"
    );
});

fits!(a_chart, {
    assert!(Checker::new(Sound::EMPTY).graph().mermaid().contains("s0 --> s1"));
});

fits!(conformance, {
    let check = Conformance::new(Sound::EMPTY).config(Config::with_cases(1)).walk_length(2);
    let check = check.no_saved_failures();
    check.clone().run(|_| Counter(0, 2)).assert_holds();
    assert_eq!(check.run(|_| Counter(0, 3)).counterexample().unwrap().len(), 2);
});

fits!(generated_traces, {
    let traces = Conformance::new(Sound::EMPTY).walk_length(3).traces();
    let mut tree = traces.new_tree(&mut TestRunner::deterministic()).unwrap();
    while tree.simplify() {}
    assert!(tree.current().is_empty());
});

fits!(a_replay, {
    assert_eq!(replay(Sound::EMPTY, &["write"]).unwrap().last_state().blocks[0].0, 1);
});

fits!(a_history, {
    let history = History::new();
    history.record(0, DiskAction::Write, || DiskOutput::Write(1));
    history.record(0, DiskAction::Write, || DiskOutput::Write(1));
    assert_eq!(history.check(Sound::EMPTY).verdict(), Verdict::Broken);
});

fits!(an_array_behind_a_pointer, {
    #[model]
    struct Shelf(Vec<Sound>);

    #[model]
    impl Shelf {
        #[action]
        fn swap(&mut self) {
            self.0 = if self.0.is_empty() { vec![Sound::EMPTY] } else { Vec::new() };
        }
    }

    assert_eq!(verify(Shelf(Vec::new())).states(), 2);
});
