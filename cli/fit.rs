//! `logitbook fit`: a logistic regression on the user's own table, as a report or as JSON.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use logitbook::data::{LoadedTable, TableOptions};
use logitbook::metrics::accuracy;
use logitbook::train::{Fit, Status, fit_l2, inference};
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(after_help = "COL 是表头，或从 1 数起的列号。只有拟合收敛时，退出码才是 0。")]
pub struct Args {
    #[arg(help = "文本表格：每行一个样本，用逗号、分号、制表符或空格分列")]
    file: PathBuf,
    #[arg(
        long,
        value_name = "COL",
        help = "标签所在的列（默认：最后一列；拿不准时会问）"
    )]
    label: Option<String>,
    #[arg(
        long,
        value_name = "VALUE",
        allow_hyphen_values = true,
        help = "标签的哪种取值算正类（默认：1 或表示肯定的那一种；拿不准时会问）"
    )]
    positive: Option<String>,
    #[arg(
        long,
        value_name = "COL,…",
        value_delimiter = ',',
        help = "只用这些列当特征"
    )]
    features: Vec<String>,
    #[arg(long, value_name = "COL,…", value_delimiter = ',', help = "略去这些列")]
    drop: Vec<String>,
    #[arg(
        long,
        value_name = "COL,…",
        value_delimiter = ',',
        help = "把这些列当作类别，即使它们写的是数"
    )]
    categorical: Vec<String>,
    #[arg(long, conflicts_with = "no_header", help = "第一行是表头")]
    header: bool,
    #[arg(long, help = "第一行就是数据")]
    no_header: bool,
    #[arg(long, value_name = "N", help = "先跳过文件开头的 N 行")]
    skip: Option<usize>,
    #[arg(long, help = "略去有缺失值的行，而不是报错")]
    drop_missing: bool,
    #[arg(long, value_name = "λ", value_parser = penalty, allow_negative_numbers = true,
        help = "L2 惩罚：按表格里的单位最小化 −ℓ + (λ/2)‖w‖²，截距不受惩罚（默认：0）")]
    l2: Option<f64>,
    #[arg(long, help = "输出一个 JSON 对象，而不是报告")]
    json: bool,
}

fn penalty(text: &str) -> Result<f64, &'static str> {
    let lambda = text
        .parse()
        .ok()
        .filter(|lambda| (0.0..f64::INFINITY).contains(lambda));
    lambda.ok_or("λ 必须是有限的非负数，例如 --l2 1")
}

impl Args {
    fn options(&self) -> TableOptions {
        // A question ends with this command again, as it was called.
        let program = std::env::args_os().next().unwrap_or_default();
        let mut command = [&*program, "fit".as_ref(), self.file.as_ref()]
            .map(|word| word.to_string_lossy().into_owned())
            .to_vec();
        command.extend(
            self.l2
                .iter()
                .flat_map(|lambda| ["--l2".to_owned(), lambda.to_string()]),
        );
        command.extend(self.json.then(|| "--json".to_owned()));
        let [features, drop, categorical] = [&self.features, &self.drop, &self.categorical]
            .map(|list| Vec::from_iter(list.iter().map(String::as_str)));
        let mut options = TableOptions::new()
            .for_command(command)
            .features(&features)
            .drop(&drop)
            .categorical(&categorical);
        if let Some(lines) = self.skip {
            options = options.skip(lines);
        }
        if self.header {
            options = options.header();
        } else if self.no_header {
            options = options.no_header();
        }
        if let Some(column) = &self.label {
            options = options.label(column);
        }
        if let Some(value) = &self.positive {
            options = options.positive(value);
        }
        if self.drop_missing {
            options = options.drop_missing();
        }
        options
    }
}

pub fn main(args: Args) -> Result<()> {
    let started = Instant::now();
    let table = args.options().read(&args.file)?;
    let loaded = Instant::now();
    let fit = fit_l2(&table.data, args.l2.unwrap_or(0.0)).map_err(|error| {
        anyhow!("{error}\n略去列用 --drop，加惩罚用 --l2，例如 --l2 1。\n\n{table}")
    })?;
    let seconds = [loaded - started, loaded.elapsed()].map(|time| time.as_secs_f64());

    let output = if args.json {
        format!("{:#}", as_json(&table, &fit, seconds))
    } else {
        report(&table, &fit)?
    };
    match writeln!(io::stdout(), "{output}") {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        written => written?,
    }
    match fit.status {
        Status::Converged => Ok(()),
        Status::Separated => bail!("{}\n例如加上 --l2 1。", fit.explanation()),
        _ => bail!(
            "拟合没有收敛，系数不可信。请检查有没有极端的数值或几乎重复的列，或者用 --l2 加大惩罚。"
        ),
    }
}

/// How the table was read and, only if they can be trusted, the coefficients.
fn report(table: &LoadedTable, fit: &Fit) -> Result<String> {
    if fit.status != Status::Converged {
        return Ok(format!(
            "{table}\n\n{}：没有可以报告的系数。",
            fit.status.name()
        ));
    }
    let positive = &table.positive;
    let coefficients = match inference(&table.data, fit) {
        Ok(inference) => format!(
            "迭代 {} 次，ℓ = {:.4}。{}\n{inference}\n\n几率比：其他特征不变时，这个特征每增加 1（类别则是与参照相比），“{positive}”的几率变为原来的多少倍。\n\
             p：假如真实的系数是 0，z 离 0 这么远或更远的概率。",
            fit.steps(),
            fit.log_likelihood,
            fit.status
        ),
        Err(_) if fit.lambda > 0.0 => {
            format!("{fit}\n\n惩罚把系数拉向了 0，所以不给出标准误和几率比。")
        }
        Err(cause) => format!("{fit}\n\n{cause}"),
    };
    let accuracy = accuracy(&table.data, &fit.theta)?;
    Ok(format!(
        "{table}\n\n{coefficients}\n在这些行上的准确率是 {accuracy}；换成新数据，通常会低一些。"
    ))
}

fn as_json(table: &LoadedTable, fit: &Fit, [load, fitting]: [f64; 2]) -> Value {
    let status = match fit.status {
        Status::Converged => "converged",
        Status::Separated => "separated",
        _ => "not_converged",
    };
    let warning = (fit.status != Status::Converged).then(|| fit.explanation());
    let tests = inference(&table.data, fit).ok();
    let columns = tests
        .iter()
        .map(|all| [&all.standard_errors, &all.z, &all.p_values]);
    let [errors, z, p] = [0, 1, 2].map(|k| columns.clone().next().map(|all| all[k].to_vec()));
    let weights = |all: &Option<Vec<f64>>| all.as_ref().map(|all| all[1..].to_vec());
    let intercept = |all: &Option<Vec<f64>>| all.as_ref().map(|all| all[0]);
    json!({
        "status": status,
        "rows": table.data.n_rows(),
        "label": table.label,
        "positive": table.positive,
        "features": table.data.names(),
        "intercept": fit.theta[0],
        "coefficients": fit.theta.iter().skip(1).collect::<Vec<_>>(),
        "standard_errors": weights(&errors),
        "z": weights(&z),
        "p": weights(&p),
        "intercept_standard_error": intercept(&errors),
        "intercept_z": intercept(&z),
        "intercept_p": intercept(&p),
        "log_likelihood": fit.log_likelihood,
        "iterations": fit.steps(),
        "notes": table.notes.iter().chain(&warning).collect::<Vec<_>>(),
        "seconds": {"load": load, "fit": fitting},
    })
}
