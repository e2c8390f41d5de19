//! `fathom tags`.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fathom_disk::{Access, Draft};
use fathom_engine::Config;
use fathom_request::json::{PathRequest, Symbol};
use rayon::prelude::*;
use serde_json::json;

use super::Outcome;
use super::layout::layout;
use crate::args::{Common, TagsArgs};
use crate::backend::{self, Backend};
use crate::fresh::Reads;
use crate::output::{Output, counted};
use crate::{locate, paths, report, setup};

const HEADER: &str =
    "!_TAG_FILE_FORMAT\t2\t//\n!_TAG_FILE_SORTED\t1\t//\n!_TAG_PROGRAM_NAME\tFathom\t//\n";

pub(super) fn run(args: &TagsArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::Code, out)?;
    // A server's paths are taken to start in the current folder.
    let root = if common.server.is_some() { locate::here()? } else { backend.source()? };
    let file = args.output.clone().unwrap_or_else(|| root.join("tags"));
    let file = (file != Path::new("-")).then(|| std::path::absolute(file)).transpose()?;
    file.as_deref().map(ensure_replaceable).transpose()?;
    let folder =
        file.as_deref().and_then(Path::parent).map_or_else(locate::here, |it| Ok(it.into()))?;
    let folder =
        folder.canonicalize().with_context(|| format!("cannot write in {}", folder.display()))?;

    let (config, mut files) = (settings(common)?, all_files(&*backend)?);
    for mirror in config.projects.iter().filter(|project| project.url.is_some()) {
        let name = &mirror.name;
        report::warning(&format!("{name} is left out, as a mirror has no files on disk"), common);
        files.retain(|path| !Path::new(path).starts_with(name));
    }
    let (from_root, layout) = (paths::within(&root, &folder), layout(root, &config)?);
    let tags_of = |path: &String| {
        let location = layout.location_of(path);
        let location = layout.through_link(&location).unwrap_or(location);
        let shown = match (&from_root, paths::within(&layout.source, &location)) {
            (Some(folder), Some(path)) => paths::relative(folder, &path).into_owned(),
            _ => location.to_string_lossy().into_owned(),
        };
        if shown.contains(char::is_control) {
            report::warning(&format!("{path:?} is left out, as a tag cannot name it"), common);
            return Ok(String::new());
        }
        let symbols = backend.symbols(&PathRequest { path: path.clone(), rev: None })?;
        Ok(tags(&symbols, &shown, args.declarations))
    };
    let by_file = files.par_iter().map(tags_of).collect::<Result<Vec<_>>>()?;
    let mut lines: Vec<&str> = by_file.iter().flat_map(|tags| tags.split_inclusive('\n')).collect();
    lines.par_sort_unstable();
    lines.dedup();
    let write = |to: &mut dyn Write| -> io::Result<()> {
        [HEADER].iter().chain(&lines).try_for_each(|line| to.write_all(line.as_bytes()))?;
        to.flush()
    };
    match file {
        None => write(out)?,
        Some(file) => {
            let replace = || {
                let draft = Draft::unique(&file, Access::Default)?;
                write(&mut BufWriter::new(draft.file()))?;
                draft.publish(&file)
            };
            replace().with_context(|| format!("cannot write {}", file.display()))?;
            writeln!(out, "Wrote {} to {}", counted(lines.len(), "tag"), file.display())?;
        }
    }
    Ok(Outcome::of(lines.len()))
}

/// Those that say where the index's files lie.
fn settings(common: &Common) -> Result<Config> {
    if common.server.is_some() {
        return Ok(Config::default());
    }
    let named = locate::named_config(common)?;
    // An old index and a cluster's remember none.
    let remembered = setup::remembered_target(&locate::index_by(common, &named)?, common);
    Ok(remembered.map_or(named.engine, |target| target.config))
}

/// A slip such as `fathom tags -f main.c` must not cost a file.
fn ensure_replaceable(file: &Path) -> Result<()> {
    let Ok(metadata) = fs::metadata(file) else { return Ok(()) };
    let has_tags = || {
        let mut start = Vec::new();
        fs::File::open(file)?.take(6).read_to_end(&mut start)?;
        io::Result::Ok(start.is_empty() || start == b"!_TAG_")
    };
    ensure!(
        metadata.is_file()
            && has_tags().with_context(|| format!("cannot read {}", file.display()))?,
        "{} is not a tags file, so it is not replaced; name another with -f",
        file.display()
    );
    Ok(())
}

fn all_files(backend: &dyn Backend) -> Result<Vec<String>> {
    let request = json!({ "q": "path:*", "limit": 0, "files_only": true, "sort": "path" });
    let mut all = Vec::new();
    backend.search(&serde_json::from_value(request)?, &mut |_, files| {
        all.extend(files.into_iter().map(|file| file.path));
        Ok(())
    })?;
    Ok(all)
}

/// The lines for the symbols of one file, in the extended format with line numbers as addresses.
fn tags(symbols: &[Symbol], path: &str, has_declarations: bool) -> String {
    let mut lines = String::new();
    for Symbol { name, kind, line, container, .. } in symbols {
        let is_wanted = match &**kind {
            "local" | "parameter" | "label" | "key" => false,
            "prototype" | "declaration" => has_declarations,
            _ => true,
        };
        // Tags are sorted after the header, whose names start with `!`.
        if is_wanted && name.starts_with(|first| first > '!') && !name.contains(char::is_control) {
            let _ = write!(lines, "{name}\t{path}\t{line};\"\tkind:{kind}");
            if let Some(container) = container.as_ref().filter(|it| !it.contains(char::is_control))
            {
                let _ = write!(lines, "\tclass:{}", container.replace('\\', r"\\"));
            }
            lines.push('\n');
        }
    }
    lines
}
