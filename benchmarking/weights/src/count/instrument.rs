//! Rewrites a runtime so that it counts its instructions, and reports each host call.
//!
//! It gains a global for the count, an import for the reports, and a wrapper for each other import.

use crate::{Result, executor::REPORT_IMPORT};
use std::convert::Infallible;
use wasm_encoder::{
    CodeSection, ConstExpr, EntityType, Function, FunctionSection, GlobalSection, GlobalType,
    ImportSection, Module, TypeSection,
    ValType::{I32, I64},
    reencode::{self, Reencode, utils},
};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FuncType, FunctionBody, FunctionSectionReader,
    GlobalSectionReader, ImportSectionReader, Operator, Parser, Payload, TypeRef,
    TypeSectionReader, ValType,
};

type Reencoded<T = ()> = std::result::Result<T, reencode::Error<Infallible>>;

/// Returns the counting runtime, and the names of the host functions in the order of its reports.
pub fn instrument(wasm: &[u8]) -> Result<(Vec<u8>, Vec<String>)> {
    let mut rewriter = Rewriter::for_module(wasm)?;
    let mut module = Module::new();
    rewriter.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let names = rewriter.imports.into_iter().map(|import| import.name);
    Ok((module.finish(), names.collect()))
}

struct Import {
    name: String,
    type_index: u32,
}

/// What the original module has. Each addition comes after the last of its kind.
#[derive(Default)]
struct Rewriter {
    types: Vec<FuncType>,
    imports: Vec<Import>,
    functions: u32,
    globals: u32,
}

impl Rewriter {
    fn for_module(wasm: &[u8]) -> Result<Self> {
        let mut rewriter = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(types) => {
                    for function_type in types.into_iter_err_on_gc_types() {
                        rewriter.types.push(function_type?);
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports {
                        let import = import?;
                        if let TypeRef::Func(type_index) = import.ty {
                            rewriter.imports.push(Import { name: import.name.into(), type_index });
                        }
                    }
                }
                Payload::FunctionSection(functions) => rewriter.functions = functions.count(),
                Payload::GlobalSection(globals) => rewriter.globals = globals.count(),
                _ => {}
            }
        }
        let has_type = |import: &Import| (import.type_index as usize) < rewriter.types.len();
        let is_runtime = rewriter.globals > 0 && !rewriter.imports.is_empty();
        if !is_runtime || !rewriter.imports.iter().all(has_type) {
            return Err("this Wasm module is not a runtime".into());
        }
        Ok(rewriter)
    }

    fn counter_global(&self) -> u32 {
        self.globals
    }

    fn report_function(&self) -> u32 {
        self.imports.len() as u32
    }

    /// Reports a call of the import with that `index`, and then makes it.
    fn wrapper(&self, index: u32, import: &Import) -> Function {
        let parameters = self.types[import.type_index as usize].params();
        let mut function = Function::new([]);
        let mut code = function.instructions();
        code.i32_const(index as i32).i64_const(0);
        for (parameter, _) in (0..).zip(parameters).filter(|(_, it)| **it == ValType::I64) {
            // Bytes are passed as a pointer in the low half and a length in the high half.
            code.local_get(parameter).i64_const(32).i64_shr_u().i64_add();
        }
        code.global_get(self.counter_global()).call(self.report_function());
        for parameter in 0..parameters.len() as u32 {
            code.local_get(parameter);
        }
        code.call(index).end();
        function
    }
}

/// Whether the next instruction can run more or less often than this one, or after others.
fn ends_basic_block(operator: &Operator<'_>) -> bool {
    use Operator::*;
    matches!(
        operator,
        Loop { .. }
            | If { .. }
            | Else
            | End
            | Br { .. }
            | BrIf { .. }
            | BrTable { .. }
            | Return
            | Call { .. }
            | CallIndirect { .. }
    )
}

impl Reencode for Rewriter {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Reencoded<u32> {
        let first_wrapper = self.report_function() + 1 + self.functions;
        let is_import = index < self.report_function();
        Ok(if is_import { first_wrapper + index } else { index + 1 })
    }

    fn parse_type_section(
        &mut self,
        types: &mut TypeSection,
        section: TypeSectionReader<'_>,
    ) -> Reencoded {
        utils::parse_type_section(self, types, section)?;
        types.ty().function([I32, I64, I64], []);
        Ok(())
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: ImportSectionReader<'_>,
    ) -> Reencoded {
        utils::parse_import_section(self, imports, section)?;
        imports.import("env", REPORT_IMPORT, EntityType::Function(self.types.len() as u32));
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Reencoded {
        utils::parse_function_section(self, functions, section)?;
        for import in &self.imports {
            functions.function(import.type_index);
        }
        Ok(())
    }

    fn parse_global_section(
        &mut self,
        globals: &mut GlobalSection,
        section: GlobalSectionReader<'_>,
    ) -> Reencoded {
        utils::parse_global_section(self, globals, section)?;
        let counter = GlobalType { val_type: I64, mutable: true, shared: false };
        globals.global(counter, &ConstExpr::i64_const(0));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Reencoded {
        utils::parse_code_section(self, code, section)?;
        for (index, import) in (0..).zip(&self.imports) {
            code.function(&self.wrapper(index, import));
        }
        Ok(())
    }

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody<'_>) -> Reencoded {
        let counter = self.counter_global();
        let mut function = self.new_function_with_parsed_locals(&body)?;
        let mut uncounted = 0;
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            // These only mark a place, and become no machine code.
            let is_label =
                matches!(operator, Operator::Block { .. } | Operator::Loop { .. } | Operator::End);
            uncounted += i64::from(!is_label);
            if ends_basic_block(&operator) && uncounted > 0 {
                let mut code = function.instructions();
                code.global_get(counter).i64_const(uncounted).i64_add().global_set(counter);
                uncounted = 0;
            }
            function.instruction(&self.instruction(operator)?);
        }
        code.function(&function);
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        module: &mut Module,
        section: CustomSectionReader<'_>,
    ) -> Reencoded {
        // The names are by function index, which has changed.
        if section.name() == "name" {
            return Ok(());
        }
        utils::parse_custom_section(self, module, section)
    }
}
