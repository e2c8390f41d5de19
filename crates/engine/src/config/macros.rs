//! The `[[macros]]` tables.

use std::num::NonZeroU8;

use fathom_syntax::{Kind, MacroRule, Settings};
use serde::{Deserialize, Serialize};

use super::error::unknown;

/// What the calls of some macros of C, C++ or Objective-C define.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct DefiningMacro {
    written: Written,
    rule: MacroRule,
}

impl DefiningMacro {
    /// The settings of the tables that an index has stored.
    pub(crate) fn stored_settings(tables: &[serde_json::Value]) -> crate::Result<Settings> {
        super::converted(tables).map(|macros: Vec<_>| DefiningMacro::settings(&macros))
    }

    pub(crate) fn settings(macros: &[DefiningMacro]) -> Settings {
        Settings::new(macros.iter().map(|it| it.rule.clone()).collect())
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
        Ok(DefiningMacro { rule: MacroRule::new(&written.name, &templates, kind)?, written })
    }
}

impl From<DefiningMacro> for Written {
    fn from(rule: DefiningMacro) -> Written {
        rule.written
    }
}
