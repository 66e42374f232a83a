//! What a report says of the models in a part's field that the part leaves out.

use super::plant::Tank;
use model_core::prelude::*;

#[model]
struct Yard {
    #[constant]
    in_use: usize,
    tanks: (u8, Vec<Tank>),
}

#[model]
impl Yard {
    #[part(t in 0..self.in_use)]
    fn tank(&self, t: usize) -> &Tank {
        &self.tanks.1[t]
    }

    #[part]
    fn first(&self) -> &Tank {
        &self.tanks.1[0]
    }
}

#[model]
struct Site {
    yards: Map<bool, Yard>,
}

#[model]
impl Site {
    #[part]
    fn yard(&self, y: bool) -> &Yard {
        &self.yards[&y]
    }
}

#[test]
fn those_outside_every_domain_are_counted_at_any_depth() {
    let notes = |in_use: [usize; 2]| {
        let yard = |in_use| Yard { in_use, tanks: (0, vec![Tank { litres: 1 }; 3]) };
        let yards = [false, true].into_iter().zip(in_use.map(yard)).collect();
        let report = Checker::new(Site { yards }).run().to_string();
        Vec::from_iter(report.lines().filter(|it| it.starts_with("not checked")).map(String::from))
    };
    assert_eq!(notes([3, 3]), [""; 0]);
    assert_eq!(
        notes([2, 0]),
        ["not checked at the start: 3 of 6 Tank in `yards.tanks.1`, which no #[part] names"]
    );
    // An index that is out of range is a panic, and tells nothing of the count.
    assert_eq!(notes([4, 0]), [""; 0]);
}
