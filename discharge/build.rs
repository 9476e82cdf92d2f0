fn main() -> std::io::Result<()> {
    stipula_ir::export_source_hash()
}
