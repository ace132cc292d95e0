//! Which columns can be features as they stand, and which rows are complete.

use super::citation::several;
use super::identifiers::{Identity, identity};
use super::number::{any_number, two_readings};
use super::options::{Key, Setting};
use super::questions::{Answer, Questions};
use super::sheet::{Cell, Sheet};

/// However long the table, a column with more levels is asked about.
const MAX_LEVELS: usize = 100;
const CROWDED: &str = "每一种都要占一个系数。可以不用这一列，或者在表格里并成几大类。";

pub(super) struct Choice<'a, 'q> {
    pub sheet: &'a Sheet<'a>,
    /// While the label is a question, this has every column that it could be.
    pub columns: Vec<usize>,
    pub ask: &'a mut Questions<'q>,
    pub notes: Vec<String>,
}

impl Choice<'_, '_> {
    /// Narrows the columns, and returns the rows to use.
    pub fn narrow(&mut self, label: Option<usize>, categorical: &[usize]) -> Vec<usize> {
        let (sheet, options) = (self.sheet, self.ask.options);
        let is_open = |j| !options.has(Key::Features) && !categorical.contains(&j);
        let is = |j, wanted| is_open(j) && identity(sheet, j) == Some(wanted);
        self.leave_out("整列是空的", |j| sheet.column(j).next().is_none());
        self.leave_out("行号和编号不是特征", |j| is(j, Identity::Certain));

        // The other questions go on as if these columns had been dropped.
        let is_sparse =
            |j: usize| 2 * sheet.words[j].missing() > sheet.height() && !sheet.is_ticked(j);
        let fault = |j| match text_fault(sheet, j).filter(|_| !categorical.contains(&j)) {
            None if is_sparse(j) && !options.has(Key::DropMissing) => Some(gaps(sheet, j) + "。"),
            fault => fault,
        };
        let faulty = Vec::from_iter(self.columns.extract_if(.., |j| fault(*j).is_some()));
        if !faulty.is_empty() {
            let faults = Vec::from_iter(faulty.iter().take(12).filter_map(|&j| fault(j)));
            let question = faults.join("\n  ") + "\n  确实是类别的列，请用 categorical 选项指明。";
            let words = format!("不用{}", sheet.titles(&faulty));
            let answer = self.answer(&words, Key::Drop, &faulty);
            let has_others = self.columns.len() > usize::from(label.is_none());
            self.ask.ask(question, has_others.then_some(answer));
        }
        let ticked = self.having(|j| sheet.is_ticked(j));
        let keep = self.answer("空着表示“否”", Key::Categorical, &ticked);
        self.keep_or_drop(&ticked, "只有一种取值，其余空着。空着是表示“否”吗？", keep);
        let serials = self.having(|j| is(j, Identity::Serial));
        let keep = self.answer("它是特征", Key::Features, &self.columns);
        self.keep_or_drop(
            &serials,
            "看起来像编号，而编号不该参加拟合。它是特征吗？",
            keep,
        );

        let mut lacking = self.having(|j| !ticked.contains(&j));
        lacking.extend(label);
        lacking.retain(|&j| sheet.words[j].missing() > 0);
        let rows = self.complete_rows(&lacking);
        let is_constant = |j| {
            rows.iter()
                .all(|&i| sheet.cell(i, j) == sheet.cell(rows[0], j))
        };
        self.leave_out("每一行都相同，作用和截距重复", is_constant);
        rows
    }

    fn having(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        self.columns.iter().copied().filter(|&j| test(j)).collect()
    }

    pub fn leave_out(&mut self, why: &str, test: impl Fn(usize) -> bool) {
        let gone = Vec::from_iter(self.columns.extract_if(.., |j| test(*j)));
        let note = format!("略去了{}：{why}。", self.sheet.titles(&gone));
        self.notes.extend((!gone.is_empty()).then_some(note));
    }

    pub fn settings(&self, key: Key, columns: &[usize]) -> Vec<Setting> {
        let setting = |&j| (key, self.sheet.handle(j, !self.ask.names_are_open));
        columns.iter().map(setting).collect()
    }

    fn answer(&self, words: &str, key: Key, columns: &[usize]) -> Answer {
        (words.to_owned(), self.settings(key, columns))
    }

    fn keep_or_drop(&mut self, columns: &[usize], question: &str, keep: Answer) {
        let titles = self.sheet.titles(columns);
        let drop = self.answer(&format!("不用{titles}"), Key::Drop, columns);
        let drop = (columns.len() < self.columns.len()).then_some(drop);
        if !columns.is_empty() {
            self.ask
                .ask(titles + question, [keep].into_iter().chain(drop));
        }
    }

    fn complete_rows(&mut self, lacking: &[usize]) -> Vec<usize> {
        let sheet = self.sheet;
        let is_complete = |&i: &usize| lacking.iter().all(|&j| sheet.cell(i, j) != Cell::Missing);
        let (rows, others): (Vec<_>, Vec<_>) = (0..sheet.height()).partition(is_complete);
        let (count, lines) = (
            others.len(),
            others.iter().map(|&i| sheet.line(i).to_string()),
        );
        if count > 0 && self.ask.options.has(Key::DropMissing) {
            let note = format!("略去了有缺失值的 {count} 行，行号是 {}。", several(lines));
            self.notes.push(note);
        } else if count > 0 {
            let gaps = several(lacking.iter().map(|&j| gaps(sheet, j)));
            let question = format!("{gaps}。可以补上，或者略去这 {count} 行。");
            let setting = (Key::DropMissing, String::new());
            self.ask
                .ask(question, [("略去有缺失值的行".to_owned(), vec![setting])]);
        }
        rows
    }
}

fn gaps(sheet: &Sheet, j: usize) -> String {
    let first = sheet.words[j].all.iter().find(|word| word.is_missing);
    let first = sheet.cite(first.map_or(0, |word| word.row), j);
    let (title, count) = (sheet.titles(&[j]), sheet.words[j].missing());
    format!("{title}有 {count} 行缺失（如{first}）")
}

/// What keeps a column from being either numbers or a category.
fn text_fault(sheet: &Sheet, j: usize) -> Option<String> {
    let (words, rows) = (sheet.words[j].present(), sheet.height());
    let (title, first) = (sheet.titles(&[j]), words.clone().next()?);
    let texts = words
        .clone()
        .filter(|word| any_number(&word.text).is_none());
    let kinds = texts.count();
    // 5kg, 6kg, 8kg.
    let unit = |text: &str| {
        Some(
            text.strip_prefix(char::is_numeric)?
                .replace(|c: char| c.is_numeric() || c == '.', ""),
        )
    };
    let has_units = kinds > 2
        && words
            .clone()
            .all(|word| unit(&word.text).is_some_and(|own| Some(own) == unit(&first.text)));
    if kinds > MAX_LEVELS || kinds.pow(2) > 2 * rows {
        let first = sheet.cite(first.row, j);
        return Some(format!(
            "{title}有 {kinds} 种文字（如{first}），对 {rows} 行来说太多：{CROWDED}"
        ));
    } else if sheet.words[j].numbers == 0 && kinds == words.clone().count() && !has_units {
        return None;
    }
    let problem = match (two_readings(&first.text), any_number(&first.text)) {
        (Some((a, b)), _) => {
            &format!("有两种读法，如 {a} 和 {b}。请去掉千位分隔符，或给小数补一个 0")
        }
        (_, Some(_)) => "和其他数的写法（小数点、百分号或货币符号）不一致。请统一写法",
        _ => "不是数。请改正或去掉单位，缺失的值请留空或写成 NA",
    };
    let cited = several(
        Vec::from_iter(words)
            .iter()
            .map(|word| sheet.cite(word.row, j)),
    );
    Some(format!("{title}里，{cited}{problem}。"))
}
