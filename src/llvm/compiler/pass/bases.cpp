// Tells each hook of a load or store in device code which pointer its address is an offset from.
// The distance to the shadow then depends on that pointer alone, and is worked out before the loop.
#include "llvm/compiler/pass/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace mapwise {
void give_hooks_their_bases(Function &function) {
  for (CallInst *call : all_of_kind<CallInst>(function)) {
    StringRef access = callee_name(*call);
    auto *address = access.consume_front("__asan_") && call->arg_size() == 1
                        ? dyn_cast<PtrToIntInst>(call->getArgOperand(0))
                        : nullptr;
    Function *hook = function.getParent()->getFunction(("mapwise_device_" + access).str());
    Value *base = address && hook ? getUnderlyingObject(address->getPointerOperand()) : nullptr;
    if (!base || isa<ConstantData>(base))
      continue;
    IRBuilder<> builder(call);
    call_hook(builder, hook->getName(),
              {address, builder.CreatePtrToInt(base, address->getType())});
    call->eraseFromParent();
  }
}
} // namespace mapwise
