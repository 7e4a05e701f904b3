//! Writes a module's JavaScript glue, as `wasm-bindgen --target web MODULE --out-dir FOLDER
//! --out-name NAME` does.
//! That program takes minutes longer to build, and must be installed at exactly the right version.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?;
    bindgen.omit_default_module_path(true).typescript(true);
    Ok(bindgen
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
