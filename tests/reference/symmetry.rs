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
