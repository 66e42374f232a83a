//! Numbers distinct words in the order first seen.

use super::{hash, memory};

#[derive(Default)]
pub(crate) struct Numbering<W> {
    words: Vec<W>,
    /// Open addressing. Each is a word's number plus one, or else zero.
    slots: Vec<u32>,
}

impl<W: Copy + Eq + Into<u64>> Numbering<W> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.slots)
    }

    #[inline(always)]
    pub fn word(&self, number: usize) -> &W {
        &self.words.as_slice()[number]
    }

    #[inline(always)]
    pub fn find(&self, word: W) -> Option<usize> {
        let (slots, words) = (self.slots.as_slice(), self.words.as_slice());
        let mut index = hash::home(hash::of_word(word.into()), slots.len());
        while index < slots.len() && slots[index] != 0 {
            let number = slots[index] as usize - 1;
            if words[number] == word {
                return Some(number);
            }
            index = hash::after(index, slots.len());
        }
        None
    }

    /// For a word that has no number.
    #[inline(never)]
    pub fn add(&mut self, word: W) -> usize {
        let number = self.words.len();
        self.words.push(word);
        // A small table is sparse to save time, and a large one dense to save memory.
        let (least, grown) = if number < 1 << 12 { (16, 32) } else { (6, 10) };
        if self.words.len() * least > self.slots.len() * 4 {
            memory::release(&mut self.slots);
            self.slots.resize(self.words.len() * grown / 4, 0);
            (0..number).for_each(|number| self.place(number));
        }
        self.place(number);
        number
    }

    #[inline(always)]
    fn place(&mut self, number: usize) {
        let slots = self.slots.as_mut_slice();
        let mut index = hash::home(hash::of_word(self.words[number].into()), slots.len());
        while slots[index] != 0 {
            index = hash::after(index, slots.len());
        }
        slots[index] = number as u32 + 1;
    }
}
