//! The table-driven lexer.
