//! Which `filter` a file of a work tree has: see gitattributes(5).

use std::path::Path;

use gix_attributes::Search;
use gix_attributes::glob::pattern::Case;
use gix_attributes::search::{MetadataCollection, Outcome};
use gix_config::File;

use super::config::user_file;
use super::{Layout, read_regular};

pub(super) const ATTRIBUTES_FILE: &str = ".gitattributes";

pub(super) struct Attributes {
    search: Search,
    outcome: Outcome,
    case: Case,
}

impl Attributes {
    /// Reads the rules of the user and the repository, and those in `folders`, the outermost first.
    pub(super) fn read<'a>(
        layout: &Layout,
        config: &File,
        folders: impl IntoIterator<Item = &'a str>,
    ) -> Attributes {
        let (mut search, mut names) = (Search::default(), MetadataCollection::default());
        let mut add = |file: &Path, top: Option<&Path>, allows_macros| {
            let Some(rules) = read_regular(file) else { return };
            // Like Git, this passes over what it cannot make sense of.
            let _ = search.add_patterns_buffer(&rules, file.into(), top, &mut names, allows_macros);
        };
        // The last has the most weight.
        add(Path::new("/etc/gitattributes"), None, true);
        if let Some(file) = user_file(config, "core.attributesFile", "attributes") {
            add(&file, None, true);
        }
        if let Some(top) = &layout.work_tree {
            for folder in folders {
                add(&top.join(folder).join(ATTRIBUTES_FILE), Some(top), folder.is_empty());
            }
        }
        add(&layout.common.join("info/attributes"), None, true);

        let mut outcome = Outcome::default();
        outcome.initialize_with_selection(&names, ["filter"]);
        let ignores_case = matches!(config.boolean("core.ignoreCase"), Ok(Some(true)));
        Attributes {
            search,
            outcome,
            case: if ignores_case { Case::Fold } else { Case::Sensitive },
        }
    }

    /// The name of a file's filter.
    pub(super) fn filter(&mut self, path: &str) -> Option<String> {
        let Attributes { search, outcome, case } = self;
        outcome.reset();
        search.pattern_matching_relative_path(path.into(), *case, Some(false), outcome);
        let found = outcome.iter_selected().next()?;
        found.assignment.state.as_bstr().map(ToString::to_string)
    }
}
