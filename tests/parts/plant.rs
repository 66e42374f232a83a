//! What reports, replays and mutation say of parts.

use super::assert_says;
use model_core::prelude::*;

#[model]
#[derive(Default)]
pub struct Level {
    pub litres: u8,
}

#[model]
impl Level {
    #[action]
    fn rise(&mut self) {
        self.litres += 1;
    }

    #[action]
    fn fall(&mut self) {
        require!(self.litres > 0);
        self.litres -= 1;
    }
}

#[model]
#[derive(Default)]
pub struct Tank {
    pub litres: u8,
}

#[model]
impl Tank {
    /// it loses {t} litre
    #[action(t in 1..2)]
    fn leak(&mut self, t: u8) -> u8 {
        require!(self.litres >= t);
        if !bug!("stuck") {
            self.litres -= t;
        }
        self.litres
    }

    #[action]
    fn burst(&mut self) {
        require!(self.litres > 9);
    }

    /// It never overflows
    #[invariant]
    fn fits(&self) -> bool {
        self.litres <= 2
    }

    /// By itself it only empties
    #[step(broken_by = "stuck")]
    fn empties(&self, next: &Self) -> bool {
        next.litres < self.litres
    }

    #[refines(initial = [Level::default()], broken_by = "flood")]
    fn level(&self) -> Level {
        Level { litres: self.litres }
    }

    #[terminal]
    fn is_idle(&self) -> bool {
        true
    }
}

#[model]
#[derive(Default)]
pub struct Plant {
    #[constant]
    pub limit: u8,
    #[constant]
    pub litres_a_pour: u8,
    pub tanks: [Tank; 2],
    spares: Vec<Tank>,
}

#[model]
impl Plant {
    pub fn new(limit: u8, litres_a_pour: u8) -> Self {
        Self { limit, litres_a_pour, ..Self::default() }
    }

    /// tank {t}
    #[part(t in 0..2)]
    fn tank(&self, t: usize) -> &Tank {
        &self.tanks[t]
    }

    #[action(t in 0..2)]
    fn pour(&mut self, t: usize) {
        require!(self.tanks[t].litres < self.limit);
        self.tanks[t].litres += if bug!("flood") { 2 } else { self.litres_a_pour };
    }

    /// Both tanks can be emptied
    #[always_reachable]
    fn can_run_dry(&self) -> bool {
        self.tanks.iter().all(|tank| tank.litres == 0)
    }
}

#[test]
fn its_step_rules_judge_only_its_own_actions_which_need_never_be_enabled() {
    let report = verify(Plant::new(2, 1));
    assert_says(&report, &["tank.burst 0", "tank t: By itself it only empties (for every t)"]);
    assert!(!report.to_string().contains("fairness"), "{report}");
}

#[test]
fn its_terminals_excuse_no_deadlock() {
    assert_says(
        &Checker::new(Plant::new(0, 1)).run(),
        &["Deadlock", "tank(0).leak(1), tank(1).leak(1): require!(self.litres >= t)"],
    );
}

#[test]
fn a_broken_rule_names_its_part_and_a_refinement_sees_every_change() {
    let report = Checker::new(Plant::new(2, 3)).run();
    assert_says(&report, &["BROKEN tank 0: It never overflows", "tank.fits, tests/parts/plant.rs"]);
    assert_eq!(report.assert_breaks("tank.level").len(), 1);
    assert_says(&report, &["after: Level { litres: 3 }"]);
}

#[test]
fn a_model_that_is_a_field_and_no_part_is_named() {
    let check = Checker::new(Plant::new(1, 1));
    for report in [check.clone().run().to_string(), check.mutate().to_string()] {
        let note = "not checked: the actions and rules of Tank, since `spares` is no #[part]";
        assert!(report.lines().filter(|it| it.starts_with("not checked")).eq([note]), "{report}");
    }
}

#[test]
fn a_step_is_written_and_replayed_as_a_path() {
    let trace = replay(Plant::new(2, 1), &["pour(1)", " tank( 1 ) . leak(1)"]).unwrap();
    assert_eq!(trace.actions().last().unwrap().to_string(), "tank(1).leak(1)");
    assert_says(&trace, &["tank 1: it loses 1 litre returns 0;"]);
    let itf: serde_json::Value = serde_json::from_str(&trace.itf()).unwrap();
    let last = &itf["states"][2];
    assert_eq!(last["mbt::actionTaken"], "tank.leak");
    assert_eq!(last["mbt::nondetPicks"]["tank.t"]["value"]["#bigint"], "1");

    let error = |step| replay(Plant::new(2, 1), &[step]).unwrap_err().to_string();
    assert_says(&error("tank(0).burst()"), &["it requires `self.litres > 9`"]);
    for wrong in ["tank(2).leak(1)", "tank.leak(0, 1)", "tank(0)", "tank(0).leak(1", ")tank(("] {
        assert_says(&error(wrong), &["is not enabled. Enabled there: pour(0), pour(1)"]);
    }
}

#[test]
fn its_code_is_mutated() {
    let report = Checker::new(Plant::new(2, 1)).mutate();
    report.assert_holds();
    assert_eq!(
        report.variants_breaking("tank.empties"),
        [
            "Tank::burst: require!(self.litres > 9) dropped",
            "Tank::leak: if !bug!(\"stuck\") negated",
            "Tank::leak: self.litres -= t shifted to +=",
            "bug!(\"stuck\")",
            "pour: require!(self.tanks[t].litres < self.limit) dropped",
            "tank.leak: change to tanks undone",
        ]
    );
    assert!(report.variants_breaking("can_run_dry").contains(&"tank.leak: disabled"));
}

#[test]
fn what_can_no_longer_be_reached_is_said() {
    let report = Checker::new(model_core::WithBug::new(Plant::new(1, 1), "stuck")).run();
    assert_eq!(report.assert_breaks("can_run_dry").len(), 1);
    assert_says(&report, &["bug! = \"stuck\"", "From here on, no run makes it true."]);
}

#[test]
fn pictures_have_its_steps_guards_and_rules() {
    let graph = Checker::new(Plant::new(2, 3)).graph();
    assert_says(&graph.dot(), &["tank 1: it loses 1 litre", "It never overflows"]);
    assert_says(&graph.html(), &["tank(1).leak(1)", "tank.fits", "tests/parts/plant.rs:37"]);
}
