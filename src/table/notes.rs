//! The account of what reading did to a table.

#[derive(Clone, Default)]
pub(super) struct Notes {
    pub sentences: Vec<String>,
    /// Whether any row or column of the file is not in the result.
    pub any_left_out: bool,
}

impl Notes {
    /// Says how something was read.
    pub fn remark(&mut self, sentences: impl IntoIterator<Item = String>) {
        self.sentences.extend(sentences);
    }

    /// Says that something was left out.
    pub fn left_out(&mut self, sentence: String) {
        self.any_left_out = true;
        self.sentences.push(sentence);
    }
}
