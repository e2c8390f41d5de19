//! Knows the folders that version-control systems keep for themselves.

/// What a version-control folder says of the folder that holds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    /// It is a repository.
    Repository,
    /// Nothing: `.repo` stands beside repositories, and `RCS` serves single files.
    Other,
}

/// Recognises the names that nothing but version control uses.
pub(super) fn by_name(name: &str, is_file: bool) -> Option<Marker> {
    match name {
        ".git" => Some(Marker::Repository),
        _ if is_file => None,
        ".hg" | ".svn" | ".bzr" | ".jj" | ".sl" | ".bk" | ".pijul" | "_darcs" | "_MTN" => {
            Some(Marker::Repository)
        }
        ".repo" | ".razor" => Some(Marker::Other),
        _ => None,
    }
}

/// Recognises folders whose name a source folder may have too, by the names inside them.
pub(super) fn by_content<'a>(
    name: &str,
    mut content: impl ExactSizeIterator<Item = &'a str>,
) -> Option<Marker> {
    let (found, marker) = match name {
        _ if content.len() == 0 => return None,
        "CVS" => {
            let own = content.filter(|name| matches!(*name, "Entries" | "Repository"));
            (own.count() == 2, Marker::Repository)
        }
        "RCS" => (content.all(|name| name.ends_with(",v")), Marker::Other),
        "SCCS" => (content.all(|name| matches!(name.get(..2), Some("s." | "p."))), Marker::Other),
        _ => return None,
    };
    found.then_some(marker)
}
