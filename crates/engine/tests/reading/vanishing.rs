//! Files that go between the walk and their reading.

use std::{fs, thread};

use fathom_engine::{Config, Index, Progress};

#[test]
fn a_mount_that_goes_while_its_files_are_read_keeps_them() {
    const COUNT: usize = 2000;
    let folder = tempfile::tempdir().unwrap();
    let [source, away, data] = ["source", "away", "data"].map(|name| folder.path().join(name));
    let write = |text: &str| {
        (0..COUNT).for_each(|it| fs::write(source.join(format!("{it}.c")), text).unwrap());
    };
    fs::create_dir(&source).unwrap();
    write("int old;\n");
    let (index, config) = (Index::at(&data), Config::default());
    index.update(&source, &config, &Progress::default()).unwrap();

    write("int newer;\n");
    let progress = Progress::default();
    let summary = thread::scope(|scope| {
        let update = scope.spawn(|| index.update(&source, &config, &progress));
        while progress.files().1 == 0 && !update.is_finished() {
            thread::yield_now();
        }
        fs::rename(&source, &away).unwrap();
        update.join().unwrap().unwrap()
    });
    assert_eq!((summary.files, summary.removed), (COUNT, 0));

    fs::rename(&away, &source).unwrap();
    let next = index.update(&source, &config, &Progress::default()).unwrap();
    assert_eq!(summary.changed + next.changed, COUNT);
}
