#include "llvm/compiler/clang.h"

#include "text/error.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#define MAJOR G_STRINGIFY(__clang_major__)

/* Clang keeps its own headers in a folder named after its version. That also tells it from a
 * wrapper of the same name, which might lead back to mapwise. */
static char *if_own_version(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL), *real = realpath(path, NULL);
  if (!real || access(real, X_OK) != 0)
    return NULL;
  g_autofree char *real_folder = g_path_get_dirname(real), *real_name = g_path_get_basename(real);
  g_autofree char *headers = g_build_filename(real_folder, "../lib/clang/" MAJOR "/include", NULL);
  bool fits = g_str_has_prefix(real_name, "clang") && g_file_test(headers, G_FILE_TEST_IS_DIR);
  return fits ? g_steal_pointer(&real) : NULL;
}

char *clang_find(GError **error) {
  char *found = if_own_version("/", MAPWISE_CLANG);
  g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
  for (char **folder = folders; *folder && !found; folder++)
    if (!(found = if_own_version(*folder, "clang-" MAJOR)))
      found = if_own_version(*folder, "clang");
  if (!found)
    set_error(error,
              "an audit build needs Clang " MAJOR ", which built this mapwise, and it is neither "
              "at %s nor on the PATH; install it, or build mapwise with the Clang that is here",
              MAPWISE_CLANG);
  return found;
}

static long version_in(const char *comment, size_t size) {
  static const char mark[] = "lang version "; /* Clang's or Flang's. */
  const char *found = memmem(comment, size, mark, strlen(mark));
  g_autofree char *rest = found ? g_strndup(found, size - (size_t)(found - comment)) : NULL;
  return rest ? strtol(rest + strlen(mark), NULL, 10) : 0;
}

/* The version that compiled an object with device code; 0 for any other file. */
static long device_code_version(Elf *object) {
  GElf_Ehdr file;
  size_t names = 0;
  if (!gelf_getehdr(object, &file) || file.e_type != ET_REL || elf_getshdrstrndx(object, &names))
    return 0;
  bool has_device_code = false;
  long major = 0;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object, section));) {
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(object, names, header.sh_name) : NULL;
    has_device_code |= g_strcmp0(name, ".llvm.offloading") == 0;
    Elf_Data *data = g_strcmp0(name, ".comment") == 0 ? elf_getdata(section, NULL) : NULL;
    if (data && data->d_buf)
      major = version_in(data->d_buf, data->d_size);
  }
  return has_device_code ? major : 0;
}

/* The first version other than mapwise's own in an object or an archive, or 0. */
static long foreign_version(const char *path) {
  int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return 0;
  long foreign = 0;
  Elf *whole = elf_begin(file, ELF_C_READ_MMAP, NULL), *member;
  for (Elf_Cmd next = ELF_C_READ_MMAP;
       whole && !foreign && (member = elf_begin(file, next, whole));) {
    long major = device_code_version(member);
    foreign = major == __clang_major__ ? 0 : major;
    next = elf_next(member);
    elf_end(member);
  }
  elf_end(whole);
  close(file);
  return foreign;
}

/* The value of an option such as -L, which is joined to it or follows it; NULL for another word. */
static const char *value_of(const char *option, char *const *word) {
  return !g_str_has_prefix(*word, option) ? NULL : (*word)[2] ? *word + 2 : word[1];
}

/* The static library that -lNAME finds in the command's own folders, or NULL. */
static char *find_archive(char *const *arguments, const char *name) {
  for (char *const *word = arguments; *word; word++) {
    const char *folder = value_of("-L", word);
    if (!folder)
      continue;
    g_autofree char *shared = g_strdup_printf("%s/lib%s.so", folder, name),
                    *archive = g_strdup_printf("%s/lib%s.a", folder, name);
    if (g_file_test(shared, G_FILE_TEST_EXISTS))
      return NULL;
    if (g_file_test(archive, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&archive);
  }
  return NULL;
}

bool clang_check_inputs(char *const *arguments, GError **error) {
  elf_version(EV_CURRENT);
  for (char *const *word = arguments; *word; word++) {
    /* An output that an earlier build left is no input. */
    if (word > arguments && g_strv_contains((const char *[]){"-o", "-MT", "-MQ", NULL}, word[-1]))
      continue;
    const char *library = value_of("-l", word);
    g_autofree char *path = library ? find_archive(arguments, library) : g_strdup(*word);
    long major = path ? foreign_version(path) : 0;
    if (major)
      return set_error(
          error,
          "%s holds device code from LLVM %ld, and this mapwise builds with LLVM " MAJOR
          "; compile it again with this mapwise, after a 'make clean' for example",
          path, major);
  }
  return true;
}
