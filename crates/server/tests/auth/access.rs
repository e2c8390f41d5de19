//! The rules, a proxy's headers and administrative tokens.

use fathom_engine::Index;
use fathom_server::Server;
use fathom_server::config::SiteConfig;

use super::*;

const DOCUMENTED: &str = r#"
    [auth.proxy]
    header = "X-Forwarded-User"
    trusted = ["127.0.0.1/32"]

    [[access]]
    projects = ["open"]
    users = ["*"]

    [[access]]
    projects = ["closed"]
    users = ["user1"]
"#;

#[test]
fn a_proxy_names_the_user() {
    let site = serve(DOCUMENTED);
    assert_eq!(site.seen(&[(USER, "user1")]).unwrap(), BOTH);
    for other in ["user2", "User1", "*", "user1, user2"] {
        assert_eq!(site.seen(&[(USER, other), (GROUPS, "user1")]).unwrap(), OPEN, "{other}");
    }
    assert_eq!(site.seen(&[]), Err(401));
    assert_eq!(site.seen(&[(USER, "")]), Err(401));
    assert_eq!(site.seen(&[(USER, "user2"), (USER, "user1")]), Err(403));
    assert_eq!(site.seen(&[(USER, &"x".repeat(300))]), Err(403));
    assert_eq!(site.get_with("/source/xref/open/io.c", &[PAGE]).status, 401);
    assert_eq!(site.get("/source/api/v1/system/ping").status, 200);
    assert!(!site.index.folder().join("auth").exists());
}

#[test]
fn a_header_from_any_other_peer_is_refused() {
    let site = serve(&format!("{}{RULES}", PROXY.replace("127.0.0.1", "192.0.2.0/24")));
    for header in [USER, GROUPS] {
        assert_eq!(site.seen(&[(header, "staff"), ("x-forwarded-for", "192.0.2.1")]), Err(403));
    }
}

#[test]
fn rules_grant_by_group_pattern_and_group_of_projects() {
    let site = serve(&format!(
        "groups = [{{ name = 'vault', pattern = 'clo.*' }}]
         access = [
           {{ projects = ['o*n'], anonymous = true }},
           {{ project_groups = ['vault'], groups = ['staff'] }},
           {{ projects = ['*'], users = ['root'] }},
         ]
         auth.admin_groups = ['wheel']\n{PROXY}"
    ));
    assert_eq!(site.seen(&[]).unwrap(), OPEN);
    assert_eq!(site.seen(&[(USER, "staff")]).unwrap(), OPEN);
    assert_eq!(site.seen(&[(GROUPS, "staff")]).unwrap(), OPEN);
    assert_eq!(site.seen(&[(USER, "ann"), (GROUPS, "x, staff")]).unwrap(), BOTH);
    assert_eq!(site.seen(&[(USER, "ann"), (GROUPS, "wheel")]).unwrap(), BOTH);
    assert_eq!(site.seen(&[(USER, "root")]).unwrap(), BOTH);
    assert_eq!(site.seen_by_bearer("wrong"), Err(401));

    site.write("ocean/a.c", "int a;\n");
    site.write("other/a.c", "int a;\n");
    site.update();
    assert_eq!(site.seen(&[]).unwrap(), ["ocean", "open"]);
}

#[test]
fn a_login_without_rules_shows_all_and_rules_without_a_login_nothing() {
    let site = serve(PROXY);
    assert_eq!((site.seen(&[]), site.seen(&[(USER, "ann")]).unwrap().len()), (Err(401), 2));
    let site = serve(RULES);
    assert_eq!(site.seen(&[(USER, "ann")]), Ok(vec![]));
    assert_eq!(site.get("/").status, 200);
}

#[test]
fn an_administrative_token_needs_https() {
    let https = [("authorization", "Bearer sesame"), ("x-forwarded-proto", "https")];
    let site = serve(&format!("auth.admin_tokens = ['sesame']\n{PROXY}{RULES}"));
    assert_eq!(site.seen(&https).unwrap(), BOTH);
    assert_eq!(site.seen_by_bearer("sesame"), Err(401));

    let untrusting = serve(&format!("auth.admin_tokens = ['sesame']\n{RULES}"));
    assert_eq!(untrusting.seen(&https), Ok(vec![]));
    let lax =
        serve(&format!("[auth]\nadmin_tokens = 'sesame'\nallow_insecure_tokens = true\n{RULES}"));
    assert_eq!(lax.seen_by_bearer("sesame").unwrap(), BOTH);
    assert_eq!(lax.seen_by_bearer("guess"), Ok(vec![]));
    let metrics = lax.get("/metrics").text;
    assert!(metrics.contains("fathom_logins_refused_total{method=\"token\"} 1\n"), "{metrics}");
}

#[test]
fn no_answer_is_cached_for_another_user_or_other_rights() {
    let site = serve(&format!("{PROXY}{RULES}"));
    let ann = [(USER, "ann"), (GROUPS, "staff")];
    for target in
        ["/", "/raw/open/io.c", "/api/v1/search?full=load", "/xref/none", "/xref/open/io.c"]
    {
        assert_eq!(site.get_with(target, &ann).header("cache-control"), Some("no-store"));
    }
    let page = site.get_with("/xref/open/io.c", &ann);
    let tag = [("if-none-match", page.header("etag").unwrap())];
    let again = |who: Headers<'_>| site.get_with("/xref/open/io.c", &[who, &tag].concat()).status;
    assert_eq!(again(&ann), 304);
    assert_eq!(again(&[(USER, "bob"), (GROUPS, "staff")]), 200);
    assert_eq!(again(&[(USER, "ann")]), 200);
    assert_eq!(again(&[]), 401);
}

#[test]
fn a_reload_takes_a_project_from_all_that_was_warm() {
    let files = [
        ("open/io.c", "#include \"key.h\"\nint n = unlock();\n"),
        ("closed/key.h", "int unlock(void) { return unlocked; }\n"),
    ];
    let settings = format!("auth.admin_users = ['root']\n{PROXY}{RULES}");
    let site = Site::configured(&files, |config| configure(config, &settings));
    let ann = [(USER, "ann"), (GROUPS, "staff")];
    let bearer = format!("Bearer {}", site.token(&ann));
    let shows = || {
        let targets = [
            ("/api/fathom/v1/search?q=unlock", "closed/"),
            ("/api/fathom/v1/goto?path=open/io.c&line=2&column=9", "closed/"),
            ("/ui/complete?field=full&prefix=unl", "unlocked"),
            ("/raw/closed/key.h", "unlocked"),
            ("/metrics", "closed"),
        ];
        [&ann[..], &[("authorization", bearer.as_str())]]
            .map(|who| targets.map(|(target, sign)| site.get_with(target, who).text.contains(sign)))
    };
    assert_eq!(shows(), [[true; 5]; 2]);
    let page = site.get_with("/xref/open/io.c", &ann);

    struct Fixed(SiteConfig);
    impl fathom_server::ConfigSource for Fixed {
        fn files(&self) -> Vec<std::path::PathBuf> {
            Vec::new()
        }

        fn read(&self) -> Result<SiteConfig, String> {
            Ok(self.0.clone())
        }
    }
    let mut config = SiteConfig::default();
    configure(&mut config, &settings.replace("\"staff\"", "\"board\""));
    site.server.reload_from(Fixed(config));
    let reload = site.send("POST", "/api/v1/configuration/authorization/reload", &[(USER, "root")]);
    assert_eq!(reload.status, 202);
    assert_eq!(shows(), [[false; 5]; 2]);
    let cached = [ann[0], ann[1], ("if-none-match", page.header("etag").unwrap())];
    assert_eq!(site.get_with("/xref/open/io.c", &cached).status, 200);
}

#[test]
fn only_a_feed_asks_for_a_password() {
    let site = serve(PROXY);
    for (target, scheme) in [("/rss/open", "Basic "), ("/ui/results", "Bearer ")] {
        assert!(site.get(target).header("www-authenticate").unwrap().starts_with(scheme));
    }
}

#[test]
fn settings_that_cannot_work_are_named() {
    let ldap = "[auth.ldap]\nuser_base = 'o=x'\nurl = 'ldap://127.0.0.1'";
    let oidc = "[auth.oidc]\nclient_id = 'x'\nissuer = ";
    for (settings, cause) in [
        (PROXY.replace("\"127.0.0.1\"", ""), "must hold the proxy's address"),
        (PROXY.replace("X-Forwarded-User", "X User"), "not the name of a header"),
        ("[[access]]\nproject_groups = ['x']".into(), "no group of projects `x`"),
        ("auth.key = 'short'".into(), "needs 32 characters"),
        ("auth.admin_tokens = ['']".into(), "is empty"),
        ("auth.admin_tokens = [{ env = 'FATHOM_UNSET' }]".into(), "FATHOM_UNSET"),
        ("metrics.tokens = [{ file = 'absent' }]".into(), "`tokens` of [metrics]: cannot read"),
        (ldap.replace("ldap:", "http:"), "must be like ldaps://"),
        (format!("{ldap}\nuser_filter = '(uid=ann)'"), "must hold {user}"),
        (format!("{ldap}\ngroup_filter = '(a={{dn}}'"), "not an LDAP filter"),
        (format!("{ldap}\nbind_dn = 'cn=x'"), "go together"),
        (format!("{ldap}\nstarttls = true\nca = 'Cargo.toml'"), "holds no certificate"),
        (format!("{oidc}'http://id.example.test'"), "must be an https://"),
        (format!("{oidc}'http://127.0.0.1'\nredirect_url = '/'"), "/login/callback"),
    ] {
        let (mut config, data) = (SiteConfig::default(), tempfile::tempdir().unwrap());
        config.server.listen = Some("127.0.0.1:0".to_owned());
        configure(&mut config, &settings);
        let error = Server::start(Index::at(data.path()), config, drop).err().unwrap();
        assert!(error.to_string().contains(cause), "{settings}: {error}");
    }
}
