use std::path::Path;
use std::time::Duration;

use fastrand::Rng;

use super::folder::open_part;
use super::report::{Finding, Report};
use super::*;
use crate::container::{Destination, Kind};
use crate::game::Outcome;
use crate::proof::{Aim, Proof, Step};
use crate::testing::{Minimax, game, quiet_position, random_game};
use crate::{Level, Monitor, Opponent, Record, Solver, Table};

fn budget() -> Budget {
    Budget::default().threads(1)
}

/// Runs rounds to the end, and returns how many. `meddle` sees each job that has run.
fn finish(jobs: &Jobs, mut meddle: impl FnMut(&Path)) -> usize {
    for rounds in 0.. {
        let round = jobs.next(&budget()).unwrap();
        if round.is_empty() {
            return rounds;
        }
        assert!(rounds < 300, "the jobs make no progress");
        for name in round {
            jobs.run(&name, &Monitor::default()).unwrap();
            meddle(&jobs.folder.part(&name).unwrap());
        }
    }
    unreachable!()
}

fn start(folder: &Path, plan: JobPlan) -> Jobs {
    Jobs::create(folder.join("work"), plan, &budget()).unwrap()
}

/// With so little memory most proofs do not fit, so jobs are split however fast the machine is.
fn cramped(board: &str, k: usize, rules: &str) -> JobPlan {
    JobPlan::proof(Position::empty(&game(board, k, rules), Side::X)).memory(200 << 10)
}

#[test]
fn jobs_without_any_time_prove_random_positions_as_minimax_solves_them() {
    let (mut rng, mut splits) = (Rng::with_seed(1), 0);
    for _ in 0..80 {
        let game = random_game(&mut rng, 20);
        let empty = rng.usize(..=6);
        let position = quiet_position(&mut rng, &game, empty);
        if position.empty_count() > 6 {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        if !position.is_regular() {
            let refusal = Jobs::create(folder.path(), JobPlan::proof(position), &budget());
            assert!(matches!(refusal, Err(JobsError::Irregular)));
            continue;
        }
        let jobs = start(
            folder.path(),
            JobPlan::proof(position.clone()).job_time(Duration::ZERO),
        );
        splits += usize::from(finish(&jobs, |_| {}) > 1);
        let table = jobs
            .merge(folder.path().join("proof"), 0, &budget())
            .unwrap();
        table.verify(&budget()).unwrap();
        let outcome = Some(Minimax::default().solve(&position).0);
        assert_eq!(
            table.info().unwrap().value.result(),
            outcome,
            "{position:?}"
        );
        assert_eq!(jobs.status(&budget()).unwrap().value.result(), outcome);
    }
    assert!(splits >= 5, "{splits}");
}

#[test]
fn lost_and_damaged_parts_cost_only_their_jobs_and_the_merged_proof_can_be_played() {
    let mut rng = Rng::with_seed(2);
    for (plan, outcome) in [
        (cramped("5x5", 4, ""), Outcome::Draw),
        (cramped("4x3", 3, "misere"), Outcome::Win(Side::O)),
        (
            cramped("6x5", 4, "").memory(20 << 10),
            Outcome::Win(Side::X),
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let jobs = start(folder.path(), plan.clone());
        finish(&jobs, |path| {
            let mut bytes = std::fs::read(path).unwrap();
            let place = rng.usize(..bytes.len());
            match rng.usize(..12) {
                0 => return std::fs::remove_file(path).unwrap(),
                1 => bytes.truncate(place),
                2 => bytes[place] ^= 1,
                _ => return,
            }
            std::fs::write(path, bytes).unwrap();
        });
        assert!(jobs.status(&budget()).unwrap().finished() > 2);
        let table = jobs
            .merge(folder.path().join("proof"), 0, &budget())
            .unwrap();
        table.verify(&budget()).unwrap();
        assert_eq!(table.info().unwrap().value.result(), Some(outcome));

        let proof = table.proof().unwrap();
        for (us, aim) in proof.duties().into_iter().cycle().take(20) {
            let mut record = Record::new(plan.position.clone());
            while record.position().outcome().is_none() {
                let advice = (record.position().turn() == us)
                    .then(|| proof.advise(record.positions()).unwrap());
                let any = rng.choice(record.position().moves().collect::<Vec<_>>());
                record
                    .play(advice.and_then(|advice| advice.cell).or(any).unwrap())
                    .unwrap();
            }
            assert!(aim.is_met(us, record.position().outcome().unwrap()));
        }
        let mut opponent = Opponent::new(
            Solver::new().table(table.into()),
            Level::Perfect,
            0,
            Duration::ZERO,
        );
        assert!(
            opponent
                .reply(&Record::new(plan.position))
                .unwrap()
                .is_some()
        );
    }
}

/// Rewrites a part with valid checksums.
fn forge(jobs: &Jobs, path: &Path, change: impl FnOnce(&mut Proof, &mut Report)) {
    let (file, mut report) = open_part(path, &jobs.plan).unwrap();
    let top = Proof::new(jobs.plan.position.clone(), Outcome::Draw);
    let mut proof = top
        .read_part::<FileError>(&file, 0..file.block_count(), |_| Ok(()))
        .unwrap();
    change(&mut proof, &mut report);
    let destination = Destination::check(path).unwrap();
    let (mut writer, blocks) = (
        destination.begin(Kind::Part, jobs.plan.game()).unwrap(),
        proof.pack(&destination).unwrap(),
    );
    report.size = proof.size(blocks.len());
    blocks
        .into_iter()
        .for_each(|block| writer.append(block).unwrap());
    writer.finish(&report).unwrap();
}

#[test]
fn a_false_part_is_named_and_its_work_is_done_again() {
    let forgeries: [fn(&mut Proof); 3] = [
        |proof| proof.steps.clear(),
        |proof| proof.steps.values_mut().for_each(|step| *step = Step::Dead),
        |proof| {
            proof
                .steps
                .values_mut()
                .for_each(|step| *step = Step::Elsewhere(0))
        },
    ];
    for forgery in forgeries {
        let folder = tempfile::tempdir().unwrap();
        let (jobs, file) = (
            start(
                folder.path(),
                JobPlan::proof(Position::empty(&game("4x3", 3, ""), Side::X)),
            ),
            folder.path().join("proof"),
        );
        assert!(matches!(
            jobs.merge(&file, 0, &budget()),
            Err(JobsError::Unfinished(1))
        ));
        let mut forged = Vec::new();
        finish(&jobs, |path| {
            forge(&jobs, path, |proof, _| forgery(proof));
            forged.push(path.to_owned());
        });
        let Err(JobsError::FalsePart { path, .. }) = jobs.merge(&file, 0, &budget()) else {
            panic!("the forgery passes");
        };
        assert!(forged.contains(&path) && !file.exists());
        assert_eq!(finish(&jobs, |_| {}), 1);
        jobs.merge(&file, 0, &budget())
            .unwrap()
            .verify(&budget())
            .unwrap();
    }
}

#[test]
fn a_merged_proof_whose_top_names_the_wrong_parts_fails_to_verify() {
    let folder = tempfile::tempdir().unwrap();
    let (jobs, path) = (
        start(folder.path(), cramped("5x5", 4, "")),
        folder.path().join("proof"),
    );
    finish(&jobs, |_| {});
    let table = jobs.merge(&path, 0, &budget()).unwrap();
    let honest = table.proof().unwrap();
    for shift in [0, 1, 1_000_000] {
        let mut top = honest.clone();
        for step in top.steps.values_mut() {
            if let Step::Elsewhere(part) = step {
                *part = (*part + shift)
                    % honest.parts.len().max(shift as usize + 7 * shift as usize) as u32;
            }
        }
        let (copy, sizes) = (
            folder.path().join("copy"),
            top.parts.iter().map(|part| part.size).collect(),
        );
        let destination = Destination::check(&copy).unwrap();
        let mut writer = top.begin_with_parts(&destination, sizes).unwrap();
        for number in top.parts.iter().flat_map(|part| part.blocks.clone()) {
            writer.append(table.file().packed(number).unwrap()).unwrap();
        }
        top.finish(writer).unwrap();
        assert_eq!(
            Table::open(&copy).unwrap().verify(&budget()).is_ok(),
            shift == 0
        );
    }
}

#[test]
fn a_book_by_jobs_has_the_true_values_and_a_false_one_is_named() {
    for (game, time) in [
        (game("4x3", 3, "gravity"), JobPlan::JOB_TIME),
        (game("3x2", 3, "misere"), Duration::ZERO),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (jobs, file) = (
            start(folder.path(), JobPlan::book(&game, 2).job_time(time)),
            folder.path().join("book"),
        );
        let mut last = None;
        finish(&jobs, |path| last = Some(path.to_owned()));
        let table = jobs.merge(&file, usize::MAX, &budget()).unwrap();
        table.verify(&budget()).unwrap();
        table.verify_leaves(usize::MAX, 0, &budget()).unwrap();
        let (outcome, _) = Minimax::default().solve(&jobs.plan.position);
        assert_eq!(
            jobs.status(&budget()).unwrap().value.result(),
            Some(outcome)
        );

        if !time.is_zero() {
            forge(&jobs, last.as_ref().unwrap(), |_, report| {
                if let Finding::Valued(verdict, _) = &mut report.findings[0].1 {
                    *verdict = crate::table::book::Verdict::of(
                        crate::Value::exact(Outcome::Win(Side::X), 1),
                        &jobs.plan.position,
                    );
                }
            });
            let merged = jobs.merge(&file, usize::MAX, &budget());
            assert!(
                matches!(merged, Err(JobsError::FalsePart { path, .. }) if Some(&path) == last.as_ref())
            );
        }
    }
}

#[test]
fn a_books_part_may_not_give_a_losing_move_or_a_second_value() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = start(folder.path(), JobPlan::book(&game("3x3", 3, ""), 1));
    let mut parts = Vec::new();
    finish(&jobs, |path| parts.push(path.to_owned()));
    // After a corner, only the centre holds.
    forge(&jobs, &parts[0], |_, report| {
        if let Finding::Valued(_, best) = &mut report.findings[0].1 {
            *best = 1;
        }
    });
    let merged = jobs.merge(folder.path().join("book"), usize::MAX, &budget());
    assert!(matches!(merged, Err(JobsError::FalsePart { path, .. }) if path == parts[0]));
    forge(&jobs, &parts[1], |_, report| {
        report.findings[0].0.aim = Aim::Win
    });
    assert_eq!(jobs.next(&budget()).unwrap().len(), 2);
}

#[test]
fn another_jobs_part_does_not_keep_a_job_from_running() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = start(
        folder.path(),
        JobPlan::book(&game("4x3", 3, ""), 2).job_time(Duration::from_secs(600)),
    );
    let names = jobs.next(&budget()).unwrap();
    let [first, second] = [0, 1].map(|i| jobs.folder.part(&names[i]).unwrap());
    jobs.run(&names[0], &Monitor::default()).unwrap();
    forge(&jobs, &first, |_, report| report.round = u64::MAX);
    std::fs::copy(first, second).unwrap();
    assert_eq!(finish(&jobs, |_| {}), 1);
}

#[test]
fn a_job_that_keeps_dying_is_split() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = start(
        folder.path(),
        JobPlan::proof(Position::empty(&game("9x9", 5, ""), Side::X)),
    );
    let first = jobs.next(&budget()).unwrap();
    for name in &first {
        (0..40).for_each(|_| _ = jobs.folder.count_start(name).unwrap());
        jobs.run(name, &Monitor::default()).unwrap();
    }
    let second = jobs.next(&budget()).unwrap();
    assert!(second.len() > first.len() && second.iter().all(|name| !first.contains(name)));
}

#[test]
fn the_simulation_waits_for_each_round() {
    let folder = tempfile::tempdir().unwrap();
    let mut status = start(folder.path(), cramped("3x3", 3, ""))
        .status(&budget())
        .unwrap();
    status.rounds = [&[3][..], &[1, 4, 2, 2]]
        .map(|round| round.iter().map(|&s| Duration::from_secs(s)).collect())
        .into();
    assert_eq!(
        [1, 2, 64].map(|workers| status.time_on(workers).as_secs()),
        [12, 8, 7]
    );
}

#[test]
fn of_two_plans_that_start_at_once_one_is_refused() {
    for _ in 0..20 {
        let folder = tempfile::tempdir().unwrap();
        let create =
            |board| Jobs::create(folder.path().join("work"), cramped(board, 3, ""), &budget());
        let outcomes = std::thread::scope(|scope| {
            let threads = ["3x3", "4x3"].map(|board| scope.spawn(move || create(board)));
            threads.map(|thread| thread.join().unwrap())
        });
        let ([Ok(jobs), Err(JobsError::Occupied(_))] | [Err(JobsError::Occupied(_)), Ok(jobs)]) =
            &outcomes
        else {
            panic!("{outcomes:?}");
        };
        assert_eq!(Jobs::open(jobs.folder.path()).unwrap().plan, jobs.plan);
    }
}

#[test]
fn a_leftover_temporary_file_is_ignored_and_cleared_away() {
    let folder = tempfile::tempdir().unwrap();
    let leftover = folder.path().join(".linesum-abc123.tmp");
    std::fs::write(&leftover, "half").unwrap();
    let jobs = Jobs::create(folder.path(), cramped("3x3", 3, ""), &budget()).unwrap();
    assert!(!leftover.exists());
    std::fs::write(&leftover, "half").unwrap();
    finish(&jobs, |_| {});
    assert!(!leftover.exists());
}

#[test]
#[cfg(unix)]
fn a_part_that_cannot_be_read_just_now_is_an_error_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (jobs, mut parts) = (start(folder.path(), cramped("3x3", 3, "")), Vec::new());
    finish(&jobs, |path| parts.push(path.to_owned()));
    // A link to itself cannot be opened, even by root.
    let (part, aside) = (&parts[0], folder.path().join("aside"));
    std::fs::rename(part, &aside).unwrap();
    std::os::unix::fs::symlink(part, part).unwrap();
    let error = jobs.next(&budget()).unwrap_err();
    assert!(matches!(
        error,
        JobsError::Solve(SolveError::File(FileError::Unreadable { .. }))
    ));
    std::fs::rename(aside, part).unwrap();
    assert!(jobs.next(&budget()).unwrap().is_empty() && !part.with_extension("false").exists());
}
