// Finds lost writes. A kernel gets a copy of a scalar without a map clause, so the optimiser
// knows that the host's stays as it is, and may never read it. Before it does so, this finds the
// scalars that a kernel assigns to, and tells the audit their addresses. The optimiser must then
// read them again, and the hooks of those reads find them stale.
#include "llvm/compiler/pass/steps.hpp"
#include "llvm/map_types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>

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

// The program's own structs have names.
bool is_complex_part(const Value *address) {
  auto *part = dyn_cast<GEPOperator>(address);
  auto *whole = part ? dyn_cast<StructType>(part->getSourceElementType()) : nullptr;
  return whole && whole->isLiteral();
}

// Unoptimised code keeps each parameter in a variable.
AllocaInst *home_of(Value *value) {
  for (User *user : value->users())
    if (auto *store = dyn_cast<StoreInst>(user); store && store->getValueOperand() == value)
      return dyn_cast<AllocaInst>(is_complex_part(store->getPointerOperand())
                                      ? getUnderlyingObject(store->getPointerOperand())
                                      : store->getPointerOperand());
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
  if (temporary && temporary->hasNUses(any_of(temporary->users(), is_complex_part) ? 3 : 2))
    for (User *user : temporary->users())
      for (const Use &use : user->uses())
        if (receiver(use))
          captures.push_back(&use);
  return captures;
}

// The parameter of any function of this unit that receives an address, or null.
Argument *pointer_receiver(const Use &use) {
  auto *call = dyn_cast<CallBase>(use.getUser());
  Function *callee = call && call->isArgOperand(&use) ? call->getCalledFunction() : nullptr;
  bool is_known =
      callee && !callee->isDeclaration() && call->getArgOperandNo(&use) < callee->arg_size();
  return is_known ? callee->getArg(call->getArgOperandNo(&use)) : receiver(use);
}

StoreInst *only_store_of(Value *value) {
  User *user = value->hasOneUse() ? value->user_back() : nullptr;
  return isa_and_nonnull<CastInst>(user) ? only_store_of(user) : dyn_cast_or_null<StoreInst>(user);
}

// Clang declares a construct's private copy as a variable that is not in the source.
bool is_private_copy(Value *memory) {
  auto *variable = dyn_cast<AllocaInst>(memory);
  auto is_artificial = [](auto *record) { return record->getVariable()->isArtificial(); };
  // When it optimises, it describes variables by their assignments instead.
  return variable && (any_of(findDVRDeclares(variable), is_artificial) ||
                      any_of(at::getDVRAssignmentMarkers(variable), is_artificial));
}

// An atomic construct calls a library for a scalar that is too wide for an instruction.
bool is_atomic_library_write(const Use &use) {
  auto *call = dyn_cast<CallBase>(use.getUser());
  StringRef name = call ? callee_name(*call) : "";
  return use.getOperandNo() == 1 &&
         (name == "__atomic_store" || name == "__atomic_compare_exchange");
}

// What the kernel of the directive at a line does with its copy of a scalar. One that is wider than
// a pointer is passed by reference, and each construct of the directive copies that original.
class ScalarUses {
public:
  bool reads = false, assigns = false;
  // By offset, the types of an original's parts. A complex number has two.
  SmallMapVector<int64_t, Type *, 2> parts;

  ScalarUses(Argument *parameter, unsigned line)
      : line(line), by_reference(parameter->getType()->isPointerTy()) {
    visit_parameter(parameter, by_reference);
    assigns = !set_is_subset(writes, initialisations);
  }

private:
  unsigned line;
  bool by_reference;
  SmallPtrSet<Value *, 8> visited, writes, initialisations;

  void visit_parameter(Argument *parameter, bool is_original) {
    AllocaInst *home = visited.insert(parameter).second ? home_of(parameter) : nullptr;
    if (home && parameter->getType()->isPointerTy())
      visit_pointer(home, is_original);
    else if (home)
      visit_address(home, false);
  }

  // A variable that holds the scalar's address, if it never holds another.
  void visit_pointer(Value *pointer, bool is_original) {
    if (!isa<AllocaInst>(pointer) || count_if(pointer->users(), IsaPred<StoreInst>) != 1 ||
        !visited.insert(pointer).second)
      return;
    for (User *user : pointer->users())
      if (isa<LoadInst>(user))
        visit_address(user, is_original);
  }

  // A construct within the kernel takes a copy on purpose, unless it is part of the same directive.
  bool is_in_directive(const Use *use) const {
    auto *call = cast<CallBase>(use->getUser());
    return call->getCalledFunction() == receiver(*use)->getParent() || !call->getDebugLoc() ||
           call->getDebugLoc().getLine() == line;
  }

  // Whether the function that gets an address begins by copying the scalar.
  bool passes_original(const Use &use, bool is_original) const {
    bool forks = callee_name(*cast<CallBase>(use.getUser())).starts_with("__kmpc_fork_");
    return by_reference && receiver(use) && (is_original || forks) && is_in_directive(&use);
  }

  void note_part(Instruction *access) {
    int64_t offset = 0;
    GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(access), offset,
                                     access->getDataLayout());
    if (!getLoadStoreType(access)->isPointerTy())
      parts[offset] = getLoadStoreType(access);
  }

  // Some constructs, such as `target simd`, make no copy and use the original itself.
  void visit_load_of_original(LoadInst *load) {
    StoreInst *store = only_store_of(load);
    Value *copy = store ? getUnderlyingObject(store->getPointerOperand()) : nullptr;
    if (!copy || !is_private_copy(copy))
      return visit_load(load);
    initialisations.insert(store);
    if (visited.insert(copy).second)
      visit_address(copy, false);
  }

  void visit_load(User *load) {
    SmallVector<const Use *> captures = captures_of(load);
    reads |= captures.empty();
    for (const Use *capture : captures)
      if (is_in_directive(capture))
        visit_parameter(receiver(*capture), false);
  }

  void visit_address(Value *address, bool is_original) {
    for (const Use &use : address->uses()) {
      User *user = use.getUser();
      auto *store = dyn_cast<StoreInst>(user);
      Value *stored = store ? store->getValueOperand() : nullptr;
      if (auto *cast = dyn_cast_or_null<CastInst>(stored))
        stored = cast->getOperand(0);
      if ((stored && stored != address && !isa<Argument>(stored)) ||
          isa<AtomicRMWInst, AtomicCmpXchgInst>(user) || is_atomic_library_write(use))
        writes.insert(user);
      if (stored == address)
        visit_pointer(store->getPointerOperand(), is_original);
      if (Argument *parameter = pointer_receiver(use))
        visit_parameter(parameter, passes_original(use, is_original));
      if (is_complex_part(user))
        visit_address(user, is_original);
      if (is_original && getLoadStorePointerOperand(user) == address)
        note_part(cast<Instruction>(user));
      if (auto *load = dyn_cast<LoadInst>(user))
        is_original ? visit_load_of_original(load) : visit_load(load);
    }
  }
};

LoadInst *read_behind(Value *value) {
  auto *cast = dyn_cast<CastInst>(value);
  return cast ? read_behind(cast->getOperand(0)) : dyn_cast<LoadInst>(value);
}

// The host's reads of what is stored in a temporary. A complex number takes two.
SmallVector<LoadInst *> reads_into(Value *temporary) {
  SmallVector<LoadInst *> reads;
  for (User *user : temporary->users())
    if (is_complex_part(user))
      reads.append(reads_into(user));
    else if (auto *store = dyn_cast<StoreInst>(user))
      if (LoadInst *read = read_behind(store->getValueOperand());
          read && !read->getType()->isPointerTy())
        reads.push_back(read);
  return reads;
}

// The host's reads of the variable that an argument was made from.
SmallVector<LoadInst *> sources_of(Value *argument) {
  auto *load = dyn_cast<LoadInst>(argument);
  if (!load || !load->getType()->isIntegerTy() || !isa<AllocaInst>(load->getPointerOperand()))
    return {};
  return reads_into(load->getPointerOperand());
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
  auto *branch = dyn_cast<BranchInst>(launch->getParent()->getTerminator());
  if (branch && branch->isConditional())
    for (Instruction &instruction : *branch->getSuccessor(0))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && is_outlined(call->getCalledFunction()))
        return call;
  return nullptr;
}

// In a task, the fallback makes its arguments itself, and may be alone in knowing an address.
bool is_known_at(CallBase *launch, Value *address) {
  auto *maker = dyn_cast<Instruction>(address);
  return !maker || !is_contained(successors(launch->getParent()), maker->getParent());
}

void watch_scalar(CallBase *launch, LoadInst *read, const ScalarUses &uses, Constant *name) {
  if (uses.assigns || !uses.reads)
    mark_as_copying(read, read, nullptr);
  IRBuilder<> builder(launch->getNextNode());
  if (uses.assigns && name && is_known_at(launch, read->getPointerOperand()))
    mark_as_assigned(builder, read, name);
}

// The runtime reads such a scalar, where no hook sees it. So the host gets a read of its own.
void watch_wide_scalar(CallBase *launch, Value *address, const ScalarUses &uses, Constant *name) {
  for (auto [offset, type] : uses.parts) {
    IRBuilder<> builder(launch);
    Value *part = builder.CreatePtrAdd(address, builder.getInt64(offset));
    watch_scalar(launch, builder.CreateAlignedLoad(type, part, Align(1), true), uses, name);
  }
}

void watch_launch(CallBase *launch, CallBase *fallback) {
  auto *types = dyn_cast_or_null<ConstantDataArray>(table_of(launch, "offload_maptypes"));
  Constant *names = table_of(launch, "offload_mapnames");
  if (!types || !names || !fallback->getDebugLoc())
    return;
  for (unsigned i = 0, next = 0; i < types->getNumElements() && next < fallback->arg_size(); i++) {
    uint64_t type = types->getElementAsInteger(i);
    if (!(type & MAP_KERNEL_ARGUMENT))
      continue;
    const Use &argument = fallback->getArgOperandUse(next++);
    Constant *name = type & MAP_IMPLICIT ? names->getAggregateElement(i) : nullptr;
    unsigned line = fallback->getDebugLoc().getLine();
    if (type & MAP_LITERAL)
      for (LoadInst *read : sources_of(argument))
        watch_scalar(launch, read, ScalarUses(receiver(argument), line), name);
    else if (type & MAP_FIRSTPRIVATE && argument->getType()->isPointerTy() &&
             is_known_at(launch, argument))
      watch_wide_scalar(launch, argument, ScalarUses(receiver(argument), line), name);
  }
}

// Clang also copies a task's scalars into temporaries, which are no variables of the source.
void mark_temporary_copies(Value *variable, const Function *function) {
  for (User *user : SmallVector<User *>(variable->users())) {
    auto *read = dyn_cast<LoadInst>(user);
    StoreInst *store = read && read->getFunction() == function ? only_store_of(read) : nullptr;
    Value *copy = store ? getUnderlyingObject(store->getPointerOperand()) : nullptr;
    if (isa_and_nonnull<AllocaInst>(copy) && !read->isVolatile() && !copy->isUsedByMetadata())
      mark_as_copying(read, read, nullptr);
  }
}

// A task's firstprivate scalars are stored into the memory that the runtime gives it.
void watch_task_copies(Value *task, bool is_target) {
  for (User *user : SmallVector<User *>(task->users())) {
    auto *store = dyn_cast<StoreInst>(user);
    LoadInst *read = store ? read_behind(store->getValueOperand()) : nullptr;
    if (read && !read->getType()->isPointerTy()) {
      mark_as_copying(read, store, is_target ? task : nullptr);
      mark_temporary_copies(read->getPointerOperand(), read->getFunction());
    } else if (isa<GetElementPtrInst>(user)) {
      watch_task_copies(user, is_target);
    }
  }
}

} // namespace

void watch_firstprivate_scalars(Module &module) {
  for (Function &function : module)
    for (CallBase *call : all_of_kind<CallBase>(function)) {
      StringRef name = callee_name(*call);
      if (name == "__kmpc_omp_task_alloc" || name == "__kmpc_omp_target_task_alloc")
        watch_task_copies(call, name.contains("target"));
      CallBase *fallback = name == "__tgt_target_kernel" ? fallback_of(call) : nullptr;
      if (!fallback)
        continue;
      // Clang gives a launch no line, which would leave it and its inlined callers out of stacks.
      if (!call->getDebugLoc())
        call->setDebugLoc(fallback->getDebugLoc());
      watch_launch(call, fallback);
    }
}

} // namespace mapwise
