//! The text of an error, as it stands under a cell.

pub struct Report {
    /// The kind of failure.
    pub title: &'static str,
    /// The first sentence, for whoever shows one line only.
    pub summary: String,
    pub lines: Vec<String>,
}

impl Report {
    pub fn new(title: &'static str) -> Self {
        Self {
            title,
            summary: String::new(),
            lines: Vec::new(),
        }
    }

    /// Quotes a line of the cell. `index` counts from 0.
    pub fn quote(&mut self, index: usize, line: &str) {
        self.lines.push(format!(
            "{}{}",
            bold(&format!("第 {} 行：", index + 1)),
            line.trim()
        ));
    }

    pub fn say(&mut self, sentence: &str) {
        if self.summary.is_empty() {
            sentence.clone_into(&mut self.summary);
        }
        self.lines.push(sentence.to_owned());
    }

    /// Gives the line, or the lines, to write in place of the one quoted.
    pub fn correct(&mut self, lines: &str) {
        let mut lines = lines
            .lines()
            .filter(|line| !line.trim().is_empty())
            .peekable();
        match lines.next() {
            None => self.lines.push(bold("删掉这一行。")),
            Some(only) if lines.peek().is_none() => self.lines.push(bold("改成：") + only.trim()),
            Some(first) => {
                self.lines.extend([bold("改成："), first.to_owned()]);
                self.lines.extend(lines.map(str::to_owned));
            }
        }
    }

    pub fn gap(&mut self) {
        self.lines.push(String::new());
    }

    /// Adds someone else's message, whole.
    pub fn original(&mut self, whose: &str, text: &str) {
        if !text.trim().is_empty() {
            self.gap();
            self.lines.push(bold(&format!("{whose}的原文：")));
            self.lines
                .extend(text.trim_matches('\n').lines().map(str::to_owned));
        }
    }
}

fn bold(text: &str) -> String {
    format!("\u{1b}[1m{text}\u{1b}[0m")
}
