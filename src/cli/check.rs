//! `vivant check`: checks the successive grids that a pupil's program printed.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::output;
use crate::analysis::check::check;
use crate::config::Settings;
use crate::control::Control;
use crate::error::{Error, Fault, Result};
use crate::format::series::{self, Series};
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
    Control::default().supervise(|| judge(arguments, settings)).or_else(|error| {
        output::warn(&format!("vivant: {}", Fault::from(error).shown(settings.language())));
        Ok(ExitCode::FAILURE)
    })
}

fn judge(arguments: &Arguments, settings: &Settings) -> Result<ExitCode> {
    let (name, language) = (arguments.file.display().to_string(), settings.language());
    let edges =
        settings.fresh_rule().grid.map(|grid| grid.edges).filter(|edges| matches!(edges, Edges::Dead | Edges::Torus));
    let rule = settings.rule.for_command("check")?;
    let edges = edges.ok_or(Fault::UncheckableEdges)?;
    let Series { boards, lines, afterword } = if arguments.file == Path::new("-") {
        series::read(std::io::stdin().lock(), "standard input")?
    } else {
        series::read(File::open(&arguments.file).map_err(|error| Error::io(&name, error))?, &name)?
    };
    let (mismatch, grids) = (check(&boards, &rule.table, edges), boards.len());
    let (rows, columns) = (boards[0].len(), boards[0][0].len());
    if let Some(words) = afterword {
        output::warn(&say!(
            language,
            "vivant: warning: what follows the last grid is ignored: {words}",
            "vivant : attention, ce qui suit la dernière grille est ignoré : {words}"
        ));
    }
    let printed = match &mismatch {
        None if arguments.json => output::print_json(&json!({ "ok": true, "grids": grids })),
        Some(mismatch) if arguments.json => {
            let causes: Vec<_> = mismatch.mistakes.iter().map(|mistake| mistake.cause()).collect();
            output::print_json(&json!({
                "ok": false, "grids": grids, "generation": mismatch.generation, "line": mismatch.line, "column": mismatch.column,
                "cause": causes.first().unwrap_or(&"unknown"), "causes": causes,
            }))
        }
        Some(mismatch) => {
            let (report, line) = (mismatch.describe(language), lines[mismatch.generation]);
            output::print(say!(
                language,
                "{report}\nThe wrong grid ({rows} lines, {columns} columns) starts on line {line} of the text.",
                "{report}\nLa grille fausse ({rows} lignes, {columns} colonnes) commence à la ligne {line} du texte."
            ))
        }
        None => output::print(say!(
            language,
            "Correct: each of the {grids} grids ({rows} lines, {columns} columns) follows from the one before.",
            "Correct : chacune des {grids} grilles ({rows} lignes, {columns} colonnes) découle de la précédente."
        )),
    };
    match printed {
        // A script may want the status alone.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
    .map(|()| mismatch.map_or(ExitCode::SUCCESS, |_| MISMATCH.into()))
}
