//! Liveness verdicts, against a check of every set of states that a run could end in.

use super::pick;
use model_core::prelude::*;
use std::collections::BTreeSet;

/// A set of nodes, as bits.
type Nodes = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, State, Finite)]
enum Kind {
    Unfair,
    Weak,
    Strong,
}

/// A fairness condition: an action's own, for one target, or a group's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Condition {
    Own(Kind, u8),
    Group(Kind, u64),
}

/// A random graph of up to seven nodes, with random fairness, goals and bounds.
#[model]
#[derive(Copy)]
struct Graph {
    #[constant]
    seed: u64,
    node: u8,
}

#[model]
impl Graph {
    fn size(&self) -> u8 {
        2 + pick(self.seed, 6) as u8
    }

    fn has_edge(&self, kind: Kind, to: u8) -> bool {
        pick((self.seed, self.node, kind, to), 100) < 5 + pick((self.seed, kind), 25)
    }

    fn group(&self, strength: Kind, action: &GraphAction) -> Option<u64> {
        let group = pick(
            (self.seed, self.node, strength, action.edge()),
            3 + pick((self.seed, strength, "groups"), 9),
        );
        (group < 2).then_some(group)
    }

    fn is_premise(&self) -> bool {
        pick((self.seed, self.node, "premise"), 2) == 0
    }

    fn is_goal(&self) -> bool {
        pick((self.seed, self.node, "goal"), 4) <= pick((self.seed, "goals"), 3)
    }

    #[action(to in 0..self.size())]
    fn unfair(&mut self, to: u8) {
        require!(self.has_edge(Kind::Unfair, to));
        self.node = to;
    }

    #[action(to in 0..self.size(), fair = weak)]
    fn weak(&mut self, to: u8) {
        require!(self.has_edge(Kind::Weak, to));
        self.node = to;
    }

    #[action(to in 0..self.size(), fair = strong)]
    fn strong(&mut self, to: u8) {
        require!(self.has_edge(Kind::Strong, to));
        self.node = to;
    }

    #[fairness(weak)]
    fn weak_group(&self, action: &GraphAction) -> Option<u64> {
        self.group(Kind::Weak, action)
    }

    #[fairness(strong)]
    fn strong_group(&self, action: &GraphAction) -> Option<u64> {
        self.group(Kind::Strong, action)
    }

    #[bound]
    fn is_inside(&self) -> bool {
        self.node < 2 || pick((self.seed, self.node, "bound"), 12) > 0
    }

    #[eventually]
    fn once(&self) -> bool {
        self.is_goal()
    }

    #[eventually(after = self.is_premise())]
    fn leads_to(&self) -> bool {
        self.is_goal()
    }

    #[always_eventually]
    fn recurs(&self) -> bool {
        self.is_goal()
    }

    #[eventually_always]
    fn settles(&self) -> bool {
        self.is_goal()
    }

    /// Each initial state has an instance of its own.
    #[always_eventually(start in [self.node])]
    fn comes_home(&self, start: u8) -> bool {
        self.node == start
    }
}

impl GraphAction {
    fn edge(&self) -> (Kind, u8) {
        match *self {
            Self::Unfair { to } => (Kind::Unfair, to),
            Self::Weak { to } => (Kind::Weak, to),
            Self::Strong { to } => (Kind::Strong, to),
        }
    }
}

fn has(nodes: Nodes, node: u8) -> bool {
    nodes >> node & 1 == 1
}

/// The graph, listed.
struct Listed {
    states: Vec<Graph>,
    /// For each node, the steps that change it: where to, and their conditions.
    moves: Vec<Vec<(u8, BTreeSet<Condition>)>>,
}

fn conditions(state: &Graph, action: &GraphAction) -> BTreeSet<Condition> {
    let (kind, to) = action.edge();
    let groups = [Kind::Weak, Kind::Strong]
        .map(|kind| state.group(kind, action).map(|group| Condition::Group(kind, group)));
    groups
        .into_iter()
        .flatten()
        .chain((kind != Kind::Unfair).then_some(Condition::Own(kind, to)))
        .collect()
}

impl Listed {
    fn new(seed: u64) -> Self {
        let states: Vec<_> =
            (0..Graph { seed, node: 0 }.size()).map(|node| Graph { seed, node }).collect();
        let moves = |state: &Graph| {
            let changes =
                state.actions().into_iter().filter(|action| action.edge().1 != state.node);
            changes.map(|action| (action.edge().1, conditions(state, &action))).collect()
        };
        Self { moves: states.iter().map(moves).collect(), states }
    }

    fn all(&self, test: impl Fn(&Graph) -> bool) -> Nodes {
        self.states
            .iter()
            .filter(|state| state.is_inside() && test(state))
            .map(|state| 1 << state.node)
            .sum()
    }

    fn members(&self, nodes: Nodes) -> impl Iterator<Item = u8> + Clone {
        (0..self.states.len() as u8).filter(move |&node| has(nodes, node))
    }

    /// The nodes that can be reached from `from` without leaving `within`.
    fn reach(&self, from: Nodes, within: Nodes) -> Nodes {
        let targets = self.members(from & within).flat_map(|node| &self.moves[usize::from(node)]);
        let more = targets.fold(from, |nodes, (to, _)| nodes | 1 << to) & within;
        if more == from { from } else { self.reach(more, within) }
    }

    /// Whether a run that visits exactly `nodes` forever, taking `taken`, is fair.
    fn is_fair(&self, nodes: Nodes, taken: &BTreeSet<Condition>) -> bool {
        let is_enabled = |node: u8, condition| {
            self.moves[usize::from(node)].iter().any(|(_, own)| own.contains(condition))
        };
        let mut enabled = self
            .members(nodes)
            .flat_map(|node| &self.moves[usize::from(node)])
            .flat_map(|(_, own)| own);
        enabled.all(|condition| {
            let is_weak = matches!(
                condition,
                Condition::Own(Kind::Weak, _) | Condition::Group(Kind::Weak, _)
            );
            taken.contains(condition)
                || is_weak && !self.members(nodes).all(|node| is_enabled(node, condition))
        })
    }

    /// Every set of nodes that some fair run visits, and only those, forever.
    fn fair_endings(&self) -> Vec<Nodes> {
        let is_ending = |&nodes: &Nodes| {
            let moves = self.members(nodes).flat_map(|node| &self.moves[usize::from(node)]);
            let taken =
                moves.filter(|(to, _)| has(nodes, *to)).flat_map(|(_, own)| own).copied().collect();
            self.members(nodes).all(|node| self.reach(1 << node, nodes) == nodes)
                && self.is_fair(nodes, &taken)
        };
        let inside = self.all(|_| true);
        (1..1 << self.states.len()).filter(|nodes| nodes & !inside == 0).filter(is_ending).collect()
    }

    /// Checks, without the checker, that a counterexample is a fair run that breaks the rule.
    fn assert_breaks(&self, rule: &str, trace: &Trace<Graph>) {
        let states: Vec<_> = trace.states().collect();
        for (pair, action) in states.windows(2).zip(trace.actions()) {
            assert!(
                pair[0].actions().contains(action)
                    && pair[1].node == action.edge().1
                    && pair[1].is_inside()
            );
        }
        let stem = trace.loop_start().expect("a liveness trace goes on forever");
        let cycle = &states[stem..];
        assert_eq!(cycle[0].node, trace.last_state().node);
        let moves = cycle
            .iter()
            .zip(trace.actions().skip(stem))
            .filter(|(state, action)| action.edge().1 != state.node);
        let taken = moves.flat_map(|(state, action)| conditions(state, action)).collect();
        assert!(self.is_fair(cycle.iter().fold(0, |nodes, state| nodes | 1 << state.node), &taken));
        let never_from =
            |step: usize| states[step.min(stem)..].iter().all(|state| !state.is_goal());
        assert!(match rule {
            "once" => never_from(0),
            "leads_to" =>
                (0..states.len()).any(|step| states[step].is_premise() && never_from(step)),
            "recurs" => never_from(stem),
            "settles" => cycle.iter().any(|state| !state.is_goal()),
            _ => cycle.iter().all(|state| state.node != states[0].node),
        });
    }
}

#[test]
fn verdicts_follow_the_definitions_and_every_loop_is_fair() {
    let mut seen = std::collections::HashMap::<_, u32>::new();
    for seed in 0..3000 {
        let graph = Listed::new(seed);
        let roots: Nodes = [1, 1, 3][pick((seed, "roots"), 3) as usize];
        let report =
            Checker::from_states(graph.members(roots).map(|node| Graph { seed, node })).run();
        if graph.members(roots).all(|node| graph.moves[usize::from(node)].is_empty()) {
            assert_ne!(report.verdict(), Verdict::Holds);
            continue;
        }
        let (inside, misses) = (graph.all(|_| true), graph.all(|state| !state.is_goal()));
        let (reachable, endings) = (graph.reach(roots, inside), graph.fair_endings());
        let ends_in = |nodes: Nodes| endings.iter().any(|ending| ending & !nodes == 0);
        let premises = reachable & graph.all(Graph::is_premise);
        let has_dead_end =
            graph.members(reachable).any(|node| !ends_in(graph.reach(1 << node, inside)));
        for (rule, is_broken) in [
            ("once", ends_in(graph.reach(roots, misses))),
            ("leads_to", ends_in(graph.reach(premises, misses))),
            ("recurs", ends_in(reachable & misses)),
            ("settles", endings.iter().any(|ending| ending & reachable & misses != 0)),
            (
                "comes_home",
                graph
                    .members(roots)
                    .any(|root| ends_in(graph.reach(1 << root, inside) & !(1 << root))),
            ),
        ] {
            let expected = match is_broken {
                true => Verdict::Broken,
                false if has_dead_end || rule == "leads_to" && premises == 0 => Verdict::Invalid,
                false => Verdict::Holds,
            };
            assert_eq!(report.verdict_of(rule), expected, "{rule}, seed {seed}\n{report}");
            if let Some(trace) = report.counterexample(rule) {
                graph.assert_breaks(rule, trace);
            }
            *seen.entry((rule, expected)).or_default() += 1;
        }
    }
    assert!(
        seen.len() == 15 && seen.values().all(|&times| times >= 10),
        "every verdict must be tried: {seen:?}"
    );
}
