// Makes Flang's kernels run on the host offload device, and fast enough with hooks.
#include "llvm/flang/pass/steps.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace mapwise {
namespace {
// `__kmpc_for_static_loop_4u(place, body, variables, count, ...)` and its kin call the body with
// each index that falls to the calling thread. That is all of them here.
void run_loop_in_place(CallBase *call) {
  auto *body = cast<Function>(call->getArgOperand(1));
  Value *count = call->getArgOperand(3);
  body->addFnAttr(Attribute::AlwaysInline);
  BasicBlock *before = call->getParent(), *after = SplitBlock(before, call),
             *loop = BasicBlock::Create(call->getContext(), "", call->getFunction(), after);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(call->getDebugLoc());
  builder.CreateCondBr(builder.CreateIsNull(count), after, loop);

  builder.SetInsertPoint(loop);
  PHINode *index = builder.CreatePHI(count->getType(), 2);
  Value *arguments[] = {index, call->getArgOperand(2)};
  builder.CreateCall(body, ArrayRef(arguments).take_front(body->arg_size()));
  Value *next = builder.CreateNUWAdd(index, ConstantInt::get(count->getType(), 1));
  builder.CreateCondBr(builder.CreateICmpEQ(next, count), after, loop);
  index->addIncoming(ConstantInt::get(count->getType(), 0), before);
  index->addIncoming(next, loop);
  call->eraseFromParent();
}

bool is_descriptor(const Type *type) {
  auto *fields = dyn_cast<StructType>(type);
  return fields && fields->isLiteral() && fields->getNumElements() >= 7 &&
         fields->getElementType(0)->isPointerTy() && fields->getElementType(2)->isIntegerTy(32) &&
         fields->getElementType(3)->isIntegerTy(8);
}

// A descriptor that is a component is a part of the user's data.
bool stands_alone(const Value *descriptor) {
  return !isa<GEPOperator>(descriptor);
}

// Word by word, so that each keeps its mark when the copy goes into registers.
void copy_unwatched(IRBuilder<> &builder, Type *type, Value *to, Value *from) {
  if (!type->isAggregateType()) {
    builder.CreateStore(without_hook(builder.CreateLoad(type, from)), to);
    return;
  }
  uint64_t count = type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  for (unsigned i = 0; i < count; i++)
    copy_unwatched(builder, GetElementPtrInst::getTypeAtIndex(type, i),
                   builder.CreateConstInBoundsGEP2_32(type, to, 0, i),
                   builder.CreateConstInBoundsGEP2_32(type, from, 0, i));
}

// Flang copies a descriptor into a temporary for each use. Null for any other instruction.
Value *copied_descriptor(Instruction *instruction, AllocaInst *&temporary) {
  if (auto *copy = dyn_cast<MemCpyInst>(instruction)) {
    temporary = dyn_cast<AllocaInst>(copy->getRawDest());
    auto *size = dyn_cast<ConstantInt>(copy->getLength());
    bool whole = temporary && size && is_descriptor(temporary->getAllocatedType()) &&
                 size->equalsInt(copy->getModule()->getDataLayout().getTypeAllocSize(
                     temporary->getAllocatedType()));
    return whole ? copy->getRawSource() : nullptr;
  }
  auto *store = dyn_cast<StoreInst>(instruction);
  auto *load = store ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
  temporary = load ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  return temporary && is_descriptor(load->getType()) && load->getNextNode() == store &&
                 temporary->getAllocatedType() == load->getType()
             ? load->getPointerOperand()
             : nullptr;
}
} // namespace

void run_loops_in_place(Module &module) {
  for (Function &function : module)
    for (CallBase *call : all_of_kind<CallBase>(function))
      if (callee_name(*call).starts_with("__kmpc_") && callee_name(*call).contains("_static_loop_"))
        run_loop_in_place(call);
}

// Each access to an element reads several words of its array's descriptor first.
void leave_descriptors_unwatched(Function &function) {
  for (Instruction *instruction : all_of_kind<Instruction>(function)) {
    AllocaInst *temporary = nullptr;
    if (Value *from = copied_descriptor(instruction, temporary); from && stands_alone(from)) {
      IRBuilder<> builder(instruction);
      copy_unwatched(builder, temporary->getAllocatedType(), temporary, from);
      instruction->eraseFromParent();
    } else if (auto *load = dyn_cast<LoadInst>(instruction)) {
      auto *field = dyn_cast<GEPOperator>(load->getPointerOperand());
      if (field ? is_descriptor(field->getSourceElementType()) &&
                      stands_alone(field->getPointerOperand())
                : is_descriptor(load->getType()))
        without_hook(load);
    }
  }
}
} // namespace mapwise
