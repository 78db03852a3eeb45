#include "ledger/audit_build.h"
#include "llvm/flang/pass/steps.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace mapwise {
namespace {
// What Clang's options do for C.
void mark_for_audit(Module &module) {
  LLVMContext &context = module.getContext();
  enum { UNIT_FLAGS = 2 };
  for (DICompileUnit *unit : module.debug_compile_units())
    unit->replaceOperandWith(UNIT_FLAGS, MDString::get(context, AUDIT_BUILD_MARK));
  NamedMDNode *compilers = module.getOrInsertNamedMetadata("llvm.ident");
  if (compilers->getNumOperands() == 0)
    compilers->addOperand(
        MDNode::get(context, MDString::get(context, "flang version " LLVM_VERSION_STRING)));
  for (Function &function : module)
    if (!function.isDeclaration()) {
      function.addFnAttr(Attribute::SanitizeAddress);
      function.addFnAttr("frame-pointer", "all");
      function.addFnAttr("disable-tail-calls", "true");
    }
}

struct FortranPass : PassInfoMixin<FortranPass> {
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    bool on_device = module.getModuleFlag("openmp-device");
    repair_places(module);
    mark_for_audit(module);
    watch_runtime_calls(module, on_device);
    if (on_device) {
      run_loops_in_place(module);
      read_descriptors_once(
          module, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    } else {
      attach_components(module);
      watch_assigned_scalars(module);
    }
    return PreservedAnalyses::none();
  }
};

// Flang has no option that simplifies its own forms and leaves LLVM's code as it is.
void register_fortran_pass(PassBuilder &builder) {
  builder.getPassInstrumentationCallbacks()->registerShouldRunOptionalPassCallback(
      [](auto...) { return false; });
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(FortranPass()); });
}
} // namespace
} // namespace mapwise

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mapwise-fortran", "1", mapwise::register_fortran_pass};
}
