//! Symbolic execution: runs a function on unknown inputs.
//!
//! Both sides of each branch are run. One term says for which inputs the current point is reached,
//! and every effect (an assignment, a `return`, a panic) is made conditional on it.

use super::circuit::{Bit, Circuit, FALSE, TRUE};
use super::syntax::{Arm, Callee, Expr, Function, Operation, Pattern, Variable};
use super::value::{Value, ill_typed};
use crate::checks::proof::Finding;
use crate::report::words::count;
use std::any::TypeId;
use std::collections::HashMap;

/// The most terms in one theorem, with every call inlined.
pub(crate) const MAX_TERMS: usize = 2_000;
/// Nested calls can take exponential time without making new terms, so they have a limit too.
const MAX_CALLS: usize = 10_000;

pub(crate) struct Translation {
    pub(super) circuit: Circuit,
    /// Means nothing where the function panics.
    pub(super) result: Value,
    pub(super) panics: Bit,
    pub(super) meets_premise: Bit,
}

impl Translation {
    pub fn of(function: &Function) -> Result<Self, Finding> {
        let mut circuit = Circuit::default();
        let inputs = function.parameters.iter().map(|(_, ty)| circuit.input(ty)).collect();
        let mut calls = Calls::default();
        let mut frame = Frame::new(&circuit, &mut calls);
        let result = frame.run(function, inputs)?;
        let Frame { panics, meets_premise, .. } = frame;
        Ok(Self { circuit, result, panics, meets_premise })
    }

    pub fn input_count(&self) -> usize {
        self.circuit.input_widths.len()
    }
}

#[derive(Default)]
struct Calls {
    open: Vec<TypeId>,
    made: usize,
}

type Evaluated<T = Value> = Result<T, Finding>;

/// One call of one function.
struct Frame<'a> {
    circuit: &'a Circuit,
    calls: &'a mut Calls,
    variables: HashMap<Variable, Value>,
    /// Ignores panics: what follows one does not matter.
    is_reached: Bit,
    /// What the `return`s so far give.
    returned: Value,
    panics: Bit,
    meets_premise: Bit,
}

impl<'a> Frame<'a> {
    fn new(circuit: &'a Circuit, calls: &'a mut Calls) -> Self {
        Self {
            circuit,
            calls,
            variables: HashMap::new(),
            is_reached: TRUE,
            returned: Value::Absent,
            panics: FALSE,
            meets_premise: FALSE,
        }
    }

    fn run(&mut self, function: &Function, arguments: Vec<Value>) -> Evaluated {
        for ((pattern, _), argument) in function.parameters.iter().zip(&arguments) {
            self.bind(pattern, argument, TRUE);
        }
        let last = self.value(&function.body)?;
        Ok(self.circuit.merge(self.is_reached, &last, &self.returned))
    }

    fn value(&mut self, expr: &Expr) -> Evaluated {
        if self.circuit.term_count() > MAX_TERMS || self.calls.made > MAX_CALLS {
            let max = count(MAX_TERMS as u64, "term");
            return Err(Finding::incomplete(&[
                &format!("with its calls inlined, the theorem is too large: the limit is {max}"),
                "Split it into theorems about smaller functions.",
            ]));
        }
        let value = self.step(expr)?;
        // A block that ends in `return …;` has whatever type is asked of it, rather than `()`.
        Ok(if self.is_reached == FALSE { Value::Absent } else { value })
    }

    fn step(&mut self, expr: &Expr) -> Evaluated {
        Ok(match expr {
            Expr::Constant(constant) => self.circuit.constant(constant),
            Expr::Variable(variable) => self.read(*variable),
            Expr::Apply(operation, operands) => {
                let operands = self.values(operands)?;
                self.apply(*operation, &operands)
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments)?,
            Expr::Block(steps) => self.values(steps)?.pop().unwrap_or(Value::UNIT),
            Expr::Let(pattern, expr) => {
                let value = self.value(expr)?;
                Value::Bool(self.bind(pattern, &value, TRUE))
            }
            Expr::If(conditions, then, otherwise) => self.branch(conditions, then, otherwise)?,
            Expr::Match(expr, arms) => self.choose(expr, arms)?,
            Expr::Assign(variable, operation, expr) => self.assign(*variable, *operation, expr)?,
            Expr::Return(expr) => {
                let value = self.value(expr)?;
                self.return_if(TRUE, &value);
                Value::Absent
            }
            Expr::Try(expr) => match self.value(expr)? {
                Value::Option(is_some, item) => {
                    self.return_if(self.circuit.not(is_some), &Value::none());
                    *item
                }
                Value::Absent => Value::Absent,
                _ => ill_typed(),
            },
            Expr::PremiseMet => {
                self.meets_premise = self.is_reached;
                Value::UNIT
            }
        })
    }

    fn values(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn read(&self, variable: Variable) -> Value {
        self.variables.get(&variable).cloned().unwrap_or(Value::Absent)
    }

    fn write_if(&mut self, condition: Bit, variable: Variable, value: &Value) {
        let merged = self.circuit.merge(condition, value, &self.read(variable));
        self.variables.insert(variable, merged);
    }

    fn panic_if(&mut self, condition: Bit) {
        self.panics = self.circuit.or(self.panics, self.circuit.and(self.is_reached, condition));
    }

    fn return_if(&mut self, condition: Bit, value: &Value) {
        let returns = self.keep_if(self.circuit.not(condition));
        self.returned = self.circuit.merge(returns, value, &self.returned);
    }

    /// Goes on only where the condition holds. Returns the inputs that are left behind.
    fn keep_if(&mut self, condition: Bit) -> Bit {
        let left = self.circuit.and(self.is_reached, self.circuit.not(condition));
        self.is_reached = self.circuit.and(self.is_reached, condition);
        left
    }

    /// The same for conditions joined by `&&`.
    fn keep_if_all(&mut self, conditions: &[Expr]) -> Evaluated<Bit> {
        conditions.iter().try_fold(FALSE, |left, condition| {
            let condition = self.value(condition)?.bit();
            Ok(self.circuit.or(left, self.keep_if(condition)))
        })
    }

    fn apply(&mut self, operation: Operation, operands: &[Value]) -> Value {
        let (value, panics) = self.circuit.apply(operation, operands);
        self.panic_if(panics);
        value
    }

    /// On integers and `bool`, `x += …` evaluates its right side before it reads `x`.
    fn assign(
        &mut self,
        variable: Variable,
        operation: Option<Operation>,
        expr: &Expr,
    ) -> Evaluated {
        let mut value = self.value(expr)?;
        if let Some(operation) = operation {
            value = self.apply(operation, &[self.read(variable), value]);
        }
        self.write_if(self.is_reached, variable, &value);
        Ok(Value::UNIT)
    }

    fn call(&mut self, callee: &Callee, arguments: &[Expr]) -> Evaluated {
        let arguments = self.values(arguments)?;
        let (name, Some(function)) = (callee.name, callee.function) else {
            return Err(Finding::invalid(&[
                &format!("the `{}` that is called is not `#[provable]`", callee.name),
                "It hides another of that name that is. Mark it too, or rename one of them.",
            ]));
        };
        if self.calls.open.contains(&callee.identity) {
            return Err(Finding::invalid(&[
                &format!("`{name}` is recursive, which is outside the subset that Lean can prove"),
                "A proof by exhaustion takes any code.",
            ]));
        }
        self.calls.made += 1;
        self.calls.open.push(callee.identity);
        let mut frame = Frame::new(self.circuit, self.calls);
        let result = frame.run(&function(), arguments)?;
        let panics = frame.panics;
        self.calls.open.pop();
        self.panic_if(panics);
        Ok(result)
    }

    fn branch(&mut self, conditions: &[Expr], then: &Expr, otherwise: &Expr) -> Evaluated {
        let left = self.keep_if_all(conditions)?;
        let then = self.value(then)?;
        let after_then = std::mem::replace(&mut self.is_reached, left);
        let otherwise = self.value(otherwise)?;
        self.is_reached = self.circuit.or(after_then, self.is_reached);
        Ok(self.circuit.merge(after_then, &then, &otherwise))
    }

    fn choose(&mut self, expr: &Expr, arms: &[Arm]) -> Evaluated {
        let subject = self.value(expr)?;
        let (mut result, mut after_any) = (Value::Absent, FALSE);
        for Arm { pattern, guard, body } in arms {
            let matches = self.bind(pattern, &subject, TRUE);
            let unmatched = self.keep_if(matches);
            let left = self.circuit.or(unmatched, self.keep_if_all(guard)?);
            let value = self.value(body)?;
            let after_arm = std::mem::replace(&mut self.is_reached, left);
            result = self.circuit.merge(after_arm, &value, &result);
            after_any = self.circuit.or(after_any, after_arm);
        }
        self.is_reached = after_any;
        Ok(result)
    }

    /// Says whether the pattern matches. Its variables are written where `is_first` holds, that
    /// is, where no earlier alternative of an or-pattern has matched.
    fn bind(&mut self, pattern: &Pattern, value: &Value, is_first: Bit) -> Bit {
        let circuit = self.circuit;
        match (pattern, value) {
            (Pattern::Any, _) | (_, Value::Absent) => TRUE,
            (Pattern::Bind(variable, inner), _) => {
                self.write_if(is_first, *variable, value);
                self.bind(inner, value, is_first)
            }
            (Pattern::Compare(comparison, constant), _) => {
                circuit.compare(*comparison, value, &circuit.constant(constant))
            }
            (Pattern::CompareLiteral(comparison, bits), Value::Int(int)) => {
                circuit.compare(*comparison, value, &Value::Int(circuit.literal(int.ty, *bits)))
            }
            (Pattern::Tuple(patterns), Value::Tuple(items)) => {
                let pairs = patterns.iter().zip(items);
                pairs.fold(TRUE, |all, (inner, item)| {
                    circuit.and(all, self.bind(inner, item, is_first))
                })
            }
            (Pattern::Some(inner), Value::Option(is_some, item)) => {
                circuit.and(*is_some, self.bind(inner, item, is_first))
            }
            (Pattern::None, Value::Option(is_some, _)) => circuit.not(*is_some),
            (Pattern::AllOf(patterns), _) => patterns
                .iter()
                .fold(TRUE, |all, inner| circuit.and(all, self.bind(inner, value, is_first))),
            (Pattern::OneOf(patterns), _) => patterns.iter().fold(FALSE, |any, inner| {
                circuit.or(any, self.bind(inner, value, circuit.and(is_first, circuit.not(any))))
            }),
            _ => ill_typed(),
        }
    }
}
