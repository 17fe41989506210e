//! Tests all of a game's lines against a board at once, eight lines to a vector.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};

use super::{Board, Cells, Line, Player, Sets, Width};

/// What one player's stones make of the lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scan<W = u64> {
    pub has_line: bool,
    /// The empty cells that would complete a line, playable or not.
    pub completing: Cells<W>,
}

impl<W: Width> Scan<W> {
    /// For X and for O, without vectors.
    pub(super) fn line_by_line(sets: &Sets<W>, board: Board<W>) -> [Self; 2] {
        Player::BOTH.map(|player| {
            let (own, mut scan) = (board.of(player), Self::default());
            for line in sets.lines_of(player) {
                let missing = line.cells - own;
                if !missing.has_several() && !line.guards.meets(own) {
                    scan.has_line |= missing.is_empty();
                    scan.completing |= missing - board.of(player.opponent());
                }
            }
            scan
        })
    }
}

pub(super) struct Scanner {
    level: Level,
    /// For each player, the cells of eight lines and their guards. Spare places hold a line that
    /// nobody can make.
    lines: [Vec<[[u64; 8]; 2]>; 2],
    /// Without guards and in 32 cells, one vector tests both players: their lines alternate.
    both: Option<Vec<[u32; 16]>>,
}

impl Scanner {
    pub fn new(cells: usize, lines: [&[Line]; 2], level: Level) -> Self {
        let eight = |lines: &[Line]| {
            let cells = std::array::from_fn(|n| lines.get(n).map_or(!0, |line| line.cells.0));
            [cells, std::array::from_fn(|n| lines.get(n).map_or(0, |line| line.guards.0))]
        };
        let sixteen = |first: usize| {
            std::array::from_fn(|n| {
                lines[n % 2].get(first + n / 2).map_or(!0, |line| line.cells.0 as u32)
            })
        };
        let both = (cells <= 32 && lines.into_iter().flatten().all(|line| line.guards.is_empty()))
            .then(|| (0..lines[0].len().max(lines[1].len())).step_by(8).map(sixteen).collect());
        Self { level, lines: lines.map(|lines| lines.chunks(8).map(eight).collect()), both }
    }

    /// For X and for O.
    #[inline]
    pub fn scan(&self, board: Board) -> [Scan; 2] {
        dispatch!(self.level, simd => self.scan_with(simd, board))
    }

    /// Scans many boards at once, which spares a call and a copy for each.
    #[inline]
    pub fn scan_each<'a>(&self, boards: impl Iterator<Item = (Board, &'a mut [Scan; 2])>) {
        dispatch!(self.level, simd => {
            for (board, scans) in boards {
                *scans = self.scan_with(simd, board);
            }
        })
    }

    #[inline(always)]
    fn scan_with<S: Simd>(&self, simd: S, board: Board) -> [Scan; 2] {
        let [x, o] = &self.lines;
        match &self.both {
            Some(lines) => Self::scan_both(simd, lines, board),
            None => [
                Self::scan_one(simd, x, board.x, board.o),
                Self::scan_one(simd, o, board.o, board.x),
            ],
        }
    }

    #[inline(always)]
    fn scan_both<S: Simd>(simd: S, lines: &[[u32; 16]], board: Board) -> [Scan; 2] {
        let stones = bytemuck::cast([board.x.0 as u32, board.o.0 as u32]);
        let (stones, none): (u32x16<S>, _) =
            (u64x8::splat(simd, stones).bitcast(), u32x16::splat(simd, 0));
        let (mut completing, mut least) = (none, !none);
        for cells in lines {
            let missing = u32x16::load_array_ref(simd, cells) & !stones;
            completing |= (missing & (missing - 1)).simd_eq(none).select(missing, none);
            least = least.min(missing);
        }
        let completing =
            completing.bitcast::<u64x8<S>>().to_array().into_iter().fold(0, |all, both| all | both);
        let ([x, o], made): ([u32; 2], _) =
            (bytemuck::cast(completing), least.simd_eq(none).to_bitmask());
        [
            Scan { has_line: made & 0x5555 != 0, completing: Cells(x.into()) - board.o },
            Scan { has_line: made & 0xaaaa != 0, completing: Cells(o.into()) - board.x },
        ]
    }

    #[inline(always)]
    fn scan_one<S: Simd>(simd: S, lines: &[[[u64; 8]; 2]], own: Cells, other: Cells) -> Scan {
        let (own, none) = (u64x8::splat(simd, own.0), u64x8::splat(simd, 0));
        let (mut completing, mut made) = (none, none.simd_gt(none));
        for [cells, guards] in lines {
            let missing = u64x8::load_array_ref(simd, cells) & !own;
            let too_long = u64x8::load_array_ref(simd, guards) & own;
            completing |= (missing & (missing - 1) | too_long).simd_eq(none).select(missing, none);
            made |= (missing | too_long).simd_eq(none);
        }
        let completing = Cells(completing.to_array().into_iter().fold(0, |all, cells| all | cells));
        Scan { has_line: made.any_true(), completing: completing - other }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn vectors_agree_with_trying_every_cell() {
        let mut random = fastrand::Rng::with_seed(2);
        let hex = include_str!("../../data/games/hex-4x4.json");
        let names = ["3x3", "1x64k3", "8x8k4-exact", "4x4x4", "5x6k4-torus", "2x2k9", "4x4-maker"];
        for name in names.into_iter().chain([hex]) {
            let game: Game = name.parse().unwrap();
            for level in [Level::fallback(), Level::baseline(), Level::new()] {
                let scanner = Scanner::new(
                    game.cells(),
                    Player::BOTH.map(|player| game.lines_of(player)),
                    level,
                );
                for _ in 0..300 {
                    let x = Cells(random.u64(..) & random.u64(..)) & game.all();
                    let board = Board { x, o: (Cells(random.u64(..)) & game.all()) - x };
                    let by_trial = |player| {
                        let makes_line =
                            |&cell: &usize| game.makes_line(board.with(player, cell), player, cell);
                        Scan {
                            has_line: board.of(player).iter().any(|cell| makes_line(&cell)),
                            completing: (game.all() - board.occupied())
                                .iter()
                                .filter(makes_line)
                                .collect(),
                        }
                    };
                    assert_eq!(scanner.scan(board), Player::BOTH.map(by_trial), "{name} {board:?}");
                    assert_eq!(Scan::line_by_line(u64::sets(game), board), scanner.scan(board));
                }
            }
        }
    }
}
