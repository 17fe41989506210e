//! The sweep through a work folder: budgets, interruptions, damage, and `plan`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use kinrow::cluster::{Coordinator, Report, Task, Worker};
use kinrow::{Analyzer, BookPlies, Engine};
use tempfile::TempDir;

use crate::support::*;

const RUN: &str = "analyze 4x4k4 --book-plies all --out out --work work";

fn in_memory() -> Vec<(String, Vec<u8>)> {
    finished_files(Results::whole("4x4k4", Engine::Sweep).0.path())
}

/// All but the manifest, which has the timings.
fn finished_files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    snapshot(folder).into_iter().filter(|(name, _)| name != "manifest.json").collect()
}

/// All that lie in `folder` or below it, sorted. A run may be changing them.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let below = |path: PathBuf| if path.is_dir() { files_below(&path) } else { vec![path] };
    let mut files: Vec<_> = paths.flat_map(below).collect();
    files.sort();
    files
}

fn block_files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = files_below(&folder.join("work/blocks"));
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    files
}

fn begin(name: &str, folder: &Path) -> Coordinator {
    let analyzer = Analyzer::new(game(name)).book_plies(BookPlies::All);
    Coordinator::begin(&analyzer.out(folder.join("out")).work(folder.join("work")), 2).unwrap()
}

/// Solves the first `tasks` tasks as a cluster does, each twice at once.
fn solve_tasks(tasks: usize, name: &str, folder: &Path) -> Coordinator {
    let mut coordinator = begin(name, folder);
    let [mut one, mut other] =
        [(); 2].map(|()| Worker::join(folder.join("work"), None, Some(1)).unwrap());
    let mut ready = coordinator.advance(&[], &()).unwrap();
    for _ in 0..tasks {
        let Some(task) = ready.pop() else { break };
        let solve = |worker: &mut Worker| {
            let report = worker.solve(&Task::from_bytes(&task.to_bytes()).unwrap(), &()).unwrap();
            Report::from_bytes(&report.to_bytes()).unwrap()
        };
        let reports: [_; 2] = rayon::join(|| solve(&mut one), || solve(&mut other)).into();
        ready.extend(coordinator.advance(&reports, &()).unwrap());
    }
    coordinator
}

#[test]
fn a_scheduler_gets_the_same_files_and_cannot_mix_up_its_runs() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let first_task = |name, folder| begin(name, folder).advance(&[], &()).unwrap().remove(0);
    let (earlier, foreign) =
        (first_task("4x4k4", folder.path()), first_task("4x4k3", other.path()));
    let mut worker = Worker::join(folder.path().join("work"), None, None).unwrap();
    assert!(worker.solve(&foreign, &()).unwrap_err().to_string().contains("other work"));
    assert!(Report::from_bytes(&foreign.to_bytes()[1..]).is_err());
    let late = worker.solve(&earlier, &()).unwrap();
    let mut coordinator = solve_tasks(0, "4x4k4", folder.path());
    assert_eq!(coordinator.advance(&[late], &()).unwrap(), []);
    drop(coordinator);

    let coordinator = solve_tasks(usize::MAX, "4x4k4", folder.path());
    assert_eq!((coordinator.entries_left(), block_files(folder.path(), "rows")), (0, vec![]));
    coordinator.finish(&()).unwrap();
    assert_eq!(finished_files(&folder.path().join("out")), in_memory());

    let without_folder = Coordinator::begin(&Analyzer::new(game("3x3")), 1).err().unwrap();
    assert_eq!(without_folder.setting(), Some(kinrow::Setting::Work));
}

#[test]
fn every_cut_into_blocks_gives_the_same_tables_and_a_sound_book() {
    for ((name, row_sets), ranks) in [
        ("3x4k3", "[[0,3,8,11],[4,7]]"),
        ("3x3k3-misere", "[[0,2,6,8],[4]]"),
        ("3x5k3-maker", "[[0,4,10,14],[2,12],[6,8]]"),
        ("1x13k3-torus", "[[0,12],[2,10],[4,8],[6]]"),
    ]
    .into_iter()
    .zip(["undecided", "undecided-compressed"].into_iter().cycle())
    {
        let (folder, expected) = (TempDir::new().unwrap(), Results::whole(name, Engine::Enumerate));
        let end = game(name).cells() + 1;
        let header = format!(
            r#"{{"program":"kinrow","format":4,"ranks":"{ranks}","game":"{name}","row_sets":{row_sets},"book_end_ply":{end},"compression":1}}"#
        );
        fs::write(folder.path().join("work.json"), header).unwrap();
        let results = Results::of(Analyzer::new(game(name)).work(&folder).memory(1 << 25));
        assert_eq!(snapshot(folder.path()), [], "the user's own folder stays, empty");
        assert!(results.tables() == expected.tables(), "{name}");
        kinrow(&results.0, "verify . --sample 5000").ok();
    }
}

/// Only games of over 10^11 entries leave out double threats by themselves.
#[test]
fn omitted_ranks_are_restored_under_every_rule_and_by_all_vectors() {
    const OWN: &str = r#"{"board":"3x4","k":3,"x_sets":[[0,5]],"o_sets":[[2,9],[1,9]]}"#;
    for name in ["3x4k3", "3x4k3-exact", "3x4k3-maker", "3x4k3-misere", "2x2x3k3", OWN] {
        let expected = Results::whole(name, Engine::Enumerate);
        let ways =
            kinrow::Vectors::available().into_iter().flat_map(|it| [(it, false), (it, true)]);
        for (vectors, is_distant) in ways {
            let folder = TempDir::new().unwrap();
            drop(begin(name, folder.path()));
            let header = folder.path().join("work/work.json");
            let distant = read(&header).replace(r#""undecided""#, r#""distant-compressed""#);
            assert!(distant.contains("distant"));
            if is_distant {
                fs::write(&header, distant.replace(r#""format":4"#, r#""format":5"#)).unwrap();
            }
            let analyzer = Analyzer::new(game(name)).vectors(vectors);
            let results = Results::of(analyzer.work(folder.path().join("work")));
            assert!(results.tables() == expected.tables(), "{name} {vectors} {is_distant}");
        }
    }
}

#[test]
fn all_of_5x6_fits_45_gb_of_disk() {
    let folder = TempDir::new().unwrap();
    let plan = &json_lines(&kinrow(&folder, "plan 5x6k4 --memory 16G --json").ok())[0];
    assert!(plan["disk_bytes"].as_u64().unwrap() < 45_000_000_000, "{plan}");
}

#[test]
fn a_small_budget_goes_to_disk_by_itself_and_as_planned() {
    let folder = TempDir::new().unwrap();
    let plan = &json_lines(&kinrow(&folder, "plan 4x5k4 --memory 38M --threads 1 --json").ok())[0];
    assert!(
        plan["on_disk"] == true && plan["memory_bytes"].as_u64().unwrap() <= 38_000_000,
        "{plan}"
    );
    let printed = kinrow(&folder, "analyze 4x5k4 --memory 38M --threads 1 --out .").ok();
    let manifest: serde_json::Value =
        serde_json::from_str(&read(folder.path().join("manifest.json"))).unwrap();
    assert!(printed.contains("blocks on disk") && manifest["options"]["blocks"] == plan["blocks"]);
    assert_eq!(read(folder.path().join("plies.csv")), read(in_project("data/reference/4x5k4.csv")));
    assert!(!folder.path().join("work").exists());

    kinrow(&folder, "analyze 4x5k4 --memory 17M").fails(1, "a higher --memory");
    kinrow(&folder, "analyze 4x4-exact-gravity --work w").fails(2, "only the sweep");
    assert!(kinrow(&folder, "plan 6x6k4").ok().contains("does not fit"));
}

#[test]
fn runs_that_are_killed_at_random_points_resume() {
    let (mut folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(7));
    // A block that is solved again gets a new file, which lacks this date.
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let is_dated = |path: &PathBuf| path.metadata().unwrap().modified().unwrap() == long_ago;
    let (mut done, mut resumed) = (Vec::new(), 0);
    while resumed < 5 {
        let wanted = done.len() + random.usize(1..20);
        let mut child = Command::new(KINROW)
            .args(RUN.split(' '))
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while block_files(folder.path(), "result").len() < wanted
            && child.try_wait().unwrap().is_none()
        {}
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        child.kill().unwrap();
        child.wait().unwrap();
        // On a busy machine it may have come to its end. Then it all begins anew.
        if folder.path().join("out/manifest.json").exists() {
            (folder, done) = (TempDir::new().unwrap(), Vec::new());
            continue;
        }
        assert!(done.iter().all(is_dated), "no finished block is solved again");
        resumed += usize::from(!done.is_empty());
        done = block_files(folder.path(), "result");
        for path in &done {
            fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
        }
    }
    kinrow(&folder, RUN).ok();
    assert!(!folder.path().join("work").exists());
    assert_eq!(finished_files(&folder.path().join("out")), in_memory());
}

#[test]
#[cfg(unix)]
fn a_run_that_fills_the_disk_keeps_its_blocks() {
    let folder = TempDir::new().unwrap();
    crate::folders::with_small_disk(&folder, 8, RUN).fails(1, "free some space");
    let entries_left = |folder| solve_tasks(0, "4x4k4", folder).entries_left();
    let fresh = TempDir::new().unwrap();
    assert!((1..entries_left(fresh.path())).contains(&entries_left(folder.path())));
    kinrow(&folder, RUN).ok();
    assert_eq!(finished_files(&folder.path().join("out")), in_memory());
}

#[test]
fn damaged_blocks_are_named_and_solved_again() {
    let (expected, mut random) = (in_memory(), fastrand::Rng::with_seed(1));
    for (extension, damage) in
        ["rows", "result"].into_iter().flat_map(|kind| (0..3).map(move |n| (kind, n)))
    {
        let folder = TempDir::new().unwrap();
        solve_tasks(7, "4x4k4", folder.path());
        let files = block_files(folder.path(), extension);
        let file = &files[random.usize(1..files.len())];
        let mut bytes = fs::read(file).unwrap();
        let at = random.usize(..bytes.len());
        match damage {
            0 => bytes[at] ^= 1,
            1 => bytes.truncate(at),
            _ => bytes = fs::read(&files[0]).unwrap(),
        }
        fs::write(file, bytes).unwrap();
        let ran = kinrow(&folder, RUN);
        assert!(ran.err.contains(file.file_name().unwrap().to_str().unwrap()), "{ran:?}");
        assert_eq!(finished_files(&folder.path().join("out")), expected, "{ran:?}");
    }
}

#[test]
fn a_folder_that_is_in_use_or_not_for_this_work_is_refused() {
    let folder = TempDir::new().unwrap();
    let (coordinator, header) = (begin("3x3", folder.path()), folder.path().join("work/work.json"));
    kinrow(&folder, "analyze 3x3 --work work").fails(1, "another kinrow is working here");
    drop(coordinator);
    kinrow(&folder, "analyze 3x4 --work work").fails(1, "it holds work on 3x3k3");
    kinrow(&folder, "analyze 3x3 --work work --compression 5")
        .fails(1, "and compression 1; give --book-plies");
    fs::write(&header, read(&header).replace("\"format\":4", "\"format\":6")).unwrap();
    kinrow(&folder, "analyze 3x3 --work work").fails(1, "format version `6`");
    fs::remove_file(header).unwrap();
    kinrow(&folder, "analyze 3x3 --work work").fails(1, "not kinrow's");

    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    kinrow(&folder, "analyze 3x3 --work .").ok();
    assert_eq!(read(folder.path().join("notes.txt")), "mine");
}

#[test]
fn a_work_folder_of_each_version_resumes() {
    for version in [1, 2] {
        let folder = TempDir::new().unwrap();
        copy_fixture(version, folder.path());
        let entries_left = |folder| solve_tasks(0, "3x3", folder).entries_left();
        let fresh = TempDir::new().unwrap();
        drop(solve_tasks(3, "3x3", fresh.path()));
        assert_eq!(entries_left(folder.path()), entries_left(fresh.path()), "three plies are done");
        let ran = kinrow(&folder, "analyze 3x3 --out out --work work");
        assert_eq!(
            (ran.err.as_str(), read(folder.path().join("out/plies.csv"))),
            ("", read(in_project("data/reference/3x3k3.csv")))
        );
        kinrow(&folder, "verify out --all").ok();
    }
}

#[test]
fn a_work_folder_of_version_3_resumes_with_its_own_game_alone() {
    const GAME: &str = r#"{"board":"2x3","shapes":["xx/x."],"o_sets":[[0,5]],"first":"o"}"#;
    let (folder, fresh) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    copy_fixture(3, folder.path());
    drop(solve_tasks(2, GAME, fresh.path()));
    let entries_left = |folder: &TempDir| solve_tasks(0, GAME, folder.path()).entries_left();
    assert_eq!(entries_left(&folder), entries_left(&fresh), "two plies are done");
    let namesake = GAME.replace("[0,5]", "[2,3]");
    kinrow(&folder, &format!("analyze {namesake} --work work")).fails(1, "another description");
    kinrow(&folder, &format!("analyze {GAME} --out out --work work")).ok();
    let expected = Results::whole(GAME, kinrow::Engine::Enumerate).text("plies.csv");
    assert_eq!(read(folder.path().join("out/plies.csv")), expected);
}

#[test]
fn a_work_folder_of_version_4_resumes_from_its_own_start_alone() {
    const GAME: &str = "3x4k3-exact --from .x../..../.o..";
    let folder = TempDir::new().unwrap();
    copy_fixture(4, folder.path());
    assert!(!block_files(folder.path(), "rows").is_empty());
    kinrow(&folder, "analyze 3x4k3-exact --work work").fails(1, "from .x../..../.o..");
    assert_eq!(kinrow(&folder, &format!("analyze {GAME} --out out --work work")).err, "");
    kinrow(&folder, &format!("analyze {GAME} --out expected --engine enumerate")).ok();
    let [found, expected] =
        ["out", "expected"].map(|out| folder.path().join(out).join("distances.csv"));
    assert_eq!(read(found), read(expected));
    kinrow(&folder, "verify out --all").ok();
}

#[test]
fn a_work_folder_of_version_5_resumes() {
    let folder = TempDir::new().unwrap();
    copy_fixture(5, folder.path());
    assert!(!block_files(folder.path(), "rows").is_empty());
    assert_eq!(kinrow(&folder, "analyze 3x4k3 --out out --work work").err, "");
    let expected = Results::whole("3x4k3", Engine::Enumerate).text("distances.csv");
    assert_eq!(read(folder.path().join("out/distances.csv")), expected);
}

/// Puts the fixture of a format into `folder`, as `work`.
fn copy_fixture(version: u32, folder: &Path) {
    let fixture = in_project(&format!("tests/fixtures/v{version}-work"));
    for file in files_below(&fixture) {
        let copy = folder.join("work").join(file.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

#[test]
fn a_conversion_that_was_cut_off_before_the_header_is_completed() {
    for version in [1, 2] {
        let folder = TempDir::new().unwrap();
        copy_fixture(version, folder.path());
        let header = folder.path().join("work/work.json");
        let (earlier, left) = (read(&header), solve_tasks(0, "3x3", folder.path()).entries_left());
        assert!(read(&header).contains(r#""format":4"#));
        fs::write(&header, earlier).unwrap();
        assert_eq!(solve_tasks(0, "3x3", folder.path()).entries_left(), left);
        assert_eq!(kinrow(&folder, "analyze 3x3 --out out --work work").err, "");
    }
}
