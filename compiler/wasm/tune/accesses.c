/* Across work-items, the best width for a memory access is not the one that the source gave it. Vectors are split
 * into scalars, which suits a uniform address; then a work-item's neighbouring scalars are joined where its address
 * is its own, whether they were a vector, a struct's fields or a[2 * i] and a[2 * i + 1]:
 *
 *   %x = load %p                  %both: i32x2 = load %p
 *   %y = load %p + 4       =>     %x = extract[0] %both
 *                                 %y = extract[1] %both */
#include "compiler/analysis/addresses.h"
#include "compiler/wasm/tune/tune.h"

enum { MAX_JOINED_BYTES = 16, MAX_RUN = 64 };

static IrValue *split(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (value->op != IR_LOAD && value->op != IR_STORE && value->op != IR_ARGUMENT) return NULL;
  IrType type = value->op == IR_STORE ? value->operands[1]->type : value->type;
  if (type.lanes == 1 || value->flags & IR_WHOLE) return NULL;
  IrType lane = ir_lane_type(type);
  IrValue *lanes[IR_MAX_LANES] = {0};
  for (uint32_t i = 0; i < type.lanes; i++) {
    uint32_t offset = i * ir_size(lane);
    if (value->op == IR_ARGUMENT) {
      lanes[i] = ir_emit_immediate(b, IR_ARGUMENT, lane, value->immediate + offset, 0, NULL);
      continue;
    }
    /* Joining takes an alignment to say how much may be read, which the vector's own size does too. */
    bool is_block = value->op == IR_LOAD && type.lanes != 3 && value->operands[0]->type.space != IR_PRIVATE;
    uint32_t align = 1U << __builtin_ctz((is_block ? ir_size(type) : value->align) | offset);
    IrValue *address = ir_offset_bytes(b, value->operands[0], offset);
    lanes[i] = value->op == IR_LOAD ? ir_load(b, lane, address, align)
                                    : ir_store(b, address, ir_extract(b, value->operands[1], i), align);
    lanes[i]->flags = value->flags;
  }
  return value->op == IR_STORE ? lanes[0] : ir_vector(b, type.lanes, lanes);
}

bool split_accesses(IrFunction *function) { return ir_rewrite(function, split, NULL); }

/* An access at a constant offset from its base. */
typedef struct Member {
  IrValue *access, *base;
  uint32_t offset, size;
} Member;

/* Loads with no store between them, or stores to one base with no other access between them, in order. */
typedef struct Run {
  IrFunction *function;
  const Divergence *divergence;
  Member members[MAX_RUN];
  uint32_t count;
  bool changed;
} Run;

static Member member_of(IrValue *access) {
  Member member = {access, NULL, 0, ir_size(accessed_type(access))};
  member.base = pointer_strip_constants(access->operands[0], &member.offset);
  return member;
}

static IrValue *recast(IrBuilder *b, IrValue *value, IrType type) {
  IrOp op = value->type.kind == IR_POINTER ? IR_POINTER_TO_INT : IR_BITCAST;
  return ir_convert(b, type.kind == IR_POINTER ? IR_INT_TO_POINTER : op, type, value);
}

/* The members that lie within the `size` bytes at `first`. Returns a bit for each byte that they cover. */
static uint32_t gather_window(Run *run, const Member *first, uint32_t size, Member **found, uint32_t *count) {
  uint32_t covered = 0;
  *count = 0;
  for (uint32_t i = 0; i < run->count; i++) {
    Member *member = &run->members[i];
    uint32_t at = member->offset - first->offset;
    if (!member->access || member->base != first->base || at >= size || at % member->size) continue;
    if ((member->size == 8) != (first->size == 8) || at + member->size > size) continue;
    covered |= ((1U << member->size) - 1) << at;
    found[(*count)++] = member;
  }
  return covered;
}

static void join_loads(Run *run, Member first, IrType type, Member **members, uint32_t count) {
  IrBuilder b = ir_builder_before(run->function, members[0]->access);
  IrValue *whole = ir_load(&b, type, ir_offset_bytes(&b, first.base, first.offset), 1);
  uint32_t word = ir_lane_bits(type) / 8;
  for (uint32_t i = 0; i < count; i++) {
    IrValue *load = members[i]->access;
    uint32_t at = members[i]->offset - first.offset;
    b = ir_builder_before(run->function, load);
    IrValue *part = ir_extract(&b, whole, at / word);
    if (at % word) part = ir_binary_bits(&b, IR_USHR, ir_resize(&b, part, IR_I32, false), 8ULL * (at % word));
    ir_replace(load,
               members[i]->size < word ? ir_convert(&b, IR_NARROW, load->type, part) : recast(&b, part, load->type));
  }
}

static void join_stores(Run *run, Member first, IrType type, Member **members, uint32_t count) {
  IrBuilder b = ir_builder_before(run->function, members[count - 1]->access);
  uint32_t word = ir_lane_bits(type) / 8;
  IrType lane = word < 4 && type.lanes == 1 ? IR_TYPE_I32 : ir_lane_type(type);
  IrValue *words[4] = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t at = members[i]->offset - first.offset;
    IrValue *part = ir_resolve(members[i]->access->operands[1]);
    part = members[i]->size < word ? ir_convert(&b, IR_ZEXT, lane, part) : recast(&b, part, lane);
    if (at % word) part = ir_binary_bits(&b, IR_SHL, part, 8ULL * (at % word));
    words[at / word] = words[at / word] ? ir_binary(&b, IR_OR, words[at / word], part) : part;
  }
  IrValue *whole = ir_convert(&b, IR_NARROW, type, ir_vector(&b, type.lanes, words));
  ir_store(&b, ir_offset_bytes(&b, first.base, first.offset), whole, 1);
  for (uint32_t i = 0; i < count; i++) ir_remove(members[i]->access);
}

/* A store has to cover its window. A load may leave out what lies between its members, or in their aligned block. */
static bool join_window(Run *run, Member first, uint32_t size) {
  Member *members[MAX_RUN];
  uint32_t count;
  uint32_t covered = gather_window(run, &first, size, members, &count);
  bool is_triple = size % 3 == 0;
  for (uint32_t i = 0; is_triple && i < count; i++)
    if (members[i]->size > size / 3) return false;
  bool loads = first.access->op == IR_LOAD;
  bool is_safe = loads ? covered >> (size - 1) || (first.access->align >= size && covered >> size / 2)
                       : covered == (1U << size) - 1;
  if (count < 2 || !is_safe) return false;
  IrType type = is_triple         ? ir_type(IR_I8 + (IrKind)__builtin_ctz(size), 3)
                : first.size == 8 ? ir_type(IR_I64, 2)
                : size == 2       ? ir_type(IR_I16, 1)
                                  : ir_type(IR_I32, size / 4);
  (loads ? join_loads : join_stores)(run, first, type, members, count);
  for (uint32_t i = 0; i < count; i++) members[i]->access = NULL;
  return run->changed = true;
}

static Member *lowest_member(Run *run) {
  Member *lowest = NULL;
  for (uint32_t i = 0; i < run->count; i++) {
    Member *member = &run->members[i];
    if (member->access && (!lowest || (int32_t)member->offset < (int32_t)lowest->offset)) lowest = member;
  }
  return lowest;
}

/* The size of a work-item's one, two or four RGB pixels, or of the like; else 0. No gaps lie between such windows. */
static uint32_t packed_triple_size(const Run *run, const Member *first) {
  Variation line = variation_of(run->divergence, first->base);
  bool is_packed = !is_varying(line) && !line.factor && (line.stride == 3 || line.stride == 6 || line.stride == 12);
  return is_packed ? (uint32_t)line.stride : 0;
}

static void end_run(Run *run) {
  for (Member *first = lowest_member(run); first; first = lowest_member(run)) {
    uint32_t size = MAX_JOINED_BYTES, triple = packed_triple_size(run, first);
    if (triple && join_window(run, *first, triple)) continue;
    while (size > first->size && !join_window(run, *first, size)) size /= 2;
    first->access = NULL;
  }
  run->count = 0;
}

/* Neighbours across work-items are better still than neighbours within one. */
static bool is_worth_joining(const Divergence *divergence, const Member *member) {
  Variation variation = variation_of(divergence, member->base);
  if (accessed_type(member->access).lanes > 1) return false;
  bool is_tight = !is_varying(variation) && !variation.factor && variation.stride >= 0 &&
                  (uint32_t)variation.stride <= member->size;
  return !is_tight && !(member->access->flags & IR_VOLATILE);
}

static bool can_follow(const Run *run, const Member *store) {
  for (uint32_t i = 0; i < run->count; i++) {
    const Member *earlier = &run->members[i];
    bool overlaps = store->offset - earlier->offset < earlier->size || earlier->offset - store->offset < store->size;
    if (earlier->base != store->base || overlaps) return false;
  }
  return true;
}

static void join_in_body(Run *run, IrBody *body) {
  IrOp kind = IR_LOAD;
  IR_EACH(value, body) {
    if (ir_op_is(value->op, IR_PURE)) continue;
    bool is_access = value->op == IR_LOAD || value->op == IR_STORE;
    Member member = is_access ? member_of(value) : (Member){0};
    if (value->op != kind || run->count == MAX_RUN || (kind == IR_STORE && !can_follow(run, &member))) end_run(run);
    if (is_access) kind = value->op;
    if (is_access && is_worth_joining(run->divergence, &member))
      run->members[run->count++] = member;
    else if (value->op == IR_STORE)
      end_run(run);
    for (uint32_t i = 0; i < ir_body_count(value); i++) join_in_body(run, ir_body(value, i));
  }
}

bool join_accesses(const Divergence *divergence) {
  Run run = {.function = divergence->function, .divergence = divergence};
  join_in_body(&run, &run.function->body);
  return run.changed;
}
