//! A model with nested parts against the same written as one model, on seeded random tables.

use model_core::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

fn pick(key: impl Hash, bound: u64) -> u8 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    (hasher.finish() % bound) as u8
}

/// What a cell does, for each of its three values.
#[model]
#[derive(Copy)]
struct Cell {
    #[constant]
    seed: u32,
    value: u8,
}

impl Cell {
    /// False about once in `odds`.
    fn table(&self, name: &str, argument: u8, odds: u64) -> bool {
        pick((self.seed, name, self.value, argument), odds) != 0
    }

    /// A cell is sometimes stuck altogether, so that some grids deadlock.
    fn may(&self, name: &str, argument: u8, odds: u64) -> bool {
        self.table("free", 0, 4) && self.table(name, argument, odds)
    }

    fn advance(&mut self, name: &str, argument: u8) {
        assert!(self.table("panic", argument, 150));
        self.value = pick((self.seed, name, self.value, argument, "to"), 3);
    }
}

#[model]
impl Cell {
    #[action(k in 0..2)]
    fn turn(&mut self, k: u8) {
        require!(self.may("turn", k, 3));
        self.advance("turn", k);
    }

    #[action(fair = strong)]
    fn jump(&mut self) -> u8 {
        require!(self.may("jump", 0, 4));
        self.advance("jump", 0);
        self.value
    }

    #[invariant(k in 0..2, when = self.value != k)]
    fn safe(&self, k: u8) -> bool {
        self.table("safe", k, 12)
    }

    #[step]
    fn smooth(&self, next: &Self, action: &CellAction, output: &CellOutput) -> bool {
        self.table("smooth", next.value + u8::from(*action == CellAction::Jump), 15)
            && *output != CellOutput::Jump(next.value + 1)
    }

    #[reachable]
    fn met(&self) -> bool {
        self.table("met", 0, 2)
    }

    #[reachable(k in 0..2)]
    fn met_with(&self, k: u8) -> bool {
        self.table("met_with", k, 3)
    }

    #[eventually(k in 0..2, after = self.value == k)]
    fn ends(&self, k: u8) -> bool {
        self.table("ends", k, 6)
    }

    #[always_reachable]
    fn recovers(&self) -> bool {
        self.table("recovers", 0, 2)
    }

    #[fairness(weak)]
    fn turning(&self, action: &CellAction) -> Option<bool> {
        matches!(action, CellAction::Turn { .. }).then_some(self.value == 0)
    }

    #[bound]
    fn inside(&self) -> bool {
        self.value == 0 || self.table("inside", 0, 8)
    }

    #[terminal]
    fn is_done(&self) -> bool {
        true
    }
}

#[model]
struct Row {
    cells: Vec<Cell>,
}

#[model]
impl Row {
    #[part(c in 0..self.cells.len())]
    fn cell(&self, c: usize) -> &Cell {
        &self.cells[c]
    }
}

#[model]
struct Grid {
    rows: Map<bool, Row>,
    is_reset: bool,
}

#[model]
impl Grid {
    #[part]
    fn row(&self, r: bool) -> &Row {
        &self.rows[&r]
    }

    #[action]
    fn reset(&mut self) {
        require!(!self.is_reset);
        self.is_reset = true;
        self.rows.get_mut(&true).unwrap().cells[0].value = 0;
    }
}

#[model]
struct Flat {
    rows: Map<bool, Row>,
    is_reset: bool,
}

#[model]
impl Flat {
    fn cells(&self, r: bool) -> std::ops::Range<usize> {
        0..self.rows[&r].cells.len()
    }

    fn at(&self, r: bool, c: usize) -> &Cell {
        &self.rows[&r].cells[c]
    }

    #[action]
    fn reset(&mut self) {
        require!(!self.is_reset);
        self.is_reset = true;
        self.rows.get_mut(&true).unwrap().cells[0].value = 0;
    }

    #[action(c in self.cells(r), k in 0..2)]
    fn turn(&mut self, r: bool, c: usize, k: u8) {
        require!(self.at(r, c).may("turn", k, 3));
        self.rows.get_mut(&r).unwrap().cells[c].turn(k);
    }

    #[action(c in self.cells(r), fair = strong)]
    fn jump(&mut self, r: bool, c: usize) -> u8 {
        require!(self.at(r, c).may("jump", 0, 4));
        self.rows.get_mut(&r).unwrap().cells[c].jump()
    }

    #[invariant(c in self.cells(r), k in 0..2, when = self.at(r, c).value != k)]
    fn safe(&self, r: bool, c: usize, k: u8) -> bool {
        self.at(r, c).safe(k)
    }

    #[step]
    fn smooth(&self, next: &Self, action: &FlatAction) -> bool {
        let (r, c, extra) = match *action {
            FlatAction::Reset => return true,
            FlatAction::Turn { r, c, .. } => (r, c, 0),
            FlatAction::Jump { r, c } => (r, c, 1),
        };
        self.at(r, c).table("smooth", next.at(r, c).value + extra, 15)
    }

    #[reachable(c in self.cells(r))]
    fn met(&self, r: bool, c: usize) -> bool {
        self.at(r, c).met()
    }

    #[reachable(c in self.cells(r), k in 0..2)]
    fn met_with(&self, r: bool, c: usize, k: u8) -> bool {
        self.at(r, c).met_with(k)
    }

    #[eventually(c in self.cells(r), k in 0..2, after = self.at(r, c).value == k)]
    fn ends(&self, r: bool, c: usize, k: u8) -> bool {
        self.at(r, c).ends(k)
    }

    #[always_reachable(c in self.cells(r))]
    fn recovers(&self, r: bool, c: usize) -> bool {
        self.at(r, c).recovers()
    }

    #[fairness(weak)]
    fn turning(&self, action: &FlatAction) -> Option<(bool, usize, bool)> {
        let FlatAction::Turn { r, c, .. } = *action else { return None };
        Some((r, c, self.at(r, c).value == 0))
    }

    #[bound(c in self.cells(r))]
    fn inside(&self, r: bool, c: usize) -> bool {
        self.at(r, c).inside()
    }
}

fn twins(seed: u32) -> (Grid, Flat) {
    let cell = |number| Cell { seed: 3 * seed + number, value: 0 };
    let rows =
        [(false, Row { cells: vec![cell(0)] }), (true, Row { cells: vec![cell(1), cell(2)] })];
    let rows = Map::from_iter(rows);
    (Grid { rows: rows.clone(), is_reset: false }, Flat { rows, is_reset: false })
}

fn flattened(action: &GridAction) -> FlatAction {
    match *action {
        GridAction::Reset => FlatAction::Reset,
        GridAction::Row { r, action: RowAction::Cell { c, ref action } } => match *action {
            CellAction::Turn { k } => FlatAction::Turn { r, c, k },
            CellAction::Jump => FlatAction::Jump { r, c },
        },
    }
}

type Point = (Vec<u8>, bool);

fn point(rows: &Map<bool, Row>, is_reset: bool) -> Point {
    (rows.values().flat_map(|row| &row.cells).map(|cell| cell.value).collect(), is_reset)
}

/// Each state within the bounds, with its depth, its cells, and the states that it leads to.
type Edges = BTreeMap<Point, (usize, Vec<Cell>, Vec<Point>)>;

/// Walks the twins side by side, and sees that they take the same steps in the same order.
fn common_graph(grid: Grid, flat: Flat) -> Edges {
    let (mut graph, mut level) = (Edges::new(), vec![(grid, flat)]);
    for depth in 0.. {
        for (grid, flat) in std::mem::take(&mut level) {
            let cells: Vec<_> = grid.rows.values().flat_map(|row| row.cells.clone()).collect();
            let here = point(&grid.rows, grid.is_reset);
            if graph.contains_key(&here) || !cells.iter().all(Cell::inside) {
                continue;
            }
            let (actions, mut targets) = (grid.actions(), Vec::new());
            assert_eq!(Vec::from_iter(actions.iter().map(flattened)), flat.actions());
            for action in actions {
                let (mut grid, mut flat) = (grid.clone(), flat.clone());
                grid.apply(&action);
                flat.apply(&flattened(&action));
                targets.push(point(&grid.rows, grid.is_reset));
                assert_eq!(targets.last(), Some(&point(&flat.rows, flat.is_reset)));
                level.push((grid, flat));
            }
            graph.insert(here, (depth, cells, targets));
        }
        if level.is_empty() {
            break;
        }
    }
    graph
}

/// The verdict of `recovers` and the length of its trace, straight from the definition.
fn recovery(graph: &Edges) -> (Verdict, Option<usize>) {
    let (mut shortest, mut is_cut) = (None::<usize>, false);
    for (start, (depth, ..)) in graph {
        let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(state) = pending.pop() {
            let targets = graph.get(state).into_iter().flat_map(|it| &it.2);
            pending.extend(targets.filter(|&it| seen.insert(it)));
        }
        let future: Vec<_> = seen.iter().filter_map(|it| graph.get(it)).collect();
        if (0..3).any(|cell| !future.iter().any(|it| it.1[cell].recovers())) {
            match future.len() < seen.len() {
                true => is_cut = true,
                false => shortest = Some(shortest.map_or(*depth, |it| it.min(*depth))),
            }
        }
    }
    match (shortest, is_cut) {
        (Some(_), _) => (Verdict::Broken, shortest),
        (None, true) => (Verdict::Invalid, None),
        (None, false) => (Verdict::Holds, None),
    }
}

#[test]
fn parts_give_the_graph_and_the_verdicts_of_their_flattened_twin() {
    const RULES: [&str; 6] = ["safe", "smooth", "met", "met_with", "ends", "recovers"];
    let mut seen = BTreeSet::new();
    for seed in 0..80 {
        let (grid, flat) = twins(seed);
        let ours = Checker::new(grid.clone()).run();
        let twin = Checker::new(flat.clone()).allow_unused("turn").allow_unused("jump").run();
        let context = format!("seed {seed}:\n{ours}\n{twin}");
        assert_eq!(
            (ours.verdict(), ours.states(), ours.transitions(), ours.depth()),
            (twin.verdict(), twin.states(), twin.transitions(), twin.depth()),
            "{context}"
        );
        let names = RULES.map(|rule| (format!("row.cell.{rule}"), rule));
        for (name, rule) in names.into_iter().chain(["deadlock", "panic"].map(|it| (it.into(), it)))
        {
            assert_eq!(ours.verdict_of(&name), twin.verdict_of(rule), "{rule}, {context}");
            let steps = ours.counterexample(&name).map(|it| it.actions().map(flattened).collect());
            let expected = twin.counterexample(rule).map(|it| it.actions().cloned().collect());
            assert_eq!(steps, expected as Option<Vec<_>>, "{rule}, {context}");
            seen.insert(format!("{rule} {}", twin.verdict_of(rule)));
        }
        if twin.verdict_of("panic") == Verdict::Holds {
            let graph = common_graph(grid, flat);
            let trace = twin.counterexample("recovers").map(Trace::len);
            assert_eq!((twin.verdict_of("recovers"), trace), recovery(&graph), "{context}");
            assert_eq!(graph.len() as u64, twin.states(), "{context}");
        }
    }
    let broken = ["safe", "smooth", "ends", "recovers", "deadlock", "panic"];
    let expected = RULES.iter().map(|rule| format!("{rule} holds"));
    let expected = expected.chain(broken.map(|rule| format!("{rule} broken")));
    for verdict in expected.chain(["met", "met_with", "recovers"].map(|it| format!("{it} invalid")))
    {
        assert!(seen.contains(&verdict), "no seed gives `{verdict}`");
    }
}

#[test]
fn a_trace_through_nested_parts_replays() {
    let reports = (0..).map(|seed| (seed, Checker::new(twins(seed).0).run()));
    let is_long = |report: &Report<Grid>| {
        report.counterexample("row.cell.safe").is_some_and(|it| it.len() > 1)
    };
    let (seed, report) = reports.take(80).find(|(_, report)| is_long(report)).unwrap();
    let trace = report.assert_breaks("row.cell.safe");
    let steps: Vec<_> = trace.actions().map(ToString::to_string).collect();
    assert!(steps.iter().any(|step| step.starts_with("row(") && step.contains(").cell(")));
    let steps: Vec<_> = steps.iter().map(String::as_str).collect();
    assert!(replay(twins(seed).0, &steps).unwrap().actions().eq(trace.actions()));
}
