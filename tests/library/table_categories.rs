//! Categories, and new rows in the training table's coding.

use logitbook::prelude::*;

use crate::table::{assert_mentions, read_text, read_text_with};

/// A table whose second column repeats these values.
fn with_levels(levels: &str) -> String {
    let rows = levels.split(' ').cycle().zip(0..24);
    let rows = rows.map(|(level, i)| format!("{}.5,{level},{}\n", i % 5, i / 12));
    format!("x,c,y\n{}", String::from_iter(rows))
}

#[test]
fn the_reference_is_a_known_negative_or_else_the_first_in_order() {
    for (levels, names) in [
        ("西区 北区 南区", "c=南区 c=西区"),
        ("吸烟 非吸烟", "c=吸烟"),
        ("男 女", "c=男"),
        ("是 不详 否", "c=不详 c=是"),
        ("b A B a", "c=b"),
        ("+ -", "c=+"),
    ] {
        let table = read_text(&with_levels(levels)).unwrap();
        assert_eq!(table.data.names()[1..].join(" "), names);
    }
    let coded = read_text_with(
        &with_levels("10 2 1"),
        TableOptions::new().categorical(&["c"]),
    )
    .unwrap();
    assert_eq!(coded.data.names(), ["x", "c=2", "c=10"]);
    assert_eq!(
        coded.data.features().slice(s![..3, 1..]),
        array![[0.0, 1.0], [1.0, 0.0], [0.0, 0.0]]
    );
    assert_mentions(&coded, &["以“1”为参照"]);
}

#[test]
fn what_may_not_be_a_category_is_asked_about_until_it_is_called_one() {
    for (levels, words) in [
        ("1 2 3+", "第 4 行的“3+”不是数"),
        ("1 甲 乙", "第 3 行的“甲”"),
        ("5kg 6.5kg 8kg", "单位"),
        ("a b c d e f g h", "8 种文字"),
        ("√ ", "空着是表示“否”吗"),
    ] {
        let text = with_levels(levels);
        let question = read_text(&text).expect_err(levels);
        assert_mentions(
            &question,
            &[words, "categorical", ".label(\"y\").drop(&[\"c\"])"],
        );
        let table = read_text_with(&text, TableOptions::new().categorical(&["c"])).unwrap();
        assert_eq!(table.data.n_features(), levels.split(' ').count());
    }
}

#[test]
fn a_level_that_separates_is_named_even_if_it_is_the_reference() {
    let table = read_text(&(with_levels("b c") + "1.5,a,1\n")).unwrap();
    assert_eq!(fit(&table.data).unwrap().status, Status::Separated);
    assert_mentions(&table, &["“c=a”的样本只有一类"]);
}

#[test]
fn a_level_that_only_dropped_rows_have_gets_no_coefficient() {
    let text = with_levels("b c") + ",a,1\n";
    let table = read_text_with(&text, TableOptions::new().drop_missing()).unwrap();
    assert_eq!(table.data.names(), ["x", "c=c"]);
}

#[test]
fn new_rows_get_the_training_coding_however_they_are_written() {
    let table = read_text(&with_levels("North South West")).unwrap();
    for text in [
        "x,c\n2,West\n0.5,North",
        "\n  c，x\n  west，2\n  NORTH，0.5\n",
        "name\tx\tc\ty\nAnn\t2\tWest\t\nBo\t0.5\tNorth\t\n",
    ] {
        assert_eq!(
            table.new_rows(text).unwrap(),
            array![[2.0, 0.0, 1.0], [0.5, 0.0, 0.0]]
        );
    }
    for (text, words) in [
        ("x,c\n2,East", &["第 2 行的“East”", "“North”"][..]),
        ("x,c\n2,West\n,West", &["第 3 行", "“x”"]),
        ("x,c\n2o,West", &["“2o”"]),
        ("x,c\n缺考,West\n2,North", &["第 2 行"]),
        ("x\n2", &["找不到“c”"]),
        ("2,West\n3,West", &["找不到“x”", "表头"]),
    ] {
        assert_mentions(&table.new_rows(text).expect_err(text), words);
    }
}

#[test]
fn new_rows_of_other_tables() {
    let rows = |text: &str, options, new| {
        read_text_with(text, options)
            .unwrap()
            .new_rows(new)
            .unwrap()
    };
    let new = TableOptions::new;
    assert_eq!(
        rows("x,y\n5,0\n3,1\n8,0\n", new(), "x\n7\n2.5"),
        array![[7.0], [2.5]]
    );
    assert_eq!(
        rows("x;y\n0,5;0\n3;1\n", new(), "x;id\n1,250;7"),
        array![[1.25]]
    );
    for bare in ["7 2", "1 7 2"] {
        let options = new().label("1").features(&["3", "2"]);
        assert_eq!(
            rows("0,5,1\n1,3,9\n0,8,4\n", options, bare),
            array![[2.0, 7.0]]
        );
    }
    let ticked = rows(
        &with_levels("√ "),
        new().categorical(&["c"]),
        "x,c\n1,\n2,√",
    );
    assert_eq!(ticked, array![[1.0, 0.0], [2.0, 1.0]]);
    let words = rows("c,y\na,0\nb,1\nc,1\na,1\nb,0\n", new(), "c\nb\na");
    assert_eq!(words, array![[1.0, 0.0], [0.0, 0.0]]);
    let example = read_table("data/example.csv").unwrap();
    assert_eq!(
        example.read_new_rows("data/example.csv").unwrap(),
        example.data.features()
    );
}
