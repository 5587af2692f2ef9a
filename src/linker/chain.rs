//! Operators that are made of others, and the code that joins them.
//!
//! A run of `then`s, or of `&`, `|` and `!`, becomes one flat function. Nested calls would cost a
//! driver time and memory in the square of their number, since it inlines each level into the next.

use std::ops::Range;

use super::operator::{Body, Form, Operator};
use crate::data::Owner;
use crate::error::{Error, Result};

pub(super) const MAX_OPERATORS: u64 = 4096;

/// Trees of operators. Nodes are numbered in preorder, so each one's descendants follow it.
pub(super) struct Chains<'a>(Vec<Node<'a>>);

struct Node<'a> {
    operator: &'a Operator,
    /// The node after its descendants.
    end: usize,
    is_merged: bool,
}

/// The name of the function of `node`, which no helper can have.
pub(super) fn function_name(node: usize) -> String {
    Owner::Operator(node).prefixed("")
}

impl<'a> Chains<'a> {
    pub fn new(label: &str, roots: impl Iterator<Item = &'a Operator>) -> Result<Self> {
        let mut nodes = Vec::new();
        for root in roots {
            let what = || format!("a chain in {label}");
            Error::check_limit(what, "operators", root.count(), MAX_OPERATORS)?;
            let mut pending = vec![(root, false)];
            while let Some((operator, is_merged)) = pending.pop() {
                nodes.push(Node { operator, end: 0, is_merged });
                let merges = |part: &Operator| is_joint(operator) && is_joint(part);
                pending.extend(operator.parts.iter().rev().map(|part| (part, merges(part))));
            }
        }
        for k in (0..nodes.len()).rev() {
            nodes[k].end = nodes[k].operator.parts.iter().fold(k + 1, |part, _| nodes[part].end);
        }
        Ok(Self(nodes))
    }

    pub fn operators(&self) -> impl Iterator<Item = &'a Operator> {
        self.0.iter().map(|node| node.operator)
    }

    pub fn operator(&self, node: usize) -> &'a Operator {
        self.0[node].operator
    }

    /// `node` and its descendants.
    pub fn span(&self, node: usize) -> Range<usize> {
        node..self.0[node].end
    }

    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.walk(0..self.0.len(), |_| false)
    }

    /// Whether `node` has no function, but is part of its parent's.
    pub fn is_merged(&self, node: usize) -> bool {
        self.0[node].is_merged
    }

    /// The nodes that make up the function of `node`.
    pub fn members(&self, node: usize) -> impl Iterator<Item = usize> {
        [node].into_iter().chain(self.below(node).filter(|&k| self.is_merged(k)))
    }

    /// The nodes that the function of `node` calls, in order.
    fn callees(&self, node: usize) -> impl Iterator<Item = usize> {
        self.below(node).filter(|&k| !self.is_merged(k))
    }

    fn below(&self, node: usize) -> impl Iterator<Item = usize> {
        self.walk(node + 1..self.0[node].end, |node| node.is_merged)
    }

    /// The nodes in `range`, without the descendants of those that it does not `enter`.
    fn walk(
        &self,
        range: Range<usize>,
        enter: fn(&Node<'_>) -> bool,
    ) -> impl Iterator<Item = usize> {
        let within = move |k: usize| (k < range.end).then_some(k);
        std::iter::successors(within(range.start), move |&k| {
            within(if enter(&self.0[k]) { k + 1 } else { self.0[k].end })
        })
    }

    /// The statements that pass `x` through each map in turn.
    pub fn sequence(&self, node: usize) -> String {
        let (mut text, mut value) = (String::new(), String::from("x"));
        for k in self.callees(node) {
            text += &format!("let x{k} = {}({value}, i);\n", function_name(k));
            value = format!("x{k}");
        }
        text + &format!("return {value};\n")
    }

    /// The statement that pairs the results of two maps, or of two monoids.
    pub fn pair(&self, node: usize) -> String {
        let operator = self.operator(node);
        let calls =
            self.callees(node).zip(["first", "second"]).map(|(k, side)| match operator.form {
                Form::Combine(_) => format!("{}(a.{side}, b.{side})", function_name(k)),
                _ => format!("{}(x, i)", function_name(k)),
            });
        format!("return {}({});\n", operator.output().wgsl(), Vec::from_iter(calls).join(", "))
    }

    /// The statements that call the map that `selector` picks.
    pub fn choice(&self, node: usize, selector: &str) -> Result<String> {
        let Some(last) = self.callees(node).last() else {
            let message = "it needs at least one map".into();
            return Err(Error::Shader { what: "Map::choose".into(), message });
        };
        let cases = self.callees(node).zip(0..).map(|(k, number)| {
            let label = if k == last { "default".into() } else { format!("case {number}u") };
            format!("{label} {{ return {}(x, i); }}\n", function_name(k))
        });
        Ok(format!("switch {selector} {{\n{}}}\n", String::from_iter(cases)))
    }

    /// The statements that evaluate `&`, `|` and `!` lazily: each predicate says at which node to
    /// go on. The two numbers after the last node stand for true and false.
    pub fn decision(&self, node: usize) -> String {
        let Range { start, end } = self.span(node);
        let flags = (start..end + 2).map(|k| format!("var at{k} = {};\n", k == start));
        let (mut text, mut exits) = (String::from_iter(flags), vec![(end, end + 1)]);
        for k in start..end {
            let (yes, no) = exits.pop().expect("each node is given its exits");
            let second = || self.0[k + 1].end;
            match self.operator(k).body {
                Body::And => exits.extend([(yes, no), (second(), no)]),
                Body::Or => exits.extend([(yes, no), (yes, second())]),
                Body::Not => exits.push((no, yes)),
                _ => {
                    let test = format!("let is = {}(x, i);", function_name(k));
                    text += &format!("if at{k} {{ {test} at{yes} |= is; at{no} |= !is; }}\n");
                    continue;
                }
            }
            text += &format!("at{} = at{k};\n", k + 1);
        }
        text + &format!("return at{end};\n")
    }
}

fn is_joint(operator: &Operator) -> bool {
    matches!(operator.body, Body::Then | Body::And | Body::Or | Body::Not)
}
