//! The fast paths for moves: making a key, and looking it up in the solver's table.

use std::mem::offset_of;

use boyi_search::{BitRun, BoxShape, Coded, Known};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::assembler::OUTLET;
use super::{Operand, Translator};
use crate::code::{FEWEST_TO_SKIM, Op, Reg, Regs};
use crate::key::{self, Coding, WIDTHS};
use crate::machine::Machine;
use crate::machine::jit::{Port, Status};
use crate::machine::moves::{AGAIN, FEW_ITEMS_WORK};
use crate::runtime::value::ValueKind;

const SUMMARY: usize = offset_of!(Port, summary);

impl Translator<'_> {
    /// Emits the fast path of `op`. Returns `false` if this module does not handle `op`.
    pub(super) fn on_moves(&mut self, op: Op) -> bool {
        if op.is_move() {
            let work = self.asm.field(offset_of!(Machine, move_work));
            self.asm.count(work);
        }
        match op {
            Op::Skim(step) => self.skim(self.code.ops[usize::from(step)]),
            Op::EmitGain(points) if self.coded.is_some_and(Coded::is_lead) => {
                let (points, perks) = (self.int(points), self.perks());
                let (perks, overflows) = self.asm.builder.ins().sadd_overflow(perks, points);
                self.give_up_if(overflows);
                self.set_perks(perks);
            }
            Op::Emit(reg) if let Some(len) = self.profiles[self.pc].tuple_len => {
                let items = self.items_of(reg, ValueKind::LIST, len);
                let key = self.key_of_naturals(&items);
                self.asm.uncounted += FEW_ITEMS_WORK as i64;
                self.hand_over(key, Some(items.len()));
            }
            Op::Emit(reg) => {
                let key = self.key_of_natural(reg);
                self.hand_over(key, None);
            }
            Op::EmitTuple(items) if items.count > 0 => {
                let items = Vec::from_iter(items.iter().map(|reg| self.get(reg)));
                let key = self.key_of_naturals(&items);
                self.hand_over(key, Some(items.len()));
            }
            Op::EmitSum(Regs { count: 2, regs: [a, b, ..] })
                if self.coded == Some(Coded::Nimbers) =>
            {
                let len = self.profiles[self.pc].tuple_len;
                let keys = [a, b].map(|reg| match len {
                    Some(len) => {
                        let items = self.items_of(reg, ValueKind::TUPLE, len);
                        self.key_of_naturals(&items)
                    }
                    None => self.key_of_natural(reg),
                });
                let miss = self.long_path();
                self.gain(Coded::Nimbers, miss);
                let codes =
                    keys.map(|key| self.code_of(key, len.map(usize::from), Coded::Nimbers, miss));
                self.reach(&codes, miss);
            }
            _ => return false,
        }
        true
    }

    fn perks(&mut self) -> Value {
        let outlet = self.asm.load_from_port(OUTLET);
        self.asm.load(outlet, 0)
    }

    fn set_perks(&mut self, perks: impl Into<Operand>) {
        let outlet = self.asm.load_from_port(OUTLET);
        self.asm.store(outlet, 0, perks);
    }

    /// Emits an exit to `Machine::skim`, which tries to skip rounds of the loop. As in the
    /// interpreter, it is taken only if skipping is switched on and enough rounds are left.
    fn skim(&mut self, step: Op) {
        let is_resting = self.asm.address_of(&self.profiles[self.pc].is_resting);
        let is_resting = self.asm.load_byte(is_resting, 0);
        let is_awake = self.asm.compare(IntCC::Equal, is_resting, 0);
        let after = self.asm.block();
        self.when(is_awake, |this| {
            let (Op::Next(_, cursor, _) | Op::CountUp(_, cursor, _) | Op::CountBy(_, cursor, _)) =
                step
            else {
                return this.asm.jump(after);
            };
            let (first, second) = (this.get(cursor), this.get(cursor + 1));
            let second = this.asm.shr_signed(second, 1);
            let left = if let Op::Next(..) = step {
                let header = this.header(first);
                let len = this.len(header);
                this.asm.sub(len, second)
            } else {
                let first = this.asm.shr_signed(first, 1);
                let distance = this.asm.sub(second, first);
                this.asm.builder.ins().iabs(distance)
            };
            let is_long =
                this.asm.compare(IntCC::SignedGreaterThanOrEqual, left, FEWEST_TO_SKIM as i64);
            let way = this.way(Status::Skim, this.pc + 1);
            this.asm.leave_if(is_long, way);
            this.asm.jump(after);
        });
        self.asm.jump(after);
        self.asm.begin(after, self.asm.uncounted);
    }

    /// Emits the equivalent of `key::of_natural`.
    fn key_of_natural(&mut self, reg: Reg) -> Value {
        let word = self.int(reg);
        self.require(IntCC::SignedGreaterThanOrEqual, word, 0);
        self.asm.shr(word, 1)
    }

    /// Emits the equivalent of `key::short_naturals`, for a tuple.
    fn key_of_naturals(&mut self, items: &[Value]) -> Value {
        let width = i64::from(WIDTHS[items.len()]);
        let (mut all, mut codes) = (self.asm.value(0), self.asm.value(0));
        for &word in items {
            let higher = self.asm.shl(codes, width);
            (all, codes) = (self.asm.or(all, word), self.asm.or(higher, word));
        }
        let stray_bits = self.asm.and(all, !((2 << width) - 2));
        self.give_up_if(stray_bits);
        let codes = self.asm.shr(codes, 1);
        self.asm.or(codes, key::header(ValueKind::TUPLE, Coding::Naturals, items.len()) as i64)
    }

    /// Hands over the move to `key`, which is that of a number or of a tuple of `len` numbers.
    fn hand_over(&mut self, key: Value, len: Option<usize>) {
        let (miss, after) = (self.asm.block(), self.asm.block());
        self.asm.set_field(offset_of!(Machine, jit.last_key), key);
        match self.coded.filter(|_| len.is_none_or(|len| len <= BoxShape::RUNS)) {
            Some(coded) => {
                let (gain, code) = (self.gain(coded, miss), self.code_of(key, len, coded, miss));
                self.sum_up(coded, code, gain, miss);
                self.asm.jump(after);
                self.asm.builder.set_cold_block(miss);
            }
            None => self.asm.jump(miss),
        }
        self.asm.begin(miss, self.asm.uncounted);
        let function = self.asm.load_from_port(offset_of!(Port, take_key));
        let outlet = self.asm.load_from_port(OUTLET);
        let key = self.asm.field(offset_of!(Machine, jit.last_key));
        let status = self.asm.call(function, &[outlet, key]);
        self.drop_bookmarks();
        self.leave_with(status);
        self.asm.jump(after);
        self.asm.begin(after, self.asm.uncounted);
        self.forget();
    }

    fn miss_if(&mut self, test: IntCC, a: Value, b: impl Into<Operand>, miss: Block) {
        let misses = self.asm.compare(test, a, b);
        self.asm.leave_if(misses, miss);
    }

    /// Emits a load of the solver table's entry for `key`, encoded as [`Coded`] describes. A number
    /// is looked up in `Known::flat`, and a tuple in `Known::boxed`. Jumps to `miss` if the key
    /// lies outside that array.
    fn code_of(&mut self, key: Value, len: Option<usize>, coded: Coded, miss: Block) -> Value {
        let (port, bits) = (self.asm.port, i64::from(coded.bits()));
        let number = self.asm.shr(key, i64::from((64 / bits).ilog2()));
        let word = match len {
            None => {
                let flat_len = self.asm.load(port, offset_of!(Port, flat_len));
                self.miss_if(IntCC::UnsignedGreaterThanOrEqual, number, flat_len, miss);
                let flat = self.asm.load(port, offset_of!(Port, flat));
                self.asm.load_element(flat, number)
            }
            Some(len) => self.word_in_box(number, len, miss),
        };
        // The entry's offset in the word is `key * bits % 64`. A shift takes the `% 64` by itself.
        let place = self.asm.mul(key, bits);
        let word = self.asm.shr(word, place);
        self.asm.and(word, (u64::MAX >> (64 - bits)) as i64)
    }

    /// Loads word `number` of the table, as [`Known`] describes, for a [`BoxShape`] with at most
    /// `runs` runs of bits.
    fn word_in_box(&mut self, number: Value, runs: usize, miss: Block) -> Value {
        let pages = self.asm.load_from_port(offset_of!(Port, pages));
        let (found, uncounted) = (self.asm.block_with_value(), self.asm.uncounted);
        self.when(pages, |this| {
            let page = this.asm.shr(number, i64::from(Known::PAGE_BITS));
            let start = this.boxed(page, runs, miss);
            let offset = this.asm.and(number, (1 << Known::PAGE_BITS) - 1);
            let index = this.asm.add(start, offset);
            let word = this.asm.load_element(pages, index);
            this.asm.jump_with(found, word);
        });
        let word = self.boxed(number, runs, miss);
        self.asm.jump_with(found, word);
        let word = self.asm.begin_with_value(found);
        self.asm.uncounted = uncounted;
        word
    }

    fn boxed(&mut self, number: Value, runs: usize, miss: Block) -> Value {
        let shape = self.asm.load_from_port(offset_of!(Port, shape));
        let [fixed, base, run_count] = [
            offset_of!(BoxShape, fixed),
            offset_of!(BoxShape, base),
            offset_of!(BoxShape, run_count),
        ]
        .map(|offset| self.asm.load(shape, offset));
        let fixed_bits = self.asm.and(number, fixed);
        self.miss_if(IntCC::NotEqual, fixed_bits, base, miss);
        self.miss_if(IntCC::UnsignedGreaterThan, run_count, runs as i64, miss);
        let mut index = self.asm.value(0);
        for run in 0..runs {
            let run = offset_of!(BoxShape, runs) + run * size_of::<BitRun>();
            let mask = self.asm.load(shape, run + offset_of!(BitRun, mask));
            let shift = self.asm.load(shape, run + offset_of!(BitRun, shift));
            let bits = self.asm.and(number, mask);
            let bits = self.asm.shr(bits, shift);
            index = self.asm.or(index, bits);
        }
        let boxed = self.asm.load_from_port(offset_of!(Port, boxed));
        self.asm.load_element(boxed, index)
    }

    /// The points of the move. Jumps to `miss` if the move gives another turn, or scores in a game
    /// without scores, since `Port::summary`, the running result of the moves, cannot record that.
    fn gain(&mut self, coded: Coded, miss: Block) -> Value {
        if !self.has_perks {
            return self.asm.value(0);
        }
        let perks = self.perks();
        let unusual = self.asm.and(perks, if coded.is_lead() { AGAIN } else { !0 });
        self.asm.leave_if(unusual, miss);
        self.asm.shr_signed(perks, 1)
    }

    /// Merges a move, whose table entry is `code`, into `Port::summary`, the running result of the
    /// position's moves. The emitted code exits to the solver if the move leads to an unsolved
    /// position, or if it wins and so no other move is needed.
    fn sum_up(&mut self, coded: Coded, code: Value, gain: Value, miss: Block) {
        let port = self.asm.port;
        let is_unsolved = self.asm.compare(IntCC::Equal, code, 0);
        self.when(is_unsolved, |this| this.leave(Status::Unsolved));
        match coded {
            Coded::Outcomes => {
                let wins = self.asm.compare(IntCC::Equal, code, Coded::LOSS as i64);
                self.when(wins, |this| {
                    this.asm.store(port, SUMMARY, Coded::WIN as i64);
                    this.leave(Status::Enough);
                });
                self.miss_if(IntCC::NotEqual, code, Coded::WIN as i64, miss);
                self.asm.store(port, SUMMARY, Coded::LOSS as i64);
            }
            Coded::Leads | Coded::WideLeads => {
                if coded == Coded::WideLeads {
                    let is_shown = self.asm.and(code, 1);
                    self.miss_if(IntCC::Equal, is_shown, 0, miss);
                }
                if self.has_perks {
                    self.set_perks(0);
                }
                // Both numbers fit 63 bits, so their difference is above `i64::MIN`. The summary
                // thus never becomes 0, which means "no moves".
                let spare_bits = i64::from(64 - coded.bits());
                let code = self.asm.shl(code, spare_bits);
                let reply = self.asm.shr_signed(code, spare_bits + 1);
                let worth = self.asm.sub(gain, reply);
                let (worth, best) = (self.asm.xor(worth, i64::MIN), self.asm.load(port, SUMMARY));
                let best = self.asm.max_unsigned(worth, best);
                self.asm.store(port, SUMMARY, best);
            }
            Coded::Nimbers => self.reach(&[code], miss),
        }
    }

    /// Emits code that xors the Grundy values in the table entries `codes`, and sets that bit of
    /// `Port::summary`, the set of values that the position's moves reach.
    fn reach(&mut self, codes: &[Value], miss: Block) {
        let (mut all, mut sum) = (self.asm.value(0), self.asm.value(0));
        for &code in codes {
            // An entry's low bits are a state, and the rest its Grundy value. After this xor the
            // state is 0 only for `IN_PLAY`: a solved part in which no move ends the whole game.
            let code = self.asm.xor(code, i64::from(Coded::IN_PLAY));
            (all, sum) = (self.asm.or(all, code), self.asm.xor(sum, code));
        }
        let stray_bits = self.asm.and(all, !(63 << Coded::STATE_BITS));
        self.asm.leave_if(stray_bits, miss);
        let value = self.asm.shr(sum, i64::from(Coded::STATE_BITS));
        let (bit, reached) = (self.asm.shl(1, value), self.asm.load_from_port(SUMMARY));
        let reached = self.asm.or(bit, reached);
        self.asm.store(self.asm.port, SUMMARY, reached);
    }
}
