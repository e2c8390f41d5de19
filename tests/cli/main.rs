//! Drives the real program, as a user or a script would.

#![cfg(test)]

mod faults;
mod indexing;
mod output;
mod queries;
mod sandbox;
