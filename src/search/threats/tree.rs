//! Writing down a win that has a zone, as a proof's tree.

use rustc_hash::FxHashMap;

use super::zone::{Replies, Zone};
use super::{NO_LIMIT, ThreatSearch};
use crate::game::{Cell, CellSet};
use crate::limits::Halted;
use crate::proof::{Token, Tree};
use crate::search::board::wide::Role::{Attacker, Defender};

#[derive(Default)]
struct TreeWriter {
    tokens: Vec<Token>,
    /// The positions written so far, each with the place of its move, and its zone.
    written: FxHashMap<[CellSet; 2], (usize, Zone)>,
}

impl ThreatSearch<'_, '_> {
    /// The tree and zone of the attacker's win. He is to move, and has no win in one. `None` if the
    /// win has no zone, or is too large. The position becomes the `sibling` of the next call.
    pub fn tree(&mut self, sibling: &mut Option<u64>) -> Result<Option<(Tree, Zone)>, Halted> {
        match self.plan(NO_LIMIT, *sibling)?.won() {
            Some(win) if win.zone.bears_two_stones() => {}
            Some(win) if win.zone.bears_one_stone() => *sibling = Some(self.board.digest),
            _ => return Ok(None),
        }
        let mut writer = TreeWriter::default();
        let zone = self.write_win(&mut writer)?;
        Ok(zone.map(|zone| (Tree::new(self.board.stones, writer.tokens), zone)))
    }

    /// Writes a forcing sequence, if there is one. The blocks are implied.
    fn write_sequence(&mut self, writer: &mut TreeWriter) -> Option<Zone> {
        let win = self.force(Attacker)?;
        let moves = self.vcf.reversed.iter().rev();
        writer.tokens.extend(moves.map(|&cell| Token::of(cell)));
        Some(win.zone)
    }

    fn write_win(&mut self, writer: &mut TreeWriter) -> Result<Option<Zone>, Halted> {
        if let Some(&(place, zone)) = writer.written.get(&self.board.stones) {
            if let Token::Move { is_kept, .. } = &mut writer.tokens[place] {
                *is_kept = true;
            }
            writer.tokens.push(Token::Seen);
            return Ok(Some(zone));
        } else if let Some(zone) = self.write_sequence(writer) {
            return Ok(Some(zone));
        }
        let place = writer.tokens.len();
        let win = self.plan(NO_LIMIT, None)?.won();
        let Some(win) = win.filter(|win| win.zone.bears_one_stone() && place < Tree::LONGEST)
        else {
            return Ok(None);
        };
        writer.tokens.push(Token::of(win.cell));
        self.board.make(Attacker, win.cell);
        let after = self.write_replies(writer)?;
        self.board.unmake();
        let zone = after.map(|after| self.board.zone_before(win.cell, after));
        (writer.written).extend(zone.map(|zone| (self.board.stones, (place, zone))));
        Ok(zone)
    }

    fn write_replies(&mut self, writer: &mut TreeWriter) -> Result<Option<Zone>, Halted> {
        let Some(mut replies) = Replies::of(&self.board) else {
            return Ok(None);
        };
        let is_forced = !replies.is_quiet;
        if !is_forced {
            let place = writer.tokens.len();
            writer.tokens.push(Token::Pass);
            if !(self.write_sequence(writer)).is_some_and(|zone| replies.meet(None, &zone)) {
                writer.tokens.truncate(place);
            }
        }
        // A reply without a cached win was probably refuted by another's zone, so it comes last. Blocks
        // are not named, so they keep their order.
        let (known, others): (Vec<_>, Vec<_>) = replies.open.cells().partition(|&cell| {
            self.board.make(Defender, cell);
            let is_known = self.known_win().is_some() || is_forced;
            self.board.unmake();
            is_known
        });
        for cell in known.into_iter().chain(others) {
            if replies.open.has(cell)
                && !replies.meet_if_forbidden(&self.board, cell)
                && !self.write_reply(cell, is_forced, &mut replies, writer)?
            {
                return Ok(None);
            }
        }
        writer.tokens.extend((!is_forced).then_some(Token::End));
        Ok(Some(replies.finish(&self.board)).filter(Zone::bears_one_stone))
    }

    /// Says whether the reply has a branch.
    fn write_reply(
        &mut self,
        cell: Cell,
        is_forced: bool,
        replies: &mut Replies,
        writer: &mut TreeWriter,
    ) -> Result<bool, Halted> {
        let (place, reply) = (writer.tokens.len(), |is_general| Token::Reply {
            cell,
            is_general,
        });
        writer.tokens.extend((!is_forced).then_some(reply(false)));
        self.board.make(Defender, cell);
        let zone = self.write_win(writer)?;
        self.board.unmake();
        if zone.is_some_and(|zone| replies.meet(Some(cell), &zone)) {
            writer.tokens[place] = reply(true);
        }
        Ok(zone.is_some())
    }
}
