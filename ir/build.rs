#[path = "src/source_hash.rs"]
mod source_hash;

fn main() -> std::io::Result<()> {
    source_hash::export_source_hash()
}
