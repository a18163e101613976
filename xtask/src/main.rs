mod codegen;
fn root() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
fn main() -> anyhow::Result<()> {
    codegen::run()
}
