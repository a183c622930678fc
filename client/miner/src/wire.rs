//! Lines over TCP, within limits of length and of time.

use assay_stratum::MAX_LINE_LEN;
use futures::StreamExt;
use std::{io, time::Duration};
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use tokio_util::codec::{FramedRead, LinesCodec};

/// How long the other side may leave a line unread.
const WRITE_TIME: Duration = Duration::from_secs(10);
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub struct Wire(FramedRead<TcpStream, LinesCodec>);

impl Wire {
    pub fn new(stream: TcpStream) -> Self {
        // Without it a line only waits a little longer.
        let _ = stream.set_nodelay(true);
        Self(FramedRead::new(stream, LinesCodec::new_with_max_length(MAX_LINE_LEN)))
    }

    /// The next line, or an error at the end. It loses nothing if it is cancelled.
    pub async fn next_line(&mut self) -> io::Result<String> {
        let line = self.0.next().await.ok_or(io::ErrorKind::UnexpectedEof)?;
        line.map_err(io::Error::other)
    }

    pub async fn send(&mut self, lines: &str) -> io::Result<()> {
        timeout(WRITE_TIME, self.0.get_mut().write_all(lines.as_bytes())).await?
    }

    /// Sends last `lines`. Closing with unread input would reset the connection, and could lose them.
    pub async fn close_with(mut self, lines: &str) {
        let close = async {
            self.send(lines).await?;
            let stream = self.0.get_mut();
            stream.shutdown().await?;
            tokio::io::copy(stream, &mut tokio::io::sink()).await
        };
        let _ = timeout(CLOSING_TIME, close).await;
    }
}
