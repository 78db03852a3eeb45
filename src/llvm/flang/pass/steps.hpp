// The pass that Flang runs for `mapwise fc`. It makes Flang's code fit for the audit's own pass,
// which Clang runs afterwards.
#pragma once

#include "llvm/compiler/pass/steps.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/PassManager.h>

namespace mapwise {
// Gives directives and kernels the source places that Flang leaves out.
void repair_places(Module &module);

// Tells the audit what each call into Fortran's runtime library reads and writes.
void watch_runtime_calls(Module &module, bool on_device);

// Host code.
void attach_components(Module &module);
void watch_assigned_scalars(Module &module);

// Device code.
void run_loops_in_place(Module &module);
void read_descriptors_once(Module &module, FunctionAnalysisManager &analyses);
} // namespace mapwise
