#include "debug_info/frames.h"

#include <dwarf.h>

static bool is_users_file(const char *path) {
  return !strstr(path, "/include/c++/") && !g_str_has_prefix(path, "/usr/include/") &&
         !strstr(path, "/lib/clang/");
}

static void add_frame(GArray *frames, struct source_frame frame) {
  if (!frame.file || !frame.line || !is_users_file(frame.file))
    return;
  if (frame.folder && g_str_has_prefix(frame.file, frame.folder) &&
      frame.file[strlen(frame.folder)] == '/')
    frame.file += strlen(frame.folder) + 1;
  g_array_append_val(frames, frame);
}

bool module_is_fortran_at(const struct module *module, Dwarf_Addr address) {
  Dwarf_Die unit;
  int language = module_unit_at(module, address, &unit) ? dwarf_srclang(&unit) : 0;
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
         language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
         language == DW_LANG_Fortran08;
}

GArray *module_frames_at(const struct module *module, Dwarf_Addr address) {
  GArray *frames = g_array_new(false, false, sizeof(struct source_frame));
  Dwarf_Die unit;
  Dwarf_Files *files = NULL;
  Dwarf_Line *row =
      module_unit_at(module, address, &unit) ? dwarf_getsrc_die(&unit, address) : NULL;
  int line = 0, column = 0;
  if (!row || dwarf_lineno(row, &line) != 0 || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return frames;

  dwarf_linecol(row, &column);
  struct source_frame frame = {dwarf_linesrc(row, NULL, NULL), module_folder_at(module, address),
                               .line = (unsigned)line, (unsigned)column,
                               module_is_fortran_at(module, address)};
  g_autoptr(GArray) scopes = module_scopes_at(module, address);
  for (size_t i = scopes->len; i-- > 0;) {
    Dwarf_Die *scope = &g_array_index(scopes, Dwarf_Die, i);
    if (dwarf_tag(scope) == DW_TAG_lexical_block)
      continue;
    frame.function = dwarf_diename(scope);
    if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
      break;
    add_frame(frames, frame);
    frame.file = dwarf_filesrc(files, number_in(scope, DW_AT_call_file), NULL, NULL);
    frame.line = (unsigned)number_in(scope, DW_AT_call_line);
    frame.column = (unsigned)number_in(scope, DW_AT_call_column);
  }
  add_frame(frames, frame);
  return frames;
}
