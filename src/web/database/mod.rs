//! Players and games in an SQLite file. All SQL is here, and values only ever reach it as
//! parameters.

pub mod games;
pub mod players;
mod schema;

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::Mutex;

use super::failure::Result;

/// One connection, which requests take in the order of their arrival.
pub struct Database(Arc<Mutex<Connection>>);

impl Database {
    /// Opens the file, or creates it. A file that cannot be used is left as it is.
    pub fn open(path: &Path) -> anyhow::Result<Database> {
        Ok(Database(Arc::new(Mutex::new(schema::open(path)?))))
    }

    /// Runs queries that all see one state of the file.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work).await
    }

    /// Makes all of a change or none. It is in the file before this returns.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // Locking at once keeps out a second server on the same file between a check and a change.
        self.transact(TransactionBehavior::Immediate, work).await
    }

    async fn transact<T: Send + 'static>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut connection = self.0.clone().lock_owned().await;
        let task = tokio::task::spawn_blocking(move || {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let answer = work(&transaction)?;
            transaction.commit()?;
            Ok(answer)
        });
        task.await?
    }
}
