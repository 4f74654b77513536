//! What the routines of one program share while they are compiled.

use crate::code::{Code, RoutineId};
use crate::runtime::heap::Heap;
use crate::runtime::value::{PyValue, ValueKind};
use crate::runtime::{dicts, library, numbers, strings, transfer};
use boyi_syntax::tree::{
    Constant, Expr, ExprKind, FunctionId, GlobalId, Program, Slot, Target, UnaryOp,
};
use boyi_syntax::walk::Part;

/// A variable: the nesting level of the function that owns it (0 at the top level of the file), and
/// its index in that function's `locals`.
pub(super) type ScopedSlot = (usize, Slot);

/// What a routine is compiled as.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// A function, as Python calls it.
    Function,
    /// `moves`, for the search. If `streams`, a list's moves are handed over before it is complete.
    Moves { streams: bool },
    /// A generator expression that is kept for later. Its one parameter is its first iterable.
    Generator(&'a Expr),
    /// The one routine behind every access to a global in which the rules keep results (a memo).
    Memo,
}

#[derive(Clone)]
pub(super) struct RoutinePlan<'a> {
    pub(super) function: FunctionId,
    pub(super) role: Role<'a>,
    pub(super) level: usize,
    pub(super) captured: Vec<ScopedSlot>,
}

pub(crate) struct Unit<'a> {
    pub(super) program: &'a Program,
    pub(super) code: Code,
    pub(super) heap: Heap,
    /// The routines to compile, indexed by `RoutineId`.
    pub(super) jobs: Vec<RoutinePlan<'a>>,
    pub(super) function_objects: Vec<(RoutineId, PyValue)>,
    pub(super) memos: Vec<GlobalId>,
    globals: Vec<Option<PyValue>>,
}

impl<'a> Unit<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        Self {
            program,
            code: Code::default(),
            heap: Heap::new(),
            jobs: Vec::new(),
            function_objects: Vec::new(),
            memos: super::memos::find(program),
            globals: vec![None; program.globals.len()],
        }
    }

    /// The routine for a function of the module.
    pub(crate) fn routine(&mut self, function: FunctionId, role: Role<'a>) -> RoutineId {
        let is_same = |job: &RoutinePlan| match (job.role, role) {
            (Role::Function, Role::Function) => job.function == function,
            roles => matches!(roles, (Role::Memo, Role::Memo)),
        };
        match self.jobs.iter().position(is_same) {
            Some(index) => index as RoutineId,
            None => self.add(RoutinePlan { function, role, level: 0, captured: Vec::new() }),
        }
    }

    /// Queues a routine. Its number wraps if there are too many, but `Builder::finish` then refuses
    /// the program.
    pub(super) fn add(&mut self, job: RoutinePlan<'a>) -> RoutineId {
        self.jobs.push(job);
        (self.jobs.len() - 1) as RoutineId
    }

    /// The function of `models.py` that stands for a builtin.
    pub(super) fn model(&mut self, builtin: &str) -> Option<FunctionId> {
        let name = match builtin.split_once('.') {
            None => format!("{builtin}_"),
            Some(("", method)) => format!("method_{method}"),
            Some(_) => builtin.replace('.', "_"),
        };
        if !crate::MODELS.contains(&format!("\ndef {name}(")) {
            return None;
        }
        let model = self.program.entries.get(&format!("models.{name}")).copied();
        self.code.lacks_models |= model.is_none();
        model
    }

    fn function_object(&mut self, function: FunctionId) -> PyValue {
        let routine = self.routine(function, Role::Function);
        if let Some((_, object)) = self.function_objects.iter().find(|(id, _)| *id == routine) {
            return *object;
        }
        let object = self.heap.object(ValueKind::FUNCTION, &[PyValue::int(routine.into())]);
        self.function_objects.push((routine, object));
        object
    }

    /// A global as it was when the file had loaded.
    pub(super) fn global(&mut self, id: GlobalId) -> Option<PyValue> {
        if self.globals[id].is_none() {
            let constant = &self.program.globals[id].value;
            let value = transfer::import(&mut self.heap, constant).ok()?;
            if matches!(constant, Constant::DefaultDict(Some(_), _)) && self.is_only_indexed(id) {
                dicts::stop_adding_keys(&mut self.heap, value);
            }
            self.globals[id] = Some(value);
        }
        self.globals[id]
    }

    /// Whether every use of a global has the form `name[key]`.
    fn is_only_indexed(&self, id: GlobalId) -> bool {
        let is_it = |x: &Expr| matches!(x.kind, ExprKind::Global(global) if global == id);
        self.program.functions.iter().all(|function| {
            let count = |test: &dyn Fn(&Part) -> bool| {
                Part::Block(&function.body).all().filter(test).count()
            };
            let indexed = count(&|part| match part {
                Part::Expr(Expr { kind: ExprKind::Index(object, _), .. })
                | Part::Target(Target::Index(object, _)) => is_it(object),
                _ => false,
            });
            indexed == count(&|part| matches!(part, Part::Expr(x) if is_it(x)))
                && !function.parameters.iter().flat_map(|parameter| &parameter.default).any(is_it)
        })
    }

    /// A tuple `(class, index, class, index, ...)` of the named tuples that have a field `name`,
    /// for `records::field`. `None` if no class has that field.
    pub(super) fn field_places(&mut self, name: &str) -> Option<PyValue> {
        let mut places = Vec::new();
        for class in &self.program.records {
            if let Some(index) = class.fields.iter().position(|field| field == name) {
                places.extend([
                    strings::make(&mut self.heap, &class.name).ok()?,
                    PyValue::count(index + 1),
                ]);
            }
        }
        (!places.is_empty()).then(|| self.heap.object(ValueKind::TUPLE, &places))
    }

    /// The value of `expression`, if one object made now can serve every evaluation of it.
    pub(super) fn constant(&mut self, expression: &Expr) -> Option<PyValue> {
        match &expression.kind {
            ExprKind::Constant(constant) => transfer::import(&mut self.heap, constant).ok(),
            ExprKind::Global(id) if !self.memos.contains(id) => self.global(*id),
            ExprKind::Function(id) => Some(self.function_object(*id)),
            ExprKind::Builtin(builtin) => match library::find(builtin.as_str()) {
                Some(index) => {
                    Some(self.heap.object(ValueKind::NATIVE, &[PyValue::int(index.into())]))
                }
                None => self.model(builtin.as_str()).map(|model| self.function_object(model)),
            },
            ExprKind::Unary(op, operand) if *op != UnaryOp::Not => {
                let operand = self.constant(operand)?;
                numbers::unary(&mut self.heap, *op, operand).ok()
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.constant(a)?, self.constant(b)?);
                numbers::binary(&mut self.heap, *op, a, b).ok()
            }
            ExprKind::Tuple(items) => self.constant_tuple(items),
            _ => None,
        }
    }

    pub(super) fn constant_tuple(&mut self, items: &[Expr]) -> Option<PyValue> {
        let items = items.iter().map(|item| self.constant(item)).collect::<Option<Vec<_>>>()?;
        Some(self.heap.object(ValueKind::TUPLE, &items))
    }
}
