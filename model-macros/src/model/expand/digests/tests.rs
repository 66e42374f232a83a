use super::{Code, marked_methods};

/// The code of the method `rule` in a block with these members.
fn code(members: &str) -> Code {
    let block = syn::parse_str(&format!("impl Shop {{ {members} }}")).unwrap();
    marked_methods(&block).remove("rule").unwrap()
}

fn with_body(body: &str) -> Code {
    code(&format!("#[invariant] fn rule(&self, next: &Self) -> bool {{ {body} }}"))
}

#[test]
fn a_digest_is_the_start_of_the_sha256_of_the_spaced_tokens() {
    // printf 'fn rule ( & self ) - > bool { self . stock > = 0 } ' | sha256sum
    let rule = code("#[invariant] fn rule(&self) -> bool { self.stock >= 0 }");
    assert_eq!(rule.digest, "758eb8975bf83716");
}

#[test]
fn layout_changes_nothing() {
    for (one, other) in [
        ("a>=-1", "a >= - 1 // why\n /* and how */"),
        ("f(a, [b, c], S { d })", "f(a, [b, c,], S { d, },)"),
        ("f::<A, B>()", "f::<A, B,>()"),
        ("all(|c| c > 0)", "all(|c| { c > 0 })"),
        ("all(|c| matches!(c, 1))", "all(|c| { matches!(c, 1,) })"),
        ("match a { 1 | 2 => b, _ => c }", "match a { | 1 | 2 => { b } _ => { c }, }"),
        ("match a { _ => return b }", "match a { _ => { return b; } }"),
        ("let Some(a) = b else { return c }; a", "let Some(a) = b else { return c; };; a"),
        ("for a in b {} c", "for a in b {}; c"),
        ("(a + b) * c", "((a + b)) * c"),
        ("require!(all(|c| c)); a", "require!(all(|c| { c }),); a"),
        ("require!(let Some(a) = f(|c| c)); a", "require!(let Some(a) = f(|c| { c })); a"),
        ("vec![f(|c| c); 2]", "vec!(f(|c| { c }); 2)"),
        ("use a::{b, c}; use d::e; b", "use d::{e}; use a::{c, b}; b"),
        ("let a = 1000; a", "/** doc */ #[allow(unused)] let a = 1_000; a"),
        ("\"a b\"", "\"a \\\n        b\""),
    ] {
        assert_eq!(with_body(one), with_body(other), "{one}");
    }
}

#[test]
fn meaning_changes_the_digest() {
    for (one, other) in [
        ("a >= 0", "a >= -1"),
        ("a >= 0", "a > 0"),
        ("(a || b) && c", "a || b && c"),
        ("all(|c| { f(c); })", "all(|c| f(c))"),
        ("a == \"b c\"", "a == \"b  c\""),
        ("f(\"a\", \"b\")", "f(\"a\\\" , \\\"b\")"),
        ("1u8", "1u16"),
        ("odd!(a => 1)", "odd!(a => 2)"),
        ("use a::MIN; MIN", "use b::MIN; MIN"),
        ("assert!(a); b", "#[cfg(any())] assert!(a); b"),
    ] {
        assert_ne!(with_body(one).digest, with_body(other).digest, "{one}");
    }
}

#[test]
fn domains_premises_and_types_count_but_owners_and_order_do_not() {
    let digest = |marker: &str, ty: &str| {
        code(&format!("{marker} fn rule(&self, c: {ty}) -> bool {{ true }}")).digest
    };
    let plain = digest("#[invariant(c in 0..2, when = a)]", "u8");
    let dressed = "/** Doc */ #[inline] #[invariant(owner = \"x\", when = a, c in 0..2,)] pub";
    assert_eq!(plain, digest(dressed, "u8"));
    assert_ne!(plain, digest("#[invariant(c in 0..1, when = a)]", "u8"));
    assert_ne!(plain, digest("#[invariant(c in 0..2, when = b)]", "u8"));
    assert_ne!(plain, digest("#[invariant(c in 0..2)]", "u8"));
    assert_ne!(plain, digest("#[invariant(c in 0..2, when = a)]", "i8"));
    assert_ne!(plain, digest("#[skip] #[invariant(c in 0..2, when = a)]", "u8"));
    assert_ne!(plain, digest("#[deprecated] #[invariant(c in 0..2, when = a)]", "u8"));
}

#[test]
fn helpers_are_found_however_they_are_reached() {
    let rule = code(
        "#[invariant(c in self.domain(), when = Shop::premise(self))]
         fn rule(&self, c: u8) -> bool { odd!(=> self.hidden()) && self.field && Vec::new() }
         fn domain(&self) { <Self>::indirect(self) }
         fn indirect(&self) { self.domain(); self.generic::<u8>(); Self::LIMIT }
         const LIMIT: u8 = OUTER;
         fn premise(&self) {} fn hidden(&self) {} fn generic(&self) {} fn field(&self) {} fn new() {}",
    );
    let helpers: Vec<_> = rule.helpers.iter().map(|(name, _)| name).collect();
    assert_eq!(helpers, ["LIMIT", "domain", "generic", "hidden", "indirect", "premise"]);
    assert_eq!(Vec::from_iter(&rule.unguarded), ["OUTER", "odd!"]);
}

#[test]
fn names_from_outside_are_unguarded() {
    let rule = with_body(
        "const OWN: u8 = 1; let near = |a| a > OWN;
         self.stock >= MIN && near(limits::most()) && self.items.iter().all(is_fine)
             && next.elsewhere() && Self::OTHER && cfg!(test)
             && matches!(self.kind, Kind::Big(size @ LEAST) if size < u8::MAX) && Some(i32::from(true))",
    );
    let expected =
        ["LEAST", "MIN", "Self::OTHER", "Self::elsewhere", "cfg!", "is_fine", "limits::most"];
    assert_eq!(Vec::from_iter(&rule.unguarded), expected);
}

#[test]
fn a_theorem_has_a_digest_of_its_code_premises_and_domains() {
    let code = |options: &str, premise: &str| {
        let text = format!("fn sound(a: u8) -> bool {{ require!({premise}); next(a) >= MIN }}");
        super::of_function(options.parse().unwrap(), &syn::parse_str(&text).unwrap())
    };
    let (digest, unguarded) = code("a in 0..9", "a > 0");
    assert_eq!(Vec::from_iter(&unguarded), ["MIN", "next"]);
    assert_eq!(digest, code("by = lean, a in 0..9, locked = \"sound\"", "a > 0").0);
    assert_ne!(digest, code("a in 0..8", "a > 0").0);
    assert_ne!(digest, code("a in 0..9", "a > 1").0);
}
