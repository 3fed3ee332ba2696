import { printBody, printValue } from "../../src/ir/printer.ts";
import { readModule } from "../../src/ir/read.ts";
import { typeName } from "../../src/ir/type-name.ts";

/** Numbers values in the order of their appearance, since ids depend on how a body was read. */
function renumber(text) {
  const numbers = new Map();
  return text.replace(/%\d+\b/g, (name) => numbers.get(name) ?? numbers.set(name, `%${numbers.size}`).get(name));
}

/** The instructions of the first function that is defined. */
export function printedLines(source) {
  const module = readModule(source);
  const body = module.readBody(module.globals.find((symbol) => symbol.kind === "function" && symbol.isDefinition));
  return renumber(printBody(body))
    .split("\n")
    .filter((line) => line.startsWith("  "))
    .map((line) => line.trim());
}

/** Those whose meaning is a number or nothing. The others describe sets, and wavec does not read them. */
const attributeList = (attributes) =>
  [...attributes]
    .filter(
      ([key]) =>
        !/^(nofpclass|initializes|captures|range|allockind|allocsize|uwtable|vscale_range|byval|byref|sret|elementtype|memory)$/.test(
          key,
        ),
    )
    .sort()
    .join(" ");
const paramList = (params) =>
  params.map((param) => `(${attributeList(param.attributes)} ${param.pointee && typeName(param.pointee)})`);

/** What the printer leaves out of a body. */
function details({ data, bound, imm, imm2 }) {
  const site = data?.params && [
    data.type && typeName(data.type),
    data.convention,
    data.tail,
    attributeList(data.attributes ?? []),
    paramList(data.params),
  ];
  return [bound, imm, imm2, site, data?.hasSideEffects].join();
}

/** All that a module says, as text. */
export function describeModule(source) {
  const module = readModule(source);
  const parts = module.globals.map((symbol) => {
    const { kind, name, linkage, visibility, dsoLocal, space, align, section, isDefinition, isConstant, addressTaken } =
      symbol;
    const references = symbol.references
      .map((other) => other.name)
      .filter((other) => !other.startsWith("llvm."))
      .sort();
    const lines = [
      [name, kind, linkage, visibility, dsoLocal, space, align, section, isConstant, addressTaken, references],
    ];
    if (name.startsWith("llvm.") && kind === "function") return "";
    lines.push(typeName(symbol.valueType));
    if (kind === "function") {
      lines.push(symbol.convention, attributeList(symbol.attributes), paramList([symbol.result, ...symbol.params]));
      lines.push([symbol.paramNames, symbol.callsIndirectly, symbol.castsAddressSpace]);
      lines.push(module.attachment(symbol, "reqd_work_group_size")?.map?.((size) => size?.imm));
      const body = isDefinition && module.readBody(symbol);
      if (body)
        lines.push(renumber(printBody(body)), body.blocks.flatMap((block) => block.values.map(details)).join("\n"));
    } else if (isDefinition) {
      lines.push(renumber(printValue(module.readInitializer(symbol))));
    }
    return lines.join("\n");
  });
  const flags = module.namedMetadata("llvm.module.flags").map((flag) => flag?.map?.((part) => part?.imm ?? part));
  return [module.triple, module.moduleAsm, flags, ...parts.filter(Boolean).sort()].join("\n");
}

/** A module with one of each construct. */
export const EVERYTHING = `source_filename = "everything.cl"
target triple = "amdgcn-amd-amdhsa"
module asm ".set answer,42"
%pair = type { i32, [2 x double] }
$shared = comdat any
@table = internal unnamed_addr addrspace(4) constant [2 x %pair] [%pair { i32 1, [2 x double] [double 0.5, double -0.0] }, %pair zeroinitializer], section ".tables", align 64
@text = private addrspace(4) constant [3 x i8] c"a\\0A\\00"
@lds = external hidden addrspace(3) global [0 x <4 x half>]
@wide = weak_odr protected addrspace(1) externally_initialized global <{ i128, bfloat, ptr }> <{ i128 -170141183460469231731687303715884105727, bfloat 0xR3F80, ptr null }>
@inner = addrspace(1) global ptr addrspace(4) getelementptr inbounds ([2 x %pair], ptr addrspace(4) @table, i64 0, i64 1, i32 1)
@distance = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(4) @text to i64), i64 ptrtoint (ptr @shared to i64))
@other = hidden alias i32 (i32, ...), ptr @shared
declare extern_weak void @sink(ptr addrspace(5) byval(%pair) align 8, i16 signext)
define linkonce_odr i32 @shared(i32 inreg %count, ...) comdat align 256 {
  %list = alloca ptr, i32 %count, align 8, addrspace(5)
  %first = va_arg ptr addrspace(5) %list, i32
  ret i32 %first
}
define amdgpu_kernel void @kernel(ptr addrspace(1) noalias align 16 %out, ptr addrspace(4) byref(%pair) %in, float %x, ptr %flat) #0 !reqd_work_group_size !1 {
entry:
  %slot = alloca %pair, align 8, addrspace(5)
  %id = tail call range(i32 0, 32) i32 @llvm.amdgcn.workitem.id.x()
  %index = zext nneg i32 %id to i64
  %at = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %out, i64 %index
  %vector = load volatile <4 x float>, ptr addrspace(1) %at, align 16, !nontemporal !2
  %whole = load %pair, ptr addrspace(4) %in, align 8, !invariant.load !3
  %count = extractvalue %pair %whole, 0
  %bound = load i16, ptr addrspace(4) @text, align 2, !range !7
  switch i32 %count, label %loop [ i32 0, label %done i32 -1, label %never ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi nnan <4 x float> [ %vector, %entry ], [ %mixed, %loop ]
  %element = extractelement <4 x float> %sum, i32 %i
  %ratio = fdiv arcp float %element, %x, !fpmath !4
  %root = call fast float @llvm.sqrt.f32(float %ratio)
  %negative = fneg float %root
  %small = fcmp nsz ult float %negative, 0x3FB99999A0000000
  %chosen = select i1 %small, <4 x float> splat (float 1.0), <4 x float> <float 0.0, float poison, float 2.0, float 3.0>
  %changed = insertelement <4 x float> %chosen, float %negative, i64 1
  %mixed = shufflevector <4 x float> %changed, <4 x float> %sum, <4 x i32> <i32 0, i32 poison, i32 7, i32 1>
  %next = add nuw nsw i32 %i, 1
  %more = icmp samesign ult i32 %next, %count
  br i1 %more, label %loop, label %done, !llvm.loop !8
never:
  unreachable
done:
  %frozen = freeze i32 %count
  %odd = or disjoint i32 %frozen, 1
  %short = trunc nuw i32 %odd to i16
  %updated = insertvalue %pair %whole, double 2.0, 1, 1
  store %pair %updated, ptr addrspace(5) %slot, align 8
  call void @sink(ptr addrspace(5) byval(%pair) align 8 %slot, i16 signext %short) #1
  %called = notail call fastcc i32 (i32, ...) %flat(i32 inreg 1, double 2.0)
  call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) align 16 %out, ptr addrspace(4) align 8 %in, i64 24, i1 false)
  %old = atomicrmw volatile fadd ptr %flat, float %x syncscope("agent-one-as") monotonic, align 4, !noalias.addrspace !5
  %swapped = cmpxchg weak ptr addrspace(3) @lds, i32 %called, i32 0 syncscope("workgroup") acq_rel acquire, align 4
  fence syncscope("wavefront") release, !mmra !6
  %cast = addrspacecast ptr addrspace(5) %slot to ptr
  store atomic ptr %cast, ptr addrspace(1) %out seq_cst, align 8
  %exec = call i64 @llvm.read_register.i64(metadata !9)
  %pieces = call { i32, i32 } asm sideeffect "v_mov_b32 $0,$2", "=v,=s,v"(i32 %odd)
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.read_register.i64(metadata)
attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,256" }
attributes #1 = { convergent memory(argmem: read) }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 64, i32 2, i32 1}
!2 = !{i32 1}
!3 = !{}
!4 = !{float 2.5}
!5 = !{i32 5, i32 6}
!6 = !{!"amdgpu-synchronize-as", !"local"}
!7 = !{i16 0, i16 100}
!8 = distinct !{!8}
!9 = !{!"exec"}
`;
