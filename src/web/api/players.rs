//! The routes under `/api/players`.

use axum::Json;
use axum::http::StatusCode;
use serde::Serialize;

use super::State;
use super::extract::{Body, Id};
use crate::web::database::players::{self, Name, Player};
use crate::web::failure::Result;

#[derive(Serialize)]
pub struct Players {
    players: Vec<Player>,
}

pub async fn list(app: State) -> Result<Json<Players>> {
    let players = app.database.read(players::list).await?;
    Ok(Json(Players { players }))
}

pub async fn show(app: State, Id(id): Id) -> Result<Json<Player>> {
    let player = app.database.read(move |db| players::find(db, id));
    player.await.map(Json)
}

pub async fn add(app: State, body: Body) -> Result<(StatusCode, Json<Player>)> {
    let name = Name::new(&body.required::<String>("name")?)?;
    let player = app.database.write(move |db| players::add(db, &name));
    Ok((StatusCode::CREATED, Json(player.await?)))
}

pub async fn rename(app: State, Id(id): Id, body: Body) -> Result<Json<Player>> {
    let name = Name::new(&body.required::<String>("name")?)?;
    let player = app.database.write(move |db| players::rename(db, id, &name));
    player.await.map(Json)
}

pub async fn remove(app: State, Id(id): Id) -> Result<StatusCode> {
    let removal = app.database.write(move |db| players::remove(db, id));
    removal.await.map(|()| StatusCode::NO_CONTENT)
}
