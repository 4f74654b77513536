//! Cranelift, set up for this host, and the memory of the code that it has made.

use std::collections::BTreeMap;

use boyi_search::Coded;
use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::calls::MOST_INLINED;
use super::{Assembler, Held, OpenCall, Translator};
use crate::code::{Op, RoutineId};
use crate::machine::jit::{Compiled, MachineCode, MachineFunction};
use crate::machine::{Machine, WINDOW};

/// Cranelift's module. The option is `None` only during `drop`.
pub(in crate::machine::jit) struct CodeModule(Option<JITModule>);

impl CodeModule {
    /// `None` if Cranelift does not support this host.
    fn new(verifies: bool) -> Option<Self> {
        if !cfg!(all(target_endian = "little", target_pointer_width = "64")) {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if verifies { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        Some(Self(Some(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))))
    }
}

impl Drop for CodeModule {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: only the machine that owns this compiler runs its code, and that machine is
            // being dropped.
            unsafe { module.free_memory() };
        }
    }
}

impl Machine {
    /// Compiles `routine`. `None` if Cranelift does not support the host, or if the host refuses to
    /// make memory executable.
    pub(in crate::machine::jit) fn translate(
        &mut self,
        routine: RoutineId,
        coded: Option<Coded>,
    ) -> Option<Compiled> {
        if self.jit.compiler.is_none() {
            self.jit.compiler =
                Some(Box::new(CodeModule::new(self.jit.policy == MachineCode::AtOnce)?));
        }
        let module = self.jit.compiler.as_mut()?.0.as_mut()?;
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        let signature = &mut context.func.signature;
        signature.params.extend([types::I64, types::I32].map(AbiParam::new));
        signature.returns.push(AbiParam::new(types::I64));
        let id = module.declare_anonymous_function(signature).ok()?;

        let ops = &self.code.ops[self.code.span(routine)];
        let translator = Translator {
            asm: Assembler::new(FunctionBuilder::new(&mut context.func, &mut scratch)),
            code: &self.code,
            profiles: &self.profiles,
            coded,
            inlined: &mut self.jit.inlined,
            inlining_left: MOST_INLINED,
            has_perks: ops.iter().any(|op| matches!(op, Op::EmitGain(_) | Op::EmitAgain)),
            call: OpenCall::default(),
            pc: 0,
            held: [Held::default(); WINDOW],
            variables: BTreeMap::new(),
            bookmarks: BTreeMap::new(),
            long_path: None,
            ways: Vec::new(),
        };
        let (Assembler { mut builder, .. }, entries) = translator.function(routine);
        builder.seal_all_blocks();
        builder.finalize(module.target_config());

        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        let start = module.get_finalized_function(id);
        // SAFETY: the function was declared with this signature, in the host's C convention.
        let function = unsafe { std::mem::transmute::<*const u8, MachineFunction>(start) };
        Some(Compiled { function, entries })
    }
}
