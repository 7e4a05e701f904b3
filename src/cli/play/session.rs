//! A series of games, and what each command does to it. It neither draws nor searches.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use linesum::{
    Cell, CountFrom, Hint, Level, Names, Outcome, Position, Puzzle, Record, Review, RowsFrom,
    Setup, Side, Solution, Verdict,
};
use serde::{Deserialize, Serialize};

use super::command::{self, Command};
use super::puzzles::{Run, Stage};
use super::saved::Saves;
use super::task::{Finding, Task};
use super::words;
use crate::cli::Status;
use crate::cli::trust::Trusted;

/// The sides that people play. The computer plays the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum People {
    X,
    O,
    Both,
    None,
}

impl People {
    pub fn only(side: Side) -> People {
        match side {
            Side::X => People::X,
            Side::O => People::O,
        }
    }

    /// The one side that is played against the computer.
    pub fn side(self) -> Option<Side> {
        match self {
            People::X => Some(Side::X),
            People::O => Some(Side::O),
            People::Both | People::None => None,
        }
    }

    pub fn play(self, side: Side) -> bool {
        self == People::Both || self.side() == Some(side)
    }
}

/// Games won, lost and drawn: by the person who plays the computer, else by X.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Score {
    pub won: u32,
    pub lost: u32,
    pub drawn: u32,
}

/// All that is saved beside the game itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct Series {
    #[serde(rename = "as")]
    pub people: People,
    pub level: Level,
    /// The seed of the game in progress.
    pub seed: u64,
    /// The score before the game in progress.
    pub score: Score,
    /// The numbers, from 1, of the moves that the perfect level could not prove.
    pub unproven: BTreeSet<usize>,
    /// Where row 1 is for the player. A saved game's own moves always count from the top.
    #[serde(default, skip_serializing_if = "RowsFrom::is_top")]
    pub rows_from: RowsFrom,
}

impl Series {
    pub fn new(people: People) -> Series {
        Series {
            people,
            level: Level::default(),
            // Short, so that it is easy to type again.
            seed: fastrand::u64(..1_000_000),
            score: Score::default(),
            unproven: BTreeSet::new(),
            rows_from: RowsFrom::Top,
        }
    }
}

pub struct Session {
    pub record: Record,
    pub series: Series,
    /// The puzzles, if those are being solved.
    pub run: Option<Run>,
    pub count_from: Option<CountFrom>,
    pub trusted: Trusted,
    pub shows_values: bool,
    pub shows_sums: bool,
    pub shows_help: bool,
    /// What has just happened, in a sentence.
    pub news: Option<String>,
    /// The hint that the news tells of.
    pub hint: Option<Hint>,
    // Each of these holds until the position changes.
    pub values: Option<Solution>,
    pub review: Option<Review>,
    requested: Option<Task>,
    /// A forbidden move, which the next command may confirm.
    doubted: Option<Cell>,
    saves: Saves,
    saves_every_move: bool,
    /// Whether the last attempt to save failed.
    is_unsaved: bool,
}

impl Session {
    pub fn new(record: Record, series: Series, saves: Saves) -> Session {
        Session {
            record,
            series,
            run: None,
            count_from: None,
            trusted: Trusted::default(),
            shows_values: false,
            shows_sums: false,
            shows_help: false,
            news: None,
            values: None,
            hint: None,
            review: None,
            requested: None,
            doubted: None,
            saves,
            saves_every_move: false,
            is_unsaved: false,
        }
    }

    /// Saves the game in `file`, now and whenever it changes.
    pub fn keep_in(&mut self, file: PathBuf, force: bool) -> Result<()> {
        self.saves_every_move = true;
        self.save(Some(file), force)
    }

    pub fn position(&self) -> &Position {
        self.record.position()
    }

    pub fn names(&self) -> Names {
        Names::new(self.position().game(), self.series.rows_from)
    }

    /// How typed names and numbers count.
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::from(self.position().game());
        (setup.rows_from, setup.count_from) = (Some(self.series.rows_from), self.count_from);
        setup
    }

    pub fn is_over(&self) -> bool {
        let is_stopped = |run: &Run| matches!(run.stage, Stage::Refuted(_) | Stage::Shown);
        self.position().outcome().is_some() || self.run.as_ref().is_some_and(is_stopped)
    }

    /// Whether the news asks if a forbidden move is meant.
    pub fn is_asking(&self) -> bool {
        self.doubted.is_some()
    }

    /// The score, with the game in progress once it is over.
    pub fn score(&self) -> Score {
        let (mut score, side) = (self.series.score, self.series.people.side());
        let count = match self.position().outcome() {
            None => return score,
            Some(Outcome::Draw) => &mut score.drawn,
            Some(Outcome::Win(winner)) if winner == side.unwrap_or(Side::X) => &mut score.won,
            Some(Outcome::Win(_)) => &mut score.lost,
        };
        *count = count.saturating_add(1);
        score
    }

    /// Carries out a command. An error is for the player to read, and the game goes on.
    pub fn obey(&mut self, command: Command) -> Result<()> {
        self.shows_help = command == Command::Help && !self.shows_help;
        (self.news, self.hint, self.review) = (None, None, None);
        let doubted = self.doubted.take();
        match command {
            Command::Move(text)
                if let Some(cell) = doubted
                    && ["y", "yes"].contains(&&*text.to_lowercase()) =>
            {
                self.play(cell)?
            }
            Command::Move(text) if doubted.is_some() && text.eq_ignore_ascii_case("no") => {}
            // Here `n` means no, and must not throw the game away.
            Command::New if doubted.is_some() => {}
            Command::Move(_) | Command::Place(_) if self.run.is_some() && self.is_over() => {
                anyhow::bail!("type undo to try again, or new for the next puzzle")
            }
            Command::New if self.run.is_some() => self.requested = Some(Task::Puzzle),
            Command::Undo if let Some(run) = &self.run => {
                self.restart(Stage::Open(run.puzzle.plies()))
            }
            Command::Hint if let Some(run) = &mut self.run => {
                run.fail();
                self.restart(Stage::Shown);
                self.news = Some(words::answer(self));
            }
            Command::Level(_) if self.run.is_some() => {
                anyhow::bail!("in a puzzle the computer always defends as long as it can")
            }
            Command::Move(text) => {
                self.attempt(command::read_move(self.position(), &self.setup(), &text)?)?
            }
            Command::Place(cell) => {
                // Read by its name, a cell that is taken is refused by that name.
                let name = self.names().cell(command::landing(self.position(), cell));
                self.attempt(self.setup().read_move(self.position(), &name)?)?
            }
            Command::Undo => self.undo()?,
            Command::New => self.rematch()?,
            Command::Values => self.shows_values ^= true,
            Command::Sums => self.shows_sums ^= true,
            Command::Hint => {
                ensure!(!self.is_over(), "the game is over");
                self.requested = Some(Task::Hint);
            }
            Command::Review => {
                ensure!(!self.record.moves().is_empty(), "no move has been played");
                self.requested = Some(Task::Review);
            }
            Command::Level(name) => {
                let next = command::next_level(self.series.level);
                self.series.level = name.map_or(Ok(next), |name| name.parse())?;
                self.news = Some(format!("The level is now {}.", self.series.level));
                self.save_if_kept()?;
            }
            Command::Save { file, force } => {
                self.save(file, force)?;
                self.add_news(words::saved(self.saves.file()));
            }
            Command::Help | Command::Quit => {}
        }
        Ok(())
    }

    /// What the computer has to work out before it is the player's turn again.
    pub fn task(&self) -> Option<Task> {
        if let Some(Stage::Moved(plies)) = self.run.as_ref().map(|run| &run.stage) {
            Some(Task::Verdict(*plies))
        } else if self.requested.is_some() || self.is_over() {
            self.requested
        } else if !self.series.people.play(self.position().turn()) {
            Some(Task::Reply)
        } else {
            (self.shows_values && self.values.is_none()).then_some(Task::Values)
        }
    }

    /// Takes in the answer to [`Session::task`]. An error is as for [`Session::obey`].
    pub fn accept(&mut self, finding: Finding) -> Result<()> {
        self.requested = None;
        match finding {
            Finding::Reply(reply) => {
                let should_prove = self.series.level == Level::Perfect;
                if should_prove && !reply.proven {
                    self.series.unproven.insert(self.record.moves().len() + 1);
                }
                self.news = Some(words::reply(self, reply, should_prove));
                self.play(reply.cell)?;
            }
            Finding::Hint(hint) => {
                self.news = Some(words::hint(self, &hint));
                self.hint = Some(hint);
            }
            Finding::Values(values) => {
                self.run.iter_mut().for_each(Run::fail);
                self.values = Some(values);
            }
            Finding::Review(review) => {
                self.run.iter_mut().for_each(Run::fail);
                self.review = Some(review);
            }
            Finding::Verdict(verdict) => {
                self.news = Some(words::verdict(self, &verdict));
                if let Verdict::Right {
                    defence: Some(cell),
                    ..
                } = verdict
                {
                    self.play(cell)?;
                }
                if let Some(run) = &mut self.run {
                    run.accept(verdict);
                }
            }
            Finding::Puzzle(puzzle) => self.pose(puzzle),
        }
        Ok(())
    }

    /// Starts a run of puzzles with this one, or goes on to it.
    pub fn pose(&mut self, puzzle: Puzzle) {
        let stage = Stage::Open(puzzle.plies());
        self.series.people = People::only(puzzle.position().turn());
        self.news = Some(words::puzzle(&puzzle));
        self.shows_values = false;
        match &mut self.run {
            Some(run) => run.go_on_to(puzzle),
            None => self.run = Some(Run::new(puzzle)),
        }
        self.restart(stage);
    }

    /// Sets the puzzle up again.
    fn restart(&mut self, stage: Stage) {
        if let Some(run) = &mut self.run {
            (self.record, self.values) = (Record::new(run.puzzle.position().clone()), None);
            run.stage = stage;
        }
    }

    /// Plays a person's move, but asks first if it is forbidden.
    fn attempt(&mut self, cell: Cell) -> Result<()> {
        let Some(foul) = self.position().foul_at(cell) else {
            return self.play(cell);
        };
        self.doubted = Some(cell);
        self.news = Some(format!(
            "{} makes {foul}, which is forbidden and loses. Type yes to play it, or choose another move.",
            self.names().cell(cell)
        ));
        Ok(())
    }

    fn play(&mut self, cell: Cell) -> Result<()> {
        self.record.play(cell)?;
        if let Some(run) = &mut self.run
            && let Stage::Open(plies) = run.stage
        {
            run.stage = Stage::Moved(plies);
        }
        self.note_change()
    }

    /// Takes back a person's last move, and the computer's answer to it.
    fn undo(&mut self) -> Result<()> {
        let earlier = &self.record.positions()[..self.record.moves().len()];
        let is_theirs = |position: &Position| self.series.people.play(position.turn());
        let Some(kept) = earlier.iter().rposition(is_theirs) else {
            anyhow::bail!("there is no move of yours to take back");
        };
        while self.record.moves().len() > kept {
            self.record.undo();
        }
        self.series.unproven.retain(|&number| number <= kept);
        self.note_change()
    }

    /// Starts again. After a finished game, a person and the computer change sides.
    fn rematch(&mut self) -> Result<()> {
        if self.is_over() && !self.record.moves().is_empty() {
            self.series.score = self.score();
            let people = &mut self.series.people;
            *people = people.side().map_or(*people, |side| People::only(!side));
        }
        self.series.seed = self.series.seed.wrapping_add(1);
        self.series.unproven.clear();
        self.saves.begin_rematch();
        self.record = Record::new(self.record.start().clone());
        self.note_change()
    }

    fn note_change(&mut self) -> Result<()> {
        (self.values, self.hint, self.review) = (None, None, None);
        self.save_if_kept()
    }

    fn save_if_kept(&mut self) -> Result<()> {
        if self.saves_every_move {
            self.save(None, false)?;
        }
        Ok(())
    }

    fn save(&mut self, file: Option<PathBuf>, force: bool) -> Result<()> {
        let saved = self.saves.save(file, force, &self.record, &self.series);
        self.is_unsaved = saved.is_err();
        if let Some(copy) = saved? {
            self.add_news(format!("The earlier game is kept in {}.", copy.display()));
        }
        Ok(())
    }

    pub fn add_news(&mut self, sentence: String) {
        self.news = Some(match self.news.take() {
            Some(news) => format!("{news} {sentence}"),
            None => sentence,
        });
    }

    /// The exit status, given how the game was left.
    pub fn status(&self, leaving: Status) -> Status {
        if self.is_unsaved {
            leaving.max(Status::Failed)
        } else {
            leaving
        }
    }
}
