/* A kernel's entry: reads the argument block and calls the kernel's code. */
#include "compiler/ir/builder.h"
#include "compiler/ir/kernel.h"

static IrValue *read_block(IrBuilder *b, IrType type, uint32_t offset, const char *name) {
  IrValue *value = ir_emit_immediate(b, IR_ARGUMENT, type, offset, 0, NULL);
  value->name = name;
  return value;
}

static IrValue *pass_aggregate(IrBuilder *b, const WclArgument *argument, uint32_t align) {
  IrValue *copy = ir_address(b, ir_new_private(b->function, argument->name, argument->size, align));
  IrValue *bytes =
      ir_emit_immediate(b, IR_ARGUMENT_ADDRESS, ir_pointer_type(IR_CONSTANT_SPACE), argument->offset, 0, NULL);
  ir_copy(b, copy, bytes, argument->size, align);
  return copy;
}

static IrValue *pass_image(IrBuilder *b, const WclArgument *argument) {
  IrValue *image = ir_address(b, ir_new_private(b->function, argument->name, sizeof(WclImage), 4));
  ir_store(b, image, read_block(b, ir_pointer_type(IR_GLOBAL), argument->offset, argument->name), 4);
  for (uint32_t offset = 4; offset < sizeof(WclImage); offset += 4)
    ir_store(b, ir_offset_bytes(b, image, offset), read_block(b, IR_TYPE_I32, argument->offset + offset, NULL), 4);
  return image;
}

IrFunction *ir_new_kernel_entry(IrFunction *body, WclKernel *kernel) {
  IrFunction *entry = ir_new_function(body->module, kernel->name, IR_TYPE_VOID);
  entry->kernel = kernel;
  entry->position = body->position;
  IrBuilder b = {entry, &entry->body, NULL, body->position};
  IrValue **passed = NEW_ARRAY(body->module->c, IrValue *, kernel->argument_count);
  uint32_t end = WCL_BLOCK_FIRST_ARGUMENT;
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    WclArgument *argument = &kernel->arguments[i];
    bool by_value = argument->kind == WCL_ARGUMENT_VALUE || argument->kind == WCL_ARGUMENT_AGGREGATE;
    uint32_t size = by_value ? argument->size : argument->kind == WCL_ARGUMENT_IMAGE ? sizeof(WclImage) : 4;
    /* Every argument starts on a word, which is what a shader can read. */
    uint32_t align = by_value && argument->align > 4 ? argument->align : 4;
    if (align > WCL_BLOCK_ALIGN) align = WCL_BLOCK_ALIGN;
    argument->offset = align_up(end, align);
    if (size > 1 << 24 || argument->offset > 1 << 24)
      compilation_fail(body->module->c, "the arguments of kernel '%s' take more than 16 MiB", kernel->name);
    end = argument->offset + size;
    if (argument->kind == WCL_ARGUMENT_AGGREGATE)
      passed[i] = pass_aggregate(&b, argument, align);
    else if (argument->kind == WCL_ARGUMENT_IMAGE)
      passed[i] = pass_image(&b, argument);
    else
      passed[i] = read_block(&b, body->parameters.items[i]->type, argument->offset, argument->name);
    if (passed[i]->type.kind == IR_POINTER)
      passed[i] = ir_convert(&b, IR_POINTER_CAST, body->parameters.items[i]->type, passed[i]);
  }
  kernel->block_size = align_up(end, 16);
  ir_call(&b, body, kernel->argument_count, passed);
  ir_return(&b, NULL);
  return entry;
}
