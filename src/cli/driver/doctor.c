#include "base/basics.h"
#include "cli/common/output.h"
#include "cli/driver/commands.h"
#include "report/formats/table.h"

#include <mapwise/pinned.h>
#include <unistd.h>

static void check_gpu(struct page *page, const struct device *device) {
  bool nvidia = g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS);
  if (device->is_gpu)
    page_paragraph(page, GOOD, "ok       GPU: %s (%s)", device->name, device->kind);
  else if (nvidia || g_file_test("/dev/kfd", G_FILE_TEST_EXISTS))
    page_paragraph(page, WARNING,
                   "note     this machine has an %s driver, but mapwise reaches no GPU; "
                   "rebuild with 'make setup all OFFLOAD_ARCH=native'",
                   nvidia ? "NVIDIA" : "AMD");
  else
    page_paragraph(page, PLAIN, "note     no GPU: byte counts are right, times are not GPU times");
}

static bool check_pinned_memory(struct page *page, const struct device *device) {
  void *memory = NULL;
  mapwise_status status = mapwise_pinned_alloc(&memory, MIB, device->number);
  mapwise_pinned_free(memory);
  if (status)
    page_paragraph(page, BAD, "PROBLEM  %s", mapwise_status_message(status));
  else
    page_paragraph(page, GOOD, "ok       pinned memory can be allocated");
  return !status;
}

int doctor_command(int argc, char **argv, GError **error) {
  char *number = NULL;
  const GOptionEntry options[] = {
      TEXT_OPTION("device", 0, &number, "OpenMP device number (a GPU if there is one)", "D"), {0}};
  const struct command_syntax syntax = {
      NULL, "Checks that offload and measuring work here.", NO_OPERANDS, {options}};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  g_autoptr(GString) text = g_string_new(NULL);
  struct page page = {&terminal_page, text, wants_colour(STDOUT_FILENO)};
  page_heading(&page, "mapwise %s, built with Clang %d", MAPWISE_VERSION, __clang_major__);

  struct device device;
  g_autoptr(GError) trouble = NULL;
  bool healthy = open_device(number, &device, &trouble);
  if (healthy) {
    page_paragraph(&page, GOOD, "ok       offload works: a kernel ran on device %d, %s",
                   device.number, device.name);
    page_paragraph(&page, GOOD, "ok       OMPT works: its copies were seen");
    healthy = check_pinned_memory(&page, &device);
    check_gpu(&page, &device);
  } else {
    page_paragraph(&page, BAD, "PROBLEM  %s", trouble->message);
  }
  return write_output(NULL, text, error) && healthy ? EXIT_FINE : EXIT_TROUBLE;
}
