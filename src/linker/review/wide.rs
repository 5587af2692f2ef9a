//! Follows 64-bit numbers through operators, where WGSL takes each for a vector of two words.
//!
//! An array or a pointer has the node of what it holds. A struct has none: each member of its type
//! has one.

use std::collections::HashMap;

use super::flow::{BITS, Edge, F64, Flow, INTEGER, Kinds, Label, Node, PLAIN, SPLAT};
use super::given::{Given, Signature};
use crate::data::Owner;
use crate::linker::types::{Types, symbol};
use crate::naga::common::wgsl::TryToWgsl;
use crate::naga::{
    BinaryOperator, Expression, Function, Handle, Literal, Module, RelationalFunction, Scalar,
    Span, Statement, Type, TypeInner, UnaryOperator,
};

/// What no 64-bit number can be.
const NOTHING: Node = Node::declared(PLAIN);

/// A use of a value, which is right for only some kinds.
#[derive(Clone, Copy)]
pub(super) struct Demand<'a> {
    pub usage: Usage<'a>,
    pub span: Span,
    node: Node,
}

#[derive(Clone, Copy)]
pub(super) enum Usage<'a> {
    /// By one of WGSL's operators or built-in functions, which is wrong for every kind.
    Operation(&'a str),
    /// By `==` or `!=`, which is wrong for floats.
    Equality(&'a str),
    /// By a comparison whose two results are not joined into that of the whole.
    HalfEquality,
    /// By an operator whose other operand is one word.
    BesideWord(&'a str),
    /// By a conversion of each word.
    Conversion,
    /// By this function of the library, which takes these kinds.
    Argument(&'a str, Kinds),
    /// As a result or a member of this kind.
    Stored(Kinds),
}

impl Demand<'_> {
    /// The kinds in `label` that it is wrong for. A variable may hold several in turn, so one that
    /// is right excuses the others. Integers may change sign, as with Rust's `as`.
    fn refused(&self, Label { own, passed, .. }: Label) -> Kinds {
        if matches!(self.usage, Usage::Stored(_)) && (own | passed) & SPLAT != 0 {
            return SPLAT;
        }
        let (own, passed) = (own & !SPLAT, passed & !SPLAT);
        let right = match self.usage {
            Usage::Argument(_, F64) | Usage::Stored(F64) => F64,
            Usage::Argument(..) | Usage::Stored(_) | Usage::Equality(_) => INTEGER,
            _ => return own | passed,
        };
        if own & right != 0 || (own | passed) & BITS != 0 { PLAIN } else { (own | passed) & !right }
    }
}

/// The first demand that is not met, and the kinds that it found.
pub(super) fn check<'a>(module: &'a Module, given: &'a Given) -> Result<(), (Demand<'a>, Kinds)> {
    let mut flow = Flow::new();
    let globals = module.global_variables.iter().map(|(_, global)| {
        let kind = global.name.as_ref().and_then(|name| given.values.get(name));
        kind.map_or_else(|| flow.shared(), |&kind| Node::declared(kind))
    });
    let (globals, members, callees, demands, unmet) =
        (globals.collect(), HashMap::new(), Vec::new(), Vec::new(), None);
    let mut all = Program { module, given, flow, globals, members, callees, demands, unmet };
    // A module lists callees before their callers.
    for (_, function) in module.functions.iter() {
        let callee = all.follow(function);
        all.callees.push(callee);
    }
    let unmet = all.unmet.or_else(|| all.demands.iter().find_map(|&demand| all.verdict(demand)));
    unmet.map_or(Ok(()), Err)
}

struct Program<'a> {
    module: &'a Module,
    given: &'a Given,
    flow: Flow,
    globals: Vec<Node>,
    /// Those of users' own structs.
    members: HashMap<(Handle<Type>, usize), Node>,
    callees: Vec<Callee>,
    demands: Vec<Demand<'a>>,
    /// The first that failed by what came before it, which a later turn of a loop must not excuse.
    unmet: Option<(Demand<'a>, Kinds)>,
}

#[derive(Clone)]
enum Callee {
    Declared(Signature),
    /// What stands in for the constructor of this struct.
    Constructor(Handle<Type>),
    Helper {
        arguments: Vec<Node>,
        result: Node,
    },
}

impl<'a> Program<'a> {
    fn follow(&mut self, function: &'a Function) -> Callee {
        let name = function.name.as_deref().unwrap_or("");
        let is_of = |owner: Owner| name.starts_with(&owner.prefixed(""));
        let unseen = Signature { takes: PLAIN, gives: PLAIN, is_checked: false };
        match (self.given.functions.get(name), &function.result) {
            (Some(&signature), _) => {
                if signature.is_checked {
                    let kind = |ty| if self.is_two_words(ty) { signature.takes } else { PLAIN };
                    let arguments = function.arguments.iter().map(|it| Node::declared(kind(it.ty)));
                    self.walk(
                        function,
                        &Vec::from_iter(arguments),
                        Node::declared(signature.gives),
                    );
                }
                Callee::Declared(signature)
            }
            (_, Some(result)) if is_of(Owner::Constructor) => Callee::Constructor(result.ty),
            _ if is_of(Owner::Library) => Callee::Declared(unseen),
            _ => {
                let arguments = (0..function.arguments.len()).map(|k| self.flow.argument(k));
                let (arguments, result) = (Vec::from_iter(arguments), self.flow.node());
                self.walk(function, &arguments, result);
                Callee::Helper { arguments, result }
            }
        }
    }

    fn walk(&mut self, function: &'a Function, arguments: &[Node], result: Node) {
        // A function whose types make no sense is left to the validator.
        let Some(types) = Types::of(self.module, function) else { return };
        let locals = function.local_variables.iter().map(|_| self.flow.node()).collect();
        let nodes = vec![NOTHING; function.expressions.len()];
        Walk { all: self, function, types, arguments, result, locals, nodes }.body();
    }

    fn is_two_words(&self, ty: Handle<Type>) -> bool {
        matches!(self.module.types[ty].inner, TypeInner::Vector { .. })
    }

    fn member(&mut self, ty: Handle<Type>, index: usize) -> Node {
        match self.module.types[ty].name.as_ref().and_then(|name| self.given.structs.get(name)) {
            Some(kinds) => Node::declared(kinds.get(index).copied().unwrap_or(PLAIN)),
            None => *self.members.entry((ty, index)).or_insert_with(|| self.flow.shared()),
        }
    }

    fn construct(&mut self, ty: Handle<Type>, values: &[Node], span: Span) {
        for (index, &value) in values.iter().enumerate() {
            let member = self.member(ty, index);
            self.put(value, member, span);
        }
    }

    fn put(&mut self, value: Node, place: Node, span: Span) {
        match place.declaration() {
            Some(PLAIN) => {}
            Some(kind) => self.demand(value, Usage::Stored(kind), span),
            None => self.flow.join(value, Edge::Copy, place),
        }
    }

    fn demand(&mut self, node: Node, usage: Usage<'a>, span: Span) {
        if node != NOTHING {
            let demand = Demand { usage, span, node };
            self.unmet = self.unmet.or(self.verdict(demand));
            self.demands.push(demand);
        }
    }

    /// Demands that none of the `operands` is a splat, if another is a 64-bit number.
    fn demand_alike(&mut self, operands: &[Node], span: Span) {
        let kinds = Vec::from_iter(operands.iter().map(|&operand| self.flow.label(operand).own));
        let number = kinds.iter().find(|&&kind| kind & (INTEGER | F64) != 0);
        let splat = kinds.iter().position(|&kind| kind == SPLAT);
        if let (Some(&number), Some(splat)) = (number, splat) {
            self.demand(operands[splat], Usage::Stored(number & !SPLAT), span);
        }
    }

    fn verdict(&self, demand: Demand<'a>) -> Option<(Demand<'a>, Kinds)> {
        let found = demand.refused(self.flow.label(demand.node));
        (found != PLAIN).then_some((demand, found))
    }
}

/// How often a statement runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runs {
    Once,
    Perhaps,
    Repeatedly,
}

/// One function, in the order of its text.
struct Walk<'a, 'b> {
    all: &'b mut Program<'a>,
    function: &'a Function,
    types: Types<'a>,
    arguments: &'b [Node],
    result: Node,
    /// What each variable holds by now.
    locals: Vec<Node>,
    nodes: Vec<Node>,
}

impl<'a> Walk<'a, '_> {
    fn body(&mut self) {
        let mut open = vec![(self.function.body.span_iter(), Runs::Once)];
        while let Some((statements, runs)) = open.last_mut() {
            let runs = *runs;
            let Some((statement, &span)) = statements.next() else {
                open.pop();
                continue;
            };
            let (blocks, inner) = match statement {
                Statement::Block(block) => (vec![block], Runs::Once),
                Statement::If { accept, reject, .. } => (vec![accept, reject], Runs::Perhaps),
                Statement::Switch { cases, .. } => {
                    (cases.iter().map(|case| &case.body).collect(), Runs::Perhaps)
                }
                Statement::Loop { body, continuing, .. } => {
                    (vec![body, continuing], Runs::Repeatedly)
                }
                _ => {
                    self.statement(statement, span, runs);
                    continue;
                }
            };
            open.extend(blocks.into_iter().rev().map(|block| (block.span_iter(), runs.max(inner))));
        }
    }

    fn statement(&mut self, statement: &Statement, span: Span, runs: Runs) {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.nodes[handle.index()] = self.expression(handle);
                }
            }
            Statement::Return { value: Some(value) } => {
                self.all.put(self.node(value), self.result, span);
            }
            Statement::Store { pointer, value } => {
                self.store(pointer, self.node(value), span, runs)
            }
            Statement::Call { function, ref arguments, result } => {
                let node = self.call(function, arguments, span);
                result.inspect(|result| self.nodes[result.index()] = node);
            }
            _ => {}
        }
    }

    fn store(&mut self, pointer: Handle<Expression>, value: Node, span: Span, runs: Runs) {
        let place = self.node(pointer);
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) if runs != Runs::Repeatedly => {
                let kept = (runs == Runs::Perhaps).then_some(place);
                let sources = kept.into_iter().chain([value]);
                self.locals[local.index()] = self.all.flow.merged(Edge::Copy, sources);
            }
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if self.is_vector(base) =>
            {
                self.all.flow.join(self.node(base), Edge::Change, self.node(base));
            }
            _ => self.all.put(value, place, span),
        }
    }

    fn call(&mut self, callee: Handle<Function>, given: &[Handle<Expression>], span: Span) -> Node {
        let values = Vec::from_iter(given.iter().map(|&argument| self.node(argument)));
        let function = &self.all.module.functions[callee];
        match self.all.callees[callee.index()].clone() {
            Callee::Declared(Signature { takes, gives, .. }) => {
                let usage = Usage::Argument(function.name.as_deref().unwrap_or(""), takes);
                for &value in values.iter().filter(|_| takes != PLAIN) {
                    self.all.demand(value, usage, span);
                }
                self.all.demand_alike(if takes == PLAIN { &[] } else { &values }, span);
                let is_wide =
                    function.result.as_ref().is_some_and(|it| self.all.is_two_words(it.ty));
                if is_wide { Node::declared(gives) } else { NOTHING }
            }
            Callee::Constructor(ty) => {
                self.all.construct(ty, &values, span);
                NOTHING
            }
            Callee::Helper { arguments, result } => {
                let flow = &mut self.all.flow;
                for ((&inner, &outer), &argument) in arguments.iter().zip(&values).zip(given) {
                    flow.join(outer, Edge::Pass, inner);
                    if self.types.inner(argument).pointer_space().is_some() {
                        flow.give_back(inner, &values, outer);
                    }
                }
                let node = flow.node();
                flow.give_back(result, &values, node);
                node
            }
        }
    }

    fn expression(&mut self, handle: Handle<Expression>) -> Node {
        let span = self.function.expressions.get_span(handle);
        let (usage, operands) = match self.function.expressions[handle] {
            Expression::Load { pointer } => return self.node(pointer),
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. }
                if self.is_vector(base) =>
            {
                return NOTHING;
            }
            Expression::Access { base, .. } => return self.node(base),
            Expression::AccessIndex { base, index } => {
                return match self.types.structure(base) {
                    Some(ty) => self.all.member(ty, index as usize),
                    None => self.node(base),
                };
            }
            Expression::Compose { ty, ref components } => {
                let values = Vec::from_iter(components.iter().map(|&part| self.node(part)));
                match self.all.module.types[ty].inner {
                    TypeInner::Array { .. } => return self.all.flow.merged(Edge::Copy, values),
                    TypeInner::Struct { .. } => self.all.construct(ty, &values, span),
                    _ => {}
                }
                return NOTHING;
            }
            // All zeros and all ones mean the same at any width.
            Expression::Splat { value, .. } => {
                let word = &self.function.expressions[value];
                let is_safe = matches!(word, Expression::Literal(Literal::U32(0 | u32::MAX)));
                return if is_safe { NOTHING } else { self.all.flow.splat() };
            }
            Expression::Select { condition, accept, reject } => {
                self.half_equality(condition, None, span);
                return self.merged(Edge::Copy, [accept, reject]);
            }
            Expression::Relational { fun, argument } => {
                let is_all = fun == RelationalFunction::All;
                let whole = if is_all { BinaryOperator::Equal } else { BinaryOperator::NotEqual };
                self.half_equality(argument, Some(whole), span);
                return NOTHING;
            }
            Expression::Unary { op: UnaryOperator::BitwiseNot, expr } => {
                return self.merged(Edge::Change, [expr]);
            }
            Expression::Unary { op: UnaryOperator::Negate, expr } => {
                (Usage::Operation("negate"), vec![expr])
            }
            Expression::Binary { op, left, right } => {
                use BinaryOperator::{And, Equal, ExclusiveOr, InclusiveOr, NotEqual};
                let is_even = self.is_vector(left) == self.is_vector(right);
                let usage = match op {
                    And | InclusiveOr | ExclusiveOr if is_even => {
                        return self.merged(Edge::Change, [left, right]);
                    }
                    Equal | NotEqual if is_even => {
                        self.all.demand_alike(&[left, right].map(|side| self.node(side)), span);
                        Usage::Equality(symbol(op))
                    }
                    And | InclusiveOr | ExclusiveOr => Usage::BesideWord(symbol(op)),
                    _ => Usage::Operation(symbol(op)),
                };
                (usage, vec![left, right])
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands = [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                (Usage::Operation(fun.try_to_wgsl().unwrap_or("function")), operands)
            }
            // A bit cast asks for the words. naga 31 has another expression for it.
            #[cfg(feature = "wgpu-30")]
            Expression::As { convert: None, .. } => return NOTHING,
            Expression::As { expr, .. }
                if self.types.inner(handle).scalar() == Some(Scalar::U32) =>
            {
                return self.node(expr);
            }
            Expression::As { expr, .. } => (Usage::Conversion, vec![expr]),
            _ => return NOTHING,
        };
        for operand in operands {
            self.all.demand(self.node(operand), usage, span);
        }
        NOTHING
    }

    /// Demands that `test` compares no 64-bit numbers, unless by the operator that is `allowed`.
    fn half_equality(
        &mut self,
        test: Handle<Expression>,
        allowed: Option<BinaryOperator>,
        span: Span,
    ) {
        if let Expression::Binary { op, left, right } = self.function.expressions[test]
            && matches!(op, BinaryOperator::Equal | BinaryOperator::NotEqual)
            && Some(op) != allowed
        {
            for operand in [left, right] {
                self.all.demand(self.node(operand), Usage::HalfEquality, span);
            }
        }
    }

    fn merged<const N: usize>(&mut self, edge: Edge, sources: [Handle<Expression>; N]) -> Node {
        let sources = sources.map(|source| self.node(source));
        if sources == [NOTHING; N] { NOTHING } else { self.all.flow.merged(edge, sources) }
    }

    fn node(&self, handle: Handle<Expression>) -> Node {
        match self.function.expressions[handle] {
            Expression::FunctionArgument(index) => self.arguments[index as usize],
            Expression::GlobalVariable(global) => self.all.globals[global.index()],
            Expression::LocalVariable(local) => self.locals[local.index()],
            _ => self.nodes[handle.index()],
        }
    }

    fn is_vector(&self, handle: Handle<Expression>) -> bool {
        matches!(self.types.pointee(handle), TypeInner::Vector { .. })
    }
}
