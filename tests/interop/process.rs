//! What a check of schedules leaves outside its process.

use crate::child::output_of;
use crate::support::assert_says;
use model_core::prelude::*;
use model_core::threads::Linearizability;

#[model]
struct Noisy(bool);

#[model]
impl Noisy {
    #[action]
    fn fail(&mut self) {
        let neighbour = std::thread::spawn(|| panic!("from a neighbour"));
        assert!(neighbour.join().is_ok(), "from the model");
    }
}

#[test]
fn a_check_of_schedules_leaves_a_receipt_for_cargo_model_verify() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("MODEL_RECEIPTS_DIR", folder.path().to_str().unwrap())];
    let check = || {
        let check = Linearizability::new(Noisy(false));
        drop(check.run(|_| (), |(), _| NoisyOutput::Fail));
    };
    let Some(output) = output_of(None, &variables, check) else { return };
    let receipt = folder.path().read_dir().unwrap().next().expect(&output).unwrap().path();
    let receipt = std::fs::read_to_string(receipt).unwrap();
    assert_says(&receipt, &["\"name\":\"linearizable\"", "\"verdict\":\"invalid\"", "process.rs:"]);
}
