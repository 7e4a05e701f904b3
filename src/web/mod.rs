//! `linesum serve`: a page and its JSON API, on this machine only.

mod api;
mod connections;
mod database;
mod guard;
mod key;
mod page;
mod private;
mod searches;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::middleware;
use etcetera::BaseStrategy;
use linesum::routes::Routes;
use tokio::net::TcpListener;
use tokio::sync::Notify;

use crate::cli::options::SolverOptions;
use crate::cli::{Status, interrupt, output};
use database::Database;
use guard::AllowedOrigin;
use key::Key;
use searches::Searches;

/// A search recurses on the thread that asks for it, and an overflow would end the whole server.
/// Only the part that is used takes memory.
const STACK_BYTES: usize = 64 << 20;

// The options of `linesum serve`.
#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help("The longest that one search may take [default: 10]")))]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7333)]
    port: u16,
    /// Where players and games are kept [default: linesum/games.db in your data folder]
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// Let a page of this site, such as https://example.org, call the routes that store nothing; * lets any
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<AllowedOrigin>,
    #[command(flatten)]
    solver: SolverOptions,
}

/// What every request can reach.
struct App {
    database: Database,
    searches: Searches,
    routes: Routes,
    key: Key,
}

/// Serves until Ctrl-C, or another signal to end.
pub fn run(args: Args) -> Result<Status> {
    // The runtime's end drops every request, which cancels its search and closes the database.
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.enable_all().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.context("cannot start the server")?;
    runtime.block_on(serve(args))
}

async fn serve(args: Args) -> Result<Status> {
    let searches = Searches::new(&args.solver)?;
    let given_key = Key::from_environment()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).await;
    let listener = listener.with_context(|| {
        let advice = "choose another with --port, or 0 for any free one";
        format!("cannot listen on port {} ({advice})", args.port)
    })?;
    let path = args.database.map_or_else(default_database, Ok)?;
    let database = Database::open(&path)
        .with_context(|| format!("cannot use the database {}", path.display()))?;
    let key = given_key.map_or_else(|| Key::of_database(&path), Ok)?;

    let allowed = Arc::from(args.allow_origin);
    let app = page::routes()
        .fallback(api::respond)
        .method_not_allowed_fallback(api::wrong_method)
        .layer(middleware::from_fn_with_state(allowed, guard::keep_local))
        .with_state(Arc::new(App {
            database,
            searches,
            routes: Routes::default(),
            key: key.clone(),
        }));
    let stop = Arc::new(Notify::new());
    let signalled = stop.clone();
    interrupt::on_signal(move |_| signalled.notify_one());
    let address = listener.local_addr()?;
    output::text(format_args!("http://{address}/{}\n", key.fragment()))?;
    output::note(format_args!(
        "open that link in a browser. It holds the key to your players and games, which are kept \
         in {}. Ctrl-C stops the server.",
        path.display()
    ));
    tokio::spawn(connections::serve(listener, app));
    stop.notified().await;
    Ok(Status::Interrupted)
}

fn default_database() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy();
    let folders = folders.context("cannot find your data folder: name a file with --database")?;
    let folder = folders.data_dir().join("linesum");
    // This folder is linesum's own, unlike that of a `--database`, and may hold copies of the file.
    private::restrict(&folder)?;
    Ok(folder.join("games.db"))
}
