//! Gives Git a remote's address without putting its secrets into any program's arguments, which
//! all users of a machine can read.

use std::env;
use std::process::Command;

use fathom_engine::GitUrl;
use fathom_vcs::process::Limits;

use super::child::{self, git};

/// The name of a remote that only the environment defines.
const NAME: &str = "fathom-hidden";
/// Git reaches this through the command `remote-fathom-hidden`; see gitremote-helpers(7).
const STAND_IN: &str = "fathom-hidden://mirror";
/// Git would hand these URLs to its helper as an argument.
const CURL_SCHEMES: [&str; 4] = ["http://", "https://", "ftp://", "ftps://"];

pub(super) struct Remote<'a> {
    /// What to give Git in the place of the URL.
    pub(super) address: &'a str,
    settings: Vec<(String, String)>,
}

impl<'a> Remote<'a> {
    pub(super) fn of(url: &'a GitUrl, limits: Limits<'_>) -> Result<Remote<'a>, String> {
        let secrets = url.secrets();
        if secrets.is_empty() {
            return Ok(Remote { address: url.reveal(), settings: Vec::new() });
        }
        let settings = vec![(format!("remote.{NAME}.url"), url.reveal().to_owned())];
        let mut remote = Remote { address: STAND_IN, settings };
        // The user's `insteadOf` may lead elsewhere. Outside a repository, no other one counts.
        let mut question = remote.git();
        question.env("GIT_DIR", "/dev/null").args(["ls-remote", "--get-url", NAME]);
        let answer = child::run(&mut question, limits, &secrets)?;
        let rewritten = answer.trim_end_matches(['\r', '\n']);
        remote.settings.push(match CURL_SCHEMES.iter().any(|it| rewritten.starts_with(it)) {
            // Given only a name, the helper looks the URL up. The `#` drops Git's own arguments.
            true => (format!("alias.remote-{NAME}"), format!("!git remote-http {NAME} #")),
            false => (format!("url.{rewritten}.insteadOf"), STAND_IN.to_owned()),
        });
        remote.settings.push((format!("protocol.{NAME}.allow"), "always".to_owned()));
        Ok(remote)
    }

    /// Git, knowing what [`address`](Remote::address) stands for.
    pub(super) fn git(&self) -> Command {
        let given = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
        let mut git = git();
        for ((key, value), number) in self.settings.iter().zip(given.unwrap_or(0u64)..u64::MAX) {
            git.env(format!("GIT_CONFIG_KEY_{number}"), key);
            git.env(format!("GIT_CONFIG_VALUE_{number}"), value);
            git.env("GIT_CONFIG_COUNT", (number + 1).to_string());
        }
        git
    }
}
