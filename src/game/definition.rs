//! All that makes a game what it is, checked and in a normal form.

use serde_json::{Value, json};

use super::endgame::Endgame;
use super::lines::{self, each_once};
use super::setup::Setup;
use super::shape::Shape;
use super::spec::Spec;
use super::{Cells, Line, Player, Wide, Width};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Definition {
    /// Cells without a board are one row.
    pub spec: Spec,
    /// `None` for a built-in game, which is its `spec` and nothing else.
    pub name: Option<String>,
    pub has_board: bool,
    pub shapes: Vec<Shape>,
    pub sets: Vec<Cells<Wide>>,
    /// Those of X alone, and of O.
    pub own_sets: [Vec<Cells<Wide>>; 2],
    pub setup: Setup<Wide>,
    pub first: Player,
    /// What it stands for, if it is the rest of a large game.
    pub endgame: Option<Endgame>,
    pub looks: Looks,
}

/// How a game is shown to people. Two games that differ only in this are equal.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Looks {
    pub about: Option<String>,
    pub is_hexagonal: bool,
}

impl From<Spec> for Definition {
    fn from(spec: Spec) -> Self {
        Self {
            spec,
            name: None,
            has_board: true,
            shapes: Vec::new(),
            sets: Vec::new(),
            own_sets: Default::default(),
            setup: Setup::default(),
            first: Player::X,
            endgame: None,
            looks: Looks::default(),
        }
    }
}

impl Definition {
    pub fn is_large(&self) -> bool {
        self.spec.cells() > u64::CELLS
    }

    /// The lines of X and of O, whole and in ascending order, whatever the set-up does to them.
    pub fn lines(&self) -> [Vec<Line<Wide>>; 2] {
        if let Some(endgame) = &self.endgame {
            return endgame.lines();
        }
        let placed = self.shapes.iter().flat_map(|shape| shape.placements(&self.spec));
        let sets = placed.chain(self.sets.iter().copied()).map(Line::of);
        let shared = each_once(lines::straight(&self.spec).chain(sets));
        Player::BOTH.map(|player| {
            if player == Player::O && self.spec.rules.maker {
                return Vec::new();
            }
            let own = self.own_sets[player as usize].iter().copied().map(Line::of);
            each_once(shared.iter().copied().chain(own))
        })
    }

    /// Under gravity: the cells that rest on another, and how much higher that one's number is.
    pub fn resting(&self) -> (Cells<Wide>, usize) {
        let [_, rows, columns] = self.spec.sides;
        let is_above_the_floor = |&cell: &usize| self.spec.coordinates(cell)[1] + 1 < rows;
        match &self.endgame {
            _ if !self.spec.rules.gravity => (Cells::NONE, 0),
            Some(endgame) => (endgame.resting(), 1),
            None if rows == 1 => (Cells::NONE, 0),
            None => ((0..self.spec.cells()).filter(is_above_the_floor).collect(), columns),
        }
    }

    /// The name of a built-in game, or else a game file without the keys that it can do without.
    pub fn to_json(&self) -> Value {
        let Self { spec, name: Some(name), has_board, setup, first, .. } = self else {
            return self.spec.to_string().into();
        };
        let lists =
            |sets: &[Cells<Wide>]| each_once(sets.iter().map(|set| set.iter().collect::<Vec<_>>()));
        let mut json = json!({
            "name": name,
            "about": self.looks.about,
            "grid": self.looks.is_hexagonal.then_some("hex"),
            "board": has_board.then(|| spec.board()),
            "cells": (!has_board).then(|| spec.cells()),
            "k": (spec.k > 0).then_some(spec.k),
            "shapes": Vec::from_iter(self.shapes.iter().map(Shape::to_string)),
            "sets": lists(&self.sets),
            "x_sets": lists(&self.own_sets[0]),
            "o_sets": lists(&self.own_sets[1]),
            "rules": Vec::from_iter(spec.rules.names()),
            "setup": (*setup != Setup::default()).then(|| spec.spell(*setup)),
            "first": (*first == Player::O).then_some(first.name()),
        });
        if let Some(keys) = json.as_object_mut() {
            keys.retain(|_, value| !value.is_null() && *value != json!([]));
        }
        json
    }

    pub fn in_words(&self) -> String {
        let (spec, rules) = (&self.spec, self.spec.rules);
        let [x, o] = Player::BOTH.map(|player| self.goal_of(player));
        let ends = if rules.misere { "loses" } else { "wins" };
        let goal = if rules.maker {
            format!("X wins with {x}; O wins if the board fills up first.")
        } else if self.own_sets[0] == self.own_sets[1] {
            format!("Whoever makes {x} {ends}.")
        } else {
            format!("X {ends} with {x}; O {ends} with {o}.")
        };
        let start = format!(" Play starts from “{}”.", spec.spell(self.setup));
        let more = [
            (spec.sides[0] > 1 && spec.k > 0, " Lines also run through the layers."),
            (!self.shapes.is_empty(), " A shape may be turned or mirrored."),
            (rules.torus, " Lines wrap round the edges."),
            (rules.cylinder, " Lines wrap round the left and right edges."),
            (rules.gravity, " Stones fall to the bottom of their column."),
            (self.setup != Setup::default(), &start),
            (self.first == Player::O, " O moves first."),
        ];
        more.into_iter()
            .filter(|(applies, _)| *applies)
            .fold(goal, |text, (_, sentence)| text + sentence)
    }

    fn goal_of(&self, player: Player) -> String {
        let run = match self.spec.k {
            0 => None,
            k if self.spec.rules.exact => Some(format!("exactly {k} in a row")),
            k => Some(format!("{k} or more in a row")),
        };
        let shapes = self.shapes.iter().map(|shape| format!("the shape “{shape}”"));
        let sets = match each_once(self.sets.iter().chain(&self.own_sets[player as usize]))[..] {
            [] => None,
            [set] => Some(format!("the cells {:?}", Vec::from_iter(set.iter()))),
            ref sets => Some(format!("one of {} listed sets of cells", sets.len())),
        };
        let goals = Vec::from_iter(run.into_iter().chain(shapes).chain(sets));
        if goals.is_empty() { "nothing".into() } else { goals.join(" or ") }
    }
}
