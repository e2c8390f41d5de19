//! Example queries. They are made from a definition in the index, so that they find something.

use fathom_engine::{Field, LineOptions, Query, SearchOptions, Snapshot};
use fathom_text::IndexPath;

use super::links::term;
use super::wording::When;

/// Names that start with these tend to be functions that read well in an example.
const PROMISING_STARTS: [&str; 12] =
    ["parse", "load", "create", "read", "get", "s", "c", "p", "m", "r", "a", "f"];

pub(super) struct Example {
    pub(super) query: String,
    pub(super) meaning: &'static str,
}

/// A heading and its examples.
pub(super) type Topic = (&'static str, Vec<Example>);

/// A definition and where it stands.
pub(super) struct Sample {
    /// At least six ASCII characters.
    name: String,
    kind: &'static str,
    /// The name and the mark that follows it, if one does.
    phrase: String,
    path: String,
    language: &'static str,
    project: String,
}

impl Sample {
    pub(super) fn from_index(snapshot: &Snapshot, options: &SearchOptions) -> Sample {
        let names = PROMISING_STARTS
            .iter()
            .flat_map(|start| snapshot.complete(Field::Defs, start, None, 8).unwrap_or_default());
        let mut names = names.map(|completion| completion.text).filter(|name| {
            name.len() >= 6 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        });
        names.find_map(|name| Sample::of(name, snapshot, options)).unwrap_or_else(|| Sample {
            name: "load_file".to_owned(),
            kind: "function",
            phrase: "load_file(".to_owned(),
            path: "src/io.c".to_owned(),
            language: "c",
            project: snapshot.projects().pop().unwrap_or_else(|| "app".to_owned()),
        })
    }

    fn of(name: String, snapshot: &Snapshot, options: &SearchOptions) -> Option<Sample> {
        let query = Query::parse(&format!("defs:{name} kind:function")).ok()?;
        let mut first_line = LineOptions::default();
        first_line.limit = Some(1);
        let hit = snapshot.search(&query, options).ok()?.page(0..1, &first_line).ok()?.pop()?;
        let line = hit.lines.first()?;
        let next = line.text.get(line.ranges.first()?.end..)?.chars().next();
        Some(Sample {
            phrase: name.chars().chain(next.filter(|&mark| mark == '(')).collect(),
            kind: line.kind?,
            name,
            path: hit.file.path,
            language: hit.file.language,
            project: hit.file.project,
        })
    }

    /// The few that the home page offers.
    pub(super) fn starters(&self) -> Vec<Example> {
        let Sample { name, path, .. } = self;
        examples([
            (format!("defs:{name}"), "Where a symbol is defined"),
            (format!("refs:{name}"), "Where code uses it"),
            (format!("{}*", self.start()), "Words that start alike"),
            (format!("\"{}\"", self.phrase), "A phrase, however it is spaced"),
            (format!(r"re:/{}\w+/", self.start()), "A regular expression"),
            (format!("path:{}", term(path.file_name())), "Files by name"),
        ])
    }

    /// All that suit the index, under their headings.
    pub(super) fn topics(&self, snapshot: &Snapshot, options: &SearchOptions) -> Vec<Topic> {
        let topics = [
            ("Words and text", Some(self.words())),
            ("Symbols", Some(self.symbols())),
            ("Files", Some(self.files())),
            ("Combining", Some(self.combinations())),
            ("History", self.history(snapshot)),
            ("Revisions", self.revisions(snapshot, options)),
        ];
        topics.into_iter().filter_map(|(title, examples)| Some((title, examples?))).collect()
    }

    fn words(&self) -> Vec<Example> {
        let (Sample { name, phrase, .. }, start) = (self, self.start());
        let (tail, lower) = (&name[2..], name.to_lowercase());
        examples([
            (name.clone(), "The whole word, in any case"),
            (format!("\"{phrase}\""), "Words and marks in a row, whatever space is between them"),
            (format!("\"{phrase}\"~3"), "The same, with up to three more words or marks between"),
            (format!("{start}*"), "One word by wildcard: * is any run of characters"),
            (format!("{}?{tail}", &name[..1]), "One word by wildcard: ? is any one character"),
            (format!("/{}[a-z0-9_]+/", start.to_lowercase()), "One word by regular expression"),
            (format!("{}~1", &name[..name.len() - 1]), "Words that are at most one edit away"),
            (format!("[{lower} TO {lower}z]"), "Words in an alphabetical range"),
            (format!("text:\"{tail}\""), "Exactly these characters, also inside words"),
            (format!(r"re:/\b{start}\w+/"), "A regular expression over the content"),
            (format!("{name} case:yes"), "Case matters, in the whole query; case:no ignores it"),
            (format!("{name} in:code"), "Only in code; also in:comment and in:string"),
        ])
    }

    fn symbols(&self) -> Vec<Example> {
        let Sample { name, kind, phrase, .. } = self;
        let arguments = if phrase.ends_with('(') { "(...)" } else { " ..." };
        examples([
            (format!("defs:{name}"), "Definitions, in exact case; defs:Type::name is qualified"),
            (format!("refs:{name}"), "The identifier in code, not in comments or strings"),
            (format!("decls:{name} OR defs:{name}"), "Prototypes and forward declarations too"),
            (
                format!("defs:{}* kind:{kind}", self.start()),
                "Definitions of one kind, such as function, class, macro, member or local",
            ),
            (
                format!("pattern:\"{name}{arguments}\""),
                "Code with holes: $_ is one argument, $X the same wherever it recurs, ... anything",
            ),
        ])
    }

    fn files(&self) -> Vec<Example> {
        let Sample { name, path, language, project, .. } = self;
        let last_letter = path.chars().last().filter(char::is_ascii_alphanumeric).unwrap_or('.');
        examples([
            (format!("path:{}", term(path)), "Whole parts of a path in a row, in any case"),
            (format!("{name} path:*{}", self.path_ending()), "A glob on a file's or folder's name"),
            (format!("{name} file:/{last_letter}$/"), "A regular expression over the path"),
            (format!("{name} type:{language}"), "Files of one language"),
            (format!("{name} project:{}", term(project)), "Files of one project"),
        ])
    }

    /// Made from the latest commit of the sample's file; none if it has no history.
    fn history(&self, snapshot: &Snapshot) -> Option<Vec<Example>> {
        let commit = snapshot.log(&self.path, 0..1).ok()?.entries.pop()?.commit;
        let longest_word = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.max_by_key(|word| word.len()).map(str::to_lowercase)
        };
        let (word, author) = (longest_word(commit.summary())?, longest_word(&commit.author)?);
        let year: i32 = commit.time.formatted("%Y").parse().ok()?;
        Some(examples([
            (format!("hist:{word}"), "Commits with the word in their message, author or id"),
            (format!("author:{author}"), "Commits by an author, by name or address"),
            (format!("hist:{word} after:{}-12-01", year - 1), "Only the commits since a day"),
            (format!("hist:{word} before:{}-02-01", year + 1), "Only those before a day"),
            (format!("{} hist:{word}", self.name), "Files with both the word and such a commit"),
        ]))
    }

    /// Made from the newest revision that holds the name; none if no such one is indexed.
    fn revisions(&self, snapshot: &Snapshot, options: &SearchOptions) -> Option<Vec<Example>> {
        let name = &self.name;
        let anywhere = format!("defs:{name} rev:*");
        let matches = snapshot.search(&Query::parse(&anywhere).ok()?, options).ok()?;
        let hits = matches.files(0..2).ok()?;
        let revision = hits.into_iter().find_map(|mut hit| hit.revisions.pop())?;
        Some(examples([
            (format!("{name} rev:{}", term(&revision)), "In one indexed branch or tag"),
            (anywhere, "In all that a glob names; each version of a file shows once"),
        ]))
    }

    fn combinations(&self) -> Vec<Example> {
        let name = &self.name;
        examples([
            (format!("{name} AND {}*", self.start()), "Both; a space means the same"),
            (format!("{name} OR TODO"), "Either"),
            (format!("{name} -path:examples"), "Without; also NOT and !"),
            (format!("defs:({name} OR main)"), "A group, in one field"),
            (format!("line:({name} -return)"), "A group that one line has to satisfy"),
            (format!("{name}^3 OR TODO"), "One term weighs more in the order"),
        ])
    }

    fn start(&self) -> &str {
        &self.name[..self.name.len() - 2]
    }

    fn path_ending(&self) -> String {
        let extension = self.path.extension();
        let is_plain = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
        if is_plain { format!(".{extension}") } else { String::new() }
    }
}

fn examples<const N: usize>(pairs: [(String, &'static str); N]) -> Vec<Example> {
    pairs.into_iter().map(|(query, meaning)| Example { query, meaning }).collect()
}
