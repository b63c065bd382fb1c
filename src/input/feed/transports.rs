//! The reading loops of pipes, files, serial ports and sockets.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, sleep};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use serial2::{SerialPort, Settings};
use socket2::{SockRef, TcpKeepalive};

use super::{Assembler, Framing, Message, Source, State};
use crate::input::line::LineError;

/// How often a source that cannot be waited on is looked at, and a stop is noticed.
const TICK: Duration = Duration::from_millis(20);
/// The pause between tries doubles from one tick up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// A connection that is silent for this long is probed.
const QUIET: Duration = Duration::from_secs(10);
/// The most devices connected to one port at once; others wait their turn.
const MAX_CLIENTS: usize = 64;

/// Where a feed's messages go.
pub struct Outlet {
    deliver: Box<dyn Fn(Message) -> bool + Send + Sync>,
    stopped: Arc<AtomicBool>,
    state: Mutex<Option<State>>,
}

impl Outlet {
    pub fn new(deliver: Box<dyn Fn(Message) -> bool + Send + Sync>, stopped: Arc<AtomicBool>) -> Self {
        Self { deliver, stopped, state: Mutex::new(None) }
    }

    fn is_open(&self) -> bool {
        !self.stopped.load(Ordering::Relaxed)
    }

    fn send(&self, message: Message) {
        if !(self.deliver)(message) {
            self.stopped.store(true, Ordering::Relaxed);
        }
    }

    fn line(&self, line: Option<Result<String, LineError>>) {
        if let Some(line) = line {
            self.send(line.map_or_else(|error| Message::Fault(error.to_string()), Message::Line));
        }
    }

    fn set(&self, state: State) {
        let mut known = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_open() && known.replace(state.clone()).as_ref() != Some(&state) {
            self.send(Message::State(state));
        }
    }

    /// Delivers what `reader` gives, until it has no more for now or the feed is stopped.
    fn pump(&self, mut reader: impl Read, assembler: &mut Assembler) -> io::Result<()> {
        let mut buffer = [0; 8192];
        while self.is_open() {
            match reader.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => buffer[..count].iter().for_each(|&byte| self.line(assembler.push(byte))),
                Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => sleep(TICK / 4),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Reads a device until it goes away.
    fn attend(&self, device: impl Read) -> io::Result<()> {
        let mut assembler = Assembler::default();
        let outcome = self.pump(device, &mut assembler);
        self.line(assembler.abandon().map(Err));
        outcome
    }

    /// Reads something that ends by itself.
    fn drain(&self, reader: io::Result<impl Read>) {
        let mut assembler = Assembler::default();
        self.set(State::Up);
        match reader.and_then(|reader| self.pump(reader, &mut assembler)) {
            Ok(()) => self.line(assembler.finish()),
            Err(error) => self.send(Message::Fault(cause(&error))),
        }
        self.set(State::Ended);
    }
}

pub fn run(source: &Source, outlet: &Outlet) {
    let mut pause = TICK;
    while outlet.is_open() {
        let started = std::time::Instant::now();
        let outcome = match source {
            Source::Stdin => return outlet.drain(Ok(io::stdin())),
            Source::File(path) => return outlet.drain(File::open(path)),
            Source::Follow(path) => follow(path, outlet),
            Source::Serial(path, framing) => serial(path, *framing, outlet),
            Source::Connect(address) => connect(address, outlet),
            Source::Listen(address) => listen(*address, outlet),
        };
        outlet.set(State::Down(outcome.map_or_else(|error| cause(&error), |()| "it closed".into())));
        pause = if started.elapsed() > LONGEST_PAUSE { TICK } else { (2 * pause).min(LONGEST_PAUSE) };
        sleep(pause);
    }
}

fn cause(error: &io::Error) -> String {
    crate::text::plain_error(&error.to_string()).to_lowercase()
}

/// A growing file from its start, or a FIFO through one writer after another.
fn follow(path: &Path, outlet: &Outlet) -> io::Result<()> {
    // Opening a FIFO would otherwise wait for a writer.
    let mut file = File::from(rustix::fs::open(
        path,
        OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?);
    let (opened, mut assembler) = (file.metadata()?, Assembler::default());
    outlet.set(State::Up);
    while outlet.is_open() {
        // Looked at before the read, so that a file that was rotated away is first read to its end.
        let now =
            fs::metadata(path).ok().filter(|now| (now.dev(), now.ino()) == (opened.dev(), opened.ino()));
        let cut = opened.is_file() && file.metadata()?.len() < file.stream_position()?;
        outlet.pump(&file, &mut assembler)?;
        if !opened.is_file() {
            outlet.line(assembler.finish());
        }
        if now.is_none() || cut {
            outlet.line(assembler.abandon().map(Err));
            return Err(io::Error::other("the file was replaced"));
        }
        sleep(TICK);
    }
    Ok(())
}

fn serial(path: &Path, framing: Framing, outlet: &Outlet) -> io::Result<()> {
    let mut port = SerialPort::open(path, |mut settings: Settings| {
        settings.set_raw();
        settings.set_baud_rate(framing.baud)?;
        settings.set_char_size(framing.bits);
        settings.set_parity(framing.parity);
        settings.set_stop_bits(framing.stops);
        Ok(settings)
    })?;
    port.set_read_timeout(5 * TICK)?;
    outlet.set(State::Up);
    outlet.attend(port)
}

fn connect(address: &str, outlet: &Outlet) -> io::Result<()> {
    let mut stream = Err(io::Error::other("the host has no address"));
    for address in address.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    let stream = prepared(stream?)?;
    outlet.set(State::Up);
    outlet.attend(stream)
}

fn prepared(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nonblocking(false)?;
    // A device that loses power sends no goodbye. Probes find that out, so that it is called again.
    let probes = TcpKeepalive::new().with_time(QUIET).with_interval(QUIET / 5);
    SockRef::from(&stream).set_tcp_keepalive(&probes)?;
    stream.set_read_timeout(Some(5 * TICK))?;
    Ok(stream)
}

fn listen(address: SocketAddr, outlet: &Outlet) -> io::Result<()> {
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let clients = AtomicUsize::new(0);
    thread::scope(|scope| {
        while outlet.is_open() {
            let count = clients.load(Ordering::Relaxed);
            outlet.set(if count > 0 { State::Up } else { State::Listening });
            let Some(Ok((stream, _))) = (count < MAX_CLIENTS).then(|| listener.accept()) else {
                sleep(TICK);
                continue;
            };
            clients.fetch_add(1, Ordering::Relaxed);
            outlet.set(State::Up);
            let (clients, (done, finished)) = (&clients, std::sync::mpsc::channel::<()>());
            scope.spawn(move || {
                // A device that resets its connection has simply gone; a cut line is reported.
                let _ = prepared(stream).and_then(|stream| outlet.attend(stream));
                clients.fetch_sub(1, Ordering::Relaxed);
                drop(done);
            });
            // Some devices connect once for each scan. Letting each finish keeps them in order.
            let _ = finished.recv_timeout(TICK);
        }
    });
    Ok(())
}
