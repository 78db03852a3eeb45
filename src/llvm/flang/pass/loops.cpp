// Flang hands each worksharing loop of a kernel to a function that only the runtimes for GPUs have.
// This writes the loop out in its place.
#include "llvm/flang/pass/steps.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace mapwise {
namespace {
Value *ask_runtime(IRBuilder<> &builder, StringRef name, Value *place) {
  return call_hook(builder, name, {place}, builder.getInt32Ty());
}

// `__kmpc_for_static_loop_4u(place, body, variables, count, ...)` and its kin call the body with
// each index that falls to the calling thread. That is one block of them here, and all of them for
// a loop that only teams share.
void run_loop_in_place(CallBase *call) {
  auto *body = cast<Function>(call->getArgOperand(1));
  BasicBlock *before = call->getParent(), *after = SplitBlock(before, call),
             *loop = BasicBlock::Create(call->getContext(), "", call->getFunction(), after);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(call->getDebugLoc());
  Type *word = builder.getInt64Ty();
  Value *first = builder.getInt64(0), *end = builder.CreateZExt(call->getArgOperand(3), word);
  Value *place = call->getArgOperand(0);
  bool among_threads = callee_name(*call).contains("_for_");
  if (among_threads) {
    Value *count = end,
          *thread =
              builder.CreateZExt(ask_runtime(builder, "__kmpc_bound_thread_num", place), word),
          *threads =
              builder.CreateZExt(ask_runtime(builder, "__kmpc_bound_num_threads", place), word);
    Value *block = builder.CreateUDiv(
        builder.CreateAdd(count, builder.CreateSub(threads, builder.getInt64(1))), threads);
    first = builder.CreateMul(thread, block);
    end = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(first, block), count);
  }
  builder.CreateCondBr(builder.CreateICmpULT(first, end), loop, after);

  builder.SetInsertPoint(loop);
  PHINode *index = builder.CreatePHI(word, 2);
  Value *arguments[] = {builder.CreateTrunc(index, call->getArgOperand(3)->getType()),
                        call->getArgOperand(2)};
  CallInst *iteration = builder.CreateCall(body, ArrayRef(arguments).take_front(body->arg_size()));
  Value *next = builder.CreateNUWAdd(index, builder.getInt64(1));
  builder.CreateCondBr(builder.CreateICmpEQ(next, end), after, loop);
  index->addIncoming(first, before);
  index->addIncoming(next, loop);

  // Flang does not say whether the loop has `nowait`.
  builder.SetInsertPoint(call);
  if (among_threads)
    call_hook(builder, "__kmpc_barrier",
              {place, ask_runtime(builder, "__kmpc_global_thread_num", place)});
  call->eraseFromParent();
  InlineFunctionInfo inlining;
  InlineFunction(*iteration, inlining);
}

} // namespace

// A loop's body may hold other loops, which come along when it is inlined.
void run_loops_in_place(Module &module) {
  for (Function &function : module)
    while (function.getName().starts_with("__kmpc_") &&
           function.getName().contains("_static_loop_") && !function.use_empty())
      run_loop_in_place(cast<CallBase>(function.user_back()));
}
} // namespace mapwise
