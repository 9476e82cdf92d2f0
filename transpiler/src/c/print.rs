//! Items and statements as text.

use super::layout::{Line, POSTFIX, WIDTH, declarator};
use super::{Declaration, Expr, ForHead, Function, Item, Member, Shape, Stmt, Type, text};
use crate::names::Names;
use std::ops::Range;

const INDENT: usize = 4;

/// The text of a file called `name`, and the bytes that each function's definition takes in it.
pub fn file(name: &str, items: Vec<Item>, names: &Names, misra: bool) -> (String, Vec<(String, Range<usize>)>) {
    let mut out = String::new();
    let mut definitions = Vec::new();
    let mut counted = (0, 0);
    for mut item in items {
        if let (Item::Function(function), true) = (&mut item, misra) {
            super::misra::respell(function);
        }
        let locals = match &mut item {
            Item::Function(function) | Item::Versioned(_, function) => names.locals(function),
            _ => Vec::new(),
        };
        let start = out.len();
        let mut printer =
            Printer { out: &mut out, indent: 0, locals: &locals, has_directives: false, always_braces: misra };
        printer.item(&item);
        if printer.has_directives {
            // What follows the function is C again.
            counted = (out.len(), counted.1 + out[counted.0..].matches('\n').count());
            out.push_str(&format!("#line {} {}\n", counted.1 + 2, text::string(name.as_bytes())));
        }
        if let Item::Function(Function { name, body: Some(_), .. }) | Item::Versioned(_, Function { name, .. }) = item {
            definitions.push((name, start..out.len()));
        }
    }
    out.truncate(out.trim_end().len());
    (out + "\n", definitions)
}

/// An expression that names no local variable, on one line.
pub fn expression(expr: &Expr) -> String {
    Line::new(&[]).expr(expr).flat().to_owned()
}

struct Printer<'a> {
    out: &'a mut String,
    indent: usize,
    locals: &'a [String],
    has_directives: bool,
    always_braces: bool,
}

impl<'a> Printer<'a> {
    fn start(&self, text: &str) -> Line<'a> {
        let mut line = Line::new(self.locals);
        line.text(text);
        line
    }

    fn write(&mut self, line: &Line) {
        line.write(self.out, self.indent, self.indent + 2 * INDENT);
    }

    fn line(&mut self, text: &str) {
        self.write(&self.start(text));
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += INDENT;
        print(self);
        self.indent -= INDENT;
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Comment(lines) => self.comment(lines),
            Item::Line(text) => self.line(text),
            Item::Blank if self.out.ends_with("\n\n") => {}
            Item::Blank => self.out.push('\n'),
            Item::Define(name, value) => {
                self.line(self.start(&format!("#define {name} ")).at_least(value, POSTFIX).flat());
            }
            Item::Macro(call) => self.line(&expression(call)),
            Item::Typedef(name, shape @ Shape::Plain(_)) => self.shape("typedef ", "", shape, name),
            Item::Typedef(name, shape) => self.shape("typedef ", &format!("{name} "), shape, name),
            Item::Enum(constants) => self.enumeration(constants),
            Item::Global { specifiers, name, ty, value } => {
                self.initialized(self.start(&format!("{specifiers}{}", declarator(ty, name))), value.as_ref());
            }
            Item::Function(function) => self.function(function),
            Item::Versioned(head, function) => self.versioned(head, function),
        }
    }

    /// A definition whose head is a macro of `stipula_tune.h`.
    fn versioned(&mut self, head: &str, function: &Function) {
        let Function { result, name, params, .. } = function;
        let mut line = self.start(&match declarator(result, "") {
            void if void == "void" => format!("{head}_VOID({name},"),
            result => format!("{head}({result}, {name},"),
        });
        let declared: Vec<String> = params.iter().map(|(local, ty)| self.declared(*local, ty)).collect();
        let passed: Vec<String> = params.iter().map(|(local, _)| self.locals[local.0].clone()).collect();
        for (list, end) in [(declared, "),"), (passed, "))")] {
            for (index, part) in list.iter().enumerate() {
                line.then_break(if index == 0 { "" } else { "," }).text(if index == 0 { "(" } else { "" }).text(part);
            }
            line.text(end);
        }
        self.definition(&mut line, function.body.as_deref().unwrap_or_default());
    }

    fn comment(&mut self, lines: &[String]) {
        let lines: Vec<String> = lines.iter().flat_map(|line| line.split('\n')).map(text::comment_line).collect();
        match &lines[..] {
            [] => {}
            [line] => self.line(&format!("/* {line} */")),
            _ => {
                self.line("/*");
                lines.iter().for_each(|line| self.line(format!(" * {line}").trim_end()));
                self.line(" */");
            }
        }
    }

    fn shape(&mut self, before: &str, tag: &str, shape: &Shape, name: &str) {
        let (keyword, members) = match shape {
            Shape::Plain(ty) => return self.line(&format!("{before}{};", declarator(ty, name))),
            Shape::Aligned(bytes, inner) => return self.shape(&format!("STP_ALIGNED({bytes}) "), tag, inner, name),
            Shape::Struct(members) => ("struct", members),
            Shape::Union(members) => ("union", members),
        };
        self.line(&format!("{before}{keyword} {tag}{{"));
        self.indented(|printer| {
            for Member { docs, name, shape } in members {
                printer.comment(docs);
                printer.shape("", "", shape, name);
            }
        });
        self.line(&format!("}} {name};"));
    }

    fn enumeration(&mut self, constants: &[(Vec<String>, String, Expr)]) {
        self.line("enum {");
        self.indented(|printer| {
            for (index, (docs, name, value)) in constants.iter().enumerate() {
                printer.comment(docs);
                let comma = if index + 1 < constants.len() { "," } else { "" };
                printer.line(&format!("{name} = {}{comma}", expression(value)));
            }
        });
        self.line("};");
    }

    fn function(&mut self, function: &Function) {
        // A result such as a pointer to an array has text on both sides of the parameters.
        let around = declarator(&function.result, "@");
        let (before, after) = around.split_once('@').unwrap_or((&around, ""));
        let mut head = self.start(&format!("{}{before}{}(", function.specifiers, function.name));
        for (index, (local, ty)) in function.params.iter().enumerate() {
            if index > 0 {
                head.then_break(",");
            }
            head.text(&declarator(ty, &self.locals[local.0]));
        }
        head.text(if function.params.is_empty() { "void)" } else { ")" }).text(after);
        if let Some(symbol) = &function.symbol {
            head.text(&format!(" STP_SYMBOL({}, {})", function.name, text::string(symbol.as_bytes())));
        }
        match function.body.as_deref() {
            None => self.write(head.text(";")),
            Some(body) => self.definition(&mut head, body),
        }
    }

    fn definition(&mut self, head: &mut Line, body: &[Stmt]) {
        if let [directive @ Stmt::Line(..), rest @ ..] = body {
            self.stmt(directive);
            return self.braced(head, rest);
        }
        self.braced(head, body);
    }

    /// Ends a declaration. A long list stands on lines of its own.
    fn initialized(&mut self, mut head: Line, value: Option<&Expr>) {
        let Some(value) = value else { return self.write(head.text(";")) };
        let width = self.indent + head.flat().len() + self.start(" = ;").expr(value).flat().len();
        let (Expr::Braces(items), true) = (value, width > WIDTH) else {
            return self.write(head.text(" = ").expr(value).text(";"));
        };
        self.write(head.text(" = {"));
        let items: Vec<_> = items.iter().map(|(member, item)| (member.as_deref(), item)).collect();
        let is_simple = |(member, item): &(Option<&str>, &Expr)| member.is_none() && !matches!(item, Expr::Braces(_));
        for row in items.chunk_by(|a, b| is_simple(a) && is_simple(b)) {
            let indent = self.indent + INDENT;
            let hanging = if row.len() == 1 { indent + INDENT } else { indent };
            self.start("").list(row.iter().copied()).text(",").write(self.out, indent, hanging);
        }
        self.line("};");
    }

    fn braced(&mut self, head: &mut Line, body: &[Stmt]) {
        self.write(head.text(" {"));
        self.block(body);
        self.line("}");
    }

    fn block(&mut self, block: &[Stmt]) {
        self.indented(|printer| block.iter().for_each(|stmt| printer.stmt(stmt)));
    }

    fn declared(&self, local: super::LocalId, ty: &Type) -> String {
        declarator(ty, &self.locals[local.0])
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Declare(Declaration { local, ty, value, cleanup }) => {
                let attribute = cleanup.as_ref().map(|drop| format!("STP_OWNED({drop}) ")).unwrap_or_default();
                self.initialized(self.start(&(attribute + &self.declared(*local, ty))), value.as_ref());
            }
            Stmt::Comment(text) => self.comment(&[text.to_string()]),
            Stmt::Pragma(name) => self.line(name),
            Stmt::If(condition, then, otherwise) => self.branches(condition, then, otherwise),
            Stmt::While(None, body) => self.braced(&mut self.start("for (;;)"), body),
            Stmt::While(Some(condition), body) => self.braced(self.start("while (").expr(condition).text(")"), body),
            Stmt::For(head, body) => self.braced(&mut self.for_head(head), body),
            Stmt::Switch(value, arms) => self.switch(value, arms),
            Stmt::Block(body) => {
                self.line("{");
                self.block(body);
                self.line("}");
            }
            // In C99 a label must stand before a statement, which a declaration is not.
            Stmt::Label(name) => self.start(&format!("{name}:;")).write(self.out, self.indent - INDENT, 0),
            Stmt::Line(line, file) => {
                self.has_directives = true;
                self.out.push_str(&format!("#line {line} {}\n", text::string(file.as_bytes())));
            }
            _ => self.write(simple(&mut self.start(""), stmt)),
        }
    }

    fn for_head(&self, head: &ForHead) -> Line<'a> {
        let mut line = self.start(&format!("for ({} =", self.declared(head.counter.local, &head.counter.ty)));
        for (part, end) in [(&head.counter.value, ";"), (&head.condition, ";"), (&head.step, ")")] {
            if let Some(part) = part {
                line.then_break("").expr(part);
            }
            line.text(end);
        }
        line
    }

    fn branches(&mut self, condition: &Expr, then: &[Stmt], mut otherwise: &[Stmt]) {
        let head = |printer: &Self| {
            let mut head = printer.start("if (");
            head.expr(condition).text(")");
            head
        };
        if let ([jump], []) = (then, otherwise)
            && jump.is_jump()
            && !self.always_braces
        {
            let mut line = head(self);
            if self.indent + simple(line.text(" "), jump).flat().len() <= WIDTH {
                return self.write(&line);
            }
        }
        self.write(head(self).text(" {"));
        self.block(then);
        while let [directives @ .., Stmt::If(condition, then, rest)] = otherwise
            && directives.iter().all(|stmt| matches!(stmt, Stmt::Line(..)))
        {
            self.block(directives);
            self.write(self.start("} else if (").expr(condition).text(") {"));
            self.block(then);
            otherwise = rest;
        }
        if !otherwise.is_empty() {
            self.line("} else {");
            self.block(otherwise);
        }
        self.line("}");
    }

    fn switch(&mut self, value: &Expr, arms: &[(Vec<Expr>, Vec<Stmt>)]) {
        self.write(self.start("switch (").expr(value).text(") {"));
        for (labels, body) in arms {
            let mut labels: Vec<String> = labels.iter().map(|label| format!("case {}:", expression(label))).collect();
            let last = labels.pop().unwrap_or_else(|| "default:".into());
            labels.iter().for_each(|label| self.line(label));
            if body.iter().any(|stmt| matches!(stmt, Stmt::Declare(_))) {
                self.braced(&mut self.start(&last), body);
            } else {
                self.line(&last);
                self.block(body);
            }
        }
        self.line("}");
    }
}

/// Appends a statement that has no block.
fn simple<'l, 'a>(line: &'l mut Line<'a>, stmt: &Stmt) -> &'l mut Line<'a> {
    match stmt {
        Stmt::Expr(expr) => line.expr(expr),
        Stmt::Return(Some(value)) => line.text("return ").expr(value),
        Stmt::Return(None) => line.text("return"),
        Stmt::Goto(label) => line.text("goto ").text(label),
        Stmt::Continue => line.text("continue"),
        Stmt::Break => line.text("break"),
        _ => unreachable!("the printer lays out the other statements"),
    }
    .text(";")
}
