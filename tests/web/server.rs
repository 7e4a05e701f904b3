//! A real `linesum serve` on a free port, and a client for it. The benchmark uses them too.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{Request, Response};

/// Dropping it kills the process, as `kill -9` does.
pub struct Server {
    pub process: Child,
    /// As in `http://127.0.0.1:7333`.
    pub origin: String,
    /// As the printed link spells it.
    pub key: String,
}

/// `linesum serve` on a free port.
pub fn serve() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linesum"));
    command.args(["serve", "--port", "0"]);
    command.env_remove("LINESUM_KEY");
    command
}

impl Server {
    pub fn start(database: &Path, options: &[&str]) -> Server {
        Server::spawn(serve().arg("--database").arg(database).args(options))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap()).lines();
        let address = output.next().expect("the server should start").unwrap();
        let (origin, key) = address.split_once("/#key=").expect("a link with a key");
        Server {
            process,
            origin: origin.to_owned(),
            key: key.to_owned(),
        }
    }

    pub fn client(&self) -> Client {
        self.client_with(Some(&format!("Bearer {}", self.key)))
    }

    /// A client that sends this as its `Authorization`.
    pub fn client_with(&self, authorization: Option<&str>) -> Client {
        let config = (ureq::Agent::config_builder().proxy(None))
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(60)));
        Client {
            agent: config.build().into(),
            origin: self.origin.clone(),
            authorization: authorization.map(str::to_owned),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// It keeps its connection from one request to the next, as a browser does.
pub struct Client {
    agent: ureq::Agent,
    origin: String,
    authorization: Option<String>,
}

impl Client {
    /// Sends a request such as `GET /api/players`.
    pub fn send(
        &self,
        route: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Result<Response<String>, ureq::Error> {
        let (method, path) = route.split_once(' ').unwrap();
        let request = (Request::builder().method(method)).uri(format!("{}{path}", self.origin));
        let key = self.authorization.as_deref().map(|v| ("Authorization", v));
        let request =
            (headers.iter().chain(&key)).fold(request, |so_far, &(k, v)| so_far.header(k, v));
        let (head, mut body) = self.agent.run(request.body(body)?)?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    /// The status and the JSON of an answer.
    pub fn call(&self, route: &str, body: &Value) -> (u16, Value) {
        let body = body.as_object().map(|_| body.to_string());
        let answer = self.send(route, &[], &body.unwrap_or_default()).unwrap();
        let json = serde_json::from_str(answer.body()).unwrap_or_default();
        (answer.status().as_u16(), json)
    }

    /// The JSON of an answer that must be a success.
    #[track_caller]
    pub fn ok(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.call(route, &body);
        assert!(status < 300, "{route} {body}: {status} {answer}");
        answer
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    /// Sends `move`, `reply`, `undo` or `hint` for a game as it was last seen.
    #[track_caller]
    pub fn act(&self, game: &Value, action: &str, played: impl Into<Value>) -> Value {
        let body = json!({"revision": game["revision"], "move": played.into()});
        self.ok(&format!("POST /api/games/{}/{action}", game["id"]), body)
    }
}

/// The names of a game's legal moves.
pub fn playable(game: &Value) -> Vec<Value> {
    let cells = game["cells"].as_array().unwrap().iter();
    let open = cells.filter(|cell| cell["playable"] == true);
    open.map(|cell| cell["name"].clone()).collect()
}
