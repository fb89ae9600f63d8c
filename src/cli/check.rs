//! `vivant check`: checks the successive grids that a pupil's program printed.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::output;
use crate::analysis::check::check;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::format::series;
use crate::language::say;
use crate::rule::Edges;

/// The exit status when a grid is wrong.
const MISMATCH: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The grids, separated by empty lines or headings; - for standard input
    file: PathBuf,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<ExitCode> {
    let (name, language) = (arguments.file.display().to_string(), settings.language());
    let edges =
        settings.fresh_rule().grid.map(|grid| grid.edges).filter(|edges| matches!(edges, Edges::Dead | Edges::Torus));
    let edges =
        edges.ok_or(Error::Invalid("printed grids have dead edges or are a torus; choose with --edges".into()))?;
    let boards = if arguments.file == Path::new("-") {
        series::read(std::io::stdin().lock(), "standard input")?
    } else {
        series::read(File::open(&arguments.file).map_err(|error| Error::io(&name, error))?, &name)?
    };
    let (mismatch, grids) = (check(&boards, &settings.rule.table, edges), boards.len());
    match &mismatch {
        None if arguments.json => output::print_json(&json!({ "ok": true, "grids": grids })),
        Some(mismatch) if arguments.json => {
            let causes: Vec<_> = mismatch.mistakes.iter().map(|mistake| mistake.cause()).collect();
            output::print_json(&json!({
                "ok": false, "grids": grids, "generation": mismatch.generation, "line": mismatch.line, "column": mismatch.column,
                "cause": causes.first().unwrap_or(&"unknown"), "causes": causes,
            }))
        }
        Some(mismatch) => output::print(mismatch.describe(language)),
        None => {
            let (rows, columns) = (boards[0].len(), boards[0][0].len());
            output::print(say!(
                language,
                "Correct: each of the {grids} grids ({rows} lines, {columns} columns) follows from the one before.",
                "Correct : chacune des {grids} grilles ({rows} lignes, {columns} colonnes) découle de la précédente."
            ))
        }
    }?;
    Ok(mismatch.map_or(ExitCode::SUCCESS, |_| MISMATCH.into()))
}
