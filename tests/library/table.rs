//! What a table means: its label, positive class and features, and what is left out.

use logitbook::prelude::*;

/// Reads a file with this content.
pub fn read_text(text: &str) -> logitbook::Result<LoadedTable> {
    read_text_with(text, TableOptions::new())
}

pub fn read_text_with(text: &str, options: TableOptions) -> logitbook::Result<LoadedTable> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    options.read(file.path())
}

#[track_caller]
pub fn assert_mentions(message: &dyn std::fmt::Display, words: &[&str]) {
    let message = message.to_string();
    for word in words {
        assert!(message.contains(word), "no {word:?} in: {message}");
    }
}

#[test]
fn the_example_table_reads_as_chapter_11_says() {
    let table = read_table("data/example.csv").unwrap();
    assert_eq!(
        table.data.names(),
        ["每周学习时长", "出勤率", "期中成绩", "是否参加辅导=是"]
    );
    assert_mentions(
        &table,
        &[
            "标签：是否通过",
            "是，32 行",
            "否，28 行",
            "60 行",
            "略去了第 1 列“序号”",
            "以“否”为参照",
        ],
    );
}

#[test]
fn only_a_known_pair_or_a_negation_decides_the_positive_class() {
    let known = "是/否 阳性/阴性 正/负 有/无 对/错 患病/正常 恶性/良性 Yes/NO TRUE/false Y/n t/F 1/0 1/-1 正/負 有/無 \
        惡性/良性 正类/负类 恶性肿瘤/良性肿瘤 HBV阳性/HBV阴性 阳性（+）/阴性（-） 通过/不通过 违约/未违约 已违约/未违约 \
        吸烟/非吸烟 症状/无症状 有效/无效 及格/没及格 有/没有 Admitted/Not_Admitted smoker/non-smoker +/- √/×";
    let unknown =
        "1/2 10/9 0/2 0/-1 M/B male/female 男/女 正确/错误 good/bad 存活/死亡 tat/fat 1/no";
    for (pairs, is_known) in [(known, true), (unknown, false)] {
        for (yes, no) in pairs
            .split_whitespace()
            .filter_map(|pair| pair.split_once('/'))
        {
            for [a, b] in [[yes, no], [no, yes]] {
                match read_text(&format!("x,y\n5,{a}\n3,{b}\n8,{b}\n")) {
                    Ok(table) => {
                        assert!(
                            is_known && [&table.positive, &table.negative] == [yes, no],
                            "{table}"
                        );
                        assert_eq!(table.data.labels()[0], f64::from(a == yes));
                    }
                    Err(question) => {
                        assert!(!is_known, "{question}");
                        assert_mentions(&question, &[&format!(".label(\"y\").positive({yes:?})")]);
                    }
                }
            }
        }
    }
}

#[test]
fn the_positive_class_can_be_chosen() {
    let choose = |labels: [&str; 2], value| {
        let text = format!("x,y\n5,{}\n3,{}\n", labels[0], labels[1]);
        read_text_with(&text, TableOptions::new().positive(value))
    };
    assert_eq!(
        choose(["No", "yes"], "no ").unwrap().data.labels(),
        array![1.0, 0.0]
    );
    assert_eq!(
        choose(["0.00", "1.00"], "0").unwrap().data.labels(),
        array![1.0, 0.0]
    );
    assert_mentions(
        &choose(["a", "b"], "c").unwrap_err(),
        &["“c”", "“a”", "“b”"],
    );
}

#[test]
fn the_label_is_the_last_column_unless_the_first_could_be() {
    let label = |text, options| read_text_with(text, options).unwrap().label;
    assert_eq!(
        label("a,b,c\n5,0,1\n9,1,0\n7,1,0\n", TableOptions::new()),
        "c"
    );
    assert_eq!(
        label("0,5,1\n1,9,0\n1,7,0\n", TableOptions::new()),
        "第 3 列"
    );
    let both = "id,a,b,c\n1,0,5,1\n2,1,9,0\n3,1,7,0\n";
    assert_eq!(label(both, TableOptions::new().features(&["A", "b"])), "c");
    assert_eq!(label(both, TableOptions::new().label("2")), "a");
    for (text, words) in [
        (both, &[".label(\"a\").read(", ".label(\"c\").read("][..]),
        (
            "姓名,a,b,c\n甲,0,5,1\n乙,1,9,0\n丙,1,7,0\n",
            &[".label(\"a\").drop(&[\"姓名\"])"],
        ),
        (
            "a,b,c\n0,5,1\n1,9,2\n1,7,9\n",
            &[".label(\"a\")", "第 4 行的“9”"],
        ),
        (
            "x,y,备注\n5,0,\n3,1,补考\n8,0,\n2,1,缺考\n4,0,\n",
            &[".label(\"y\").drop(&[\"备注\"])"],
        ),
        ("x,y\n5,√\n3,\n8,\n", &[".label(\"y\")"]),
    ] {
        assert_mentions(&read_text(text).expect_err(text), words);
    }
    let ticked = read_text_with("x,y\n5,√\n3,\n8,\n", TableOptions::new().label("y"));
    assert_eq!(ticked.unwrap().data.labels(), array![1.0, 0.0, 0.0]);
}

#[test]
fn a_stray_in_the_label_never_makes_another_column_the_label() {
    let last = "性别,x,通过\n男,5,是\n女,3,否\n男,8,不\n";
    for text in [last, "通过,x,性别\n是,5,男\n否,3,女\n不,8,男\n"] {
        let error = read_text(text).unwrap_err().to_string();
        assert!(
            error.contains("第 4 行的“不”") && !error.contains("性别"),
            "{error}"
        );
    }
    assert!(
        read_text_with(
            "x,性别,y\n5,1,0\n3,0,1\n8,1,1\n",
            TableOptions::new().drop(&["y"])
        )
        .is_err()
    );
}

#[test]
fn a_serial_number_is_left_out_by_its_name_and_otherwise_asked_about() {
    let table = |name: &str, serial: fn(usize) -> usize| {
        let rows = (0..30).map(|i| format!("{},{}.5,{}\n", serial(i), i % 7, i % 2));
        format!("{name},x,y\n{}", String::from_iter(rows))
    };
    for name in [
        "ID",
        "编号",
        "序号",
        "PassengerId",
        "user_id",
        "学生编号",
        "",
        "Unnamed: 0",
    ] {
        let table = read_text(&table(name, |i| i * 7 % 31 * 13)).unwrap();
        assert_eq!(table.data.names(), ["x"]);
        assert_mentions(&table, &["略去了第 1 列"]);
    }
    type Serial = fn(usize) -> usize;
    let serials: [(&str, Serial); 7] = [
        ("小时", |i| i + 1),
        ("n", |i| 30 - i),
        ("n", |i| i * 7 % 31),
        ("n", |i| i * i),
        ("n", |i| 20_230_000 + i * 7 % 31 * 100),
        ("学号", |i| i * 7 % 31 * 13),
        ("地区编号", |i| i % 4),
    ];
    for (name, serial) in serials {
        let text = table(name, serial);
        let ways = [
            format!(".drop(&[{name:?}])"),
            format!(".features(&[{name:?}, \"x\"])"),
        ];
        assert_mentions(&read_text(&text).expect_err(&text), &[&ways[0], &ways[1]]);
        let kept = read_text_with(&text, TableOptions::new().features(&[name]));
        assert_eq!(kept.unwrap().data.names(), [name]);
    }
    for name in ["收入", "paid", "LIPID"] {
        let ordinary = read_text(&table(name, |i| i * 7 % 13 * 130));
        assert_eq!(ordinary.unwrap().data.names(), [name, "x"]);
    }
}

#[test]
fn empty_and_constant_columns_are_left_out() {
    let table = read_text("fee,empty,x,y\n0.1,,5,0\n0.1,,3,1\n0.1,,8,1\n").unwrap();
    assert_eq!(table.data.names(), ["x"]);
    assert_mentions(&table, &["“fee”", "“empty”"]);
    assert_mentions(
        &read_text("fee,y\n2,0\n2,1\n").unwrap_err(),
        &["没有可用的特征", "“fee”"],
    );
}

#[test]
fn missing_cells_are_errors_unless_their_rows_may_be_dropped() {
    for gap in [
        "",
        " ",
        "NA",
        "nan",
        "?",
        "？",
        "#N/A",
        "inf",
        "-Infinity",
        "1e999",
        "-",
        "—",
        ".",
        "/",
        "（空）",
        "None",
    ] {
        let text = format!("id,x,y\r\n1,5,0\r\n\r\n2,{gap},1\r\n3,7,1\r\n4,8,{gap}\r\n");
        assert_mentions(
            &read_text(&text).unwrap_err(),
            &["第 2 列“x”", "第 4 行", ".drop_missing()"],
        );
        let table = read_text_with(&text, TableOptions::new().drop_missing()).unwrap();
        assert_eq!(table.data.features(), array![[5.0], [7.0]]);
        assert_mentions(&table, &["行号是 4、6"]);
    }
    let emptied = read_text_with(
        "x,y\n5,0\n6,0\n9,0\n,1\n",
        TableOptions::new().drop_missing(),
    );
    assert_mentions(&emptied.unwrap_err(), &["凑不齐两类"]);
}

#[test]
fn repeated_headers_are_told_apart_by_position() {
    let text = "x,x,y\n5,1,0\n3,7,1\n4,2,1\n";
    assert_eq!(
        read_text(text).unwrap().data.names(),
        ["x（第 1 列）", "x（第 2 列）"]
    );
    let by_name = read_text_with(text, TableOptions::new().drop(&["x"]));
    assert_mentions(&by_name.unwrap_err(), &["不止一个", "列号"]);
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    let new = TableOptions::new;
    for (options, cause) in [
        (new().label("z"), "“z”：没有这一列"),
        (new().label("0"), "“0”：没有这一列"),
        (new().label("x"), "不止两种"),
        (new().label("y").drop(&["y"]), "两次"),
        (new().features(&["x", "1"]), "两次"),
        (new().features(&["x", "y"]), "不要把标签"),
        (new().drop(&["x", "y"]), "不要略去它"),
    ] {
        assert_mentions(
            &read_text_with("x,y\n5,0\n3,1\n4,1\n", options).unwrap_err(),
            &[cause],
        );
    }
}

#[test]
fn a_list_of_columns_may_have_chinese_commas() {
    let text = "甲\t乙\t丙，丁\ty\n5\t1\t3\t0\n3\t4\t9\t1\n8\t2\t7\t0\n";
    let options = TableOptions::new().features(&["丙，丁", "乙，甲"]);
    let table = read_text_with(text, options).unwrap();
    assert_eq!(table.data.names(), ["丙，丁", "乙", "甲"]);
}
