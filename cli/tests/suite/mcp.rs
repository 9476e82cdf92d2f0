//! The server, through the official client.

use crate::support::*;
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};
use std::process::Stdio;

#[test]
fn a_client_checks_explains_and_reports() {
    let folder = Folder::with(FAULTY);
    folder.write("broken.rs", "#[stipula::contracts] fn f() -> u8 { true }");
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(converse(&folder));
}

async fn converse(folder: &Folder) {
    let mut server = tokio::process::Command::from(folder.tool("mcp"));
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let client = ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let tools = client.list_all_tools().await.unwrap();
    assert_eq!(tools.iter().map(|tool| &tool.name).collect::<Vec<_>>(), ["check", "explain", "report", "scan"]);

    let call = async |tool: &'static str, arguments: Value, fails: bool, part: &str| {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = client.call_tool(request).await.unwrap();
        let text: String = result.content.iter().map(|block| block.as_text().unwrap().text.as_str()).collect();
        assert_has(&text, part);
        assert_eq!(result.is_error, Some(fails), "{text}");
    };
    call("check", json!({ "file": "unit.rs" }), false, r#""success":true"#).await;
    call("check", json!({ "file": "unit.rs", "strict": true }), false, r#""success":false"#).await;
    call("check", json!({ "file": "broken.rs" }), false, r#""level":"error""#).await;
    call("explain", json!({ "file": "unit.rs", "function": "pick", "smt": true }), false, "(check-sat").await;
    call("report", json!({ "file": "unit.rs" }), false, "#[requires(at < items.len())]").await;
    call("report", json!({ "file": "--html=page.html" }), true, "cannot read `--html=page.html`").await;

    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
}
