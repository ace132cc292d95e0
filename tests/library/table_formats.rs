//! The ways in which people write one and the same table, and the files that are not tables.

use std::io::Write;

use logitbook::prelude::*;

use crate::table::{assert_mentions, read_text, read_text_with};

#[test]
fn every_layout_gives_the_same_data() {
    let rows = "0.5,0\n2,1\n1.5,0\n4,1\n";
    let words = "0.5,否\n2,是\n1.5,否\n4,是\n";
    let mut texts = vec![
        rows.to_owned(),
        words.to_owned(),
        format!("\u{FEFF}\nx,y\n{rows}\u{1A}"),
        format!("x,y\n{rows}").replace('\n', "\r"),
        format!("x,y\n{rows}").replace('\n', ",\r\n,,\r\n"),
        format!(",,\nx,y\n{rows}").replace('\n', "\n,"),
        format!("Results 2024\nsize,4\n\nx,y\n{rows}"),
        format!("# exported today, by me, twice\n{rows}"),
        format!("# Exported:\n# Source:\n{}", rows.replace(',', " ")),
        format!("成绩表,\n{words}"),
        format!("x,y\n(h),(0/1)\n{rows}"),
        format!("\"study\nhours, weekly\",\"y\"\n{rows}"),
        format!("2024,\nx,y\n{words}"),
        format!("Results of 2024\n{rows}共 4 人\n"),
        format!("x,y\n{rows}合计,2\n\n注：虚构的数据, 2024, 3\n"),
        format!("x,y\n{words}\"Source: a, b\",\n"),
        format!("sep=:\nx:y\n{}", rows.replace(',', ":")),
        format!(
            "|x|y|\n|---|---|\n|{}",
            rows.replace(',', "|").replace('\n', "|\n|")
        ),
        "序号,x,y\n1,0.5,0\n2,2,1\n3,1.5,0\n4,4,1\n合计,8,2\n".to_owned(),
        "序号,x,y\n1,0.5,0\n2,2,1\n3,1.5,0\n4,4,1\n最大值,4,1\nMin,0.5,0\n".to_owned(),
        ",x,y\n7,0.5,0\n2,2,1\n0,1.5,0\n4,4,1\n".to_owned(),
        ",Unnamed: 0,x,y\n0,7,0.5,0\n1,2,2,1\n2,0,1.5,0\n3,4,4,1\n".to_owned(),
        "id,x,y\nAnn,0.5,0\nBo,2,1\nMin,1.5,0\nMax,4,1\n".to_owned(),
        "x，y\n0.5,0\n2,1\n1.5,0\n4，1\n".to_owned(),
        "\"x\" \"y\"\n\"1\" 0.5 0\n\"2\" 2 1\n\"3\" 1.5 0\n\"4\" 4 1\n".to_owned(),
        "0,5 0\n2 1\n1,5 0\n4 1\n".to_owned(),
        "0,5;0\n2;1\n1,5;0\n4;1\n".to_owned(),
        "x,y\n\"0,5\",0\n2,1\n\"1,5\",0\n4,1\n".to_owned(),
        "０．５，０\n２,１\n1。5，0\n4,1.0\n".to_owned(),
        "  x     y\n 0.5  0 \n2\t1\n1.5\u{3000}0\n4 \t 1".to_owned(),
        "0.5 0\n2\t1\n1.5\t0\n4\t1\n".to_owned(),
        "x, y\n'0.5, \"no\"\n+2 , \"yes\"\n=\"1.5\", No\n4E+00, YES\n".to_owned(),
    ];
    for separator in ["\t", "\t\t", ";", "；", "，", "、", "|", " ", ", ", " ; "] {
        texts.push(format!("x,y\n{rows}").replace(',', separator));
        texts.push(words.replace(',', separator));
    }
    for text in texts {
        let data = read_text(&text)
            .unwrap_or_else(|error| panic!("{text:?}: {error}"))
            .data;
        assert_eq!(
            data.features(),
            array![[0.5], [2.0], [1.5], [4.0]],
            "{text:?}"
        );
        assert_eq!(data.labels(), array![0.0, 1.0, 0.0, 1.0], "{text:?}");
    }
}

#[test]
fn headers_are_found_even_where_they_look_like_data() {
    for (text, names) in [
        ("时长,通过\n5,通过\n4,不通过\n7,通过\n", "时长"),
        ("1月,2月,y\n5,3,0\n4,8,1\n", "1月 2月"),
        ("study hours\ty\n5\t0\n4\t1\n", "study hours"),
        ("\"时长，每周\",y\n5,0\n4,1\n", "时长，每周"),
        ("x，y\n5,0\n4,1\n", "x"),
        ("时长，每周,y\n5,0\n4,1\n", "时长，每周"),
    ] {
        let table = read_text(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.data.names().join(" "), names);
        assert_eq!(table.data.n_rows(), text.lines().count() - 1);
    }
}

#[test]
fn a_first_row_that_could_be_either_is_asked_about() {
    for text in [
        "0,1,2\n5,3,0\n4,8,1\n9,1,1\n",
        "0,1,target\n5,3,0\n0,1,1\n6,1,1\n",
        "2019,2021,结果\n5,3,是\n4,8,否\n6,1,否\n",
        "吸烟,患病\n吸烟,患病\n不吸烟,正常\n不吸烟,患病\n",
        "0.5x,0\n2,1\n7,0\n5,1\n",
        "3,ys\n2,yes\n7,no\n5,no\n",
        "缺考,否\n5,是\n9,否\n7,是\n",
    ] {
        let question = read_text(text).expect_err(text);
        assert_mentions(
            &question,
            &[
                "第 1 行",
                "是表头，还是一行数据",
                ".header()",
                ".no_header()",
            ],
        );
        let label = text.lines().next().unwrap().split(',').count();
        let options = TableOptions::new().header().label(&format!("第{label}列"));
        assert_eq!(read_text_with(text, options).unwrap().data.n_rows(), 3);
    }
}

#[test]
fn a_unit_under_one_name_is_no_stray_among_the_numbers() {
    let text = "年龄,x,y\n岁,,\n25,0.5,0\n31,2,1\n47,1.5,0\n";
    assert_mentions(&read_text(text).unwrap_err(), &["哪一行是表头"]);
    let table = read_text_with(text, TableOptions::new().header()).unwrap();
    assert_eq!(table.data.names(), ["年龄", "x"]);
}

#[test]
fn options_settle_the_layout_and_lines_keep_their_numbers() {
    let text = "7,1\r\n\r\n时长,通过\r\n小时,是否\r\n5,0\r\n,1\r\n3,1\r\n8,0\r\n";
    let read = |options: TableOptions| read_text_with(text, options.drop_missing());
    let table = read(TableOptions::new().skip(2).header()).unwrap();
    assert_eq!(table.data.names(), ["时长"]);
    assert_mentions(&table, &["开头的 2 行", "第 4 行“小时,是否”", "行号是 6"]);
    assert_eq!(
        read(TableOptions::new().skip(4).no_header())
            .unwrap()
            .data
            .n_rows(),
        3
    );
    assert_mentions(
        &read(TableOptions::new().skip(2)).unwrap_err(),
        &[".skip(2).header()", ".skip(3).header()"],
    );
    assert_mentions(
        &read(TableOptions::new().skip(usize::MAX)).unwrap_err(),
        &["没有数据"],
    );
}

#[test]
fn a_quoted_line_break_may_fall_where_the_work_is_divided() {
    let remark = format!("\"{}\"", "a line\n".repeat(40));
    let rows = (0..9001).map(|i| format!("{i}.5,{remark},{}\n", i % 2));
    let table = read_text(&format!("x,remark,y\n{}", String::from_iter(rows))).unwrap();
    assert_eq!(
        table.data.features().column(0),
        Array1::range(0.5, 9001.0, 1.0)
    );
}

#[test]
fn punctuation_inside_a_text_column_does_not_split_it() {
    for (separator, remark) in [
        (",", "很好，继续、加油"),
        (",", "a b c d e"),
        (",", "a;b|c"),
        ("\t", "Lee, Ann, B, C"),
        ("\t", "12 Main St"),
        (";", "a,b,c,d,e"),
    ] {
        let text = ["x_id_y\n", "5_@_0\n", "4_@_1\n", "7_@_1\n"]
            .concat()
            .replace('_', separator)
            .replace('@', remark);
        let table = read_text(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.data.names(), ["x"], "{text:?}");
        assert_eq!(table.data.features(), array![[5.0], [4.0], [7.0]]);
    }
}

#[test]
fn a_column_shows_how_its_numbers_are_written() {
    for (cells, values) in [
        (["1,234", "2,000.5", "7"], [1234.0, 2000.5, 7.0]),
        (["1,234", "0,5", "7"], [1.234, 0.5, 7.0]),
        (["1.234", "2.000,5", "7"], [1234.0, 2000.5, 7.0]),
        (["1,234", "1,000,000", "1 000"], [1234.0, 1e6, 1e3]),
        (["50%", "12.5 %", "0"], [0.5, 0.125, 0.0]),
        (["￥1,200.00", "-¥3", "(4.5)"], [1200.0, -3.0, -4.5]),
        (["−1", "1,5E+3", "1'000"], [-1.0, 1500.0, 1e3]),
    ] {
        let [a, b, c] = cells;
        let table = read_text(&format!("x;y\n{a};0\n{b};1\n{c};1\n")).unwrap();
        assert_eq!(table.data.features().column(0).to_vec(), values);
        assert_mentions(&table, &["读作"]);
    }
    let by_neighbour = read_text("a,b,y\n\"1,234\",0.5,0\n7,2,1\n").unwrap();
    assert_eq!(by_neighbour.data.features()[[0, 0]], 1234.0);
}

#[test]
fn what_is_unclear_is_refused_with_its_line_and_value() {
    let refusals: &[(&str, &[&str])] = &[
        (
            "x\ty\n7\t0\n1,234\t1\n8\t0\n",
            &["第 3 行", "1234", "1.234"],
        ),
        ("x,y\n\"1,000\",0\n\"2,000\",1\n", &["第 2 行", "1000"]),
        ("x;y\n7;0\n1.234;1\n8;0\n", &["第 3 行", "1234", "1.234"]),
        (
            "x;y\n0.5;0\n2.5;1\n1,5;0\n",
            &["第 4 行", "“1,5”", "不一致"],
        ),
        ("x,y\n50%,0\n60,1\n70%,0\n", &["第 3 行", "“60”", "不一致"]),
        ("x,y\n5,0\n1O,1\n7,0\n", &["第 3 行", "“1O”", "不是数"]),
        ("x,y\n5,0\nabc,1\n5,1\n", &["第 3 行", "“abc”", "不是数"]),
        ("x,y\n0.5x,0\n2,1\n7,0\n", &["第 2 行", "“0.5x”"]),
        ("0.5x,0\n2,1\n7,0\n", &["第 1 行", "0.5x"]),
        ("3,ys\n2,yes\n7,no\n5,no\n", &["第 1 行", "ys"]),
        ("x,y\n5,0\n6,1,9\n7,0\n", &["第 3 行", "3 格"]),
        ("a,b,y\n5,1,0\n6,2,1\n7,0\n", &["第 4 行", "2 格"]),
        ("x,y\n0,5,0\n1,5,1\n2,5,0\n", &["第 1 行", "3 列"]),
        (
            "x,y,z\n5,0,a\n6,1,b\n7,0,\"c\n8,1,d\n",
            &["第 4 行", "引号"],
        ),
        (
            "x,y,z\n5,0,\"a\n6,1,b\n7,0,\"c\n8,1,d\n9,0,e\n",
            &["第 2 行", "引号"],
        ),
        ("x,y\n5,0\n6,1\n7,0\n8 1\n", &["第 5 行", "1 格"]),
        ("x,y\n5,0\n6,1\n7,0\n7.5。1\n", &["第 5 行", "1 格"]),
        ("x,y\n8 1\n5,0\n6,1\n7,0\n", &["第 2 行", "1 格"]),
        ("缺考,否\n5,是\n6,否\n7,是\n", &["第 1 行", "缺考"]),
        ("1.2.3,7x,0\n5,1,0\n6,2,1\n7,4,1\n", &["第 1 行", "1.2.3"]),
        ("x\n1\n2\n", &["两列"]),
        ("成绩,,\n\n序号,x,y\n", &["只有表头"]),
        ("x,y\n", &["只有表头"]),
        (" \n\n", &["没有数据"]),
    ];
    for (text, words) in refusals {
        assert_mentions(&read_text(text).expect_err(text), words);
    }
}

#[test]
fn files_that_are_not_text_tables_are_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8], &str); 5] = [
        ("a.XLSX", b"x,y\n1,0\n", "另存为"),
        ("renamed.csv", b"PK\x03\x04\x14\0", "工作簿"),
        ("old.csv", b"\xD0\xCF\x11\xE0\xA1\xB1", "工作簿"),
        ("a.png", b"\x89PNG\r\n\x1A\n\0\0", "二进制"),
        ("cut.csv", b"\xEF\xBB\xBFx,y\n1,\xE6\x98\n", "第 2 行"),
    ];
    for (name, bytes, cause) in files {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        assert_mentions(&read_table(&path).unwrap_err(), &[cause]);
    }
    assert_mentions(&read_table(folder.path()).unwrap_err(), &["文件夹"]);
    assert_mentions(
        &read_table("absent.csv").unwrap_err(),
        &["找不到", "absent.csv"],
    );
}

/// Elsewhere a file of this length would really take the space.
#[cfg(unix)]
#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((4 << 30) + 1).unwrap();
    assert_mentions(&read_table(file.path()).unwrap_err(), &["4 GiB"]);
}

#[test]
fn wide_tables_are_read_up_to_the_limit() {
    let table = |columns: usize| {
        let row = |i: usize| format!("{}{}\n", format!("{i}.5,").repeat(columns - 1), i % 2);
        read_text(&(0..3).map(row).collect::<String>())
    };
    assert_eq!(table(4096).unwrap().data.features().dim(), (3, 4095));
    assert_mentions(&table(4097).unwrap_err(), &["4096"]);
}

#[test]
fn a_long_table_keeps_every_bit_and_its_line_numbers() {
    let mut rng = Rng::with_seed(2);
    let x = Array2::from_shape_simple_fn((60_000, 2), || rng.f64() - 0.5);
    let lines = x
        .outer_iter()
        .zip(1..)
        .map(|(row, n)| format!("{n},{},{:e},{}\r\n", row[0], row[1], n % 2));
    let text = format!("id,a,b,y\r\n{}", String::from_iter(lines));
    assert!(
        read_text(&format!("{text}合计,1,2,30000\r\n"))
            .unwrap()
            .data
            .features()
            == x
    );
    assert_mentions(
        &read_text(&format!("{text}60001,,2,1")).unwrap_err(),
        &["第 60002 行", "第 2 列"],
    );
}

#[test]
fn short_decimals_are_read_to_the_last_bit() {
    let mut rng = Rng::with_seed(5);
    let mut field = || {
        format!(
            "{:.*}",
            rng.usize(..14),
            (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-3..9))
        )
    };
    let fields = Vec::from_iter((0..5000).map(|_| field()));
    let rows = fields
        .iter()
        .zip(0..)
        .map(|(field, i)| format!("{field},{}\n", i % 2));
    let table = read_text(&format!("x,y\n{}", String::from_iter(rows))).unwrap();
    let expected = Array1::from_iter(fields.iter().map(|field| field.parse::<f64>().unwrap()));
    assert_eq!(table.data.features().column(0), expected);
}

#[test]
fn no_input_panics_or_hangs() {
    let pieces = [
        ",", ",", ";", "\t", " ", "，", "、", "|", "\n", "\n", "\r", "\"", "\"", "'", "0", "1",
        "-", ".", "e9", "%", "(", "NA", "是", "合计", "注", "#", "sep=", "id", "\u{FEFF}",
        "\u{3000}", "\u{1A}", "１", "1,234", "x,y\n",
    ];
    let fixtures = std::fs::read_dir("tests/fixtures/tables").unwrap();
    let mut seeds: Vec<Vec<u8>> = fixtures
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
        .collect();
    seeds.sort();
    let mut rng = Rng::with_seed(3);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..3000 {
        let from_nothing = rng.usize(..4) == 0;
        let mut bytes = if from_nothing {
            Vec::new()
        } else {
            seeds[rng.usize(..seeds.len())].clone()
        };
        for _ in 0..rng.usize(..if from_nothing { 40 } else { 5 }) {
            let at = rng.usize(..=bytes.len());
            match rng.usize(..20) {
                0 => bytes.truncate(at),
                1 => bytes.insert(at, rng.u8(..)),
                2..5 if at < bytes.len() => _ = bytes.remove(at),
                _ => _ = bytes.splice(at..at, pieces[rng.usize(..pieces.len())].bytes()),
            }
        }
        // A new file each time: some file systems wait for the disk when one is overwritten.
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&bytes).unwrap();
        let options = match rng.usize(..6) {
            0 => TableOptions::new().drop_missing(),
            1 => TableOptions::new().label("1").positive("0"),
            2 => TableOptions::new().features(&["1"]).drop_missing(),
            3 => TableOptions::new().skip(1).header().categorical(&["1"]),
            _ => TableOptions::new(),
        };
        let result = std::panic::catch_unwind(|| options.read(file.path()));
        match result.unwrap_or_else(|_| panic!("{:?}", String::from_utf8_lossy(&bytes))) {
            Ok(table) => {
                let (data, _) = (&table.data, table.read_new_rows(file.path()));
                assert!(
                    (1.0..data.n_rows() as f64).contains(&data.labels().sum())
                        && data.n_features() > 0
                );
                accepted += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(
        accepted > 300 && refused > 300,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn a_few_characters_tell_the_encoding() {
    let headers: [(&[u8], [&str; 2]); 4] = [
        (b"\xCA\xB1\xB3\xA4,\xCD\xA8\xB9\xFD", ["时长", "通过"]),
        ("µg/m³,été".as_bytes(), ["µg/m³", "été"]),
        ("θ,λ".as_bytes(), ["θ", "λ"]),
        ("да,вид".as_bytes(), ["да", "вид"]),
    ];
    for (header, [feature, label]) in headers {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&[header, b"\n5,0\n3,1\n8,0\n"].concat())
            .unwrap();
        let table = read_table(file.path()).unwrap();
        assert_eq!([&table.data.names()[0], &table.label], [feature, label]);
    }
}

#[test]
fn a_comma_in_a_chinese_table_groups_thousands() {
    let table = read_text("收入,y\n\"12,500\",0\n800,1\n\"3,000\",0\n").unwrap();
    assert_eq!(table.data.features(), array![[12500.0], [800.0], [3000.0]]);
    assert_mentions(&table, &["读作"]);
    assert!(read_text("收入;y\n12,500;0\n800;1\n3,000;0\n").is_err());
}
