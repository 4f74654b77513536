//! Receives one problem from the browser extension Competitive Companion, which posts it as JSON.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use crate::exit::{self, OverBudget};

/// The longest request. A rules file is limited to 1 MiB, and a sample's text grows when it is
/// escaped.
const MOST_BYTES: u64 = 512 << 10;
const MOST_HEADERS: usize = 64;

/// The fields of the extension's message that a rules file has a use for.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Posted {
    pub(super) name: String,
    #[serde(default)]
    pub(super) url: String,
    #[serde(default)]
    pub(super) interactive: bool,
    /// In milliseconds. The extension sends `null` or 0 if it finds no limit on the page.
    pub(super) time_limit: Option<f64>,
    /// In megabytes.
    pub(super) memory_limit: Option<f64>,
    pub(super) tests: Vec<PostedSample>,
}

#[derive(Debug, Deserialize)]
pub(super) struct PostedSample {
    pub(super) input: String,
    pub(super) output: String,
}

/// Waits for the first problem that is posted to `port` of the loopback address. Any other request
/// is refused with a remark, and the wait goes on.
pub(super) fn receive(port: u16, patience: Duration) -> anyhow::Result<Posted> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; name another after --listen"))?;
    exit::remark(format_args!(
        "Listening on {}. Click Competitive Companion's button on the problem's page.",
        listener.local_addr()?
    ));
    let (sender, problems) = mpsc::channel();
    // A browser opens connections that it never uses, so each one gets its own thread.
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let sender = sender.clone();
            thread::spawn(move || answer(stream).map(|problem| sender.send(problem)));
        }
    });
    problems.recv_timeout(patience).map_err(|_| {
        let seconds = patience.as_secs_f64();
        OverBudget(format!("no problem arrived in {seconds} s; --time waits longer")).into()
    })
}

fn answer(mut stream: TcpStream) -> Option<Posted> {
    let problem = read(&mut stream).transpose()?;
    let status = match &problem {
        Ok(_) => "200 OK",
        Err(error) => {
            exit::remark(format_args!("A request is refused: {error:#}."));
            "400 Bad Request"
        }
    };
    let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    problem.ok()
}

/// The problem in a request; `None` if the connection is closed unused.
fn read(stream: &mut impl Read) -> anyhow::Result<Option<Posted>> {
    let mut stream = stream.take(MOST_BYTES);
    let (mut bytes, mut chunk) = (Vec::new(), [0; 1 << 14]);
    loop {
        let count = stream.read(&mut chunk)?;
        if count == 0 && bytes.is_empty() {
            return Ok(None);
        }
        ensure!(count > 0, io::Error::from(io::ErrorKind::UnexpectedEof));
        bytes.extend(&chunk[..count]);
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(start) = request.parse(&bytes)? {
            let length = body_length(&request)?;
            ensure!(length <= MOST_BYTES - start as u64, "it has over {} KiB", MOST_BYTES >> 10);
            if let Some(body) = bytes.get(start..start + length as usize) {
                return serde_json::from_slice(body).map(Some).context("it holds no problem");
            }
        }
    }
}

fn body_length(request: &httparse::Request) -> anyhow::Result<u64> {
    let header = |name: &str| {
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.and_then(|header| str::from_utf8(header.value).ok())
    };
    ensure!(request.method == Some("POST"), "it is not a POST");
    // Any web page can post to the loopback address, but the browser then sends that page as
    // `Origin`.
    let is_from_page = header("Origin").is_some_and(|origin| !origin.contains("-extension://"));
    ensure!(!is_from_page, "it comes from a web page, and not from an extension");
    let length = header("Content-Length").and_then(|length| length.parse().ok());
    length.ok_or_else(|| anyhow!("it states no Content-Length"))
}
