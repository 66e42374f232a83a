use model_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[state(symmetric)]
struct Id(u8);

const IDS: [Id; 3] = [Id(0), Id(1), Id(2)];

#[model]
struct Voter {
    choice: Option<Id>,
}

#[model]
impl Voter {
    #[action]
    fn withdraw(&mut self) {
        self.choice = None;
    }

    #[reachable]
    fn votes(&self) -> bool {
        self.choice.is_some()
    }

    #[reachable(candidate in IDS)]
    fn votes_for(&self, candidate: Id) -> bool {
        self.choice == Some(candidate)
    }
}

#[model]
struct Poll {
    #[constant]
    may_choose_self: bool,
    voters: Map<Id, Voter>,
}

#[model]
impl Poll {
    fn new(may_choose_self: bool) -> Self {
        Self {
            may_choose_self,
            voters: IDS.map(|id| (id, Voter { choice: None })).into_iter().collect(),
        }
    }

    #[part(id in IDS)]
    fn voter(&self, id: Id) -> &Voter {
        &self.voters[&id]
    }

    #[action(id in IDS, candidate in IDS)]
    fn vote(&mut self, id: Id, candidate: Id) {
        require!(self.may_choose_self || id != candidate);
        self.voters.insert(id, Voter { choice: Some(candidate) });
    }
}

#[test]
fn parts_under_symmetric_ids_count_as_one() {
    let report = Checker::new(Poll::new(true)).symmetry().run();
    report.assert_holds();
    assert_eq!((report.states(), verify(Poll::new(true)).states()), (16, 64));
}

/// Renamed each by itself, a voter and a candidate are always the same id.
#[test]
fn a_parts_id_and_a_rules_id_are_not_renamed_apart() {
    let check = Checker::new(Poll::new(false)).symmetry();
    assert_eq!(check.clone().run().verdict_of("voter.votes_for"), Verdict::Invalid);
    // The orbits fit, and the full graph does not.
    let report = check.max_states(20).run();
    assert_eq!(report.verdict_of("voter.votes"), Verdict::Holds);
    assert_ne!(report.verdict_of("voter.votes_for"), Verdict::Holds);
}
