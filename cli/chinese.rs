//! Chinese for what clap and the operating system would say in English.

use std::error::Error;
use std::io;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command};

/// Gives a command and its subcommands Chinese headings in their help.
pub fn localized(command: Command) -> Command {
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::Help)
        .help("显示帮助");
    command
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .arg(help)
        .mut_args(|arg| arg.help_heading("参数"))
        .subcommand_help_heading("命令")
        .help_template("{about}\n\n用法：{usage}\n\n{all-args}")
        .mut_subcommands(localized)
}

/// What is wrong with the arguments.
pub fn usage_error(error: &clap::Error) -> String {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (arg, value) = (
        part(ContextKind::InvalidArg),
        part(ContextKind::InvalidValue),
    );
    let cause = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            format!("没有 {} 这个命令", part(ContextKind::InvalidSubcommand))
        }
        ErrorKind::UnknownArgument => format!("不认识参数 {arg}"),
        ErrorKind::MissingRequiredArgument => format!("缺少参数 {arg}"),
        ErrorKind::ArgumentConflict => {
            format!("{arg} 不能和 {} 一起用", part(ContextKind::PriorArg))
        }
        ErrorKind::InvalidValue if value.is_empty() => format!("{arg} 后面需要一个值"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            // Our own parsers give their reason in Chinese; clap's give theirs in English.
            match error.source().map(ToString::to_string) {
                Some(reason) if !reason.is_ascii() => format!("{arg} 不能是“{value}”：{reason}"),
                _ => format!("{arg} 不能是“{value}”"),
            }
        }
        _ => format!("参数 {arg} 有误"),
    };
    format!("{cause}。加上 --help 可以查看用法。")
}

/// An error and its causes, on one line.
pub fn explain(error: &anyhow::Error) -> String {
    let causes = error.chain().map(|cause| {
        let known = match cause.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::NotFound) => "它不存在，请检查路径。",
            Some(io::ErrorKind::IsADirectory) => "这是文件夹，请给出文件的路径。",
            Some(io::ErrorKind::PermissionDenied) => "没有权限。",
            Some(io::ErrorKind::StorageFull) => "磁盘满了。",
            Some(io::ErrorKind::InvalidData) => "它不是 UTF-8 编码的文本。",
            _ => return cause.to_string(),
        };
        known.to_owned()
    });
    causes.collect::<Vec<_>>().join("：")
}
