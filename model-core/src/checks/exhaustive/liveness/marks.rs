//! Evaluates a liveness rule: its instances in the initial states, and each instance in all states.

use super::graph::{FairGraph, Undecided};
use super::moves::ModelMoves;
use super::region::Reach;
use crate::model::cases::{Instance, Instances};
use crate::model::description::{Check, Description};
use crate::model::{Model, panics};
use crate::state::memory::Held;

/// The initial states that an instance applies to. `None` stands for all.
pub(super) type Roots = Option<Vec<u32>>;

pub(super) fn instances<M: Model>(
    description: &Description<M>,
    rule: usize,
    graph: &mut FairGraph<ModelMoves<'_, M>>,
) -> Result<(Instances<M>, Vec<Roots>), Undecided> {
    let Check::Liveness(add_instances) = &description.checks[rule] else {
        unreachable!("the rule is of liveness")
    };
    let has_parameters = !description.info.rules[rule].label.parameters.is_empty();
    let asked = if has_parameters { graph.moves.space.roots.len() as u32 } else { 1 };
    let mut instances = Instances::new();
    let mut roots: Vec<Vec<u32>> = Vec::new();
    let (mut ending, mut held) = (Ok(()), Held::default());
    visit_states(graph, rule, asked, |number, state| {
        add_instances(state, &mut instances);
        ending = ending.and(instances.interrupt.ending());
        roots.resize(instances.all.len(), Vec::new());
        for case in instances.added.drain(..) {
            if roots[case].last() != Some(&number) {
                roots[case].push(number);
                held.add(size_of::<u32>() as u64);
            }
        }
    })?;
    ending.map_err(|limit| Undecided::Limit(limit.into()))?;
    let roots = roots.into_iter().map(|roots| (roots.len() < asked as usize).then_some(roots));
    Ok((instances, roots.collect()))
}

/// Where one instance's goal is true, and its `after`. States out of its reach ask nothing of it.
pub(super) struct Marks {
    pub is_goal: Vec<bool>,
    pub is_premise: Option<Vec<bool>>,
}

impl Marks {
    pub fn of<M: Model>(
        instance: &Instance<M>,
        rule: usize,
        reach: &Reach,
        graph: &mut FairGraph<ModelMoves<'_, M>>,
    ) -> Result<Self, Undecided> {
        let (mut is_goal, mut is_premise) = (Vec::with_capacity(graph.len()), Vec::new());
        visit_states(graph, rule, graph.len() as u32, |number, state| {
            // Elsewhere the arguments may make no sense, as an index past another run's constant.
            let applies = reach.contains(number);
            is_goal.push(!applies || (instance.goal)(state));
            if let Some(after) = &instance.after {
                is_premise.push(applies && after(state));
            }
        })?;
        Ok(Self { is_goal, is_premise: instance.after.as_ref().map(|_| is_premise) })
    }
}

/// Runs the code of `rule` on the first `count` states.
fn visit_states<M: Model>(
    graph: &mut FairGraph<ModelMoves<'_, M>>,
    rule: usize,
    count: u32,
    mut visit: impl FnMut(u32, &M),
) -> Result<(), Undecided> {
    let mut reader = graph.moves.space.reader();
    for number in 0..count {
        graph.check_limits()?;
        let state = reader.next(graph.moves.space);
        panics::catch(|| visit(number, state)).map_err(|panic| Undecided::Panic {
            rule,
            state: number,
            panic,
        })?;
    }
    Ok(())
}
