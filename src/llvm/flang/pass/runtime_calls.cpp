// Fortran's runtime library does array assignment, most intrinsics and all input and output. It has
// no hooks, so the audit is told what each call reads before the call, and what it wrote after it.
#include "ledger/audit_build.h"
#include "ledger/fortran.h"
#include "llvm/flang/pass/steps.hpp"

#include <llvm/Support/Regex.h>

namespace mapwise {
namespace {
struct RuntimeFunction {
  const char *pattern, *uses;
};

const RuntimeFunction runtime_functions[] = {
#define RUNTIME_FUNCTION(pattern, uses) {"^_FortranA(" pattern ")$", uses},
#include "llvm/flang/runtime_functions.def"
#undef RUNTIME_FUNCTION
};

const char *uses_of(StringRef name) {
  for (const RuntimeFunction &function : runtime_functions)
    if (Regex(function.pattern).match(name))
      return function.uses;
  return nullptr;
}

// Of the constants that Flang passes, only descriptors are structs. The rest are texts and nulls.
bool may_be_descriptor(const Value *argument) {
  auto *global = dyn_cast<GlobalVariable>(argument);
  return argument->getType()->isPointerTy() && !isa<ConstantPointerNull>(argument) &&
         (!global || global->getValueType()->isStructTy());
}

Value *mask_of(CallBase *call, unsigned array) {
  for (unsigned i = call->arg_size(); i-- > array + 1;)
    if (may_be_descriptor(call->getArgOperand(i)))
      return call->getArgOperand(i);
  return ConstantPointerNull::get(PointerType::getUnqual(call->getContext()));
}

void watch_argument(CallBase *call, unsigned index, char use, bool on_device) {
  Value *argument = call->getArgOperand(index);
  bool is_array = use == 'r' || use == 'w' || use == 'm',
       writes = use == 'w' || use == 'W' || isDigit(use);
  if (use == '-' || !argument->getType()->isPointerTy() ||
      (is_array && !may_be_descriptor(argument)))
    return;
  IRBuilder<> builder(writes ? call->getNextNode() : call);
  builder.SetCurrentDebugLocation(call->getDebugLoc());
  Type *word = builder.getInt64Ty();
  Value *detail =
      use == 'm' ? builder.CreatePtrToInt(mask_of(call, index), word)
      : is_array ? builder.getInt64(0)
      : isDigit(use)
          ? builder.getInt64(1 << (use - '1'))
          : builder.CreateZExtOrTrunc(call->getArgOperand(index + 1 + (use == 'S')), word);
  fortran_use kind =
      is_array ? (writes ? WRITES_ARRAY : READS_ARRAY) : (writes ? WRITES_BYTES : READS_BYTES);
  call_hook(builder, "mapwise_host_fortran_use",
            {builder.getInt32(kind | (on_device ? ON_DEVICE : 0)), argument, detail});
}

bool may_allocate(StringRef name) {
  return Regex("llocate|Assign|Destroy|MoveAlloc").match(name);
}

void watch_allocations(CallBase *call) {
  for (bool begins : {true, false}) {
    IRBuilder<> builder(begins ? call : call->getNextNode());
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    call_hook(builder, "mapwise_host_fortran_allocates", {builder.getInt32(begins)});
  }
}

// A second copy of the library in the device image would have units and buffers of its own. So
// kernels call the host's, through functions that the host's code for the same kernels exports.
void export_to_kernels(Function &function) {
  Function *bridge = Function::Create(function.getFunctionType(), GlobalValue::WeakAnyLinkage,
                                      "mapwise" + function.getName(), function.getParent());
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", bridge));
  SmallVector<Value *> arguments(make_pointer_range(bridge->args()));
  CallInst *call = builder.CreateCall(&function, arguments);
  call->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

// Flang would drop a diagnostic that a pass makes.
[[noreturn]] void refuse(const CallInst &call) {
  if (const DebugLoc &place = call.getDebugLoc())
    errs() << place->getFilename() << ":" << place.getLine() << ": ";
  errs() << "error: mapwise cannot follow " << callee_name(call).drop_front(strlen("_FortranA"))
         << ", of Fortran's runtime library, in a kernel; move that statement to the host\n";
  exit(1);
}

void watch_function(Function &function, bool on_device) {
  const char *uses = uses_of(function.getName());
  for (User *user : SmallVector<User *>(function.users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (call && uses) {
      for (unsigned i = 0; i < call->arg_size(); i++)
        watch_argument(call, i, uses[std::min<size_t>(i, strlen(uses) - 1)], on_device);
      if (!on_device && may_allocate(function.getName()))
        watch_allocations(call);
      call->addFnAttr(Attribute::get(call->getContext(), DESCRIBED_CALL));
    } else if (call && on_device) {
      refuse(*call);
    }
  }
  if (on_device) {
    function.setName("mapwise" + function.getName());
    function.setLinkage(GlobalValue::ExternalWeakLinkage);
    function.setDSOLocal(false);
  } else if (uses) {
    export_to_kernels(function);
  }
}
} // namespace

void watch_runtime_calls(Module &module, bool on_device) {
  for (Function *function : SmallVector<Function *>(make_pointer_range(module)))
    if (function->isDeclaration() && function->getName().starts_with("_FortranA"))
      watch_function(*function, on_device);
}
} // namespace mapwise
