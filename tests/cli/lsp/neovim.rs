//! A real Neovim, with the recipe that the manual gives.

use std::path::Path;
use std::process::Command;

use super::SHAPES;
use crate::sandbox::{Run, Sandbox};

const EXPECTED: &str = "\
definition shapes.c:2 area
references main.c:2 area
references shapes.c:2 area
references shapes.h:3 area
incoming_calls main:2
definition main.c:2 twice
outgoing_calls area:2
references main.c:2 area
references main.c:4 area
references shapes.c:2 area
references shapes.h:3 area
incoming_calls twice:2
incoming_calls main:4
";

#[test]
fn neovim_follows_definitions_references_and_calls_also_in_an_unsaved_buffer() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let installed = top.join("target/nvim/bin/nvim");
    let program = Path::new(env!("CARGO_BIN_EXE_fathom"));
    let path = std::env::var_os("PATH").unwrap();
    let path = program.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));
    let path = std::env::join_paths(path).unwrap();
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let sandbox = Sandbox::new(SHAPES);
        sandbox.write("fathom.toml", "");
        let mut neovim =
            Command::new(if installed.exists() { &installed } else { Path::new("nvim") });
        neovim.args(["--headless", "--clean", "-l"]).arg(top.join("tests/cli/lsp/neovim.lua"));
        neovim.arg(top.join("editors/nvim")).arg(encoding).current_dir(sandbox.source());
        neovim.env_clear().env("PATH", &path).env("HOME", sandbox.data()).env("LANG", "C.UTF-8");
        assert_eq!(Run::of(&mut neovim).succeeded(), format!("{encoding}\n{EXPECTED}"));
    }
}
