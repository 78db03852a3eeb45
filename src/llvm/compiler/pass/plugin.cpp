// Tells LLVM when to run each step. A pipeline names them as `mapwise-host` and so on.
#include "llvm/compiler/pass/steps.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace mapwise {
namespace {
using Step = void(Module &, FunctionAnalysisManager &);

struct AuditPass : PassInfoMixin<AuditPass> {
  Step *step;
  explicit AuditPass(Step *step) : step(step) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    step(module, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    return PreservedAnalyses::none();
  }
};

// The device link optimises too, and so reaches the host's steps.
bool is_device_code(const Module &module) {
  return module.getModuleFlag("openmp-device");
}

void before_optimising(Module &module, FunctionAnalysisManager &) {
  if (!is_device_code(module))
    watch_firstprivate_scalars(module);
}

void after_optimising(Module &module, FunctionAnalysisManager &analyses) {
  if (is_device_code(module))
    return;
  list_static_objects(module);
  for (Function &function : module)
    if (gets_hooks(function)) {
      mark_as_hooked(function);
      watch_stack_objects(function);
      watch_calls(function, analyses.getResult<TargetLibraryAnalysis>(function));
    }
}

void on_device(Module &module, FunctionAnalysisManager &) {
  for (Function &function : module)
    if (gets_hooks(function))
      watch_atomics_and_indirect_calls(function);
}

void on_hooked_device(Module &module, FunctionAnalysisManager &) {
  for (Function &function : module)
    if (gets_hooks(function))
      give_hooks_their_bases(function);
}

void register_steps(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(AuditPass(before_optimising)); });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(AuditPass(after_optimising)); });
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        Step *step = name == "mapwise-host"     ? after_optimising
                     : name == "mapwise-device" ? on_device
                     : name == "mapwise-bases"  ? on_hooked_device
                                                : nullptr;
        if (step)
          passes.addPass(AuditPass(step));
        return step != nullptr;
      });
}
} // namespace
} // namespace mapwise

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mapwise", "1", mapwise::register_steps};
}
