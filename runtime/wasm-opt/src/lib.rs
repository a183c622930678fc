//! Takes the place of the `wasm-opt` crate, whose C++ is a fifth of a cold build.
//!
//! The SDK's Wasm builder optimises nothing with it. It has the blob written again without padding,
//! DWARF or sign extension. The `wasm32v1-none` target emits no sign extension, so the rest is done
//! here. Only what the builder calls exists: if it ever asks for more, it will not compile.

use parity_wasm::elements::{Error, Section};
use std::path::Path;

/// A change to a module.
#[derive(PartialEq)]
pub enum Pass {
    /// Drops the `.debug_*` sections.
    StripDwarf,
    /// Changes nothing: the parser rejects a module that has these instructions.
    SignextLowering,
}

/// The passes to run.
pub struct OptimizationOptions {
    passes: Vec<Pass>,
    keeps_names: bool,
}

impl OptimizationOptions {
    /// No passes.
    pub fn new_opt_level_0() -> Self {
        Self { passes: Vec::new(), keeps_names: false }
    }

    /// The parser knows no other features.
    pub fn mvp_features_only(&mut self) -> &mut Self {
        self
    }

    /// Whether functions keep their names, which a trap's backtrace shows.
    pub fn debug_info(&mut self, keeps_names: bool) -> &mut Self {
        self.keeps_names = keeps_names;
        self
    }

    /// Adds a pass.
    pub fn add_pass(&mut self, pass: Pass) -> &mut Self {
        self.passes.push(pass);
        self
    }

    /// Writes the module in `input` to `output`, with every number in its shortest form.
    pub fn run(&self, input: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<(), Error> {
        let mut module = parity_wasm::deserialize_file(input)?;
        module.sections_mut().retain(|section| self.keeps(section));
        parity_wasm::serialize_to_file(output, module)
    }

    fn keeps(&self, section: &Section) -> bool {
        let Section::Custom(custom) = section else { return true };
        match custom.name() {
            "name" => self.keeps_names,
            name if name.starts_with(".debug_") => !self.passes.contains(&Pass::StripDwarf),
            _ => true,
        }
    }
}
