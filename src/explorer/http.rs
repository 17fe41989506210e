//! Just enough HTTP for one page on loopback: GET and HEAD, one request per connection, everything
//! capped.
//!
//! The small server crates read a request's head without a limit, so this one is built on the
//! `httparse` parser instead.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Browsers send the cookies of every program on localhost, so this is not tight.
const MOST_REQUEST_BYTES: usize = 16 << 10;
const MOST_CONNECTIONS: usize = 128;

/// How long a client may take to send its request.
const PATIENCE: Duration = Duration::from_secs(5);

/// Another site can point its own name at 127.0.0.1, but cannot make a browser send one of these.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const HEADERS: &str = "Allow: GET, HEAD\r\nConnection: close\r\nCache-Control: no-store\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Content-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'";

pub(super) struct Request<'a> {
    pub path: String,
    parameters: Vec<(String, String)>,
    /// It does not block while the request is answered.
    stream: &'a TcpStream,
}

impl Request<'_> {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Whether the client has closed the connection, as a browser does when it drops a request.
    pub fn is_abandoned(&self) -> bool {
        match self.stream.peek(&mut [0]) {
            Ok(unread) => unread == 0,
            Err(why) => why.kind() != io::ErrorKind::WouldBlock,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Status {
    Ok,
    BadRequest,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Conflict,
    TooLarge,
    ServerError,
}

impl Status {
    fn line(self) -> &'static str {
        match self {
            Self::Ok => "200 OK",
            Self::BadRequest => "400 Bad Request",
            Self::Forbidden => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::MethodNotAllowed => "405 Method Not Allowed",
            Self::Conflict => "409 Conflict",
            Self::TooLarge => "431 Request Header Fields Too Large",
            Self::ServerError => "500 Internal Server Error",
        }
    }
}

pub(super) struct Response {
    pub status: Status,
    pub kind: &'static str,
    pub body: String,
}

impl Response {
    pub fn json(status: Status, body: &serde_json::Value) -> Self {
        Self { status, kind: "application/json", body: body.to_string() }
    }

    pub fn error(status: Status, message: &str) -> Self {
        Self::json(status, &serde_json::json!({ "error": message }))
    }
}

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends, with a thread per connection so that none waits for another.
    pub(super) fn run(&self, respond: impl Fn(&Request) -> Response + Sync) {
        let open = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for stream in
                self.listener.incoming().flatten().filter(|_| open.load(Relaxed) < MOST_CONNECTIONS)
            {
                open.fetch_add(1, Relaxed);
                let (open, respond) = (&open, &respond);
                let serve = move || {
                    // A client that has gone away is no concern of ours.
                    let _ = exchange(&stream, respond);
                    open.fetch_sub(1, Relaxed);
                };
                if std::thread::Builder::new().spawn_scoped(scope, serve).is_err() {
                    open.fetch_sub(1, Relaxed);
                }
            }
        });
    }
}

fn exchange(mut stream: &TcpStream, respond: impl Fn(&Request) -> Response) -> io::Result<()> {
    let mut received = vec![0; MOST_REQUEST_BYTES];
    let request = read_request(stream, &mut received)?;
    stream.set_nonblocking(true)?;
    let Response { status, kind, body } =
        request.map_or_else(|refusal| refusal, |request| respond(&request));
    stream.set_nonblocking(false)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (status, length) = (status.line(), body.len());
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {length}\r\n{HEADERS}"
    );
    let body = if received.starts_with(b"HEAD ") { "" } else { &body };
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    // Closing with unread input would reset the connection, and could lose the answer.
    stream.shutdown(Shutdown::Write)?;
    let deadline = Instant::now() + PATIENCE / 10;
    while read_before(deadline, stream, &mut received)? > 0 {}
    Ok(())
}

fn read_request<'a>(
    stream: &'a TcpStream,
    received: &mut [u8],
) -> io::Result<Result<Request<'a>, Response>> {
    let (deadline, mut len) = (Instant::now() + PATIENCE, 0);
    while len < received.len() {
        match read_before(deadline, stream, &mut received[len..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            more => len += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Request::new(&mut headers);
        match head.parse(&received[..len]) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete(_)) => return Ok(admit(&head, stream)),
            Err(why) => {
                let problem = format!("the request makes no sense: {why}");
                return Ok(Err(Response::error(Status::BadRequest, &problem)));
            }
        }
    }
    Ok(Err(Response::error(Status::TooLarge, "the request is larger than 16 KiB, the limit")))
}

fn admit<'a>(head: &httparse::Request, stream: &'a TcpStream) -> Result<Request<'a>, Response> {
    let header = |name: &str| {
        let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_lowercase()).unwrap_or_default()
    };
    let target = head.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (status, problem) = if !is_loopback(&header("host")) {
        let problem = "this server answers only to the host names 127.0.0.1, localhost and [::1]; \
                       from another machine, forward a port with ssh -L";
        (Status::Forbidden, problem)
    } else if !matches!(head.method, Some("GET" | "HEAD")) {
        (Status::MethodNotAllowed, "only GET and HEAD are served")
    } else if !path.ends_with('/') && header("sec-fetch-site").ends_with("-site") {
        (Status::Forbidden, "other sites may link to the page, but not use its parts")
    } else {
        let parameters = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        return Ok(Request { path: path.into(), parameters, stream });
    };
    Err(Response::error(status, problem))
}

/// With any port, since one that is forwarded need not be ours.
fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    LOOPBACK_NAMES.contains(&with_port.map_or(host, |(name, _)| name))
}

fn read_before(deadline: Instant, mut stream: &TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
    // A time-out of zero is refused, which ends the exchange just as well.
    stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
    stream.read(buffer)
}
