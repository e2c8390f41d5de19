«comment|; RUN: ghost "
; define void @ghost() {»
«directive|target» triple = «string|"ghost-linux"»

%«struct|struct.Point» = «directive|type» { i32,
                       %«ref|struct».Point* }
%"«struct|class.std::vector»" = type <{ ptr }>
%«declaration|Handle» = type opaque
%«typedef|Row» = type [4 x i8]
%0 = type { i8 }
@«constant|.str» = private constant [7 x i8] «string|c"ghost;\"», align 1
@«variable|store» = global double «number|1.5e+00» «comment|; ghost»
@«declaration|errno» = external global i32
@«variable|other» = alias i32, ptr @«ref in -|store»
@1 = global i8 0

«directive|declare» float @«prototype|llvm.fma.f32»(float %unnamed, float, float) #0

define { i32, i8 } @«function|main»(i32 %«parameter main/argc|argc», %struct.Point %«parameter|point», ptr byval(%struct.Point) %0,
    %Row, { %Row } %«parameter main/last-one|last-one») prefix { i8 } { i8 1 } personality ptr @«ref in main|guard» {
«label main/entry|entry»:
  %«local main/add|add» = «directive|add» nsw i32 %«ref in main|argc», -1
  %12 = «directive|tail call» float @«ref in main|llvm».fma.f32(float 0x3FF0, metadata !«string|"ghost"»)
  %"«local|odd name»" = load i32, ptr @"«ref|quoted»"
  switch i32 %«ref|add», label %for.end [
    i32 0, label %13
  ]
13:                        ; preds = %ghost
  «directive|store» i32 0, ptr @«ref|store»
«label|for.end»: br label %"a b"
"«label|a b»":
  ret { i32, i8 } { i32 0, i8 1 }
  «ref in main|uselistorder» i32 %add, { 1, 0 }
}
declare { i8,
  i8 } @«prototype|wrapped»()
define void @"«function|one line»"() { ret void }
define void @«function|broken»() {
  %«local broken/x|x» = call i32 @f(
define void @«function after|after»()
{
  ret void
}

attributes #0 = { «ref in -|nounwind» "ghost"="}" }
!«variable|llvm.ident» = !{!0}
!0 = !DILocation(
  line: 1)
