//! The macros that go inside actions.

/// An action's guard: the action is enabled only where the condition is true, or the pattern matches.
///
/// Guards come first in the body, with `let`s between them if need be. The checker runs them on
/// `&self`. When a test calls the action directly and a guard is not met, the action panics.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Printer {
///     queue: Vec<u8>,
///     paper: u8,
/// }
///
/// #[model]
/// impl Printer {
///     #[action]
///     fn print(&mut self) {
///         require!(let Some(&pages) = self.queue.last());
///         require!(pages <= self.paper);
///         self.queue.pop();
///         self.paper -= pages;
///     }
/// }
///
/// assert!(Printer { queue: vec![3], paper: 2 }.actions().is_empty());
/// ```
#[macro_export]
macro_rules! require {
    (@guard) => {};
    (let $pattern:pat = $value:expr $(,)?) => {
        // Binds the names all the same, so that their uses are not errors too.
        let $pattern = $value else { $crate::require!(misplaced) };
    };
    ($($condition:tt)*) => {
        ::core::compile_error!(
            "`require!` must be a statement at the top of an `#[action]` in a `#[model]` block, \
             or of a `#[theorem]`, with only `let`s and other `require!`s before it, because the checker asks whether \
             an action is enabled before it changes anything. Move it up, or use `if`"
        )
    };
}

/// A named bug in an action: `false`, except while [`mutate`](crate::Checker::mutate) switches
/// that bug on, and in a `WithBug`.
///
/// It also works in what an action calls in the `#[model]` block, or in a `#[model(helpers)]` block.
/// All uses of one name are switched together. `broken_by` on a rule says that the rule must catch the bug.
///
/// ```
/// use model_core::prelude::*;
///
/// #[model]
/// struct Inbox {
///     seen: Vec<u8>,
/// }
///
/// #[model]
/// impl Inbox {
///     #[action(id in 0..2)]
///     fn receive(&mut self, id: u8) {
///         if bug!("no_dedupe") || !self.seen.contains(&id) {
///             self.seen.push(id);
///         }
///     }
///
///     #[invariant(broken_by = "no_dedupe")]
///     fn each_once(&self) -> bool {
///         self.seen.len() <= 2
///     }
/// }
///
/// Checker::new(Inbox { seen: vec![] }).mutate().assert_holds();
/// ```
#[macro_export]
macro_rules! bug {
    (@site $name:literal) => {
        $crate::__private::mutants::is_switched(const { $crate::__private::mutants::bug_id($name) })
    };
    ($name:literal) => {
        (const { $crate::__private::mutants::bug_is_off($name) })
    };
    ($($other:tt)*) => {
        ::core::compile_error!("`bug!` takes the bug's name as a string: `bug!(\"no_dedupe\")`")
    };
}
