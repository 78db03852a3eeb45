// The audit's compiler pass. AddressSanitizer's pass puts a hook before each load and store; this
// one adds the hooks for what only the compiler knows. They are in inside/audit/hooks.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace llvm {
class TargetLibraryInfo;
}

namespace mapwise {
using namespace llvm;

// Host code, before it is optimised.
void watch_firstprivate_scalars(Module &module);

// Host code, after it is optimised.
void list_static_objects(Module &module);
void mark_as_hooked(Function &function);
void watch_stack_objects(Function &function);
void watch_calls(Function &function, const TargetLibraryInfo &library);

// Device code.
void watch_atomics_and_indirect_calls(Function &function);

// Device code, once AddressSanitizer's pass has added its hooks.
void give_hooks_their_bases(Function &function);

inline bool gets_hooks(const Function &function) {
  return !function.isDeclaration() && !function.hasAvailableExternallyLinkage() &&
         function.hasFnAttribute(Attribute::SanitizeAddress) &&
         !function.hasFnAttribute(Attribute::Naked);
}

inline StringRef callee_name(const CallBase &call) {
  auto *callee = dyn_cast<GlobalValue>(call.getCalledOperand());
  return callee ? callee->getName() : "";
}

inline CallInst *call_hook(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments,
                           Type *result = nullptr) {
  Function *function = builder.GetInsertBlock()->getParent();
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  CallInst *call = builder.CreateCall(
      function->getParent()->getOrInsertFunction(
          name, FunctionType::get(result ? result : builder.getVoidTy(), types, false)),
      arguments);
  call->setDoesNotThrow();
  // A hook is told from another by its return address.
  call->setCannotMerge();
  if (DISubprogram *scope = function->getSubprogram(); scope && !call->getDebugLoc())
    call->setDebugLoc(DILocation::get(builder.getContext(), scope->getLine(), 0, scope));
  return call;
}

template <class Access> Access *without_hook(Access *access) {
  access->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(access->getContext(), {}));
  return access;
}

inline Value *size_of(LoadInst *read) {
  return ConstantInt::get(Type::getInt64Ty(read->getContext()),
                          read->getModule()->getDataLayout().getTypeStoreSize(read->getType()));
}

// Gives a read that only makes a region's copy a hook of its own. `copy` may be null.
inline void mark_as_copying(LoadInst *read, Instruction *before, Value *copy) {
  IRBuilder<> builder(before);
  call_hook(builder, "mapwise_host_scalar_copied",
            {read->getPointerOperand(), size_of(read),
             copy ? copy : ConstantPointerNull::get(builder.getPtrTy())});
  // The optimiser drops the mark from a read that it merges with another.
  without_hook(read)->setVolatile(true);
}

// Says that the last kernel has assigned to the copy that a read made.
inline void mark_as_assigned(IRBuilder<> &builder, LoadInst *read, Value *name) {
  call_hook(builder, "mapwise_host_scalar_assigned",
            {read->getPointerOperand(), size_of(read), name});
}

// A list that stays as it is while instructions are added.
template <class Kind> SmallVector<Kind *> all_of_kind(Function &function) {
  SmallVector<Kind *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *match = dyn_cast<Kind>(&instruction))
      found.push_back(match);
  return found;
}
} // namespace mapwise
