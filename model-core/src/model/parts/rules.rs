//! A part's rules, asked of the outer model.

use super::{Declaration, HasPart, Part};
use crate::model::cases::{Probe, into_arguments, within};
use crate::model::description::Check;
use crate::model::info::{ModelInfo, RuleInfo, RuleKind};
use crate::model::interrupt::{Interrupt, Interrupted};
use crate::model::refinement::{Image, Mismatch, Refinement};
use crate::model::steps::{GO_ON, stop_if};
use crate::model::{Flow, Model};
use crate::state::State;
use std::marker::PhantomData;
use std::sync::Arc;

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State> Part<N, M, P, K> {
    pub(super) fn check(part: &Declaration, rule: &RuleInfo, check: Check<P>) -> Check<M> {
        let (kind, is_plain) = (rule.kind, rule.label.parameters.is_empty());
        match check {
            Check::State(holds) if part.label.parameters.is_empty() => {
                Check::State(Box::new(move |state, probe| {
                    let mut is_true = false;
                    let _ = state.each_key(probe, |probe, key| {
                        is_true = holds(state.part(key), probe);
                        GO_ON
                    });
                    is_true
                }))
            }
            // As a rule with parameters does, it notes each case, and is never met for good.
            Check::State(holds) if kind == RuleKind::Reachable => {
                Check::State(Box::new(move |state, probe| {
                    let _ = state.each_key(probe, |probe, key| {
                        let part = state.part(key.duplicate());
                        if is_plain {
                            let is_true = holds(part, probe);
                            probe.had_value = true;
                            probe.witness(key, is_true);
                        } else {
                            let key = probe.representative(key);
                            within(probe, &key, |probe| holds(part, probe));
                        }
                        GO_ON
                    });
                    false
                }))
            }
            Check::State(holds) => Check::State(Box::new(move |state, probe| {
                let check = |probe: &mut Probe, key: K| {
                    probe.had_value |= is_plain;
                    if holds(state.part(key.duplicate()), probe) {
                        return GO_ON;
                    } else if kind == RuleKind::Invariant {
                        note_failure(probe, &key, is_plain);
                    }
                    Flow::Break(())
                };
                matches!(state.each_key(probe, check), Flow::Continue(()))
            })),
            Check::Step(holds) => {
                // It need never judge a step, so a key is enough, also of a part around its own.
                let keys: usize = rule.label.parts.iter().sum();
                let has_only_keys = rule.label.parameters.len() == keys;
                Check::Step(Box::new(move |state, next, action, output, probe| {
                    if has_only_keys && !probe.had_value {
                        probe.had_value = state.each_key(probe, |_, _| Flow::Break(())).is_break();
                    }
                    let (Some((key, action)), Some(output)) =
                        (M::own_action(action), M::own_output(output))
                    else {
                        return true;
                    };
                    let (before, after) = (state.part(key.duplicate()), next.part(key.duplicate()));
                    let is_true = holds(before, after, action, output, probe);
                    if !is_true {
                        note_failure(probe, &key, is_plain);
                    }
                    is_true
                }))
            }
            Check::Refinement(inner) => {
                Check::Refinement(Box::new(OfPart::<N, P, K>(inner, PhantomData)))
            }
            Check::Liveness(add) => Check::Liveness(Box::new(move |state, instances| {
                let _ = state.each_key(instances, |instances, key| {
                    let (part, own) = (state.part(key.clone()), key.clone());
                    within(instances, &key, |instances| {
                        instances.through(move |it| it.part(own.clone()), |all| add(part, all));
                    });
                    GO_ON
                });
            })),
            Check::Fairness(group) => Check::Fairness(Box::new(move |state, action, cases| {
                let (key, action) = M::own_action(action)?;
                within(cases, &key, |cases| group(state.part(key.clone()), action, cases))
            })),
            Check::View(_) => unreachable!("a view does not join"),
        }
    }
}

/// Puts the key before the arguments of the part's rule, which has none if it `is_plain`.
#[cold]
fn note_failure(probe: &mut Probe, key: &impl State, is_plain: bool) {
    if is_plain {
        probe.failed_with.clear();
    }
    probe.failed_with.splice(..0, into_arguments(key.to_value()));
}

/// Whichever action changes a part, the change must be a step of the part's abstract model.
struct OfPart<const N: usize, P, K>(Box<dyn Refinement<P>>, PhantomData<K>);

impl<const N: usize, P: Model, K: State> OfPart<N, P, K> {
    /// The worst image of any part, and the key of a forbidden one. A new part is an initial state.
    fn judge<M: HasPart<N, P, K>>(
        &self,
        before: Option<&M>,
        after: &M,
    ) -> Result<(Image, Option<K>), Interrupted> {
        let (mut worst, mut interrupt) = (Ok((Image::Unchanged, None)), Interrupt::default());
        let _ = after.each_key(&mut interrupt, |_, key| {
            let part = after.part(key.clone());
            let image = Self::earlier(before, &key).and_then(|earlier| match earlier {
                Some(earlier) if earlier.same(part) => Ok(Image::Unchanged),
                Some(earlier) => self.0.image_of_step(earlier, part),
                None if self.0.may_start(part)? => Ok(Image::Unchanged),
                None => Ok(Image::Forbidden),
            });
            if image != Ok(Image::Unchanged) {
                worst = image.map(|image| (image, (image == Image::Forbidden).then_some(key)));
            }
            stop_if(!matches!(worst, Ok((_, None))))
        });
        interrupt.ending().and(worst)
    }

    fn earlier<'a, M: HasPart<N, P, K>>(
        before: Option<&'a M>,
        key: &K,
    ) -> Result<Option<&'a P>, Interrupted> {
        let (Some(before), mut interrupt) = (before, Interrupt::default()) else { return Ok(None) };
        let flow = before.each_key(&mut interrupt, |_, other| stop_if(other.same(key)));
        interrupt.ending().map(|()| flow.is_break().then(|| before.part(key.clone())))
    }
}

impl<const N: usize, M: HasPart<N, P, K>, P: Model, K: State> Refinement<M> for OfPart<N, P, K> {
    fn abstract_model(&self) -> Arc<ModelInfo> {
        self.0.abstract_model()
    }

    fn may_start(&self, state: &M) -> Result<bool, Interrupted> {
        Ok(self.judge(None, state)?.0 != Image::Forbidden)
    }

    fn image_of_step(&self, state: &M, next: &M) -> Result<Image, Interrupted> {
        Ok(self.judge(Some(state), next)?.0)
    }

    fn explain(&self, before: Option<&M>, after: &M) -> Mismatch {
        let culprit = self.judge(before, after).ok().and_then(|(_, key)| {
            Some((Self::earlier(before, key.as_ref()?).ok()?, after.part(key?)))
        });
        match culprit {
            Some((before, after)) => self.0.explain(before, after),
            // A limit came first, so only the whole states can be shown.
            None => Mismatch {
                before: before.map(M::to_value),
                after: after.to_value(),
                allowed: Vec::new(),
                others: 0,
                sampled: None,
            },
        }
    }
}
