//! `boyi new --listen`, posted to as the README of Competitive Companion describes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::fixture::{Fixture, Run};

const EXTENSION: &str = "chrome-extension://abcdefgh";

/// The command, and the address that it says it listens on.
fn listen(boyi: &Fixture) -> (Child, String) {
    let mut command = boyi.command("new game.py --listen 0 --time 3000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = line.split(' ').nth(2).unwrap().trim_end_matches('.').to_owned();
    assert!(address.starts_with("127.0.0.1:"), "{line}");
    (child, address)
}

fn post(address: &str, origin: &str, length: usize, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\n\
         Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn problem(name: &str) -> String {
    let problem = json!({
        "name": name,
        "group": "A judge - A round",
        "url": "https://judge.example/1\\",
        "interactive": false,
        "memoryLimit": 64,
        "timeLimit": 1500,
        "tests": [{"input": "4\n", "output": "Bob\n"}, {"input": "6\n", "output": "Ann\n"}],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ATake"}},
        "batch": {"id": "0b0e5f36-6c58-4f0c-9d0e-3f1f1f1f1f1f", "size": 1},
    });
    problem.to_string()
}

#[test]
fn a_posted_problem_becomes_a_file_that_is_solved_once_its_rules_are_filled_in() {
    let boyi = Fixture::new();
    let (child, address) = listen(&boyi);
    let body = problem("A. 取石子 \"\"\"\nraise SystemExit(7)\r#");
    assert!(post(&address, EXTENSION, body.len(), &body).starts_with("HTTP/1.1 200"));
    Run::from(child.wait_with_output().unwrap()).exits(0);

    let text = boyi.read("game.py");
    assert!(text.contains("\nlimits(time=1.5, memory=64)\n"), "{text}");
    boyi.feed("solve game.py", "1\n4 3\n").fails(2, &["the sample on line"]);
    let filled_in = (text.replace("tests(100)\n", ""))
        .replace(", k=Int(1, 10**9)", "")
        .replace("moves(p, k)", "moves(p, k=3)")
        .replace(r#"("First", "Second")"#, r#"("Ann", "Bob")"#);
    boyi.write("game.py", filled_in);
    assert_eq!(boyi.feed("solve game.py", "12\n").exits(0), "Bob\n");
}

#[test]
fn other_requests_are_refused_and_the_wait_goes_on() {
    let boyi = Fixture::new();
    let (child, address) = listen(&boyi);
    let _unused = TcpStream::connect(&address).unwrap();
    let body = problem("A");
    for (origin, length, body) in [
        ("https://page.example", body.len(), body.as_str()),
        (EXTENSION, 1 << 30, ""),
        (EXTENSION, 2, "{}"),
    ] {
        assert!(post(&address, origin, length, body).starts_with("HTTP/1.1 400"));
    }
    assert!(!boyi.path("game.py").exists());
    post(&address, EXTENSION, body.len(), &body);
    let run = Run::from(child.wait_with_output().unwrap());
    for cause in ["web page", "over 512 KiB", "missing field `name`"] {
        assert!(run.stderr.contains(cause), "{run}");
    }
    run.exits(0);
}

#[test]
fn no_file_is_written_if_no_problem_arrives() {
    let boyi = Fixture::new();
    let output = boyi.command("new game.py --listen 0 --time 0.001").output().unwrap();
    Run::from(output).fails(3, &["no problem arrived"]);
    assert!(!boyi.path("game.py").exists());
}
