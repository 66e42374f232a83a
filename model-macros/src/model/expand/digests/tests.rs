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
        assert_eq!(format!("{:?}", with_body(one)), format!("{:?}", with_body(other)), "{one}");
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
        assert_ne!(with_body(one).form, with_body(other).form, "{one}");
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
    let Code { digest, unguarded, .. } = code("a in 0..9", "a > 0");
    assert_eq!(Vec::from_iter(&unguarded), ["MIN", "next"]);
    assert_eq!(digest, code("by = lean, a in 0..9, locked = \"sound\"", "a > 0").digest);
    assert_ne!(digest, code("a in 0..8", "a > 0").digest);
    assert_ne!(digest, code("a in 0..9", "a > 1").digest);
}

#[test]
fn the_names_of_variables_change_the_digest_but_not_the_form() {
    for body in [
        "let x = f(); x > 1",
        "all(|x| x > 0)",
        "let (x, y) = f(); let x = x + y; x",
        "match f() { A(x) | B(x) if x > 0 => x, x @ C => g(x) }",
        "if let Some(x) = f() && x > 0 { x } else { false }",
        "while let Some(x) = f() { g(x) } for x in h() { g(x) } true",
        "require!(let Some(x) = f()); assert!(x, \"no format\"); x",
        "matches!(f(), Some(x) if x > 0)",
        "use Kind::*; let x = f(); vec![x; 2]",
    ] {
        let words = body.split_inclusive(|c: char| !c.is_alphanumeric());
        let renamed: String = words
            .map(|it| it.strip_prefix('x').map_or(it.into(), |rest| format!("z{rest}")))
            .collect();
        let (one, other) = (with_body(body), with_body(&renamed));
        assert!(one.digest != other.digest && one.form == other.form, "{renamed}");
    }
    let short = with_body("let S { a } = f(); S { a }");
    assert_eq!(short.form, with_body("let S { a: b } = f(); S { a: b }").form);
    let with_helper =
        |helper| code(&format!("#[invariant] fn rule(&self) {{ self.f(1) }} {helper}")).form;
    assert_eq!(with_helper("fn f(&self, a: u8) { a }"), with_helper("fn f(&self, b: u8) { b }"));
    assert_ne!(with_helper("fn f(&self, a: u8) { a }"), with_helper("fn f(&self, b: u8) { a }"));
}

#[test]
fn a_renaming_that_changes_the_meaning_changes_the_form() {
    for (one, other) in [
        ("let (a, b) = f(); a < b", "let (b, a) = f(); a < b"),
        ("let a = 1; let b = 2; a", "let a = 1; let a = 2; a"),
        ("let a = a(); a", "let b = b(); b"),
        ("{ let a = 1; } a", "{ let b = 1; } b"),
        ("if let A(a) = f() { 1 } else { a }", "if let A(b) = f() { 1 } else { b }"),
        ("let A(a) = f() else { return a }; 1", "let A(b) = f() else { return b }; 1"),
        ("match f() { A(a) => 1, _ => a }", "match f() { A(b) => 1, _ => b }"),
        ("for a in a() {}", "for b in b() {}"),
        ("g(|a| 1, a)", "g(|b| 1, b)"),
        ("matches!(f(), A(a)) && a", "matches!(f(), A(b)) && b"),
        ("match f() { A(a, b) | B(a, b) => a }", "match f() { A(a, b) | B(b, a) => a }"),
        ("let S { a, .. } = f(); a", "let S { b, .. } = f(); b"),
        ("let a = 1; S { a }", "let b = 1; S { b }"),
        ("matches!(f(), MIN)", "matches!(f(), MAX)"),
        ("let (a, b) = f(); format!(\"{a}\")", "let (b, a) = f(); format!(\"{a}\")"),
        ("let (a, b) = f(); odd!(a)", "let (b, a) = f(); odd!(a)"),
        ("let a = 1; bind!(b); a", "let b = 1; bind!(b); b"),
        ("let a = f; { fn b() {} a() }", "let b = f; { fn b() {} b() }"),
        ("let a = f; { use m::*; a() }", "let b = f; { use m::*; b() }"),
        (
            "let (a, b) = f(); #[cfg(any())] let a = 1; a",
            "let (a, b) = f(); #[cfg(any())] let b = 1; b",
        ),
        ("let a = 1; a", "let a = 1; __variable_0"),
    ] {
        assert_ne!(with_body(one).form, with_body(other).form, "{one}");
    }
}

#[test]
fn only_constants_that_can_be_named_from_elsewhere_are_read() {
    let read = |body| Vec::from_iter(with_body(body).constants.0.into_keys());
    let all = "const OWN: u8 = BASE; let LOUD = 1; require!(a < MAX);
        matches!(b, 0..=limits::TOP) && f(Self::OTHER, Fixed::ZERO, u8::MAX, OWN, LOUD, ID(1), odd!(ODD))";
    assert_eq!(read(all), ["BASE", "MAX", "Self::OTHER", "limits::TOP"]);
    assert_eq!(read("use limits::*; TOP"), ["TOP"]);
    assert_eq!(read("debug_assert!(a > LOW); TOP"), ["LOW", "TOP"]);
    for body in
        ["{ use limits::*; TOP }", "unsafe { TOP }", "#[cfg(test)] f(TOP); a", "define!(); TOP"]
    {
        assert_eq!(read(body), [""; 0], "{body}");
    }
}
