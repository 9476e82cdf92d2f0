//! `cargo stipula mcp`: the tool's commands for a coding agent.
//!
//! Each call runs this program again. So an agent gets just what a person would, a call that is cancelled stops, and a
//! long session holds on to no memory.

use crate::Passed;
use anyhow::Result;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::Deserialize;
use std::process::Stdio;

const INSTRUCTIONS: &str = "Stipula proves the contracts of Rust functions in `#[stipula::contracts]` modules. After an \
    edit call `check`; call `report` for what is left to prove, and `explain` for why. What is not proven is checked at \
    run time. For any crate, with or without contracts, `scan` tells which functions can panic.";

pub fn run() -> Result<Passed> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(true)
    })
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Job {
    /// A Rust source file that holds units. Without it, a package.
    file: Option<String>,
    /// The package's Cargo.toml. Without it, the package in the server's folder.
    manifest_path: Option<String>,
    /// Use the solver. Without it, only what needs none is proven. Default: true.
    prove: Option<bool>,
    /// The solver's budget for each obligation, in milliseconds. Default: 500.
    prove_budget: Option<u32>,
    /// Make anything unproven an error.
    #[serde(default)]
    strict: bool,
    /// Refuse constructs above this level: scalar, contracts, loop, array or builtin.
    level: Option<String>,
    /// Prove for this target triple's pointer width.
    target: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Explain {
    /// A function's path, or its end: `ring::next`, `next`.
    function: String,
    /// Also give each query, in SMT-LIB.
    #[serde(default)]
    smt: bool,
    #[serde(flatten)]
    job: Job,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Scan {
    /// A package of the workspace, or a dependency. Without it, the current package.
    package: Option<String>,
    /// The package's Cargo.toml. Without it, the package in the server's folder.
    manifest_path: Option<String>,
    /// List every function and every place, and not only the first of each kind.
    #[serde(default)]
    all: bool,
}

impl Job {
    /// The command's arguments. Each value is joined to its flag or follows `--`, so none can be taken for a flag.
    fn words(self, command: &[&str], function: Option<String>) -> Vec<String> {
        let values = [
            ("manifest-path", self.manifest_path),
            ("prove-budget", self.prove_budget.map(|budget| budget.to_string())),
            ("level", self.level),
            ("target", self.target),
        ];
        let mut words: Vec<String> = command.iter().map(|word| word.to_string()).collect();
        words.push(if self.prove == Some(false) { "--no-prove" } else { "--prove" }.into());
        words.extend(self.strict.then(|| "--strict".into()));
        words.extend(values.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?))));
        words.into_iter().chain(["--".into()]).chain(function).chain(self.file).collect()
    }
}

struct Server;

type Call = RequestContext<RoleServer>;

#[tool_router]
impl Server {
    /// Find which functions of any crate can panic, with calls that reproduce each panic. It changes no file of the crate.
    #[tool]
    async fn scan(&self, Parameters(asked): Parameters<Scan>, call: Call) -> CallToolResult {
        let values = [("package", asked.package), ("manifest-path", asked.manifest_path)];
        let flags = values.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
        answer(["scan".into()].into_iter().chain(asked.all.then(|| "--all".into())).chain(flags).collect(), call).await
    }

    /// Check types, borrows and contracts. Gives one line of JSON for each error or warning, then one with the totals.
    #[tool]
    async fn check(&self, Parameters(job): Parameters<Job>, call: Call) -> CallToolResult {
        answer(job.words(&["check", "--message-format=json"], None), call).await
    }

    /// List each obligation of a function with its verdict, what the prover knew there, and the inferred invariants.
    #[tool]
    async fn explain(&self, Parameters(asked): Parameters<Explain>, call: Call) -> CallToolResult {
        let command: &[&str] = if asked.smt { &["explain", "--smt"] } else { &["explain"] };
        answer(asked.job.words(command, Some(asked.function)), call).await
    }

    /// Count the obligations by function, and list those left to prove with reasons, counterexamples and suggestions.
    #[tool]
    async fn report(&self, Parameters(job): Parameters<Job>, call: Call) -> CallToolResult {
        answer(job.words(&["report"], None), call).await
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("stipula", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}

/// Errors in the source are an answer; only a command that could not do its work has failed.
async fn answer(words: Vec<String>, call: Call) -> CallToolResult {
    match call.ct.run_until_cancelled(run_command(words)).await {
        Some(Ok(output)) => {
            let texts = [output.stdout, output.stderr].into_iter().filter(|text| !text.is_empty());
            let content = texts.map(|text| ContentBlock::text(String::from_utf8_lossy(&text))).collect();
            let worked = matches!(output.status.code(), Some(0 | 1));
            if worked { CallToolResult::success(content) } else { CallToolResult::error(content) }
        }
        Some(Err(error)) => CallToolResult::error(vec![ContentBlock::text(format!("cannot run the tool: {error}"))]),
        None => CallToolResult::error(vec![ContentBlock::text("cancelled")]),
    }
}

async fn run_command(words: Vec<String>) -> std::io::Result<std::process::Output> {
    let mut command = tokio::process::Command::new(std::env::current_exe()?);
    command.args(words).env("NO_COLOR", "1").stdin(Stdio::null()).kill_on_drop(true).output().await
}
