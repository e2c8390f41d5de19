//! The tools. Each is a type whose fields are its arguments, and whose comments clients read.

mod files;
mod history;
mod navigation;
mod places;
mod relations;
mod releases;
mod search;

use fathom_engine::Snapshot;
use fathom_request::{Budget, Failure};
use rmcp::ErrorData;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use rmcp::schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::reply::Reply;

/// The most bytes of an argument.
const LONGEST_TEXT: usize = 4096;

const TOOLS: &[Entry] = &[
    Entry::of::<search::Search>("search"),
    Entry::of::<search::Lines>("lines"),
    Entry::of::<places::Where>("where"),
    Entry::of::<files::Read>("read"),
    Entry::of::<files::Outline>("outline"),
    Entry::of::<navigation::Goto>("goto"),
    Entry::of::<navigation::Uses>("uses"),
    Entry::of::<relations::Callers>("callers"),
    Entry::of::<relations::Callees>("callees"),
    Entry::of::<relations::Implementations>("implementations"),
    Entry::of::<relations::Overrides>("overrides"),
    Entry::of::<relations::Overridden>("overridden"),
    Entry::of::<relations::Derived>("derived"),
    Entry::of::<relations::Bases>("bases"),
    Entry::of::<relations::TypeOf>("type_of"),
    Entry::of::<navigation::Path>("path"),
    Entry::of::<files::List>("list"),
    Entry::of::<history::History>("history"),
    Entry::of::<history::Blame>("blame"),
    Entry::of::<releases::Timeline>("timeline"),
    Entry::of::<releases::Contains>("contains"),
    Entry::of::<releases::Compare>("compare"),
];

trait Tool: DeserializeOwned + JsonSchema {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome;
}

type Outcome = Result<(), Failure>;

/// A tool, whatever its type.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) name: &'static str,
    schema: fn() -> JsonObject,
    answer: fn(JsonObject, &Snapshot, &Budget, &mut Reply) -> Result<Outcome, serde_json::Error>,
}

impl Entry {
    const fn of<T: Tool>(name: &'static str) -> Entry {
        Entry {
            name,
            schema: plain_schema::<T>,
            answer: |arguments, snapshot, budget, reply| {
                Ok(T::deserialize(Value::Object(arguments))?.answer(snapshot, budget, reply))
            },
        }
    }

    pub(super) fn call(
        self,
        mut arguments: JsonObject,
        snapshot: &Snapshot,
        budget: &Budget,
    ) -> Result<String, Failure> {
        let schema = Value::Object((self.schema)());
        let misuse = |cause: String| {
            Failure::bad_request(format!("{cause}\n`{}` takes {}.", self.name, usage(&schema)))
        };
        // Some clients fill in what an agent leaves out.
        arguments.retain(|_, value| !value.is_null() && *value != "");
        for (name, value) in &mut arguments {
            // The text of `where` has a limit of its own, which its error states.
            let longest = if name == "text" { usize::MAX } else { LONGEST_TEXT };
            conform(value, &schema["properties"][name], longest)
                .map_err(|fault| misuse(format!("`{name}` {fault}")))?;
        }
        let path = arguments.get("path").and_then(Value::as_str).map(str::to_owned);
        let mut reply = Reply::new(self.name, arguments.clone(), budget);
        let outcome = (self.answer)(arguments, snapshot, budget, &mut reply);
        match (outcome.map_err(|fault| misuse(fault.to_string()))?, path) {
            (Ok(()), _) => Ok(reply.into_text()),
            (Err(failure), Some(path)) if failure.is_not_found() => {
                Err(files::with_advice(failure, &path, snapshot))
            }
            (Err(failure), _) => Err(failure),
        }
    }
}

pub(super) fn named(name: &str) -> Result<Entry, ErrorData> {
    TOOLS.iter().copied().find(|tool| tool.name == name).ok_or_else(|| {
        let known = Vec::from_iter(TOOLS.iter().map(|tool| tool.name)).join(", ");
        ErrorData::invalid_params(format!("there is no such tool; the tools are {known}"), None)
    })
}

pub(super) fn described() -> Vec<model::Tool> {
    let hints = ToolAnnotations::new()
        .read_only(true)
        .destructive(false)
        .idempotent(true)
        .open_world(false);
    let describe = |tool: &Entry| {
        let mut schema = (tool.schema)();
        let description = schema.remove("description").unwrap_or_default();
        let description = description.as_str().unwrap_or_default().replace('\n', " ");
        model::Tool::new(tool.name, description, schema).annotate(hints.clone())
    };
    TOOLS.iter().map(describe).collect()
}

/// A schema without references, formats or lists of types, which some models' APIs refuse.
fn plain_schema<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for property in properties.into_iter().flatten().filter_map(|(_, it)| it.as_object_mut()) {
        property.retain(|key, _| matches!(key.as_str(), "type" | "description" | "enum"));
        if let Some(first) = property.get("type").and_then(|types| types.get(0)).cloned() {
            property.insert("type".to_owned(), first);
        }
    }
    std::mem::take(schema.ensure_object())
}

/// Checks an argument against its schema. Agents often quote a number, or send a revision as one.
fn conform(value: &mut Value, schema: &Value, longest: usize) -> Result<(), &'static str> {
    let unquoted = value.as_str().and_then(|text| serde_json::from_str(text).ok());
    *value = match schema["type"].as_str().ok_or("is no argument of this tool")? {
        "string" if value.is_number() => value.to_string().into(),
        "string" => match value.as_str().ok_or("must be a string")? {
            text if text.len() > longest => return Err("is too long"),
            text => text.into(),
        },
        "boolean" => {
            unquoted.as_ref().unwrap_or(value).as_bool().ok_or("must be true or false")?.into()
        }
        _ => {
            let number = unquoted.as_ref().unwrap_or(value).as_u64();
            let number = number.and_then(|number| u32::try_from(number).ok());
            number.ok_or("must be a whole number, not negative and not huge")?.into()
        }
    };
    Ok(())
}

/// The arguments of a schema, as `query (required), offset`.
fn usage(schema: &Value) -> String {
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| {
        if is_required(name) { format!("{name} (required)") } else { name.clone() }
    });
    names.collect::<Vec<_>>().join(", ")
}
