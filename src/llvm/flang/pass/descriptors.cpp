// Each access to an element first reads several words of its array's descriptor. Once there are
// hooks, the optimiser can no longer take those reads out of loops, so this does it before.
#include "llvm/flang/pass/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace mapwise {
namespace {
// Flang says so for the sake of alias analysis.
bool uses_descriptor(const Instruction &instruction) {
  const MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
  auto *name = tag ? dyn_cast<MDString>(cast<MDNode>(tag->getOperand(1))->getOperand(0)) : nullptr;
  return name && name->getString() == "descriptor member";
}

bool is_local(const Value *address) {
  return isa<AllocaInst>(getUnderlyingObject(address, 0));
}

// Whether it may change a descriptor other than those among its own variables.
bool changes_descriptors(Function &function, unsigned depth = 0) {
  enum { DEEPEST_CALL = 3 };
  if (function.isDeclaration())
    return !function.getName().starts_with("__kmpc_") && !function.getName().starts_with("omp_") &&
           any_of(function.args(), [](Argument &next) { return next.getType()->isPointerTy(); });
  return depth > DEEPEST_CALL || any_of(instructions(function), [&](Instruction &next) {
           if (auto *store = dyn_cast<StoreInst>(&next))
             return uses_descriptor(next) && !is_local(store->getPointerOperand());
           // The copy of a derived type may hold a descriptor.
           if (auto *copy = dyn_cast<MemIntrinsic>(&next))
             return !is_local(copy->getRawDest());
           auto *call = isa<IntrinsicInst>(next) ? nullptr : dyn_cast<CallBase>(&next);
           return call &&
                  (!call->getCalledFunction() || callee_name(*call).starts_with("__kmpc_fork") ||
                   changes_descriptors(*call->getCalledFunction(), depth + 1));
         });
}

// Only a read that each iteration makes is moved, from a variable that the region was given.
void take_out_of_loops(LoadInst *load, const LoopInfo &loops, const DominatorTree &dominators) {
  auto *variable = dyn_cast<Instruction>(getUnderlyingObject(load->getPointerOperand(), 0));
  if (variable && (isa<AllocaInst>(variable) || uses_descriptor(*variable)))
    return;
  bool moved = false;
  for (Loop *loop = loops.getLoopFor(load->getParent());
       loop && loop->isLoopSimplifyForm() &&
       dominators.dominates(load->getParent(), loop->getLoopLatch()) &&
       loop->makeLoopInvariant(load->getPointerOperand(), moved);
       loop = loop->getParentLoop())
    load->moveBefore(*loop->getLoopPreheader(),
                     loop->getLoopPreheader()->getTerminator()->getIterator());
}

// Each read of a word that an earlier one dominates takes that one's value.
void merge_reads(ArrayRef<LoadInst *> loads, const DominatorTree &dominators) {
  DenseMap<std::tuple<Value *, int64_t, Type *>, LoadInst *> latest;
  for (LoadInst *load : loads) {
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                                   load->getModule()->getDataLayout());
    LoadInst *&earlier = latest[{base, offset, load->getType()}];
    if (earlier && !is_local(base) && dominators.dominates(earlier, load)) {
      load->replaceAllUsesWith(earlier);
      load->eraseFromParent();
    } else {
      earlier = load;
    }
  }
}

SmallVector<LoadInst *> descriptor_reads(Function &function) {
  SmallVector<LoadInst *> loads = all_of_kind<LoadInst>(function);
  erase_if(loads, [](LoadInst *load) { return !uses_descriptor(*load); });
  return loads;
}

void simplify(Function &function, FunctionAnalysisManager &analyses) {
  analyses.invalidate(function, PreservedAnalyses::none());
  for (int round = 0; round < 2; round++)
    analyses.invalidate(function, SROAPass(SROAOptions::PreserveCFG).run(function, analyses));
  analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
}
} // namespace

void read_descriptors_once(Module &module, FunctionAnalysisManager &analyses) {
  for (Function &function : module)
    if (!function.isDeclaration())
      simplify(function, analyses);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    if (function.getName().starts_with("__omp_offloading_") && !changes_descriptors(function)) {
      for (LoadInst *load : descriptor_reads(function))
        take_out_of_loops(load, loops, dominators);
      merge_reads(descriptor_reads(function), dominators);
    }
    // The read of the data's address is enough to show that a descriptor is in use.
    for (LoadInst *load : descriptor_reads(function))
      if (loops.getLoopFor(load->getParent()) && load->getType()->isIntegerTy())
        without_hook(load);
  }
}
} // namespace mapwise
