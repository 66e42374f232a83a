//! States in a form that another thread can read, though their type need not be `Send`.

use super::Codec;
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::tables::Tables;

const MAX_WORDS: usize = 1 << 17;

pub(crate) struct Portable {
    codes: Vec<Vec<u64>>,
    constants: Vec<Vec<u64>>,
    texts: Vec<&'static str>,
}

impl Portable {
    /// `None` if there are very many, or if they hold an opaque value, which may not be `Send`.
    pub fn of<T: Codec>(states: &[T]) -> Option<Self> {
        let (mut encoder, mut words) = (Encoder::default(), 0);
        let code = |state| {
            let code = encoder.code_of(state).ok()?;
            words += code.len() + 4;
            (words <= MAX_WORDS).then(|| code.to_vec())
        };
        let codes = states.iter().map(code).collect::<Option<_>>()?;
        let known = &encoder.tables.constants;
        let constants = (0..known.len()).map(|number| known.get(number).to_vec()).collect();
        Some(Self { codes, constants, texts: encoder.tables.only()? })
    }

    pub fn states<T: Codec>(&self) -> Vec<T> {
        let mut tables = Tables::default();
        for code in &self.constants {
            tables.constants.intern(code);
        }
        for text in &self.texts {
            tables.intern(text);
        }
        self.codes.iter().map(|code| T::decode(&mut Decoder::new(code, &tables))).collect()
    }
}
