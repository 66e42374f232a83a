use crate::state::Codec;
use crate::state::diff::{changes, detailed_changes};
use crate::state::value::Value;
use crate::{Bag, Map, Set, State};

fn diff<T: Codec>(old: T, new: T) -> String {
    let changes = changes(&old.to_value(), &new.to_value());
    changes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, State)]
struct Id(u8);

#[derive(Clone, State)]
enum Role {
    Follower(u8),
    Leader { term: u8, votes: u8 },
}

#[derive(Clone, State)]
struct Node {
    id: Id,
    is_up: bool,
    log: [(u8, char); 2],
}

#[test]
fn a_change_is_named_by_its_path() {
    let old = Node { id: Id(0), is_up: false, log: [(1, 'a'), (2, 'b')] };
    let new = Node { id: Id(1), is_up: true, log: [(1, 'a'), (2, 'c')] };
    assert_eq!(diff(old.clone(), old.clone()), "");
    assert_eq!(diff(old, new), "id Id(0) → Id(1), is_up → true, log[1].1 'b' → 'c'");
    assert_eq!(diff(1, 2), "self 1 → 2");
}

#[test]
fn only_a_variant_with_named_fields_is_looked_into() {
    let leader = |votes| Role::Leader { term: 1, votes };
    assert_eq!(diff(leader(1), leader(2)), "votes 1 → 2");
    assert_eq!(diff(Role::Follower(1), Role::Follower(2)), "self Follower(1) → Follower(2)");
    assert_eq!(
        diff(Role::Follower(1), leader(1)),
        "self Follower(1) → Leader { term: 1, votes: 1 }"
    );
}

#[test]
fn a_list_that_changes_length_shows_what_came_and_went() {
    assert_eq!(diff(vec![1, 1], vec![1, 1, 1]), "self +1");
    assert_eq!(diff(vec![1, 2, 3], vec![2, 3]), "self -1");
    assert_eq!(diff(vec![1, 2, 5], vec![1, 3, 4, 5]), "self -2, self +3, self +4");
}

#[test]
fn sets_bags_and_maps_show_their_members() {
    assert_eq!(diff(Set::from([1, 2]), Set::from([2, 3])), "self -1, self +3");
    let bag = |items: &[u8]| items.iter().copied().collect::<Bag<u8>>();
    assert_eq!(diff(bag(&[1, 1, 2]), bag(&[1, 2, 2, 2])), "self -1, self +2, self +2");
    assert_eq!(
        diff((Map::from([('a', 1), ('b', 2)]),), (Map::from([('b', 3), ('c', 4)]),)),
        "0 -{'a': 1}, 0['b'] 2 → 3, 0 +{'c': 4}"
    );
}

#[test]
fn debug_text_is_looked_into_as_far_as_it_has_structure() {
    let pad = "x".repeat(40);
    let diff = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|text| Value::Atom(text.replace('~', &pad)));
        let changes = detailed_changes(&old, &new);
        changes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(diff(r#"A { a: "~, \"}", b: ',' }"#, r#"A { a: "~, \"}", b: '(' }"#), "b ',' → '('");
    assert_eq!(diff("Some([~, 1])", "Some([~, 1, 2])"), "0 +2");
    assert_eq!(diff("{~, 1}", "{2, ~}"), "self -1, self +2");
    assert_eq!(diff("{~: 0, 1: 2}", "{1: 3, ~: 0}"), "[1] 2 → 3");
    assert_eq!(diff("A(~)", "B(~)"), "self A(xxxxxxx… → B(xxxxxxx…");
    assert_eq!(diff("(~) é (1)", "(~) é (2)"), "self …xxx) é (1) → …xxx) é (2)");
    assert_eq!(diff("A { a: 1 }", "A { a: 2 }"), "self A { a: 1 } → A { a: 2 }");
}
