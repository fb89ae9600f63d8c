//! Chooses a writer, refuses what a format cannot hold, and saves atomically.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;

use super::draft::{MAX_OPEN_TILES, MAX_TILES};
use super::lines::{MAX_BYTES, MAX_LINE};
use super::{life, macrocell, rle, text};
use crate::control::heed;
use crate::error::{Error, Result};
use crate::pattern::{Leaf, Pattern};

/// The longest side of a flat file: Golly reads no longer one.
const MAX_SIDE: u32 = 2_000_000_000;

/// A format that vivant writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`: keeps everything.
    Rle,
    /// `.mc`: keeps everything, at any size.
    Macrocell,
    /// `.cells`: keeps the name and comments.
    Plaintext,
    /// `.lif` or `.life`: Life 1.06, which keeps all but the generation.
    Life106,
    /// `.txt`: rows of 0 and 1, with spaces between.
    Grid,
    /// `.csv`: rows of 0 and 1, with commas between.
    Csv,
}

impl Format {
    /// The format that a file's name asks for, and whether it is to be gzipped.
    pub(crate) fn of(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match plain.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Self::Rle,
            Some("mc") => Self::Macrocell,
            Some("cells") => Self::Plaintext,
            Some("lif" | "life") => Self::Life106,
            Some("txt") => Self::Grid,
            Some("csv") => Self::Csv,
            _ => {
                return Err(Error::Invalid(format!(
                    "{}: the name must end in .rle, .mc, .cells, .lif, .txt or .csv, with or without .gz",
                    path.display()
                )));
            }
        };
        Ok((format, plain != name))
    }

    /// Refuses a pattern whose file would be too large to read back.
    pub(crate) fn check(self, pattern: &Pattern) -> Result<(), &'static str> {
        let frame = pattern.frame();
        let (area, tiles) = (&frame.width * &frame.height, pattern.cells.root.summary().leaves as usize);
        let within = |number: BigUint, most: u64| number <= most.into();
        let runs = |leaf: &Leaf| leaf.0.iter().map(|row| u64::from((row & !(row << 1)).count_ones())).sum();
        let fits = match self {
            Self::Macrocell => return Ok(()),
            _ if frame.width.clone().max(frame.height) > MAX_SIDE.into() => false,
            Self::Rle => {
                // There are no more runs than cells, which need no counting.
                let is_short = |count| within(count, MAX_BYTES / 4);
                tiles <= MAX_TILES && (is_short(pattern.population()) || is_short(pattern.cells.total(|_| None, runs)))
            }
            Self::Life106 => {
                frame.x.bits().max(frame.y.bits()) < 60
                    && tiles <= MAX_OPEN_TILES
                    && within(pattern.population(), MAX_BYTES / 16)
            }
            Self::Plaintext | Self::Grid | Self::Csv => {
                within(area, MAX_BYTES / 2) && within(frame.width, MAX_LINE as u64 / 2)
            }
        };
        if fits { Ok(()) } else { Err("the pattern is too large for this format; save it as .mc") }
    }

    fn write(self, pattern: &Pattern, out: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::with_capacity(64 << 10, Capped { out, room: MAX_BYTES });
        match self {
            Self::Rle => rle::write(pattern, out),
            Self::Macrocell => macrocell::write(pattern, out),
            Self::Plaintext => text::write_cells(pattern, out),
            Self::Life106 => life::write(pattern, out),
            Self::Grid => text::write_picture(pattern, &pattern.frame(), ["0", "1"], " ", out),
            Self::Csv => text::write_picture(pattern, &pattern.frame(), ["0", "1"], ",", out),
        }?;
        out.flush()
    }
}

/// Fails rather than write a file that is too large to read.
struct Capped<W> {
    out: W,
    room: u64,
}

impl<W: Write> Write for Capped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        heed(bytes.len());
        let too_large = || io::Error::other(super::lines::too_large());
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes a file so that, whatever happens, it is either complete or as it was before.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |error| Error::io(path.display(), error);
    let buffered = |file: &mut dyn Write| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush().map_err(failed))
    };
    match path.metadata() {
        // A rename would put a file in the place of a device or a pipe.
        Ok(existing) if !existing.is_file() => {
            return buffered(&mut File::options().write(true).open(path).map_err(failed)?);
        }
        Ok(existing) if existing.permissions().readonly() => {
            return Err(failed(io::ErrorKind::PermissionDenied.into()));
        }
        _ => {}
    }
    // A link keeps pointing to the file that it names.
    let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into())).map_err(failed)?;
    buffered(&mut file)?;
    file.commit().map_err(failed)
}

impl Pattern {
    /// Saves in the format that the extension names (see [`Format`]), gzipped if `.gz` follows it.
    ///
    /// # Errors
    /// If the pattern is too large for the format, or the file cannot be written. An existing
    /// file is then as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let (format, gzipped) = Format::of(path)?;
        format.check(self).map_err(|cause| Error::Invalid(format!("{}: {cause}", path.display())))?;
        write_atomically(path, |file| {
            let written = if gzipped {
                let mut gzip = GzEncoder::new(file, Compression::default());
                format.write(self, &mut gzip).and_then(|()| gzip.try_finish())
            } else {
                format.write(self, file)
            };
            written.map_err(|error| Error::io(path.display(), error))
        })
    }

    /// A warning, if this file's format has no place for a rule or a generation that matters.
    pub(crate) fn left_out_of(&self, path: &Path) -> Option<String> {
        let is_plain =
            self.rule.notation == "B3/S23" && self.rule.grid.is_none_or(|grid| grid.edges == crate::rule::Edges::Dead);
        let is_inverted = self.rule.alternates() && self.generation.bit(0);
        let lost = match Format::of(path).ok()?.0 {
            Format::Plaintext | Format::Grid | Format::Csv if !is_plain => format!("the rule {}", self.rule),
            Format::Life106 if is_inverted => "the generation, which is odd and matters under B0".into(),
            _ => return None,
        };
        Some(format!("{} has no place for {lost}; .rle and .mc keep it", path.display()))
    }

    /// Writes to a stream.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// vivant::Pattern::from_cells([(0, 0), (1, 0), (2, 0)]).write(&mut text, vivant::Format::Rle)?;
    /// assert_eq!(text, b"x = 3, y = 1, rule = B3/S23\n3o!\n");
    /// # Ok::<(), vivant::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pattern is too large for the format, or the stream fails.
    pub fn write(&self, out: impl Write, format: Format) -> Result<()> {
        format.check(self).map_err(|cause| Error::Invalid(cause.into()))?;
        format.write(self, out).map_err(|error| Error::io("output", error))
    }
}
