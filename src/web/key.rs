//! Keeps other accounts out of players and games. Any of them can reach a port on loopback.
//!
//! The key travels in a header. A cookie would go to every port of the host, and so to a server
//! of the very account that is to be kept out.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::http::{HeaderMap, header::AUTHORIZATION};
use subtle::ConstantTimeEq;

use super::private;

const VARIABLE: &str = "LINESUM_KEY";

#[derive(Clone)]
pub struct Key(Arc<str>);

impl Key {
    /// The key that the environment sets. An empty one counts as none.
    pub fn from_environment() -> Result<Option<Key>> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        let text = text.to_string_lossy();
        let key = (!text.trim().is_empty()).then(|| Key::new(&text));
        key.transpose()
            .with_context(|| format!("cannot use {VARIABLE}"))
    }

    /// The key that is kept beside a database. The first call makes it.
    pub fn of_database(database: &Path) -> Result<Key> {
        let path = private::companion(&std::path::absolute(database)?, "-key");
        let read = || {
            if !path.exists() {
                create(&path)?;
            }
            private::restrict(&path)?;
            Key::new(&std::fs::read_to_string(&path)?)
        };
        let advice = "delete it to get a new one";
        read().with_context(|| format!("cannot use the key {} ({advice})", path.display()))
    }

    fn new(text: &str) -> Result<Key> {
        let text = text.trim();
        ensure!(!text.is_empty(), "it is empty");
        let fits_a_header = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        ensure!(fits_a_header, "a key can only hold printable ASCII");
        Ok(Key(text.into()))
    }

    /// The end of the link. A browser sends a fragment to no server, not even as a `Referer`.
    pub fn fragment(&self) -> String {
        let escaped = self.0.bytes().map(|byte| match byte {
            b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        });
        format!("#key={}", String::from_iter(escaped))
    }

    pub fn is_in(&self, headers: &HeaderMap) -> bool {
        let header = headers.get(AUTHORIZATION);
        let parts = header.and_then(|value| value.to_str().ok()?.split_once(' '));
        parts.is_some_and(|(scheme, given)| {
            let is_same = given.trim().as_bytes().ct_eq(self.0.as_bytes());
            scheme.eq_ignore_ascii_case("bearer") && is_same.into()
        })
    }
}

/// The file appears whole or not at all. Of two servers that start at once, the first one's stays.
fn create(path: &Path) -> Result<()> {
    let mut bytes = [0; size_of::<u128>()];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    // Only its owner can read a temporary file.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    writeln!(file, "{:032x}", u128::from_le_bytes(bytes))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.error.into()),
        _ => Ok(()),
    }
}
