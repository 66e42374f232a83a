//! Small models, each with something that is hard to draw.

use model_core::prelude::*;
use std::time::Duration;

/// So that a busy machine does not move the cut of a large picture.
pub const AMPLE_TIME: Duration = Duration::from_secs(600);

/// Text that one format or another would take for syntax.
pub const AWKWARD: [&str; 24] = [
    "say \"hi\" and 'bye'",
    "key: value; next",
    "two\nlines",
    "a --> b",
    "</script><!--",
    "<b>bold</b> &amp; &lt;",
    "保存しました ✓ сохранено",
    "back\\slash \\N \\",
    "#35; #quot;",
    "%%{init: {}}%%",
    "direction LR",
    "*stars* __bars__ `code`",
    "1. first",
    "- item",
    "[*] {braces} <<fork>>",
    "$$x^2$$",
    "fa:fa-car",
    "style x fill:#f00;",
    "end note",
    "/* scripts */",
    "www.example.invalid",
    "it as well",
    "ﬂ°°60¶ß",
    "a|b ~~c~~ x_y",
];

#[model]
pub struct Awkward {
    pub position: usize,
    pub text: String,
}

#[model]
impl Awkward {
    pub fn new() -> Self {
        Self { position: 0, text: AWKWARD[0].into() }
    }

    /// go: "on" --> </script> {text}
    #[action(text in AWKWARD.iter().skip(self.position + 1).take(1))]
    fn go(&mut self, text: &'static str) {
        self.position += 1;
        self.text = text.into();
    }

    /// 規則: "never" --> </script>
    #[invariant]
    fn early(&self) -> bool {
        self.position < 3
    }

    #[view]
    fn label(&self) -> String {
        self.text.clone()
    }

    #[view]
    fn blank(&self) -> &'static str {
        if self.position == 0 { "" } else { "bell\u{7}\0" }
    }
}

/// The same text as the values of states.
#[model]
pub struct AwkwardValue(pub &'static str);

#[model]
impl AwkwardValue {
    #[action(next in AWKWARD.iter().skip_while(|&&text| text != self.0).skip(1).take(1))]
    fn next(&mut self, next: &'static str) {
        self.0 = next;
    }
}

#[model]
#[derive(Default)]
pub struct Oven {
    heat: u8,
}

#[model]
impl Oven {
    /// you turn it up by {degrees}
    #[action(degrees in 1..=2)]
    fn raise(&mut self, degrees: u8) {
        require!(self.heat + degrees <= 6);
        self.heat += degrees;
    }

    /// Nothing burns
    #[invariant]
    fn unburnt(&self) -> bool {
        self.heat < 4
    }

    /// It starts gently
    #[step]
    fn gentle(&self, next: &Self) -> bool {
        self.heat > 0 || next.heat == 1
    }

    /// It gets warm
    #[reachable]
    fn warm(&self) -> bool {
        self.heat == 2
    }

    #[terminal]
    fn hottest(&self) -> bool {
        self.heat == 6
    }

    #[view]
    fn feel(&self) -> &'static str {
        match self.heat {
            0 => "cold",
            1..=4 => "warm",
            _ => "hot",
        }
    }

    #[view]
    fn is_lit(&self) -> bool {
        self.heat > 2
    }
}

/// Counts up to its bound.
#[model]
pub struct Counter {
    #[constant]
    pub bad: u64,
    #[constant]
    pub most: u64,
    pub count: u64,
}

#[model]
impl Counter {
    pub fn new(bad: u64, most: u64) -> Self {
        Self { bad, most, count: 0 }
    }

    #[action]
    fn tick(&mut self) {
        self.count += 1;
    }

    /// The count is good
    #[invariant]
    fn good(&self) -> bool {
        self.count != self.bad
    }

    /// the count is small
    #[bound]
    fn small(&self) -> bool {
        self.count <= self.most
    }
}

/// A square of states, with a bug in the far corner.
#[model]
pub struct Grid {
    #[constant]
    side: u16,
    at: (u16, u16),
}

#[model]
impl Grid {
    pub fn new(side: u16) -> Self {
        Self { side, at: (0, 0) }
    }

    #[action]
    fn east(&mut self) {
        require!(self.at.0 + 1 < self.side);
        self.at.0 += 1;
    }

    #[action]
    fn north(&mut self) {
        require!(self.at.1 + 1 < self.side);
        self.at.1 += 1;
    }

    #[view]
    fn half(&self) -> &'static str {
        if self.at.0 < self.side / 2 { "west" } else { "east" }
    }
}

/// Can go back and forth forever without being sent.
#[model]
#[derive(Default)]
pub struct Draft {
    stage: u8,
}

#[model]
impl Draft {
    /// you write it
    #[action(fair = weak)]
    fn write(&mut self) {
        require!(self.stage == 0);
        self.stage = 1;
    }

    /// you reconsider
    #[action(fair = weak)]
    fn reconsider(&mut self) {
        require!(matches!(self.stage, 1 | 2));
        self.stage = 3 - self.stage;
    }

    /// you send it
    #[action]
    fn send(&mut self) {
        require!(self.stage == 2);
        self.stage = 3;
    }

    /// It is sent in the end
    #[eventually]
    fn sent(&self) -> bool {
        self.stage == 3
    }

    #[terminal]
    fn done(&self) -> bool {
        self.stage == 3
    }
}

/// Its second step panics.
#[model]
pub struct Fuse {
    pub left: u8,
}

#[model]
impl Fuse {
    #[action]
    fn burn(&mut self) -> u8 {
        self.left = self.left.checked_sub(1).expect("the fuse is gone");
        self.left
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
pub struct Id(pub u8);

#[derive(Clone, Debug, PartialEq, State)]
pub enum Job {
    Idle,
    Busy(u8, char),
    Done { results: Vec<String> },
}

#[model]
pub struct Crew {
    jobs: Map<Id, Job>,
    log: Bag<bool>,
}

#[model]
impl Crew {
    pub fn new() -> Self {
        Self { jobs: (0..2).map(|id| (Id(id), Job::Idle)).collect(), log: Bag::new() }
    }

    /// worker {id} gets on
    #[action(id in self.jobs.keys())]
    fn work(&mut self, id: Id) {
        require!(!matches!(self.jobs[&id], Job::Done { .. }));
        let next = match self.jobs[&id] {
            Job::Idle => Job::Busy(7, 'x'),
            _ => Job::Done { results: vec!["first result".into(), "second result".into()] },
        };
        self.jobs.insert(id, next);
        self.log.insert(true);
    }

    #[terminal]
    fn done(&self) -> bool {
        self.log.len() == 4
    }
}

/// Has many actions, breaks its refinement, and panics in its view and in a rule.
#[model]
#[derive(Default)]
pub struct Dial {
    number: u8,
}

#[model]
impl Dial {
    /// you dial {number}
    #[action(number in 1..=120)]
    fn dial(&mut self, number: u8) {
        require!(self.number == 0);
        self.number = number;
    }

    /// It heats like an oven
    #[refines(initial = [Oven::default()])]
    fn oven(&self) -> Oven {
        Oven { heat: self.number }
    }

    /// It is in service
    #[invariant]
    fn in_service(&self) -> bool {
        assert!(self.number != 2, "no such line");
        true
    }

    #[view]
    fn tone(&self) -> &'static str {
        assert!(self.number != 1, "no tone");
        if self.number == 0 { "idle" } else { "ringing" }
    }

    #[terminal]
    fn dialled(&self) -> bool {
        self.number > 0
    }
}

/// Goes through some texts, each in a box.
#[model]
pub struct Slides {
    #[constant]
    texts: Vec<String>,
    position: usize,
}

#[model]
impl Slides {
    pub fn new(texts: &[String]) -> Self {
        Self { texts: texts.to_vec(), position: 0 }
    }

    /// `next` is *pressed*, for $$1$$
    #[action]
    fn next(&mut self) {
        require!(self.position + 1 < self.texts.len());
        self.position += 1;
    }

    /// b_*b_* fa:fa-clock
    #[action]
    fn wait(&mut self) {
        require!(self.position + 1 < self.texts.len());
        self.position += 1;
    }

    #[terminal]
    fn is_last(&self) -> bool {
        self.position + 1 == self.texts.len()
    }

    #[view]
    fn text(&self) -> String {
        self.texts[self.position].clone()
    }
}

/// Has an arrow from each box to each other.
#[model]
pub struct Lift {
    #[constant]
    floors: u8,
    floor: u8,
}

#[model]
impl Lift {
    pub fn new(floors: u8) -> Self {
        Self { floors, floor: 0 }
    }

    /// somebody calls the lift: "up"; "down"; "open"; "close"; "alarm"; and it gets to {floor}
    #[action(floor in 0..self.floors)]
    fn go(&mut self, floor: u8) {
        self.floor = floor;
    }

    /// It stays below `floor` 19, *always*
    #[invariant]
    fn stays_low(&self) -> bool {
        self.floor < 19
    }
}
