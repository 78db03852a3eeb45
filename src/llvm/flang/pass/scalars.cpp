// Turns the marks that the edited HLFIR has around a kernel into the audit's hooks for lost writes.
#include "ledger/fortran.h"
#include "llvm/flang/pass/steps.hpp"

namespace mapwise {
namespace {
// A kernel gets a scalar by way of a temporary of a pointer's size.
bool is_capture(LoadInst *load) {
  auto *store = load->hasOneUse() ? dyn_cast<StoreInst>(load->user_back()) : nullptr;
  auto *temporary = store ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  return temporary && temporary->getAllocatedType()->isPointerTy();
}

void watch_scalars_in(Function &function) {
  SmallPtrSet<Value *, 8> unread;
  DenseMap<Value *, LoadInst *> captures;
  for (Instruction *instruction : all_of_kind<Instruction>(function)) {
    if (auto *load = dyn_cast<LoadInst>(instruction);
        load && is_capture(load) && unread.erase(load->getPointerOperand())) {
      captures[load->getPointerOperand()] = load;
      mark_as_copying(load, load, nullptr);
    }
    auto *call = dyn_cast<CallBase>(instruction);
    StringRef name = call ? callee_name(*call) : "";
    if (name == UNREAD_SCALAR_MARK) {
      unread.insert(call->getArgOperand(0));
    } else if (!name.consume_front(ASSIGNED_SCALAR_MARK)) {
      continue;
    } else if (LoadInst *capture = captures.lookup(call->getArgOperand(0))) {
      IRBuilder<> builder(call);
      mark_as_assigned(builder, capture, builder.CreateGlobalString(name));
    }
    call->eraseFromParent();
  }
}
} // namespace

void watch_assigned_scalars(Module &module) {
  for (Function &function : module)
    watch_scalars_in(function);
}
} // namespace mapwise
