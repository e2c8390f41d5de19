//! Prefixes, updates and budgets.

mod common;

use common::Site;

#[test]
fn serves_under_the_root_opengroks_prefix_and_the_configured_one() {
    let site = Site::configured(&[("a.c", "int a;\n")], |config| {
        config.server.prefix = Some("tools/code/".to_owned());
    });
    assert_eq!(site.server.url(), site.url("/tools/code/"));
    for base in ["", "/source", "/tools/code", "/source/"] {
        assert_eq!(site.get(&format!("{base}/api/v1/system/ping")).status, 200, "{base}");
    }
    for base in ["/sources", "/tools", "/source/source"] {
        assert_eq!(site.get(&format!("{base}/api/v1/system/ping")).status, 404, "{base}");
    }
}
