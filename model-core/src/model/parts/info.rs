//! A part's actions and rules, as the outer model describes them.

use super::names::{CONSTANTS, COUNTS, LISTS, PAIRS, TEXTS};
use crate::model::Model;
use crate::model::code::{ALL_OF_IT, Code};
use crate::model::info::{ActionInfo, Label, ModelInfo, Reads, RuleInfo};
use crate::model::mutants::Site;
use std::any::TypeId;
use std::sync::Arc;

/// A `#[part]` method.
pub struct Declaration {
    pub label: Label,
    pub is_internal: bool,
    /// The fields on the way to its place.
    pub path: &'static [&'static str],
    /// Whether a domain or an index may read another field.
    pub reads_others: bool,
}

/// A part, at any depth.
#[derive(Clone, Debug)]
pub(crate) struct PartInfo {
    pub model: &'static str,
    pub ty: TypeId,
    /// Then its values cannot be told apart by their addresses.
    pub is_zero_sized: bool,
    pub path: Vec<&'static str>,
    pub sites: &'static [Site],
}

impl PartInfo {
    pub(super) fn of<P: Model>(part: &Declaration, info: &ModelInfo) -> Self {
        let (ty, path) = (TypeId::of::<P>(), part.path.to_vec());
        let is_zero_sized = size_of::<P>() == 0;
        Self { model: info.name, ty, is_zero_sized, path, sites: P::MUTATION_SITES }
    }
}

pub(super) fn join(
    outer: &mut Arc<ModelInfo>,
    part: &Declaration,
    inner: &ModelInfo,
    itself: PartInfo,
) {
    let outer = Arc::make_mut(outer);
    outer.actions.extend(inner.actions.iter().map(|action| ActionInfo {
        label: label(&part.label, &action.label),
        is_internal: action.is_internal || part.is_internal,
        ..*action
    }));
    let rules = inner.rules.iter().filter(|rule| rule.kind.joins());
    outer.rules.extend(rules.clone().map(|rule| RuleInfo {
        label: label(&part.label, &rule.label),
        reads: reads(part, rule.reads),
        ..*rule
    }));
    let own = *outer.code_of(part.label.name).expect("a part is a marked method");
    let labels = inner.actions.iter().map(|it| &it.label).chain(rules.map(|it| &it.label));
    outer.code.extend(labels.map(|label| code(&own, label.name, inner.code_of(label.name))));
    outer.parts.push(itself);
    let nested = |it: &PartInfo| PartInfo { path: [part.path, &it.path].concat(), ..*it };
    outer.parts.extend(inner.parts.iter().map(nested));
}

fn qualified(part: &str, name: &str) -> &'static str {
    TEXTS.keep(format!("{part}.{name}"))
}

fn label(part: &Label, inner: &Label) -> Label {
    let placeholder = |name: &str| format!("{{{name}}}");
    let (mut parameters, mut opening) = (Vec::new(), part.sentence.to_owned());
    for &written in part.parameters {
        let mut name = written;
        // A hand-written model declares no parameters, but its sentence may have them.
        while inner.parameters.contains(&name) || inner.sentence.contains(&placeholder(name)) {
            name = qualified(part.name, name);
        }
        opening = opening.replace(&placeholder(written), &placeholder(name));
        parameters.push(name);
    }
    let sentence = match opening.is_empty() || inner.sentence.is_empty() {
        true => inner.sentence,
        false => TEXTS.keep(format!("{opening}: {}", inner.sentence)),
    };
    Label {
        name: qualified(part.name, inner.name),
        sentence,
        parameters: LISTS.keep([&parameters, inner.parameters].concat()),
        parts: COUNTS.keep([&[parameters.len()], inner.parts].concat()),
        ..*inner
    }
}

fn reads(part: &Declaration, inner: Reads) -> Reads {
    let fields = match inner.fields {
        _ if part.reads_others => None,
        Some([]) => inner.fields,
        _ => Some(&part.path[..1]),
    };
    Reads { fields, ..inner }
}

/// The part's own method counts as a helper, since its domain and place decide what is checked.
fn code(part: &Code, name: &str, inner: Option<&Code>) -> Code {
    let by_hand = Code {
        name: "",
        digest: "",
        form: "",
        helpers: &[],
        unguarded: &[ALL_OF_IT],
        constants: &[],
    };
    let inner = inner.unwrap_or(&by_hand);
    let helpers = inner.helpers.iter().map(|&(name, it)| (qualified(part.name, name), it));
    let helpers = helpers.chain([(part.name, part.digest)]).chain(part.helpers.iter().copied());
    let mut unguarded = [part.unguarded, inner.unguarded].concat();
    unguarded.sort_unstable();
    unguarded.dedup();
    Code {
        name: qualified(part.name, name),
        digest: inner.digest,
        form: TEXTS.keep([part.form, inner.form].concat()),
        constants: CONSTANTS.keep([part.constants, inner.constants].concat()),
        helpers: PAIRS.keep(Vec::from_iter(helpers)),
        unguarded: LISTS.keep(unguarded),
    }
}
