//! The one error type of the library.

use std::io;

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message names the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{file}: {source}")]
    #[non_exhaustive]
    Io {
        /// The file's name.
        file: String,
        /// What the system reported.
        source: io::Error,
    },
    /// A file is damaged, or is not of a kind that vivant reads.
    #[error("{file}, line {line}: {cause}")]
    #[non_exhaustive]
    Syntax {
        /// The file's name.
        file: String,
        /// The line of the fault, counted from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// A rule is malformed, or of a family that vivant does not run.
    #[error("rule \"{rule}\": {cause}")]
    #[non_exhaustive]
    Rule {
        /// The rule as it was written.
        rule: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A request cannot be met, such as a pattern that is too large for its grid or file format.
    #[error("{0}")]
    #[non_exhaustive]
    Invalid(String),
    /// The live pattern does not fit in the memory limit. The pattern is as it was.
    #[error("the live pattern does not fit in the memory limit of {} MiB; raise --memory or engine.memory", limit.div_ceil(1 << 20))]
    #[non_exhaustive]
    OutOfMemory {
        /// The limit, in bytes.
        limit: u64,
    },
    /// The work was cancelled. The pattern is as it was.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn io(file: impl std::fmt::Display, source: io::Error) -> Self {
        Self::Io { file: file.to_string(), source }
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut start: String = text.chars().take(LONGEST).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    printable(&start)
}

/// A user's text with nothing left in it that a terminal, title or file would obey.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}
