//! Checks the successive grids that a pupil's program printed.

pub use super::mistakes::Mistake;
use super::mistakes::{neighbourhood, next};
use crate::control::foresee;
use crate::format::series::Board;
use crate::language::{Language, say};
use crate::rule::{CENTRE, Edges, Grid, Table};

/// The first wrong cell.
pub struct Mismatch {
    /// The first grid is 0.
    pub generation: usize,
    /// From 0, at the top.
    pub line: usize,
    /// From 0, at the left.
    pub column: usize,
    /// What the cell should be.
    pub expected: bool,
    /// The cell and its neighbours one generation earlier.
    pub neighbourhood: usize,
    /// How many cells of that grid are wrong.
    pub wrong_cells: usize,
    /// The one or two mistakes that give exactly that grid, if any do.
    pub mistakes: Vec<Mistake>,
}

/// Finds the first grid that does not follow from the one before. The grids are of one size.
pub fn check(boards: &[Board], table: &Table, edges: Edges) -> Option<Mismatch> {
    let grid = Grid { width: boards.first()?.first()?.len() as u32, height: boards[0].len() as u32, edges };
    // Two more grids are computed at a time.
    foresee(2 * boards[0].len() * (boards[0][0].len() + size_of::<Vec<bool>>()));
    let follows = |pair: &[Board], mistakes: &[Mistake]| next(&pair[0], &grid, table, mistakes) == pair[1];
    let before = boards.windows(2).position(|pair| !follows(pair, &[]))?;
    let (right, given) = (next(&boards[before], &grid, table, &[]), &boards[before + 1]);
    let places = (0..given.len()).flat_map(|line| (0..given[0].len()).map(move |column| (line, column)));
    let mut wrong = places.filter(|&(line, column)| right[line][column] != given[line][column]);
    let (line, column) = wrong.next()?;

    // Of the mistakes that give the wrong grid, the likeliest explains the most of the other grids.
    let singles = Mistake::ALL.into_iter().map(|mistake| vec![mistake]);
    let pairs = (0..Mistake::ALL.len())
        .flat_map(|second| (0..second).map(move |first| vec![Mistake::ALL[first], Mistake::ALL[second]]));
    let fitting = singles.chain(pairs).filter(|mistakes| follows(&boards[before..], mistakes));
    let unexplained = |mistakes: &Vec<Mistake>| {
        boards.windows(2).skip(before.saturating_sub(20)).take(60).filter(|pair| !follows(pair, mistakes)).count()
    };
    Some(Mismatch {
        generation: before + 1,
        line,
        column,
        expected: right[line][column],
        neighbourhood: neighbourhood(&boards[before], &grid, (column as i64, line as i64), &[]),
        wrong_cells: 1 + wrong.count(),
        mistakes: fitting.min_by_key(unexplained).unwrap_or_default(),
    })
}

impl Mismatch {
    /// The report, with the neighbourhood drawn.
    pub fn describe(&self, language: Language) -> String {
        let Self { generation, line, column, wrong_cells, .. } = *self;
        let state = |alive| if alive { language.pick("alive", "vivante") } else { language.pick("dead", "morte") };
        let (expected, given, was) =
            (state(self.expected), state(!self.expected), state(self.neighbourhood & CENTRE != 0));
        let (before, count) = (generation - 1, (self.neighbourhood & !CENTRE).count_ones());
        let mut text = say!(
            language,
            "Generation {generation} is wrong (the first grid is generation 0). Wrong cells: {wrong_cells}.\nThe first, at line {line}, column {column} (counted from 0), is {given} but should be {expected}.\nIn generation {before} it was {was}. Live neighbours: {count}.\n\n",
            "La génération {generation} est fausse (la première grille est la génération 0). Cellules fausses : {wrong_cells}.\nLa première, ligne {line}, colonne {column} (en comptant depuis 0), est {given} alors qu'elle devrait être {expected}.\nÀ la génération {before}, elle était {was}. Voisines vivantes : {count}.\n\n"
        );
        for row in 0..3 {
            let [left, middle, right] =
                [0, 1, 2].map(|at| if self.neighbourhood >> (8 - 3 * row - at) & 1 == 1 { '#' } else { '.' });
            text += &if row == 1 {
                format!("    {left} [{middle}] {right}\n")
            } else {
                format!("    {left}  {middle}  {right}\n")
            };
        }
        for advice in self.mistakes.iter().map(|mistake| mistake.advice(language)) {
            text += &say!(language, "\nLikely mistake: {advice}", "\nErreur probable : {advice}");
        }
        if self.mistakes.is_empty() {
            text += language.pick(
                "\nNone of the classic mistakes gives this grid.",
                "\nAucune des erreurs classiques ne donne cette grille.",
            );
        }
        text
    }
}
