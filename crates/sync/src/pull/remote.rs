//! Gives Git a remote's address without putting its secrets into any program's arguments, which
//! all users of a machine can read.

use std::env;
use std::process::Command;

use fathom_engine::GitUrl;
use fathom_vcs::process::Limits;
use percent_encoding::percent_decode_str;

use super::child::{self, git};

/// The name of a remote that only the environment defines.
const NAME: &str = "fathom-hidden";
/// Git reaches this through the command `remote-fathom-hidden`; see gitremote-helpers(7).
const STAND_IN: &str = "fathom-hidden://mirror";
/// Git would hand these URLs to its helper as an argument.
const CURL_SCHEMES: [&str; 4] = ["http://", "https://", "ftp://", "ftps://"];
const CREDENTIAL_VARIABLES: [&str; 2] = ["FATHOM_MIRROR_USER", "FATHOM_MIRROR_PASSWORD"];
const CREDENTIAL_HELPER: &str = r#"!answer() { test "$1" != get ||
    printf 'username=%s\npassword=%s\n' "$FATHOM_MIRROR_USER" "$FATHOM_MIRROR_PASSWORD"; }; answer"#;

pub(super) struct Remote<'a> {
    /// What to give Git in the place of the URL.
    pub(super) address: &'a str,
    settings: Vec<(String, String)>,
    /// The user and the password, for [`CREDENTIAL_HELPER`].
    credentials: Option<[String; 2]>,
}

impl<'a> Remote<'a> {
    pub(super) fn of(url: &'a GitUrl, limits: &Limits) -> Result<Remote<'a>, String> {
        let secrets = url.secrets();
        if secrets.is_empty() {
            return Ok(Remote { address: url.reveal(), settings: Vec::new(), credentials: None });
        }
        let settings = vec![(format!("remote.{NAME}.url"), url.reveal().to_owned())];
        let mut remote = Remote { address: STAND_IN, settings, credentials: None };
        // The user's `insteadOf` may lead elsewhere. Outside a repository, no other one counts.
        let mut question = remote.git();
        question.env("GIT_DIR", "/dev/null").args(["ls-remote", "--get-url", NAME]);
        let answer = child::run(&mut question, limits, &secrets)?;
        let rewritten = answer.trim_end_matches(['\r', '\n']);
        let is_for_curl = CURL_SCHEMES.iter().any(|it| rewritten.starts_with(it));
        // With a server that lacks protocol 2, Git's helper passes its URL on as an argument.
        if let Some((site, path, credentials)) = split(rewritten).filter(|_| is_for_curl) {
            let helper = |value: &str| (format!("credential.{site}.helper"), value.to_owned());
            let url = (format!("remote.{NAME}.url"), format!("{site}{path}"));
            remote.settings = vec![url, helper(""), helper(CREDENTIAL_HELPER)];
            remote.credentials = Some(credentials);
        }
        remote.settings.push(match is_for_curl {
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
        git.envs(CREDENTIAL_VARIABLES.iter().zip(self.credentials.iter().flatten()));
        git
    }
}

/// The scheme and host of a URL, the rest of it, and its user and password, if it has any.
fn split(url: &str) -> Option<(String, &str, [String; 2])> {
    let (scheme, rest) = url.split_once("://")?;
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (user_info, host) = authority.rsplit_once('@')?;
    let credentials = <[&str; 2]>::from(user_info.split_once(':').unwrap_or((user_info, "")));
    let credentials = credentials.map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned());
    // A helper's answer has a line for each.
    let is_plain = !credentials.iter().any(|it| it.contains(char::is_control));
    is_plain.then(|| (format!("{scheme}://{host}"), path, credentials))
}
