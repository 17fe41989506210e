//! A shape that wins wherever it fits, turned or mirrored: `xx/x.`.

use std::fmt;
use std::str::FromStr;

use super::spec::{MOST_CELLS, Spec, TURNS};
use super::{Cells, Wide};
use crate::support::error::quoted;

/// The row and column of each cell, in reading order. Row 0 and column 0 are in use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape(Vec<[usize; 2]>);

impl Shape {
    /// Each set of cells that it can cover, some of them more than once.
    pub fn placements(&self, spec: &Spec) -> impl Iterator<Item = Cells<Wide>> {
        // On a flat torus, a shape that stood upright would wrap onto the one layer.
        let turns = TURNS.into_iter().filter(|axes| spec.sides[0] > 1 || axes[0] == 0);
        let poses = turns.flat_map(|axes| (0..8).map(move |mirrors| (axes, mirrors)));
        poses.flat_map(move |(axes, mirrors)| {
            let steps = self.0.iter().map(|&[row, column]| {
                let step = [0, row as isize, column as isize];
                std::array::from_fn(|axis| step[axes[axis]] * [1, -1][mirrors >> axis & 1])
            });
            let steps: Vec<[isize; 3]> = steps.collect();
            (0..spec.cells()).filter_map(move |start| spec.cells_at(start, steps.iter().copied()))
        })
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fault = |why: &str| format!("{} is not a shape: {why}", quoted(text));
        let rows: Vec<&str> = text.trim().split('/').take(MOST_CELLS + 1).collect();
        let mut cells = Vec::new();
        for (row, marks) in rows.iter().enumerate() {
            for (column, mark) in marks.chars().enumerate() {
                match mark {
                    'x' | 'X' => cells.push([row, column]),
                    '.' => {}
                    _ => return Err(fault("write rows of `x` and `.`, joined by `/`, like xx/x.")),
                }
                if row.max(column) >= MOST_CELLS || cells.len() > MOST_CELLS {
                    return Err(fault("it is larger than any board"));
                }
            }
        }
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err(fault("its rows differ in length; fill them up with `.`"));
        }
        let least = |axis: usize| cells.iter().map(|cell| cell[axis]).min();
        let (top, left) = least(0).zip(least(1)).ok_or_else(|| fault("it has no `x`"))?;
        Ok(Self(cells.iter().map(|[row, column]| [row - top, column - left]).collect()))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = |axis: usize| self.0.iter().map(|cell| cell[axis]).max().unwrap_or(0);
        let mark = |cell| if self.0.contains(&cell) { 'x' } else { '.' };
        let row = |row| (0..=most(1)).map(|column| mark([row, column])).collect::<String>();
        f.pad(&(0..=most(0)).map(row).collect::<Vec<_>>().join("/"))
    }
}
