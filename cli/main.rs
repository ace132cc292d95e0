//! The command that opens, runs, checks and publishes the workbook.

mod advice;
mod built;
mod check;
mod chinese;
mod clock;
mod derivation;
mod files;
mod fit;
mod help;
mod html;
mod init;
mod lab;
mod markdown;
mod notebook;
mod site;
#[cfg(test)]
#[path = "../tests/common/skip.rs"]
mod skip;
mod snapshot;
mod typesetter;
mod verify;
mod work;
mod workbook;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use logitbook::exercise::sections;

#[derive(Parser)]
#[command(
    version,
    disable_version_flag = true,
    about = "《逻辑回归：从似然到代码》：打开、运行、检查和发布这本练习册"
)]
struct Cli {
    #[arg(short = 'V', long, action = clap::ArgAction::Version, help = "显示版本")]
    version: (),
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(about = "做好准备，在 JupyterLab 里打开第 0 章（默认命令）")]
    Lab(lab::server::Args),
    #[command(about = "只做准备：安装内核和 JupyterLab，预先编译")]
    Setup,
    #[command(about = "在全新的内核里从头运行笔记本")]
    Run(lab::run::Args),
    #[command(about = "不启动内核，检查推导、公式、链接和 Markdown")]
    Check(check::Args),
    #[command(about = "把运行过的笔记本生成为静态网页")]
    Site(site::Args),
    #[command(about = "用你自己的表格拟合逻辑回归")]
    Fit(fit::Args),
    #[command(about = "按章列出哪些练习通过了，下一道是哪道")]
    Progress,
    #[command(about = "把旧练习册里你的答案、笔记和数据搬到这一份里")]
    Import(work::import::Args),
    #[command(about = "写出一份全新的练习册，从不覆盖已有的文件")]
    Init(init::Args),
    #[command(about = "启动一个内核（由 Jupyter 调用）")]
    Kernel(lab::kernel::Args),
}

fn main() -> ExitCode {
    let matches = chinese::localized(Cli::command()).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            eprintln!("错误：{}", chinese::usage_error(&error));
            return ExitCode::from(2);
        }
    };
    let default = || Command::Lab(lab::server::Args::default());
    let result = match cli.command.unwrap_or_else(default) {
        Command::Lab(args) => lab::server::main(args),
        Command::Setup => lab::setup::main(),
        Command::Run(args) => lab::run::main(args),
        Command::Init(args) => init::main(args),
        Command::Progress => work::progress::main(),
        Command::Import(args) => work::import::main(args),
        Command::Kernel(args) => lab::kernel::main(args),
        Command::Check(args) => check::main(args),
        Command::Site(args) => site::main(args),
        Command::Fit(args) => fit::main(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("错误：{}", chinese::explain(&error));
            ExitCode::FAILURE
        }
    }
}
