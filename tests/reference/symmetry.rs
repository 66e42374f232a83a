//! Orbit counts, against the known numbers of unlabelled graphs and against trying every renaming.

use super::pick;
use model_core::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[state(symmetric)]
struct Node(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[state(symmetric)]
struct Job(u16);

#[model]
struct Network {
    #[constant]
    nodes: u8,
    #[constant]
    is_directed: bool,
    links: Set<(Node, Node)>,
}

#[model]
impl Network {
    #[action(a in (0..self.nodes).map(Node), b in (0..self.nodes).map(Node))]
    fn link(&mut self, a: Node, b: Node) {
        require!(a != b);
        self.links.insert((a, b));
        if !self.is_directed {
            self.links.insert((b, a));
        }
    }
}

/// Regular graphs, such as a hexagon and two triangles, are where colours alone cannot tell.
#[test]
fn graphs_are_counted_up_to_isomorphism() {
    for (nodes, is_directed, unlabelled) in
        [(4, false, 11), (5, false, 34), (6, false, 156), (3, true, 16), (4, true, 218)]
    {
        let report =
            Checker::new(Network { nodes, is_directed, links: Set::new() }).symmetry().run();
        report.assert_holds();
        assert_eq!(report.states(), unlabelled);
    }
}

#[model]
struct Matching {
    pairs: HashMap<Node, Job>,
}

#[model]
impl Matching {
    #[action(node in (0..9).map(Node), job in (0..9).map(Job))]
    fn assign(&mut self, node: Node, job: Job) {
        require!(!self.pairs.contains_key(&node) && self.pairs.values().all(|&taken| taken != job));
        self.pairs.insert(node, job);
    }

    #[terminal]
    fn is_full(&self) -> bool {
        self.pairs.len() == 9
    }
}

/// No two ids here can trade places alone, and trying all 9! orders would outlast the time limit.
#[test]
fn pairs_of_two_kinds_of_id_need_no_search_of_every_order() {
    let report = Checker::new(Matching { pairs: HashMap::new() }).symmetry().run();
    report.assert_holds();
    assert_eq!(report.states(), 10);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State, Finite)]
#[state(symmetric)]
enum Host {
    A,
    B,
    C,
    D,
}

#[model]
#[derive(Default)]
struct Routes {
    next: Map<Host, Host>,
}

#[model]
impl Routes {
    #[action]
    fn route(&mut self, from: Host, to: Host) {
        self.next.insert(from, to);
    }
}

/// Partial functions on four unlabelled points.
#[test]
fn the_variants_of_an_enum_are_ids() {
    assert_eq!(verify(Routes::default()).states(), 625);
    let report = Checker::new(Routes::default()).symmetry().run();
    report.assert_holds();
    assert_eq!(report.states(), 45);
}

#[model]
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Office {
    boss: Option<Node>,
    queue: std::collections::VecDeque<Job>,
    mail: Bag<(Node, Job)>,
    desks: std::collections::BTreeMap<Node, BTreeSet<Job>>,
    next: Map<Node, Box<Node>>,
}

#[model]
impl Office {
    /// The same random office for each seed, with its ids renamed by these permutations.
    fn new(seed: u64, nodes: [u8; 3], jobs: [u8; 3]) -> Self {
        let node = |key: (&str, u64)| Node(nodes[pick((seed, key), 3) as usize]);
        let job = |key: (&str, u64)| Job(jobs[pick((seed, key, 0), 3) as usize].into());
        let few = |part| 0..pick((seed, part), 4).saturating_sub(pick((seed / 8, part), 4));
        Self {
            boss: few("boss").next().map(|i| node(("boss", i))),
            queue: few("queue").map(|i| job(("queue", i))).collect(),
            mail: few("mail").map(|i| (node(("mail", i)), job(("mail", i)))).collect(),
            desks: few("desks")
                .map(|i| (node(("desks", i)), (0..i).map(|j| job(("desks", j))).collect()))
                .collect(),
            next: few("next").map(|i| (node(("from", i)), Box::new(node(("to", i))))).collect(),
        }
    }
}

#[test]
fn ids_are_found_wherever_they_are_and_orbits_are_exact() {
    const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let renamings = |seed| {
        ORDERS.iter().flat_map(move |&nodes| ORDERS.map(|jobs| Office::new(seed, nodes, jobs)))
    };
    let orbits: HashSet<_> = (0..400).map(|seed| format!("{:?}", renamings(seed).min())).collect();
    let report = Checker::from_states((0..400).flat_map(renamings)).symmetry().run();
    assert!(orbits.len() > 100);
    assert_eq!(report.states(), orbits.len() as u64);
}

/// A token that is passed on as the seed says, from a start and under rules that may favour a node.
#[model]
struct Relay {
    #[constant]
    seed: u64,
    holder: Node,
    served: Map<Node, u8>,
}

#[model]
impl Relay {
    fn coin(&self, key: impl std::hash::Hash, sides: u64) -> bool {
        pick((self.seed, key), sides) == 0
    }

    /// Whether `rule` is about `node`. One rule in four leaves some nodes out.
    fn covers(&self, rule: &str, node: Node) -> bool {
        !self.coin(rule, 4) || self.coin((rule, node.0), 2)
    }

    fn total(&self) -> u8 {
        self.served.values().sum()
    }

    #[action(fair = weak)]
    fn serve(&mut self) {
        self.served.insert(self.holder, (self.served[&self.holder] + 1) % 3);
    }

    #[action(to in self.served.keys())]
    fn pass(&mut self, to: Node) {
        require!(
            to == self.holder
                || !self.coin("stays", 3) && self.coin((self.total(), self.served[&to]), 2)
        );
        self.holder = to;
    }

    #[invariant(node in self.served.keys(), when = self.covers("modest", node) && self.served[&node] == 2)]
    fn is_modest(&self, node: Node) -> bool {
        node == self.holder || !self.coin(("modest", self.total()), 6)
    }

    #[reachable(node in self.served.keys().filter(|&&node| self.covers("served", node)))]
    fn is_served(&self, node: Node) -> bool {
        self.served[&node] > 0
    }

    #[reachable]
    fn someone_is_full(&self) -> bool {
        self.served.iter().any(|(&node, &times)| times == 2 && self.covers("full", node))
    }

    #[step(node in self.served.keys(), when = self.covers("kept", node) && self.served[&node] == 1)]
    fn is_kept(&self, next: &Self, node: Node) -> bool {
        next.served[&node] > 0
    }

    #[always_eventually(node in self.served.keys())]
    fn moves(&self, node: Node) -> bool {
        node != self.holder || self.served[&node] == 0 || self.coin("moves", 2)
    }
}

#[test]
fn symmetry_changes_no_verdict_whatever_the_starts_and_rules() {
    const RULES: [&str; 5] = ["is_modest", "is_served", "someone_is_full", "is_kept", "moves"];
    let (mut refused, mut seen) = (0, HashSet::new());
    for seed in 0..120 {
        let holders = (0..3).filter(|&node| node == seed % 3 || pick(seed, 2) == 0);
        let served: Map<_, _> = (0..3).map(|node| (Node(node), 0)).collect();
        let start = |node: u64| Relay { seed, holder: Node(node as u8), served: served.clone() };
        let checker = Checker::from_states(holders.map(start));
        let (full, reduced) = (checker.clone().run(), checker.symmetry().run());
        if reduced.to_string().contains("The model is not symmetric") {
            assert!(["modest", "full"].iter().any(|rule| start(0).coin(rule, 4)), "{reduced}");
            refused += 1;
            continue;
        }
        for rule in RULES {
            assert_eq!(reduced.verdict_of(rule), full.verdict_of(rule), "{full}\n{reduced}");
            seen.insert(format!("{rule} {:?}", full.verdict_of(rule)));
        }
    }
    assert!(refused > 0 && seen.contains("is_served Invalid") && seen.len() >= 9, "{seen:?}");
}
