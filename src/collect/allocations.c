#include "collect/allocations.h"

#include "collect/sources.h"
#include "collect/stacks.h"

/* How far below its allocation a wrapper is searched for its `return`. */
enum { LONGEST_WRAPPER = 30 };

#define VARIABLE "((?:\\w+(?:\\.|->))*[A-Za-z_]\\w*)"

static char *first_group(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The call is assigned, perhaps through a cast, or it sizes or constructs a container. A line break
 * stands for its place in the line. */
static char *variable_at(const struct source_frame *frame) {
  static const char pattern[] =
      "(?|(?<![\\w.>\\]])" VARIABLE "\\s*=\\s*(?:\\([^()]*\\)\\s*|\\w+_cast<.*>\\(\\s*)*\\n"
      "|" VARIABLE "\\.\\n(?:resize|assign|reserve)\\b"
      "|(?:vector|valarray)<.*(?:>|\\),)\\s*\\n(\\w+)[({]"
      "|\\nposix_memalign\\([^&,]*&" VARIABLE ",)";
  const char *text = source_text(frame->folder, frame->file, frame->line);
  if (!text || frame->column == 0 || frame->column > strlen(text))
    return NULL;
  g_autoptr(GString) marked = g_string_insert_c(g_string_new(text), frame->column - 1, '\n');
  return first_group(pattern, marked->str);
}

/* Whether a frame's function hands its caller the block, which it may hold in a variable. */
static bool returns(const struct source_frame *frame, const char *variable) {
  for (unsigned below = 0; below <= (variable ? LONGEST_WRAPPER : 0); below++) {
    const char *text = source_text(frame->folder, frame->file, frame->line + below);
    g_autofree char *result =
        text ? first_group("\\breturn\\s*(?:\\(.*?\\))?\\s*([\\w:]*)", text) : NULL;
    if (result && (!variable || g_str_equal(result, variable)))
      return true;
    if (!text || *text == '}')
      break;
  }
  return false;
}

const char *allocation_name(const struct process *process, reference stack) {
  g_autoptr(GArray) frames = source_frames_of(process, stack);
  const char *name = "";
  for (size_t i = 0; i < frames->len; i++) {
    const struct source_frame *frame = &g_array_index(frames, struct source_frame, i);
    g_autofree char *variable = variable_at(frame);
    name = variable ? storage_text(process->profile->storage, variable) : name;
    if (!returns(frame, variable))
      break;
  }
  return name;
}
