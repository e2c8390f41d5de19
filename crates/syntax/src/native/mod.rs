//! TableGen, LLVM's intermediate languages and assembly.
