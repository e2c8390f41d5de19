"""Regexes for the comments and strings of each language. They need `re.DOTALL`."""

SLASH_COMMENT = r"//[^\n]*|/\*.*?\*/"
STRING = r'"(?:\\.|[^"\\\n])*"' r"|'(?:\\.|[^'\\\n])*'"

C_LIKE = rf"{SLASH_COMMENT}|{STRING}"
WITH_BACKTICKS = rf"{C_LIKE}|`[^`]*`"
PYTHON = rf"#[^\n]*|\"\"\".*?\"\"\"|'{{3}}.*?'{{3}}|{STRING}"
RUST = SLASH_COMMENT + r'|r#".*?"#|"(?:\\.|[^"\\])*"' + r"|'(?:\\.|[^\\])'|'\w+"
