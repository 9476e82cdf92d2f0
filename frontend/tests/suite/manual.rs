//! The manual keeps up with the library table.

#[test]
fn every_library_method_is_listed() {
    let page = include_str!("../../../docs/language.md");
    let listed: Vec<&str> = page.split(['`', '\n']).collect();
    let covers = |entry: &str, name: &str| match entry.strip_suffix('*') {
        Some(prefix) => !prefix.is_empty() && name.starts_with(prefix),
        None => entry == name,
    };
    let names = stipula_frontend::library::all().map(|method| method.name);
    let missing: Vec<&str> = names.filter(|name| !listed.iter().any(|entry| covers(entry, name))).collect();
    assert_eq!(missing, [""; 0]);
}
