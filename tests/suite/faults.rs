//! A hostile machine: no panic, and no existing file damaged.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::commands::{run_in, vivant};

fn names(folder: &Path) -> Vec<String> {
    folder.read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

/// Waits until a process has a file of this folder open.
fn wait_for_writing(child: &Child, folder: &Path) {
    let open_files = || {
        Path::new(&format!("/proc/{}/fd", child.id()))
            .read_dir()
            .unwrap()
            .filter_map(|file| file.ok()?.path().read_link().ok())
    };
    assert!((0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        open_files().any(|path| path.parent() == Some(folder))
    }));
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["old.rle", "old.mc.gz", "old.png", "old.gif"] {
        std::fs::write(folder.path().join(name), "old").unwrap();
        // A limit on the size of files fails a write as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" run breeder --gens 9 -o {name}");
        let done = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_vivant")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains(name), "{done:?}");
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), b"old");
    }
    assert_eq!(names(folder.path()).len(), 4);
}

#[test]
fn a_place_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("folder.rle")).unwrap();
    std::fs::write(folder.path().join("locked.rle"), "old").unwrap();
    std::fs::set_permissions(folder.path().join("locked.rle"), PermissionsExt::from_mode(0o444)).unwrap();
    for target in ["/proc/version.rle", "folder.rle", "locked.rle"] {
        let (status, _, errors) = run_in(folder.path(), &format!("run glider --gens 1 -o {target}"), "");
        assert!(status == 1 && errors.contains(target), "{errors}");
    }
    assert!(names(folder.path()).len() == 2 && std::fs::read(folder.path().join("locked.rle")).unwrap() == b"old");
    let full = vivant(folder.path(), "patterns").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(full.status.code(), Some(1));
}

#[test]
fn a_signal_during_a_save_leaves_the_old_file_and_no_other() {
    for signal in ["-INT", "-KILL"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("old.csv"), "old").unwrap();
        let mut child =
            vivant(folder.path(), "run breeder --gens 9e6 --csv old.csv").stderr(Stdio::null()).spawn().unwrap();
        wait_for_writing(&child, &folder.path().canonicalize().unwrap());
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        let status = child.wait().unwrap();
        assert!(status.code() == Some(130) || (signal == "-KILL" && status.signal() == Some(9)), "{status}");
        assert_eq!(std::fs::read(folder.path().join("old.csv")).unwrap(), b"old");
        assert!(signal == "-KILL" || names(folder.path()) == ["old.csv"]);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in ["term random --gens 9999", "run breeder --gens 9999 -o -"] {
        let mut child =
            vivant(Path::new("/"), arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let done = child.wait_with_output().unwrap();
        assert!(done.status.success() && done.stderr.is_empty(), "{done:?}");
    }
}
