//! The build script. It writes a copy of the service with each fault, so that `src` has none.

use std::fmt::Write;
use std::{env, fs, path::Path};

/// A fault's name, and the text that it replaces.
const PATCHES: [(&str, &[(&str, &str)]); 5] = [
    (
        "race",
        &[(
            "order.is_paid = true;",
            "drop(orders);
            let mut orders = self.orders.lock().await;
            orders.get_mut(&id).unwrap().is_paid = true;",
        )],
    ),
    ("new_id", &[("order.key == key)", "order.key == key && order.is_paid)")]),
    (
        "two_workers",
        &[("job.lease.is_none())", "job.lease.as_ref().is_none_or(|it| it.worker != worker))")],
    ),
    ("locks_twice", &[(r#"info!(order = %id, "order paid");"#, "let _all = self.orders().await;")]),
    (
        "key_left_locked",
        &[
            (
                "let order = self.order_for",
                "let guard = std::mem::ManuallyDrop::new(_guard);
            let order = self.order_for",
            ),
            (
                "charged.map_err",
                "drop(std::mem::ManuallyDrop::into_inner(guard));
            charged.map_err",
            ),
        ],
    ),
];

fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut code = String::new();
    for module in ["bank", "keys", "queue", "service"] {
        let text = fs::read_to_string(format!("src/{module}.rs")).unwrap();
        writeln!(code, "pub mod {module} {{\n{text}}}").unwrap();
    }
    for (fault, patches) in PATCHES {
        let copy = patches.iter().fold(code.clone(), |code, (old, new)| {
            assert_eq!(code.matches(old).count(), 1, "`{fault}` needs `{old}` once in src");
            code.replace(old, new)
        });
        fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join(format!("{fault}.rs")), copy)
            .unwrap();
    }
}
