//! The build script. It gives the Windows program its manifest.

fn main() {
    const MANIFEST: &str = "src/system/windows.manifest";
    println!("cargo:rerun-if-changed={MANIFEST}");
    #[cfg(feature = "window")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        embed_manifest::embed_manifest_file(MANIFEST).expect("the manifest can be embedded");
    }
}
