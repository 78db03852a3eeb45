/* The driver's results as CSV: one record for each row. */
#include "report/records.h"
#include "report/results/views.h"

static void record_result(struct records *records, const struct result *row,
                          const struct results *results) {
  const struct device_info *device = result_device(results, row);
  record_text(records, "workload", row->workload);
  record_text(records, "variant", row->variant);
  record_count(records, "size", row->size);
  record_count(records, "used", row->used);
  record_count(records, "offset", row->offset);
  record_count(records, "steps", row->steps);
  record_text(records, "host_memory", host_memory_name(row->host_memory));
  record_text(records, "status", result_status_name(row->status));
  record_counts(records, &row->counts);
  record_count(records, "clobbered_elements", row->clobbered_elements);
  record_flag(records, "implicit_traffic", row->implicit_traffic);
  record_real(records, "seconds_median", row->seconds.median);
  record_real(records, "seconds_min", row->seconds.min);
  record_real(records, "seconds_max", row->seconds.max);
  record_real(records, "first_seconds", row->first_seconds);
  record_real(records, "host_seconds_median", row->host_seconds.median);
  record_count(records, "device_number", device->number);
  record_text(records, "device_kind", device_kind_name(device->kind));
  record_text(records, "device_name", device->name);
  record_text(records, "reason", row->reason);
  record_count(records, "in_place_h2d_bytes", row->in_place.h2d_bytes);
  record_count(records, "in_place_d2h_bytes", row->in_place.d2h_bytes);
  record_count(records, "in_place_h2d_transfers", row->in_place.h2d_transfers);
  record_count(records, "in_place_d2h_transfers", row->in_place.d2h_transfers);
  record_flag(records, "boost", row->boost);
  record_flag(records, "interrupted", results->interrupted);
  record_end(records);
}

void results_records(GString *out, const struct results *results) {
  static const char *const columns[] = {"workload",
                                        "variant",
                                        "size",
                                        "used",
                                        "offset",
                                        "steps",
                                        "host_memory",
                                        "status",
                                        COUNT_COLUMNS,
                                        "clobbered_elements",
                                        "implicit_traffic",
                                        "seconds_median",
                                        "seconds_min",
                                        "seconds_max",
                                        "first_seconds",
                                        "host_seconds_median",
                                        "device_number",
                                        "device_kind",
                                        "device_name",
                                        "reason",
                                        "in_place_h2d_bytes",
                                        "in_place_d2h_bytes",
                                        "in_place_h2d_transfers",
                                        "in_place_d2h_transfers",
                                        "boost",
                                        "interrupted",
                                        NULL};
  struct records records = records_begin(out, columns);
  FOR_EACH(const struct result, row, results->rows)
    record_result(&records, row, results);
}
