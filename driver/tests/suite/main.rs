//! Tests of the passes together, from source text.

mod advice;
mod annotations;
mod beyond;
mod complexity;
mod corpus;
mod environment;
mod evaluator;
mod hardware;
mod lemmas;
mod library;
mod operators;
mod policy;
mod report;
mod size;
mod stored;
mod support;
