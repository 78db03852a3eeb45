// Tells the audit the bounds of the variables in static memory and on the stack.
#include "ledger/audit_build.h"
#include "llvm/compiler/pass/steps.hpp"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace mapwise {
namespace {
// Whether its address goes anywhere, as it must to be mapped.
bool is_passed_on(const Value *object) {
  for (const User *user : object->users()) {
    auto *store = dyn_cast<StoreInst>(user);
    bool harmless = isa<LoadInst>(user) || (store && store->getValueOperand() != object) ||
                    isa<IntrinsicInst>(user) ||
                    (isa<GetElementPtrInst>(user) && !is_passed_on(user));
    if (!harmless)
      return true;
  }
  return false;
}

void begin_scope(Instruction *before, const DebugLoc &place, Value *object, Type *type,
                 Value *count) {
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(place);
  uint64_t size = before->getModule()->getDataLayout().getTypeAllocSize(type);
  Value *bytes = builder.CreateMul(builder.CreateZExtOrTrunc(count, builder.getInt64Ty()),
                                   builder.getInt64(size));
  call_hook(builder, "mapwise_host_scope_begins", {object, bytes});
}

Value *is_main(IRBuilder<> &builder) {
  if (DebugLoc place = builder.getCurrentDebugLocation(); place && place.getInlinedAt())
    return builder.getInt32(false);
  StringRef name = builder.GetInsertBlock()->getParent()->getName();
  return builder.getInt32(name == "main" || name == "_QQmain"); // The second is Flang's.
}

void end_scope(Instruction *before, Value *object) {
  IRBuilder<> builder(before);
  call_hook(builder, "mapwise_host_scope_ends", {object, is_main(builder)});
}

void end_scopes_below(IRBuilder<> &builder, Value *limit) {
  call_hook(builder, "mapwise_host_stack_shrinks", {limit, is_main(builder)});
}

void watch_variable(AllocaInst *variable, Instruction *entry) {
  bool has_scope = false;
  for (User *user : SmallVector<User *>(variable->users()))
    if (auto *marker = dyn_cast<IntrinsicInst>(user); marker && marker->isLifetimeStartOrEnd()) {
      bool begins = marker->getIntrinsicID() == Intrinsic::lifetime_start;
      has_scope |= begins;
      if (begins)
        begin_scope(marker->getNextNode(), marker->getDebugLoc(), variable,
                    variable->getAllocatedType(), variable->getArraySize());
      else
        end_scope(marker, variable);
    }
  if (!has_scope)
    begin_scope(variable->getParent() == entry->getParent() && variable->comesBefore(entry)
                    ? entry
                    : variable->getNextNode(),
                variable->getDebugLoc(), variable, variable->getAllocatedType(),
                variable->getArraySize());
}
} // namespace

void watch_stack_objects(Function &function) {
  Instruction *entry = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  SmallVector<CallBase *> calls = all_of_kind<CallBase>(function);
  SmallVector<Value *> parameters;
  for (Argument &parameter : function.args())
    if (parameter.hasByValAttr() && is_passed_on(&parameter)) {
      parameters.push_back(&parameter);
      begin_scope(entry, {}, &parameter, parameter.getParamByValType(),
                  ConstantInt::get(Type::getInt64Ty(function.getContext()), 1));
    }
  bool has_variables = false;
  for (AllocaInst *variable : all_of_kind<AllocaInst>(function))
    if (is_passed_on(variable)) {
      watch_variable(variable, entry);
      has_variables = true;
    }

  for (ReturnInst *exit : all_of_kind<ReturnInst>(function)) {
    Instruction *last = exit->getParent()->getTerminatingMustTailCall();
    IRBuilder<> builder(last ? last : exit);
    if (has_variables)
      end_scopes_below(builder, builder.CreateIntrinsic(Intrinsic::addressofreturnaddress,
                                                        {builder.getPtrTy()}, {}));
    for (Value *parameter : parameters)
      end_scope(last ? last : exit, parameter);
  }
  // An exception or a longjmp() has left frames without running their hooks.
  SmallVector<Instruction *> landings;
  for (LandingPadInst *landing : all_of_kind<LandingPadInst>(function))
    landings.push_back(landing);
  for (CallBase *call : calls)
    if (call->getIntrinsicID() == Intrinsic::stackrestore) {
      IRBuilder<> builder(call);
      end_scopes_below(builder, call->getArgOperand(0));
    } else if (isa<CallInst>(call) && call->hasFnAttr(Attribute::ReturnsTwice)) {
      landings.push_back(call);
    }
  for (Instruction *landing : landings) {
    IRBuilder<> builder(landing->getNextNode());
    end_scopes_below(builder, builder.CreateStackSave());
  }
}

// The linker joins the lists of all units in one section. Each entry is an address and a size.
void list_static_objects(Module &module) {
  Type *word = Type::getInt64Ty(module.getContext());
  StructType *entry = StructType::get(PointerType::getUnqual(module.getContext()), word);
  SmallVector<Constant *> entries;
  for (GlobalVariable &variable : module.globals()) {
    // Of a common or weak variable, another unit may have a larger definition.
    bool listed = variable.hasInitializer() && !variable.isThreadLocal() &&
                  !variable.hasSection() && !variable.getAddressSpace() &&
                  ((variable.hasInternalLinkage() && !variable.hasComdat()) ||
                   variable.hasExternalLinkage() || variable.hasLinkOnceODRLinkage());
    if (listed)
      entries.push_back(ConstantStruct::get(
          entry, &variable,
          ConstantInt::get(word,
                           module.getDataLayout().getTypeAllocSize(variable.getValueType()))));
  }
  // Never empty, so that the section shows that the pass has run.
  entries.push_back(Constant::getNullValue(entry));
  Constant *contents = ConstantArray::get(ArrayType::get(entry, entries.size()), entries);
  auto *list = new GlobalVariable(module, contents->getType(), false, GlobalValue::PrivateLinkage,
                                  contents, "mapwise.static_objects");
  list->setSection(STATIC_OBJECTS_SECTION);
  list->setAlignment(Align(16));
  appendToUsed(module, {list});
}
} // namespace mapwise
