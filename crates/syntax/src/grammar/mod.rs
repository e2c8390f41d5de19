//! Languages that tree-sitter parses.
