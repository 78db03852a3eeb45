#include "ledger/fortran.h"
#include "llvm/flang/pass/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace mapwise {
namespace {
// A kernel's name has "_l" and its directive's line after the name of the procedure around it.
unsigned line_in_name(StringRef name) {
  unsigned line = 0;
  if (size_t at = name.rfind("_l"); name.contains("__omp_offloading_") && at != StringRef::npos)
    name.drop_front(at + 2).consumeInteger(10, line);
  return line;
}

std::string working_folder() {
  SmallString<256> folder;
  (void)sys::fs::current_path(folder);
  return folder.str().str();
}

// Flang makes each path absolute.
std::string short_path(StringRef whole) {
  SmallString<256> tidy(whole);
  sys::path::remove_dots(tidy);
  StringRef path = tidy;
  path.consume_front(working_folder() + "/");
  return path.str();
}

std::string short_path(const DIFile *file) {
  SmallString<256> path(file->getDirectory());
  sys::path::append(path, file->getFilename());
  return short_path(path);
}

// The unit would be named after the temporary file that Flang was given.
void name_unit(Module &module, DICompileUnit *unit) {
  const char *source = getenv(SOURCE_VARIABLE);
  DIFile *file = unit->getFile();
  file->replaceOperandWith(0, MDString::get(module.getContext(), short_path(source ? source : "")));
  file->replaceOperandWith(1, MDString::get(module.getContext(), working_folder()));
}

bool has_own_places(Function &function) {
  DISubprogram *own = function.getSubprogram();
  return own && own->isDefinition() && all_of(instructions(function), [&](Instruction &next) {
           return !next.getDebugLoc() ||
                  next.getDebugLoc()->getInlinedAtScope()->getSubprogram() == own;
         });
}

// Flang 19 gives the functions that it outlines no entry, or places in other functions.
void give_own_entry(Function &function, DICompileUnit *unit) {
  DIBuilder builder(*function.getParent(), false, unit);
  unsigned line = line_in_name(function.getName());
  DISubprogram *own =
      builder.createFunction(unit->getFile(), function.getName(), "", unit->getFile(), line,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), line,
                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(own);
  function.setSubprogram(own);
  for (Instruction &instruction : instructions(function)) {
    instruction.dropDbgRecords();
    instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    if (const DebugLoc &place = instruction.getDebugLoc())
      instruction.setDebugLoc(DILocation::get(function.getContext(), place.getLine(), 0, own));
  }
}

// The edited HLFIR has a call at the start of each line of a kernel. An array expression's loops
// come after it, in blocks of their own.
void place_marked_lines(Function &function) {
  DenseMap<const BasicBlock *, DebugLoc> at_end;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    DebugLoc place;
    for (const BasicBlock *before : predecessors(block))
      place = place ? place : at_end.lookup(before);
    for (Instruction &instruction : make_early_inc_range(*block)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      StringRef name = call ? callee_name(*call) : "";
      if (unsigned line = 0; name.consume_front(LINE_MARK) && !name.getAsInteger(10, line)) {
        place = DILocation::get(function.getContext(), line, 0, function.getSubprogram());
        call->eraseFromParent();
      } else if (place) {
        instruction.setDebugLoc(place);
      }
    }
    at_end[block] = place;
  }
}

// Code without a place is given that of the code before it.
void fill_gaps(Function &function) {
  DISubprogram *own = function.getSubprogram();
  DebugLoc place = DILocation::get(function.getContext(), own->getLine(), 0, own);
  for (Instruction &instruction : instructions(function))
    if (instruction.getDebugLoc())
      place = instruction.getDebugLoc();
    else if (!isa<AllocaInst, PHINode>(instruction))
      instruction.setDebugLoc(place);
}

// Flang writes the C `main`, and simple versions of intrinsics. They have no lines of the user's.
bool is_flangs_own(const Function &function) {
  return function.getName() == "main" || function.getName().starts_with("_FortranA");
}

// A parallel region on the host takes the name of the procedure around it, whose variables it has.
void name_procedure(Function &function) {
  enum { NAME = 2 };
  StringRef symbol = function.getName().split("..omp_par").first, name;
  Function *outer = function.getParent()->getFunction(symbol);
  if (symbol == "_QQmain")
    name = "the main program";
  else if (outer && outer != &function && outer->getSubprogram())
    name = outer->getSubprogram()->getName();
  if (!name.empty())
    function.getSubprogram()->replaceOperandWith(NAME, MDString::get(function.getContext(), name));
}

// The first argument of a directive's call holds ";file;function;line;column;;".
void place_directive(CallBase *call) {
  auto *old = dyn_cast<GlobalVariable>(call->getArgOperand(0));
  auto *fields = old ? dyn_cast<ConstantStruct>(old->getInitializer()) : nullptr;
  StringRef text;
  if (!fields || !getConstantStringInfo(fields->getOperand(4), text))
    return;
  unsigned line = 0;
  if (callee_name(*call).starts_with("__tgt_target_kernel"))
    line = line_in_name(call->getArgOperand(4)->getName());
  else
    text.drop_back(2).rsplit(';').first.rsplit(';').second.getAsInteger(10, line);
  DILocalScope *scope = call->getDebugLoc()->getScope();
  if (!callee_name(*call).contains("_data_end") || !line)
    call->setDebugLoc(DILocation::get(call->getContext(), line, 0, scope));

  std::string place = ";" + short_path(scope->getFile()) + ";" +
                      scope->getSubprogram()->getName().str() + ";" + utostr(line) + ";1;;";
  // The two ends of a `target data` region must share one.
  Module &module = *call->getModule();
  std::string name = "mapwise.place" + place;
  GlobalVariable *location = module.getNamedGlobal(name);
  if (!location) {
    Constant *contents = ConstantStruct::get(
        fields->getType(), fields->getOperand(0), fields->getOperand(1), fields->getOperand(2),
        ConstantInt::get(fields->getOperand(3)->getType(), place.size()),
        IRBuilder<>(call).CreateGlobalString(place));
    location = new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage,
                                  contents, name);
  }
  call->setArgOperand(0, location);
}
} // namespace

void repair_places(Module &module) {
  if (module.debug_compile_units().empty())
    return;
  DICompileUnit *unit = *module.debug_compile_units_begin();
  name_unit(module, unit);
  for (Function &function : module) {
    if (function.isDeclaration()) {
      function.setSubprogram(nullptr);
      continue;
    }
    if (is_flangs_own(function)) {
      stripDebugInfo(function);
      if (function.getName() != "main")
        function.addFnAttr(Attribute::AlwaysInline);
      continue;
    }
    if (!has_own_places(function))
      give_own_entry(function, unit);
    name_procedure(function);
    place_marked_lines(function);
    fill_gaps(function);
    for (CallBase *call : all_of_kind<CallBase>(function))
      if (callee_name(*call).starts_with("__tgt_target_"))
        place_directive(call);
  }
}
} // namespace mapwise
