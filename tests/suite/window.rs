//! The real window, under Xvfb. It needs `Xvfb`, `xdotool` and `xclip`: `cargo test -- --ignored`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::naive::{Laws, Points, points};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

struct Desk {
    display: String,
    connection: RustConnection,
    window: u32,
}

fn xdotool(display: &str, arguments: &str) -> String {
    let done = Command::new("timeout")
        .args(["30", "xdotool"])
        .args(arguments.split(' '))
        .env("DISPLAY", display)
        .output()
        .unwrap();
    assert!(done.status.success(), "xdotool {arguments}: {done:?}");
    String::from_utf8(done.stdout).unwrap()
}

fn find_window(display: &str) -> u32 {
    xdotool(display, "search --sync --onlyvisible --name ^Life$").trim().parse().unwrap()
}

impl Desk {
    fn act(&self, arguments: &str) {
        xdotool(&self.display, &arguments.replace("move", &format!("mousemove --window {}", self.window)));
    }

    /// The cells of the course grid that have a colour, counted from its middle.
    fn cells(&self, color: u32) -> Points {
        let image = self
            .connection
            .get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, 800, 600, !0)
            .unwrap()
            .reply()
            .unwrap()
            .data;
        let pixel = |x: i64, y: i64| {
            u32::from_le_bytes(image.as_chunks().0[((y * 10 + 4) * 800 + x * 10 + 4) as usize]) & 0xffffff
        };
        (0..4800)
            .map(|cell| (cell % 80, cell / 80))
            .filter(|&(x, y)| pixel(x, y) == color)
            .map(|(x, y)| (x - 40, y - 30))
            .collect()
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn() -> bool) {
        assert!(
            (0..1000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(20)), false).1),
            "never saw {what}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_window_draws_and_answers() {
    const BLUE: u32 = 0x0000ff;
    let mut server = Running(
        Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1024x768x24"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let folder = tempfile::tempdir().unwrap();
    // The input method that is named here is not running.
    let mut program = Running(
        crate::commands::vivant(folder.path(), "")
            .env("DISPLAY", &display)
            .env("XMODIFIERS", "@im=ibus")
            .spawn()
            .unwrap(),
    );
    let window = find_window(&display);
    let desk = Desk { connection: x11rb::connect(Some(&display)).unwrap().0, display, window };
    let laws = Laws::new("B3/S23:P80,60");

    desk.until("the course grid", || {
        desk.cells(BLUE).len() > 300 && desk.cells(BLUE).len() + desk.cells(0xffffff).len() == 4800
    });
    let earlier = desk.cells(BLUE);
    desk.until("it run by itself", || desk.cells(BLUE) != earlier);

    desk.act("move 5 5 key c");
    desk.until("it cleared", || desk.cells(BLUE).is_empty());
    desk.act("move 405 305 mousedown 1 move 495 305 mouseup 1 move 5 5 click 1");
    let drawn: Points = (0..10).map(|x| (x, 0)).chain([(-40, -30)]).collect();
    desk.until("the stroke and the click", || desk.cells(BLUE) == drawn);
    desk.act("key space space space BackSpace");
    desk.until("generation 2", || desk.cells(BLUE) == laws.advance(drawn.clone(), 2));
    desk.act("key g 1 e 1 2 Return");
    let far = laws.advance(drawn.clone(), 30 + 10u64.pow(12) % 15);
    desk.until("generation 10^12", || desk.cells(BLUE) == far);

    let mut clipboard = Running(
        Command::new("xclip")
            .args(["-quiet", "-selection", "clipboard"])
            .env("DISPLAY", &desk.display)
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    clipboard.0.stdin.take().unwrap().write_all(b"x = 2, y = 2, rule = B3/S23\r\n2o$2o!").unwrap();
    let selection = desk.connection.intern_atom(false, b"CLIPBOARD").unwrap().reply().unwrap().atom;
    desk.until("text on the clipboard", || {
        desk.connection.get_selection_owner(selection).unwrap().reply().unwrap().owner != 0
    });
    desk.act("move 105 105 key ctrl+v");
    desk.until("the ghost", || !desk.cells(0xffffff).contains(&(-30, -20)));
    desk.act("click 1");
    let pasted = &far | &Points::from([(-31, -21), (-30, -21), (-31, -20), (-30, -20)]);
    desk.until("the pasted block", || desk.cells(BLUE) == pasted);

    std::fs::create_dir(folder.path().join("config")).unwrap();
    std::fs::write(folder.path().join("config/vivant.toml"), "[colors]\nalive = 'red'").unwrap();
    desk.until("the new colour", || desk.cells(0xff0000) == pasted);

    // The connection drops, and Xlib ends the process at once.
    let copy = folder.path().join(".local/share/vivant/recovery/1.mc");
    desk.until("the recovery copy", || vivant::Pattern::load(&copy).is_ok_and(|copy| points(&copy) == pasted));
    xdotool(&desk.display, &format!("windowkill {}", desk.window));
    program.0.wait().unwrap();
    let mut program =
        Running(crate::commands::vivant(folder.path(), "").env("DISPLAY", &desk.display).spawn().unwrap());
    let desk = Desk { window: find_window(&desk.display), ..desk };
    desk.act("move 5 5 key Return");
    desk.until("the recovered drawing", || desk.cells(0xff0000) == pasted);

    desk.act("key ctrl+q Delete");
    assert!(program.0.wait().unwrap().success() && !copy.exists());
}
