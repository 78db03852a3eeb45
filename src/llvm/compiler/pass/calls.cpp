// Shows the audit each call that may lead into code without hooks, with its arguments.
#include "ledger/audit_build.h"
#include "llvm/compiler/pass/steps.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace mapwise {
namespace {
bool is_runtimes(StringRef name) {
  static const char *const prefixes[] = {"__tgt_",    "__kmpc_",       "omp_",
                                         "llvm_omp_", "__cxa_",        "_Unwind",
                                         "__asan_",   "mapwise_host_", "mapwise_fortran_"};
  return any_of(prefixes, [&](const char *prefix) { return name.starts_with(prefix); });
}

bool may_leave_hooked_code(const CallBase &call, const TargetLibraryInfo &library) {
  const Function *callee = call.getCalledFunction();
  if (call.isInlineAsm() || isa<IntrinsicInst>(call) || call.isMustTailCall() ||
      call.hasFnAttr(Attribute::ReturnsTwice) || call.doesNotAccessMemory() ||
      call.hasFnAttr(DESCRIBED_CALL) || is_runtimes(callee_name(call)) ||
      (callee && gets_hooks(*callee)))
    return false;
  LibFunc known;
  return !callee || !library.getLibFunc(*callee, known) ||
         any_of(call.args(), [](const Use &use) { return use->getType()->isPointerTy(); });
}

Instruction *after(CallBase *call) {
  auto *invoke = dyn_cast<InvokeInst>(call);
  return invoke ? &*SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt()
                : call->getNextNode();
}

// Fills in a `struct hooked_call`, word by word.
void describe(IRBuilder<> &builder, CallBase *call, Value *description) {
  Type *word = builder.getInt64Ty();
  auto set = [&](size_t offset, Value *value) {
    without_hook(builder.CreateStore(
        value, builder.CreateConstGEP1_64(builder.getInt8Ty(), description, offset)));
  };
  uint64_t pointers = 0;
  for (unsigned i = 0; i < std::min<unsigned>(call->arg_size(), MOST_CALL_ARGUMENTS); i++) {
    Value *argument = call->getArgOperand(i);
    bool is_pointer = argument->getType()->isPointerTy();
    pointers |= uint64_t(is_pointer) << i;
    if (is_pointer || argument->getType()->isIntegerTy())
      set(offsetof(hooked_call, arguments) + i * sizeof(uintptr_t),
          is_pointer ? argument : builder.CreateSExtOrTrunc(argument, word));
  }
  set(offsetof(hooked_call, callee), call->getCalledOperand());
  set(offsetof(hooked_call, name), builder.CreateGlobalString(callee_name(*call)));
  set(offsetof(hooked_call, pointers), builder.getInt64(pointers));
}
} // namespace

void mark_as_hooked(Function &function) {
  Constant *mark = ConstantInt::get(Type::getInt64Ty(function.getContext()), HOOKED_FUNCTION_MARK);
  if (!function.hasPrefixData())
    function.setPrefixData(ConstantStruct::getAnon({mark, mark}));
}

void watch_calls(Function &function, const TargetLibraryInfo &library) {
  AllocaInst *description = nullptr;
  for (CallBase *call : all_of_kind<CallBase>(function)) {
    StringRef name = callee_name(*call);
    bool joins = name.starts_with("__kmpc_fork_") || name == "__kmpc_end_serialized_parallel";
    if (!joins && !may_leave_hooked_code(*call, library))
      continue;
    IRBuilder<> builder(after(call));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    if (joins) {
      call_hook(builder, "mapwise_host_joined", {});
      continue;
    }
    if (!description)
      description = IRBuilder<>(&function.getEntryBlock().front())
                        .CreateAlloca(ArrayType::get(builder.getInt64Ty(),
                                                     sizeof(hooked_call) / sizeof(uint64_t)));
    call_hook(builder, "mapwise_host_called", {description});
    if (auto *plain = dyn_cast<CallInst>(call))
      plain->setTailCall(false);
    builder.SetInsertPoint(call);
    describe(builder, call, description);
    call_hook(builder, "mapwise_host_calling", {description});
  }
}

// AddressSanitizer takes an atomic update for a write, and its hooks are not atomic themselves.
void watch_atomics_and_indirect_calls(Function &function) {
  for (Instruction *instruction : all_of_kind<Instruction>(function)) {
    IRBuilder<> builder(instruction);
    auto *call = dyn_cast<CallBase>(instruction);
    if (call && call->isIndirectCall())
      call_hook(builder, "mapwise_device_calling", {call->getCalledOperand()});
    if (!instruction->isAtomic() || isa<FenceInst>(instruction))
      continue;
    bool stores = isa<StoreInst>(instruction), loads = isa<LoadInst>(instruction);
    Type *type =
        loads ? instruction->getType() : instruction->getOperand(stores ? 0 : 1)->getType();
    call_hook(builder, "mapwise_device_atomic",
              {instruction->getOperand(stores ? 1 : 0),
               builder.getInt64(function.getParent()->getDataLayout().getTypeStoreSize(type)),
               builder.getInt32(!stores), builder.getInt32(!loads)});
    without_hook(instruction);
  }
}
} // namespace mapwise
