/* Memory runs out at each allocation of a scenario in turn: for that one alone, and then for good. Nothing may abort,
 * hang, leak or give a wrong result, and the scenario works again afterwards. */
#include "heap.h"
#include "scenarios.h"

static bool blames_memory(cl_int status) {
  return status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void fail_each_allocation(cl_int (*scenario)(void), bool only_once) {
  int count = 0, refusals = 0;
  for (bool has_failed = true; has_failed; count++) {
    heap_start_failing(count, only_once);
    cl_int status = scenario();
    has_failed = heap_stop_failing();
    refusals += status != CL_SUCCESS;
    if (!has_failed || !blames_memory(status)) OK(status);
  }
  printf("note: %d allocations failed %s, and %d runs ended with an error\n", count - 1,
         only_once ? "alone" : "with all later ones", refusals);
  CHECK(refusals > 20);
}

static void starve(cl_int (*scenario)(void)) {
  OK(scenario());
  long baseline = heap_baseline();
  fail_each_allocation(scenario, true);
  fail_each_allocation(scenario, false);
  EQUAL(heap_excess(baseline), 0);
}

TEST(a_build_and_a_launch_survive_any_failed_allocation) { starve(share_local_memory); }

TEST(linking_and_binaries_survive_any_failed_allocation) { starve(link_and_reload); }

TEST(images_and_printf_survive_any_failed_allocation) { starve(sample_and_print); }

TEST(instrumented_builds_survive_any_failed_allocation) { starve(check_and_profile); }

TEST(command_buffers_survive_any_failed_allocation) { starve(record_and_update); }

TEST_ON(CPU_DEVICE, shared_addresses_survive_any_failed_allocation) { starve(share_addresses); }

TEST_ON(BOTH_DEVICES, two_devices_survive_any_failed_allocation) { starve(build_and_run); }
