//! What Entra ID, Google, Auth0 and Keycloak do their own way.

use fathom_server::Server;

use super::oidc::{pair, pair_with};
use super::provider::Provider;
use super::*;

const ANN: &str = "ann@example.test";

impl Site {
    /// The projects that an account sees once it has logged in, or the page that refuses it.
    fn seen_by_account(&self, provider: &Provider, account: &str) -> Result<Vec<String>, String> {
        let reply = self.sign_in(provider, account);
        if reply.status != 303 {
            return Err(reply.text);
        }
        Ok(self.seen(&[("cookie", &reply.cookie("fathom_session"))]).unwrap())
    }
}

#[test]
fn an_address_serves_one_account_and_only_if_it_is_verified() {
    let (mut provider, site) = pair("");
    provider.order(json!({ "accounts": {
        "unproven": { "email": ANN },
        "disproven": { "email": ANN, "xms_edov": false },
        "owner": { "email": ANN, "xms_edov": true },
        "namesake": { "email": ANN, "xms_edov": true },
    } }));
    let seen = |account| site.seen_by_account(&provider, account);
    assert!(seen("unproven").unwrap_err().contains("xms_edov"));
    assert!(seen("disproven").unwrap_err().contains("has not verified"));
    assert_eq!(seen("owner").unwrap(), OPEN);
    assert!(seen("namesake").unwrap_err().contains("belongs to another account"));
    assert_eq!(seen("owner").unwrap(), OPEN);

    for (account, claims, is_admitted) in [
        ("owner", json!({ "email": ANN, "xms_edov": true }), true),
        ("owner", json!({ "email": ANN }), false),
        ("namesake", json!({ "email": ANN, "xms_edov": true }), false),
    ] {
        let token = provider.order(json!({ "mint": [account, "code"], "accessClaims": claims }));
        assert_eq!(site.seen_by_bearer(&token).is_ok(), is_admitted, "{account} {claims}");
    }
}

#[test]
fn a_login_from_before_a_restriction_does_not_outlast_it() {
    for refreshes in [true, false] {
        let (mut provider, site) = pair("");
        provider.order(json!({ "refreshes": refreshes }));
        let cookie = site.sign_in(&provider, "1").cookie("fathom_session");
        let restricted = serve(&format!(
            r#"auth.state = {:?}
            [auth.oidc]
            issuer = "{}"
            ca = {:?}
            client_id = "fathom"
            client_secret = "the client's secret"
            domains = ["other.test"]"#,
            site.index.folder().join("auth"),
            provider.issuer,
            provider.authority(),
        ));
        assert_eq!(site.seen(&[("cookie", &cookie)]).unwrap(), BOTH);
        assert_eq!(restricted.seen(&[("cookie", &cookie)]), Err(401), "{refreshes}");
    }
}

/// A server asks its provider nothing until someone logs in.
#[test]
fn a_public_issuer_needs_a_restriction() {
    let start = |issuer: &str, more: &str| {
        let data = tempfile::tempdir().unwrap();
        let settings = format!(
            "server.listen = '127.0.0.1:0'\n[auth.oidc]\nissuer = '{issuer}'\nclient_id = 'c'\n{more}"
        );
        let index = fathom_engine::Index::at(data.path());
        let started = Server::start(index, toml::from_str(&settings).unwrap(), drop);
        started.map(drop).map_err(|error| error.to_string())
    };
    let personal = "https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0";
    for issuer in ["https://accounts.google.com", "https://gitlab.com/", personal] {
        for rules in ["", RULES] {
            assert!(start(issuer, rules).unwrap_err().contains("anyone can get an account"));
        }
        start(issuer, "domains = ['example.test']").unwrap();
        start(issuer, "[[access]]\nprojects = ['*']\nusers = ['ann@gmail.com']").unwrap();
    }
    start("https://gitlab.com.example.test", "").unwrap();
}

#[test]
fn a_date_and_a_quoted_boolean_do_not_fail_the_login() {
    let (mut provider, site) = pair("");
    let ann =
        json!({ "email": ANN, "email_verified": "true", "updated_at": "2024-03-01T12:00:00.000Z" });
    provider.order(json!({ "accounts": { "1": ann }, "fillsIdToken": true }));
    assert_eq!(site.seen_by_account(&provider, "1").unwrap(), OPEN);
}

#[test]
fn groups_that_do_not_fit_the_token_are_fetched_or_else_missed_aloud() {
    let (mut provider, site) = pair("auth.recheck_seconds = 0");
    let ann = json!({
        "email": ANN,
        "xms_edov": true,
        "_claim_names": { "groups": "src1" },
        "_claim_sources": { "src1": { "endpoint": "https://graph.example.test" } },
    });
    provider.order(json!({ "accounts": { "1": ann }, "fillsIdToken": true }));
    assert!(site.seen_by_account(&provider, "1").unwrap_err().contains("too many groups"));
    provider.order(json!({ "graphGroups": ["other", "staff"] }));
    assert_eq!(site.seen_by_account(&provider, "1").unwrap(), BOTH);

    let token = provider.order(json!({ "mint": ["1", "code"], "accessClaims": ann }));
    let refusal =
        site.get_with("/api/v1/projects", &[("authorization", &format!("Bearer {token}"))]);
    assert!(refusal.status == 401 && refusal.text.contains("too many groups"), "{refusal:?}");
}

#[test]
fn a_login_does_without_the_default_scopes_that_its_client_or_user_may_not_have() {
    let (mut provider, site) = pair("");
    for (scopes, refuses_offline, seen) in [
        ("openid email profile offline_access", false, &OPEN[..]),
        ("openid email profile groups offline_access", true, &BOTH),
        ("openid email profile offline_access", true, &OPEN),
    ] {
        provider.order(json!({ "clientScopes": scopes, "refusesOffline": refuses_offline }));
        assert_eq!(site.seen_by_account(&provider, "1").unwrap(), seen, "{scopes}");
    }

    let (mut provider, site) = pair_with("", "scopes = ['email', 'groups']");
    provider.order(json!({ "clientScopes": "openid email" }));
    assert!(site.seen_by_account(&provider, "1").unwrap_err().contains("scope is not allowed"));
}
