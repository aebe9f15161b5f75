//! The dispatch of built-in functions, and those that belong to one kind of stage.

use glisk_sema::{Axis, BarrierScope, Builtin, ExprId, ExprKind, Extended, Granularity, InterpolateAt, Payload};
use glisk_sema::{RayQuery, Storage, Type};
use spirv::{Capability, GlslStd450Op as Math, Op, Scope};

use crate::emitter::{Emitter, Ids};
use crate::writer::Id;

impl Emitter<'_> {
    /// Gives 0 for a function with no result.
    pub fn builtin(&mut self, function: Builtin, args: &[ExprId], ty: Type) -> Id {
        use Builtin::*;
        match function {
            Formula(formula) => return self.formula(formula, args, ty),
            Texture(lookup) => return self.lookup(lookup, [false; 2], args, ty),
            Size | Samples | QueryLevels | QueryLod => return self.query(function, args, ty),
            ImageLoad => return self.read_image(args, None),
            ImageAtomic(_) | Atomic(_) | CounterAtomic(_) | CounterLoad | CounterIncrement | CounterDecrement => {
                return self.atomic(function, args, ty);
            }
            Derivative(axis, granularity) => return self.derivative(axis, granularity, args, ty),
            Interpolate(at) => return self.interpolate(at, args[0], &args[1..]),
            Vote(vote) => return self.vote(vote, args),
            Extended(function) => return self.extended(function, args, ty),
            ImageStore => self.write_image(args),
            Barrier => self.barrier(),
            MemoryBarrier(BarrierScope::Group) => self.memory_barrier(Scope::Workgroup, BarrierScope::Group),
            MemoryBarrier(what) => self.memory_barrier(Scope::Device, what),
            EmitVertex | EndPrimitive => {
                let ops = if function == EmitVertex {
                    [Op::EmitVertex, Op::EmitStreamVertex]
                } else {
                    [Op::EndPrimitive, Op::EndStreamPrimitive]
                };
                let stream = args.first().map(|&stream| self.constant_expr(stream));
                if stream.is_some() {
                    self.out.require(Capability::GeometryStreams);
                }
                self.effect(ops[args.len()], stream.as_slice());
            }
        }
        0
    }

    /// An instruction whose operands are the arguments, with a result unless `ty` is `void`.
    fn direct(&mut self, op: Op, args: &[ExprId], ty: Type) -> Id {
        let operands = self.values(args);
        self.op_or_effect(op, ty, &operands)
    }

    fn op_or_effect(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        if ty != Type::VOID {
            return self.op(op, ty, operands);
        }
        self.effect(op, operands);
        0
    }

    fn derivative(&mut self, axis: Axis, granularity: Granularity, args: &[ExprId], ty: Type) -> Id {
        let ops = match axis {
            Axis::X => [Op::DPdx, Op::DPdxCoarse, Op::DPdxFine],
            Axis::Y => [Op::DPdy, Op::DPdyCoarse, Op::DPdyFine],
            Axis::Width => [Op::Fwidth, Op::FwidthCoarse, Op::FwidthFine],
        };
        if granularity != Granularity::Any {
            self.out.require(Capability::DerivativeControl);
        }
        self.direct(ops[granularity as usize], args, ty)
    }

    fn interpolate(&mut self, at: InterpolateAt, input: ExprId, rest: &[ExprId]) -> Id {
        if let ExprKind::Swizzle { base, swizzle } = self.module[input].kind {
            let whole = self.interpolate(at, base, rest);
            return self.swizzle(whole, self.module[base].ty, swizzle.components());
        }
        self.out.require(Capability::InterpolationFunction);
        let place = self.place(input);
        let operands: Ids = [self.address(&place)].into_iter().chain(self.values(rest)).collect();
        let op = match at {
            InterpolateAt::Centroid => Math::InterpolateAtCentroid,
            InterpolateAt::Sample => Math::InterpolateAtSample,
            InterpolateAt::Offset => Math::InterpolateAtOffset,
        };
        self.math(op, place.ty, &operands)
    }

    fn extended(&mut self, function: Extended, args: &[ExprId], ty: Type) -> Id {
        use Extended::*;
        let types = args.iter().map(|&arg| self.module[arg].ty).chain([ty]);
        types
            .filter_map(Type::numeric)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|shape| self.require_arithmetic(shape.scalar));
        match function {
            Combine => self.combine(args, ty),
            NonUniform => {
                let value = self.expr(args[0]);
                let own = if ty.opaque().is_some() { value } else { self.op(Op::CopyObject, ty, &[value]) };
                self.diverge(own, true)
            }
            Dereference => self.refuse("a block behind a reference is not a value"),
            WorkgroupSize => self.workgroup_size.unwrap_or_default(),
            SubpassLoad => self.read_image(args, None),
            DebugPrintf => self.print(args),
            Demote | IsHelper => {
                self.out.require(Capability::DemoteToHelperInvocation);
                self.out.extend("SPV_EXT_demote_to_helper_invocation");
                self.direct(
                    if function == Demote { Op::DemoteToHelperInvocation } else { Op::IsHelperInvocationEXT },
                    args,
                    ty,
                )
            }
            BitCast => self.direct(Op::Bitcast, args, ty),
            Lookup { lookup, sparse, clamp } => self.lookup(lookup, [sparse, clamp], args, ty),
            SparseImageLoad => self.read_image(&args[..args.len() - 1], args.last().copied()),
            TexelsResident => {
                self.out.require(Capability::SparseResidency);
                self.direct(Op::ImageSparseTexelsResident, args, ty)
            }
            Subgroup(operation) => self.subgroup(operation, args, ty),
            Scan(scan, reduction) => self.scan(scan, reduction, args, ty),
            SubgroupMemoryBarrier(what) => {
                self.use_subgroups(Capability::GroupNonUniform);
                self.memory_barrier(Scope::Subgroup, what);
                0
            }
            SetMeshOutputs => self.direct(Op::SetMeshOutputsEXT, args, ty),
            ReportIntersection => self.direct(Op::ReportIntersectionKHR, args, ty),
            TraceRay => self.with_payload(Op::TraceRayKHR, args),
            ExecuteCallable => self.with_payload(Op::ExecuteCallableKHR, args),
            EmitMeshTasks => {
                let (mut operands, module) = (self.values(args), self.module);
                let payload = module.variables.ids().find(|&id| module[id].storage == Storage::Payload(Payload::Task));
                operands.extend(payload.map(|payload| self.variable_place(payload).base));
                self.end_invocation(Op::EmitMeshTasksEXT, &operands)
            }
            IgnoreIntersection => self.end_invocation(Op::IgnoreIntersectionKHR, &[]),
            TerminateRay => self.end_invocation(Op::TerminateRayKHR, &[]),
            RayQuery(operation) => self.ray_query(operation, args, ty),
        }
    }

    /// What is left of the expression goes into a block that nothing reaches.
    fn end_invocation(&mut self, op: Op, operands: &[Id]) -> Id {
        self.end(op, operands);
        let unreached = self.out.id();
        self.begin(unreached);
        0
    }

    /// The last argument is the location of a payload, and the instruction takes the variable.
    fn with_payload(&mut self, op: Op, args: &[ExprId]) -> Id {
        let mut operands = self.values(&args[..args.len() - 1]);
        let location = self.module.value(args[args.len() - 1]).map_or(0, |value| value[0].bits as u32);
        let payload = self.module.payload(op == Op::ExecuteCallableKHR, location);
        operands.extend(payload.map(|payload| self.variable_place(payload).base));
        self.op_or_effect(op, Type::VOID, &operands)
    }

    fn print(&mut self, args: &[ExprId]) -> Id {
        let set = *self.printf_set.get_or_insert_with(|| {
            let set = self.out.id();
            self.out.extend("SPV_KHR_non_semantic_info");
            self.out.imports.add_text(Op::ExtInstImport, &[set], "NonSemantic.DebugPrintf", &[]);
            set
        });
        let bytes = self.module.value(args[0]).unwrap_or_default().iter().map(|byte| byte.bits as u8);
        let (text, format): (Vec<_>, _) = (bytes.take_while(|&byte| byte != 0).collect(), self.out.id());
        self.out.sources.add_text(Op::String, &[format], &String::from_utf8_lossy(&text), &[]);
        let operands: Ids = [set, 1, format].into_iter().chain(self.values(&args[1..])).collect();
        self.op(Op::ExtInst, Type::VOID, &operands)
    }

    fn ray_query(&mut self, operation: RayQuery, args: &[ExprId], ty: Type) -> Id {
        let query = self.place(args[0]);
        let (mut operands, op) = (Ids::from([self.address(&query)]), query_instruction(operation));
        if matches!(operation, RayQuery::Initialize | RayQuery::GenerateIntersection) {
            operands.extend(self.values(&args[1..]));
        } else if let Some(committed) = args.get(1).and_then(|&committed| self.module.value(committed)) {
            operands.push(self.int(committed[0].bits as u32));
        }
        let (RayQuery::TriangleVertexPositions, &[.., corners]) = (operation, args) else {
            return self.op_or_effect(op, ty, &operands);
        };
        self.out.require(Capability::RayQueryPositionFetchKHR);
        let (place, value) = (self.place(corners), self.op(op, self.module[corners].ty, &operands));
        self.store(&place, value);
        0
    }
}

fn query_instruction(operation: RayQuery) -> Op {
    match operation {
        RayQuery::Initialize => Op::RayQueryInitializeKHR,
        RayQuery::Proceed => Op::RayQueryProceedKHR,
        RayQuery::Terminate => Op::RayQueryTerminateKHR,
        RayQuery::ConfirmIntersection => Op::RayQueryConfirmIntersectionKHR,
        RayQuery::GenerateIntersection => Op::RayQueryGenerateIntersectionKHR,
        RayQuery::CandidateAabbOpaque => Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        RayQuery::RayTMin => Op::RayQueryGetRayTMinKHR,
        RayQuery::RayFlags => Op::RayQueryGetRayFlagsKHR,
        RayQuery::WorldRayOrigin => Op::RayQueryGetWorldRayOriginKHR,
        RayQuery::WorldRayDirection => Op::RayQueryGetWorldRayDirectionKHR,
        RayQuery::Type => Op::RayQueryGetIntersectionTypeKHR,
        RayQuery::InstanceShaderBindingTableRecordOffset => {
            Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        }
        RayQuery::T => Op::RayQueryGetIntersectionTKHR,
        RayQuery::InstanceCustomIndex => Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
        RayQuery::InstanceId => Op::RayQueryGetIntersectionInstanceIdKHR,
        RayQuery::GeometryIndex => Op::RayQueryGetIntersectionGeometryIndexKHR,
        RayQuery::PrimitiveIndex => Op::RayQueryGetIntersectionPrimitiveIndexKHR,
        RayQuery::Barycentrics => Op::RayQueryGetIntersectionBarycentricsKHR,
        RayQuery::FrontFace => Op::RayQueryGetIntersectionFrontFaceKHR,
        RayQuery::ObjectRayOrigin => Op::RayQueryGetIntersectionObjectRayOriginKHR,
        RayQuery::ObjectRayDirection => Op::RayQueryGetIntersectionObjectRayDirectionKHR,
        RayQuery::ObjectToWorld => Op::RayQueryGetIntersectionObjectToWorldKHR,
        RayQuery::WorldToObject => Op::RayQueryGetIntersectionWorldToObjectKHR,
        RayQuery::TriangleVertexPositions => Op::RayQueryGetIntersectionTriangleVertexPositionsKHR,
    }
}
