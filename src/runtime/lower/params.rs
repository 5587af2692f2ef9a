//! A plan's own buffer. It holds the parameters of its kernels, indirect arguments, and the code that fills them in.

use crate::runtime::memory::{Backing, Formula, Window};

pub(super) struct Params {
    backing: Backing,
    words: Vec<u32>,
    /// In words, for any binding.
    alignment: usize,
    /// The words that the GPU is to compute, by index.
    pending: Vec<(u32, Formula)>,
}

impl Params {
    pub fn new(backing: Backing, alignment: u64) -> Self {
        Self { backing, words: Vec::new(), alignment: alignment as usize / 4, pending: Vec::new() }
    }

    /// A binding that holds `words` when the plan runs.
    pub fn binding(&mut self, words: impl IntoIterator<Item = Formula>) -> Window {
        let start = self.words.len().next_multiple_of(self.alignment);
        self.words.resize(start, 0);
        words.into_iter().for_each(|word| _ = self.push(word));
        self.words.resize(self.words.len().next_multiple_of(4), 0);
        Window { bytes: start as u64 * 4..self.words.len() as u64 * 4, ..self.whole() }
    }

    /// All its words so far.
    pub fn whole(&self) -> Window {
        Window { backing: self.backing.clone(), bytes: 0..self.words.len() as u64 * 4 }
    }

    /// Returns the index of the new word.
    pub fn push(&mut self, word: Formula) -> u32 {
        let index = self.words.len() as u32;
        self.words.push(word.bound());
        self.pending.extend(word.is_on_gpu().then_some((index, word)));
        index
    }

    pub fn pending(&self) -> &[(u32, Formula)] {
        &self.pending
    }

    /// The last pending word that is `wanted`.
    pub fn pop_pending(&mut self, wanted: impl Fn(&Formula) -> bool) -> Option<(u32, Formula)> {
        let last = self.pending.iter().rposition(|(_, formula)| wanted(formula))?;
        Some(self.pending.swap_remove(last))
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }
}
