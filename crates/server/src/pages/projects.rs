//! The projects that an address chooses.

use crate::Params;
use crate::config::Groups;

/// What `project` and `group` name.
#[derive(Clone, Default)]
pub(super) struct NamedProjects {
    /// Those that the visitor may see, sorted.
    pub(super) known: Vec<String>,
    /// Each name that stands for none of these, after its parameter.
    pub(super) unknown: Vec<(&'static str, String)>,
}

impl NamedProjects {
    /// `remembered` is a list as `project` takes it, and counts if the address names nothing.
    pub(super) fn read(
        params: &Params,
        remembered: Option<&str>,
        visible: &[String],
        groups: &Groups,
    ) -> NamedProjects {
        let mut named = NamedProjects::default();
        if params.get("searchall") == Some("true") {
            return named;
        }
        let project = |name: &str| visible.iter().filter(|it| *it == name).collect();
        let group = |name: &str| match groups.find(name) {
            Some(group) => visible.iter().filter(|it| group.contains(it)).collect(),
            None => Vec::new(),
        };
        params.all("project").for_each(|list| named.add("project", list, project));
        params.all("group").for_each(|list| named.add("group", list, group));
        if let Some(list) = remembered
            && named.known.is_empty()
            && named.unknown.is_empty()
        {
            named.add("project", list, project);
            named.unknown.clear();
        }
        named.known.sort();
        named.known.dedup();
        named
    }

    /// A name may hold a comma, so `list` is first tried whole.
    fn add<'a>(
        &mut self,
        parameter: &'static str,
        list: &str,
        members: impl Fn(&str) -> Vec<&'a String>,
    ) {
        let names = if members(list).is_empty() { list.split(',').collect() } else { vec![list] };
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            match members(name) {
                none if none.is_empty() => self.unknown.push((parameter, name.to_owned())),
                projects => self.known.extend(projects.into_iter().cloned()),
            }
        }
    }
}
