use super::arena::Arena;
use crate::state::hash::combine;

const CODES: u64 = 100_000;

/// Of two to five words, or seldom of none or of many. Each word is one of `variety`.
fn code(seed: u64, variety: u64) -> Vec<u64> {
    let word = |position| combine(position, combine(seed, position) % variety) | 1;
    let len = if seed.is_multiple_of(97) { seed % 2 * 20 } else { 2 + combine(seed, 99) % 4 };
    let mut code: Vec<_> = (0..len).map(word).collect();
    if let Some(last) = code.last_mut() {
        *last = *last >> (seed % 3 * 25) | 1;
    }
    code
}

/// The memory of the codes as they are, and packed.
fn stored(variety: fn(u64) -> u64) -> [u64; 2] {
    let (mut plain, mut packed, mut read) = (Arena::default(), Arena::default(), Vec::new());
    let mut offsets = Vec::new();
    for seed in 0..CODES {
        let code = code(seed, variety(seed));
        plain.reserve(1, code.len()).unwrap();
        plain.push(&code);
        packed.reserve(1, code.len()).unwrap();
        offsets.push(packed.push_packed(&code));
    }
    for seed in 65_000..CODES - 1 {
        let (code, offset) = (code(seed, variety(seed)), offsets[seed as usize]);
        assert_eq!((packed.read(offset, &mut read), &read), (offsets[seed as usize + 1], &code));
        assert!(packed.holds(offset, &code) && packed.offset_of(seed) == offset);
        assert!(!packed.holds(offset, &[&code[..], &[1]].concat()));
        if let Some(word) = read.get_mut(seed as usize % code.len().max(1)) {
            *word ^= 2 << (seed % 60);
            assert!(!packed.holds(offset, &read) && !packed.holds(offset, &code[..code.len() - 1]));
        }
    }
    [plain.memory(), packed.memory()]
}

#[test]
fn codes_whose_words_recur_are_packed_exactly_while_their_columns_grow() {
    let [plain, packed] = stored(|seed| 1 + seed.saturating_sub(65_000) / 100);
    assert!(packed < plain * 9 / 10, "{packed} of {plain}");
}

#[test]
fn codes_whose_words_never_recur_cost_little_more() {
    let [plain, packed] = stored(|_| u64::MAX);
    assert!(packed < plain * 14 / 10, "{packed} of {plain}");
}
