//! What a rule sees, and how it reports.

use glisk_ops::{Formula, Operator};
use glisk_sema::{ExprId, ExprKind, Module, Storage, Variable};
use glisk_syntax::{Diagnostic, Sources, Span, Unit};

use crate::flow::{Flow, Inputs, Range, Site, Value};
use crate::tree::{formula, sides, width};

/// One checked shader.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The sources that it was read from.
    pub sources: &'a Sources,
    /// What the parser gave.
    pub unit: &'a Unit,
    /// What the checker gave.
    pub module: &'a Module,
    /// Whether the file has no stage of its own, and is meant to be included.
    pub is_library: bool,
}

/// A shader with its flow analysis.
pub struct Context<'a> {
    pub subject: Subject<'a>,
    pub module: &'a Module,
    pub flow: Flow,
    /// The calls of built-in functions among the flow's sites.
    pub builtins: Vec<Site>,
}

/// What one rule has found.
pub struct Findings<'a> {
    pub(crate) rule: &'static glisk_syntax::Rule,
    pub(crate) all: &'a mut Vec<Diagnostic>,
}

impl Findings<'_> {
    pub fn report(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.all.push_mut(Diagnostic::warning(self.rule, span, message))
    }
}

impl<'a> Context<'a> {
    pub fn new(subject: Subject<'a>) -> Context<'a> {
        let (module, flow) = (subject.module, crate::flow::analyze(subject.module));
        let is_builtin = |site: &&Site| matches!(module[site.expr].kind, ExprKind::Builtin { .. });
        Context { subject, module, builtins: flow.sites.iter().filter(is_builtin).copied().collect(), flow }
    }

    /// The operations that can run.
    pub fn operations(&self) -> impl Iterator<Item = (ExprId, ExprKind)> {
        self.flow.sites.iter().map(|site| (site.expr, self.module[site.expr].kind))
    }

    /// The calls of any of `functions`, with their arguments.
    pub fn calls(&self, functions: &[Formula]) -> impl Iterator<Item = (ExprId, &'a [ExprId])> {
        self.builtins.iter().filter_map(|site| {
            let (function, args) = formula(self.module, site.expr)?;
            functions.contains(&function).then_some((site.expr, args))
        })
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.module[expr].span
    }

    pub fn value(&self, expr: ExprId) -> &Value {
        &self.flow.values[expr.index()]
    }

    /// The values that any component of `expr` can take.
    pub fn range(&self, expr: ExprId) -> Range {
        width(self.module[expr].ty).map_or(Range::ANY, |count| self.value(expr).hull(count))
    }

    /// The value of a constant whose components are all the same.
    pub fn constant(&self, expr: ExprId) -> Option<f32> {
        self.module.value(expr).and_then(|_| self.range(expr).constant())
    }

    pub fn is_constant(&self, expr: ExprId) -> bool {
        self.module.value(expr).is_some()
    }

    /// The expression that computed the value of `expr`, looking through variables and the parameters of a function
    /// that is called just once.
    pub fn origin(&self, mut expr: ExprId) -> ExprId {
        // The limit keeps a long chain of copies from making the time quadratic.
        for _ in 0..16 {
            match self.value(expr).origin.or_else(|| self.only_argument(expr)) {
                Some(origin) if origin != expr && self.module[origin].ty == self.module[expr].ty => expr = origin,
                _ => break,
            }
        }
        expr
    }

    fn only_argument(&self, expr: ExprId) -> Option<ExprId> {
        let ExprKind::Variable(variable) = self.module[expr].kind else { return None };
        self.flow.only_arguments.get(&variable).copied().filter(|_| !self.module[variable].written)
    }

    /// The stage's input that `expr` is, or is a part of, with nothing computed on the way.
    pub fn input(&self, expr: ExprId) -> Option<&'a Variable> {
        let expr = self.origin(expr);
        match self.module[expr].kind {
            ExprKind::Variable(variable) => Some(&self.module[variable]).filter(|it| it.storage == Storage::Input),
            kind => self.input(kind.base()?),
        }
    }

    /// Whether there is evidence that `expr` can be negative: its range, or that it is a difference or a dot product
    /// which no condition has looked at.
    pub fn can_be_negative(&self, expr: ExprId) -> bool {
        let (value, origin) = (self.value(expr), self.origin(expr));
        let is_signed = match formula(self.module, origin) {
            Some((function, args)) => function == Formula::Dot && args.iter().any(|&arg| self.value(arg).unit),
            None => sides(self.module, origin, Operator::Sub).is_some_and(|[_, less]| {
                self.constant(less).is_some_and(|less| less > 0.0)
                    && self.value(origin).inputs.has(Inputs::VARYING | Inputs::UNIFORM)
            }),
        };
        let components = &value.ranges[..width(self.module[expr].ty).unwrap_or(0)];
        components.iter().any(|range| range.goes_below(0.0) || range.low.at < 0.0 && is_signed && !value.tested)
    }

    /// The text that stands for `expr` in its file, which is the use of a macro if one produced it.
    pub fn written_span(&self, expr: ExprId) -> Span {
        let sources = self.subject.sources;
        sources.range(self.span(expr)).map_or(Span::NONE, |at| sources.file(at.file).span(at.range))
    }

    /// The source of a short expression for a message, or else `stand_in`.
    pub fn text(&self, expr: ExprId, stand_in: &'a str) -> &'a str {
        let sources = self.subject.sources;
        let text = sources.text(self.span(expr));
        let is_plain = (1..=40).contains(&text.len()) && !text.contains(['\n', '\r']) && self.is_spelled_out(expr);
        if is_plain { text } else { stand_in }
    }

    /// Whether both ends of `expr` are in a file's own text, so that edits can go there.
    pub fn is_spelled_out(&self, expr: ExprId) -> bool {
        let span = self.span(expr);
        [span.before(), span.after()].into_iter().all(|end| self.subject.sources.expansions(end).next().is_none())
    }
}
