// LLVM 19 takes a variable's own address for that of each pointer in it. The edited HLFIR passes
// the address of a component's pointer through a call, which shows the maps that need it as their
// base.
#include "ledger/fortran.h"
#include "llvm/flang/pass/steps.hpp"

namespace mapwise {
namespace {
// Each entry's base is stored just before the address of its first element.
void set_base(Value *data, Value *base) {
  for (User *user : data->users())
    if (isa<GetElementPtrInst>(user))
      set_base(user, base);
    else if (auto *store = dyn_cast<StoreInst>(user))
      for (Instruction *before = store; (before = before->getPrevNode());)
        if (isa<StoreInst>(before)) {
          before->setOperand(0, base);
          break;
        }
}
} // namespace

void attach_components(Module &module) {
  for (Function &function : module)
    for (CallBase *call : all_of_kind<CallBase>(function))
      if (callee_name(*call) == COMPONENT_POINTER_MARK) {
        Value *pointer = call->getArgOperand(0);
        for (User *user : call->users())
          if (isa<LoadInst>(user))
            set_base(user, pointer);
        call->replaceAllUsesWith(pointer);
        call->eraseFromParent();
      }
}
} // namespace mapwise
