//! The state of the index, read at each scrape and as far as the caller may see it.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use fathom_engine::Tally;
use fathom_sync::ProjectState;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::Session;

/// Half of what Prometheus gives a scrape by default.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub(super) async fn read(session: &Session) -> Registry {
    let mut gauges = Gauges(Registry::with_prefix("fathom"));
    let is_ready = super::obstacle(&session.app).is_none();
    gauges.one("ready", "Whether an index is served", is_ready.into());
    // A server that is too busy for this needs its other metrics read all the more.
    let status = session.run(|snapshot, _| {
        let (updated, index_size) = (snapshot.updated(), snapshot.index_size());
        let resolved_files = snapshot.files_with_references();
        Ok(Sizes { updated, index_size, resolved_files, projects: snapshot.project_sizes()? })
    });
    if let Ok(Ok(status)) = tokio::time::timeout(LONGEST_WAIT, status).await {
        gauges.add_index(&status, session.sees_all());
    }
    gauges.add_states(&session.project_states());
    gauges.0
}

/// Since 1970.
pub(super) fn seconds(time: SystemTime) -> i64 {
    count(crate::json::seconds(time))
}

fn count(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// The parts of the index's status that have gauges.
struct Sizes {
    updated: SystemTime,
    index_size: Option<u64>,
    resolved_files: usize,
    projects: BTreeMap<String, Tally>,
}

struct Gauges(Registry);

impl Gauges {
    fn add_index(&mut self, status: &Sizes, sees_all: bool) {
        if sees_all {
            let age = count(status.updated.elapsed().unwrap_or_default().as_secs());
            self.one("index_age_seconds", "Time since an update changed the index", age);
        }
        if let Some(size) = status.index_size {
            self.one("index_size_bytes", "Size of the index on disk", count(size));
        }
        let resolved = count(status.resolved_files as u64);
        self.one("resolved_files", "Files whose references are resolved ahead", resolved);
        let each = |figure: fn(&Tally) -> u64| {
            status.projects.iter().map(move |(name, tally)| (name, count(figure(tally))))
        };
        self.by_project("project_files", "Files indexed", each(|tally| tally.files));
        self.by_project("project_source_bytes", "Size of those files", each(|tally| tally.bytes));
    }

    fn add_states(&mut self, states: &[ProjectState]) {
        let updated = states.iter().filter_map(|it| Some((&it.name, seconds(it.updated?))));
        self.by_project("project_updated_time_seconds", "When it was last up to date", updated);
        let pulled = states.iter().filter_map(|it| Some((&it.name, seconds(it.pulled?))));
        self.by_project("project_pulled_time_seconds", "When it was last pulled", pulled);
        let failing = states.iter().map(|it| (&it.name, i64::from(!it.errors.is_empty())));
        self.by_project("project_failing", "Whether its last pull or update failed", failing);
    }

    fn one(&mut self, name: &str, help: &str, value: i64) {
        let gauge: Gauge = Gauge::default();
        gauge.set(value);
        self.0.register(name, help, gauge);
    }

    fn by_project<'a>(
        &mut self,
        name: &str,
        help: &str,
        values: impl Iterator<Item = (&'a String, i64)>,
    ) {
        let family = Family::<[(&str, String); 1], Gauge>::default();
        for (project, value) in values {
            family.get_or_create(&[("project", project.clone())]).set(value);
        }
        self.0.register(name, help, family);
    }
}
