#include "runtime/core/commands/printing.h"

#include "runtime/core/memory/coherence.h"
#include "runtime/core/program/compiled.h"

#include <stdio.h>
#include <stdlib.h>

/* Each fetch from the GPU is a round trip, so the first brings this many bytes along with the header. */
enum { FIRST_FETCH = 4096 };

static WclPrintfHeader *header_of(Storage *buffer) { return (WclPrintfHeader *)buffer->copies[SIDE_HOST].host; }

static uint32_t capacity_of(const Storage *buffer) { return storage_range(buffer).end - sizeof(WclPrintfHeader); }

static bool use_on_host(Command *command, size_t size, bool to_write) {
  Storage *buffer = &command->event.object.context->printf_buffer;
  if (size > storage_range(buffer).end) size = storage_range(buffer).end;
  Access access = {.storage = buffer, .range = {0, size}, .needs = !to_write, .writes = to_write};
  return coherence_gather(command, &access, 1, SIDE_HOST);
}

bool printing_take_turn(Command *command) {
  Context *context = command->event.object.context;
  if (context->printer && context->printer != command) {
    command_park(command, &context->waiting_printers);
    return false;
  }
  context->printer = command;
  if (context->printf_buffer_is_reset) return true;
  Storage *buffer = &context->printf_buffer;
  if (!use_on_host(command, 0, false)) return false;
  /* The old records are of no use, so only the header travels. */
  storage_mark_shared(buffer, storage_range(buffer));
  if (!use_on_host(command, sizeof(WclPrintfHeader), true)) return false;
  *header_of(buffer) = (WclPrintfHeader){.capacity = capacity_of(buffer)};
  return context->printf_buffer_is_reset = true;
}

static void write_out(const Context *context, const char *text, size_t length) {
  if (!length) return;
  if (context->print) {
    context->print(text, length, true, context->user_data);
    return;
  }
  (void)fwrite(text, 1, length, stdout);
  (void)fflush(stdout);
}

bool printing_holds_fault(const Command *command) {
  Context *context = command->event.object.context;
  return context->printer == command && command->work.kind == DEVICE_LAUNCH &&
         wcl_kernel(command->work.launch.program->program, command->work.launch.kernel_index)->checks &&
         header_of(&context->printf_buffer)->fault.probe;
}

/* A checked build reports its faults in the same buffer. */
static void end_unless_faulty(Command *command, const Compiled *executable, const WclFault *fault) {
  const WclKernel *kernel = wcl_kernel(executable->code.program, command->work.launch.kernel_index);
  char sentence[SENTENCE_SIZE];
  if (!kernel->checks || !wcl_describe_fault(kernel, fault, sentence, sizeof sentence)) {
    command_continue(command, command->after_printing);
    return;
  }
  if (executable->device->info.target.checks_all && !is_switched_on("WASMCL_DEBUG")) {
    monitor_unlock();
    (void)fprintf(stderr, "wasmcl: %s\n", sentence);
    monitor_lock();
  }
  command_fail(command, CL_OUT_OF_RESOURCES, sentence);
}

void printing_collect(Command *command) {
  Context *context = command->event.object.context;
  Storage *buffer = &context->printf_buffer;
  if (!use_on_host(command, FIRST_FETCH, false)) return;
  uint32_t used = header_of(buffer)->used;
  bool is_full = used > capacity_of(buffer);
  size_t size = sizeof(WclPrintfHeader) + (is_full ? capacity_of(buffer) : used), length = 0;
  if (!use_on_host(command, size, false)) return;

  const Compiled *executable = CONTAINER_OF(command->work.launch.program, Compiled, code);
  uint32_t constants = compiled_segment_address(executable, WCL_SEGMENT_CONSTANT);
  monitor_unlock();
  char *text = wcl_format_printf(executable->code.program, header_of(buffer), size, constants, &length);
  if (text) write_out(context, text, length);
  monitor_lock();
  if (is_full)
    report_warning(context,
                   "printf: the buffer is full, and some output is lost; CL_PRINTF_BUFFERSIZE_ARM enlarges it");
  if (text)
    end_unless_faulty(command, executable, &header_of(buffer)->fault);
  else
    command_fail(command, CL_OUT_OF_HOST_MEMORY, "the host has no room for the output of printf");
  free(text);
}

void printing_pass_turn(Command *command) {
  Context *context = command->event.object.context;
  if (context->printer != command) return;
  context->printf_buffer_is_reset = false;
  context->printer = wait_queue_take(&context->waiting_printers);
  if (context->printer) command_continue(context->printer, context->printer->step);
}
