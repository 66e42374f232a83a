//! Tests the translation against rustc: Lean evaluates each translated function on edge values and
//! seeded samples, and must give what the real function gives, panics included.

use super::lean::process::Lean;
use super::plumbing::{Constant, Function, Provable, Subset};
use crate::checks::proof::lean::evaluate::Translation;
use crate::checks::proof::lean::script::HEADER;
use crate::checks::proof::lean::subset::Type;
use crate::model::panics;
use crate::report::words::list;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::collections::HashMap;

mod language;
mod operations;

const SAMPLES: usize = 150;

struct Case {
    name: String,
    function: Function,
    parameters: Type,
    result: Type,
    real: Box<dyn Fn(&Constant) -> Constant>,
}

impl Case {
    fn new<P: Provable, A: Subset + 'static, B: Subset + 'static, R: Subset + 'static>(
        name: &str,
        real: fn(A, B) -> R,
    ) -> Self {
        Self {
            name: format!("{name} on {}", std::any::type_name::<(A, B)>()),
            function: P::function(),
            parameters: <(A, B)>::ty(),
            result: R::ty(),
            real: Box::new(move |arguments| {
                let (a, b) = Subset::from_constant(arguments);
                real(a, b).to_constant()
            }),
        }
    }
}

/// `cases![(a: u8, b: u8) -> u8 { a + b, a - b }]` makes a `#[provable]` function of each body.
macro_rules! cases {
    ($($parameters:tt -> $result:ty { $($body:expr),* $(,)? })*) => {
        Vec::from([$($({
            #[crate::provable(crate = crate)]
            #[allow(unused, clippy::all, arithmetic_overflow, unconditional_panic)]
            fn case $parameters -> $result { $body }
            super::Case::new::<case, _, _, _>(stringify!($body), case)
        },)*)*])
    };
}
use cases;

/// The edge values of each integer, `bool` and `Option` in the type.
fn edges(ty: &Type) -> Vec<Vec<u128>> {
    match ty {
        Type::Bool => vec![vec![0, 1]],
        Type::Int(int) => {
            let (width, half) = (u128::from(int.width), 1 << (int.width - 1));
            let near_zero = [0, 1, 2, 3, 7, 8, width - 1, width, 63, 64, 127, 128, 256];
            let others = [half - 1, half, half + 1, 1 << (width / 2), !0, !1, !2];
            let mut edges: Vec<_> =
                near_zero.into_iter().chain(others).map(|n| int.truncate(n)).collect();
            edges.sort_unstable();
            edges.dedup();
            vec![edges]
        }
        Type::Tuple(types) => types.iter().flat_map(edges).collect(),
        Type::Option(ty) => [edges(&Type::Bool), edges(ty)].concat(),
    }
}

/// Every combination of edge values, and then samples of every magnitude and both signs.
fn inputs(ty: &Type) -> Vec<Vec<u128>> {
    let edges = edges(ty);
    let mut inputs = edges.iter().fold(vec![Vec::new()], |inputs, values| {
        let extended = inputs
            .iter()
            .flat_map(|input| values.iter().map(move |&n| [&input[..], &[n]].concat()));
        extended.collect()
    });
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[8; 32]);
    for _ in 0..SAMPLES {
        let sample = edges.iter().map(|values| {
            let mask = values[values.len() - 1];
            let bits = (u128::from(random.next_u64()) << 64 | u128::from(random.next_u64())) & mask;
            let bits = bits >> (random.next_u32() % mask.count_ones());
            if random.next_u32().is_multiple_of(2) { bits } else { !bits & mask }
        });
        inputs.push(sample.collect());
    }
    inputs
}

/// For each case, Lean prints a line for each input: `panic`, or the result's numbers.
fn script(cases: &[Case]) -> String {
    let mut script = format!(
        r#"{HEADER}
def parse (text : String) : List (List Nat) :=
  (text.splitOn ";").map fun input => (input.splitOn ", ").map String.toNat!
def run (inputs : List (List Nat)) (f : List Nat → Option (List Nat)) : IO Unit :=
  IO.println <| "\n".intercalate <| inputs.map fun xs => ((f xs).map toString).getD "panic"
"#
    );
    let mut tables = HashMap::new();
    for case in cases {
        let next = tables.len();
        let table = *tables.entry(format!("{:?}", case.parameters)).or_insert_with(|| {
            let rows: Vec<_> = inputs(&case.parameters).iter().map(list).collect();
            script += &format!("def inputs{next} := parse \"{}\"\n", rows.join(";"));
            next
        });
        let function = Translation::of(&case.function).unwrap().function_of_numbers(&case.result);
        script += &format!("#eval run inputs{table} ({function})\n");
    }
    script
}

fn assert_agreement(cases: &[Case]) {
    let output = Lean::from_env().run(script(cases), || ()).unwrap();
    assert_eq!(
        output.stdout.lines().count(),
        cases.len(),
        "{:.2000}",
        output.stderr + &output.stdout
    );
    let mut disagreements = Vec::new();
    for (case, message) in cases.iter().zip(output.stdout.lines()) {
        let message: serde_json::Value = serde_json::from_str(message).unwrap();
        let (inputs, results) = (inputs(&case.parameters), message["data"].as_str().unwrap());
        assert_eq!(results.lines().count(), inputs.len(), "{}: {results}", case.name);
        disagreements.extend(inputs.into_iter().zip(results.lines()).find_map(
            |(input, result)| {
                let arguments = case.parameters.read(&mut input.into_iter());
                let by_rust = panics::catch(|| (case.real)(&arguments))
                    .map_or("panic".to_owned(), |value| value.to_string());
                let by_lean = result.strip_prefix('[').map_or(result.to_owned(), |numbers| {
                    let numbers = numbers.trim_end_matches(']').split(", ");
                    case.result.read(&mut numbers.map(|n| n.parse().unwrap())).to_string()
                });
                (by_rust != by_lean).then(|| {
                    format!("{} at {arguments}: Rust {by_rust}, Lean {by_lean}", case.name)
                })
            },
        ));
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}
