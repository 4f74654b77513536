//! A long-lived helper process, such as the Python that runs a rules file.

use std::io::{self, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::Launch;

/// How long `stop` waits for the child to exit by itself, before it kills the child.
const LAST_MOMENT: Duration = Duration::from_millis(50);

/// A child that answers requests for as long as it is needed. Dropping it kills the child.
///
/// The child's standard output is a two-way socket, and reading from the companion reads from that.
/// Its standard input is a pipe that closes when this process dies, so that it can end itself. It
/// shares our folder and standard error. Only the time of each reply is limited.
#[derive(Debug)]
pub struct Companion {
    child: Child,
    channel: BufReader<UnixStream>,
}

impl Companion {
    /// Starts the executable of `launch`, with its arguments and environment.
    pub fn spawn(launch: &Launch) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = launch.command();
        let child = command.stdin(Stdio::piped()).stdout(OwnedFd::from(theirs)).spawn()?;
        Ok(Self { child, channel: BufReader::new(ours) })
    }

    /// Sends `request`. This write and each later read may block for `patience`, and then fail with
    /// [`io::ErrorKind::WouldBlock`] or [`io::ErrorKind::TimedOut`].
    pub fn send(&mut self, request: &[u8], patience: Duration) -> io::Result<()> {
        let mut stream = self.channel.get_ref();
        stream.set_read_timeout(Some(patience))?;
        stream.set_write_timeout(Some(patience))?;
        stream.write_all(request)
    }

    /// Ends the child and says how it ended. One that is already exiting keeps its own status.
    pub fn stop(&mut self) -> io::Result<ExitStatus> {
        let started = Instant::now();
        while self.child.try_wait()?.is_none() && started.elapsed() < LAST_MOMENT {
            thread::sleep(LAST_MOMENT / 10);
        }
        self.child.kill()?;
        self.child.wait()
    }
}

impl Read for Companion {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.channel.read(buffer)
    }
}

impl Drop for Companion {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str) -> Companion {
        Companion::spawn(&Launch::new("sh").args(["-c", script])).unwrap()
    }

    #[test]
    fn answers_on_its_socket_and_keeps_its_exit_code() {
        let mut companion = shell("read word <&1; echo $word$word; exit 7");
        companion.send(b"ab\n", Duration::from_secs(600)).unwrap();
        assert_eq!(io::read_to_string(&mut companion).unwrap(), "abab\n");
        assert_eq!(companion.stop().unwrap().code(), Some(7));
    }

    #[test]
    fn silence_ends_in_an_error() {
        let mut companion = shell("read word");
        companion.send(b"", Duration::from_millis(1)).unwrap();
        assert_eq!(companion.read(&mut [0]).unwrap_err().kind(), io::ErrorKind::WouldBlock);
    }
}
