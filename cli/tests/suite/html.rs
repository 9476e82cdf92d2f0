//! The page in a real browser. It has no script of its own, so a second page holds it in a frame and looks at it.

use crate::support::*;
use serde_json::{Value, json};

const HOSTILE: &str = r#"#[stipula::contracts]
pub mod hostile {
    /// </code></pre><img src=x><script>document.title = "owned"</script>
    #[ensures(result == "\" onclick=\"x\"><img src=x>")]
    pub fn text(given: &'static str) -> &'static str {
        given
    }
}
"#;

const OBSERVER: &str = r#"<!DOCTYPE html><meta charset="utf-8"><iframe src="report.html" width="1200"></iframe><script>
onload = () => {
  const page = frames[0].document;
  const visible = selector => [...page.querySelectorAll(selector)].filter(element => element.checkVisibility());
  const texts = selector => visible(selector).map(element => element.textContent);
  const look = () => ({
    functions: texts("h2"),
    signs: [...new Set(texts(".line sup"))].sort(),
    refuted: texts(".line .mark.refuted"),
    notes: texts(".note").join("\n"),
    c: texts(".sides .c"),
    source: texts(".line code").join("\n"),
    foreign: page.querySelectorAll("script, img, link, iframe, [src], [onclick]").length,
  });
  const before = look();
  page.querySelector("label").click();
  document.body.textContent = "SEEN" + encodeURIComponent(JSON.stringify([before, look()])) + "SEEN";
};
</script>"#;

/// What is on the page, before and after a click on the filter.
fn observe(folder: &Folder) -> [Value; 2] {
    folder.write("observer.html", OBSERVER);
    let mut browser = folder.command(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--user-data-dir=profile"]);
    // Chromium's sandbox does not start for root, who owns the files that root makes.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path("observer.html").metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let dom = browser.args(["--allow-file-access-from-files", "--dump-dom"]).arg(folder.path("observer.html")).exits(0);
    let seen = dom.stdout.split("SEEN").nth(1).expect("the observer ran");
    serde_json::from_str(&percent_encoding::percent_decode_str(seen).decode_utf8().unwrap()).unwrap()
}

#[test]
fn the_page_marks_obligations_filters_them_and_keeps_text_as_text() {
    let folder = Folder::with(&format!("{PROVABLE}{FAULTY}{HOSTILE}"));
    folder.run("report unit.rs --html report.html", 0);
    let [all, filtered] = observe(&folder);

    let open = ["faults::pick", "faults::same", "hostile::text"];
    assert_eq!(all["functions"], json!(["ring::next", "ring::gray", open[0], open[1], "faults::zeros", open[2]]));
    assert_eq!(filtered["functions"], json!(open));
    let has_sign = |seen: &Value, sign: &str| seen["signs"].as_array().unwrap().contains(&json!(sign));
    assert!(has_sign(&all, "✓") && has_sign(&all, "→") && !has_sign(&filtered, "✓") && has_sign(&filtered, "✗"));
    assert_eq!(all["refuted"].as_array().unwrap()[..2], ["items[at]", "result > x"]);

    for note in ["faults::same(x = 0)", "#[requires(at < items.len())]", "count <= at"] {
        assert_has(all["notes"].as_str().unwrap(), note);
    }
    assert_has(all["c"][0].as_str().unwrap(), "ring_next(");
    assert!(!all["c"][0].as_str().unwrap().contains("ring_gray"));

    assert_has(all["source"].as_str().unwrap(), "</code></pre><img src=x><script>");
    assert_eq!(all["foreign"], 0);
}
