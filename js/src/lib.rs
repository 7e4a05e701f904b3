//! The library's routes, for a worker to call. `lib/worker.js` is the other side.

mod shelf;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use linesum::routes::store::Store;
use linesum::routes::{Failure, Host, Request, Result, Route, Routes};
use linesum::{Budget, Game, Level, Monitor, Opponent, Position, Solver, api};
use shelf::{Moment, Shelf};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../progress.js")]
extern "C" {
    fn report(nodes: f64);
}

/// The stack that `js/build` gives the full module, and room for its code's data and for the built-in files.
const FIXED_BYTES: usize = (128 + 32) << 20;

/// The routes, with one solver that keeps what it learns.
#[wasm_bindgen]
pub struct Engine {
    routes: Routes,
    memory: usize,
    opponent: RefCell<Option<Opponent>>,
}

/// A request, and all else that its answer depends on.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    method: String,
    path: String,
    #[serde(default)]
    body: String,
    idempotency_key: Option<String>,
    time_limit: Option<f64>,
    /// Whether to go on without built-in data that has not been supplied.
    #[serde(default)]
    #[cfg(feature = "full")]
    without_data: bool,
    /// The players and games, if any are stored.
    shelf: Option<String>,
    #[serde(flatten)]
    moment: Moment,
}

/// What came of a request.
#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    pub status: u16,
    pub json: String,
    /// The players and games to store, if they have changed.
    pub shelf: Option<String>,
    /// The name of built-in data that must be supplied, or `full` for the full module. Nothing else
    /// has then been done.
    pub needs: Option<String>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(memory: &str) -> std::result::Result<Engine, JsError> {
        let heap = match api::bytes(memory)? {
            bytes if (192 << 20..=2 << 30).contains(&bytes) => bytes - FIXED_BYTES,
            _ => return Err(JsError::new("the memory must be from 192M to 2G")),
        };
        Ok(Engine {
            routes: Routes::default(),
            // A module never gives memory back, and the tables that a cache has outgrown leave gaps.
            memory: heap / 10 * 7,
            opponent: RefCell::default(),
        })
    }

    pub fn supply(&self, name: &str, bytes: Vec<u8>) -> std::result::Result<(), JsError> {
        self.opponent.take();
        #[cfg(feature = "full")]
        if let Some(file) = linesum::BuiltIn::named(name) {
            return Ok(file.supply(bytes)?);
        }
        drop(bytes);
        Err(JsError::new(&format!("this module takes no {name}")))
    }

    pub fn respond(&self, call: &str) -> std::result::Result<Answer, JsError> {
        let call: Call = serde_json::from_str(call)?;
        let worker = Worker {
            engine: self,
            call: &call,
            time_limit: call.time_limit.map(api::duration).transpose()?,
            changed: Cell::default(),
            needs: Cell::default(),
        };
        let (path, query) = call.path.split_once('?').unwrap_or((&call.path, ""));
        let request = Request {
            query,
            body: call.body.as_bytes(),
            idempotency_key: call.idempotency_key.as_deref(),
        };
        let response = Route::find(&call.method, path)
            .and_then(|route| self.routes.respond(&worker, route, request))
            .unwrap_or_else(|failure| failure.response());
        Ok(Answer {
            status: response.status,
            json: response.json,
            shelf: worker.changed.take(),
            needs: worker.needs.take(),
        })
    }
}

/// The engine, as one request has it. No request changes the shelf more than once.
struct Worker<'a> {
    engine: &'a Engine,
    call: &'a Call,
    time_limit: Option<Duration>,
    changed: Cell<Option<String>>,
    needs: Cell<Option<String>>,
}

impl Worker<'_> {
    /// A monitor for work on a game, once all that it needs is there. A fetch cannot be waited for here.
    fn monitor(&self, game: &Game) -> Result<Monitor> {
        let missing = cfg_select! {
            feature = "full" => linesum::BuiltIn::of(game)
                .filter(|file| !file.is_present() && !self.call.without_data)
                .map(linesum::BuiltIn::name),
            _ => (game.shape().cell_count() > 12 || game.lines().len() > 128).then_some("full"),
        };
        self.needs.set(missing.map(Into::into));
        match missing {
            Some(name) => Err(Failure::internal(format!("{name} is not loaded"))),
            None => Ok(Monitor::observed_by(|work| report(work.nodes() as f64))),
        }
    }
}

impl Host for Worker<'_> {
    fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    fn transact<T>(
        &self,
        writes: bool,
        work: impl FnOnce(&mut dyn Store) -> Result<T>,
    ) -> Result<T> {
        let mut shelf = Shelf::read(self.call.shelf.as_deref(), &self.call.moment)?;
        let answer = work(&mut shelf)?;
        if writes {
            self.changed.set(Some(shelf.text()?));
        }
        Ok(answer)
    }

    fn search<T>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Opponent) -> Result<T>,
    ) -> Result<T> {
        let monitor = self.monitor(position.game())?;
        let mut opponent = self.engine.opponent.borrow_mut();
        let opponent = opponent.get_or_insert_with(|| {
            let solver = Solver::new().memory(self.engine.memory);
            Opponent::new(solver, Level::Perfect, 0, Opponent::THINKING_TIME)
        });
        let time = self.time_limit.unwrap_or(Duration::MAX);
        opponent.set_thinking_time(time.min(Opponent::THINKING_TIME));
        opponent.set_monitor(monitor);
        work(opponent)
    }

    fn count<T>(&self, game: &Game, work: impl FnOnce(Budget) -> Result<T>) -> Result<T> {
        let budget = Budget::default().monitor(self.monitor(game)?);
        // The count needs the solver's memory.
        self.engine.opponent.take();
        work(budget.memory(self.engine.memory))
    }
}
