//! What is proven so far about one move of a reviewed game.

use crate::estimate::{Candidate, Chances};
use crate::game::{Cell, Outcome, Position};
use crate::params::estimate::FEW_CANDIDATES;
use crate::play::effort::Effort;
use crate::play::play_out::play_out;
use crate::play::threats::forcing_win;
use crate::play::{Grade, Reason, Record, ReviewedMove};
use crate::solver::{Distance, MoveValue, Question, Solution, SolveError, Value};
use crate::value::{Bounds, Score};

/// What is searched for once a position's result is known.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// The position's own distance.
    Distance,
    /// In a lost position, whether another move would have lasted longer.
    LongerDefence,
    Refutation,
    /// Every move's result.
    Results,
    /// Every move's distance.
    Distances,
}

impl Task {
    /// The most telling come first. The last is the hardest, and often not needed.
    pub const ALL: [Task; 5] = [
        Task::Distance,
        Task::LongerDefence,
        Task::Refutation,
        Task::Results,
        Task::Distances,
    ];
}

#[derive(Clone, Debug)]
pub(super) struct Analysis {
    position: Position,
    played: Cell,
    value: Value,
    /// In reading order.
    moves: Vec<MoveValue>,
    /// Whether some move lasts longer than the one played, as asked when that lasted so many plies.
    longer_defence: Option<(usize, Option<Cell>)>,
    refutation: Vec<Cell>,
    progress: Progress,
    /// Whether the move was proven to keep the result when it was played.
    is_proven_reply: bool,
}

/// How far the search for a refutation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    NotBegun,
    /// It is a win by threats, which no other line would make plainer.
    Forced,
    Unfinished,
    /// It ends the game, and was found when the played move had this value.
    Finished(Value),
}

impl Analysis {
    pub fn new(position: &Position, played: Cell) -> Analysis {
        let by_the_rules = |cell| {
            let next = position.after(cell).ok();
            let value = match next.as_ref().map(|next| (next, next.outcome())) {
                Some((_, Some(outcome))) => Value::exact(outcome, 1),
                Some((next, _)) if cell == played && next.winning_cell(next.turn()).is_some() => {
                    Value::exact(Outcome::Win(next.turn()), 2)
                }
                _ => Value::UNKNOWN,
            };
            MoveValue { cell, value }
        };
        let mut analysis = Analysis {
            position: position.clone(),
            played,
            value: Value::UNKNOWN,
            moves: position.moves().map(by_the_rules).collect(),
            longer_defence: None,
            refutation: Vec::new(),
            progress: Progress::NotBegun,
            is_proven_reply: false,
        };
        analysis.share();
        analysis
    }

    /// The value of the position before the move.
    pub fn value(&self) -> Value {
        self.value
    }

    pub fn played_value(&self) -> Value {
        self.value_of(self.played)
    }

    pub fn value_of(&self, cell: Cell) -> Value {
        let known = self.moves.iter().find(|m| m.cell == cell);
        known.map_or(Value::UNKNOWN, |m| m.value)
    }

    /// The moves that are not proven to lose.
    pub fn unrefuted(&self) -> Vec<Cell> {
        let may_hold = |m: &&MoveValue| self.bounds(m.value).upper >= Score::DRAW;
        self.moves.iter().filter(may_hold).map(|m| m.cell).collect()
    }

    /// The first few moves that are proven to win or draw as the position does.
    pub fn proven_candidates(&self) -> Vec<Candidate> {
        let candidate = |m: &MoveValue| {
            let result = m
                .value
                .result()
                .filter(|&r| Some(r) == self.value.result())?;
            let chance = Chances::certain(result).score(self.position.turn());
            let (cell, line) = (m.cell, vec![m.cell]);
            (chance > 0.0).then_some(Candidate { cell, chance, line })
        };
        self.moves
            .iter()
            .filter_map(candidate)
            .take(FEW_CANDIDATES)
            .collect()
    }

    /// Takes in the played move's value, and that no other move has a better result.
    pub fn learn_reply(&mut self, value: Value) {
        self.is_proven_reply = true;
        self.learn_moves([(self.played, value)]);
    }

    /// Takes in the position's value.
    pub fn learn(&mut self, value: Value) {
        if self.value.and(value) != self.value {
            self.value = self.value.and(value);
            self.share();
        }
    }

    /// Takes in the played move's value.
    pub fn learn_played(&mut self, value: Value) {
        if self.played_value().and(value) != self.played_value() {
            self.learn_moves([(self.played, value)]);
        }
    }

    pub fn learn_moves(&mut self, values: impl IntoIterator<Item = (Cell, Value)>) {
        for (cell, value) in values {
            if let Ok(index) = self.moves.binary_search_by_key(&cell, |m| m.cell) {
                self.moves[index].value = self.moves[index].value.and(value);
            }
        }
        self.share();
    }

    /// Takes in an answer about the position.
    pub fn learn_solution(&mut self, solution: &Solution) {
        let best = solution.best.map(|best| (best, solution.value));
        let moves = solution.moves.iter().flatten();
        self.learn(solution.value);
        self.learn_moves(moves.map(|m| (m.cell, m.value)).chain(best));
    }

    /// The position is worth as much as its best move, and no move is worth more.
    fn share(&mut self) {
        let (turn, mut par) = (self.position.turn(), self.par());
        match self
            .played_value()
            .result()
            .filter(|_| self.is_proven_reply)
        {
            Some(Outcome::Draw) => par.upper = Score::DRAW,
            Some(Outcome::Win(side)) if side != turn => {
                par.upper = par.upper.min(-Score::win_at(self.position.empty_count()));
            }
            _ => {}
        }
        self.value = par.value(turn, 0);
        for known in &mut self.moves {
            let mut bounds = known.value.bounds(turn);
            bounds.upper = bounds.upper.min(par.upper);
            known.value = bounds.value(turn, 0);
        }
    }

    /// Spends a turn on a task, if it is open. `game` holds this move as the one at `ply`.
    pub fn pursue(
        &mut self,
        task: Task,
        effort: &mut Effort,
        game: &Record,
        ply: usize,
    ) -> Result<(), SolveError> {
        let has_results = self.moves.iter().all(|m| m.value.result().is_some());
        let (distance, all_moves) = match task {
            Task::Refutation if !self.is_explained() => return self.refute(effort, game, ply),
            _ if self.is_valued() || self.value.result().is_none() => return Ok(()),
            Task::LongerDefence => return self.find_longer_defence(effort),
            Task::Distance if !self.value.is_exact() => (Distance::Exact, false),
            Task::Results if !has_results => (Distance::Off, true),
            Task::Distances if has_results => (Distance::Exact, true),
            _ => return Ok(()),
        };
        let question = Question::default().distance(distance).all_moves(all_moves);
        if let Some(solution) = effort.ask(&self.position, question)? {
            self.learn_solution(&solution);
        }
        Ok(())
    }

    fn find_longer_defence(&mut self, effort: &mut Effort) -> Result<(), SolveError> {
        let is_open = |&plies: &usize| {
            let is_asked = self.longer_defence.is_some_and(|(asked, _)| asked == plies);
            // A bound that only counts the empty cells cannot be outlasted.
            plies + 2 <= self.position.empty_count() && !is_asked
        };
        if self.is_lost()
            && self.grade() == Grade::Unknown
            && let Some(plies) = self.played_value().plies_at_most().filter(is_open)
            && let Ok(cell) = effort.outlast(&self.position, plies)?
        {
            self.longer_defence = Some((plies, cell));
        }
        Ok(())
    }

    /// Whether the side to move is proven lost before its move.
    fn is_lost(&self) -> bool {
        self.bounds(self.value).upper < Score::DRAW
    }

    fn longer_defence(&self) -> Option<Cell> {
        self.longer_defence?.1
    }

    fn refute(&mut self, effort: &mut Effort, game: &Record, ply: usize) -> Result<(), SolveError> {
        let (after, value) = (&game.positions()[ply + 1], self.played_value());
        if self.progress == Progress::NotBegun {
            self.progress = Progress::Unfinished;
            if let Some(line) = forcing_win(after) {
                self.learn_played(Value::win_within(after.turn(), line.len() + 1));
                (self.refutation, self.progress) = (line, Progress::Forced);
                return Ok(());
            }
        }
        let line = play_out(effort, game.until(ply + 1), value)?;
        let end = Record::with_moves(after.clone(), line.iter().copied());
        if value.result().is_none() || end.is_ok_and(|end| end.position().outcome().is_some()) {
            (self.refutation, self.progress) = (line, Progress::Finished(value));
        } else if self.progress == Progress::Unfinished && line.len() > self.refutation.len() {
            self.refutation = line;
        }
        Ok(())
    }

    fn bounds(&self, value: Value) -> Bounds {
        value.bounds(self.position.turn())
    }

    /// The bounds of the best move.
    fn par(&self) -> Bounds {
        let all = || self.moves.iter().map(|m| self.bounds(m.value));
        let own = self.bounds(self.value);
        Bounds {
            lower: all().map(|w| w.lower).fold(own.lower, Score::max),
            upper: (all().map(|w| w.upper).max()).map_or(Score::DRAW, |c| c.min(own.upper)),
        }
    }

    /// Whether there is nothing left to find out.
    pub fn is_complete(&self) -> bool {
        self.is_valued() && self.is_explained()
    }

    /// Whether the played move's value is exact, and every other's is exact or proven not best.
    fn is_valued(&self) -> bool {
        let par = self.bounds(self.value);
        self.moves.iter().all(|m| {
            let is_also_ran = m.cell != self.played && self.bounds(m.value).upper < par.lower;
            // Nothing but a win on the spot equals one, and the rules have found all those.
            let is_outrun = m.cell != self.played && self.wins_at_once(self.value);
            m.value.is_exact() || is_also_ran || is_outrun
        })
    }

    fn is_explained(&self) -> bool {
        let done = [Progress::Forced, Progress::Finished(self.played_value())];
        !self.needs_reason() || done.contains(&self.progress)
    }

    fn wins_at_once(&self, value: Value) -> bool {
        value.plies() == Some(1) && self.bounds(value).lower.is_win()
    }

    fn misses_win(&self) -> bool {
        self.wins_at_once(self.value) && !self.wins_at_once(self.played_value())
    }

    fn keeps_result(&self) -> bool {
        let (bounds, par) = (self.bounds(self.played_value()), self.bounds(self.value));
        self.moves.len() == 1 || self.is_proven_reply || bounds.lower.result() >= par.upper.result()
    }

    /// A blunder does, and a move that hastens a loss. So does one that may be a blunder, and is known
    /// to lose or to miss a win.
    fn needs_reason(&self) -> bool {
        let loses = self.bounds(self.played_value()).upper < Score::DRAW;
        match self.grade() {
            Grade::Blunder => true,
            Grade::Inexact => loses,
            _ => !self.keeps_result() && (loses || self.misses_win()),
        }
    }

    pub fn grade(&self) -> Grade {
        let (bounds, par) = (self.bounds(self.played_value()), self.bounds(self.value));
        if bounds.upper.result() < par.lower.result() {
            Grade::Blunder
        } else if bounds.lower >= par.upper || self.moves.len() == 1 {
            Grade::Best
        } else if self.keeps_result()
            && (bounds.upper < par.lower || self.misses_win() || self.longer_defence().is_some())
        {
            Grade::Inexact
        } else {
            Grade::Unknown
        }
    }

    pub fn verdict(&self) -> ReviewedMove {
        let (value, par) = (self.played_value(), self.bounds(self.value));
        // A lower bound below a draw says nothing for a move, unless it is the most that can be had.
        let is_telling = par.lower >= Score::DRAW || par.is_exact() || self.moves.len() == 1;
        let is_best = |m: &&MoveValue| is_telling && self.bounds(m.value).lower >= par.lower;
        let reason = || {
            Reason::against(
                &self.position,
                self.played,
                [self.value, value],
                self.refutation.clone(),
            )
        };
        ReviewedMove {
            side: self.position.turn(),
            cell: self.played,
            value,
            before: self.value,
            longer_defence: self.longer_defence(),
            grade: self.grade(),
            keeps_result: self.keeps_result(),
            best: self.moves.iter().filter(is_best).copied().collect(),
            reason: self.needs_reason().then(reason).flatten(),
            estimate: None,
            candidates: Vec::new(),
        }
    }
}
