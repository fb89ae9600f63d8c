//! The classic mistakes in a first Life program, each as a way to compute the next grid.

use super::shape::{block, neighbourhood_bit};
use crate::format::series::Board;
use crate::language::Language;
use crate::rule::{CENTRE, Edges, Grid, Table};

/// One way to go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Each cell is changed before its neighbours have been computed, row by row.
    InPlace,
    /// The same, column by column.
    InPlaceByColumns,
    /// Opposite edges meet.
    Wraps,
    /// Index −1 reaches the last row or column, as in Python.
    WrapsBackward,
    /// Edges are dead where they should meet.
    DoesNotWrap,
    /// The cell counts as its own neighbour.
    CountsSelf,
    /// The outermost cells keep their state.
    FreezesBorder,
    /// The outermost cells are always dead.
    ClearsBorder,
    /// Row 0 and column 0 are never counted as neighbours.
    MissesIndexZero,
    /// Only four neighbours are counted.
    NoDiagonals,
    /// The grid stays as it was.
    Unchanged,
}

impl Mistake {
    /// Every mistake, likeliest first.
    pub const ALL: [Self; 11] = [
        Self::InPlace,
        Self::Wraps,
        Self::WrapsBackward,
        Self::CountsSelf,
        Self::ClearsBorder,
        Self::FreezesBorder,
        Self::NoDiagonals,
        Self::InPlaceByColumns,
        Self::MissesIndexZero,
        Self::DoesNotWrap,
        Self::Unchanged,
    ];

    /// Its name in JSON.
    pub fn cause(self) -> &'static str {
        match self {
            Self::InPlace | Self::InPlaceByColumns => "in_place",
            Self::Wraps | Self::WrapsBackward => "wraps",
            Self::DoesNotWrap => "does_not_wrap",
            Self::CountsSelf => "counts_self",
            Self::FreezesBorder | Self::ClearsBorder | Self::MissesIndexZero => "skips_border",
            Self::NoDiagonals => "no_diagonals",
            Self::Unchanged => "unchanged",
        }
    }

    /// What the program does, and how to mend it.
    pub fn advice(self, language: Language) -> &'static str {
        match self {
            Self::InPlace | Self::InPlaceByColumns => language.pick(
                "the grid is updated in place, so some neighbours have already changed when they are counted. Write the new generation into a second grid.",
                "la grille est modifiée sur place : certaines voisines ont déjà changé quand elles sont comptées. Écrivez la nouvelle génération dans une seconde grille.",
            ),
            Self::Wraps => language.pick(
                "the edges wrap round, so cells on opposite sides are neighbours. Count everything outside the grid as dead.",
                "les bords se rejoignent : des cellules de côtés opposés sont voisines. Comptez comme mort tout ce qui est hors de la grille.",
            ),
            Self::WrapsBackward => language.pick(
                "the top and left edges wrap round: in Python, index -1 is the last row or column. Check that an index is at least 0.",
                "les bords haut et gauche rejoignent le côté opposé : en Python, l'indice -1 désigne la dernière ligne ou colonne. Vérifiez que l'indice vaut au moins 0.",
            ),
            Self::DoesNotWrap => language.pick("the edges are dead, but should wrap round.", "les bords sont morts, alors qu'ils devraient se rejoindre."),
            Self::CountsSelf => language.pick(
                "the cell is counted among its own neighbours. Leave out the middle of the 3x3 square.",
                "la cellule est comptée parmi ses propres voisines. Sautez le centre du carré 3x3.",
            ),
            Self::FreezesBorder | Self::ClearsBorder => language.pick(
                "the cells of the border are skipped. They follow the rule too, with fewer neighbours.",
                "les cellules du bord sont ignorées. Elles suivent aussi la règle, avec moins de voisines.",
            ),
            Self::MissesIndexZero => language.pick(
                "line 0 and column 0 are never counted as neighbours. An index may equal 0: test it with >=, not >.",
                "la ligne 0 et la colonne 0 ne sont jamais comptées comme voisines. Un indice peut valoir 0 : testez avec >= et non >.",
            ),
            Self::NoDiagonals => language.pick(
                "the diagonals are missing. A cell has eight neighbours, not four.",
                "les diagonales sont oubliées. Une cellule a huit voisines, pas quatre.",
            ),
            Self::Unchanged => language.pick(
                "the same grid is printed again. Keep the new grid once it is computed.",
                "la même grille est affichée à nouveau. Gardez la nouvelle grille une fois calculée.",
            ),
        }
    }
}

/// The 3×3 cells around one, as a program with these mistakes sees them.
pub fn neighbourhood(board: &Board, grid: &Grid, (x, y): (i64, i64), mistakes: &[Mistake]) -> usize {
    let has = |mistake| mistakes.contains(&mistake);
    let is_alive = |x: i64, y: i64| {
        let wraps =
            has(Mistake::Wraps) || (has(Mistake::WrapsBackward) && x < grid.width.into() && y < grid.height.into());
        let edges = if wraps {
            Edges::Torus
        } else if has(Mistake::DoesNotWrap) {
            Edges::Dead
        } else {
            grid.edges
        };
        Grid { edges, ..*grid }.joined(x, y).is_some_and(|(x, y)| board[y as usize][x as usize])
    };
    let is_missed = |dx: i64, dy: i64| {
        has(Mistake::NoDiagonals) && dx != 0 && dy != 0
            || has(Mistake::MissesIndexZero) && (dx, dy) != (0, 0) && (x + dx == 0 || y + dy == 0)
    };
    let counted = block().filter(|&(dx, dy)| !is_missed(dx, dy));
    counted.filter(|&(dx, dy)| is_alive(x + dx, y + dy)).map(neighbourhood_bit).sum()
}

/// The next grid, as a program with these mistakes computes it.
pub fn next(board: &Board, grid: &Grid, table: &Table, mistakes: &[Mistake]) -> Board {
    let has = |mistake| mistakes.contains(&mistake);
    let (width, height) = (grid.width as usize, grid.height as usize);
    let counts = table.counts().filter(|_| has(Mistake::CountsSelf));
    let mut next = board.clone();
    for turn in 0..if has(Mistake::Unchanged) { 0 } else { width * height } {
        let (x, y) =
            if has(Mistake::InPlaceByColumns) { (turn / height, turn % height) } else { (turn % width, turn / width) };
        let seen = if has(Mistake::InPlace) || has(Mistake::InPlaceByColumns) { &next } else { board };
        let cells = neighbourhood(seen, grid, (x as i64, y as i64), mistakes);
        let on_border = x == 0 || y == 0 || x + 1 == width || y + 1 == height;
        next[y][x] = match counts {
            _ if on_border && has(Mistake::FreezesBorder) => board[y][x],
            _ if on_border && has(Mistake::ClearsBorder) => false,
            Some(counts) => counts[usize::from(cells & CENTRE != 0)] >> cells.count_ones() & 1 == 1,
            None => table.next(cells),
        };
    }
    next
}
