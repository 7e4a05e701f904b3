//! A proof as JSON Lines: the claim, then each step, each shield and each tree.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::check::strategy::{Aim, Cover, Proof, Situation, Step, Token, Tree};
use crate::game::{Cell, CellSet};

/// A line. A large proof is nearly all tokens, which take many times as long as [`Json`].
#[derive(Serialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub keys: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Vec<TokenJson>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TokenJson {
    Move { kept: bool, r#move: String },
    Reply { general: bool, reply: String },
    Word(&'static str),
}

impl Proof {
    pub fn json_lines(&self) -> impl Iterator<Item = Row> {
        let game = self.root.game();
        let claim = json!({
            "type": "claim",
            "board": game.shape().to_string(),
            "k": game.k(),
            "rules": game.rules().names(),
            "position": self.root.to_string(),
            "turn": self.root.turn(),
            "result": self.outcome.name(),
            "opening": self.opening.map(|cell| self.name(cell)),
        });
        let steps = self
            .ordered_steps()
            .into_iter()
            .filter_map(|(at, step)| self.step_json(at, step));
        let shields = self.shields.iter().enumerate().map(|(id, shield)| {
            let reply = |(cell, cover): &(Cell, Cover)| json!({"reply": self.name(*cell), "cover": self.cover_json(cover)});
            let replies: Vec<_> = shield.replies.iter().map(reply).collect();
            json!({"type": "shield", "id": id, "needs": self.lists(&shield.needs), "replies": replies})
        });
        let trees = (self.trees.iter().enumerate()).map(|(id, tree)| self.tree_json(id, tree));
        std::iter::once(claim)
            .chain(steps)
            .chain(shields)
            .map(|keys| Row { keys, tokens: None })
            .chain(trees)
    }

    fn tree_json(&self, id: usize, tree: &Tree) -> Row {
        let names = |set: CellSet| set.cells().map(|cell| self.name(cell)).collect::<Vec<_>>();
        let token = |token: &Token| match *token {
            Token::Move { cell, is_kept } => TokenJson::Move {
                kept: is_kept,
                r#move: self.name(cell),
            },
            Token::Reply { cell, is_general } => TokenJson::Reply {
                general: is_general,
                reply: self.name(cell),
            },
            Token::Seen => TokenJson::Word("seen"),
            Token::Pass => TokenJson::Word("pass"),
            Token::End => TokenJson::Word("end"),
        };
        let (ours, theirs) = (names(tree.ours), names(tree.theirs));
        Row {
            keys: json!({"type": "tree", "id": id, "ours": ours, "theirs": theirs}),
            tokens: Some(tree.tokens.iter().map(token).collect()),
        }
    }

    fn step_json(&self, situation: &Situation, step: &Step) -> Option<Json> {
        let position = self.position_of(situation).ok()?;
        let mut json = match step {
            Step::Answers {
                moves,
                sequences,
                trees,
            } => {
                json!({"type": "answers", "moves": self.lists(moves), "sequences": self.lists(sequences), "trees": trees})
            }
            Step::Covered(cover) => json!({"type": "covered", "cover": self.cover_json(cover)}),
            Step::FollowUp => json!({"type": "follow-up"}),
            Step::Claimed(claims) => {
                let cells = Vec::from_iter(claims.cells.cells().map(|cell| self.name(cell)));
                json!({"type": "claimed", "cells": cells, "pairs": self.lists(&claims.pairs)})
            }
            Step::Dead => json!({"type": "dead"}),
            Step::Elsewhere(part) => json!({"type": "elsewhere", "part": part}),
        };
        json["position"] = position.to_string().into();
        json["turn"] = json!(position.turn());
        json["aim"] = if situation.aim == Aim::Win {
            "win"
        } else {
            "hold"
        }
        .into();
        Some(json)
    }

    fn cover_json(&self, cover: &Cover) -> Json {
        json!({"pairs": self.lists(&cover.pairs), "shields": cover.shields})
    }

    fn lists(&self, lists: &[impl AsRef<[Cell]>]) -> Vec<Vec<String>> {
        let names = |list: &[Cell]| list.iter().map(|&cell| self.name(cell)).collect();
        lists.iter().map(|list| names(list.as_ref())).collect()
    }

    fn name(&self, cell: Cell) -> String {
        self.root.game().shape().cell_name(cell)
    }
}
