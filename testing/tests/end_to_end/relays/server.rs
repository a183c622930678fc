//! As much of an HTTP server as a stand-in for a daemon needs.

use serde_json::Value;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

pub enum Reply {
    Whole(u16, String),
    /// Promises all of this, and sends half.
    Cut(String),
    /// Closes the connection without a word.
    Dropped,
}

pub trait Daemon: Send + 'static {
    fn answer(&mut self, request: &Value, authorization: &str) -> Reply;
}

/// Serves a daemon on loopback, for as long as the test runs.
pub struct Server<D> {
    pub url: String,
    daemon: Arc<Mutex<D>>,
}

impl<D: Daemon> Server<D> {
    pub fn new(daemon: D) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let daemon = Arc::new(Mutex::new(daemon));
        let shared = daemon.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let daemon = shared.clone();
                thread::spawn(move || serve(&stream, &daemon));
            }
        });
        Self { url, daemon }
    }

    pub fn daemon(&self) -> MutexGuard<'_, D> {
        self.daemon.lock().unwrap()
    }
}

fn serve(mut stream: &TcpStream, daemon: &Mutex<impl Daemon>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let field = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
        let Some(len) = field("content-length: ") else { return Ok(()) };
        let mut body = vec![0; len.parse().unwrap()];
        reader.read_exact(&mut body)?;

        let login = field("authorization: ").unwrap_or_default();
        let reply = daemon.lock().unwrap().answer(&serde_json::from_slice(&body)?, login);
        let with_head = |status, len, body: &str| {
            format!("HTTP/1.1 {status} -\r\ncontent-length: {len}\r\n\r\n{body}").into_bytes()
        };
        match reply {
            Reply::Whole(status, body) => {
                stream.write_all(&with_head(status, body.len(), &body))?
            }
            Reply::Cut(body) => {
                return stream.write_all(&with_head(200, body.len(), &body[..body.len() / 2]));
            }
            Reply::Dropped => return Ok(()),
        }
    }
}
