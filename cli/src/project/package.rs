//! The units of Cargo's packages. `cargo check` expands the macros, which announce them, and has rustc check the types
//! and borrows of the whole package.

use super::build::{self, Invocation};
use super::{Project, Unit, slashed};
use crate::args::Packages;
use crate::message::Message;
use crate::sources::{Place, SourceFile, Sources};
use crate::target::Target;
use crate::{rustc, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use stipula_driver::Environment;
use stipula_driver::announce::{self, Announcement};
use stipula_driver::frontend::names::joined;
use stipula_driver::frontend::{Import, Input};
use stipula_driver::{parcel, syntax};
use stipula_ir::cfg_value;

pub struct Workspace<'a> {
    options: &'a Packages,
    metadata: Metadata,
}

impl<'a> Workspace<'a> {
    pub fn find(options: &'a Packages) -> Result<Workspace<'a>> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &options.manifest_path {
            command.manifest_path(path);
        }
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!(
                    "{}\nName a source file, or run this in a package.",
                    stderr.trim().trim_start_matches("error: ")
                )
            }
            other => anyhow!(other),
        })?;
        Ok(Workspace { options, metadata })
    }

    pub fn target_folder(&self) -> PathBuf {
        self.metadata.target_directory.clone().into()
    }

    /// Where Cargo keeps what is not for users. It is the target folder, unless `build.build-dir` is set.
    pub fn build_folder(&self) -> PathBuf {
        self.metadata.build_directory.clone().map_or_else(|| self.target_folder(), PathBuf::from)
    }

    pub fn manifest(&self) -> PathBuf {
        self.metadata.workspace_root.join("Cargo.toml").into()
    }

    /// How rustc is called for each crate of the packages that were asked for, which may be dependencies.
    pub fn crates(&self, target: &Target, chatty: bool) -> Result<Vec<Invocation>> {
        let all = self.recorded(self.command("check", target), chatty)?.into_iter();
        let wanted: Vec<String> = match self.options.package.as_slice() {
            [] => self.selected()?.iter().map(|own| format!("{}@{}", own.name, own.version)).collect(),
            named => named.to_vec(),
        };
        let is_wanted = |own: &Invocation| {
            let whole = format!("{}@{}", own.variable("CARGO_PKG_NAME"), own.variable("CARGO_PKG_VERSION"));
            wanted.iter().any(|spec| {
                whole.strip_prefix(spec).is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '.']))
            })
        };
        let mut found: Vec<Invocation> = all.filter(|own| !own.has_code() && is_wanted(own)).collect();
        ensure!(!found.is_empty(), "Cargo has checked no crate of {}", wanted.join(", "));
        found.sort_by_cached_key(|own| {
            (own.variable("CARGO_PKG_NAME").to_owned(), !own.is_library(), own.variable("CARGO_CRATE_NAME").to_owned())
        });
        Ok(found)
    }

    /// Compiles a library that has been checked, with every check on.
    pub fn build(&self, checked: &Invocation, target: &Target) -> Result<Invocation> {
        let mut cargo = self.command("build", target);
        cargo.args((!self.options.lib).then_some("--lib"));
        let settings = ["overflow-checks=true", "debug-assertions=true", "debug=false", "panic='unwind'"];
        cargo.args(settings.map(|setting| format!("--config=profile.dev.{setting}")));
        self.recorded(cargo, false)?.into_iter().find(|own| own.is_like(checked)).context("Cargo has not built it")
    }

    fn recorded(&self, mut cargo: Command, chatty: bool) -> Result<Vec<Invocation>> {
        // Cargo would not call the wrapper for what is fresh from another build.
        let folder = self.build_folder().join("stipula/scan");
        cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
        build::record(&mut cargo)?;
        let output = CargoOutput::of(cargo, chatty)?;
        let errors: String = output.errors.iter().filter_map(|error| error.rendered.as_deref()).collect();
        ensure!(output.success, "Cargo failed:\n{errors}{}", output.remarks.trim_end());
        Ok(output.artifacts.iter().filter_map(|path| Invocation::of(path)).collect())
    }

    /// `chatty` shows what Cargo is doing.
    pub fn load(&self, target: &Target, chatty: bool) -> Result<Project> {
        let packages = self.selected()?;
        let names: Vec<&str> = packages.iter().map(|package| package.name.as_str()).collect();
        let mut project = Project { name: names.join(", "), origin: self.manifest(), ..Project::default() };
        let output = CargoOutput::of(self.command("check", target), chatty)?;
        if output.success {
            project.packages = packages.iter().filter_map(|it| Some(it.manifest_path.parent()?.into())).collect();
            let mut announced = announcements(&output.announced)?;
            announced.iter_mut().for_each(|it| target.correct(&mut it.unit.cfg));
            // Of a crate that is also a build dependency, the target's units come first, and so are kept.
            let is_for_host = |it: &Announcement| {
                ["target_arch", "target_os"]
                    .iter()
                    .any(|name| cfg_value(&it.unit.cfg, name) != cfg_value(&target.cfg, name))
            };
            announced.sort_by_key(|it| (is_for_host(it), it.unit.hash.clone()));
            self.add_units(&mut project, &announced)?;
        } else {
            ensure!(!output.errors.is_empty(), "Cargo failed:\n{}", output.remarks.trim_end());
            self.add_errors(&mut project, &output.errors);
        }
        Ok(project)
    }

    /// Whether no package that was asked for is a mere dependency.
    pub fn has_all_selected(&self) -> bool {
        self.selected().is_ok()
    }

    /// Adds the text of a scanned crate's files, and gives their names in reports.
    pub fn read_files(&self, files: &[stipula_scan::File], sources: &mut Sources) -> Vec<String> {
        let read = |file: &stipula_scan::File| {
            let shown = joined(&self.report_name(&file.folder), &file.name);
            sources.extend(SourceFile::read(&file.folder.join(&file.name)).map(|source| (shown.clone(), source)));
            shown
        };
        files.iter().map(read).collect()
    }

    fn selected(&self) -> Result<Vec<&Package>> {
        let members = self.metadata.workspace_packages();
        let named = |name: &String| {
            let found = members.iter().copied().find(|package| package.name.as_str() == name);
            found.with_context(|| format!("the workspace has no package `{name}`"))
        };
        match self.options {
            Packages { workspace: true, .. } => Ok(members),
            Packages { package, .. } if package.is_empty() => Ok(self.metadata.workspace_default_packages()),
            Packages { package, .. } => package.iter().map(named).collect(),
        }
    }

    fn command(&self, verb: &str, target: &Target) -> Command {
        let mut cargo = cargo();
        cargo.args([verb, "--message-format=json"]);
        cargo.args(target.for_cargo().map(|triple| format!("--target={triple}")));
        cargo.args(self.options.words());
        // The proofs are made here afterwards. What the macro writes without them must not replace a build's files.
        let out = Some(self.target_folder().join("stipula/unproven"));
        for (name, value) in (Environment { prove: Some(false), out, ..Environment::default() }).variables() {
            match value {
                Some(value) => cargo.env(name, value),
                None => cargo.env_remove(name),
            };
        }
        // Announcements hold absolute paths. With this value, a workspace that has moved is checked again.
        cargo.env(announce::VARIABLE, &self.metadata.workspace_root);
        cargo
    }

    fn add_errors(&self, project: &mut Project, errors: &[Diagnostic]) {
        for error in errors {
            let message = rustc::message(error, |span: &DiagnosticSpan| {
                // The compiler's own library has no file here, and the macro's code is no help to a user.
                let in_macro = span.expansion.is_some() && Path::new(&span.file_name).is_absolute();
                (!in_macro).then(|| Place {
                    file: span.file_name.clone(),
                    line: span.line_start as u32,
                    column: span.column_start as u32,
                    end_line: span.line_end as u32,
                    end_column: span.column_end as u32,
                })
            });
            let message = from_macro(&message).unwrap_or(message);
            for file in message.labels.iter().map(|label| &label.place.file) {
                if let Ok(source) = SourceFile::read(self.metadata.workspace_root.join(file).as_ref()) {
                    project.sources.insert(file.clone(), source);
                }
            }
            if !project.messages.contains(&message) {
                project.messages.push(message);
            }
        }
    }

    /// Adds the units of the project's packages, and those that they use, in the order of the source.
    fn add_units(&self, project: &mut Project, announced: &[Announcement]) -> Result<()> {
        let with_hash = |hash: &String| announced.iter().map(|it| &it.unit).find(|unit| unit.hash == *hash);
        let uses = announced
            .iter()
            .map(|it| Some((it.unit.hash.as_str(), it.uses.iter().map(with_hash).collect::<Option<_>>()?)));
        let uses: parcel::Uses = uses.collect::<Option<_>>().context("a unit uses another that Cargo did not show")?;
        let (mut units, mut used) = (Vec::new(), BTreeSet::new());
        for Announcement { unit, crates, .. } in announced {
            let (imports, package) = (parcel::imports(unit, &uses), crates.current.folder.clone());
            let dependency = !project.packages.contains(&package);
            if !dependency {
                add_hashes(&imports, &mut used);
            }
            project.folders.insert(unit.hash.clone(), self.report_name(&package));
            units.push(Unit {
                source: Import { imports, ..unit.clone() },
                crates: crates.clone(),
                package: Some(package),
                dependency,
            });
        }
        project.units = units.into_iter().filter(|unit| !unit.dependency || used.contains(&unit.source.hash)).collect();
        // A file that is a module of two crates, or a crate that is also a build dependency, is announced twice.
        let identity = |unit: &Unit| (project.folders[&unit.source.hash].clone(), identity(&unit.source.input));
        project.units.sort_by_cached_key(identity);
        project.units.dedup_by_key(|unit| identity(unit));
        Ok(())
    }

    /// From the workspace's folder, or for a package elsewhere, from the folder that holds it.
    fn report_name(&self, package: &Path) -> String {
        slashed(
            package
                .strip_prefix(&self.metadata.workspace_root)
                .ok()
                .or(package.file_name().map(Path::new))
                .unwrap_or(package),
        )
    }
}

/// One of Stipula's own errors, as it was before the macro had to put all of it into rustc's one text.
fn from_macro(error: &Message) -> Option<Message> {
    let mut lines = error.message.lines();
    let (text, code) = lines.next().filter(|_| error.code == rustc::NO_CODE)?.strip_suffix(']')?.rsplit_once(" [")?;
    let (help, notes): (Vec<_>, Vec<_>) = lines.map(str::trim_start).partition(|line| line.starts_with("help: "));
    Some(Message {
        labels: error.labels.clone(),
        notes: notes.iter().map(|note| note.trim_start_matches("note: ").to_owned()).collect(),
        help: help.first().map(|help| help.trim_start_matches("help: ").to_owned()),
        ..Message::error(code, text)
    })
}

/// The Cargo that started this tool, if one did.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

const GARBLED: &str = "cannot read a unit that the macro announced";

fn announcements(lines: &[String]) -> Result<Vec<Announcement>> {
    let read = |line: &String| {
        let (version, unit) = line.split_once(' ').context(GARBLED)?;
        if version != announce::VERSION {
            bail!(
                "the package uses Stipula {version}, but this tool is {}; install the same version",
                announce::VERSION
            );
        }
        Announcement::parse(unit).context(GARBLED)
    };
    lines.iter().map(read).collect()
}

fn add_hashes(imports: &[Import], hashes: &mut BTreeSet<String>) {
    for import in imports {
        hashes.insert(import.hash.clone());
        add_hashes(&import.imports, hashes);
    }
}

/// A unit's file and position, and its text for those that one macro makes several of.
fn identity(input: &Input) -> (String, Option<(u32, u32)>, String) {
    (
        input.file.clone(),
        input.tokens.first().map(|token| token.pos.start()),
        input.tokens.iter().map(syntax::Token::spelling).collect(),
    )
}

impl Packages {
    /// As Cargo's arguments.
    fn words(&self) -> Vec<std::ffi::OsString> {
        let switches = [
            ("--workspace", self.workspace),
            ("--lib", self.lib),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--locked", self.locked),
            ("--offline", self.offline),
        ];
        let lists =
            [("package", &self.package), ("bin", &self.bin), ("example", &self.example), ("features", &self.features)];
        let switches = switches.into_iter().filter(|(_, on)| *on).map(|(word, _)| word.into());
        let lists =
            lists.into_iter().flat_map(|(name, values)| values.iter().map(move |it| format!("--{name}={it}").into()));
        let manifest = self.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]);
        switches.chain(lists).chain(manifest).collect()
    }
}

#[derive(Default)]
struct CargoOutput {
    success: bool,
    /// Warnings are left out: ours come from the proofs, and the rest are `cargo check`'s to show.
    errors: Vec<Diagnostic>,
    /// The metadata of each crate.
    artifacts: Vec<PathBuf>,
    /// The macro's lines, after their prefix.
    announced: Vec<String>,
    /// The rest of standard error.
    remarks: String,
}

impl CargoOutput {
    fn of(mut cargo: Command, chatty: bool) -> Result<CargoOutput> {
        if chatty && std::io::stderr().is_terminal() {
            cargo.arg("--color=always");
        }
        cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = cargo.spawn().context("cannot run Cargo")?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("Cargo has no output")?;
        let events = std::thread::spawn(|| read_events(stdout));
        let mut output = CargoOutput::default();
        for line in BufReader::new(stderr).split(b'\n') {
            output.read_remark(&String::from_utf8_lossy(&line?), chatty);
        }
        (output.errors, output.artifacts) = events.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        output.success = child.wait()?.success();
        Ok(output)
    }

    fn read_remark(&mut self, line: &str, chatty: bool) {
        if let Some(unit) = line.strip_prefix(announce::PREFIX) {
            return self.announced.push(unit.to_owned());
        }
        let plain = anstream::adapter::strip_str(line).to_string();
        match plain.split_whitespace().next() {
            Some("Compiling" | "Checking" | "Updating" | "Downloading" | "Downloaded" | "Blocking") if chatty => {
                terminal::remark(line)
            }
            _ => self.remarks += &format!("{plain}\n"),
        }
    }
}

fn read_events(stdout: impl Read) -> (Vec<Diagnostic>, Vec<PathBuf>) {
    let (mut errors, mut artifacts) = (Vec::new(), Vec::new());
    for event in cargo_metadata::Message::parse_stream(BufReader::new(stdout)).map_while(Result::ok) {
        match event {
            cargo_metadata::Message::CompilerMessage(own) if own.message.level == DiagnosticLevel::Error => {
                errors.push(own.message)
            }
            cargo_metadata::Message::CompilerArtifact(own) => artifacts
                .extend(own.filenames.into_iter().find(|path| path.extension() == Some("rmeta")).map(PathBuf::from)),
            _ => {}
        }
    }
    (errors, artifacts)
}
