//! The ways to install Stipula. Each must run the main job away from the checkout.

use crate::support::*;
use std::fs;
use std::path::Path;
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// Has Cargo keep its intermediate files with this workspace's own, so that no other crate is built twice.
fn sharing(mut command: Command) -> Command {
    command.env("CARGO_BUILD_BUILD_DIR", scratch().parent().unwrap());
    command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    command
}

fn cargo(folder: &Folder, arguments: &str) -> Command {
    let mut command = sharing(folder.command(env!("CARGO")));
    command.args(arguments.split_whitespace());
    command
}

/// The working tree, uncommitted changes included.
fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name());
        // In a linked worktree `.git` is a file, and a copy of it would send the commit below to the real branch.
        if name == ".git" {
            continue;
        }
        if path.is_file() {
            fs::copy(path, to.join(name)).unwrap();
        } else if name != "target" && !scratch().starts_with(&path) {
            copy_tree(&path, &to.join(name));
        }
    }
}

/// A repository of the working tree. The same files give the same address and commit, so Cargo's copies stay few.
fn repository(folder: &Folder) -> String {
    let path = scratch().join("repository");
    _ = fs::remove_dir_all(&path);
    copy_tree(checkout(), &path);
    for arguments in ["init -q", "add -A", "commit -q -m all"] {
        let mut git = folder.command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            let fields = [("NAME", "test"), ("EMAIL", "test@example.invalid"), ("DATE", "2020-01-01T00:00:00Z")];
            git.envs(fields.map(|(field, value)| (format!("GIT_{role}_{field}"), value)));
        }
        git.args(["-c", "commit.gpgsign=false"]).args(arguments.split(' ')).current_dir(&path).exits(0);
    }
    format!("file://{}", path.display())
}

/// Runs the new project in `hello` with every obligation proven, and then the C that `tool` makes of it.
fn main_job(folder: &Folder, tool: &Path) {
    folder.write("hello/Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
    let output = cargo(folder, "run --manifest-path hello/Cargo.toml").env("STIPULA_OUT", folder.path("out")).exits(0);
    assert_eq!(output.stdout, "after 5 comes 3\n");
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    assert_eq!(left(&folder.report("out/hello-0.1.0/hello-bin/search/discharge.json")), [""; 0]);

    folder.command(tool).args(["compile", "hello/src/main.rs", "--strict", "-o", "c"]).exits(0);
    let main = "#include \"search.h\"\nint main(void) { return (int)search_next(4, 5); }\n";
    run_c(folder, main);
}

#[test]
fn from_a_git_repository() {
    let folder = Folder::new();
    let url = repository(&folder);
    // Cargo takes the files of a Git checkout never to change, so a shared folder would give it an earlier revision's.
    let mut install = cargo(&folder, "install --debug --locked --root home cargo-stipula --git");
    install.arg(&url).env("CARGO_BUILD_BUILD_DIR", folder.path("build")).exits(0);
    let tool = folder.path("home/bin/cargo-stipula");
    folder.command(&tool).args(["new", "hello"]).exits(0);
    assert_has(&folder.read("hello/Cargo.toml"), &format!("git = \"{url}\", rev = "));
    cargo(&folder, "remove --manifest-path hello/Cargo.toml stipula").exits(0);
    cargo(&folder, "add --manifest-path hello/Cargo.toml stipula --git").arg(&url).exits(0);
    main_job(&folder, &tool);
}

#[test]
fn from_the_packaged_crates() {
    let folder = Folder::new();
    let mut package = cargo(&folder, "package --workspace --no-verify --allow-dirty --manifest-path");
    package.arg(checkout().join("Cargo.toml")).exits(0);

    // The unpacked crates stand in for a registry.
    let mut patches = String::from("[patch.crates-io]\n");
    for file in folder.path("target/package").read_dir().unwrap().map(Result::unwrap) {
        let file_name = file.file_name().into_string().unwrap();
        let Some(name) = file_name.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        folder.command("tar").arg("xf").arg(file.path()).exits(0);
        if folder.read(&format!("{name}-{VERSION}/Cargo.toml")).contains("publish = false") {
            continue;
        }
        for licence in ["MIT", "APACHE"] {
            assert_has(&folder.read(&format!("{name}-{VERSION}/LICENSE-{licence}")), "The Stipula developers");
        }
        if name != "cargo-stipula" {
            patches += &format!("{name}.path = '{name}-{VERSION}'\n");
        }
    }
    folder.write(".cargo/config.toml", &patches);
    let source = format!("cargo-stipula-{VERSION}");
    folder.write(&format!("{source}/Cargo.lock"), fs::read(checkout().join("Cargo.lock")).unwrap());
    cargo(&folder, &format!("build --manifest-path {source}/Cargo.toml")).exits(0);
    let tool = folder.path("target/debug/cargo-stipula");
    // Only the tool needs it, and Cargo warns of a patch that is not used.
    folder.write(".cargo/config.toml", patches.replace("stipula-scan.path", "# stipula-scan.path"));
    folder.command(&tool).args(["new", "hello"]).exits(0);
    assert_has(&folder.read("hello/Cargo.toml"), &format!("stipula = \"={VERSION}\""));
    main_job(&folder, &tool);
}

#[test]
fn new_takes_stipula_from_the_tools_checkout_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("new hello", 0);
    assert_has(&folder.read("hello/Cargo.toml"), "incremental = false");
    let manifest = folder.read("hello/Cargo.toml");
    assert_has(&manifest, &format!("{}\" }}", checkout().file_name().unwrap().display()));
    folder.write("hello/src/main.rs", "mine");
    assert_has(&folder.run("new hello", 2).stderr, "already exists");
    assert_eq!(folder.read("hello/src/main.rs"), "mine");
    assert_has(&folder.run("new other --path nowhere", 2).stderr, "no package in `nowhere`");
    assert!(!folder.path("other").exists());
}
