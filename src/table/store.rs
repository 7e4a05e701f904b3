//! A complete table on disk, read a block at a time.

use std::sync::Arc;

use super::blocks::{self, Header};
use crate::container::{FileError, Reader};
use crate::game::{Cell, CellSet, Position};
use crate::sweep::Entry;
use crate::sweep::graph::GroupGraph;
use crate::sweep::group::Group;
use crate::sweep::pattern::{MAX_STONES, Pattern, Shuffle};
use crate::sweep::rules::RenjuMove;

/// The most memory that decoded blocks take.
const CACHE_BYTES: usize = 32 << 20;

/// The order of a file: by ply, then by occupied cells, then by pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    stones: usize,
    occupied: CellSet,
    pattern: Pattern,
}

impl Address {
    fn new(occupied: CellSet, pattern: Pattern) -> Address {
        let stones = occupied.len();
        Address {
            stones,
            occupied,
            pattern,
        }
    }
}

/// Groups in order. The first and the last may be parts of groups.
type Block = Arc<[Arc<Group>]>;

pub(super) struct Store {
    pub file: Reader,
    pub graph: GroupGraph,
    pub positions: u64,
    pub entries: u64,
    starts: Vec<Address>,
}

/// The blocks that were read last.
pub(super) type BlockCache = crate::limits::BlockCache<Block>;

/// A cache that takes at most half of `memory`.
pub(super) fn cache_within(memory: usize) -> BlockCache {
    BlockCache::new(CACHE_BYTES.min(memory / 2))
}

/// A move from the positions of a group, and the stored group that it leads to.
pub(super) struct Successor {
    pub cell: Cell,
    group: Option<Arc<Group>>,
    shuffle: Shuffle,
    renju: Option<Box<RenjuMove>>,
}

impl Successor {
    #[inline(always)]
    pub fn entry(&self, pattern: Pattern) -> Entry {
        let entry = |group: &Arc<Group>| group.entry(self.shuffle.apply(pattern));
        match &self.renju {
            Some(renju) if renju.is_forbidden(pattern) => Entry::WON,
            _ => self.group.as_ref().map_or(Entry::ABSENT, entry),
        }
    }
}

impl Store {
    pub fn new(file: Reader) -> Result<Store, FileError> {
        file.expect_lengths(blocks::LONGEST_BLOCK, Header::longest(file.block_count()))?;
        let header: Header = file.header()?;
        let malformed = || file.damaged("its header is malformed");
        let graph = GroupGraph::with_maps(file.game(), &header.maps).ok_or_else(malformed)?;
        let starts = (header.starts.iter())
            .map(|(words, pattern)| Some(Address::new(words.cells(file.game())?, *pattern)))
            .collect::<Option<Vec<_>>>()
            .filter(|starts| starts.len() == file.block_count())
            .filter(|starts| starts.first() == Some(&Address::new(CellSet::EMPTY, 0)))
            .filter(|starts| starts.is_sorted_by(|a, b| a < b))
            .ok_or_else(malformed)?;
        Ok(Store {
            file,
            graph,
            positions: header.positions,
            entries: header.entries,
            starts,
        })
    }

    /// Roughly the memory that the index of a table takes, beyond a few megabytes that any may.
    pub fn index_bytes(file: &Reader) -> usize {
        (256 * file.block_count()).saturating_sub(4 << 20)
    }

    pub fn entry(&self, position: &Position, cache: &BlockCache) -> Result<Entry, FileError> {
        let Some((occupied, pattern)) = self.graph.locate(position) else {
            return Ok(Entry::ABSENT);
        };
        let number = self.block_of(Address::new(occupied, pattern));
        let block = self.block(number, cache)?;
        let entry = find(&block, occupied).map_or(Entry::ABSENT, |group| group.entry(pattern));
        let game = position.game();
        let is_possible =
            entry.is_possible(occupied.len(), game.shape().cell_count(), game.rules());
        let has_line = position.completed_lines().next().is_some();
        match !entry.is_reached() || is_possible && entry.has_line() == has_line {
            true => Ok(entry),
            false => Err(self.file.malformed(number)),
        }
    }

    /// The whole groups that start in a block.
    pub fn groups_from(
        &self,
        number: usize,
        cache: &BlockCache,
    ) -> Result<Vec<Arc<Group>>, FileError> {
        let block = self.block(number, cache)?;
        let continued = usize::from(self.starts[number].pattern != 0);
        let mut groups = block[continued..].to_vec();
        if let Some(last) = groups.last_mut() {
            *last = self.completed(last, number, cache)?;
        }
        Ok(groups)
    }

    /// Every move from a group.
    pub fn successors(
        &self,
        group: &Group,
        cache: &BlockCache,
    ) -> Result<Vec<Successor>, FileError> {
        if !group.entries.iter().any(|entry| entry.is_open()) {
            return Ok(Vec::new());
        } else if group.occupied.len() == MAX_STONES
            && self.graph.playable(group.occupied).next().is_some()
        {
            return Err(self.file.damaged("its games outlast its last ply"));
        }
        let links = self.graph.children(group.occupied);
        let successors = links.map(|link| {
            let number = self.block_of(Address::new(link.other, 0));
            let block = self.block(number, cache)?;
            let first = find(&block, link.other);
            Ok(Successor {
                cell: link.cell,
                group: first
                    .map(|first| self.completed(first, number, cache))
                    .transpose()?,
                shuffle: link.to_child(group.occupied, group.entries.len()),
                renju: RenjuMove::of(self.graph.game(), group.occupied, link.cell),
            })
        });
        successors.collect()
    }

    /// A group that starts in block `number`, with whatever parts of it the next blocks hold.
    fn completed(
        &self,
        first: &Arc<Group>,
        number: usize,
        cache: &BlockCache,
    ) -> Result<Arc<Group>, FileError> {
        let rest: Vec<Block> = (number + 1..self.starts.len())
            .take_while(|&next| self.starts[next].occupied == first.occupied)
            .map(|next| self.block(next, cache))
            .collect::<Result<_, _>>()?;
        if rest.is_empty() {
            return Ok(first.clone());
        }
        let parts = std::iter::once(first).chain(rest.iter().map(|block| &block[0]));
        let whole = blocks::join(&parts.map(|part| &**part).collect::<Vec<_>>());
        whole
            .map(Arc::new)
            .ok_or_else(|| self.file.malformed(number))
    }

    fn block_of(&self, key: Address) -> usize {
        // The first block starts at the least key of all.
        self.starts.partition_point(|start| *start <= key) - 1
    }

    fn block(&self, number: usize, cache: &BlockCache) -> Result<Block, FileError> {
        if let Some(block) = cache.get(number) {
            return Ok(block);
        }
        let groups = blocks::read(&self.file.block_bytes(number)?, self.file.game())
            .filter(|groups| self.belong_in(groups, number))
            .ok_or_else(|| self.file.malformed(number))?;
        let block: Block = groups.into_iter().map(Arc::new).collect();
        let bytes = block.iter().map(|group| group.bytes()).sum();
        cache.insert(number, block.clone(), bytes);
        Ok(block)
    }

    /// Whether a look-up that follows the header will find these groups in this block.
    fn belong_in(&self, groups: &[Group], number: usize) -> bool {
        let (Some(first), Some(last)) = (groups.first(), groups.last()) else {
            return false;
        };
        let start = self.starts[number];
        let end = Address::new(last.occupied, last.pattern(last.entries.len() - 1));
        first.occupied == start.occupied
            && (start.pattern == 0 || start.pattern == first.pattern(0))
            && groups
                .iter()
                .all(|group| group.occupied.len() == start.stones)
            && groups.is_sorted_by(|a, b| a.occupied < b.occupied)
            && self.starts.get(number + 1).is_none_or(|&next| end < next)
    }
}

fn find(block: &Block, occupied: CellSet) -> Option<&Arc<Group>> {
    let index = block.binary_search_by(|group| group.occupied.cmp(&occupied));
    index.ok().map(|index| &block[index])
}
