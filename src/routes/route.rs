//! Which handler a method and a path lead to.

use super::{Failure, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Board,
    Read,
    Solve,
    SolveByQuery,
    Review,
    Reply,
    Stats,
    Puzzles,
    Attempt,
    Picture,
    ListPlayers,
    AddPlayer,
    ShowPlayer,
    RenamePlayer,
    RemovePlayer,
    ListGames,
    StartGame,
    ShowGame,
    RemoveGame,
    Move,
    ReplyInGame,
    Undo,
    Resign,
    Hint,
    ReviewGame,
    KeptReview,
}

const ROUTES: &[(&str, &str, Action)] = &[
    ("POST", "/api/board", Action::Board),
    ("POST", "/api/read", Action::Read),
    ("POST", "/api/solve", Action::Solve),
    ("GET", "/api/solve", Action::SolveByQuery),
    ("POST", "/api/review", Action::Review),
    ("POST", "/api/reply", Action::Reply),
    ("POST", "/api/stats", Action::Stats),
    ("POST", "/api/puzzles", Action::Puzzles),
    ("POST", "/api/attempt", Action::Attempt),
    ("POST", "/api/picture", Action::Picture),
    ("GET", "/api/players", Action::ListPlayers),
    ("POST", "/api/players", Action::AddPlayer),
    ("GET", "/api/players/{id}", Action::ShowPlayer),
    ("PATCH", "/api/players/{id}", Action::RenamePlayer),
    ("DELETE", "/api/players/{id}", Action::RemovePlayer),
    ("GET", "/api/games", Action::ListGames),
    ("POST", "/api/games", Action::StartGame),
    ("GET", "/api/games/{id}", Action::ShowGame),
    ("DELETE", "/api/games/{id}", Action::RemoveGame),
    ("POST", "/api/games/{id}/move", Action::Move),
    ("POST", "/api/games/{id}/reply", Action::ReplyInGame),
    ("POST", "/api/games/{id}/undo", Action::Undo),
    ("POST", "/api/games/{id}/resign", Action::Resign),
    ("POST", "/api/games/{id}/hint", Action::Hint),
    ("POST", "/api/games/{id}/review", Action::ReviewGame),
    ("GET", "/api/games/{id}/review", Action::KeptReview),
];

/// A handler, and the player or game that its path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub(super) action: Action,
    pub(super) id: i64,
}

impl Route {
    /// The route of a method and a path such as `/api/games/1/move`.
    pub fn find(method: &str, path: &str) -> Result<Route> {
        let mut parts = Vec::from_iter(path.split('/'));
        let id = parts.get_mut(3).map(|id| std::mem::replace(id, "{id}"));
        let pattern = parts.join("/");
        let at_path = || ROUTES.iter().filter(|route| route.1 == pattern);
        let Some(&(.., action)) = at_path().find(|route| route.0 == method) else {
            return Err(match at_path().next() {
                Some(_) => Failure::wrong_method(method, path),
                None => Failure::new(404, format_args!("there is nothing at {path}")),
            });
        };
        let id = id.map_or(Ok(0), str::parse);
        let id = id.map_err(|_| Failure::bad("the id in the path must be a whole number"))?;
        Ok(Route { action, id })
    }

    /// Whether a path is one of those that read or change players and games.
    pub fn is_stored(path: &str) -> bool {
        matches!(path.split('/').nth(2), Some("players" | "games"))
    }

    /// The most bytes that its body needs: for the largest board, drawn generously, or for an
    /// answer that is sent back to be drawn, such as a long game's review.
    pub fn largest_body(self) -> usize {
        match self.action {
            Action::Picture => 2 << 20,
            _ => 64 << 10,
        }
    }
}
