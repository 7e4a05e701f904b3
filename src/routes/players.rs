//! The routes under `/api/players`.

use serde::Serialize;
use unicode_width::UnicodeWidthChar;

use super::store::{Player, Store};
use super::{Failure, Host, Response, Result};
use crate::api::Body;

const MOST_CHARS_OF_A_NAME: usize = 40;

pub fn list(host: &impl Host) -> Result<Response> {
    #[derive(Serialize)]
    struct Players {
        players: Vec<Player>,
    }

    let players = host.transact(false, |store| store.players(None))?;
    Response::ok(Players { players })
}

pub fn show(host: &impl Host, id: i64) -> Result<Response> {
    Response::ok(host.transact(false, move |store| find(store, id))?)
}

pub fn add(host: &impl Host, body: Body) -> Result<Response> {
    let name = name_in(&body)?;
    let player = host.transact(true, move |store| {
        check_is_free(store, &name, None)?;
        let id = store.add_player(&name)?;
        find(store, id)
    })?;
    Response::ok(player).map(Response::created)
}

pub fn rename(host: &impl Host, id: i64, body: Body) -> Result<Response> {
    let name = name_in(&body)?;
    Response::ok(host.transact(true, move |store| {
        check_exists(store, id)?;
        check_is_free(store, &name, Some(id))?;
        store.rename_player(id, &name)?;
        find(store, id)
    })?)
}

pub fn remove(host: &impl Host, id: i64) -> Result<Response> {
    host.transact(true, move |store| {
        check_exists(store, id)?;
        store.remove_player(id)
    })?;
    Ok(Response::empty())
}

fn find(store: &dyn Store, id: i64) -> Result<Player> {
    (store.players(Some(id))?.pop()).ok_or_else(|| Failure::missing("player", id))
}

pub fn check_exists(store: &dyn Store, id: i64) -> Result<()> {
    (store.has_player(id)?.then_some(())).ok_or_else(|| Failure::missing("player", id))
}

/// Refuses a name that anybody but `owner` has, in any case.
fn check_is_free(store: &dyn Store, name: &str, owner: Option<i64>) -> Result<()> {
    match store.player_called(&name.to_lowercase())? {
        Some(rival) if Some(rival.id) != owner => Err(Failure::conflict(format_args!(
            "there is already a player called {}",
            rival.name
        ))),
        _ => Ok(()),
    }
}

/// A name fit to be stored. Any text that can be seen will do, markup and quotes included.
fn name_in(body: &Body) -> Result<String> {
    let typed: String = body.required("name")?;
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let visible: String = name.chars().filter(|&c| is_visible(c)).collect();
    let fault = if !(1..=MOST_CHARS_OF_A_NAME).contains(&name.chars().count()) {
        &format!("a name has 1 to {MOST_CHARS_OF_A_NAME} characters")
    } else if name.contains(char::is_control) {
        "a name cannot hold control characters"
    } else if visible.is_empty() {
        "a name needs a character that can be seen"
    } else if visible.eq_ignore_ascii_case("guest") {
        "Guest stands for a player with no name: choose another"
    } else {
        return Ok(name);
    };
    Err(Failure::bad(fault))
}

fn is_visible(c: char) -> bool {
    // These take up room, but have no ink: a Hangul filler, and blanks of braille and of music.
    let is_blank = c.is_whitespace() || matches!(c, '\u{115f}' | '\u{2800}' | '\u{1d159}');
    !is_blank && c.width().is_some_and(|width| width > 0)
}
