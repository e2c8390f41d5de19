//! The commands about history and releases, asked of a server.

use crate::place::{Place, eventually};

#[test]
fn a_server_answers_about_releases_as_the_index_does() {
    let place = Place::empty();
    for minor in 9..12 {
        let text = format!("int fire(void) {{ return {minor}; }}\n");
        place.commit("src", "kiln.c", &text, "Turn it up");
        place.git("src", &["tag", &format!("v1.{minor}")]);
    }
    // Each list then takes several pages.
    let server =
        place.serve_site("source = 'src'\nindex.revisions = ['v*']\nserver.answer_bytes = 1024");
    eventually("history is read", || server.get("api/fathom/v1/blame?path=kiln.c").0 == 200);
    for (command, code) in [
        ("log kiln.c", 0),
        ("log kiln.c --line 1 --limit 2", 0),
        ("blame kiln.c --rev v1.10", 0),
        ("timeline fire --diff", 0),
        ("timeline smoke", 1),
        ("contains v1.10", 0),
        ("compare v1.9 v1.11", 0),
        ("compare v1.9 v1.11 --only symbols", 0),
        ("compare v1.9 v7", 2),
    ] {
        let args = Vec::from_iter(command.split(' '));
        place.assert_same(&server, &args, code);
        place.assert_same(&server, &[&args[..], &["--json"]].concat(), code);
    }
}
