«comment|// RUN: mlir-opt ghost "»
#«constant|map» = affine_map<(d0) -> (d0 + «number|1»)>
!«typedef|vec» = vector<4xf32>

«directive|module» @«module|kernels» attributes {gpu.container_module} {
  memref.global "private" @«variable kernels/table|table» : memref<2xf32> = dense<[«number|1.0e-3», 2.0]>
  func.func private @«prototype kernels/external|external»(i32, !«ref in -|vec») -> i32
  «directive|func.func» @«function kernels/loop|loop»(%«parameter kernels/loop/n|n»: index {a.b = «string|"ghost\"}"»},
                  %«parameter|init»: f32)
      -> f32 attributes {inline} {
    %«local kernels/loop/c0|c0» = arith.constant 0 : index
    %«local|lo», %«local|hi»:2 = "«ref in loop|test».split"(%«ref|n») : (index) -> (index, index, index)
    %0 = scf.for %«local|i» = %c0 to %n step %lo iter_args(%«local|a» = %init, %«local|b» = %init) -> f32 {
      %1 = func.call @«ref in loop|external»(%a, %b) : (f32, f32) -> f32 «comment|// ghost }»
      scf.yield %1 : f32
    }
    scf.forall (%«local|x», %«local|y») in (%n, %n) {
    }
    cf.cond_br %c0, ^exit(%0 : f32),
      ^exit(%init : f32)
  ^«label kernels/loop/exit|exit»(%«local|result»: f32):
    «directive|return» %«ref in loop|result» : f32
  }
  llvm.func @"«prototype|last one»"(%«parameter|p»: i32)
}
func.func @«function broken|broken»() {
  test.op(
// -----
func.func @«function after|after»() { return }
«ref in -|test».op
