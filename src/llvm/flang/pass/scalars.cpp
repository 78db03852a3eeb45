// Turns the marks that the edited HLFIR has around a kernel into the audit's hooks for lost writes.
#include "ledger/fortran.h"
#include "llvm/flang/pass/steps.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

namespace mapwise {
namespace {
// A kernel gets a scalar by way of a temporary of a pointer's size.
bool is_capture(LoadInst *load) {
  auto *store = load->hasOneUse() ? dyn_cast<StoreInst>(load->user_back()) : nullptr;
  auto *temporary = store ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  return temporary && temporary->getAllocatedType()->isPointerTy();
}

// The call that makes the task of the `nowait` kernel for which a scalar is captured, or null.
CallBase *task_after(LoadInst *capture) {
  for (BasicBlock *block : depth_first(capture->getParent()))
    for (Instruction &next : make_range(
             block == capture->getParent() ? capture->getIterator() : block->begin(), block->end()))
      if (auto *call = dyn_cast<CallBase>(&next);
          call && callee_name(*call) == "__kmpc_omp_target_task_alloc")
        return call;
  return nullptr;
}

// The hook runs at the end of the task. An address within the task stands for the variable there,
// as that of its copy does in C.
void mark_in_task(LoadInst *capture, unsigned number, StringRef name) {
  enum { ENTRY_ARGUMENT = 5, TASK_PARAMETER = 1 };
  CallBase *task = task_after(capture);
  auto *entry = task ? dyn_cast<Function>(task->getArgOperand(ENTRY_ARGUMENT)) : nullptr;
  if (!entry || entry->isDeclaration())
    return;
  IRBuilder<> builder(task->getNextNode());
  Value *offset = builder.getInt64(number);
  call_hook(builder, "mapwise_host_scalar_copied",
            {capture->getPointerOperand(), size_of(capture), builder.CreatePtrAdd(task, offset)});
  for (ReturnInst *end : all_of_kind<ReturnInst>(*entry)) {
    builder.SetInsertPoint(end);
    call_hook(builder, "mapwise_host_scalar_assigned",
              {builder.CreatePtrAdd(entry->getArg(TASK_PARAMETER), offset), size_of(capture),
               builder.CreateGlobalString(name)});
  }
}

void watch_scalars_in(Function &function) {
  SmallPtrSet<Value *, 8> unread;
  DenseMap<Value *, LoadInst *> captures;
  unsigned marks_in_tasks = 0;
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
    } else if (name.consume_front(ASSIGNED_LATER_MARK)) {
      if (LoadInst *capture = captures.lookup(call->getArgOperand(0)))
        mark_in_task(capture, marks_in_tasks++, name);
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
