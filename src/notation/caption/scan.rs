//! Finds what a text's words say, line by line.

use super::Caption;
use super::phrases::{self, Meaning, REVERSING, VARYING, number};
use crate::game::{Rules, Shape};
use crate::notation::clean::is_number;
use crate::notation::marks::{Stone, is_foreign, is_mark};

impl Caption {
    /// What the words in a cleaned text say.
    pub(in crate::notation) fn of(text: &str) -> Caption {
        let mut caption = Caption::default();
        let has_words = |line: &&str| is_foreign(line) || line.contains('k');
        for line in text.lines().filter(has_words) {
            let line = plain(line);
            let is_part =
                |c: char| c.is_alphanumeric() || Stone::parse(c.encode_utf8(&mut [0; 4])).is_some();
            let words = Vec::from_iter(line.split(|c| !is_part(c)).filter(|word| !word.is_empty()));
            let is_sentence = line.contains([' ', ':', '=']);
            for start in 0..words.len() {
                let (before, rest) = words.split_at(start);
                caption.take_names(before, rest);
                caption.take_length(before, rest);
                if is_sentence {
                    caption.take_board(&line, rest);
                    caption.mover = match rest {
                        ["xisnext", "false", ..] => Some(Stone::O),
                        _ => caption.mover.or_else(|| phrases::mover(rest)),
                    };
                }
            }
        }
        caption
    }

    /// Takes the name of a game or a rule that `words` start with.
    fn take_names(&mut self, before: &[&str], words: &[&str]) {
        let previous = before.last().copied().unwrap_or_default();
        let is_game = || phrases::meanings(words).any(|(_, m)| matches!(m, Meaning::Game(..)));
        for (phrase, meaning) in phrases::meanings(words) {
            // After a game's name, a `0` or a `no` is rather part of a score or a number.
            let after = if is_game() {
                &[]
            } else {
                &words[phrase.len()..]
            };
            let is_denied = is_denied(previous, after);
            match meaning {
                Meaning::Rule(name) if is_denied => self.denied.push(name),
                _ if is_denied => {}
                Meaning::Rule(name) => self.rules.push(name),
                Meaning::Game(board, k) => {
                    self.usual_board = self.usual_board.or(board.parse().ok());
                    self.lengths.extend(k);
                    self.rules
                        .extend(REVERSING.contains(&previous).then_some("misere"));
                    if VARYING.contains(&previous) {
                        self.unplayed = Some(format!("{previous} {}", phrase.join(" ")));
                    }
                }
                Meaning::Unplayed => self.unplayed = Some(phrase.join(" ")),
                Meaning::RuleOfFive(name) => self.rules_of_five.push(name),
            }
        }
    }

    /// Takes a k that `words` start with: `k 4`, `connect five`, `four or more in a row`.
    fn take_length(&mut self, before: &[&str], words: &[&str]) {
        const FILLERS: [&str; 6] = ["or", "more", "stones", "marks", "pieces", "discs"];
        match *words {
            // A row's label, and its cells.
            ["k", ref cells @ ..]
                if before.is_empty() && cells.len() > 1 && cells.iter().all(|c| is_mark(c)) => {}
            ["k" | "inarow" | "winlength", k, ..] | ["win", "length", k, ..] => {
                self.lengths.extend(k.parse::<usize>());
            }
            ["line" | "lines", "of", k, "win" | "wins", ..] => self.lengths.extend(number(k)),
            ["connect", k, ..] if let Some(k) = number(k) => {
                self.lengths.push(k);
                self.may_fall = true;
            }
            ["in", "a", "row" | "line", ref after @ ..] | ["in", "row", ref after @ ..] => {
                let count = before.iter().rposition(|word| !FILLERS.contains(word));
                let (lead, k) =
                    count.map_or((before, None), |at| (&before[..at], number(before[at])));
                self.take_row(lead, k, after);
            }
            _ => {}
        }
    }

    /// Takes "`k` in a row" between these words.
    fn take_row(&mut self, before: &[&str], k: Option<usize>, after: &[&str]) {
        const DESCRIBING: [&str; 12] = [
            "has",
            "have",
            "had",
            "got",
            "made",
            "open",
            "already",
            "block",
            "blocks",
            "threatens",
            "won",
            "lost",
        ];
        let near = &before[before.len().saturating_sub(3)..];
        let loses = matches!(
            after,
            ["loses" | "lose", ..] | ["first", "loses", ..] | ["and", "you", "lose", ..]
        ) || near.contains(&"avoid")
            || near.last().is_some_and(|word| REVERSING.contains(word));
        let decides = loses || matches!(after, ["wins", ..] | ["to", "win", ..]);
        self.rules.extend(loses.then_some("misere"));
        match k {
            // The key of `in_a_row: 4`.
            None => self
                .lengths
                .extend(after.first().and_then(|k| k.parse::<usize>().ok())),
            // `X has three in a row` is about the stones.
            Some(k) if !decides && near.iter().any(|word| DESCRIBING.contains(word)) => {
                self.remarks.push(k);
            }
            Some(k) if near.last() == Some(&"exactly") => {
                self.lengths.push(k);
                self.rules.push("exact");
            }
            Some(k) => self.lengths.push(k),
        }
    }

    /// Takes a board's size that `words` start with.
    fn take_board(&mut self, line: &str, words: &[&str]) {
        let (board, after) = match *words {
            [one, "by", other, ref after @ ..] => (format!("{one}x{other}").parse(), after),
            [one, "x", other, ref after @ ..] if one == other && is_number(one) => {
                (format!("{one}x{other}").parse(), after)
            }
            [word, ref after @ ..] if word.len() > 2 && word.contains('x') => (word.parse(), after),
            _ => return,
        };
        let Ok::<Shape, _>(board) = board else { return };
        match *after {
            // The first line of `solve`.
            ["k", k, ..] if let Ok(k) = k.parse() => {
                (self.board, self.printed_k) = (Some(board), Some(k));
            }
            // The first line of `play`.
            [k, "in", "a", "row", "wins" | "loses", ..]
                if line.contains(&format!("{board}: {k} ")) =>
            {
                self.printed_k = k.parse().ok();
                self.size = Some(board);
            }
            // Between slashes, `3x3` is a row with runs of empty cells.
            _ if line.contains('/') || board.sides().any(|side| side < 3) => {}
            _ => self.size = self.size.or(Some(board)),
        }
        if self.printed_k.is_some() {
            let is_named = |name: &&str| after.contains(name);
            self.rules
                .extend(["caro", "exact"].into_iter().filter(is_named));
        }
        // Stacked layers need this. People often give a flat board's height first.
        if board.sides().len() > 2 && matches!(after, [_, "in", "a", "row", ..]) {
            self.board = Some(board);
        }
    }

    /// The rules that are named and not denied.
    pub(super) fn stated_rules(&self) -> Rules {
        let is_five = self.printed_k.is_none() && self.lengths.contains(&5);
        let names = self
            .rules
            .iter()
            .chain(self.rules_of_five.iter().filter(|_| is_five));
        let names = names.filter(|name| !self.denied.contains(name));
        Rules::from_names(names).unwrap_or_default()
    }
}

/// The line in lower case, with one spelling for what has several.
fn plain(line: &str) -> String {
    let line = line.to_lowercase();
    let line = line.replace("player 1", "x").replace("player 2", "o");
    match line.is_ascii() {
        true => line,
        // An accent may stand apart from its letter, or have been saved in another charset.
        false => (line.replace('×', "x").replace('\u{300}', "")).replace("mis\u{fffd}re", "misere"),
    }
}

/// Whether the words around a phrase deny it: `no gravity`, `misere: false`.
fn is_denied(previous: &str, after: &[&str]) -> bool {
    let is_answer = |word: &&str| ["yes", "no", "true", "false", "0", "1"].contains(word);
    match *after.strip_prefix(&["is"]).unwrap_or(after) {
        ["false" | "off" | "null" | "disabled", ..] => true,
        // Unless the line ends or another key follows, these start something else: `misère no. 3`.
        ["no" | "none" | "0", ref rest @ ..]
            if rest.is_empty() || rest.get(1).is_some_and(is_answer) =>
        {
            true
        }
        // A `no` before a key is the value of the key before.
        ["yes" | "true" | "1", ..] => false,
        _ => ["no", "not", "non", "without"].contains(&previous),
    }
}
