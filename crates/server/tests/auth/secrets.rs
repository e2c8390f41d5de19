//! Secrets show nowhere, wherever their files lie.

use fathom_server::config::SiteConfig;

use super::*;

const SETTINGS: &str = r#"
    index.projects = true
    metrics.tokens = ["swordfish"]
    sync.webhook_secret = "swordfish"
    projects = [
      { name = "open", webhook_secret = { file = "open/hook [1].txt" } },
      { name = "apart", path = "../apart", webhook_secret = { file = "../apart/hook" } },
    ]

    [auth]
    state = "open/logins"
    admin_users = ["root"]
    admin_tokens = ["swordfish"]
    proxy = { header = "X-Forwarded-User", trusted = ["127.0.0.1"] }
    oidc = { issuer = "http://127.0.0.1", client_id = "x", client_secret = "swordfish" }
    ldap = { url = "ldap://127.0.0.1", user_base = "", bind_dn = "x", bind_password = "swordfish" }
"#;

#[test]
fn no_secret_is_indexed_or_returned() {
    let folder = tempfile::tempdir().unwrap();
    let (source, root) = (folder.path().join("src"), [(USER, "root")]);
    for (path, text) in [
        ("src/site.toml", SETTINGS),
        ("src/open/hook [1].txt", "swordfish"),
        ("src/open/hook 1.txt", "minnow"),
        ("apart/hook", "swordfish"),
        ("apart/io.c", "minnow"),
    ] {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let mut loaded = SiteConfig::load(&source.join("site.toml")).unwrap();
    loaded.exclude_secrets(&source.join("site.toml"), &source);
    assert!(!format!("{loaded:?} {}", toml::to_string(&loaded).unwrap()).contains("swordfish"));

    let site = Site::unindexed(&[("", ""); 0], |config| {
        loaded.server.listen = config.server.listen.take();
        loaded.source = Some(source.clone());
        *config = loaded;
    });
    site.token(&root);
    assert!(source.join("open/logins/key").exists());
    site.update();

    let found = site.get_with("/api/fathom/v1/search?q=path:*", &root).json();
    let mut paths = common::each(&found["files"], "path");
    paths.sort_by_key(Value::to_string);
    assert_eq!(paths, ["apart/io.c", "open/hook 1.txt"]);
    for target in ["/api/v1/configuration", "/api/fathom/v1/status", "/status", "/metrics"] {
        let reply = site.get_with(target, &root);
        assert!(reply.status == 200 && !reply.text.contains("swordfish"), "{target}: {reply:?}");
    }
}
