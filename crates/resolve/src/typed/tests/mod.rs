mod relations;
mod scopes;
mod types;
mod uses;
