//! What only Windows has: a console of the program's own, boxes in place of errors, and committed memory.

use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::null;
use std::time::Duration;

use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Memory::{MEM_COMMIT, MEM_PRIVATE, MEMORY_BASIC_INFORMATION, VirtualQueryEx};
use windows_sys::Win32::UI::WindowsAndMessaging::{FindWindowW, PostMessageW, WM_CLOSE};

use crate::commands::{program, vivant};

const NEW_PROCESS_GROUP: u32 = 0x200;

#[track_caller]
fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let mut looks = (0..3000).map(|_| (std::thread::sleep(Duration::from_millis(10)), look()).1);
    looks.find_map(|found| found).unwrap_or_else(|| panic!("never saw {what}"))
}

fn window_named(title: &str) -> HWND {
    let wide: Vec<u16> = title.encode_utf16().chain([0]).collect();
    // SAFETY: the title ends in a zero.
    until(title, || Some(unsafe { FindWindowW(null(), wide.as_ptr()) }).filter(|window| !window.is_null()))
}

fn close(window: HWND) {
    // SAFETY: the message carries no pointer.
    unsafe { PostMessageW(window, WM_CLOSE, 0, 0) };
}

fn committed_mebibytes(child: &Child) -> usize {
    let (mut region, mut address, mut bytes) = (MEMORY_BASIC_INFORMATION::default(), 0, 0);
    // SAFETY: it writes only to `region`.
    while unsafe { VirtualQueryEx(child.as_raw_handle(), address as _, &mut region, size_of_val(&region)) } > 0 {
        bytes += if (region.State, region.Type) == (MEM_COMMIT, MEM_PRIVATE) { region.RegionSize } else { 0 };
        address += region.RegionSize;
    }
    bytes >> 20
}

/// Starts the program as Explorer does, with no console or stream of this process's.
fn drop_on_icon(file: &Path) -> Child {
    Command::new("cmd").args(["/c", "start", "/wait", "", &program()]).arg(file).spawn().unwrap()
}

#[test]
#[ignore = "needs a desktop"]
fn the_course_window_commits_little() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = vivant(folder.path(), "").env("APPDATA", folder.path()).spawn().unwrap();
    let window = window_named("Life");
    // Some generations pass meanwhile.
    std::thread::sleep(Duration::from_secs(3));
    let committed = committed_mebibytes(&child);
    close(window);
    println!("{committed} MiB committed");
    assert!(child.wait().unwrap().success() && (2..30).contains(&committed), "{committed} MiB");
}

#[test]
#[ignore = "needs a desktop"]
fn a_dropped_file_opens_or_its_error_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mon dessin.rle");
    for (text, title) in [("#N Dropped\n3o!", "Life - Dropped"), ("?", "vivant")] {
        std::fs::write(&file, text).unwrap();
        let mut child = drop_on_icon(&file);
        close(window_named(title));
        child.wait().unwrap();
    }
}

#[test]
#[ignore = "needs a console"]
fn an_interrupted_save_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.csv"), "old").unwrap();
    let mut command = vivant(folder.path(), "run breeder --gens 9e6 --csv old.csv");
    let mut child = command.creation_flags(NEW_PROCESS_GROUP).spawn().unwrap();
    let files = || folder.path().read_dir().unwrap().flatten();
    until("the save", || files().find(|file| std::fs::metadata(file.path()).is_ok_and(|file| file.len() > 3)));
    // SAFETY: it takes no pointer, and the group is the child alone.
    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, child.id()) };
    let status = (0..1000).find_map(|_| (std::thread::sleep(Duration::from_millis(10)), child.try_wait().unwrap()).1);
    _ = (child.kill(), child.wait());
    assert_eq!((status.and_then(|status| status.code()), files().count()), (Some(130), 1));
    assert_eq!(std::fs::read(folder.path().join("old.csv")).unwrap(), b"old");
}
