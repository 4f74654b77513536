//! The instructions that the tree is compiled to, for a machine with registers.

use std::ops::Range;

use crate::runtime::value::{PyValue, ValueKind};
use crate::stop::Stop;
use boyi_syntax::tree::{BinaryOp, CompareOp, UnaryOp, Unsupported};

/// A register of the running call.
pub(crate) type Reg = u8;
/// An index into [`Code::ops`]. While a routine is compiled, it is the number of a label.
pub(crate) type Address = u16;
/// An index into [`Code::routines`].
pub(crate) type RoutineId = u8;

/// [`Op::Skim`] tries to skip rounds of a loop only if at least this many rounds are left. With
/// fewer, running them is cheaper.
pub(crate) const FEWEST_TO_SKIM: usize = 8;

/// Marks an operand that is absent, such as the step of a slice.
pub(crate) const NO_REG: Reg = Reg::MAX;

/// A list of registers as one operand. Up to four are named one by one in `regs`. A longer list
/// must be consecutive registers, starting at `regs[0]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Regs {
    pub(crate) count: u8,
    pub(crate) regs: [Reg; 4],
}

impl Regs {
    pub(crate) const FEW: usize = 4;

    pub(crate) fn of(few: &[Reg]) -> Self {
        let regs = std::array::from_fn(|index| few.get(index).copied().unwrap_or(0));
        Self { count: few.len() as u8, regs }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Reg> {
        (0..self.count).map(move |index| match usize::from(self.count) {
            ..=Self::FEW => self.regs[usize::from(index)],
            _ => self.regs[0] + index,
        })
    }

    pub(crate) fn run(first: Reg, count: usize) -> Self {
        Self { count: count as u8, regs: [0, 1, 2, 3].map(|offset| first.saturating_add(offset)) }
    }
}

/// A comparison, and the result on which to jump.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Test {
    pub(crate) op: CompareOp,
    /// Bits 0 to 2 say whether to jump if one small integer is below, equal to or above another.
    bits: u8,
}

impl Test {
    const JUMPS_IF_TRUE: u8 = 8;

    pub(crate) fn new(op: CompareOp, jumps_if: bool) -> Self {
        let holds = match op {
            CompareOp::Lt => 0b001,
            CompareOp::Eq => 0b010,
            CompareOp::LtE => 0b011,
            CompareOp::Gt => 0b100,
            CompareOp::NotEq => 0b101,
            CompareOp::GtE => 0b110,
            _ => 0,
        };
        Self { op, bits: if jumps_if { holds | Self::JUMPS_IF_TRUE } else { holds ^ 0b111 } }
    }

    #[inline]
    pub(crate) fn jumps_if(self) -> bool {
        self.bits & Self::JUMPS_IF_TRUE != 0
    }

    #[inline]
    pub(crate) fn is_of_equality(self) -> bool {
        matches!(self.op, CompareOp::Eq | CompareOp::NotEq)
    }

    /// Whether to jump. `a` and `b` must be two small integers, or two strings of one letter. In
    /// a test of equality, one letter is enough.
    #[inline]
    pub(crate) fn jumps_for(self, a: PyValue, b: PyValue) -> bool {
        self.bits >> (u8::from(a.0 >= b.0) + u8::from(a.0 > b.0)) & 1 != 0
    }
}

/// Which iterables a loop accepts. A set is accepted only where its order cannot matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Walk {
    InOrder,
    InAnyOrder,
    /// In any order, for a loop that fills the list in this register. If the loop walks a set, that
    /// list becomes a *bag*: a list of unknown order.
    Filling(Reg),
    /// Only an iterator, as for `next`.
    Iterator,
    /// What `moves` may return: anything but a string or a `Sum`.
    Moves,
}

impl Walk {
    /// The last [`ValueKind`] of sequence that the loop accepts with no further check. It accepts
    /// all earlier kinds too.
    #[inline]
    pub(crate) fn last_plain_kind(self) -> Option<ValueKind> {
        match self {
            Self::Iterator => None,
            Self::Moves => Some(ValueKind::LIST),
            _ => Some(ValueKind::STR),
        }
    }
}

/// An instruction. The register that it writes comes first. In a name that ends in `K`, one operand
/// is a constant, given as the raw bits of its [`PyValue`]: the integer 3 is written 6.
#[derive(Clone, Copy, Debug)]
#[repr(u8, align(8))]
pub(crate) enum Op {
    LoadK(Reg, i32),
    /// An index into [`Code::constants`].
    Load(Reg, u32),
    Copy(Reg, Reg),
    /// Leaves the case to CPython if the variable is not bound.
    Check(Reg),
    GetCell(Reg, Reg),
    SetCell(Reg, Reg),

    Add(Reg, Reg, Reg),
    Sub(Reg, Reg, Reg),
    Mult(Reg, Reg, Reg),
    FloorDiv(Reg, Reg, Reg),
    Mod(Reg, Reg, Reg),
    BitAnd(Reg, Reg, Reg),
    BitOr(Reg, Reg, Reg),
    BitXor(Reg, Reg, Reg),
    LShift(Reg, Reg, Reg),
    RShift(Reg, Reg, Reg),
    AddK(Reg, Reg, i32),
    MultK(Reg, Reg, i32),
    BitAndK(Reg, Reg, i32),
    /// `x // 2**k`, where `k` is the last operand.
    Halve(Reg, Reg, u8),
    /// `x % 2**k`, where `k` is the last operand.
    LowBits(Reg, Reg, u8),
    Binary(Reg, Reg, Reg, BinaryOp),
    /// `a += b`.
    Update(Reg, Reg, BinaryOp),
    Unary(Reg, Reg, UnaryOp),
    /// `max(a, b)` if the flag is set, and else `min(a, b)`.
    Extreme(Reg, Reg, Reg, bool),

    Len(Reg, Reg),
    Index(Reg, Reg, Reg),
    IndexK(Reg, Reg, i32),
    /// Loads `object[k]` for a constant `k`, unless the target register holds that item already.
    IndexUnlessSet(Reg, Reg, u8),
    Slice(Reg, Reg, [Reg; 3]),
    /// `object[key] = value`.
    Store(Reg, Reg, Reg),
    Build(Reg, ValueKind, Regs),
    /// Turns a list into a tuple in place. Nothing else may refer to the list.
    Seal(Reg),
    /// The targets, the source, and which target is starred, or [`NO_REG`].
    Unpack(Regs, Reg, u8),
    /// Appends to a list that nothing else refers to.
    Append(Reg, Reg),
    /// `list.append` or `set.add` inside a loop that may walk a set. If the loop does, the list is
    /// marked as being of unknown order.
    Gather(Reg, Reg, ValueKind),
    /// Calls the library function with this index.
    Native(Reg, u8, Regs),
    /// Like `Native`, with the arguments in a sequence, as in `f(*args)`.
    NativeSpread(Reg, u8, Reg),

    Jump(Address),
    /// A jump back to the start of a loop.
    Loop(Address),
    JumpIf(Reg, bool, Address),
    /// For `==`, `<` and the like.
    Branch(Reg, Reg, Test, Address),
    BranchK(Reg, Test, i16, Address),
    /// Jumps if `object[start:stop] == other` equals the flag. A string's slice is not copied.
    BranchSlice([Reg; 3], Reg, bool, Address),
    /// For `in` and `is`.
    BranchOther(Reg, Reg, Test, Address),
    /// Jumps unless the value is an iterator.
    JumpIfStored(Reg, Address),
    JumpUnlessEnding(Reg, Address),

    /// Starts a loop over a range. The operand is the loop's *cursor*: the first of three registers
    /// in a row, which hold start, stop and step.
    BeginCount(Reg),
    /// Advances a loop. The operands are the item, the cursor, and the address to jump to if there
    /// is another item.
    CountUp(Reg, Reg, Address),
    CountBy(Reg, Reg, Address),
    /// Comes before a `CountUp`, with the same item and cursor. It passes over the rounds whose bit
    /// in the third register equals the flag, since they do nothing. It is free to pass over fewer.
    SkipBits(Reg, Reg, Reg, bool),
    Begin(Reg, Reg, Walk),
    Next(Reg, Reg, Address),
    SaveFence(Reg),
    RestoreFence(Reg),
    /// Follows `total += x` in a loop that may walk a set. If the loop does, and the total is not
    /// an integer, the order could matter, so the case is left to CPython. The second register has
    /// `Heap::fence` from before the loop: that value changes only if a set is being walked.
    Commutes(Reg, Reg),

    Call(Reg, RoutineId, Regs),
    /// The result, the function and its arguments.
    CallValue(Reg, Reg, Regs),
    /// Like `CallValue`, with the arguments in a sequence, as in `f(*args)`.
    CallSpread(Reg, Reg, Reg),
    Return(Reg),
    /// The first instruction of a generator's routine. It returns the new generator object.
    Suspend,
    Yield(Reg),
    /// Ends a generator's routine.
    Exhaust,
    /// Begins a `functools.cache` function: looks up the tuple of its arguments. On a hit the
    /// routine returns. On a miss the register gets the tuple's index in the cache, for `Remember`.
    Recall(Reg),
    /// Stores a result in the cache, at the index that `Recall` gave to the arguments.
    Remember(Reg, Reg),

    /// Begins a round of a loop that makes moves, and may skip rounds that the solver does not
    /// need: see `machine::moves::rays`. The operand is the address of the instruction that
    /// advances the loop.
    Skim(Address),
    /// Hands the solver a move.
    Emit(Reg),
    EmitTuple(Regs),
    EmitSum(Regs),
    /// Adds points to the next move that is handed over, as `Gain` does.
    EmitGain(Reg),
    /// After the next move, the same player moves again.
    EmitAgain,
    /// Fails with `Stop::UnsettledMove` if a move is or holds a list or a set, which could change
    /// after the solver has it. The flag says that the value is new, so only its items are checked.
    Settled(Reg, bool),
    Stop(Stop),
}

impl Op {
    /// Whether `Machine::transfer` runs it, since it may change which call is running.
    #[inline]
    pub(crate) fn is_transfer(self) -> bool {
        use Op::*;
        matches!(
            self,
            Call(..) | CallValue(..) | CallSpread(..) | Return(_) | Recall(_) | Remember(..)
        ) || matches!(self, Suspend | Yield(_) | Exhaust)
    }

    /// Whether it hands the solver a move.
    #[inline]
    pub(crate) fn is_move(self) -> bool {
        matches!(self, Self::Emit(_) | Self::EmitTuple(_) | Self::EmitSum(_))
    }

    pub(crate) fn address(mut self) -> Option<Address> {
        self.address_mut().copied()
    }

    pub(crate) fn address_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(to)
            | Self::Loop(to)
            | Self::Skim(to)
            | Self::JumpIf(.., to)
            | Self::Branch(.., to)
            | Self::BranchK(.., to)
            | Self::BranchSlice(.., to)
            | Self::BranchOther(.., to)
            | Self::JumpIfStored(_, to)
            | Self::JumpUnlessEnding(_, to)
            | Self::CountUp(.., to)
            | Self::CountBy(.., to)
            | Self::Next(.., to) => Some(to),
            _ => None,
        }
    }
}

/// A compiled function. Its registers begin with its parameters, and then its *cells*: the
/// variables that it shares with enclosing functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    pub(crate) start: Address,
    pub(crate) registers: usize,
    /// How many parameters take arguments by position. A `*rest` comes next, if there is one.
    pub(crate) positional: usize,
    pub(crate) has_rest: bool,
    /// For each parameter its default, or [`PyValue::UNSET`].
    pub(crate) defaults: Vec<PyValue>,
    /// The index of the tree's function from which this routine was compiled.
    pub(crate) function: usize,
}

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) ops: Vec<Op>,
    /// The routine and the line of each instruction.
    pub(crate) places: Vec<(RoutineId, u32)>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) constants: Vec<PyValue>,
    pub(crate) constructs: Vec<Unsupported>,
    /// Whether the code calls a function of `models.py` that was not loaded into the program.
    pub(crate) lacks_models: bool,
}

impl Code {
    /// The addresses of a routine's instructions.
    pub(crate) fn span(&self, routine: RoutineId) -> Range<usize> {
        let start = |routine: usize| self.routines.get(routine).map(|x| usize::from(x.start));
        let end = start(usize::from(routine) + 1).unwrap_or(self.ops.len());
        start(routine.into()).unwrap_or(end)..end
    }
}
