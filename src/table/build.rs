//! Building a complete table. Plies are solved from the last, and each is compressed as it comes. A
//! checkpoint is a folder with a file for each of them.

use std::fs;
use std::path::Path;

use super::blocks::{self, Header, PackedPly};
use super::{Table, TableError};
use crate::container::{Destination, FileError, Kind, Output, Reader};
use crate::game::Game;
use crate::sweep::{Budget, Estimate, Group, Retrograde, Sizes, Usage};

impl Table {
    /// What [`Table::build`] would take. It answers in a moment for any game.
    pub fn estimate(game: &Game) -> Estimate {
        Estimate::of_table(&Sizes::of(game))
    }

    /// Solves every reachable position of a game, saves the table and opens it.
    ///
    /// A game that is too large and a path that cannot be written are refused before the work.
    /// Whatever fails, an earlier file at `path` stays whole.
    pub fn build(
        game: &Game,
        output: impl Into<Output>,
        budget: &Budget,
    ) -> Result<Table, TableError> {
        build(game, &output.into(), None, budget)
    }

    /// As [`Table::build`], but saves each ply in a folder as it is solved, and goes on from those
    /// that are there. The folder is made if it is missing, and is left afterwards.
    pub fn build_with_checkpoint(
        game: &Game,
        output: impl Into<Output>,
        folder: impl AsRef<Path>,
        budget: &Budget,
    ) -> Result<Table, TableError> {
        build(game, &output.into(), Some(folder.as_ref()), budget)
    }
}

fn build(
    game: &Game,
    output: &Output,
    folder: Option<&Path>,
    budget: &Budget,
) -> Result<Table, TableError> {
    let sizes = Sizes::of(game);
    budget.admit(game, Estimate::of_table(&sizes))?;
    let to = Destination::check_for(Kind::Table, output)?;
    let checkpoint = folder
        .map(|folder| Checkpoint::open(folder, output))
        .transpose()?;
    budget.run(|usage| {
        let mut retrograde = Retrograde::new(&sizes, usage)?;
        let mut plies = match &checkpoint {
            Some(checkpoint) => checkpoint.resume(&mut retrograde, usage)?,
            None => Vec::new(),
        };
        while retrograde.step(usage)? {
            let ply = PackedPly::of(&retrograde.graph, &retrograde.groups, &to, usage)?;
            if let Some(checkpoint) = &checkpoint {
                let file = checkpoint.file(retrograde.stones)?;
                blocks::write(Kind::Ply, &retrograde.graph, [&ply].into_iter(), &file)?;
            }
            plies.push(ply);
        }
        blocks::write(Kind::Table, &retrograde.graph, plies.iter().rev(), &to)
    })?;
    Table::open(to.path())
}

struct Checkpoint<'a> {
    folder: &'a Path,
    output: &'a Output,
}

impl<'a> Checkpoint<'a> {
    fn open(folder: &'a Path, output: &'a Output) -> Result<Checkpoint<'a>, FileError> {
        let unwritable = |cause| FileError::Unwritable {
            path: folder.to_owned(),
            cause,
        };
        if folder.is_file() {
            return Err(unwritable(std::io::Error::other(
                "a table's checkpoint is a folder, and this is a file",
            )));
        }
        fs::create_dir_all(folder).map_err(unwritable)?;
        // The folder may have been made where the table is to go.
        Destination::check_for(Kind::Table, output)?;
        Ok(Checkpoint { folder, output })
    }

    fn file(&self, stones: usize) -> Result<Destination, FileError> {
        let path = self.folder.join(format!("{stones}.ply"));
        Destination::guarded(Kind::Ply, &self.output.with_path(&path))
    }

    /// The plies that are saved, from the last. The retrograde goes on from the earliest of them.
    fn resume(
        &self,
        retrograde: &mut Retrograde,
        usage: &Usage,
    ) -> Result<Vec<PackedPly>, TableError> {
        let (mut plies, mut earliest, mut has_gap) = (Vec::new(), None, false);
        for stones in (0..retrograde.stones).rev() {
            let Some(file) = self.file(stones)?.open_earlier(Kind::Ply)? else {
                has_gap = true;
                continue;
            };
            // A file after a gap is not used, but must not be replaced if it is another game's.
            file.expect_game(retrograde.graph.game())?;
            if !has_gap {
                plies.push(read_packed(&file, retrograde, usage)?);
                earliest = Some((stones, file));
            }
        }
        if let Some((stones, file)) = earliest
            && !retrograde.resume(stones, read_groups(&file, usage)?, usage)
        {
            return Err(file.damaged("it does not hold its whole ply").into());
        }
        Ok(plies)
    }
}

fn read_packed(
    file: &Reader,
    retrograde: &Retrograde,
    usage: &Usage,
) -> Result<PackedPly, TableError> {
    file.expect_lengths(blocks::LONGEST_BLOCK, Header::longest(file.block_count()))?;
    let header: Header = file.header()?;
    if header.maps != retrograde.graph.maps() || header.starts.len() != file.block_count() {
        return Err(file.damaged("its header is malformed").into());
    }
    let block = |number| -> Result<_, TableError> {
        let packed = file.packed(number)?;
        usage.reserve(packed.bytes())?;
        usage.advance(file.block_length(number))?;
        Ok(packed)
    };
    let blocks = (0..file.block_count())
        .map(block)
        .collect::<Result<_, _>>()?;
    Ok(PackedPly { header, blocks })
}

fn read_groups(file: &Reader, usage: &Usage) -> Result<Vec<Group>, TableError> {
    let (mut groups, mut parts) = (Vec::new(), Vec::<Group>::new());
    let mut join = |parts: &mut Vec<Group>| {
        let whole = blocks::join(&Vec::from_iter(&*parts)).filter(Group::is_whole);
        groups.push(whole.ok_or_else(|| file.damaged("a group is not whole"))?);
        parts.clear();
        Ok::<_, FileError>(())
    };
    for number in 0..file.block_count() {
        let block = blocks::read(&file.block_bytes(number)?, file.game());
        for part in block.ok_or_else(|| file.malformed(number))? {
            if parts
                .last()
                .is_some_and(|last| last.occupied != part.occupied)
            {
                join(&mut parts)?;
            }
            usage.reserve(part.bytes())?;
            parts.push(part);
        }
        usage.advance(0)?;
    }
    join(&mut parts)?;
    Ok(groups)
}
