//! Rules and edges, as plain data.

mod grid;
mod hensel;
mod names;
mod notation;

use std::fmt;
use std::str::FromStr;

pub use grid::{Edges, Grid};
pub use names::NAMED;

use crate::error::{Error, Fault, excerpt};

/// The bit of the cell itself in a neighbourhood. Bits follow reading order, from NW = 256 to SE = 1.
pub const CENTRE: usize = 16;

/// The next state of a cell for each of the 512 neighbourhoods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table([u64; 8]);

impl Table {
    /// Tabulates a function of the neighbourhood.
    pub fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(next(word * 64 + bit)) << bit).sum()))
    }

    /// Whether the middle cell of this neighbourhood is alive next.
    pub fn next(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 == 1
    }

    /// The neighbour counts for birth and for survival, as bit sets, if only the count matters.
    pub fn counts(&self) -> Option<[u16; 2]> {
        self.counts_over(511 & !CENTRE)
    }

    /// The same, when only the cells of this mask are neighbours.
    pub fn counts_over(&self, neighbours: usize) -> Option<[u16; 2]> {
        let place = |cells: usize| (usize::from(cells & CENTRE != 0), 1 << (cells & neighbours).count_ones());
        let mut sets = [0; 2];
        for (state, count) in (0..512).filter(|&cells| self.next(cells)).map(place) {
            sets[state] |= count;
        }
        let agrees = |cells| self.next(cells) == (sets[place(cells).0] & place(cells).1 != 0);
        (0..512).all(agrees).then_some(sets)
    }
}

/// A rule with the grid that it runs on, such as `B3/S23` or `B36/S23:T100,100`.
///
/// ```
/// let rule: vivant::Rule = "HighLife:t100".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T100,100");
/// # Ok::<(), vivant::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub(crate) table: Table,
    /// The canonical spelling, without the grid.
    pub(crate) notation: String,
    /// `None` is the infinite plane.
    pub(crate) grid: Option<Grid>,
}

impl Rule {
    /// The same rule on another grid.
    pub(crate) fn on(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// The tables that step the stored cells from even and from odd generations.
    ///
    /// Under B0 the background itself lights up, so the stored cells are those that differ from it.
    pub(crate) fn stored_tables(&self) -> [Table; 2] {
        let next = |cells| self.table.next(cells);
        match (next(0), next(511)) {
            (false, _) => [self.table; 2],
            (true, true) => [Table::from_fn(|cells| !next(cells ^ 511)); 2],
            (true, false) => [Table::from_fn(|cells| !next(cells)), Table::from_fn(|cells| next(cells ^ 511))],
        }
    }

    /// The bits of a neighbourhood that are the middle cell's neighbours.
    pub(crate) fn neighbours(&self) -> usize {
        match self.notation.chars().last().filter(|_| !self.notation.starts_with("MAP")) {
            Some('H') => 0b110_101_011,
            Some('V') => 0b010_101_010,
            _ => 0b111_101_111,
        }
    }

    /// The neighbour counts for birth and for survival, as bit sets, if nothing else matters.
    pub(crate) fn counts(&self) -> Option<[u16; 2]> {
        self.table.counts_over(self.neighbours())
    }

    /// The spelling of the rule with the same neighbours and other counts.
    pub(crate) fn spelled_with(&self, counts: [u16; 2]) -> String {
        let [birth, survival] = counts.map(|set| {
            ('0'..='8').zip(0..).filter(|(_, count)| set >> count & 1 == 1).map(|(digit, _)| digit).collect::<String>()
        });
        let suffix = self.notation.chars().last().filter(|_| self.neighbours().count_ones() < 8);
        format!("B{birth}/S{survival}{}", String::from_iter(suffix))
    }

    /// Its spelling, and its name if it has one but Life.
    pub(crate) fn title(&self) -> String {
        let name = NAMED.iter().skip(1).find(|(_, notation)| *notation == self.notation);
        excerpt(&self.notation) + &name.map(|(name, _)| format!(" ({name})")).unwrap_or_default()
    }

    /// Whether its cells are hexagons.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.neighbours() == 0b110_101_011
    }

    /// A warning, if Golly may give other cells.
    pub(crate) fn caveat(&self) -> Option<Fault> {
        self.notation.strip_prefix("MAP").filter(|data| data.len() == 22).map(|_| Fault::HexagonalMap)
    }

    /// Whether even and odd generations step differently.
    pub(crate) fn alternates(&self) -> bool {
        self.table.next(0) && !self.table.next(511)
    }
}

/// Conway's rule, `B3/S23`, on the infinite plane.
impl Default for Rule {
    fn default() -> Self {
        let table = Table::from_fn(|cells| cells.count_ones() == 3 || (cells.count_ones() == 4 && cells & CENTRE != 0));
        Self { table, notation: "B3/S23".into(), grid: None }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |fault| Error::rule(text.trim(), fault);
        let (body, suffix) = text.split_once(':').map_or((text, None), |(body, suffix)| (body, Some(suffix)));
        let (table, notation) = notation::parse(body.trim()).map_err(refuse)?;
        let grid = suffix.map(grid::parse).transpose().map_err(refuse)?.flatten();
        Ok(Self { table, notation, grid })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.notation)?;
        self.grid.map_or(Ok(()), |grid| write!(out, ":{grid}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_have_one_canonical_form() {
        let cases = [
            (
                "B3/S23",
                &["b3s23", "S23/B3", "23/3", "Life", "conway's life", "B3_S32", " B3 / S23 ", "B3/S23:T0,0", "23/3/2"]
                    [..],
            ),
            ("B3678/S34678", &["Day & Night", "day-and-night", "DayNight"]),
            ("B2/S", &["Seeds", "/2", "B2", "b2s"]),
            ("B23/S", &["B2-3/S"]),
            ("B2-a/S12", &["B2ceikn/S1ce2", "12/2-a"]),
            ("B2/S34H", &["b2s34h", "34/2H"]),
            ("B3/S23:K30,20*", &["B3/S23:k30,20"]),
            ("B3/S23:K30*+1,20", &["B3/S23:K30*+3,20"]),
            ("B3/S23:K31*,20", &["B3/S23:K31*+1,20"]),
            ("B3/S23:T30+28,20", &["B3/S23:T30-2,20"]),
            ("B3/S23:T0,20", &["B3/S23:t0,20"]),
            ("B3/S23:S30", &["B3/S23:s30,30"]),
        ];
        for (canonical, spellings) in cases {
            for text in spellings {
                let rule: Rule = text.parse().unwrap();
                assert_eq!(rule.to_string(), canonical, "{text}");
                assert_eq!(rule, canonical.parse().unwrap());
            }
        }
        assert_eq!(Rule::default(), "B3/S23".parse().unwrap());
    }

    #[test]
    fn other_families_are_refused_by_name() {
        let cases = [
            ("345/2/4", "Generations"),
            ("B2/S345/C4", "Generations"),
            ("g4b2s345", "Generations"),
            ("Brian's Brain", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("5,34,45,34,58", "Larger than Life"),
            ("WireWorld", "rule table"),
            ("B3/S23:K0,20", "infinite one way"),
            ("B3/S23:T0+1,20", "infinite one way"),
            ("B3/S23:T30+1,20+2", "one shift"),
            ("B3/S23:K30*,20*", "one twist"),
            ("B7/S2H", "at most 6"),
            ("B2a/S2H", "letters"),
            ("B1k/S", "1k"),
            ("B9/S23", "at most 8"),
            ("MAPAAAA", "86, 22 or 6"),
            ("23", "B3/S23"),
            ("", "B3/S23"),
        ];
        for (text, cause) in cases {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
