// Finds lost writes. A scalar without a map clause is passed to a kernel by value, so the optimiser
// knows that the host's stays as it is, and may never read it. Before it does so, this finds the
// scalars that a kernel assigns to, and has the host's next read of one call a hook.
#include "llvm/compiler/pass/steps.hpp"
#include "llvm/map_types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace mapwise {
namespace {
bool is_outlined(const Function *function) {
  return function && !function->isDeclaration() &&
         (function->getName().starts_with("__omp_offloading_") ||
          function->getName().contains("omp_outlined"));
}

// The parameter of the region's own code that receives an argument, or null.
Argument *receiver(const Use &use) {
  auto *call = dyn_cast<CallBase>(use.getUser());
  if (!call || !call->isArgOperand(&use))
    return nullptr;
  // A fork takes three arguments of its own, and gives its function two.
  bool forks = callee_name(*call).starts_with("__kmpc_fork_");
  auto *callee = dyn_cast<Function>(forks ? call->getArgOperand(2) : call->getCalledOperand());
  unsigned index = call->getArgOperandNo(&use) - forks;
  return is_outlined(callee) && index < callee->arg_size() ? callee->getArg(index) : nullptr;
}

// Unoptimised code keeps each parameter in a variable.
AllocaInst *home_of(Value *value) {
  for (User *user : value->users())
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getValueOperand() == value)
      return dyn_cast<AllocaInst>(store->getPointerOperand());
    else if (isa<CastInst>(user))
      return home_of(user);
  return nullptr;
}

// The calls' arguments that a loaded value becomes, as it is or by way of a 64-bit temporary.
SmallVector<const Use *> captures_of(Value *value) {
  SmallVector<const Use *> captures;
  for (const Use &use : value->uses())
    if (receiver(use))
      captures.push_back(&use);
    else if (isa<CastInst>(use.getUser()))
      captures.append(captures_of(use.getUser()));
  AllocaInst *temporary = home_of(value);
  if (temporary && temporary->hasNUses(2))
    for (User *user : temporary->users())
      for (const Use &use : user->uses())
        if (receiver(use))
          captures.push_back(&use);
  return captures;
}

bool is_assigned(Value *address, unsigned line);

bool parameter_is_assigned(Argument *parameter, unsigned line) {
  AllocaInst *home = home_of(parameter);
  if (!home || !parameter->getType()->isPointerTy())
    return home && is_assigned(home, line);
  return any_of(home->users(),
                [&](User *user) { return isa<LoadInst>(user) && is_assigned(user, line); });
}

// A construct within the kernel takes a copy on purpose, unless it is part of the same directive.
bool is_in_directive(const Use *use, unsigned line) {
  auto *call = cast<CallBase>(use->getUser());
  return call->getCalledFunction() == receiver(*use)->getParent() || !call->getDebugLoc() ||
         call->getDebugLoc().getLine() == line;
}

bool is_assigned(Value *address, unsigned line) {
  for (const Use &use : address->uses()) {
    User *user = use.getUser();
    auto *store = dyn_cast<StoreInst>(user);
    Value *stored = store ? store->getValueOperand() : nullptr;
    if (auto *cast = dyn_cast_or_null<CastInst>(stored))
      stored = cast->getOperand(0);
    if ((stored && stored != address && !isa<Argument>(stored)) || isa<AtomicRMWInst>(user) ||
        isa<AtomicCmpXchgInst>(user))
      return true;
    if (Argument *parameter = receiver(use); parameter && parameter_is_assigned(parameter, line))
      return true;
    if (isa<LoadInst>(user))
      for (const Use *capture : captures_of(user))
        if (is_in_directive(capture, line) && parameter_is_assigned(receiver(*capture), line))
          return true;
  }
  return false;
}

// The host's read of the variable that an argument was made from, or null.
LoadInst *source_of(Value *argument) {
  auto *load = dyn_cast<LoadInst>(argument);
  if (!load || !isa<AllocaInst>(load->getPointerOperand()))
    return nullptr;
  for (User *user : load->getPointerOperand()->users())
    if (auto *store = dyn_cast<StoreInst>(user)) {
      Value *value = store->getValueOperand();
      while (auto *cast = dyn_cast<CastInst>(value))
        value = cast->getOperand(0);
      return dyn_cast<LoadInst>(value);
    }
  return nullptr;
}

Constant *table_of(CallBase *launch, StringRef name) {
  for (Instruction *before = launch; before; before = before->getPrevNode())
    if (auto *store = dyn_cast<StoreInst>(before))
      if (auto *table = dyn_cast<GlobalVariable>(store->getValueOperand());
          table && table->getName().contains(name))
        return table->getInitializer();
  return nullptr;
}

// If the launch fails, the host runs its own copy of the kernel, with the same arguments.
CallBase *fallback_of(CallBase *launch) {
  for (BasicBlock *next : successors(launch->getParent()))
    if (auto *call = dyn_cast<CallBase>(&next->front());
        call && is_outlined(call->getCalledFunction()))
      return call;
  return nullptr;
}

struct Scalar {
  Type *type;
  Value *name;
  SmallVector<CallBase *> launches;
};

void find_assigned_scalars(CallBase *launch, MapVector<Value *, Scalar> &scalars) {
  CallBase *fallback = fallback_of(launch);
  auto *types = dyn_cast_or_null<ConstantDataArray>(table_of(launch, "offload_maptypes"));
  Constant *names = table_of(launch, "offload_mapnames");
  if (!fallback || !types || !names || !fallback->getDebugLoc())
    return;
  constexpr uint64_t is_parameter = 0x20, is_implicit_copy = MAP_LITERAL | MAP_IMPLICIT;
  for (unsigned i = 0, next = 0; i < types->getNumElements() && next < fallback->arg_size(); i++) {
    uint64_t type = types->getElementAsInteger(i);
    if (!(type & is_parameter))
      continue;
    const Use &argument = fallback->getArgOperandUse(next++);
    LoadInst *read = argument->getType()->isIntegerTy() ? source_of(argument) : nullptr;
    Value *variable = read ? read->getPointerOperand() : nullptr;
    if ((type & is_implicit_copy) == is_implicit_copy &&
        isa_and_nonnull<AllocaInst, GlobalVariable>(variable) &&
        parameter_is_assigned(receiver(argument), fallback->getDebugLoc().getLine()))
      scalars.insert({variable, {read->getType(), names->getAggregateElement(i), {}}})
          .first->second.launches.push_back(launch);
  }
}

Value *companion(Value *variable, Type *type) {
  Constant *zero = Constant::getNullValue(type);
  if (auto *global = dyn_cast<GlobalVariable>(variable))
    return new GlobalVariable(*global->getParent(), type, false, GlobalValue::PrivateLinkage, zero);
  IRBuilder<> builder(&cast<AllocaInst>(variable)->getFunction()->getEntryBlock().front());
  AllocaInst *local = builder.CreateAlloca(type);
  builder.CreateStore(zero, local);
  return local;
}

// `kernel` holds the directive whose write was lost, until the host assigns to the variable. `old`
// holds the value, to notice assignments through pointers.
void watch_scalar(Value *variable, const Scalar &scalar) {
  SmallVector<User *> users(variable->users());
  Type *pointer = variable->getType(),
       *bits = Type::getIntNTy(variable->getContext(), scalar.type->getPrimitiveSizeInBits());
  Value *kernel = companion(variable, pointer), *old = companion(variable, bits);
  for (CallBase *launch : scalar.launches) {
    IRBuilder<> builder(launch->getNextNode());
    builder.CreateStore(call_hook(builder, "mapwise_host_last_kernel", {}, pointer), kernel);
    builder.CreateStore(builder.CreateLoad(bits, variable), old);
  }
  for (User *user : users) {
    auto *instruction = dyn_cast<Instruction>(user);
    if (!instruction || (isa<LoadInst>(user) && !captures_of(user).empty()))
      continue;
    if (!isa<LoadInst, StoreInst, CallBase>(user))
      continue;
    IRBuilder<> builder(instruction);
    if (!isa<LoadInst>(user)) {
      builder.CreateStore(Constant::getNullValue(pointer), kernel);
      continue;
    }
    Value *site = builder.CreateLoad(pointer, kernel);
    Value *lost = builder.CreateAnd(
        builder.CreateIsNotNull(site),
        builder.CreateICmpEQ(builder.CreateFreeze(builder.CreateLoad(bits, variable)),
                             builder.CreateLoad(bits, old)));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(lost, instruction->getIterator(), false));
    builder.SetCurrentDebugLocation(instruction->getDebugLoc());
    call_hook(builder, "mapwise_host_lost_write", {site, scalar.name});
    builder.CreateStore(Constant::getNullValue(pointer), kernel);
  }
}
} // namespace

void watch_firstprivate_scalars(Module &module) {
  Function *launcher = module.getFunction("__tgt_target_kernel");
  if (!launcher)
    return;
  MapVector<Value *, Scalar> scalars;
  for (User *user : launcher->users())
    if (auto *launch = dyn_cast<CallInst>(user)) {
      // Clang gives a launch no line, which would leave it and its inlined callers out of stacks.
      if (CallBase *fallback = fallback_of(launch); fallback && !launch->getDebugLoc())
        launch->setDebugLoc(fallback->getDebugLoc());
      find_assigned_scalars(launch, scalars);
    }
  for (auto &[variable, scalar] : scalars)
    if (!scalar.type->isPointerTy())
      watch_scalar(variable, scalar);
}
} // namespace mapwise
