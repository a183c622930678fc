//! As much of an HTTP server as a stand-in for a daemon needs.

use serde_json::Value;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

const SOCKS_VERSION: u8 = 5;

pub enum Reply {
    Whole(u16, String),
    /// Has this header field, and no body.
    WithField(u16, &'static str),
    /// Promises all of this, and sends half.
    Cut(String),
    /// Closes the connection without a word.
    Dropped,
    /// Keeps the connection open, and says nothing.
    Never,
}

impl Reply {
    pub fn json(body: Value) -> Self {
        Self::Whole(200, body.to_string())
    }
}

pub trait Daemon: Send + 'static {
    fn answer(&mut self, request: &Value, authorization: &str) -> Reply;
}

impl<F: FnMut(&Value, &str) -> Reply + Send + 'static> Daemon for F {
    fn answer(&mut self, request: &Value, authorization: &str) -> Reply {
        self(request, authorization)
    }
}

/// The lines of each request before its body.
type Heads = Mutex<Vec<Vec<String>>>;

/// Serves a daemon, for as long as the test runs. Asked as a proxy, it answers in the place of the target.
pub struct Server<D> {
    pub url: String,
    daemon: Arc<Mutex<D>>,
    heads: Arc<Heads>,
}

impl<D: Daemon> Server<D> {
    pub fn new(daemon: D) -> Self {
        Self::at("127.0.0.1", daemon)
    }

    pub fn at(host: &str, daemon: D) -> Self {
        let listener = TcpListener::bind((host, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let daemon = Arc::new(Mutex::new(daemon));
        let heads = Arc::<Heads>::default();
        let shared = (daemon.clone(), heads.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (daemon, heads) = shared.clone();
                thread::spawn(move || serve(&stream, &daemon, &heads));
            }
        });
        Self { url, daemon, heads }
    }

    pub fn requests(&self) -> usize {
        self.heads.lock().unwrap().len()
    }

    pub fn take_heads(&self) -> Vec<Vec<String>> {
        std::mem::take(&mut self.heads.lock().unwrap())
    }

    pub fn daemon(&self) -> MutexGuard<'_, D> {
        self.daemon.lock().unwrap()
    }
}

/// Grants a SOCKS5 request for an IPv4 address, without a login.
fn accept_socks(reader: &mut impl Read, mut stream: &TcpStream) -> io::Result<()> {
    let mut greeting = [0; 2];
    reader.read_exact(&mut greeting)?;
    reader.read_exact(&mut vec![0; greeting[1].into()])?;
    stream.write_all(&[SOCKS_VERSION, 0])?;
    reader.read_exact(&mut [0; 10])?;
    stream.write_all(&[SOCKS_VERSION, 0, 0, 1, 0, 0, 0, 0, 0, 0])
}

fn serve(mut stream: &TcpStream, daemon: &Mutex<impl Daemon>, heads: &Heads) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    if reader.fill_buf()?.starts_with(&[SOCKS_VERSION]) {
        accept_socks(&mut reader, stream)?;
    }
    loop {
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        if head.first().is_some_and(|line| line.starts_with("CONNECT ")) {
            stream.write_all(b"HTTP/1.1 200 -\r\n\r\n")?;
            continue;
        }
        let field = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
        let Some(len) = field("content-length: ") else { return Ok(()) };
        let mut body = vec![0; len.parse().unwrap()];
        reader.read_exact(&mut body)?;

        heads.lock().unwrap().push(head.clone());
        let login = field("authorization: ").unwrap_or_default();
        let reply = daemon.lock().unwrap().answer(&serde_json::from_slice(&body)?, login);
        let with_head = |status, len, body: &str| {
            format!("HTTP/1.1 {status} -\r\ncontent-length: {len}\r\n\r\n{body}").into_bytes()
        };
        match reply {
            Reply::Whole(status, body) => {
                stream.write_all(&with_head(status, body.len(), &body))?
            }
            Reply::WithField(status, field) => stream.write_all(
                format!("HTTP/1.1 {status} -\r\n{field}\r\ncontent-length: 0\r\n\r\n").as_bytes(),
            )?,
            Reply::Never => {}
            Reply::Cut(body) => {
                return stream.write_all(&with_head(200, body.len(), &body[..body.len() / 2]));
            }
            Reply::Dropped => return Ok(()),
        }
    }
}
