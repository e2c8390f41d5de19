mod relations;
mod scopes;
mod types;
