//! The `[[macros]]` tables.

use std::num::NonZeroU8;

use fathom_syntax::{Kind, MacroRule, Settings, WriteRule};
use serde::{Deserialize, Serialize};

use super::error::unknown;

/// What the calls of some macros of C, C++ or Objective-C define or write.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct DefiningMacro {
    written: Written,
    /// `None` if the table only says what the macro writes.
    rule: Option<MacroRule>,
    writes: Vec<WriteRule>,
}

impl DefiningMacro {
    /// The settings of the tables that an index has stored.
    pub(crate) fn stored_settings(tables: &[serde_json::Value]) -> crate::Result<Settings> {
        super::converted(tables).map(|macros: Vec<_>| DefiningMacro::settings(&macros))
    }

    pub(crate) fn settings(macros: &[DefiningMacro]) -> Settings {
        Settings::new(macros.iter().filter_map(|it| it.rule.clone()).collect())
            .writing(macros.iter().flat_map(|it| it.writes.clone()).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    argument: Option<NonZeroU8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defines: Option<Templates>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    writes: Option<Arguments>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "the number of an argument, from 1, or a list of them")]
enum Arguments {
    One(NonZeroU8),
    Many(Vec<NonZeroU8>),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "a name template such as \"sys_$1\", or a list of them")]
enum Templates {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<Written> for DefiningMacro {
    type Error = String;

    fn try_from(written: Written) -> Result<DefiningMacro, String> {
        let templates = match (written.argument.map(NonZeroU8::get), written.defines.clone()) {
            (Some(_), Some(_)) => return Err("give `argument` or `defines`, not both".to_owned()),
            (Some(10..), None) => return Err("`argument` is at most 9".to_owned()),
            (argument, None) => vec![format!("${}", argument.unwrap_or(1))],
            (None, Some(Templates::One(template))) => vec![template],
            (None, Some(Templates::Many(templates))) => templates,
        };
        let kind = written.kind.as_deref().unwrap_or("variable");
        let known = Kind::ALL.iter().map(|kind| kind.name());
        let kind = Kind::from_name(kind).ok_or_else(|| {
            let all = Kind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
            format!("{} The kinds are {all}", unknown("kind", kind, known))
        })?;
        let rule = MacroRule::new(&written.name, &templates, kind)?;
        let defines = written.writes.is_none()
            || written.argument.is_some()
            || written.defines.is_some()
            || written.kind.is_some();
        let numbers = match &written.writes {
            None => &[],
            Some(Arguments::One(number)) => std::slice::from_ref(number),
            Some(Arguments::Many(numbers)) => &numbers[..],
        };
        let write =
            |number: &NonZeroU8| WriteRule::new(&written.name, usize::from(number.get() - 1));
        let writes = numbers.iter().map(write).collect::<Result<_, _>>()?;
        Ok(DefiningMacro { rule: defines.then_some(rule), writes, written })
    }
}

impl From<DefiningMacro> for Written {
    fn from(rule: DefiningMacro) -> Written {
        rule.written
    }
}
