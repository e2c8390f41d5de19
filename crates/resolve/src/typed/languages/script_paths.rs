//! From the path in an import of JavaScript or TypeScript to a file.

use std::sync::Arc;

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Tag};
use fathom_text::IndexPath;

use crate::File;
use crate::typed::checker::{Checker, folders_above};
use crate::typed::node::Node;
use crate::typed::types::Module;

const ENDINGS: [&str; 14] = [
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mts",
    ".mjs",
    ".cts",
    ".cjs",
    ".d.ts",
    "/index.ts",
    "/index.tsx",
    "/index.js",
    "/index.jsx",
    "/index.d.ts",
];

const NODE_MODULES: &str = "assert buffer child_process crypto dns events fs http https net os path \
    process readline stream tls url util worker_threads zlib";

/// The folders that a package is compiled to.
const OUTPUTS: [&str; 4] = ["dist/", "build/", "lib/", "out/"];

/// `target` with what the star of `pattern` matches in `path`, if `pattern` matches.
fn mapped(pattern: &str, target: &str, path: &str) -> Option<String> {
    match pattern.split_once('*') {
        Some((start, end)) => {
            Some(target.replace('*', path.strip_prefix(start)?.strip_suffix(end)?))
        }
        None => (pattern == path).then(|| target.to_owned()),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn script_path(&self, path: &'a str, from: Node<'a>) -> Option<Module<'a>> {
        let own = &from.file.path;
        if path.starts_with("./") || path.starts_with("../") || matches!(path, "." | "..") {
            return self.script_file(own.folder(), path);
        }
        let named = |name: &'static str| {
            folders_above(own)
                .filter_map(move |it| self.load(self.file_at(&(it.as_prefix() + name))?))
        };
        let config = named("tsconfig.json").chain(named("jsconfig.json")).next();
        let parts = 1 + usize::from(path.starts_with('@'));
        let (package, rest) =
            path.split_at(path.match_indices('/').nth(parts - 1).map_or(path.len(), |it| it.0));
        let is_listed = || {
            let is_dependency =
                |it| self.manifest(it).dependencies.iter().any(|it| it.0 == package);
            path.starts_with("node:")
                || NODE_MODULES.split_ascii_whitespace().any(|it| it == package)
                || named("package.json").any(is_dependency)
        };
        config
            .and_then(|it| self.script_aliased(it, path))
            .or_else(|| {
                self.script_entry(
                    named("package.json").next().filter(|_| path.starts_with('#'))?,
                    path,
                )
            })
            .or_else(|| {
                self.script_entry(self.script_workspace(package, own)?, &format!(".{rest}"))
            })
            .or_else(|| self.script_package(path, from))
            .or_else(|| self.script_ambient(path))
            .or_else(|| {
                (self.script_workspace(package, own).is_none() && is_listed())
                    .then_some(Module::Outside(path))
            })
    }

    /// `declare module "path"` in a file that is no module itself, and so does not just add to it.
    fn script_ambient(&self, path: &str) -> Option<Module<'a>> {
        let roots = self.roots_defining(Dialect::Script, path, |it| it == Kind::Module);
        let mut names = roots
            .filter(|it| it.tagged(Tag::Import).next().is_none())
            .flat_map(|it| it.declared(path));
        names.next().map(|it| Module::Scope(it.declaration()))
    }

    fn script_file(&self, folder: &str, relative: &str) -> Option<Module<'a>> {
        let path = folder.resolve(relative)?;
        // TypeScript's imports name the files that it compiles to.
        let stem = [".js", ".jsx", ".mjs", ".cjs", ".d.ts"]
            .iter()
            .find_map(|it| path.strip_suffix(it))
            .unwrap_or(&path);
        let exact = Some(path.clone()).filter(|it| !it.ends_with(".d.ts"));
        let mut candidates = exact.into_iter().chain(
            ENDINGS.iter().map(|it| format!("{stem}{it}").trim_start_matches('/').to_owned()),
        );
        candidates.find_map(|it| self.open_path(&it)).map(Module::Scope)
    }

    /// Follows `paths` and `baseUrl` of a `tsconfig.json`, and of those that it extends or refers to.
    fn script_aliased(&self, config: &'a Arc<File>, path: &str) -> Option<Module<'a>> {
        let (mut configs, mut next) = (vec![config], 0);
        while let Some(&config) = configs.get(next) {
            for other in &self.manifest(config).extends {
                let (package, rest) = other.rsplit_once('/').unwrap_or((other, "tsconfig.json"));
                let target = match self
                    .script_workspace(package, &config.path)
                    .filter(|_| !other.starts_with('.'))
                {
                    Some(package) => package.path.folder().resolve(rest),
                    None => config.path.folder().resolve(other),
                };
                let found = target.and_then(|target| {
                    ["", ".json", "/tsconfig.json"]
                        .iter()
                        .find_map(|it| self.file_at(&format!("{target}{it}")))
                });
                configs.extend(
                    found
                        .filter(|&id| configs.iter().all(|it| it.id != id))
                        .and_then(|id| self.load(id)),
                );
            }
            next += 1;
        }
        let base = configs
            .iter()
            .find_map(|it| it.path.folder().resolve(self.manifest(it).base_url.as_ref()?));
        let aliased = configs.iter().find_map(|config| {
            let mut targets =
                self.manifest(config).entries.iter().filter_map(|it| mapped(&it.0, &it.1, path));
            targets.find_map(|it| {
                self.script_file(base.as_deref().unwrap_or(config.path.folder()), &it)
            })
        });
        aliased.or_else(|| self.script_file(base.as_ref()?, path))
    }

    /// The nearest `package.json` that gives its package the `name`.
    fn script_workspace(&self, name: &str, from: &str) -> Option<&'a Arc<File>> {
        let files = self.session.nearest_first(from, &self.session.named("package.json"));
        files
            .into_iter()
            .filter_map(|id| self.load(id))
            .find(|it| self.manifest(it).name.as_deref() == Some(name))
    }

    /// The source of what a package exports as `path`.
    fn script_entry(&self, package: &'a Arc<File>, path: &str) -> Option<Module<'a>> {
        let listed =
            self.manifest(package).entries.iter().filter_map(|it| mapped(&it.0, &it.1, path));
        let targets = listed.chain([path.to_owned(), format!("src/{path}")]).flat_map(|target| {
            let compiled =
                OUTPUTS.iter().find_map(|it| target.trim_start_matches("./").strip_prefix(it));
            let sources = compiled.into_iter().flat_map(|it| {
                [format!("src/{it}"), format!("src/{}", it.split_once('/').map_or(it, |it| it.1))]
            });
            Vec::from_iter(sources.chain([target.clone()]))
        });
        { targets }.find_map(|it| self.script_file(package.path.folder(), &it))
    }
}
