/* check-kernels FILE...: interprets the IR of each file's kernel, which has no floats, for random launches, and holds
 * every answer of the analyses against what happens. Prints how many answers said anything. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/analysis/addresses.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/ranges.h"
#include "compiler/driver/program.h"
#include "compiler/ir/evaluate.h"
#include "compiler/kernel/kernel.h"
#include "tests/analysis/members.h"
#include "tools/files.h"

enum { LAUNCHES = 12, ITEMS = 4, FUEL = 3000, MAX_TRIPS = 300, MAX_BLOCK = 256, MAX_STORED = 64, MAX_HANDED = 64 };

typedef struct Value {
  uint64_t lanes[IR_MAX_LANES];
  /* What a pointer, or an integer that was one, points into. */
  const IrValue *object;
} Value;

/* By id. */
typedef struct Facts {
  Analyses analyses;
  Value *values;
  /* The formula's step for each operand of an instruction, and each step's range in this launch. */
  uint32_t **steps;
  Range *launched;
  /* Of a loop, from loop_emit_trips. */
  IrValue **trips;
} Facts;

static struct {
  const char *path;
  Compilation *c;
  Facts *facts;
  KernelOrigins origins;
  uint64_t random;
  uint32_t local_size[3], global_size[3], global_offset[3], item[3], fuel, stored_count;
  uint8_t arguments[MAX_BLOCK];
  struct {
    uint64_t address;
    Value value;
  } stored[MAX_STORED];
  unsigned long ranges, counters, trips, terms, objects;
} run;

static uint32_t below(uint32_t count) { return (uint32_t)(next_random(&run.random) % count); }

static void expect(bool holds, const char *what, const IrFunction *function, const IrValue *value) {
  if (holds) return;
  printf("%s: wrong %s at %%%u of\n%s", run.path, what, value->id, ir_print_function(run.c, function));
  exit(1);
}

static uint32_t object_number(const IrValue *root) {
  return root->op == IR_ARGUMENT ? root->immediate / 4 : 32 + root->variable->index;
}
static uint32_t object_address(const IrValue *root) { return (object_number(root) + 1) << 20; }

static Origin origin_of(const IrFunction *function, const IrValue *root, void *state) {
  static char objects[64];
  (void)function, (void)state;
  if (root->op != IR_ARGUMENT && root->op != IR_ADDRESS) return (Origin){0};
  return (Origin){1ULL << object_number(root), &objects[object_number(root)], 0};
}

static Value *value_of(const IrFunction *function, const IrValue *value) {
  Value *own = &run.facts[function->index].values[value->id];
  for (uint32_t i = 0; ir_is_constant(value) && i < IR_MAX_LANES; i++) own->lanes[i] = value->bits;
  if (value->op == IR_ADDRESS) *own = (Value){{object_address(value)}, value};
  return own;
}

static uint64_t bits_of(const IrFunction *function, const IrValue *value) {
  return value_of(function, value)->lanes[0];
}

static void check_range(const IrFunction *function, const IrValue *value, Range range, const IrValue *place) {
  const Value *own = value_of(function, value);
  uint32_t base = value->type.kind == IR_POINTER && own->object ? object_address(own->object) : 0;
  for (uint32_t i = 0; i < value->type.lanes; i++)
    expect(is_member((own->lanes[i] - base) & range_mask(range), range), "range", function, place);
  run.ranges += value->op == IR_CARRIED && range.umax - range.umin < range_mask(range) / 4;
}

static void check_access(const IrFunction *function, const IrValue *access) {
  IrValue *pointer = access->operands[0];
  const Value *own = value_of(function, pointer);
  for (AddressDetail detail = TERMS_OF_OFFSETS; detail <= TERMS_OF_INTEGERS; detail++) {
    Address address = address_terms(pointer, detail);
    uint32_t sum = address.constant + (address.base ? (uint32_t)bits_of(function, address.base) : 0);
    for (uint32_t i = 0; i < address.term_count; i++)
      sum += (uint32_t)bits_of(function, address.terms[i].value) * address.terms[i].scale;
    expect(sum == own->lanes[0], "terms", function, access);
    run.terms += address.term_count > 1;
  }
  if (!own->object) return;
  Origin origin = run.origins.values[function->index][pointer->id], real = origin_of(function, own->object, NULL);
  uint32_t offset = (uint32_t)own->lanes[0] - object_address(own->object);
  expect(origin.classes & real.classes && (!origin.object || origin.object == real.object) &&
             !(offset & ((origin.offset_bits & -origin.offset_bits) - 1)),
         "origin", function, access);
  run.objects += origin.object != NULL;
}

static uint64_t query(IrOp op, uint32_t d) {
  if (op == IR_GLOBAL_ID) return (uint32_t)(run.global_offset[d] + run.item[d]);
  if (op == IR_LOCAL_ID) return run.item[d] % run.local_size[d];
  if (op == IR_GROUP_ID) return run.item[d] / run.local_size[d];
  if (op == IR_GLOBAL_SIZE) return run.global_size[d];
  if (op == IR_NUM_GROUPS) return (run.global_size[d] + run.local_size[d] - 1) / run.local_size[d];
  uint32_t left = run.global_size[d] - run.item[d] / run.local_size[d] * run.local_size[d];
  return op == IR_LOCAL_SIZE && left < run.local_size[d] ? left : run.local_size[d];
}

static uint64_t random_number(void) {
  uint64_t near[] = {0, 0, 0, 0, 0, 100, 1U << 31, UINT32_MAX, 1ULL << 63};
  return near[below(COUNT_OF(near))] + below(24) - 6;
}

static uint64_t compute_lane(const IrFunction *function, const IrValue *value, uint32_t lane) {
  uint64_t operands[3] = {0}, bits = 0;
  for (uint32_t i = 0; i < value->operand_count && i < 3; i++)
    operands[i] = value_of(function, value->operands[i])->lanes[value->operands[i]->type.lanes > 1 ? lane : 0];
  switch (value->op) {
  case IR_SELECT: return operands[operands[0] ? 1 : 2];
  case IR_VECTOR: return bits_of(function, value->operands[lane]);
  case IR_EXTRACT: return value_of(function, value->operands[0])->lanes[value->immediate];
  case IR_OFFSET: return operands[0] + operands[1] * value->immediate;
  case IR_POINTER_CAST:
  case IR_POINTER_TO_INT:
  case IR_INT_TO_POINTER: return operands[0];
  case IR_LOAD: return random_number();
  case IR_ARGUMENT:
    if (value->type.kind == IR_POINTER) return object_address(value);
    memcpy(&bits, run.arguments + value->immediate + lane * ir_lane_bits(value->type) / 8, sizeof bits);
    return bits;
  default:
    if (ir_ops[value->op].shape == IR_SHAPE_QUERY) return query(value->op, value->immediate);
    expect(ir_op_is_lanewise(value->op), "operation for this test", function, value);
    return ir_evaluate(value->op, value->type, value->operands[0]->type, operands, &bits) ? bits : random_number();
  }
}

static void compute(const IrFunction *function, const IrValue *value) {
  Value result = {.object = value->op == IR_ARGUMENT && value->type.kind == IR_POINTER ? value : NULL};
  for (uint32_t i = 0; i < value->type.lanes; i++)
    result.lanes[i] = compute_lane(function, value, i) & ir_lane_mask(value->type);
  if (value->operand_count && value->op != IR_LOAD) {
    uint32_t source = value->op != IR_SELECT ? 0 : bits_of(function, value->operands[0]) ? 1 : 2;
    result.object = value_of(function, value->operands[source])->object;
  }
  for (uint32_t i = 0; value->op == IR_LOAD && value->type.kind == IR_POINTER && i < run.stored_count; i++)
    if (run.stored[i].address == bits_of(function, value->operands[0])) result = run.stored[i].value;
  *value_of(function, value) = result;
}

static void hand_over(const IrFunction *from, const IrValue *jump, const IrFunction *to, const IrValueList *receivers) {
  Value handed[MAX_HANDED];
  expect(receivers->count <= MAX_HANDED, "size for this test", from, jump);
  for (uint32_t i = 0; i < receivers->count; i++) handed[i] = *value_of(from, jump->operands[i]);
  for (uint32_t i = 0; i < receivers->count; i++) *value_of(to, receivers->items[i]) = handed[i];
}

static bool counter_holds(const IrFunction *function, const LoopCounter *counter, uint64_t bits) {
  uint64_t limit = bits_of(function, counter->limit), holds;
  bool is_below = counter->order == COUNTER_BELOW;
  IrOp op = counter->is_signed ? (counter->is_inclusive ? IR_SLE : IR_SLT) : counter->is_inclusive ? IR_ULE : IR_ULT;
  ir_evaluate(counter->order == COUNTER_DIFFERS ? IR_NE : op, IR_TYPE_BOOL, counter->limit->type,
              (uint64_t[]){is_below ? bits : limit, is_below ? limit : bits}, &holds);
  return holds;
}

static void check_continue(const IrFunction *function, const Loop *loop, const IrValue *jump, uint64_t trips) {
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    const Recurrence *r = &loop->recurrences[i];
    uint64_t next = bits_of(function, jump->operands[i]);
    if (!r->step) continue;
    uint64_t stepped = bits_of(function, r->value) + bits_of(function, r->step) * (uint64_t)r->scale;
    expect(next == (stepped & ir_lane_mask(r->value->type)), "step", function, jump);
    if (r != loop->counter.induction) continue;
    expect(counter_holds(function, &loop->counter, loop->counter.tests_next ? next : bits_of(function, r->value)),
           "counter", function, jump);
    const IrValue *predicted = run.facts[function->index].trips[loop->construct->id];
    if (!loop->counter.may_wrap && loop->counter.stride > 1)
      expect(trips <= bits_of(function, predicted), "number of trips", function, jump);
    run.counters++;
  }
}

static const IrValue *run_body(const IrFunction *function, const IrBody *body);

static const IrValue *run_loop(const IrFunction *function, const IrValue *construct) {
  Facts *facts = &run.facts[function->index];
  const Loop *loop = loop_of(require_loops(&facts->analyses), construct);
  uint32_t max_trips = loop_max_trips(run.c, loop, MAX_TRIPS);
  run.trips += max_trips > 0;
  hand_over(function, construct, function, &construct->construct->carried);
  for (uint64_t trips = 1;; trips++) {
    expect(!max_trips || trips <= max_trips, "bound on the trips", function, construct);
    const IrValue *jump = run_body(function, ir_body(construct, 0));
    if (jump && jump->op == IR_CONTINUE && jump->target == construct) {
      check_continue(function, loop, jump, trips);
      hand_over(function, jump, function, &construct->construct->carried);
      continue;
    }
    const LoopCounter *counter = &loop->counter;
    if (jump && counter->stride && !counter->rest && ir_is_inside(jump, counter->test->branch) &&
        ir_ancestor_in(jump, leaving_arm(counter->test))) {
      uint64_t predicted = bits_of(function, facts->trips[construct->id]);
      expect(counter->may_wrap ? predicted < trips : predicted == trips - 1, "number of trips", function, construct);
    }
    return jump;
  }
}

static const IrValue *run_call(const IrFunction *function, const IrValue *call) {
  hand_over(function, call, call->callee, &call->callee->parameters);
  const IrValue *end = run_body(call->callee, &call->callee->body);
  if (end && end->operand_count) *value_of(function, call) = *value_of(call->callee, end->operands[0]);
  return end;
}

/* Returns the jump that leaves the body, or NULL when the fuel has run out. */
static const IrValue *run_body(const IrFunction *function, const IrBody *body) {
  Facts *facts = &run.facts[function->index];
  Ranges *ranges = require_ranges(&facts->analyses);
  IR_EACH(value, body) {
    if (!run.fuel) break;
    run.fuel--;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      check_range(function, operand, range_of(ranges, operand), operand);
      check_range(function, operand, range_of_expression(function->module, operand), operand);
      check_range(function, operand, facts->launched[facts->steps[value->id][i]], value);
    }
    if (value->op == IR_LOAD || value->op == IR_STORE) check_access(function, value);
    if (ir_op_is(value->op, IR_JUMP)) return value;
    if (ir_op_is(value->op, IR_CONSTRUCT)) {
      const IrValue *jump =
          value->op == IR_LOOP
              ? run_loop(function, value)
              : run_body(function, ir_body(value, value->op == IR_IF && !bits_of(function, value->operands[0])));
      if (!jump || jump->target != value) return jump;
      hand_over(function, jump, function, &value->construct->results);
    } else if (value->op == IR_CALL) {
      if (!run_call(function, value)) break;
    } else if (value->op != IR_STORE) {
      compute(function, value);
    } else if (value->operands[1]->type.kind == IR_POINTER) {
      if (run.stored_count == MAX_STORED) break;
      run.stored[run.stored_count].address = bits_of(function, value->operands[0]);
      run.stored[run.stored_count++].value = *value_of(function, value->operands[1]);
    }
  }
  return NULL;
}

static void emit_trips(IrFunction *function, IrValueList *loops, IrValueList *trips) {
  Analyses analyses = analyses_of(function);
  const Loops *found = require_loops(&analyses);
  for (uint32_t i = 0; i < found->all.count; i++) {
    const Loop *loop = found->all.items[i];
    IrBuilder b = ir_builder_before(function, loop->construct);
    if (!loop->counter.stride) continue;
    LIST_PUSH(run.c, *loops, loop->construct);
    LIST_PUSH(run.c, *trips, loop_emit_trips(&b, loop));
  }
}

static void analyze(IrFunction *function) {
  Facts *facts = &run.facts[function->index];
  IrValueList loops = {0}, trips = {0};
  emit_trips(function, &loops, &trips);
  facts->analyses = analyses_of(function);
  Ranges *ranges = require_ranges(&facts->analyses);
  facts->values = NEW_ARRAY(run.c, Value, function->value_count);
  facts->steps = NEW_ARRAY(run.c, uint32_t *, function->value_count);
  facts->trips = NEW_ARRAY(run.c, IrValue *, function->value_count);
  for (uint32_t i = 0; i < loops.count; i++) facts->trips[loops.items[i]->id] = trips.items[i];
  IR_WALK(value, function) {
    facts->steps[value->id] = NEW_ARRAY(run.c, uint32_t, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
      facts->steps[value->id][i] = range_step_at(ranges, value->operands[i], value);
  }
}

/* The first launch keeps its sizes and arguments from the formula. */
static void launch(IrFunction *const *functions, uint32_t count, bool is_known) {
  for (uint32_t d = 0; d < 3; d++) {
    run.local_size[d] = 1 + below(8);
    run.global_size[d] = 1 + below(20);
    run.global_offset[d] = below(3) ? 0 : below(100);
  }
  for (uint32_t at = 0; at < MAX_BLOCK; at += 4) memcpy(run.arguments + at, &(uint64_t){random_number()}, 4);
  LaunchFacts known = {run.local_size, run.global_size, run.global_offset, .arguments = run.arguments};
  LaunchFacts unknown = {.local_size = functions[0]->module->local_size};
  for (uint32_t i = 0; i < count; i++) {
    Facts *facts = &run.facts[functions[i]->index];
    uint32_t step_count;
    const RangeStep *steps = range_steps(require_ranges(&facts->analyses), &step_count);
    facts->launched = NEW_ARRAY(run.c, Range, step_count);
    for (uint32_t k = 0; k < step_count; k++)
      facts->launched[k] = evaluate_range_step(&steps[k], facts->launched, is_known ? &known : &unknown);
  }
  for (uint32_t item = 0; item < ITEMS; item++) {
    for (uint32_t d = 0; d < 3; d++)
      run.item[d] = item < 2 ? item * (run.global_size[d] - 1) : below(run.global_size[d]);
    run.fuel = FUEL;
    run.stored_count = 0;
    run_body(functions[count - 1], &functions[count - 1]->body);
  }
}

static void check_kernel(Compilation *c, void *program) {
  run.c = c;
  IrFunction *entry = extract_kernel(c, program_module(c, program), 0, &(Specialization){0});
  uint32_t count;
  IrFunction **functions = ir_reachable_functions(entry, &count);
  run.facts = NEW_ARRAY(c, Facts, entry->module->functions.count);
  for (uint32_t i = 0; i < count; i++) analyze(functions[i]);
  OriginModel model = {.of_root = origin_of};
  memset(model.space_classes, 0xff, sizeof model.space_classes);
  run.origins = trace_kernel_origins(functions, count, &model, NULL, 0);
  for (uint32_t i = 0; i < LAUNCHES; i++) launch(functions, count, i > 0);
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    WclInput input = {.options = "-w -cl-std=CL3.0 -wasmcl-validate"};
    char *source = read_whole_file(NULL, argv[i], &input.length);
    input.bytes = source;
    WclResult built = wcl_build(&(WclTarget){.back_end = WCL_WASM}, &input);
    Compilation c = {0};
    run.path = argv[i];
    run.random = input.length;
    if (!built.program || compilation_run(&c, check_kernel, built.program) != OUTCOME_OK) {
      printf("%s: %s", argv[i], built.program ? c.log : built.log);
      exit(1);
    }
    compilation_destroy(&c);
    wcl_free_program(built.program);
    free(built.log);
    free(source);
  }
  printf("{\"ranges\":%lu,\"counters\":%lu,\"trips\":%lu,\"terms\":%lu,\"objects\":%lu}\n", run.ranges, run.counters,
         run.trips, run.terms, run.objects);
  return 0;
}
