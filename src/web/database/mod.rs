//! Players and games in an SQLite file. All SQL is here, and values only ever reach it as
//! parameters.
//!
//! A commit waits for the disk, so the requests that arrive meanwhile share the next one: a group
//! commit. Each has a savepoint of its own, and none is answered before the commit has ended.

mod schema;
mod store;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc;

use linesum::Monitor;
use linesum::routes::Result;
use linesum::routes::store::Store;
use rusqlite::{Connection, TransactionBehavior};

use store::{Tables, failed};

/// The queue for the one connection, which serves requests in the order of their arrival.
pub struct Database(mpsc::Sender<Job>);

struct Job {
    writes: bool,
    work: Work,
    committed: mpsc::Sender<std::result::Result<(), String>>,
}

/// Returns whether its changes are to be kept.
type Work = Box<dyn FnOnce(&Connection) -> bool + Send>;

impl Database {
    /// Opens the file, or creates it. A file that cannot be used is left as it is.
    pub fn open(path: &Path) -> anyhow::Result<Database> {
        let mut connection = schema::open(path)?;
        let (queue, jobs) = mpsc::channel();
        tokio::task::spawn_blocking(move || {
            while let Ok(first) = jobs.recv() {
                let group = std::iter::once(first).chain(jobs.try_iter()).collect();
                // A panic rolls its group back, and must not end the service for all others.
                _ = catch_unwind(AssertUnwindSafe(|| serve(&mut connection, group)));
            }
        });
        Ok(Database(queue))
    }

    /// Runs queries that all see one state of the file, and makes all of their changes or none. Those
    /// are on the disk before this returns, and are dropped if the client has left by their turn.
    pub fn transact<T: Send + 'static>(
        &self,
        writes: bool,
        client: Monitor,
        work: impl FnOnce(&mut dyn Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((answered, answer), (committed, commit)) = (mpsc::channel(), mpsc::channel());
        let work = Box::new(move |db: &Connection| {
            let answer = work(&mut Tables(db));
            let succeeded = answer.is_ok() && !client.is_cancelled();
            answered.send(answer).is_ok() && succeeded
        });
        _ = self.0.send(Job {
            writes,
            work,
            committed,
        });
        commit.recv().map_err(failed)?.map_err(failed)?;
        answer.recv().map_err(failed)?
    }
}

fn serve(connection: &mut Connection, group: Vec<Job>) {
    // Locking at once keeps out a second server on the same file between a check and a change.
    let behavior = match group.iter().any(|job| job.writes) {
        true => TransactionBehavior::Immediate,
        false => TransactionBehavior::Deferred,
    };
    let (works, waiting): (Vec<_>, Vec<_>) =
        group.into_iter().map(|j| (j.work, j.committed)).unzip();
    let outcome = transact(connection, behavior, works).map_err(|error| error.to_string());
    for committed in waiting {
        _ = committed.send(outcome.clone());
    }
}

fn transact(
    connection: &mut Connection,
    behavior: TransactionBehavior,
    works: Vec<Work>,
) -> rusqlite::Result<()> {
    let mut transaction = connection.transaction_with_behavior(behavior)?;
    for work in works {
        let mut savepoint = transaction.savepoint()?;
        if !work(&savepoint) {
            savepoint.rollback()?;
        }
        savepoint.commit()?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_undoes_its_own_changes_and_no_others_of_its_group() {
        let mut db = Connection::open_in_memory().unwrap();
        db.execute_batch("CREATE TABLE t (n)").unwrap();
        let insert = |n: i32| -> Work {
            Box::new(move |db| db.execute("INSERT INTO t VALUES (?1)", [n]).is_ok() && n != 2)
        };
        let group = vec![insert(1), insert(2), insert(3)];
        transact(&mut db, TransactionBehavior::Immediate, group).unwrap();
        let kept = db.query_row("SELECT group_concat(n) FROM t", [], |row| row.get(0));
        assert_eq!(kept, Ok("1,3".to_owned()));
    }
}
