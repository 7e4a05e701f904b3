//! The terminal in raw mode, handed back as it was found however the game ends.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::{cursor, execute, queue, terminal};
use signal_hook::consts;

use super::canvas::{Canvas, Point};

/// Taken where a terminal does not know its size.
const USUAL_SIZE: Point = Point { x: 80, y: 24 };

pub enum Input {
    Event(Event),
    /// Ctrl-C, or a signal to end.
    Interrupt,
}

pub struct Terminal {
    events: Receiver<io::Result<Event>>,
    signalled: Arc<AtomicBool>,
    has_colour: bool,
    size: Point,
    /// The rows that are on the screen.
    rows: Vec<String>,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let signalled = Arc::new(AtomicBool::new(false));
        for &signal in consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, signalled.clone())?;
        }
        #[cfg(unix)]
        signal_hook::flag::register(consts::SIGHUP, signalled.clone())?;
        // A panic's message would otherwise vanish with the screen that it was printed on.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));

        terminal::enable_raw_mode()?;
        // The first poll starts the watch for resizing, which must precede the first measurement.
        _ = event::poll(Duration::ZERO);
        let (sender, events) = mpsc::channel();
        let opened = Terminal {
            events,
            signalled,
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            size: terminal::size().map_or(USUAL_SIZE, |(x, y)| usable(x, y)),
            rows: Vec::new(),
        };
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide,
            event::EnableMouseCapture,
        )?;
        // Not every terminal can tell pasting from typing.
        _ = execute!(io::stdout(), event::EnableBracketedPaste);
        // Reading has a thread of its own, since it never returns once the terminal has hung up.
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(opened)
    }

    pub fn size(&self) -> Point {
        self.size
    }

    /// The next input, if it comes within `patience`.
    pub fn next(&mut self, patience: Duration) -> io::Result<Option<Input>> {
        if self.signalled.load(Relaxed) {
            return Ok(Some(Input::Interrupt));
        }
        let Ok(event) = self.events.recv_timeout(patience) else {
            return Ok(None);
        };
        let event = event?;
        match event {
            Event::Resize(x, y) => (self.size, self.rows) = (usable(x, y), Vec::new()),
            Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => match key.code {
                KeyCode::Char('c') => return Ok(Some(Input::Interrupt)),
                KeyCode::Char('l') => self.rows.clear(),
                _ => {}
            },
            _ => {}
        }
        Ok(Some(Input::Event(event)))
    }

    /// Redraws the rows that have changed, in one write.
    pub fn show(&mut self, canvas: &Canvas) -> io::Result<()> {
        let (rows, mut bytes) = (canvas.rows(self.has_colour), Vec::new());
        for (y, row) in rows.iter().enumerate() {
            if self.rows.get(y) != Some(row) {
                queue!(bytes, cursor::MoveTo(0, y as u16))?;
                bytes.extend(row.as_bytes());
            }
        }
        self.rows = rows;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&bytes)?;
        stdout.flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn usable(columns: u16, rows: u16) -> Point {
    match (columns.into(), rows.into()) {
        (0, _) | (_, 0) => USUAL_SIZE,
        (x, y) => Point { x, y },
    }
}

/// Each step is tried whether or not the one before it worked.
fn restore() {
    if terminal::is_raw_mode_enabled().is_ok_and(|is_raw| !is_raw) {
        return;
    }
    _ = execute!(io::stdout(), event::DisableBracketedPaste);
    _ = execute!(io::stdout(), event::DisableMouseCapture);
    _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap);
    _ = execute!(io::stdout(), terminal::LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}
