//! What `go.mod`, `Cargo.toml`, `package.json` and `tsconfig.json` say about imports.

use std::sync::Arc;

use fathom_syntax::tree::{Slot, Tag};
use fathom_syntax::{Analysis, Language};
use fathom_text::IndexPath;

use super::checker::Checker;
use super::node::Node;
use crate::File;

#[derive(Default)]
pub(super) struct Manifest {
    /// As code spells it.
    pub(super) name: Option<String>,
    /// The name of a crate, where it differs from that of its package.
    pub(super) library_name: Option<String>,
    /// The name that code uses, and that of the package.
    pub(super) dependencies: Vec<(String, String)>,
    /// A pattern of imported paths, and the file that it leads to. The best comes first.
    pub(super) entries: Vec<(String, String)>,
    pub(super) base_url: Option<String>,
    /// The configurations that this one extends or refers to.
    pub(super) extends: Vec<String>,
}

impl<'a> Checker<'a> {
    pub(super) fn manifest(&self, file: &'a Arc<File>) -> &'a Manifest {
        file.typed.manifest.get_or_init(|| {
            let manifest = match file.path.file_name() {
                "go.mod" => go_module(&file.text),
                "Cargo.toml" => cargo(&file.text),
                _ => json(file),
            };
            manifest.unwrap_or_default()
        })
    }
}

fn go_module(text: &str) -> Option<Manifest> {
    let path = text
        .lines()
        .find_map(|it| it.trim_start().strip_prefix("module")?.split_whitespace().next())?;
    Some(Manifest { name: Some(path.trim_matches('"').to_owned()), ..Manifest::default() })
}

fn cargo(text: &str) -> Option<Manifest> {
    let table = toml::Value::Table(text.parse().ok()?);
    let field = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
    let targets =
        table.get("target").and_then(toml::Value::as_table).into_iter().flat_map(|it| it.values());
    let lists = targets.chain([&table]).flat_map(|it| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|key| it.get(key))
    });
    let dependencies =
        lists.flatten().filter_map(toml::Value::as_table).flatten().map(|(name, details)| {
            let package = details.get("package").and_then(toml::Value::as_str).unwrap_or(name);
            (name.replace('-', "_"), package.replace('-', "_"))
        });
    Some(Manifest {
        name: field("package", "name").map(|it| it.replace('-', "_")),
        library_name: field("lib", "name").map(str::to_owned),
        dependencies: dependencies.collect(),
        entries: Vec::from_iter(field("lib", "path").map(|it| (String::new(), it.to_owned()))),
        ..Manifest::default()
    })
}

/// Read as JavaScript, since a `tsconfig.json` may have comments and trailing commas.
fn json(file: &File) -> Option<Manifest> {
    let text = format!("({}\n)", file.text.trim_start_matches('\u{FEFF}'));
    let script = Arc::new(File::new(
        file.id,
        String::new(),
        Language::from_name("javascript")?,
        text,
        Analysis::default(),
    ));
    let root = Node::root_of(&script)?.first()?.first()?;
    let options = get(root, "compilerOptions");
    let text_at = |object: Option<Node>, key| Some(get(object?, key)?.unquoted().to_owned());
    let maps =
        [options.and_then(|it| get(it, "paths")), get(root, "imports"), get(root, "exports")];
    let mut entries = Vec::new();
    for pair in maps.into_iter().flatten().flat_map(|it| it.tagged(Tag::Pair)) {
        let is_condition = options.is_none() && !pair.name().starts_with(['.', '#']);
        entries.extend(
            texts(pair).map(|it| (if is_condition { "." } else { pair.name() }.to_owned(), it)),
        );
    }
    entries.sort_by_key(|it| std::cmp::Reverse(it.0.find('*').unwrap_or(usize::MAX)));
    let mains =
        ["exports", "source", "types", "module", "main"].into_iter().filter_map(|it| get(root, it));
    entries.extend(
        mains
            .filter(|it| it.tag() == Tag::Text)
            .map(|it| (".".to_owned(), it.unquoted().to_owned())),
    );
    let lists = root
        .tagged(Tag::Pair)
        .filter(|it| it.name().ends_with("ependencies"))
        .filter_map(|it| it.get(Slot::Value));
    Some(Manifest {
        name: text_at(Some(root), "name"),
        library_name: None,
        dependencies: lists
            .flat_map(Node::children)
            .map(|it| (it.name().to_owned(), it.name().to_owned()))
            .collect(),
        entries,
        base_url: text_at(options, "baseUrl"),
        extends: ["extends", "references"]
            .into_iter()
            .filter_map(|it| get(root, it))
            .flat_map(texts)
            .collect(),
    })
}

fn get<'a>(object: Node<'a>, key: &str) -> Option<Node<'a>> {
    object.tagged(Tag::Pair).find(|it| it.name() == key)?.get(Slot::Value)
}

/// The strings in `node` that are no keys, in order.
fn texts(node: Node) -> impl Iterator<Item = String> {
    let first = std::iter::successors(Some(node), |it| it.first()).last().unwrap_or(node);
    (first.id..=node.id)
        .map(move |id| node.with_id(id))
        .filter(|it| it.tag() == Tag::Text)
        .map(|it| it.unquoted().to_owned())
}
