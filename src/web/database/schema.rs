//! Opening the file: checking that it is ours and sound, and bringing it to the current version.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::web::private;

/// Marks the file as this program's, in SQLite's header.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"LSUM");
/// The step from each version to the next. A file's version is how many it has been through.
/// Released steps never change: add another, and a sample under `tests/samples`.
const MIGRATIONS: &[&str] = &[
    include_str!("schema.sql"),
    include_str!("version-2.sql"),
    include_str!("version-3.sql"),
];
const ADVICE: &str = "It has not been changed; move it away or name another with --database";

pub fn open(path: &Path) -> Result<Connection> {
    // SQLite gives some relative names a meaning of its own, as `:memory:` and `file:...`.
    let path = std::path::absolute(path)?;
    ensure!(!path.is_dir(), "it is a folder: name a file");
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        inspect(&path).map_err(explain_damage)?;
    } else if let Some(folder) = path.parent() {
        private::create_folder(folder).context("cannot create its folder")?;
    }
    make_private(&path)?;
    let mut connection = connect(&path, OpenFlags::default())?;
    ensure!(!connection.is_readonly("main")?, "it is read-only");
    use_rollback_journal(&connection)?;
    migrate(&mut connection)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

/// SQLite gives each new journal the permissions of the database.
fn make_private(path: &Path) -> Result<()> {
    private::create_file(path).context("cannot create it")?;
    // Journals lie beside the file itself, not beside a link to it.
    let path = path.canonicalize()?;
    (["", "-journal", "-wal", "-shm"].iter())
        .try_for_each(|suffix| private::restrict(&private::companion(&path, suffix)))
}

/// A write-ahead log needs shared memory, which a network file system does not give. If the file
/// has such a log, this moves its commits into the file.
fn use_rollback_journal(connection: &Connection) -> Result<()> {
    // Deleting the journal is the commit, and only `EXTRA` waits until that is on the disk too.
    connection.pragma_update(None, "synchronous", "EXTRA")?;
    let mode = connection.query_row("PRAGMA journal_mode = DELETE", [], |row| row.get(0));
    let advice = "cannot change its journal (stop any other program that has it open)";
    let mode: String = mode.context(advice)?;
    ensure!(mode == "delete", advice);
    Ok(())
}

/// On macOS `fsync` leaves writes in the drive's cache, which may reorder them, so that a power cut
/// could damage the file. `fullfsync` flushes that cache too, and does nothing elsewhere.
fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access)?;
    connection.pragma_update(None, "fullfsync", true)?;
    Ok(connection)
}

/// Refuses a file that is foreign, newer or damaged, without writing to it.
fn inspect(path: &Path) -> Result<()> {
    // On closing, a writer would fold a log into the file, and a reader would leave a new one behind.
    let log = private::companion(&path.canonicalize()?, "-wal");
    let access = match log.exists() {
        true => OpenFlags::SQLITE_OPEN_READ_ONLY,
        false => OpenFlags::SQLITE_OPEN_READ_WRITE,
    };
    let file = connect(path, access)?;
    let number = |pragma| file.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    // A start that was killed while it created the file is rolled back to nothing by this query.
    let application = number("application_id")?;
    if path.metadata()?.len() == 0 {
        return Ok(());
    }
    let version = version(&file)?;
    ensure!(
        application == APPLICATION_ID && version > 0,
        "it is not a linesum database. {ADVICE}"
    );
    if version > MIGRATIONS.len() {
        bail!(
            "it has version {version}, from a newer linesum, and this one reads up to version {}. \
             It has not been changed; upgrade linesum or name another with --database",
            MIGRATIONS.len()
        );
    }
    match damage(&file, version)? {
        Some(fault) => bail!("it is damaged ({fault}). {ADVICE}"),
        None => Ok(()),
    }
}

fn damage(file: &Connection, version: usize) -> Result<Option<String>> {
    let report: String = file.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if report != "ok" {
        return Ok(report.lines().last().map(str::to_owned));
    }
    let model = Connection::open_in_memory()?;
    model.execute_batch(&MIGRATIONS[..version].concat())?;
    let (present, expected) = (columns(file)?, columns(&model)?);
    let missing = expected.iter().find(|column| !present.contains(column));
    Ok(missing.map(|column| format!("the column {column} is missing")))
}

fn columns(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut query = connection.prepare(
        "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type = 'table'",
    )?;
    query.query_map([], |row| row.get(0))?.collect()
}

fn explain_damage(error: anyhow::Error) -> anyhow::Error {
    let code = error
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    match code {
        Some(ErrorCode::NotADatabase) => anyhow::anyhow!("it is not a linesum database. {ADVICE}"),
        Some(ErrorCode::DatabaseCorrupt) => anyhow::anyhow!("it is damaged ({error}). {ADVICE}"),
        _ => error,
    }
}

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(version.try_into().unwrap_or(0))
}

fn migrate(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (reached, step) in (1..).zip(MIGRATIONS).skip(version(&transaction)?) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", reached)?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_commit_is_flushed_through_the_drives_cache() {
        let folder = tempfile::TempDir::new().unwrap();
        let db = super::open(&folder.path().join("games.db")).unwrap();
        let setting = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        assert_eq!(["synchronous", "fullfsync"].map(setting), [Ok(3), Ok(1)]);
    }
}
