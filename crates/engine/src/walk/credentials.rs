//! Knows the files in which common tools keep passwords, tokens and private keys.

use std::path::Path;
use std::sync::LazyLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// As in a `.gitignore`, but for files only. docs/configuration.md lists them too.
const GLOBS: &[&str] = &[
    // Environments, but not the samples that projects ship.
    ".env",
    ".env[._~-]*",
    "*.env",
    ".envrc",
    "!.env*[._-]{example,sample,template,dist}",
    "!{example,sample,template}.env",
    // Private keys and key stores.
    "id_{rsa,dsa,ecdsa,ed25519}",
    "id_{rsa,dsa,ecdsa,ed25519}[._~-]*",
    "!id_*.pub",
    "*.{key,pem,p12,pfx,ppk,jks,keystore,kdbx,keytab}",
    "**/.{ssh,gnupg,password-store}/**",
    // Clouds.
    "**/.{aws,azure,kube}/**",
    "**/.config/gcloud/**",
    "**/.docker/config.json",
    "{.dockercfg,.s3cfg,.boto,.vault-token,.terraformrc,credentials.tfrc.json}",
    "*.{tfstate,tfstate.backup}",
    // Version control.
    "{.git-credentials,.gitcookies,.cvspass,.p4config,.p4enviro,.p4tickets}",
    "**/.config/{git/credentials,gh/hosts.yml}",
    "**/.subversion/auth/**",
    // Package registries.
    "{.npmrc,.pypirc}",
    "**/.{cargo,gem}/credentials*",
    "**/.m2/settings*.xml",
    // Servers and databases.
    "{.netrc,_netrc,.htpasswd,.pgpass,.my.cnf,.mylogin.cnf}",
    ".{bash,zsh,psql,mysql}_history",
];

pub(super) struct Credentials(Gitignore);

impl Credentials {
    pub(super) fn new() -> Result<Credentials, ignore::Error> {
        let mut builder = GitignoreBuilder::new("");
        builder.case_insensitive(true)?;
        for glob in GLOBS {
            builder.add_line(None, glob)?;
        }
        builder.build().map(Credentials)
    }

    pub(super) fn are_in(&self, file: impl AsRef<Path>) -> bool {
        self.0.matched(file, false).is_ignore()
    }
}

/// Whether a file has such a name, be it tracked or allowed.
pub(crate) fn is_named_as_credentials(path: &str) -> bool {
    static NAMES: LazyLock<Option<Credentials>> = LazyLock::new(|| Credentials::new().ok());
    NAMES.as_ref().is_none_or(|names| names.are_in(path))
}
