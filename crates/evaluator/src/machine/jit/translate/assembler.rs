//! Short names for the few instructions of Cranelift that are needed, all on 64-bit words.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use crate::machine::Machine;
use crate::machine::jit::Port;

pub(super) const OUTLET: usize = offset_of!(Port, outlet);

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    Constant(i64),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<i64> for Operand {
    fn from(constant: i64) -> Self {
        Self::Constant(constant)
    }
}

pub(super) struct Assembler<'a> {
    pub(super) builder: FunctionBuilder<'a>,
    /// The function's two arguments.
    pub(super) port: Value,
    pub(super) entry_number: Value,
    /// The addresses of the machine, of its registers and of the heap's array. They are loaded
    /// again after each call: the array may have moved, and Cranelift keeps on the stack what must
    /// outlive a call.
    machine: Variable,
    window: Variable,
    heap_start: Variable,
    /// Whether the present block has yet to be ended by a jump.
    pub(super) is_open: bool,
    /// The variable that counts work. Adding `uncounted` to it gives `Machine::executed`.
    work: Variable,
    /// Work that is known at compile time and not yet added to `work`. Adding it only where paths
    /// branch or join saves instructions.
    pub(super) uncounted: i64,
}

macro_rules! operators {
    ($($name:ident: $instruction:ident,)*) => {$(
        pub(super) fn $name(&mut self, a: impl Into<Operand>, b: impl Into<Operand>) -> Value {
            let (a, b) = (self.value(a), self.value(b));
            self.builder.ins().$instruction(a, b)
        }
    )*};
}

impl<'a> Assembler<'a> {
    pub(super) fn new(mut builder: FunctionBuilder<'a>) -> Self {
        let first = builder.create_block();
        builder.append_block_params_for_function_params(first);
        builder.switch_to_block(first);
        let (port, entry_number) = (builder.block_params(first)[0], builder.block_params(first)[1]);
        let [machine, window, heap_start, work] = [(); 4].map(|()| builder.declare_var(I64));
        let mut asm = Self {
            builder,
            machine,
            window,
            heap_start,
            port,
            entry_number,
            is_open: true,
            work,
            uncounted: 0,
        };
        asm.load_addresses();
        let executed = asm.field(offset_of!(Machine, executed));
        asm.builder.def_var(work, executed);
        asm.count_heap_work();
        asm
    }

    fn load_addresses(&mut self) {
        let machine = self.load_from_port(offset_of!(Port, machine));
        let window = self.load_from_port(offset_of!(Port, window));
        let heap_start = self.load(machine, offset_of!(Machine, heap.words.start));
        self.builder.def_var(self.machine, machine);
        self.builder.def_var(self.window, window);
        self.builder.def_var(self.heap_start, heap_start);
    }

    pub(super) fn machine(&mut self) -> Value {
        self.builder.use_var(self.machine)
    }

    pub(super) fn window(&mut self) -> Value {
        self.builder.use_var(self.window)
    }

    pub(super) fn heap_start(&mut self) -> Value {
        self.builder.use_var(self.heap_start)
    }

    /// The word at `offset` in the machine.
    pub(super) fn field(&mut self, offset: usize) -> Value {
        let machine = self.machine();
        self.load(machine, offset)
    }

    pub(super) fn set_field(&mut self, offset: usize, word: impl Into<Operand>) {
        let machine = self.machine();
        self.store(machine, offset, word);
    }

    /// Like `field`, for a `u32`.
    pub(super) fn half_field(&mut self, offset: usize) -> Value {
        let machine = self.machine();
        self.load_half(machine, offset)
    }

    pub(super) fn set_half_field(&mut self, offset: usize, word: Value) {
        let machine = self.machine();
        self.builder.ins().istore32(MemFlagsData::trusted(), word, machine, offset as i32);
    }

    /// The register at `place`, counted from the first of the outermost routine.
    pub(super) fn register(&mut self, place: usize) -> Value {
        let window = self.window();
        self.load(window, 8 * place)
    }

    operators! {
        add: iadd,
        sub: isub,
        mul: imul,
        div: udiv,
        and: band,
        or: bor,
        xor: bxor,
        shl: ishl,
        shr: ushr,
        shr_signed: sshr,
        rotate_right: rotr,
        min: smin,
        max: smax,
        max_unsigned: umax,
    }

    pub(super) fn value(&mut self, operand: impl Into<Operand>) -> Value {
        match operand.into() {
            Operand::Value(value) => value,
            Operand::Constant(constant) => self.builder.ins().iconst(I64, constant),
        }
    }

    /// `pointer` as a constant in the code. What it points to must not move while the code exists.
    pub(super) fn address_of<T>(&mut self, pointer: *const T) -> Value {
        self.value(pointer.expose_provenance() as i64)
    }

    pub(super) fn compare(&mut self, test: IntCC, a: Value, b: impl Into<Operand>) -> Value {
        let b = self.value(b);
        self.builder.ins().icmp(test, a, b)
    }

    pub(super) fn select(
        &mut self,
        condition: Value,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Value {
        let (yes, no) = (self.value(yes), self.value(no));
        self.builder.ins().select(condition, yes, no)
    }

    pub(super) fn load(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), base, offset as i32)
    }

    pub(super) fn load_from_port(&mut self, offset: usize) -> Value {
        self.load(self.port, offset)
    }

    pub(super) fn load_half(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().uload32(MemFlagsData::trusted(), base, offset as i32)
    }

    pub(super) fn load_byte(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().uload8(I64, MemFlagsData::trusted(), base, offset as i32)
    }

    /// The address of the word at `index` of `array`.
    pub(super) fn element(&mut self, array: Value, index: Value) -> Value {
        let offset = self.shl(index, 3);
        self.add(array, offset)
    }

    pub(super) fn load_element(&mut self, array: Value, index: Value) -> Value {
        let address = self.element(array, index);
        self.load(address, 0)
    }

    pub(super) fn store(&mut self, base: Value, offset: usize, word: impl Into<Operand>) {
        let word = self.value(word);
        self.builder.ins().store(MemFlagsData::trusted(), word, base, offset as i32);
    }

    /// Calls a C function that gives a word.
    pub(super) fn call(&mut self, function: Value, arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params.resize(arguments.len(), AbiParam::new(I64));
        signature.returns.push(AbiParam::new(I64));
        let signature = self.builder.import_signature(signature);
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.load_addresses();
        self.builder.inst_results(call)[0]
    }

    pub(super) fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    pub(super) fn block_with_value(&mut self) -> Block {
        let block = self.block();
        self.builder.append_block_param(block, I64);
        block
    }

    /// Continues emitting code in `block`. On every jump to it, `uncounted` units of work must be
    /// still waiting to be added to the work counter.
    pub(super) fn begin(&mut self, block: Block, uncounted: i64) {
        self.builder.switch_to_block(block);
        (self.is_open, self.uncounted) = (true, uncounted);
    }

    /// Like `begin`, for a block that is reached with all work counted. Returns its parameter.
    pub(super) fn begin_with_value(&mut self, block: Block) -> Value {
        self.begin(block, 0);
        self.builder.block_params(block)[0]
    }

    pub(super) fn jump(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
        self.is_open = false;
    }

    pub(super) fn jump_with(&mut self, block: Block, value: Value) {
        self.builder.ins().jump(block, &[value.into()]);
        self.is_open = false;
    }

    /// Jumps to `block` if `condition` is not 0.
    pub(super) fn leave_if(&mut self, condition: Value, block: Block) {
        let next = self.block();
        self.builder.ins().brif(condition, block, &[], next, &[]);
        self.builder.seal_block(next);
        self.builder.switch_to_block(next);
    }

    pub(super) fn work(&mut self) -> Value {
        self.builder.use_var(self.work)
    }

    pub(super) fn count(&mut self, more: impl Into<Operand>) {
        let work = self.work();
        let work = self.add(work, more);
        self.builder.def_var(self.work, work);
    }

    /// Moves the work that Rust code has charged to the heap into the counter. A loop then checks
    /// the budget with one comparison.
    pub(super) fn count_heap_work(&mut self) {
        let charged = self.field(offset_of!(Machine, heap.work));
        self.set_field(offset_of!(Machine, heap.work), 0);
        self.count(charged);
    }

    /// Emits code that adds pending work to the counter, leaving only `uncounted` pending.
    pub(super) fn count_down_to(&mut self, uncounted: i64) {
        let more = std::mem::replace(&mut self.uncounted, uncounted) - uncounted;
        if more != 0 {
            self.count(more);
        }
    }

    pub(super) fn count_all(&mut self) {
        self.count_down_to(0);
    }
}
