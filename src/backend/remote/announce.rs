//! Tells a server what has been indexed, through OpenGrok's API.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ureq::http::{Method, Request, Response, StatusCode, header};

use super::Remote;
use super::connection::ANSWER_TIMEOUT;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

impl Remote {
    /// Marks each of `projects` as indexed. With none, it only sees that the server is there.
    pub(crate) fn announce(&self, projects: &[String], token: Option<&str>) -> Result<()> {
        self.call(Method::GET, "system/ping", None)?;
        for project in projects {
            let endpoint = format!("projects/{}/indexed", path_part(project)?);
            let answer = self.call(Method::PUT, &endpoint, token)?;
            if answer.status() == StatusCode::ACCEPTED {
                self.await_end(&answer, token)?;
            }
        }
        Ok(())
    }

    /// Only the id is taken from `Location`, so that the token goes to no other server.
    fn await_end(&self, accepted: &Response<()>, token: Option<&str>) -> Result<()> {
        let location = accepted.headers().get(header::LOCATION).and_then(|it| it.to_str().ok());
        let id = location.and_then(|it| it.rsplit('/').next()).context("a 202 names no status")?;
        let (endpoint, started) = (format!("status/{}", path_part(id)?), Instant::now());
        while self.call(Method::GET, &endpoint, token)?.status() == StatusCode::ACCEPTED {
            ensure!(started.elapsed() < ANSWER_TIMEOUT, "{} is still busy", self.name);
            thread::sleep(POLL_INTERVAL);
        }
        self.call(Method::DELETE, &endpoint, token).map(drop)
    }

    fn call(&self, method: Method, endpoint: &str, token: Option<&str>) -> Result<Response<()>> {
        let target = format!("{}/api/v1/{endpoint}", self.url);
        let mut request = Request::builder().method(&method).uri(target);
        if method == Method::PUT {
            // Without it an empty chunk follows, and a server that answers first drops the connection.
            request = request.header(header::CONTENT_LENGTH, 0);
        }
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        let answer = self.agent.run(request.body(()).context("the token cannot be sent")?);
        let answer = answer.with_context(|| format!("cannot reach {}", self.name))?;
        let status = answer.status();
        ensure!(status.is_success(), "{} answers {method} {endpoint} with {status}", self.name);
        Ok(answer.map(drop))
    }
}

fn path_part(text: &str) -> Result<String> {
    let pair = serde_urlencoded::to_string([("", text)])?;
    Ok(pair.trim_start_matches('=').replace('+', "%20"))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_request_ends_with_its_head() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let remote = Remote::new(&listener.local_addr().unwrap().to_string()).unwrap();
        let server = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
            head
        });
        remote.call(Method::PUT, "projects/kiln/indexed", None).unwrap();
        let head = server.join().unwrap();
        assert!(head.contains(&"content-length: 0".to_owned()), "{head:?}");
    }
}
