//! A proof as JSON Lines: the claim, then each step, each shield and each tree.

use serde_json::{Value as Json, json};

use super::check::strategy::{Aim, Cover, Proof, Situation, Step, Token, Tree};
use crate::game::{Cell, CellSet};

impl Proof {
    pub fn json_lines(&self) -> impl Iterator<Item = Json> {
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
            .chain(trees)
    }

    fn tree_json(&self, id: usize, tree: &Tree) -> Json {
        let names = |set: CellSet| set.cells().map(|cell| self.name(cell)).collect::<Vec<_>>();
        let token = |token: &Token| match *token {
            Token::Move { cell, is_kept } => json!({"move": self.name(cell), "kept": is_kept}),
            Token::Reply { cell, is_general } => {
                json!({"reply": self.name(cell), "general": is_general})
            }
            Token::Seen => json!("seen"),
            Token::Pass => json!("pass"),
            Token::End => json!("end"),
        };
        let (ours, theirs) = (names(tree.ours), names(tree.theirs));
        let tokens: Vec<_> = tree.tokens.iter().map(token).collect();
        json!({"type": "tree", "id": id, "ours": ours, "theirs": theirs, "tokens": tokens})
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
