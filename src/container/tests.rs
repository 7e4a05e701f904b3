use std::fs;
use std::path::Path;

use super::layout::Preamble;
use super::*;
use crate::testing::game;

type Content = (String, Vec<Vec<u64>>);

fn content() -> Content {
    let blocks = vec![vec![], vec![7; 1000], (0..40).map(|n| 1 << n).collect()];
    ("header".into(), blocks)
}

fn write(path: &Path) -> Vec<u8> {
    let destination = Destination::check(path).unwrap();
    let game = game("4x3", 3, "gravity torus");
    let mut writer = destination.begin(Kind::Proof, &game).unwrap();
    let (header, blocks) = content();
    for block in blocks {
        writer.append(destination.pack(&block).unwrap()).unwrap();
    }
    writer.finish(&header).unwrap();
    fs::read(path).unwrap()
}

fn sample() -> Vec<u8> {
    write(&tempfile::tempdir().unwrap().path().join("sample"))
}

fn read_all(reader: &Reader) -> Result<Content, FileError> {
    let blocks = (0..reader.block_count()).map(|number| reader.block(number));
    Ok((reader.header()?, blocks.collect::<Result<_, _>>()?))
}

fn read_bytes(bytes: &[u8]) -> Result<Content, FileError> {
    read_all(&Reader::from_bytes("sample", bytes.to_vec().into())?)
}

#[test]
fn what_is_written_is_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    let bytes = write(&path);
    let reader = Reader::open(&path).unwrap();
    assert_eq!(read_all(&reader).unwrap(), content());
    assert_eq!(read_bytes(&bytes).unwrap(), content());
    assert_eq!((reader.kind(), reader.version()), (Kind::Proof, 3));
    assert_eq!(reader.file_length(), bytes.len() as u64);
    assert_eq!(reader.game(), &game("4x3", 3, "gravity torus"));
    let other_game = reader.expect_game(&game("4x3", 3, "gravity"));
    assert!(matches!(other_game, Err(FileError::OtherGame { .. })));
    let other_kind = reader.expect_kind(Kind::Table);
    assert!(matches!(other_kind, Err(FileError::OtherKind { .. })));
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let bytes = sample();
    for length in 0..bytes.len() {
        let read = read_bytes(&bytes[..length]);
        assert!(matches!(read, Err(FileError::Truncated { .. })), "{length}");
    }
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        match read_bytes(&flipped) {
            Err(FileError::Foreign(_)) if bit < 64 => {}
            Err(FileError::Damaged { .. }) if bit >= 64 => {}
            other => panic!("bit {bit}: {other:?}"),
        }
    }
    let longer = read_bytes(&[&bytes[..], b"\n"].concat());
    assert!(matches!(longer, Err(FileError::Damaged { .. })));
}

#[test]
fn a_later_version_or_kind_is_called_newer() {
    let bytes = sample();
    let (start, rest) = bytes.split_at(Preamble::LENGTH);
    for (version, kind) in [(2, 1), (4, 2), (1, 9)] {
        let preamble = Preamble {
            version,
            kind,
            ..Preamble::from_bytes(start).unwrap()
        };
        let read = read_bytes(&[&preamble.to_bytes(), rest].concat());
        assert!(matches!(read, Err(FileError::Newer { .. })));
    }
}

#[test]
fn an_unfinished_file_leaves_the_earlier_one_whole_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    let earlier = write(&path);
    let destination = Destination::check(&path).unwrap();
    let mut writer = destination.begin(Kind::Table, &game("3x3", 3, "")).unwrap();
    writer.append(destination.pack(&1).unwrap()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), earlier);
    drop(writer);
    assert_eq!(fs::read(&path).unwrap(), earlier);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn hopeless_destinations_are_refused_beforehand() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", "absent/file", "absent/", &"long".repeat(100)] {
        let checked = Destination::check(&folder.path().join(name));
        assert!(
            matches!(checked, Err(FileError::Unwritable { .. })),
            "{name}"
        );
    }
}

#[test]
fn decoding_refuses_trailing_bytes_and_absurd_lengths() {
    assert_eq!(decode::<u8>(&[1, 2]), None);
    let absurd = encode(&(u64::MAX / 2)).unwrap();
    assert_eq!(decode::<String>(&absurd), None);
    assert_eq!(decode::<Vec<u64>>(&absurd), None);
    assert_eq!(encode(&"x".repeat(MAX_BLOCK)), None);
}

#[test]
fn a_file_that_appears_during_the_work_is_replaced_only_by_force() {
    let folder = tempfile::tempdir().unwrap();
    for force in [false, true] {
        let path = folder.path().join(force.to_string());
        let output = Output::from(&path).force(force);
        let destination = Destination::check_for(Kind::Table, &output).unwrap();
        let writer = destination.begin(Kind::Table, &game("3x3", 3, "")).unwrap();
        fs::write(&path, "notes").unwrap();
        let is_refused = matches!(writer.finish(&0), Err(FileError::Occupied { .. }));
        let is_kept = fs::read(&path).unwrap() == b"notes";
        assert_eq!((is_refused, is_kept), (!force, !force));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn only_old_temporary_files_that_nobody_writes_are_cleared_away() {
    let folder = tempfile::tempdir().unwrap();
    let age = |file: &fs::File| file.set_modified(std::time::UNIX_EPOCH).unwrap();
    let create = |name| fs::File::create(folder.path().join(name)).unwrap();
    age(&create(".linesum-old.tmp"));
    age(&create("notes.tmp"));
    create(".linesum-new.tmp");
    let in_use = temporary::create(folder.path()).unwrap();
    age(in_use.as_file());

    Destination::check_for(Kind::Table, &folder.path().join("table").into()).unwrap();
    let exists = |name| folder.path().join(name).exists();
    let left = [".linesum-old.tmp", "notes.tmp", ".linesum-new.tmp"].map(exists);
    assert_eq!((left, in_use.path().exists()), ([false, true, true], true));
}

/// A forked process shares the offset, so no read may depend on it or move it.
#[test]
#[cfg(target_os = "linux")]
fn reading_leaves_the_offset_of_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("sample");
    write(&path);
    let reader = Reader::open(&path).unwrap();
    read_all(&reader).unwrap();
    let mut open = fs::read_dir("/proc/self/fd").unwrap().flatten();
    let own = open.find(|entry| fs::read_link(entry.path()).is_ok_and(|target| target == path));
    let info = Path::new("/proc/self/fdinfo").join(own.unwrap().file_name());
    assert!(fs::read_to_string(info).unwrap().starts_with("pos:\t0\n"));
}
